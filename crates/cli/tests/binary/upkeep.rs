//! The flags of `index`, `status` and `clean`.

use std::fs;

use crate::sandbox::{Sandbox, run};

#[test]
fn index_counts_what_it_did() {
    let sandbox = Sandbox::new();
    sandbox.run("index").answer();
    sandbox.write("pkg/app.py", "print(1)\n");
    let text = sandbox.run("index").answer();
    assert!(text.starts_with("Updated: 0 added, 1 changed, 0 removed, 4 unchanged; 1 relinked."));

    fs::rename(sandbox.path("pkg/app.py"), sandbox.path("pkg/main.py")).unwrap();
    let report = sandbox.json("index --verify");
    assert_eq!(["added", "changed", "removed", "unchanged"].map(|key| &report[key]), [1, 0, 1, 4]);
    assert!(report["relinked"].as_u64().unwrap() >= 1);
}

#[test]
fn status_check_fails_unless_the_index_is_current() {
    let sandbox = Sandbox::new();
    let statuses = || ["status", "status --check"].map(|line| sandbox.run(line).status);
    assert_eq!(statuses(), [0, 1]);
    sandbox.run("index").answer();
    assert_eq!(statuses(), [0, 0]);
    sandbox.write("pkg/mail.py", "");
    assert_eq!([statuses(), statuses()], [[0, 1]; 2]);
}

#[test]
fn clean_all_removes_every_index_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("../cache/notes-0123456789abcdef/mine.txt", "");
    sandbox.write("../cache/other/lock", "");
    for line in ["index", "--root pkg index"] {
        sandbox.run(line).answer();
    }
    let cleaned = run(sandbox.command("clean --all").current_dir("/")).answer();
    assert!(cleaned.starts_with("Removed 2 indexes"), "{cleaned}");
    assert_eq!(fs::read_dir(sandbox.path("../cache")).unwrap().count(), 2);
}

#[test]
fn a_saved_index_is_a_start_elsewhere() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    let line = "index --from ../saved --save ../saved";
    let first = here.run(line);
    assert!(first.status == 0 && first.stderr.starts_with("note: did not start from ../saved"));

    fs::copy(here.path("../saved"), there.path("../saved")).unwrap();
    there.write("pkg/mail.py", "def sent(to): ...\n");
    let report = there.json(line);
    assert!(report["cold"] == false && report["parsed"] == 1, "{report}");
    assert_eq!(there.run("export").answer(), there.cold("export"));
    assert_eq!(there.json("index --save missing/saved")["error"]["code"], "io");
    assert_eq!(there.json("index --from ../saved --force")["error"]["code"], "invalid_request");
}
