//! Overloads, and symbols whose places and members lie in several files.

use crate::{Project, rows};

const JAVA: &[(&str, &str)] = &[(
    "Brush.java",
    "class Brush {
  void dab() {}
  void dab(final String name, @Deprecated int size) {}
  void dab(java.util.Map<String, int[]> all, long... rest) {}
  void mix(Red red) {}
  void mix(Blue blue) {}
  void paint() { dab(); dab(\"a\", 1); mix(gone()); }
}
class Red { Red(int shade) {} }
class Blue {}
class Roller extends Brush { void dab() {} }",
)];

const RUST: &[(&str, &str)] = &[
    ("Cargo.toml", "[package]\nname = \"a\"\nedition = \"2021\""),
    (
        "src/lib.rs",
        "mod more;
pub struct Str { len: usize }
pub trait Show { fn show(&self); }
impl Str { pub fn len(&self) -> usize { self.len } }
enum Tone { Loud(u8) }
fn shout() { Tone::Loud(1); }",
    ),
    (
        "src/more.rs",
        "use crate::{Show, Str};
impl From<String> for Str { fn from(_: String) -> Self { loop {} } }
impl From<u8> for Str { fn from(_: u8) -> Self { loop {} } }
impl Show for Str { fn show(&self) {} }",
    ),
];

const CPP: &[(&str, &str)] = &[
    (
        "api.h",
        "#pragma once
class Base { public: virtual void put(int key) = 0; };
class Db : public Base {
 public:
  void put(int key) override;
 private:
  // Writes all out.
  void flush(const char* why = 0);
};",
    ),
    (
        "db.cc",
        "#include \"api.h\"\nvoid Db::put(int k) { flush(); }\nvoid Db::flush(const char* why) {}",
    ),
];

#[test]
fn each_overload_is_a_symbol() {
    let java = Project::new(JAVA);
    let ids = ["()", "(String,int)", "(java.util.Map<String,int[]>,long...)"];
    let ids = ids.map(|types| format!("Brush.java#Brush.dab{types}"));
    let all = java.error("show Brush.dab").candidates;
    assert_eq!(all.into_iter().map(|it| it.id).collect::<Vec<_>>(), ids);
    for id in &ids {
        assert_eq!(java.json(&format!("show {id}"))["id"], **id);
    }
    assert_eq!(java.rows("callers Brush.dab(String,int)", "code"), ["dab(\"a\", 1)"]);
    assert_eq!(java.json("show Roller.dab(String,int)")["id"], ids[1]);
}

#[test]
fn a_type_hides_its_constructors() {
    let java = Project::new(JAVA);
    for (name, kind) in [("Red", "class"), ("Red.Red", "constructor"), ("Red(int)", "constructor")]
    {
        assert_eq!(java.json(&format!("show {name}"))["kind"], kind);
    }
}

#[test]
fn a_dotted_namespace_is_outlined_once() {
    let csharp = Project::new(&[("A.cs", "namespace A.B { class C {} }")]);
    assert_eq!(csharp.rows("outline A.cs", "id depth"), ["A.cs#A.B 1", "A.cs#A.B.C 2"]);
}

#[test]
fn a_call_that_fits_several_overloads_is_possible_for_each() {
    for name in ["mix(Red)", "mix(Blue)"] {
        let answer = Project::new(JAVA).json(&format!("callers {name}"));
        assert_eq!(rows(&answer["possible"], "line cause"), ["7 unknown_overload"]);
    }
}

#[test]
fn the_members_of_blocks_belong_to_the_type() {
    let rust = Project::new(RUST);
    assert_eq!(
        rows(&rust.json("show Str")["members"], "id"),
        [
            "src/lib.rs#Str.len@field",
            "src/lib.rs#Str.len",
            "src/more.rs#Str.from@From<String>",
            "src/more.rs#Str.from@From<u8>",
            "src/more.rs#Str.show@Show",
        ]
    );
    assert_eq!(rust.json("show Str::from@From<u8>")["line"], 3);
    assert_eq!(rust.error("show Str.from@From").candidates.len(), 2);
    assert_eq!(rust.rows("hierarchy Str", "id relation"), ["src/lib.rs#Show implements"]);
    assert_eq!(rust.rows("hierarchy Show", "id kind"), ["src/lib.rs#Str struct"]);
    assert_eq!(rust.rows("outline more.rs --limit 2", "kind depth"), ["extension 1", "method 2"]);
    assert_eq!(
        rust.json("hierarchy crate::Str")["notes"][0],
        "Str has the supertypes `From<String>`, `From<u8>`, from std."
    );
    assert_eq!(rust.rows("callees shout", "kind"), ["new"]);
}

#[test]
fn a_receiver_makes_a_member_and_no_block() {
    let go = Project::new(&[
        ("go.mod", "module a"),
        ("a.go", "package a\ntype Pen struct{}\ntype Drawer interface{ Draw() }"),
        ("b.go", "package a\nfunc (p *Pen) Draw() {}"),
    ]);
    assert_eq!(go.rows("outline b.go", "id depth"), ["b.go#Pen.Draw 1"]);
    assert_eq!(rows(&go.json("show Pen")["members"], "id"), ["b.go#Pen.Draw"]);
    assert_eq!(go.rows("hierarchy Drawer", "id"), ["a.go#Pen"]);
}

#[test]
fn a_prototype_and_its_definition_are_one_symbol() {
    let cpp = Project::new(CPP);
    assert_eq!(cpp.rows("find flush", "id"), ["db.cc#Db.flush(const char*)"]);
    let flush = cpp.json("show api.h:8");
    assert_eq!(rows(&flush["places"], "file line"), ["db.cc 3", "api.h 8"]);
    assert_eq!([&flush["visibility"], &flush["doc"]], ["private", "Writes all out."]);
    assert_eq!(cpp.rows("callees api.h#Db.put(int)", "file name"), ["db.cc flush"]);
    assert_eq!(cpp.rows("hierarchy Base.put", "id"), ["db.cc#Db.put(int)"]);
    assert_eq!(cpp.rows("hierarchy Db.put --lang cpp", "id"), ["api.h#Base.put(int)"]);
}

#[test]
fn the_parts_of_a_partial_type_are_one_symbol() {
    let csharp = Project::new(&[
        ("A.cs", "partial class Doc { void Read(string s) {} void Read<T>(string s) {} }"),
        ("B.cs", "interface ISaved {}\npartial class Doc : ISaved { void Save(ref int n) {} }"),
    ]);
    let doc = csharp.json("show Doc");
    assert_eq!(rows(&doc["places"], "file"), ["A.cs", "B.cs"]);
    assert_eq!(
        rows(&doc["members"], "id"),
        ["A.cs#Doc.Read(string)", "A.cs#Doc.Read<T>(string)", "B.cs#Doc.Save(ref int)"]
    );
    assert_eq!(csharp.rows("hierarchy Doc", "id"), ["B.cs#ISaved"]);
    assert_eq!(csharp.rows("hierarchy ISaved", "id"), ["A.cs#Doc"]);
}
