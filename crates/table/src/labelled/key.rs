//! What identifies a labelled table. Invariant: a key is in its canonical frame, so labellings that are
//! turns or mirrors of each other share one file.

use super::{CompressedIndex, Counts, arrangements, packed};
use crate::grid::{cells_of, mask_of};
use crate::{Kind, MAX_CELLS, MAX_TILES, TableKey, TableSize};
use std::array::from_fn;
use std::fmt;
use tilepdb_puzzle::{Metric, Size, Symmetry};

/// The most cells of a board that has other labelled tables than two-bit ones.
pub const MAX_LABELLED_CELLS: usize = 16;

/// The label of each cell, and 0 past the last. The blank's cell has 0, or the label of its class if the blank is free.
pub type Labels = [u8; MAX_CELLS];

/// What the entries of a labelled table are. The parent module describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum LabelKind {
    Relabelled(Metric),
    Compressed,
    Weighted,
    TwoBit(Metric),
}

impl LabelKind {
    /// Every kind.
    pub const ALL: [LabelKind; 7] = [
        LabelKind::Relabelled(Metric::SingleTile),
        LabelKind::Relabelled(Metric::MultiTile),
        LabelKind::Relabelled(Metric::Heavy),
        LabelKind::Compressed,
        LabelKind::Weighted,
        LabelKind::TwoBit(Metric::SingleTile),
        LabelKind::TwoBit(Metric::MultiTile),
    ];

    /// `relabelled`, `compressed`, `weighted` or `two-bit`.
    pub fn name(self) -> &'static str {
        match self {
            LabelKind::Relabelled(_) => "relabelled",
            LabelKind::Compressed => "compressed",
            LabelKind::Weighted => "weighted",
            LabelKind::TwoBit(_) => "two-bit",
        }
    }

    /// The metric of its values.
    pub fn metric(self) -> Metric {
        match self {
            LabelKind::Relabelled(metric) | LabelKind::TwoBit(metric) => metric,
            LabelKind::Compressed => Metric::MultiTile,
            LabelKind::Weighted => Metric::Heavy,
        }
    }

    /// The greatest value of an entry, which also stands for all greater ones. A two-bit table that has greater
    /// ones is refused. A header has room for a histogram of no more than 502 values.
    pub fn greatest(self) -> u16 {
        match self {
            LabelKind::Relabelled(Metric::Heavy) | LabelKind::TwoBit(_) => 500,
            LabelKind::Compressed => 28,
            _ => 254,
        }
    }

    /// The bits of an entry.
    pub fn bits(self) -> u64 {
        match self {
            LabelKind::Relabelled(Metric::Heavy) => 16,
            LabelKind::Compressed => 4,
            LabelKind::TwoBit(_) => 2,
            _ => 8,
        }
    }

    /// The most cells of a board that has such tables.
    pub fn max_cells(self) -> usize {
        if matches!(self, LabelKind::TwoBit(_)) { MAX_CELLS } else { MAX_LABELLED_CELLS }
    }
}

/// A board's shape, the kind of table, and the labels of the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelKey {
    size: Size,
    kind: LabelKind,
    blank: usize,
    labels: Labels,
}

impl LabelKey {
    /// The key of a labelled goal, and the symmetry that takes the board into the table's frame.
    ///
    /// The tiles that a weighted table leaves out have the label 0. In the heavy metric a label is what a move costs. In
    /// the others, the key numbers the labels by their first tiles. `None` if no table has such a goal.
    pub fn new(
        size: Size,
        kind: LabelKind,
        blank: usize,
        labels: Labels,
    ) -> Option<(Self, Symmetry)> {
        let (cells, given) = (size.cells(), LabelKey { size, kind, blank, labels });
        let fits = |(cell, &label): (usize, &u8)| label < if cell < cells { 16 } else { 1 };
        if cells > kind.max_cells() || blank >= cells || !labels.iter().enumerate().all(fits) {
            return None;
        }
        let (counts, is_blank_free) = (given.counts(), labels[blank] != 0);
        let is_labelled = counts[0] == 1 && counts[usize::from(labels[blank])] > 0;
        let is_sound = match kind {
            LabelKind::Relabelled(_) => is_labelled,
            LabelKind::TwoBit(metric) => {
                is_labelled && metric != Metric::Heavy && given.pattern() != 0
            }
            _ if is_blank_free => false,
            LabelKind::Compressed => is_labelled && (size.rows(), size.columns()) == (4, 4),
            LabelKind::Weighted => counts[1..].iter().max() == Some(&1),
        };
        // The entries of a compressed table follow the rows, so it is never transposed.
        let turns = Symmetry::all().take(if kind == LabelKind::Compressed { 4 } else { 8 });
        let frames = turns.filter(|_| is_sound).map(|turn| (given.turned(turn), turn));
        let from_the_end =
            |key: &LabelKey| from_fn::<_, MAX_CELLS, _>(|back| key.labels[MAX_CELLS - 1 - back]);
        frames.min_by_key(|(key, _)| (key.size.columns(), key.blank, from_the_end(key)))
    }

    fn turned(self, turn: Symmetry) -> LabelKey {
        let (size, mut labels) = (self.size, [0; MAX_CELLS]);
        (0..size.cells()).for_each(|cell| labels[turn.cell(size, cell)] = self.labels[cell]);
        let key =
            LabelKey { size: turn.size(size), blank: turn.cell(size, self.blank), labels, ..self };
        if self.kind.metric() == Metric::Heavy {
            return key;
        }
        let mut met = vec![0];
        for label in (0..size.cells()).map(|cell| key.label(cell) as u8) {
            met.extend(Some(label).filter(|label| !met.contains(label)));
        }
        LabelKey {
            labels: labels.map(|label| met.iter().take_while(|&&it| it != label).count() as u8),
            ..key
        }
    }

    /// The compressed table for the transposed board. If the blank's goal is on the diagonal, it is this
    /// one, which then has the mirror images of the classes.
    pub fn for_columns(self) -> LabelKey {
        let other = self.turned(Symmetry::TRANSPOSITION);
        if other.blank == self.blank { self } else { other }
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

    /// The labels that it was made from, in its frame.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The labelled goal board, if it has at most 16 cells.
    pub fn goal(&self) -> u64 {
        packed((0..MAX_LABELLED_CELLS).map(|cell| self.label(cell)))
    }

    /// The label of what stands on a cell of the goal board, which is 0 for the blank.
    pub fn label(&self, cell: usize) -> usize {
        if cell == self.blank { 0 } else { self.labels[cell].into() }
    }

    /// The cells on which the blank may end. A tile on one of them then stands on the blank's goal cell.
    pub fn blank_ends(&self) -> u64 {
        let label = self.labels[self.blank];
        mask_of((0..self.size.cells()).filter(|&cell| label != 0 && self.labels[cell] == label))
            | 1 << self.blank
    }

    /// The goal cells of the tiles that its index tells apart. A two-bit table leaves out the label on whose cells the blank
    /// may end, or else the first of those with the most tiles.
    pub fn pattern(&self) -> u64 {
        let left_out = match (self.kind, self.labels[self.blank]) {
            (LabelKind::TwoBit(_), 0) => {
                (1..16).rev().max_by_key(|&label| self.counts()[label]).unwrap_or(0)
            }
            (LabelKind::TwoBit(_), label) => label.into(),
            _ => 0,
        };
        mask_of((0..self.size.cells()).filter(|&cell| ![0, left_out].contains(&self.label(cell))))
    }

    /// How many entries of a two-bit table stand for one state. They differ in the order of tiles that look alike.
    pub fn entries_of_state(&self) -> u64 {
        let (mut met, labels) =
            (Counts::default(), cells_of(self.pattern()).map(|cell| self.label(cell)));
        labels.fold(1, |orders: u64, label| {
            met[label] += 1;
            orders.saturating_mul(met[label].into())
        })
    }

    /// How many cells have each label.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        (0..self.size.cells()).for_each(|cell| counts[self.label(cell)] += 1);
        counts
    }

    /// A zero-aware table with the same index as this weighted or two-bit one.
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
            LabelKind::TwoBit(_) => {
                let (orders, rows) = self.orders_and_rows();
                orders.saturating_mul(rows.next_multiple_of(4))
            }
        }
    }

    /// The orders of a pattern's tiles, and the pairs of a set of their cells and a cell for the blank.
    pub fn orders_and_rows(&self) -> (u64, u64) {
        let key = self.zero_aware();
        let TableSize { masks, orders, .. } = TableSize::of(&key);
        (orders, masks * (self.size.cells() - key.tiles()) as u64)
    }

    /// Whether its entries can be numbered with 32 bits, as the indexes do.
    pub fn has_index(&self) -> bool {
        let has_orders =
            !matches!(self.kind, LabelKind::TwoBit(_)) || self.zero_aware().tiles() <= MAX_TILES;
        has_orders && self.entries() <= u32::MAX.into()
    }

    /// The length of its payload.
    pub fn payload_bytes(&self) -> u64 {
        self.entries().saturating_mul(self.kind.bits()) / 8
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
