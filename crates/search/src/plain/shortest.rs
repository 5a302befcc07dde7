//! Every shortest solution of a board whose optimal length is known, or every first move of one.
//!
//! Only the move back is pruned, since the duplicate-pruning automaton drops ties.

use super::Searcher;
use super::descent::{Event, Order, Rules};
use super::weight::Weight;
use crate::{Control, Counts, SearchError, Stop};
use tilepdb_puzzle::{Move, Problem};
use tilepdb_table::Automaton;

/// Which of the shortest solutions to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// One for each move that begins any.
    FirstMoves,
    /// All of them.
    All {
        /// The most to list.
        cap: usize,
    },
}

/// Shortest solutions, in the lexicographic order of U, D, L, R.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shortest {
    /// The solutions found. A solved board has one, without moves.
    pub solutions: Vec<Vec<Move>>,
    /// The moves that begin those; every best move, unless `capped` or `stop` says otherwise.
    pub first_moves: Vec<Move>,
    /// There is a solution beyond the cap.
    pub capped: bool,
    /// What ended the search before the list was complete.
    pub stop: Option<Stop>,
    /// The work done.
    pub counts: Counts,
}

impl Shortest {
    fn add(&mut self, moves: Vec<Move>, want: Want) {
        if matches!(want, Want::All { cap } if self.solutions.len() == cap) {
            self.capped = true;
            return;
        }
        if self.first_moves.last() != moves.first() {
            self.first_moves.extend(moves.first());
        }
        self.solutions.push(moves);
    }
}

impl Searcher {
    /// The solutions of `length` moves, which must be the optimal length.
    pub fn shortest(
        &self,
        problem: &Problem,
        length: u32,
        want: Want,
        control: &Control,
    ) -> Result<Shortest, SearchError> {
        let automaton = Automaton::no_move_back();
        let rules = Rules { automaton: &automaton, order: Order::USUAL, weight: Weight::ONE };
        let mut descent = self.descent(problem, rules)?;
        let (mut found, mut meter) = (Shortest::default(), self.meter(control));
        if problem.is_solved() {
            found.add(Vec::new(), want);
        } else {
            descent.plant(&[], length, usize::MAX);
            while !found.capped && found.stop.is_none() {
                match meter.drive(&mut *descent, length, u64::MAX)? {
                    Ok(Event::Goal) => found.add(descent.path(), want),
                    Ok(_) => break,
                    Err(stop) => found.stop = Some(stop),
                }
                if want == Want::FirstMoves {
                    descent.abandon(1);
                }
            }
        }
        let none = found.solutions.is_empty() && !found.capped && found.stop.is_none();
        if none || found.solutions.iter().any(|moves| moves.len() != length as usize) {
            let message = format!("the board's shortest solutions do not have {length} moves");
            return Err(SearchError::Refused(message));
        }
        Ok(Shortest { counts: meter.total, ..found })
    }
}
