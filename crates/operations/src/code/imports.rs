//! Imports as answers show them.

use codefathom_model::{ImportId, ImportKind, ImportLink, ImportTarget};
use schemars::JsonSchema;
use serde::Serialize;

use super::File;
use crate::{Tier, error::Result};

/// A name that an import binds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportedName {
    /// Its name in the other module, or `*` for the whole module.
    pub name: String,
    /// Its name in the importing file, where that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    /// Whether it is gone at run time.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub type_only: bool,
}

impl<'a> File<'a> {
    /// Its imports with where they lead, but for those that are only implied by others.
    pub fn shown_imports(&self) -> Result<impl Iterator<Item = ImportLink>> {
        let links = self.links()?.imports.iter().copied();
        Ok(links.filter(|link| self.outline[link.import].kind != ImportKind::Implied))
    }

    pub fn imported_names(&self, import: ImportId) -> Vec<ImportedName> {
        let (all, names) = (&self.outline.imported_names, &self.outline.names);
        let rest = all[all.partition_point(|name| name.import < import)..].iter();
        rest.take_while(|name| name.import == import)
            .map(|it| ImportedName {
                name: it.original.map_or("*", |original| &names[original]).to_owned(),
                alias: (it.original != Some(it.local)).then(|| names[it.local].to_owned()),
                type_only: it.type_only,
            })
            .collect()
    }

    /// The library that an import leads to, if it leaves the project.
    pub fn imported_library(&self, target: ImportTarget) -> Result<Option<&'a str>> {
        match target {
            ImportTarget::Library(at) | ImportTarget::Standard(at) => self.library(at).map(Some),
            _ => Ok(None),
        }
    }
}

impl Tier {
    pub(crate) fn of_import(target: ImportTarget) -> Self {
        match target {
            ImportTarget::File(_) | ImportTarget::Folder => Self::Exact,
            ImportTarget::Library(_) | ImportTarget::Standard(_) => Self::External,
            ImportTarget::Missing => Self::Unresolved,
        }
    }
}
