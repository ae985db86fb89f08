//! Python.

mod extract;
mod modules;
pub(crate) mod parse;
mod rules;

pub use extract::extract;
pub use modules::modules;
pub use rules::PythonRules;
