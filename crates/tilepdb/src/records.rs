//! The fields of a record that each of the library's answers fills, for both front ends.

use crate::{
    Estimate, Forecast, Grade, GradeStatus, Move, Notation, Solution, Solvability, Status,
    apply_moves,
};
use tilepdb_formats::moves;
use tilepdb_formats::records::{self, Iteration, Record};

/// A result of the library, which knows the fields of a record that it fills.
pub trait Answer {
    /// Fills them, in a record that has its board. Moves are written in `notation`.
    fn fill(self, record: &mut Record, notation: Notation);
}

pub(crate) fn record_status(status: Status) -> records::Status {
    match status {
        Status::Optimal => records::Status::Optimal,
        Status::Solved => records::Status::Solved,
        Status::Unsolvable => records::Status::Unsolvable,
        _ => records::Status::Limit,
    }
}

fn solvable(is_solvable: bool) -> records::Status {
    if is_solvable { records::Status::Solvable } else { records::Status::Unsolvable }
}

impl Answer for Solution {
    fn fill(self, record: &mut Record, notation: Notation) {
        let Some(board) = &record.board else { return };
        let write = |steps: &[Move]| moves::write(board, steps, notation);
        (record.status, record.metric) = (record_status(self.status), self.metric);
        record.length = self.length();
        record.reached = self
            .moves
            .as_ref()
            .filter(|_| record.is_partial())
            .and_then(|moves| apply_moves(board, moves).ok());
        record.moves = self.moves.as_deref().map(write);
        (record.upper_bound, record.upper_bound_moves) =
            (self.upper_bound, self.upper_bound_moves.as_deref().map(write));
        record.notation = self.moves.or(self.upper_bound_moves).map(|_| notation);
        record.search_threads = self.threads;
        (record.lower_bound, record.h) = (self.lower_bound, self.h);
        (record.heuristic, record.search) = (Some(self.heuristic), Some(self.search));
        (record.generated, record.expanded) = (Some(self.generated), Some(self.expanded));
        (record.seconds, record.message) = (Some(self.seconds), self.message);
        (record.peak_bytes, record.cpu_seconds) = (self.peak_bytes, self.cpu_seconds);
        record.iterations = Vec::from_iter(self.iterations.iter().map(|at| Iteration {
            bound: at.bound,
            generated: at.generated,
            expanded: at.expanded,
            unfinished: at.unfinished,
        }));
        record.best_moves = self.best_moves.map(|steps| steps.chunks(1).map(write).collect());
        record.more_solutions = self.solutions.as_ref().map(|_| self.more_solutions);
        record.solutions = self.solutions.map(|all| all.iter().map(|one| write(one)).collect());
        (record.exhausted, record.split) =
            (self.exhausted, self.split.map(|split| format!("{split:08x}")));
        record.note_objection();
    }
}

impl Answer for Estimate {
    fn fill(self, record: &mut Record, _: Notation) {
        (record.status, record.notation) = (solvable(self.h.is_some()), None);
        (record.heuristic, record.message) = (Some(self.heuristic), self.message);
        record.metric = self.metric;
        (record.lower_bound, record.h, record.upper_bound) =
            (self.lower_bound, self.h, self.upper_bound);
        let field = |Forecast { bound, generated, seconds, .. }| records::Forecast {
            bound,
            generated,
            seconds,
        };
        record.forecast = self.forecast.map(|all| all.into_iter().map(field).collect());
        record.note_objection();
    }
}

impl Answer for Solvability {
    fn fill(self, record: &mut Record, _: Notation) {
        (record.status, record.message) = (solvable(self.is_solvable()), Some(self.to_string()));
        let problem = record.problem().filter(|_| self.is_solvable());
        record.lower_bound = problem.map(|problem| problem.round_up(0));
        record.note_objection();
    }
}

impl Answer for Grade {
    fn fill(self, record: &mut Record, _: Notation) {
        record.status = match self.status {
            GradeStatus::Optimal => records::Status::Optimal,
            GradeStatus::Solved => records::Status::Solved,
            GradeStatus::Illegal => records::Status::Illegal,
            GradeStatus::Incomplete => records::Status::Incomplete,
            GradeStatus::Unsolvable => records::Status::Unsolvable,
            GradeStatus::Limit => records::Status::Limit,
        };
        (record.length, record.optimal_length) = (Some(self.length), self.optimal_length);
        (record.excess, record.illegal_at, record.wasted) =
            (self.excess, self.illegal_at, self.wasted);
        (record.remaining, record.metric, record.correct) =
            (self.remaining, self.metric, Some(self.correct));
        // Grading judges the input's solution, and says nothing of its claimed length.
        (record.notation, record.message, record.expected) =
            (Some(self.notation), self.message, None);
    }
}
