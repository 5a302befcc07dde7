//! The search for a good partition, within a budget of bytes and seconds.
//!
//! Invariant: every build and search is cancelled by the time limit, and whatever was scored by then
//! is returned.

mod climb;
mod finals;
mod partitions;
mod sample;
mod table_cache;

use crate::{Board, Error, Metric, Options, Progress, Result, Size, Solver};
use climb::Climb;
use partitions::Space;
use sample::{Sampler, Score, plan_of};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use table_cache::TableCache;
use tilepdb_builder::cost;
use tilepdb_formats::units::{counted, show_bytes, show_count, show_rough};
use tilepdb_search::heuristic::{Plan, Spec, Term};
use tilepdb_table::MAX_CELLS;
use tilepdb_table::Subject;

/// The share of the time for the search. The rest is for confirming.
const SEARCH_SHARE: f64 = 0.75;
/// A candidate's tables may take this many bytes for each second of the limit. They then build in
/// about a fifth of it, on two cores.
const BYTES_PER_SECOND: f64 = 8e6;
const FINALISTS: usize = 5;

/// A search for the partition that needs the fewest nodes.
///
/// Candidates are scored on seeded uniform boards, each searched up to a bound below its optimal
/// length. The best are then ranked on other boards. The seed decides the order of the candidates and
/// every score; time decides only where that sequence ends. Tables are built in memory, and none is
/// stored.
///
/// ```
/// use std::time::Duration;
/// use tilepdb::{Options, Solver, Tuning};
///
/// let tuning = Tuning::new(1_000_000, Duration::from_secs(60)).heuristic("manhattan");
/// let ranking = tuning.run(&Solver::builder().open()?, "2x3".parse()?, &Options::default())?;
/// assert_eq!(ranking.heuristics[0].heuristic, "tiles=1-5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuning {
    max_bytes: u64,
    time_limit: Duration,
    seed: u64,
    heuristics: Vec<String>,
    memory_limit: u64,
}

/// The result of a [`Tuning`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The best partitions and the named heuristics, fewest nodes first.
    pub heuristics: Vec<RankedHeuristic>,
    /// The number of partitions that were tried.
    pub tried: u64,
    /// The number of boards that they were tried on.
    pub boards: u64,
    /// False if there was no time to rank the best on other boards. The figures are then those of
    /// the search, which flatter them, and the named heuristics are missing.
    pub confirmed: bool,
}

/// One line of a [`Ranking`]. It has no figures if it needed hundreds of times the nodes of the best.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedHeuristic {
    /// Its name, as a solver takes it.
    pub heuristic: String,
    /// The size of its tables' files.
    pub table_bytes: u64,
    /// Its mean value.
    pub mean_h: Option<f64>,
    /// Its mean nodes up to each board's bound, which are fewer than a solution takes.
    pub mean_generated: Option<f64>,
    /// The sum of the boards' search times.
    pub seconds: Option<f64>,
    /// The boards that the figures cover.
    pub boards: Option<u64>,
}

impl Tuning {
    /// A search among the partitions whose files take at most `max_bytes`, which ends after
    /// `time_limit` in all. A short limit lowers the budget to what can be built in time.
    pub fn new(max_bytes: u64, time_limit: Duration) -> Tuning {
        let memory_limit = Solver::builder().memory_limit;
        Tuning { max_bytes, time_limit, seed: 0, heuristics: Vec::new(), memory_limit }
    }

    /// Chooses the boards and the order of the candidates; by default 0.
    pub fn seed(self, seed: u64) -> Tuning {
        Tuning { seed, ..self }
    }

    /// Also ranks this heuristic, whatever its size.
    pub fn heuristic(mut self, name: &str) -> Tuning {
        self.heuristics.push(name.to_owned());
        self
    }

    /// The most memory for tables, beyond those of the named heuristics; by default 2 GB.
    pub fn memory_limit(self, bytes: u64) -> Tuning {
        Tuning { memory_limit: bytes, ..self }
    }

    /// Runs it for boards of `size`, with the solver's goal, threads and stored tables.
    ///
    /// Cancelling ends it as the time limit does: with the best so far, or with an error if nothing
    /// has been scored yet.
    pub fn run(&self, solver: &Solver, size: Size, options: &Options) -> Result<Ranking> {
        let (started, goal) = (Instant::now(), &solver.settings.goal.board(size)?);
        if size.cells() > MAX_CELLS {
            let cause = format!("tables stop at {MAX_CELLS} cells, so {size} has none");
            return Err(Error::Unsupported(cause));
        }
        if !solver.partial.is_whole() {
            return Err(Error::settings("tuning is for whole boards, not for a partial goal"));
        }
        if solver.settings.metric != Metric::SingleTile {
            return Err(Error::unsupported(
                "tuning ranks partitions by single-tile searches, and takes no other metric",
            ));
        }
        if tilepdb_puzzle::is_line(size) {
            return Err(Error::Unsupported(format!(
                "on {size} manhattan is exact, so there is nothing to tune"
            )));
        }
        let named = self.heuristics.iter().map(|name| plan_of(name, goal));
        let mut named = named.collect::<Result<Vec<_>>>()?;
        if let Some(plan) =
            named.iter().find(|it| it.pool().is_some() || !it.labelled_tables().is_empty())
        {
            let cause =
                format!("tuning cannot rank {}; set it beside others with compare", plan.name());
            return Err(Error::Unsupported(cause));
        }
        let seconds = self.time_limit.as_secs_f64();
        let budget = self.max_bytes.min((seconds.max(1.0) * BYTES_PER_SECOND) as u64);
        let space = Space::new(goal, budget, self.memory_limit);
        if space.shapes() != Space::new(goal, self.max_bytes, self.memory_limit).shapes() {
            let warning =
                format!("in this time, only tables of up to {} are tried", show_bytes(budget));
            options.report(Progress::Warning(&warning));
        }
        // These may be among the starts. The first that fits is also ranked, as the mark to beat.
        let known = Plan::new(&Spec::one_way_auto(), goal).into_iter();
        let known = Vec::from_iter(
            known.chain(["6-6-3", "5-5-5"].into_iter().flat_map(|name| plan_of(name, goal))),
        );
        let starts =
            known.iter().flat_map(Plan::partitions).map(|it| space.canonical(it.patterns.clone()));
        let climb = Climb::new(goal, &space, starts.collect(), self.seed);
        named.extend(known.into_iter().find(|plan| table_bytes(plan) <= budget));

        let tables = TableCache::new(solver, goal, self.memory_limit);
        let boards = ((seconds * 15.0) as u64).clamp(160, 4000);
        let ranking =
            Run { tuning: self, threads: solver.threads(), goal, options, started, tables, boards }
                .rank(climb, named);
        options.report(Progress::TaskEnded("tuning"));
        options.report(Progress::TaskEnded("confirming"));
        ranking
    }
}

/// One run of a tuning.
struct Run<'a> {
    tuning: &'a Tuning,
    threads: usize,
    goal: &'a Board,
    options: &'a Options<'a>,
    started: Instant,
    tables: TableCache<'a>,
    /// The boards that the search scores on.
    boards: u64,
}

impl Run<'_> {
    fn rank(mut self, mut climb: Climb, named: Vec<Plan>) -> Result<Ranking> {
        let favourite = climb.favourite()?.ok_or_else(|| {
            Error::Settings(format!(
                "no partition of {} fits; raise --max-bytes or --memory-limit",
                self.goal.size()
            ))
        })?;
        let (mut guests, mut sampler) = (Vec::new(), None);
        self.until(SEARCH_SHARE, |run, options| {
            // The named ones come first, so that a fault in one ends the run at its start.
            for plan in named {
                guests.push((run.tables.engine(&plan, options)?, plan));
            }
            let engines = [
                run.tables.engine(&sample::gauge(run.goal)?, options)?,
                run.tables.engine(&favourite, options)?,
            ];
            let (seed, threads) = (run.tuning.seed, run.threads);
            let sampler = sampler.insert(Sampler::new(run.goal, seed, threads, engines, options)?);
            let sample = sampler.probes(0..run.boards, options)?;
            while climb.advance(&mut run.tables, sampler, &sample, options)? {
                let best =
                    climb.elite.first().map_or(0, |best| best.score().generated / run.boards);
                let (tried, best) = (show_count(climb.tried), show_rough(best as f64));
                run.report("tuning", &format!("{tried} tried, the best needs {best} nodes"));
            }
            Ok(())
        })?;
        let sampler = sampler.filter(|_| !climb.elite.is_empty()).ok_or_else(|| {
            Error::settings("the time limit passed before any partition was scored; raise --time-limit, or lower --max-bytes")
        })?;

        let best = &climb.elite[..climb.elite.len().min(FINALISTS)];
        let (mut scored, mut confirmed) =
            (Vec::from_iter(best.iter().map(|it| (it.plan.clone(), Some(it.score())))), false);
        self.until(1.0, |run, options| {
            let mut plans = run.affordable(best.iter().map(|member| &member.plan));
            let engines = plans.iter().map(|plan| run.tables.engine(plan, options));
            let mut engines = engines.collect::<Result<Vec<_>>>()?;
            for (engine, plan) in guests {
                // Where the search found a named partition again, it keeps its name.
                if let Some(same) = plans.iter_mut().find(|other| is_same(other, &plan)) {
                    *same = plan;
                } else {
                    plans.push(plan);
                    engines.push(engine);
                }
            }
            finals::confirm(&engines, &sampler, run.boards..5 * run.boards, options, |scores| {
                (scored, confirmed) =
                    (plans.iter().cloned().zip(scores.iter().copied()).collect(), true);
                let boards = scores[0].map_or(0, |score| score.boards);
                run.report("confirming", &counted(boards, "board"));
            })
        })?;
        scored.sort_by_key(|(_, score)| score.map_or(u64::MAX, |score| score.generated));
        let heuristics = scored.into_iter().map(|(plan, score)| ranked(&plan, score)).collect();
        Ok(Ranking { heuristics, tried: climb.tried, boards: self.boards, confirmed })
    }

    /// Runs `work` until it ends, is cancelled, or this share of the time has passed.
    fn until(
        &mut self,
        share: f64,
        work: impl FnOnce(&mut Self, &Options) -> Result<()>,
    ) -> Result<()> {
        let (options, started, seconds) =
            (self.options, self.started, share * self.tuning.time_limit.as_secs_f64());
        let is_over = || options.is_cancelled() || started.elapsed().as_secs_f64() >= seconds;
        match work(self, &Options::default().cancel(&is_over)) {
            Err(Error::Cancelled) => Ok(()),
            ended => ended,
        }
    }

    fn report(&self, name: &str, detail: &str) {
        let done = self.started.elapsed().div_duration_f64(self.tuning.time_limit).min(1.0);
        self.options.report(Progress::Task { name, done, detail });
    }

    /// The first plan, and as many more as fit in memory with it.
    fn affordable<'p>(&self, plans: impl Iterator<Item = &'p Plan>) -> Vec<Plan> {
        let mut keys = BTreeSet::new();
        let fits = |(place, plan): &(usize, &Plan)| {
            keys.extend(plan.tables().iter().map(|table| table.key));
            *place == 0
                || keys.iter().map(table_cache::weight).sum::<u64>() <= self.tuning.memory_limit
        };
        plans.enumerate().take_while(fits).map(|(_, plan)| plan.clone()).collect()
    }
}

fn ranked(plan: &Plan, score: Option<Score>) -> RankedHeuristic {
    RankedHeuristic {
        heuristic: plan.name().to_owned(),
        table_bytes: table_bytes(plan),
        mean_h: score.map(|score| score.h as f64 / score.boards as f64),
        mean_generated: score.map(|score| score.generated as f64 / score.boards as f64),
        seconds: score.map(|score| score.seconds),
        boards: score.map(|score| score.boards),
    }
}

/// Whether two plans are one heuristic, whatever they are called and however they are mirrored.
fn is_same(one: &Plan, other: &Plan) -> bool {
    let essence = |plan: &Plan| {
        let [Term::Partition(partition)] = plan.terms() else { return None };
        let views = partition.views(plan.size(), plan.blank_home());
        let views = BTreeSet::from_iter(views.into_iter().map(BTreeSet::from_iter));
        Some((views, partition.dual, BTreeSet::from_iter(plan.tables().iter().map(|t| t.key))))
    };
    one == other || essence(one).is_some_and(|own| Some(own) == essence(other))
}

fn table_bytes(plan: &Plan) -> u64 {
    plan.tables()
        .iter()
        .map(|table| cost(Subject::Table(table.key)).file_bytes)
        .fold(0, u64::saturating_add)
}
