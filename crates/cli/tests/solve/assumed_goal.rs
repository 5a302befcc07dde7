//! A goal that nobody has stated holds only while the input does not contradict it.

use crate::support::{PDB_SOLVE, Ran, Sandbox};
use std::io::{BufRead, BufReader, Write};
use tilepdb_puzzle::Goal;
use tilepdb_puzzle::random::Rng;

/// 4x4 boards for the blank-first goal, none of which can reach the blank-last one.
fn for_blank_first(count: u64) -> Vec<String> {
    let goal = Goal::First.board("4x4".parse().unwrap()).unwrap();
    (0..count).map(|number| format!("{}\n", Rng::new(3, number).walk(&goal, 12).unwrap())).collect()
}

#[track_caller]
fn is_refused(ran: Ran) {
    assert_eq!(ran.exits(2).says("give --goal first, or --goal last").stdout, "");
}

#[test]
fn boards_that_reach_only_another_goal_are_refused_by_every_command() {
    let (sandbox, boards) = (Sandbox::new(), for_blank_first(100).concat());
    sandbox.write("in.txt", &boards);
    for command in ["solve", "check", "estimate", "grade --solution U", "compare", "--shard 2/3"] {
        is_refused(sandbox.solve(&format!("{command} in.txt --format csv")));
        is_refused(sandbox.solve_input(&format!("{command} --format json"), &boards));
    }
    sandbox.write("old.jsonl", "earlier work");
    is_refused(sandbox.solve("in.txt -o old.jsonl --force"));
    is_refused(sandbox.solve("in.txt -o new.jsonl --resume"));
    assert_eq!((sandbox.read("old.jsonl"), sandbox.files().len()), ("earlier work".to_owned(), 2));
    let stated = sandbox.solve("in.txt --goal last --format length").exits(0);
    assert_eq!(stated.stdout, "-1\n".repeat(100));
}

#[test]
fn a_few_unsolvable_boards_or_a_mixture_are_answered() {
    let (sandbox, boards) = (Sandbox::new(), for_blank_first(20));
    let solve = |input: String| sandbox.solve_input("--heuristic manhattan --format length", input);
    assert_eq!(solve(boards[..3].concat()).exits(0).stdout, "-1\n".repeat(3));
    is_refused(solve(boards[..4].concat()));
    let mixed = solve(boards.concat() + "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n").exits(0);
    assert_eq!(mixed.stdout, "-1\n".repeat(20) + "1\n");
}

#[test]
fn each_file_is_judged_by_itself_but_single_boards_count_together() {
    let (sandbox, boards) = (Sandbox::new(), for_blank_first(5));
    boards
        .iter()
        .enumerate()
        .for_each(|(number, board)| sandbox.write(&format!("{number}.txt"), board));
    is_refused(sandbox.solve("check 0.txt 1.txt 2.txt 3.txt 4.txt"));
    sandbox.write("good.txt", "1 2 3/4 0 5\n");
    sandbox.write("all.txt", boards.concat());
    sandbox.solve("check good.txt all.txt").exits(2).says("all.txt: no goal is stated");
    is_refused(sandbox.solve("check all.txt good.txt"));
}

#[test]
fn a_conversation_gets_each_answer_at_once_until_the_goal_is_contradicted() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(PDB_SOLVE, "--format length").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (number, board) in (1..).zip(for_blank_first(4)) {
        child.stdin.as_mut().unwrap().write_all(format!("{board}\n# over\n").as_bytes()).unwrap();
        assert_eq!(answers.next().map(Result::unwrap), (number < 4).then(|| "-1".to_owned()));
    }
    is_refused(child.wait_with_output().unwrap().into());
}

#[test]
fn claimed_lengths_that_fit_only_another_goal_are_refused() {
    let sandbox = Sandbox::new();
    // The Manhattan distance disproves these, and only a search the next.
    let titled = "Depth 2\n1 2 0 3 4 5 6 7 8\n3 1 2 4 0 5 6 7 8\nDepth 3\n1 2 5 3 4 0 6 7 8\n";
    is_refused(sandbox.solve_input("check", titled));
    let stated = sandbox.solve_input("--goal first --format jsonl", titled).exits(0);
    assert_eq!(stated.field("expected"), serde_json::json!([2, 2, 3]));
    for command in ["solve", "compare --heuristic manhattan"] {
        is_refused(sandbox.solve_input(command, "7 2 4 5 0 6 8 3 1  26\n"));
    }
}

#[test]
fn a_length_that_fits_no_goal_is_a_slip_and_a_depth_after_its_board_claims_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .solve_input("", "7 2 4 5 0 6 8 3 1  24\n")
        .exits(1)
        .says("the shortest solution has 20");
    let log = "1 2 3 4 5 6 7 0 8\nDepth: 1\n1 2 3 4 5 6 0 7 8\nDepth: 2\n";
    assert_eq!(sandbox.solve_input("--format length", log).exits(0).stdout, "1\n2\n");
}

#[test]
fn every_table_for_reading_names_its_goal_and_its_metric() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "1 2 0/3 4 5\n1 0 2/3 4 5\n");
    let flags = "in.txt --goal first --metric heavy";
    sandbox.solve(&format!("{flags} --shard 1/1 -o shard.jsonl")).exits(0);
    let commands = [
        "solve",
        "check",
        "estimate",
        "grade --solution L",
        "compare",
        "compare --format latex",
        "compare --format markdown",
        "compare -o /dev/null --report -",
    ];
    let lines = commands.into_iter().filter(|it| cfg!(unix) || !it.contains("/dev"));
    for line in lines.map(|it| format!("{it} {flags}")).chain(["merge shard.jsonl".to_owned()]) {
        let table = sandbox.solve(&line).exits(0).stdout;
        assert_eq!(
            table.matches("The goal is blank first, and the metric is heavy.").count(),
            1,
            "{line}: {table}"
        );
    }
    for command in ["solve", "check"] {
        let table = sandbox
            .solve_input(command, "# goal: last\n1 2/0 3\n# goal: first\n1 0/2 3\n")
            .exits(0)
            .stdout;
        assert!(table.starts_with("The goal is blank last"), "{table}");
        assert!(
            table.ends_with("\n    The goal is blank first, and the metric is single-tile.\n"),
            "{table}"
        );
    }
}
