//! A line on the terminal that tells how far indexing has come, once it has taken a while.

use std::{
    io::{self, Write},
    sync::Mutex,
    time::{Duration, Instant},
};

use codefathom_host::{Phase, Progress};

const QUIET: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct ProgressLine(Mutex<State>);

struct State {
    next_draw: Instant,
    is_drawn: bool,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self(Mutex::new(State { next_draw: Instant::now() + QUIET, is_drawn: false }))
    }

    pub fn show(&self, Progress { phase, done, total }: Progress) {
        // A worker has better things to do than to wait for another's drawing.
        let Ok(mut state) = self.0.try_lock() else { return };
        let now = Instant::now();
        if now >= state.next_draw {
            *state = State { next_draw: now + INTERVAL, is_drawn: true };
            let doing = match phase {
                Phase::Parse => "Reading",
                Phase::Link => "Linking",
            };
            _ = io::stderr()
                .write_all(format!("{ERASE_LINE}{doing} {done} of {total} files").as_bytes());
        }
    }

    pub fn clear(&self) {
        if self.0.lock().is_ok_and(|mut state| std::mem::take(&mut state.is_drawn)) {
            _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}
