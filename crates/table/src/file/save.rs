//! Writing stored files. Invariant: a file gets its header last and its name after that, so
//! nothing unfinished ever looks like a table.

use super::load::checksum;
use crate::labelled::LabelTable;
use crate::{Automaton, HEADER_BYTES, Header, Subject, Table};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use tilepdb_platform::files;
use tilepdb_platform::pages::HUGE_PAGE;
use tilepdb_platform::replace::Draft;
use tilepdb_puzzle::Size;

/// Asked between the pieces of a long write whether to give up, with `ErrorKind::Interrupted`.
type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

impl Table {
    /// Writes the table to `path`, replacing any file there, and remembers that it is there.
    pub fn save(&mut self, path: &Path, stop: Stop) -> io::Result<()> {
        save(path, Subject::Table(*self.key()), self.histogram(), self.payload(), stop)?;
        self.path = Some(path.to_owned());
        Ok(())
    }
}

impl LabelTable {
    /// See [`Table::save`].
    pub fn save(&mut self, path: &Path, stop: Stop) -> io::Result<()> {
        save(path, Subject::Labelled(self.key), &self.histogram, &self.payload, stop)?;
        self.path = Some(path.to_owned());
        Ok(())
    }
}

impl Automaton {
    /// Writes the automaton of this size and depth to `path`, replacing any file there.
    pub fn save(&self, size: Size, depth: usize, path: &Path) -> io::Result<()> {
        let payload =
            self.transitions().as_flattened().iter().flat_map(|state| state.to_le_bytes());
        save(path, Subject::Automaton(size, depth), &[], &Vec::from_iter(payload), &|| false)
    }
}

fn save(
    path: &Path,
    subject: Subject,
    histogram: &[u64],
    payload: &[u8],
    stop: Stop,
) -> io::Result<()> {
    files::check_file_size((HEADER_BYTES + payload.len()) as u64)?;
    let mut draft = Draft::beside(path)?;
    let file = draft.file();
    let (written, payload_checksum) =
        rayon::join(|| write_payload(file, payload, stop), || checksum(payload));
    written?;
    let (histogram, payload_bytes) = (histogram.to_vec(), payload.len() as u64);
    let page = Header { subject, histogram, payload_bytes, payload_checksum }.encode();
    file.rewind()?;
    file.write_all(&page.ok_or_else(|| io::Error::other("it has too many depths for a header"))?)?;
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
