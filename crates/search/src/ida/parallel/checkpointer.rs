//! When the checkpoint of one search is read and written.

use super::checkpoint::Checkpoint;
use super::queue::SavedIteration;
use crate::suboptimal::Found;
use crate::{Control, Outcome, Result, SearchError, Stop};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};
use tilepdb_platform::replace::replace_file;
use tilepdb_puzzle::Problem;

/// A kill loses at most the sum of these two.
pub(super) const SAVE_SUBTREE_EVERY: Duration = Duration::from_secs(2);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(15);
/// A search that meets a limit sooner is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_secs(1);

fn error(path: Option<&Path>, cause: impl ToString) -> SearchError {
    let path = path.map(Path::to_path_buf).unwrap_or_default();
    SearchError::Checkpoint { path, cause: cause.to_string() }
}

fn refusal(path: Option<&Path>, cause: &str) -> SearchError {
    error(path, format!("{cause}; remove it to start the board anew"))
}

/// The checkpoint names this search, but holds a place that the search does not have.
pub(super) fn misfit(control: &Control) -> SearchError {
    refusal(control.checkpoint, "it does not fit this search")
}

impl Checkpoint {
    /// The checkpoint at a path, if there is one. It must be sound, and for this problem.
    pub(crate) fn read(path: Option<&Path>, problem: &Problem) -> Result<Option<Checkpoint>> {
        let bytes = match path.map(std::fs::read) {
            None => return Ok(None),
            Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Some(read) => read.map_err(|cause| error(path, cause))?,
        };
        let saved = Checkpoint::decode(&bytes).map_err(|cause| refusal(path, cause))?;
        if saved.is_for(problem) {
            Ok(Some(saved))
        } else if saved.metric != problem.metric() {
            Err(refusal(
                path,
                &format!("it is for the {} metric, not {}", saved.metric, problem.metric()),
            ))
        } else {
            Err(refusal(path, "it is for another board or goal"))
        }
    }
}

pub(super) struct Checkpointer<'a> {
    control: &'a Control<'a>,
    problem: &'a Problem,
    /// What the next checkpoint calls the search, and what the beams have come to.
    pub search: String,
    pub found: Found,
    /// Whether even a short search is worth a file.
    pub always: bool,
    started: Instant,
    written: Instant,
}

impl<'a> Checkpointer<'a> {
    pub fn new(control: &'a Control<'a>, problem: &'a Problem, found: Found) -> Checkpointer<'a> {
        let now = Instant::now();
        Checkpointer {
            control,
            problem,
            search: String::new(),
            found,
            always: false,
            started: now,
            written: now,
        }
    }

    pub fn is_due(&self) -> bool {
        self.control.checkpoint.is_some() && self.written.elapsed() >= CHECKPOINT_EVERY
    }

    /// Whether a search that ends without its answer should leave a checkpoint.
    pub fn is_worthwhile(&self, stop: Option<Stop>) -> bool {
        self.always || stop == Some(Stop::Cancelled) || self.started.elapsed() >= WORTH_KEEPING
    }

    pub fn write(&mut self, outcome: &Outcome, iteration: SavedIteration) {
        let Some(path) = self.control.checkpoint else { return };
        let time =
            outcome.earlier_time + self.started.elapsed().saturating_sub(self.control.waited());
        let bytes = Checkpoint::new(
            self.problem,
            self.search.clone(),
            (outcome, &self.found),
            iteration,
            time,
        )
        .encode();
        self.written = Instant::now();
        let saved = replace_file(path, &bytes)
            .map_err(|cause| error(Some(path), format!("it cannot be written: {cause}")));
        self.control.on_save.inspect(|tell| tell(saved));
    }
}
