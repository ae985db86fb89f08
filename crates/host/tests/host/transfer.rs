//! Starting from another index: a sibling worktree's, or a saved one.

use std::fs;

use codefathom_host::Start;
use codefathom_index::{Snapshot, Term};
use codefathom_model::Key;

use crate::sandbox::Sandbox;

#[test]
fn a_new_worktree_starts_from_its_sibling_and_answers_for_itself() {
    for folder in ["", "app"] {
        let mut sandbox = Sandbox::new("app/a.py app/b.py app/c.py");
        sandbox.write("app/a.py", "def old(): ...");
        sandbox.commit("");
        sandbox.git("", "worktree add ../second");
        sandbox.git("", "worktree add ../third");
        sandbox.write("../second/app/a.py", "def new(): ...");
        let [first, second, third] = ["project", "second", "third"].map(|top| {
            sandbox.root = sandbox.outer.join(top).join(folder);
            sandbox.project()
        });
        assert!(third.refresh(false).unwrap().1.cold);

        for (project, parsed, name) in [(&first, 0, "old"), (&second, 1, "new"), (&third, 0, "old")]
        {
            let (index, report) = project.refresh(false).unwrap();
            assert_eq!((report.cold, report.parsed.len()), (false, parsed), "{folder} {name}");
            assert_eq!(index.files_with(Term::Declares(Key::of(name))).unwrap().len(), 1);
        }
    }
}

#[test]
fn a_damaged_sibling_costs_only_time() {
    let mut sandbox = Sandbox::new("a.py");
    sandbox.commit("");
    sandbox.git("", "worktree add ../second");
    sandbox.project().refresh(false).unwrap();
    fs::write(sandbox.project().status().unwrap().folder.join("index.db"), [7; 9000]).unwrap();
    sandbox.root = sandbox.outer.join("second");
    assert!(sandbox.project().refresh(false).unwrap().1.cold);
}

#[test]
fn a_saved_index_that_cannot_be_used_gives_a_note_and_a_cold_build() {
    let sandbox = Sandbox::new("a.py b.py");
    let (project, file) = (sandbox.project(), sandbox.outer.join("saved"));
    project.save(Start::Stored, &file).unwrap();
    let whole = fs::read(&file).unwrap();
    let altered = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let start_from = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let (_, report) = project.refresh_from(Start::File(&file)).unwrap();
        (report.cold, report.parsed.len(), report.notes.concat())
    };
    assert_eq!(start_from(&whole), (false, 0, String::new()));

    let mut cases = vec![
        (b"def f(): return 1".to_vec(), "it is not a saved index"),
        (altered(20), "another build of fathom saved it"),
        (whole[..whole.len() - 1].to_vec(), "it is cut short"),
        (altered(whole.len() - 1), "it fails its checksum"),
    ];
    for at in (0..whole.len()).step_by(whole.len() / 16) {
        cases.extend([(altered(at), ""), (whole[..at].to_vec(), "it is cut short")]);
    }
    for (bytes, cause) in cases {
        let (cold, parsed, note) = start_from(&bytes);
        assert!(cold && parsed == 2, "{note}");
        assert!(note.starts_with("did not start from") && note.ends_with(cause), "{note}");
    }
}
