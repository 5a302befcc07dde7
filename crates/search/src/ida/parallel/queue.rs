//! The work queue of one iteration: which subtrees are done, running or paused, and what they found.
//!
//! Subtrees are numbered here by their *rank* in this share, from 0 with no gaps. Invariant:
//! every rank before `settled` is finished and summed, in order, and every one from there to `next`
//! is open.

use crate::Counts;
use std::collections::{BTreeMap, BTreeSet};
use tilepdb_puzzle::Move;

/// The number of parts in which an iteration's work is recorded, to forecast the next.
const PROFILE: usize = 256;

/// Work done, and the solution that ended it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub counts: Counts,
    pub solution: Option<Vec<Move>>,
}

impl Work {
    /// Adds later work.
    pub fn add(&mut self, counts: Counts, solution: Option<Vec<Move>>) {
        self.counts += counts;
        self.solution = self.solution.take().or(solution);
    }
}

/// How far a subtree is known to have come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Fresh,
    Saved(Vec<u8>),
    Finished,
}

/// A subtree as a checkpoint holds it: `work` is the work up to `stage`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subtree {
    pub work: Work,
    pub stage: Stage,
}

/// All that is needed to take up an iteration again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedIteration {
    pub bound: u32,
    pub settled: usize,
    pub work: Work,
    /// The ranks from `settled` on.
    pub open: Vec<Subtree>,
}

/// What an iteration came to.
pub struct IterationResult {
    pub counts: Counts,
    pub solution: Option<Vec<Move>>,
    /// Every subtree was searched, and none has a solution within the bound.
    pub exhausted: bool,
}

#[derive(Default)]
struct Open {
    subtree: Subtree,
    /// Including the work since the subtree was last saved.
    live: Counts,
}

#[derive(Default)]
pub struct WorkQueue {
    bound: u32,
    subtrees: usize,
    /// The nodes that this iteration may generate.
    allowance: Option<u64>,
    settled: usize,
    work: Work,
    open: BTreeMap<usize, Open>,
    paused: BTreeSet<usize>,
    next: usize,
    /// Ranks from here on can no longer affect the result.
    cutoff: usize,
    generated: u64,
    profile: Vec<u64>,
}

impl WorkQueue {
    pub fn new(bound: u32, subtrees: usize, allowance: Option<u64>) -> WorkQueue {
        let profile = vec![0; PROFILE];
        WorkQueue { bound, subtrees, allowance, cutoff: subtrees, profile, ..WorkQueue::default() }
    }

    /// Takes up a saved iteration; false if it is not this one.
    pub fn restore(&mut self, iteration: SavedIteration) -> bool {
        let fits =
            iteration.settled.checked_add(iteration.open.len()).is_some_and(|n| n <= self.subtrees);
        if iteration.bound != self.bound || !fits {
            return false;
        }
        (self.settled, self.next) = (iteration.settled, iteration.settled + iteration.open.len());
        (self.generated, self.work) = (iteration.work.counts.generated, iteration.work);
        if self.work.solution.is_some() {
            self.cutoff = self.settled;
        }
        for (rank, subtree) in (self.settled..).zip(iteration.open) {
            if subtree.stage != Stage::Finished {
                self.paused.insert(rank);
            } else if subtree.work.solution.is_some() {
                self.cutoff = self.cutoff.min(rank + 1);
            }
            self.generated = self.generated.saturating_add(subtree.work.counts.generated);
            self.open.insert(rank, Open { live: subtree.work.counts, subtree });
        }
        self.profile.clear();
        self.settle();
        true
    }

    pub fn save(&self) -> SavedIteration {
        let open = self.open.values().map(|open| open.subtree.clone()).collect();
        SavedIteration { bound: self.bound, settled: self.settled, work: self.work.clone(), open }
    }

    fn waiting(&self) -> Option<usize> {
        Some(self.paused.first().copied().unwrap_or(self.next)).filter(|&rank| rank < self.cutoff)
    }

    /// Whether [`WorkQueue::take`] has a subtree to give.
    pub fn has_work(&self) -> bool {
        self.waiting().is_some()
    }

    /// Whether the result is known.
    pub fn is_closed(&self) -> bool {
        self.settled >= self.cutoff
    }

    /// Hands out the earliest subtree that nobody is searching.
    pub fn take(&mut self) -> Option<(usize, Subtree)> {
        let rank = self.waiting()?;
        self.paused.remove(&rank);
        self.next = self.next.max(rank + 1);
        Some((rank, self.open.entry(rank).or_default().subtree.clone()))
    }

    /// Notes a step of a running subtree, and says whether the subtree still matters.
    pub fn note(&mut self, rank: usize, counts: Counts) -> bool {
        self.open.entry(rank).or_default().live += counts;
        self.generated = self.generated.saturating_add(counts.generated);
        if let Some(allowance) = self.allowance.filter(|&allowance| self.generated > allowance) {
            let up_to_here = self.open.range(..=rank).fold(self.work.counts, |n, o| n + o.1.live);
            if up_to_here.generated > allowance {
                self.cutoff = self.cutoff.min(rank);
            }
        }
        rank < self.cutoff
    }

    /// Records how far a subtree has come. With `pause`, another thread may take it up.
    pub fn record(&mut self, rank: usize, subtree: Subtree, pause: bool) {
        if subtree.work.solution.is_some() {
            self.cutoff = self.cutoff.min(rank + 1);
        }
        if pause {
            self.paused.insert(rank);
        }
        self.open.entry(rank).or_default().subtree = subtree;
        self.settle();
    }

    fn settle(&mut self) {
        while self.settled < self.cutoff
            && let Some(first) = self.open.first_entry()
            && first.get().subtree.stage == Stage::Finished
        {
            let sum = self.work.counts + first.get().live;
            if self.allowance.is_some_and(|allowance| sum.generated > allowance) {
                self.cutoff = self.settled;
                return;
            }
            let Work { counts, solution } = first.remove().subtree.work;
            if let Some(part) = self.profile.get_mut(self.settled * PROFILE / self.subtrees) {
                *part += counts.generated;
            }
            self.work.add(counts, solution);
            self.settled += 1;
        }
    }

    /// The nodes generated by all threads, counted or not.
    pub fn generated(&self) -> u64 {
        self.generated
    }

    /// The share of the work that is done, if it is spread as in the `previous` iteration.
    pub fn done(&self, previous: &[u64]) -> f64 {
        let unfinished = self.open.values().filter(|open| open.subtree.stage != Stage::Finished);
        let share = (self.next - unfinished.count()) as f64 / self.subtrees.max(1) as f64;
        let total = previous.iter().sum::<u64>();
        if total == 0 {
            return share;
        }
        let passed = |part: usize| (share * PROFILE as f64 - part as f64).clamp(0.0, 1.0);
        let parts = previous.iter().enumerate().map(|(part, &nodes)| nodes as f64 * passed(part));
        parts.sum::<f64>() / total as f64
    }

    pub fn result(&self) -> IterationResult {
        let solved = self.work.solution.is_some();
        let exhausted = !solved && self.settled == self.subtrees;
        let counts = match self.allowance {
            _ if solved || exhausted => self.work.counts,
            // How far the last subtree ran past the limit depends on the threads, so it is cut there.
            Some(generated) if self.is_closed() => Counts { generated, ..self.work.counts },
            _ => self.open.values().fold(self.work.counts, |sum, open| sum + open.live),
        };
        IterationResult { counts, solution: self.work.solution.clone(), exhausted }
    }

    pub fn into_profile(self) -> Vec<u64> {
        self.profile
    }
}
