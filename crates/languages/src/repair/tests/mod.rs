//! Breaks statements at random, and checks that all outside them is still found in its place.

pub mod inventory;

use std::ops::Range;

use self::inventory::{Inventory, Item};
use crate::tokens::{Kind, Syntax, Token, Tokens};

/// A xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 8) as usize % limit
    }
}

/// Makes one mistake in `text` without moving a byte, and returns the bytes that it changed.
fn slip(text: &mut String, tokens: &[Token<'_>], random: &mut Random) -> Range<usize> {
    let kind = random.below(4);
    let index = random.below(tokens.len());
    let token = match kind {
        0 => tokens[index..].iter().find(|it| it.kind == Kind::Close).unwrap_or(&tokens[index]),
        _ => &tokens[index],
    };
    let line_end = text[token.start..].find('\n').map_or(text.len(), |at| token.start + at);
    let marks = ["(", "[", "{", "}", ")", "\"", "`", "=", ".", "@"];
    let (end, mark) = match kind {
        0 => (token.end(), ""),
        1 => (line_end, ""),
        2 => (line_end, marks[random.below(marks.len())]),
        _ => (token.end().min(line_end), marks[random.below(marks.len())]),
    };
    let width = end - token.start;
    text.replace_range(token.start..end, &format!("{:width$}", &mark[..mark.len().min(width)]));
    token.start..end
}

/// A text with mistakes, and what became of the items outside the statements that hold them.
struct Outcome {
    text: String,
    outside: usize,
    lost: Vec<Item>,
}

fn outcome(path: &str, sound: &str, slips: usize, random: &mut Random) -> Option<Outcome> {
    let syntax = if path.ends_with(".py") { Syntax::Python } else { Syntax::Script };
    let tokens: Vec<Token<'_>> = Tokens::new(sound, syntax).collect();
    let before = Inventory::of(path, sound);
    let mut text = sound.to_owned();
    let mut broken = Vec::new();
    for _ in 0..slips {
        let changed = slip(&mut text, &tokens, random);
        let around = |it: &&Range<usize>| it.start <= changed.start && changed.start < it.end;
        let statement = before.statements.iter().filter(around).min_by_key(|it| it.len())?;
        // A mistake may run on into the next statement of its line.
        let starting = before.statements.iter().filter(|it| changed.contains(&it.start));
        broken.extend(starting.chain([statement, &changed]).cloned());
    }
    let after = Inventory::of(path, &text);
    let is_outside = |item: &&Item| !broken.iter().any(|range| range.contains(&item.offset));
    let outside: Vec<&Item> = before.items.iter().filter(is_outside).collect();
    let lost = outside.iter().filter(|item| !after.items.contains(item)).map(|&item| item.clone());
    (after.error_count > 0).then(|| Outcome { outside: outside.len(), lost: lost.collect(), text })
}

#[test]
fn all_outside_a_broken_statement_is_kept() {
    let samples =
        [("a.ts", include_str!("sample.ts.txt")), ("a.py", include_str!("sample.py.txt"))];
    for (path, sample) in samples {
        assert_eq!(Inventory::of(path, sample).error_count, 0);
        let mut random = Random(0x5eed);
        let mut checked = 0;
        for Outcome { text, outside, lost } in
            (0..300).filter_map(|_| outcome(path, sample, 1, &mut random))
        {
            assert_eq!(lost, [], "in\n{text}");
            checked += outside;
        }
        assert!(checked > 3000);
    }
}

#[test]
fn no_jumble_makes_mending_fail_or_misplaces_a_name() {
    let pieces = "f() def class if else: ( ) [ ] { } ${ ` ' \" ''' / /* // # \\ = , ; : . < > é \u{feff} @flow";
    let pieces: Vec<&str> =
        pieces.split(' ').chain(["\n", "\n  ", "\r\n    ", "\r", "\t", "\x0c", " "]).collect();
    let mut random = Random(0xfa7);
    for path in ["a.js", "a.ts", "a.py"].repeat(500) {
        let text: String =
            (0..random.below(24)).map(|_| pieces[random.below(pieces.len())]).collect();
        for item in Inventory::of(path, &text).items.iter().filter(|item| item.label == "f()") {
            assert_eq!(text.as_bytes()[item.offset], b'f', "in {path}: {text:?}");
        }
    }
}
