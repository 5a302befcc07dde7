//! A heuristic once its names are resolved for one goal: the largest of some terms.

use std::array::from_fn;
use tilepdb_puzzle::{Costs, Metric, Size, Symmetry};
use tilepdb_table::grid::cells_of;
use tilepdb_table::labelled::{LabelKey, LabelKind};
use tilepdb_table::{Kind, MAX_CELLS};

/// One admissible estimate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// One of the heuristics that need no stored table, by name.
    Named(&'static str),
    /// Disjoint additive pattern tables.
    Partition(Partition),
    /// The same in the heavy metric.
    Heavy(Partition),
    /// A relabelled, two-bit or compressed table.
    Classes(Classes),
}

impl Term {
    /// Zero-aware patterns, without dual look-ups.
    pub(crate) fn zero_aware(patterns: Vec<u64>, reflect: bool) -> Term {
        Term::Partition(Partition { patterns, kind: Kind::ZeroAware, reflect, dual: false })
    }

    /// The partition, if it is one.
    pub fn partition(&self) -> Option<&Partition> {
        match self {
            Term::Partition(partition) => Some(partition),
            _ => None,
        }
    }

    /// Whether it is a partition without dual look-ups.
    pub(crate) fn is_regular_lookup(&self) -> bool {
        self.partition().is_some_and(|partition| !partition.dual)
    }

    /// Its partition of the heavy metric, if it is one.
    pub fn heavy(&self) -> Option<&Partition> {
        if let Term::Heavy(partition) = self { Some(partition) } else { None }
    }
}

/// Disjoint patterns. A tile in none of them counts its Manhattan distance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partition {
    /// The goal cells of each pattern; the blank's is in none.
    pub patterns: Vec<u64>,
    /// The kind of all its tables.
    pub kind: Kind,
    /// Also look up the mirror image, where a mirror keeps the blank's goal cell.
    pub reflect: bool,
    /// Also look up the inverse permutation.
    pub dual: bool,
}

impl Partition {
    /// The patterns of each *view*: as given, then mirrored if that is asked for, sound and new.
    ///
    /// Looking up the mirrored board is the same as looking up the board under mirrored patterns,
    /// and those have the same tables.
    pub fn views(&self, size: Size, blank_home: usize) -> Vec<Vec<u64>> {
        let mirror = Symmetry::reflection_fixing(size, blank_home).filter(|_| self.reflect);
        let mirrored = mirror
            .map(|mirror| Vec::from_iter(self.patterns.iter().map(|&p| mirror.mask(size, p))))
            .filter(|mirrored| mirrored.iter().any(|pattern| !self.patterns.contains(pattern)));
        [self.patterns.clone()].into_iter().chain(mirrored).collect()
    }
}

/// A table, and each cell of the user's board in its frame.
type Framed = (LabelKey, [usize; MAX_CELLS]);

/// The table of a goal in which each of some sets of goal cells has its label.
fn framed(
    (size, blank_home): (Size, usize),
    kind: LabelKind,
    sets: impl Iterator<Item = (u64, u32)>,
) -> Framed {
    let mut labels = [0; MAX_CELLS];
    sets.for_each(|(set, label)| cells_of(set).for_each(|cell| labels[cell] = label as u8));
    let (key, turn) = LabelKey::new(size, kind, blank_home, labels)
        .expect("a plan has only labellings that suit its size");
    (key, from_fn(|cell| turn.cell(size, cell % size.cells())))
}

/// The weighted table of the pattern with these goal cells.
pub(super) fn weighted_key(size: Size, blank_home: usize, costs: &Costs, pattern: u64) -> Framed {
    framed(
        (size, blank_home),
        LabelKind::Weighted,
        cells_of(pattern).map(|cell| (1 << cell, costs.weight(cell))),
    )
}

/// How a table of classes is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// As a relabelled table.
    Plain,
    /// As a compressed one.
    Compressed,
    /// As a two-bit one.
    TwoBit,
}

impl Storage {
    /// What follows the classes in the name of a heuristic.
    pub(super) fn modifier(self) -> &'static str {
        ["", ":compressed", ":two-bit"][self as usize]
    }

    pub(super) fn kind(self, metric: Metric) -> LabelKind {
        [LabelKind::Relabelled(metric), LabelKind::Compressed, LabelKind::TwoBit(metric)]
            [self as usize]
    }
}

/// Classes of tiles that look alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Classes {
    /// The goal cells of each class. Every tile is in one. The blank is in one if it may end on that class's cells.
    pub classes: Vec<u64>,
    /// In the heavy metric, a move costs the lowest number of its tile's class.
    pub costs: Costs,
    /// How its tables are stored.
    pub storage: Storage,
    /// Also look up the mirror image, where a mirror keeps the blank's goal cell.
    pub reflect: bool,
}

impl Classes {
    /// One or two tables. A compressed one has one for the rows, and then one for the columns.
    pub(super) fn views(&self, size: Size, blank_home: usize) -> Vec<Framed> {
        let metric = self.costs.metric();
        let label = |(&class, number): (&u64, u32)| {
            let weights = cells_of(class & !(1 << blank_home)).map(|home| self.costs.weight(home));
            (class, weights.min().filter(|_| metric == Metric::Heavy).unwrap_or(number))
        };
        let view = |classes: &Vec<u64>| {
            framed(
                (size, blank_home),
                self.storage.kind(metric),
                classes.iter().zip(1..).map(label),
            )
        };
        if self.storage == Storage::Compressed {
            let (key, frame) = view(&self.classes);
            return vec![(key, frame), (key.for_columns(), frame.map(|it| it % 4 * 4 + it / 4))];
        }
        let (patterns, reflect) = (self.classes.clone(), self.reflect);
        let partition = Partition { patterns, kind: Kind::Classic, reflect, dual: false };
        partition.views(size, blank_home).iter().map(view).collect()
    }
}
