//! The questions that fathom answers.
//!
//! Each is an [`Operation`]: a typed request that is run on [`Code`] and gives plain data, which
//! serializes as JSON and renders as [`Text`]. [`OPERATIONS`] lists them for transports. This crate
//! reads a snapshot and nothing else.
//!
//! Internal to `codefathom`, which passes on the requests and answers: only those are stable.

pub mod canvas;
mod code;
mod config_files;
mod doc_links;
pub mod editor;
mod error;
mod filter;
mod graph;
mod history;
mod likeness;
mod list;
mod manifests;
mod mentions;
mod mermaid;
mod metrics;
mod naming;
mod notebook;
mod operation;
mod packages;
mod production;
mod questions;
mod retrieval;
mod roots;
mod sarif;
mod second_opinion;
mod settings;
mod site;
mod sites;
mod symbol;
mod text;
mod vocabulary;
mod wiring;

use self::error::ErrorCode;
pub use self::{
    api::*,
    code::{Code, Location},
    error::failure,
    filter::globs,
    operation::{Answer, Entry, Format, Group, OPERATIONS, Operation, Question, Reply},
    questions::{
        export::{
            export,
            tables::{Column, ColumnKind, TABLES, Table, for_each_row},
        },
        files::{entry, file_text, listed_entry},
    },
    text::{Text, count},
};

/// The requests and answers, which `codefathom` makes public as they are.
pub mod api {
    pub use crate::{
        code::ImportedName,
        error::Error,
        filter::Filter,
        list::{List, Page},
        notebook::{Note, Pin, PinState},
        packages::{Ecosystem, Purpose},
        questions::*,
        retrieval::Absent,
        roots::EntryPoint,
        second_opinion::{
            Agreement, Disagreement, Opinion, ServerScore, ServerStatus, Survey, TheirTarget,
        },
        site::Site,
        sites::{Sites, Unread},
        symbol::Symbol,
        vocabulary::{
            EntryKind, Fragment, Kind, Match, Relation, Resemblance, Role, Side, Tier, Usage,
            Verdict, Visibility,
        },
        wiring::Wiring,
    };
}
