//! Building and verifying relabelled, two-bit, compressed and weighted tables.

mod compressed;
mod dijkstra;
mod graphs;
mod verify;
mod verify_two_bit;

pub(crate) use verify::first_difference;

use crate::memory::{Cost, need};
use crate::retrograde::two_bit;
use crate::{BuildControl, Result};
use graphs::{Relabelled, Weighted};
use tilepdb_platform::pages::Bytes;
use tilepdb_table::labelled::{LabelIndex, LabelKey, LabelKind, LabelTable};
use tilepdb_table::{HEADER_BYTES, Indexes, Subject};

/// The most entries that Dijkstra's algorithm settles in seconds, and the same for the bit-parallel builds.
const QUICK_ENTRIES: [u64; 2] = [200_000_000, 1_000_000_000];

/// What the table of this key takes.
pub(crate) fn cost(key: &LabelKey) -> Cost {
    let (entries, is_bit_parallel) =
        (key.entries(), matches!(key.kind(), LabelKind::Compressed | LabelKind::TwoBit(_)));
    let memory_bytes = match key.kind() {
        LabelKind::Compressed if key.has_index() => compressed::memory_bytes(key),
        LabelKind::Weighted => 2 * entries + graphs::weighted_bytes(key),
        LabelKind::TwoBit(_) => two_bit::memory_bytes(key),
        _ => 2 * entries,
    };
    let quick = entries <= QUICK_ENTRIES[usize::from(is_bit_parallel)] && memory_bytes <= 1 << 30;
    Cost { file_bytes: key.payload_bytes() + HEADER_BYTES as u64, memory_bytes, quick }
}

/// Builds a table whose size has been checked.
pub(crate) fn build_on(
    key: &LabelKey,
    indexes: &Indexes,
    control: BuildControl,
) -> Result<LabelTable> {
    let (index, memory) = (LabelIndex::new(key, indexes), need(Subject::Labelled(*key), cost(key)));
    let (histogram, payload) = match &index {
        LabelIndex::Compressed(index) => compressed::build(key, index, memory, control)?,
        LabelIndex::TwoBit(index) => two_bit::build(key, index, memory, control)?,
        LabelIndex::Relabelled(ranks) => {
            dijkstra::search(&Relabelled::new(key, ranks), key, memory, control)?.into_payload(key)
        }
        LabelIndex::Weighted(index) => {
            dijkstra::search(&Weighted::new(key, index), key, memory, control)?.into_payload(key)
        }
    };
    Ok(LabelTable::new(*key, index, histogram, Bytes::Owned(payload)))
}
