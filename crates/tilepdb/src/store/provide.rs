//! Getting a table from the folder, or building it for the folder.
//!
//! Invariant: what is built for the folder is built under its lock, after looking once more
//! whether someone else has stored it, so programs that want the same file build it once.

use super::file::{self, FileError};
use super::folder::Folder;
use super::{Policy, Store};
use crate::{Error, Options, Result};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tilepdb_builder::{TINY_BYTES, cost};
use tilepdb_formats::setting::name_of;
use tilepdb_formats::units::show_bytes;
use tilepdb_platform::files;
use tilepdb_platform::lock::Lock;
use tilepdb_table::{Contents, Subject};

impl Store {
    /// Its folder, which is created when something is first stored.
    pub fn folder(&self) -> Result<Folder<'_>> {
        self.path().map(Folder::new).ok_or_else(|| {
            let cause = "there is no folder of tables, as there is no home folder or they are kept in memory";
            Error::Tables(format!("{cause}: name one with {} or TILEPDB_TABLES", name_of("tables")))
        })
    }

    /// Opens and checks what the folder holds for a subject, without keeping it.
    pub fn find(&self, subject: Subject) -> Result<Option<Contents>, FileError> {
        let Ok(folder) = self.folder() else { return Ok(None) };
        self.tidied.call_once(|| folder.clear_remains());
        match folder.open(&subject, &self.indexes) {
            // A folder that cannot be entered, such as another user's home, holds nothing for us.
            Err(error) if !error.is_damage() && error.path.symlink_metadata().is_err() => Ok(None),
            found => found,
        }
    }

    /// Without a folder that can be written, automata and tiny tables are built in memory.
    pub(super) fn provide(
        &self,
        subject: Subject,
        policy: Policy,
        command: &str,
        options: &Options,
    ) -> Result<Arc<Contents>> {
        file::shared(self.path_of(subject), || {
            let find = || self.find(subject).map_err(|error| error.with_cure(Some(command)));
            if let Some(contents) = find()? {
                return Ok(contents);
            }
            policy.check(subject, || {
                Ok(format!("{}; run: {command}", self.folder()?.path().display()))
            })?;
            let may_stay_in_memory = matches!(subject, Subject::Automaton(..))
                || cost(subject).memory_bytes <= TINY_BYTES;
            match (policy != Policy::Never).then(|| self.store(subject, find, options)) {
                Some(Ok((contents, _))) => Ok(contents),
                Some(Err(error)) if !may_stay_in_memory || error == Error::Cancelled => Err(error),
                _ => self.build(subject, options, |_| Ok(())),
            }
        })
    }

    /// Builds a subject into the folder, unless it is `stored` once its lock is had. Says whether it was built.
    pub fn store(
        &self,
        subject: Subject,
        stored: impl FnOnce() -> Result<Option<Contents>>,
        options: &Options,
    ) -> Result<(Contents, bool)> {
        let folder = self.folder()?;
        let _lock = wait_for_lock(folder, subject, options)?;
        if let Some(contents) = stored()? {
            return Ok((contents, false));
        }
        self.check_room(&[subject])?;
        let save = |contents: &Contents| {
            let saved = file::save(&folder.path_of(&subject), subject, contents, &|| {
                options.is_cancelled()
            });
            saved.map_err(|error| {
                if options.is_cancelled() {
                    Error::Cancelled
                } else {
                    refusal(folder, subject, error)
                }
            })
        };
        Ok((self.build(subject, options, save)?, true))
    }

    pub(super) fn check_disk(&self, subjects: &[Subject]) -> Result<()> {
        let files = subjects.iter().map(|&subject| (subject, cost(subject).file_bytes));
        let files = Vec::from_iter(files.filter(|file| file.1 > 0));
        let Some(&(largest, bytes)) = files.iter().max_by_key(|file| file.1) else { return Ok(()) };
        let (folder, needed) = (self.folder()?, files.iter().map(|file| file.1).sum());
        if let Some(free) = folder.free_bytes().filter(|&free| free < needed) {
            let what = match files.len() {
                1 => format!("the {largest}"),
                count => format!("building {count} tables"),
            };
            let ([needed, free], folder) =
                ([needed, free].map(show_bytes), folder.path().display());
            return Err(Error::Tables(format!(
                "{what} needs {needed} of disk space, and {folder} has only {free} free"
            )));
        }
        files::check_file_size(bytes).map_err(|error| refusal(folder, largest, error))
    }
}

fn refusal(folder: Folder, subject: Subject, error: io::Error) -> Error {
    let (folder, flag) = (folder.path().display(), name_of("tables"));
    Error::Tables(format!(
        "cannot store the {subject} in {folder}: {error}; {flag} or TILEPDB_TABLES names another folder"
    ))
}

fn wait_for_lock(folder: Folder, subject: Subject, options: &Options) -> Result<Lock> {
    let attempt =
        || folder.try_lock(&subject).map_err(|error| refusal(folder, subject, error)).transpose();
    attempt().unwrap_or_else(|| {
        options.as_task(&format!("building {subject} (waiting for another program)"), |control| {
            options.wait_for(Duration::from_millis(20), || {
                control.progress.inspect(|report| report(0, 0.0));
                attempt()
            })?
        })
    })
}
