//! One run of `solve`: from the input, through the solver, to the output.

use super::Solve;
use super::bars::Bars;
use crate::args::{Shared, Style};
use crate::commands::each_board::answered;
use crate::input::Input;
use crate::output::journal::{Checkpoints, Earlier, Resumed, Spans};
use crate::output::printer::Printer;
use crate::output::sink::{Sink, Target};
use crate::output::tally::Tally;
use crate::output::text::Table;
use crate::program::Exit;
use crate::terminal::{self, progress};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use tilepdb::{Error, Metric, Options, Progress, Search, Solution, Solver};
use tilepdb_formats::records::{Format, Record, Shard, group};
use tilepdb_formats::units::counted;
use tilepdb_platform::signals;

/// The most searches that a resumed run names as having made its records.
const MOST_MAKERS: usize = 3;
/// The nodes after which a run says what faster tables would save: a few seconds' work.
const LONG_BATCH: u64 = 100_000_000;

pub fn run(args: &Solve, shared: &Shared, solver: &Solver) -> Result<Exit> {
    let (started, search) = (Instant::now(), solver.search());
    let mut input = args.input.open(shared, Some(group::STORED))?;
    input.refuse_as_output(args.destination.path())?;
    let (sharded, boards) = (args.groups() & group::SHARD != 0, args.boards());
    if args.resume || sharded {
        input.make_repeatable()?;
    }
    let share = if sharded { share_fields(args, search, &input)? } else { Record::default() };
    let (mut sink, finished) = open_output(args, shared, search, &input, &share)?;
    input.missing_later().for_each(terminal::note);

    let bars = Bars::new(sink.tally.records());
    let worker =
        Worker { args, solver, share, input: &input, checkpoints: sink.checkpoints(), bars: &bars };
    let jobs = input
        .jobs()
        .filter(move |job| boards.holds(job.sequence) && !finished.is_finished(job.sequence));
    let batch = solver.batch().in_order(sink.needs_order());
    let batch =
        batch.heap_bytes(Record::heap_bytes, |(record, _): &(Record, bool)| record.heap_bytes());
    let mut nodes = 0;
    let emit = |answers: Vec<(Record, bool)>| {
        for (record, _) in answers.iter().take_while(|_| !shared.quiet) {
            let was_short = nodes < LONG_BATCH;
            nodes = record.generated.unwrap_or(0).saturating_add(nodes);
            let Some((_, goal)) = record.task().filter(|_| was_short && nodes >= LONG_BATCH) else {
                continue;
            };
            let partial = record.partial();
            if let Some(command) = solver
                .faster_tables(goal, &Options::default().partial(&partial).metric(record.metric))
            {
                terminal::note(format!(
                    "larger tables would halve the time of such a batch, or better; run: {command}"
                ));
            }
        }
        let checkpointed = Vec::from_iter(
            answers.iter().filter(|answer| answer.1).map(|(record, _)| record.sequence),
        );
        sink.write(answers.into_iter().map(|(record, _)| record).collect(), &checkpointed)?;
        bars.batch(sink.tally.records(), input.total().map(|total| boards.share_of(total)));
        Ok(())
    };
    let prepare = |jobs: &[Record], options: &Options| worker.solve_easy(jobs, *options);
    let solve = |job, easy, options: &Options| worker.solve(job, easy, *options);
    let ended = batch.run_prepared(jobs, &progress::options(), prepare, solve, emit);
    bars.end();
    let ended = ended.and_then(|()| input.verdict());
    let closed = sink.close(ended.is_ok() && input.total() != Some(0));
    if signals::cancelled() {
        // The exit status will be the signal's, so a failure to save must be told here.
        let failures = [ended.as_ref().err(), closed.as_ref().err()].into_iter().flatten();
        for error in failures.filter(|error| error.downcast_ref() != Some(&Error::Cancelled)) {
            terminal::note(format!("error: {error:#}"));
        }
        if let (Ok(tally), false) = (&closed, shared.quiet) {
            let hint = if worker.checkpoints.is_some() {
                "; --resume goes on from here"
            } else {
                "; a run with --output FILE.jsonl can be resumed"
            };
            let boards = counted(tally.records() - tally.unfinished(), "board");
            terminal::note(format!("stopped with {boards} answered{hint}"));
        }
    }
    let is_unfinished =
        signals::cancelled() || closed.as_ref().is_ok_and(|tally| tally.unfinished() > 0);
    if is_unfinished && worker.is_plain() && !shared.quiet {
        terminal::note("--anytime spends its time on a good solution, and always has one");
    }
    let (exit, tally) = (ended?, closed?);
    tally.report(shared.quiet, Some(started.elapsed()));
    let names_search =
        (shared.metric.is_some() || shared.partial()?.is_some()) && search != Search::Ida;
    let misused = (args.search.heuristic.is_named() || names_search) && tally.refused_every_board();
    Ok(if misused { Exit::Failure } else { exit.max(tally.exit()) })
}

/// Starts the output or takes it up, and tells which boards it already holds.
fn open_output(
    args: &Solve,
    shared: &Shared,
    search: Search,
    input: &Input,
    share: &Record,
) -> Result<(Sink, Spans)> {
    let (groups, boards, style) = (args.groups(), args.boards(), args.destination.style());
    let (step, inexact) = (u64::from(boards.count), !search.is_optimal());
    let is_for_programs = style == Style::Length || style.format() != Format::Text;
    let preview = input.preview(if is_for_programs { 0 } else { 200 });
    let table = (preview.len() != 1)
        .then(|| Table::new(input.has_several_parts(), inexact, groups, input.kept()));
    let mut printer =
        Printer::new(style, (groups, input.kept()), table, (boards.index.into(), step));
    printer.fit(&preview);
    let mut target = Target::open(args.destination.path(), style.format(), step)?;
    let (mut tally, mut finished) = (Tally::default(), Spans::new(step));
    match &mut target {
        Target::Stream(_) => ensure!(!args.resume, "--resume needs a regular file as its --output"),
        Target::File(journal) if args.resume => {
            let earlier = Earlier {
                groups,
                kept: input.kept(),
                threads: shared.threads(),
                notation: args.notation(),
                share,
                weight: search.factor(),
                place_of: None,
            };
            let jobs = || input.rehearse().filter(|job| boards.holds(job.sequence));
            let (fields, makers);
            Resumed { spans: finished, fields, kept: (tally, makers) } =
                journal.resume(&earlier, jobs, keep)?;
            fields.into_iter().for_each(|fields| printer.use_fields(fields));
            if tally.records() > 0 && !shared.quiet {
                terminal::note(resuming(tally.records(), &makers));
            }
        }
        Target::File(journal) => journal.restart(args.destination.force, printer.is_resumable())?,
    }
    Ok((Sink::new(target, printer, tally), finished))
}

/// Counts a finished record of an earlier run, and notes what made it.
fn keep((tally, makers): &mut (Tally, BTreeSet<String>), record: &Record) {
    tally.add(record);
    if let (Some(search), Some(heuristic)) = (&record.search, &record.heuristic)
        && makers.len() <= MOST_MAKERS
    {
        makers.insert(format!("{search} with {heuristic}"));
    }
}

/// Names what made the records that are kept, since that need not be what this run would use.
fn resuming(records: u64, makers: &BTreeSet<String>) -> String {
    let mut names = Vec::from_iter(makers.iter().map(String::as_str));
    names.iter_mut().skip(MOST_MAKERS).for_each(|name| *name = "others");
    let by = if names.is_empty() { "" } else { ", kept from " };
    format!("resuming after {}{by}{}", counted(records, "finished board"), names.join(" and "))
}

/// Reads the whole input, for what ties a shard's records to those of the other shards.
///
/// The fingerprint is stored, so what goes into it must never change.
fn share_fields(args: &Solve, search: Search, input: &Input) -> Result<Record> {
    let (mut sum, mut total) = (crc32fast::Hasher::new(), 0);
    sum.update(format!("{} {}\n", args.search.identity(search), args.notation()).as_bytes());
    for job in input.rehearse() {
        ensure!(!signals::cancelled(), "interrupted");
        total += 1;
        let line = job.task().map(|(board, goal)| format!("{} {board} {goal}\n", job.id));
        sum.update(line.as_deref().unwrap_or("\n").as_bytes());
        if job.metric != Metric::SingleTile {
            sum.update(job.metric.to_string().as_bytes());
        }
        if let Some(partial) = Some(job.partial()).filter(|it| !it.is_whole()) {
            sum.update(partial.to_string().as_bytes());
        }
    }
    Ok(Record {
        shard: args.shard.or(Some(Shard::WHOLE)),
        bound: args.bound,
        total: Some(total),
        run: Some(format!("{:08x}", sum.finalize()).into()),
        version: Some(env!("CARGO_PKG_VERSION").into()),
        ..Record::default()
    })
}

struct Worker<'a> {
    args: &'a Solve,
    solver: &'a Solver,
    /// The fields that every record of a shard has.
    share: Record,
    input: &'a Input,
    checkpoints: Option<Checkpoints>,
    bars: &'a Bars,
}

impl Worker<'_> {
    /// Whether `--anytime` could replace this run's search.
    fn is_plain(&self) -> bool {
        self.solver.search().is_optimal()
            && self.args.bound.is_none()
            && !self.args.best_moves
            && !self.args.all
    }

    /// The solutions of those jobs that are easy, where a plain solution or the best moves are wanted.
    fn solve_easy(&self, jobs: &[Record], options: Options) -> Vec<Option<Solution>> {
        if self.args.bound.is_some() || self.args.all {
            return Vec::new();
        }
        let tasks = jobs.iter().map(|job| {
            job.task().filter(|_| job.metric == Metric::SingleTile && !job.is_partial())
        });
        let options = options.metric(Metric::SingleTile).best_moves(self.args.best_moves);
        self.solver.solve_easy(&Vec::from_iter(tasks), &options)
    }

    /// The job's record, and whether the board has a checkpoint.
    fn solve(
        &self,
        job: Record,
        easy: Option<Solution>,
        options: Options,
    ) -> Result<(Record, bool)> {
        let (args, share, id) = (self.args, &self.share, job.id.clone());
        let (checkpoint, started) =
            (self.checkpoints.as_ref().map(|names| names.of(job.sequence)), Instant::now());
        let bar = self.bars.search(&id);
        let interrupted = OnceLock::new();
        let report = |progress: Progress| match progress {
            Progress::Interrupted(solution) => drop(interrupted.set(solution.clone())),
            other => bar.report(other),
        };
        let partial = job.partial();
        let mut options = options
            .partial(&partial)
            .metric(job.metric)
            .progress(&report)
            .best_moves(args.best_moves);
        options = checkpoint.iter().fold(options, |options, path| options.checkpoint(path));
        if let Some((bound, shard)) = share.bound.zip(share.shard) {
            options = options.share(bound, shard.index - 1, shard.count);
        }
        if args.all {
            options = options.shortest_solutions(args.max_solutions as usize);
        }
        let record = answered(job, args.notation(), |job, board, goal| {
            if let Some(easy) =
                easy.filter(|_| !(args.resume && checkpoint.as_ref().is_some_and(|it| it.exists())))
            {
                return Ok(easy);
            }
            let options = options.goal(goal);
            if let Some(checkpoints) =
                self.checkpoints.as_ref().filter(|it| it.is_stale(job.sequence))
                && self.solver.estimate_with(board, &options)?.h.is_some()
            {
                // The old checkpoint is deleted only once the heuristic has accepted the board.
                checkpoints.discard(Some(job.sequence));
            }
            let solved = self.solver.solve_with(board, &options);
            let Some(solution) = interrupted.get() else { return solved };
            let has_moves = solution.moves.is_some() || solution.upper_bound.is_some();
            if has_moves || bar.has_reported() {
                terminal::note(format!(
                    "board {id}: {}",
                    solution.message.as_deref().unwrap_or_default()
                ));
            }
            // A solution in hand gets a record, in any format that has room for it.
            let is_kept = has_moves && args.destination.style() != Style::Length;
            if is_kept { Ok(solution.clone()) } else { solved }
        });
        let mut record = record?;
        self.input.check_assumed_goal(&record)?;
        if args.run_lengths {
            record.use_run_lengths();
        }
        let (run, version) = (share.run.clone(), share.version.clone());
        let Record { shard, bound, total, .. } = *share;
        let record = Record { shard, bound, total, run, version, ..record };

        // Asking the file system takes longer than an easy board, and a search of under 10 ms writes no checkpoint.
        let may_have_one = args.resume || started.elapsed() > Duration::from_millis(10);
        Ok((record, may_have_one && checkpoint.is_some_and(|path| path.exists())))
    }
}
