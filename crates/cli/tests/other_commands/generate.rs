use crate::support::Sandbox;
use serde_json::json;

#[test]
fn the_file_states_its_goal_and_seed_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let run =
        |flags| sandbox.solve(&format!("generate --seed 1 --goal first {flags}")).exits(0).stdout;
    let three = run("--count 3");
    let expected =
        "# size: 4x4\n# goal: first\n# seed: 1\n# sampling: uniform over the solvable boards\n";
    assert!(
        three.starts_with(expected) && three.ends_with("\n8 12 7 15 4 0 5 11 2 13 14 1 9 3 6 10\n"),
        "{three}"
    );
    let many = run("--count 500 --threads 3");
    assert!(many.starts_with(&three) && many == run("--count 500 --threads 1"));
    assert_eq!(run("--count 0"), expected);
}

#[test]
fn every_format_reads_back_with_its_size_and_goal() {
    let sandbox = Sandbox::new();
    for flags in [
        "--size 3x2 --goal snail",
        "--size 1x4 --goal '1 0 2 3'",
        "--size 4x1",
        "--size 2x2",
        "--goal '1 0 2/5 4 3'",
    ] {
        let made =
            sandbox.solve(&format!("generate --count 9 --seed 1 {flags} --format jsonl")).exits(0);
        for format in ["text", "csv", "tsv", "jsonl", "json"] {
            let file = sandbox
                .solve(&format!("generate --count 9 --seed 1 {flags} --format {format}"))
                .stdout;
            let read = sandbox.solve_input("check --format jsonl", &file).exits(0);
            for field in ["id", "size", "board", "goal"] {
                assert_eq!(read.field(field), made.field(field), "{file}");
            }
            assert_eq!(read.field("status"), json!(["solvable"; 9].to_vec()));
        }
    }
}

#[test]
fn distances_are_exact_and_walks_no_longer() {
    let sandbox = Sandbox::new();
    let lengths = |flags: &str| {
        let boards = sandbox
            .solve(&format!("generate --seed 0 --count 4 {flags} --heuristic manhattan"))
            .exits(0);
        sandbox
            .solve_input("--heuristic linear-conflict --format length", boards.stdout)
            .exits(0)
            .stdout
    };
    assert_eq!(lengths("--size 2x3 --distance 21"), "21\n".repeat(4));
    assert_eq!(lengths("--distance 25"), "25\n".repeat(4));
    // No cycle is short enough for a walk of five moves to have a shortcut.
    assert_eq!(lengths("--size 5x5 --walk 5"), "5\n".repeat(4));
}

#[test]
fn refusals_leave_no_file() {
    let sandbox = Sandbox::new();
    let refused =
        |flags| sandbox.solve(&format!("generate --seed 0 --output b.txt {flags}")).exits(2);
    refused("--size 2x3 --distance 22").says("no 2x3 board is 22 moves from this goal");
    refused("--distance 81").says("none needs more than 80");
    refused("--distance 79 --heuristic manhattan --node-limit 1000").says("though one may exist");
    refused("--size 1x3 --walk 3").says("meets the end");
    refused("--walk 3 --distance 3");
    assert!(!sandbox.path("b.txt").exists());
}

#[test]
fn without_a_seed_each_call_has_its_own_which_it_records() {
    let sandbox = Sandbox::new();
    let [first, second] =
        [(); 2].map(|()| sandbox.solve("generate --count 3 --format jsonl").exits(0));
    assert_ne!(first.field("board"), second.field("board"));
    let seed = first.field("seed")[0].as_u64().filter(|&seed| seed < 10u64.pow(15)).unwrap();
    let again = sandbox.solve(&format!("generate --count 3 --format jsonl --seed {seed}")).exits(0);
    assert_eq!(first.says(&format!("--seed {seed}")).stdout, again.stdout);
}
