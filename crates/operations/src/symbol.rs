//! A symbol, as every answer names one.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Kind;

/// A declaration of the project, or a whole file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Symbol {
    /// What names it in a request: `path#Qualified.name`, or `path:line:column` for a local.
    pub id: String,
    /// Its own name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Its file's path from the root, with `/`.
    pub file: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// Its header on one line, where the answer is about the symbol itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
}

impl Symbol {
    pub(crate) fn of_file(path: &str) -> Self {
        let (id, name, file) = (path.to_owned(), path.to_owned(), path.to_owned());
        Self { id, name, kind: Kind::File, file, line: 1, signature: None }
    }

    /// Its name after those of the symbols that it is declared in, as `Model.save`.
    pub fn qualified_name(&self) -> &str {
        let after_path = self.id.strip_prefix(&self.file).and_then(|rest| rest.strip_prefix('#'));
        // A prototype has the id of its definition, and a local has a position.
        let elsewhere = || self.id.split_once('#').filter(|_| !self.id.starts_with(&self.file));
        after_path.or_else(|| Some(elsewhere()?.1)).unwrap_or(&self.name)
    }
}
