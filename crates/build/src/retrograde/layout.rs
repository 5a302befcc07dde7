//! Where the builder keeps each order of a cohort, and how a move rearranges them.
//!
//! From seven tiles up, the two words of a block differ by exchanging the last two outer tiles.
//! Such twins go through the same shuffle in every move, so few shuffles serve all blocks.

use super::block::{Shuffle, bit_order};
use std::collections::HashMap;
use tilepdb_table::Index;
use tilepdb_table::orders::{INNER, Orders};

/// How one block takes its two words from a neighbouring cohort.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) block: u32,
    pub(super) words: [u32; 2],
    pub(super) shuffle: u32,
}

/// How a cohort takes all its blocks from a neighbour, for one pair of slots.
#[derive(Default)]
pub(super) struct Route {
    /// Those whose bits stay in place.
    pub(super) plain: Vec<Pull>,
    pub(super) shuffled: Vec<Pull>,
}

/// The builder's order of the entries of a cohort.
pub(super) struct Layout {
    /// The blocks of a cohort.
    pub(super) blocks: usize,
    /// The index's word for each of the builder's. A lone word has an empty one beside it.
    pub(super) words: Vec<u32>,
    /// The index's bit for each of the builder's.
    pub(super) bits: [Option<u8>; 128],
    /// By pair of slots, as [`Orders::span`] numbers them; empty where the slot stays the same.
    pub(super) routes: Vec<Route>,
    pub(super) shuffles: Vec<Shuffle>,
    own_words: Vec<u32>,
    own_bits: [u8; 128],
}

impl Layout {
    pub(super) fn new(index: &Index) -> Layout {
        let (orders, tiles) = (index.orders(), index.tiles());
        let (words, bits) = (word_order(orders, tiles), bit_order(orders, tiles));
        let (mut own_words, mut own_bits) = (vec![0; words.len()], [0; 128]);
        (0..).zip(&words).for_each(|(own, &word)| own_words[word as usize] = own);
        for (own, bit) in (0..).zip(bits) {
            bit.into_iter().for_each(|bit| own_bits[usize::from(bit)] = own);
        }
        let blocks = words.len().div_ceil(2);
        let routes = Vec::from_iter((0..orders.pairs()).map(|_| Route::default()));
        let mut layout =
            Layout { blocks, words, bits, routes, shuffles: Vec::new(), own_words, own_bits };
        let (reach, mut numbers) = (orders.span() / 2, HashMap::new());
        for (from, to) in (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to))) {
            if (1..=reach).contains(&from.abs_diff(to)) {
                layout.routes[from * orders.span() + to] =
                    layout.route(orders, from, to, &mut numbers);
            }
        }
        layout
    }

    /// The lane, counted through the cohort, and the bit in it that hold the index's word and bit.
    pub(super) fn locate(&self, word: usize, bit: usize) -> (usize, usize) {
        let bit = usize::from(self.own_bits[bit]);
        (self.own_words[word] as usize * 2 + bit / 64, bit % 64)
    }

    fn route(
        &mut self,
        orders: &Orders,
        from: usize,
        to: usize,
        numbers: &mut HashMap<[usize; 2], u32>,
    ) -> Route {
        let mut route = Route::default();
        for block in 0..self.blocks {
            let sources = [2 * block, 2 * block + 1].map(|own| match self.words.get(own) {
                Some(&word) => {
                    let moved = orders.word_move(word as usize, from, to);
                    (self.own_words[moved.word()], moved.shuffle())
                }
                None => (own as u32, 0),
            });
            let shuffles = sources.map(|source| source.1);
            let shuffle = *numbers.entry(shuffles).or_insert_with(|| {
                let sources = shuffles.map(|shuffle| self.bit_sources(&orders.shuffles()[shuffle]));
                self.shuffles.push(Shuffle::new(sources));
                self.shuffles.len() as u32 - 1
            });
            let pull = Pull { block: block as u32, words: sources.map(|source| source.0), shuffle };
            // On a few blocks, shuffling them all costs less than a mispredicted loop.
            let plain = shuffles == [0, 0] && self.blocks > 3;
            if plain { &mut route.plain } else { &mut route.shuffled }.push(pull);
        }
        route.plain.shrink_to_fit();
        route.shuffled.shrink_to_fit();
        route
    }

    /// A shuffle of the index, in the builder's bits.
    fn bit_sources(&self, moved: &[u8; 128]) -> [u8; 128] {
        let source = |bit: u8| self.own_bits[usize::from(moved[usize::from(bit)])];
        // Bits out of use follow the first of their byte, and empty bytes stay.
        std::array::from_fn(|own| match (self.bits[own], self.bits[own & !7]) {
            (Some(bit), _) => source(bit),
            (None, Some(first)) => source(first) + own as u8 % 8,
            (None, None) => own as u8,
        })
    }
}

fn word_order(orders: &Orders, tiles: usize) -> Vec<u32> {
    if tiles < INNER + 2 {
        return Vec::from_iter(0..orders.words() as u32);
    }
    let last = tiles as u8 - 1;
    let twins = (0..orders.words()).filter_map(|word| {
        let exchange = |label| if label + 1 >= last { 2 * last - 1 - label } else { label };
        let twin = orders.number(&orders.order(word, 0).map(exchange)).0;
        (word < twin).then_some([word as u32, twin as u32])
    });
    twins.flatten().collect()
}
