//! Retrograde search, the verifier and the pruning automaton.
//!
//! This crate is internal to `tilepdb` and changes without notice.
