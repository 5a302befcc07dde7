//! Linear conflict in the heavy metric. The tiles that stay in a line are its heaviest increasing
//! subsequence, and each of the others costs twice its number more.

use super::super::evaluator::{Child, Evaluator, Value, keep};
use super::super::manhattan;
use super::elements;
use crate::position::Position;

pub struct Heavy;

/// The least weight that must leave a line. `replaced` puts a tile, or else nothing, on one of its cells.
fn leaving(
    board: Position,
    axis: usize,
    line: u8,
    replaced: Option<(usize, Option<usize>)>,
) -> u32 {
    // For each place in the line, the heaviest subsequence so far that ends with its tile.
    let (geometry, mut ending, mut all) = (board.geometry, [0; 32], 0);
    for (cell, element) in elements(board, axis, line) {
        let own = (element != 0).then(|| board.homes[cell].into());
        let Some(home) = replaced.filter(|it| it.0 == cell).map_or(own, |it| it.1) else {
            continue;
        };
        let (place, weight) =
            (usize::from(geometry.lines[home][axis ^ 1]), geometry.costs.weight(home));
        ending[place] = weight + ending[..place].iter().max().unwrap_or(&0);
        all += weight;
    }
    all - ending.iter().max().unwrap_or(&0)
}

impl Evaluator for Heavy {
    fn start(&self, board: Position, state: &mut [u32]) -> Value {
        let size = board.geometry.size;
        let lines =
            (0..size.rows()).map(|row| (0, row)).chain((0..size.columns()).map(|it| (1, it)));
        let conflicts: u32 = lines.map(|(axis, line)| leaving(board, axis, line as u8, None)).sum();
        keep(manhattan::distance(board) + 2 * conflicts, state)
    }

    fn update(&self, child: Child, after: &mut [u32]) -> Value {
        let (Child { parent, slide, before, .. }, change) = (child, manhattan::heavy_change(child));
        let (lines, axis) = (&parent.geometry.lines, slide.step as usize / 2);
        let (nearer, line) =
            (if change < 0 { slide.to } else { slide.from }, lines[slide.tile][axis]);
        let leaving = |tile| leaving(parent, axis, line, Some((nearer, tile))) as i32;
        let conflict =
            if lines[nearer][axis] == line { leaving(Some(slide.tile)) - leaving(None) } else { 0 };
        keep(before[0].wrapping_add_signed(change - 2 * conflict * change.signum()), after)
    }
}
