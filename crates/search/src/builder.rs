//! Turning files into a segment.

use std::ops::Range;

use codefathom_index::FileInfo;
use codefathom_model::Outline;
use rustc_hash::FxHashMap;

use crate::{
    Field,
    fragment::{Sink, cut},
    segment::{self, Document, Postings},
    semantic,
    words::{terms, whole},
};

/// A segment in the making.
#[derive(Default)]
pub(crate) struct Builder {
    documents: Vec<Document>,
    /// The length of their texts.
    pub size: usize,
    /// One for each of their fragments.
    passages: Vec<Option<u64>>,
    numbers: FxHashMap<Box<str>, u32>,
    postings: Vec<Postings>,
    /// The terms of each word so far, in `pool`. Most words have been seen before.
    words: FxHashMap<Box<str>, Range<u32>>,
    pool: Vec<u32>,
    /// Each use of a term in the current file: the term's number, and then its place.
    uses: Vec<u64>,
}

impl Builder {
    pub fn add(
        &mut self,
        key: Option<u64>,
        info: &FileInfo,
        text: &str,
        outline: Option<&Outline>,
    ) {
        let fragments = cut(info, text, outline, self);
        self.uses.sort_unstable();
        for same in self.uses.chunk_by(|a, b| a == b) {
            self.postings[(same[0] >> 32) as usize].add(same[0] as u32, same.len() as u32);
        }
        self.uses.clear();
        self.passages.extend(fragments.iter().map(|it| semantic::key(info, text, it)));
        self.size += text.len();
        self.documents.push(Document { key, size: text.len() as u32, fragments });
    }

    pub fn finish(self) -> Vec<u8> {
        let terms = self.numbers.iter().map(|(term, &at)| (&**term, &self.postings[at as usize]));
        let mut terms: Vec<_> = terms.collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        segment::write(&self.documents, &self.passages, &terms)
    }

    fn number(&mut self, term: String) -> u32 {
        *self.numbers.entry(term.into()).or_insert_with(|| {
            self.postings.push(Postings::default());
            self.postings.len() as u32 - 1
        })
    }

    fn terms_of(&mut self, word: &str) -> Range<u32> {
        if let Some(known) = self.words.get(word) {
            return known.clone();
        }
        let start = self.pool.len() as u32;
        for term in terms(word) {
            let number = self.number(term);
            self.pool.push(number);
        }
        self.words.insert(word.into(), start..self.pool.len() as u32);
        start..self.pool.len() as u32
    }
}

impl Sink for Builder {
    fn word(&mut self, fragment: usize, field: Field, word: &str) {
        let place =
            u64::from(((self.passages.len() + fragment) as u32) << Field::BITS | field as u32);
        if field == Field::WholeName {
            let number = self.number(whole(word));
            return self.uses.push(u64::from(number) << 32 | place);
        }
        let Range { start, end } = self.terms_of(word);
        let numbers = &self.pool[start as usize..end as usize];
        self.uses.extend(numbers.iter().map(|&number| u64::from(number) << 32 | place));
    }
}
