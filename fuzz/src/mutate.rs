//! Changes to an input that mostly leave it code. libFuzzer's own work on bytes, and seldom get past
//! a parser to the linker.

use std::ops::Range;

use fastrand::Rng;

/// What code that counts in bytes, or in lines, tends to forget.
const AWKWARD: [&str; 7] = ["é", "İ", "語", "🦀", "\u{a0}", "\r\n", "\\"];

/// `text` with one change, which `seed` chooses.
pub fn mutate(text: &str, seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let (tokens, lines) = (tokens_of(text), lines_of(text));
    let words = tokens.iter().filter(|it| text[it.start..].starts_with(is_in_word));
    let words = Vec::from_iter(words.cloned());
    let (place, new) = match random.u8(..10) {
        // This is what makes a class its own base, or an alias its own target.
        0..3 => (run(&words, 1, random), text[run(&words, 1, random)].into()),
        3 => (run(&tokens, 3, random), text[run(&tokens, 8, random)].into()),
        4 => (start_of(run(&tokens, 1, random)), text[run(&tokens, 12, random)].into()),
        5 => (run(&tokens, 6, random), String::new()),
        6 => (start_of(run(&lines, 1, random)), text[run(&lines, 3, random)].into()),
        7 => (run(&lines, 6, random), String::new()),
        8 => (start_of(run(&tokens, 1, random)), AWKWARD[random.usize(..AWKWARD.len())].into()),
        _ => {
            let place = run(&tokens, 6, random);
            (place.clone(), text[place].repeat(random.usize(2..40)))
        }
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, and each character between them.
fn tokens_of(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let word = text[start..].find(|it| !is_in_word(it)).unwrap_or(text.len() - start);
        let end = start + word.max(first.len_utf8());
        tokens.push(start..end);
        start = end;
    }
    tokens
}

fn lines_of(text: &str) -> Vec<Range<usize>> {
    let mut end = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        end - line.len()..end
    });
    lines.collect()
}

/// Up to `longest` neighbours among `pieces`, as one.
fn run(pieces: &[Range<usize>], longest: usize, random: &mut Rng) -> Range<usize> {
    let Some(first) = random.choice(0..pieces.len()) else { return 0..0 };
    let last = (first + random.usize(..longest)).min(pieces.len() - 1);
    pieces[first].start..pieces[last].end
}

fn start_of(range: Range<usize>) -> Range<usize> {
    range.start..range.start
}

#[test]
fn a_class_becomes_its_own_base() {
    assert!((0..500).any(|seed| mutate("class Aé(B): pass", seed) == "class Aé(Aé): pass"));
    assert!((0..500).any(|seed| mutate("", seed) == "🦀"));
}
