//! A heuristic once its names are resolved for one goal: the largest of some terms.

use std::array::from_fn;
use tilepdb_puzzle::{Costs, Metric, Size, Symmetry};
use tilepdb_table::Kind;
use tilepdb_table::grid::cells_of;
use tilepdb_table::labelled::{LabelKey, LabelKind};

/// One admissible estimate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// One of the heuristics that need no stored table, by name.
    Named(&'static str),
    /// Disjoint additive pattern tables.
    Partition(Partition),
    /// The same in the heavy metric.
    Heavy(Partition),
    /// A relabelled or a compressed table.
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
type Framed = (LabelKey, [usize; 16]);

/// The table of a goal in which the tiles of each set of goal cells have the label that `label` gives the set.
fn framed(
    (size, blank_home): (Size, usize),
    kind: LabelKind,
    sets: &[u64],
    label: impl Fn(usize, u64) -> u32,
) -> Framed {
    let labelled = sets.iter().enumerate().flat_map(|(number, &set)| {
        let label = u64::from(label(number, set));
        cells_of(set).map(move |cell| label << (4 * cell))
    });
    let (key, turn) = LabelKey::new(size, kind, blank_home, labelled.sum())
        .expect("a plan has only labellings that suit its size");
    (key, from_fn(|cell| turn.cell(size, cell % size.cells())))
}

/// The weighted table of the pattern with these goal cells.
pub(super) fn weighted_key(size: Size, blank_home: usize, costs: &Costs, pattern: u64) -> Framed {
    let tiles = Vec::from_iter(cells_of(pattern).map(|cell| 1 << cell));
    let weight = |_, tile: u64| costs.weight(tile.ilog2() as usize);
    framed((size, blank_home), LabelKind::Weighted, &tiles, weight)
}

/// Classes of tiles that look alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Classes {
    /// The goal cells of each class. Every tile is in one.
    pub classes: Vec<u64>,
    /// In the heavy metric, a move costs the lowest number of its tile's class.
    pub costs: Costs,
    /// Whether the table is a compressed one.
    pub compressed: bool,
    /// Also look up the mirror image, where a mirror keeps the blank's goal cell.
    pub reflect: bool,
}

impl Classes {
    /// One or two tables. A compressed one has one for the rows, and then one for the columns.
    pub(super) fn views(&self, size: Size, blank_home: usize) -> Vec<Framed> {
        let metric = self.costs.metric();
        let label = |number: usize, class: u64| match metric {
            Metric::Heavy => cells_of(class).map(|home| self.costs.weight(home)).min().unwrap_or(1),
            _ => number as u32 + 1,
        };
        if self.compressed {
            let (key, frame) =
                framed((size, blank_home), LabelKind::Compressed, &self.classes, label);
            return vec![(key, frame), (key.for_columns(), frame.map(|it| it % 4 * 4 + it / 4))];
        }
        let (patterns, reflect) = (self.classes.clone(), self.reflect);
        let views = Partition { patterns, kind: Kind::Classic, reflect, dual: false }
            .views(size, blank_home);
        let kind = LabelKind::Relabelled(metric);
        views.iter().map(|classes| framed((size, blank_home), kind, classes, label)).collect()
    }
}
