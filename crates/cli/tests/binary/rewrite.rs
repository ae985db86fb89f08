//! `rewrite`, against the real grep, rg and git. A missing one fails these tests.

use std::{collections::BTreeSet, env, fs, os::unix::fs::symlink, path::Path, process::Command};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, run};

const TEXT: &str = r#"send(to)
resend Send SEND send_all
  send-it a.b axb a|b a+b aab ab b
(a) {a} a{2} [a] a^b a$b a*b a?b back\slash it's "so"
-v --flag 12 2026 x=1
send

	tab end
"#;

/// A repository with a file of each kind that the tools treat differently.
struct Tree(Sandbox);

impl Tree {
    fn new() -> Self {
        let tree = Self(Sandbox::new());
        let tracked = [
            "src/a.py",
            "src/b.ts",
            "src/lib/c.py",
            "src/lib/c_test.py",
            "src/.dot.py",
            "lib/d.rs",
            "docs/a b.md",
            ".github/ci.yml",
            "scratch/forced.py",
            "rgless/e.py",
            "odd.py/f.txt",
            "node_modules/m/index.js",
            "Cargo.lock",
            ".env",
            "-dash/g.py",
        ];
        tracked.iter().for_each(|file| tree.0.write(file, TEXT));
        tree.0.write(".ignore", "rgless/\n");
        symlink("../scratch/ignored.py", tree.0.path("src/link.py")).unwrap();
        symlink("src", tree.0.path("alias")).unwrap();
        tree.shell("", "git init -q . && git add -Af").answer();
        ["src/new[1].py", "fresh/h.py", "scratch/ignored.py"]
            .iter()
            .for_each(|it| tree.0.write(it, TEXT));
        tree
    }

    fn command(&self, folder: &str, program: &str) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_fathom")).parent().unwrap().to_owned();
        let path = env::var_os("PATH").unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.0.path(folder)).env_clear().env("HOME", self.0.path("../home"));
        command.env(
            "PATH",
            env::join_paths([own].into_iter().chain(env::split_paths(&path))).unwrap(),
        );
        command.env("LC_ALL", "C.UTF-8").env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    fn shell(&self, folder: &str, line: &str) -> Run {
        run(self.command(folder, "sh").args(["-c", line]))
    }

    fn rewrite(&self, folder: &str, line: &str) -> Run {
        run(self.command(folder, "fathom").args(["rewrite", line]))
    }

    /// Why `line` is not rewritten.
    #[track_caller]
    fn doubt(&self, line: &str) -> String {
        let quiet = self.rewrite("", line);
        assert_eq!((quiet.status, &*quiet.stdout, &*quiet.stderr), (1, "", ""), "{line}");
        run(self.command("", "fathom").args(["--json", "rewrite", line])).stdout
    }

    fn indexed(&self) -> BTreeSet<String> {
        let files = self.0.json("files")["results"].as_array().unwrap().clone();
        files.iter().map(|it| it["file"].as_str().unwrap().to_owned()).collect()
    }

    /// Compares the lines that both find, or the files or counts. Returns how many there are, or
    /// none if `line` is not rewritten.
    fn compare(&self, folder: &str, line: &str, indexed: &BTreeSet<String>) -> Option<usize> {
        let done = self.rewrite(folder, line);
        assert!(done.status < 2, "{line}: {done:?}");
        let rewritten = Some(done).filter(|it| it.status == 0)?.stdout;
        let real = self.shell(folder, line);
        assert!(real.status < 2, "{line}: {real:?}");
        let root = self.0.path("").canonicalize().unwrap();
        let mut theirs = BTreeSet::new();
        for found in real.stdout.lines().filter(|&it| it != "--") {
            // A line of context has dashes where a match has colons.
            let splits = found.match_indices([':', '-']).map(|(at, _)| at).chain([found.len()]);
            let mut splits = splits.map(|at| (root.join(folder).join(&found[..at]), &found[at..]));
            let (place, rest) = splits.find(|(place, _)| place.is_file()).unwrap();
            let place =
                place.parent().unwrap().canonicalize().unwrap().join(place.file_name().unwrap());
            let file = place.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
            let number = rest.split([':', '-']).nth(1).map(|it| it.parse::<u64>().unwrap());
            if indexed.contains(&file) && number != Some(0) {
                theirs.insert((file, number));
            }
        }

        let answer = self.shell(folder, &rewritten.replacen("fathom", "fathom --json", 1));
        assert!(answer.status < 2, "{line} became {rewritten}: {answer:?}");
        let mut ours = BTreeSet::new();
        for result in
            serde_json::from_str::<Value>(&answer.stdout).unwrap()["results"].as_array().unwrap()
        {
            let file = result["file"].as_str().unwrap();
            let own = if result["text"].is_null() { &result["count"] } else { &result["line"] };
            let around = ["before", "after"].map(|it| result[it].as_array()).into_iter().flatten();
            let numbers = around.flatten().map(|it| &it["line"]).chain([own]);
            ours.extend(numbers.map(|number| (file.to_owned(), number.as_u64())));
        }
        assert_eq!(ours, theirs, "{line} became {rewritten}");
        Some(ours.len())
    }

    #[track_caller]
    fn assert_same(&self, folder: &str, lines: &str) {
        let indexed = self.indexed();
        for line in lines.trim().lines().map(str::trim) {
            assert!(self.compare(folder, line, &indexed) > Some(0), "{line}: {}", self.doubt(line));
        }
    }
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn grep_finds_the_same_lines() {
    Tree::new().assert_same(
        "",
        r#"
        grep -rn send
        grep -rn 'send(' . --color=auto -sI
        grep -rni "SEND\|tab" src lib/ ./docs
        grep -rnw send --include=*.py --include '*.ts' --exclude='*_test.py' --exclude-dir=lib .
        grep --recursive --line-number --exclude-dir=.git --exclude 'a*' --regexp=-v -e 2026
        grep -rnH -- --flag 'docs/a b.md' ./-dash
        grep -rnxv send src
        grep -Rn send src
        grep -rl send
        grep -rc send src
        grep -rn -C1 2026 src
        grep -rn -A 2 -B1 2026 src
        grep -rnF 'a.b' src
        fgrep -rn "back\\slash it's \"so\"" src
        grep -rn '^\(re\)\?send$' src
        grep -rnG 'a+b\|a{2}\|a^b\|a$b' src
        grep -rn '\<a\{2\}b\>' src
        grep -rn "[]\[]a[][]" src
        grep -rn '^' src
        egrep -rn '^[[:space:]]+[a-z]{3,}\b' src
        grep -rnE "(a\|b|x=[0-9])$" src
        grep -rnE '\w+\s\S+\W[^a-z ]' src
        grep -rn send\ Send src
        "#,
    );
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn ripgrep_finds_the_same_lines() {
    Tree::new().assert_same(
        "",
        r#"
        rg -n send
        rg -n --hidden --no-heading --color never send
        rg -n send .github rgless src/.dot.py
        rg -nS send src
        rg -nS Send src
        rg -n -i -s SEND src
        rg -nw -e send -e '\d{4}' -t py -trust
        rg -n send -g '*.py' -g '!*_test.py'
        rg -n send --glob='src/**/*.{ts,py}' --glob '!lib'
        rg -nxv send src
        rg -nF 'a|b' src
        rg -n '(?i)^\s+TAB|\p{Lu}{4}' -C1 src
        rg -l send
        rg -c send
        "#,
    );
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn git_grep_finds_the_same_lines() {
    Tree::new().assert_same(
        "",
        r#"
        git grep -n send
        git --no-pager grep -ni 'SEND\|tab' src
        git grep -nE '^(re)?send$' -- src lib
        git grep -nwE 'send|tab' -- '*.py' '*.md'
        git grep -n send -- 'src/*.py'
        git grep -nvF -e a.b -e send src
        git grep -n -A1 '[0-9]\{4\}' src
        git grep -l send
        git grep -c send
        "#,
    );
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn paths_start_at_the_current_folder() {
    let tree = Tree::new();
    for tool in ["grep -rn", "rg -n", "git grep -n"] {
        let absolute = tree.0.path("docs").canonicalize().unwrap();
        for paths in ["", "lib", "../lib .", "..", absolute.to_str().unwrap()] {
            tree.assert_same("src", &format!("{tool} send {paths}"));
        }
    }
    tree.assert_same("src", "git grep -n send -- '*.py'\nrg -n send -g 'lib/*'");
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn random_patterns_find_the_same_lines_or_are_left_alone() {
    let (tree, mut random) = (Tree::new(), fastrand::Rng::with_seed(6));
    let mut text = String::new();
    for _ in 0..300 {
        text.extend(
            (0..random.usize(..6)).filter_map(|_| {
                random.choice(br"aaabbB -_.*+?|(){}[]^$\1").map(|&it| char::from(it))
            }),
        );
        text.push('\n');
    }
    tree.0.write("docs/a b.md", &text);
    let parts = r"a a a b b B - . . * * + ? | ( ) ^ $ { } {1,2} \{2\} \( \) \| \+ \? \. \* \$ \\ \[ \b \< \> \w \W \s [ab] [^a] []a] [a-] [\b] [a-b] [[:upper:]] [[:punct:]] [ ] (a|b) \(ab\)";
    let (parts, indexed, mut rewritten) = (Vec::from_iter(parts.split(' ')), tree.indexed(), 0);
    for _ in 0..300 {
        let pattern: String =
            (0..random.usize(1..5)).map(|_| parts[random.usize(..parts.len())]).collect();
        let tool = random.choice(["grep -rn", "grep -rnE", "git grep -n", "git grep -nE"]).unwrap();
        let flag = random.choice(["", "", "", "i", "w", "x", "v"]).unwrap();
        let line = format!("{tool}{flag} -e '{pattern}' docs");
        rewritten += usize::from(tree.compare("", &line, &indexed).is_some());
    }
    assert!(rewritten > 120, "{rewritten}");
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn a_file_that_is_read_differently_is_a_doubt_only_where_that_shows() {
    let tree = Tree::new();
    for (content, same, different) in [
        (&b"one\r\ntwo\r\n"[..], "grep -rn 'o.*e'", "grep -rn 'one$'"),
        (b"one\r\ntwo\r\n", "rg -n '^two'", "rg -nx one"),
        (b"one\rtwo\n", "grep -rn one", "grep -rn two"),
        (b"\xEF\xBB\xBFone\n", "rg -n '^one'", "grep -rn '^one'"),
        ("café one\n".as_bytes(), "grep -rn 'café.*one'", "grep -rn 'caf. '"),
        ("café one\n".as_bytes(), "grep -rnw one", "grep -rn 'caf[a-z]'"),
        (b"one\ncaf\xE9\n", "rg -n one", "rg -n café"),
    ] {
        fs::write(tree.0.path("docs/odd.txt"), content).unwrap();
        tree.assert_same("", &format!("{same} docs"));
        assert!(tree.doubt(&format!("{different} docs")).contains("docs/odd.txt"), "{different}");
    }
}

#[test]
fn any_doubt_prints_nothing() {
    let tree = Tree::new();
    tree.0.write("src/stub.pyi", TEXT);
    for (reason, lines) in [
        (
            "is not grep",
            &["", "ls", "git log", "LC_ALL=C grep -r a", "git -C src grep a", "-r"][..],
        ),
        (
            "shell syntax",
            &["rg a | head", "rg a >x", "rg a; ls", "rg a\nls", "rg $A", "rg \"$(ls)\""],
        ),
        (
            "shell syntax",
            &["rg a src/*", "rg a ~", "rg a #b", "rg \"`ls`\"", "rg a {b,c}", "rg a &"],
        ),
        ("not closed", &["rg 'a"]),
        ("control character", &["grep -r 'a\nb'"]),
        (
            "no counterpart",
            &["grep -rP a", "grep -ro a", "rg -u a", "rg -r b a", "rg -h", "rg -L a"],
        ),
        ("no counterpart", &["git grep --cached a", "git grep -e a --and -e b", "rg --files"]),
        ("not recursive", &["grep a src/a.py", "grep a"]),
        ("overrule", &["grep -rlc a", "rg -wx a", "rg -A1 -C2 a"]),
        (
            "is not indexed",
            &["rg a node_modules", "rg a src Cargo.lock", "grep -r a .env", "rg a .."],
        ),
        (
            "is not indexed",
            &["rg a alias", "rg a alias/lib", "rg a -", "rg a a.py", "git grep a HEAD"],
        ),
        ("no indexed file", &["grep -r a --include=*.lock", "git grep a fresh"]),
        ("revision", &["git grep a src -- lib"]),
        ("magic", &["git grep a -- ':!src'", "git grep a -- ':!*.py'"]),
        ("translate", &[r"grep -r '\(a\)\1'", r"grep -rE '\d'", "grep -rE 'a+?'", "grep -r '*a'"]),
        (
            "translate",
            &["grep -r '[:alpha:]'", "grep -r '[A-z]'", "grep -rE 'a{'", "grep -rE '(|a)'"],
        ),
        ("cannot use", &["rg '(?=a)'", r"rg 'a\nb'"]),
        ("git's -w", &["git grep -w 'a.*b'"]),
        ("versions of rg", &["rg -t py a", "rg -t ada a"]),
        ("named path", &["grep -r a lib --exclude-dir=lib", "grep -r a src/a.py --include=*.ts"]),
    ] {
        for line in lines {
            let doubt = tree.doubt(line);
            assert!(doubt.contains(reason), "{line}: {doubt}");
        }
    }
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn settings_that_change_a_commands_meaning_are_a_doubt() {
    let tree = Tree::new();
    let mut command = tree.command("", "fathom");
    assert_eq!(run(command.args(["rewrite", "rg a"]).env("RIPGREP_CONFIG_PATH", "rc")).status, 1);
    tree.0.write("../home/.gitconfig", "[include]\n\tpath = more\n");
    tree.0.write("../home/more", "[grep]\n\tpatternType = perl\n");
    assert!(tree.doubt("git grep 'a|b'").contains("patterntype"));
    tree.assert_same("", "git grep -nE 'a|b'");

    tree.0.write("../home/.config/git/ignore", "*.ts\n");
    tree.assert_same("", "rg -n send");
    tree.0.write("fathom.toml", "broken");
    assert!(tree.doubt("rg send").contains("fathom.toml:1"));
}

#[test]
#[ignore = "needs GNU grep and ripgrep; CI runs it"]
fn it_makes_no_index_and_its_command_is_not_paged() {
    let tree = Tree::new();
    let line = tree.rewrite("", r"grep -rn 'send(\|tab' --include=*.py src").answer();
    let flags = "--include '*.py' --exclude /src/link.py --limit 0";
    assert_eq!(line, format!("fathom grep {flags} -e 'send\\(|tab' src\n"));
    assert!(!tree.0.path("../home").exists());

    tree.0.write("docs/many.txt", &"send\n".repeat(500));
    assert!(tree.compare("", "rg -n send docs", &tree.indexed()) > Some(500));
}
