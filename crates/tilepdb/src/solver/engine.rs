//! A heuristic made ready for one goal, and the one place that calls each search.

use crate::{Error, Result};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use tilepdb_builder::build_automaton;
use tilepdb_formats::search::Search;
use tilepdb_formats::text::{goal_name, shell_word};
use tilepdb_puzzle::{Board, Metric, Move, Problem, Size, is_line, metric_name};
use tilepdb_search::heuristic::{Estimator, OwnHeuristic, Plan, TableSet};
use tilepdb_search::ida::{self, AllSolutions, Forecast, Ida, Wanted};
use tilepdb_search::{Control, Neighbour, Outcome, SearchError, Share, Stop, best_first};
use tilepdb_table::{Automaton, MAX_CELLS};

/// The depth of the stored automaton of a size, if it has one. It must not depend on the heuristic,
/// or heuristics with the same values would search different trees.
pub(crate) fn stored_automaton(size: Size, metric: Metric) -> Option<usize> {
    let suits_size = (11..=MAX_CELLS).contains(&size.cells()) && !is_line(size);
    (suits_size && metric == Metric::SingleTile).then_some(14)
}

/// The `pdb-build` command for a heuristic's tables, ready to paste into a shell.
pub(crate) fn build_command(
    heuristic: &str,
    goal: &Board,
    metric: Metric,
    folder: Option<&Path>,
) -> String {
    let (size, goal) = (goal.size().to_string(), goal_name(goal));
    let folder = folder.map(Path::to_string_lossy);
    let words = ["pdb-build", heuristic, "--size", &size, "--goal", &goal].into_iter();
    let words = words.chain(
        ["--metric", metric_name(metric)].into_iter().filter(|_| metric != Metric::SingleTile),
    );
    let words = words.chain(folder.iter().flat_map(|folder| ["--tables", folder]));
    Vec::from_iter(words.map(shell_word)).join(" ")
}

pub(crate) struct Engine {
    pub name: String,
    /// The command that builds its tables.
    pub command: String,
    pub searches: Arc<Searches>,
    /// Whether the user left the choice of the heuristic to the solver.
    pub is_auto: bool,
}

/// What does not depend on the names of the tiles, and so may serve several goals.
pub(crate) struct Searches {
    estimator: Arc<Estimator>,
    /// It needs the automaton, which an estimate or A* should not wait for.
    ida: OnceLock<Ida>,
}

impl Searches {
    pub fn new(plan: &Plan, tables: TableSet) -> Result<Arc<Searches>> {
        Searches::of(Estimator::new(plan, tables))
    }

    pub fn custom(
        heuristic: &Arc<OwnHeuristic>,
        goal: &Board,
        metric: Metric,
    ) -> Result<Arc<Searches>> {
        Searches::of(Estimator::custom(heuristic, goal, metric))
    }

    fn of(estimator: Result<Estimator, SearchError>) -> Result<Arc<Searches>> {
        let estimator = Arc::new(estimator.map_err(|error| match error {
            SearchError::Heuristic(cause) => Error::Heuristic(cause),
            other => Error::unsupported(other),
        })?);
        Ok(Arc::new(Searches { estimator, ida: OnceLock::new() }))
    }

    pub fn has_automaton(&self) -> bool {
        self.ida.get().is_some()
    }

    /// Calls `open` unless it has its automaton already.
    pub fn set_automaton(&self, open: impl FnOnce() -> Result<Arc<Automaton>>) -> Result<()> {
        if !self.has_automaton() {
            let ida = Ida::new(self.estimator.clone(), open()?, build_automaton)
                .map_err(Error::unsupported)?;
            self.ida.get_or_init(|| ida);
        }
        Ok(())
    }
}

impl Engine {
    /// An engine of tables that need not be stored.
    pub fn in_memory(plan: &Plan, tables: TableSet, automaton: Arc<Automaton>) -> Result<Engine> {
        let searches = Searches::new(plan, tables)?;
        searches.set_automaton(|| Ok(automaton))?;
        let (name, command) = (plan.name().to_owned(), "pdb-build".to_owned());
        Ok(Engine { name, command, searches, is_auto: false })
    }

    fn failed(&self, error: SearchError) -> Error {
        Error::of_search(error, &self.command)
    }

    pub fn estimate(&self, problem: &Problem) -> Result<u32> {
        self.searches.estimator.estimate(problem).map_err(|error| self.failed(error))
    }

    /// Searches a solvable problem, and replays the solution. A search that
    /// [needs the automaton](Search::needs_automaton) must have had it set. BAE* needs `back`, the engine
    /// for the way from the goal to the board.
    pub fn search(
        &self,
        back: &Engine,
        problem: &Problem,
        search: Search,
        control: &Control,
    ) -> Result<Outcome> {
        let estimator = &self.searches.estimator;
        let ida = || self.ida();
        let outcome = match search {
            Search::Beam(width) => ida().beam(problem, width, self.is_auto, control),
            // Those two have steps of their own around this one.
            Search::Ida | Search::Fast | Search::Anytime => {
                ida().solve(problem, &self.name, control)
            }
            Search::Weighted(weight) => ida().weighted(problem, weight, control),
            Search::Textbook => ida::textbook(estimator, problem, control),
            Search::AStar { weight, batch } => {
                best_first::astar(estimator, problem, (weight, batch), control)
            }
            Search::Bae => best_first::bae([estimator, &back.searches.estimator], problem, control),
            Search::Bfs => best_first::bfs(estimator, problem, control),
        };
        self.replayed(problem, outcome)
    }

    /// The default search.
    pub fn solve(&self, problem: &Problem, control: &Control) -> Result<Outcome> {
        self.replayed(problem, self.ida().solve(problem, &self.name, control))
    }

    /// The forecast of one iteration of the textbook's search.
    pub fn textbook_forecast(&self, problem: &Problem, bound: u32) -> Result<Forecast> {
        ida::textbook_forecast(&self.searches.estimator, problem, bound)
            .map_err(|it| self.failed(it))
    }

    fn ida(&self) -> &Ida {
        self.searches.ida.get().expect("the automaton has been set")
    }

    /// The anytime search, given a first solution.
    pub fn anytime(
        &self,
        problem: &Problem,
        first: Vec<Move>,
        control: &Control,
    ) -> Result<Outcome> {
        self.replayed(problem, self.ida().anytime(problem, &self.name, first, control))
    }

    /// The length of some solution, and the forecasts.
    pub fn forecast(
        &self,
        problem: &Problem,
        wanted: Wanted,
        control: &Control,
    ) -> Result<(Option<u32>, Vec<Forecast>)> {
        let forecast = self.ida().forecast(problem, &self.name, wanted, control);
        forecast.map_err(|error| self.failed(error))?.map_err(|_| Error::Cancelled)
    }

    fn replayed(
        &self,
        problem: &Problem,
        outcome: Result<Outcome, SearchError>,
    ) -> Result<Outcome> {
        let outcome = outcome.map_err(|error| self.failed(error))?;
        let Outcome { moves, best_so_far, lower_bound, .. } = &outcome;
        moves
            .iter()
            .chain(best_so_far)
            .try_for_each(|moves| self.replay(problem, moves, *lower_bound))?;
        Ok(outcome)
    }

    pub fn replay(&self, problem: &Problem, moves: &[Move], lower_bound: u32) -> Result<()> {
        if problem.is_solved_by(moves) && problem.length_of(moves) >= lower_bound {
            return Ok(());
        }
        Err(self.failed(SearchError::DamagedTable(format!("a table of {}", self.name))))
    }

    /// The first `cap` solutions of the optimal length.
    pub fn all_solutions(
        &self,
        problem: &Problem,
        length: u32,
        cap: usize,
        control: &Control,
    ) -> Result<AllSolutions> {
        let all = match self.searches.ida.get() {
            Some(ida) => ida.all_solutions(problem, length, cap, control),
            None => ida::all_solutions(&self.searches.estimator, problem, length, cap, control),
        };
        let all = all.map_err(|error| self.failed(error))?;
        all.solutions.iter().try_for_each(|moves| self.replay(problem, moves, length))?;
        Ok(all)
    }

    /// Every first move of a shortest solution, given one such solution. Each neighbour is searched
    /// as a board of its own, so the automaton drops no first move.
    pub fn best_moves(
        &self,
        problem: &Problem,
        known: &[Move],
        control: &Control,
    ) -> Result<Result<Vec<Move>, Stop>> {
        let Some(&first) = known.first() else { return Ok(Ok(Vec::new())) };
        let (mut control, mut best) = (*control, vec![first]);
        let longest = if problem.metric() == Metric::MultiTile { usize::MAX } else { 1 };
        for step in Move::ALL {
            let (mut next, mut steps) = (problem.clone(), Vec::new());
            while !best.contains(&step) && steps.len() < longest && next.slide(step) {
                steps.push(step);
                let left = problem.length_of(known).checked_sub(problem.length_of(&steps));
                let Some(bound) = left else { break };
                control.share = Some(Share { bound, index: 0, count: 1 });
                // A multi-tile search has moves for edges, not steps.
                let neighbour = Neighbour { back: step.opposite(), least_length: bound };
                control.neighbour = (longest == 1).then_some(neighbour);
                let outcome = self.solve(&next, &control)?;
                if let Some(stop) = outcome.stop {
                    return Ok(Err(stop));
                }
                let spent = outcome.counts().generated;
                control.limits.nodes = control.limits.nodes.map(|n| n.saturating_sub(spent));
                best.extend(outcome.moves.filter(|it| next.length_of(it) <= bound).map(|_| step));
            }
        }
        best.sort_unstable_by_key(|&step| step as u8);
        Ok(Ok(best))
    }
}
