//! The one project of an instance, and its index.

use std::sync::Arc;

use codefathom_index::{Index, Phase, Pipeline, Progress, Snapshot};
use codefathom_operations::{Code, Error, Format, Location, failure};
use serde_json::{Value, json};

use crate::{
    files::{HostFiles, Listed},
    host::{self, Event},
    store::Storage,
};

#[derive(Default)]
pub struct Project {
    storage: Storage,
    indexed: Option<(Index, Arc<HostFiles>)>,
}

impl Project {
    /// Brings the index up to date with `files`, and tells what that took.
    pub fn index(&mut self, files: Vec<Listed>) -> Result<Value, Error> {
        let files = Arc::new(HostFiles::new(files)?);
        let pipeline = Pipeline {
            files: Arc::clone(&files) as _,
            settings: &files.settings.modules,
            progress: &tell_progress,
            previous: self.indexed.as_ref().map(|(index, _)| index),
            leak: false,
        };
        let (index, report) = pipeline.run(&files.walk()?, Box::new(self.storage.begin()))?;
        let summary = json!({
            "files": index.files().len(),
            "code_files": index.files().iter().filter(|it| it.has_facts()).count(),
            "skipped": report.skipped,
            "parsed": report.parsed.len(),
            "relinked": report.relinked.len(),
        });
        self.indexed = Some((index, files));
        Ok(summary)
    }

    /// What one request is asked of.
    pub fn code(&self, format: Format) -> Result<Code<'_>, Error> {
        let unopened = || failure("invalid_request", "no files have been indexed");
        let (index, files) = self.indexed.as_ref().ok_or_else(unopened)?;
        let mut code = Code::new(index, Location::default(), format);
        code.work_tree = Some(&**files);
        Ok(code)
    }
}

fn tell_progress(Progress { phase, done, total }: Progress) {
    let phase = if phase == Phase::Parse { "parse" } else { "link" };
    host::tell(&Event::Progress { phase, done, total });
}
