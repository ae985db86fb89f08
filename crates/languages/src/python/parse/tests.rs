use crate::repair::tests::inventory::Inventory;

#[track_caller]
fn check(text: &str, summary: &str) {
    let inventory = Inventory::of("a.py", text);
    assert_eq!(inventory.summary(), summary, "in\n{text}");
    assert!(inventory.error_count > 0, "in\n{text}");
}

#[test]
fn a_half_typed_statement_costs_only_itself() {
    for half in
        ["a.", "x =", "x = [1,", "x = {(", "s = 'abc", "s = '''abc", "s = f'{a", "if a", "é = ¬"]
    {
        let text = format!(
            "class A:\n    def f(self):\n        one()\n        {half}\n        two()\n
    def g(self):\n        '''Doc of it.'''\n        three()\n"
        );
        check(&text, "A A.f A.f.one() A.f.two() A.g A.g.three()");
        check(&format!("one()\n{half}"), "one()");
    }
}

#[test]
fn a_wrong_indent_moves_nothing_to_another_scope() {
    let class = |line: &str| {
        format!(
            "class A:\n    def f(self):\n        one()\n{line}\n        two()\n    def g(self): pass\n"
        )
    };
    check(&class("          deep()"), "A A.f A.f.one() A.f.deep() A.f.two() A.g");
    check(&class("      x = 1"), "A A.f A.f.one() A.f.two() A.g");
    check(&class("x = 1"), "A A.f A.f.one() A.f.two() A.g");
}

#[test]
fn a_broken_header_keeps_its_body() {
    check("def f(a, b=:\n    one()\ntwo()\n", "f f.one() two()");
    check("class A(B, \n    def f(self):\n        one()\n", "A A.f A.f.one()");
    check("def f()\n    one()\n", "f f.one()");
    check("if (a and:\n    one()\nelse:\n    two()\n", "one() two()");
}

#[test]
fn python_2_keeps_its_calls() {
    let text =
        "def f():\n    print 'a', one()\n    exec two() in b\n    return 0777L\ndef g(): three()\n";
    check(text, "f f.one() f.two() g g.three()");
}
