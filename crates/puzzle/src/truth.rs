//! Plain breadth-first search and Dijkstra's algorithm over whole boards, which share nothing with the tables or the
//! searches. They are the truth that those are tested against, on boards of up to about ten cells.

use crate::{Board, Metric, Move};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Every board that can reach `goal`, grouped by distance, each group in order of discovery.
pub fn boards_by_distance(goal: &Board) -> Vec<Vec<Board>> {
    let mut seen = HashSet::from([goal.clone()]);
    let mut levels = vec![vec![goal.clone()]];
    loop {
        let mut next = Vec::new();
        for board in &levels[levels.len() - 1] {
            for step in Move::ALL {
                let mut child = board.clone();
                if child.slide(step).is_some() && seen.insert(child.clone()) {
                    next.push(child);
                }
            }
        }
        if next.is_empty() {
            return levels;
        }
        levels.push(next);
    }
}

/// The distance to `goal` of every board that can reach it.
pub fn distances(goal: &Board, metric: Metric) -> HashMap<Board, u32> {
    distances_to_nearest(vec![goal.clone()], metric)
}

/// The distance to the nearest of some goals, for every board that can reach one.
pub fn distances_to_nearest(goals: Vec<Board>, metric: Metric) -> HashMap<Board, u32> {
    let (mut known, mut open) = (HashMap::new(), BTreeMap::from([(0, goals)]));
    while let Some((distance, boards)) = open.pop_first() {
        for board in boards {
            if known.contains_key(&board) {
                continue;
            }
            for step in Move::ALL {
                let mut child = board.clone();
                while let Some(tile) = child.slide(step) {
                    let cost = if metric == Metric::Heavy { tile } else { 1 };
                    open.entry(distance + cost).or_default().push(child.clone());
                    if metric != Metric::MultiTile {
                        break;
                    }
                }
            }
            known.insert(board, distance);
        }
    }
    known
}
