//! The references that a change breaks.
//!
//! A wrong alarm is worse than a missing one. So a reference counts only if it was bound before,
//! and now either surely leads nowhere or passes arguments that fitted and no longer do.
//! [`access`] adds those to what is now hidden, [`contracts`] the types that lack a member, and
//! [`mismatches`] the overrides and prototypes that have lost their partners.

use codefathom_model::{
    Cause, DeclId, DeclKind, Expr, FileId, GuardKind, ImportId, ImportKind, ImportTarget, Key,
    Outcome, Reference, Role, Span,
};
use rustc_hash::FxHashSet;

use super::{
    BreakCause, BrokenReference, ChangeKind, access,
    arity::{Arguments, Parameters, callees},
    change::Change,
    contracts, mismatches,
    suspects::{Suspect, is_lost, suspects},
};
use crate::{
    Code,
    code::{DeclRef, File, placed_tokens},
    error::{Result, in_parallel},
    manifests,
    naming::module,
};

/// The broken references of the new side, in order. Only those in `files` can have lost their target.
pub(super) fn broken(change: &Change, files: &[FileId]) -> Result<Vec<BrokenReference>> {
    let Change { before, after, .. } = change;
    let pairs = files.iter().filter_map(|&new| Some((change.origin(new)?, new)));
    let is_read = |&(old, new): &(FileId, FileId)| {
        before.info(old).is_code() && after.info(new).is_code() && change.is_legible(old)
    };
    let pairs: Vec<_> = pairs.filter(is_read).collect();
    let changed: FxHashSet<_> = change.files.iter().filter_map(|it| Some(it.old?.file)).collect();
    let sides = (before.snapshot(), after.snapshot());
    let found = in_parallel(&pairs, |&(old, new)| {
        suspects(&File::open(sides.0, old)?, &File::open(sides.1, new)?, &changed)
    })?;

    let mut broken =
        [access::denied(change)?, contracts::unmet(change)?, mismatches::parted(change)?].concat();
    for (&(old, new), suspects) in pairs.iter().zip(found) {
        let judge = Judge { change, old: before.file(old)?, new: after.file(new)? };
        judge.imports(&mut broken)?;
        for suspect in &suspects {
            broken.extend(match is_lost(judge.new, &suspect.now[0]) {
                true => judge.lost(suspect)?,
                false => judge.misfit(suspect)?,
            });
        }
    }
    broken.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
    broken.dedup_by(|a, b| (&a.file, a.line, &a.target.id) == (&b.file, b.line, &b.target.id));
    Ok(broken)
}

/// One file on both sides.
struct Judge<'c, 'a> {
    change: &'c Change<'c, 'a>,
    old: &'c File<'a>,
    new: &'c File<'a>,
}

impl Judge<'_, '_> {
    /// The imports that led into the project and no longer do. What they bind is not listed too.
    fn imports(&self, broken: &mut Vec<BrokenReference>) -> Result<()> {
        for links in self.new.links()?.imports.chunk_by(|a, b| a.import == b.import) {
            let (id, import) = (links[0].import, &self.new.outline[links[0].import]);
            let may_be_broken = match links[0].target {
                ImportTarget::Missing => true,
                // A name that the project lacks is taken for a library's.
                ImportTarget::Library(position) => !self.may_be_new(self.new.library(position)?),
                _ => false,
            };
            if may_be_broken
                && let Some(target) = self.former_target(id)?
                && self.change.is_legible(target.file)
                && !self.is_optional(import.span.start)?
            {
                let named = written(self.new, id)?.1;
                let name = named.unwrap_or(&self.new.outline.names[import.specifier]);
                if !self.may_be_generated(name, target)? {
                    broken.push(self.report(import.span.start, name, target)?);
                }
            }
        }
        Ok(())
    }

    /// What an import that was written like `import` led to in the project.
    fn former_target(&self, import: ImportId) -> Result<Option<DeclRef>> {
        let wanted = written(self.new, import)?;
        for link in &self.old.links()?.imports {
            if written(self.old, link.import)? == wanted {
                let ImportTarget::File(file) = link.target else { break };
                let named = self.old.outline[link.import].named;
                let target = named.map(|it| self.old.target_at(it)).transpose()?.flatten();
                return Ok(Some(target.unwrap_or(module(file))));
            }
        }
        Ok(None)
    }

    /// Whether the change may bring in `library`, in place of code of the project's own.
    fn may_be_new(&self, library: &str) -> bool {
        let Change { before, after, files, .. } = self.change;
        // An artifact's name says nothing of the packages in it.
        let is_named_apart = matches!(self.new.dialect().name, "java" | "csharp");
        let mentions = |code: &Code, at: Option<DeclRef>| {
            let content = at.and_then(|it| code.snapshot().content(it.file).ok());
            content.map_or(0, |it| it.text.matches(library).count())
        };
        files.iter().any(|edit| {
            let Some(path) = edit.new.map(|it| after.path(it.file)) else { return false };
            let is_manifest = manifests::reader(path).is_some();
            (is_manifest && is_named_apart)
                || ((is_manifest || path.contains("requirements") || path.ends_with("go.mod"))
                    && mentions(after, edit.new) > mentions(before, edit.old))
        })
    }

    /// Whether an import at `offset` is allowed to fail.
    fn is_optional(&self, offset: u32) -> Result<bool> {
        Ok(self.new.guards_at(offset)?.any(|it| it.kind == GuardKind::Try))
    }

    /// A reference that leads nowhere.
    fn lost(&self, Suspect { then, now }: &Suspect) -> Result<Option<BrokenReference>> {
        let (site, change, dialect) = (&now[0], self.change, self.new.dialect());
        let Outcome::Bound { target, .. } = then[0].outcome else { return Ok(None) };
        let is_named = target.decl == DeclId::MODULE || change.before.decl(target)?.is_symbol();
        if !is_named || !change.is_legible(target.file) || site.role == Role::Mention {
            return Ok(None);
        }
        let name = self.new.spelling(site);
        if !self.is_surely_lost(site, target)? {
            return Ok(None);
        }
        let is_excused = dialect.is_dynamic
            && (self.is_tested_for(site, name)?
                || site.role == Role::Import && self.is_optional(site.span.start)?);
        (!is_excused).then(|| self.report(site.span.start, name, target)).transpose()
    }

    /// Whether nothing can have taken the place of `target` at `site`.
    fn is_surely_lost(&self, site: &Reference, target: DeclRef) -> Result<bool> {
        let (change, dialect) = (self.change, self.new.dialect());
        let (name, is_gone) = (self.new.spelling(site), change.fate(target)?.is_some());
        // In what only looks like C, such as Objective-C, neither end need be what it seems.
        let are_misread = dialect.name == "c"
            && !self.new.outline.errors.is_empty()
            && !change.before.file(target.file)?.outline.errors.is_empty();
        if are_misread || is_gone && self.may_be_generated(name, target)? {
            return Ok(false);
        }
        Ok(match site.outcome {
            // An object may get the member in a way that fathom does not see.
            Outcome::Unbound(Cause::NoSuchMember) if dialect.is_dynamic => {
                let is_script = self.new.info.language.is_some_and(|it| it.name == "javascript");
                is_gone
                    && !change.introduces(name)
                    && site.role != Role::Write
                    && (!is_script || site.role.invokes())
            }
            Outcome::Unbound(Cause::NoSuchMember) => is_gone,
            Outcome::External(_) => {
                is_gone
                    && change.before.symbol_kind(target)?.is_type()
                    && !match dialect.name {
                        "csharp" => self.may_be_replaced(name, target)?,
                        _ => self.may_be_imported(name)?,
                    }
            }
            // What a C file sees depends on its build.
            _ => is_gone || dialect.name != "c",
        })
    }

    /// Whether the file that declared `target` may now make its `name` at run time, or by a macro.
    fn may_be_generated(&self, name: &str, target: DeclRef) -> Result<bool> {
        let Change { before, after, .. } = self.change;
        let home = self.change.successor(target.file).filter(|&it| after.info(it).is_code());
        let Some(file) = home.map(|it| after.file(it)).transpose()? else { return Ok(false) };
        let (text, outline) = (file.source()?.all(), file.outline);
        Ok(match file.dialect().name {
            "python" => {
                let owner = before.owner(target)?.and_then(|it| self.change.forward(it));
                let owner = owner.map_or(DeclId::MODULE, |it| it.decl);
                let quoted = [format!("\"{name}\""), format!("'{name}'")];
                let sets = |line: &str| {
                    line.contains("setattr(") && quoted.iter().any(|it| line.contains(it))
                };
                let mut hooks = file.named(Key::of("__getattr__"));
                hooks.any(|it| outline[it].parent == Some(owner)) || text.lines().any(sets)
            }
            "rust" => {
                let is_in_macro_call = |span: Span| {
                    let mut lines = text[..span.start as usize].lines().rev();
                    let head = lines.find(|it| it.starts_with(char::is_alphabetic));
                    let callee = head.and_then(|it| it.split_once('!')).map(|it| it.0);
                    callee.is_some_and(|it| !it.contains(' ') && it != "macro_rules")
                };
                let mut tokens = placed_tokens(text, file.info.language);
                tokens.any(|(_, span)| span.text(text) == name && is_in_macro_call(span))
            }
            _ => false,
        })
    }

    /// Whether the site runs only after a test such as `hasattr(a, "name")` or `typeof name`.
    fn is_tested_for(&self, site: &Reference, name: &str) -> Result<bool> {
        let source = self.new.source()?;
        let tests = [format!("\"{name}\""), format!("'{name}'"), format!("typeof {name}")];
        let conditions = self.new.guards_at(site.span.start)?.map(|it| source.text(it.condition));
        let line = source.line_text(source.line(site.span.start));
        Ok(line.contains(&tests[2])
            || conditions.into_iter().any(|it| tests.iter().any(|test| it.contains(test))))
    }

    /// Whether a type called `name` may come from a library, or from an import that is reported.
    fn may_be_imported(&self, name: &str) -> Result<bool> {
        let mut is_imported = is_in_java_lang(name) || self.may_be_new(name);
        for link in self.new.shown_imports()? {
            is_imported |= match (self.new.outline[link.import].kind, link.target) {
                (ImportKind::Glob, ImportTarget::File(_) | ImportTarget::Folder) => false,
                (ImportKind::Glob, _) => true,
                _ => written(self.new, link.import)?.1 == Some(name),
            };
        }
        Ok(is_imported)
    }

    /// Whether a library may stand in for a type of C#'s. Any `using` might bring it, so it takes a
    /// sign: the type filled a gap in the platform, or the change adds a package or a `using`.
    fn may_be_replaced(&self, name: &str, target: DeclRef) -> Result<bool> {
        let Change { before, after, files, .. } = self.change;
        let full = before.brief(target)?.qualified_name().to_owned();
        let gains_using = |old: Option<&File>, new: &File, start: &str| -> Result<bool> {
            let known = old.map(File::source).transpose()?.map_or("", |it| it.all());
            let mut lines = new.source()?.all().lines().map(str::trim);
            Ok(lines.any(|it| it.starts_with(start) && !it.contains('(') && !known.contains(it)))
        };
        let mut is_replaced = ["System.", "Microsoft."].iter().any(|it| full.starts_with(it))
            || self.may_be_new(name)
            || gains_using(Some(self.old), self.new, "using ")?;
        for edit in files {
            if let Some(new) = edit.new.filter(|it| after.info(it.file).is_code()) {
                let old = edit.old.filter(|it| before.info(it.file).is_code());
                let old = old.map(|it| before.file(it.file)).transpose()?;
                is_replaced |= gains_using(old, after.file(new.file)?, "global using ")?;
            }
        }
        Ok(is_replaced)
    }

    /// A call that its function no longer takes.
    fn misfit(&self, Suspect { then, now }: &Suspect) -> Result<Option<BrokenReference>> {
        let Change { before, after, .. } = self.change;
        // The last meaning of a name is what runs, such as the constructor of a class.
        let (Some(then), Some(site)) = (then.last(), now.last()) else { return Ok(None) };
        let Outcome::Bound { target: was, .. } = then.outcome else { return Ok(None) };
        let Some(arguments) = Arguments::of(after, self.new, site)? else { return Ok(None) };
        let callees = callees(self.change, self.new, site, was)?;
        let offered = Parameters::all_of(after, &callees)?;
        let refusals: Option<Vec<_>> = offered.iter().map(|it| it.refuse(&arguments)).collect();
        let Some(refusal) = refusals.and_then(|it| it.into_iter().next()) else { return Ok(None) };

        let known = Parameters::all_of(before, &[was])?;
        let did_fit = match Arguments::of(before, self.old, then)? {
            Some(arguments) => known.iter().any(|it| it.refuse(&arguments).is_none()),
            None => false,
        };
        let had_no_constructor = before.kind(was)? == DeclKind::Class
            && callees.iter().all(|&it| self.change.backward(it).is_none());
        if known == offered || !(did_fit || had_no_constructor) || !self.change.is_legible(was.file)
        {
            return Ok(None);
        }
        let mut broken = self.report(site.span.start, self.new.spelling(site), was)?;
        let now = after.describe(callees[0], false)?;
        broken.message = format!("The call of {} {refusal}.", now.qualified_name());
        (broken.cause, broken.now) = (BreakCause::Signature, Some(now));
        broken.code = self.new.site_code(site)?;
        Ok(Some(broken))
    }

    /// That the `name` at `offset` no longer leads to `target`.
    fn report(&self, offset: u32, name: &str, target: DeclRef) -> Result<BrokenReference> {
        let (change, source) = (self.change, self.new.source()?);
        let (kind, now) = change.fate(target)?.unzip();
        let now = now.flatten().map(|it| change.after.brief(it)).transpose()?;
        let target = change.before.describe(target, false)?;
        let subject = target.qualified_name();
        let (cause, message) = match (kind, &now) {
            (Some(ChangeKind::Renamed), Some(now)) => {
                (BreakCause::Renamed, format!("{subject} was renamed to {}.", now.qualified_name()))
            }
            (Some(_), Some(now)) => {
                (BreakCause::Moved, format!("{subject} was moved to {}.", now.file))
            }
            (Some(_), None) => (BreakCause::Removed, format!("{subject} was removed.")),
            (None, _) => {
                (BreakCause::OutOfReach, format!("`{name}` no longer leads to {}.", target.id))
            }
        };
        Ok(BrokenReference {
            file: self.new.path().to_owned(),
            line: source.line(offset),
            column: source.column(offset),
            name: name.to_owned(),
            code: self.new.line_at(offset)?,
            cause,
            message,
            target,
            now,
        })
    }
}

/// An import's module, and the name in it where that decides which file it loads.
fn written<'a>(file: &File<'a>, import: ImportId) -> Result<(&'a str, Option<&'a str>)> {
    let (names, import, body) = (&file.outline.names, &file.outline[import], file.body()?);
    let named = import.named.and_then(|node| match body[node].expr {
        Expr::Member { name, .. } | Expr::Name { name, .. } => Some(&names[name]),
        _ => None,
    });
    Ok((&names[import.specifier], named))
}

/// Whether Java may know a type of this name without an import.
fn is_in_java_lang(name: &str) -> bool {
    const TYPES: &str = "Appendable AutoCloseable Boolean Byte CharSequence Character Class \
        ClassLoader Cloneable Comparable Deprecated Double Enum Float FunctionalInterface Integer \
        Iterable Long Math Module Number Object Override Package Process ProcessBuilder Readable \
        Record Runnable Runtime SafeVarargs Short StackTraceElement String StringBuffer \
        StringBuilder SuppressWarnings System Thread ThreadGroup ThreadLocal Throwable Void";
    name.ends_with("Exception") || name.ends_with("Error") || TYPES.split(' ').any(|it| it == name)
}
