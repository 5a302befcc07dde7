//! The two searches that start by placing rows and columns: `fast`, which stops there, and `anytime`.

use super::SMALL_BOARD;
use super::beams::before_single_beams;
use crate::suboptimal::{complete, is_small, reduce};
use crate::{Control, Engine, Result, Search, SearchError, Solution, Stop};
use tilepdb_puzzle::{Board, Goal, Metric, Problem};

impl Engine {
    pub(super) fn solve_fast(&self, problem: &Problem, control: &Control) -> Result<Solution> {
        match is_small(problem.size(), SMALL_BOARD) {
            true => self.search(problem, Search::Fast, None, control),
            false => self.place_and_finish(problem, control),
        }
    }

    /// Places rows and columns, and solves the rest in the fewest steps under `auto`.
    fn place_and_finish(&self, problem: &Problem, control: &Control) -> Result<Solution> {
        let placing = control.restarted();
        let reduction = reduce(problem, SMALL_BOARD)?;
        let (rest, seconds) = (&reduction.rest, placing.elapsed().as_secs_f64());
        if problem.is_solved_by(&reduction.moves) && !problem.goal_test().is_one_board() {
            let mut solution = Solution::new(problem, 0);
            (solution.moves, solution.seconds) =
                (Some(problem.until_solved(reduction.moves)), seconds);
            return self.with_plain_bound(problem, solution, control);
        }
        let mut tiles = Goal::First.board(rest.size()).expect("it suits any size").tiles().to_vec();
        tiles.swap(0, rest.blank_home());
        let goal = Board::new(rest.size(), tiles).expect("two tiles have changed places");
        let engine = self.others.share(Engine::named("auto", goal, Metric::SingleTile)?);
        let mut solution = engine.search(rest, Search::Ida, None, &control.inner())?;
        solution.moves = solution.moves.map(|moves| problem.until_solved(reduction.finish(&moves)));
        (solution.upper_bound_moves, solution.seconds) = (None, solution.seconds + seconds);
        self.with_plain_bound(problem, solution, control)
    }

    /// Gives a solution the lower bound that needs no tables.
    fn with_plain_bound(
        &self,
        problem: &Problem,
        mut solution: Solution,
        control: &Control,
    ) -> Result<Solution> {
        let engine = self.without_tables()?;
        let h = engine.estimate(problem, control.host)?;
        (solution.h, solution.lower_bound) = (Some(h), Some(problem.round_up(h)));
        engine.checked(problem, solution, &Control { heuristic: engine.plan.name(), ..*control })
    }

    /// From its first solution on, cancelling gives the best one so far.
    pub(super) fn solve_anytime(&self, problem: &Problem, control: &Control) -> Result<Solution> {
        if control.host.is_cancelled() {
            return Err(SearchError::Cancelled);
        }
        let mut first = complete(problem, &[])?;
        let mut search = || {
            if let Some(easy) = self.try_without_tables(problem, Search::Anytime, control)? {
                return Ok(easy);
            }
            let is_small = is_small(problem.size(), SMALL_BOARD);
            let is_usual =
                problem.metric() == Metric::SingleTile && problem.goal_test().is_one_board();
            // In another metric or for a partial goal, a small board has no use for the usual tables.
            let placed = (is_usual || !is_small)
                .then(|| self.place_and_finish(problem, &control.unlimited()));
            let (placed, seconds) = match placed.transpose() {
                // It has a solution without the tables of the last rows and columns.
                Ok(None) | Err(SearchError::Tables(_) | SearchError::DamagedTable(_)) => {
                    (None, 0.0)
                }
                Ok(Some(placed)) => (placed.moves, placed.seconds),
                Err(error) => return Err(error),
            };
            let staging = Control { node_limit: None, ..control.inner().restarted() };
            for moves in placed.into_iter().chain(before_single_beams(problem, &staging)?) {
                if problem.length_of(&moves) < problem.length_of(&first) {
                    first = moves;
                }
            }
            let seconds = seconds + staging.elapsed().as_secs_f64();
            control.report_best(problem, &first, problem.least_length());
            // If that solution is a shortest one, proving it takes no longer than finding it did.
            let is_shortest = control.is_auto && is_small && is_usual;
            let control = if is_shortest { &control.unlimited() } else { control };
            let mut solution =
                self.search(problem, Search::Anytime, Some(first.clone()), control)?;
            solution.seconds += seconds;
            Ok(solution)
        };
        match search() {
            Err(SearchError::Cancelled) => {
                let mut solution = Solution::new(problem, 0);
                (solution.moves, solution.stop) = (Some(first), Some(Stop::Cancelled));
                self.with_plain_bound(problem, solution, control)
            }
            searched => searched,
        }
    }
}
