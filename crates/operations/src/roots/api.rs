//! The symbols that other projects can use.

use codefathom_languages::paths;
use codefathom_model::{DeclId, DeclKind, FileId, FileRole, Flags, Key};
use rustc_hash::FxHashSet;

use super::program_start;
use crate::{
    Code,
    code::DeclRef,
    error::Result,
    graph::{PerNode, Tie, TieKind, Web},
    naming::module,
};

/// A project's public API.
pub(crate) struct Api {
    named: PerNode<bool>,
    /// What its users can name, and what they can get hold of through that.
    pub within_reach: Vec<DeclRef>,
}

impl Api {
    pub fn new(code: &Code, web: &Web) -> Result<Self> {
        let doors = doors(code, web)?;
        let is_by_name = |tie: &Tie| {
            matches!(tie.kind, TieKind::Contains | TieKind::Forwards | TieKind::Inherits)
        };
        let (named, _) = exposed(code, web, &doors, is_by_name);
        Ok(Self { named, within_reach: exposed(code, web, &doors, |_| true).1 })
    }

    /// Whether another project can name a [node](Web::node).
    pub fn contains(&self, node: DeclRef) -> bool {
        self.named[node]
    }
}

fn exposed(
    code: &Code,
    web: &Web,
    doors: &[DeclRef],
    follows: fn(&Tie) -> bool,
) -> (PerNode<bool>, Vec<DeclRef>) {
    let (mut is_exposed, mut all, mut open) =
        (PerNode::new(web, false), Vec::new(), doors.to_vec());
    while let Some(node) = open.pop() {
        if code.info(node.file).role != FileRole::Test
            && !std::mem::replace(&mut is_exposed[node], true)
        {
            all.push(node);
            let ties = web.ties_from(node).iter();
            open.extend(ties.filter(|it| it.exposes && follows(it)).map(|it| it.to));
        }
    }
    (is_exposed, all)
}

/// The modules that other projects import, and the few symbols that are public by themselves.
fn doors(code: &Code, web: &Web) -> Result<Vec<DeclRef>> {
    let mut files = code.sources();
    files.retain(|&it| matches!(code.info(it).role, FileRole::Source | FileRole::Generated));
    let mut program_folders = FxHashSet::default();
    for &id in &files {
        let file = code.file(id)?;
        if matches!(file.dialect().name, "go" | "c" | "dart" | "lua")
            && program_start(file)?.is_some()
        {
            program_folders.insert((file.family(), paths::split(file.path()).0));
        }
    }

    let gemspecs = code.infos().filter(|(_, info)| info.path.ends_with(".gemspec"));
    let gems = Vec::from_iter(gemspecs.map(|(_, it)| paths::child(paths::parent(&it.path), "lib")));
    let is_rock = code.infos().any(|(_, info)| info.path.ends_with(".rockspec"));
    let mut doors: Vec<_> =
        code.snapshot().published().into_iter().map(|it| module(it.1)).collect();
    for &id in &files {
        let file = code.file(id)?;
        let (folder, name) = paths::split(file.path());
        let is_under = |wanted: &str| folder.split('/').any(|it| it == wanted);
        let is_library = || program_folders.iter().all(|it| it.0 != file.family());
        let is_door = match file.dialect().name {
            "go" => !is_under("internal") && !program_folders.contains(&(file.family(), folder)),
            "java" | "kotlin" | "scala" | "csharp" | "php" | "solidity" | "elixir" => true,
            "ruby" => gems.iter().any(|it| paths::below(it, folder).is_some()),
            "swift" => true,
            "dart" => {
                let mut around = paths::ancestors(folder);
                let lib = around.find(|it| paths::file_name(it) == "lib");
                // An app is started from its `lib`, and a library keeps `lib/src` to itself.
                lib.is_some_and(|lib| {
                    !program_folders.contains(&(file.family(), lib))
                        && paths::below(&paths::child(lib, "src"), folder).is_none()
                })
            }
            "rust" => name == "lib.rs",
            "zig" => matches!(name, "root.zig" | "lib.zig" | "std.zig"),
            "lua" => is_rock || is_under("lua") || is_library(),
            // What is not run may be sourced by anyone.
            "bash" => program_start(file)?.is_none(),
            "c" => {
                let is_header =
                    name.rsplit('.').next().is_some_and(|it| it.starts_with(['h', 'H']));
                is_header && (is_under("include") || is_library())
            }
            "python" => name.starts_with("__init__.") && !has_private_part(folder),
            _ => false,
        };
        doors.extend(is_door.then_some(module(id)));
    }
    let documented = documented_python(code, web, &files, &doors)?;
    Ok([doors, documented].concat())
}

/// A Python library also has modules that its users import by their own names. In one that no
/// `__init__` picks from, the classes and the documented functions are public, or what `__all__` lists.
fn documented_python(
    code: &Code,
    web: &Web,
    files: &[FileId],
    doors: &[DeclRef],
) -> Result<Vec<DeclRef>> {
    let mut libraries = Vec::new();
    let mut picked_from = FxHashSet::default();
    for &door in doors.iter().filter(|it| code.path(it.file).ends_with("/__init__.py")) {
        let folder = paths::split(code.path(door.file)).0;
        let has_version =
            code.file(door.file)?.outline.member(DeclId::MODULE, Key::of("__version__"), false);
        if has_version.is_some() || code.file_at(&format!("{folder}/py.typed")).is_some() {
            libraries.push(format!("{folder}/"));
        }
        let forwarded = web.ties_from(door).iter().filter(|it| it.kind == TieKind::Forwards);
        picked_from.extend(forwarded.map(|it| it.to.file));
    }

    let mut public = Vec::new();
    for &id in files {
        let file = code.file(id)?;
        let inside = libraries.iter().find_map(|it| file.path().strip_prefix(it));
        if file.dialect().name != "python" || inside.is_none_or(has_private_part) {
            continue;
        }
        if file.outline.public_names.is_some() {
            public.push(module(id));
        } else if !picked_from.contains(&id) {
            let at_top =
                file.outline.decls().filter(|(_, decl)| decl.parent == Some(DeclId::MODULE));
            let documented = at_top.filter(|(_, it)| {
                it.flags.contains(Flags::EXPORTED)
                    && (it.kind == DeclKind::Class || !it.doc.is_empty())
            });
            public.extend(documented.map(|(decl, _)| web.node(file.at(decl))));
        }
    }
    Ok(public)
}

fn has_private_part(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('_'))
}
