//! How an iteration is divided into subtrees, and the text that identifies that in a checkpoint.

use super::checkpoint::Checkpoint;
use crate::ida::sample::ROUGH_WIDTH;
use crate::suboptimal::Beam;
use crate::{Control, Counts, Result, Share};
use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;
use tilepdb_puzzle::Move;
use tilepdb_table::Automaton;

/// A search tree divided into subtrees that between them hold every path not yet ruled out.
pub trait WorkSplit: Sync {
    /// The number of subtrees under `bound`. Aim at many, none very small.
    fn subtrees(&self, bound: u32) -> Result<usize>;

    /// A number that differs between any two splits, to keep their checkpoints apart. It must change
    /// with anything that gives a subtree's number, or its saved bytes, another meaning.
    fn fingerprint(&self) -> u64;

    /// An estimate of the nodes that the subtrees of `bound` generate, from a sample of this width. It is
    /// the same in every run, and 0 where the split cannot tell.
    fn forecast(&self, _bound: u32, _width: usize) -> Result<f64> {
        Ok(0.0)
    }

    /// A searcher for one thread.
    fn searcher(&self) -> Result<Box<dyn SubtreeSearch + '_>>;
}

/// Searches one subtree at a time, a little at a time.
pub trait SubtreeSearch {
    fn start(&mut self, subtree: usize, bound: u32) -> Result<()>;

    /// Straight after `start`, goes on from what `save` gave for that subtree. False if the bytes
    /// make no sense; they come from a file.
    fn resume(&mut self, saved: &[u8]) -> bool;

    /// Generates about `nodes` more nodes. Where it pauses must not change what follows.
    fn advance(&mut self, nodes: u64) -> Result<Step>;

    /// What is left of the subtree.
    fn save(&self) -> Vec<u8>;
}

/// What one call of [`SubtreeSearch::advance`] did.
pub struct Step {
    /// The work of this call alone.
    pub counts: Counts,
    /// A solution from the start board, within the bound. It finishes the subtree.
    pub solution: Option<Vec<Move>>,
    /// Whether nothing is left of the subtree.
    pub finished: bool,
}

/// The subtrees of one board, and the search that they belong to.
pub struct Split<'a> {
    pub subtrees: Box<dyn WorkSplit + 'a>,
    /// See [`identity`].
    pub identity: String,
    /// Whether the tree goes from the goal to the board.
    pub reversed: bool,
    /// The kernel of the views that were chosen for this board, if any were.
    pub chosen: Option<Arc<dyn Beam>>,
    /// The rough forecasts so far, by bound.
    forecasts: RefCell<BTreeMap<u32, f64>>,
}

// Checkpoints store the texts below, and the records of shards store their checksum. Not one
// character of them may change, so they keep the word `entrant` for a portfolio's candidate.

/// Names all that shapes the tree.
pub fn identity(heuristic: &str, automaton: &Automaton, candidate: Option<usize>) -> String {
    let candidate = candidate.map_or(String::new(), |number| format!("; entrant {number}"));
    format!(
        "heuristic {heuristic}; automaton of {} states{candidate}",
        automaton.transitions().len()
    )
}

/// Adds the share to a text.
pub fn with_share(text: &str, control: &Control) -> String {
    let share = control.share.map_or("None".to_owned(), |Share { bound, index, count }| {
        format!("Some(Share {{ bound: {bound}, index: {index}, count: {count} }})")
    });
    format!("{text}; {share}")
}

impl<'a> Split<'a> {
    pub fn new(subtrees: Box<dyn WorkSplit + 'a>, identity: String, reversed: bool) -> Split<'a> {
        Split { subtrees, identity, reversed, chosen: None, forecasts: RefCell::default() }
    }

    /// The nodes of an iteration, from a sample that is good enough to decide what to do.
    pub fn rough_forecast(&self, bound: u32) -> Result<f64> {
        Ok(match self.forecasts.borrow_mut().entry(bound) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(self.subtrees.forecast(bound, ROUGH_WIDTH)?),
        })
    }

    /// The same for all the shares of one search.
    pub fn text(&self) -> String {
        format!("{}; split {:016x}", self.identity, self.subtrees.fingerprint())
    }

    /// That text, and the share.
    pub fn search_text(&self, control: &Control) -> String {
        with_share(&self.text(), control)
    }

    /// Whether a checkpoint is from this split and share.
    pub fn wrote(&self, checkpoint: &Checkpoint, control: &Control) -> bool {
        checkpoint.search == self.search_text(control)
    }
}
