//! Grades someone's solution against the true distances along it.
//!
//! Every move changes the distance by exactly one, so a solution that reaches the goal has twice
//! as many moves in excess as it has moves that lead away.

use crate::{Board, Error, Move, Options, Result, Solution, Solver, Status};
use std::collections::HashMap;
use std::fmt;
use tilepdb_formats::answer;
use tilepdb_formats::moves::{Notation, Played, Written};
use tilepdb_formats::units::counted;
use tilepdb_search::Stop;

/// Boards whose solutions are remembered, for a walk that goes round in circles.
const REMEMBERED: usize = 1 << 12;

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

/// The judgement of one solution. Moves are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// What the solution is.
    pub status: GradeStatus,
    /// Its number of moves, legal or not.
    pub length: u32,
    /// The length of a shortest solution, unless there is none or a limit was met first.
    pub optimal_length: Option<u32>,
    /// `length` less `optimal_length`, if the solution reaches the goal.
    pub excess: Option<u32>,
    /// The first move that cannot be made.
    pub illegal_at: Option<u32>,
    /// The moves that led away from the goal, of those before any illegal one. `None` for an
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
    /// used up the solver's limit of time or nodes.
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
        let written = (Written::Directions(moves.to_vec()), Notation::Blank);
        self.judge(board, written, &Options::default())
    }

    /// [`Solver::grade`] for the blank's letters (`RRD`), with run lengths (`R2D`), or for the
    /// numbers of the tiles that slide (`4 5 8`). They may stand in a longer text that marks them as its answer,
    /// as `Answer:`, `<answer>`, `\boxed{}`, a code fence, bold and a numbered list do.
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
        self.judge(board, (answer::read(solution).map_err(unreadable)?, notation), options)
    }

    fn judge(&self, board: &Board, given: (Written, Notation), options: &Options) -> Result<Grade> {
        let (solver, (written, notation)) = (self, given);
        let goal =
            options.goal.cloned().map_or_else(|| solver.settings.goal.board(board.size()), Ok)?;
        let options = &options.general().goal(&goal);
        let played = written.play(board, notation);
        let reaches = |played: &Played| played.illegal.is_none() && played.end == goal;
        let mut grade = Grade {
            status: GradeStatus::Limit,
            length: written.len() as u32,
            optimal_length: None,
            excess: None,
            illegal_at: played.illegal.is_some().then_some(played.moves.len() as u32 + 1),
            wasted: None,
            remaining: reaches(&played).then_some(0),
            message: None,
            notation: written.notation(notation),
        };
        let first = solver.solve_with(board, options)?;
        if first.status == Status::Unsolvable {
            return Ok(Grade { status: GradeStatus::Unsolvable, message: first.message, ..grade });
        }
        let mut judge =
            Judge { solver, options, seconds: 0.0, generated: 0, known: HashMap::new() };
        let is_proved = reaches(&played) && first.lower_bound == Some(grade.length);
        let shortest = if is_proved { Ok(played.moves.clone()) } else { judge.shortest(first)? };
        grade.optimal_length = shortest.as_ref().ok().map(|moves| moves.len() as u32);
        let judged = match shortest {
            Ok(shortest) => judge.follow(board, shortest, &played.moves, reaches(&played))?,
            Err(stop) => Err(solver.describe_limit(stop)?),
        };
        let mut remarks = Vec::new();
        if reaches(&played) {
            grade.excess = grade.optimal_length.map(|optimal| grade.length - optimal);
            grade.status = match (&judged, grade.excess) {
                (Err(_), _) => GradeStatus::Limit,
                (_, Some(0)) => GradeStatus::Optimal,
                _ => GradeStatus::Solved,
            };
            remarks.extend(judged.is_err().then(|| "it reaches the goal".to_owned()));
        } else {
            let left = judged.as_ref().ok().map(|(_, left)| counted(*left, "move"));
            let (status, remark) = match (&played.illegal, left) {
                (Some(why), _) => {
                    (GradeStatus::Illegal, format!("move {}: {why}", played.moves.len() + 1))
                }
                (None, Some(left)) => {
                    (GradeStatus::Incomplete, format!("it ends {left} from the goal"))
                }
                (None, None) => (GradeStatus::Incomplete, "it does not end at the goal".to_owned()),
            };
            grade.status = status;
            remarks.push(remark);
            remarks.extend(written.other_notation(board, &goal, notation));
        }
        match judged {
            Ok((wasted, left)) => {
                (grade.wasted, grade.remaining) = (Some(wasted), Some(left as u32))
            }
            Err(limit) => remarks.push(limit),
        }
        grade.message = (!remarks.is_empty()).then(|| remarks.join("; "));
        Ok(grade)
    }
}

/// A result, or the limit that was met.
type Limited<T, Limit = Stop> = Result<Result<T, Limit>>;

/// The searches for one grade, and what they have cost.
struct Judge<'a> {
    solver: &'a Solver,
    options: &'a Options<'a>,
    seconds: f64,
    generated: u64,
    known: HashMap<Board, Vec<Move>>,
}

impl Judge<'_> {
    fn shortest(&mut self, solution: Solution) -> Limited<Vec<Move>> {
        self.seconds += solution.seconds;
        self.generated += solution.generated;
        solution.into_shortest()
    }

    fn solve(&mut self, board: &Board) -> Limited<Vec<Move>> {
        if let Some(moves) = self.known.get(board) {
            return Ok(Ok(moves.clone()));
        }
        let settings = &self.solver.settings;
        if settings.time_limit.is_some_and(|limit| self.seconds >= limit.as_secs_f64()) {
            return Ok(Err(Stop::Time));
        }
        if settings.node_limit.is_some_and(|limit| self.generated >= limit) {
            return Ok(Err(Stop::Nodes));
        }
        let moves = self.shortest(self.solver.solve_with(board, self.options)?)?;
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        Ok(moves.inspect(|moves| drop(self.known.insert(board.clone(), moves.clone()))))
    }

    /// The moves that lead away and the distance that is left after the last, or a limit in words.
    fn follow(
        &mut self,
        start: &Board,
        shortest: Vec<Move>,
        moves: &[Move],
        reaches_goal: bool,
    ) -> Limited<(Vec<u32>, usize), String> {
        let (mut board, mut wasted) = (start.clone(), Vec::new());
        // A shortest way on from `board`, last move first. A move along it needs no search.
        let mut ahead = Vec::from_iter(shortest.into_iter().rev());
        for (index, &step) in moves.iter().enumerate() {
            if reaches_goal && ahead.len() == moves.len() - index {
                return Ok(Ok((wasted, 0)));
            }
            board.slide(step);
            if ahead.pop_if(|next| *next == step).is_some() {
                continue;
            }
            let number = index as u32 + 1;
            match self.solve(&board)? {
                Ok(onward) if onward.len() < ahead.len() => {
                    ahead = onward.into_iter().rev().collect();
                }
                Ok(_) => {
                    wasted.push(number);
                    ahead.push(step.opposite());
                }
                Err(stop) => {
                    let limit = self.solver.describe_limit(stop)?;
                    return Ok(Err(format!("{limit} while judging move {number}")));
                }
            }
        }
        Ok(Ok((wasted, ahead.len())))
    }
}
