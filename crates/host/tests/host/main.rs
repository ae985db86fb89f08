//! Projects in temporary folders, from the walk to the store.

mod live;
mod places;
mod sandbox;
mod secrets;
mod store;
mod transfer;
mod walk;
mod walk_git;
mod writer;
