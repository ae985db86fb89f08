//! What a language is to the rest of fathom: a row of the table.

use std::{borrow::Cow, sync::Arc};

use codefathom_link::{Modules, Rules, Tree};
use codefathom_model::{Facts, SkipCause};

use crate::{Dialect, conflicts, paths};

/// A language that fathom indexes.
#[derive(Debug)]
pub struct Language {
    /// Its name in answers, in `--lang` and as a Cargo feature.
    pub name: &'static str,
    /// The name of the language that its code is written in, which for most is its own.
    pub base: &'static str,
    /// Its name in prose.
    pub title: &'static str,
    /// The extensions of its files, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// The whole names of its files that have none of those extensions.
    pub file_names: &'static [&'static str],
    /// The programs that run it, as a `#!` line names them but without a version.
    pub interpreters: &'static [&'static str],
    /// How far its names are followed.
    pub depth: Depth,
    /// What starts a comment that ends with its line, if anything. With `//`, `/* … */` is one too.
    pub line_comment: &'static str,
    /// Whether functions of one name in one scope are each a symbol of their own.
    pub overloads: bool,
    /// Its keywords, and the names that mean something to it.
    pub dialect: &'static Dialect,
    /// The most bytes in one of its files. A longer one is only text to search.
    pub longest: u64,
    /// For the manual: where its modules come from, and what else it follows that is not obvious.
    pub follows: &'static str,
    /// For the manual: what it does not follow.
    pub gaps: &'static str,
    /// For the manual: the compiler that its edges are scored against, if any.
    pub graded_by: &'static str,
    pub(crate) kin: &'static Kin,
    /// Its rules, where they are not its kin's.
    pub(crate) own_rules: Option<&'static dyn Rules>,
    pub(crate) extract: Extract,
    /// How its files wrap their code in another format, if they do.
    pub(crate) wrapping: Option<&'static Wrapping>,
}

/// From a file's path and text to its facts.
pub(crate) type Extract = fn(&str, &str) -> Result<Facts, SkipCause>;

/// The ways out of a format that holds code in its strings.
#[derive(Debug)]
pub(crate) struct Wrapping {
    pub blank: fn(&str) -> String,
    pub unescape: fn(&str) -> String,
}

/// How far a language's names are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Through scopes, imports and the types of receivers.
    Types,
    /// Through scopes and imports.
    Scopes,
    /// It is no program, and has an outline and links.
    Outline,
}

/// What the languages that can import each other have in common.
pub(crate) struct Kin {
    pub rules: &'static dyn Rules,
    pub modules: fn(&Arc<Tree>, &ModuleSettings) -> Box<dyn Modules>,
}

impl std::fmt::Debug for Kin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Kin").finish_non_exhaustive()
    }
}

/// The user's settings that bear on finding modules.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct ModuleSettings {
    /// Folders from which absolute imports start, besides those that are found.
    pub module_roots: Vec<String>,
}

impl Language {
    /// What most rows say. Each one overrides the rest.
    pub(crate) const fn new(name: &'static str, kin: &'static Kin, extract: Extract) -> Self {
        Self {
            name,
            base: name,
            title: name,
            extensions: &[],
            file_names: &[],
            interpreters: &[],
            depth: Depth::Types,
            line_comment: "//",
            overloads: false,
            dialect: &Dialect::PLAIN,
            longest: u64::MAX,
            follows: "",
            gaps: "",
            graded_by: "",
            kin,
            own_rules: None,
            extract,
            wrapping: None,
        }
    }

    /// Whether its files are programs, and not prose, markup or data.
    pub fn is_code(&self) -> bool {
        self.depth != Depth::Outline
    }

    /// Whether its files hold their code in the strings of another format, as notebooks do.
    pub fn is_wrapped(&self) -> bool {
        self.wrapping.is_some()
    }

    /// A file's `text` with all that its author did not write blanked, so that no byte moves.
    pub fn as_authored<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.wrapping.map_or(text.into(), |it| (it.blank)(text).into())
    }

    /// A stretch of a file's code as its author wrote it.
    pub fn unescaped<'t>(&self, code: &'t str) -> Cow<'t, str> {
        self.wrapping.map_or(code.into(), |it| (it.unescape)(code).into())
    }

    /// Whether each of its files declares a component, which is named after the file.
    pub fn has_components(&self) -> bool {
        self.base == "typescript" && self.name != self.base
    }

    /// The facts of a file. Of `path`, only the extension matters, and a component's name. The
    /// calling thread needs a stack of [`codefathom_link::STACK_SIZE`].
    pub fn extract(&self, path: &str, text: &str) -> Result<Facts, SkipCause> {
        if !paths::file_name(path).contains('.') {
            let name = format!("script.{}", self.extensions[0]);
            if !text.starts_with("#!") {
                return self.extract(&name, text);
            }
            // Not every grammar knows the `#!` line.
            let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
            return self.extract(&name, &(" ".repeat(first.len()) + rest));
        }
        match (self.extract)(path, text) {
            // Whatever looks like a conflict's marker here lies in a string or a comment.
            Ok(facts) if facts.outline.errors.is_empty() => {
                Ok(if text.is_ascii() { facts } else { within(text, facts) })
            }
            broken => conflicts::extract(text, |text| (self.extract)(path, text))
                .unwrap_or(broken)
                .map(|facts| within(text, facts)),
        }
    }
}

/// A parser that recovers makes up tokens, so what it finds may end anywhere. And where a wide
/// character was blanked or passed over, one byte to the side is inside it.
fn within(text: &str, mut facts: Facts) -> Facts {
    let snap = |offset: &mut u32| *offset = text.floor_char_boundary(*offset as usize) as u32;
    let Facts { outline, body } = &mut facts;
    outline.errors.iter_mut().for_each(|it| snap(&mut it.offset));
    outline.decls.iter_mut().for_each(|it| snap(&mut it.name_start));
    let spans = (outline.decls.iter_mut())
        .flat_map(|it| [&mut it.span, &mut it.signature, &mut it.doc])
        .chain(outline.imports.iter_mut().map(|it| &mut it.span))
        .chain(body.nodes.iter_mut().map(|it| &mut it.span))
        .chain(body.guards.iter_mut().flat_map(|it| [&mut it.condition, &mut it.region]));
    for span in spans {
        span.end = span.end.max(span.start);
        snap(&mut span.start);
        snap(&mut span.end);
    }
    facts
}
