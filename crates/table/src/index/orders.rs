//! Numbering the orders in which a pattern's tiles can fill its slots.
//!
//! The five lowest labels are *inner* and the rest *outer*. An order's *word* is the
//! lexicographic rank of the list of the outer tiles' slots, and its *bit* the rank of the inner
//! labels as they appear from slot to slot. When a tile changes slot, the new word depends on the
//! old word alone, and the bit goes through one of 20 fixed *shuffles*: that is what lets the
//! builder move 120 entries at once.

use crate::MAX_TILES;
use crate::grid::{cells_of, slot};

/// The most inner tiles.
pub const INNER: usize = 5;
/// The number of shuffles, with gaps. Shuffle 0 leaves every bit in place.
const SHUFFLES: usize = 32;

/// The label in each slot; only the first `tiles` places count.
pub type Order = [u8; MAX_TILES];

/// What a change of slot does to one word: `word << 12 | shuffle << 7`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct WordMove(pub u32);

impl WordMove {
    /// The new word.
    #[inline(always)]
    pub fn word(self) -> usize {
        self.0 as usize >> 12
    }

    /// The shuffle that the bits go through.
    #[inline(always)]
    pub fn shuffle(self) -> usize {
        self.0 as usize >> 7 & (SHUFFLES - 1)
    }
}

/// The orders of some number of tiles, and what the moves of a board of some width do to them.
#[derive(Debug)]
pub struct Orders {
    tiles: usize,
    span: usize,
    pairs: usize,
    word_moves: Vec<WordMove>,
    shuffles: Box<[[u8; 128]; SHUFFLES]>,
}

/// The number of ways to list `length` of `items` things, or `usize::MAX` if that overflows.
pub fn arrangements(items: usize, length: usize) -> usize {
    (0..length).map(|taken| items - taken).fold(1, usize::saturating_mul)
}

/// The lexicographic rank of a list of different numbers below `items`.
#[inline(always)]
pub fn rank(list: impl IntoIterator<Item = u8>, items: usize) -> usize {
    let (mut rank, mut taken, mut choices) = (0, 0, items);
    for item in list {
        rank = rank * choices + usize::from(item) - slot(taken, item.into());
        taken |= 1 << item;
        choices -= 1;
    }
    rank
}

fn unrank(mut rank: usize, items: usize, length: usize) -> Order {
    let mut list = Order::default();
    for place in (0..length).rev() {
        list[place] = (rank % (items - place)) as u8;
        rank /= items - place;
    }
    let mut free = u64::MAX;
    for item in &mut list[..length] {
        *item = cells_of(free).nth((*item).into()).unwrap_or_default() as u8;
        free ^= 1 << *item;
    }
    list
}

/// The slot of the tile in `slot` once the one in `from` has gone to `to`.
fn slot_after(slot: u8, from: u8, to: u8) -> u8 {
    if slot == from {
        return to;
    }
    let closed_up = slot - u8::from(slot > from);
    closed_up + u8::from(closed_up >= to)
}

impl Orders {
    pub(crate) fn new(tiles: usize, columns: usize) -> Orders {
        let (inner, outer) = (tiles.min(INNER), tiles.saturating_sub(INNER));
        let reach = columns - 1;
        let span = 2 * reach;
        let pairs = (span + 1) * (tiles - 1) + 1;
        let mut word_moves = vec![WordMove::default(); arrangements(tiles, outer) * pairs];
        for (word, row) in word_moves.chunks_mut(pairs).enumerate() {
            let slots = &unrank(word, tiles, outer)[..outer];
            for from in 0..tiles {
                for to in from.saturating_sub(reach)..tiles.min(from + reach + 1) {
                    row[from * span + to] = word_move(slots, tiles, from as u8, to as u8);
                }
            }
        }
        let mut shuffles = Box::new([[127; 128]; SHUFFLES]);
        for (from, to) in (0..inner).flat_map(|from| (0..inner).map(move |to| (from, to))) {
            let bits = &mut shuffles[from * INNER + to][..arrangements(inner, inner)];
            for (bit, new_bit) in bits.iter_mut().enumerate() {
                let mut moved = Order::default();
                for (place, &label) in (0..).zip(&unrank(bit, inner, inner)[..inner]) {
                    moved[usize::from(slot_after(place, from as u8, to as u8))] = label;
                }
                *new_bit = rank(moved.into_iter().take(inner), inner) as u8;
            }
        }
        Orders { tiles, span, pairs, word_moves, shuffles }
    }

    /// The number of words.
    #[inline]
    pub fn words(&self) -> usize {
        self.word_moves.len() / self.pairs
    }

    /// The number of bits that a word uses: 120 from five tiles up.
    #[inline]
    pub fn bits(&self) -> usize {
        arrangements(self.tiles.min(INNER), self.tiles.min(INNER))
    }

    /// The word and the bit of an order.
    #[inline(always)]
    pub fn number(&self, order: &Order) -> (usize, usize) {
        let (order, inner) = (&order[..self.tiles], self.tiles.min(INNER));
        let mut slots = Order::default();
        for (slot, &label) in (0..).zip(order) {
            slots[usize::from(label)] = slot;
        }
        let word = rank(slots[inner..self.tiles].iter().copied(), self.tiles);
        (word, rank(order.iter().copied().filter(|&label| usize::from(label) < inner), inner))
    }

    /// The order that has this word and bit.
    pub fn order(&self, word: usize, bit: usize) -> Order {
        let (inner, outer) = (self.tiles.min(INNER), self.tiles.saturating_sub(INNER));
        let (mut order, mut free) = (Order::default(), u64::MAX);
        for (label, &slot) in (inner as u8..).zip(&unrank(word, self.tiles, outer)[..outer]) {
            order[usize::from(slot)] = label;
            free ^= 1 << slot;
        }
        for (slot, &label) in cells_of(free).zip(&unrank(bit, inner, inner)[..inner]) {
            order[slot] = label;
        }
        order
    }

    /// A move from slot `from` to slot `to` is pair number `from * span + to`.
    #[inline]
    pub fn span(&self) -> usize {
        self.span
    }

    /// The number of slot pairs, with gaps.
    #[inline]
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// Every [`WordMove`], at `word * pairs + pair`.
    #[inline]
    pub fn word_moves(&self) -> &[WordMove] {
        &self.word_moves
    }

    /// What happens to `word` when the tile in slot `from` goes to slot `to`.
    #[inline(always)]
    pub fn word_move(&self, word: usize, from: usize, to: usize) -> WordMove {
        self.word_moves[word * self.pairs + from * self.span + to]
    }

    /// The new bit, by shuffle and old bit. Bits out of use go to 127.
    #[inline]
    pub fn shuffles(&self) -> &[[u8; 128]; SHUFFLES] {
        &self.shuffles
    }
}

fn word_move(outer_slots: &[u8], tiles: usize, from: u8, to: u8) -> WordMove {
    let moved = outer_slots.iter().map(|&slot| slot_after(slot, from, to));
    let old_place = usize::from(from) - outer_slots.iter().filter(|&&slot| slot < from).count();
    let new_place = usize::from(to) - moved.clone().filter(|&slot| slot < to).count();
    let keeps_bits = outer_slots.contains(&from) || old_place == new_place;
    let shuffle = if keeps_bits { 0 } else { old_place * INNER + new_place };
    WordMove((rank(moved, tiles) << 12 | shuffle << 7) as u32)
}
