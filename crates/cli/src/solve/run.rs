//! One run of `solve`: from the input, through the solver, to the output.

use super::Solve;
use super::journal::{Checkpoints, Earlier};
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
use std::sync::Arc;
use std::time::{Duration, Instant};
use tilepdb::Solver;
use tilepdb::internal::{self, Run};
use tilepdb_search::Share;

pub fn run(args: &Solve, shared: &Shared) -> Result<Exit> {
    let started = Instant::now();
    let solver = args.search.solver(shared)?;
    let mut input = args.input.open(shared)?;
    if let Some(output) = args.destination.path() {
        input.refuse_as_output(output)?;
    }
    let (fields, boards, style) = (args.fields(), args.boards(), args.destination.style());
    if args.resume || fields.shard {
        input.make_repeatable()?;
    }
    let part = fields.shard.then(|| part(args, &input)).transpose()?.map(Arc::new);
    let is_ours = move |job: &Job| Shard::holding(job.place.sequence, boards.count) == boards;
    let lone = style == Style::Text && input.holds_one_board();
    let table = (!lone).then(|| Table::new(input.has_several_parts(), args.search.method.is_inexact()));
    let printer = Printer::new(style, fields, table, boards.index.into(), boards.count.into());

    let mut target = Target::open(&args.destination, boards.count.into())?;
    let (mut tally, mut finished, mut checkpoints) = (Tally::default(), None, None);
    match &mut target {
        Target::Stream(_) => ensure!(!args.resume, "--resume needs a regular file as its --output"),
        Target::File(journal) if args.resume => {
            let earlier = Earlier {
                format: if style == Style::Csv { Format::Csv } else { Format::Jsonl },
                header: printer.header(),
                fields,
                style: args.moves,
                part: part.as_deref(),
                inexact: args.search.method.is_inexact() || args.bound.is_some(),
            };
            let jobs = input.rehearse().filter(is_ours);
            finished = Some(journal.resume(&earlier, jobs, |record| tally.add(record))?);
            if tally.records() > 0 && !shared.quiet {
                terminal::note(format!("resuming after {}", show_plural(tally.records(), "finished board")));
            }
        }
        Target::File(journal) => journal.restart(args.destination.force)?,
    }
    if let (Target::File(journal), Style::Jsonl | Style::Csv) = (&target, style) {
        checkpoints = Some(journal.checkpoints());
    }

    let watch = Watch::new(shared.progress(), tally.records(), lone);
    let worker = Worker { args, solver, part, checkpoints, watch: &watch };
    let mut sink = Sink::new(target, printer, tally);
    let is_open = move |job: &Job| !finished.as_ref().is_some_and(|is| is(job.place.sequence));
    let jobs = input.jobs().filter(is_ours).filter(is_open);
    let mut write_failed = false;
    let ended = pipeline::run(args.search.method.workers(shared), sink.order(), jobs, |job| worker.solve(job), |answers| {
        let spent = answers.iter().filter(|answer| answer.spent_checkpoint);
        let spent = Vec::from_iter(spent.map(|answer| answer.record.place.sequence));
        let written = sink.write(answers.into_iter().map(|answer| answer.record).collect());
        write_failed = written.is_err();
        written?;
        spent.into_iter().for_each(|sequence| sink.release(sequence));
        watch.batch(sink.tally.records(), input.total().map(|total| boards.share_of(total)));
        Ok(())
    });
    watch.end();
    if write_failed {
        return ended.map(|()| Exit::Failure);
    }
    let ended = ended.and_then(|()| input.verdict());
    if ended.is_ok() && style == Style::Csv {
        sink.begin()?;
    }
    let tally = sink.close()?;
    if signals::interrupted() && !shared.quiet {
        let hint = if worker.checkpoints.is_some() { "; --resume goes on from here" } else { "" };
        terminal::note(format!("stopped with {} answered{hint}", show_plural(tally.records(), "board")));
    }
    let exit = ended?.max(tally.exit());
    // A named heuristic that suits no board at all is a mistake in the command, not in the input.
    let misused = args.search.heuristic.heuristic != "auto" && tally.refused_every_board();
    let exit = if misused { Exit::Failure } else { exit };
    tally.report(shared.quiet, Some(started.elapsed()));
    Ok(exit)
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
        let may_have_one = self.args.resume || started.is_some_and(|at| at.elapsed() > Duration::from_millis(10));
        let is_final = record.status != Status::Limit || record.exhausted;
        let spent_checkpoint = may_have_one && is_final && checkpoint.is_some_and(|path| path.exists());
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
                share: args.bound.map(|bound| Share { bound, index: shard.index - 1, count: shard.count }),
                best_moves: args.best_moves,
                all: args.all.then_some(args.max_solutions as usize),
            };
            internal::solve(&self.solver, &task.board, &run)
        };
        match solution {
            Ok(solution) => {
                let exhausted = args.bound.is_some() && internal::share_exhausted(&solution);
                Ok(Record { exhausted, ..Record::new(job, solution, args.moves) })
            }
            Err(error) if error.is_about_board() => Ok(Record::invalid(job, Some(error.to_string()))),
            Err(error) => Err(error.into()),
        }
    }
}
