//! The entries of a routing config in YAML.

use codefathom_model::Span;
use saphyr_parser::{Event, Parser};

/// A route or an import.
pub(super) struct Entry {
    /// That of its name.
    pub span: Span,
    /// Each scalar in it, after the keys that lead there with `.` between them.
    values: Vec<(String, String)>,
}

impl Entry {
    pub fn first(&self, keys: &[&str]) -> Option<&str> {
        self.values.iter().find(|it| keys.contains(&it.0.as_str())).map(|it| it.1.as_str())
    }

    /// The value of `key`, or those of its list or of its locales.
    pub fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.values
            .iter()
            .filter(move |it| it.0.split('.').next() == Some(key))
            .map(|it| it.1.as_str())
    }
}

/// Those up to the first syntax error.
pub(super) fn entries(text: &str) -> Vec<Entry> {
    /// A mapping has a key while its value is read. A list is none.
    type Open = Option<Option<String>>;
    let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::<Open>::new());
    // The parser counts characters.
    let offsets = Vec::from_iter(text.char_indices().map(|it| it.0));
    let offset = |index| offsets.get(index).map_or(text.len(), |&it| it) as u32;
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let mut keys = open
            .iter()
            .flatten()
            .flatten()
            .map(String::as_str)
            .filter(|it| !it.starts_with("when@"));
        let is_key = open.last() == Some(&Some(None));
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(matches!(event, Event::MappingStart(..)).then_some(None));
                continue;
            }
            Event::Scalar(key, ..) if is_key => {
                if keys.next().is_none() {
                    let span = Span::new(offset(span.start.index()), offset(span.end.index()));
                    entries.push(Entry { span, values: Vec::new() });
                }
                open.pop();
                open.push(Some(Some(key.into_owned())));
                continue;
            }
            Event::Scalar(value, ..) => {
                let way = Vec::from_iter(keys.skip(1).take(2)).join(".");
                entries
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.values.push((way.clone(), value.to_string())));
            }
            Event::MappingEnd | Event::SequenceEnd => _ = open.pop(),
            _ => {}
        }
        if let Some(Some(key)) = open.last_mut() {
            *key = None;
        }
    }
    entries
}
