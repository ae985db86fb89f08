//! The references that a change breaks, and those that it only seems to.

use super::*;

/// A library with `send` and `other`, and an app that calls `send` on its last line.
struct Project {
    files: Files<'static>,
    library: &'static str,
    app: &'static str,
    /// The whole declaration of `send`.
    send: &'static str,
    /// The end of its parameters, and the same with one more that is required.
    parameters: [&'static str; 2],
    /// Where the library moves.
    moved: &'static str,
    /// Both files as another formatter would write them.
    reformatted: Files<'static>,
}

const TYPESCRIPT: Project = Project {
    files: &[
        (
            "src/mail.ts",
            "export function send(to: string) { return to + 'a'; }\n\
             export const other = x => [x, 'it\\'s'];\nexport class Box { a = 1; b() {} }\n",
        ),
        ("src/app.ts", "import { send } from './mail';\nexport const main = () => send('ada');\n"),
    ],
    library: "src/mail.ts",
    app: "src/app.ts",
    send: "export function send(to: string) { return to + 'a'; }",
    parameters: ["to: string)", "to: string, cc: string)"],
    moved: "src/post/mail.ts",
    reformatted: &[
        (
            "src/mail.ts",
            "/** Sends. */\nexport function send(\n  to: string,\n) {\n  return (\n    to + \"a\"\n  )\n}\n\
             export const other = (x) => [\n  x, // why\n  \"it's\",\n]\n\
             export class Box {\n  a = 1\n  b() {}\n}\n",
        ),
        (
            "src/app.ts",
            "import {\n  send,\n} from \"./mail\"\n\nexport const main = () =>\n  send(\"ada\")\n",
        ),
    ],
};

const PYTHON: Project = Project {
    files: &[
        ("shop/__init__.py", ""),
        (
            "shop/mail.py",
            "def send(to):\n  return to + 'a'\ndef other(a, b):\n  if (a and b):\n    return a, b\n\
             class Box: pass\n",
        ),
        ("shop/app.py", "from shop.mail import send, other\ndef main():\n  send('ada')\n"),
    ],
    library: "shop/mail.py",
    app: "shop/app.py",
    send: "def send(to):\n  return to + 'a'",
    parameters: ["(to)", "(to, cc)"],
    moved: "shop/post.py",
    reformatted: &[
        (
            "shop/mail.py",
            "def send(\n    to,\n):\n    \"\"\"Sends.\"\"\"\n    return (\n        to\n        + \"a\"\n    )\n\n\n\
             def other(a, b):\n    if a and \\\n      b:  # why\n        return (a, b)\n\n\nclass Box:\n    pass\n",
        ),
        (
            "shop/app.py",
            "from shop.mail import (\n    other,\n    send,\n)\n\n\ndef main():\n    send(\"ada\")\n",
        ),
    ],
};

const GO: Project = Project {
    files: &[
        ("go.mod", "module example.com/shop\n"),
        (
            "mail/mail.go",
            "package mail\nfunc Send(to string) string { return to }\n\
             func Other() []int { a := 1; return []int{a, 2} }\ntype Box struct{ A int; B int }\n",
        ),
        (
            "main.go",
            "package main\nimport \"example.com/shop/mail\"\nfunc main() { mail.Send(\"ada\") }\n",
        ),
    ],
    library: "mail/mail.go",
    app: "main.go",
    send: "func Send(to string) string { return to }",
    parameters: ["to string)", "to string, cc string)"],
    moved: "post/mail.go",
    reformatted: &[
        (
            "mail/mail.go",
            "package mail\n\n// Send sends.\nfunc Send(\n\tto string,\n) string {\n\treturn to\n}\n\n\
             func Other() []int {\n\ta := 1\n\treturn []int{\n\t\ta,\n\t\t2,\n\t}\n}\n\n\
             type Box struct {\n\tA int\n\tB int\n}\n",
        ),
        (
            "main.go",
            "package main\n\nimport (\n\t\"example.com/shop/mail\"\n)\n\nfunc main() {\n\tmail.Send(\"ada\")\n}\n",
        ),
    ],
};

const JAVA: Project = Project {
    files: &[
        (
            "src/shop/mail/Mail.java",
            "package shop.mail;\npublic class Mail {\npublic static void send(String to) {}\n\
             int[] other() { return new int[] {1, 2}; }\nenum Box { A, B }\n}\n",
        ),
        (
            "src/shop/App.java",
            "package shop;\nimport shop.mail.Mail;\nclass App { void run() { Mail.send(\"ada\"); } }\n",
        ),
    ],
    library: "src/shop/mail/Mail.java",
    app: "src/shop/App.java",
    send: "public static void send(String to) {}",
    parameters: ["String to)", "String to, String cc)"],
    moved: "src/shop/post/Mail.java",
    reformatted: &[(
        "src/shop/mail/Mail.java",
        "package shop.mail;\n\n/** Mail. */\npublic class Mail\n{\n  public static void send( String to )\n  {\n  }\n\n  \
         int[] other()\n  {\n    return new int[] { 1, 2, };\n  }\n\n  enum Box\n  {\n    A,\n    B,\n  }\n}\n",
    )],
};

const PROJECTS: [Project; 4] = [TYPESCRIPT, PYTHON, GO, JAVA];

impl Project {
    /// Where the app calls `send`.
    fn call(&self) -> String {
        let text = self.files.iter().find(|it| it.0 == self.app).unwrap().1;
        format!("{} {}", self.app, text.lines().count())
    }
}

#[test]
fn a_removed_function_breaks_its_callers() {
    for project in PROJECTS {
        let sandbox = repository(project.files);
        replace(&sandbox, project.library, project.send, "");
        let review = sandbox.json("review");
        let sites = listed(&review, "broken", "file line cause");
        assert_eq!(sites.last(), Some(&format!("{} removed", project.call())), "{review}");
        assert_eq!(
            listed(&review, "symbols", "change file"),
            [format!("removed {}", project.library)]
        );
        assert_eq!(sandbox.run("review --fail-on high").status, 1);
        assert_eq!(sandbox.run("review").status, 0);
    }
}

#[test]
fn a_moved_file_breaks_its_importers() {
    for project in PROJECTS {
        let sandbox = repository(project.files);
        move_file(&sandbox, project.library, project.moved);
        if project.moved.ends_with(".java") {
            replace(&sandbox, project.moved, "package shop.mail", "package shop.post");
        }
        let review = sandbox.json("review");
        let sites = listed(&review, "broken", "file cause now/file");
        assert_eq!(sites, [format!("{} moved {}", project.app, project.moved)], "{review}");
        assert_eq!(files(&sandbox, ""), [format!("moved {} {}", project.moved, project.library)]);
        assert_eq!(listed(&review, "symbols", "id"), NONE);
    }
}

#[test]
fn a_new_required_parameter_breaks_untouched_callers() {
    for project in PROJECTS {
        let sandbox = repository(project.files);
        replace(&sandbox, project.library, project.parameters[0], project.parameters[1]);
        let review = sandbox.json("review");
        let sites = listed(&review, "broken", "file line cause");
        assert_eq!(sites, [format!("{} signature", project.call())], "{review}");
        assert!(review["broken"][0]["message"].as_str().unwrap().contains("`cc`"), "{review}");
        assert_eq!(listed(&review, "symbols", "change"), ["signature"]);

        replace(
            &sandbox,
            project.app,
            "ada",
            if project.app.ends_with(['s', 'y']) { "a', 'b" } else { "a\", \"b" },
        );
        assert_eq!(broken(&sandbox), NONE);
    }
}

#[test]
fn a_pure_reformat_is_quiet() {
    for project in PROJECTS {
        let sandbox = repository(project.files);
        write(&sandbox, project.reformatted);
        let review = sandbox.json("review");
        assert_eq!(listed(&review, "symbols", "change id"), NONE);
        assert_eq!(
            listed(&review, "files", "change"),
            vec!["reformatted"; project.reformatted.len()],
            "{review}"
        );
        assert_eq!(review["risk"], Value::Null);
        assert_eq!(sandbox.run("review --fail-on low").status, 0);
    }
}

#[test]
fn python_arguments_are_matched_as_python_does() {
    let library =
        "class Box:\n    def __init__(self, size): ...\n    def put(self, item, top=False): ...\n";
    let app =
        "from box import Box\nbox = Box(1)\nbox.put(1, top=True)\nBox.put(box, 1)\nbox.put(*[1])\n";
    let files = &[("box.py", library), ("app.py", app)];
    assert_eq!(after_edit(files, "size)", "size, lid)"), ["app.py 2 signature Box"]);
    assert_eq!(after_edit(files, "top=False", "first=False"), ["app.py 3 signature put"]);
    assert_eq!(after_edit(files, "top=False", "top"), ["app.py 4 signature put"]);
    assert_eq!(after_edit(files, "top=False", "*, top=False, deep=0"), NONE);
    assert_eq!(after_edit(files, "top=False", "**options"), NONE);
    assert_eq!(
        after_edit(files, "def put(self, item", "@inject\n    def put(self, db, item"),
        NONE
    );
    assert_eq!(
        after_edit(files, "def put(", "def store("),
        ["app.py 3 renamed put", "app.py 4 renamed put", "app.py 5 renamed put"]
    );
}

#[test]
fn what_was_already_broken_or_is_allowed_to_fail_does_not_count() {
    let app = "import mail\nmail.gone()\nmail.send()\ntry:\n    from mail import other\n\
               except ImportError:\n    pass\nif hasattr(mail, 'other'):\n    mail.other()\n";
    let files = &[("mail.py", "def send(to): ...\ndef other(): ...\n"), ("app.py", app)];
    assert_eq!(after_edit(files, "(to): ...\ndef other(): ...", "(to, cc): ..."), NONE);
}

#[test]
fn a_member_that_is_still_inherited_or_overloaded_is_not_broken() {
    let library = "class Base { void put(int a) {} }\nclass Box extends Base {\n\
                   void put(int a) {}\nvoid add(int a) {}\nvoid add() {}\npublic String toString() { return null; }\n}\n";
    let app = "class App { void run(Box box) {\nbox.put(1);\nbox.add(1);\nbox.toString();\n} }\n";
    let files = &[("Box.java", library), ("App.java", app)];
    assert_eq!(after_edit(files, "\nvoid put(int a) {}", ""), NONE);
    assert_eq!(after_edit(files, "\nvoid put(int a) {}", "\nvoid put(int a, int b) {}"), NONE);
    assert_eq!(after_edit(files, "public String toString() { return null; }", ""), NONE);
    assert_eq!(after_edit(files, "void add(int a) {}", "void add(int... a) {}"), NONE);
    assert_eq!(after_edit(files, "void add(int a) {}", ""), ["App.java 3 signature add"]);
    assert_eq!(
        after_edit(files, "void add(int a) {}", "void add(int a, int b) {}"),
        ["App.java 3 signature add"]
    );
}

#[test]
fn a_java_class_is_missed_without_an_import() {
    let library = "class Box { }\nclass Lid { Lid(int a) {} }\nclass Record {}\n";
    let app = "class App { void run(Record it) {\nnew Box();\nnew Lid(1);\n} }\n";
    let files = &[("Box.java", library), ("App.java", app)];
    assert_eq!(after_edit(files, "class Box { }", ""), ["App.java 2 removed Box"]);
    assert_eq!(after_edit(files, "class Record {}", ""), NONE);
    assert_eq!(after_edit(files, "{ }", "{ Box(int a) {} }"), ["App.java 2 signature Box"]);
    assert_eq!(after_edit(files, "int a", "int a, int b"), ["App.java 3 signature Lid"]);
}

#[test]
fn javascript_takes_any_number_of_arguments() {
    let files = &[
        ("a.js", "export function send(to) {}\nexport {};\n"),
        ("b.js", "import { send } from './a.js';\nsend(1);\n"),
    ];
    assert_eq!(after_edit(files, "(to)", "(to, cc)"), NONE);
    assert_eq!(
        after_edit(files, "export function", "function"),
        ["b.js 1 out_of_reach send", "b.js 2 out_of_reach send"]
    );
}

#[test]
fn a_dropped_import_breaks_its_own_file() {
    let files = &[("app.py", "from mail import send\nsend()\n"), ("mail.py", "def send(): ...\n")];
    assert_eq!(after_edit(files, "from mail import send\n", ""), ["app.py 1 out_of_reach send"]);
}

#[test]
fn a_removed_module_is_not_taken_for_a_library_unless_one_is_declared() {
    let sandbox =
        repository(&[("six.py", "def text(): ...\n"), ("app.py", "import six\nsix.text()\n")]);
    fs::remove_file(sandbox.path("six.py")).unwrap();
    assert_eq!(broken(&sandbox), ["app.py 1 removed six"]);
    sandbox.write("requirements.txt", "six\n");
    assert_eq!(broken(&sandbox), NONE);
}

#[test]
fn a_syntax_error_does_not_make_symbols_vanish() {
    let sandbox = repository(PYTHON.files);
    replace(&sandbox, PYTHON.library, "def send(to):", "def (:");
    let review = sandbox.json("review");
    assert_eq!((&review["unread"][0], &review["risk"]), (&PYTHON.library.into(), &"medium".into()));
    assert_eq!(listed(&review, "symbols", "id"), NONE);
    assert_eq!(listed(&review, "broken", "name"), NONE);
}

#[test]
fn arguments_that_the_language_accepts_are_not_broken() {
    let library = "export function done(a: number) {}\nexport const run = (a: number) => 1;\n";
    let app = "import { done, run } from './a';\ndone(1);\nrun(1);\n";
    let files = &[("a.ts", library), ("b.ts", app)];
    assert_eq!(after_edit(files, "done(a: number", "done(a: number, b: void"), NONE);
    assert_eq!(after_edit(files, "run = (a: number)", "run: (a: number) => number = ()"), NONE);
    assert_eq!(after_edit(files, "run = (a: number)", "run = ()"), ["b.ts 3 signature run"]);

    let files =
        &[("a.c", "int f(int a) { return 1; }\n"), ("b.c", "int g(void) { return f(1); }\n")];
    assert_eq!(after_edit(files, "int a", ""), NONE);
    assert_eq!(after_edit(files, "int a", "void"), ["b.c 1 signature f"]);

    let app = "class B { void Run(A a) { a.Go(1); } }\n";
    let files = &[("A.cs", "class A { public void Go(int a) {} }\n"), ("B.cs", app)];
    assert_eq!(after_edit(files, "int a", "int a, [Optional] int b"), NONE);
}

#[test]
fn a_name_that_is_now_made_at_run_time_or_by_a_macro_is_not_broken() {
    let library = "def send(): ...\nclass Box:\n    def __init__(self):\n        self.size = 1\n";
    let files = &[("a.py", library), ("b.py", "from a import send, Box\nsend()\nBox().size\n")];
    assert_eq!(after_edit(files, "send(): ...", "__getattr__(name): return name"), NONE);
    assert_eq!(after_edit(files, "self.size = 1", "setattr(self, 'size', 1)"), NONE);
    assert_eq!(after_edit(files, "self.size = 1", "pass"), ["b.py 3 removed size"]);

    let files = &[("src/a.rs", "pub fn f() {}\n"), ("src/lib.rs", "mod a;\nfn g() { a::f() }\n")];
    assert_eq!(after_edit(files, "pub fn f() {}", "make!(f);"), NONE);
    assert_eq!(after_edit(files, "pub fn f() {}", "make!(g);"), ["src/lib.rs 2 removed f"]);
    let files = &[files[0], ("src/lib.rs", "mod a;\nuse a::f;\n")];
    assert_eq!(after_edit(files, "pub fn f() {}", "make!(f);"), NONE);
}

#[test]
fn a_csharp_class_is_missed_unless_a_library_comes_in_its_place() {
    let app = "using System;\nclass B { object Make() => new Box(); }\n";
    let sandbox = repository(&[("A.cs", "class Box {}\nclass Lid {}\n"), ("B.cs", app)]);
    replace(&sandbox, "A.cs", "class Box {}", "");
    assert_eq!(broken(&sandbox), ["B.cs 2 removed Box"]);
    replace(&sandbox, "B.cs", "using System;", "using System;\nusing Boxes;");
    assert_eq!(broken(&sandbox), NONE);
}

#[test]
fn a_budget_shortens_the_lists() {
    let sandbox = repository(&[("a.py", "x = 1\n")]);
    sandbox
        .write("a.py", &String::from_iter((0..30).map(|it| format!("def f{it}(): return {it}\n"))));
    let (all, few) = (sandbox.json("review"), sandbox.json("review --budget 600"));
    assert_eq!(few["totals"], all["totals"]);
    assert!(all.to_string().len() > 2400 && few.to_string().len() <= 2400, "{few}");
}

#[test]
fn a_name_is_not_missed_between_two_files_that_only_look_like_c() {
    let (header, user) = ("int url;\n", "#include \"a.h\"\nint f(void) { return url; }\n");
    let [odd_header, odd_user] = [header, user].map(|it| format!("{it}@interface A : B\n@end\n"));
    assert_eq!(
        after_edit(&[("a.h", &odd_header), ("b.h", user)], header, ""),
        ["b.h 2 removed url"]
    );
    assert_eq!(after_edit(&[("a.h", &odd_header), ("b.h", &odd_user)], header, ""), NONE);
}

#[test]
fn a_new_signature_that_seems_to_break_nothing_says_what_was_not_checked() {
    let sandbox = repository(&[("a.go", "package a\nfunc f() {}\nfunc g() { f() }\n")]);
    replace(&sandbox, "a.go", "func f() {}", "func f() { g() }");
    assert!(!sandbox.run("review").answer().contains("need a compiler"));
    replace(&sandbox, "a.go", "func f() {", "func f() (int, error) {");
    assert!(sandbox.run("review").answer().contains("need a compiler"));
}
