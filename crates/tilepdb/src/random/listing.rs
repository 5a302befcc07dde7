//! The boards at each distance from a goal, by Dijkstra's algorithm, as far as they are needed. The builder's would first
//! settle every board, even for a distance of 3.

use crate::{Board, Metric, Move, Size};
use std::collections::BTreeMap;
use tilepdb_puzzle::step_cost;
use tilepdb_table::labelled::{MAX_LABELLED_CELLS, label_at, packed};

/// A board of a known size. Seeded boards depend on the order of [`Key::Small`].
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key {
    /// Four bits a cell, with the first cell lowest.
    Small(u64),
    Large(Box<[u32]>),
}

impl Key {
    pub fn of(board: &Board) -> Key {
        match board.size().cells() <= MAX_LABELLED_CELLS {
            true => Key::Small(packed(board.tiles().iter().map(|&tile| tile as usize))),
            false => Key::Large(board.tiles().into()),
        }
    }

    pub fn board(&self, size: Size) -> Board {
        let tiles = match self {
            &Key::Small(tiles) => {
                Vec::from_iter((0..size.cells()).map(|cell| label_at(tiles, cell) as u32))
            }
            Key::Large(tiles) => tiles.to_vec(),
        };
        Board::new(size, tiles).expect("a key is made from a board")
    }
}

pub(super) struct Listing {
    size: Size,
    metric: Metric,
    /// Each is sorted. In the heavy metric some are empty.
    pub layers: Vec<Vec<Key>>,
    /// By distance, the boards that a move from some layer leads to.
    reached: BTreeMap<usize, Vec<Key>>,
    boards: usize,
}

impl Listing {
    pub fn new(goal: &Board, metric: Metric) -> Listing {
        let reached = BTreeMap::from([(0, vec![Key::of(goal)])]);
        Listing { size: goal.size(), metric, layers: Vec::new(), reached, boards: 0 }
    }

    /// Lists the layers up to the first from `distance` on that has a board, unless it has `most` boards before that, or the
    /// moves of the next layer would far exceed that number.
    pub fn extend_to(&mut self, distance: u32, most: usize) {
        let is_short = |it: &Listing| it.layers.iter().skip(distance as usize).all(Vec::is_empty);
        let lines = self.size.rows() + self.size.columns();
        let moves = if self.metric == Metric::MultiTile { lines } else { 4 };
        let has_room = |it: &Listing| {
            let next = it.reached.get(&it.layers.len()).map_or(0, Vec::len);
            it.boards < most && next * moves / 16 <= most
        };
        while is_short(self) && !self.reached.is_empty() && has_room(self) {
            self.add_layer();
        }
    }

    /// The greatest distance that there is, once every board is listed.
    pub fn greatest(&self) -> Option<u32> {
        let last = self.layers.iter().rposition(|layer| !layer.is_empty());
        last.filter(|_| self.reached.is_empty()).map(|distance| distance as u32)
    }

    fn add_layer(&mut self) {
        let (distance, size, metric) = (self.layers.len(), self.size, self.metric);
        let Some(mut layer) = self.reached.remove(&distance) else {
            return self.layers.push(Vec::new());
        };
        layer.sort_unstable();
        layer.dedup();
        // A move can be undone at its own cost, so a known board is at most two moves back.
        let dearest = step_cost(metric, None, Move::Up, size.cells() as u32 - 1) as usize;
        for earlier in self.layers.iter().rev().take(2 * dearest) {
            let mut earlier = earlier.iter().peekable();
            layer.retain(|key| {
                while earlier.next_if(|&other| other < key).is_some() {}
                earlier.peek() != Some(&key)
            });
        }
        let longest = if metric == Metric::MultiTile { size.cells() } else { 1 };
        for mut board in layer.iter().map(|key| key.board(size)) {
            for step in Move::ALL {
                let mut steps = 0;
                while steps < longest
                    && let Some(tile) = board.slide(step)
                {
                    let cost = step_cost(metric, None, step, tile) as usize;
                    self.reached.entry(distance + cost).or_default().push(Key::of(&board));
                    steps += 1;
                }
                (0..steps).for_each(|_| _ = board.slide(step.opposite()));
            }
        }
        layer.shrink_to_fit();
        self.boards += layer.len();
        self.layers.push(layer);
    }
}
