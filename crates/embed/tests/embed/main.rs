//! Models, servers and stored vectors, with a tiny model and a server on this machine.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod comparison;
mod endpoint;
mod hub;
mod model;
mod server;
mod tiny;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use codefathom_embed::Patience;

/// Patience that notes each pause, in seconds, instead of sleeping.
fn noted_pauses() -> (Patience, Arc<Mutex<Vec<f32>>>) {
    let pauses = Arc::new(Mutex::new(Vec::new()));
    let noted = Arc::clone(&pauses);
    let pause = Arc::new(move |pause: Duration| noted.lock().unwrap().push(pause.as_secs_f32()));
    (Patience { timeout: Duration::from_secs(60), pause }, pauses)
}

fn strings<const N: usize>(texts: [&str; N]) -> [String; N] {
    texts.map(String::from)
}
