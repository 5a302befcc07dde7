//! How a move that changes a tile's slot rearranges the blocks of a cohort.
//!
//! Invariant: every pull names a block and two words of a row of `blocks` blocks, and one of the
//! shuffles. That is checked once, when a route is added, and relied on in the inner loop.
#![allow(unsafe_code)]

use super::block::{Block, Shuffle};
use super::lanes::Lanes;
use super::layout::Layout;
use std::collections::HashMap;
use tilepdb_table::Index;
use tilepdb_table::cpu::prefetch;
use tilepdb_table::orders::{INNER, Orders};

/// The blocks of a cohort of seven tiles, and how many of them a move of an outer tile fills.
pub(super) const SEVEN_TILES: usize = 21;
const SEVEN_TILES_PLAIN: usize = 6;

/// How one block takes its two words from a neighbouring cohort.
#[derive(Clone, Copy)]
struct Pull {
    block: u32,
    words: [u32; 2],
    shuffle: u32,
}

/// A pull for each block.
#[derive(Default)]
struct Route {
    pulls: Vec<Pull>,
    /// This many come first, and need no shuffle.
    plain: usize,
}

/// The routes of every pair of slots.
pub(super) struct Routes {
    blocks: usize,
    /// By pair, as [`Orders::span`] numbers them; empty where the slot stays the same.
    routes: Vec<Route>,
    shuffles: Vec<Shuffle>,
}

impl Routes {
    pub(super) fn new(index: &Index, layout: &Layout) -> Routes {
        let (orders, tiles) = (index.orders(), index.tiles());
        let routes = Vec::from_iter((0..orders.pairs()).map(|_| Route::default()));
        let mut all = Routes { blocks: layout.blocks, routes, shuffles: Vec::new() };
        let mut numbers = HashMap::new();
        for (from, to) in (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to))) {
            if (1..=orders.span() / 2).contains(&from.abs_diff(to)) {
                all.add(orders, layout, from, to, &mut numbers);
            }
        }
        all
    }

    /// `numbers` finds our shuffle for two of the index's.
    fn add(
        &mut self,
        orders: &Orders,
        layout: &Layout,
        from: usize,
        to: usize,
        numbers: &mut HashMap<[usize; 2], u32>,
    ) {
        let (mut pulls, mut shuffled) = (Vec::with_capacity(self.blocks), Vec::new());
        for block in 0..self.blocks {
            let sources = [2 * block, 2 * block + 1].map(|own| match layout.words.get(own) {
                Some(&word) => {
                    let moved = orders.word_move(word as usize, from, to);
                    (layout.own_word(moved.word()), moved.shuffle())
                }
                None => (own, 0),
            });
            assert!(sources.iter().all(|source| source.0 < 2 * self.blocks));
            let shuffles = sources.map(|source| source.1);
            let shuffle = *numbers.entry(shuffles).or_insert_with(|| {
                let sources = shuffles.map(|number| layout.bit_sources(&orders.shuffles()[number]));
                self.shuffles.push(Shuffle::new(sources));
                self.shuffles.len() as u32 - 1
            });
            // On short rows a few needless shuffles, which make the loops' lengths constant, cost
            // less than mispredicting where the loops end.
            let plain = match self.blocks {
                ..SEVEN_TILES => false,
                SEVEN_TILES => {
                    usize::from(orders.order(layout.words[2 * block] as usize, 0)[from]) >= INNER
                }
                _ => shuffles == [0, 0],
            };
            let pull =
                Pull { block: block as u32, words: sources.map(|source| source.0 as u32), shuffle };
            if plain { &mut pulls } else { &mut shuffled }.push(pull);
        }
        let plain = pulls.len();
        pulls.extend(shuffled);
        self.routes[from * orders.span() + to] = Route { pulls, plain };
    }

    /// Adds to `into` the entries that the move of this pair of slots leads from to one in
    /// `source`, and fetches the row at `upcoming` meanwhile.
    #[inline(always)]
    pub(super) fn pull(
        &self,
        lanes: impl Lanes,
        pair: usize,
        source: &[Block],
        into: &mut [Block],
        upcoming: *const Block,
    ) {
        assert!(source.len() == self.blocks && into.len() == self.blocks);
        let (route, words) = (&self.routes[pair], source.as_flattened().as_chunks::<2>().0);
        let plain = match into.len() {
            ..SEVEN_TILES => 0,
            SEVEN_TILES => SEVEN_TILES_PLAIN,
            _ => route.plain,
        };
        let (plain, shuffled) = route.pulls[..into.len()].split_at(plain);
        for (done, pull) in plain.iter().enumerate() {
            prefetch(upcoming.wrapping_add(done));
            // SAFETY: both rows have `blocks` blocks, which the module's invariant makes enough.
            // Checking the bounds here and below costs a twentieth of a build.
            let (block, [low, high]) = unsafe { pull.operands(into, words) };
            lanes.merge_words(block, low, high);
        }
        for (done, pull) in shuffled.iter().enumerate() {
            prefetch(upcoming.wrapping_add(plain.len() + done));
            // SAFETY: as above, and every pull's shuffle was pushed before it got its number.
            let ((block, [low, high]), shuffle) = unsafe {
                (pull.operands(into, words), self.shuffles.get_unchecked(pull.shuffle as usize))
            };
            lanes.merge_shuffled(block, low, high, shuffle);
        }
    }
}

impl Pull {
    /// # Safety
    /// `into` must hold its block, and `words` its words.
    #[inline(always)]
    unsafe fn operands<'a>(
        &self,
        into: &'a mut [Block],
        words: &'a [[u64; 2]],
    ) -> (&'a mut Block, [&'a [u64; 2]; 2]) {
        let (block, low, high) =
            (self.block as usize, self.words[0] as usize, self.words[1] as usize);
        // SAFETY: the caller's promise.
        unsafe {
            (into.get_unchecked_mut(block), [words.get_unchecked(low), words.get_unchecked(high)])
        }
    }
}
