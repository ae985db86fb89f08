//! Telling a listener how far a run has come.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// How many files the phase has finished.
    pub done: usize,
    /// How many it has in all.
    pub total: usize,
}

/// A stage of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Reading and parsing.
    Parse,
    /// Linking.
    Link,
    /// Making vectors for a semantic search, which counts passages and not files.
    Embed,
}

/// Counts the files of one phase.
pub(crate) struct Meter<'a> {
    listener: &'a (dyn Fn(Progress) + Sync),
    phase: Phase,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Meter<'a> {
    pub fn new(listener: &'a (dyn Fn(Progress) + Sync), phase: Phase, total: usize) -> Self {
        Self { listener, phase, done: AtomicUsize::new(0), total }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        (self.listener)(Progress { phase: self.phase, done, total: self.total });
    }
}
