//! Published sets, and the layouts seen in the wild.

use crate::support::{Ran, Sandbox, reference};

fn solve(name: &str, flags: &str) -> Ran {
    Sandbox::with_shared_tables().solve(&format!("'{}' {flags}", reference(name).display()))
}

#[test]
#[ignore = "needs the reference data"]
fn korfs_100_get_their_published_lengths() {
    let ran = solve("sets/korf100.tsv", "--format jsonl").exits(0);
    assert_eq!(ran.field("length"), ran.field("expected"));
    let lengths =
        Vec::from_iter(ran.records().iter().map(|record| record["length"].as_u64().unwrap()));
    assert_eq!((lengths.len(), lengths.iter().sum()), (100, 5305u64));
}

#[test]
#[ignore = "needs the reference data"]
fn the_17_antipodes_need_80_moves() {
    assert_eq!(solve("sets/antipodes17.tsv", "--format length").exits(0).stdout, "80\n".repeat(17));
}

#[test]
#[ignore = "needs the reference data"]
fn korfs_100_get_their_lengths_in_the_other_metrics() {
    for (metric, sum) in [("multi-tile", 3206), ("heavy", 40_416u64)] {
        let ran = solve(&format!("sets/korf100-{metric}.tsv"), "--format jsonl").exits(0);
        assert_eq!(ran.field("length"), ran.field("expected"));
        assert_eq!(ran.records().iter().map(|it| it["length"].as_u64().unwrap()).sum::<u64>(), sum);
    }
    let ran = solve("sets/antipodes16-multi-tile.tsv", "--format length").exits(0);
    assert_eq!(ran.stdout, "43\n".repeat(16));
}

#[test]
#[ignore = "needs the reference data"]
fn partial_goals_get_their_lengths() {
    let table = std::fs::read_to_string(reference("sets/partial-goals.tsv")).unwrap();
    let lengths = Vec::from_iter(table.lines().skip(1).filter_map(|row| row.rsplit('\t').next()));
    let ran = solve("sets/partial-goals.tsv", "--goal last --format length").exits(0);
    assert_eq!((Vec::from_iter(ran.stdout.lines()), 260), (lengths.clone(), lengths.len()));
}

#[test]
#[ignore = "needs the reference data"]
fn exact_multi_tile_tables_have_the_published_depth_counts() {
    let table = std::fs::read_to_string(reference("sets/depth-counts-multi-tile.tsv")).unwrap();
    for size in ["2x2", "2x3", "2x4", "3x3", "2x5"] {
        let counts = table.lines().find_map(|row| row.strip_prefix(size)).unwrap().trim();
        let ran =
            Sandbox::new().build(&format!("--size {size} --metric multi-tile --format jsonl"));
        assert_eq!(ran.exits(0).field("histogram").to_string(), format!("[[{counts}]]"));
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_layout_gives_its_expected_lengths() {
    let table = std::fs::read_to_string(reference("layouts/expected.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    assert!(rows.len() > 20);
    for row in rows {
        let [name, flags, lengths, note] = row[..] else { panic!("{row:?}") };
        let ran = solve(&format!("layouts/{name}"), &format!("{flags} --format length"));
        if lengths == "error" {
            assert!(matches!(ran.code, Some(1 | 2)), "{name}: {ran:?}");
            let line = note
                .split_once(':')
                .map(|(place, _)| place)
                .filter(|place| place.starts_with("line "));
            ran.says(name).says(line.unwrap_or_default());
        } else {
            assert_eq!(Vec::from_iter(ran.stdout.lines()).join(","), lengths, "{name}: {ran:?}");
            ran.exits(i32::from(name == "csv-claimed-length.csv"));
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_files_that_earlier_releases_misread_give_their_expected_lengths() {
    let causes = [
        ("facts.lp", "no boards were found"),
        ("lost-zero.csv", "line 2: the blank"),
        ("depth-titles.txt", "--goal first"),
        ("empty-board.csv", "line 3: the record has no board"),
        ("meta-typo.json", "\"frist\" is not last"),
        ("short-first-line.txt", "line 1: tile 1 is missing"),
        ("all-unsolvable.txt", "--goal first"),
    ];
    for folder in ["misreads", "misreads-2"] {
        let table = std::fs::read_to_string(reference(&format!("{folder}/expected.tsv"))).unwrap();
        let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
        assert!(rows.len() > 15);
        for row in rows {
            let [name, flags, lengths, _] = row[..] else { panic!("{row:?}") };
            let path = format!("'{}'", reference(&format!("{folder}/{name}")).display());
            let (flags, field) = match flags.split(' ').next() {
                Some("grade") => (format!("{flags} --format jsonl"), "optimal_length"),
                Some("compare") => {
                    (flags.replace("{}", &path) + " -o table.txt --records -", "length")
                }
                _ => (format!("{flags} --format jsonl"), "length"),
            };
            let ran = Sandbox::with_shared_tables().solve(&format!("{flags} {path}"));
            if lengths == "error" {
                let (_, cause) = causes.iter().find(|it| it.0 == name).unwrap();
                let ran = ran.says(cause);
                assert!(matches!(ran.code, Some(1 | 2)), "{name}");
                assert!(folder != "misreads" || ran.stderr.matches(name).count() == 1, "{name}");
            } else {
                assert_eq!(ran.exits(0).field(field).to_string(), format!("[{lengths}]"), "{name}");
            }
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_reference_replies_get_their_statuses() {
    for (name, count) in [("misreads/answers.csv", 12), ("answers-2.csv", 5)] {
        let path = reference(name);
        let line =
            format!("grade '{}' --goal last --keep right_status --format jsonl", path.display());
        let ran = Sandbox::new().solve(&line).exits(1);
        assert_eq!((ran.records().len(), ran.field("status")), (count, ran.field("right_status")));
    }
}
