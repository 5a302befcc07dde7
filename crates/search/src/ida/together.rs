//! The kept trees of several easy boards, searched in shared batches.
//!
//! A small tree has few moves to offer at a time, so alone it mostly waits for memory. Here each of several trees gives
//! the kernel the batch that it would give it alone, and the kernel works on all of them at once.
//!
//! Invariant: a board's moves and counts are those of `Portfolio::run`, whatever
//! the other boards are.

use super::kept_tree::{KeptTree, STEP, widths};
use super::tree::{Run, SharedKernel, Tree};
use crate::kernel::{BATCH, Kernel, PARTS, Part};
use crate::{Counts, Neighbour, Result, Solution};
use std::sync::Arc;
use tilepdb_puzzle::Problem;

/// A board is given up after about so many nodes. Its tree is then large enough to fill batches by itself.
pub const EASY_NODES: u64 = 1 << 17;

/// A solvable board in single-tile moves. If it is the neighbour of another, only its least length is searched.
pub type Job<'a> = (&'a Problem, Option<Neighbour>);

/// One board at work.
struct Lane<K: Kernel> {
    /// Its place among the jobs.
    number: usize,
    tree: Tree<K>,
    solution: Solution,
    /// The bound and the widths, which hold until `nodes` have been generated in all.
    run: Run,
    generated: u64,
    /// The work of this iteration.
    counts: Counts,
    is_last_bound: bool,
    /// The nodes of its tree before its last batch.
    before: usize,
}

/// The result of each job, or `None` where it is not easy or has no move to make.
pub fn search<K: Kernel>(
    shared: &Arc<SharedKernel<K>>,
    jobs: &[Job],
) -> Result<Vec<Option<Solution>>> {
    let (mut results, mut lanes) = (vec![None; jobs.len()], Vec::with_capacity(PARTS));
    let mut waiting = jobs.iter().enumerate().filter(|(_, (problem, _))| !problem.is_solved());
    loop {
        for (number, &job) in waiting.by_ref().take(PARTS - lanes.len()) {
            lanes.push(Lane::new(shared, number, job)?);
        }
        if lanes.is_empty() {
            return Ok(results);
        }
        // A tree whose batch does not fit waits for the next.
        let (mut parts, mut room, mut served) = (Vec::with_capacity(PARTS), BATCH, 0u8);
        for (place, lane) in lanes.iter_mut().enumerate() {
            let count = lane.tree.next_batch(lane.run);
            if count <= room {
                (room, served) = (room - count, served | 1 << place);
                (lane.before, lane.generated) =
                    (lane.tree.lists.nodes.len(), lane.generated + count as u64);
                lane.counts.generated += count as u64;
                lane.tree.lists.reserve(&shared.kernel, count)?;
                parts.push(Part { lists: &mut lane.tree.lists, count, bound: lane.run.bound });
            }
        }
        let mut goals = shared.kernel.expand_each(&mut parts)?;
        let mut ended = 0u8;
        for (place, lane) in
            lanes.iter_mut().enumerate().filter(|(place, _)| served >> place & 1 == 1)
        {
            lane.counts.expanded += (lane.tree.lists.nodes.len() - lane.before) as u64;
            ended |= u8::from(!lane.goes_on(goals & 1 == 1)) << place;
            goals >>= 1;
        }
        for place in (0..lanes.len()).rev().filter(|place| ended >> place & 1 == 1) {
            let Lane { number, solution, generated, .. } = lanes.remove(place);
            results[number] = Some(solution).filter(|_| generated < EASY_NODES);
        }
    }
}

impl<K: Kernel> Lane<K> {
    fn new(
        shared: &Arc<SharedKernel<K>>,
        number: usize,
        (problem, neighbour): Job,
    ) -> Result<Self> {
        let mut tree = Tree::new(shared.clone());
        let solution = Solution::new(problem, tree.add_root(problem)?);
        neighbour.inspect(|it| tree.rule_out(it.back));
        let mut lane = Lane {
            number,
            tree,
            run: Run::one_move(neighbour.map_or(solution.proved(), |it| it.least_length)),
            solution,
            generated: 0,
            counts: Counts { generated: 1, expanded: 1 },
            is_last_bound: neighbour.is_some(),
            before: 0,
        };
        lane.size_batches();
        Ok(lane)
    }

    fn size_batches(&mut self) {
        (self.run.batch, self.run.dive_batch) =
            widths(self.generated, self.tree.shared.kernel.is_residual());
        self.run.nodes = self.generated + STEP;
    }

    /// After a batch: whether the tree has more to do.
    #[inline]
    fn goes_on(&mut self, reached_goal: bool) -> bool {
        if reached_goal || self.tree.is_exhausted() {
            self.solution.count(self.run.bound, std::mem::take(&mut self.counts));
            if reached_goal {
                self.solution.moves =
                    self.tree.goal_from(self.before).map(|it| self.tree.path(it, &self.tree));
                return false;
            } else if self.is_last_bound {
                return false;
            }
            self.run.bound += 2;
            self.solution.lower_bound = Some(self.run.bound);
            self.tree.requeue();
            self.size_batches();
        } else if self.generated >= self.run.nodes {
            self.size_batches();
        }
        self.generated < EASY_NODES && !self.tree.is_exhausted()
    }
}
