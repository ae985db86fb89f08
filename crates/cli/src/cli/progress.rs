//! A bar on the terminal that tells how far indexing has come, once it has taken a while.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use codefathom_host::{Phase, Progress};
use indicatif::{ProgressBar, ProgressStyle};

const QUIET: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{msg} [{wide_bar}] {human_pos}/{human_len} {prefix}";

pub struct ProgressLine(Mutex<State>);

struct State {
    next_draw: Instant,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self(Mutex::new(State { next_draw: Instant::now() + QUIET, bar: None }))
    }

    pub fn show(&self, Progress { phase, done, total }: Progress) {
        // A worker has better things to do than to wait for another's drawing.
        let Ok(mut state) = self.0.try_lock() else { return };
        let now = Instant::now();
        if now < state.next_draw {
            return;
        }
        state.next_draw = now + INTERVAL;
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(TEMPLATE);
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::no_length().with_style(style.progress_chars("=> "))
        });
        bar.update(|bar| {
            bar.set_len(total as u64);
            bar.set_pos(done as u64);
        });
        let (doing, things) = phase_words(phase);
        bar.set_prefix(things);
        bar.set_message(doing);
    }

    pub fn clear(&self) {
        if let Some(bar) = self.0.lock().ok().and_then(|mut state| state.bar.take()) {
            bar.finish_and_clear();
        }
    }
}

/// What a phase does, and to what.
pub fn phase_words(phase: Phase) -> (&'static str, &'static str) {
    match phase {
        Phase::Parse => ("Reading", "files"),
        Phase::Link => ("Linking", "files"),
        Phase::Embed => ("Embedding", "passages"),
    }
}
