//! Where the outside world enters a project: its public API, its programs, its tests, and what a
//! language or a framework runs unasked.

mod api;
mod customs;
mod declared;
mod entry_point;
mod implied;
mod programs;
mod wired;

pub use self::entry_point::EntryPoint;
pub(crate) use self::{
    api::Api,
    customs::{Custom, Standing, customs, is_test_code, test_modules},
    declared::{declared_entries, folder, read_manifests},
    entry_point::render_entries,
    programs::{program, program_start},
    wired::{entries_at, wired_entries},
};
