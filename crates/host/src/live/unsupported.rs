//! The watcher of a system that cannot tell when all earlier events have arrived: there is none.

use std::path::Path;

use super::Touched;

pub(super) enum Watcher {}

impl Watcher {
    pub fn new(_limit: Option<usize>) -> Result<Self, String> {
        Err("only Linux is supported".into())
    }

    pub fn renew<T>(&mut self, _walk: impl FnOnce(&Self) -> T) -> (T, Result<(), String>) {
        match *self {}
    }

    pub fn watch(&self, _root: &Path, _path: &str) {
        match *self {}
    }

    pub fn drain(&mut self) -> Option<Touched> {
        match *self {}
    }
}
