//! Beam search on a large board, as many short beams that each get a ranking made for their start.
//!
//! One beam stalls there. Near an edge nearly all tiles are bound inward, so every step of the blank toward a corner improves
//! the ranking, and leaving costs more than any move gains. Stage 1 takes that part out of the ranking, until most tiles are
//! near home. Stage 2 places rows and columns, each by beams that keep the blank near the next tile. A last beam solves the rest.

use super::reduction::reduce_with;
use super::{Beam, Request};
use crate::heuristic::{Estimator, Guide};
use crate::kernel::general::General;
use crate::meter::Meter;
use crate::position::{ByCell, Geometry};
use crate::{Result, Stop};
use std::sync::Arc;
use tilepdb_puzzle::solvability::with_one_goal_board;
use tilepdb_puzzle::{Move, Problem, Size, distance, is_line};

/// The longest side on which one beam seldom stalls, and the longest on which a wide one that does not stall beats stages.
const SURE_SIDE: usize = 8;
const LIKELY_SIDE: usize = 12;
/// Up to this Manhattan distance one beam is tried first on any size. It often finds the way back from so short a scramble.
const LIGHT_SCRAMBLE: u32 = 200;
/// The levels of a beam of stage 1, for each line of the board's longer side.
const LEVELS_PER_LINE: usize = 4;
/// The levels of a beam of stage 2.
const LINE_LEVELS: u32 = 40;
/// The next tiles of a line, which count more than its others, and what each kind adds to the factor of its distance.
const NEXT_TILES: usize = 4;
const LINE_FACTORS: [i32; 2] = [6, 2];
/// What the blank adds for each step from the next tile, and from that tile's home, beyond the first few.
const PULL: i32 = 4;
const FREE_STEPS: usize = 2;
/// After a beam that brings the line no further, all those terms are doubled, up to this factor.
const STRONGEST: i32 = 32;
/// The most cells of the rest that the last beam takes.
const LAST_CELLS: usize = 36;

/// Whether one beam stalls on many boards of this size.
pub fn may_stall(size: Size) -> bool {
    size.rows().max(size.columns()) > SURE_SIDE && !is_line(size)
}

/// Whether it stalls on nearly all of them, however wide it is.
pub fn is_large(size: Size) -> bool {
    size.rows().max(size.columns()) > LIKELY_SIDE && !is_line(size)
}

pub struct Stages {
    /// The kernel of one beam for the whole board.
    pub whole: General,
}

impl Beam for Stages {
    fn bytes_per_board(&self, levels: u32) -> u64 {
        self.whole.bytes_per_board(levels)
    }

    fn beam(
        &self,
        problem: &Problem,
        request: Request,
        meter: &mut Meter,
    ) -> Result<(Vec<Move>, Option<Stop>)> {
        if problem.goal_test().is_one_board()
            && (!is_large(problem.size()) || problem.least_length() <= LIGHT_SCRAMBLE)
        {
            let (moves, stop) = self.whole.beam(problem, request, meter)?;
            if stop.is_some() || problem.is_solved_by(&moves) {
                return Ok((moves, stop));
            }
        }
        let mut run = Run { request, meter, stop: None, has_free_tiles: problem.is_blank_free() };
        let mut board = with_one_goal_board(problem);
        let first = if run.has_free_tiles { Vec::new() } else { run.sort_roughly(&mut board)? };
        // Once a partial goal is reached, the lines that are left need no beams.
        let mut help = |so_far: &[Move], rest, line: &[usize]| match run.has_free_tiles
            && problem.is_solved_by(so_far)
        {
            true => Ok(Vec::new()),
            false => run.place(rest, line),
        };
        let reduction = reduce_with(&board, 4, Some(&mut help))?;
        Ok((problem.until_solved([first, reduction.moves].concat()), run.stop))
    }
}

/// The beams of one solution. Once one is stopped, no other begins.
struct Run<'a, 'b> {
    request: Request,
    meter: &'a mut Meter<'b>,
    stop: Option<Stop>,
    /// Whether the tiles outside a line may never need to be placed.
    has_free_tiles: bool,
}

impl Run<'_, '_> {
    /// The moves to the best board of one beam.
    fn beam(&mut self, board: &Problem, guide: Guide, longest: u32) -> Result<Vec<Move>> {
        if self.stop.is_some() {
            return Ok(Vec::new());
        }
        let kernel = General::without_automaton(Arc::new(Estimator::guide(board, guide)?));
        let (moves, stop) = kernel.beam(board, Request { longest, ..self.request }, self.meter)?;
        self.stop = stop;
        Ok(moves)
    }

    /// Stage 1. It ends when the tiles are a step from home on average, or a beam brings them no nearer.
    fn sort_roughly(&mut self, board: &mut Problem) -> Result<Vec<Move>> {
        let (size, mut all, mut least) = (board.size(), Vec::new(), u32::MAX);
        let geometry =
            Geometry::new(size, board.blank_home(), Default::default(), Default::default())?;
        let levels = LEVELS_PER_LINE * size.rows().max(size.columns());
        while (size.cells() as u32..least).contains(&board.least_length()) {
            least = board.least_length();
            let plain = Guide { has_conflicts: false, ..Guide::plain(size) };
            let guide = Guide { blank: without_drift(&plain, &geometry, board), ..plain };
            let moves = self.beam(board, guide, levels as u32)?;
            // The last moves of a beam were chosen with no regard for what follows them.
            for step in moves.into_iter().take(levels * 3 / 4) {
                board.slide(step);
                all.push(step);
            }
        }
        Ok(all)
    }

    /// Stage 2 for one line, or the last beam. The moves may fall short.
    fn place(&mut self, mut board: Problem, line: &[usize]) -> Result<Vec<Move>> {
        let (size, mut all, mut strength) = (board.size(), Vec::new(), 1);
        if size.cells() <= LAST_CELLS && !may_stall(size) && !self.has_free_tiles {
            return if board.is_solved() {
                Ok(all)
            } else {
                self.beam(&board, Guide::plain(size), self.request.longest)
            };
        }
        // The tiles of the line that are not placed yet, and the distance of the first from home.
        let left = |board: &Problem| {
            let next = line.iter().position(|&home| board.homes()[home] as usize != home)?;
            let cell = board.homes().iter().position(|&home| home as usize == line[next])?;
            Some(((line.len() - next, distance(size, cell, line[next])), cell))
        };
        let mut least = left(&board).map(|it| it.0);
        while let Some(((tiles, _), cell)) =
            left(&board).filter(|_| strength <= STRONGEST && self.stop.is_none())
        {
            let guide = self.line_guide(size, line, line.len() - tiles, cell, strength);
            for step in self.beam(&board, guide, LINE_LEVELS)? {
                board.slide(step);
                all.push(step);
                if left(&board).is_none() {
                    break;
                }
            }
            let now = left(&board).map(|it| it.0);
            (least, strength) = if now < least { (now, 1) } else { (least, 2 * strength) };
        }
        Ok(all)
    }

    /// The ranking for a line whose tile at place `next` is the first that is not at home, but on `cell`.
    fn line_guide(
        &self,
        size: Size,
        line: &[usize],
        next: usize,
        cell: usize,
        strength: i32,
    ) -> Guide {
        let mut guide = Guide::plain(size);
        if self.has_free_tiles {
            guide.factors =
                ByCell::new(
                    size,
                    |home| if line.contains(&home) { guide.factors[home] } else { [0; 2] },
                );
        }
        for (place, &home) in line.iter().enumerate() {
            guide.factors[home][0] +=
                strength * LINE_FACTORS[usize::from(place >= next + NEXT_TILES)];
        }
        let steps = |blank, to| distance(size, blank, to).saturating_sub(FREE_STEPS) as i32;
        let pull = |blank| strength * PULL * (steps(blank, cell) + steps(blank, line[next]));
        Guide { blank: ByCell::new(size, pull), ..guide }
    }
}

/// What the blank must add on each cell so that the ranking draws it to no part of the board.
///
/// A step between two cells changes the ranking by some amount, and so, nearly, does the step back by its opposite. The
/// potential whose differences fit those amounts best, by least squares, is the part of the ranking that depends only on where the
/// blank is. It solves a Poisson equation, here by successive over-relaxation.
fn without_drift(guide: &Guide, geometry: &Geometry, board: &Problem) -> ByCell<i32> {
    const OVER_RELAXATION: f32 = 1.8;
    let size = board.size();
    let neighbours = |cell| geometry.moves(cell).map(move |step| geometry.beside(cell, step));
    // When the blank steps from one cell to the other, the tile there comes the opposite way.
    let change = |from, to: usize| {
        let [old, new] =
            [to, from].map(|cell| guide.of_tile(geometry, cell, board.homes()[to] as usize));
        if [from, to].contains(&board.blank()) { 0.0 } else { (new - old) as f32 }
    };
    let outflow = ByCell::new(size, |cell| {
        neighbours(cell).map(|next| (change(cell, next) - change(next, cell)) / 2.0).sum::<f32>()
    });
    let mut potential = ByCell::new(size, |_| 0.0);
    for cell in (0..3 * size.rows().max(size.columns())).flat_map(|_| 0..size.cells()) {
        let around = neighbours(cell).map(|next| potential[next]).sum::<f32>();
        let fitting = (around - outflow[cell]) / geometry.open[cell].count_ones() as f32;
        potential[cell] += OVER_RELAXATION * (fitting - potential[cell]);
    }
    let highest = (0..size.cells()).map(|cell| potential[cell]).fold(f32::MIN, f32::max);
    ByCell::new(size, |cell| (highest - potential[cell]) as i32)
}
