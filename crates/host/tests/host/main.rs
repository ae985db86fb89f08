//! Projects in temporary folders, from the walk to the store.

mod git;
mod places;
mod sandbox;
mod store;
mod walk;
