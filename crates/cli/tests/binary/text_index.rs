//! The text index on disk: whatever its history, a search gives what a cold one gives.

use std::{fs, path::PathBuf, thread, time::Duration};

use fastrand::Rng;

use crate::sandbox::{Sandbox, run};

const SEARCH: &str = "search sending mail f3 parcel lettr_box --explain --limit 0";

fn volumes(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = fs::read_dir(sandbox.index_folder().join("shelf")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn scores_after_edits_are_those_of_a_cold_index() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(5));
    sandbox.write_chain(70, 0);
    let words = ["send", "mail", "parcel", "letter_box", "other", "sending"];
    for step in 0..30 {
        let path =
            format!("pkg/m{}.{}", random.u8(1..20), random.choice(["py", "py", "md"]).unwrap());
        let [a, b] = [(); 2].map(|()| random.choice(words).unwrap());
        match random.u8(0..4) {
            0 => _ = fs::remove_file(sandbox.path(&path)),
            1 => _ = fs::rename(sandbox.path(&path), sandbox.path(&path.replace("/m", "/parcel"))),
            _ => sandbox.write(&path, &format!("# {a}\ndef {b}():\n    return '{a} {step}'\n")),
        }
        let answer = sandbox.run(SEARCH).answer();
        assert!(step % 5 != 4 || answer == sandbox.cold(SEARCH), "step {step}");
    }
    assert!(volumes(&sandbox).len() <= 14, "small segments pile up");
}

#[test]
fn a_file_that_is_not_code_is_kept_once_it_has_settled_and_read_again_when_it_changes() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("search stamps")["total"], 0);
    let without = volumes(&sandbox);
    sandbox.write("guide.txt", "# Stamps\n");
    thread::sleep(Duration::from_millis(2100));
    assert_eq!(sandbox.json("search stamps")["total"], 1);
    let before = volumes(&sandbox);
    assert_ne!(before, without);
    assert_eq!(sandbox.json("search stamps")["total"], 1);
    assert_eq!(volumes(&sandbox), before);
    sandbox.write("guide.txt", "# Scales\n");
    assert_eq!(
        ["stamps", "scales"].map(|it| sandbox.json(&format!("search {it}"))["total"].clone()),
        [0, 1]
    );
}

#[test]
fn a_damaged_segment_is_made_again() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(6));
    let expected = sandbox.cold(SEARCH);
    for round in 0..20 {
        assert!(sandbox.run(SEARCH).answer() == expected, "round {round}");
        for path in volumes(&sandbox) {
            let mut bytes = fs::read(&path).unwrap();
            let at = random.usize(..bytes.len());
            match round % 4 {
                0 => bytes.truncate(at),
                _ => bytes[at..].iter_mut().take(24).for_each(|byte| *byte = random.u8(..)),
            }
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn searches_at_once_agree_while_the_index_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write_chain(70, 0);
    let expected = sandbox.cold(SEARCH);
    thread::scope(|scope| {
        for other in ["index --force", "clean"].repeat(3) {
            scope.spawn(|| assert!(sandbox.run(SEARCH).answer() == expected));
            scope.spawn(|| sandbox.run(other).answer());
        }
    });
}

#[test]
fn a_pasted_query_may_start_with_a_dash() {
    let sandbox = Sandbox::new();
    for (command, query) in [("search", "- send fails"), ("explore", "--send the mail")] {
        let answer = run(sandbox.command(command).args([query, "--json"])).answer();
        assert!(answer.contains("pkg/mail.py#send"), "{answer}");
    }
    assert_eq!(sandbox.run("search --limt 3 send").status, 2);
}
