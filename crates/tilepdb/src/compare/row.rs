//! The figures of one row. A figure that is not known for every compared board is left out.

use super::statistics::{EVEN, SKEWED, interval, mean, median};
use crate::records::record_status;
use crate::{Solution, Status};
use std::collections::BTreeSet;
use tilepdb_formats::records::{self, Evidence, Record};
use tilepdb_table::Subject;

/// What one row did on one board. What was not measured, or not imported, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// `None` for a solvable board that was not searched.
    pub status: Option<Status>,
    /// The length of the solution.
    pub length: Option<u32>,
    /// No solution is shorter than this.
    pub lower_bound: Option<u32>,
    /// The heuristic's value for the board.
    pub h: Option<u32>,
    /// The value of an imported row or of your own heuristic, before it was made a whole number from 0.
    pub fractional_h: Option<f64>,
    /// Nodes generated.
    pub generated: Option<u64>,
    /// Nodes expanded.
    pub expanded: Option<u64>,
    /// The time of the search.
    pub seconds: Option<f64>,
    /// Its processor time, on all threads.
    pub cpu_seconds: Option<f64>,
    /// The most memory that it held, if its search tells that.
    pub peak_bytes: Option<u64>,
    /// The threads of the run that it was a part of.
    pub threads: Option<u32>,
}

impl Trial {
    pub(super) fn of(solution: &Solution) -> Trial {
        let &Solution { status, lower_bound, h, cpu_seconds, peak_bytes, threads, .. } = solution;
        let (generated, expanded) = (Some(solution.generated), Some(solution.expanded));
        let (status, length, seconds) = (Some(status), solution.length(), Some(solution.seconds));
        Trial {
            status,
            length,
            lower_bound,
            h,
            fractional_h: None,
            generated,
            expanded,
            seconds,
            cpu_seconds,
            peak_bytes,
            threads,
        }
    }

    /// The heuristic's value, with any fraction.
    pub fn value(&self) -> Option<f64> {
        self.fractional_h.or(self.h.map(f64::from))
    }

    /// Why the shortest solution cannot have `claimed` moves, if this trial shows that.
    pub(super) fn against(&self, claimed: u32, inadmissible: bool) -> Option<String> {
        let status = self.status.map_or(records::Status::Solvable, record_status);
        let lower_bound = self.lower_bound.max(self.h).filter(|_| !inadmissible);
        Evidence { status, length: self.length, lower_bound }.against(claimed)
    }
}

#[doc(hidden)]
impl From<&Record> for Trial {
    fn from(record: &Record) -> Trial {
        let statuses = [Status::Optimal, Status::Solved, Status::Unsolvable, Status::Limit];
        let status = statuses.into_iter().find(|&status| record_status(status) == record.status);
        let &Record {
            length,
            lower_bound,
            h,
            generated,
            expanded,
            seconds,
            cpu_seconds,
            peak_bytes,
            search_threads: threads,
            ..
        } = record;
        Trial {
            status,
            length,
            lower_bound,
            h,
            fractional_h: None,
            generated,
            expanded,
            seconds,
            cpu_seconds,
            peak_bytes,
            threads,
        }
    }
}

/// One heuristic's figures. A mean is `None` where no board is compared, or nothing was measured.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The heuristic's name, with `auto` resolved.
    pub heuristic: String,
    /// The boards of the comparison.
    pub boards: usize,
    /// The boards that this row solved.
    pub solved: usize,
    /// The boards on which this row met a limit.
    pub limited: usize,
    /// The boards that every row finished, which the figures below cover.
    pub compared: usize,
    /// The heuristic's value for the start board.
    pub mean_h: Option<f64>,
    /// The length of the solutions.
    pub mean_length: Option<f64>,
    /// Nodes generated.
    pub mean_generated: Option<f64>,
    /// Nodes expanded.
    pub mean_expanded: Option<f64>,
    /// The sum of the boards' search times.
    pub seconds: Option<f64>,
    /// Nodes generated in each of those seconds.
    pub nodes_per_second: Option<f64>,
    /// `mean_generated` over that of the first row that has one.
    pub ratio: Option<f64>,
    /// The median of the nodes generated.
    pub median_generated: Option<f64>,
    /// A 95% studentised bootstrap interval of `mean_generated`, with a fixed seed.
    pub generated_interval: Option<[f64; 2]>,
    /// The geometric mean, over the boards, of its nodes over those of that first row.
    pub paired_ratio: Option<f64>,
    /// A 95% bootstrap interval of `paired_ratio`.
    pub paired_interval: Option<[f64; 2]>,
    /// The threads of its run, on which the times depend. `None` unless they are known and the same for all boards.
    pub threads: Option<u32>,
    /// The sum of the boards' processor times.
    pub cpu_seconds: Option<f64>,
    /// The most memory that its search held for any board, compared or not.
    pub peak_bytes: Option<u64>,
    /// Length over the [true distance](crate::Comparison::distances). This and the next three need that of every compared board.
    pub mean_suboptimality: Option<f64>,
    /// Of all the boards whose true distance is known, compared or not, the share that it solved in so few moves.
    pub optimal_share: Option<f64>,
    /// How far h is from the true distance, either way.
    pub mean_error: Option<f64>,
    /// The compared boards on which h is above the true distance.
    pub overestimates: Option<usize>,
    /// The mean of h over all the boards that have one, compared or not.
    pub mean_h_all: Option<f64>,
    /// Likewise the mean of the proved lower bounds.
    pub mean_lower_bound: Option<f64>,
    /// Whether its nodes and seconds are forecasts of each board's last complete iteration. A ratio is
    /// given only between rows that agree in this.
    pub forecast: bool,
    /// Whether its heuristic may overestimate, so that it proves nothing.
    pub inadmissible: bool,
    /// The size of the pattern tables' files. `None` for your own heuristic.
    pub table_bytes: Option<u64>,
    /// The time to build those tables. `None` if any was stored before the comparison began.
    pub build_seconds: Option<f64>,
    /// What the printed table calls it: its heuristic, and whatever else sets it apart.
    pub label: String,
    /// The name of its search, if it searched and that is known.
    pub search: Option<String>,
    /// The name under which it was imported, if it was not run here.
    pub source: Option<String>,
    /// Its partitions under the first board's goal. Each is a list of patterns, and each pattern
    /// a list of tiles.
    pub partitions: Vec<Vec<Vec<u32>>>,
    /// One for each board, in order.
    pub trials: Vec<Trial>,
    /// False for a row of heuristic values alone.
    pub(super) searched: bool,
    /// Its tables, if they are known.
    pub(super) tables: Option<BTreeSet<Subject>>,
}

impl ComparisonRow {
    /// Whether this row has what it set out to get for a board.
    pub(super) fn finished(&self, board: usize) -> bool {
        let trial = &self.trials[board];
        match (self.forecast, self.searched) {
            (true, _) => trial.generated.is_some(),
            (_, true) => trial.length.is_some(),
            _ => trial.h.is_some(),
        }
    }

    /// Whether this is its heuristic, or the file that it came from.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.heuristic == name || self.source.as_deref() == Some(name)
    }

    /// Takes back all that it claims to have proved.
    pub(super) fn make_inadmissible(&mut self) {
        self.inadmissible = true;
        for trial in &mut self.trials {
            trial.lower_bound = None;
            trial.status = trial.length.map(|_| Status::Solved).or(trial.status);
        }
    }

    /// One figure for each of these boards, if all have it.
    fn each(&self, boards: &[usize], field: fn(&Trial) -> Option<f64>) -> Option<Vec<f64>> {
        let values = boards.iter().map(|&board| field(&self.trials[board])).collect::<Option<_>>();
        values.filter(|_| !boards.is_empty())
    }
}

fn generated(trial: &Trial) -> Option<f64> {
    trial.generated.map(|nodes| nodes as f64)
}

/// The rows with their figures over the `compared` boards. `distances` has one for every board.
pub(super) fn summarise(
    all: &[&ComparisonRow],
    compared: &[usize],
    distances: &[Option<u32>],
) -> Vec<ComparisonRow> {
    let mut rows = Vec::from_iter(all.iter().map(|row| with_figures(row, all, compared)));
    let first = all.iter().find_map(|row| Some((row.each(compared, generated)?, row.forecast)));
    for row in &mut rows {
        add_errors(row, compared, distances);
        let first = first.as_ref().filter(|first| first.1 == row.forecast);
        let Some(((first, _), own)) = first.zip(row.each(compared, generated)) else { continue };
        let logarithm = |(own, first): (&f64, &f64)| (own.max(1.0) / first.max(1.0)).ln();
        let logarithms = Vec::from_iter(own.iter().zip(first).map(logarithm));
        row.ratio = quotient(row.mean_generated, mean(first));
        row.paired_ratio = mean(&logarithms).map(f64::exp);
        row.paired_interval = interval(&logarithms, EVEN)
            .map(|ends| ends.map(f64::exp))
            .filter(|it| it[1].is_finite());
    }
    rows
}

fn quotient(above: Option<f64>, below: Option<f64>) -> Option<f64> {
    Some(above? / below?).filter(|quotient| quotient.is_finite())
}

/// The figures that need the true distance, if every compared board has one. Those that a row happens to have proved are
/// the ones on which it did best, so they are no fair sample.
fn add_errors(row: &mut ComparisonRow, compared: &[usize], distances: &[Option<u32>]) {
    if compared.iter().any(|&board| distances[board].is_none()) {
        return;
    }
    let pairs = |field: fn(&Trial) -> Option<f64>| {
        let pair = |&board: &usize| Some([field(&row.trials[board])?, distances[board]?.into()]);
        compared.iter().filter_map(pair).collect()
    };
    let (lengths, values): (Vec<_>, Vec<_>) =
        (pairs(|trial| trial.length.map(f64::from)), pairs(Trial::value));
    let known =
        row.trials.iter().zip(distances).filter(|(_, distance)| row.searched && distance.is_some());
    row.optimal_share =
        mean(&Vec::from_iter(known.map(|(trial, distance)| f64::from(trial.length == *distance))));
    let ratios = lengths.iter().map(|[length, distance]| length.max(1.0) / distance.max(1.0));
    row.mean_suboptimality = mean(&Vec::from_iter(ratios));
    row.mean_error = mean(&Vec::from_iter(values.iter().map(|[h, distance]| (h - distance).abs())));
    row.overestimates =
        row.mean_error.map(|_| values.iter().filter(|[h, truth]| h > truth).count());
}

fn with_figures(row: &ComparisonRow, all: &[&ComparisonRow], compared: &[usize]) -> ComparisonRow {
    let sum = |field| row.each(compared, field).map(|values| values.iter().sum::<f64>());
    let mean_of = |field| mean(&row.each(compared, field)?);
    let mean_of_all = |field: fn(&Trial) -> Option<f64>| {
        mean(&Vec::from_iter(row.trials.iter().filter_map(field)))
    };
    let count = |test: fn(&&Trial) -> bool| row.trials.iter().filter(test).count();
    let (nodes, seconds) =
        (row.each(compared, generated).unwrap_or_default(), sum(|it| it.seconds));
    let file_bytes = |&subject| tilepdb_builder::cost(subject).file_bytes;
    let is_timed = |trial: &&Trial| trial.seconds.is_some() || !(row.searched || row.forecast);
    let mut threads = row.trials.iter().filter(is_timed).map(|trial| trial.threads);
    // Of rows with the same tables, only the first to run builds them.
    let mut same_tables = all.iter().filter(|other| other.tables == row.tables);
    ComparisonRow {
        boards: row.trials.len(),
        solved: count(|trial| trial.length.is_some()),
        limited: count(|trial| trial.status == Some(Status::Limit)),
        compared: compared.len(),
        mean_h: mean_of(Trial::value),
        mean_length: mean_of(|trial| trial.length.map(f64::from)),
        mean_generated: mean(&nodes),
        mean_expanded: mean_of(|trial| trial.expanded.map(|nodes| nodes as f64)),
        median_generated: median(&nodes),
        generated_interval: interval(&nodes, SKEWED).map(|ends| ends.map(|end| end.max(0.0))),
        seconds,
        threads: threads.next().flatten().filter(|&first| threads.all(|it| it == Some(first))),
        cpu_seconds: sum(|trial| trial.cpu_seconds),
        nodes_per_second: quotient(sum(generated), seconds),
        peak_bytes: row.trials.iter().filter_map(|trial| trial.peak_bytes).max(),
        mean_h_all: mean_of_all(Trial::value),
        mean_lower_bound: mean_of_all(|trial| trial.lower_bound.map(f64::from)),
        table_bytes: row.tables.as_ref().map(|keys| keys.iter().map(file_bytes).sum()),
        build_seconds: row.build_seconds.or(same_tables.find_map(|other| other.build_seconds)),
        ..row.clone()
    }
}
