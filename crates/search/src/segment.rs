//! A segment: the fragments and postings of some files, written once and never changed.
//!
//! Its bytes are the extent of its head, each term's postings, the dictionary in blocks, the keys
//! of its passages, and the head. Whatever is read is named by an [`Extent`], which holds its checksum.

use codefathom_index::Volume;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Field, Fragment};

/// How many terms a block of the dictionary has.
const BLOCK: usize = 256;

/// The first extent is padded to this many bytes.
const PREFACE: usize = 16;

/// Some of a segment's bytes.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Extent {
    offset: u32,
    length: u32,
    checksum: u32,
}

/// One version of a file, as a segment holds it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Document {
    /// A digest of its path and version. None if nothing would tell that it has changed.
    pub key: Option<u64>,
    /// The length of its text.
    pub size: u32,
    /// Fragments are numbered through all documents of a segment, in order.
    pub fragments: Vec<Fragment>,
}

/// The postings of one term, as they are written: for each field of each fragment that has the term,
/// how far that is from the last, and a count.
#[derive(Default)]
pub(crate) struct Postings {
    bytes: Vec<u8>,
    last: u32,
}

/// How often a term stands in one field of a fragment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Posting {
    pub fragment: u32,
    pub field: Field,
    pub count: u32,
}

pub(crate) struct Segment {
    pub volume: Box<dyn Volume>,
    /// The first term of each block of the dictionary.
    blocks: Vec<(String, Extent)>,
    passages: Extent,
}

impl Postings {
    /// `place` is a fragment's number and then a field's, and greater than those before it.
    pub fn add(&mut self, place: u32, count: u32) {
        for mut number in [place - std::mem::replace(&mut self.last, place), count] {
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
    }
}

/// The bytes of a segment. `terms` are sorted.
pub(crate) fn write(
    documents: &[Document],
    passages: &[Option<u64>],
    terms: &[(&str, &Postings)],
) -> Vec<u8> {
    let mut bytes = vec![0; PREFACE];
    let mut append = |part: &[u8]| {
        let offset = bytes.len() as u32;
        bytes.extend_from_slice(part);
        Extent { offset, length: part.len() as u32, checksum: xxh3_64(part) as u32 }
    };
    let dictionary: Vec<_> = terms.iter().map(|(term, it)| (term, append(&it.bytes))).collect();
    let blocks: Vec<_> =
        dictionary.chunks(BLOCK).map(|it| (it[0].0, append(&encode(it)))).collect();
    let passages = append(&encode(passages));
    let preface = encode(&append(&encode(&(documents, blocks, passages))));
    bytes[..preface.len()].copy_from_slice(&preface);
    bytes
}

fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    // Only a sequence of unknown length could fail.
    postcard::to_stdvec(value).unwrap_or_default()
}

/// Each method returns none if the segment is damaged.
impl Segment {
    pub fn open(volume: Box<dyn Volume>) -> Result<(Self, Vec<Document>), Box<dyn Volume>> {
        let mut segment = Self { volume, blocks: Vec::new(), passages: Extent::default() };
        let preface = segment.volume.read(0, PREFACE);
        let head = preface.and_then(|bytes| segment.load(postcard::from_bytes(&bytes).ok()?));
        let Some((documents, blocks, passages)) = head else { return Err(segment.volume) };
        (segment.blocks, segment.passages) = (blocks, passages);
        Ok((segment, documents))
    }

    /// Calls `visit` with each term that starts with `prefix`, in order.
    pub fn terms(&self, prefix: &str, mut visit: impl FnMut(&str, Extent)) -> Option<()> {
        let first = self.blocks.partition_point(|(start, _)| **start <= *prefix).saturating_sub(1);
        let may_hold = |(start, _): &&(String, _)| **start < *prefix || start.starts_with(prefix);
        for &(_, block) in self.blocks[first..].iter().take_while(may_hold) {
            let bytes = self.read(block)?;
            let entries: Vec<(&str, Extent)> = postcard::from_bytes(&bytes).ok()?;
            for (term, postings) in entries.into_iter().filter(|it| it.0.starts_with(prefix)) {
                visit(term, postings);
            }
        }
        Some(())
    }

    pub fn postings(&self, extent: Extent, mut visit: impl FnMut(Posting)) -> Option<()> {
        let bytes = self.read(extent)?;
        let (mut rest, mut place) = (&bytes[..], 0_u32);
        while !rest.is_empty() {
            let (gap, count): (u32, u32);
            ((gap, count), rest) = postcard::take_from_bytes(rest).ok()?;
            place = place.checked_add(gap)?;
            let field = *Field::ALL.get(place as usize % (1 << Field::BITS))?;
            visit(Posting { fragment: place >> Field::BITS, field, count });
        }
        Some(())
    }

    /// For each fragment, the key of its passage.
    pub fn passages(&self) -> Option<Vec<Option<u64>>> {
        self.load(self.passages)
    }

    fn load<T: DeserializeOwned>(&self, extent: Extent) -> Option<T> {
        postcard::from_bytes(&self.read(extent)?).ok()
    }

    fn read(&self, extent: Extent) -> Option<Vec<u8>> {
        let bytes = self.volume.read(extent.offset.into(), extent.length as usize)?;
        (xxh3_64(&bytes) as u32 == extent.checksum).then_some(bytes)
    }
}
