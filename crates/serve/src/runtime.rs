//! The asynchronous runtime and the listening that MCP and the canvas have in common.

use std::{io, time::Duration};

use hyper_util::rt::TokioIo;
use tokio::{
    net::{TcpListener, TcpStream},
    runtime::{Builder, Runtime},
};

/// Questions run on threads of their own, with the stack that a command's main thread has.
const STACK_SIZE: usize = 8 << 20;

/// A runtime on the caller's thread, with at most `most_threads` more for questions.
pub(crate) fn build(most_threads: usize) -> io::Result<Runtime> {
    Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(STACK_SIZE)
        .max_blocking_threads(most_threads)
        .build()
}

pub(crate) async fn next_connection(listener: &TcpListener) -> TokioIo<TcpStream> {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                // An answer is several small writes, which must not wait for one another.
                _ = stream.set_nodelay(true);
                return TokioIo::new(stream);
            }
            // Out of file descriptors, most likely, until some connection closes.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}
