//! `similar`.

use crate::{Project, rows};

const TOTAL: &str = "
def total(orders, rate):
    amount = 0
    for order in orders:
        if order.paid and not order.refunded:
            amount += order.price * (1 + rate)
        elif order.due < today():
            remind(order.customer, 'late')
    while amount > LIMITS[rate]:
        amount = amount / 2
    return round(amount, 2)
";

const OTHER: &str = "
def load(path):
    try:
        with open(path) as stream:
            rows = [line.strip().split(',') for line in stream]
    except OSError as error:
        raise Missing(f'no {path}') from error
    return {row[0]: row[1:] for row in rows if len(row) > 1}
";

fn copies() -> Project {
    let commented =
        TOTAL.replace("total", "copy").replace("rate):\n", "rate):  # Why.\n    'A doc.'\n");
    let renamed =
        TOTAL.replace("amount", "match").replace("order", "bill").replace("total", "sum_up");
    let changed =
        TOTAL.replace("total", "logged").replace("    return", "    log(amount)\n    return");
    let half = TOTAL.replace("total", "half").replace(
        "    while amount > LIMITS[rate]:\n        amount = amount / 2",
        "    assert [x for x in {1: 2}]",
    );
    Project::new(&[
        ("a.py", &format!("{TOTAL}{OTHER}")),
        ("b.py", &format!("{commented}{renamed}{changed}{half}")),
        ("tests/test_a.py", &OTHER.replace("load", "first")),
        ("tests/test_b.py", &OTHER.replace("load", "second")),
    ])
}

#[test]
fn copies_are_found_through_comments_renaming_and_changes() {
    let project = copies();
    let found = ["copy identical", "sum_up renamed", "logged near", "half alike"];
    assert_eq!(project.rows("similar total", "name resemblance"), found);
    assert_eq!(project.rows("similar a.py:5 --min-similarity 100", "name"), ["copy", "sum_up"]);
    assert_eq!(
        project.text("similar load --in tests/test_a.py"),
        "Like a.py:13  function load  7 lines\n  100% identical  tests/test_a.py:2  function first  7 lines\n"
    );
    assert_eq!(
        project.text("similar load --no-tests").lines().last(),
        Some("No other function is at least 40% similar.")
    );
    assert_eq!(
        project.rows("similar tests/test_a.py --min-similarity 90", "id"),
        ["tests/test_b.py"]
    );
    assert_eq!(project.error("similar load --min-similarity 101").code, "invalid_request");
}

#[test]
fn groups_put_the_products_own_code_first() {
    let project = copies();
    assert_eq!(project.rows("similar", "name members_total"), ["logged 3", "load 2"]);
    let members = &project.json("similar")["results"][0]["members"];
    assert_eq!(rows(members, "name"), ["total", "copy", "sum_up"]);
    assert_eq!(project.rows("similar --no-tests", "name"), ["logged"]);
    assert_eq!(project.json("similar --min-tokens 500")["total"], 0);
}

#[test]
fn accessors_and_tables_are_no_duplicates() {
    let class = |name: &str| {
        let rows: String = (0..30).map(|row| format!("put(\"{name}\", {row});")).collect();
        format!(
            "class {name} {{ int size() {{ return count; }} int {name}Id() {{ return {name}_id; }} void fill() {{ {rows} }} }}"
        )
    };
    let project = Project::new(&[("A.java", &class("A")), ("B.java", &class("B"))]);
    assert_eq!(project.json("similar")["total"], 0);
    assert_eq!(project.rows("similar A.size", "id"), ["B.java#B.size()"]);
    assert_eq!(project.json("similar A.size --min-similarity 75")["total"], 3);
}

#[test]
fn an_inner_function_is_not_reported_beside_its_outer_one() {
    let nested = format!(
        "def outer():{}    return total\n",
        TOTAL.replace('\n', "\n    ").trim_end_matches(' ')
    );
    let outer = format!("{nested}{}", OTHER.replace("\ndef load(path):\n", ""));
    let project = Project::new(&[("a.py", &outer), ("b.py", &outer)]);
    assert_eq!(project.rows("similar", "id members/0/id"), ["a.py#outer b.py#outer"]);
    assert_eq!(project.json("similar a.py#outer --in a.py")["total"], 0);
}

#[test]
fn many_copies_are_one_group() {
    let text: String = (0..300).map(|nth| TOTAL.replace("total", &format!("f{nth}"))).collect();
    let project = Project::new(&[("a.py", &text)]);
    assert_eq!(project.rows("similar", "members_total"), ["299"]);
    assert!(project.text("similar").ends_with("  294 more: fathom similar a.py:2\n"));
}
