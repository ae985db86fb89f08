//! `notes`: reading and changing the project's [notebook](crate::notebook).

mod change;
mod read;

pub use self::{
    change::{DeleteNote, NoteChange, WriteNote},
    read::{ListNotes, NotePage, ReadNote},
};
