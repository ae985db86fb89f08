//! The keys of YAML.

use std::ops::Range;

use codefathom_model::{Facts, SkipCause};
use saphyr_parser::{Event, Marker, Parser};

use super::keys::{KeyId, Keys};

/// A mapping whose keys are listed, and that has not ended.
struct Mapping {
    parent: Option<KeyId>,
    /// Its latest key, if that is a scalar.
    key: Option<KeyId>,
    expects_key: bool,
}

impl Mapping {
    /// Reads the start of its next key or value, and says whether that key is listed.
    fn read<'t>(&mut self, keys: &mut Keys<'t>, event: Event<'t>, written: Range<usize>) -> bool {
        if self.expects_key {
            self.key = match event {
                Event::Scalar(name, ..) if name != "<<" => {
                    Some(keys.add(self.parent, name, written))
                }
                _ => None,
            };
        }
        self.expects_key = !self.expects_key;
        self.key.is_some()
    }
}

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    // The parser counts characters.
    let offsets = (!text.is_ascii()).then(|| Vec::from_iter(text.char_indices().map(|it| it.0)));
    let offset = |at: Marker| match &offsets {
        Some(offsets) => offsets.get(at.index()).copied().unwrap_or(text.len()),
        None => at.index().min(text.len()),
    };
    let (mut keys, mut open) = (Keys::new(text), Vec::<Mapping>::new());
    // How deep the parser is inside a list, or inside a key that is no scalar.
    let mut unlisted = 0_usize;
    for event in Parser::new_from_str(text) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => {
                keys.error(offset(*error.marker()), error.info());
                break;
            }
        };
        let written = offset(span.start)..offset(span.end);
        let is_end = matches!(event, Event::MappingEnd | Event::SequenceEnd);
        let is_start = matches!(event, Event::MappingStart(..) | Event::SequenceStart(..));
        let is_leaf = matches!(event, Event::Scalar(..) | Event::Alias(_));
        // A block ends where the next token starts, which is not its own.
        let is_own =
            !written.is_empty() && (is_leaf || text[written.start..].starts_with([']', '}']));
        if unlisted > 0 {
            unlisted = unlisted + usize::from(is_start) - usize::from(is_end);
        } else if is_end {
            open.pop();
        } else if is_start || is_leaf {
            let is_mapping = matches!(event, Event::MappingStart(..));
            let is_listed =
                open.last_mut().is_none_or(|it| it.read(&mut keys, event, written.clone()));
            if is_mapping && is_listed {
                let parent = open.last().and_then(|it| it.key);
                open.push(Mapping { parent, key: None, expects_key: true });
            } else {
                unlisted = usize::from(is_start);
            }
        }
        keys.extend(open.last().and_then(|it| it.key).filter(|_| is_own), written.end);
    }
    keys.finish("#")
}
