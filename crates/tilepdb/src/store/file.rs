//! Reading and writing the file of one table.
//!
//! Invariant: a file gets its header last and its name after that, so nothing unfinished ever looks like a table.

use crate::{Error, Result};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::SystemTime;
use tilepdb_platform::files;
use tilepdb_platform::pages::{self, HUGE_PAGE};
use tilepdb_platform::replace::Draft;
use tilepdb_table::{Contents, Fault, HEADER_BYTES, Header, Indexes, Subject};

/// Asked between the pieces of a long write whether to give up, with `ErrorKind::Interrupted`.
type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{} {fault}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub fault: Fault,
}

impl FileError {
    /// Whether there is no such file.
    pub fn is_missing(&self) -> bool {
        use io::ErrorKind::{NotADirectory, NotFound};
        matches!(&self.fault, Fault::Io(error) if matches!(error.kind(), NotFound | NotADirectory))
    }

    /// Whether the fault is in the file's bytes, so that building it again fixes it.
    pub fn is_damage(&self) -> bool {
        !matches!(self.fault, Fault::Io(_))
    }

    /// The error in words, with the command that builds the file if that mends it.
    pub fn with_cure(&self, command: Option<&str>) -> Error {
        let missing = self.is_missing().then(|| format!("{} does not exist", self.path.display()));
        let command = command.filter(|_| missing.is_some() || self.is_damage());
        let cure = command.map_or(String::new(), |command| format!("; run: {command}"));
        Error::Tables(missing.unwrap_or_else(|| self.to_string()) + &cure)
    }
}

/// Reads and checks a file's header and length, but not its payload. It must be that of any `expected` subject.
pub fn read_header(path: &Path, expected: Option<Subject>) -> Result<Header, FileError> {
    naming(path, || Ok(open_header(path, expected)?.1))
}

/// Opens and checks a file, on the current rayon pool. It is mapped unless it is on another machine.
pub fn open(
    path: &Path,
    expected: Option<Subject>,
    indexes: &Indexes,
) -> Result<(Header, Contents), FileError> {
    naming(path, || {
        let (file, header) = open_header(path, expected)?;
        let contents = match files::is_local(&file, path) {
            true => Contents::new(&header, pages::map(&file, HEADER_BYTES)?, indexes)?,
            false => Contents::read(&header, &file, indexes)?,
        };
        Ok((header, contents))
    })
}

fn naming<T>(path: &Path, mut read: impl FnMut() -> Result<T, Fault>) -> Result<T, FileError> {
    let result = match read() {
        // Another machine replaced the file while it was being read, so the name has a new one.
        Err(Fault::Io(error)) if error.kind() == io::ErrorKind::StaleNetworkFileHandle => read(),
        result => result,
    };
    result.map_err(|fault| FileError { path: path.to_owned(), fault })
}

/// The file, positioned at its payload, and its header.
fn open_header(path: &Path, expected: Option<Subject>) -> Result<(File, Header), Fault> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::Foreign);
    }
    let (file, mut start) = (File::open(path)?, Vec::with_capacity(HEADER_BYTES));
    let mut page = (&file).take(HEADER_BYTES as u64);
    files::without_reading_ahead(&file, || page.read_to_end(&mut start))?;
    let header = Header::decode(&start, file.metadata()?.len())?;
    if expected.is_some_and(|subject| subject != header.subject) {
        return Err(Fault::Misplaced(header.subject));
    }
    Ok((file, header))
}

/// The contents of a file. If another solver of this process has that open, and it has not changed since, they use one copy.
pub fn shared(
    path: Option<PathBuf>,
    provide: impl FnOnce() -> Result<Contents>,
) -> Result<Arc<Contents>> {
    /// A file's real path, and the length and the time that show whether it has changed.
    type Stamp = (PathBuf, u64, SystemTime);
    static OPEN: LazyLock<Mutex<HashMap<Stamp, Weak<Contents>>>> = LazyLock::new(Mutex::default);
    let open = || OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    let stamp = || {
        let (path, file) = (path.as_ref()?, path.as_ref()?.metadata().ok()?);
        // Two links to one file may name different subjects, so the key includes the name.
        let real = path.canonicalize().ok()?.join(path.file_name()?);
        Some((real, file.len(), file.modified().ok()?))
    };
    if let Some(known) = stamp().and_then(|stamp| open().get(&stamp)?.upgrade()) {
        return Ok(known);
    }
    let contents = Arc::new(provide()?);
    let (Some(stamp), mut open) = (stamp(), open()) else { return Ok(contents) };
    open.retain(|_, contents| contents.strong_count() > 0);
    Ok(open.entry(stamp).or_insert_with(|| Arc::downgrade(&contents)).upgrade().unwrap_or(contents))
}

/// Writes the file of a subject, and replaces any that is there.
pub fn save(path: &Path, subject: Subject, contents: &Contents, stop: Stop) -> io::Result<()> {
    let payload = contents.payload();
    files::check_file_size((HEADER_BYTES + payload.len()) as u64)?;
    let mut draft = Draft::beside(path)?;
    let file = draft.file();
    let (written, header) =
        rayon::join(|| write_payload(file, &payload, stop), || contents.header(subject));
    written?;
    file.rewind()?;
    file.write_all(
        &header.encode().ok_or_else(|| io::Error::other("it has too many depths for a header"))?,
    )?;
    draft.commit_mapped(path)
}

/// Writes whole, aligned huge pages of the file, so that the system can cache it in huge pages,
/// and sends each on its way to the disk while the next is copied.
fn write_payload(file: &mut File, payload: &[u8], stop: Stop) -> io::Result<()> {
    let (first, rest) = payload.split_at(payload.len().min(HUGE_PAGE - HEADER_BYTES));
    file.write_all(&[&[0; HEADER_BYTES], first].concat())?;
    let mut offset = HUGE_PAGE as u64;
    for piece in rest.chunks(2 * HUGE_PAGE) {
        if stop() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        file.write_all(piece)?;
        files::start_writing_back(file, offset, piece.len());
        offset += piece.len() as u64;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tilepdb_table::Automaton;

    #[test]
    fn a_file_is_shared_until_it_changes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let contents = || Ok(Contents::Automaton(Arc::new(Automaton::no_move_back())));
        let open = || shared(Some(file.path().into()), contents).unwrap();
        let first = open();
        assert!(Arc::ptr_eq(&first, &open()));
        fs::write(&file, "changed").unwrap();
        assert!(!Arc::ptr_eq(&first, &open()));
    }
}
