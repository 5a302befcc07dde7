//! The searches of a first course, against plain versions that are written from the manual.

use crate::builder;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use tilepdb::{Board, Goal, Metric, Move, Solution, Status, Stop};
use tilepdb_puzzle::METRICS;
use tilepdb_puzzle::random::Rng;

/// A length, and the nodes generated and expanded.
type Outcome = (u32, u64, u64);

fn goal() -> Board {
    Goal::Last.board("3x3".parse().unwrap()).unwrap()
}

fn sample(count: u64) -> impl Iterator<Item = Board> {
    (0..count).map(|number| Rng::new(29, number).uniform(&goal()))
}

fn children(board: &Board, last: Option<Move>) -> impl Iterator<Item = (Board, Move)> + use<> {
    let board = board.clone();
    Move::ALL.into_iter().filter(move |step| Some(step.opposite()) != last).filter_map(
        move |step| {
            let mut child = board.clone();
            child.slide(step).map(|_| (child, step))
        },
    )
}

fn manhattan(board: &Board) -> u32 {
    let tiles = (0u32..).zip(board.tiles()).filter(|(_, tile)| **tile > 0);
    tiles
        .map(|(cell, tile)| {
            (cell / 3).abs_diff((tile - 1) / 3) + (cell % 3).abs_diff((tile - 1) % 3)
        })
        .sum()
}

/// The lowest priority first, then the highest g, then the newest. No shorter way is ever found under a priority of g.
fn best_first(start: &Board, priority: fn(&Board, u32) -> u32) -> Outcome {
    let (mut nodes, mut seen, goal) =
        (vec![(start.clone(), None)], HashSet::from([start.clone()]), goal());
    let (mut open, mut generated, mut expanded) = (BinaryHeap::from([(Reverse(0), 0, 0)]), 1, 0);
    loop {
        let (_, g, node): (_, u32, usize) = open.pop().unwrap();
        if nodes[node].0 == goal {
            return (g, generated, expanded);
        }
        expanded += 1;
        for (child, step) in children(&nodes[node].0, nodes[node].1) {
            generated += 1;
            if seen.insert(child.clone()) {
                open.push((Reverse(priority(&child, g + 1)), g + 1, nodes.len()));
                nodes.push((child, Some(step)));
            }
        }
    }
}

fn dfs(start: &Board) -> Outcome {
    let (mut path, mut seen, goal) =
        (vec![children(start, None)], HashSet::from([start.clone()]), goal());
    let (mut generated, mut expanded) = (1, 1);
    loop {
        let Some((child, step)) = path.last_mut().unwrap().next() else {
            path.pop();
            continue;
        };
        generated += 1;
        if child == goal {
            return (path.len() as u32, generated, expanded);
        } else if seen.insert(child.clone()) {
            expanded += 1;
            path.push(children(&child, Some(step)));
        }
    }
}

fn iddfs(start: &Board) -> Outcome {
    fn within(
        board: &Board,
        goal: &Board,
        last: Option<Move>,
        depth: u32,
        counts: &mut (u64, u64),
    ) -> bool {
        counts.1 += 1;
        children(board, last).any(|(child, step)| {
            counts.0 += 1;
            child == *goal || depth > 1 && within(&child, goal, Some(step), depth - 1, counts)
        })
    }
    let mut counts = (1, 0);
    let depth = (1..).find(|&depth| within(start, &goal(), None, depth, &mut counts)).unwrap();
    (depth, counts.0, counts.1)
}

#[test]
fn each_has_the_length_and_the_counts_of_a_plain_version() {
    let (_folder, settings) = builder();
    let plain: HashMap<_, fn(&Board) -> Outcome> = HashMap::from([
        (("uniform-cost", "auto"), (|board: &Board| best_first(board, |_, g| g)) as _),
        (
            ("greedy", "manhattan"),
            (|board: &Board| best_first(board, |board, _| manhattan(board))) as _,
        ),
        (("dfs", "auto"), dfs as _),
        (("iddfs", "none"), iddfs as _),
    ]);
    let mut longest = 0;
    for ((search, heuristic), plain) in plain {
        let solver = settings.clone().search(search).heuristic(heuristic).open().unwrap();
        let near = (0..12).map(|number| Rng::new(29, number).walk(&goal(), 7 + number).unwrap());
        for board in near.chain(sample(match search {
            "iddfs" => 1,
            "greedy" => 200,
            _ => 6,
        })) {
            let solution = solver.solve(&board).unwrap();
            let Solution { status, generated, expanded, lower_bound, .. } = solution;
            assert_eq!(
                (solution.length().unwrap(), generated, expanded),
                plain(&board),
                "{search} on {board}"
            );
            assert_eq!(status == Status::Optimal, lower_bound == solution.length());
            assert!(status == Status::Optimal || !solver.search().is_optimal());
            assert!(solution.peak_bytes > Some(0));
            longest = longest.max(solution.length().unwrap());
        }
    }
    assert!(longest > 100_000, "{longest}");
}

#[test]
fn the_optimal_ones_give_the_default_length_in_every_metric() {
    let (_folder, settings) = builder();
    let small = Goal::Last.board("2x3".parse().unwrap()).unwrap();
    for metric in METRICS {
        let solver = |search| settings.clone().metric(metric).search(search).open().unwrap();
        let small = (0..40).map(|number| (Rng::new(29, number).uniform(&small), "iddfs"));
        for (board, search) in sample(12).map(|board| (board, "dijkstra")).chain(small) {
            let (found, truth) =
                (solver(search).solve(&board).unwrap(), solver("ida").solve(&board).unwrap());
            assert_eq!(
                (found.status, found.length()),
                (Status::Optimal, truth.length()),
                "{search} on {board}"
            );
            for other in ["dfs", "greedy"].into_iter().filter(|_| metric != Metric::SingleTile) {
                let other = solver(other).solve(&board).unwrap();
                assert!(other.lower_bound <= truth.length() && truth.length() <= other.length());
            }
        }
    }
}

#[test]
fn each_keeps_to_the_limits() {
    let (_folder, settings) = builder();
    let board = Rng::new(1, 0).uniform(&Goal::Last.board("6x6".parse().unwrap()).unwrap());
    for (search, heuristic) in
        [("dijkstra", "none"), ("dfs", "none"), ("iddfs", "none"), ("greedy", "hamming")]
    {
        let settings = settings.clone().search(search).heuristic(heuristic);
        let solve =
            |settings: tilepdb::SolverBuilder| settings.open().unwrap().solve(&board).unwrap();
        let counted = solve(settings.clone().node_limit(12_345));
        assert_eq!((counted.stop, counted.generated), (Some(Stop::Nodes), 12_345), "{search}");
        assert_eq!(counted.heuristic, heuristic.replace("hamming", "misplaced"));
        assert_eq!(solve(settings.clone().time_limit(Default::default())).stop, Some(Stop::Time));
        let cramped = solve(settings.memory_limit(1 << 20).node_limit(1_000_000));
        assert!(
            cramped.peak_bytes <= Some(1 << 20)
                && (cramped.stop == Some(Stop::Memory)) == (search != "iddfs")
        );
    }
    let refusal = settings.search("dfs").heuristic("manhattan").open().unwrap_err();
    assert!(refusal.to_string().contains("dfs uses no heuristic"));
}
