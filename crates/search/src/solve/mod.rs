//! How a board is solved: the choice of a search, and the default search step by step.
//!
//! The constants here are the default search's policy. They shape its moves, its counts and its checkpoints.
//!
//! Invariant: every decision depends on counts and on seeded samples, and never on the clock.

mod beams;
mod easy;
mod fast;
mod forecast;
mod proof;
mod tables;
#[cfg(test)]
mod tests;
mod ties;

pub use forecast::{Forecast, Wanted};

use crate::error::{Halt, stopped};
use crate::ida::bounds::{End, next_bound};
use crate::ida::candidate::FrontierOrder;
use crate::ida::portfolio::Portfolio;
use crate::ida::{Candidates, Checkpoint, depth_first};
use crate::meter::Meter;
use crate::{Control, Engine, Result, Search, SearchError, Solution, Status, Stop, best_first};
use proof::Proof;
use tables::TableChoice;
use tilepdb_puzzle::{Metric, Move, Problem, solvability};

/// Up to this many cells `auto` solves any board in a moment. Above it, its tables are worth avoiding.
pub const SMALL_BOARD: usize = 16;
/// The nodes that are spent without tables on a larger board: a few milliseconds.
const TRIAL_NODES: u64 = 100_000;
/// The forecast of an iteration that repays the lists of the six-tile kernel.
const SPEED_UP: f64 = 4e6;
/// Pairs of a forecast at which an adaptive heuristic chooses partitions, and the number of nodes sampled for that choice. The last
/// iteration often ends early, so a choice comes only where it costs a small part of the forecast.
const CHOICES: [(f64, usize); 2] = [(1.5e8, 500), (2e9, 2000)];
/// A search that has generated fewer nodes than this is too short to gain from beams.
const LONG_SEARCH: u64 = 10_000_000;
/// The nodes of all the beams, as a share of the nodes of the proof. A beam's node takes five times as long as the proof's.
const BEAM_SHARE: f64 = 0.03;
/// The nodes of the beams that come before the first choice of tables. They often make it needless.
const BEFORE_CHOICE: f64 = 3e6;
/// An anytime search spends up to so many times the next iteration's nodes on beams.
const ANYTIME_SHARE: f64 = 6.0;
/// On a large board it spends them all on beams while its solution has so many more moves than the bound. No proof
/// could close that gap, and a single iteration there may outlast its forecast by hours.
const HOPELESS_GAP: u32 = 100;

/// The memory of the beams beside a proof, under some memory limit. It is small, since many may run at once.
pub fn beam_bytes(memory_limit: u64) -> u64 {
    (memory_limit / 4).min(256 << 20)
}

impl Engine {
    /// Solves one board. The solution has been replayed, and lacks only its message.
    pub fn solve(&self, problem: &Problem, search: Search, control: &Control) -> Result<Solution> {
        let mut solution = match search {
            _ if !solvability::is_solvable(problem) => {
                Solution::unsolvable(problem, control.heuristic)
            }
            Search::Fast => self.solve_fast(problem, control)?,
            Search::Anytime => self.solve_anytime(problem, control)?,
            _ => match self.try_without_tables(problem, search, control)? {
                Some(easy) => easy,
                None => self.search(problem, search, None, control)?,
            },
        };
        solution.search = search.to_string();
        Ok(solution)
    }

    /// The solution of a large board that is so easy that it need not wait for the tables.
    fn try_without_tables(
        &self,
        problem: &Problem,
        search: Search,
        control: &Control,
    ) -> Result<Option<Solution>> {
        let is_large =
            problem.size().cells() > SMALL_BOARD && self.plan.partitions().next().is_some();
        let needs_tables =
            matches!(search, Search::Beam(_) | Search::Bae) || control.share.is_some();
        if !is_large || needs_tables || !control.may_skip_tables {
            return Ok(None);
        }
        let (engine, nodes) = (self.without_tables()?, control.node_limit.unwrap_or(u64::MAX));
        let (heuristic, node_limit) = (engine.plan.name(), Some(nodes.min(TRIAL_NODES)));
        let trial = engine.search(
            problem,
            search,
            None,
            &Control { heuristic, node_limit, ..control.inner() },
        )?;
        match trial.stop {
            Some(Stop::Cancelled) => Err(SearchError::Cancelled),
            _ => Ok(Some(trial).filter(|trial| trial.status != Status::Limit)),
        }
    }

    /// Opens what a search needs, starts the clock, and runs it. `first` is the solution that an anytime search starts with.
    fn search(
        &self,
        problem: &Problem,
        search: Search,
        first: Option<Vec<Move>>,
        control: &Control,
    ) -> Result<Solution> {
        let (host, way_back) =
            (control.host, (search == Search::Bae).then(|| self.way_back(problem)).transpose()?);
        self.prepare(search.needs_automaton() || control.best_moves, host)?;
        let (estimator, backward) =
            (self.estimator(host)?, way_back.as_deref().unwrap_or(self).estimator(host)?);
        let control = &control.restarted();
        let solution = match search {
            Search::Ida if self.plan.is_exact() && control.share.is_none() => {
                depth_first::downhill(estimator, problem, control)
            }
            Search::Ida | Search::Fast | Search::Anytime => {
                default_search(self.candidates(host)?, problem, first, control)
            }
            Search::Textbook => depth_first::textbook(estimator, problem, control),
            Search::Weighted(weight) => depth_first::weighted(
                estimator,
                &self.candidates(host)?.automaton,
                problem,
                weight,
                control,
            ),
            Search::AStar { weight, batch } => {
                best_first::astar(estimator, problem, (Some(weight), batch), control)
            }
            Search::Dijkstra => best_first::astar(estimator, problem, (Some(1.0), 1), control),
            Search::Greedy => best_first::astar(estimator, problem, (None, 1), control),
            Search::Dfs => best_first::dfs(estimator, problem, control),
            Search::Iddfs => depth_first::iddfs(estimator, problem, control),
            Search::Bae => best_first::bae([estimator, backward], problem, control),
            Search::Bfs => best_first::bfs(estimator, problem, control),
            Search::Beam(width) => beams::one_beam(self.candidates(host)?, problem, width, control),
        };
        let mut solution = self.checked(problem, solution?, control)?;
        if solution.status == Status::Optimal {
            self.add_ties(problem, &mut solution, control)?;
        }
        solution.seconds += control.elapsed().as_secs_f64();
        Ok(solution)
    }

    /// Replays what a search has found, and gives it its status. A heuristic that may overestimate proves no bound.
    fn checked(
        &self,
        problem: &Problem,
        mut solution: Solution,
        control: &Control,
    ) -> Result<Solution> {
        let estimator = self.estimator(control.host)?;
        if !estimator.is_admissible() {
            solution.lower_bound = Some(problem.round_up(0));
        }
        for moves in solution.moves.iter().chain(&solution.upper_bound_moves) {
            estimator.audit(problem, moves, solution.proved())?;
            replay(problem, moves, solution.proved())?;
        }
        estimator.custom.iter().try_for_each(|custom| custom.own.check())?;
        solution.sum_up(problem, estimator.is_admissible());
        control.heuristic.clone_into(&mut solution.heuristic);
        Ok(solution)
    }
}

/// Fails unless the moves reach the goal, and are no fewer than the search has proved that they must be.
fn replay(problem: &Problem, moves: &[Move], lower_bound: u32) -> Result<()> {
    let is_sound = problem.is_solved_by(moves) && problem.length_of(moves) >= lower_bound;
    if is_sound { Ok(()) } else { Err(SearchError::DamagedTable(None)) }
}

/// The default search: IDA* with duplicate paths pruned, and with its moves evaluated in batches.
///
/// Given a `first` solution it is the anytime search, which spends far more on beams, and always has a solution to give.
fn default_search(
    candidates: &Candidates,
    problem: &Problem,
    first: Option<Vec<Move>>,
    control: &Control,
) -> Result<Solution> {
    let (estimator, is_anytime) = (&candidates.estimator, first.is_some());
    let (is_adaptive, is_share) = (estimator.plan.pool().is_some(), control.share.is_some());

    // Step 1. Keep the whole tree, so that each iteration starts from the moves that the last one pruned. A heuristic may
    // offer several candidates, such as both directions, and the cheapest goes on. Most boards are solved here.
    estimator.geometry.check(problem)?;
    let mut tables = TableChoice::new(candidates, problem, control, is_anytime);
    let (own, meter) =
        (candidates.for_proof(problem.blank()), Meter::new(control, estimator.stride()));
    let portfolio = Portfolio::new(own, problem, meter, FrontierOrder::ByNode)?;
    let (mut solution, split) = portfolio.run(&candidates.automaton)?;

    // Step 2. A tree that is full has been frozen, and its open moves are the roots of the split's numbered subtrees.
    tables.start_after(solution.proved());

    // Step 3. From any checkpoint of this board, take the proved bound and the best solution.
    let is_unfinished = split.is_some() || is_anytime && solution.stop.is_some();
    let saved = if is_unfinished { Checkpoint::load(problem, control)? } else { None };
    let mut found = saved.as_ref().map(|saved| saved.found.clone()).unwrap_or_default();
    first.into_iter().chain(solution.moves.clone()).for_each(|moves| found.offer(moves, problem));
    solution.lower_bound =
        solution.lower_bound.max(saved.as_ref().map(|it| problem.round_up(it.lower_bound)));

    if let Some(split) = split {
        let mut proof = Proof::new(tables, split, solution, found, saved)?;
        while let Some(due) = next_bound(&proof.solution, problem, control) {
            // A share goes straight to its own bound.
            let bound = control.share.map_or(due, |share| problem.round_down(share.bound));
            let uses_beams = is_anytime || is_adaptive;
            let is_open = |proof: &Proof| !uses_beams || proof.solution_within(bound).is_none();
            let mut prepare = || -> Result<(), Halt> {
                // Step 4. If this search wrote the checkpoint, go on from its place in the iteration.
                proof.take_up_checkpoint(bound)?;
                // Choices that fell due before this iteration come first, so that the beams use their tables.
                proof.choose_tables(bound.saturating_sub(2))?;

                // Step 5. Before a long iteration, look for a solution by beam search. One within the bound saves the
                // whole iteration, since all lower bounds are exhausted.
                let is_long = proof.solution.counts().generated >= LONG_SEARCH || is_share;
                let has_beams = is_anytime || is_adaptive && is_long;
                let beam_share = if is_anytime { ANYTIME_SHARE } else { BEAM_SHARE };
                if has_beams {
                    let is_before_choice = !is_anytime && proof.split.chosen.is_none();
                    proof.run_beams(
                        bound,
                        beam_share,
                        if is_before_choice { BEFORE_CHOICE } else { f64::INFINITY },
                    )?;
                }

                // Step 6. Forecast the iteration by sampling. If it is long enough, take a faster kernel or choose
                // tables for this board, and give the beams those tables too.
                if is_open(&proof) {
                    proof.choose_tables(bound)?;
                    if has_beams {
                        proof.run_beams(bound, beam_share, f64::INFINITY)?;
                    }
                }

                // Step 7. For the progress reports, forecast the rest of the proof. Beams count single tiles, so in
                // another metric they say little about its end.
                let has_outlook = is_anytime || is_long && problem.metric() == Metric::SingleTile;
                if is_open(&proof) && control.is_watched && !is_share && has_outlook {
                    proof.look_ahead(bound)?;
                }
                Ok(())
            };
            let stop = stopped(prepare())?.err();

            // Step 8. Exhaust the bound, on every idle core. A search without beams ignores a checkpoint's solution,
            // except in the heavy metric, where that caps the bound.
            let takes_solution = uses_beams || problem.metric() == Metric::Heavy && !is_share;
            let end = match (proof.solution_within(bound).filter(|_| takes_solution), stop) {
                (Some(moves), _) => End::Solved(moves.clone()),
                (None, Some(stop)) => proof.stop_before(bound, stop),
                (None, None) => proof.exhaust(bound)?,
            };
            if !proof.end_iteration(bound, end) {
                break;
            }
        }
        (solution, found) = proof.finish();
    }

    // Step 9. An anytime search answers with its best solution. Otherwise one that is not proved is only an upper bound.
    if is_anytime {
        let all = solution.moves.into_iter().chain(found.best);
        solution.moves = all.min_by_key(|moves| problem.length_of(moves));
    } else if solution.stop.is_some() || solution.moves.is_none() {
        solution.moves.take().into_iter().for_each(|moves| found.offer(moves, problem));
        solution.upper_bound_moves = found.best;
    }
    Ok(solution)
}
