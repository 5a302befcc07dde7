//! The boards that a search has met, packed tightly.
//!
//! Invariant: no memory is taken that the [`Budget`] has not granted, and a failed allocation is
//! the same as a refusal. Records lie in chunks that never move, and the hash table is in shards
//! that grow one at a time, so growth has neither a large peak nor a long pause.

use super::budget::Budget;
use super::graph::Graph;
use crate::Stop;
use crate::hash::hash;
use crate::position::{OwnedPosition, Slide};
use hashbrown::HashTable;
use tilepdb_puzzle::{Metric, Move};

const CHUNK_BYTES: usize = 1 << 16;
const SHARDS: usize = 256;

/// The shortest known way to a board.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub g: u32,
    /// The last move; it means nothing where `g` is 0.
    pub step: Move,
}

impl Arrival {
    fn bytes(self) -> [u8; 4] {
        (self.g << 2 | self.step as u32).to_le_bytes()
    }

    /// The moves from the board, other than the one back to its parent. After a multi-tile move, the
    /// parent has had all the moves along that axis.
    pub fn onward(self, position: &OwnedPosition) -> impl Iterator<Item = Move> + use<> {
        let moves = position.geometry.moves(position.blank);
        let must_turn = position.geometry.costs.metric() == Metric::MultiTile;
        let is_spent = move |step| step == self.step.opposite() || must_turn && step == self.step;
        moves.filter(move |&step| self.g == 0 || !is_spent(step))
    }
}

/// Records of equal length: a board's key, its [`Arrival`], and the evaluator's memo.
struct Records {
    chunks: Vec<Vec<u8>>,
    /// The base-2 logarithm of the records in a chunk.
    shift: u32,
    bytes: usize,
    key_bytes: usize,
}

impl Records {
    #[inline]
    fn place(&self, node: u32) -> (usize, usize) {
        ((node >> self.shift) as usize, (node as usize & ((1 << self.shift) - 1)) * self.bytes)
    }

    #[inline]
    fn get(&self, node: u32) -> &[u8] {
        let (chunk, offset) = self.place(node);
        &self.chunks[chunk][offset..offset + self.bytes]
    }

    #[inline]
    fn words(&self, node: u32) -> impl Iterator<Item = u64> {
        self.get(node)[..self.key_bytes].as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }
}

/// A full shard, with twice the room.
fn doubled(shard: &HashTable<u32>, records: &Records) -> Result<HashTable<u32>, Stop> {
    let hash_of = |&node: &u32| hash(records.words(node));
    let mut larger = HashTable::new();
    larger.try_reserve(shard.len() + 1, hash_of).map_err(|_| Stop::Memory)?;
    let (mut nodes, mut batch) = (shard.iter(), [(0, 0); 64]);
    loop {
        // Each hash is a cache miss. Taken in batches, with nothing between them, they overlap.
        let count = batch.iter_mut().zip(&mut nodes).map(|(slot, &node)| slot.0 = node).count();
        batch[..count].iter_mut().for_each(|slot| slot.1 = hash_of(&slot.0));
        for &(node, hash) in &batch[..count] {
            larger.insert_unique(hash, node, hash_of);
        }
        if count < batch.len() {
            return Ok(larger);
        }
    }
}

/// Boards, numbered in the order of their adding.
pub struct Store {
    /// Whether the first way to a board stands, even once a shorter one is found.
    pub keeps_first_way: bool,
    records: Records,
    shards: Vec<HashTable<u32>>,
    len: u32,
    blank_home: usize,
    /// The bits of one cell in a key, and the cells in one word.
    bits: usize,
    per_word: usize,
    /// By cell, its word of the key and its shift there.
    places: Vec<(u8, u8)>,
    /// The key, and its hash, of the board that was last looked for.
    key: Vec<u64>,
    hash: u64,
}

impl Store {
    /// A store that holds one board, as node 0.
    pub fn new(start: &OwnedPosition, memo: &[u8], budget: &mut Budget) -> Result<Store, Stop> {
        let (geometry, blank_home) = (start.geometry, start.geometry.blank_home);
        let cells = geometry.size.cells();
        let bits = (cells - 1).ilog2() as usize + 1;
        let per_word = 64 / bits;
        let key = vec![0; cells.div_ceil(per_word)];
        let key_bytes = 8 * key.len();
        let bytes = key_bytes + 4 + memo.len();
        let shift = (CHUNK_BYTES / bytes).max(1).ilog2();
        let records = Records { chunks: Vec::new(), shift, bytes, key_bytes };
        let shards = vec![HashTable::new(); SHARDS];
        let place = |cell| ((cell / per_word) as u8, (cell % per_word * bits) as u8);
        let places = Vec::from_iter((0..cells).map(place));
        let mut store = Store {
            keeps_first_way: false,
            records,
            shards,
            len: 0,
            blank_home,
            bits,
            per_word,
            places,
            key,
            hash: 0,
        };
        store.find(start);
        store.add(Arrival { g: 0, step: Move::Up }, memo, budget)?;
        Ok(store)
    }

    /// Uses bits of the hash that the shard itself does not.
    fn shard(&self) -> usize {
        (self.hash >> 40) as usize % SHARDS
    }

    /// The number of a board that has been added.
    pub fn find(&mut self, position: &OwnedPosition) -> Option<u32> {
        self.key.fill(0);
        for ((_, home), &(word, shift)) in position.cells().zip(&self.places) {
            self.key[usize::from(word)] |= (home as u64) << shift;
        }
        self.find_key()
    }

    /// The same for the board that `slide` makes of that of `node`.
    #[inline]
    fn find_child(&mut self, node: u32, slide: Slide) -> Option<u32> {
        self.key.iter_mut().zip(self.records.words(node)).for_each(|(word, old)| *word = old);
        for cell in [slide.from, slide.to] {
            let (word, shift) = self.places[cell];
            self.key[usize::from(word)] ^= ((slide.tile ^ self.blank_home) as u64) << shift;
        }
        self.find_key()
    }

    /// The same for the board that another store was last asked for.
    pub fn find_same(&mut self, other: &Store) -> Option<u32> {
        self.key.copy_from_slice(&other.key);
        self.find_key()
    }

    /// Notes a way to the board that `slide` makes of that of `parent`. It gives the board's number if
    /// the board is new, or this way is shorter than the one known.
    #[inline]
    pub fn improve(
        &mut self,
        (parent, slide): (u32, Slide),
        g: u32,
        memo: &[u8],
        budget: &mut Budget,
    ) -> Result<Option<u32>, Stop> {
        let arrival = Arrival { g, step: slide.step };
        match self.find_child(parent, slide) {
            None => self.add(arrival, memo, budget).map(Some),
            Some(node) if self.keeps_first_way || self.arrival(node).g <= g => Ok(None),
            Some(node) => {
                self.set_arrival(node, arrival);
                Ok(Some(node))
            }
        }
    }

    /// Straight after [`Store::improve`], does the same for the longer multi-tile moves in that direction from
    /// `parent`. It gives the boards that it has improved, with their numbers.
    pub fn slide_on<'a>(
        &mut self,
        (parent, first): (&OwnedPosition<'a>, Slide),
        g: u32,
        graph: &mut Graph,
    ) -> Result<Vec<(u32, OwnedPosition<'a>)>, Stop> {
        let (mut position, mut improved) = (parent.clone(), Vec::new());
        position.apply(first);
        while position.geometry.can_slide_on(position.blank, first.step)
            && let Some(node) = self.find_key()
        {
            graph.generate()?;
            let slide = position.slide(first.step);
            position.apply(slide);
            let node = self.improve((node, slide), g, &[], &mut graph.budget)?;
            improved.extend(node.map(|node| (node, position.clone())));
        }
        Ok(improved)
    }

    #[inline]
    fn find_key(&mut self) -> Option<u32> {
        self.hash = hash(self.key.iter().copied());
        let same = |&node: &u32| self.records.words(node).eq(self.key.iter().copied());
        self.shards[self.shard()].find(self.hash, same).copied()
    }

    /// Adds the board that has just been looked for in vain.
    fn add(&mut self, arrival: Arrival, memo: &[u8], budget: &mut Budget) -> Result<u32, Stop> {
        let (node, shard) = (self.len, self.shard());
        let len = node.checked_add(1).ok_or(Stop::Memory)?;
        let (records, shard) = (&mut self.records, &mut self.shards[shard]);
        let (chunk, _) = records.place(node);
        if chunk == records.chunks.len() {
            let fresh = budget.vector(records.bytes << records.shift)?;
            budget.push(&mut records.chunks, fresh)?;
        }
        if shard.len() == shard.capacity() {
            // As in `Budget::push`, the old block stays charged.
            budget.take((2 * shard.allocation_size()).max(64))?;
            *shard = doubled(shard, records)?;
        }
        let chunk = &mut records.chunks[chunk];
        self.key.iter().for_each(|word| chunk.extend(word.to_le_bytes()));
        chunk.extend(arrival.bytes());
        chunk.extend_from_slice(memo);
        shard.insert_unique(self.hash, node, |&node| hash(records.words(node)));
        self.len = len;
        Ok(node)
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn arrival(&self, node: u32) -> Arrival {
        let bytes = &self.records.get(node)[self.records.key_bytes..];
        let packed = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
        Arrival { g: packed >> 2, step: Move::ALL[packed as usize % 4] }
    }

    fn set_arrival(&mut self, node: u32, arrival: Arrival) {
        let (chunk, offset) = self.records.place(node);
        let offset = offset + self.records.key_bytes;
        self.records.chunks[chunk][offset..offset + 4].copy_from_slice(&arrival.bytes());
    }

    pub fn memo(&self, node: u32) -> &[u8] {
        &self.records.get(node)[self.records.key_bytes + 4..]
    }

    /// Makes `position` the board of `node`.
    pub fn load(&self, node: u32, position: &mut OwnedPosition) {
        let mut cells = 0..position.geometry.size.cells();
        for word in self.records.words(node) {
            for (place, cell) in (0..self.per_word).zip(&mut cells) {
                let home = (word >> (place * self.bits)) as usize & ((1 << self.bits) - 1);
                position.homes[cell] = home as u16;
                if home == position.geometry.blank_home {
                    position.blank = cell;
                }
            }
        }
    }

    /// The moves from the start to `position`. No parents are stored: undoing each board's last
    /// step, until a board is nearer to the start, gives the board before it.
    pub fn path_to(&mut self, mut position: OwnedPosition) -> Vec<Move> {
        let (mut moves, mut last) = (Vec::new(), Arrival { g: u32::MAX, step: Move::Up });
        while let Some(node) = self.find(&position)
            && let arrival @ Arrival { g: 1.., .. } = self.arrival(node)
        {
            last = if arrival.g < last.g { arrival } else { last };
            moves.push(last.step);
            position.apply(position.slide(last.step.opposite()));
        }
        moves.reverse();
        moves
    }
}
