//! The canvas: one page, and a read-only server on this machine for the questions that it asks.

mod guard;
mod page;
mod routes;

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use codefathom_operations::{Error, Question, canvas::Request, failure};
use hyper::{server::conn::http1, service::service_fn};

use self::guard::Guard;
pub use self::page::Page;
use crate::runtime;

const MOST_THREADS: usize = 8;

/// Answers a question from a current index, as JSON.
pub type Ask = Box<dyn Fn(&Question) -> Result<String, Error> + Send + Sync>;

/// What to serve.
pub struct Canvas {
    /// The page.
    pub page: Page,
    /// The project.
    pub ask: Ask,
    /// The files, folders and symbols that the view starts from.
    pub seeds: Vec<String>,
    /// Whether an editor may frame the page, and is told what to open.
    pub is_embedded: bool,
}

/// A canvas that has a port.
pub struct Server {
    canvas: Canvas,
    guard: Guard,
    listener: TcpListener,
}

impl Server {
    /// Takes a free port of this machine.
    pub fn bind(canvas: Canvas) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot_serve)?;
        let guard = Guard::new(listener.local_addr().map_err(cannot_serve)?.port())?;
        Ok(Self { canvas, guard, listener })
    }

    /// The page's address. Whoever has it can read the project.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Serves until `stop` returns.
    pub fn run(self, stop: impl FnOnce() + Send + 'static) -> Result<(), Error> {
        let runtime = runtime::build(MOST_THREADS).map_err(cannot_serve)?;
        let stopped = runtime.spawn_blocking(stop);
        let outcome = runtime.block_on(async {
            tokio::select! {
                failed = self.accept() => failed.map_err(cannot_serve),
                _ = stopped => Ok(()),
            }
        });
        runtime.shutdown_background();
        outcome
    }

    async fn accept(self) -> io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let (canvas, guard) = (Arc::new(self.canvas), Arc::new(self.guard));
        // The index is brought up to date while the browser starts. The page's own first question
        // reports any failure.
        let early = Arc::clone(&canvas);
        tokio::task::spawn_blocking(move || (early.ask)(&Request::Revision.into_question()));
        let respond = service_fn(move |request| {
            let (canvas, guard) = (Arc::clone(&canvas), Arc::clone(&guard));
            async move { Ok::<_, Infallible>(routes::respond(canvas, &guard, request).await) }
        });
        loop {
            let connection = runtime::next_connection(&listener).await;
            tokio::spawn(http1::Builder::new().serve_connection(connection, respond.clone()));
        }
    }
}

fn cannot_serve(error: io::Error) -> Error {
    failure("io", format_args!("cannot serve the canvas: {error}"))
}
