//! What still spells the old name after a rename, and may have meant the same.

use std::collections::BTreeSet;

use codefathom_model::{Cause, Decl, DeclId, DeclKind, FileId, Outcome, Span};

use super::{super::patch::Patch, group::Group};
use crate::{
    Filter, Site, Tier, Usage,
    code::{DeclRef, File, Token, follows_dot, is_overloadable, placed_tokens, text_now},
    error::{Result, in_parallel},
    graph::Hit,
    site::Detail,
    sites::unread,
    text::count,
};

impl Group<'_, '_> {
    /// The unbound sites that may mean `symbol`.
    pub fn possible(&self, symbol: DeclRef) -> Result<Vec<Hit>> {
        let decl = self.code.decl(symbol)?;
        let mut hits = Vec::new();
        for (&(file, _), spot) in self.spots.iter().filter(|_| decl.is_symbol()) {
            for &reference in &spot.references {
                let fits = match reference.outcome {
                    Outcome::Unbound(Cause::UnknownOverload) => false,
                    Outcome::Unbound(cause) => cause.leaves_possible() || !follows_dot(decl),
                    _ => false,
                };
                if fits && !self.has_site(file, &reference) {
                    hits.push(Hit::new(file, reference));
                }
            }
        }
        Ok(hits)
    }

    /// The sites that `patch` leaves alone, in order, and notes on what else it may have missed.
    pub fn leftovers(
        &mut self,
        symbol: DeclRef,
        patch: &Patch,
    ) -> Result<(Vec<Site>, Vec<String>)> {
        let (code, name) = (self.code, self.name);
        let detail = Detail { concise: false, explain: false };
        let possible = self.possible(symbol)?;
        let mut sites =
            possible.iter().map(|it| Site::of(code, it, detail)).collect::<Result<Vec<_>>>()?;
        let mut mentions = BTreeSet::new();
        for lookalike in self.chance_lookalikes()? {
            mentions.insert((lookalike.file, code.decl(lookalike)?.name_start));
        }
        let mut prose = 0;
        for file in self.holding_name(symbol)? {
            let file = code.file(file)?;
            let (offsets, in_prose) = self.unexplained(file, symbol, patch)?;
            prose += in_prose;
            mentions.extend(offsets.into_iter().map(|it| (file.id, it)));
        }
        for (file, offset) in mentions {
            let file = code.file(file)?;
            let site = Site::at(file, offset, name, Usage::Mention, Tier::Possible)?;
            sites.push(Site { code: Some(file.line_at(offset)?), ..site });
        }
        sites.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));

        let mut notes = Vec::new();
        if prose > 0 {
            notes.push(format!(
                "Comments and strings still spell `{name}` {}.",
                count(prose, "time")
            ));
        }
        let unread = unread(code, &Filter::default().scope(code)?, &[symbol]);
        if let Some(first) =
            unread.first().filter(|_| code.decl(symbol).is_ok_and(|it| it.is_symbol()))
        {
            let files = count(unread.len(), "file");
            notes.push(format!("{files} could not be searched, such as {}.", first.file));
        }
        Ok((sites, notes))
    }

    /// The files of the symbol's languages whose text has the name. Facts would not tell of a
    /// macro's body, or of code that did not parse.
    fn holding_name(&self, symbol: DeclRef) -> Result<Vec<FileId>> {
        if !self.code.decl(symbol)?.is_symbol() {
            return Ok(vec![symbol.file]);
        }
        let (snapshot, name) = (self.code.snapshot(), self.name);
        let family = |file| self.code.info(file).language.map(|it| it.family());
        let files =
            self.code.infos().filter(|it| it.1.is_code() && family(it.0) == family(symbol.file));
        let holds = in_parallel(&Vec::from_iter(files.map(|it| it.0)), |&file| {
            Ok(text_now(snapshot, file).is_some_and(|it| it.contains(name)).then_some(file))
        })?;
        Ok(holds.into_iter().flatten().collect())
    }

    /// Whether `namesake` may have to bear the name of `renamed`, although nothing binds the two.
    fn may_go_with(&self, renamed: &Decl, file: &File, namesake: DeclId) -> bool {
        let Some(owner) = file.outline[namesake].parent else { return false };
        match self.dialect.name {
            // An object whose type is not known may be meant to have the member.
            "script" => {
                follows_dot(renamed)
                    && file.outline[owner].kind == DeclKind::Object
                    && file.relations_of(namesake).is_ok_and(<[_]>::is_empty)
            }
            // A script shares its globals with those that it sources.
            "bash" => {
                renamed.is_symbol()
                    && file.outline[namesake].is_symbol()
                    && renamed.kind.is_function() == file.outline[namesake].kind.is_function()
            }
            // The compiler matches coding keys to properties by name.
            "swift" => {
                renamed.kind.is_variable()
                    && owner != DeclId::MODULE
                    && file.outline.name_of(owner) == "CodingKeys"
            }
            _ => false,
        }
    }

    /// Where code spells the name although the facts say nothing of it, and how often prose does.
    fn unexplained(
        &self,
        file: &File,
        symbol: DeclRef,
        patch: &Patch,
    ) -> Result<(Vec<u32>, usize)> {
        let (text, decl) = (file.source()?.all(), self.code.decl(symbol)?);
        let scope = match decl.parent.filter(|_| !decl.is_symbol()) {
            Some(function) if !file.outline[function].span.is_empty() => {
                file.outline[function].span
            }
            _ => file.source()?.whole(),
        };
        let tokens: Vec<(Token, Span)> = placed_tokens(text, file.info.language).collect();
        let is_letter = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
        let (mut offsets, mut in_prose) = (Vec::new(), 0);
        for (at, name) in text.match_indices(self.name) {
            let (start, end) = (at as u32, at + name.len());
            let is_whole = !text[..at].ends_with(is_letter) && !text[end..].starts_with(is_letter);
            if !is_whole || !scope.contains(start) || patch.replaces(file.id, start) {
                continue;
            }
            if let Some(spot) = self.spots.get(&(file.id, start)) {
                if spot.decls.iter().any(|&it| self.may_go_with(decl, file, it)) {
                    offsets.push(start);
                }
                continue;
            }
            let token = tokens.get(tokens.partition_point(|it| it.1.end <= start));
            match token.filter(|it| it.1.contains(start)) {
                Some((Token::Literal, span)) if span.text(text).len() > name.len() + 2 => {
                    // A format string may name a variable.
                    let is_placeholder =
                        text[..at].ends_with('{') && text[end..].starts_with(['}', ':']);
                    if is_placeholder && !is_overloadable(decl) {
                        offsets.push(start)
                    } else {
                        in_prose += 1
                    }
                }
                Some(_) => offsets.push(start),
                None => in_prose += 1,
            }
        }
        Ok((offsets, in_prose))
    }
}
