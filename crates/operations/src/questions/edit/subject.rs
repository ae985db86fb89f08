//! The symbol that an edit of a declaration is about: which place is meant, and what the edit
//! leaves of its neighbours and its uses.

use codefathom_model::{DeclId, DeclKind, Flags, Outcome, Span};

use super::{
    EditMode, Edited,
    extent::Extent,
    neighbours,
    patch::Patch,
    trial::{Findings, Trial},
};
use crate::{
    Code, ErrorCode, Site,
    code::{DeclRef, File},
    error::Result,
    graph::{Graph, is_follow_up},
    naming::{self, routes},
    site::Detail,
};

pub(super) struct Subject<'c, 'a> {
    code: &'c Code<'a>,
    symbol: DeclRef,
    /// Its declarations, or of several definitions the one that was named by its line.
    pub places: Vec<DeclRef>,
}

impl<'c, 'a> Subject<'c, 'a> {
    pub fn find(code: &'c Code<'a>, written: &str) -> Result<Self> {
        let symbol = naming::one(code, written)?;
        code.require_code(symbol.file)?;
        if code.info(symbol.file).language.is_some_and(|it| it.is_wrapped()) {
            let message =
                format!("{} is a notebook, in which edits only rename", code.path(symbol.file));
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        // A mistyped URL would fit some other route's parameter.
        if let Some(route) = routes::loosely_named(code, written.trim(), symbol)? {
            let message =
                format!("`{written}` only fits `{}`; an edit needs that spelling", route.title());
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        if symbol.decl == DeclId::MODULE || !code.decl(symbol)?.is_symbol() {
            let (id, kind) = (code.brief(symbol)?.id, code.symbol_kind(symbol)?);
            let message = format!("{id} ({kind}) is not a declaration that `outline` lists");
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        let mut subject = Self { code, symbol, places: code.places(symbol)? };
        if let Some((path, line, _)) = naming::split_position(written.trim())
            && subject.definitions()?.len() > 1
        {
            let file = code.file(code.one_file(path)?)?;
            let source = file.source()?;
            let lines = |span: Span| source.line(span.start)..=source.last_line(span);
            let is_there = |it: &DeclRef| {
                it.file == file.id && lines(file.outline[it.decl].span).contains(&line)
            };
            if let Some(place) = subject.places.iter().copied().find(is_there) {
                subject.places = vec![place];
            }
        }
        Ok(subject)
    }

    /// The places that have a body, or all if none has.
    fn definitions(&self) -> Result<Vec<DeclRef>> {
        let mut found = Vec::new();
        for &place in &self.places {
            if !self.code.decl(place)?.flags.contains(Flags::BODILESS) {
                found.push(place);
            }
        }
        Ok(if found.is_empty() { self.places.clone() } else { found })
    }

    pub fn definition(&self) -> Result<(&'c File<'a>, DeclId)> {
        let definitions = self.definitions()?;
        if let [only] = definitions[..] {
            return Ok((self.code.file(only.file)?, only.decl));
        }
        let place = |&it: &DeclRef| self.code.file(it.file)?.place(self.code.decl(it)?.name_start);
        let places = definitions.iter().map(place).collect::<Result<Vec<_>>>()?.join(", ");
        let id = self.code.id(self.symbol)?;
        Err(ErrorCode::AmbiguousSymbol
            .because(format!("{id} has several places; name one: {places}")))
    }

    /// A declaration with those of the same symbol right around it, as overloads are written.
    pub fn with_signatures(&self, file: &'c File, decl: DeclId) -> Result<Extent<'c>> {
        let here = self.places.iter().filter(|it| it.file == file.id);
        let mut extents = here.map(|it| Extent::of(file, it.decl)).collect::<Result<Vec<_>>>()?;
        extents.sort_by_key(|it| it.span.start);
        let runs = extents.chunk_by(Extent::adjoins).map(|it| it[0].through(it[it.len() - 1]));
        let own = runs.into_iter().find(|it| it.span.contains(file.outline[decl].name_start));
        own.map_or_else(|| Extent::of(file, decl), Ok)
    }

    /// How often the new text declares the symbol's name.
    pub fn declarations_written(&self, trial: &Trial, file: &File) -> Result<usize> {
        let after = trial.after();
        if !after.info(file.id).is_code() {
            return Ok(0);
        }
        let new = after.file(file.id)?;
        let id = &self.code.file(self.symbol.file)?.symbols()?.id(self.symbol.decl).plain;
        let symbols = new.symbols()?;
        let is_written = |start| trial.patch.written(file.id).any(|it| it.contains(start));
        let written = neighbours::listed(new).filter(|(_, it)| is_written(it.name_start));
        Ok(written.filter(|&(it, _)| symbols.id(it).plain == *id).count())
    }

    pub fn conclude(&self, trial: &Trial, mode: &EditMode) -> Result<Edited> {
        self.conclude_with(trial, mode, Vec::new())
    }

    /// `losses` are objections too, unless the text does not even parse.
    pub fn conclude_with(
        &self,
        trial: &Trial,
        mode: &EditMode,
        losses: Vec<String>,
    ) -> Result<Edited> {
        let (code, after) = (self.code, trial.after());
        let objections = trial.syntax_errors(&after)?;
        let mut findings =
            Findings { objections, left_heading: "Still used at", ..Findings::default() };
        if findings.objections.is_empty() {
            for file in trial.patch.files() {
                let subjects = self.places.iter().filter(|it| it.file == file).map(|it| it.decl);
                let (old, new, subjects) =
                    (code.file(file)?, after.file(file)?, Vec::from_iter(subjects));
                findings.objections.extend(neighbours::changed(old, new, &trial.patch, &subjects)?);
            }
            findings.objections.extend(losses);
            findings.left = self.orphans(&trial.patch, &after)?;
        }
        trial.conclude(self.symbol, findings, mode)
    }

    /// The uses of the symbol that outlast the patch, and then mean something else or nothing.
    fn orphans(&self, patch: &Patch, after: &Code) -> Result<Vec<Site>> {
        let (code, mut orphans) = (self.code, Vec::new());
        let is_new = |target: DeclRef| {
            let start = after.decl(target)?.name_start;
            let is_kept = |it: &DeclRef| {
                let old = code.decl(*it).map_or(0, |it| it.name_start);
                it.file == target.file && patch.forward(it.file, old).contains(start)
            };
            Ok::<_, crate::Error>(code.places(self.symbol)?.iter().any(is_kept))
        };
        let is_constructor = code.kind(self.symbol)? == DeclKind::Constructor;
        for hit in Graph::new(code).uses(self.symbol)? {
            let (file, start) = hit.position();
            if patch.replaces(file, start) || (is_follow_up(&hit.reference) && !is_constructor) {
                continue;
            }
            let (start, mut is_bound) = (patch.forward(file, start).start, false);
            for now in after.file(file)?.references()?.iter().filter(|it| it.span.start == start) {
                if let Outcome::Bound { target, .. } = now.outcome {
                    is_bound |= target.decl != DeclId::MODULE && is_new(target)?;
                }
            }
            if !is_bound {
                let site = Site::of(code, &hit, Detail { concise: false, explain: false })?;
                orphans.push(Site { line: after.file(file)?.source()?.line(start), ..site });
            }
        }
        Ok(orphans)
    }
}
