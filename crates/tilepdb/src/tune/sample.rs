//! Seeded uniform boards, each with a bound, and what a heuristic needs to exhaust those bounds.
//!
//! Invariant: a bound is below its board's optimal length, so every iteration is completed and luck
//! plays no part. It is a gauge's value plus a margin, or the length less two if that is lower.
//!
//! The gauge is the heuristic from which the bounds are set. If it were one of the candidates, that one would score too well,
//! since a board that it underestimates badly would get a low bound. So the gauge is the maximum of many small partitions.

use super::partitions::Space;
use crate::solver::parse_heuristic;
use crate::{Batch, Error, Options, Result};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Problem};
use tilepdb_search::heuristic::{Plan, partition_name};
use tilepdb_search::{Control, Engine, Host, Search, Share, Solution, Stop};

/// The margin rises until a board takes more nodes than this. Many shallow boards tell
/// candidates apart better than a few deep ones.
const TARGET_NODES: u64 = 3_000;
/// The first margin. The gauge may well be stronger than what the budget allows.
const LEAST_MARGIN: i32 = -8;
/// The partitions of the gauge, and the bytes of each.
const GAUGE_TILINGS: usize = 8;
const GAUGE_BYTES: u64 = 600_000;
/// The boards on which the margin is chosen.
const PILOT: u64 = 64;
/// `generate` numbers its boards from 0, so under the same seed it gives none of these.
const FIRST_STREAM: u64 = 1 << 48;

pub struct Probe {
    problem: Problem,
    bound: u32,
}

/// Sums over some probes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub boards: u64,
    pub h: u64,
    pub generated: u64,
    pub seconds: f64,
}

impl Score {
    pub fn plus(self, other: Score) -> Score {
        Score {
            boards: self.boards + other.boards,
            h: self.h + other.h,
            generated: self.generated + other.generated,
            seconds: self.seconds + other.seconds,
        }
    }
}

/// The source of probes. Board `n` is the same whenever it is asked for.
pub struct Sampler {
    goal: Board,
    seed: u64,
    threads: usize,
    gauge: Engine,
    /// Proves that no solution lies within a bound.
    reference: Engine,
    margin: i32,
}

impl Sampler {
    pub fn new(
        goal: &Board,
        seed: u64,
        threads: usize,
        [gauge, reference]: [Engine; 2],
        options: &Options,
    ) -> Result<Sampler> {
        let mut sampler =
            Sampler { goal: goal.clone(), seed, threads, gauge, reference, margin: LEAST_MARGIN };
        let mut earlier = None;
        loop {
            let pilot = sampler.probes(0..PILOT, options)?;
            let bounds = Some(pilot.iter().map(|probe| probe.bound).sum::<u32>());
            let is_cheap =
                sampler.score(&sampler.reference, &pilot, TARGET_NODES * PILOT, options)?.is_some();
            if !is_cheap || bounds == earlier && sampler.margin >= 0 {
                return Ok(sampler);
            }
            (sampler.margin, earlier) = (sampler.margin + 2, bounds);
        }
    }

    pub fn probes(&self, numbers: Range<u64>, options: &Options) -> Result<Vec<Probe>> {
        Batch::new(self.threads).map(numbers, options, |number, options| {
            let board = Rng::new(self.seed, FIRST_STREAM + number).uniform(&self.goal);
            let problem = Problem::new(&board, &self.goal)?;
            let h = self.gauge.estimate(&problem, &()).map_err(Error::of_search)?;
            let bound = problem.round_up(h).saturating_add_signed(self.margin);
            let mut probe = Probe { problem, bound };
            // A search of one bound may find a solution that is not the shortest.
            while let Some(moves) = probe.search(&self.reference, u64::MAX, options)?.moves
                && probe.bound > 1
                && moves.len() as u32 <= probe.bound
            {
                probe.bound = (moves.len() as u32).saturating_sub(2);
            }
            Ok(probe)
        })
    }

    /// What a heuristic needs for these probes, unless that is more than `allowance` nodes.
    pub fn score(
        &self,
        engine: &Engine,
        probes: &[Probe],
        allowance: u64,
        options: &Options,
    ) -> Result<Option<Score>> {
        let spent = AtomicU64::new(0);
        let scores = Batch::new(self.threads).map(0..probes.len(), options, |place, options| {
            // The sum only grows, so the result does not depend on the order of the boards.
            let Some(left) = allowance.checked_sub(spent.load(Ordering::Relaxed)) else {
                return Ok(None);
            };
            let started = Instant::now();
            let found = probes[place].search(engine, left.saturating_add(1), options)?;
            let (generated, seconds) = (found.generated, started.elapsed().as_secs_f64());
            spent.fetch_add(generated, Ordering::Relaxed);
            let score = Score { boards: 1, h: found.h.unwrap_or(0).into(), generated, seconds };
            Ok(found.stop.is_none().then_some(score))
        })?;
        let sum =
            scores.into_iter().try_fold(Score::default(), |sum, score| Some(sum.plus(score?)));
        Ok(sum.filter(|sum| sum.generated <= allowance))
    }
}

impl Probe {
    /// Searches up to the bound on this thread, for at most `nodes` nodes.
    fn search(&self, engine: &Engine, nodes: u64, options: &Options) -> Result<Solution> {
        struct Cancelling<'a>(&'a Options<'a>);
        impl Host for Cancelling<'_> {
            fn is_cancelled(&self) -> bool {
                self.0.is_cancelled()
            }
        }
        let (host, share) =
            (&Cancelling(options), Some(Share { bound: self.bound, index: 0, count: 1 }));
        let control = Control { node_limit: Some(nodes), share, ..Control::new(host) };
        let found = engine.solve(&self.problem, Search::Ida, &control).map_err(Error::of_search)?;
        if found.stop == Some(Stop::Cancelled) { Err(Error::Cancelled) } else { Ok(found) }
    }
}

/// The heuristic that the bounds follow. Its tables build in milliseconds.
pub fn gauge(goal: &Board) -> Result<Plan> {
    let (space, mut rng) = (Space::new(goal, GAUGE_BYTES, u64::MAX), Rng::new(0, 0));
    let shapes = space.shapes();
    let tiling = |shape: &Vec<usize>| partition_name(&space.tiling(shape, &mut rng).0, goal);
    let tilings = shapes.iter().cycle().take(GAUGE_TILINGS).map(tiling);
    let name = format!("max(linear-conflict {})", Vec::from_iter(tilings).join(" "));
    plan_of(&name, goal)
}

pub fn plan_of(heuristic: &str, goal: &Board) -> Result<Plan> {
    Plan::new(&parse_heuristic(heuristic)?, goal).map_err(Error::unsupported)
}
