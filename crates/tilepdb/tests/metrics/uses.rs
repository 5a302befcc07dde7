//! Best moves, all solutions, grades, random boards and comparisons in the other metrics.

use crate::*;
use std::collections::HashSet;
use tilepdb::{Comparison, GradeStatus, Instance, RandomBoards};

/// The length of the best solution that begins with these moves.
fn best_after(space: &Space, start: &Board, moves: &[Move]) -> Option<u32> {
    let (mut moves, mut best) = (moves.to_vec(), None);
    while let Ok(board) = tilepdb::apply_moves(start, &moves) {
        let total = length(start, &moves, space.metric) + space.distances[&board];
        best = best.into_iter().chain([total]).min();
        match moves.last() {
            Some(&last) if space.metric == Metric::MultiTile => moves.push(last),
            _ => break,
        }
    }
    best
}

fn all_shortest(space: &Space, start: &Board, moves: Vec<Move>) -> Vec<Vec<Move>> {
    if best_after(space, start, &moves) != Some(space.distances[start]) {
        return Vec::new();
    }
    if tilepdb::apply_moves(start, &moves).unwrap() == space.goal {
        return vec![moves];
    }
    let onward = Move::ALL.map(|step| all_shortest(space, start, [&moves[..], &[step]].concat()));
    onward.concat()
}

#[test]
fn best_moves_and_all_solutions_are_complete() {
    for space in SPACES.iter() {
        let solver = space.settings().open().unwrap();
        for board in space.sample(40) {
            let all = all_shortest(space, &board, Vec::new());
            let mut firsts = Vec::from_iter(all.iter().filter_map(|it| it.first().copied()));
            firsts.dedup();
            assert_eq!(solver.best_moves(&board).unwrap().best_moves, Some(firsts), "{board}");
            assert_eq!(solver.shortest_solutions(&board, 9999).unwrap().solutions, Some(all));
        }
    }
}

#[test]
fn a_move_is_wasted_if_it_makes_the_best_result_longer() {
    for space in spaces_of(8) {
        let (solver, mut rng) = (space.settings().open().unwrap(), Rng::new(3, 0));
        for (number, start) in space.sample(30).into_iter().enumerate() {
            let (mut moves, mut wasted, mut now) = (Vec::new(), Vec::new(), start.clone());
            // A player who errs now and then, and every third time gives up early.
            while now != space.goal && (number % 3 > 0 || moves.len() < 9) {
                let before = best_after(space, &start, &moves);
                moves.push(Move::ALL[rng.below(4)]);
                let after = best_after(space, &start, &moves);
                if after == before || after.is_some() && rng.below(20) == 0 {
                    wasted.extend((after > before).then_some(moves.len() as u32));
                    now = tilepdb::apply_moves(&start, &moves).unwrap();
                } else {
                    moves.pop();
                }
            }
            let grade = solver.grade(&start, &moves).unwrap();
            let is_optimal = now == space.goal && wasted.is_empty();
            assert_eq!(grade.status == GradeStatus::Optimal, is_optimal);
            assert_eq!(
                (grade.length, grade.wasted),
                (length(&start, &moves, space.metric), Some(wasted))
            );
            let distances = [&start, &now].map(|board| Some(space.distances[board]));
            assert_eq!([grade.optimal_length, grade.remaining], distances, "{start} {moves:?}");
        }
    }
}

#[test]
fn random_boards_cover_their_distance_exactly() {
    let lines = OTHERS.map(|metric| Space::new("3/1/0/2/4", metric));
    for space in lines.iter().chain(&SPACES[..4]) {
        let (solver, goal) = (space.settings().open().unwrap(), Goal::Board(space.goal.clone()));
        let random = RandomBoards::new(space.goal.size(), &goal, 1).unwrap();
        for distance in 0..space.distances.values().max().unwrap() + 2 {
            let drawn =
                (0..600).filter_map(|number| random.at_distance(number, distance, &solver).ok());
            let all = space.boards.iter().filter(|&board| space.distances[board] == distance);
            assert_eq!(HashSet::<_>::from_iter(drawn), HashSet::from_iter(all.cloned()));
        }
    }
}

#[test]
fn a_heavy_walk_finds_a_distance_that_most_steps_pass() {
    let goal = Goal::Last.board("3x4".parse().unwrap()).unwrap();
    let solver = settings(&goal, Metric::Heavy).open().unwrap();
    let random = RandomBoards::new(goal.size(), &Goal::Last, 0).unwrap();
    for (number, distance) in (0..20).flat_map(|number| [12, 22, 90].map(|it| (number, it))) {
        let board = random.at_distance(number, distance, &solver).unwrap();
        assert_eq!(solver.solve(&board).unwrap().length(), Some(distance));
    }
}

/// These boards are a promise to users. If this fails, mend the code and not the test.
#[test]
fn a_seed_gives_the_same_boards_in_every_release() {
    let cases = [
        ("3x3", Metric::MultiTile, 12),
        ("3x3", Metric::Heavy, 60),
        ("4x4", Metric::MultiTile, 9),
        ("4x4", Metric::Heavy, 120),
    ];
    let boards = cases.map(|(size, metric, distance)| {
        let goal = Goal::Last.board(size.parse().unwrap()).unwrap();
        let solver = settings(&goal, metric).heuristic("manhattan").open().unwrap();
        let random = RandomBoards::new(goal.size(), &Goal::Last, 1).unwrap();
        let board = random.at_distance(2, distance, &solver).unwrap();
        assert_eq!(solver.solve(&board).unwrap().length(), Some(distance));
        board.to_string()
    });
    assert_eq!(
        boards,
        [
            "1 6 8/4 5 2/7 3 0",
            "4 0 2/1 3 5/7 8 6",
            "1 2 3 0/5 6 8 4/9 15 7 11/13 10 14 12",
            "1 2 0 3/5 6 8 4/9 14 7 10/13 11 15 12"
        ]
    );
}

#[test]
fn a_comparison_keeps_to_one_metric() {
    let (goal, mut hardest) = (board(GOALS[6]), Instance::new("a", board("8 6 7/2 5 4/3 0 1")));
    hardest.expected = Some(31);
    let mut comparison = Comparison::of_instances([hardest.clone()]);
    comparison.add(&settings(&goal, Metric::MultiTile).open().unwrap()).unwrap();
    let truth = spaces_of(9).next().unwrap().distances[&hardest.board];
    assert_eq!((comparison.distances(), comparison.objection(0)), (vec![Some(truth)], None));
    let refusal = comparison.add(&settings(&goal, Metric::Heavy).open().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("the same metric"));
    let results = "board,length\n8 6 7/2 5 4/3 0 1,31\n";
    let refusal = comparison.import("theirs", results.as_bytes()).unwrap_err();
    assert!(refusal.to_string().contains("line 2: the record is in the single-tile metric"));
    let stated = format!("# metric: multi-tile\n{}", results.replace("31", &truth.to_string()));
    assert_eq!(comparison.import("theirs", stated.as_bytes()), Ok(Vec::new()));
}
