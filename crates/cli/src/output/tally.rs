//! Counts a run's records, for its exit status and its summary.

use crate::program::Exit;
use crate::terminal;
use std::collections::BTreeMap;
use std::time::Duration;
use tilepdb::{Board, Goal, Metric, Solvability};
use tilepdb_formats::records::{Record, Status};
use tilepdb_formats::units::{
    counted, show_count, show_length, show_rough, show_seconds, show_share,
};

/// Notices that every board of a run was unsolvable, which nearly always means a wrong goal.
#[derive(Default)]
pub struct GoalHint {
    unsolvable: u64,
    solvable: bool,
    /// The named goals that every board so far can reach.
    goals: Vec<Goal>,
}

impl GoalHint {
    /// Takes in a job, and whether its board can reach the goal in force. A partial goal gets no hint.
    pub fn add(&mut self, job: &Record, solvable: bool) {
        self.solvable |= solvable || !job.partial().is_whole();
        let Some(board) = job.board.as_ref().filter(|_| !self.solvable) else { return };
        if self.unsolvable == 0 {
            self.goals = vec![Goal::Last, Goal::First, Goal::Snail];
        }
        let reaches = |goal: Board| Solvability::new(board, &goal).is_ok_and(|it| it.is_solvable());
        self.goals.retain(|goal| goal.board(board.size()).is_ok_and(reaches));
        self.unsolvable += 1;
    }

    /// The line to end with, if any. A single board's own message says as much.
    pub fn line(&self) -> Option<String> {
        let goal = self.goals.first().filter(|_| !self.solvable && self.unsolvable > 1)?;
        let count = show_count(self.unsolvable);
        Some(format!("all {count} boards were unsolvable; --goal {goal} solves them"))
    }
}

/// The sums over a run's records.
#[derive(Default)]
pub struct Tally {
    statuses: [u64; Status::NAMED.len()],
    /// Whether some board did not get the answer that was asked for.
    pub unanswered: bool,
    differing: u64,
    refused: u64,
    /// The sum of the lengths in each metric.
    lengths: BTreeMap<Metric, u64>,
    generated: f64,
    hint: GoalHint,
    /// The answers that were graded, and those of them that are each of [`SHARES`].
    answers: u64,
    shares: [u64; SHARES.len()],
}

const SHARES: [&str; 4] = ["correct", "optimal", "illegal", "unreadable"];

impl Tally {
    /// Counts a record.
    pub fn add(&mut self, record: &Record) {
        self.statuses[record.status as usize] += 1;
        self.differing += u64::from(record.objection().is_some());
        self.unanswered |= match record.status {
            Status::Limit | Status::Invalid => true,
            // A graded solution that met a limit before each move was judged.
            Status::Illegal | Status::Incomplete => record.wasted.is_none(),
            _ => false,
        };
        self.refused += u64::from(record.status == Status::Invalid && record.board.is_some());
        *self.lengths.entry(record.metric).or_default() += u64::from(record.length.unwrap_or(0));
        self.generated += record.generated.unwrap_or(0) as f64;
        if let Some(correct) = record.correct {
            let [optimal, unreadable] =
                [Status::Optimal, Status::Invalid].map(|it| record.status == it);
            let kinds = [correct, optimal, record.illegal_at.is_some(), unreadable];
            self.shares.iter_mut().zip(kinds).for_each(|(count, is)| *count += u64::from(is));
            self.answers += 1;
        }
        if record.status != Status::Invalid {
            self.hint.add(record, record.status != Status::Unsolvable);
        }
    }

    /// The number of records.
    pub fn records(&self) -> u64 {
        self.statuses.iter().sum()
    }

    /// The searches that met a limit or were interrupted.
    pub fn unfinished(&self) -> u64 {
        self.statuses[Status::Limit as usize]
    }

    /// Whether some board has an answer that took more than its parity.
    pub fn has_results(&self) -> bool {
        let [invalid, unsolvable] =
            [Status::Invalid, Status::Unsolvable].map(|it| self.statuses[it as usize]);
        self.records() > invalid + unsolvable
    }

    pub fn is_all_invalid(&self) -> bool {
        self.records() > 0 && self.statuses[Status::Invalid as usize] == self.records()
    }

    /// Whether there were valid boards, and the search could take none of them.
    pub fn refused_every_board(&self) -> bool {
        self.refused > 0 && self.is_all_invalid()
    }

    /// Whether every board got its answer, and the one that was expected.
    pub fn exit(&self) -> Exit {
        if !self.unanswered && self.differing == 0 { Exit::Success } else { Exit::Partial }
    }

    /// Sums up a batch on standard error.
    pub fn report(&self, quiet: bool, elapsed: Option<Duration>) {
        if !quiet && self.records() > 1 {
            terminal::note(self.summary(elapsed));
        }
        self.hint.line().into_iter().for_each(terminal::note);
    }

    fn summary(&self, elapsed: Option<Duration>) -> String {
        let statuses = Status::NAMED.into_iter().map(|(_, name)| name).zip(self.statuses);
        let counts =
            statuses.chain([("not as expected", self.differing)]).filter(|&(_, count)| count > 0);
        let counts =
            Vec::from_iter(counts.map(|(name, count)| format!("{} {name}", show_count(count))));
        let time = elapsed
            .map_or(String::new(), |time| format!(" in {}", show_seconds(time.as_secs_f64())));
        let mut summary =
            format!("{}{time}: {}", counted(self.records(), "board"), counts.join(", "));
        if self.generated > 0.0 {
            let sums = self.lengths.iter().map(|(&metric, &sum)| show_length(sum, metric));
            let moves = Vec::from_iter(sums).join(", ");
            let nodes = show_rough(self.generated);
            summary += &format!("; {moves} and {nodes} nodes in all");
        }
        if self.answers > 0 {
            let share = |(name, count)| {
                format!("{} {name}", show_share(count as f64 / self.answers as f64))
            };
            let shares = Vec::from_iter(SHARES.into_iter().zip(self.shares).map(share)).join(", ");
            summary += &format!("\nof {}: {shares}", counted(self.answers, "answer"));
        }
        summary
    }
}
