//! What the default search would generate in each iteration, without running the long ones.

use super::candidate::shared;
use super::parallel::Split;
use super::sample::{ENDLESS, Sampling};
use super::{Ida, Planner, Started, depth_first};
use crate::error::{Halt, stopped};
use crate::heuristic::Estimator;
use crate::kernel::Transitions;
use crate::kernel::general::General;
use crate::suboptimal::Found;
use crate::{Control, Result, Stop};
use std::sync::Arc;
use std::time::Instant;
use tilepdb_puzzle::Problem;
use tilepdb_table::Automaton;

/// The width of the samples.
const WIDTH: usize = 3000;
/// The nodes of the beams that look for a solution.
const BEAM_NODES: f64 = 2e6;
/// The nodes that are searched to measure the speed, in strides of the heuristic.
const TIMED_STRIDES: u64 = 64;

/// The forecast of one complete iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The bound on moves made plus estimate.
    pub bound: u32,
    /// The nodes that the search generates under this bound. It is exact for the first few.
    pub generated: u64,
    /// Their time on one thread of this machine.
    pub seconds: f64,
}

impl Forecast {
    /// Whether the sampling gave up at 10^19 nodes, so that the figures are only lower limits.
    pub fn is_endless(&self) -> bool {
        self.generated as f64 >= ENDLESS
    }
}

/// The length of some solution, if one was looked for, and the forecasts.
type Forecasts = (Option<u32>, Vec<Forecast>);

/// What to forecast.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// Each iteration up to the one that would prove the solution of a short search shortest.
    Proof,
    /// The iteration of one bound, and that solution.
    Bound(u32),
    /// The iteration of one bound, and nothing else.
    BoundAlone(u32),
}

/// The forecast of one iteration of the textbook's search.
pub fn textbook_forecast(
    estimator: &Arc<Estimator>,
    problem: &Problem,
    bound: u32,
) -> Result<Forecast> {
    if estimator.estimate(problem)? > bound {
        return Ok(Forecast { bound, generated: 0, seconds: 0.0 });
    }
    let kernel = General::new(estimator.clone(), Transitions::new(&Automaton::no_move_back()));
    let sampling = Sampling { bound, width: WIDTH, paths: 0, seed: 0 };
    let generated = shared(kernel).sample(problem, sampling)?.generated;
    let (mut timed, clock) = (Control::default(), Instant::now());
    timed.limits.nodes = Some(TIMED_STRIDES * estimator.stride());
    let nodes = depth_first::textbook(estimator, problem, &timed)?.counts().generated;
    let seconds = generated * clock.elapsed().as_secs_f64() / nodes as f64;
    Ok(Forecast { bound, generated: generated as u64, seconds })
}

impl Ida {
    /// Forecasts some iterations. The list ends early at one that no search could finish.
    pub fn forecast(
        &self,
        problem: &Problem,
        name: &str,
        wanted: Wanted,
        control: &Control,
    ) -> Result<Result<Forecasts, Stop>> {
        stopped(self.forecasts(problem, name, wanted, control))
    }

    fn forecasts(
        &self,
        problem: &Problem,
        name: &str,
        wanted: Wanted,
        control: &Control,
    ) -> Result<Forecasts, Halt> {
        let clock = Instant::now();
        let mut planner = Planner::new(self, problem, name, control);
        let Started { outcome, mut split } = planner.start()?;
        let mut node_seconds = clock.elapsed().as_secs_f64() / outcome.counts().generated as f64;
        outcome.stop.map_or(Ok(()), Err)?;
        let mut found = Found { best: outcome.moves.clone(), ..Found::default() };
        if !matches!(wanted, Wanted::BoundAlone(_)) {
            let mut meter = self.estimator.meter(control);
            self.widening(problem)?.spend(
                BEAM_NODES,
                &mut found,
                outcome.lower_bound,
                &mut meter,
            )?;
        }
        let bounds = match wanted {
            Wanted::Proof => {
                problem.bounds(outcome.iterations[0].bound, found.length(problem).unwrap_or(0))
            }
            Wanted::Bound(bound) | Wanted::BoundAlone(bound) => {
                let bound = problem.round_down(bound.min(u32::MAX - 1));
                problem.bounds(bound, bound + 1)
            }
        };

        let (mut forecasts, mut is_timed) = (Vec::new(), false);
        for bound in bounds {
            let kept =
                outcome.iterations.iter().find(|it| it.bound == bound).map_or(0, |it| it.generated)
                    as f64;
            let generated = match &mut split {
                // In the heavy metric, a bound may lie between those that were searched.
                _ if bound < outcome.lower_bound && (kept > 0.0 || problem.bound_step() <= 2) => {
                    kept
                }
                Some(split) if bound >= outcome.lower_bound => {
                    if let Some(better) = planner.replan(split, bound)? {
                        (*split, is_timed) = (better, false);
                    }
                    let below = split.subtrees.forecast(bound, WIDTH)?;
                    let timed = TIMED_STRIDES * self.estimator.stride();
                    if !is_timed && below >= 4.0 * timed as f64 {
                        (node_seconds, is_timed) = (time_of_node(split, bound, timed)?, true);
                    }
                    kept + below
                }
                // No frontier lies below this bound.
                _ => {
                    let first =
                        self.candidates.for_blank(problem.blank()).map(|it| it.0.clone()).next();
                    let sampling = Sampling { bound, width: WIDTH, paths: 0, seed: 0 };
                    first
                        .map_or(Ok(0.0), |it| it.sample(problem, sampling).map(|it| it.generated))?
                }
            };
            forecasts.push(Forecast {
                bound,
                generated: generated as u64,
                seconds: generated * node_seconds,
            });
            control.check()?;
            if generated >= ENDLESS {
                break;
            }
        }
        Ok((found.length(problem), forecasts))
    }
}

/// Searches about twice so many nodes, and times the second half, when the caches are warm.
fn time_of_node(split: &Split, bound: u32, nodes: u64) -> Result<f64> {
    let (mut searcher, mut subtrees) =
        (split.subtrees.searcher()?, (0..split.subtrees.subtrees(bound)?).cycle());
    let mut seconds = 0.0;
    for _ in 0..2 {
        let (clock, mut generated) = (Instant::now(), 0);
        while generated < nodes
            && let Some(subtree) = subtrees.next()
        {
            searcher.start(subtree, bound)?;
            generated += searcher.advance(nodes - generated)?.counts.generated;
        }
        seconds = clock.elapsed().as_secs_f64() / generated.max(1) as f64;
    }
    Ok(seconds)
}
