//! Streamable HTTP, for clients on this machine only.

use std::{
    convert::Infallible,
    io::{self, Write},
    net::SocketAddr,
    sync::Arc,
};

use codefathom_operations::{Error, failure};
use hyper::{
    Request, Response, StatusCode, body::Incoming, server::conn::http1, service::service_fn,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use tokio::net::TcpListener;

use super::{LONGEST_MESSAGE, Server, Session};
use crate::runtime;

const PATH: &str = "/mcp";

/// The names that a request may call this machine by. Any other in `Host` or `Origin` comes from a
/// web page, perhaps through a name that it has pointed here.
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub(super) async fn serve(address: SocketAddr, server: Arc<Server>) -> Result<(), Error> {
    if !address.ip().is_loopback() {
        let message =
            format!("--http serves this machine only, and {} is not loopback", address.ip());
        return Err(failure("invalid_request", message));
    }
    let refused = |error| failure("io", format_args!("cannot listen on {address}: {error}"));
    let listener = TcpListener::bind(address).await.map_err(refused)?;
    // In one write, since a program may be waiting to read the port.
    let line = format!("serving MCP at http://{}{PATH}\n", listener.local_addr().map_err(refused)?);
    _ = io::stderr().write_all(line.as_bytes());

    let mut config = StreamableHttpServerConfig::default();
    config.allowed_hosts = LOOPBACK.map(|name| name.trim_matches(['[', ']']).to_owned()).into();
    config.allowed_hosts.push(address.ip().to_string());
    config.allowed_origins = LOOPBACK.map(|name| format!("http://{name}:*")).into();
    config.max_request_body_bytes = LONGEST_MESSAGE;
    let new_session = move || Ok(Session::new(Arc::clone(&server)));
    let mcp =
        StreamableHttpService::new(new_session, Arc::new(LocalSessionManager::default()), config);
    let respond = service_fn(move |request: Request<Incoming>| {
        let mcp = mcp.clone();
        async move {
            if request.uri().path().trim_end_matches('/') == PATH {
                return Ok::<_, Infallible>(mcp.handle(request).await);
            }
            let mut response = Response::default();
            *response.status_mut() = StatusCode::NOT_FOUND;
            Ok(response)
        }
    });
    loop {
        let connection = runtime::next_connection(&listener).await;
        tokio::spawn(http1::Builder::new().serve_connection(connection, respond.clone()));
    }
}
