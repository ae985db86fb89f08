//! TypeScript and JavaScript.

pub mod modules;
pub mod parse;
