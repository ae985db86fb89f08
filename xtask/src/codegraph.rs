//! Times codegraph, the indexer that fathom's speed is compared with beside ctags.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    fresh::copy,
    speed::{Cost, measure},
    tools::{Result, Tools},
};

const PACKAGE: &str = "@colbymchenry/codegraph@1.6.1";

/// Each keeps it from using the network.
const OFFLINE: [(&str, &str); 4] = [
    ("DO_NOT_TRACK", "1"),
    ("CODEGRAPH_TELEMETRY", "0"),
    ("CODEGRAPH_NO_UPDATE_CHECK", "1"),
    ("CODEGRAPH_NO_DOWNLOAD", "1"),
];

/// Its program.
pub struct Codegraph(PathBuf);

impl Codegraph {
    pub fn install(tools: &Tools) -> Result<Self> {
        Ok(Self(tools.install(&[PACKAGE])?.join("node_modules/.bin/codegraph")))
    }

    /// What one cold index of `root` takes. It writes into the project, so it gets a copy.
    pub fn index(&self, tools: &Tools, root: &Path) -> Result<Cost> {
        let project = tools.scratch("project");
        copy(root, &project)?;
        let mut command = Command::new(&self.0);
        let cost =
            measure(command.args(["init", "--yes", "."]).envs(OFFLINE).current_dir(&project));
        fs::remove_dir_all(project)?;
        cost
    }
}
