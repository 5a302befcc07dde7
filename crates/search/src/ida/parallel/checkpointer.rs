//! When the checkpoint of one search is read and written.

use super::checkpoint::Checkpoint;
use super::queue::SavedIteration;
use crate::suboptimal::Found;
use crate::{Control, Result, SearchError, Solution, Stop};
use std::time::Duration;
use tilepdb_puzzle::Problem;

/// A kill loses at most the sum of these two.
pub(super) const SAVE_SUBTREE_EVERY: Duration = Duration::from_secs(2);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(15);
/// A search that meets a limit sooner is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_secs(1);

/// The checkpoint names this search, but holds a place that the search does not have.
pub fn misfit() -> SearchError {
    SearchError::Checkpoint("it does not fit this search".to_owned())
}

impl Checkpoint {
    /// The host's checkpoint, if it has one. It must be sound, and for this problem.
    pub(crate) fn load(problem: &Problem, control: &Control) -> Result<Option<Checkpoint>> {
        let bytes = control.has_checkpoint.then(|| control.host.load_checkpoint()).transpose()?;
        let Some(bytes) = bytes.flatten() else { return Ok(None) };
        Err(SearchError::Checkpoint(match Checkpoint::decode(&bytes) {
            Ok(saved) if saved.is_for(problem) => return Ok(Some(saved)),
            Ok(saved) if saved.metric != problem.metric() => {
                format!("it is for the {} metric, not {}", saved.metric, problem.metric())
            }
            Ok(_) => "it is for another board or goal".to_owned(),
            Err(cause) => cause.to_owned(),
        }))
    }
}

pub struct Checkpointer<'a> {
    /// Its time counts from the start of the iterations below the frontier.
    control: Control<'a>,
    problem: &'a Problem,
    /// What the next checkpoint calls the search, and what the beams have come to.
    pub search: String,
    pub found: Found,
    /// Whether even a short search is worth a file.
    always: bool,
    written: Duration,
}

impl<'a> Checkpointer<'a> {
    pub fn new(control: &Control<'a>, problem: &'a Problem, found: Found, always: bool) -> Self {
        let (control, search, written) = (control.restarted(), String::new(), Duration::ZERO);
        Checkpointer { control, problem, search, found, always, written }
    }

    pub fn is_due(&self) -> bool {
        self.control.has_checkpoint && self.control.elapsed() >= self.written + CHECKPOINT_EVERY
    }

    /// Whether a search that ends without its answer should leave a checkpoint.
    pub fn is_worthwhile(&self, stop: Option<Stop>) -> bool {
        self.always || stop == Some(Stop::Cancelled) || self.control.elapsed() >= WORTH_KEEPING
    }

    /// The seconds of `so_far` are those of the earlier tries.
    pub fn write(&mut self, so_far: &Solution, iteration: SavedIteration) {
        if self.control.has_checkpoint {
            self.written = self.control.elapsed();
            let (search, time) =
                (self.search.clone(), Duration::from_secs_f64(so_far.seconds) + self.written);
            let checkpoint =
                Checkpoint::new(self.problem, search, (so_far, &self.found), iteration, time);
            self.control.host.save_checkpoint(checkpoint.encode());
        }
    }
}
