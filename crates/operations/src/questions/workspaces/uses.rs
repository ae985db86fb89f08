//! Which packages the code of each package really uses.

use std::collections::BTreeMap;

use codefathom_index::{FileInfo, Snapshot, decode_config};
use codefathom_languages::paths;
use codefathom_model::{
    Cause, DeclKind, Expr, FileId, FileRole, ImportKind, ImportTarget, Node, Outcome, Reason, Role,
};
use rustc_hash::FxHashMap;

use crate::{
    Code,
    code::{DeclRef, is_within},
    error::{Result, in_parallel},
    packages::{Candidate, Ecosystem, Packages},
};

/// The uses among packages, which go by their positions. Of several in a folder, the first has all.
pub(super) struct Uses {
    /// The files of each package.
    pub files: Vec<Vec<FileId>>,
    /// By user and used, the places that name the latter outright: one in each file, in order.
    /// There are none if it is only reached through others.
    pub between: BTreeMap<(usize, usize), Vec<Mention>>,
}

/// A file and an offset in it.
pub(super) type Mention = (FileId, u32);

/// The ecosystems whose packages a file can be compiled in.
pub(super) fn ecosystems_of(file: &FileInfo) -> &'static [Ecosystem] {
    match file.language.map(|language| language.base) {
        Some("typescript" | "javascript") => &[Ecosystem::Npm],
        Some("rust") => &[Ecosystem::Cargo],
        Some("go") => &[Ecosystem::Go],
        Some("java" | "kotlin" | "scala") => &[Ecosystem::Maven, Ecosystem::Gradle],
        Some("python") => &[Ecosystem::Python],
        Some("csharp") => &[Ecosystem::Dotnet],
        Some("php") => &[Ecosystem::Composer],
        _ => &[],
    }
}

impl Uses {
    pub fn of(code: &Code, packages: &Packages) -> Result<Self> {
        let mut files = vec![Vec::new(); packages.all.len()];
        let (mut owners, mut sources) = (FxHashMap::default(), Vec::new());
        let mut ecosystems = Vec::from_iter(packages.all.iter().map(|it| it.declared.ecosystem));
        ecosystems.dedup();
        for (file, info) in code.infos() {
            for &ecosystem in &ecosystems {
                let Some(owner) = packages.owner(ecosystem, &info.path) else { continue };
                files[owner].push(file);
                owners.insert((ecosystem, file), owner);
                let is_own = packages.all[owner].is_member
                    && info.role != FileRole::Vendored
                    && is_compiled(&packages.all[owner].declared, &info.path);
                if is_own && ecosystems_of(info).contains(&ecosystem) {
                    sources.push((file, owner));
                }
            }
        }
        let mut names = FxHashMap::<_, Vec<_>>::default();
        for (at, package) in packages.all.iter().enumerate().filter(|(_, it)| it.is_member) {
            for name in &package.declared.import_names {
                names.entry((package.declared.ecosystem, &**name)).or_default().push(at);
            }
        }

        let finder = Finder { snapshot: code.snapshot(), packages, owners, names };
        let found = in_parallel(&sources, |&(file, owner)| finder.in_file(file, owner))?;
        let mut between = BTreeMap::<_, Vec<_>>::new();
        for (&(file, from), used) in sources.iter().zip(found) {
            for (to, offset) in used.into_iter().filter(|&(to, _)| to != from) {
                between.entry((from, to)).or_default().extend(offset.map(|it| (file, it)));
            }
        }
        Ok(Self { files, between })
    }
}

/// Maven and Gradle keep code under `src`, and pass over whatever else lies in a project's folder.
fn is_compiled(package: &Candidate, path: &str) -> bool {
    !package.ecosystem.is_jvm() || is_within(path, &paths::child(&package.folder, "src"))
}

struct Finder<'a> {
    snapshot: &'a dyn Snapshot,
    packages: &'a Packages,
    owners: FxHashMap<(Ecosystem, FileId), usize>,
    /// The packages that an import may mean by its start.
    names: FxHashMap<(Ecosystem, &'a str), Vec<usize>>,
}

impl Finder<'_> {
    /// The packages that a file uses, each with the first offset that names it outright.
    fn in_file(&self, file: FileId, owner: usize) -> Result<BTreeMap<usize, Option<u32>>> {
        let mut used = BTreeMap::<usize, Option<u32>>::new();
        let mut add = |package: Option<usize>, offset: Option<u32>| {
            if let Some(first) = package.map(|it| used.entry(it).or_default()) {
                *first = first.iter().copied().chain(offset).min();
            }
        };
        let ecosystem = self.packages.all[owner].declared.ecosystem;
        if !self.snapshot.files()[file.index()].is_code() {
            return Ok(used);
        }

        let (outline, links) = (self.snapshot.outline(file)?, self.snapshot.links(file)?);
        let holder = |file| self.owners.get(&(ecosystem, file)).copied();
        // Where types are found by namespace, a namespace may span packages and an import says little.
        let goes_by_types =
            matches!(ecosystem, Ecosystem::Maven | Ecosystem::Gradle | Ecosystem::Dotnet);
        for link in links.imports.iter().filter(|_| !goes_by_types) {
            let import = &outline[link.import];
            let offset = (import.kind != ImportKind::Implied).then_some(import.span.start);
            match link.target {
                // Cargo's `#[path]` takes in a file, and not its package.
                ImportTarget::File(to) if ecosystem == Ecosystem::Cargo => add(holder(to), None),
                ImportTarget::File(to) => add(holder(to), offset),
                ImportTarget::Standard(_) => {}
                _ if ecosystem == Ecosystem::Composer => {
                    let namespace = outline.names[import.specifier].replace('.', "\\");
                    add(self.named(owner, &namespace), offset);
                }
                _ => add(self.named(owner, &outline.names[import.specifier]), offset),
            }
        }
        for site in &links.sites {
            let node = || self.snapshot.body(file).map(|body| body[site.node]);
            match site.outcome {
                Outcome::Bound { target, inferred, reason } => {
                    let Some(package) = holder(target.file).filter(|&it| it != owner) else {
                        continue;
                    };
                    let is_named = goes_by_types
                        && !inferred
                        && matches!(reason, Reason::Import | Reason::Global)
                        && self.is_type(target)?;
                    add(Some(package), is_named.then(node).transpose()?.map(|it| it.span.start));
                }
                // A crate that is not declared is a name that nothing declares.
                Outcome::Unbound(Cause::Undeclared) if ecosystem == Ecosystem::Cargo => {
                    let Node { span, expr } = node()?;
                    if let Expr::Name { name, role: Role::Import | Role::Type, .. } = expr {
                        add(self.named(owner, &outline.names[name]), Some(span.start));
                    }
                }
                _ => {}
            }
        }
        Ok(used)
    }

    fn is_type(&self, at: DeclRef) -> Result<bool> {
        let kind = self.snapshot.outline(at.file)?[at.decl].kind;
        Ok(matches!(kind, DeclKind::Class | DeclKind::Interface | DeclKind::Enum))
    }

    /// The package whose name is the longest start of `specifier`, as the package `from` sees it.
    fn named(&self, from: usize, specifier: &str) -> Option<usize> {
        let from = &self.packages.all[from];
        let separator = match from.declared.ecosystem {
            Ecosystem::Python => '.',
            Ecosystem::Composer => '\\',
            _ => '/',
        };
        let starts =
            std::iter::successors(Some(specifier), |it| Some(it.rsplit_once(separator)?.0));
        for start in starts {
            let mut required = from.declared.requires.iter();
            if let Some(&(to, _)) = from.edges.iter().find(|(_, it)| it.name == start) {
                return Some(to);
            } else if required.any(|it| it.name == start) {
                return None;
            } else if let Some(all) = self.names.get(&(from.declared.ecosystem, start)) {
                return all.iter().copied().find(|&it| self.packages.all[it].root == from.root);
            }
        }
        None
    }
}

/// What a file says now. Of a merge conflict, only our side counts.
pub(super) fn our_text(snapshot: &dyn Snapshot, file: FileId) -> Option<String> {
    let mut bytes = Vec::new();
    snapshot.read_now(file, &mut bytes).ok()?;
    decode_config("", &bytes)
}
