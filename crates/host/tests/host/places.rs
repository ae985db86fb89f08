//! Finding the root, and where the index goes.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use codefathom_host::{Options, Project};

use crate::sandbox::Sandbox;

fn find(named: Option<&str>, cwd: &Path) -> Result<std::path::PathBuf, &'static str> {
    let project = Project::find(named.map(Path::new), cwd, Options::default());
    project.map(|project| project.root().to_owned()).map_err(|error| error.code())
}

#[test]
fn the_root_is_the_nearest_marked_folder() {
    let sandbox = Sandbox::new(".git/HEAD a/b/c.py a/fathom.toml d/e.py");
    let root = &sandbox.root;
    assert_eq!(find(None, &root.join("a/b")), Ok(root.join("a")));
    assert_eq!(find(None, &root.join("d")), Ok(root.clone()));
    assert_eq!(find(Some("../d"), &root.join("a")), Ok(root.join("d")));
    assert_eq!(find(Some("missing"), root), Err("bad_root"));
    assert_eq!(find(Some("d/e.py"), root), Err("bad_root"));
}

#[test]
fn home_and_the_top_must_be_named() {
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    for folder in home.into_iter().chain([Path::new("/").canonicalize().unwrap()]) {
        assert_eq!(find(None, &folder), Err("root_refused"));
        assert_eq!(find(Some("."), &folder), Ok(folder));
    }
}

#[test]
fn bad_settings_stop_a_refresh_before_it_writes() {
    let sandbox = Sandbox::new("a.py");
    sandbox.write("fathom.toml", "max_files = true");
    assert_eq!(sandbox.project().refresh(false).err().unwrap().code(), "bad_settings");
    assert!(!sandbox.outer.join("cache").exists());
}

#[cfg(unix)]
#[test]
fn the_index_is_private_and_outside_the_project() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new("a.py");
    sandbox.project().refresh(false).unwrap();
    let folder = sandbox.project().status().unwrap().folder;
    assert!(folder.starts_with(sandbox.outer.join("cache")));
    for path in folder.join("index.db").ancestors().take(3) {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    assert_eq!(fs::read_dir(&sandbox.root).unwrap().count(), 1);
}

#[test]
fn a_cache_inside_the_root_is_not_indexed() {
    let mut sandbox = Sandbox::new("a.py");
    sandbox.options.cache_dir = Some("indexes".into());
    assert_eq!(sandbox.project().refresh(false).unwrap().1.added, 1);
    assert_eq!(sandbox.project().refresh(false).unwrap().1.added, 0);
}

#[test]
fn an_unwritable_cache_falls_back_and_says_so_once() {
    let sandbox = Sandbox::new("a.py ../cache");
    let project = sandbox.project();
    let notes = project.refresh(false).unwrap().1.notes;
    assert!(matches!(&notes[..], [note] if note.starts_with("cannot write to")), "{notes:?}");
    let (_, again) = project.refresh(false).unwrap();
    assert_eq!((again.unchanged, again.notes), (1, vec![]));
    assert!(project.status().unwrap().drift.is_some());
    assert_eq!(project.clean().unwrap().folders.len(), 1);
}

#[test]
fn clean_removes_this_projects_indexes_alone() {
    let mut sandbox = Sandbox::new("a/a.py b/b.py");
    let [a, b] = ["project/a", "project/b"].map(|root| {
        sandbox.root = sandbox.outer.join(root);
        sandbox.project()
    });
    for project in [&a, &b] {
        assert!(project.refresh(false).unwrap().1.cold);
    }
    let size = a.status().unwrap().size;
    assert_eq!(a.clean().unwrap().size, size);
    assert_eq!(a.clean().unwrap().folders.len(), 0);
    assert!(a.status().unwrap().drift.is_none() && b.status().unwrap().drift.is_some());
}

#[test]
fn other_builds_indexes_are_not_used_and_do_not_pile_up() {
    let sandbox = Sandbox::new("a.py");
    let project = sandbox.project();
    let folder = project.status().unwrap().folder;
    for build in ["one", "two", "three", "four"] {
        assert!(project.refresh(false).unwrap().1.cold);
        fs::rename(&folder, folder.with_file_name(build)).unwrap();
    }
    let entries = fs::read_dir(folder.parent().unwrap()).unwrap();
    assert_eq!(entries.filter(|entry| entry.as_ref().unwrap().path().is_dir()).count(), 3);
}

#[test]
fn an_index_that_is_not_used_for_a_month_goes_when_another_is_made() {
    let mut sandbox = Sandbox::new("old/a.py used/a.py recent/a.py new/a.py");
    let [old, used, recent, new] = ["old", "used", "recent", "new"].map(|root| {
        sandbox.root = sandbox.outer.join("project").join(root);
        sandbox.project()
    });
    let ages = [(&old, 31), (&used, 31), (&recent, 29)];
    ages.iter().for_each(|(project, _)| _ = project.refresh(false).unwrap());
    for (project, days) in ages {
        let lock = fs::File::open(project.status().unwrap().folder.with_file_name("lock")).unwrap();
        lock.set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
    }
    let are_kept = || [&old, &used, &recent].map(|it| it.status().unwrap().drift.is_some());
    used.refresh(false).unwrap();
    assert_eq!(are_kept(), [true; 3]);
    new.refresh(false).unwrap();
    assert_eq!(are_kept(), [false, true, true]);
}
