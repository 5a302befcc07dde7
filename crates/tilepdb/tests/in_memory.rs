//! A solver with its tables in memory. `.ci/full` also runs this without the feature `system`.

use std::time::Duration;
use tilepdb::{Board, Error, Goal, MemoryTables, Solver, Status, apply_moves};

/// What Linux says of this process: its threads, and its calls to write. Other systems give nothing.
fn threads_and_writes() -> [Option<String>; 2] {
    [("status", "Threads:"), ("io", "syscw:")].map(|(file, name)| {
        let text = std::fs::read_to_string(format!("/proc/self/{file}")).ok()?;
        text.lines().find(|line| line.starts_with(name)).map(str::to_owned)
    })
}

/// It is one test, so that no other starts a thread or prints meanwhile.
#[test]
fn a_4x4_board_is_solved_with_no_file_and_without_the_system_on_no_thread() {
    let (before, tables) = (threads_and_writes(), MemoryTables::default());
    let settings =
        |tables| Solver::builder().goal(Goal::First).heuristic("5-5-5").tables_in_memory(tables);
    let korf_12 = [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15];
    let board = Board::new("4x4".parse().unwrap(), korf_12).unwrap();
    let solver = settings(&tables).open().unwrap();
    let solution = solver.solve(&board).unwrap();
    assert_eq!((solution.status, solution.length()), (Status::Optimal, Some(45)));
    assert_eq!(
        apply_moves(&board, solution.moves.as_ref().unwrap()).ok(),
        Goal::First.board(board.size()).ok()
    );

    let copies = MemoryTables::default();
    let other = settings(&copies).build_missing(false).open().unwrap();
    assert!(
        matches!(other.solve(&board), Err(Error::Tables(why)) if why.contains("is not in memory"))
    );
    for mut file in tables.to_bytes() {
        copies.insert(&file).unwrap();
        *file.last_mut().unwrap() ^= 1;
        assert!(copies.insert(&file).unwrap_err().to_string().contains("checksum"));
    }
    assert_eq!(other.solve(&board).unwrap().moves, solution.moves);

    let limited = || settings(&tables).time_limit(Duration::ZERO);
    assert_eq!(limited().open().is_ok(), cfg!(feature = "system"));
    assert_eq!(
        limited().clock(Duration::default).open().unwrap().solve(&board).unwrap().status,
        Status::Limit
    );
    let after = threads_and_writes();
    assert_eq!(after[1], before[1]);
    if !cfg!(feature = "system") {
        assert_eq!(after[0], before[0], "{before:?} became {after:?}");
    }
}
