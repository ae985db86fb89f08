//! Projects in temporary folders, from the walk to the store.

mod git;
mod live;
mod places;
mod sandbox;
mod secrets;
mod store;
mod transfer;
mod walk;
mod writer;
