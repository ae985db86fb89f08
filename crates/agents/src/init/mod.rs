//! `init`: a project's settings files, with everything in them commented out.

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::Path,
};

use codefathom_operations::{Error, failure};

use crate::changes::{Action, Change, Changes};

const TEMPLATES: [(&str, &str); 2] =
    [("fathom.toml", include_str!("settings.txt")), (".fathomignore", include_str!("ignore.txt"))];

/// Write a commented fathom.toml and .fathomignore, unless they exist
#[derive(Debug, clap::Args)]
pub struct Init {}

impl Init {
    /// Arguments that show its use.
    pub const EXAMPLES: &[&str] = &["", "--root services/api"];

    /// Writes the files that `root` lacks.
    pub fn run(&self, root: &Path) -> Result<Changes, Error> {
        let mut changes = Changes::default();
        for (name, template) in TEMPLATES {
            // This also fails for a link that leads nowhere, and so never writes through one.
            let created = File::create_new(root.join(name));
            let action = match created.and_then(|mut file| file.write_all(template.as_bytes())) {
                Ok(()) => Action::Added,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Action::Unchanged,
                Err(error) => return Err(failure("io", format!("cannot write {name}: {error}"))),
            };
            changes.results.push(Change { file: name.into(), action, client: None, text: None });
        }
        Ok(changes)
    }
}
