//! Finding the redundant paths of the blank, by playing every short path on a board
//! so large that none reaches its edge.
//!
//! A hash of a path's effect only proposes an earlier path to compare it with. The effects
//! themselves decide, so a collision costs time and never forbids a path.

use super::MAX_AUTOMATON_DEPTH;
use std::ops::Range;
use tilepdb_puzzle::Size;

/// Moves packed two bits each, the last lowest, below a leading one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Path(u32);

impl Path {
    const EMPTY: Path = Path(1);

    fn then(self, step: usize) -> Path {
        Path(self.0 << 2 | step as u32)
    }

    /// The moves from first to last, as `Move as usize`.
    pub(super) fn steps(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.ilog2() / 2).rev().map(move |place| (self.0 >> (2 * place) & 3) as usize)
    }
}

const SIDE: usize = 2 * MAX_AUTOMATON_DEPTH + 2;
const CENTRE: usize = MAX_AUTOMATON_DEPTH * (SIDE + 1);
const OFFSETS: [isize; 4] = [-(SIDE as isize), SIDE as isize, -1, 1];

/// The rows and the columns that a path visits, as sets.
#[derive(Clone, Copy)]
struct Extent(u32, u32);

impl Extent {
    fn with(self, cell: usize) -> Extent {
        Extent(self.0 | 1 << (cell / SIDE), self.1 | 1 << (cell % SIDE))
    }

    fn fits(self, size: Size) -> bool {
        self.0.count_ones() as usize <= size.rows()
            && self.1.count_ones() as usize <= size.columns()
    }

    fn contains(self, other: Extent) -> bool {
        other.0 & !self.0 == 0 && other.1 & !self.1 == 0
    }
}

/// A board too wide for any path to leave. Between uses every tile is on its own cell.
struct Field<H> {
    tiles: Vec<u16>,
    hash: H,
}

/// Where a path has got to. The hash is the exclusive or of a number for each tile and its cell, relative to the start.
#[derive(Clone, Copy)]
struct End {
    blank: usize,
    extent: Extent,
    hash: u64,
}

impl<H: Fn(u64) -> u64> Field<H> {
    /// The end of one more move, without making it.
    fn peek(&self, end: End, step: usize) -> End {
        let blank = end.blank.wrapping_add_signed(OFFSETS[step]);
        let on = |cell: usize| (self.hash)(u64::from(self.tiles[blank]) << 16 | cell as u64);
        End { blank, extent: end.extent.with(blank), hash: end.hash ^ on(blank) ^ on(end.blank) }
    }

    /// Lets `look` see the field after `path`.
    fn after<T>(&mut self, path: Path, look: impl FnOnce(&Self, End) -> T) -> T {
        let mut end = End { blank: CENTRE, extent: Extent(0, 0).with(CENTRE), hash: 0 };
        for step in path.steps() {
            let next = self.peek(end, step);
            self.tiles.swap(end.blank, next.blank);
            end = next;
        }
        let seen = look(self, end);
        cells(path).for_each(|cell| self.tiles[cell] = cell as u16);
        seen
    }

    /// Whether `earlier` stays within the extent of `path` and leaves every tile where it does.
    fn replaces(&mut self, earlier: Path, path: Path) -> bool {
        let mut outcome = |played| {
            self.after(played, |field, end| {
                let touched = cells(earlier).chain(cells(path));
                (Vec::from_iter(touched.map(|cell| field.tiles[cell])), end.extent)
            })
        };
        let (earlier, path) = (outcome(earlier), outcome(path));
        earlier.0 == path.0 && path.1.contains(earlier.1)
    }
}

/// Whether `earlier` moves no tile more often than `path` does.
fn is_no_heavier(earlier: Path, path: Path) -> bool {
    let moved_tiles = |path: Path| {
        let (cells, mut moved) = (Vec::from_iter(cells(path)), Vec::new());
        for (step, cell) in cells.iter().enumerate().skip(1) {
            // The tile came to this cell when the blank last left it, or else has stood there all along.
            let left = cells[..step].iter().rposition(|earlier| earlier == cell);
            moved.push(left.map_or(*cell, |left| moved[left]));
        }
        moved
    };
    let (fewer, more) = (moved_tiles(earlier), moved_tiles(path));
    let times = |moved: &[usize], tile| moved.iter().filter(|&it| it == tile).count();
    fewer.iter().all(|tile| times(&fewer, tile) <= times(&more, tile))
}

fn cells(path: Path) -> impl Iterator<Item = usize> {
    let visited = path.steps().scan(CENTRE, |cell, step| {
        *cell = cell.wrapping_add_signed(OFFSETS[step]);
        Some(*cell)
    });
    [CENTRE].into_iter().chain(visited)
}

/// The finaliser of SplitMix64.
pub(super) fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A path that is kept, in a tree of them all.
struct Node {
    path: Path,
    /// The node of the path without its first move.
    suffix: u32,
    /// The first of its children, which follow each other.
    children: u32,
    /// The set of moves that lead to a child.
    steps: u8,
}

impl Node {
    fn child(&self, step: usize) -> Option<u32> {
        let before = (self.steps & ((1 << step) - 1)).count_ones();
        (self.steps >> step & 1 == 1).then_some(self.children + before)
    }
}

/// The kept paths by 32 bits of their hash: open addressing, with 0 for a free slot.
struct ByHash(Vec<(u32, Path)>);

impl ByHash {
    fn make_room(&mut self, paths: usize) {
        let room = (paths + paths / 2).next_power_of_two();
        if room > self.0.len() {
            let old = std::mem::replace(&mut self.0, vec![(0, Path(0)); room]);
            for (hash, path) in old.into_iter().filter(|slot| slot.1 != Path(0)) {
                self.insert_unless(hash, path, |_| false);
            }
        }
    }

    /// Inserts a path unless `found` accepts one with the same hash; returns whether it did.
    fn insert_unless(
        &mut self,
        hash: u32,
        path: Path,
        mut found: impl FnMut(Path) -> bool,
    ) -> bool {
        let mut slot = ((u64::from(hash) * self.0.len() as u64) >> 32) as usize;
        while self.0[slot].1 != Path(0) {
            if self.0[slot].0 == hash && found(self.0[slot].1) {
                return false;
            }
            slot = (slot + 1) & (self.0.len() - 1);
        }
        self.0[slot] = (hash, path);
        true
    }
}

/// The redundant paths of up to `depth` moves that fit the board and contain no other, in order. With
/// `by_tile`, a path is replaced only by one that is no heavier, whatever the tiles weigh.
pub(super) fn redundant(
    size: Size,
    depth: usize,
    by_tile: bool,
    hash: impl Fn(u64) -> u64,
) -> Vec<Path> {
    let mut field = Field { tiles: Vec::from_iter(0..(SIDE * SIDE) as u16), hash };
    let mut nodes = vec![Node { path: Path::EMPTY, suffix: 0, children: 0, steps: 0 }];
    let (mut known, mut redundant) = (ByHash(Vec::new()), Vec::new());
    known.make_room(8);
    known.insert_unless(0, Path::EMPTY, |_| false);
    let mut level = 0..1;
    for _ in 0..depth {
        let longer = extend(&mut field, &nodes, level.clone(), size);
        known.make_room(nodes.len() + longer.len());
        for Candidate { parent, suffix, path, hash } in longer {
            let replaces = |earlier| {
                (!by_tile || is_no_heavier(earlier, path)) && field.replaces(earlier, path)
            };
            if !known.insert_unless(hash, path, replaces) {
                redundant.push(path);
                continue;
            }
            let (number, parent) = (nodes.len() as u32, &mut nodes[parent as usize]);
            if parent.steps == 0 {
                parent.children = number;
            }
            parent.steps |= 1 << (path.0 & 3);
            nodes.push(Node { path, suffix, children: 0, steps: 0 });
        }
        level = level.end..nodes.len();
    }
    redundant
}

struct Candidate {
    parent: u32,
    suffix: u32,
    path: Path,
    hash: u32,
}

/// The paths one move longer that fit the board. Their longest prefix and their longest suffix
/// were both kept, so they contain no redundant path.
fn extend(
    field: &mut Field<impl Fn(u64) -> u64>,
    nodes: &[Node],
    level: Range<usize>,
    size: Size,
) -> Vec<Candidate> {
    let mut longer = Vec::with_capacity(3 * level.len() + 1);
    for (parent, node) in (level.start as u32..).zip(&nodes[level]) {
        field.after(node.path, |field, end| {
            for step in 0..4 {
                let suffix =
                    if parent == 0 { Some(0) } else { nodes[node.suffix as usize].child(step) };
                let End { extent, hash, .. } = field.peek(end, step);
                if let Some(suffix) = suffix.filter(|_| extent.fits(size)) {
                    let path = node.path.then(step);
                    longer.push(Candidate { parent, suffix, path, hash: hash as u32 });
                }
            }
        });
    }
    longer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collisions_change_nothing() {
        let size = Size::new(3, 4).unwrap();
        let paths = redundant(size, 7, false, mix);
        assert!(paths.len() > 4);
        assert_eq!(redundant(size, 7, false, |value| mix(value) & 0xc000_0000), paths);
    }
}
