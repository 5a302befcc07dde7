//! Where the builder keeps each order of a cohort.
//!
//! From seven tiles up, the two words of a block differ by exchanging the last two outer tiles.
//! Such twins go through the same shuffle in every move, so few shuffles serve all blocks.

use super::block::bit_order;
use tilepdb_table::Index;
use tilepdb_table::orders::{INNER, Orders};

/// The builder's order of the entries of a cohort.
pub(super) struct Layout {
    /// The blocks of a cohort.
    pub(super) blocks: usize,
    /// The index's word for each of the builder's. A lone word has an empty one beside it.
    pub(super) words: Vec<u32>,
    /// The index's bit for each of the builder's.
    pub(super) bits: [Option<u8>; 128],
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
        Layout { blocks: words.len().div_ceil(2), words, bits, own_words, own_bits }
    }

    /// The builder's word for one of the index's.
    pub(super) fn own_word(&self, word: usize) -> usize {
        self.own_words[word] as usize
    }

    /// The lane, counted through the cohort, and the bit in it that hold one of the index's bits
    /// in one of the builder's words.
    pub(super) fn locate(&self, own_word: usize, bit: usize) -> (usize, usize) {
        let bit = usize::from(self.own_bits[bit]);
        (own_word * 2 + bit / 64, bit % 64)
    }

    /// The same for an order, given its number in the index.
    pub(super) fn locate_order(&self, index: &Index, order: usize) -> (usize, usize) {
        let bits = index.orders().bits();
        self.locate(self.own_word(order / bits), order % bits)
    }

    /// A shuffle of the index, in the builder's bits.
    pub(super) fn bit_sources(&self, moved: &[u8; 128]) -> [u8; 128] {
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
