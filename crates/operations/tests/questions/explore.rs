//! `explore`: what it picks, how it cuts, and that it keeps to its budget.

use codefathom_operations::Format;

use crate::{Project, SHOP, WEB, rows};

fn long_chain() -> Project {
    let filler =
        |name: &str| (0..80).map(|it| format!("    {name}{it} = {it}\n")).collect::<String>();
    let text = format!(
        "def start():\n    middle()\n\ndef middle():\n{}    finish()\n{}\ndef finish():\n    pass\n",
        filler("a"),
        filler("b"),
    );
    Project::new(&[
        ("flow.py", &text),
        ("test_flow.py", "from flow import *\ndef test_it(): start()\n"),
    ])
}

#[test]
fn one_name_gets_its_source_its_callers_and_its_tests() {
    assert_eq!(
        Project::new(SHOP).text("explore checkout"),
        "shop/orders.py:13-15  function checkout
13  def checkout():
14      if requests:
15          place(Base('main'), None, None)
  callers: none known
  also calls: place :4, Store shop/store.py:3

Ask next
  fathom callees --depth 2 'shop/orders.py#checkout'
"
    );
    let text = Project::new(SHOP).text("explore place");
    assert!(
        text.contains("  callers: checkout :15\n  tests: test_place tests/test_orders.py:4\n"),
        "{text}"
    );
}

#[test]
fn two_names_get_their_chain_in_either_order() {
    for line in ["explore start finish", "explore finish start"] {
        let found = long_chain().json(line);
        assert_eq!(rows(&found["results"], "name"), ["start", "middle", "finish"]);
        assert_eq!(
            rows(&found["paths"][0]["steps"], "line to"),
            ["2 flow.py#middle", "85 flow.py#finish"]
        );
    }
    assert!(Project::new(SHOP).text("explore flush Store.size").contains("No chain of calls"));
}

#[test]
fn a_long_body_is_cut_to_the_lines_on_the_chain() {
    let found = long_chain().json("explore start finish");
    let lines = rows(&found["results"][1]["source"], "line");
    assert_eq!(lines, ["4", "5", "6", "83", "84", "85", "86", "87"]);
}

#[test]
fn a_tight_budget_keeps_the_chain_before_the_symbols_on_it() {
    let text: String =
        (0..=12).map(|it| format!("def step{it}():\n    step{}()\n", it + 1)).collect();
    let text = Project::new(&[("a.py", &text)]).text("explore step0 step12 --budget 80");
    assert!(text.contains("step0 -> step1 ->") && text.contains("-> step12\n"), "{text}");
}

#[test]
fn overrides_are_folded_into_what_they_override() {
    let found = Project::new(WEB).json("explore area");
    assert_eq!(rows(&found["results"], "id"), ["src/shape.ts#Shape.area"]);
    let area = &found["results"][0];
    assert_eq!(
        rows(&area["implementations"]["results"], "id"),
        ["src/shape.ts#Square.area", "src/shape.ts#dot.area"]
    );
    assert_eq!(rows(&area["callers"]["results"], "enclosing/name"), ["total"]);
}

#[test]
fn a_question_prefers_hits_that_call_one_another() {
    let mut files: Vec<_> = (0..8)
        .map(|it| {
            (format!("a{it}.py"), format!("def show{it}(invoice):\n    return invoice.paid\n"))
        })
        .collect();
    let core = "def settle(invoice):\n    return mark(invoice).paid\n\ndef mark(invoice):\n    return invoice.paid\n";
    files.push(("z.py".into(), core.into()));
    let files: Vec<_> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    let found = Project::new(&files).json("explore how is an invoice paid");
    assert_eq!(rows(&found["results"], "name")[..2], ["settle", "mark"]);
    assert_eq!(rows(&found["paths"], "steps/0/to"), ["z.py#mark"]);
}

#[test]
fn nothing_is_made_up_for_what_is_not_there() {
    let found = Project::new(SHOP).json("explore flush_cache_twice");
    assert_eq!((found["verdict"].as_str(), found["results"][0].is_null()), (Some("none"), true));
    assert_eq!(found["absent"][0]["name"], "flush_cache_twice");
}

#[test]
fn the_budget_is_a_hard_limit_and_a_cut_is_said() {
    let project = long_chain();
    for format in [Format::Json, Format::Text { colour: false }] {
        let whole = project.ask("explore start finish", format).unwrap();
        assert!(!whole.contains("--budget"));
        for budget in (40..whole.len() / 4).step_by(7) {
            let cut =
                project.ask(&format!("explore start finish --budget {budget}"), format).unwrap();
            assert!(cut.len() <= budget * 4 && cut.contains("--budget"), "{budget}: {cut}");
        }
    }
    assert_eq!(project.error("explore start --budget 3").code, "invalid_request");
}
