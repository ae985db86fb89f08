//! Seeded changes to a project, of the kinds that people make. `cargo xtask churn` uses them too.

use std::collections::BTreeMap;

pub type Texts = BTreeMap<String, String>;

/// Changes a project step by step, and never strays far from what it was.
pub struct Editor {
    original: Texts,
    pub current: Texts,
    state: u64,
}

impl Editor {
    pub fn new(original: Texts, seed: u64) -> Self {
        Self { current: original.clone(), original, state: seed }
    }

    /// Makes a change or a few, and says what they were.
    pub fn step(&mut self) -> String {
        let count = 1 + self.below(4) / 3 * self.below(4);
        Vec::from_iter((0..count).filter_map(|_| self.change())).join("; ")
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % bound.max(1)
    }

    fn pick<T>(&mut self, all: impl IntoIterator<Item = T>) -> Option<T> {
        let all = Vec::from_iter(all);
        let position = self.below(all.len());
        all.into_iter().nth(position)
    }

    fn change(&mut self) -> Option<String> {
        let paths = Vec::from_iter(self.current.keys().cloned());
        let (Some(path), Some(other), kind @ 4..) =
            (self.pick(&paths), self.pick(&paths), self.below(20))
        else {
            return self.restore();
        };
        if kind < 7 {
            let text = if kind == 6 {
                self.current.get(path)?.clone()
            } else {
                self.current.remove(path)?
            };
            let new = (kind > 4).then(|| self.new_path(path, other));
            self.current.extend(new.clone().map(|new| (new, text)));
            return Some(format!("{} {path} to {new:?}", if kind == 6 { "copy" } else { "move" }));
        }
        let donor = self.current.get(if kind % 2 == 0 { path } else { other })?.clone();
        let mut lines = Vec::from_iter(self.current.get(path)?.lines().map(String::from));
        let at = self.pick(0..lines.len())?;
        match kind {
            7..10 => _ = lines.remove(at),
            10..12 => lines.insert(at, self.pick(donor.lines())?.to_owned()),
            12..14 => lines.insert(at, lines[at].clone()),
            14 => lines.swap(at, at.saturating_sub(1)),
            _ => {
                lines[at] =
                    lines[at].replacen(self.pick(words(&lines[at]))?, self.pick(words(&donor))?, 1)
            }
        }
        self.current.insert(path.clone(), lines.join("\n") + "\n");
        Some(format!("edit {path}:{} ({kind})", at + 1))
    }

    /// The name of `path` in the folder of `other`, or the other way round.
    fn new_path(&mut self, path: &str, other: &str) -> String {
        let split = |path: &'_ str| path.rfind('/').map_or(0, |slash| slash + 1);
        let (folder, name) = path.split_at(split(path));
        let (other_folder, other_name) = other.split_at(split(other));
        match self.below(3) {
            0 => format!("{other_folder}{name}"),
            1 => format!("{folder}{other_name}"),
            _ => format!("{folder}new/{name}"),
        }
    }

    fn restore(&mut self) -> Option<String> {
        let paths = self.original.keys().chain(self.current.keys());
        let differing = Vec::from_iter(
            paths.filter(|&it| self.original.get(it) != self.current.get(it)).cloned(),
        );
        let path = self.pick(differing)?;
        match self.original.get(&path) {
            Some(text) => self.current.insert(path.clone(), text.clone()),
            None => self.current.remove(&path),
        };
        Some(format!("restore {path}"))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}
