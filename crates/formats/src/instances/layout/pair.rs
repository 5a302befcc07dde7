//! Two boards of one size on a line, or side by side, are a start and its goal.

use crate::instances::board::row::Row;
use crate::instances::board::span::Span;
use crate::instances::board::stack::stack;
use crate::instances::board::tiles::Tiles;
use crate::instances::pieces::names::{Role, role};
use crate::instances::pieces::{Pieces, Wait};
use std::io::Read;

/// The most rows and columns of grids that stand side by side.
const LONGEST_SIDE: usize = 32;

/// Whether the words before two boards call the first the goal, and not the second.
pub(crate) fn is_goal_first(row: &Row, [first, second]: [Span; 2]) -> bool {
    let is_goal = |at| matches!(role(row.word(at)), Some(Role::Goal | Role::End));
    (0..first.start).any(is_goal) && !(first.end..second.start).any(is_goal)
}

/// The two halves of a row, if the widest space or the only sign is in its middle.
fn halves(row: &Row) -> Option<[Row; 2]> {
    let (count, middle) = (row.tokens.len(), row.tokens.len() / 2);
    if !(4..=2 * LONGEST_SIDE + 1).contains(&count) {
        return None;
    }
    let strength = |at: usize| (row.separator(at), row.tokens[at].after_gap, row.before(at).len());
    let is_parted = match count % 2 {
        1 => {
            !row.word(middle).contains(|c: char| c.is_ascii_digit())
                && row.tokens[middle].value.is_none()
        }
        _ => (1..count).all(|at| at == middle || strength(at) < strength(middle)),
    };
    let half = |first, last| Row::new(row.line, row.words(first, last).to_owned());
    is_parted.then(|| [half(0, middle - 1), half(count - middle, count - 1)])
}

/// Takes two grids that stand side by side and begin with `first`, which has left the queue.
pub(crate) fn side_by_side<R: Read>(first: &Row, ahead: &mut Pieces<R>) -> Option<[Tiles; 2]> {
    let mut rows =
        vec![halves(first).filter(|[left, right]| left.is_numeric() && right.is_numeric())?];
    let whole = Span::whole(first);
    if whole.is_permutation(first) && (whole.len() >= 9 || whole.has_rows(first)) {
        return None;
    }
    while rows.len() < LONGEST_SIDE && ahead.peek(rows.len() - 1, Wait::Yes).is_some() {
        let is_new = |[left, _]: &[Row; 2]| {
            let is_repeat =
                |&tile: &u32| rows.iter().any(|[above, _]| above.numbers().any(|it| it == tile));
            left.tokens.len() == rows[0][0].tokens.len()
                && 2 * left.numbers().filter(is_repeat).count() <= left.tokens.len()
        };
        let Some(next) = ahead.row(rows.len() - 1).and_then(halves).filter(is_new) else { break };
        rows.push(next);
    }
    let grid = |side: usize| {
        let tiles = stack(&Vec::from_iter(rows.iter().map(|halves| &halves[side])));
        tiles.ok().filter(|tiles| rows.len() > 1 && tiles.is_permutation())
    };
    let grids = [grid(0)?, grid(1)?];
    ahead.discard(rows.len() - 1);
    Some(grids)
}
