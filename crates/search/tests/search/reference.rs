//! The published figures. The data is in the folder that `TILEPDB_REFERENCE` names.

use crate::common::*;
use tilepdb_puzzle::{Board, Goal, Problem};
use tilepdb_search::Search;

/// Each board of a set whose goal is blank first, with its optimal length.
fn published(file: &str, goal: &Board) -> Vec<(Problem, u32)> {
    let folder = std::env::var("TILEPDB_REFERENCE").expect("TILEPDB_REFERENCE names a folder");
    let text = std::fs::read_to_string(format!("{folder}/sets/{file}")).unwrap();
    let row = |line: &str| {
        let fields = Vec::from_iter(line.split('\t'));
        (problem(&board(&goal.size().to_string(), fields[2]), goal), fields[1].parse().unwrap())
    };
    text.lines().filter(|line| !line.starts_with('#')).skip(1).map(row).collect()
}

#[test]
#[ignore = "needs the reference data"]
fn reference_textbook_counts_are_korfs() {
    let goal = goal("4x4", Goal::First);
    let (searcher, boards) = (searcher("manhattan", &goal), published("korf100.tsv", &goal));
    assert_eq!(boards.iter().map(|(p, _)| searcher.estimate(p).unwrap()).sum::<u32>(), 3705);
    for (id, generated) in [(1, 276_361_933), (2, 15_300_442), (12, 546_344), (79, 540_860)] {
        let (problem, length) = &boards[id - 1];
        let outcome = searcher.textbook(problem, &Caller::default()).unwrap();
        assert_optimal(&outcome, problem, *length, "textbook");
        assert_eq!(outcome.generated, generated, "board {id}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn reference_weighted_search_answers_the_fifty_5x5_boards() {
    let goal = goal("5x5", Goal::First);
    let searcher = searcher("6-6-6-6", &goal);
    let (boards, mut generated) = (published("korf-felner50.tsv", &goal), 0);
    assert_eq!(boards.len(), 50);
    for (problem, length) in &boards {
        let outcome = searcher.solve(Search::Weighted(1.5), problem, &Caller::default()).unwrap();
        generated += outcome.generated;
        let moves = outcome.moves.unwrap();
        assert!(problem.is_solved_by(&moves));
        assert!(
            outcome.lower_bound.unwrap() <= *length
                && 2 * moves.len() as u32 <= 3 * outcome.lower_bound.unwrap()
        );
    }
    println!("{generated} nodes");
    assert!(generated < 100_000_000, "{generated}");
}

#[test]
#[ignore = "is slow"]
fn two_way_large_gives_the_lengths_of_two_way() {
    let goal = goal("5x5", Goal::Last);
    let [small, large] = ["two-way", "two-way-large"].map(|name| searcher(name, &goal));
    let mut differs = false;
    for problem in (0..60).map(|seed| walk(&goal, 60 + seed % 2, seed)) {
        let [small, large] =
            [&small, &large].map(|it| run("ida", it, &problem, &Caller::default()).unwrap());
        assert_optimal(&large, &problem, small.lower_bound.unwrap(), "two-way-large");
        differs |= small.generated != large.generated;
    }
    assert!(differs, "the larger tables were used");
}
