//! The host's files, as the walk, the pipeline and the operations that write each see them.

use std::{collections::BTreeMap, io, sync::Arc};

use codefathom_index::{self as index, Change, Files, Listing, Stamp, WorkTree, decode_config};
use codefathom_model::SkipCause;
use codefathom_operations::{Error, failure};
use codefathom_walk::{
    CONFIG_LIMIT, Ground, Policy, Repository, Settings, Stack, config_values, decode_rules,
    entry_in_memory, select, settings,
};
use serde::Deserialize;

use crate::host::{self, Event};

/// A file as the host lists it.
#[derive(Deserialize)]
pub struct Listed {
    path: String,
    size: u64,
    /// Changes whenever its content does.
    version: u64,
    /// How it ended an earlier instance.
    declined: Option<SkipCause>,
}

/// All files that the host has, whether they are indexed or not.
pub struct HostFiles {
    all: BTreeMap<String, Listed>,
    pub settings: Settings,
}

impl HostFiles {
    pub fn new(files: Vec<Listed>) -> Result<Self, Error> {
        let all = files.into_iter().map(|it| (it.path.clone(), it)).collect();
        let mut files = Self { all, settings: Settings::parse("")? };
        match files.config(settings::FILE) {
            Ok(text) => files.settings = Settings::parse(&text)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                return Err(failure("io", format!("cannot read {}: {error}", settings::FILE)));
            }
        }
        Ok(files)
    }

    /// What a walk of a folder with these files would list.
    pub fn walk(&self) -> Result<Listing, Error> {
        let paths = Vec::from_iter(self.all.keys().map(String::as_str));
        let policy = Policy::new(&self.settings, self, true, None)?;
        let config = |path: &str| self.config(path).ok();
        let selection = select(policy, &paths, &paths, &config);
        let entry = |path: &str| {
            let (file, limit) = (&self.all[path], self.settings.max_file_size);
            let mut entry = entry_in_memory(path, || self.read_any(path), file.size, limit);
            entry.info.declined = entry.info.declined.or_else(|| file.declined.clone());
            entry.stamp = self.stamp(path);
            entry
        };
        let files = Vec::from_iter(selection.files.into_iter().map(entry));
        self.settings.check_count(&files).map_err(|error| failure("too_many_files", error))?;
        Ok(Listing { files, skipped: selection.skipped })
    }

    /// The content of a file that is no secret and has at most `limit` bytes.
    fn public(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        if self.settings.secrets.covering(path).is_some() {
            return Err(io::Error::other("it may hold secrets"));
        }
        self.within(path, limit)
    }

    fn within(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.all.get(path) {
            None => Err(io::ErrorKind::NotFound.into()),
            Some(file) if file.size > limit => Err(io::ErrorKind::FileTooLarge.into()),
            Some(_) => host::read(path),
        }
    }

    fn config(&self, path: &str) -> io::Result<String> {
        decode_config(path, &self.public(path, CONFIG_LIMIT)?).ok_or_else(not_text)
    }

    fn text(&self, path: &str) -> io::Result<String> {
        decode_rules(&self.within(path, CONFIG_LIMIT)?).ok_or_else(not_text)
    }
}

fn not_text() -> io::Error {
    io::Error::other("it is not text")
}

impl Files for HostFiles {
    fn read(&self, path: &str, _size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.within(path, self.settings.max_file_size).map(|all| *bytes = all)
    }

    fn read_any(&self, path: &str) -> Option<Vec<u8>> {
        self.public(path, self.settings.max_file_size.max(CONFIG_LIMIT)).ok()
    }

    fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        self.public(path, self.settings.max_file_size).ok()
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        // A new limit changes what is read of a file.
        let is_read = |file: &Listed| file.size <= self.settings.max_file_size;
        self.all.get(path).map(|file| Stamp(file.version << 1 | u64::from(is_read(file))))
    }

    fn attend(&self, path: &str) {
        host::tell(&Event::Attend { path });
    }
}

impl Ground for HostFiles {
    fn ignore_file(&self, path: &str, _is_listed: bool) -> io::Result<String> {
        self.text(path)
    }

    fn repository_in(&self, folder: &str) -> Arc<dyn Repository> {
        let text = |name| self.text(&[folder, name].concat()).unwrap_or_default();
        let modules = text(".gitmodules");
        let paths = config_values(&modules, "path");
        Arc::new(Checkout {
            private_rules: text(".git/info/exclude"),
            submodules: paths.map(|path| [folder, path.trim_end_matches('/')].concat()).collect(),
        })
    }

    fn repository_around(&self) -> Option<(Arc<dyn Repository>, Stack)> {
        None
    }
}

/// What a repository's plain text files say. Git's index is not read, so nothing counts as tracked.
struct Checkout {
    private_rules: String,
    submodules: Vec<String>,
}

impl Repository for Checkout {
    fn private_rules(&self) -> io::Result<String> {
        Ok(self.private_rules.clone())
    }

    fn has_submodule(&self, path: &str) -> bool {
        self.submodules.iter().any(|it| it == path)
    }

    fn tracks(&self, _path: &str, _is_folder: bool) -> Result<bool, &str> {
        Ok(false)
    }
}

impl WorkTree for HostFiles {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, index::Error> {
        let refuse = |why: &dyn std::fmt::Display| {
            index::Error::System(format!("cannot read {path}: {why}"))
        };
        if path.split('/').any(|name| matches!(name, "" | "." | "..")) {
            return Err(refuse(&"it is not a plain path below the root"));
        }
        match host::read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(refuse(&error)),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, index::Error> {
        let folder = format!("{}/", folder.trim_end_matches('/'));
        let folder = folder.trim_start_matches('/');
        let inside = self.all.keys().filter_map(|path| path.strip_prefix(folder));
        let mut names = Vec::from_iter(inside.filter_map(|it| it.split_inclusive('/').next()));
        names.dedup();
        Ok(names.into_iter().map(String::from).collect())
    }

    fn commit(&self, changes: &[Change]) -> Result<(), index::Error> {
        for Change { path, before, .. } in changes {
            if WorkTree::read(self, path)? != *before {
                return Err(index::Error::Conflict(path.clone()));
            }
        }
        changes.iter().for_each(|change| host::write(&change.path, change.after.as_deref()));
        Ok(())
    }
}
