//! A good answer at once, for a board of any size: place whole rows and columns, from the outside
//! toward the blank's home, until what is left is small enough to search.
//!
//! Invariant: outside the current rectangle every tile is at home, and the rectangle holds the
//! blank and its home. So the rectangle is a solvable board of its own, and its moves are the
//! whole board's.

use super::line::{Frame, Placer, append};
use crate::Result;
use crate::error::unreachable_goal;
use crate::position::{Geometry, Position};
use std::ops::Range;
use tilepdb_puzzle::solvability::with_one_goal_board;
use tilepdb_puzzle::{Board, Goal, Move, Problem, Size};

/// The longest side of what is left. A thin strip is far harder than a square of as many cells.
const LONGEST_SIDE: usize = 4;

/// The first part of a solution, and the small problem that it leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reduction {
    /// The moves so far.
    pub moves: Vec<Move>,
    /// The rectangle that is left, as a board of its own in the single-tile metric.
    pub rest: Problem,
}

impl Reduction {
    /// The whole solution, given one of `rest`.
    pub fn finish(mut self, rest: &[Move]) -> Vec<Move> {
        rest.iter().for_each(|&step| append(&mut self.moves, step));
        self.moves
    }
}

/// Whether [`reduce`] leaves a board of this size as it is.
pub fn is_small(size: Size, max_cells: usize) -> bool {
    size.rows().max(size.columns()) <= LONGEST_SIDE && size.cells() <= max_cells.max(4)
}

/// Places rows and columns of a solvable board of up to 32x32 until the rest has no side longer
/// than four and at most `max_cells` cells, or is 2x2. A board that small is left as it is. Of a partial goal, it
/// takes one board.
pub fn reduce(problem: &Problem, max_cells: usize) -> Result<Reduction> {
    reduce_with(problem, max_cells, None)
}

/// Gives some moves that bring a line nearer to its place. It is given the moves so far, what is left of the board, and that line's cells in it.
pub type Helper<'a> = &'a mut dyn FnMut(&[Move], Problem, &[usize]) -> Result<Vec<Move>>;

/// The same, with a helper's moves before each line.
pub fn reduce_with(
    problem: &Problem,
    max_cells: usize,
    mut helper: Option<Helper>,
) -> Result<Reduction> {
    let size = problem.size();
    // Choosing a goal board takes quadratic time, so a board that is too large is refused first.
    Geometry::new(size, 0, Default::default(), Default::default())?;
    let problem = &with_one_goal_board(problem);
    let geometry =
        Geometry::new(size, problem.blank_home(), Default::default(), Default::default())?;
    let mut placer = Placer::new(geometry.position(problem)?);
    let home = geometry.lines[geometry.blank_home].map(usize::from);
    let strides = [size.columns() as isize, 1];
    let mut spans = [0..size.rows(), 0..size.columns()];
    loop {
        // Shorten the longer way: it is the shorter line to place, and keeps the rest square.
        let axis = usize::from(spans[1].len() > spans[0].len());
        let (across, along) = (spans[axis].clone(), spans[axis ^ 1].clone());
        let small = across.len() <= LONGEST_SIDE && across.len() * along.len() <= max_cells;
        if small || across.len() == 2 {
            break;
        }
        // Work toward the blank's home from its nearer side, so that it ends in a corner if it can,
        // and most goals are finished with the same tables.
        let (before, after) = (home[axis] - across.start, across.end - 1 - home[axis]);
        let from_start = after == 0 || (1..=after).contains(&before);
        let blank = usize::from(geometry.lines[placer.position.blank][axis ^ 1]);
        let (line, inward) = end(&across, from_start);
        let (first, onward) = end(&along, blank - along.start <= along.end - 1 - blank);
        if let Some(helper) = &mut helper {
            let (rest_strides, depth) = ([spans[1].len(), 1], line as usize - across.start);
            let cell = |place: usize| depth * rest_strides[axis] + place * rest_strides[axis ^ 1];
            let mut cells = Vec::from_iter((0..along.len()).map(cell));
            cells.sort_by_key(|&cell| onward * cell as isize);
            let moves =
                helper(&placer.moves, cut_out(placer.position.view(), spans.clone()), &cells)?;
            moves.into_iter().for_each(|step| placer.slide(step));
        }
        placer.place(Frame {
            origin: line * strides[axis] + first * strides[axis ^ 1],
            inward: inward * strides[axis],
            onward: onward * strides[axis ^ 1],
            length: along.len(),
        });
        spans[axis] = across.start + usize::from(from_start)..across.end - usize::from(!from_start);
    }
    Ok(Reduction { rest: cut_out(placer.position.view(), spans), moves: placer.moves })
}

/// One end of a span, and the direction from it to the other.
fn end(span: &Range<usize>, start: bool) -> (isize, isize) {
    if start { (span.start as isize, 1) } else { (span.end as isize - 1, -1) }
}

/// The rectangle as a problem of its own.
fn cut_out(position: Position, [rows, columns]: [Range<usize>; 2]) -> Problem {
    let inside = |cell: usize| {
        let [row, column] = position.geometry.lines[cell].map(usize::from);
        (rows.contains(&row) && columns.contains(&column))
            .then(|| (row - rows.start) * columns.len() + column - columns.start)
    };
    let problem = || {
        let size = Size::new(rows.len(), columns.len()).ok()?;
        let mut goal = Goal::First.board(size).ok()?.tiles().to_vec();
        goal.swap(0, inside(position.geometry.blank_home)?);
        let homes = position.cells().filter_map(|(cell, home)| inside(cell).and(inside(home)));
        let board = Board::new(size, Vec::from_iter(homes.map(|home| goal[home]))).ok()?;
        Problem::new(&board, &Board::new(size, goal).ok()?).ok()
    };
    problem().expect("the rectangle holds its own tiles and the blank")
}

/// A solution that starts with `moves`, and needs neither a search nor a table for the rest.
pub fn complete(problem: &Problem, moves: &[Move]) -> Result<Vec<Move>> {
    let mut rest = problem.clone();
    moves.iter().for_each(|&step| _ = rest.slide(step));
    let Reduction { moves: placing, rest } = reduce(&rest, 4)?;
    // What is left is 2x2 or a line, so each first move has only one way to go on.
    let ending = |first: Move| {
        let (mut board, mut ending) = (rest.clone(), Vec::<Move>::new());
        while !board.is_solved() && ending.len() < 12 {
            let mut onward = Move::ALL.into_iter().filter(|&step| {
                ending.last().map_or(step == first, |last| step != last.opposite())
            });
            ending.push(onward.find(|&step| board.slide(step))?);
        }
        board.is_solved().then_some(ending)
    };
    let ending = Move::ALL
        .into_iter()
        .filter_map(ending)
        .min_by_key(Vec::len)
        .ok_or_else(unreachable_goal)?;
    Ok(problem.until_solved(
        Reduction { moves: moves.to_vec(), rest }.finish(&[placing, ending].concat()),
    ))
}
