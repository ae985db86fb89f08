//! From a group to the patch that renames it.

use std::collections::BTreeSet;

use codefathom_index::Term;
use codefathom_languages::paths;
use codefathom_model::{
    Cause, DeclId, Expr, FileId, Flags, ImportKind, ImportTarget, Outcome, Reference, Role, Span,
};

use super::{
    super::{patch::Patch, trial::Trial},
    group::{Group, Half, Spot},
};
use crate::{
    code::{DeclRef, File},
    error::Result,
    graph::Hit,
};

impl Group<'_, '_> {
    pub fn patch(&self, new: &str) -> Result<Patch> {
        let mut patch = Patch::default();
        for (&(file, start), spot) in &self.spots {
            self.respell(self.code.file(file)?, start, spot, new, &mut patch)?;
        }
        for &at in &self.decls {
            let mut echoes = Vec::from_iter(self.opening_of_doc(at)?);
            if self.code.symbol_kind(at)?.is_type() {
                echoes.extend(self.destructors(at)?);
                patch.moves.extend(self.new_path(at.file, new)?.map(|path| (at.file, path)));
            }
            for (file, start) in echoes {
                if !patch.replaces(file, start) {
                    patch.add(file, self.name_at(start), new);
                }
            }
        }
        Ok(patch)
    }

    fn name_at(&self, start: u32) -> Span {
        Span::new(start, start + self.name.len() as u32)
    }

    /// Adds to `patch` what becomes of the spot at `start`.
    fn respell(
        &self,
        file: &File,
        start: u32,
        spot: &Spot,
        new: &str,
        patch: &mut Patch,
    ) -> Result<()> {
        let (id, old, name) = (file.id, self.name, self.name_at(start));
        if let Some((moves, stays)) = self.overloads_imported(file, spot)? {
            let line = file.source()?.line_span(file.source()?.line(start)).unwrap_or_default();
            if moves && stays {
                let before = file.source()?.text(Span::new(line.start, start));
                patch.add(id, Span::new(line.end, line.end), format!("\n{before}{new};"));
            } else if moves {
                patch.add(id, name, new);
            }
            return Ok(());
        }
        match self.halves(file, spot)?[..] {
            [] => {}
            [half] if file.is_shorthand(spot)? => {
                let (key, value) = if half == Half::Key { (new, old) } else { (old, new) };
                let modes = binding_modes(&file.source()?.all()[..start as usize]);
                let whole = Span::new(start - modes.len() as u32, name.end);
                patch.add(id, whole, format!("{key}: {modes}{value}"));
            }
            _ if self.dialect.name == "ruby"
                && spot.decls.is_empty()
                && is_key_without_value(file.source()?.all(), name) =>
            {
                patch.add(id, Span::new(start, name.end + 1), format!("{old}: {new}"));
            }
            _ if let Some((short, long)) = file.spelled_out(name, new)? => {
                patch.add(id, short, long);
            }
            _ => {
                patch.add(id, name, new);
                if let Some(closing) = in_closing_tag(file, name)? {
                    patch.add(id, self.name_at(closing), new);
                }
            }
        }
        Ok(())
    }

    /// Where a declaration's comment starts with its name, as is the custom in Go.
    fn opening_of_doc(&self, at: DeclRef) -> Result<Option<(FileId, u32)>> {
        let doc = self.code.decl(at)?.doc;
        let words = self.code.file(at.file)?.source()?.text(doc).strip_prefix("// ");
        let rest = words.and_then(|it| it.strip_prefix(self.name));
        let is_opened = self.dialect.name == "go" && rest.is_some_and(|it| it.starts_with(' '));
        Ok(is_opened.then_some((at.file, doc.start + "// ".len() as u32)))
    }

    /// Where `file` must go, if it has to be named after the renamed type that it declares.
    fn new_path(&self, file: FileId, new: &str) -> Result<Option<String>> {
        let (folder, name) = paths::split(self.code.path(file));
        let ending = name.strip_prefix(self.name).unwrap_or_default();
        let must_move = ending == ".java" || (ending == ".php" && !self.is_included(file)?);
        Ok(must_move.then(|| paths::child(folder, &format!("{new}{ending}"))))
    }

    /// Whether `file` is loaded by its path, and not by the name of its class.
    fn is_included(&self, file: FileId) -> Result<bool> {
        for importer in self.code.snapshot().files_with(Term::Imports(file))? {
            let importer = self.code.file(importer)?;
            let mut links = importer.links()?.imports.iter();
            if links.any(|it| {
                it.target == ImportTarget::File(file)
                    && importer.outline[it.import].kind == ImportKind::Include
            }) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The halves of a spot that the rename changes.
    fn halves(&self, file: &File, spot: &Spot) -> Result<Vec<Half>> {
        let is_renamed = |it: DeclRef| self.decls.contains(&it) || self.aliases.contains(&it);
        let decls = spot.decls.iter().filter(|&&it| is_renamed(file.at(it)));
        let mut halves: BTreeSet<_> = decls.map(|&it| file.half_of_decl(it)).collect();
        for reference in spot.references.iter().filter(|it| self.has_site(file.id, it)) {
            halves.insert(file.half_of(reference)?);
        }
        Ok(Vec::from_iter(halves))
    }

    /// Where the destructors of a type spell its name.
    fn destructors(&self, class: DeclRef) -> Result<Vec<(FileId, u32)>> {
        let mut found = Vec::new();
        for member in self.code.members(class)? {
            for place in self.code.places(member)? {
                let (file, decl) = (self.code.file(place.file)?, self.code.decl(place)?);
                let head = file.source()?.text(decl.signature);
                let tilde =
                    head.find(&format!("~{}", self.name)).filter(|_| decl.kind.is_function());
                found.extend(tilde.map(|at| (file.id, decl.signature.start + at as u32 + 1)));
            }
        }
        Ok(found)
    }

    /// If `spot` imports overloads of which only some are renamed: whether its file uses any of
    /// those, and any of the rest.
    fn overloads_imported(&self, file: &File, spot: &Spot) -> Result<Option<(bool, bool)>> {
        let imported = spot.references.iter().find_map(|it| match it.outcome {
            Outcome::Bound { target, .. } if it.role == Role::Import => Some(target),
            _ => None,
        });
        let Some(imported) = imported else { return Ok(None) };
        let (renamed, kept): (Vec<_>, Vec<_>) =
            self.overloads(imported)?.into_iter().partition(|it| self.decls.contains(it));
        if renamed.is_empty() || kept.is_empty() {
            return Ok(None);
        }
        let (mut moves, mut stays) = (false, false);
        for (_, spot) in self.spots.range((file.id, 0)..=(file.id, u32::MAX)) {
            for reference in spot.references.iter().filter(|it| it.role != Role::Import) {
                if file.half_of(reference)? == Half::Value {
                    *(if self.has_site(file.id, reference) { &mut moves } else { &mut stays }) =
                        true;
                }
            }
        }
        Ok(Some((moves, stays)))
    }

    /// The functions of the name that are declared beside `function`, itself included.
    fn overloads(&self, function: DeclRef) -> Result<Vec<DeclRef>> {
        let file = self.code.file(function.file)?;
        if function.decl == DeclId::MODULE || !file.has_overloads() {
            return Ok(Vec::new());
        }
        let parent = file.outline[function.decl].parent;
        let is_beside = |it: &DeclId| {
            file.outline[*it].parent == parent && file.outline[*it].kind.is_function()
        };
        Ok(file.named(self.key()).filter(is_beside).map(|it| file.at(it)).collect())
    }

    /// Takes in the calls that fit several overloads if all of those are renamed. Otherwise returns
    /// those that may mean a renamed one, since neither name is safe for them.
    pub fn settle_ties(&mut self) -> Result<Vec<Hit>> {
        let mut ties = Vec::new();
        for (&(file, _), spot) in &self.spots {
            for &reference in &spot.references {
                if reference.outcome == Outcome::Unbound(Cause::UnknownOverload)
                    && self.takes_arguments(self.code.file(file)?, &reference)?
                {
                    ties.push(Hit::new(file, reference));
                }
            }
        }
        if ties.is_empty() {
            return Ok(ties);
        }
        // Under a name that nothing else has, only the calls that reach the group still find a target.
        let settled = self.sites.clone();
        self.add_sites(ties.iter().copied());
        let probe = Trial::new(self.code, self.patch(&format!("{}_fathom_probe", self.name))?)?;
        self.sites = settled;
        let (after, mut reaching) = (probe.after(), Vec::new());
        for tie in ties {
            let start = probe.patch.forward(tie.file, tie.reference.span.start).start;
            let mut now =
                after.file(tie.file)?.references()?.iter().filter(|it| it.span.start == start);
            if now.any(|it| {
                matches!(
                    it.outcome,
                    Outcome::Bound { .. } | Outcome::Unbound(Cause::UnknownOverload)
                )
            }) {
                reaching.push(tie);
            }
        }
        if !self.leaves_overloads()? {
            self.add_sites(reaching.drain(..));
        }
        Ok(reaching)
    }

    fn leaves_overloads(&mut self) -> Result<bool> {
        for function in self.decls.clone() {
            let mut all = self.overloads(function)?;
            for owner in self.relatives(function)?.into_iter().flatten() {
                all.extend(self.members_named(owner, self.key())?);
            }
            for other in all {
                if !self.decls.contains(&other) && self.code.kind(other)?.is_function() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether a function of the group can take as many arguments as a reference passes.
    fn takes_arguments(&self, file: &File, reference: &Reference) -> Result<bool> {
        let body = file.body()?;
        let Some(Expr::Call { arguments, .. }) = reference.call.map(|it| body[it].expr) else {
            return Ok(true);
        };
        let passed = body[arguments].len();
        for &function in &self.decls {
            let (home, body) =
                (self.code.file(function.file)?, self.code.file(function.file)?.body()?);
            let parameters = &body[body.shape(function.decl).parameters];
            let having = |flags| {
                parameters.iter().filter(|&&it| home.outline[it].flags.intersects(flags)).count()
            };
            let least = parameters.len() - having(Flags::OPTIONAL | Flags::REST | Flags::RECEIVER);
            let is_function = home.outline[function.decl].kind.is_function();
            if is_function
                && least <= passed
                && (passed <= parameters.len() || having(Flags::REST) > 0)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Where a name in the opening tag of a JSX element stands again in its closing tag.
fn in_closing_tag(file: &File, name: Span) -> Result<Option<u32>> {
    let text = file.source()?.all();
    let is_in_tag = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$' | '.');
    let Some(before) = text[..name.start as usize].trim_end_matches(is_in_tag).strip_suffix('<')
    else {
        return Ok(None);
    };
    let spans = file.body()?.nodes.iter().map(|node| node.span);
    let element = spans.filter(|span| span.start as usize == before.len()).max_by_key(|it| it.end);
    let opening = &text[before.len() + 1..name.end as usize];
    Ok(element.and_then(|element| {
        let (content, closing) = element.text(text).rsplit_once("</")?;
        let rest = closing.strip_prefix(opening)?.strip_suffix('>')?;
        let shift = content.len() as u32 + 1;
        rest.trim_end().chars().all(is_in_tag).then_some(name.start + shift)
    }))
}

/// Whether `name` is written as in Ruby's `{ name: }`, where it is a key and its value at once.
fn is_key_without_value(text: &str, name: Span) -> bool {
    let rest = text[name.end as usize..].strip_prefix(':').map(|it| it.trim_start_matches(' '));
    rest.is_some_and(|it| it.is_empty() || it.starts_with([',', ')', '}', ']', '#', '\r', '\n']))
}

/// The `ref` and `mut` at the end of `code`, which in a pattern belong to the value.
fn binding_modes(code: &str) -> &str {
    let modes = ["ref mut ", "ref ", "mut "].into_iter().find(|it| code.ends_with(it));
    modes.unwrap_or_default()
}
