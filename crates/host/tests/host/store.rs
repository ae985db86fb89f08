//! The index on disk: updates, damage and several users at once.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use codefathom_host::{Error, Phase, Project, Start};
use codefathom_index::{Snapshot, Term};
use codefathom_model::{FileId, Key};

use crate::sandbox::Sandbox;

const A: FileId = FileId::new(0);

fn database(project: &Project) -> Result<PathBuf, Error> {
    Ok(project.status()?.folder.join("index.db"))
}

#[test]
fn status_tells_the_drift_that_a_refresh_then_mends() {
    let sandbox = Sandbox::new("a.py b.py c.py");
    let project = sandbox.project();
    assert_eq!(project.status().unwrap().drift, None);
    assert!(!sandbox.outer.join("cache").exists());
    project.refresh(false).unwrap();

    sandbox.write("a.py", "x = 1");
    sandbox.write("b.py", "");
    fs::rename(sandbox.root.join("c.py"), sandbox.root.join("d.py")).unwrap();
    let drift = project.status().unwrap().drift.unwrap();
    assert_eq!([drift.changed, drift.removed, drift.added], [["a.py"], ["c.py"], ["d.py"]]);

    let (_, report) = project.refresh(false).unwrap();
    assert_eq!([report.added, report.changed, report.removed, report.unchanged], [1; 4]);
    assert_eq!(report.parsed, [A, FileId::new(2)]);
    assert!(project.status().unwrap().drift.unwrap().is_current());
    assert_eq!(project.refresh(true).unwrap().1.parsed.len(), 3);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let sandbox = Sandbox::new("");
    sandbox.write("a.py", "x = 1");
    let file = fs::File::options().write(true).open(sandbox.root.join("a.py")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    sandbox.settle();
    let (before, _) = sandbox.project().refresh(false).unwrap();
    sandbox.write("a.py", "y = 1");
    file.set_modified(modified).unwrap();
    sandbox.settle();
    assert_eq!(before.text(A).unwrap_err().code(), "file_changed");
    let (after, report) = sandbox.project().refresh(false).unwrap();
    assert_eq!((report.changed, &*after.text(A).unwrap()), (1, "y = 1"));
}

#[test]
fn a_snapshot_outlives_updates_rebuilds_and_cleaning() {
    let sandbox = Sandbox::new("");
    let project = sandbox.project();
    let mut snapshots = Vec::new();
    for (name, force) in [("one", false), ("two", false), ("three", true), ("four", false)] {
        sandbox.write("a.py", format!("def {name}(): pass"));
        project.refresh(force).unwrap();
        // This one has decoded nothing yet.
        snapshots.push((name, project.refresh(false).unwrap().0));
    }
    project.clean().unwrap();
    for (name, snapshot) in snapshots {
        assert_eq!(snapshot.files_with(Term::Declares(Key::of(name))).unwrap(), [A], "{name}");
    }
}

#[test]
fn writers_wait_for_each_other() {
    let sandbox = Sandbox::new("a.py b.py");
    let added: usize = thread::scope(|scope| {
        let refresh = || sandbox.project().refresh(false).unwrap().1.added;
        [(); 6].map(|()| scope.spawn(refresh)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(added, 2);
}

#[test]
fn a_damaged_database_is_rebuilt() {
    let sandbox = Sandbox::new("a.py");
    let project = sandbox.project();
    project.refresh(false).unwrap();
    let path = database(&project).unwrap();
    let whole = fs::read(&path).unwrap();
    let mut misnamed = whole.clone();
    misnamed[whole.windows(4).position(|window| window == b"a.py").unwrap()] = b'b';
    for damaged in [&[][..], &[b'x'; 5000], &whole[..whole.len() / 2], &misnamed] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(project.status().unwrap().drift, None);
        let (_, report) = project.refresh(false).unwrap();
        assert!(report.cold && report.notes[0].starts_with("the index is damaged"), "{report:?}");
    }
}

#[test]
fn a_build_that_was_cut_short_is_not_called_damage() {
    let sandbox = Sandbox::new("a.py");
    sandbox.write("fathom.toml", "max_files = 1");
    assert_eq!(sandbox.project().refresh(false).err().unwrap().code(), "too_many_files");
    sandbox.write("fathom.toml", "");
    let (_, report) = sandbox.project().refresh(false).unwrap();
    assert_eq!((report.cold, report.notes), (true, vec![]));
}

#[test]
fn a_damaged_row_fails_one_question_and_is_then_rebuilt() {
    let sandbox = Sandbox::new("a.py b.py");
    let project = sandbox.project();
    let damage = || {
        let connection = rusqlite::Connection::open(database(&project).unwrap()).unwrap();
        connection.execute("UPDATE outlines SET bytes = x'00'", []).unwrap();
    };
    project.refresh(false).unwrap();
    damage();
    assert_eq!(project.refresh(false).unwrap().0.outline(A).unwrap_err().code(), "index_damaged");
    assert!(project.refresh(false).unwrap().1.cold);

    damage();
    sandbox.write("c.py", "import a");
    let (snapshot, report) = project.refresh(false).unwrap();
    assert!(report.cold, "damage that linking meets is mended in the same refresh");
    assert!(snapshot.files().iter().all(|file| file.has_facts()));
}

#[test]
fn damage_that_a_draft_meets_is_rebuilt() {
    let sandbox = Sandbox::new("a.py");
    let project = sandbox.project();
    project.refresh(false).unwrap();
    for table in ["outlines", "bodies"] {
        let connection = rusqlite::Connection::open(database(&project).unwrap()).unwrap();
        connection.execute(&format!("UPDATE {table} SET bytes = x'00'"), []).unwrap();
        drop(connection);
        let draft = project.refresh(false).unwrap().0.draft(&[(A, "x = 1".as_bytes())]);
        assert_eq!(draft.err().unwrap().code(), "index_damaged", "{table}");
        assert!(project.refresh(false).unwrap().1.cold, "{table}");
    }
}

#[test]
fn progress_counts_each_phase_to_its_end() {
    let mut sandbox = Sandbox::new("a.py b.py README.txt");
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    sandbox.options.threads = Some(1);
    sandbox.options.progress = Some(Arc::new(move |progress| {
        log.lock().unwrap().push((progress.phase, progress.done, progress.total));
    }));
    sandbox.project().refresh(false).unwrap();
    let expected = [Phase::Parse, Phase::Link].map(|phase| [(phase, 1, 2), (phase, 2, 2)]);
    assert_eq!(*seen.lock().unwrap(), expected.concat());
}

#[test]
fn verifying_or_starting_from_a_file_trusts_no_stamp() {
    let mut sandbox = Sandbox::new("a.py b.py");
    let read = Arc::new(Mutex::new(0));
    let count = Arc::clone(&read);
    sandbox.options.progress = Some(Arc::new(move |progress| {
        *count.lock().unwrap() += usize::from(progress.phase == Phase::Parse);
    }));
    // Newer files have no stamp.
    thread::sleep(Duration::from_millis(2100));
    let (project, file) = (sandbox.project(), sandbox.outer.join("saved"));
    project.save(Start::Stored, &file).unwrap();
    let reads = [Start::Stored, Start::Verified, Start::Stored, Start::File(&file), Start::Stored]
        .map(|start| {
            *read.lock().unwrap() = 0;
            assert_eq!(project.refresh_from(start).unwrap().1.parsed, []);
            *read.lock().unwrap()
        });
    assert_eq!(reads, [0, 2, 0, 2, 0]);
}

#[test]
fn a_file_that_vanishes_before_it_is_read_is_not_listed() {
    let mut sandbox = Sandbox::new("b.py");
    sandbox.write("a.py", "read_first = 1");
    let doomed = sandbox.root.join("b.py");
    sandbox.options.threads = Some(1);
    sandbox.options.progress = Some(Arc::new(move |_| _ = fs::remove_file(&doomed)));
    let (snapshot, report) = sandbox.project().refresh(false).unwrap();
    assert_eq!((snapshot.files().len(), report.cold, report.skipped), (1, true, 0));
}

#[test]
fn a_file_that_never_holds_still_is_an_error() {
    let mut sandbox = Sandbox::new("b.py");
    sandbox.write("a.py", "read_first = 1\n".repeat(100));
    let restless = fs::File::options().append(true).open(sandbox.root.join("b.py")).unwrap();
    sandbox.options.threads = Some(1);
    sandbox.options.progress = Some(Arc::new(move |_| (&restless).write_all(b"\n").unwrap()));
    let error = sandbox.project().refresh(false).err().unwrap();
    assert_eq!(error.to_string(), "b.py changed while it was being read");
}
