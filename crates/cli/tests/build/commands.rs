//! `build`, `list`, `info`, `verify` and `remove`.

use crate::support::Sandbox;
use crate::support::overwrite;
use crate::{files, path_of};
use serde_json::json;
use std::fs;

#[test]
fn a_build_prints_a_record_a_table_and_builds_only_what_is_missing() {
    let sandbox = Sandbox::new();
    let line = "tiles=1-3/4,5:classic --size 2x3 --format jsonl";
    let first = sandbox.build(line).exits(0);
    assert_eq!(first.field("tiles"), json!([[1, 2, 3], [4, 5]]));
    assert_eq!(first.field("built"), json!([true, true]));
    let record = &first.records()[0];
    assert_eq!((&record["size"], &record["goal"]), (&json!("2x3"), &json!([1, 2, 3, 4, 5, 0])));
    assert_eq!((&record["kind"], &record["entries"]), (&json!("classic"), &json!(120)));
    assert_eq!(record["bytes"], fs::metadata(path_of(&first)).unwrap().len());
    let counts = record["histogram"].as_array().unwrap().iter().map(|n| n.as_f64().unwrap());
    let total: f64 = counts.zip(0..).map(|(count, depth)| count * f64::from(depth)).sum();
    assert!((record["mean"].as_f64().unwrap() - total / 120.0).abs() < 1e-9);

    assert_eq!(sandbox.build(&format!("build {line}")).field("built"), json!([false, false]));
    assert_eq!(sandbox.build(&format!("{line} --force")).field("built"), json!([true, true]));
    assert_eq!(files(&sandbox.tables).len(), 2);
}

#[test]
fn both_usual_goals_share_a_file_and_see_it_in_their_own_numbers() {
    let sandbox = Sandbox::new();
    let first = sandbox.build("tiles=1-3 --goal first --format jsonl").exits(0);
    let last = sandbox.build("tiles=13-15 --format jsonl").exits(0);
    assert_eq!((path_of(&last), last.field("built")), (path_of(&first), json!([false])));
    assert_eq!(sandbox.build("list --format jsonl").field("tiles"), json!([[13, 14, 15]]));
    assert_eq!(
        sandbox.build("list --goal first --format jsonl").field("tiles"),
        json!([[1, 2, 3]])
    );
    assert!(
        sandbox
            .build("list")
            .exits(0)
            .says("1 table and 1 pruning automaton")
            .stdout
            .contains("13-15")
    );
    assert_eq!(sandbox.build("list --size 3x3").exits(0).says("0 tables").stdout, "");
}

#[test]
fn every_listed_table_is_named_by_its_own_record() {
    let sandbox = Sandbox::new();
    sandbox.build("--size 3x3 --goal snail").exits(0);
    sandbox.build("tiles=1,3,5/2,4:classic --goal '1 0 2/3 4 5'").exits(0);
    sandbox.build("tiles=1,2 --goal 1/2/0/3/4").exits(0);
    let records = sandbox.build("list --format jsonl").exits(0).records();
    assert_eq!(records.len(), 4);
    for record in records {
        let list = |field: &str| record[field].to_string().replace(['[', ']'], "");
        let modifier = if record["kind"] == "classic" { ":classic" } else { "" };
        let (tiles, size, goal) = (list("tiles"), record["size"].as_str().unwrap(), list("goal"));
        let line =
            format!("info tiles={tiles}{modifier} --size {size} --goal {goal} --format jsonl");
        assert_eq!(sandbox.build(&line).exits(0).records(), [record]);
    }
}

#[test]
fn info_draws_the_histogram_of_a_heuristic_or_a_file() {
    let sandbox = Sandbox::new();
    sandbox
        .build("info --size 3x3")
        .exits(2)
        .says("does not exist; run: pdb-build tiles=1-8 --size 3x3");
    let built = sandbox.build("--size 3x3 --format jsonl").exits(0);
    let text = sandbox.build("info auto --size 3x3").exits(0).stdout;
    assert!(text.contains(&format!("   24   24,047  {}\n", "█".repeat(50))), "{text}");
    assert!(text.ends_with("   31        2\n"), "{text}");
    fs::copy(path_of(&built), sandbox.path("copy")).unwrap();
    assert_eq!(
        sandbox.build("info copy --format jsonl").field("histogram"),
        built.field("histogram")
    );
}

#[test]
fn a_damaged_table_is_refused_by_name_with_a_command_that_mends_it() {
    let sandbox = Sandbox::new();
    let path = path_of(&sandbox.build("--size 2x4 --format jsonl").exits(0));
    let (sound, name) = (fs::read(&path).unwrap(), path.to_str().unwrap());
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 4], &sound[at + 1..]].concat();
    let damages = [
        (Vec::new(), "is truncated"),
        (sound[..5000].to_vec(), "is truncated"),
        (changed(0), "is not a tilepdb table"),
        (changed(8), "is in format version 5, newer"),
        (changed(70), "is damaged"),
        (changed(sound.len() - 1), "is damaged"),
    ];
    for (bytes, words) in damages {
        overwrite(&path, bytes);
        let words = format!("{name} {words}");
        sandbox.build(&format!("info '{name}'")).exits(2).says(&words);
        sandbox.solve("--board '1 2 3 4/5 6 0 7'").exits(2).says(&words).says("run: pdb-build ");
        let refusal = sandbox.build("verify").exits(1).says(&words).stderr;
        let command = refusal.split_once("; run: pdb-build ").unwrap().1;
        sandbox.build(command).exits(0).says("replacing it");
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn verify_finds_a_wrong_value_under_valid_checksums() {
    let sandbox = Sandbox::new();
    let path = path_of(&sandbox.build("tiles=1-5 --size 3x4 --format jsonl").exits(0));
    assert_eq!(
        sandbox.build("verify --format jsonl").exits(0).field("status"),
        json!(["ok", "ok"])
    );
    let mut bytes = fs::read(&path).unwrap();
    bytes[9000] ^= 1;
    for (field, covered) in [(24, 4096..bytes.len()), (12, 16..4096)] {
        let checksum = crc32fast::hash(&bytes[covered]);
        bytes[field..field + 4].copy_from_slice(&checksum.to_le_bytes());
    }
    overwrite(&path, bytes);
    sandbox.build("info tiles=1-5 --size 3x4").exits(0);
    let ran = sandbox.build("verify tiles=1-5 --size 3x4 --format jsonl").exits(1);
    assert_eq!(
        ran.says("is flipped; run: ").says("--force").field("status"),
        json!(["wrong", "ok"])
    );
}

#[test]
fn remove_takes_the_automaton_with_the_last_table_of_its_size() {
    let sandbox = Sandbox::new();
    sandbox.build("tiles=1,2 tiles=1-3 --size 3x4").exits(0);
    fs::write(sandbox.tables.join("notes.txt"), "mine").unwrap();
    sandbox.build("remove tiles=1,2 --size 3x4").exits(0);
    assert_eq!(files(&sandbox.tables).len(), 3);
    sandbox.build("remove tiles=1,2/3-5 tiles=1-3 --size 3x4").exits(0).says("is not stored");
    assert_eq!(files(&sandbox.tables), [sandbox.tables.join("notes.txt")]);
}

#[test]
fn bad_requests_are_named_before_anything_is_built() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("tiles=1-3 tiles=1-4/4-6", "tile 4"),
        ("tiles=1,16", "no tile 16"),
        ("7-8 --size 5x5", "is for 4x4"),
        ("7-8 --goal snail", "auto"),
        ("tiles=1-3 --size 7x7", "36 cells"),
        ("tiles=1-3 tiles=1-12", "at most 11 tiles"),
        ("tiles=1-3 tiles=1-11:classic --size 5x5", "TB of memory"),
        ("--goal '1 2 3/4 5 5'", "--goal"),
        ("info nothing", "there is no file nothing"),
        ("info .", "--tables"),
        ("verify", "no table to verify"),
        ("verify manhattan", "uses no tables"),
        ("verify 5-5-5", "does not exist"),
        ("export manhattan --output out", "uses no tables"),
    ] {
        sandbox.build(line).exits(2).says(words);
    }
    assert!(!sandbox.tables.exists());
    assert_eq!(sandbox.build("manhattan").exits(0).says("uses no tables").stdout, "");
}

#[test]
#[ignore = "builds large tables"]
fn the_tables_of_a_backward_search_are_named_by_a_goal_that_they_serve() {
    let built = Sandbox::with_shared_tables()
        .build("two-way --size 5x5 --goal first --format jsonl")
        .exits(0);
    let tiles = Vec::from_iter(
        built.records().iter().map(|table| table["tiles"].as_array().unwrap().clone()),
    );
    assert!(
        tiles.len() == 7
            && tiles.iter().all(|tiles| tiles.len() == 6 && !tiles.contains(&json!(0)))
    );
}

#[test]
fn a_running_solver_outlives_the_rebuilding_and_removal_of_its_table() {
    use std::io::{BufRead, BufReader, Write};
    let (sandbox, table) = (Sandbox::new(), "tiles=1-6 --size 3x3");
    sandbox.build(table).exits(0);
    let line = format!("--heuristic {table} --no-build --format length");
    let mut solver = sandbox.command(crate::support::PDB_SOLVE, &line).spawn().unwrap();
    let mut answers = BufReader::new(solver.stdout.take().unwrap()).lines();
    for meddling in ["list".to_owned(), format!("{table} --force"), format!("remove {table}")] {
        sandbox.build(&meddling).exits(0);
        writeln!(solver.stdin.as_mut().unwrap(), "8 6 7/2 5 4/3 0 1").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "31");
    }
    assert!(solver.wait().unwrap().success());
    // On Windows the replaced file stays for as long as the solver, and the next build clears it away.
    sandbox.build(table).exits(0);
    assert_eq!(files(&sandbox.tables).len(), 1);
}

#[test]
fn a_table_is_read_only_and_can_still_be_replaced_and_removed() {
    let (sandbox, table) = (Sandbox::new(), "tiles=1-4 --size 3x3");
    let path = crate::path_of(&sandbox.build(&format!("{table} --format jsonl")).exits(0));
    let is_read_only = || path.metadata().unwrap().permissions().readonly();
    assert!(is_read_only());
    sandbox.build(&format!("{table} --force")).exits(0);
    assert!(is_read_only());

    // An earlier release left its tables writable.
    overwrite(&path, std::fs::read(&path).unwrap());
    assert!(!is_read_only());
    sandbox.solve("--heuristic tiles=1-4 --goal last --board '1 2 3/4 5 6/7 0 8'").exits(0);
    assert!(is_read_only());
    sandbox.build(&format!("remove {table}")).exits(0);
    assert_eq!(crate::files(&sandbox.tables).len(), 0);
}

#[test]
fn the_user_may_say_how_much_memory_is_free() {
    let sandbox = Sandbox::new();
    let build = |free| {
        let mut command = sandbox.command(crate::support::PDB_BUILD, "tiles=1-7");
        crate::support::run(command.env("TILEPDB_FREE_MEMORY", free), b"")
    };
    build("20MB").exits(2).says("only 20.0 MB is available; TILEPDB_FREE_MEMORY overrules");
    build("plenty").exits(2).says("TILEPDB_FREE_MEMORY: write");
    build("1GB").exits(0);
}
