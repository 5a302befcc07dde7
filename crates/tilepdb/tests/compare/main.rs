//! `Comparison`, against the solver's own answers and against heuristics that lie.

mod own_heuristic;

use std::path::Path;
use std::sync::Arc;
use tilepdb::{Board, Comparison, ComparisonError, Goal, Heuristic, Solver, SolverBuilder};
use tilepdb_puzzle::random::Rng;

fn boards(count: u64) -> Vec<Board> {
    let goal = Goal::Last.board("3x3".parse().unwrap()).unwrap();
    (0..count).map(|number| Rng::new(4, number).uniform(&goal)).collect()
}

fn settings(folder: &Path, heuristic: &str) -> SolverBuilder {
    Solver::builder().tables(folder).heuristic(heuristic)
}

#[test]
fn means_cover_only_the_boards_that_every_row_finished() {
    let (folder, mut boards) = (tempfile::tempdir().unwrap(), boards(40));
    boards.push(Board::new(boards[0].size(), [2, 1, 3, 4, 5, 6, 7, 8, 0]).unwrap());
    let weak = settings(folder.path(), "manhattan").node_limit(1500).open().unwrap();
    let strong = settings(folder.path(), "tiles=1-4/5-8").open().unwrap();
    let mut comparison = Comparison::new(boards.clone());
    comparison.add(&strong).unwrap();
    assert_eq!(comparison.rows()[0].compared, 40);
    comparison.add(&weak).unwrap();

    boards.retain(|board| weak.solve(board).unwrap().length().is_some());
    assert!((5..35).contains(&boards.len()), "the limit must stop some boards and not others");
    let rows = comparison.rows();
    for (row, solver) in rows.iter().zip([&strong, &weak]) {
        let solutions = solver.solve_batch(&boards).unwrap();
        let mean = |field: fn(&tilepdb::Solution) -> u64| {
            Some(solutions.iter().map(field).sum::<u64>() as f64 / boards.len() as f64)
        };
        assert_eq!((row.boards, row.compared), (41, boards.len()));
        assert_eq!(row.mean_generated, mean(|solution| solution.generated));
        assert_eq!(row.mean_expanded, mean(|solution| solution.expanded));
        assert_eq!(row.mean_h, mean(|solution| solution.h.unwrap().into()));
        assert_eq!(row.mean_length, mean(|solution| solution.length().unwrap().into()));
    }
    assert_eq!((rows[0].solved, rows[0].limited, rows[0].ratio), (40, 0, Some(1.0)));
    assert_eq!((rows[1].solved, rows[1].limited), (boards.len(), 40 - boards.len()));
    let ratio = rows[1].mean_generated.unwrap() / rows[0].mean_generated.unwrap();
    assert_eq!(rows[1].ratio, Some(ratio));
    let text = comparison.to_string();
    assert!(text.contains(&format!("the {} of 41 boards", boards.len())), "{text}");
    assert!(text.contains("no solution to 1 board: 41."), "{text}");
    assert!(text.contains("manhattan met a limit on"), "{text}");
}

#[test]
fn tables_are_measured_as_stored_and_timed_only_when_built() {
    let folder = tempfile::tempdir().unwrap();
    let rows = || {
        let mut comparison = Comparison::new(boards(2));
        for name in ["tiles=1-4/5-8", "tiles=1-4/5-8:no-reflect", "manhattan"] {
            comparison.add(&settings(folder.path(), name).open().unwrap()).unwrap();
        }
        comparison.rows()
    };
    let (cold, warm) = (rows(), rows());
    let files = std::fs::read_dir(folder.path()).unwrap();
    let stored: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert_eq!([0, 1, 2].map(|row| cold[row].table_bytes), [stored, stored, 0].map(Some));
    assert!(cold[0].build_seconds.is_some() && cold[1].build_seconds == cold[0].build_seconds);
    assert!(cold[2].build_seconds.is_none() && warm[0].build_seconds.is_none());
}

/// Blocks one board with an overestimate, which no search can notice, as it then avoids the board.
struct Roadblock(Board);

impl Heuristic for Roadblock {
    fn name(&self) -> &str {
        "roadblock"
    }

    fn estimate(&self, board: &Board, _: &Board) -> u32 {
        if *board == self.0 { 11 } else { 0 }
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

#[test]
fn an_overestimate_that_lengthens_a_solution_is_an_error() {
    let board = |tiles: [u32; 4]| Board::new("2x2".parse().unwrap(), tiles).unwrap();
    let mut comparison = Comparison::new([board([0, 1, 3, 2])]);
    let textbook = || Solver::builder().textbook(true);
    comparison.add(&textbook().heuristic("manhattan").open().unwrap()).unwrap();
    let liar = textbook().custom_heuristic(Arc::new(Roadblock(board([1, 0, 3, 2]))));
    let outcome = comparison.add(&liar.open().unwrap());
    let Err(ComparisonError::Disagreement(message)) = outcome else { panic!("{outcome:?}") };
    assert!(
        message.contains(
            "manhattan solves it in 2 moves, but by roadblock the shortest solution has 10"
        )
    );
    assert!(comparison.to_string().contains(&message));
    assert_eq!(comparison.rows()[1].table_bytes, None);
}

#[test]
fn a_failed_row_is_not_added() {
    let folder = tempfile::tempdir().unwrap();
    let mut comparison = Comparison::new(boards(2));
    assert!(comparison.add(&settings(folder.path(), "7-8").open().unwrap()).is_err());
    comparison.add(&settings(folder.path(), "manhattan").open().unwrap()).unwrap();
    let other_goal = settings(folder.path(), "manhattan").goal(Goal::First).open().unwrap();
    assert!(comparison.add(&other_goal).unwrap_err().to_string().contains("same goal"));
    assert_eq!(Vec::from_iter(comparison.rows().iter().map(|row| row.solved)), [2]);
}

#[test]
fn no_boards_give_no_means() {
    let mut comparison = Comparison::new([]);
    comparison.add(&Solver::builder().heuristic("manhattan").open().unwrap()).unwrap();
    let row = &comparison.rows()[0];
    assert_eq!((row.compared, row.mean_h, row.seconds, row.ratio), (0, None, None, None));
}

#[test]
fn rows_run_only_on_the_boards_that_they_were_prepared_for() {
    let (mut boards, options) = (boards(2), tilepdb::Options::default());
    let rows = tilepdb::Rows::new(Solver::builder()).heuristic("manhattan");
    let ready = Comparison::new(boards.clone()).prepare(&rows, &options).unwrap();
    boards.reverse();
    let mut other = Comparison::new(boards);
    drop(other.prepare(&rows, &options).unwrap());
    let error = other.run::<tilepdb::Error>(ready, &options, |_, _| Ok(())).unwrap_err();
    assert!(error.to_string().contains("prepared for other boards"));
}
