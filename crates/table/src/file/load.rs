//! Opening stored files. Invariant: nothing is handed out before its length and both its
//! checksums have been checked.

use super::header::STATE_BYTES;
use crate::labelled::{LabelIndex, LabelTable};
use crate::table::Payload;
use crate::{Automaton, Fault, FileError, HEADER_BYTES, Header, Indexes, Subject, Table};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use tilepdb_platform::files;
use tilepdb_platform::pages::{self, Pages};

/// What a sound file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// A pattern table.
    Table(Arc<Table>),
    /// A relabelled, compressed or weighted table.
    Labelled(Arc<LabelTable>),
    /// A pruning automaton.
    Automaton(Arc<Automaton>),
}

impl Header {
    /// Reads and checks a file's header and length, but not its payload.
    pub fn read(path: &Path) -> Result<Header, FileError> {
        naming(path, || Ok(open(path)?.1))
    }
}

impl Contents {
    /// Opens and checks a file, on the current rayon pool.
    pub fn open(path: &Path, indexes: &Indexes) -> Result<(Header, Contents), FileError> {
        naming(path, || {
            let (file, header) = open(path)?;
            let payload = if files::is_local(&file, path) {
                mapped(&file, &header)
            } else {
                copied(&file, &header)
            }?;
            let contents = check(&header, payload, Some(path), indexes)?;
            Ok((header, contents))
        })
    }

    /// Checks the bytes of a whole file, as [`Contents::open`] does.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Header, Contents), Fault> {
        let header = Header::decode(bytes, bytes.len() as u64)?;
        let payload = copied(&bytes[HEADER_BYTES..], &header)?;
        let contents = check(&header, payload, None, &Indexes::default())?;
        Ok((header, contents))
    }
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
fn open(path: &Path) -> Result<(File, Header), Fault> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::Foreign);
    }
    let (file, mut start) = (File::open(path)?, Vec::with_capacity(HEADER_BYTES));
    let mut page = (&file).take(HEADER_BYTES as u64);
    files::without_reading_ahead(&file, || page.read_to_end(&mut start))?;
    let header = Header::decode(&start, file.metadata()?.len())?;
    Ok((file, header))
}

fn mapped(file: &File, header: &Header) -> Result<Payload, Fault> {
    let map = pages::map(file)?;
    if map.len() as u64 != header.file_bytes() {
        return Err(Fault::Length { found: map.len() as u64, expected: header.file_bytes() });
    }
    Ok(Payload::Mapped(map, HEADER_BYTES))
}

fn copied(mut from: impl Read, header: &Header) -> Result<Payload, Fault> {
    let mut pages = Pages::zeroed(header.payload_bytes.try_into().unwrap_or(usize::MAX))?;
    from.read_exact(&mut pages)?;
    Ok(Payload::Owned(pages))
}

fn check(
    header: &Header,
    payload: Payload,
    path: Option<&Path>,
    indexes: &Indexes,
) -> Result<Contents, Fault> {
    if checksum(&payload) != header.payload_checksum {
        return Err(Fault::Checksum);
    }
    Ok(match header.subject {
        Subject::Table(key) => {
            let (histogram, path) = (header.histogram.clone(), path.map(Path::to_owned));
            let table = Table::assemble(key, indexes.get(&key), histogram, payload, path);
            Contents::Table(Arc::new(table))
        }
        Subject::Labelled(key) => {
            let (histogram, path) = (header.histogram.clone(), path.map(Path::to_owned));
            let index = LabelIndex::new(&key, indexes);
            Contents::Labelled(Arc::new(LabelTable { key, index, histogram, payload, path }))
        }
        Subject::Automaton(..) => {
            let states = payload.as_chunks::<STATE_BYTES>().0.iter();
            let next = states.map(|&state| bytemuck::cast::<_, [u32; 4]>(state).map(u32::from_le));
            let automaton = Automaton::new(next.collect());
            Contents::Automaton(Arc::new(
                automaton.ok_or(Fault::Nonsense("a move leads to no state"))?,
            ))
        }
    })
}

/// The CRC-32 of some bytes, worked out in pieces on the current rayon pool.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    const PIECE: usize = 2 * pages::HUGE_PAGE;
    if bytes.len() <= PIECE {
        return crc32fast::hash(bytes);
    }
    let pieces = bytes.par_chunks(PIECE).fold(crc32fast::Hasher::new, |mut sum, piece| {
        sum.update(piece);
        sum
    });
    let whole = pieces.reduce(crc32fast::Hasher::new, |mut first, second| {
        first.combine(&second);
        first
    });
    whole.finalize()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_checksum_in_pieces_is_that_of_the_whole() {
        let bytes = Vec::from_iter((0..13_000_001u32).map(|n| (n % 251) as u8));
        assert_eq!(super::checksum(&bytes), crc32fast::hash(&bytes));
    }
}
