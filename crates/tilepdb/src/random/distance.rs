//! Random boards at an exact distance.
//!
//! Invariant: the board depends on the seed and on true distances alone, never on which solution
//! or estimate a solver gives, so it is the same in every release. No constant here may change,
//! except that the effort may grow.

use crate::solver::shortest;
use crate::{Board, Error, Metric, Move, Options, Result, Size, Solver};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{METRICS, length_from, neighbour, step_cost};
use tilepdb_table::labelled::{blank_of, label_at, packed, slid};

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

/// For each metric, the boards at each distance so far.
#[derive(Default)]
pub(super) struct Layers([Mutex<Listing>; METRICS.len()]);

/// Dijkstra's algorithm, as far as it has been needed. The builder's would first settle every board, even for a distance of 3.
///
/// A board is four bits a cell, with the first cell lowest.
#[derive(Default)]
struct Listing {
    /// Each is sorted. In the heavy metric some are empty.
    layers: Vec<Vec<u64>>,
    /// By distance, the boards that a move from some layer leads to.
    reached: BTreeMap<usize, Vec<u64>>,
}

impl Layers {
    /// A uniform board at `distance`, or else the greatest distance that there is.
    pub fn draw(
        &self,
        goal: &Board,
        distance: u32,
        metric: Metric,
        rng: &mut Rng,
    ) -> Result<Board, u32> {
        let mut listing = self.0[metric as usize].lock().unwrap_or_else(PoisonError::into_inner);
        if listing.layers.is_empty() {
            listing.reached.insert(0, vec![packed(goal.tiles().iter().map(|&tile| tile as usize))]);
        }
        let layer = |listing: &Listing| listing.layers.get(distance as usize).map_or(0, Vec::len);
        while layer(&listing) == 0 && !listing.reached.is_empty() {
            listing.add_layer(goal.size(), metric);
        }
        if layer(&listing) == 0 {
            return Err(listing.layers.iter().rposition(|it| !it.is_empty()).unwrap_or(0) as u32);
        }
        let board = listing.layers[distance as usize][rng.below(layer(&listing))];
        let tiles =
            Vec::from_iter((0..goal.size().cells()).map(|cell| label_at(board, cell) as u32));
        Ok(Board::new(goal.size(), tiles).expect("moves keep a permutation"))
    }
}

impl Listing {
    fn add_layer(&mut self, size: Size, metric: Metric) {
        let distance = self.layers.len();
        let mut layer = self.reached.remove(&distance).unwrap_or_default();
        layer.sort_unstable();
        layer.dedup();
        // A move can be undone at its own cost, so a known board is at most two moves back.
        let dearest = step_cost(metric, None, Move::Up, size.cells() as u32 - 1) as usize;
        for earlier in self.layers.iter().rev().take(2 * dearest) {
            layer.retain(|board| earlier.binary_search(board).is_err());
        }
        let longest = if metric == Metric::MultiTile { size.cells() } else { 1 };
        for (&start, step) in layer.iter().flat_map(|board| Move::ALL.map(|step| (board, step))) {
            let mut board = start;
            for _ in 0..longest {
                let Some(cell) = neighbour(size, blank_of(board), step) else { break };
                let cost = step_cost(metric, None, step, label_at(board, cell) as u32);
                board = slid(board, cell, blank_of(board));
                self.reached.entry(distance + cost as usize).or_default().push(board);
            }
        }
        self.layers.push(layer);
    }
}
