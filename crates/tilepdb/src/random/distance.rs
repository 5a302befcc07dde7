//! Random boards at an exact distance.
//!
//! Invariant: the board depends on the seed and on true distances alone, never on which solution
//! or estimate a solver gives, so it is the same in every release. No constant here may change,
//! except that the effort may grow.

use crate::solver::shortest;
use crate::{Board, Error, Metric, Move, Options, Result, Solver};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{length_from, neighbour, step_cost};

/// Up to here every board can be listed: 10!/2 of them.
pub(super) const LISTED_CELLS: usize = 10;
const STEPS_PER_MOVE: u64 = 20;

/// The greatest distance from a goal with the blank in a corner, where a complete search has
/// found it, by the shorter and the longer side.
const RADII: [((usize, usize), u32); 3] = [((3, 4), 53), ((2, 6), 80), ((4, 4), 80)];

/// A board of one row or column at `distance`, or else the greatest distance that there is.
pub(super) fn on_a_line(
    goal: &Board,
    distance: u32,
    metric: Metric,
    rng: &mut Rng,
) -> Result<Board, u32> {
    let (mut boards, mut greatest) = (Vec::new(), 0);
    for step in Move::ALL {
        let (mut board, mut length, mut last) = (goal.clone(), 0, None);
        boards.extend((distance == 0).then(|| board.clone()));
        while let Some(tile) = board.slide(step) {
            length += step_cost(metric, last.replace(step), step, tile);
            boards.extend((length == distance).then(|| board.clone()));
        }
        greatest = greatest.max(length);
    }
    if boards.is_empty() { Err(greatest) } else { Ok(boards.swap_remove(rng.below(boards.len()))) }
}

/// A distance that no board exceeds.
pub(super) fn ceiling(goal: &Board, metric: Metric) -> u32 {
    let dearest = step_cost(metric, None, Move::Up, goal.size().cells() as u32 - 1);
    most_steps(goal).saturating_mul(dearest)
}

fn most_steps(goal: &Board) -> u32 {
    let (rows, columns) = (goal.size().rows(), goal.size().columns());
    let (row, column) = (goal.blank() / columns, goal.blank() % columns);
    let to_corner = row.min(rows - 1 - row) + column.min(columns - 1 - column);
    match RADII.iter().find(|(sides, _)| *sides == (rows.min(columns), rows.max(columns))) {
        Some((_, radius)) => radius + to_corner as u32,
        // Placing one tile at a time takes five moves a cell, the blank's way there, and a few more.
        None => u32::try_from(10 * (rows + columns) as u64 * (rows * columns) as u64)
            .unwrap_or(u32::MAX),
    }
}

/// Walks away from the goal until the board is at the distance `target`. It takes no step that passes the target,
/// as a heavy one could.
pub(super) fn climb(
    goal: &Board,
    target: u32,
    mut rng: Rng,
    solver: &Solver,
    options: &Options,
) -> Result<Board> {
    let (mut board, mut back, mut distance, mut best) = (goal.clone(), None, 0, 0);
    let give_up = |best: u32, why: &str| {
        Error::Unsupported(format!(
            "found no board at distance {target}, though one may exist: the walk reached {best} \
             and then {why}"
        ))
    };
    let steps = STEPS_PER_MOVE * u64::from(target);
    for _ in 0..steps {
        if distance == target {
            break;
        }
        let is_open = |&step: &Move| {
            Some(step) != back && neighbour(board.size(), board.blank(), step).is_some()
        };
        let mut open = Vec::from_iter(Move::ALL.into_iter().filter(is_open));
        // The first step, in a random order, that leads away; if none does, the last one tried. If all pass the
        // target, the walk begins again.
        let from = (std::mem::replace(&mut board, goal.clone()), std::mem::take(&mut distance));
        back = None;
        while !open.is_empty() && distance <= from.1 {
            let (step, mut next) = (open.remove(rng.below(open.len())), from.0.clone());
            next.slide(step);
            let reached = match shortest(solver.solve_with(&next, options)?)? {
                Ok(moves) => length_from(solver.metric_of(options), &next, &moves),
                Err(stop) => return Err(give_up(best, &solver.describe_limit(stop, options))),
            };
            if reached <= target {
                (board, distance, back) = (next, reached, Some(step.opposite()));
            }
        }
        best = best.max(distance);
    }
    if distance != target {
        return Err(give_up(best, &format!("used up its {steps} steps")));
    }
    Ok(board)
}
