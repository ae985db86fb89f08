//! Settings in TOML.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, InlineTable, Item, Table};

use super::{
    lines,
    syntax::{Parsed, Syntax},
};

const UNUSUAL: &str = "it spells the entry in a way that fathom cannot edit";

pub(super) struct Toml;

impl Syntax for Toml {
    fn read(&self, text: &str) -> Parsed<Value> {
        toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
            format!("{} on line {}", error.message(), line + 1)
        })
    }

    /// A value that is not there yet must be a table.
    fn set(&self, text: &str, path: &[&str], value: &Value) -> Parsed<String> {
        let document = parse(text)?;
        if let Some(old) = item(&document, path) {
            return Ok(lines::replaced(text, old.span().ok_or(UNUSUAL)?, &inline(value)?));
        }
        let (name, way) = path.split_last().ok_or(UNUSUAL)?;
        match item(&document, way) {
            Some(Item::Value(toml_edit::Value::InlineTable(table))) => {
                let at = table.span().ok_or(UNUSUAL)?.start + 1;
                let comma = if table.is_empty() { "" } else { "," };
                Ok(lines::replaced(text, at..at, &format!(" {name} = {}{comma}", inline(value)?)))
            }
            None | Some(Item::Table(_)) => {
                let mut table = format!("[{}]\n", path.join("."));
                for (key, value) in value.as_object().ok_or(UNUSUAL)? {
                    table += &format!("{key} = {}\n", inline(value)?);
                }
                Ok(lines::append(text, &table))
            }
            Some(_) => Err(format!("`{}` is not a table", way.join("."))),
        }
    }

    fn remove(&self, text: &str, path: &[&str]) -> Parsed<String> {
        let document = parse(text)?;
        let (Some(entry), Some((name, way))) = (item(&document, path), path.split_last()) else {
            return Ok(text.to_owned());
        };
        Ok(match item(&document, way).and_then(Item::as_inline_table) {
            Some(table) => lines::replaced(text, pair(text, table, name).ok_or(UNUSUAL)?, ""),
            None => lines::cut(text, lines_of(text, entry)),
        })
    }
}

fn parse(text: &str) -> Parsed<Document<&str>> {
    Document::parse(text).map_err(|error| error.message().to_owned())
}

fn item<'d>(document: &'d Document<&str>, path: &[&str]) -> Option<&'d Item> {
    path.iter().try_fold(document.as_item(), |table, key| table.get(key))
}

fn inline(value: &Value) -> Parsed<String> {
    Ok(toml::Value::try_from(value).map_err(|error| error.to_string())?.to_string())
}

/// The lines that define `item`. Those of a table may be anywhere in the file.
fn lines_of(text: &str, item: &Item) -> Vec<Range<usize>> {
    let of_table = |table: &Table| {
        let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
        let header =
            header.map(|it| lines::with_gap(text, lines::around(text, it.start..it.start)));
        Vec::from_iter(header.into_iter().chain(table.iter().flat_map(|it| lines_of(text, it.1))))
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        value => value.span().map(|span| lines::around(text, span)).into_iter().collect(),
    }
}

/// A key of an inline table with its value, and with the comma on one side.
fn pair(text: &str, table: &InlineTable, name: &str) -> Option<Range<usize>> {
    let (key, value) = table.get_key_value(name)?;
    let (before, end) = (text[..key.span()?.start].trim_end_matches(' '), value.span()?.end);
    Some(match text[end..].trim_start().strip_prefix(',') {
        Some(rest) => before.len()..text.len() - rest.len(),
        None => before.strip_suffix(',').unwrap_or(before).len()..end,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const PATH: [&str; 2] = ["servers", "fathom"];

    #[test]
    fn an_entry_comes_and_goes_without_a_trace() {
        let entry = json!({ "command": r"C:\it's\fathom", "args": ["mcp"] });
        for text in [
            "",
            "a = 1 # one",
            "# top\r\n[servers.b]\r\nx  =  'é'\r\n\r\n",
            "servers.b.x = 1\n[other]\n",
            "[servers]\nb = { x = 1 }\n",
            "servers = {}\n",
            "servers = { b = { x = 1 } } # all\n",
        ] {
            let added = Toml.set(text, &PATH, &entry).unwrap();
            let mut expected = Toml.read(text).unwrap();
            expected["servers"]["fathom"] = entry.clone();
            assert_eq!(Toml.read(&added).unwrap(), expected, "{added}");
            assert_eq!(Toml.remove(&added, &PATH).unwrap(), text, "{added}");
        }
    }

    #[test]
    fn an_entry_is_removed_however_it_is_written() {
        for (text, rest) in [
            (
                "[servers.fathom]\na = [\n1]\n# b\n[b]\nc = 1\n\n[servers.fathom.env]\nd = 1\n",
                "# b\n[b]\nc = 1\n",
            ),
            ("[servers]\nfathom.a = 1\nb = 2\nfathom.c = 3\n", "[servers]\nb = 2\n"),
            ("[servers]\n'fathom' = { a = 1 }\nb = 2\n", "[servers]\nb = 2\n"),
            ("servers = { b = 2, fathom = {} }", "servers = { b = 2 }"),
        ] {
            assert_eq!(Toml.remove(text, &PATH).unwrap(), rest);
        }
    }
}
