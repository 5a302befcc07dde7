//! The folder of stored files. Invariant: it touches only files with names of its own making,
//! and never the unfinished file of a builder that may still be running.

use super::file::{self, FileError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};
use tilepdb_platform::files;
use tilepdb_platform::lock::{LOCK, Lock};
use tilepdb_platform::replace::Writer;
use tilepdb_table::{Contents, EXTENSION, Indexes, Subject};

/// An unfinished file grows all the time, so one that has lain this long has no writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A folder of tables, which need not exist yet.
#[derive(Clone, Copy, Debug)]
pub struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    /// The folder at this path.
    pub fn new(path: &'a Path) -> Folder<'a> {
        Folder(if path.as_os_str().is_empty() { Path::new(".") } else { path })
    }

    /// Where it is.
    pub fn path(self) -> &'a Path {
        self.0
    }

    /// Where something is stored, or would be.
    pub fn path_of(&self, subject: &Subject) -> PathBuf {
        self.0.join(subject.file_name())
    }

    /// Opens and checks the file of a subject, if there is one. A copy, or the file of an earlier release, is made
    /// read-only like any other.
    pub fn open(
        &self,
        subject: &Subject,
        indexes: &Indexes,
    ) -> Result<Option<Contents>, FileError> {
        let path = self.path_of(subject);
        match file::open(&path, Some(*subject), indexes) {
            Ok((_, contents)) => {
                files::set_read_only(&path, true);
                Ok(Some(contents))
            }
            Err(error) if error.is_missing() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The finished files, by name.
    pub fn files(&self) -> io::Result<Vec<PathBuf>> {
        let names = self.names()?.into_iter().filter(|name| name.ends_with(EXTENSION));
        Ok(names.map(|name| self.0.join(name)).collect())
    }

    fn names(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let mut names =
            Vec::from_iter(entries.iter().flat_map(|entry| entry.file_name().into_string()));
        names.sort();
        Ok(names)
    }

    /// Creates the folder if need be, and takes a subject's lock unless someone holds it.
    pub fn try_lock(&self, subject: &Subject) -> io::Result<Option<Lock>> {
        fs::create_dir_all(self.0)?;
        let lock = Lock::try_take(&self.path_of(subject))?;
        lock.iter().for_each(|lock| self.clear_drafts(&subject.file_name(), lock));
        Ok(lock)
    }

    /// The bytes that can still be written here, if that is known.
    pub fn free_bytes(&self) -> Option<u64> {
        let existing = self.0.ancestors().find(|folder| folder.exists());
        files::free_bytes(existing.unwrap_or(Path::new(".")))
    }

    /// Deletes what killed builds left, as far as this user may.
    pub fn clear_remains(&self) {
        for name in self.names().unwrap_or_default() {
            let guarded = name.strip_suffix(LOCK).or_else(|| Some(Writer::of(&name)?.0));
            if let Some(guarded) = guarded.filter(|guarded| guarded.ends_with(EXTENSION))
                && let Ok(Some(lock)) = Lock::try_take(&self.0.join(guarded))
            {
                self.clear_drafts(guarded, &lock);
            }
        }
    }

    /// Holding the lock proves that no builder is running on this machine. It proves nothing about
    /// the others, since many network file systems keep each machine's locks to itself.
    fn clear_drafts(&self, guarded: &str, lock: &Lock) {
        for name in self.names().unwrap_or_default() {
            let Some((_, writer)) = Writer::of(&name).filter(|draft| draft.0 == guarded) else {
                continue;
            };
            let path = self.0.join(&name);
            let modified = path.metadata().and_then(|file| file.modified()).ok();
            let age = modified.and_then(|at| at.elapsed().ok());
            let here = writer.machine == files::machine();
            let ended = here && (lock.is_enforced() || files::has_ended(writer.process));
            if ended || age.is_some_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(path);
            }
        }
    }
}
