//! The duplicate-pruning automaton (Taylor and Korf, 1993), as the searches read it.
//!
//! Invariant: every transition leads to a state of the automaton or is a rejection.

use tilepdb_puzzle::Move;

/// Rejects paths of the blank that an earlier path can replace. At least one shortest path
/// between any two boards is accepted, but ties are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    next: Vec<[u32; 4]>,
}

impl Automaton {
    /// The state before any move.
    pub const START: u32 = 0;
    /// In place of a state: the move is pruned.
    pub const REJECT: u32 = u32::MAX;

    /// Checks a table of transitions, by state and by `Move as usize`.
    pub fn new(next: Vec<[u32; 4]>) -> Option<Automaton> {
        let valid = |&state: &u32| state == Self::REJECT || (state as usize) < next.len();
        (!next.is_empty() && next.as_flattened().iter().all(valid)).then_some(Automaton { next })
    }

    /// Prunes only the move that undoes the last one, so it keeps every shortest path.
    pub fn no_move_back() -> Automaton {
        let row = |back: Option<Move>| {
            Move::ALL.map(|step| if Some(step) == back { Self::REJECT } else { step as u32 + 1 })
        };
        let after_a_move = Move::ALL.map(|last| row(Some(last.opposite())));
        Automaton { next: [row(None)].into_iter().chain(after_a_move).collect() }
    }

    /// The transitions, by state and by `Move as usize`.
    #[inline]
    pub fn transitions(&self) -> &[[u32; 4]] {
        &self.next
    }
}
