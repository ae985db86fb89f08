//! The server on a port of this machine.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use serde_json::json;

use super::client::{Client, handshake, stateless};
use crate::sandbox::Sandbox;

/// The whole response to a request with these headers besides the usual ones.
fn post(address: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let usual = "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    let request = format!(
        "POST /mcp HTTP/1.1\r\n{headers}\r\n{usual}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    // The server may answer and close before it has read everything.
    _ = stream.write_all(request.as_bytes());
    let mut response = Vec::new();
    _ = stream.read_to_end(&mut response);
    String::from_utf8(response).unwrap()
}

#[test]
fn http_answers_this_machine_and_refuses_web_pages() {
    let sandbox = Sandbox::new();
    let mut server = Client::start(sandbox.command("mcp --root . --http 0").stderr(Stdio::piped()));
    let mut errors = BufReader::new(server.child.stderr.take().unwrap()).lines();
    let line = errors.next().unwrap().unwrap();
    let address = line.split('/').nth(2).unwrap();
    let host = format!("Host: {address}");

    let greeting = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": handshake("2025-03-26", json!({})) });
    for (headers, body, status) in [
        ("Host: rebound.example".to_owned(), greeting.to_string(), "403"),
        (format!("{host}\r\nOrigin: https://page.example"), greeting.to_string(), "403"),
        (format!("{host}\r\nOrigin: null"), greeting.to_string(), "403"),
        (host.clone(), "{".to_owned(), "4"),
        (host.clone(), " ".repeat((4 << 20) + 1), "413"),
        (format!("{host}\r\nOrigin: http://localhost:3000"), greeting.to_string(), "200"),
    ] {
        let response = post(address, &headers, &body);
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{headers}: {response}");
    }

    let params =
        json!({ "name": "find", "arguments": { "name": "send" }, "_meta": stateless(json!({})) });
    let call = json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params });
    let headers = format!(
        "{host}\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: find"
    );
    assert!(post(address, &headers, &call.to_string()).contains("pkg/mail.py:1"));
}

#[test]
fn an_address_that_is_not_loopback_is_refused() {
    let refused = Sandbox::new().run("mcp --http 0.0.0.0:0");
    assert!(refused.status == 2 && refused.stderr.contains("not loopback"), "{refused:?}");
}
