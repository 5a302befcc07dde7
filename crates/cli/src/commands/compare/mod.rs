//! `pdb-solve compare`.
//!
//! Invariant: whatever can be refused is refused before the first search, and the rows that were
//! finished are printed whatever ends the run.

mod files;
mod latex;
mod outputs;
mod print;
mod records;
mod report;

pub use files::{ComparisonFiles, FileNames};

use crate::args::{LimitArgs, MethodArgs, OutputArgs, Shared, Style, TableArgs, styles};
use crate::input::{Input, InputArgs, located};
use crate::output::tally::GoalHint;
use crate::program::Exit;
use crate::terminal::{note, progress};
use anyhow::{Context, Result, bail, ensure};
use records::Records;
use report::Origin;
use std::fs::File;
use std::path::{Path, PathBuf};
use tilepdb::{Board, Comparison, ComparisonRow, Goal, Instance, Rows, Status, Work};
use tilepdb_formats::records::Record;
use tilepdb_platform::files::{is_null_device, is_stream};
use tilepdb_platform::signals;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve compare data/sample-4x4.tsv --report report.html
  pdb-solve compare boards.txt --heuristic 6-6-3 --heuristic 7-8 --textbook --format latex
  pdb-solve compare boards.txt --heuristic 6-6-3 --search ida --search astar:weight=1.5
  pdb-solve compare boards.txt --heuristic manhattan --heuristic 7-8 --forecast
  pdb-solve compare boards.txt --heuristic 7-8 --results my-solver.csv

Means cover the boards that every row finished. The exit status is 1 if a board was invalid, met a
limit or differs from its expected length, or if two rows disagree on an optimal length.";

const SEARCH_HELP: &str = "Add a row for each heuristic under this search: ida, ida:textbook, \
    ida:weight=W, astar, astar:weight=W, astar:batch=N, bae, bfs, dijkstra, dfs, iddfs, greedy, \
    fast, anytime or beam:width=W; may be repeated [default: ida]";

#[derive(clap::Args)]
#[command(mut_arg("search", |search| search.action(clap::ArgAction::Append).help(SEARCH_HELP)))]
#[command(mut_arg("format", |format| format.value_parser(styles(&[Style::Json, Style::Markdown, Style::Latex]))))]
#[command(mut_arg("keep", |keep| keep.hide(true)))]
pub struct Compare {
    #[command(flatten)]
    input: InputArgs,

    /// Add a row for this heuristic; may be repeated [default: a ladder from manhattan to auto]
    #[arg(long = "heuristic", value_name = "HEURISTIC", help_heading = "Rows")]
    heuristics: Vec<String>,

    /// Add a row from another program's records, in JSON Lines, CSV or TSV; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Rows")]
    results: Vec<PathBuf>,

    /// Run only the rows that are named, and no ladder
    #[arg(long, help_heading = "Rows")]
    no_ladder: bool,

    /// The row of this heuristic or --results file may overestimate, and proves nothing; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "Rows")]
    inadmissible: Vec<String>,

    /// In place of searching, forecast the last complete iteration of each board by sampling
    #[arg(long, conflicts_with = "no_search", help_heading = "Search")]
    forecast: bool,

    /// Take only each heuristic's value for each board
    #[arg(long, help_heading = "Search")]
    no_search: bool,

    #[command(flatten)]
    method: MethodArgs,

    #[command(flatten)]
    tables: TableArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    output: OutputArgs,

    /// Also write a record for each heuristic and board: as its extension says, else JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    records: Option<PathBuf>,

    /// Also write one self-contained page with the table and charts
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,

    /// Also write each chart into this folder, as an SVG and as CSV
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    figures: Option<PathBuf>,

    /// The columns of the tables for reading, by the names of the fields in jsonl
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Output")]
    columns: Vec<String>,

    /// Go on from the file of --records, and replace the outputs of its earlier tries; or start that file if there
    /// is none
    #[arg(long, requires = "records", help_heading = "Output")]
    #[arg(conflicts_with_all = ["no_search", "forecast"])]
    resume: bool,
}

impl Compare {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let is_heuristic = |name: &&str| {
            !Path::new(name).exists() && shared.builder().heuristic(name).open().is_ok()
        };
        if let Some(name) =
            self.input.files.iter().filter_map(|path| path.to_str()).find(is_heuristic)
        {
            bail!("there is no file {name}; each heuristic needs a --heuristic of its own");
        }
        let input = self.input.open(shared, None)?;
        let names = FileNames {
            table: Some(self.output.path().unwrap_or(Path::new("-")).to_owned()),
            figures: self.figures.clone(),
            report: self.report.clone(),
            force: self.output.force,
        };
        self.check_paths(&names, &input)?;
        let (jobs, boards, read) = read_boards(&input)?;
        let mut comparison = Comparison::of_instances(boards);
        comparison.set_columns(self.columns.iter().map(String::as_str))?;
        self.inadmissible.iter().for_each(|name| comparison.declare_inadmissible(name));
        for path in &self.results {
            let file =
                File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            comparison.import(&path.display().to_string(), file)?.into_iter().for_each(note);
        }

        // Signals are caught before any file is made, or Ctrl-C could leave an empty one.
        let options = progress::options();
        let note_stop = || {
            if signals::cancelled() && !shared.quiet {
                note("stopped before any row was finished");
            }
        };
        // The files come first, since a closed pipe ends the command.
        let resumable = self.records.as_deref().filter(|&path| path != "-" && !is_stream(path));
        let files = ComparisonFiles::claim_beside(names, resumable, self.resume)?;

        let mut ready =
            comparison.prepare(&self.rows(shared)?, &options).inspect_err(|_| note_stop())?;
        let open = |path| Records::open(path, self.forecast, &jobs);
        let mut records = self.records.as_deref().map(open).transpose()?;
        match &mut records {
            Some(records) if self.resume => records.resume(&mut ready, shared.quiet)?,
            Some(records) => {
                records.target.restart(self.output.force, !(self.forecast || self.no_search))?
            }
            None => {}
        }
        let ended: Result<()> = comparison.run(ready, &options, |row, results| {
            records.as_mut().map_or(Ok(()), |records| records.write(row, results))
        });
        let ended = records.map_or(Ok(()), Records::close).and(ended);
        let rows = comparison.rows();
        if ended.is_err() && rows.iter().all(|row| row.source.is_some()) {
            note_stop();
            return ended.map(|()| Exit::Failure);
        }

        let exit = read.max(judge(&comparison, &rows, &jobs));
        let origin = Origin {
            paths: self.paths(shared).collect(),
            words: Some(&shared.words),
            threads: shared.threads(),
        };
        files.write_as(&comparison, &origin, self.output.style(), shared.quiet)?;
        ended?;
        let Some(disagreement) = comparison.disagreement() else { return Ok(exit) };
        note(format_args!("error: {disagreement}"));
        Ok(Exit::Partial)
    }

    fn rows(&self, shared: &Shared) -> Result<Rows> {
        let is_empty = self.heuristics.is_empty() && self.results.is_empty();
        ensure!(!(self.no_ladder && is_empty), "--no-ladder needs a --heuristic or --results");
        let work = match (self.forecast, self.no_search) {
            (true, _) => Work::Forecast,
            (_, true) => Work::Estimate,
            _ => Work::Search,
        };
        let method = MethodArgs { search: Vec::new(), ..self.method.clone() };
        let settings = self.limits.apply(method.apply(self.tables.builder(shared)));
        let rows = Rows::new(settings).ladder(!self.no_ladder).work(work);
        let rows = self.method.search.iter().fold(rows, |rows, name| rows.search(name));
        Ok(self.heuristics.iter().fold(rows, |rows, name| rows.heuristic(name)))
    }

    /// Every file and folder that the command names.
    fn paths<'a>(&'a self, shared: &'a Shared) -> impl Iterator<Item = &'a Path> {
        let single =
            [&self.records, &self.report, &self.figures, &shared.tables].into_iter().flatten();
        let all = self.input.files.iter().chain(&self.results).chain(single);
        all.map(PathBuf::as_path).chain(self.output.path())
    }

    /// Fails unless each output has a place of its own.
    fn check_paths(&self, names: &FileNames, input: &Input) -> Result<()> {
        let outputs = Vec::from_iter(
            names
                .paths()
                .into_iter()
                .chain(self.records.clone())
                .filter(|path| !is_null_device(path)),
        );
        outputs.iter().try_for_each(|path| input.refuse_as_output(Some(path)))?;
        files::check_distinct(&self.results, &outputs)
    }
}

/// The valid boards, as jobs and as instances. The others are reported, and left out.
fn read_boards(input: &Input) -> Result<(Vec<Record>, Vec<Instance>, Exit)> {
    let (mut jobs, mut boards, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    for job in input.jobs() {
        let Some((board, goal)) = job.task() else {
            note(located(&job, job.message.as_deref().unwrap_or_default()));
            exit = Exit::Partial;
            continue;
        };
        let file = job.file.as_ref().filter(|_| input.has_several_parts());
        let mut instance = Instance::new(
            file.map_or(job.id.clone(), |file| format!("{file}:{}", job.id)),
            board.clone(),
        );
        instance.goal = (!job.is_goal_assumed).then(|| Goal::Board(Board::clone(goal)));
        instance.expected = job.expected;
        (instance.metric, instance.partial) = (Some(job.metric), job.partial());
        boards.push(instance);
        jobs.push(job);
    }
    exit = exit.max(input.verdict()?);
    ensure!(!jobs.is_empty(), "there is no valid board to compare on");
    Ok((jobs, boards, exit))
}

/// Reports the boards whose claimed length a row disproves, and a goal that seems wrong.
fn judge(comparison: &Comparison, rows: &[ComparisonRow], jobs: &[Record]) -> Exit {
    let (mut exit, mut hint) = (Exit::Success, GoalHint::default());
    for (place, job) in jobs.iter().enumerate() {
        let has = |status| {
            rows.iter().any(|row| row.source.is_none() && row.trials[place].status == Some(status))
        };
        hint.add(job, !has(Status::Unsolvable));
        let objection = comparison.objection(place);
        if objection.is_some() || has(Status::Limit) {
            exit = Exit::Partial;
        }
        objection.inspect(|objection| note(located(job, objection)));
    }
    hint.line().into_iter().for_each(note);
    exit
}
