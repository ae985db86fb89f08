//! Changing files: whole or not at all, and only below the root.

use std::fs;

use codefathom_host::Writer;
use codefathom_index::{Change, WorkTree};

use crate::sandbox::Sandbox;

fn change(path: &str, before: Option<&str>, after: Option<&str>) -> Change {
    Change { path: path.into(), before: before.map(Vec::from), after: after.map(Vec::from) }
}

#[test]
fn one_unexpected_file_stops_all() {
    let sandbox = Sandbox::new("a b");
    let writer = Writer::new(&sandbox.root);
    let mut changes = [
        change("new/deep/c", None, Some("c")),
        change("a", Some(""), Some("a")),
        change("b", Some("other"), None),
    ];
    assert_eq!(writer.commit(&changes).unwrap_err().code(), "write_conflict");
    assert_eq!(writer.list("").unwrap(), ["a", "b"]);
    assert_eq!(writer.read("a").unwrap().unwrap(), b"");
    assert!(!writer.has_written());

    changes[2].before = Some(Vec::new());
    writer.commit(&changes).unwrap();
    assert_eq!(writer.list("").unwrap(), ["a", "new/"]);
    assert_eq!(writer.read("new/deep/c").unwrap().unwrap(), b"c");
}

#[test]
fn nothing_outside_the_root_is_read_or_written() {
    let sandbox = Sandbox::new("../outside/file");
    let absolute = sandbox.outer.join("outside/file");
    let mut paths = vec!["../outside/file", absolute.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside", sandbox.root.join("folder")).unwrap();
        std::os::unix::fs::symlink(&absolute, sandbox.root.join("link")).unwrap();
        paths.extend(["folder/file", "link"]);
    }
    let writer = Writer::new(&sandbox.root);
    for path in paths {
        assert!(writer.read(path).is_err(), "{path}");
        assert!(writer.commit(&[change(path, Some(""), Some("x"))]).is_err(), "{path}");
    }
    assert_eq!(fs::read(&absolute).unwrap(), b"");
}

#[test]
fn a_new_file_is_named_in_utf8() {
    let sandbox = Sandbox::new("");
    Writer::new(&sandbox.root).commit(&[change("été/café.md", None, Some("x"))]).unwrap();
    assert_eq!(fs::read(sandbox.root.join("été/café.md")).unwrap(), b"x");
}
