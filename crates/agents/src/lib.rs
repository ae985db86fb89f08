//! The commands that fit fathom into a project and into the coding agents that work on it. None of
//! them needs an index.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod changes;
mod init;
mod rewrite;
mod setup;

pub use self::{changes::Changes, init::Init, rewrite::Rewrite, setup::Setup};
