//! `fathom mcp` against the protocol's official clients and its conformance suite.

use std::{fs, process::Command};

use crate::tools::{Result, Tools, WORKSPACE, output};

/// The suite's stable line does not know the stateless revision.
const PACKAGES: [&str; 3] = [
    "@modelcontextprotocol/sdk@1.32.3",
    "@modelcontextprotocol/client@2.6.0",
    "@modelcontextprotocol/conformance@0.2.0-alpha.12",
];

const SCRIPT: &str = "mcp_check.mjs";

/// Installs the packages in a scratch folder, and runs the script there.
pub fn check() -> Result<()> {
    let tools = Tools::new()?;
    let folder = tools.scratch("mcp");
    fs::create_dir(&folder)?;
    output(
        Command::new("npm").args(["install", "--silent", "--prefix"]).arg(&folder).args(PACKAGES),
    )?;
    fs::copy(format!("{WORKSPACE}/bench/{SCRIPT}"), folder.join(SCRIPT))?;
    let mut node = Command::new("node");
    node.current_dir(folder).env("FATHOM_CACHE_DIR", tools.cache());
    node.arg(SCRIPT)
        .arg(fs::canonicalize(&tools.binary)?)
        .arg(format!("{WORKSPACE}/crates/cli/examples/shop"));
    if node.status()?.success() { Ok(()) } else { Err("a check failed".into()) }
}
