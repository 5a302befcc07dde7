//! One heuristic at work on one board, with the sizes of its nodes hidden from the caller.
//!
//! The first iterations keep their fringe, and each starts from the edges that the last one pruned,
//! lowest heuristic first. Nothing is searched twice, and the last iteration ends early. Once the
//! tree is large it is frozen, and the `split` driver takes over below it.

use super::atlas::Atlas;
use super::forest::Cut;
use super::kernel::BATCH;
use super::optics::Optics;
use super::tree::{Lists, Stretch, Tree};
use crate::{Control, Counts, Lens, Outcome, SearchError, split};
use std::sync::{Arc, Mutex, PoisonError};
use tilepdb_puzzle::{Move, Problem, Size};

/// Some views, ready to search any board with their size and blank's home.
pub(super) trait Engine: Send + Sync {
    /// Begins a board, and gives its heuristic value.
    fn attempt(&self, problem: &Problem) -> Result<(Box<dyn Attempt + '_>, u32), SearchError>;
}

/// The search of one board.
pub(super) trait Attempt {
    /// Generates about `nodes` more nodes under `bound`, which never falls from call to call, and
    /// rises only when the iteration is over.
    fn advance(&mut self, bound: u32, nodes: u64) -> (Counts, Option<Vec<Move>>);

    /// Whether the iteration is over.
    fn is_exhausted(&self) -> bool;

    /// Freezes the tree, and carries on from the bound `outcome.lower_bound`.
    fn finish(
        &mut self,
        problem: &Problem,
        identity: &str,
        outcome: Outcome,
        control: &Control,
    ) -> Result<Outcome, SearchError>;
}

/// The engine with the smallest nodes that hold these views, if any does.
pub(super) fn engine(
    size: Size,
    blank_home: usize,
    views: &[Vec<Lens>],
    atlas: &Arc<Atlas>,
) -> Option<Box<dyn Engine>> {
    type Maker = fn(Size, usize, &[Vec<Lens>], &Arc<Atlas>) -> Option<Box<dyn Engine>>;
    let makers: [Maker; 7] = [
        Sized::<16, 1, 4>::boxed,
        Sized::<16, 2, 4>::boxed,
        Sized::<32, 1, 9>::boxed,
        Sized::<25, 2, 8>::boxed,
        Sized::<32, 2, 17>::boxed,
        Sized::<32, 4, 17>::boxed,
        Sized::<32, 16, 64>::boxed,
    ];
    makers.into_iter().find_map(|make| make(size, blank_home, views, atlas))
}

struct Sized<const N: usize, const V: usize, const L: usize> {
    optics: Optics<N, V, L>,
    spare: Mutex<Vec<Lists<N, V, L>>>,
}

impl<const N: usize, const V: usize, const L: usize> Sized<N, V, L> {
    fn boxed(
        size: Size,
        blank_home: usize,
        views: &[Vec<Lens>],
        atlas: &Arc<Atlas>,
    ) -> Option<Box<dyn Engine>> {
        let optics = Optics::<N, V, L>::new(size, blank_home, views, atlas)?;
        Some(Box::new(Sized { optics, spare: Mutex::default() }))
    }
}

impl<const N: usize, const V: usize, const L: usize> Engine for Sized<N, V, L> {
    fn attempt(&self, problem: &Problem) -> Result<(Box<dyn Attempt + '_>, u32), SearchError> {
        let lists = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut tree = Tree::new(&self.optics, lists.unwrap_or_default());
        let h = tree.plant(problem)?;
        Ok((Box::new(Growing { engine: self, tree: Some(tree), bound: 0, generated: 0 }), h))
    }
}

struct Growing<'a, const N: usize, const V: usize, const L: usize> {
    engine: &'a Sized<N, V, L>,
    /// `None` only while it is dropped.
    tree: Option<Tree<'a, N, V, L>>,
    bound: u32,
    generated: u64,
}

impl<const N: usize, const V: usize, const L: usize> Attempt for Growing<'_, N, V, L> {
    fn advance(&mut self, bound: u32, nodes: u64) -> (Counts, Option<Vec<Move>>) {
        let Some(tree) = &mut self.tree else { return Default::default() };
        if std::mem::replace(&mut self.bound, bound) != bound {
            tree.requeue();
        }
        // A wide batch hides more latency, but wastes more on the last dive to the goal.
        let batch = (self.generated.isqrt() as usize / 4).clamp(20, BATCH / 2);
        let (counts, goal) = tree.search(Stretch { bound, batch, nodes, keep: true });
        self.generated += counts.generated;
        (counts, goal.map(|goal| tree.path(goal, tree)))
    }

    fn is_exhausted(&self) -> bool {
        self.tree.as_ref().is_none_or(|tree| tree.stack().is_empty())
    }

    fn finish(
        &mut self,
        problem: &Problem,
        identity: &str,
        outcome: Outcome,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Some(tree) = &mut self.tree else { return Ok(outcome) };
        tree.requeue();
        split::run(
            &Cut { trunk: tree, bound: outcome.lower_bound },
            problem,
            identity,
            outcome,
            control,
        )
    }
}

impl<const N: usize, const V: usize, const L: usize> Drop for Growing<'_, N, V, L> {
    fn drop(&mut self) {
        let mut spare = self.engine.spare.lock().unwrap_or_else(PoisonError::into_inner);
        spare.extend(self.tree.take().map(Tree::into_lists));
    }
}
