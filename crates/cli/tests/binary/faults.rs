//! Whatever happens to a process or its index, the next answer is right or is a clear error.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Instant,
};

use fastrand::Rng;

use crate::sandbox::{Sandbox, run};

const MODULES: usize = 20;

fn with_modules() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_chain(MODULES, 0);
    sandbox
}

#[test]
fn a_kill_at_any_moment_leaves_nothing_wrong() {
    let (sandbox, mut random) = (with_modules(), Rng::with_seed(4));
    let exports = [0, 1].map(|version| {
        sandbox.write_chain(MODULES, version);
        sandbox.cold("export")
    });
    assert_ne!(exports[0], exports[1]);
    let start = Instant::now();
    sandbox.run("index --save ../saved").answer();
    let (whole_run, mut killed) = (start.elapsed(), 0);
    for round in 0..24 {
        sandbox.write_chain(MODULES, round % 2);
        let line = random.choice(["index", "index", "index --force", "index --from ../saved"]);
        let mut child = sandbox.command(line.unwrap()).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(whole_run.mul_f64(random.f64()));
        child.kill().unwrap();
        let status = child.wait().unwrap();
        assert!(!matches!(status.code(), Some(2 | 101)), "round {round}: {status}");
        killed += usize::from(!status.success());
        let next = sandbox.run("export");
        assert_eq!(next.stderr, "", "round {round}: a kill does no damage");
        assert!(next.answer() == exports[round % 2], "round {round}");
    }
    assert!(killed > 0);
}

#[test]
fn sixteen_at_once_all_give_the_right_answer() {
    let sandbox = with_modules();
    for (version, others) in
        [&["index"][..], &["status", "index --verify"], &["index --force", "clean"]]
            .into_iter()
            .enumerate()
    {
        sandbox.write_chain(MODULES, version);
        let (sandbox, expected) = (&sandbox, &sandbox.cold("export"));
        thread::scope(|scope| {
            for &other in others.iter().cycle().take(8) {
                scope.spawn(move || sandbox.run(other).answer());
                scope.spawn(move || assert!(sandbox.run("export").answer() == *expected));
            }
        });
    }
}

#[test]
fn a_second_writer_waits_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run("index").answer();
    let lock = File::open(sandbox.index_folder().with_file_name("lock")).unwrap();
    lock.lock().unwrap();
    let mut command = sandbox.command("index");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.starts_with("note: waiting for another fathom"), "{said}");
    assert_eq!(child.try_wait().unwrap(), None);
    lock.unlock().unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_scribbled_or_truncated_index_gives_the_right_answer() {
    let (sandbox, mut random) = (with_modules(), Rng::with_seed(7));
    let questions = ["callers send", "export --out ../graph", "show pkg/m3.py#f2", "refs f1"];
    let ask = |line| {
        _ = fs::remove_file(sandbox.path("../graph"));
        let run = sandbox.run(line);
        let is_rebuilt = run.stderr.contains("the index is damaged");
        (
            run.answer() + &fs::read_to_string(sandbox.path("../graph")).unwrap_or_default(),
            is_rebuilt,
        )
    };
    let expected = questions.map(|line| ask(line).0);
    let (database, mut rebuilt) = (sandbox.index_folder().join("index.db"), 0);
    let whole = fs::read(&database).unwrap();
    // Most of a small database is empty.
    let in_use: Vec<_> = (0..whole.len()).filter(|&at| whole[at] != 0).collect();
    for round in 0..40 {
        let mut bytes = whole.clone();
        let at = in_use[random.usize(..if round % 5 == 0 { 200 } else { in_use.len() })];
        match random.u8(..4) {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << random.u8(..8),
            _ => random.fill(&mut bytes[at..(at + 64).min(whole.len())]),
        }
        for log in ["db-wal", "db-shm"] {
            _ = fs::remove_file(database.with_extension(log));
        }
        fs::write(&database, bytes).unwrap();
        let (answer, is_rebuilt) = ask(questions[round % 4]);
        assert!(answer == expected[round % 4], "round {round}");
        rebuilt += usize::from(is_rebuilt);
    }
    assert!(rebuilt >= 10, "{rebuilt}");
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_a_clear_error_and_does_no_harm() {
    let sandbox = with_modules();
    for (version, blocks) in [0, 100, 70, 0].into_iter().enumerate() {
        sandbox.write_chain(MODULES, version);
        if version == 1 {
            sandbox.run("clean").answer();
        }
        let mut limited = std::process::Command::new("sh");
        limited.arg("-c").arg(format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" export"));
        limited.arg(env!("CARGO_BIN_EXE_fathom")).current_dir(sandbox.path(""));
        let failed = run(limited.env("FATHOM_CACHE_DIR", sandbox.path("../cache")));
        assert!(failed.status == 2 && failed.stdout.is_empty(), "{}", failed.stderr);
        assert!(failed.stderr.contains("the disk is full"), "{}", failed.stderr);
        assert!(sandbox.run("export").answer() == sandbox.cold("export"));
    }
}

#[test]
fn files_that_keep_changing_give_a_true_answer_or_a_clear_error() {
    let sandbox = Sandbox::new();
    let versions = ["from .mail import send\nsend(1)\n", "from .mail import send\n\n\nsend(22)\n"];
    let mut states = vec![sandbox.run("callers send").answer()];
    for text in versions {
        sandbox.write("pkg/busy.py", text);
        states.push(sandbox.run("callers send").answer());
    }
    let is_done = AtomicBool::new(false);
    let runs: Vec<_> = thread::scope(|scope| {
        scope.spawn(|| {
            for text in versions.iter().cycle().take_while(|_| !is_done.load(Relaxed)) {
                _ = fs::remove_file(sandbox.path("pkg/busy.py"));
                sandbox.write("../next", text);
                fs::rename(sandbox.path("../next"), sandbox.path("pkg/busy.py")).unwrap();
                thread::sleep(std::time::Duration::from_millis(3));
            }
        });
        // The writer must be stopped even if a run panics.
        let runs = scope.spawn(|| (0..12).map(|_| sandbox.run("callers send")).collect()).join();
        is_done.store(true, Relaxed);
        runs.unwrap()
    });
    for run in runs {
        let is_clear = run.status == 2 && run.stderr.contains("pkg/busy.py changed while");
        assert!(is_clear || run.status == 0 && states.contains(&run.stdout), "{run:?}");
    }
    assert_eq!(sandbox.run("export").answer(), sandbox.cold("export"));
}

#[test]
fn nothing_is_written_into_the_project() {
    let sandbox = Sandbox::new();
    let times = || {
        ["", "pkg", "pkg/app.py"].map(|path| sandbox.path(path).metadata().unwrap().modified().ok())
    };
    let before = times();
    for line in ["callers send", "index --verify", "status", "export", "clean"] {
        sandbox.run(line).answer();
    }
    assert_eq!(times(), before);
}
