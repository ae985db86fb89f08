//! Changing one key of a settings file.
//!
//! The parsers only say where things are, and the text is spliced there. Printing a tree again, even
//! a concrete one, would change line ends and spread one-line objects.

use serde_json::Value;

/// The result, or what is wrong with the text.
pub(super) type Parsed<T> = Result<T, String>;

/// A language of settings. A `path` is the keys that lead from the top to a value.
pub(super) trait Syntax {
    /// What `text` says. An empty text is an empty table.
    fn read(&self, text: &str) -> Parsed<Value>;

    /// `text` with `value` at `path`.
    fn set(&self, text: &str, path: &[&str], value: &Value) -> Parsed<String>;

    /// `text` without the value at `path`.
    fn remove(&self, text: &str, path: &[&str]) -> Parsed<String>;

    /// How it would write `value` at `path`, in a file with nothing else.
    fn sample(&self, path: &[&str], value: &Value) -> Parsed<String> {
        self.set("", path, value)
    }
}

/// The value at `path`.
pub(super) fn lookup<'v>(settings: &'v Value, path: &[&str]) -> Option<&'v Value> {
    path.iter().try_fold(settings, |table, key| table.get(key))
}
