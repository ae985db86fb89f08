//! The source files that the project's packages offer to others.

use codefathom_model::FileId;

use super::{exports, lookup::Lookup, packages::Package, probe::without_extension};
use crate::{Language, paths};

impl Lookup<'_> {
    /// Each with its specifier. Every condition counts, as some user meets each.
    pub(super) fn published_by(&self, package: &Package) -> Vec<(String, FileId)> {
        let source = |target: &str| self.best(package, std::iter::once(target));
        let offer = |key: &str, file| (package.name.clone() + key.trim_start_matches('.'), file);
        let entries = package.entries.iter().filter_map(|it| source(it));
        let mut offers =
            Vec::from_iter(entries.chain(self.inside(package, "")).map(|it| offer("", it)));
        for (key, targets) in package.exports.iter().flat_map(exports::all_targets) {
            if !key.contains('*') {
                let usual = self.inside(package, key.trim_start_matches(['.', '/']));
                let files = usual.into_iter().chain(targets.iter().filter_map(|it| source(it)));
                offers.extend(files.map(|it| offer(key, it)));
            } else if !key.split('/').any(|part| matches!(part, "internal" | "private")) {
                let scripts = self
                    .probe
                    .tree
                    .files()
                    .filter(|(_, path)| Language::of(path).is_some_and(Language::is_code));
                offers.extend(scripts.filter_map(|(file, path)| {
                    let ending = endings(paths::below(&package.folder, path)?).find(|ending| {
                        targets.iter().any(|it| source(&it.replace('*', ending)) == Some(file))
                    })?;
                    Some(offer(&key.replace('*', ending), file))
                }));
            }
        }
        offers
    }
}

/// What a `*` may stand for, if it is to lead to `path`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let stem = without_extension(path);
    let wholes = [Some(stem), stem.strip_suffix("/index")].into_iter().flatten();
    wholes.flat_map(|whole| {
        [whole].into_iter().chain(whole.match_indices('/').map(|(at, _)| &whole[at + 1..]))
    })
}
