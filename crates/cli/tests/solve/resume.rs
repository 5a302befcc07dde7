//! Output files that survive: `--force`, `--resume`, kills and checkpoints.

use crate::boards::{self, HARDEST, untimed};
use crate::support::{PDB_SOLVE, Ran, Sandbox, records, wait_until};
use serde_json::json;
use std::time::Duration;
use tilepdb_puzzle::random::Rng;

const THREE: [&str; 3] = ["1 2 3/4 0 5/7 8 6", HARDEST, "1 2 3/4 5 6/7 8 0"];

#[test]
fn an_output_is_overwritten_only_with_force() {
    let sandbox = Sandbox::new();
    sandbox.write("out.txt", "precious");
    let line = "--board '1 2/0 3' --format length --output out.txt";
    sandbox.solve(line).exits(2).says("--force");
    sandbox.solve("absent.txt --output out.txt --force").exits(2);
    assert_eq!(sandbox.read("out.txt"), "precious");
    assert_eq!(sandbox.solve(&format!("{line} --force")).exits(0).stdout, "");
    assert_eq!(sandbox.read("out.txt"), "1\n");
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_records_and_keeps_the_whole_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(THREE));
    for name in ["out.jsonl", "out.csv"] {
        let line =
            format!("in.txt --heuristic manhattan --all --max-solutions 2 -o {name} --resume");
        let read_back =
            || sandbox.solve(&format!("{name} --format jsonl")).exits(0).field("expected");
        sandbox.solve(&line).exits(0);
        let whole = sandbox.read(name);
        let ends = whole.match_indices('\n').flat_map(|(end, _)| [end - 20, end, end + 1]);
        for cut in ends.chain([0, 3]) {
            sandbox.write(name, &whole[..cut]);
            sandbox.solve(&line).exits(0);
            let kept = whole[..cut].rfind('\n').map_or(0, |end| end + 1);
            assert!(sandbox.read(name).starts_with(&whole[..kept]), "{name} cut at {cut}");
            assert_eq!(read_back(), json!([2, 31, 0]), "{name} cut at {cut}");
        }
    }
}

#[test]
fn limits_mended_lines_and_new_boards_are_solved_and_end_in_input_order() {
    let sandbox = Sandbox::new();
    let line = "--heuristic manhattan --output out.jsonl --resume";
    let field = |name: &str| {
        Vec::from_iter(records(&sandbox.read("out.jsonl")).iter().map(|r| r[name].clone()))
    };
    let input = boards::file([HARDEST, "1 2 3/4 0 5/7 8 8", THREE[0]]);
    sandbox.solve_input(&format!("{line} --node-limit 100"), &input).exits(1);
    assert_eq!(field("status"), ["limit", "invalid", "optimal"]);
    sandbox.solve_input(&format!("{line} --weight 3"), &input).exits(1);
    assert_eq!(field("status"), ["solved", "invalid", "optimal"]);
    let time = field("seconds")[2].clone();
    sandbox.solve_input(line, boards::file([HARDEST, THREE[0], THREE[0], THREE[2]])).exits(0);
    assert_eq!(
        (field("length"), &field("seconds")[2]),
        ([31, 2, 2, 0].map(Into::into).into(), &time)
    );
}

#[test]
fn a_longer_solution_is_kept_only_if_it_is_within_the_weight_asked_for() {
    let sandbox = Sandbox::new();
    let solve = |flags: &str| {
        let line = format!("--board '{HARDEST}' --heuristic manhattan -o out.jsonl --resume");
        let ran = sandbox.solve(&format!("{line} {flags}")).exits(0);
        (records(&sandbox.read("out.jsonl"))[0]["length"].as_u64().unwrap(), ran)
    };
    let loose = solve("--weight 10").0;
    assert!(loose > 34, "{loose}");
    for flags in ["--weight 10", "--weight 20"] {
        let (length, ran) = solve(flags);
        ran.says("1 finished board, kept from ida:weight=10 with manhattan");
        assert_eq!(length, loose);
    }
    assert!(solve("--weight 1.1").0 <= 34);
}

#[test]
fn a_finished_record_that_differed_from_its_claim_still_gives_exit_status_1() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.solve_input("-o out.csv --resume", "board,length\n1 2 3/4 0 5,3\n").exits(1);
    }
}

#[test]
fn another_runs_file_is_refused_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(THREE));
    sandbox.write("fewer.txt", boards::file(&THREE[..2]));
    sandbox.write("other.txt", boards::file(THREE.iter().rev()));
    sandbox.solve("in.txt -o out.jsonl").exits(0);
    let good = sandbox.read("out.jsonl");
    for (contents, arguments, cause) in [
        (good.clone() + "{\"file\":", "other.txt", "other.txt, line 2: record 1 is of another"),
        (good.clone(), "fewer.txt", "other boards"),
        (good.clone(), "in.txt --goal first", "another goal"),
        (good.clone(), "in.txt --moves tile", "--moves blank"),
        (good.clone(), "in.txt --iterations", "--iterations"),
        (good.clone(), "in.txt --shard 1/2", "shard 1/2"),
        (good.clone(), "in.txt --format csv", "--format"),
        (
            good.clone() + &good.replace("\"sequence\":3", "\"sequence\":1"),
            "in.txt",
            "line 6: it holds two different",
        ),
        (good.replace("\"length\":31", "\"length\":29"), "in.txt", "line 2: its moves are not"),
        (good.replacen("\"status\"", "status", 1), "in.txt", "line 1"),
        ("my notes".to_owned(), "in.txt", "not the jsonl, json, csv or tsv output"),
        ("my\nnotes\n".to_owned(), "in.txt", "not the jsonl, json, csv or tsv output"),
    ] {
        sandbox.write("out.jsonl", &contents);
        sandbox.solve(&format!("{arguments} -o out.jsonl --resume")).exits(2).says(cause);
        assert_eq!(sandbox.read("out.jsonl"), contents, "{arguments}");
    }
}

#[test]
fn a_batch_killed_at_twenty_random_moments_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(boards::walks("4x4", 1000, 36)));
    let line = "in.txt --heuristic manhattan --threads 2";
    let unbroken = sandbox.solve(&format!("{line} --format jsonl")).exits(0);
    let (line, mut rng) = (format!("{line} --output out.jsonl --resume"), Rng::new(5, 0));
    sandbox.write("out.jsonl", "");
    let size = || sandbox.path("out.jsonl").metadata().unwrap().len();
    let mut killed = 0;
    for _ in 0..20 {
        let (before, mut child) = (size(), sandbox.command(PDB_SOLVE, &line).spawn().unwrap());
        // Most kills land among the writes, and the others while the file is being taken up.
        if rng.below(4) > 0 {
            wait_until(|| size() > before || child.try_wait().unwrap().is_some());
        }
        std::thread::sleep(Duration::from_micros(rng.below(15_000) as u64));
        child.kill().unwrap();
        killed += usize::from(!child.wait().unwrap().success());
    }
    assert!(killed >= 10, "only {killed} kills came before the batch ended");
    sandbox.solve(&line).exits(0).says("resuming");
    assert!(untimed(records(&sandbox.read("out.jsonl"))) == untimed(unbroken.records()));
    assert_eq!(sandbox.files(), ["in.txt", "out.jsonl"]);
}

#[test]
#[cfg(unix)]
fn a_hard_board_goes_on_from_its_checkpoint_which_is_then_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(["1 2/0 3", boards::HARD]));
    let search = "in.txt --heuristic manhattan --threads 1";
    let (line, checkpoint) = (format!("{search} --output out.jsonl"), "out.jsonl.checkpoint-2");
    // A search that is stopped in its first moments has no place to keep, so stop it ever later.
    let mut pause = Duration::from_millis(10);
    wait_until(|| {
        sandbox.write("out.jsonl", "");
        let child = sandbox.command(PDB_SOLVE, &line).spawn().unwrap();
        wait_until(|| !sandbox.read("out.jsonl").is_empty());
        std::thread::sleep(pause);
        pause *= 2;
        crate::support::signal(&child, "TERM");
        Ran::from(child.wait_with_output().unwrap()).dies_of(15);
        sandbox.path(checkpoint).exists()
    });
    let saved = std::fs::read(sandbox.path(checkpoint)).unwrap();

    sandbox.write("out.jsonl", "");
    sandbox.solve(&line).exits(2).says("--force");
    let mut damaged = saved.clone();
    damaged[saved.len() / 2] ^= 1;
    sandbox.write(checkpoint, damaged);
    sandbox.solve(&format!("{line} --resume")).exits(2).says(checkpoint).says("checksum");

    sandbox.write(checkpoint, &saved);
    for slip in ["--heuristic 6-6-6-6", "--heuristic manhattan --weight 2"] {
        sandbox.solve(&format!("in.txt --output out.jsonl --resume {slip}"));
        assert_eq!(std::fs::read(sandbox.path(checkpoint)).unwrap(), saved, "{slip}");
    }
    sandbox.write("out.jsonl", "");
    sandbox.write(&format!("{checkpoint}.1-2-3.partial"), "left by a kill");
    sandbox.solve(&format!("{line} --resume")).exits(0);
    let unbroken = sandbox.solve(&format!("{search} --format jsonl")).exits(0);
    assert_eq!(untimed(records(&sandbox.read("out.jsonl"))), untimed(unbroken.records()));
    assert_eq!(sandbox.files(), ["in.txt", "out.jsonl"]);
}

#[test]
fn a_last_record_without_its_line_break_is_kept() {
    for boards in ["1 2 3/4 0 5\n", "1 2 3/4 0 5\n1 2 3/0 4 5\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("in.txt", boards);
        sandbox.solve("in.txt -o out.jsonl --heuristic manhattan").exits(0);
        let whole = sandbox.read("out.jsonl");
        sandbox.write("out.jsonl", whole.trim_end());
        sandbox.solve("in.txt -o out.jsonl --resume").exits(0);
        assert_eq!(sandbox.read("out.jsonl"), whole);
    }
}

#[test]
fn a_kept_column_whose_name_looks_like_a_formula_is_resumed() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "{\"board\": \"1 2 3/4 0 5\", \"@tag\": \"a\"}\n");
    let line = "in.txt --keep @tag -o out.csv --resume";
    sandbox.solve(line).exits(0);
    let first = sandbox.read("out.csv");
    assert!(first.contains("'@tag"));
    sandbox.solve(line).exits(0).says("resuming after 1");
    assert_eq!(sandbox.read("out.csv"), first);
}
