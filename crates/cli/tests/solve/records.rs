//! The fields of a record, in each format.

use crate::boards::{self, ENDLESS, HARDEST, untimed};
use crate::support::Sandbox;
use serde_json::json;
use tilepdb_puzzle::{Move, truth};

#[test]
fn every_2x4_board_gets_its_true_length_and_moves_that_reach_the_goal() {
    let (sandbox, goal) = (Sandbox::new(), boards::goal("2x4"));
    let levels = truth::boards_by_distance(&goal);
    sandbox.write("all.txt", boards::file(levels.iter().flatten()));
    let mut records =
        sandbox.solve("all.txt --format jsonl --threads 3").exits(0).records().into_iter();
    for (distance, level) in levels.into_iter().enumerate() {
        for mut board in level {
            let record = records.next().unwrap();
            assert_eq!(
                (&record["board"], &record["length"]),
                (&json!(board.tiles()), &json!(distance))
            );
            for letter in record["moves"].as_str().unwrap().chars() {
                board.slide(Move::ALL["UDLR".find(letter).unwrap()]).unwrap();
            }
            assert_eq!(board, goal);
        }
    }
    assert_eq!(records.next(), None);
}

#[test]
fn a_record_has_every_field() {
    let line = "- --format jsonl --heuristic manhattan --textbook";
    let ran = Sandbox::new().solve_input(line, "id,board,length\nfoo,1 2 3/4 0 5,1\n").exits(0);
    let expected = json!({
        "file": "-", "line": 2, "id": "foo", "size": "2x3", "board": [1, 2, 3, 4, 0, 5],
        "goal": [1, 2, 3, 4, 5, 0], "status": "optimal", "length": 1, "moves": "R",
        "notation": "blank", "lower_bound": 1, "heuristic": "manhattan", "h": 1,
        "search": "ida:textbook", "generated": 4, "expanded": 1, "expected": 1, "message": null,
        "sequence": 1, "peak_bytes": 92, "metric": "single-tile", "upper_bound": null,
        "upper_bound_moves": null, "only": null, "alike": null, "reached": null,
    });
    assert_eq!(untimed(ran.records()), [expected]);
}

#[test]
fn well_known_boards_get_their_known_answers() {
    let sandbox = Sandbox::new();
    for (arguments, length) in [
        ("'[[4,1,2],[5,0,3]]'", "5"),
        ("'[[1,2,3],[5,4,0]]'", "-1"),
        ("'[[1,2,3],[4,0,5],[7,8,6]]'", "2"),
        ("'[[4,1,2],[5,0,3],[8,7,6]]'", "-1"),
        ("'7 2 4 5 0 6 8 3 1'", "20"),
        ("'7 2 4 5 0 6 8 3 1' --goal first", "26"),
    ] {
        let ran = sandbox.solve(&format!("--format length --board {arguments}")).exits(0);
        assert_eq!(ran.stdout.trim(), length, "{arguments}");
    }
    let loyd = "--no-build --board '1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0'";
    let text = sandbox.solve(loyd).exits(0).stdout;
    assert!(text.contains("unsolvable: the board is an odd permutation"), "{text}");
}

#[test]
fn moves_come_in_three_notations() {
    for (notation, moves) in [("blank", "RD"), ("tile", "LU"), ("numbers", "5 6")] {
        let line =
            format!("--board '1 2 3/4 0 5/7 8 6' --format jsonl --moves {notation} --best-moves");
        let record = &Sandbox::new().solve(&line).exits(0).records()[0];
        assert_eq!((&record["moves"], &record["notation"]), (&json!(moves), &json!(notation)));
        assert_eq!(record["best_moves"], json!([moves[..1]]));
    }
}

#[test]
fn all_lists_the_ties_and_says_when_the_cap_was_met() {
    // A 2x2 board goes round a cycle of twelve, so the farthest is six moves away either way.
    let (sandbox, line) = (Sandbox::new(), "--board '0 3/2 1' --format jsonl --best-moves --all");
    let record = &sandbox.solve(line).exits(0).records()[0];
    assert_eq!(record["solutions"], json!(["DRULDR", "RDLURD"]));
    assert_eq!(
        (&record["best_moves"], &record["more_solutions"]),
        (&json!(["D", "R"]), &json!(false))
    );
    let record = &sandbox.solve(&format!("{line} --max-solutions 1")).exits(0).records()[0];
    assert_eq!(
        (&record["solutions"], &record["more_solutions"]),
        (&json!(["DRULDR"]), &json!(true))
    );
}

#[test]
fn iterations_add_up_to_the_totals() {
    let line = format!("--board '{HARDEST}' --heuristic manhattan --iterations --format jsonl");
    let record = &Sandbox::new().solve(&line).exits(0).records()[0];
    let iterations = record["iterations"].as_array().unwrap();
    let column =
        |name: &'static str| iterations.iter().map(move |step| step[name].as_u64().unwrap());
    assert!(column("bound").eq([21, 23, 25, 27, 29, 31]));
    assert_eq!(record["generated"], column("generated").sum::<u64>());
    assert_eq!(record["expanded"], column("expanded").sum::<u64>());
}

#[test]
fn each_limit_gives_a_lower_bound_and_exit_status_1() {
    for (flags, limit) in [
        ("--heuristic manhattan --node-limit 1e5", "node limit"),
        ("--heuristic manhattan --time-limit 0.05", "time limit"),
        ("--algorithm bfs --memory-limit 5MB", "memory limit"),
    ] {
        let line = format!("--board '{ENDLESS}' --board '1 2/0 3' --format jsonl {flags}");
        let ran = Sandbox::new().solve(&line).exits(1);
        assert_eq!(ran.field("status"), json!(["limit", "optimal"]));
        let record = &ran.records()[0];
        assert!((2..=80).contains(&record["lower_bound"].as_u64().unwrap()));
        assert!(record["length"].is_null() && record["message"].as_str().unwrap().contains(limit));
    }
}

#[test]
fn a_claimed_length_is_checked_against_what_was_proved() {
    let sandbox = Sandbox::new();
    sandbox.write("claims.csv", "board,length\n1 2 3/4 0 5,1\n1 2 3/4 0 5,3\n1 2 3/5 4 0,4\n");
    let ran = sandbox.solve("claims.csv --format length").exits(1);
    assert_eq!(ran.stdout, "1\n1\n-1\n");
    ran.says("line 3: the input expected 3 moves, but the shortest solution has 1")
        .says("line 4: the input expected 4 moves, but there is no solution");
    sandbox.write("true.csv", format!("board,length\n{HARDEST},31\n"));
    let ran = sandbox.solve("true.csv --heuristic manhattan --weight 3 --format jsonl").exits(0);
    assert_eq!(ran.field("status"), json!(["solved"]));
}

#[test]
fn length_has_a_number_for_every_status_and_refuses_what_is_not_optimal() {
    let (sandbox, search) =
        (Sandbox::new(), "--heuristic manhattan --node-limit 1000 --format length");
    let input = boards::file(["1 2 3/4 0 5", "1 2 3/5 4 0", ENDLESS, "1 2 3/4 4 0"]);
    assert_eq!(sandbox.solve_input(search, input).exits(1).stdout, "1\n-1\n-2\n-3\n");
    sandbox.solve("--format length --weight 2").exits(2).says("ida:weight=2");
    sandbox.solve("--format length --fast").exits(2).says("fast");
}

#[test]
fn jsonl_and_csv_read_back_with_their_ids_goals_and_lengths() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "id,board\n=1+1,1 0 2/3 4 5\n\"a,\"\"b\",0 1 2/3 4 5\n#3,1 2/0 3\n");
    let first = sandbox.solve("in.csv --goal first --format jsonl").exits(0);
    for name in ["out.jsonl", "out.csv"] {
        sandbox
            .solve(&format!("in.csv --goal first --iterations --all --best-moves -o {name}"))
            .exits(0);
        let again = sandbox.solve(&format!("{name} --format jsonl")).exits(0);
        for field in ["id", "size", "board", "goal", "length"] {
            assert_eq!(again.field(field), first.field(field), "{name}: {field}");
        }
        assert_eq!(again.field("expected"), first.field("length"));
    }
    assert!(sandbox.read("out.csv").contains(",'=1+1,"));
}

#[test]
fn control_characters_in_an_id_never_reach_the_terminal() {
    let input = r#"{"id":"a\u001b[2J\u009b\nb","board":[[1,2],[0,3]],"length":7}"#;
    for format in ["text", "jsonl", "csv"] {
        let ran = Sandbox::new().solve_input(&format!("--format {format}"), input).exits(1);
        assert!(!(ran.stdout.clone() + &ran.stderr).contains(['\u{1b}', '\u{9b}']), "{ran:?}");
        let rows =
            ran.stdout.lines().filter(|line| !line.starts_with("    R  (the input expected"));
        assert_eq!(rows.count(), if format == "jsonl" { 1 } else { 3 });
    }
}

#[test]
fn the_rows_and_the_short_help_fit_a_terminal() {
    let sandbox = Sandbox::with_shared_tables();
    let rows =
        sandbox.solve_input("", crate::boards::file([crate::boards::HARD; 2])).exits(0).stdout;
    let help = sandbox.solve("-h").exits(0).stdout;
    assert_eq!(rows.lines().nth(3).map(|moves| moves.trim().len()), Some(52));
    assert!(rows.lines().chain(help.lines()).all(|line| line.len() <= 100));
    assert!(help.lines().count() <= 60 && sandbox.solve("--help").stdout.contains("--textbook"));
}

#[test]
fn text_draws_a_lone_board_and_tabulates_a_batch() {
    let (sandbox, board) = (Sandbox::new(), "--goal last --board '1 2 3/4 0 5/7 8 6'");
    let card = " 1 2 3          1 2 3\n 4 . 5    ->    4 5 6\n 7 8 6          7 8 .\n\n\
        optimal: 2 moves\nthe blank goes: RD\n";
    let ran = sandbox.solve(board).exits(0);
    assert!(ran.stdout.starts_with(card) && ran.stderr.is_empty(), "{ran:?}");
    let ran =
        sandbox.solve(&format!("{board} --board '{HARDEST}'")).exits(0).says("2 optimal; 33 moves");
    let ends = |word: &str| ran.stdout.lines().find_map(|line| Some(line.find(word)? + word.len()));
    assert_eq!([ends("  2 "), ends(" 31 ")], [ends("length "); 2], "{}", ran.stdout);
}
