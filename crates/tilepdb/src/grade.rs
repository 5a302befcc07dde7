//! Grades someone's solution against the true distances along it.
//!
//! A step is *wasted* if the best solution that begins with the steps up to it is longer than the best that
//! begins with those before it. In the single-tile metric those are the steps that lead away from the goal.

use crate::solver::shortest;
use crate::{
    Board, Error, Goal, Metric, Move, Options, Progress, Result, Solution, Solver, Status, Stop,
};
use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::Once;
use tilepdb_formats::answer;
use tilepdb_formats::moves::{Notation, Played, Written};
use tilepdb_formats::setting::with_value;
use tilepdb_formats::units::show_length;
use tilepdb_puzzle::{NAMED_GOALS, Problem, length_from, step_cost};

/// Boards whose solutions are remembered, for a walk that goes round in circles.
const REMEMBERED: usize = 1 << 12;
/// No search proves the length of a random board with more cells. Such a board gets so many nodes, about a second's
/// worth, unless the solver has a limit.
const LARGEST_UNLIMITED: usize = 25;
const NODE_LIMIT: u64 = 20_000_000;

/// What a graded solution is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GradeStatus {
    /// It reaches the goal, and none is shorter.
    Optimal,
    /// It reaches the goal, and wastes moves.
    Solved,
    /// One of its moves cannot be made.
    Illegal,
    /// Its moves can be made, and end elsewhere than at the goal.
    Incomplete,
    /// No moves reach the goal.
    Unsolvable,
    /// It reaches the goal, but a limit was met before every move was judged.
    Limit,
}

impl fmt::Display for GradeStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["optimal", "solved", "illegal", "incomplete", "unsolvable", "limit"];
        f.pad(names[*self as usize])
    }
}

/// The judgement of one solution. Moves are single steps, and are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// What the solution is.
    pub status: GradeStatus,
    /// Whether it reaches the goal, or rightly says that there is no solution.
    pub correct: bool,
    /// How its lengths are counted.
    pub metric: Metric,
    /// The length of its legal moves, and one for each move from the first illegal one on.
    pub length: u32,
    /// The length of a shortest solution, unless there is none or a limit was met first.
    pub optimal_length: Option<u32>,
    /// `length` less `optimal_length`, if the solution reaches the goal.
    pub excess: Option<u32>,
    /// The first move that cannot be made.
    pub illegal_at: Option<u32>,
    /// The moves that made the best possible result longer, of those before any illegal one. `None` for an
    /// unsolvable board, and where a limit was met.
    pub wasted: Option<Vec<u32>>,
    /// The distance to the goal from where the legal moves end. `None` for an unsolvable board, and where a
    /// limit was met before that was known.
    pub remaining: Option<u32>,
    /// What is wrong, unless the status is `Optimal` or `Solved`.
    pub message: Option<String>,
    /// How the solution was read.
    pub(crate) notation: Notation,
}

impl Solver {
    /// Grades the blank's `moves` from `board`.
    ///
    /// It may search once for each move. No search is begun once those before it have together
    /// used up the solver's limit of time or nodes. Without one, a board of over 25 cells gets 20 million nodes.
    ///
    /// ```
    /// use tilepdb::Move::{Left, Right};
    /// use tilepdb::{Board, GradeStatus, Solver};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let solver = Solver::builder().tables(folder.path()).open()?;
    /// let board = Board::new("2x3".parse()?, [1, 2, 3, 4, 0, 5])?;
    /// let grade = solver.grade(&board, &[Left, Right, Right])?;
    /// assert_eq!((grade.status, grade.excess), (GradeStatus::Solved, Some(2)));
    /// assert_eq!(grade.wasted, Some(vec![1]));
    /// assert_eq!(solver.grade_text(&board, "LR2")?, grade);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grade(&self, board: &Board, moves: &[Move]) -> Result<Grade> {
        let written = (Some(Written::Directions(moves.to_vec())), Notation::Blank);
        self.judge(board, written, &Options::default())
    }

    /// [`Solver::grade`] for the blank's letters (`RRD`), with run lengths (`R2D`), or for the
    /// numbers of the tiles that slide (`4 5 8`). They may stand in a longer text that marks them as its answer,
    /// as `Answer:`, `<answer>`, `\boxed{}`, a code fence, bold and a numbered list do. An answer such as `unsolvable` or `no solution`
    /// is [correct](Grade::correct) if the board is unsolvable, and is otherwise [`Incomplete`](GradeStatus::Incomplete).
    pub fn grade_text(&self, board: &Board, solution: &str) -> Result<Grade> {
        self.grade_with(board, solution, Notation::Blank, &Options::default())
    }

    /// [`Solver::grade_text`] with options for this call. `notation` says whose way letters give.
    pub fn grade_with(
        &self,
        board: &Board,
        solution: &str,
        notation: Notation,
        options: &Options,
    ) -> Result<Grade> {
        let unreadable = |why| Error::Input(format!("in the solution, {why}"));
        self.judge(
            board,
            (answer::read_or_denial(solution).map_err(unreadable)?, notation),
            options,
        )
    }

    /// An answer that says that there is no solution has `None` for its moves.
    fn judge(
        &self,
        board: &Board,
        (written, notation): (Option<Written>, Notation),
        options: &Options,
    ) -> Result<Grade> {
        let (solver, denies) = (self, written.is_none());
        let written = written.unwrap_or(Written::Directions(Vec::new()));
        let goal =
            options.goal.cloned().map_or_else(|| solver.settings.goal.board(board.size()), Ok)?;
        let (metric, played) = (solver.metric_of(options), written.play(board, notation));
        let partial = solver.partial_of(options);
        let problem = Problem::partial(board, &goal, metric, partial)?;
        let unplayed = (written.len() - played.moves.len()) as u32;
        let reaches = !denies && played.illegal.is_none() && problem.is_solved_by(&played.moves);
        let length = length_from(metric, board, &played.moves).saturating_add(unplayed);
        if length == u32::MAX {
            return Err(Error::Input(format!("the solution's length is over {}", length - 1)));
        }
        let (status, verdict) = match denies {
            true => (
                GradeStatus::Incomplete,
                "it says that there is no solution, but there is one".to_owned(),
            ),
            false => replay_verdict(&played, reaches),
        };
        let mut grade = Grade {
            status,
            correct: reaches,
            metric,
            length,
            optimal_length: None,
            excess: None,
            illegal_at: played.illegal.is_some().then_some(played.moves.len() as u32 + 1),
            wasted: None,
            remaining: reaches.then_some(0),
            message: None,
            notation: written.notation(notation),
        };
        let optimal = |grade| Grade {
            status: GradeStatus::Optimal,
            optimal_length: Some(length),
            excess: Some(0),
            wasted: Some(Vec::new()),
            ..grade
        };
        if reaches && problem.least_length() == length {
            return Ok(optimal(grade));
        }

        let said = Once::new();
        let report = |progress: Progress| {
            if let Progress::Search { .. } = progress {
                let words = || format!("{verdict}; the rest of its grade needs a long search");
                said.call_once(|| options.report(Progress::Warning(&words())));
            }
            options.report(progress);
        };
        let is_unlimited =
            solver.settings.time_limit.is_none() && solver.settings.node_limit.is_none();
        let options = &Options {
            node_limit: (is_unlimited && goal.size().cells() > LARGEST_UNLIMITED)
                .then_some(NODE_LIMIT),
            progress: options.progress.map(|_| &report as _),
            ..options.general().goal(&goal).partial(partial).metric(metric)
        };
        let first = solver.solve_with(board, options)?;
        if first.status == Status::Unsolvable {
            return Ok(Grade {
                status: GradeStatus::Unsolvable,
                correct: denies,
                message: first.message,
                ..grade
            });
        }
        if let Some((own, bound)) = solver.settings.custom.as_ref().zip(first.lower_bound)
            && reaches
            && length < bound
        {
            let evidence =
                format!("it ruled out fewer than {bound} moves for {board}, and {length} suffice");
            return Err(Error::unsupported(own.caught(evidence)));
        }
        if reaches && first.lower_bound == Some(length) {
            return Ok(optimal(grade));
        }

        let mut judge =
            Judge { solver, options, metric, seconds: 0.0, generated: 0, known: HashMap::new() };
        let judged = match judge.shortest(first)? {
            Ok(shortest) => {
                grade.optimal_length = Some(length_from(metric, board, &shortest));
                judge.follow(board, shortest, &played.moves, reaches.then_some(length))?
            }
            Err(stop) => Err(solver.describe_limit(stop, options)),
        };
        grade.excess = grade.optimal_length.filter(|_| reaches).map(|optimal| length - optimal);
        let mut remarks = vec![verdict.clone()];
        match judged {
            Ok((wasted, left)) => {
                (grade.wasted, grade.remaining) = (Some(wasted), Some(left));
                if reaches {
                    return Ok(Grade { status: GradeStatus::Solved, ..grade });
                } else if status == GradeStatus::Incomplete && !denies {
                    remarks[0] = format!("it ends {} from the goal", show_length(left, metric));
                }
            }
            Err(limit) => remarks.push(limit),
        }
        if !reaches && !denies {
            remarks.extend(
                written.other_notation(board, notation, |moves| problem.is_solved_by(moves)),
            );
            let ends_at = |named: &&Goal| named.board(goal.size()).as_ref() == Ok(&played.end);
            let other =
                NAMED_GOALS.iter().find(ends_at).filter(|_| status == GradeStatus::Incomplete);
            remarks.extend(
                other.map(|it| format!("it solves the board for {}", with_value("goal", it))),
            );
        }
        Ok(Grade { message: Some(remarks.join("; ")), ..grade })
    }
}

/// What needs no search: the status while the moves are not judged, and its reason.
fn replay_verdict(played: &Played, reaches: bool) -> (GradeStatus, String) {
    match &played.illegal {
        Some(why) => (GradeStatus::Illegal, format!("move {}: {why}", played.moves.len() + 1)),
        None if reaches => (GradeStatus::Limit, "it reaches the goal".to_owned()),
        None => (GradeStatus::Incomplete, "it does not end at the goal".to_owned()),
    }
}

/// A result, or the limit that was met.
type Limited<T, Limit = Stop> = Result<Result<T, Limit>>;

/// The searches for one grade, and what they have cost.
struct Judge<'a> {
    solver: &'a Solver,
    options: &'a Options<'a>,
    metric: Metric,
    seconds: f64,
    generated: u64,
    known: HashMap<Board, Vec<Move>>,
}

impl Judge<'_> {
    fn shortest(&mut self, solution: Solution) -> Limited<Vec<Move>> {
        self.seconds += solution.seconds;
        self.generated += solution.generated;
        shortest(solution)
    }

    fn solve(&mut self, board: &Board) -> Limited<Vec<Move>> {
        if let Some(moves) = self.known.get(board) {
            return Ok(Ok(moves.clone()));
        }
        let settings = &self.solver.settings;
        if settings.time_limit.is_some_and(|limit| self.seconds >= limit.as_secs_f64()) {
            return Ok(Err(Stop::Time));
        }
        if self.solver.node_limit(self.options).is_some_and(|limit| self.generated >= limit) {
            return Ok(Err(Stop::Nodes));
        }
        let moves = self.shortest(self.solver.solve_with(board, self.options)?)?;
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        Ok(moves.inspect(|moves| drop(self.known.insert(board.clone(), moves.clone()))))
    }

    /// What some steps from a board add to a solution whose last step was `last`.
    fn added(&self, board: &Board, last: Move, steps: &[Move]) -> u32 {
        let goes_on = self.metric == Metric::MultiTile && steps.first() == Some(&last);
        length_from(self.metric, board, steps) - u32::from(goes_on)
    }

    /// The way from a board to the goal that adds least after `last`. That is `known` if no other is better.
    fn best_way(&mut self, board: &Board, last: Move, known: Vec<Move>) -> Limited<Vec<Move>> {
        let (mut ways, mut further) = (vec![known], board.clone());
        for steps in 0.. {
            match self.solve(&further)? {
                Ok(onward) => ways.push([vec![last; steps], onward].concat()),
                Err(stop) => return Ok(Err(stop)),
            }
            // A multi-tile move may go on at no cost.
            if self.metric != Metric::MultiTile || further.slide(last).is_none() {
                break;
            }
        }
        Ok(Ok(ways.into_iter().min_by_key(|way| self.added(board, last, way)).unwrap_or_default()))
    }

    /// The wasted moves and the distance that is left after the last, or a limit in words. `length` is that
    /// of the moves, if they reach the goal.
    fn follow(
        &mut self,
        start: &Board,
        shortest: Vec<Move>,
        moves: &[Move],
        length: Option<u32>,
    ) -> Limited<(Vec<u32>, u32), String> {
        let (mut board, mut wasted, mut spent, mut last) = (start.clone(), Vec::new(), 0, None);
        // The length of the best solution that begins with the moves so far, and the rest of that solution.
        let (mut best, mut ahead) =
            (length_from(self.metric, start, &shortest), VecDeque::from(shortest));
        let (solver, options) = (self.solver, self.options);
        let stopped = |stop, number| {
            Ok(Err(format!("{} while judging move {number}", solver.describe_limit(stop, options))))
        };
        for (number, &step) in (1..).zip(moves) {
            if length == Some(best) {
                return Ok(Ok((wasted, 0)));
            }
            let cost =
                step_cost(self.metric, last.replace(step), step, board.slide(step).unwrap_or(0));
            spent = cost.saturating_add(spent);
            if ahead.pop_front_if(|next| *next == step).is_some() {
                continue;
            }
            ahead.push_front(step.opposite());
            let way = match self.best_way(&board, step, ahead.into())? {
                Ok(way) => way,
                Err(stop) => return stopped(stop, number),
            };
            let now = spent.saturating_add(self.added(&board, step, &way));
            wasted.extend((now > best).then_some(number));
            (best, ahead) = (now, way.into());
        }
        if self.metric == Metric::MultiTile && last.is_some() && ahead.front() == last.as_ref() {
            // The distance of a board does not count on a move that is under way.
            match self.solve(&board)? {
                Ok(way) => ahead = way.into(),
                Err(stop) => return stopped(stop, moves.len() as u32),
            }
        }
        Ok(Ok((wasted, length_from(self.metric, &board, ahead.make_contiguous()))))
    }
}
