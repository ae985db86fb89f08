//! Reads `go.mod` and `go.work`, which share one syntax.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;

/// What a `go.mod` or `go.work` declares, with folders from the tree's root.
#[derive(Default)]
pub struct Manifest {
    pub folder: String,
    /// The module's path; empty for a workspace.
    pub path: String,
    pub requires: FxHashSet<String>,
    /// The folder of each module that is replaced by one in the project.
    pub replaces: FxHashMap<String, String>,
    /// The folders of a workspace's modules.
    pub uses: FxHashSet<String>,
}

impl Manifest {
    /// Reads the manifest in `folder`, passing over directives that it does not know.
    pub fn parse(folder: &str, text: &str) -> Self {
        let mut manifest = Self { folder: folder.into(), ..Self::default() };
        let mut block = None;
        for line in text.lines() {
            let line = line.split("//").next().unwrap_or_default().trim();
            if line == ")" {
                block = None;
            } else if let Some(verb) = line.strip_suffix('(') {
                block = Some(verb.trim_end());
            } else if let Some(verb) = block {
                manifest.add(verb, line);
            } else if let Some((verb, rest)) = line.split_once(char::is_whitespace) {
                manifest.add(verb, rest);
            }
        }
        manifest
    }

    fn add(&mut self, verb: &str, arguments: &str) {
        let Some(first) = arguments.split_whitespace().next().map(unquote) else { return };
        match verb {
            "module" => self.path = first.into(),
            "require" => _ = self.requires.insert(first.into()),
            "use" => self.uses.extend(paths::join(&self.folder, unquote(arguments))),
            "replace" => {
                let target = arguments.split_once("=>").map(|(_, target)| unquote(target));
                let local = target.filter(|target| target.starts_with('.'));
                if let Some(folder) = local.and_then(|local| paths::join(&self.folder, local)) {
                    self.replaces.insert(first.into(), folder);
                }
            }
            _ => {}
        }
    }
}

fn unquote(word: &str) -> &str {
    word.trim().trim_matches(['"', '`'])
}
