//! The places that a pasted stack trace or compiler message names.

use codefathom_languages::Language;

/// One line of a trace.
#[derive(Debug, PartialEq)]
pub(super) struct Frame<'t> {
    /// As it was on the machine that printed it.
    pub path: &'t str,
    pub line: u32,
    /// All that is said around the place, where most runtimes name the function.
    pub context: &'t str,
}

/// The frames in `text`, the innermost first.
pub(super) fn frames(text: &str) -> Vec<Frame<'_>> {
    let mut frames = Vec::new();
    let mut before = "";
    for line in text.lines() {
        let found = Vec::from_iter(places(line));
        for (index, &(start, path, number)) in found.iter().enumerate() {
            let context = match line[..start].trim() {
                // Go and Rust name the function on the line above.
                "" | "at" if index == 0 && !before.is_empty() => before,
                _ if found.len() == 1 => line,
                // A trace that has lost its line breaks.
                _ if line[..start].ends_with('"') => {
                    &line[start..found.get(index + 1).map_or(line.len(), |next| next.0)]
                }
                _ => &line[index.checked_sub(1).map_or(0, |last| found[last].0)..start],
            };
            frames.push(Frame { path, line: number, context });
        }
        before = if found.is_empty() { line } else { "" };
    }
    // Only Python prints the outermost first.
    if text.contains("\", line ") {
        frames.reverse();
    }
    frames
}

/// Each path of code that is followed by a line number, with where it starts.
fn places(line: &str) -> impl Iterator<Item = (usize, &str, u32)> {
    let ends_path = |it: char| it.is_whitespace() || "\"'`()[]<>,@:".contains(it);
    let mut next_start = 0;
    line.split_inclusive(ends_path).filter_map(move |piece| {
        let (start, path) = (next_start, piece.trim_end_matches(ends_path));
        next_start += piece.len();
        let rest = &line[start + path.len()..];
        let rest = ["\", line ", ":line ", ":", "("].iter().find_map(|it| rest.strip_prefix(it))?;
        let digits = &rest[..rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len())];
        Language::of(path).and(Some((start, path, digits.parse().ok()?)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_gives_its_innermost_frame_first() {
        for (trace, path, function) in [
            (
                "File \"/a/x.py\", line 3, in outer\n  File \"/a/b.py\", line 7, in pay",
                "/a/b.py",
                "pay",
            ),
            ("File \"x.py\", line 3, in outer File \"b.py\", line 7, in pay", "b.py", "pay"),
            (
                "Error: no\n    at Cart.pay (file:///a/b.js:7:2)\n    at x.js:3:1",
                "///a/b.js",
                "pay",
            ),
            ("\tat a.Cart.pay(Cart.java:7) at a.Main.run(Main.java:3)", "Cart.java", "pay"),
            (
                "main.(*Cart).pay(0x1)\n\t/a/b.go:7 +0x1d\nmain.main()\n\t/a/x.go:3",
                "/a/b.go",
                "pay",
            ),
            ("  0: shop::Cart::pay\n      at ./src/b.rs:7:5", "./src/b.rs", "pay"),
            ("   at Shop.Cart.Pay() in C:\\a\\Cart.cs:line 7", "\\a\\Cart.cs", "Pay"),
            ("b.ts(7,2): error in pay, at 10.0.0.1:80", "b.ts", "pay"),
        ] {
            let frame = &frames(trace)[0];
            assert_eq!((frame.path, frame.line), (path, 7), "{trace}");
            assert!(
                frame.context.contains(function) && !frame.context.contains("outer"),
                "{trace}"
            );
        }
    }
}
