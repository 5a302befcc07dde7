//! Optimal sliding-tile puzzle solving.
