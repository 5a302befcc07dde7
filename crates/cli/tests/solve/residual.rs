//! `auto` on 4x4, before and after its residual tables are stored.

use crate::support::{PDB_BUILD, Sandbox, run};
use serde_json::json;
use std::sync::atomic::{AtomicU32, Ordering};
use tilepdb::{Board, Error, Goal, Options, Solution, Solver, Tables};

const HINT: &str =
    "larger tables would halve the time of such a batch, or better; run: pdb-build 7-8:residual";
/// It takes 80 moves to the goal `first`.
const FARTHEST: [u32; 16] = [15, 10, 8, 12, 11, 14, 9, 13, 2, 6, 5, 1, 3, 7, 4, 0];

fn solver(sandbox: &Sandbox) -> Solver {
    Solver::builder().goal(Goal::First).threads(1).tables(&sandbox.tables).open().unwrap()
}

fn solve_farthest(solver: &Solver, options: Options) -> Result<Solution, Error> {
    let board = Board::new("4x4".parse().unwrap(), FARTHEST).unwrap();
    solver.solve_with(&board, &options)
}

#[test]
#[ignore = "builds large tables"]
fn auto_takes_residual_tables_once_they_are_stored() {
    let sandbox = Sandbox::new();
    sandbox.solve("generate --count 15000 --seed 9 -o in.txt").exits(0);
    let line = "in.txt --format jsonl --best-moves";
    let plain = sandbox.solve(line).exits(0);
    assert_eq!(plain.stderr.matches(HINT).count(), 1, "{}", plain.stderr);
    assert_eq!(
        sandbox.build("list --format jsonl").field("kind"),
        json!(["zero-aware", "zero-aware"])
    );

    // A search under the plain tables is interrupted below its frozen frontier.
    let (checkpoint, looks) = (sandbox.path("checkpoint"), AtomicU32::new(0));
    let (before, saving) = (solver(&sandbox), Options::default().checkpoint(&checkpoint));
    let unbroken = solve_farthest(&before, Options::default()).unwrap();
    let share = solve_farthest(&before, Options::default().share(78, 1, 2)).unwrap();
    let is_cancelled = || looks.fetch_add(1, Ordering::Relaxed) > 100;
    assert_eq!(solve_farthest(&before, saving.cancel(&is_cancelled)), Err(Error::Cancelled));
    assert!(checkpoint.exists());

    let short =
        run(sandbox.command(PDB_BUILD, "--format jsonl").env("TILEPDB_FREE_MEMORY", "1GB"), b"");
    assert_eq!(
        short.exits(0).says("the larger tables, which make a search much faster").records().len(),
        2
    );
    let built = sandbox.build("--format jsonl").exits(0);
    assert_eq!(built.field("kind"), json!(["zero-aware", "zero-aware", "residual", "residual"]));
    assert_eq!(built.field("built"), json!([false, false, true, true]));

    // These counts come from a builder that shares no code with ours.
    let after = solver(&sandbox);
    let tables = Tables::of(&after);
    let codes = tables
        .optional_for("auto", None)
        .unwrap()
        .into_iter()
        .map(|it| tables.read(&it).unwrap().codes);
    let expected = [
        [36589702, 19717181, 19770118, 17069518, 13166802, 9450939, 6593593, 17492067],
        [402612965, 200196130, 200631744, 175353852, 137547441, 99752514, 68874617, 140221777],
    ];
    assert_eq!(Vec::from_iter(codes), expected);

    let residual = sandbox.solve(line).exits(0);
    assert!(!residual.stderr.contains("pdb-build"));
    assert!(residual.records().iter().all(|record| record["heuristic"] == "7-8:residual"));
    for field in ["length", "best_moves", "h"] {
        assert!(residual.field(field) == plain.field(field), "{field}");
    }
    // A node limit keeps the boards out of each other's batches.
    let alone = sandbox.solve("in.txt --format jsonl --threads 1 --node-limit 1e6").exits(0);
    for field in ["moves", "generated", "expanded"] {
        assert!(residual.field(field) == alone.field(field), "{field}");
    }

    for search in ["--textbook", "--search astar"] {
        let line =
            format!("--board '5 1 9 12/4 15 11 10/2 8 3 14/7 13 6 0' --format jsonl {search}");
        assert_eq!(sandbox.solve(&line).exits(0).field("heuristic"), json!(["7-8"]));
    }

    // Under the named residual tables, only the checkpoint's lower bound carries over.
    let copy = sandbox.path("copy");
    std::fs::copy(&checkpoint, &copy).unwrap();
    let named = Solver::builder().goal(Goal::First).heuristic("7-8:residual");
    let named = named.tables(&sandbox.tables).open().unwrap();
    let solution = solve_farthest(&named, Options::default().checkpoint(&copy)).unwrap();
    assert_eq!(solution.length(), Some(80));

    let resumed = solve_farthest(&after, saving).unwrap();
    assert_eq!(
        (&*resumed.heuristic, resumed.generated, resumed.moves),
        ("7-8", unbroken.generated, unbroken.moves)
    );
    assert_eq!(
        solve_farthest(&after, Options::default().share(78, 1, 2)).unwrap().split,
        share.split
    );
    assert!(4 * solve_farthest(&after, Options::default()).unwrap().generated < unbroken.generated);

    drop((before, after, named));
    sandbox.build("remove auto").exits(0);
    assert!(sandbox.build("list --format jsonl").records().is_empty());
}

#[test]
fn residual_tables_are_refused_where_there_are_none() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("auto:residual --size 3x6", "residual tables stop at 16 cells, and 3x6 has 18"),
        ("7-8:residual --metric heavy", "leave out :residual"),
        ("7-8:residual:classic", "cannot also be classic"),
        ("7-8:residual:dual", "dual look-ups need :classic"),
    ] {
        sandbox.build(line).exits(2).says(cause);
    }
    sandbox.build("tiles=1-4/5-8:residual --size 3x3").exits(0);
    assert_eq!(
        sandbox.build("verify --format jsonl").exits(0).field("status"),
        json!(["ok", "ok"])
    );
    assert!(sandbox.build("info tiles=1-4:residual --size 3x3").exits(0).stdout.contains("code 7"));
}
