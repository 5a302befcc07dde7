//! Whether some boards contradict the goal that is assumed where nobody has stated one.

use crate::{Board, Error, Goal, Metric, Result};
use tilepdb_formats::records::{Evidence, Status};
use tilepdb_formats::setting::with_value;
use tilepdb_formats::units::{counted, show_length};
use tilepdb_puzzle::Problem;
use tilepdb_puzzle::solvability::is_solvable;
use tilepdb_search::{Control, Engine, Search};

/// Fewer unsolvable boards may be so by chance.
const FEWEST_UNSOLVABLE: usize = 4;
/// The boards that are looked at, unless they have too many cells in all.
const LOOK_AHEAD: usize = 64;
const MOST_CELLS: usize = 1 << 20;
/// The nodes of a search that tests a claimed length under another goal. They suffice for any 3x3 board.
const TEST_NODES: u64 = 300_000;

/// What the first boards of an input say about [`Goal::Last`], where that goal is only assumed.
///
/// They contradict it if another named goal fits them, and either four or more are all unsolvable, or their claimed
/// lengths fail. [`Solver::solve_batch`](crate::Solver::solve_batch) and a [`Comparison`](crate::Comparison) make this
/// check themselves.
///
/// ```
/// use tilepdb::{AssumedGoal, Goal, Metric, RandomBoards};
///
/// let random = RandomBoards::new("4x4".parse()?, &Goal::First, 1)?;
/// let mut assumed = AssumedGoal::default();
/// (0..4).for_each(|number| assumed.add(&random.uniform(number), None, Metric::SingleTile));
/// assert!(assumed.check().unwrap_err().to_string().contains("first"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct AssumedGoal {
    boards: usize,
    cells: usize,
    has_solvable: bool,
    /// The other goals that every board can reach, and those of them under which no claim is known to fail.
    reachable: Vec<Goal>,
    fitting: Vec<Goal>,
    /// The claims that have not been tested by a search under those goals.
    untested: Vec<(Board, u32, Metric)>,
    /// The first claim that fails for the assumed goal, in words.
    failed_claim: Option<String>,
    /// How many more claims the searches have confirmed than disproved.
    confirmed: i64,
}

impl Default for AssumedGoal {
    fn default() -> Self {
        let others = vec![Goal::First, Goal::Snail];
        AssumedGoal {
            boards: 0,
            cells: 0,
            has_solvable: false,
            reachable: others.clone(),
            fitting: others,
            untested: Vec::new(),
            failed_claim: None,
            confirmed: 0,
        }
    }
}

fn problem(board: &Board, goal: &Goal, metric: Metric) -> Option<Problem> {
    Problem::in_metric(board, &goal.board(board.size()).ok()?, metric).ok()
}

/// Why no solution has this length, if that can be told without a search.
pub(crate) fn impossible(problem: &Problem, length: u32) -> Option<String> {
    if !is_solvable(problem) {
        Some("there is no solution".to_owned())
    } else if problem.least_length() > length {
        Some(format!("at least {} are needed", problem.least_length()))
    } else {
        let parity = ["odd", "even"][length as usize % 2];
        (problem.round_up(length) != length).then(|| format!("every solution's length is {parity}"))
    }
}

/// Whether a short search without tables shows that the shortest solution has another length.
fn is_disproved(board: &Board, goal: &Goal, length: u32, metric: Metric) -> Option<bool> {
    let (goal, problem) = (goal.board(board.size()).ok()?, problem(board, goal, metric)?);
    let engine = Engine::named("linear-conflict", goal, metric).ok()?;
    let control = Control { node_limit: Some(TEST_NODES), ..Control::new(&()) };
    let found = engine.solve(&problem, Search::Textbook, &control).ok()?;
    let evidence =
        Evidence { status: Status::Solved, length: found.length(), lower_bound: found.lower_bound };
    Some(evidence.against(length).is_some())
}

impl AssumedGoal {
    /// Whether it has room for another board, and any goal is left for the boards to speak for.
    pub fn is_open(&self) -> bool {
        let has_room = self.boards < LOOK_AHEAD && self.cells < MOST_CELLS;
        (has_room || self.boards < FEWEST_UNSOLVABLE) && !self.reachable.is_empty()
    }

    /// Whether it has boards, and none of them can reach the assumed goal.
    pub fn has_only_unsolvable(&self) -> bool {
        self.boards > 0 && !self.has_solvable
    }

    /// Whether the next boards should be added before any is answered, if they are at hand.
    pub fn wants_more(&self) -> bool {
        self.is_open() && (self.has_only_unsolvable() || !self.untested.is_empty())
    }

    /// Takes in the next board, with the optimal length that is claimed for it in some metric.
    pub fn add(&mut self, board: &Board, claim: Option<u32>, metric: Metric) {
        let Some(own) = self.is_open().then(|| problem(board, &Goal::Last, metric)).flatten()
        else {
            return;
        };
        (self.boards, self.cells) = (self.boards + 1, self.cells + board.size().cells());
        self.has_solvable |= is_solvable(&own);
        self.reachable
            .retain(|goal| problem(board, goal, metric).is_some_and(|it| is_solvable(&it)));
        self.fitting.retain(|goal| self.reachable.contains(goal));
        let Some(length) = claim else { return };
        let fits = |it: Problem| impossible(&it, length).is_none();
        self.fitting.retain(|goal| problem(board, goal, metric).is_some_and(fits));
        self.untested.push((board.clone(), length, metric));
        let failure =
            |truth| format!("the input expected {}, but {truth}", show_length(length, metric));
        self.failed_claim =
            self.failed_claim.take().or_else(|| impossible(&own, length).map(failure));
    }

    /// Takes in what a search has shown of a claimed length: why it is wrong, or `None` if it is right. It then
    /// [checks](AssumedGoal::check).
    pub fn add_verdict(&mut self, objection: Option<String>) -> Result<()> {
        self.confirmed += if objection.is_some() { -1 } else { 1 };
        // A claim that fails among others that hold is a slip in the input.
        self.failed_claim = self.failed_claim.take().or(objection.filter(|_| self.confirmed < 0));
        self.check()
    }

    /// An [`Error::Input`] that names both goals, if the boards so far contradict the assumed one.
    pub fn check(&mut self) -> Result<()> {
        let refusal = |evidence: String, goal: &Goal| {
            Error::Input(format!(
                "no goal is stated, and the input contradicts the usual one, last (1 2 ... 0): \
                 {evidence}; give {}, or {} if that is meant",
                with_value("goal", goal),
                with_value("goal", Goal::Last)
            ))
        };
        let is_all_unsolvable = self.boards >= FEWEST_UNSOLVABLE && !self.has_solvable;
        if let Some(goal) =
            self.fitting.iter().chain(&self.reachable).next().filter(|_| is_all_unsolvable)
        {
            let boards = counted(self.boards, "board");
            return Err(refusal(
                format!("its first {boards} cannot reach that goal, and can all reach {goal}"),
                goal,
            ));
        }
        let Some(failure) = &self.failed_claim else { return Ok(()) };
        for (board, length, metric) in self.untested.drain(..) {
            self.fitting.retain(|goal| is_disproved(&board, goal, length, metric) != Some(true));
        }
        match self.fitting.first() {
            Some(goal) => {
                Err(refusal(format!("{failure}, while its lengths fit the goal {goal}"), goal))
            }
            None => Ok(()),
        }
    }
}
