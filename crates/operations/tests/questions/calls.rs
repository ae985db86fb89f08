//! `refs`, `callers`, `callees` and `path`.

use crate::{Project, SHOP, WEB, rows};

#[test]
fn callers_are_an_edit_list_that_ends_with_its_doubts() {
    assert_eq!(
        Project::new(SHOP).text("callers Store.save"),
        "\
Callers of shop/store.py#Store.save
  shop/orders.py:5  place  store.save('order', force=True)
  shop/orders.py:9  place  cloud.save('copy')
  shop/store.py:25  Disk.save  super().save(item)

Possible (the name fits, but the receiver is not known)
  shop/orders.py:10  place  other.save()
"
    );
}

#[test]
fn dispatch_leaves_out_super_calls_and_other_branches() {
    let callers = Project::new(SHOP).rows("callers Disk.save", "line dispatch target/id");
    assert_eq!(callers, ["5 true shop/store.py#Store.save"]);
    let web = Project::new(WEB);
    for member in ["Square.area", "dot.area"] {
        assert_eq!(web.rows(&format!("callers {member}"), "line dispatch"), ["6 true"], "{member}");
    }
}

#[test]
fn possible_sites_are_apart_unless_asked_for() {
    let shop = Project::new(SHOP);
    let apart = shop.json("callers Disk.save");
    assert_eq!(rows(&apart["possible"], "line tier cause"), ["10 possible unknown_receiver"]);
    assert_eq!((&apart["total"], &apart["possible_total"]), (&1.into(), &1.into()));
    assert_eq!(shop.rows("callers Disk.save --possible", "line tier"), ["5 exact", "10 possible"]);
}

#[test]
fn a_construction_calls_the_class_and_its_constructor() {
    let shop = Project::new(SHOP);
    for name in ["Store", "Store.__init__"] {
        assert_eq!(shop.rows(&format!("callers {name}"), "line name kind"), ["15 Base new"]);
    }
    assert_eq!(shop.rows("callers Store.size", "line kind"), ["11 read"]);
}

#[test]
fn walks_go_as_deep_as_asked_and_survive_recursion() {
    let shop = Project::new(SHOP);
    assert_eq!(
        shop.rows("callers flush --depth 9", "depth enclosing/name"),
        ["1 save", "2 place", "3 checkout", "3 test_place"]
    );
    assert_eq!(shop.rows("callers flush --depth 2", "depth").len(), 2);
    let looped = Project::new(&[("a.py", "def a(): b()\ndef b(): a()")]);
    assert_eq!(looped.rows("callers a --depth 4000000000", "line"), ["2", "1"]);
    assert_eq!(looped.rows("callees a --depth 9", "line"), ["1", "2"]);
    assert_eq!(rows(&looped.json("path a a")["results"][0]["steps"], "to"), ["a.py#b", "a.py#a"]);
}

#[test]
fn a_site_belongs_to_the_named_symbol_around_it() {
    let project = Project::new(&[(
        "a.ts",
        "function f() {}\nf();\nconst v = [f()];\nclass A { x = f(); m() { const y = () => run(() => f()); run(() => f()); } }",
    )]);
    assert_eq!(
        project.rows("callers f", "enclosing/id"),
        ["a.ts", "a.ts#v", "a.ts#A", "a.ts#A.m.y", "a.ts#A.m"]
    );
}

#[test]
fn a_long_call_keeps_its_arguments_but_not_their_bodies() {
    let source = format!(
        "function f(a, b, c) {{}}\nf(1, function (x) {{\n{}}}, 'last');",
        "x += 1;\n".repeat(50)
    );
    assert_eq!(
        Project::new(&[("a.js", &source)]).rows("callers f", "code"),
        ["f(1, function (x) …, 'last')"]
    );
}

#[test]
fn answers_say_what_they_lack() {
    let project = Project::new(&[("a.js", "export function f() {}\nrun(f);"), ("b.js", "f();")]);
    assert_eq!(
        project.text("callers f"),
        "\
No call is bound to a.js#f.
It is used as a value at 1 site: a.js:2
Its name is written, but not bound, at 1 site: b.js:1
"
    );
}

#[test]
fn tiers_hold_past_the_point_where_all_members_are_read_at_once() {
    let methods: String = (0..300).map(|it| format!("    def m{it}(self): ...\n")).collect();
    let calls: String = (0..300).map(|it| format!("    x.m{it}(); x.n{it}()\n")).collect();
    let project = Project::new(&[("a.py", &format!("class A:\n{methods}def f(x):\n{calls}"))]);
    let health = project.json("doctor");
    assert_eq!(rows(&health["languages"], "calls/possible calls/unresolved"), ["300 300"]);
}

#[test]
fn explain_says_why() {
    let reasons = Project::new(SHOP).rows("callers Store.save --explain --possible", "reason");
    assert_eq!(
        reasons,
        [
            "`store` is a parameter of type `Store`",
            "`cloud` is a parameter of type `Cloud`",
            "`super()` leads to `Store`",
            "the type of `other` is unknown",
        ]
    );
}

#[test]
fn refs_follow_renames_and_tell_uses_apart() {
    let web = Project::new(WEB);
    assert_eq!(
        web.rows("refs twice", "file line kind"),
        [
            "app/main.ts 1 import",
            "app/main.ts 5 read",
            "app/main.ts 6 call",
            "src/index.ts 1 export",
            "src/shape.ts 10 call"
        ]
    );
    assert_eq!(web.rows("refs Shape.area", "line kind"), ["6 call", "12 fills"]);
    assert_eq!(web.rows("refs src/shape.ts", "file line"), ["src/index.ts 1", "src/index.ts 2"]);
    assert_eq!(web.rows("refs Shape --kind implements", "line"), ["8"]);
}

#[test]
fn callees_show_where_each_call_leads() {
    let shop = Project::new(SHOP);
    assert_eq!(
        shop.text("callees place"),
        "\
Calls in shop/orders.py#place
  shop/orders.py:5  store.save('order', force=True)  -> shop/store.py#Store.save
      dispatch: shop/store.py#Disk.save
  shop/orders.py:9  cloud.save('copy')  -> shop/store.py#Store.save
  shop/orders.py:11  requests.get(store.size)  [external: requests]
  shop/orders.py:11  store.size  -> shop/store.py#Store.size@get

Possible (the name fits, but the receiver is not known)
  shop/orders.py:10  other.save()
"
    );
    let construction = shop.rows("callees checkout", "target/name other_targets/0/name");
    assert_eq!(construction, ["place -", "Store __init__"]);
}

#[test]
fn path_follows_dispatch_and_turns_round() {
    let shop = Project::new(SHOP);
    assert_eq!(
        shop.text("path checkout flush"),
        "\
shop/orders.py#checkout
  shop/orders.py:15  place(Base('main'), None, None)
shop/orders.py#place
  shop/orders.py:5  store.save('order', force=True)  [dispatch from Store.save]
shop/store.py#Disk.save
  shop/store.py:26  flush()
shop/store.py#flush
"
    );
    let back = shop.json("path flush checkout");
    assert_eq!((&back["reversed"], &back["total"]), (&true.into(), &1.into()));
    assert_eq!(shop.json("path checkout test_place")["total"], 0);
}

#[test]
fn path_lists_only_the_shortest_and_needs_leave_to_guess() {
    let project = Project::new(&[(
        "a.py",
        "def a(x): b(); c(); far(); x.m()\ndef b(): d()\ndef c(): d()\ndef far(): b()\ndef d(): ...\nclass K:\n def m(self): ...",
    )]);
    assert_eq!(
        project.rows("path a d", "steps/0/to steps/1/to"),
        ["a.py#b a.py#d", "a.py#c a.py#d"]
    );
    assert!(project.text("path a K.m").contains("1 possible call"));
    assert_eq!(project.rows("path a K.m --possible", "steps/0/tier"), ["possible"]);
}

#[test]
fn path_between_files_is_a_chain_of_imports() {
    let steps = &Project::new(WEB).json("path app/main.ts src/shape.ts")["results"][0]["steps"];
    assert_eq!(
        rows(steps, "file line to"),
        ["app/main.ts 1 src/index.ts", "src/index.ts 1 src/shape.ts"]
    );
}

#[test]
fn a_function_with_thousands_of_twins_that_call_it_is_answered() {
    let project = Project::new(&[("a.py", &"def g(): g()\n".repeat(30_000))]);
    assert_eq!(project.json("callees g --limit 1")["total"], 30_000);
}

#[test]
fn a_meaning_without_callers_is_still_named() {
    let project = Project::new(&[("a.py", "def f(): ...\nf()"), ("b.py", "def f(): ...")]);
    let text = project.text("callers f");
    assert!(text.contains("\nNo caller is listed for b.py#f.\n"), "{text}");
    assert!(!Project::new(SHOP).text("callers save").contains("No caller"));
}

#[test]
fn a_path_that_is_not_found_says_where_its_end_is_handed_on() {
    let text =
        "void set(void) {}\nvoid (*table[])(void) = { set };\nvoid run(void) { table[0](); }";
    let project = Project::new(&[("a.c", text)]);
    assert!(project.text("path run set").contains("a.c#set is used as a value, as at a.c:2"));
    assert!(!project.text("path set run").contains("used as a value"));
}
