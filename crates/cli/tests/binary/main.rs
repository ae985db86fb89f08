//! The binary, run as a user runs it on a folder.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod commands;
mod faults;
mod sandbox;
mod upkeep;
