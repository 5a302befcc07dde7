//! What the code of a residual entry says (after Yang, Culberson, Holte, Zahavi and Felner, 2008).
//!
//! Let C be an entry's zero-aware value. Take the solutions of the pattern that move its own tiles only C times, and
//! end with the blank at home. Let T be the fewest moves of *all* tiles in one of them. A solution of the board that
//! has fewer than T moves must move the pattern's tiles at least C + 2 times.
//!
//! An entry has the zero-aware bit, and above it a code from 0 to 7 for a lower bound on T.

/// The highest code.
pub const TOP_CODE: u32 = 7;

/// The meaning of the codes of the patterns with some number of tiles. Code k above 0 says that T is at least
/// 2C + 2k + this base, and code 0 says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Base(pub i8);

impl Base {
    /// The more tiles a pattern has, the fewer others move between two of its moves.
    pub fn of(tiles: usize) -> Base {
        Base(7 - 2 * tiles as i8)
    }

    /// The lower bound on T, given an entry's value and code.
    #[inline(always)]
    pub fn least_moves(self, value: u32, code: u32) -> u32 {
        let moves = (2 * (value + code)).saturating_add_signed(self.0.into());
        std::hint::select_unpredictable(code > 0, moves, 0)
    }
}
