//! The kernels for pattern tables that cover every tile, on boards of up to 32 cells.
//!
//! A *view* is one partition of the tiles into patterns, such as 7-8 or its mirror image, and h is
//! the largest of the views' sums. A move slides one tile, so in each view it changes the table entry
//! of one pattern. A node carries the index of each pattern's entry (see [`tilepdb_table::Index`]).
//! Evaluating a child in one view takes four steps:
//!
//! 1. **Slide.** Find the pattern of the moved tile, and update its mask and its word.
//! 2. **Rank.** Find the cohort and the bit, and from them the address of the entry.
//! 3. **Prefetch** that address.
//! 4. **Prune.** Read the entry, and drop the child if the view's sum is now over the bound.
//!
//! The *word* and the *bit* are two ranks that number the order of the pattern's tiles, and a
//! *shuffle* is a permutation of the 120 values of the bit. A mask's *record* holds the number of its
//! first cohort, and the region of each free cell.
//!
//! Each step is a short loop over many moves, so the loads of different moves overlap. The batch is
//! also cut in two halves, and one is worked on while the other waits for memory. A *pass* does the
//! four steps in one view. The first pass uses the edge's view, as a rule the one with the parent's
//! largest sum. That prunes most children, and only the survivors get the next pass. After the last pass they are pushed as nodes.
//!
//! A zero-aware entry stores only bit 1 of the distance. That is enough, because a move changes the
//! distance by exactly one, and the parent's distance is known. For the same reason each sum has the
//! parity of the solutions, and a sum of zero means that every tile is at home. A classic entry is
//! the whole distance, which a move may change by any odd number. Only `scalar` takes those, and
//! heuristics that have `other_terms`.
//!
//! A [residual](tilepdb_table::residual) entry also bounds the moves of all tiles in those solutions of its pattern
//! that attain its value. If that is more than the bound has left, the pattern adds two to the sum in step 4. This
//! *penalty* belongs to one bound, so a node keeps only the codes.
//!
//! `scalar` takes one move at a time. `vector`, for 4x4, and `six_tiles`, for 5x5, take eight. All read
//! without bounds checks, which rests on the invariant of [`Lists`]. What the tables *contain* affects
//! only values, never an address.
#![allow(unsafe_code)]

mod columns;
mod index_tables;
mod lookup_tables;
mod node;
mod other_terms;
mod scalar;
mod six_tiles;
mod vector;

pub use index_tables::IndexTables;
pub use lookup_tables::LookupTables;
pub use six_tiles::{Moves, SixTileKernel};
pub use vector::VectorKernel;

use super::{BATCH, Edge, Kernel, Lists};
use crate::Result;
use crate::heuristic::{Estimator, PatternView, Term};
use std::sync::Arc;
use tilepdb_puzzle::Size;
use tilepdb_table::Kind;

/// The items past the new end of each list that a kernel may overwrite.
const SPILL: usize = 8;

/// The patterns of one heuristic, view by view. Their tables are all of one kind.
pub struct Views {
    pub size: Size,
    pub blank_home: usize,
    pub patterns: Vec<Vec<PatternView>>,
    /// The rest of the heuristic, if it has more than these look-ups.
    pub other_terms: Option<Arc<Estimator>>,
}

impl Views {
    /// The kind of the pattern tables of some terms, if they have any and all are of one kind.
    pub fn kind_of(terms: &[Term]) -> Option<Kind> {
        let mut kinds = terms.iter().filter_map(Term::partition).map(|partition| partition.kind);
        kinds.next().filter(|&first| kinds.all(|kind| kind == first))
    }

    pub fn kind(&self) -> Kind {
        self.patterns[0][0].table().key().kind()
    }

    /// The views of some terms that [have a kind](Views::kind_of), with the tables of `estimator`.
    pub fn new(estimator: &Estimator, blank_home: usize, terms: &[Term]) -> Result<Views> {
        let (size, mut patterns) = (estimator.geometry.size, Vec::new());
        for partition in terms.iter().filter_map(Term::partition) {
            let open = |pattern| estimator.tables.view(size, blank_home, pattern, partition.kind);
            for view in partition.views(size, blank_home) {
                patterns.push(view.into_iter().map(open).collect::<Result<_>>()?);
            }
        }
        let other_terms = estimator.without_regular_lookups(terms)?.map(Arc::new);
        Ok(Views { size, blank_home, patterns, other_terms })
    }
}

/// The ends of a tree's lists while a batch is written to them.
#[derive_where::derive_where(Clone, Copy, Default)]
pub struct Ends<N> {
    nodes: *mut N,
    node_count: usize,
    stack: *mut Edge,
    stack_count: usize,
}

impl<N> Ends<N> {
    /// Beside [`SPILL`], they have room for `count` more nodes and `3 * count` more edges.
    #[inline(always)]
    fn of<K: Kernel<Node = N>>(Lists { nodes, stack, .. }: &mut Lists<K>, count: usize) -> Ends<N> {
        assert!((1..=BATCH.min(stack.len())).contains(&count), "a batch is a part of the stack");
        nodes.reserve(count + SPILL);
        stack.reserve(3 * count + SPILL);
        Ends {
            nodes: nodes.as_mut_ptr(),
            node_count: nodes.len(),
            stack: stack.as_mut_ptr(),
            stack_count: stack.len(),
        }
    }

    /// Gives the lists their new lengths.
    ///
    /// # Safety
    /// These are their ends, every item up to them is written, and the invariant of [`Lists`] holds.
    #[inline(always)]
    unsafe fn close<K: Kernel<Node = N>>(&self, lists: &mut Lists<K>) {
        // SAFETY: the caller's promise.
        unsafe {
            lists.nodes.set_len(self.node_count);
            lists.stack.set_len(self.stack_count);
        }
    }

    /// Pops `count` edges, and gives the first. Copies of the last fill up its group of eight.
    ///
    /// # Safety
    /// These ends were made for `count` edges.
    #[inline(always)]
    unsafe fn pop_groups(&mut self, count: usize) -> *const Edge {
        // SAFETY: the caller's promise. The copies are in the spill.
        unsafe {
            let top = self.stack.add(self.stack_count);
            top.cast::<[Edge; SPILL]>().write([*top.sub(1); SPILL]);
            self.stack_count -= count;
            top.sub(count)
        }
    }
}

/// Lends `expand` the scratch space and the ends of the lists, for a batch of `count` edges.
///
/// # Safety
/// `expand` writes every item up to the new ends, and keeps the invariant of [`Lists`].
#[inline(always)]
unsafe fn with_ends<K: Kernel, R>(
    lists: &mut Lists<K>,
    count: usize,
    expand: impl FnOnce(&mut K::Scratch, &mut Ends<K::Node>) -> R,
) -> R {
    let mut ends = Ends::of(lists, count);
    let result = expand(lists.scratch.get_or_insert_default(), &mut ends);
    // SAFETY: the caller's promise.
    unsafe { ends.close(lists) };
    result
}
