//! The library, used from outside.

use std::fs;

use codefathom::{Callers, Error, Export, Find, Index, Kind, Live, Options, Project, Show};

#[test]
fn walks_indexes_and_answers() -> Result<(), Box<dyn std::error::Error>> {
    let (root, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    fs::write(root.path().join(".fathomignore"), "old.py\n")?;
    fs::write(root.path().join("old.py"), "")?;
    fs::write(root.path().join("a.py"), "def f(): ...\nclass F: ...\nf()\n")?;
    let project =
        Project::open_with(root.path(), Options::new().cache_dir(cache.path()).threads(1))?;

    let walked = project.walk()?;
    let outcomes: Vec<_> = walked.iter().map(|entry| (&*entry.file, entry.indexed)).collect();
    assert_eq!(outcomes, [(".fathomignore", true), ("a.py", true), ("old.py", false)]);
    assert_eq!(project.why("old.py")?, walked[2]);
    assert!(!project.status()?.indexed);

    let index = project.index()?;
    assert_eq!(index.callers(&Callers::new("f"))?.list.results[0].line, 3);
    let mut classes = Find::new("f");
    classes.kind = vec![Kind::Class];
    assert_eq!(index.find(&classes)?.results[0].symbol.id, "a.py#F");
    assert_eq!(index.show(&Show::new("g")).unwrap_err().code, "unknown_symbol");
    let mut records = Vec::new();
    index.export(&Export::default(), &mut records)?;
    assert!(String::from_utf8(records)?.contains(r#""id":"a.py#F""#));

    let later = project.index()?;
    assert_eq!(later.refresh().parsed, 0);
    fs::write(root.path().join("a.py"), "")?;
    assert_eq!(later.show(&Show::new("f")).unwrap_err().code, "file_changed");
    Ok(())
}

#[test]
fn a_saved_index_spares_another_cache_the_parsing() {
    let [root, one, other] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    fs::write(root.path().join("a.py"), "def f(): ...\nf()\n").unwrap();
    let open = |cache| Project::open_with(root.path(), Options::new().cache_dir(cache)).unwrap();
    let saved = one.path().join("saved");
    assert_eq!(open(one.path()).save(&saved).unwrap().refresh().parsed, 1);

    let index = open(other.path()).index_from(&saved).unwrap();
    assert_eq!(index.refresh().parsed, 0);
    assert_eq!(index.callers(&Callers::new("f")).unwrap().list.results[0].line, 2);
}

#[test]
fn can_be_shared_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Project, Index, Live, Options, Error)>();
}
