//! Searches whose solutions need not be the shortest.

mod beam;
mod line;
mod reduction;
mod stages;
mod widening;

pub(crate) use beam::{Beam, Request};
pub use reduction::{Reduction, complete, is_small, reduce};
pub(crate) use stages::{is_large, may_stall};
pub(crate) use widening::{Found, Ranker, Widening};
