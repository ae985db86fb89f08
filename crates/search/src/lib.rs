//! Finding code by its words.
//!
//! A [`TextIndex`] cuts each file into [`Fragment`]s and keeps their terms on the snapshot's shelf.
//! [`TextIndex::search`] ranks them by their text, by the names that the query spells out, and by
//! the links between the hits.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod bm25;
mod builder;
mod english;
mod field;
mod fragment;
mod lift;
mod literals;
mod names;
mod query;
mod ranking;
mod sections;
mod segment;
mod semantic;
mod spellings;
mod text_index;
mod upkeep;
mod verdict;
mod words;

pub use self::{
    field::{Field, Fields},
    fragment::{Fragment, Rank, Subject},
    ranking::{Aim, Hit, Part, Ranking, Request},
    sections::sections,
    semantic::{Embedder, Passages},
    text_index::TextIndex,
    verdict::Verdict,
};
