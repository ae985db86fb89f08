//! The Model Context Protocol: each operation as a tool, with a few resources and prompts.

mod arguments;
mod http;
mod prompts;
mod resources;
mod schema;
mod session;
mod stdio;
mod tools;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Instant};

use codefathom_operations::{Error, Format, failure};

use self::{session::Session, tools::Tools};
use crate::{
    Host,
    projects::{IDLE, Projects},
    runtime,
};

/// What a model reads.
const TEXT: Format = Format::Text { colour: false };
/// No message from a client is longer than this many bytes.
const LONGEST_MESSAGE: usize = 4 << 20;
const MOST_THREADS: usize = 16;

/// How to serve.
pub struct Settings {
    /// The project, and the fence around all requests.
    pub root: Option<PathBuf>,
    /// Where a client is taken to be if it does not say.
    pub folder: PathBuf,
    /// The profiles and tools to list, if not the usual few.
    pub tools: Vec<String>,
    /// Whether answers also come as structured content, and tools have output schemas.
    pub structured: bool,
    /// The loopback address to listen on, in place of standard input and output.
    pub http: Option<SocketAddr>,
}

/// What all sessions share.
struct Server {
    projects: Projects,
    tools: Tools,
    folder: PathBuf,
    structured: bool,
}

/// Fails as [`serve`] would, unless each of `choices` is a profile or a tool.
pub fn check_tools(choices: &[String]) -> Result<(), Error> {
    Tools::chosen(choices).map(drop)
}

/// Serves until the client goes, or over HTTP until the process is ended.
pub fn serve(host: Box<dyn Host>, settings: Settings) -> Result<(), Error> {
    let Settings { root, folder, tools, structured, http } = settings;
    let (projects, tools) = (Projects::new(host, root.as_deref())?, Tools::chosen(&tools)?);
    let server = Arc::new(Server { projects, tools, folder, structured });
    let runtime = runtime::build(MOST_THREADS)
        .map_err(|error| failure("io", format_args!("cannot start the server: {error}")))?;
    runtime.spawn(close_idle_projects(Arc::clone(&server)));
    let outcome = runtime.block_on(async {
        match http {
            Some(address) => http::serve(address, Arc::clone(&server)).await,
            None => stdio::serve(Session::new(Arc::clone(&server))).await,
        }
    });
    // Indexing may be cut off at any point, but an edit is let finish.
    server.projects.wait_for_writers();
    runtime.shutdown_background();
    outcome
}

async fn close_idle_projects(server: Arc<Server>) {
    loop {
        let start = Instant::now();
        tokio::time::sleep(IDLE).await;
        server.projects.close_unused_since(start);
    }
}
