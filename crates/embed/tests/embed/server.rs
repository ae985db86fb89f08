//! An HTTP server on this machine that answers as a test tells it to, and notes what it is asked.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use ring::digest::{Algorithm, SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use serde_json::{Value, json};

use crate::tiny;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub path: String,
    /// The headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Server {
    /// `answer` gives the bytes to send before the connection is closed.
    pub fn new(answer: impl Fn(&Request) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let noted = Arc::clone(&requests);
        thread::spawn(move || {
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = Request::read(number, &stream);
                noted.lock().unwrap().push(request.clone());
                _ = stream.write_all(&answer(&request));
            }
        });
        Self { url, requests }
    }

    /// The requests since the last call.
    pub fn take(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Request {
    fn read(number: usize, stream: &TcpStream) -> Self {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while reader.read_line(&mut head).unwrap() > 2 {}
        let path = head.split(' ').nth(1).unwrap().to_owned();
        let head = head.to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        Self { number, path, head, body: serde_json::from_slice(&body).unwrap_or_default() }
    }

    pub fn texts(&self) -> Vec<String> {
        serde_json::from_value(self.body["input"].clone()).unwrap()
    }
}

/// `status` may be followed by lines of headers.
pub fn reply(status: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, status) = (body.as_ref(), status.replace('\n', "\r\n"));
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

/// Answers as an endpoint that runs the tiny model, last text first.
pub fn embeddings(request: &Request) -> Vec<u8> {
    let item = |(at, text): (_, &String)| json!({ "index": at, "embedding": tiny::vector(text) });
    let data: Vec<_> = request.texts().iter().enumerate().rev().map(item).collect();
    reply("200 OK", json!({ "data": data }).to_string())
}

/// Answers as a hub that has `files` as `acme/tiny`, and keeps the tensors in another place.
pub fn hub(request: &Request, files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let is_large = |name: &str| name.ends_with(".safetensors");
    if request.path == "/api/models/acme/tiny?blobs=true" {
        let listed = files.iter().map(|(name, bytes)| {
            let size = bytes.len();
            let blob = [format!("blob {size}\0").as_bytes(), bytes].concat();
            // For a large file, git holds only a pointer.
            let id =
                hex(&SHA1_FOR_LEGACY_USE_ONLY, if is_large(name) { b"pointer" } else { &blob });
            let lfs =
                is_large(name).then(|| json!({ "sha256": hex(&SHA256, bytes), "size": size }));
            json!({ "rfilename": name, "size": size, "blobId": id, "lfs": lfs })
        });
        let listing = json!({ "sha": COMMIT, "siblings": Vec::from_iter(listed) });
        return reply("200 OK", listing.to_string());
    }
    for (name, bytes) in files {
        let is_named = request.path == format!("/acme/tiny/resolve/{COMMIT}/{name}");
        if is_named && is_large(name) {
            return reply(&format!("302 Found\nlocation: /large/{name}"), "");
        } else if is_named || request.path == format!("/large/{name}") {
            return reply("200 OK", bytes);
        }
    }
    reply("404 Not Found", r#"{"error": "Repository not found"}"#)
}

fn hex(algorithm: &'static Algorithm, bytes: &[u8]) -> String {
    digest(algorithm, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
