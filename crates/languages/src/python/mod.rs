//! Python.

pub mod modules;
pub mod parse;
