//! The checkpoint files beside an output.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tilepdb_platform::replace::Writer;

const MARK: &str = ".checkpoint-";

#[derive(Clone)]
pub struct Checkpoints {
    output: PathBuf,
    /// The boards whose checkpoints are from a run that this one replaces.
    stale: Arc<Mutex<BTreeSet<u64>>>,
}

impl Checkpoints {
    pub(super) fn beside(output: &Path) -> Checkpoints {
        Checkpoints { output: output.to_owned(), stale: Arc::default() }
    }

    pub fn of(&self, sequence: u64) -> PathBuf {
        let mut name = OsString::from(&self.output);
        name.push(format!("{MARK}{sequence}"));
        name.into()
    }

    /// Each file whose name starts with the output's, with the rest of its name.
    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let name = self.output.file_name().unwrap_or_default().to_string_lossy();
        let files = self.output.parent().and_then(|folder| folder.read_dir().ok());
        files.into_iter().flatten().flatten().filter_map(move |file| {
            Some((file.file_name().to_string_lossy().strip_prefix(&*name)?.to_owned(), file.path()))
        })
    }

    /// The boards that have one.
    pub(super) fn stored(&self) -> BTreeSet<u64> {
        self.files().filter_map(|(rest, _)| rest.strip_prefix(MARK)?.parse().ok()).collect()
    }

    pub(super) fn remove(&self, sequence: u64) {
        // One that stays does no harm: it names its board and its search.
        let _ = fs::remove_file(self.of(sequence));
    }

    /// Removes what a killed run was in the middle of writing. The output's lock shows that it is gone.
    pub(super) fn remove_remains(&self) {
        let is_own = |(target, _): (&str, _)| target.is_empty() || target.starts_with(MARK);
        for (rest, path) in self.files() {
            if Writer::of(&rest).is_some_and(is_own) {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn stale(&self) -> MutexGuard<'_, BTreeSet<u64>> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes all that are stored for those of a run that is being replaced. Tells whether there are any.
    pub(super) fn mark_stale(&self) -> bool {
        *self.stale() = self.stored();
        !self.stale().is_empty()
    }

    pub fn is_stale(&self, sequence: u64) -> bool {
        self.stale().contains(&sequence)
    }

    /// Removes the stale checkpoint of one board, or those of all.
    pub fn discard(&self, board: Option<u64>) {
        let mut stale = self.stale();
        let discarded = stale.extract_if(board.unwrap_or(0)..=board.unwrap_or(u64::MAX), |_| true);
        discarded.for_each(|sequence| self.remove(sequence));
    }

    /// Whether this run has written one.
    pub(super) fn has_new(&self) -> bool {
        let stale = self.stale();
        !self.stored().is_subset(&stale)
    }
}
