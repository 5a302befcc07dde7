//! One bounded depth-first search, as every kind of iterative deepening here sees it.
//!
//! The drivers hold it as `dyn Descent`, so only its loop is compiled for each heuristic.

use super::weight::Weight;
use crate::{Counts, SearchError};
use tilepdb_puzzle::Move;
use tilepdb_table::Automaton;

/// The order in which moves are tried: for each set of moves as bits, the first.
#[derive(Clone, Copy)]
pub struct Order([Move; 16]);

impl Order {
    /// U, D, L, R: the order that the automaton was made for.
    pub const USUAL: Order = Order::new(Move::ALL);
    /// Up, left, right, down (Korf, 1985).
    pub const KORF: Order = Order::new([Move::Up, Move::Left, Move::Right, Move::Down]);

    const fn new(moves: [Move; 4]) -> Order {
        let mut first = [Move::Up; 16];
        let mut set = 1;
        while set < 16 {
            let mut rank = 0;
            while set >> moves[rank] as usize & 1 == 0 {
                rank += 1;
            }
            first[set] = moves[rank];
            set += 1;
        }
        Order(first)
    }

    /// The first of a set of moves that is not empty.
    #[inline(always)]
    pub fn first(&self, moves: u8) -> Move {
        self.0[usize::from(moves % 16)]
    }
}

/// What shapes the tree, apart from the heuristic and the bound.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub automaton: &'a Automaton,
    pub order: Order,
    pub weight: Weight,
}

/// Why [`Descent::run`] returned. After any but `Exhausted`, it can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The path leads to the goal.
    Goal,
    /// The path has reached the horizon, and nothing below it is searched.
    Horizon,
    /// It has generated as many nodes as it was allowed.
    Paused,
    /// The subtree is searched to its end.
    Exhausted,
}

/// A search below one node, which is never itself tested for the goal.
pub trait Descent: Send {
    /// The heuristic's value for the start board.
    fn h(&self) -> u32;

    /// Begins anew below the end of `path`, which the rules must allow, and expands that node.
    /// `horizon` is the number of moves at which to report a node and not search below it.
    fn plant(&mut self, path: &[Move], bound: u32, horizon: usize);

    /// Searches on, generating at most `nodes` more.
    fn run(&mut self, nodes: u64) -> Result<Event, SearchError>;

    /// Gives up everything below the current node's ancestor after `moves` moves, so that the
    /// search goes on with that ancestor's next sibling.
    fn abandon(&mut self, moves: usize);

    /// The moves from the start board to the current node.
    fn path(&self) -> Vec<Move>;

    /// The work done since this was last asked.
    fn take_counts(&mut self) -> Counts;

    /// The least f that was pruned since `plant`.
    fn least(&self) -> u32;

    /// Where it stands below the node at which it was planted.
    fn save(&self) -> Vec<u8>;

    /// Straight after `plant`, goes to what `save` gave. False if that cannot be from this search.
    fn resume(&mut self, saved: &[u8]) -> bool;
}
