use codefathom_model::SkipCause;
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;
use ruff_python_ast::PySourceType;
use ruff_python_parser::parse_unchecked_source;

use super::{HARMLESS_BRACKETS, HARMLESS_LENGTH, Syntax, screen};

fn syntax_of(path: &str) -> Syntax {
    if path.ends_with(".py") { Syntax::Python } else { Syntax::Script }
}

/// Parses on a stack of the promised size. An overflow aborts the tests.
fn count_errors(path: &str, text: &str) -> usize {
    let parse = || match syntax_of(path) {
        Syntax::Python => parse_unchecked_source(text, PySourceType::Python).errors().len(),
        Syntax::Script => {
            let source_type = SourceType::from_path(path).unwrap();
            Parser::new(&Allocator::default(), text, source_type).parse().diagnostics.len()
        }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(codefathom_link::STACK_SIZE);
        thread.spawn_scoped(scope, parse).unwrap().join().unwrap()
    })
}

#[test]
fn brackets_may_nest_a_thousand_deep() {
    let nested = |depth| format!("x = {}1{}", "[".repeat(depth), "]".repeat(depth));
    for syntax in [Syntax::Script, Syntax::Python] {
        assert_eq!(screen(&nested(1000), syntax), Ok(()));
        assert_eq!(screen(&nested(1001), syntax), Err(SkipCause::TooDeep));
    }
}

#[test]
fn brackets_in_literals_and_comments_do_not_nest() {
    let many = "([{".repeat(2000);
    let script =
        format!("a = '{many}'; // {many}\n/* {many} */ b = `{many}${{c}}{many}`; /{many}]/");
    assert_eq!(screen(&script, Syntax::Script), Ok(()));
    let python = format!("a = '{many}' # {many}\nb = '''\n{many}'''");
    assert_eq!(screen(&python, Syntax::Python), Ok(()));
}

#[test]
fn long_flat_chains_are_ordinary_code() {
    let chains = [
        ("a.ts", "x = a", "+a"),
        ("a.ts", "x = a", ".f()"),
        ("a.ts", "if (a) {}", " else if (a < 1) { f(); }"),
        ("a.ts", "if (a) b()", "\nelse if (a) b.c()"),
        ("a.ts", "", "x = !a\n"),
        ("a.ts", "x = a", " || a < b"),
        ("a.py", "x = a", " + a"),
        ("a.py", "x = a", ".f()"),
        ("a.py", "if a: pass", "\nelif a: x = -1"),
    ];
    for (path, start, link) in chains {
        let text = format!("{start}{}", link.repeat(50_000));
        assert_eq!(screen(&text, syntax_of(path)), Ok(()), "{link}");
        if !link.contains("||") {
            assert_eq!(count_errors(path, &text), 0, "{link}");
        }
    }
}

#[test]
fn whatever_passes_fits_the_stack() {
    let descents: [(&str, &str, &[&str]); 7] = [
        (
            "a.ts",
            "",
            &["!", "- ", "a=", "x=>", "a?b:", "a**", "new ", "a:", "if(a)\n", "do ", "<T>"],
        ),
        ("a.ts", "", &["(')',", "`${", "class extends ", "async x=>", "{'}';"]),
        ("a.ts", "type T = ", &["A<B,", "keyof ", "()=>", "A extends B?C:", "{'}':"]),
        ("a.tsx", "x = ", &["<a>", "<a>,", "<>;", "<a b="]),
        ("a.tsx", "x = <a>`</a>, ", &["(", "!"]),
        ("a.py", "", &["-", "not ", "lambda a,b:", "a**", "a if b else ", "a+", "[']',"]),
        ("a.py", "f'''{", &["[", "~"]),
    ];
    for (path, start, steps) in descents {
        for step in steps {
            let text = |count: usize| format!("{start}{}a", step.repeat(count));
            let passes = |count| screen(&text(count), syntax_of(path)).is_ok();
            // Just under what the weights let through, for each weight, and what the count does.
            let mut sizes =
                [HARMLESS_BRACKETS, HARMLESS_LENGTH / step.len() - 20, 900, 7500, 31_000];
            sizes.sort_unstable();
            let largest = sizes.into_iter().rev().find(|&count| passes(count)).unwrap();
            assert!(!passes(260_000), "{step}");
            count_errors(path, &text(largest));
        }
    }
    let chain = |count| "if(a)a,b;else ".repeat(count) + "a";
    assert_eq!(screen(&chain(124_000), Syntax::Script), Ok(()));
    count_errors("a.ts", &chain(124_000));
    assert_eq!(screen(&chain(126_000), Syntax::Script), Err(SkipCause::TooDeep));
    let brackets = "(')',".repeat(HARMLESS_BRACKETS);
    let both = format!("{brackets}{}", "!".repeat(HARMLESS_LENGTH - brackets.len()));
    assert_eq!(screen(&both, Syntax::Script), Ok(()));
    count_errors("a.ts", &both);
}

#[test]
fn minified_code_is_turned_away() {
    let packed = "function a(b,c){var d=b+c;return d>1?d:c}".repeat(40);
    let text = format!("/*! A licence\n * on two lines */\n{packed}\n");
    assert_eq!(screen(&text, Syntax::Script), Err(SkipCause::Minified));
}

#[test]
fn a_long_line_of_data_is_not_minified_code() {
    let packed = "function a(b,c){var d=b+c;return d>1?d:c}".repeat(400);
    for data in [format!("[{}]", "{a:1,b:[2,3]},".repeat(5000)), format!("'{packed}'")] {
        let text =
            format!("const data = {data};\nexport function size() {{ return data.length; }}");
        assert_eq!(screen(&text, Syntax::Script), Ok(()));
    }
}

#[test]
fn a_bundle_is_known_by_its_runtime_and_a_mention_is_not() {
    let bundles = [
        "/*! licence */\n/******/ (() => { // webpackBootstrap\n",
        "\"use strict\";\n(() => {\n  var __defProp = Object.defineProperty;\n",
    ];
    for bundle in bundles {
        assert_eq!(screen(bundle, Syntax::Script), Err(SkipCause::Minified));
        let generator = format!("const runtime = `\n{bundle}`;\n");
        assert_eq!(screen(&generator, Syntax::Script), Ok(()));
    }
    assert_eq!(screen("emit('/******/ (() => {');\n", Syntax::Script), Ok(()));
}
