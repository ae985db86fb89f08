//! A client over standard input and output. It fails on any output that is not a message.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct Client {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

/// What a request carries in place of a handshake.
pub fn stateless(capabilities: Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    })
}

pub fn handshake(revision: &str, capabilities: Value) -> Value {
    let info = json!({ "name": "test", "version": "1" });
    json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": info })
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines, last_id: 0 }
    }

    /// A server with these flags, after the handshake.
    pub fn ready(sandbox: &Sandbox, flags: &str) -> Self {
        let mut command = sandbox.command(&format!("mcp {flags}"));
        let mut client = Self::start(command.env_remove("CLAUDE_PROJECT_DIR"));
        client.greet("2025-11-25", json!({}));
        client
    }

    pub fn greet(&mut self, revision: &str, capabilities: Value) -> Value {
        let answer = self.ask("initialize", handshake(revision, capabilities));
        self.notify("initialized", json!({}));
        answer["result"].clone()
    }

    pub fn write(&mut self, line: impl ToString) {
        self.child.stdin.as_ref().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn read(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }

    pub fn notify(&mut self, name: &str, params: Value) {
        self.write(json!({ "jsonrpc": "2.0", "method": format!("notifications/{name}"), "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    /// The next message, which must be the answer.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let (id, answer) = (self.send(method, params), self.read());
        assert_eq!(answer["id"], id, "{answer}");
        answer
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.text_of(tool, arguments, false)
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn failure(&mut self, tool: &str, arguments: Value) -> String {
        self.text_of(tool, arguments, true)
    }

    #[track_caller]
    fn text_of(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let answer = self.call(tool, arguments);
        assert_eq!(answer["result"]["isError"], is_error, "{answer}");
        answer["result"]["content"][0]["text"].as_str().unwrap().into()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.ask("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
