//! Plain breadth-first search over whole boards, which shares nothing with the tables or the
//! searches. It is the truth that they are tested against, on boards of up to about ten cells.

use crate::{Board, Move};
use std::collections::HashSet;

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
