//! The verifier's breadth-first search, which moves the entries of its frontier one at a time.

use super::ranks::{SlotChange, factorial};
use crate::{BuildControl, Result};
use rayon::prelude::*;
use std::collections::HashMap;
use tilepdb_puzzle::{Move, Size, distance, neighbour};
use tilepdb_table::TableKey;
use tilepdb_table::grid::cells_of;

/// A set of occupied cells, and the regions of the others.
pub(super) struct Set {
    pub(super) cells: u64,
    pub(super) regions: Vec<Region>,
}

/// A region for the blank, or one cell of it. Its three sets of orders have one bit for each rank.
pub(super) struct Region {
    pub(super) cells: u64,
    pub(super) seen: Vec<u64>,
    /// Those first reached by the last level on this side.
    pub(super) frontier: Vec<u64>,
    /// Those whose depth has bit 1 set.
    pub(super) marked: Vec<u64>,
    frontier_len: u64,
    arrivals: Vec<Arrival>,
}

/// A move that ends in a region: where it starts on the other side, and the tile's two slots.
struct Arrival {
    set: u32,
    region: u8,
    slots: [u8; 2],
    /// Whether the tile is one of the pattern's.
    is_own: bool,
}

/// The sets on the goal's side are an even number of moves from it, and the others odd.
pub(super) struct Search {
    sides: [Vec<Set>; 2],
    changes: HashMap<[u8; 2], SlotChange>,
    depth: usize,
    key: TableKey,
    is_by_cell: bool,
}

/// Which moves a level makes.
#[derive(Clone, Copy)]
enum Rule {
    /// All. If it says so, the new entries are marked.
    Any { mark: bool },
    /// Those of other tiles, and those of the pattern's that raise the zero-aware depth to one of this parity.
    Uphill { to_odd: bool },
}

/// The parity of the moves that take the tiles on one set of cells to another.
fn parity(size: Size, from: u64, to: u64) -> usize {
    cells_of(from ^ to).map(|cell| distance(size, 0, cell)).sum::<usize>() % 2
}

impl Search {
    /// The search by region, at depth 0.
    pub(super) fn new(key: &TableKey) -> Search {
        let (size, tiles) = (key.size(), key.tiles());
        let mut sides = [Vec::new(), Vec::new()];
        subsets(size.cells(), tiles, 0, &mut |cells| {
            let regions = regions(size, cells, factorial(tiles).div_ceil(64));
            sides[parity(size, cells, key.pattern())].push(Set { cells, regions });
        });
        Search::start(key, sides, false)
    }

    /// Given a finished search by region, the search that counts the moves of all tiles, and in which those of the
    /// pattern move no more than they must. Each cell is a region, whose side is its colour.
    pub(super) fn by_cell(self) -> Search {
        let (key, mut sides) = (&self.key, [Vec::new(), Vec::new()]);
        let mut sets = Vec::from_iter(self.sides.into_iter().flatten());
        sets.sort_unstable_by_key(|set| set.cells);
        for Set { cells, regions } in sets {
            let mut by_side = [Vec::new(), Vec::new()];
            for region in regions {
                for cell in cells_of(region.cells) {
                    let side = parity(key.size(), 1 << cell, 1 << key.blank());
                    by_side[side].push(Region::new(1 << cell, region.marked.clone()));
                }
            }
            sides
                .iter_mut()
                .zip(by_side)
                .for_each(|(side, regions)| side.push(Set { cells, regions }));
        }
        Search::start(key, sides, true)
    }

    fn start(key: &TableKey, mut sides: [Vec<Set>; 2], is_by_cell: bool) -> Search {
        let (size, tiles) = (key.size(), key.tiles());
        for side in 0..2 {
            let (own, other) = split(&mut sides, side);
            own.par_iter_mut().for_each(|Set { cells, regions }| {
                regions
                    .iter_mut()
                    .for_each(|r| r.arrivals = arrivals(size, *cells, r.cells, other));
            });
        }
        let mut changes = HashMap::new();
        for arrival in sides.iter().flatten().flat_map(|set| &set.regions).flat_map(|r| &r.arrivals)
        {
            let [from, to] = arrival.slots.map(usize::from);
            if from != to {
                changes.entry(arrival.slots).or_insert_with(|| SlotChange::new(tiles, from, to));
            }
        }
        // The labels are in order at home, which is rank 0.
        let (set, region) = locate(&sides[0], key.pattern(), key.blank());
        let home = &mut sides[0][set].regions[region];
        (home.seen[0], home.frontier[0], home.frontier_len) = (1, 1, 1);
        Search { sides, changes, depth: 0, key: *key, is_by_cell }
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    /// The sets whose frontiers are at the current depth.
    pub(super) fn frontier(&self) -> &[Set] {
        &self.sides[self.depth % 2]
    }

    /// The number of entries at the current depth.
    pub(super) fn frontier_len(&self) -> u64 {
        self.frontier().iter().flat_map(|set| &set.regions).map(|region| region.frontier_len).sum()
    }

    pub(super) fn sets(&self) -> impl Iterator<Item = &Set> {
        self.sides.iter().flatten()
    }

    pub(super) fn advance(&mut self, control: BuildControl) -> Result<()> {
        self.depth += 1;
        let (own, other) = split(&mut self.sides, self.depth % 2);
        own.par_iter_mut().try_for_each(|set| {
            let to_odd = parity(self.key.size(), set.cells, self.key.pattern()) == 1;
            let rule = match self.is_by_cell {
                true => Rule::Uphill { to_odd },
                false => Rule::Any { mark: self.depth & 2 != 0 },
            };
            set.regions.iter_mut().for_each(|region| region.advance(other, &self.changes, rule));
            control.check()
        })
    }
}

impl Region {
    fn new(cells: u64, marked: Vec<u64>) -> Region {
        let [seen, frontier] = [(); 2].map(|()| vec![0; marked.len()]);
        Region { cells, seen, frontier, marked, frontier_len: 0, arrivals: Vec::new() }
    }

    pub(super) fn has_frontier(&self) -> bool {
        self.frontier_len > 0
    }

    fn advance(&mut self, other: &[Set], changes: &HashMap<[u8; 2], SlotChange>, rule: Rule) {
        if std::mem::take(&mut self.frontier_len) > 0 {
            self.frontier.fill(0);
        }
        let mut any = false;
        for arrival in &self.arrivals {
            let from = &other[arrival.set as usize].regions[usize::from(arrival.region)];
            if from.frontier_len == 0 {
                continue;
            }
            any = true;
            let add = |from: &[u64], into: &mut [u64]| match changes.get(&arrival.slots) {
                None => into.iter_mut().zip(from).for_each(|(into, from)| *into |= from),
                Some(change) => change.apply(from, into),
            };
            let (Rule::Uphill { to_odd }, true) = (rule, arrival.is_own) else {
                add(&from.frontier, &mut self.frontier);
                continue;
            };
            // The entries with and without the mark, which is bit 1 of the depth, are moved separately. An odd depth has the mark of the one below it.
            for was_marked in [false, true] {
                let with_mark = |marks: u64, is_set: bool| if is_set { marks } else { !marks };
                let part = from.frontier.iter().zip(&from.marked);
                let part =
                    Vec::from_iter(part.map(|(bits, &marks)| bits & with_mark(marks, was_marked)));
                let mut moved = vec![0; part.len()];
                add(&part, &mut moved);
                for ((into, moved), &marks) in self.frontier.iter_mut().zip(moved).zip(&self.marked)
                {
                    *into |= moved & with_mark(marks, was_marked == to_odd);
                }
            }
        }
        let mark = matches!(rule, Rule::Any { mark: true });
        if any {
            for ((new, seen), marked) in
                self.frontier.iter_mut().zip(&mut self.seen).zip(&mut self.marked)
            {
                *new &= !*seen;
                *seen |= *new;
                *marked |= if mark { *new } else { 0 };
                self.frontier_len += u64::from(new.count_ones());
            }
        }
    }
}

fn split(sides: &mut [Vec<Set>; 2], side: usize) -> (&mut [Set], &[Set]) {
    let [even, odd] = sides;
    if side == 0 { (even, odd) } else { (odd, even) }
}

/// Visits `chosen` with each set of `count` cells below `limit`, in rising order.
fn subsets(limit: usize, count: usize, chosen: u64, visit: &mut impl FnMut(u64)) {
    match count {
        0 => visit(chosen),
        _ => (count - 1..limit).for_each(|top| subsets(top, count - 1, chosen | 1 << top, visit)),
    }
}

fn neighbours(size: Size, cell: usize) -> impl Iterator<Item = usize> {
    Move::ALL.into_iter().filter_map(move |step| neighbour(size, cell, step))
}

fn regions(size: Size, occupied: u64, words: usize) -> Vec<Region> {
    let (mut taken, mut regions) = (occupied, Vec::with_capacity(1));
    for first in 0..size.cells() {
        let (before, mut waiting) = (taken, 1u64 << first & !taken);
        while let Some(cell) = cells_of(waiting).next() {
            taken |= 1 << cell;
            waiting = neighbours(size, cell).fold(waiting, |set, next| set | 1 << next) & !taken;
        }
        if taken != before {
            regions.push(Region::new(taken ^ before, vec![0; words]));
        }
    }
    regions
}

/// The set of these cells among those of its side, and its region that holds `blank`.
fn locate(side: &[Set], cells: u64, blank: usize) -> (usize, usize) {
    let set = side.partition_point(|set| set.cells < cells);
    (set, side[set].regions.iter().take_while(|region| region.cells >> blank & 1 == 0).count())
}

/// A move leaves the blank on the cell that the tile came from, beside the cell that it went to.
fn arrivals(size: Size, occupied: u64, region: u64, other: &[Set]) -> Vec<Arrival> {
    let moves = cells_of(region).flat_map(|from| neighbours(size, from).map(move |to| (from, to)));
    let arrivals = moves.filter(|(_, to)| region >> to & 1 == 0).map(|(from, to)| {
        let is_own = occupied >> to & 1 == 1;
        let before = if is_own { occupied & !(1 << to) | 1 << from } else { occupied };
        let (set, region) = locate(other, before, to);
        let slot = |set, cell| cells_of(set).take_while(|&other| other < cell).count() as u8;
        let slots = if is_own { [slot(before, from), slot(occupied, to)] } else { [0; 2] };
        Arrival { set: set as u32, region: region as u8, slots, is_own }
    });
    arrivals.collect()
}
