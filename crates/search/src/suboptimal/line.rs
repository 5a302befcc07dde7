//! Puts the tiles of one outer line of a rectangle in place, and locks them there.
//!
//! The rectangle is at least three lines deep, so the blank can always get around the tile that it
//! is pushing. The last two tiles of a line cannot go in one after the other: they are brought into
//! the 3x2 *corner* at its end, where a small table finishes both in the fewest moves.

use crate::position::{ByCell, OwnedPosition};
use tilepdb_puzzle::Move;

/// A line of the board, turned so that it seems to be the top row.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The line's first cell.
    pub origin: isize,
    /// What a step into the rectangle adds to a cell.
    pub inward: isize,
    /// What a step along the line adds.
    pub onward: isize,
    pub length: usize,
}

impl Frame {
    fn cell(self, depth: usize, place: usize) -> usize {
        (self.origin + depth as isize * self.inward + place as isize * self.onward) as usize
    }
}

/// Where the two tiles and the blank are in the corner, whose cells are numbered row by row.
type CornerState = [usize; 3];

fn corner_moves([a, b, blank]: CornerState) -> impl Iterator<Item = CornerState> {
    let beside = [blank.wrapping_sub(2), blank + 2, blank ^ 1].into_iter().filter(|&cell| cell < 6);
    beside.map(move |to| [if a == to { blank } else { a }, if b == to { blank } else { b }, to])
}

/// By state, the moves that bring the two tiles to cells 0 and 1.
fn corner_distances() -> [[[u8; 6]; 6]; 6] {
    let mut distances = [[[u8::MAX; 6]; 6]; 6];
    let mut queue = std::collections::VecDeque::from_iter((2..6).map(|blank| ([0, 1, blank], 0)));
    while let Some((state @ [a, b, blank], distance)) = queue.pop_front() {
        if distances[a][b][blank] == u8::MAX {
            distances[a][b][blank] = distance;
            queue.extend(corner_moves(state).map(|next| (next, distance + 1)));
        }
    }
    distances
}

pub struct Placer<'a> {
    pub position: OwnedPosition<'a>,
    pub moves: Vec<Move>,
    /// By home, where that tile is.
    cells: ByCell<u16>,
    locked: ByCell<bool>,
    corner: [[[u8; 6]; 6]; 6],
    /// The blank's search for a route: the cells met, and the move that reached each.
    queue: Vec<usize>,
    reached_by: ByCell<Option<Move>>,
}

impl<'a> Placer<'a> {
    pub fn new(position: OwnedPosition<'a>) -> Placer<'a> {
        let size = position.geometry.size;
        let mut cells = ByCell::new(size, |_| 0);
        position.cells().for_each(|(cell, home)| cells[home] = cell as u16);
        let (locked, reached_by) = (ByCell::new(size, |_| false), ByCell::new(size, |_| None));
        let (moves, queue) = Default::default();
        Placer { position, moves, cells, locked, corner: corner_distances(), queue, reached_by }
    }

    pub fn place(&mut self, frame: Frame) {
        if frame.length == 1 {
            // In a single row the tiles are in order already, and only the blank can be in the way.
            let end = frame.cell(0, 0);
            self.route(|cell| cell != end);
            self.locked[end] = true;
            return;
        }
        for place in 0..frame.length - 2 {
            let home = frame.cell(0, place);
            self.push(home, home, |cell| cell == home);
            self.locked[home] = true;
        }
        self.finish([0, 1, 2, 3, 4, 5].map(|n| frame.cell(n / 2, frame.length - 2 + n % 2)));
    }

    /// Places the tiles whose homes are the corner's first two cells.
    fn finish(&mut self, corner: [usize; 6]) {
        let [a, b, ..] = corner;
        let inside = |cell| corner.contains(&cell);
        if [self.cell(a), self.cell(b)] != [a, b] {
            if ![self.cell(a), self.cell(b), self.position.blank].into_iter().all(inside) {
                // At the very end of the line the first tile is in nobody's way.
                self.push(a, b, |cell| cell == b);
                self.locked[b] = true;
                self.push(b, corner[3], inside);
                self.route_around(b, inside);
                self.locked[b] = false;
            }
            let number = |cell| corner.iter().take_while(|&&other| other != cell).count();
            let mut state = [self.cell(a), self.cell(b), self.position.blank].map(number);
            let table = self.corner;
            let distance = |[a, b, blank]: CornerState| table[a][b][blank];
            while let Some(next) = corner_moves(state).find(|&n| distance(n) < distance(state)) {
                self.route(|cell| cell == corner[next[2]]);
                state = next;
            }
        }
        (self.locked[a], self.locked[b]) = (true, true);
    }

    fn cell(&self, tile: usize) -> usize {
        self.cells[tile].into()
    }

    /// Pushes a tile toward `target` until it has `arrived`. Each step goes to whichever nearer
    /// cell the blank reaches first, which makes the cheap zigzag by itself.
    fn push(&mut self, tile: usize, target: usize, arrived: impl Fn(usize) -> bool) {
        let geometry = self.position.geometry;
        while let at = self.cell(tile)
            && !arrived(at)
        {
            let left = geometry.distance(at, target);
            let nearer =
                |cell| geometry.distance(cell, at) == 1 && geometry.distance(cell, target) < left;
            self.route_around(tile, nearer);
            self.route(|cell| cell == at);
        }
    }

    fn route_around(&mut self, tile: usize, wanted: impl Fn(usize) -> bool) {
        let at = self.cell(tile);
        self.locked[at] = true;
        self.route(wanted);
        self.locked[at] = false;
    }

    /// Takes the blank over unlocked cells, by a shortest way, to the nearest that is `wanted`.
    fn route(&mut self, wanted: impl Fn(usize) -> bool) {
        let (geometry, start) = (self.position.geometry, self.position.blank);
        self.queue.clear();
        self.queue.push(start);
        let mut done = 0;
        while !wanted(self.queue[done]) {
            let cell = self.queue[done];
            for step in geometry.moves(cell) {
                let next = geometry.beside(cell, step);
                if next != start && !self.locked[next] && self.reached_by[next].is_none() {
                    self.reached_by[next] = Some(step);
                    self.queue.push(next);
                }
            }
            done += 1;
        }
        let (mut cell, mut way) = (self.queue[done], Vec::new());
        while let Some(step) = self.reached_by[cell] {
            way.push(step);
            cell = geometry.beside(cell, step.opposite());
        }
        self.queue.iter().for_each(|&cell| self.reached_by[cell] = None);
        way.into_iter().rev().for_each(|step| self.slide(step));
    }

    /// Moves the blank to an unlocked cell beside it.
    pub fn slide(&mut self, step: Move) {
        let slide = self.position.slide(step);
        self.position.apply(slide);
        self.cells[slide.tile] = slide.to as u16;
        append(&mut self.moves, step);
    }
}

/// Adds a move to a path, or takes back the last one if this undoes it.
pub fn append(moves: &mut Vec<Move>, step: Move) {
    if moves.pop_if(|last| *last == step.opposite()).is_none() {
        moves.push(step);
    }
}
