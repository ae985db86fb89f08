//! The references to a symbol that a change hides from them.
//!
//! A whole file is given the access that any of its code has. Python and JavaScript enforce none,
//! C++ has friends, and in Go a hidden symbol has another name.

use codefathom_model::{DeclKind, FileId, Flags, ImportTarget, Role};
use rustc_hash::FxHashSet;

use super::{BreakCause, BrokenReference, change::Change};
use crate::{
    Code, Kind, Side,
    code::{DeclRef, File, tokens},
    error::Result,
    graph::Lineage,
};

/// Who may use a symbol, from the fewest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Private,
    Package,
    Protected,
    Open,
}

pub(super) fn denied(change: &Change) -> Result<Vec<BrokenReference>> {
    let Change { before, after, .. } = change;
    let mut broken = Vec::new();
    for (old, new) in change.symbols.iter().filter_map(|it| it.old.zip(it.new)) {
        let access = Access::of(after, new)?;
        if access >= Access::of(before, old)? {
            continue;
        }
        let (insiders, home) = (access.insiders(after, new)?, package(after.file(new.file)?)?);
        let (target, now) = (before.describe(old, false)?, after.describe(new, false)?);
        for file in after.files_about(new)? {
            let is_neighbour =
                access != Access::Private && home.is_some() && package(file)? == home;
            let is_unchecked = file.info.language.is_some_and(|it| it.name == "javascript");
            if insiders.contains(&file.id) || is_neighbour || is_unchecked {
                continue;
            }
            for site in file.references()? {
                let (offset, source) = (site.span.start, file.source()?);
                // TypeScript lets `a["b"]` through.
                let is_quoted =
                    source.all()[site.span.end as usize..].starts_with(['"', '\'', '`']);
                if site.outcome.target() == Some(new) && site.role != Role::Mention && !is_quoted {
                    broken.push(BrokenReference {
                        file: file.path().to_owned(),
                        line: source.line(offset),
                        column: source.column(offset),
                        name: file.spelling(site).to_owned(),
                        code: file.line_at(offset)?,
                        cause: BreakCause::Hidden,
                        message: format!("{} is now {}.", now.qualified_name(), access.word()),
                        target: target.clone(),
                        now: Some(now.clone()),
                    });
                }
            }
        }
    }
    Ok(broken)
}

impl Access {
    /// The widest among a symbol and the namesakes beside it, of which a compiler may take any.
    fn of(code: &Code, symbol: DeclRef) -> Result<Self> {
        let file = code.file(symbol.file)?;
        let (outline, dialect) = (file.outline, file.dialect().name);
        let parent = outline[symbol.decl].parent;
        let is_in_interface = parent.is_some_and(|it| outline[it].kind == DeclKind::Interface);
        // Another macro may export one, and its scope goes by the order of the text.
        let is_macro = code.symbol_kind(symbol)? == Kind::Macro;
        if is_in_interface || is_macro || !matches!(dialect, "script" | "java" | "csharp" | "rust")
        {
            return Ok(Self::Open);
        }
        let is_function = outline[symbol.decl].kind.is_function();
        let namesakes = file.named(file.key(symbol.decl)).filter(|&it| {
            outline[it].parent == parent && outline[it].kind.is_function() == is_function
        });
        let mut widest = Self::Private;
        for decl in namesakes.chain([symbol.decl]) {
            let flags = outline[decl].flags;
            let head = file.signature(decl)?.unwrap_or_default();
            widest = widest.max(match dialect {
                "csharp" if head.contains("internal ") => Self::Open,
                _ if flags.contains(Flags::PRIVATE) => Self::Private,
                _ if flags.contains(Flags::PROTECTED) => Self::Protected,
                "java" if !flags.contains(Flags::EXPORTED) => Self::Package,
                _ => Self::Open,
            });
        }
        Ok(widest)
    }

    /// The files that may use `symbol`, besides those of its package.
    fn insiders(self, code: &Code, symbol: DeclRef) -> Result<FxHashSet<FileId>> {
        let mut types = vec![symbol];
        while let Some(owner) = code.owner(types[types.len() - 1])? {
            if code.kind(owner)? == DeclKind::Namespace || types.contains(&owner) {
                break;
            }
            types.push(owner);
        }
        if let (Self::Protected, Some(&owner)) = (self, types.get(1)) {
            types.extend(Lineage::new(code).all(owner, Side::Below)?.iter().map(|it| it.symbol));
        }
        let mut files = FxHashSet::default();
        for it in types {
            files.extend(code.places(it)?.iter().map(|place| place.file));
        }
        // In Rust, a module sees all that the ones around it have.
        let mut open = Vec::from_iter(files.iter().copied());
        while let Some(file) = open.pop() {
            let file = code.file(file)?;
            for link in &file.links()?.imports {
                if let ImportTarget::File(inner) = link.target
                    && file.outline.names[file.outline[link.import].specifier].starts_with("mod:")
                    && files.insert(inner)
                {
                    open.push(inner);
                }
            }
        }
        Ok(files)
    }

    fn word(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Package => "private to its package",
            Self::Protected => "protected",
            Self::Open => "public",
        }
    }
}

/// The package that a file of Java's declares.
fn package(file: &File) -> Result<Option<String>> {
    let words = tokens(file.source()?.all(), file.info.language).map(|(_, text)| text);
    let name = words.skip_while(|&it| it != "package").take_while(|&it| it != ";");
    Ok((file.dialect().name == "java").then(|| name.collect()))
}
