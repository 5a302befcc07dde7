//! `--shard`, `--bound` and `merge`.

use crate::boards::{self, HARD, untimed};
use crate::support::{Sandbox, records};
use serde_json::{Value, json};

/// Seven boards of every status but `limit`, in four shards: `1.jsonl` to `4.jsonl`.
fn four_shards() -> Sandbox {
    let sandbox = Sandbox::new();
    let walks = boards::walks("3x3", 5, 20).into_iter().map(|board| board.to_string());
    sandbox.write("in.txt", boards::file(walks.chain(["1 2 3/5 4 0".into(), "1 2/3 0".into()])));
    for index in 1..=4 {
        sandbox.solve(&format!("in.txt --shard {index}/4 -o {index}.jsonl")).exits(0);
    }
    sandbox
}

#[test]
fn shards_in_any_order_and_format_merge_to_the_whole() {
    let sandbox = four_shards();
    sandbox.write("bad.txt", "1 2/2 0\n");
    let flags = "in.txt bad.txt --all --best-moves --iterations --moves numbers";
    let whole = untimed(sandbox.solve(&format!("{flags} --format jsonl")).exits(1).records());
    // Of nine shards the last holds no board.
    for count in [1, 3, 9] {
        let name = |index: usize| format!("{index}-of-{count}.{}", ["csv", "jsonl"][index % 2]);
        for index in 1..=count {
            sandbox.solve(&format!("{flags} --shard {index}/{count} -o {}", name(index)));
        }
        let names = Vec::from_iter((1..=count).rev().map(name)).join(" ");
        let merged = sandbox.solve(&format!("merge {names} --format jsonl")).exits(1);
        assert!(!merged.stderr.contains("shard"), "{merged:?}");
        assert_eq!(untimed(merged.records()), whole, "{count} shards");
    }
    let joined = (1..=4).map(|index| sandbox.read(&format!("{index}.jsonl"))).collect::<String>();
    let lengths = sandbox.solve_input("merge - --format length", joined).exits(0).stdout;
    assert_eq!(lengths, sandbox.solve("in.txt --format length").stdout);
}

#[test]
fn a_missing_unfinished_or_doubled_share_is_named() {
    let sandbox = four_shards();
    let merge =
        |names: &str| sandbox.solve(&format!("merge 1.jsonl 2.jsonl 4.jsonl {names}")).exits(1);
    let ran = merge("--format jsonl").says("shard 3/4 is missing");
    assert_eq!(ran.field("sequence"), json!([1, 2, 4, 5, 6]));
    assert_eq!(merge("--format length").stdout.lines().count(), 2);
    let third = sandbox.read("3.jsonl");
    sandbox.write("torn.jsonl", &third[..third.len() - 9]);
    merge("torn.jsonl").says("shard 3/4 is unfinished");
    let ran = merge("3.jsonl torn.jsonl --format jsonl");
    assert_eq!(ran.says("shard 3/4 is doubled, in 3.jsonl and in torn.jsonl").records().len(), 7);
}

#[test]
fn a_merge_leaves_out_blank_lines_and_a_row_cut_in_its_last_cell() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "board,tag\n1 2 3 4 5 6 7 0 8,123\n1 2 3 4 5 6 0 7 8,456\n");
    for (flags, shows_its_end) in [("", true), ("--only 1-7", true), ("--keep tag", false)] {
        let run = format!("in.csv --goal last --shard 1/1 --format csv {flags}");
        let whole = sandbox.solve(&run).exits(0).stdout;
        let merge = |end: usize| sandbox.solve_input("merge - --format csv", &whole[..end]);
        let unended = whole.trim_end().len();
        for end in whole.rfind(',').unwrap()..unended {
            let ran = merge(end).exits(1).says("shard 1/1 is unfinished");
            assert_eq!(ran.stdout.lines().count(), 2, "{flags}: {end}");
        }
        let padded = sandbox.solve_input("merge - --format csv", format!("{whole} \n\n"));
        assert_eq!(padded.exits(0).stdout, merge(whole.len()).stdout);
        if shows_its_end {
            assert_eq!(merge(unended).exits(0).stdout, merge(whole.len()).stdout);
        } else {
            merge(unended).exits(1).says("line 3 is left out, since it has no line break");
        }
    }
}

#[test]
fn a_share_of_another_run_is_refused() {
    let sandbox = four_shards();
    sandbox.write("edited.txt", sandbox.read("in.txt").replace("1 2 3/5 4 0", "1 2 3/4 5 0"));
    for arguments in [
        "edited.txt --shard 3/4",
        "in.txt --shard 3/4 --goal first",
        "in.txt --shard 3/4 --heuristic manhattan",
        "in.txt --shard 3/4 --iterations",
        "in.txt --shard 3/4 --bound 30",
        "in.txt --shard 3/5",
    ] {
        sandbox.solve(&format!("{arguments} -o foreign.jsonl --force"));
        let ran = sandbox.solve("merge 1.jsonl 2.jsonl foreign.jsonl 4.jsonl").exits(2);
        assert_eq!(
            ran.says("foreign.jsonl: shard 3/").says("another run").stdout,
            "",
            "{arguments}"
        );
    }
    sandbox.solve("in.txt -o whole.jsonl").exits(0);
    sandbox
        .solve("merge 1.jsonl whole.jsonl")
        .exits(2)
        .says("whole.jsonl: it was not made with --shard");
    sandbox.solve("merge in.txt").exits(2).says("not the jsonl, json, csv or tsv output");
}

/// Searches one share of a bound of the 52-move board, and returns the name of its file.
fn share(sandbox: &Sandbox, bound: u32, index: u32, flags: &str) -> String {
    let name = format!("{bound}-{index}.jsonl");
    let board = format!("--board '{HARD}' --goal last --heuristic manhattan");
    let ran = sandbox
        .solve(&format!("{board} --bound {bound} --shard {index}/3 -o {name} --resume {flags}"));
    assert!(matches!(ran.code, Some(0 | 1)), "{ran:?}");
    name
}

fn verdict(sandbox: &Sandbox, names: &[String]) -> Value {
    let record = &sandbox.solve(&format!("merge {} --format jsonl", names.join(" "))).records()[0];
    json!([record["status"], record["length"], record["lower_bound"]])
}

#[test]
fn a_length_is_optimal_only_when_every_share_of_the_bound_below_is_exhausted() {
    let sandbox = Sandbox::new();
    let [below, at] =
        [50, 52].map(|bound| [1, 2, 3].map(|index| share(&sandbox, bound, index, "")));
    assert_eq!(verdict(&sandbox, &below), json!(["limit", null, 52]));
    assert_eq!(verdict(&sandbox, &at)[0], "solved");
    let all = [below.clone(), at.clone()].concat();
    assert_eq!(verdict(&sandbox, &all), json!(["optimal", 52, 52]));
    sandbox.solve(&format!("merge {}", all.join(" "))).exits(0);
    for lost in 0..3 {
        let mut names = all.clone();
        // A doubled share must not stand in for the lost one.
        names[lost] = below[(lost + 1) % 3].clone();
        assert_eq!(verdict(&sandbox, &names)[0], "solved");
        let missing = format!("shard {}/3 of bound 50 is missing", lost + 1);
        sandbox.solve(&format!("merge {}", names.join(" "))).exits(1).says(&missing);
    }
}

#[test]
fn a_share_that_met_a_limit_proves_nothing_until_it_is_resumed() {
    let sandbox = Sandbox::new();
    let names = [(1, ""), (2, "--node-limit 10"), (3, "")]
        .map(|(index, flags)| share(&sandbox, 50, index, flags));
    sandbox
        .solve(&format!("merge {}", names.join(" ")))
        .exits(1)
        .says("shard 2/3 of bound 50 is unfinished");
    assert!(verdict(&sandbox, &names)[2].as_u64().unwrap() <= 50);
    let first = sandbox.read(&share(&sandbox, 50, 1, ""));
    share(&sandbox, 50, 2, "");
    assert_eq!(verdict(&sandbox, &names), json!(["limit", null, 52]));
    let split = records(&first)[0]["split"].as_str().unwrap().to_owned();
    sandbox.write(&names[0], first.replace(&split, "0badc0de"));
    sandbox.solve(&format!("merge {}", names.join(" "))).exits(2).says("split the search");
    sandbox.write(&names[0], first.replace(env!("CARGO_PKG_VERSION"), "0.0.0"));
    assert_eq!(verdict(&sandbox, &names), json!(["limit", null, 52]), "the split alone decides");
}

#[test]
fn merged_bounds_agree_with_breadth_first_search() {
    let sandbox = Sandbox::new();
    let levels = tilepdb_puzzle::truth::boards_by_distance(&boards::goal("2x4"));
    sandbox.write("in.txt", boards::file(levels.iter().map(|level| &level[0])));
    for heuristic in ["manhattan", "tiles=1-3/4-7", "auto"] {
        let mut shares = String::new();
        for (bound, index) in
            [19, 20, 24].into_iter().flat_map(|bound| (1..=3).map(move |index| (bound, index)))
        {
            let line = format!("in.txt --heuristic {heuristic} --bound {bound} --shard {index}/3");
            shares += &sandbox.solve(&format!("{line} --format jsonl")).stdout;
        }
        let merged = sandbox.solve_input("merge - --format jsonl", shares).exits(1).records();
        assert_eq!(merged.len(), levels.len());
        for (distance, record) in (0..).zip(merged) {
            let (length, bound) =
                (record["length"].as_u64(), record["lower_bound"].as_u64().unwrap());
            assert!(bound <= distance && (distance <= 20 || bound > 20), "{record}");
            assert_eq!(length.is_some(), distance <= 24, "{record}");
            assert_eq!(record["status"] == "optimal", length == Some(bound), "{record}");
        }
    }
}

#[test]
fn a_merge_does_not_replace_one_of_its_shards() {
    let sandbox = four_shards();
    let before = sandbox.read("1.jsonl");
    sandbox
        .solve("merge 1.jsonl 2.jsonl -o 1.jsonl --force")
        .exits(2)
        .says("both input and output");
    assert_eq!(sandbox.read("1.jsonl"), before);
}
