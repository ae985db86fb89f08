//! Tells how near texts are to a query in meaning.
//!
//! An [`Encoder`] turns texts into vectors: a [`Model`] on disk, which a [`Hub`] can fetch, or an
//! [`Endpoint`]. A [`Comparison`] keeps those vectors, and encodes only the texts that are new.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod comparison;
mod endpoint;
mod error;
mod http;
mod hub;
mod mask;
mod model;
mod store;
mod vector;

pub use self::{
    comparison::{Comparison, Texts},
    endpoint::Endpoint,
    error::Error,
    http::Patience,
    hub::Hub,
    model::Model,
};

/// Turns texts into vectors.
pub trait Encoder {
    /// A number that differs between encoders whose vectors cannot be compared.
    fn identity(&self) -> u64;

    /// How many texts it is best given at once.
    fn batch_size(&self) -> usize;

    /// A vector for each text, in order. No text is blank.
    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error>;
}
