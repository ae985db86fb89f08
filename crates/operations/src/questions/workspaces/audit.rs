//! What manifests declare, held against what the code uses.

use std::collections::BTreeSet;

use codefathom_languages::paths;
use codefathom_model::{FileId, FileRole};

use super::uses::{Mention, Uses, ecosystems_of, our_text};
use crate::{
    Code,
    code::is_within,
    packages::{Ecosystem, Packages, Purpose, Requirement, find_whole},
};

/// Code beside Java or C# whose uses of a package may leave no edge.
const UNREAD_CODE: [&str; 10] =
    [".kt", ".scala", ".groovy", ".aj", ".jsp", ".fs", ".vb", ".razor", ".cshtml", ".xaml"];

pub(super) struct Audit<'c, 'a> {
    pub code: &'c Code<'a>,
    pub packages: &'c Packages,
    pub uses: &'c Uses,
}

impl<'c> Audit<'c, '_> {
    /// The packages that name another without any right to, with the places.
    pub fn undeclared(&self) -> impl Iterator<Item = (usize, usize, Vec<Mention>)> {
        let named = self.uses.between.iter().filter(|(_, places)| !places.is_empty());
        named.filter(|&(&(_, to), _)| self.packages.all[to].is_member).map(
            |(&(from, to), places)| {
                let (anywhere, in_tests) =
                    (self.may_use(from, to, false), self.may_use(from, to, true));
                let is_wrong =
                    |&(file, _): &Mention| !in_tests || (!anywhere && self.is_main(from, file));
                (from, to, places.iter().copied().filter(is_wrong).collect())
            },
        )
    }

    /// Whether a file is compiled without its package's test dependencies. Elsewhere than on the
    /// JVM, a bundler may make a dev dependency right for any file.
    fn is_main(&self, package: usize, file: FileId) -> bool {
        let package = &self.packages.all[package].declared;
        package.ecosystem.is_jvm()
            && is_within(self.code.path(file), &paths::child(&package.folder, "src/main"))
    }

    /// The dependencies that nothing gives a reason for.
    pub fn unused(&self) -> Vec<(usize, usize, &'c Requirement)> {
        let mut unused = Vec::new();
        for (from, package) in self.packages.all.iter().enumerate() {
            for edges in package.edges.chunk_by(|a, b| a.0 == b.0) {
                let (to, first) = &edges[0];
                if edges.iter().all(|(_, it)| it.is_imported) && self.is_unused(from, *to, first) {
                    unused.push((from, *to, first));
                }
            }
        }
        unused
    }

    fn may_use(&self, from: usize, to: usize, in_tests: bool) -> bool {
        let all = &self.packages.all;
        let (user, used) = (&all[from].declared, &all[to].declared);
        // Node looks for packages in every folder above, and a root's own files are for all to use.
        let is_npm = user.ecosystem == Ecosystem::Npm;
        if user.infers_dependencies || (is_npm && (self.is_root(from) || self.is_root(to))) {
            return true;
        }
        // Another build's types come from a repository, under names that need not be known here.
        if user.ecosystem.is_jvm() && (all[from].root.is_none() || all[from].root != all[to].root) {
            return true;
        }
        let mut givers = all.iter().filter(|it| {
            let below = paths::below(&it.declared.folder, &user.folder);
            it.declared.ecosystem == user.ecosystem
                && below.is_some_and(|rest| is_npm || rest.is_empty())
        });
        givers.any(|giver| {
            let is_required =
                |it: &Requirement| it.name == used.key || used.import_names.contains(&it.name);
            let edges = giver.edges.iter().filter(|(_, it)| in_tests || !it.is_for_tests);
            let tolerated =
                giver.tolerated.iter().chain(giver.tolerated_in_tests.iter().filter(|_| in_tests));
            let direct = edges.map(|it| it.0).chain(tolerated.copied());
            giver
                .declared
                .requires
                .iter()
                .filter(|it| in_tests || !it.is_for_tests)
                .any(is_required)
                || self.passed_on(direct).contains(&to)
        })
    }

    fn is_root(&self, package: usize) -> bool {
        let (folder, roots) = (&self.packages.all[package].declared.folder, &self.packages.roots);
        roots.iter().any(|root| root.ecosystem == Ecosystem::Npm && root.folder == *folder)
    }

    /// `packages` and all that they pass on to their dependents, each as the first in its folder.
    fn passed_on(&self, packages: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(packages));
        while let Some(next) = pending.pop() {
            if seen.insert(next) {
                let edges = self.packages.all[next].edges.iter();
                pending.extend(edges.filter(|(_, it)| it.is_passed_on).map(|&(to, _)| to));
            }
        }
        seen.into_iter().map(|it| self.packages.first_beside(it)).collect()
    }

    fn is_unused(&self, from: usize, to: usize, requirement: &Requirement) -> bool {
        let (all, own) = (&self.packages.all, self.packages.first_beside(from));
        let is_peer_of = |&(other, _): &(usize, _)| {
            all[other].edges.iter().any(|(it, of)| *it == to && of.purpose == Purpose::Peer)
        };
        let is_used = |package: &usize| self.uses.between.contains_key(&(own, *package));
        // A package without code bundles others, or is a resource.
        let is_excused = !self.has_code(own)
            || !self.has_code(self.packages.first_beside(to))
            || all[to].declared.has_command
            || (all[from].declared.ecosystem == Ecosystem::Npm && self.is_root(from))
            || all[from].edges.iter().any(is_peer_of);
        let is_mentioned = |&file: &FileId| self.may_mention(file, to, requirement);
        !(is_excused
            || self.passed_on([to]).iter().any(is_used)
            || self.uses.files[own].iter().any(is_mentioned))
    }

    fn has_code(&self, package: usize) -> bool {
        let ecosystem = self.packages.all[package].declared.ecosystem;
        let infos = self.uses.files[package].iter().map(|&file| self.code.info(file));
        let mut code = infos.filter(|it| ecosystems_of(it).contains(&ecosystem));
        code.any(|it| it.role != FileRole::Config && !it.path.ends_with("-info.java"))
    }

    /// Whether a file may use the package in a way that leaves no edge: in a config, a template, a
    /// macro or a doc test.
    fn may_mention(&self, file: FileId, package: usize, requirement: &Requirement) -> bool {
        let (info, used) = (self.code.info(file), &self.packages.all[package].declared);
        if used.import_names.is_empty() {
            return UNREAD_CODE.iter().any(|ending| info.path.ends_with(ending));
        }
        let is_prose =
            info.role == FileRole::Doc && !info.is_code() && !info.path.ends_with(".mdx");
        if is_prose || file == requirement.place.0 {
            return false;
        }
        let text = our_text(self.code.snapshot(), file).unwrap_or_default();
        let mut names = used.import_names.iter().chain([&requirement.name]);
        names.any(|name| find_whole(&text, name).is_some())
    }
}
