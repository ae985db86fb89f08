//! `fathom mcp`: its flags, and the projects on disk as a server sees them.

use std::{
    env,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;
use codefathom_host as host;
use codefathom_operations::{Answer, Format, Question, Reply};
use codefathom_serve::{self as serve, OnProgress, mcp};

use super::progress::phase_words;
use crate::{Error, Live, Options, Project};

/// Serve coding agents over the Model Context Protocol
#[derive(Args)]
pub struct McpCommand {
    /// List these tools or profiles: default, find, graph, wiring, change, health, edit, notes, all
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    tools: Vec<String>,
    /// Listen on this port of this machine, instead of using standard input and output
    #[arg(long, value_name = "PORT", value_parser = address)]
    #[arg(num_args = 0..=1, default_missing_value = "7345")]
    http: Option<SocketAddr>,
    /// Also answer with structured content, and give tools output schemas
    #[arg(long)]
    structured: bool,
}

fn address(written: &str) -> Result<SocketAddr, &'static str> {
    let port = written.trim_start_matches("localhost:").parse();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| written.parse());
    address.map_err(|_| "it must be a port, or a loopback address with one")
}

impl McpCommand {
    pub fn run(
        self,
        root: Option<&Path>,
        current: &Path,
        mut options: Options,
    ) -> Result<(), Error> {
        options.0.short_lived = false;
        let from_client = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
        let settings = mcp::Settings {
            root: root.map(Path::to_owned),
            folder: current.join(from_client.unwrap_or_default()),
            tools: self.tools,
            structured: self.structured,
            http: self.http,
        };
        mcp::serve(Box::new(Disk(options)), settings)
    }
}

struct Disk(Options);

struct Served {
    live: Live,
    root: PathBuf,
    options: Options,
}

impl serve::Host for Disk {
    fn root_around(&self, folder: &Path) -> Result<PathBuf, Error> {
        host::find_root(None, folder).map_err(crate::project::from_host)
    }

    fn worktrees(&self, root: &Path) -> Vec<PathBuf> {
        host::siblings(root)
    }

    fn open(&self, root: &Path, on_progress: OnProgress) -> Result<Box<dyn serve::Project>, Error> {
        let mut options = self.0.clone();
        options.0.progress = Some(Arc::new(move |host::Progress { phase, done, total }| {
            on_progress(phase_words(phase).0, done, total);
        }));
        let live = Project::open_with(root, options.clone())?.live();
        Ok(Box::new(Served { live, root: root.to_owned(), options }))
    }
}

impl serve::Project for Served {
    fn ask(
        &self,
        question: &Question,
        format: Format,
        budget: usize,
    ) -> Result<(Reply, Vec<String>), Error> {
        self.live.ask(|index| {
            let mut code = index.code(format);
            code.usual_budget = Some(budget);
            Ok((question(&code)?, index.refresh().notes.clone()))
        })
    }

    fn status(&self) -> Result<String, Error> {
        self.live.ask(|_| Ok(()))?;
        let status = Project::open_with(&self.root, self.options.clone())?.status()?;
        Ok(status.to_output(Format::Text { colour: false }))
    }
}
