//! `edit replace`, `insert-before`, `insert-after` and `delete`: edits of whole declarations.

use codefathom_model::{DeclId, DeclKind, Flags, Outcome, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    EditMode, Edited,
    extent::Extent,
    heritage::Predecessor,
    layout::indented,
    neighbours,
    patch::Patch,
    trial::{Findings, Trial},
};
use crate::{
    Code, ErrorCode, Group, Operation, Site,
    code::{DeclRef, File},
    error::Result,
    graph::{Graph, is_follow_up},
    naming::{self, routes},
    site::Detail,
};

/// Declares a request that has a symbol and a text.
macro_rules! with_text {
    ($(#[$about:meta])* $request:ident { $($fields:tt)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub struct $request {
            /// A name, `Class.member`, an id, or `FILE:LINE`
            pub symbol: String,
            /// The new code, with its signature. It is indented to fit
            #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
            pub text: String,
            $($fields)*
            /// Whether the edit is written.
            #[command(flatten)]
            #[serde(flatten)]
            pub mode: EditMode,
        }

        impl $request {
            /// The edit of `symbol` with `text`.
            pub fn new(symbol: impl Into<String>, text: impl Into<String>) -> Self {
                Self { symbol: symbol.into(), text: text.into(), ..Self::default() }
            }
        }
    };
}

with_text! {
    /// Replace a symbol's declaration. Its doc comment and decorators stay unless the text has its own
    EditReplace {
        /// Drop the old doc comment and decorators even if the text has none
        #[arg(long)]
        #[serde(default)]
        pub whole: bool,
    }
}

with_text! {
    /// Insert code before a symbol, above its doc comment and decorators
    EditInsertBefore {}
}

with_text! {
    /// Insert code after a symbol
    EditInsertAfter {}
}

/// Delete a symbol with its doc comment and decorators, and list what still uses it
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EditDelete {
    /// A name, `Class.member`, an id, or `FILE:LINE`
    pub symbol: String,
    /// Whether the edit is written.
    #[command(flatten)]
    #[serde(flatten)]
    pub mode: EditMode,
}

impl EditDelete {
    /// The deletion of `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self { symbol: symbol.into(), ..Self::default() }
    }
}

impl Operation for EditReplace {
    const NAME: &str = "edit replace";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it to rewrite a whole function or class without quoting its old text.";
    const EXAMPLES: &[&str] =
        &["Order.total --file total.py", "src/cart.ts:40 --file new.ts --dry-run"];
    const WRITES: bool = true;
    const TEXT: Option<fn(&mut Self) -> &mut String> = Some(|it| &mut it.text);
    type Answer = Edited;

    fn run(&self, code: &Code) -> Result<Edited> {
        let subject = Subject::find(code, &self.symbol)?;
        let (file, definition) = subject.definition()?;
        let attempt = |extent: &Extent, text: &str| {
            let is_ended = text.ends_with(extent.terminator.trim());
            let end = if is_ended { extent.end() } else { extent.span.end };
            Trial::new(code, splice(file, Span::new(extent.span.start, end), text.to_owned()))
        };
        let mut extent = Extent::of(file, definition)?;
        let text = fitted(&self.text, file, &extent)?;
        let mut trial = attempt(&extent, &text)?;
        // A text with overload signatures replaces the old ones too.
        if subject.places.len() > 1 && subject.declarations_written(&trial, file)? > 1 {
            extent = subject.with_signatures(file, definition)?;
            trial = attempt(&extent, &text)?;
        }
        if self.whole {
            return subject.conclude(&trial, &self.mode);
        }
        let predecessor = Predecessor { file, decl: definition };
        let inherited = predecessor.bequeath(&extent, &text, &trial)?;
        if inherited != text {
            trial = attempt(&extent, &inherited)?;
        }
        subject.conclude_with(&trial, &self.mode, predecessor.losses(&trial)?)
    }
}

impl Operation for EditInsertBefore {
    const NAME: &str = "edit insert-before";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it to add a declaration above another without reading the file.";
    const EXAMPLES: &[&str] = &["Order.total --file tax.py", "main --file helper.go --dry-run"];
    const WRITES: bool = true;
    const TEXT: Option<fn(&mut Self) -> &mut String> = Some(|it| &mut it.text);
    type Answer = Edited;

    fn run(&self, code: &Code) -> Result<Edited> {
        let subject = Subject::find(code, &self.symbol)?;
        let (file, definition) = subject.definition()?;
        let extent = subject.with_signatures(file, definition)?;
        let text = fitted(&self.text, file, &extent)?;
        let comma = if extent.is_item && !text.ends_with(',') { "," } else { "" };
        let gap = gap(file, definition, &extent, &text);
        let (start, text) = match extent.lines() {
            Some(lines) => (lines.start, [extent.indent(), &text, comma, &gap].concat()),
            None => (extent.span.start, [&text, comma, &gap].concat()),
        };
        subject
            .conclude(&Trial::new(code, splice(file, Span::new(start, start), text))?, &self.mode)
    }
}

impl Operation for EditInsertAfter {
    const NAME: &str = "edit insert-after";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it to add a declaration below another without reading the file.";
    const EXAMPLES: &[&str] = &["Order.total --file tax.py", "Color.Red --text Green"];
    const WRITES: bool = true;
    const TEXT: Option<fn(&mut Self) -> &mut String> = Some(|it| &mut it.text);
    type Answer = Edited;

    fn run(&self, code: &Code) -> Result<Edited> {
        let subject = Subject::find(code, &self.symbol)?;
        let (file, definition) = subject.definition()?;
        let extent = subject.with_signatures(file, definition)?;
        let text = fitted(&self.text, file, &extent)?;
        let (end, indent) =
            extent.lines().map_or((extent.end(), ""), |it| (it.end, extent.indent()));
        let (mut patch, mut comma) = (Patch::default(), "");
        if extent.is_item && extent.terminator.is_empty() {
            patch.add(file.id, Span::new(extent.end(), extent.end()), ",");
        } else if extent.is_item && !text.ends_with(',') {
            comma = ",";
        }
        let gap = gap(file, definition, &extent, &text);
        patch.add(file.id, Span::new(end, end), [&gap, indent, &text, comma].concat());
        subject.conclude(&Trial::new(code, patch)?, &self.mode)
    }
}

impl Operation for EditDelete {
    const NAME: &str = "edit delete";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it to remove a function, class or member whole.";
    const EXAMPLES: &[&str] = &["Order.legacy_total", "src/cart.ts#oldCheckout --dry-run"];
    const WRITES: bool = true;
    type Answer = Edited;

    fn run(&self, code: &Code) -> Result<Edited> {
        let (subject, mut patch) = (Subject::find(code, &self.symbol)?, Patch::default());
        for place in &subject.places {
            let file = code.file(place.file)?;
            if is_listed_value(file, place.decl)? {
                let id = code.brief(*place)?.id;
                let message = format!("{id} is written as an argument, which would leave a gap");
                return Err(ErrorCode::InvalidRequest.because(message));
            }
            if !patch.replaces(file.id, file.outline[place.decl].name_start) {
                patch.add(file.id, subject.with_signatures(file, place.decl)?.removal(), "");
            }
        }
        subject.conclude(&Trial::new(code, patch)?, &self.mode)
    }
}

/// Whether it is a function expression with a name, as in `app.get("/", function home() {})`.
fn is_listed_value(file: &File, decl: DeclId) -> Result<bool> {
    let (source, span) = (file.source()?, file.outline[decl].span);
    let before = source.text(Span::new(0, span.start)).trim_end();
    let last_line = before.lines().next_back().unwrap_or_default();
    Ok(before.ends_with(['(', ','])
        && !last_line.trim_start().starts_with("//")
        && source.text(span).trim_start_matches("async ").starts_with("function "))
}

/// The symbol that an edit is about.
struct Subject<'c, 'a> {
    code: &'c Code<'a>,
    symbol: DeclRef,
    /// Its declarations, or of several definitions the one that was named by its line.
    places: Vec<DeclRef>,
}

impl<'c, 'a> Subject<'c, 'a> {
    fn find(code: &'c Code<'a>, written: &str) -> Result<Self> {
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

    fn definition(&self) -> Result<(&'c File<'a>, DeclId)> {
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
    fn with_signatures(&self, file: &'c File, decl: DeclId) -> Result<Extent<'c>> {
        let here = self.places.iter().filter(|it| it.file == file.id);
        let mut extents = here.map(|it| Extent::of(file, it.decl)).collect::<Result<Vec<_>>>()?;
        extents.sort_by_key(|it| it.span.start);
        let runs = extents.chunk_by(Extent::adjoins).map(|it| it[0].through(it[it.len() - 1]));
        let own = runs.into_iter().find(|it| it.span.contains(file.outline[decl].name_start));
        own.map_or_else(|| Extent::of(file, decl), Ok)
    }

    /// How often the new text declares the symbol's name.
    fn declarations_written(&self, trial: &Trial, file: &File) -> Result<usize> {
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

    fn conclude(&self, trial: &Trial, mode: &EditMode) -> Result<Edited> {
        self.conclude_with(trial, mode, Vec::new())
    }

    /// `losses` are objections too, unless the text does not even parse.
    fn conclude_with(&self, trial: &Trial, mode: &EditMode, losses: Vec<String>) -> Result<Edited> {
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

fn splice(file: &File, span: Span, text: String) -> Patch {
    let mut patch = Patch::default();
    patch.add(file.id, span, text);
    patch
}

fn fitted(text: &str, file: &File, extent: &Extent) -> Result<String> {
    let text = indented(text, extent.indent(), file.info.language);
    if text.is_empty() {
        return Err(ErrorCode::InvalidRequest.because("the text is empty"));
    }
    Ok(text)
}

/// What parts new `text` from the declaration beside it: as many blank lines as are usual there.
fn gap(file: &File, decl: DeclId, extent: &Extent, text: &str) -> String {
    if extent.lines().is_none() {
        return " ".to_owned();
    }
    let around = extent.spacing().into_iter().flatten();
    let is_at_top = extent.indent().is_empty();
    let is_python = file.info.language.is_some_and(|it| it.name == "python");
    let is_block = !file.outline[decl].kind.is_variable() && extent.code().contains('\n');
    let blank_lines = match is_block || (text.contains('\n') && !extent.is_item) {
        true if is_at_top => around.max().unwrap_or(if is_python { 2 } else { 1 }).clamp(1, 2),
        true => 1,
        false => around.min().unwrap_or(0).min(2),
    };
    "\n".repeat(blank_lines + 1)
}
