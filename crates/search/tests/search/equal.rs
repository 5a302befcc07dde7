//! Heuristics with the same values search the same nodes, whatever kernel evaluates them.

use crate::common::*;
use tilepdb_puzzle::random::Rng;

/// A random partition of all the tiles, in patterns of up to four.
fn patterns(tiles: usize, rng: &mut Rng) -> Vec<String> {
    let (mut left, mut patterns) = (Vec::from_iter(1..=tiles), Vec::new());
    while !left.is_empty() {
        let count = if patterns.is_empty() { 1 } else { left.len().min(3 + rng.below(2)) };
        let tiles = (0..count).map(|_| left.swap_remove(rng.below(left.len())).to_string());
        patterns.push(Vec::from_iter(tiles).join(","));
    }
    patterns
}

#[test]
fn random_pairs_of_equal_heuristics_give_the_same_moves_and_counts() {
    let (mut rng, control) = (Rng::new(13, 0), nodes(600_000));
    for round in 0..24 {
        let (size, cells) = [("3x4", 12), ("4x4", 16), ("2x6", 12)][round % 3];
        let (goal, patterns) = (goal_at(size, rng.below(cells)), patterns(cells - 1, &mut rng));
        let modifier = ["", ":no-reflect", ":classic"][rng.below(3)];
        let name = format!("tiles={}{modifier}", patterns.join("/"));
        // A lone tile counts its Manhattan distance, with a table or without, and no table is below that.
        let equal = match rng.below(3) {
            0 => format!("tiles={}{modifier}", patterns[1..].join("/")),
            1 => format!("max(manhattan {name})"),
            _ => format!("max({name} misplaced)"),
        };
        let (pair, problem) =
            ([&name, &equal].map(|it| searcher(it, &goal)), walk(&goal, 90, round as u64));
        for algorithm in ["ida", "textbook", "astar"] {
            let [one, other] = pair.each_ref().map(|it| run(algorithm, it, &problem, &control));
            assert_eq!(one.unwrap(), other.unwrap(), "{algorithm}: {name} and {equal}");
        }
    }
}
