//! Members that a change demands of subtypes, or hides from their users.

use super::*;

#[test]
fn typescript_lets_an_implementation_take_fewer_parameters() {
    let app = "import { Store } from './a';\nimport { Base } from 'library';\n\
               class Memory implements Store { get(key: string) {} }\n\
               abstract class Half implements Store { get() {} }\n\
               class Remote extends Base implements Store {}\n\
               class Stub implements Partial<Store> {}\n";
    let files = &[("a.ts", "export interface Store { get(key: string): void; }\n"), ("b.ts", app)];
    assert_eq!(after_edit(files, "void;", "void; put(): void;"), ["b.ts 3 unimplemented put"]);
    assert_eq!(after_edit(files, "void;", "void; put?(): void;"), NONE);
    assert_eq!(after_edit(files, "key: string", "key: string, fresh: boolean"), NONE);
    assert_eq!(after_edit(files, "key: string", ""), ["b.ts 3 unimplemented get"]);
}

#[test]
fn java_counts_parameters_and_inherited_members() {
    let app = "class Memory implements Store { public void get(int key) {} }\n\
               class Base { public void get(int key) {} public void put() {} }\n\
               class Disk extends Base implements Store {}\n";
    let files = &[("Store.java", "interface Store { void get(int key); }\n"), ("App.java", app)];
    assert_eq!(after_edit(files, ";", "; void put();"), ["App.java 1 unimplemented put"]);
    assert_eq!(after_edit(files, ";", "; default void put() {} String toString();"), NONE);
    assert_eq!(
        after_edit(files, "int key", "int key, int age"),
        ["App.java 1 unimplemented get", "App.java 3 unimplemented get"]
    );
}

#[test]
fn a_member_with_a_body_demands_nothing() {
    let app = "class Memory : IStore { void IStore.Get(int key) {} }\n";
    let files = &[("A.cs", "interface IStore { void Get(int key); }\n"), ("B.cs", app)];
    assert_eq!(after_edit(files, ";", "; int Size { get; }"), ["B.cs 1 unimplemented Size"]);
    assert_eq!(after_edit(files, ";", "; int Size => 1; void Put() {}"), NONE);
    assert_eq!(after_edit(files, "key", "name"), NONE);

    let app = "mod a;\nstruct Memory;\nimpl a::Store for Memory { fn get(&self) {} }\n\
               struct Disk;\nimpl a::Store for Disk { forward!(); }\n";
    let files = &[("src/a.rs", "pub trait Store { fn get(&self); }\n"), ("src/lib.rs", app)];
    assert_eq!(after_edit(files, ";", "; fn put(&self);"), ["src/lib.rs 2 unimplemented put"]);
    assert_eq!(after_edit(files, ";", "; fn put(&self) {}"), NONE);
    assert_eq!(after_edit(files, ";", "; with_body! { fn put(&self); }"), NONE);
}

#[test]
fn go_holds_only_the_types_that_are_used_as_the_interface() {
    let app = "package a\ntype Memory struct{}\ntype Disk struct{}\ntype Chance struct{}\n\
               type Wrapper struct{ Store }\n\
               func (Memory) Get() {}\nfunc (*Disk) Get() {}\nfunc (Chance) Get() {}\n\
               var _ Store = (*Memory)(nil)\nvar _ Store = Wrapper{}\n\
               func Open() Store { return &Disk{} }\n";
    let files = &[("a.go", "package a\ntype Store interface{ Get() }\n"), ("b.go", app)];
    assert_eq!(
        after_edit(files, "Get()", "Get(key string)"),
        ["b.go 2 unimplemented Get", "b.go 3 unimplemented Get"]
    );
}

#[test]
fn go_holds_the_types_of_an_aligned_block() {
    let app = "package a\ntype Disk struct{}\nfunc (Disk) Get() {}\n\
               var (\n\t_ Store       = Disk{}\n\t_ interface{} = 1\n)\n";
    let files = &[("a.go", "package a\ntype Store interface{ Get() }\n"), ("b.go", app)];
    assert_eq!(after_edit(files, "Get()", "Get(key string)"), ["b.go 2 unimplemented Get"]);
}

#[test]
fn python_holds_only_the_classes_that_are_constructed() {
    let library = "from abc import ABC, abstractmethod\nclass Store(ABC):\n    size = 1\n";
    let app = "from a import Store\nclass Memory(Store): ...\nclass Half(Store): ...\nMemory()\n";
    let files = &[("a.py", library), ("b.py", app)];
    let demand = "@abstractmethod\n    def put(self): ...";
    assert_eq!(after_edit(files, "size = 1", demand), ["b.py 2 unimplemented put"]);
    assert_eq!(after_edit(files, "(ABC):\n    size = 1", &format!(":\n    {demand}")), NONE);
}

#[test]
fn a_hidden_member_breaks_those_who_may_not_see_it() {
    let files = &[
        (
            "a/Box.java",
            "package a;\npublic class Box { public void put() {} void own() { put(); } }\n",
        ),
        ("test/a/Near.java", "package a;\nclass Near { void run(Box it) { it.put(); } }\n"),
        ("b/Far.java", "package b;\nclass Far { void run(a.Box it) { it.put(); } }\n"),
        ("b/Heir.java", "package b;\nclass Heir extends a.Box { void run() { put(); } }\n"),
    ];
    let [far, heir, near] =
        ["b/Far", "b/Heir", "test/a/Near"].map(|it| format!("{it}.java 2 hidden put"));
    assert_eq!(after_edit(files, "public void", "protected void"), [&*far]);
    assert_eq!(after_edit(files, "public void", "void"), [&*far, &heir]);
    assert_eq!(after_edit(files, "public void", "private void"), [far, heir, near]);

    let app = "import { Box } from './a';\nnew Box().put();\nnew Box()['put']();\n";
    let files = &[("a.ts", "export class Box { put() {} }\n"), ("b.ts", app)];
    assert_eq!(after_edit(files, "put", "private put"), ["b.ts 2 hidden put"]);
}

#[test]
fn a_rust_module_sees_what_is_private_around_it() {
    let files = &[
        ("src/a.rs", "mod inner;\npub fn f() {}\n"),
        ("src/a/inner.rs", "fn g() { super::f() }\n"),
        ("src/lib.rs", "mod a;\nfn g() { a::f() }\n"),
    ];
    assert_eq!(after_edit(files, "pub fn", "fn"), ["src/lib.rs 2 hidden f"]);
    assert_eq!(after_edit(files, "pub fn", "pub(crate) fn"), NONE);
}

#[test]
fn cpp_holds_only_the_classes_that_are_constructed() {
    let app = "#include \"a.hpp\"\nstruct Memory : Store { void get(int key) {} };\n\
               struct Half : Store {};\nstruct Whole : Half { Whole() : Half() {} };\n\
               Store* open() { return new Memory(); }\n";
    let files = &[("a.hpp", "struct Store { virtual void get(int key) = 0; };\n"), ("b.cpp", app)];
    assert_eq!(after_edit(files, "int key", "int key, int age"), ["b.cpp 2 unimplemented get"]);
    assert_eq!(after_edit(files, "= 0;", "= 0; virtual void put() {}"), NONE);
}

#[test]
fn an_implementation_that_changes_is_held_to_its_interface() {
    let app = "package a\ntype Disk struct{}\nfunc (Disk) Get() {}\nvar _ Store = Disk{}\n";
    let files = &[("b.go", app), ("a.go", "package a\ntype Store interface{ Get() }\n")];
    for now in ["func (Disk) Get(key string) {}", "func (Disk) Fetch() {}", ""] {
        assert_eq!(after_edit(files, "func (Disk) Get() {}", now), ["b.go 2 unimplemented Get"]);
    }
    assert_eq!(after_edit(files, "(Disk) Get", "(disk Disk) Get"), NONE);

    let app = "import { Store } from './a';\nclass Disk implements Store { get() {} }\n";
    let files = &[("b.ts", app), ("a.ts", "export interface Store { get(): void; }\n")];
    assert_eq!(after_edit(files, "get()", "get(key: string)"), ["b.ts 2 unimplemented get"]);
    assert_eq!(after_edit(files, "get()", "get(key?: string)"), NONE);
}

#[test]
fn what_is_marked_as_an_override_needs_a_member_above_it() {
    let base = ("Base.java", "class Base { void get(int key) {} void put(int a, int b) {} }\n");
    let heir = ("Disk.java", "class Disk extends Base {\n@Override void get(int key) {} }\n");
    let orphan = ["Disk.java 2 overrides_nothing get"];
    assert_eq!(after_edit(&[heir, base], "int key", "int key, int age"), orphan);
    assert_eq!(after_edit(&[base, heir], "int key", ""), orphan);
    assert_eq!(after_edit(&[base, heir], "void get(int key) {}", ""), orphan);
    assert_eq!(after_edit(&[heir, base], "int key", "int name"), NONE);
    assert_eq!(after_edit(&[heir, base], "@Override void get(int key)", "void get()"), NONE);
    assert_eq!(after_edit(&[heir, base], "get(int key)", "put(int a, int b)"), NONE);

    let base = ("Base.java", "class Base extends some.Library { void get(int key) {} }\n");
    assert_eq!(after_edit(&[base, heir], "void get(int key) {}", ""), NONE);
}

#[test]
fn an_override_that_is_left_as_it_was_does_not_excuse_a_call_of_its_base() {
    let base = "abstract class Base { abstract void get(int key);\nvoid run() { get(1); } }\n";
    let files =
        &[("Base.java", base), ("Disk.java", "class Disk extends Base { void get(int key) {} }")];
    assert_eq!(
        after_edit(files, "int key", "int key, int age"),
        ["Base.java 2 signature get", "Disk.java 1 unimplemented get"]
    );
}

#[test]
fn a_definition_is_held_to_its_prototype() {
    let source = ("a.c", "#include \"a.h\"\nint get(int key) { return 1; }\n");
    let files = &[source, ("a.h", "\n\nint get(int key);\n")];
    assert_eq!(after_edit(files, "int key", "int key, int age"), ["a.h 3 signature get"]);
    assert_eq!(after_edit(files, "int key", "int name"), NONE);
    assert_eq!(after_edit(&[source, ("a.h", "int get();\n")], "int key", "int key, int age"), NONE);
}

#[test]
fn a_macro_that_another_exports_is_not_hidden() {
    let own = "#[macro_export]\nmacro_rules! pick { () => {} }\n";
    let files = &[("src/a.rs", own), ("src/lib.rs", "mod a;\nfn f() { crate::pick!(); }\n")];
    assert_eq!(after_edit(files, own, "exported! { macro_rules! pick { () => {} } }\n"), NONE);
}

#[test]
fn a_getter_still_overrides_what_has_become_a_property_in_kotlin() {
    let sandbox = repository(&[
        ("Store.java", "interface Store { int getSize(); }\n"),
        (
            "Disk.java",
            "class Disk implements Store { @Override public int getSize() { return 1; } }",
        ),
    ]);
    fs::remove_file(sandbox.path("Store.java")).unwrap();
    sandbox.write("Store.kt", "interface Store {\n  val size: Int\n}\n");
    assert_eq!(broken(&sandbox), NONE);
}
