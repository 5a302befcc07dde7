//! The fields of a record that each of the library's answers fills, for both front ends.

use crate::{Estimate, Forecast, Grade, GradeStatus, Move, Notation, Solution, Solvability};
use tilepdb_formats::moves;
use tilepdb_formats::records::{self, Answer, Iteration, Record};

fn solvable(is_solvable: bool) -> records::Status {
    if is_solvable { records::Status::Solvable } else { records::Status::Unsolvable }
}

#[doc(hidden)]
impl Answer for Solution {
    fn fill(self, record: &mut Record, notation: Notation) {
        let Some(board) = &record.board else { return };
        let write = |steps: &[Move]| moves::write(board, steps, notation);
        (record.status, record.metric) = (self.status.of_record(), self.metric);
        record.length = self.length();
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

#[doc(hidden)]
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

#[doc(hidden)]
impl Answer for Solvability {
    fn fill(self, record: &mut Record, _: Notation) {
        (record.status, record.message) = (solvable(self.is_solvable()), Some(self.to_string()));
        let problem = record.problem().filter(|_| self.is_solvable());
        record.lower_bound = problem.map(|problem| problem.round_up(0));
        record.note_objection();
    }
}

#[doc(hidden)]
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
        (record.remaining, record.metric) = (self.remaining, self.metric);
        // Grading judges the input's solution, and says nothing of its claimed length.
        (record.notation, record.message, record.expected) =
            (Some(self.notation), self.message, None);
    }
}

#[doc(hidden)]
impl Answer for crate::BoardResult {
    fn fill(self, record: &mut Record, notation: Notation) {
        match self {
            Self::Searched(solution) => solution.fill(record, notation),
            Self::Estimated(estimate) => estimate.fill(record, notation),
        }
    }
}
