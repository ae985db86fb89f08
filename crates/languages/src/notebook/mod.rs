//! Jupyter notebooks: their cells are read as one Python module, whose facts then get the offsets
//! that its code has inside the JSON.

mod code;

use codefathom_model::{DeclId, Facts, SkipCause, Span, SyntaxError};
use serde::Deserialize;
use serde_json::value::RawValue;

use self::code::Code;
use crate::{Language, builder::Builder, language::Wrapping, python};

pub static LANGUAGE: Language = Language {
    title: "Jupyter",
    extensions: &["ipynb"],
    line_comment: "#",
    base: "python",
    dialect: &python::dialect::DIALECT,
    wrapping: Some(&Wrapping { blank, unescape: code::unescaped }),
    follows: "Code cells as one Python module, from top to bottom, at their lines in the JSON. \
        Magics and shell lines are passed over, but not the code under `%time` or `%%time` and \
        their like.",
    gaps: "Other kernels; formats before version 4; `%run`. Whole lines are shown as JSON, and \
        `edit` only renames.",
    ..Language::new("jupyter", &python::KIN, extract)
};

/// Whatever is not named here, as outputs are not, is passed over without a copy.
#[derive(Deserialize)]
struct Notebook<'t> {
    #[serde(borrow, default)]
    cells: Vec<Cell<'t>>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Cell<'t> {
    #[serde(default)]
    cell_type: String,
    #[serde(borrow)]
    source: Option<&'t RawValue>,
}

#[derive(Default, Deserialize)]
struct Metadata {
    kernelspec: Option<Kernel>,
    language_info: Option<KernelLanguage>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

#[derive(Deserialize)]
struct KernelLanguage {
    name: Option<String>,
}

impl Metadata {
    fn is_python(&self) -> bool {
        let of_kernel = self.kernelspec.as_ref().and_then(|it| it.language.as_ref());
        let named = of_kernel.or_else(|| self.language_info.as_ref()?.name.as_ref());
        named.is_none_or(|it| it.to_ascii_lowercase().contains("python"))
    }
}

impl<'t> Cell<'t> {
    /// Its source's strings as they are written, without their quotes.
    fn strings(&self) -> Vec<&'t str> {
        let Some(source) = self.source else { return Vec::new() };
        let strings = serde_json::from_str(source.get()).unwrap_or_else(|_| vec![source]);
        let inside = |it: &'t RawValue| it.get().strip_prefix('"')?.strip_suffix('"');
        strings.into_iter().filter_map(inside).collect()
    }
}

fn read(text: &str) -> serde_json::Result<Notebook<'_>> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}

/// `text` with only the sources of its cells, and its line breaks.
fn blank(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let blank_to = |kept: &mut String, end: usize| {
        let passed = text.as_bytes().get(kept.len()..end).unwrap_or_default();
        kept.extend(passed.iter().map(|&it| if it == b'\n' { '\n' } else { ' ' }));
    };
    for string in read(text).iter().flat_map(|it| &it.cells).flat_map(Cell::strings) {
        blank_to(&mut kept, Span::of(string, text).start as usize);
        kept += &code::with_escapes_padded(string);
    }
    blank_to(&mut kept, text.len());
    kept
}

fn extract(path: &str, text: &str) -> Result<Facts, SkipCause> {
    let notebook = match read(text) {
        Ok(notebook) => notebook,
        Err(error) => return unreadable(text, &error),
    };
    let mut code = Code::new(text);
    if notebook.metadata.is_python() {
        let cells = notebook.cells.iter().filter(|it| it.cell_type == "code");
        cells.for_each(|it| code.add_cell(&it.strings()));
    }
    let mut facts = python::extract(path, &code.text)?;
    code.move_to_file(&mut facts);
    let opening = notebook.cells.first().filter(|it| it.cell_type == "markdown");
    let title = opening.and_then(|it| it.strings().first()?.split("\\n").next());
    let module = &mut facts.outline.decls[DeclId::MODULE.index()];
    (module.span, module.name_start) = (Span::new(0, text.len() as u32), 0);
    module.doc = title.map_or(module.doc, |it| Span::of(it, text));
    Ok(facts)
}

fn unreadable(text: &str, error: &serde_json::Error) -> Result<Facts, SkipCause> {
    let mut builder = Builder::new("");
    builder.decl(DeclId::MODULE).span = Span::new(0, text.len() as u32);
    if !text.trim().is_empty() {
        let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() as u32;
        builder
            .outline
            .errors
            .push(SyntaxError { offset, message: format!("not a notebook: {error}") });
    }
    builder.finish()
}
