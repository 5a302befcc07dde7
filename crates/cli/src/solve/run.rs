//! One run of `solve`: from the input, through the solver, to the output.

use super::Solve;
use super::journal::{Checkpoints, Earlier, Spans};
use super::print::{Printer, Style};
use super::sink::{Sink, Target};
use super::text::Table;
use super::watch::Watch;
use crate::common::input::{Input, Job};
use crate::common::pipeline::{self, Load};
use crate::common::record::{Part, Record, Shard, Status};
use crate::common::records::Format;
use crate::common::tally::Tally;
use crate::common::units::show_plural;
use crate::common::{Exit, Shared, signals, terminal};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tilepdb::Solver;
use tilepdb::internal::{self, Run};
use tilepdb_search::Share;

/// The most searches that a resumed run names as having made its records.
const MOST_MAKERS: usize = 3;

pub fn run(args: &Solve, shared: &Shared) -> Result<Exit> {
    let started = Instant::now();
    let solver = args.search.solver(shared)?;
    let mut input = args.input.open(shared)?;
    if let Some(output) = args.destination.path() {
        input.refuse_as_output(output)?;
    }
    let (sharded, boards) = (args.fields().shard, args.boards());
    if args.resume || sharded {
        input.make_repeatable()?;
    }
    let part = sharded.then(|| part(args, &input)).transpose()?.map(Arc::new);
    let (mut sink, finished) = open_output(args, shared, &input, part.as_deref())?;
    let resumed = sink.tally.records();
    input.missing_later().for_each(terminal::note);

    let watch = Watch::new(shared.progress(), resumed);
    let worker = Worker { args, solver, part, checkpoints: sink.checkpoints(), watch: &watch };
    let jobs = input.jobs().filter(move |job| {
        boards.holds(job.place.sequence) && !finished.is_finished(job.place.sequence)
    });
    let (workers, order) = (args.search.method.workers(shared), sink.order());
    let emit = |answers: Vec<Answer>| {
        let spent = answers.iter().filter(|answer| answer.spent_checkpoint);
        let spent = Vec::from_iter(spent.map(|answer| answer.record.place.sequence));
        sink.write(answers.into_iter().map(|answer| answer.record).collect(), spent)?;
        watch.batch(sink.tally.records(), input.total().map(|total| boards.share_of(total)));
        Ok(())
    };
    let ended = pipeline::run(workers, order, jobs, |job| worker.solve(job), emit);
    watch.end();
    let ended = ended.and_then(|()| input.verdict());
    let closed = sink.close(ended.is_ok());
    if signals::interrupted() {
        // The exit status will be the signal's, so a failure to save must be told here.
        let failures = [ended.as_ref().err(), closed.as_ref().err()].into_iter().flatten();
        for error in
            failures.filter(|error| error.downcast_ref() != Some(&tilepdb::Error::Cancelled))
        {
            terminal::note(format!("error: {error:#}"));
        }
        if let (Ok(tally), false) = (&closed, shared.quiet) {
            let hint = if worker.checkpoints.is_some() {
                "; --resume goes on from here"
            } else {
                "; a run with --output FILE.jsonl can be resumed"
            };
            terminal::note(format!(
                "stopped with {} answered{hint}",
                show_plural(tally.records(), "board")
            ));
        }
    }
    let (exit, tally) = (ended?, closed?);
    tally.report(shared.quiet, Some(started.elapsed()));
    // A named heuristic that suits no board at all is a mistake in the command, not in the input.
    let misused = args.search.heuristic.heuristic != "auto" && tally.refused_every_board();
    Ok(if misused { Exit::Failure } else { exit.max(tally.exit()) })
}

/// Starts the output or takes it up, and tells which boards it already holds.
fn open_output(
    args: &Solve,
    shared: &Shared,
    input: &Input,
    part: Option<&Part>,
) -> Result<(Sink, Spans)> {
    let (fields, boards, style) = (args.fields(), args.boards(), args.destination.style());
    let (step, inexact) = (u64::from(boards.count), args.search.method.is_inexact());
    let preview = input.preview(if style == Style::Text { 200 } else { 0 });
    let mut table = Table::new(input.has_several_parts(), inexact);
    preview.iter().for_each(|place| table.fit(place));
    let table = (preview.len() != 1).then_some(table);
    let printer = Printer::new(style, fields, table, boards.index.into(), step);
    let mut target = Target::open(&args.destination, step)?;
    let (mut tally, mut finished) = (Tally::default(), Spans::new(step));
    match &mut target {
        Target::Stream(_) => ensure!(!args.resume, "--resume needs a regular file as its --output"),
        Target::File(journal) if args.resume => {
            let earlier = Earlier {
                format: if style == Style::Csv { Format::Csv } else { Format::Jsonl },
                header: printer.header(),
                fields,
                style: args.moves,
                part,
                weight: match args.search.method.fast || args.bound.is_some() {
                    true => Some(f64::INFINITY),
                    false => args.search.method.weight,
                },
            };
            let mut makers = BTreeSet::new();
            let jobs = input.rehearse().filter(|job| boards.holds(job.place.sequence));
            finished = journal.resume(&earlier, jobs, |record| {
                tally.add(record);
                if let (Some(search), Some(heuristic)) = (&record.search, &record.heuristic)
                    && makers.len() <= MOST_MAKERS
                {
                    makers.insert(format!("{search} with {heuristic}"));
                }
            })?;
            if tally.records() > 0 && !shared.quiet {
                terminal::note(resuming(tally.records(), &makers));
            }
        }
        Target::File(journal) => journal.restart(args.destination.force, style.is_resumable())?,
    }
    Ok((Sink::new(target, printer, tally), finished))
}

/// Names what made the records that are kept, since that need not be what this run would use.
fn resuming(records: u64, makers: &BTreeSet<String>) -> String {
    let mut names = Vec::from_iter(makers.iter().map(String::as_str));
    names.iter_mut().skip(MOST_MAKERS).for_each(|name| *name = "others");
    let by = if names.is_empty() { "" } else { ", kept from " };
    format!("resuming after {}{by}{}", show_plural(records, "finished board"), names.join(" and "))
}

/// Reads the whole input, for what ties a shard's records to those of the other shards.
///
/// The fingerprint is stored, so what goes into it must never change.
fn part(args: &Solve, input: &Input) -> Result<Part> {
    let (mut sum, mut total) = (crc32fast::Hasher::new(), 0);
    sum.update(format!("{} {}\n", args.search.identity(), args.moves.name()).as_bytes());
    for job in input.rehearse() {
        if signals::cancelled() {
            bail!("interrupted");
        }
        total += 1;
        let line = job.task.map(|task| format!("{} {} {}\n", job.place.id, task.board, task.goal));
        sum.update(line.as_deref().unwrap_or("\n").as_bytes());
    }
    Ok(Part {
        shard: args.shard.unwrap_or(Shard::WHOLE),
        bound: args.bound,
        total,
        run: format!("{:08x}", sum.finalize()),
        version: env!("CARGO_PKG_VERSION").to_owned(),
    })
}

struct Answer {
    record: Record,
    /// Whether the board has a checkpoint that this record makes needless.
    spent_checkpoint: bool,
}

impl Load for Answer {
    fn bytes(&self) -> usize {
        self.record.bytes()
    }
}

struct Worker<'a> {
    args: &'a Solve,
    solver: Solver,
    part: Option<Arc<Part>>,
    checkpoints: Option<Checkpoints>,
    watch: &'a Watch,
}

impl Worker<'_> {
    fn solve(&self, job: Job) -> Result<Answer> {
        let checkpoint = self.checkpoints.as_ref().map(|names| names.of(job.place.sequence));
        let started = checkpoint.is_some().then(Instant::now);
        let mut record = self.search(job, checkpoint.as_deref())?;
        record.part = self.part.clone();
        // Looking costs more than an easy board does, and a search that quick has written none.
        let may_have_one =
            self.args.resume || started.is_some_and(|at| at.elapsed() > Duration::from_millis(10));
        // Any other record may be tried again, and then its checkpoint saves the work so far.
        let is_final = matches!(record.status, Status::Optimal | Status::Unsolvable)
            || self.args.bound.is_some() && (record.exhausted || record.status == Status::Solved);
        let spent_checkpoint =
            may_have_one && is_final && checkpoint.is_some_and(|path| path.exists());
        Ok(Answer { record, spent_checkpoint })
    }

    fn search(&self, job: Job, checkpoint: Option<&std::path::Path>) -> Result<Record> {
        let Ok(task) = &job.task else { return Ok(Record::invalid(job, None)) };
        let (args, shard) = (self.args, self.args.shard.unwrap_or(Shard::WHOLE));
        let solution = {
            let search = self.watch.search(&job.place.id);
            let run = Run {
                goal: Some(&task.goal),
                cancel: Some(signals::cancel_flag()),
                progress: Some(&|progress| search.report(progress)),
                build_progress: Some(&|build| self.watch.building(build)),
                checkpoint,
                share: args.bound.map(|bound| Share {
                    bound,
                    index: shard.index - 1,
                    count: shard.count,
                }),
                best_moves: args.best_moves,
                all: args.all.then_some(args.max_solutions as usize),
            };
            internal::solve(&self.solver, &task.board, &run)
        };
        match solution {
            Ok(solution) => {
                let exhausted = args.bound.is_some() && internal::share_exhausted(&solution);
                let split = args.bound.and(internal::split(&solution));
                let split = split.map(|fingerprint| format!("{fingerprint:08x}"));
                Ok(Record { exhausted, split, ..Record::new(job, solution, args.moves) })
            }
            Err(error) if error.is_about_board() => {
                Ok(Record::invalid(job, Some(error.to_string())))
            }
            Err(error) => Err(error.into()),
        }
    }
}
