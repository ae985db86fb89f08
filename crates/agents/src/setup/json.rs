//! Settings in JSON, with comments and trailing commas.

use std::ops::Range;

use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions,
    ast::{self, Object, ObjectProp},
    common::Ranged,
    parse_to_ast,
    tokens::{Token, TokenAndRange},
};
use serde_json::{Value, json};

use super::{
    lines,
    syntax::{Parsed, Syntax},
};

/// No more than the clients accept.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Json;

impl Syntax for Json {
    fn read(&self, text: &str) -> Parsed<Value> {
        Ok(Tree::parse(text)?.top.map_or(json!({}), |top| ast::Value::Object(top).into()))
    }

    fn set(&self, text: &str, path: &[&str], value: &Value) -> Parsed<String> {
        let tree = Tree::parse(text)?;
        let Some(mut object) = tree.top.as_ref() else {
            return self.set(&lines::append(text, "{}"), path, value);
        };
        for (depth, key) in path.iter().enumerate() {
            let rest = &path[depth + 1..];
            let Some(property) = property(object, key)? else {
                let nested = rest.iter().rfold(value.clone(), |inner, key| json!({ *key: inner }));
                return Ok(tree.insert(object, key, &nested));
            };
            match &property.value {
                old if rest.is_empty() => {
                    return Ok(lines::replaced(text, span(old), &on_one_line(value)));
                }
                ast::Value::Object(inner) => object = inner,
                _ => return Err(format!("`{key}` is not an object")),
            }
        }
        Ok(text.to_owned())
    }

    /// An object that is left with nothing in it goes too.
    fn remove(&self, text: &str, path: &[&str]) -> Parsed<String> {
        let tree = Tree::parse(text)?;
        let (mut object, mut way) = (tree.top.as_ref(), Vec::new());
        for key in path {
            let Some(outer) = object else { return Ok(text.to_owned()) };
            let Some(found) = property(outer, key)? else { return Ok(text.to_owned()) };
            way.push((outer, found));
            object = found.value.as_object();
        }
        let shared = way.iter().rfind(|(outer, found)| !tree.holds_only(outer, found));
        Ok(match shared.or(way.first()) {
            Some((outer, found)) => match tree.delete(outer, found) {
                rest if rest.trim() == "{}" => String::new(),
                rest => rest,
            },
            None => text.to_owned(),
        })
    }
}

struct Tree<'t> {
    text: &'t str,
    top: Option<Object<'t>>,
    /// With the comments.
    tokens: Vec<TokenAndRange<'t>>,
}

impl<'t> Tree<'t> {
    fn parse(text: &'t str) -> Parsed<Self> {
        let collect =
            CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = parse_to_ast(text, &collect, &DIALECT).map_err(|error| error.to_string())?;
        let top = match parsed.value {
            Some(ast::Value::Object(top)) => Some(top),
            Some(_) => return Err("it is not a JSON object".into()),
            None => None,
        };
        Ok(Self { text, top, tokens: parsed.tokens.unwrap_or_default() })
    }

    /// Adds a last property, in the layout of those before it.
    fn insert(&self, object: &Object, key: &str, value: &Value) -> String {
        let (text, close, last) = (self.text, object.end() - 1, object.properties.last());
        // After any comment, which may be about the last property.
        let at = text[..close].trim_end().len();
        let mut added = if text[at..close].contains('\n') || last.is_none() {
            let (outer, step) = (self.margin(object.start()), self.step());
            let own_line = last.filter(|it| text[object.start()..it.start()].contains('\n'));
            let margin =
                own_line.map_or(format!("{outer}{step}"), |it| self.margin(it.start()).to_owned());
            let mut added = format!("\n{margin}{}: {}", json!(key), spread(value, &margin, step));
            if !text[at..close].contains('\n') {
                added += &format!("\n{outer}");
            }
            added.replace('\n', lines::ending(text))
        } else {
            format!(" {}: {}", json!(key), on_one_line(value))
        };
        let at = text[at..close].find(['\r', '\n']).map_or(at, |blanks| at + blanks);
        match last {
            Some(last) if self.comma_after(last).is_none() => {
                lines::replaced(text, last.end()..at, &format!(",{}{added}", &text[last.end()..at]))
            }
            _ => {
                added.extend(last.map(|_| ','));
                lines::replaced(text, at..at, &added)
            }
        }
    }

    /// Takes out a property with its comma, and leaves the comments around it.
    fn delete(&self, object: &Object, property: &ObjectProp) -> String {
        let text = self.text;
        if self.holds_only(object, property) {
            return lines::replaced(text, span(object), "{}");
        }
        let previous = object.properties.iter().rfind(|it| it.end() <= property.start());
        let comma = self.comma_after(property).or_else(|| self.comma_after(previous?));
        let after = &text[property.end()..];
        let after = after.trim_start_matches([' ', '\t', ',']);
        let line = lines::start(text, property.start());
        let before = &text[line..property.start()];
        let own = match (before.trim().is_empty(), after.starts_with(['\r', '\n'])) {
            (true, true) => lines::around(text, span(property)),
            (true, false) => span(property),
            (false, _) => line + before.trim_end().len()..property.end(),
        };
        lines::without(text, [own].into_iter().chain(comma).collect())
    }

    /// Whether `object` has neither another property nor a comment.
    fn holds_only(&self, object: &Object, property: &ObjectProp) -> bool {
        let before = &self.text[object.start() + 1..property.start()];
        let after = &self.text[property.end()..object.end() - 1];
        before.trim().is_empty() && matches!(after.trim(), "" | ",")
    }

    fn comma_after(&self, property: &ObjectProp) -> Option<Range<usize>> {
        let later = self.tokens.iter().skip_while(|it| it.range.start < property.end());
        let mut later =
            later.filter(|it| !matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_)));
        later.next().filter(|it| it.token == Token::Comma).map(|it| it.range.start..it.range.end)
    }

    /// The indentation of the line that holds `offset`.
    fn margin(&self, offset: usize) -> &'t str {
        let line = &self.text[lines::start(self.text, offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }

    /// One level of indentation.
    fn step(&self) -> &'t str {
        let first = self.top.as_ref().and_then(|top| top.properties.first());
        first.map(|it| self.margin(it.start())).filter(|it| !it.is_empty()).unwrap_or("  ")
    }
}

fn property<'o, 't>(object: &'o Object<'t>, key: &str) -> Parsed<Option<&'o ObjectProp<'t>>> {
    let mut named = object.properties.iter().filter(|it| it.name.as_str() == key);
    match (named.next(), named.next()) {
        (only, None) => Ok(only),
        _ => Err(format!("`{key}` is set twice")),
    }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// `value` with a line for each property.
fn spread(value: &Value, margin: &str, step: &str) -> String {
    let Value::Object(object) = value else { return on_one_line(value) };
    let inner = format!("{margin}{step}");
    let line = |(key, value)| format!("{inner}{}: {}", json!(key), spread(value, &inner, step));
    format!("{{\n{}\n{margin}}}", Vec::from_iter(object.iter().map(line)).join(",\n"))
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", "))
        }
        Value::Object(object) => {
            let pair = |(key, value)| format!("{}: {}", json!(key), on_one_line(value));
            format!("{{ {} }}", Vec::from_iter(object.iter().map(pair)).join(", "))
        }
        plain => plain.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATH: [&str; 2] = ["servers", "fathom"];

    #[test]
    fn an_entry_comes_and_goes_without_a_trace() {
        let entry = json!({ "args": ["mcp"] });
        for text in [
            "",
            "{\"a\":1}",
            "{ \"servers\": { \"a\": {} /* é */ } }",
            "{\"servers\":{\"a\":{},},}",
            "// top\n{}",
            "{\n  // nothing yet\n}\n",
            "{\n\t\"a\": 1 // one  \n\n}\n",
            "{\n  \"a\": 1  \n}",
            "{\r\n    \"servers\": {\r\n        \"a\": [1,\n2], // a\r\n        // \"b\": 2\r\n    }\r\n}",
            "{ \"a\": 1,\n  \"b\": \"}\" }\n",
            "{\n  \"servers\": { // none\n  }\n}",
        ] {
            let added = Json.set(text, &PATH, &entry).unwrap();
            let mut expected = Json.read(text).unwrap();
            expected["servers"]["fathom"] = entry.clone();
            assert_eq!(Json.read(&added).unwrap(), expected, "{added}");
            assert_eq!(Json.remove(&added, &PATH).unwrap(), text, "{added}");
        }
    }

    #[test]
    fn an_entry_takes_the_layout_of_its_file() {
        let added = Json.set("{\r\n\t\"a\": 1 // one\r\n}", &PATH, &json!([1, 2])).unwrap();
        let expected = "{\n\t\"a\": 1, // one\n\t\"servers\": {\n\t\t\"fathom\": [1, 2]\n\t}\n}";
        assert_eq!(added, expected.replace('\n', "\r\n"));
    }

    #[test]
    fn an_entry_is_removed_from_among_others() {
        for (text, rest) in [
            ("{\"fathom\":1,\"b\":2}", "{\"b\":2}"),
            ("{\n // f\n \"fathom\": {\n },\n \"b\": 2\n}", "{\n // f\n \"b\": 2\n}"),
            (
                "{\"a\": 1, // a\n \"fathom\": 1, // f\n \"b\": 2}",
                "{\"a\": 1, // a\n  // f\n \"b\": 2}",
            ),
            ("{\"a\": 1, // a\n \"fathom\": 1}", "{\"a\": 1 // a\n }"),
        ] {
            assert_eq!(Json.remove(text, &["fathom"]).unwrap(), rest);
        }
    }

    #[test]
    fn what_a_client_would_not_read_is_refused() {
        for text in ["{", "[]", "{a: 1}", "{\"a\": 1 \"b\": 2}", "{\"servers\": []}", "{} {}"] {
            assert!(Json.set(text, &PATH, &json!(1)).is_err(), "{text}");
        }
        let twice = Json.set("{\"servers\": {}, \"servers\": {}}", &PATH, &json!(1));
        assert_eq!(twice.unwrap_err(), "`servers` is set twice");
    }
}
