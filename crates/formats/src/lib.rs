//! Every text format: instance files, move strings, records, and quantities for people.
//!
//! This crate is internal to `tilepdb` and changes without notice. `tilepdb` offers
//! [`moves::Notation`] to its users, so each of its public items is a promise.
#![forbid(unsafe_code)]

pub mod align;
pub mod answer;
mod csv;
pub mod instances;
mod json;
mod kept;
pub mod moves;
pub mod records;
pub mod setting;
pub mod text;
pub mod units;

/// Why text is not what it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);
