//! A table or an automaton, from its bytes and to them. Invariant: nothing is handed out before its length and both its
//! checksums have been checked.

use super::header::STATE_BYTES;
use crate::labelled::{LabelIndex, LabelTable};
use crate::{Automaton, Fault, HEADER_BYTES, Header, Indexes, Subject, Table};
use rayon::prelude::*;
use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;
use tilepdb_platform::pages::{self, Bytes, Pages};

/// What a sound file holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// A pattern table.
    Table(Arc<Table>),
    /// A relabelled, two-bit, compressed or weighted table.
    Labelled(Arc<LabelTable>),
    /// A pruning automaton.
    Automaton(Arc<Automaton>),
}

impl Contents {
    /// Checks the bytes of a whole file, and copies its payload.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Header, Contents), Fault> {
        let header = Header::decode(bytes, bytes.len() as u64)?;
        let contents = Contents::read(&header, &bytes[HEADER_BYTES..], &Indexes::default())?;
        Ok((header, contents))
    }

    /// Copies and checks the payload that follows a header.
    pub fn read(
        header: &Header,
        mut from: impl Read,
        indexes: &Indexes,
    ) -> Result<Contents, Fault> {
        let mut pages = Pages::zeroed(header.payload_bytes.try_into().unwrap_or(usize::MAX))?;
        from.read_exact(&mut pages)?;
        Contents::new(header, Bytes::Owned(pages), indexes)
    }

    /// Checks a payload against its header, on the current rayon pool.
    pub fn new(header: &Header, payload: Bytes, indexes: &Indexes) -> Result<Contents, Fault> {
        let (found, histogram) = ((HEADER_BYTES + payload.len()) as u64, header.histogram.clone());
        if found != header.file_bytes() {
            return Err(Fault::Length { found, expected: header.file_bytes() });
        } else if checksum(&payload) != header.payload_checksum {
            return Err(Fault::Checksum);
        }
        Ok(match header.subject {
            Subject::Table(key) => {
                Contents::Table(Arc::new(Table::new(key, indexes.get(&key), histogram, payload)))
            }
            Subject::Labelled(key) => Contents::Labelled(Arc::new(LabelTable::new(
                key,
                LabelIndex::new(&key, indexes),
                histogram,
                payload,
            ))),
            Subject::Automaton(..) => {
                let states = payload.as_chunks::<STATE_BYTES>().0.iter();
                let next =
                    states.map(|&state| bytemuck::cast::<_, [u32; 4]>(state).map(u32::from_le));
                let automaton = Automaton::new(next.collect());
                Contents::Automaton(Arc::new(
                    automaton.ok_or(Fault::Nonsense("a move leads to no state"))?,
                ))
            }
        })
    }

    /// What follows the header in its file.
    pub fn payload(&self) -> Cow<'_, [u8]> {
        match self {
            Contents::Table(table) => table.payload().into(),
            Contents::Labelled(table) => table.payload().into(),
            Contents::Automaton(it) => it
                .transitions()
                .as_flattened()
                .iter()
                .flat_map(|state| state.to_le_bytes())
                .collect(),
        }
    }

    /// The header of its file, given what it is.
    pub fn header(&self, subject: Subject) -> Header {
        let histogram = match self {
            Contents::Table(table) => table.histogram().to_vec(),
            Contents::Labelled(table) => table.histogram().to_vec(),
            Contents::Automaton(_) => Vec::new(),
        };
        let payload = self.payload();
        Header {
            subject,
            histogram,
            payload_bytes: payload.len() as u64,
            payload_checksum: checksum(&payload),
        }
    }
}

/// The CRC-32 of some bytes, worked out in pieces on the current rayon pool.
fn checksum(bytes: &[u8]) -> u32 {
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
