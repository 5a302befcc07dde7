//! The first page of a stored file; `crates/table/FORMAT.md` gives every byte.
//!
//! Invariant: a [`Header`] that was decoded names something that can exist, and its payload has
//! exactly the length that that needs. No length from a file is used for an allocation before then.

use super::LATEST_VERSION;
use crate::labelled::{LabelKey, LabelKind, MAX_LABELLED_CELLS, label_at, packed};
use crate::{Fault, Kind, MAX_CELLS, MAX_TILES, Subject, TableKey, TableSize};
use bincode::config::{self, Config};
use tilepdb_puzzle::Size;

/// The bytes of a file before its payload, which therefore starts on a page.
pub const HEADER_BYTES: usize = 4096;

const MAGIC: &[u8; 8] = b"TILEPDB\n";
/// The magic, the version and the checksum of the rest of the page.
const PREAMBLE: usize = 16;
/// The bytes of one state of an automaton.
pub(crate) const STATE_BYTES: usize = 16;

/// What the first page of a file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// What the file holds.
    pub subject: Subject,
    /// A table's entries at each depth; empty for an automaton.
    pub histogram: Vec<u64>,
    /// The length of the rest of the file.
    pub payload_bytes: u64,
    /// The CRC-32 of the rest of the file.
    pub payload_checksum: u32,
}

/// A header as it is stored. The order and the widths of the fields are the format.
#[derive(bincode::Encode, bincode::Decode)]
struct Fields {
    payload_bytes: u64,
    payload_checksum: u32,
    rows: u16,
    columns: u16,
    kind: u32,
    blank_or_depth: u32,
    pattern: u64,
    histogram: Vec<u64>,
    /// The labels of the cells from 16 on, one in each byte. Those before them are in `pattern`.
    further_labels: [u8; MAX_CELLS - MAX_LABELLED_CELLS],
}

const ZERO_AWARE: u32 = 0;
const CLASSIC: u32 = 1;
const AUTOMATON: u32 = 2;
/// The numbers of [`LabelKind::ALL`].
const LABELLED: [u32; LabelKind::ALL.len()] = [3, 4, 5, 6, 7, 9, 10];
const RESIDUAL: u32 = 8;

fn encoding() -> impl Config {
    config::standard().with_little_endian().with_fixed_int_encoding().with_limit::<HEADER_BYTES>()
}

impl Header {
    /// The length of the whole file.
    pub fn file_bytes(&self) -> u64 {
        self.payload_bytes.saturating_add(HEADER_BYTES as u64)
    }

    /// The page, unless the histogram is too long for it.
    pub fn encode(&self) -> Option<[u8; HEADER_BYTES]> {
        let mut further_labels = [0; MAX_CELLS - MAX_LABELLED_CELLS];
        let (size, kind, blank_or_depth, pattern) = match self.subject {
            Subject::Automaton(size, depth) => (size, AUTOMATON, depth, 0),
            Subject::Table(key) => {
                let kind = match key.kind() {
                    Kind::ZeroAware => ZERO_AWARE,
                    Kind::Classic => CLASSIC,
                    Kind::Residual => RESIDUAL,
                };
                (key.size(), kind, key.blank(), key.pattern())
            }
            Subject::Labelled(key) => {
                let place = LabelKind::ALL.iter().position(|&kind| kind == key.kind())?;
                let (first, further) = key.labels().split_at(MAX_LABELLED_CELLS);
                further_labels.copy_from_slice(further);
                (
                    key.size(),
                    LABELLED[place],
                    key.blank(),
                    packed(first.iter().map(|&label| label.into())),
                )
            }
        };
        let fields = Fields {
            payload_bytes: self.payload_bytes,
            payload_checksum: self.payload_checksum,
            rows: size.rows() as u16,
            columns: size.columns() as u16,
            kind,
            blank_or_depth: blank_or_depth as u32,
            pattern,
            histogram: self.histogram.clone(),
            further_labels,
        };
        let mut page = [0; HEADER_BYTES];
        let (preamble, rest) = page.split_at_mut(PREAMBLE);
        bincode::encode_into_slice(fields, rest, encoding()).ok()?;
        let (version, checksum) =
            (self.subject.version().to_le_bytes(), crc32fast::hash(rest).to_le_bytes());
        preamble.copy_from_slice(&[&MAGIC[..], &version, &checksum].concat());
        Some(page)
    }

    /// Checks the start of a file that is `file_bytes` long.
    pub fn decode(start: &[u8], file_bytes: u64) -> Result<Header, Fault> {
        if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
            return Err(Fault::Foreign);
        }
        let number = |at: usize| Some(u32::from_le_bytes(*start.get(at..)?.first_chunk()?));
        if let Some(version) = number(8).filter(|version| !(1..=LATEST_VERSION).contains(version)) {
            return Err(Fault::Version(version));
        }
        let rest = start.get(PREAMBLE..HEADER_BYTES).ok_or(Fault::NoHeader(file_bytes))?;
        if number(12) != Some(crc32fast::hash(rest)) {
            return Err(Fault::Checksum);
        }
        let (fields, used) = bincode::decode_from_slice::<Fields, _>(rest, encoding())
            .map_err(|_| Fault::Nonsense("its histogram runs past the header"))?;
        let unused_labels =
            fields.further_labels.iter().filter(|_| !LABELLED.contains(&fields.kind));
        if rest[used..].iter().chain(unused_labels).any(|&byte| byte != 0) {
            return Err(Fault::Nonsense("its header has unknown fields"));
        }
        let subject = fields.subject().map_err(Fault::Nonsense)?;
        if number(8) != Some(subject.version()) {
            return Err(Fault::Nonsense("its version is not that of its kind"));
        }
        let Fields { histogram, payload_bytes, payload_checksum, .. } = fields;
        let header = Header { subject, histogram, payload_bytes, payload_checksum };
        if file_bytes != header.file_bytes() {
            return Err(Fault::Length { found: file_bytes, expected: header.file_bytes() });
        }
        Ok(header)
    }
}

impl Fields {
    fn subject(&self) -> Result<Subject, &'static str> {
        let size =
            Size::new(self.rows.into(), self.columns.into()).or(Err("no board has its size"))?;
        let kind = match self.kind {
            ZERO_AWARE => Kind::ZeroAware,
            CLASSIC => Kind::Classic,
            RESIDUAL => Kind::Residual,
            AUTOMATON => {
                let whole_states = self.payload_bytes.is_multiple_of(STATE_BYTES as u64);
                let sound = whole_states && self.pattern == 0 && self.histogram.is_empty();
                let subject = Subject::Automaton(size, self.blank_or_depth as usize);
                return sound.then_some(subject).ok_or("its header is not that of an automaton");
            }
            kind => {
                let place = LABELLED.iter().position(|&number| number == kind);
                return self.labelled(size, LabelKind::ALL[place.ok_or("its kind is unknown")?]);
            }
        };
        let stated = (size, self.blank_or_depth as usize, self.pattern);
        let key = TableKey::new(stated.0, stated.1, stated.2, kind).map(|(key, _)| key);
        let key = key
            .filter(|key| {
                (key.size(), key.blank(), key.pattern()) == stated && key.tiles() <= MAX_TILES
            })
            .ok_or("no table has its pattern")?;
        let table_size = TableSize::of(&key);
        self.check_size(table_size.payload_bytes, table_size.entries, 1)?;
        Ok(Subject::Table(key))
    }

    fn labelled(&self, size: Size, kind: LabelKind) -> Result<Subject, &'static str> {
        let labels = std::array::from_fn(|cell| match cell.checked_sub(MAX_LABELLED_CELLS) {
            None => label_at(self.pattern, cell) as u8,
            Some(further) => self.further_labels[further],
        });
        let stated = (size, self.blank_or_depth as usize, labels);
        let key = LabelKey::new(size, kind, stated.1, stated.2).map(|(key, _)| key);
        let key = key.filter(|key| (key.size(), key.blank(), *key.labels()) == stated);
        let key = key.filter(LabelKey::has_index).ok_or("no table has its labels")?;
        // A weighted entry is 0 wherever the Manhattan distance is exact.
        let zeros = if kind == LabelKind::Weighted {
            key.entries()
        } else {
            key.blank_ends().count_ones().into()
        };
        self.check_size(key.payload_bytes(), key.entries(), zeros)?;
        Ok(Subject::Labelled(key))
    }

    /// Checks the length and the histogram of a table that has at most `zeros` entries of 0.
    fn check_size(&self, bytes: u64, entries: u64, zeros: u64) -> Result<(), &'static str> {
        if self.payload_bytes != bytes {
            return Err("its length does not fit its pattern");
        }
        let counted = self.histogram.iter().try_fold(0u64, |sum, &count| sum.checked_add(count));
        let starts = self.histogram.first().is_some_and(|first| (1..=zeros).contains(first));
        if !starts || self.histogram.last() == Some(&0) || counted.is_none_or(|it| it > entries) {
            return Err("its histogram does not fit its pattern");
        }
        Ok(())
    }
}
