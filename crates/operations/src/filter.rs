//! Narrowing an answer to some files.

use codefathom_index::FileInfo;
use codefathom_languages::{LANGUAGES, Language};
use codefathom_model::{FileId, FileRole};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Code, ErrorCode, code::is_within, error::Result};

/// Which files an answer may draw on.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Filters", about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct Filter {
    /// Only in this file or folder
    #[arg(long = "in", value_name = "PATH")]
    #[serde(rename = "in")]
    pub within: Vec<String>,
    /// Only in files that match this glob
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Not in files that match this glob
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Only in this language, by name or extension
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',')]
    pub lang: Vec<String>,
    /// Not in tests
    #[arg(long)]
    pub no_tests: bool,
}

/// A [`Filter`] that has been checked against a project.
pub(crate) struct Scope {
    within: Vec<String>,
    include: GlobSet,
    exclude: GlobSet,
    languages: Vec<&'static str>,
    no_tests: bool,
}

impl Filter {
    pub(crate) fn scope(&self, code: &Code) -> Result<Scope> {
        Ok(Scope {
            within: self.within.iter().map(|path| code.known_path(path)).collect::<Result<_>>()?,
            include: globs(&self.include)?,
            exclude: globs(&self.exclude)?,
            languages: self.lang.iter().map(|name| language(name)).collect::<Result<_>>()?,
            no_tests: self.no_tests,
        })
    }
}

impl Scope {
    pub fn admits(&self, file: &FileInfo) -> bool {
        self.admits_role(file) && self.admits_as(&file.path, file.language)
    }

    pub fn admits_role(&self, file: &FileInfo) -> bool {
        !(self.no_tests && file.role == FileRole::Test)
    }

    /// The files of code that it admits, in order.
    pub fn sources(&self, code: &Code) -> Vec<FileId> {
        let mut files = code.sources();
        files.retain(|&file| self.admits(code.info(file)));
        files
    }

    pub fn admits_path(&self, path: &str) -> bool {
        self.admits_as(path, Language::of(path))
    }

    fn admits_as(&self, path: &str, language: Option<&Language>) -> bool {
        let speaks = |language: &Language| {
            self.languages.contains(&language.name)
                || ((path.ends_with(".h") || path.ends_with(".H"))
                    && self.languages.contains(&"cpp"))
        };
        (self.within.is_empty() || self.within.iter().any(|folder| is_within(path, folder)))
            && (self.include.is_empty() || self.include.is_match(path))
            && !self.exclude.is_match(path)
            && (self.languages.is_empty() || language.is_some_and(speaks))
    }
}

/// As in an ignore file, a pattern without a slash matches at any depth, and one that matches a
/// folder matches all inside.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let invalid = |error: globset::Error| ErrorCode::InvalidRequest.because(error.to_string());
    let mut set = GlobSetBuilder::new();
    for written in patterns {
        let pattern = written.replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let any_depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for inside in ["", "/**"] {
            let glob = format!("{any_depth}{pattern}{inside}");
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| {
                ErrorCode::InvalidRequest.because(format!("bad glob `{written}`: {}", error.kind()))
            })?);
        }
    }
    set.build().map_err(invalid)
}

fn language(name: &str) -> Result<&'static str> {
    let named = LANGUAGES.iter().copied().find(|language| language.name.eq_ignore_ascii_case(name));
    let found = named.or_else(|| Language::of(&format!(".{name}")));
    found.map(|language| language.name).ok_or_else(|| {
        let known = LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().join(", ");
        ErrorCode::InvalidRequest.because(format!("unknown language `{name}`; there are {known}"))
    })
}
