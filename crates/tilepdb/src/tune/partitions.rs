//! The partitions that fit a budget: where a search starts, and its steps.
//!
//! Invariant: the patterns of a partition hold every tile once, and a partition and its mirror image, which
//! are the same heuristic once reflected, are written alike.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use tilepdb_builder::{Cost, cost};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Symmetry};
use tilepdb_table::grid::{Grid, cells_of};
use tilepdb_table::{Kind, MAX_TILES, Subject, TableKey};

/// The lists of pattern sizes from which a search starts.
const MOST_SHAPES: usize = 5;
/// The random tilings of which the most compact is kept.
const TILINGS: usize = 40;

/// The goal cells of each pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Patterns(pub Vec<u64>);

impl Patterns {
    /// The pairs of tiles that share a pattern, each twice, and the tiles. It grows with strength.
    pub fn pairs(&self) -> u32 {
        self.0.iter().map(|pattern| pattern.count_ones().pow(2)).sum()
    }
}

pub struct Space {
    grid: Grid,
    blank: usize,
    /// The most bytes of files.
    budget: u64,
    /// The most memory for building one table, and for holding those of a partition.
    memory: u64,
    /// By number of tiles, which is all that a table's cost depends on.
    costs: HashMap<usize, Cost>,
}

impl Space {
    /// The board must have tables: at most 36 cells.
    pub fn new(goal: &Board, budget: u64, memory: u64) -> Space {
        let (grid, blank) = (Grid::new(goal.size()), goal.blank());
        let mut space = Space { grid, blank, budget, memory, costs: HashMap::new() };
        let mut pattern = 0;
        for (count, cell) in (1..=MAX_TILES).zip(cells_of(space.tiles())) {
            pattern |= 1 << cell;
            let Some(cost) = space.key(pattern).map(Subject::Table).map(cost) else { break };
            if cost.file_bytes > budget || cost.memory_bytes > memory {
                break;
            }
            space.costs.insert(count, cost);
        }
        space
    }

    fn tiles(&self) -> u64 {
        self.grid.all() & !(1 << self.blank)
    }

    fn key(&self, pattern: u64) -> Option<TableKey> {
        TableKey::new(self.grid.size(), self.blank, pattern, Kind::ZeroAware).map(|found| found.0)
    }

    fn affords(&self, mut tables: impl Iterator<Item = usize>) -> bool {
        let bytes = tables.try_fold(0, |sum, tiles| Some(sum + self.costs.get(&tiles)?.file_bytes));
        bytes.is_some_and(|bytes| bytes <= self.budget.min(self.memory))
    }

    /// Whether its tables are within the budget. Patterns that mirror each other share one.
    pub fn fits(&self, patterns: &Patterns) -> bool {
        let keys = BTreeSet::from_iter(patterns.0.iter().filter_map(|&pattern| self.key(pattern)));
        self.affords(keys.iter().map(TableKey::tiles))
    }

    pub fn canonical(&self, patterns: Vec<u64>) -> Patterns {
        let size = self.grid.size();
        let sorted = |mut patterns: Vec<u64>| {
            patterns.retain(|&pattern| pattern != 0);
            patterns.sort_unstable_by_key(|&pattern| (Reverse(pattern.count_ones()), pattern));
            Patterns(patterns)
        };
        let mirrored = Symmetry::reflection_fixing(size, self.blank)
            .map(|mirror| sorted(patterns.iter().map(|&p| mirror.mask(size, p)).collect()));
        mirrored.into_iter().fold(sorted(patterns), Patterns::min)
    }

    /// The pattern sizes worth starting from: the fewest patterns that fit, from the most uneven
    /// to the most even. Empty if nothing fits.
    pub fn shapes(&self) -> Vec<Vec<usize>> {
        let tiles = self.tiles().count_ones() as usize;
        let even = |parts: usize| Vec::from_iter((0..parts).map(|part| (tiles + part) / parts));
        let Some(even) = (1..=tiles).map(even).find(|shape| self.affords(shape.iter().copied()))
        else {
            return Vec::new();
        };
        let (mut shapes, mut next) = (vec![even], 0);
        while let Some(shape) = shapes.get(next).cloned() {
            for (from, to) in (0..shape.len()).flat_map(|to| (0..to).map(move |from| (from, to))) {
                let mut uneven = shape.clone();
                (uneven[from], uneven[to]) = (uneven[from] - 1, uneven[to] + 1);
                uneven.sort_unstable();
                if self.affords(uneven.iter().copied()) && !shapes.contains(&uneven) {
                    shapes.push(uneven);
                }
            }
            next += 1;
        }
        shapes.sort_by_key(|shape| Reverse(shape.iter().map(|tiles| tiles * tiles).sum::<usize>()));
        shapes.drain((MOST_SHAPES - 1).min(shapes.len() - 1)..shapes.len() - 1);
        shapes
    }

    /// The sides that cells of `set` share with cells of `other`.
    fn contact(&self, set: u64, other: u64) -> u32 {
        self.grid.beside(set).iter().map(|beside| (beside & other).count_ones()).sum()
    }

    /// A compact tiling with patterns of these sizes.
    pub fn tiling(&self, shape: &[usize], rng: &mut Rng) -> Patterns {
        let mut grow = || {
            let (mut free, mut patterns) = (self.tiles(), Vec::new());
            for &tiles in shape.iter().rev() {
                let mut pattern = 0;
                for _ in 0..tiles {
                    // Snug against the pattern, and in a corner of what is left, with some noise.
                    let snugness = |&cell: &usize| {
                        let [own, open] = [pattern, free].map(|set| self.contact(1 << cell, set));
                        (own > 0, 2 * own as usize + 4 - open as usize + rng.below(4))
                    };
                    let cell = cells_of(free).max_by_key(snugness).map_or(0, |cell| 1 << cell);
                    (pattern, free) = (pattern | cell, free & !cell);
                }
                patterns.push(pattern);
            }
            patterns
        };
        let compactness = |all: &Vec<u64>| all.iter().map(|&p| self.contact(p, p)).sum::<u32>();
        self.canonical((0..TILINGS).map(|_| grow()).max_by_key(compactness).unwrap_or_default())
    }

    /// Moves a tile to a pattern beside it, and half the time moves one back. It may not fit.
    pub fn step(&self, patterns: &Patterns, rng: &mut Rng) -> Patterns {
        let mut patterns = patterns.0.clone();
        let (from, to) = (rng.below(patterns.len()), rng.below(patterns.len()));
        for (from, to) in [(from, to), (to, from)].into_iter().take(1 + rng.below(2)) {
            // The blank's cell joins what lies around it.
            let reach = patterns[to] | u64::from(rng.below(4) == 0) << self.blank;
            let touching = cells_of(patterns[from]).filter(|&c| self.contact(1 << c, reach) > 0);
            let touching = Vec::from_iter(touching);
            if !touching.is_empty() {
                let tile = 1 << touching[rng.below(touching.len())];
                patterns[from] ^= tile;
                patterns[to] ^= tile;
            }
        }
        self.canonical(patterns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tilepdb_puzzle::Goal;

    #[test]
    fn every_start_fits_and_every_step_keeps_each_tile_once() {
        for (size, goal) in [("4x4", Goal::Last), ("3x5", Goal::Snail), ("6x6", Goal::First)] {
            let goal = goal.board(size.parse().unwrap()).unwrap();
            let (space, mut rng) = (Space::new(&goal, 4_000_000, u64::MAX), Rng::new(1, 0));
            assert!(!space.shapes().is_empty());
            for shape in space.shapes() {
                let mut patterns = space.tiling(&shape, &mut rng);
                assert!(space.fits(&patterns), "{shape:?}");
                for _ in 0..200 {
                    let mut cells = Vec::from_iter(patterns.0.iter().flat_map(|&p| cells_of(p)));
                    cells.sort_unstable();
                    assert!(cells.into_iter().eq(cells_of(space.tiles())), "{patterns:?}");
                    patterns = space.step(&patterns, &mut rng);
                }
            }
        }
    }
}
