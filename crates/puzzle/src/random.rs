//! Seeded random boards.
//!
//! A seed gives the same boards in every release, so only ChaCha8's raw output is used, and
//! board `n` draws from stream `n` alone: it does not depend on how many boards are asked for.

use crate::solvability::is_solvable;
use crate::{Board, Move, Problem, is_line, neighbour};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// The random choices behind one board.
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// Stream `stream` of the generator whose key is `seed`, little-endian and padded with zeros.
    pub fn new(seed: u64, stream: u64) -> Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Rng(generator)
    }

    /// A uniform number below `bound`, which must not be 0.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.0.next_u64();
            if draw < fair {
                return (draw % bound) as usize;
            }
        }
    }

    /// A board drawn uniformly from those that can reach `goal`.
    pub fn uniform(&mut self, goal: &Board) -> Board {
        let size = goal.size();
        let mut tiles = goal.tiles().to_vec();
        if is_line(size) {
            tiles.remove(goal.blank());
            tiles.insert(self.below(size.cells()), 0);
            return Board::from_permutation(size, tiles);
        }
        let (board, is_solvable) = self.shuffled(goal);
        if is_solvable {
            return board;
        }
        tiles.copy_from_slice(board.tiles());
        // Swapping two tiles pairs each unsolvable board with exactly one solvable board.
        let first = if board.blank() < 2 { 2 } else { 0 };
        tiles.swap(first, first + 1);
        Board::from_permutation(size, tiles)
    }

    /// A board drawn uniformly from those that cannot reach `goal`, if there are any.
    pub fn unsolvable(&mut self, goal: &Board) -> Option<Board> {
        let mut boards =
            std::iter::repeat_with(|| self.shuffled(goal)).take_while(|_| goal.size().cells() > 2);
        boards.find(|(_, is_solvable)| !is_solvable).map(|(board, _)| board)
    }

    /// Any board, and whether it can reach `goal`.
    fn shuffled(&mut self, goal: &Board) -> (Board, bool) {
        let mut tiles = goal.tiles().to_vec();
        for last in (1..tiles.len()).rev() {
            tiles.swap(last, self.below(last + 1));
        }
        let board = Board::from_permutation(goal.size(), tiles);
        let is_solvable = Problem::new(&board, goal).is_ok_and(|problem| is_solvable(&problem));
        (board, is_solvable)
    }

    /// The end of a walk of `moves` moves from `goal` that never undoes its last move. `None` if
    /// the blank meets the end of a single row or column first.
    pub fn walk(&mut self, goal: &Board, moves: u64) -> Option<Board> {
        let mut board = goal.clone();
        let mut back = None;
        for _ in 0..moves {
            let (size, blank) = (board.size(), board.blank());
            let mut open = Move::ALL
                .into_iter()
                .filter(|&step| Some(step) != back && neighbour(size, blank, step).is_some());
            let choices = open.clone().count();
            let step = open.nth(self.below(choices.max(1)))?;
            board.slide(step);
            back = Some(step.opposite());
        }
        Some(board)
    }
}
