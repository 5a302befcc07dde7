//! What identifies a labelled table. Invariant: a key is in its canonical frame, so labellings that are
//! turns or mirrors of each other share one file.

use super::{CompressedIndex, Counts, arrangements, label_at, packed, transposed};
use crate::grid::mask_of;
use crate::{Kind, TableKey, TableSize};
use std::fmt;
use tilepdb_puzzle::{Metric, Size, Symmetry};

/// The most cells of a board that has labelled tables.
pub const MAX_LABELLED_CELLS: usize = 16;

/// What the entries of a labelled table are. The parent module describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum LabelKind {
    Relabelled(Metric),
    Compressed,
    Weighted,
}

impl LabelKind {
    /// Every kind. Files number them in this order.
    pub const ALL: [LabelKind; 5] = [
        LabelKind::Relabelled(Metric::SingleTile),
        LabelKind::Relabelled(Metric::MultiTile),
        LabelKind::Relabelled(Metric::Heavy),
        LabelKind::Compressed,
        LabelKind::Weighted,
    ];

    /// `relabelled`, `compressed` or `weighted`.
    pub fn name(self) -> &'static str {
        match self {
            LabelKind::Relabelled(_) => "relabelled",
            LabelKind::Compressed => "compressed",
            LabelKind::Weighted => "weighted",
        }
    }

    /// The metric of its values.
    pub fn metric(self) -> Metric {
        match self {
            LabelKind::Relabelled(metric) => metric,
            LabelKind::Compressed => Metric::MultiTile,
            LabelKind::Weighted => Metric::Heavy,
        }
    }

    /// The greatest value of an entry, which also stands for all greater ones. A header has room for a
    /// histogram of no more than 505 values.
    pub fn greatest(self) -> u16 {
        match self {
            LabelKind::Relabelled(Metric::Heavy) => 500,
            LabelKind::Compressed => 28,
            _ => 254,
        }
    }

    /// The bits of an entry.
    pub fn bits(self) -> u64 {
        match self {
            LabelKind::Relabelled(Metric::Heavy) => 16,
            LabelKind::Compressed => 4,
            _ => 8,
        }
    }
}

/// A board's shape, the kind of table, and the labels of the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelKey {
    size: Size,
    kind: LabelKind,
    blank: usize,
    labels: u64,
}

impl LabelKey {
    /// The key of a labelled goal, and the symmetry that takes the board into the table's frame.
    ///
    /// The blank's label is 0, as are those of the tiles that a weighted table leaves out. In the heavy
    /// metric a label is what a move costs. In the others, the key numbers the labels by their first cells.
    /// `None` if no table has such a goal.
    pub fn new(size: Size, kind: LabelKind, blank: usize, labels: u64) -> Option<(Self, Symmetry)> {
        let cells = size.cells();
        if cells > MAX_LABELLED_CELLS || blank >= cells || label_at(labels, blank) != 0 {
            return None;
        }
        let counts = LabelKey { size, kind, blank, labels }.counts();
        let is_sound = match kind {
            LabelKind::Relabelled(_) => counts[0] == 1,
            LabelKind::Compressed => counts[0] == 1 && (size.rows(), size.columns()) == (4, 4),
            LabelKind::Weighted => counts[1..].iter().max() == Some(&1),
        };
        if !is_sound || labels.unbounded_shr(4 * cells as u32) != 0 {
            return None;
        }
        // The entries of a compressed table follow the rows, so it is never transposed.
        let turns = Symmetry::all().take(if kind == LabelKind::Compressed { 4 } else { 8 });
        let frames = turns.map(|turn| {
            let label = |cell| (label_at(labels, cell) as u64) << (4 * turn.cell(size, cell));
            let (blank, labels) = (turn.cell(size, blank), (0..cells).map(label).sum());
            (LabelKey { size: turn.size(size), kind, blank, labels }.renumbered(), turn)
        });
        frames.min_by_key(|(key, _)| (key.size.columns(), key.blank, key.labels))
    }

    fn renumbered(self) -> LabelKey {
        if self.kind.metric() == Metric::Heavy {
            return self;
        }
        let mut met = vec![0];
        let labels = packed((0..self.size.cells()).map(|cell| {
            met.iter().position(|&label| label == self.label(cell)).unwrap_or_else(|| {
                met.push(self.label(cell));
                met.len() - 1
            })
        }));
        LabelKey { labels, ..self }
    }

    /// The compressed table for the transposed board. If the blank's goal is on the diagonal, it is this
    /// one, which then has the mirror images of the classes.
    pub fn for_columns(self) -> LabelKey {
        let blank = self.blank % 4 * 4 + self.blank / 4;
        let other = LabelKey { blank, labels: transposed(self.labels), ..self };
        if blank == self.blank { self } else { other.renumbered() }
    }

    /// The board's size in the table's frame.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The kind of table.
    pub fn kind(&self) -> LabelKind {
        self.kind
    }

    /// The blank's goal cell.
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// The labelled goal.
    pub fn labels(&self) -> u64 {
        self.labels
    }

    /// The label of a goal cell.
    pub fn label(&self, cell: usize) -> usize {
        label_at(self.labels, cell)
    }

    /// The goal cells with a label other than 0.
    pub fn pattern(&self) -> u64 {
        mask_of((0..self.size.cells()).filter(|&cell| self.label(cell) != 0))
    }

    /// How many cells have each label.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        (0..self.size.cells()).for_each(|cell| counts[self.label(cell)] += 1);
        counts
    }

    /// A zero-aware table with the same index as this weighted one.
    pub fn zero_aware(&self) -> TableKey {
        let key = TableKey::new(self.size, self.blank, self.pattern(), Kind::ZeroAware);
        key.expect("a key has some tiles, and the blank is not among them").0
    }

    /// The number of entries, those that no solvable board has included.
    pub fn entries(&self) -> u64 {
        match self.kind {
            LabelKind::Relabelled(_) => arrangements(&self.counts()),
            LabelKind::Compressed => CompressedIndex::entries(&self.counts()),
            LabelKind::Weighted => TableSize::of(&self.zero_aware()).entries,
        }
    }

    /// Whether its entries can be numbered with 32 bits, as the indexes do.
    pub fn has_index(&self) -> bool {
        self.entries() <= u32::MAX.into()
    }

    /// The length of its payload.
    pub fn payload_bytes(&self) -> u64 {
        self.entries() * self.kind.bits() / 8
    }
}

/// Prints as `4x4 6-class compressed multi-tile table`, which is true in every frame and for every goal.
impl fmt::Display for LabelKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LabelKey { size, kind, .. } = self;
        let labels = self.counts()[1..].iter().filter(|&&count| count > 0).count();
        let noun = if *kind == LabelKind::Weighted { "tile" } else { "class" };
        write!(f, "{size} {labels}-{noun} {} {} table", kind.name(), kind.metric())
    }
}
