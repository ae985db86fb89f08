//! `edit replace`, `insert-before`, `insert-after` and `delete`: edits of whole declarations.

use codefathom_model::{DeclId, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    EditMode, Edited, extent::Extent, heritage::Predecessor, layout::indented, patch::Patch,
    subject::Subject, trial::Trial,
};
use crate::{Code, ErrorCode, Group, Operation, code::File, error::Result};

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
