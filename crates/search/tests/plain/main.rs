//! The searches that work with any heuristic, against plain breadth-first search and the papers.

mod algorithms;
mod common;
mod custom;
mod fast;
mod heuristics;
mod limits;
mod reference;
mod shortest;
mod split;
