//! The searches that work with any heuristic.
