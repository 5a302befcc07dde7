//! The node of the scalar kernel, which for 4x4 is one cache line.

use crate::kernel::{Head, Node};

/// Where a pattern's tiles are, and its table's value for that.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct AbstractState {
    /// In a node of up to 16 cells, the upper half has a residual entry's bound on the moves of all tiles.
    pub mask: u32,
    /// Numbered as in the joined [`IndexTables`](super::IndexTables).
    pub word: u16,
    pub bit: u8,
    /// The pattern's value minus one. A child is lower if its stored bit equals bit 1 of this
    /// number, and otherwise higher.
    pub below: u8,
}

impl AbstractState {
    /// The rows of a table for each word. With fewer than five tiles there is only word 0.
    pub const BITS: u64 = 120;

    /// Where the upper half of the mask starts.
    pub const LEAST_MOVES: u32 = 16;

    /// The same without the bound on all moves, if a node of `N` cells has one.
    #[inline(always)]
    pub fn without_least_moves<const N: usize>(self) -> AbstractState {
        AbstractState { mask: if N <= 16 { self.mask & 0xffff } else { self.mask }, ..self }
    }

    /// The hash of the board that has these states, and its blank on this cell.
    #[inline(always)]
    pub fn hash(states: impl Iterator<Item = AbstractState>, blank: usize) -> u64 {
        let number = |it: AbstractState| {
            u64::from(it.mask) << 32
                | u64::from(it.word) << 16
                | u64::from(it.bit) << 8
                | blank as u64
        };
        crate::hash::hash(states.map(number))
    }
}

/// A board of at most `N` cells, with `P` patterns in `V` views.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct ScalarNode<const N: usize, const V: usize, const P: usize> {
    pub states: [AbstractState; P],
    pub head: Head,
    /// The sum of each view; zero for a view that is not in use.
    pub sums: [u16; V],
    /// The home of the tile on each cell; stale under the blank.
    pub tiles: [u8; N],
}

impl<const N: usize, const V: usize, const P: usize> Node for ScalarNode<N, V, P> {
    fn head(&self) -> &Head {
        &self.head
    }

    fn head_mut(&mut self) -> &mut Head {
        &mut self.head
    }

    fn sums(&self) -> impl Iterator<Item = u16> {
        self.sums.into_iter()
    }
}
