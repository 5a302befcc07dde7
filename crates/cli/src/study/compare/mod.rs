//! `pdb-solve compare`.
//!
//! Invariant: whatever can be refused is refused before the first search, and the rows that were
//! finished are printed whatever ends the run.

mod entrants;
mod fields;
mod print;
mod results;
mod runner;

use super::report;
use crate::common::input::{Input, InputArgs, Job};
use crate::common::record::Fields;
use crate::common::records::{Format, Writer};
use crate::common::solver::{LimitArgs, MethodArgs, TableArgs};
use crate::common::tally::GoalHint;
use crate::common::{Exit, Shared, create_output, signals, terminal};
use anyhow::{Context, Result, bail, ensure};
use print::Style;
use runner::Runner;
use std::path::{Path, PathBuf};
use tilepdb::Comparison;
use tilepdb::Status;
use tilepdb::comparing::{Case, Series};
use tilepdb_search::Spec;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve compare data/sample-4x4.tsv --report report.html
  pdb-solve compare boards.txt --heuristic 6-6-3 --heuristic 7-8 --textbook --format latex
  pdb-solve compare boards.txt --heuristic manhattan --heuristic 7-8 --no-search
  pdb-solve compare boards.txt --heuristic 7-8 --results my-solver.csv

Means cover the boards that every row finished. The exit status is 1 if a board was invalid, met a
limit or differs from its expected length, or if two rows disagree on an optimal length.";

#[derive(clap::Args)]
#[command(mut_arg("fast", |fast| fast.hide(true)))]
pub struct Compare {
    #[command(flatten)]
    input: InputArgs,

    /// Add a row for this heuristic; may be repeated [default: a ladder from manhattan to auto]
    #[arg(long = "heuristic", value_name = "HEURISTIC", help_heading = "Rows")]
    heuristics: Vec<String>,

    /// Add a row from another program's records, in JSON Lines or CSV; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Rows")]
    results: Vec<PathBuf>,

    /// Take only each heuristic's value for each board
    #[arg(long, help_heading = "Search")]
    no_search: bool,

    #[command(flatten)]
    method: MethodArgs,

    #[command(flatten)]
    tables: TableArgs,

    #[command(flatten)]
    limits: LimitArgs,

    /// How to print the table [default: from the extension of --output, else text]
    #[arg(long, help_heading = "Output")]
    format: Option<Style>,

    /// Write the table to this file in place of standard output
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Also write a record for each heuristic and board: CSV for FILE.csv, else JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    records: Option<PathBuf>,

    /// Also write one self-contained page with the table and charts
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,

    /// Overwrite the output files if they exist
    #[arg(long, help_heading = "Output")]
    force: bool,
}

/// The valid boards of the input. The lists run in step.
#[derive(Default)]
struct Boards {
    jobs: Vec<Job>,
    cases: Vec<Case>,
    /// The optimal lengths that the input claims.
    expected: Vec<Option<u32>>,
}

impl Compare {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        if self.method.fast {
            bail!("--fast takes no heuristic; solve with it, and add its records with --results");
        }
        let is_heuristic = |name: &&str| !Path::new(name).exists() && name.parse::<Spec>().is_ok();
        if let Some(name) =
            self.input.files.iter().filter_map(|path| path.to_str()).find(is_heuristic)
        {
            bail!("there is no file {name}; each heuristic needs a --heuristic of its own");
        }
        let input = self.input.open(shared)?;
        self.check_paths(&input)?;
        let (boards, read) = Boards::read(&input)?;
        let foreign = self.results.iter().map(|path| results::read(path, &boards.cases));
        let foreign = foreign.collect::<Result<Vec<_>>>()?;
        let mut runner = Runner::new(&self, shared, &boards);
        let entrants = runner.enter()?;

        let open = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| create_output(Some(path), self.force)).transpose()
        };
        let out = create_output(self.output.as_deref(), self.force)?;
        let page = open(&self.report)?;
        let format = self.records.as_deref().and_then(Format::of_path).unwrap_or(Format::Jsonl);
        let columns = Fields::default().columns();
        let records = open(&self.records)?.map(|out| Writer::new(out, format, &columns));
        let ended = runner.run(entrants, records);

        let (mut series, notes) = runner.finish();
        if series.is_empty() {
            if signals::interrupted() && !shared.quiet {
                terminal::note("stopped before any row was finished");
            }
            return ended.map(|()| Exit::Failure);
        }
        let exit = read.max(boards.judge(&series));
        series.extend(foreign.into_iter().flatten());
        let comparison = Comparison::of(boards.cases, series);
        let mut sheet = comparison.sheet();
        sheet.notes.extend(notes);
        // The page comes first, since a closed pipe ends the command.
        if let Some(mut page) = page {
            let html = report::page(&comparison, &sheet, &boards.expected, shared)?;
            page.write_all(html.as_bytes()).context("cannot write the report")?;
        }
        let style = self.format.or_else(|| Style::of_path(self.output.as_deref()?));
        print::table(out, style.unwrap_or(Style::Text), &comparison, &sheet, shared.quiet)?;
        ended?;
        let Some(disagreement) = comparison.disagreement() else { return Ok(exit) };
        terminal::note(format_args!("error: {disagreement}"));
        Ok(Exit::Partial)
    }

    /// Fails unless each output has a place of its own.
    fn check_paths(&self, input: &Input) -> Result<()> {
        let real = |path: &Path| {
            let found = path.canonicalize().or_else(|_| std::path::absolute(path));
            found.unwrap_or_else(|_| path.to_owned())
        };
        let mut taken = Vec::from_iter(self.results.iter().map(|path| real(path)));
        let table = self.output.as_deref().unwrap_or(Path::new("-"));
        for path in [Some(table), self.records.as_deref(), self.report.as_deref()] {
            let Some(path) = path.filter(|&path| path != "/dev/null") else { continue };
            input.refuse_as_output(path)?;
            let name = if path == "-" { Path::new("standard output") } else { path };
            ensure!(!taken.contains(&real(path)), "{} is used for two things", name.display());
            taken.push(real(path));
        }
        Ok(())
    }
}

impl Boards {
    /// Reports the boards that are not valid, and leaves them out.
    fn read(input: &Input) -> Result<(Boards, Exit)> {
        let (mut boards, mut exit) = (Boards::default(), Exit::Success);
        for job in input.jobs() {
            match &job.task {
                Ok(task) => {
                    let id = match job.place.file.as_ref().filter(|_| input.has_several_parts()) {
                        Some(file) => format!("{file}:{}", job.place.id),
                        None => job.place.id.clone(),
                    };
                    let (board, goal) = (task.board.clone(), task.goal.clone());
                    boards.cases.push(Case { id, board, goal });
                    boards.expected.push(task.expected);
                    boards.jobs.push(job);
                }
                Err(cause) => {
                    terminal::note(job.place.locate(cause));
                    exit = Exit::Partial;
                }
            }
        }
        exit = exit.max(input.verdict()?);
        ensure!(!boards.cases.is_empty(), "there is no valid board to compare on");
        Ok((boards, exit))
    }

    /// Reports the boards whose claimed length a row disproves, and a goal that seems wrong.
    fn judge(&self, rows: &[Series]) -> Exit {
        let (mut exit, mut hint) = (Exit::Success, GoalHint::default());
        for (board, (job, expected)) in self.jobs.iter().zip(&self.expected).enumerate() {
            let trials = || rows.iter().map(|row| (&row.heuristic, &row.trials[board]));
            let has = |status| trials().any(|(_, trial)| trial.status == Some(status));
            hint.add(&self.cases[board].board, !has(Status::Unsolvable));
            let difference = expected.and_then(|expected| {
                trials().find_map(|(name, trial)| {
                    let shorter = trial.length.filter(|&length| length < expected);
                    let found = shorter.map(|length| format!("solves it in {length}"));
                    let found = found.or_else(|| trial.denies(expected))?;
                    Some(format!("the input expected {expected} moves, but {name} {found}"))
                })
            });
            if difference.is_some() || has(Status::Limit) {
                exit = Exit::Partial;
            }
            difference.inspect(|difference| terminal::note(job.place.locate(difference)));
        }
        hint.line().into_iter().for_each(terminal::note);
        exit
    }
}
