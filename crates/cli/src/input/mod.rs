//! The boards of a command: files, standard input and `--board`, each board with its goal and metric.
//!
//! A *job* is a record that holds only what the input says. Its status is `invalid` until a command
//! has filled it in.
//!
//! Invariant: there is one job for each board, valid or not, and one for each file that cannot be
//! read. If no file can be read there are no jobs, and a refusal ends the jobs early. [`Input::verdict`] then
//! says why.

mod goals;
mod jobs;
mod typed;

pub use jobs::Jobs;

use crate::args::{Shared, SolutionArgs, notations};
use crate::program::Exit;
use anyhow::{Context, Result, anyhow, bail, ensure};
use goals::GoalRule;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tilepdb::{AssumedGoal, Metric, Notation, PartialGoal};
use tilepdb_formats::instances::ReadOptions;
use tilepdb_formats::records::{Fields, MOST_KEPT, Record, Status, lasting_name};
use tilepdb_platform::files;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct InputArgs {
    /// Files of boards; - is standard input, which is read where no file and no --board is given
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// A board, such as '8 6 7/2 5 4/3 0 1'; may be repeated
    #[arg(long = "board", value_name = "TEXT", allow_hyphen_values = true, help_heading = "Input")]
    pub boards: Vec<String>,

    /// The numbers are the cell of each tile, the blank's first, not the tile on each cell
    #[arg(long, help_heading = "Input")]
    pub positions: bool,

    /// Boards come in twos: a start, then its goal
    #[arg(long, help_heading = "Input")]
    pairs: bool,

    /// In place of each board there are moves, such as 'D3 R U3 L', to be played from the goal
    #[arg(long, conflicts_with_all = ["pairs", "positions"], help_heading = "Input")]
    scramble: bool,

    /// How moves are read and written [default: blank; grade and show follow the input's notation]
    #[arg(long, value_name = "NOTATION", value_parser = notations(), help_heading = "Input")]
    pub moves: Option<Notation>,

    /// Copy this column or key of the input into each record; may be repeated
    #[arg(long, value_name = "COLUMN", help_heading = "Input")]
    keep: Vec<String>,
}

/// `boards.txt, line 3: MESSAGE`.
pub fn located(record: &Record, message: &str) -> String {
    match &record.file {
        Some(file) => locate(file, record.line, message),
        None => format!("--board {}: {message}", record.id),
    }
}

fn locate(file: &str, line: Option<u64>, message: &str) -> String {
    let file = if file == "-" { "standard input" } else { file };
    match line {
        Some(line) => format!("{file}, line {line}: {message}"),
        None => format!("{file}: {message}"),
    }
}

/// A file or standard input, and its copy where it must be read twice and cannot be.
#[derive(Clone)]
struct Origin {
    path: PathBuf,
    copy: Option<Arc<File>>,
}

impl Origin {
    fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Whether reading it uses it up, and may block.
    fn is_stream(&self) -> bool {
        let is_special = |file: std::fs::Metadata| !file.is_file() && !file.is_dir();
        let is_stream = self.is_standard_input() || self.path.metadata().is_ok_and(is_special);
        is_stream && self.copy.is_none()
    }

    /// Why it cannot be read, if that can be told without using it up.
    fn fault(&self) -> Option<String> {
        let cause = (!self.is_stream()).then(|| self.open().err())??;
        Some(locate(&self.path.to_string_lossy(), None, &cause))
    }

    fn open(&self) -> Result<Box<dyn Read + Send>, String> {
        let opened: io::Result<Box<dyn Read + Send>> = match self.copy.clone() {
            Some(mut copy) => copy.rewind().map(|()| Box::new(copy) as _),
            None if self.is_standard_input() && io::stdin().is_terminal() => {
                Ok(Box::new(typed::Typed::default()))
            }
            None if self.is_standard_input() => Ok(Box::new(io::stdin())),
            None if self.path.is_dir() => Err(io::Error::other("it is a folder")),
            None => File::open(&self.path).map(|file| Box::new(file) as _),
        };
        opened.map_err(|error| format!("cannot be read: {error}"))
    }
}

/// What reading found out, beyond the jobs.
#[derive(Default)]
struct Findings {
    /// The number of jobs, once all are read.
    total: Option<u64>,
    /// Why there is no job at all, or why the reading has ended early.
    refusals: Vec<String>,
    /// What each file's boards say of an assumed goal, after the sequence number of its first job.
    assumed_goals: Vec<(u64, AssumedGoal)>,
    /// Whether a file had a fault that is no one board's.
    faulty: bool,
}

/// The input of one command.
#[derive(Clone, Default)]
pub struct Input {
    origins: Vec<Origin>,
    boards: Vec<String>,
    options: ReadOptions,
    goals: GoalRule,
    partial: Option<PartialGoal>,
    metric: Option<Metric>,
    /// Whether the command uses the solution beside each board.
    needs_solutions: bool,
    findings: Arc<Mutex<Findings>>,
}

impl InputArgs {
    /// The names of `--keep`, each once. None may be that of a field in `groups`.
    fn kept(&self, groups: Option<u16>) -> Result<&'static [&'static str]> {
        let mut names = Vec::new();
        for name in &self.keep {
            let groups = groups.context("--keep is for solve, check, estimate and grade")?;
            ensure!(
                !Fields::is_in(name, groups),
                "--keep {name}: the records have a field of that name already; rename the column"
            );
            let name = lasting_name(name)
                .filter(|_| names.len() < MOST_KEPT)
                .context("--keep has too many names, or too long a name")?;
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        Ok(names.leak())
    }

    /// Checks `--goal`, and that there is something to read. It reads nothing yet. `groups` are those of the
    /// command's fields, if it writes one record for each board.
    pub fn open(&self, shared: &Shared, groups: Option<u16>) -> Result<Input> {
        let mut paths = self.files.clone();
        if paths.is_empty() && self.boards.is_empty() {
            paths.push("-".into());
        }
        let input = Input {
            origins: paths.into_iter().map(|path| Origin { path, copy: None }).collect(),
            boards: self.boards.clone(),
            options: ReadOptions {
                size: shared.size,
                positions: self.positions,
                pairs: self.pairs,
                scramble: self.scramble.then(|| self.moves.unwrap_or_default()),
                solutions: None,
                keep: self.kept(groups)?,
            },
            goals: GoalRule::new(shared)?,
            partial: shared.partial()?,
            metric: shared.metric,
            needs_solutions: false,
            findings: Arc::default(),
        };
        let is_tiles = |path: &PathBuf| {
            let name = path.to_string_lossy();
            name.contains(|c: char| c.is_ascii_digit())
                && !name.contains(|c: char| c.is_alphabetic() || c == '.')
        };
        match input.origins.iter().map(Origin::fault).collect::<Option<Vec<_>>>() {
            Some(faults) if !faults.is_empty() && self.files.iter().all(is_tiles) => {
                bail!("{}; a board goes in quotes after --board", faults[0])
            }
            Some(faults) if input.boards.is_empty() => bail!("{}", faults.join("\n")),
            _ => Ok(input),
        }
    }
}

impl Input {
    /// Reads the input. Notes and warnings go to standard error, each before the job that it is about.
    pub fn jobs(&self) -> Jobs {
        Jobs::new(self.clone(), false)
    }

    /// Reads the input ahead of time, in silence. It needs [`Input::make_repeatable`], and must end
    /// before the next reading begins.
    pub fn rehearse(&self) -> Jobs {
        Jobs::new(Input { findings: Arc::default(), ..self.clone() }, true)
    }

    /// Reads each board's solution from the field that the flags name, or else from the only one that has a usual
    /// name. `--solution` takes the place of them all.
    pub fn read_solutions(&mut self, flags: &SolutionArgs) {
        self.needs_solutions = flags.solution.is_none();
        self.options.solutions = flags.solutions.clone().map(|name| &*name.leak());
    }

    /// Fails if an answer shows that the claimed lengths are for another goal than the one that was assumed.
    pub fn check_assumed_goal(&self, record: &Record) -> Result<()> {
        if !record.is_goal_assumed || record.expected.is_none() {
            return Ok(());
        }
        let (objection, mut findings) = (record.objection(), self.findings());
        let mut files = findings.assumed_goals.iter_mut();
        match files.rfind(|(first, _)| *first <= record.sequence) {
            Some((_, assumed)) if objection.is_some() || record.status == Status::Optimal => {
                assumed
                    .add_verdict(objection)
                    .map_err(|why| anyhow!(located(record, &why.to_string())))
            }
            _ => Ok(()),
        }
    }

    /// Copies pipes and standard input to temporary files, so that they can be read again.
    pub fn make_repeatable(&mut self) -> Result<()> {
        for origin in self.origins.iter_mut().filter(|origin| origin.is_stream()) {
            let Ok(mut stream) = origin.open() else { continue };
            let copy = tempfile::tempfile()
                .and_then(|mut copy| io::copy(&mut stream, &mut copy).map(|_| Arc::new(copy)));
            let cannot = || format!("cannot copy {} to a temporary file", origin.path.display());
            origin.copy = Some(copy.with_context(cannot)?);
        }
        Ok(())
    }

    /// The first jobs, or none where looking would use up a pipe or wait for it.
    pub fn preview(&self, count: usize) -> Vec<Record> {
        let count = if self.origins.iter().any(Origin::is_stream) { 0 } else { count };
        self.rehearse().take(count).collect()
    }

    /// A warning for each file that cannot be read, and whose record will come only after the
    /// boards of other files.
    pub fn missing_later(&self) -> impl Iterator<Item = String> {
        let later = self.origins.iter().map(Origin::fault).skip_while(Option::is_some);
        later.flatten().map(|fault| format!("warning: {fault}"))
    }

    /// The names of the user's own fields.
    pub fn kept(&self) -> &'static [&'static str] {
        self.options.keep
    }

    /// Whether an id needs its file's name to tell it from others.
    pub fn has_several_parts(&self) -> bool {
        self.origins.len() + usize::from(!self.boards.is_empty()) > 1
    }

    /// Fails if the results would go to an input file, which would destroy it or never end.
    pub fn refuse_as_output(&self, output: Option<&Path>) -> Result<()> {
        for origin in &self.origins {
            let input =
                if origin.is_standard_input() { Path::new("standard input") } else { &origin.path };
            let is_written = files::is_written(&origin.path, output.filter(|&it| it != "-"));
            ensure!(!is_written, "{} is both input and output", input.display());
        }
        Ok(())
    }

    /// The number of jobs, once [`Input::jobs`] has reached its end.
    pub fn total(&self) -> Option<u64> {
        self.findings().total
    }

    /// After [`Input::jobs`]: an error if nothing could be read or the input is refused, and [`Exit::Partial`] for a fault
    /// that no job carries, such as a wrong count of boards.
    pub fn verdict(&self) -> Result<Exit> {
        let findings = self.findings();
        ensure!(findings.refusals.is_empty(), "{}", findings.refusals.join("\n"));
        Ok(if findings.faulty { Exit::Partial } else { Exit::Success })
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
