//! What the default search would generate in each iteration, without running the long ones.

use super::beams::widening;
use super::tables::TableChoice;
use crate::error::{Halt, stopped};
use crate::ida::candidate::{FrontierOrder, shared};
use crate::ida::parallel::Split;
use crate::ida::portfolio::Portfolio;
use crate::ida::sample::{ENDLESS, Sampling};
use crate::ida::{Candidates, depth_first};
use crate::kernel::general::General;
use crate::meter::Meter;
use crate::suboptimal::Found;
use crate::{Control, Engine, Result, SearchError};
use tilepdb_puzzle::Problem;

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

impl Engine {
    /// Forecasts some iterations of the default search. The list ends early at one that no search could finish.
    pub fn forecast(
        &self,
        problem: &Problem,
        wanted: Wanted,
        control: &Control,
    ) -> Result<Forecasts> {
        let candidates = self.candidates(control.host)?;
        stopped(forecasts(candidates, problem, wanted, &control.restarted()))?
            .or(Err(SearchError::Cancelled))
    }

    /// The forecast of one iteration of the textbook's search.
    pub fn textbook_forecast(
        &self,
        problem: &Problem,
        bound: u32,
        control: &Control,
    ) -> Result<Forecast> {
        let estimator = self.estimator(control.host)?;
        if estimator.estimate(problem)? > bound {
            return Ok(Forecast { bound, generated: 0, seconds: 0.0 });
        }
        let kernel = General::without_automaton(estimator.clone());
        let sampling = Sampling { bound, width: WIDTH, paths: 0, seed: 0 };
        let generated = shared(kernel).sample(problem, sampling)?.generated;
        let timed =
            Control { node_limit: Some(TIMED_STRIDES * estimator.stride()), ..control.restarted() };
        let nodes = depth_first::textbook(estimator, problem, &timed)?.counts().generated;
        let seconds = generated * timed.elapsed().as_secs_f64() / nodes as f64;
        Ok(Forecast { bound, generated: generated as u64, seconds })
    }
}

/// It searches the kept tree and makes the choices of tables, as the search would.
fn forecasts(
    candidates: &Candidates,
    problem: &Problem,
    wanted: Wanted,
    control: &Control,
) -> Result<Forecasts, Halt> {
    let (mut tables, stride) =
        (TableChoice::new(candidates, problem, control, false), candidates.estimator.stride());
    candidates.estimator.geometry.check(problem)?;
    let (own, meter) = (candidates.for_proof(problem.blank()), Meter::new(control, stride));
    let (solution, mut split) =
        Portfolio::new(own, problem, meter, FrontierOrder::ByNode)?.run(&candidates.automaton)?;
    let lower_bound = solution.proved();
    tables.start_after(lower_bound);
    let mut node_seconds = control.elapsed().as_secs_f64() / solution.counts().generated as f64;
    solution.stop.map_or(Ok(()), Err)?;
    let mut found = Found { best: solution.moves.clone(), ..Found::default() };
    if !matches!(wanted, Wanted::BoundAlone(_)) {
        let meter = &mut Meter::new(control, stride);
        widening(candidates, problem, u64::MAX)?.spend(
            BEAM_NODES,
            &mut found,
            lower_bound,
            meter,
        )?;
    }
    let bounds = match wanted {
        Wanted::Proof => {
            problem.bounds(solution.iterations[0].bound, found.length(problem).unwrap_or(0))
        }
        Wanted::Bound(bound) | Wanted::BoundAlone(bound) => {
            let bound = problem.round_down(bound.min(u32::MAX - 1));
            problem.bounds(bound, bound + 1)
        }
    };

    let (mut forecasts, mut is_timed) = (Vec::new(), false);
    for bound in bounds {
        let kept =
            solution.iterations.iter().find(|it| it.bound == bound).map_or(0, |it| it.generated)
                as f64;
        let generated = match &mut split {
            // In the heavy metric, a bound may lie between those that were searched.
            _ if bound < lower_bound && (kept > 0.0 || problem.bound_step() <= 2) => kept,
            Some(split) if bound >= lower_bound => {
                if let Some(better) = tables.new_split(split, bound)? {
                    (*split, is_timed) = (better, false);
                }
                let below = split.subtrees.forecast(bound, WIDTH)?;
                let timed = TIMED_STRIDES * stride;
                if !is_timed && below >= 4.0 * timed as f64 {
                    (node_seconds, is_timed) = (time_of_node(split, bound, timed, control)?, true);
                }
                kept + below
            }
            // No frontier lies below this bound.
            _ => {
                let first = candidates.for_blank(problem.blank()).map(|it| it.0.clone()).next();
                let sampling = Sampling { bound, width: WIDTH, paths: 0, seed: 0 };
                first.map_or(Ok(0.0), |it| it.sample(problem, sampling).map(|it| it.generated))?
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

/// Searches about twice so many nodes, and times the second half, when the caches are warm.
fn time_of_node(split: &Split, bound: u32, nodes: u64, control: &Control) -> Result<f64> {
    let (mut searcher, mut subtrees) =
        (split.subtrees.searcher()?, (0..split.subtrees.subtrees(bound)?).cycle());
    let mut seconds = 0.0;
    for _ in 0..2 {
        let (clock, mut generated) = (control.restarted(), 0);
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
