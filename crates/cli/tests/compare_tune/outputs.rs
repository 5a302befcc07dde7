//! What a comparison's outputs say, and which files it may replace.

use crate::support::Sandbox;
use crate::with_boards;
use serde_json::json;

const ROW: &str = "compare boards.txt --heuristic manhattan";

#[test]
fn resuming_replaces_only_what_an_earlier_try_wrote() {
    let sandbox = with_boards("3x3", 3);
    let resume =
        |outputs: &str| sandbox.solve(&format!("{ROW} --records r.csv --resume {outputs}"));
    let own = "-o table.tex --report page.html --figures figures";
    resume(own).exits(0);
    resume(&format!("{own} --heuristic linear-conflict")).exits(0);
    assert!(sandbox.read("table.tex").contains("linear-conflict"));

    let second = "--heuristic linear-conflict";
    for (name, flag) in [
        ("paper.tex", "-o paper.tex"),
        ("index.html", "--report index.html"),
        ("figures/h.svg", own),
    ] {
        sandbox.write(name, "my work");
        resume(&format!("{flag} {second}")).exits(2).says("exists; --force overwrites it");
        assert_eq!(sandbox.read(name), "my work");
    }
    resume(&format!("{own} {second} --force")).exits(0).says("resuming after 6 records");
    assert!(sandbox.read("figures/h.svg").starts_with("<svg"));
}

#[test]
#[cfg(unix)]
fn a_figure_replaces_a_link_and_not_its_target() {
    let sandbox = with_boards("3x3", 3);
    std::fs::create_dir(sandbox.path("figures")).unwrap();
    // Without tables there is no figure of them, so that file is removed.
    for (name, target) in [("nodes.svg", "a"), ("tables.svg", "b"), ("h.csv", "absent")] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path("figures").join(name))
            .unwrap();
    }
    ["a", "b"].iter().for_each(|name| sandbox.write(name, "my work"));
    sandbox.solve(&format!("{ROW} --figures figures")).exits(2);
    sandbox.solve(&format!("{ROW} --figures figures --force")).exits(0);
    assert_eq!(sandbox.files(), ["a", "b", "boards.txt", "figures"]);
    assert_eq!([sandbox.read("a"), sandbox.read("b")], ["my work"; 2]);
    assert!(
        sandbox.read("figures/nodes.svg").starts_with("<svg")
            && !sandbox.path("figures/tables.svg").is_symlink()
    );
}

#[test]
fn the_report_and_the_figures_name_no_folder_and_are_well_formed() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("secret")).unwrap();
    sandbox.write("secret/a.jsonl", "{\"id\": \"x\\ufffe\", \"board\": \"1 2 3/4 0 5\"}");
    sandbox.write("secret/b.txt", "1 2 3/0 4 5");
    sandbox.write(
        "secret/theirs.csv",
        "board,length,generated,heuristic\n1 2 3/4 0 5,3,9,y\u{fffe}\n1 2 3/0 4 5,2,9,y\u{fffe}\n",
    );
    let path = |name| format!("'{}'", sandbox.path("secret").join(name).display());
    let line = format!(
        "compare {} secret/b.txt --heuristic tiles=1-2/3-5 --results {} --report=secret/page.html --figures secret/figures --tables {} -o secret/t.txt",
        path("a.jsonl"),
        path("theirs.csv"),
        path("tables")
    );
    sandbox.solve(&line).exits(1).says("disagree");
    for name in ["page.html", "figures/nodes.svg", "figures/nodes.csv"] {
        let text = sandbox.read(&format!("secret/{name}"));
        assert!(text.contains("theirs.csv") && !text.contains("secret"), "{text}");
        assert!(name.ends_with("csv") || !text.contains('\u{fffe}'));
    }
    assert!(sandbox.read("secret/page.html").contains("a.jsonl b.txt --heuristic tiles=1-2/3-5"));
}

#[test]
fn the_threads_are_named_unless_a_resumed_run_has_mixed_them() {
    let sandbox = with_boards("3x3", 3);
    let ran = sandbox.solve(&format!("{ROW} --threads 3 --records r.json --format jsonl")).exits(0);
    assert_eq!(ran.says("Seconds are totals, on 3 threads.").field("threads"), json!([3]));
    sandbox.write("boards.txt", sandbox.read("boards.txt") + "1 2/0 3\n");
    let ran = sandbox
        .solve(&format!("{ROW} --threads 1 --records r.json --resume --format jsonl"))
        .exits(0);
    assert_eq!(ran.says("threads that differ").field("threads"), json!([null]));
}

#[test]
fn latex_shows_lengths_that_are_too_long() {
    let line = format!(
        "{ROW} --heuristic tiles=1-4/5-8 --search astar --search astar:weight=5 --format latex"
    );
    let table = with_boards("3x3", 20).solve(&line).exits(0).stdout;
    assert!(
        table.contains("optimum") && table.contains("Not all lengths are proved shortest"),
        "{table}"
    );
}

#[test]
fn an_imported_length_below_the_optimum_is_never_passed_over() {
    let sandbox = Sandbox::new();
    let compare = |claim: &str, length: u32, flags: &str| {
        sandbox.write("in.txt", format!("8 1 3 4 0 2 7 6 5 {claim}\n"));
        sandbox.write("theirs.csv", format!("board,length\n8 1 3 4 0 2 7 6 5,{length}\n"));
        sandbox.solve(&format!(
            "compare in.txt --goal last --results theirs.csv {flags} --format jsonl"
        ))
    };
    compare("14", 14, "--no-ladder").exits(0);
    compare("14", 12, "--no-ladder")
        .exits(1)
        .says("the input expected 14 moves, but by theirs.csv");
    compare("", 8, "--no-ladder").exits(1).says("at least 10 are needed");
    compare("", 13, "--no-ladder").exits(1).says("every solution's length is even");
    compare("", 12, "--heuristic manhattan --forecast")
        .exits(1)
        .says("the shortest solution has 14");
    let rows = compare("", 12, "--heuristic manhattan").exits(1).says("disagree");
    assert_eq!(rows.field("mean_suboptimality"), json!([1.0, 12.0 / 14.0]));
}

#[test]
fn an_imported_count_with_two_readings_is_refused_and_a_quoted_line_break_is_read() {
    let sandbox = Sandbox::new();
    let import = |text: &str| {
        sandbox.write("theirs.csv", text.replace("B", "1 2 3/4 0 5"));
        sandbox.solve("compare --board '1 2 3/4 0 5' --goal last --no-ladder --results theirs.csv --format jsonl")
    };
    import("board,length,generated\nB,1,24.000\n")
        .exits(2)
        .says("line 2: \"24.000\" could be 24 or 24000");
    import("board;length;generated\nB;1;24,000\n").exits(2).says("could be 24000 or 24");
    for (text, count) in [
        ("board,length,generated,seconds\nB,1,24.000,0.5\n", 24.0),
        ("board;length;generated\nB;1;24.000\n", 24_000.0),
        ("{\"board\": \"B\", \"length\": 1, \"generated\": 24.000}\n", 24.0),
        ("board,remark,length,generated\n\"1 2 3\n4 0 5\",\"one\n\n# \"\"two\"\"\",1,7\n", 7.0),
    ] {
        assert_eq!(import(text).exits(0).field("mean_generated"), json!([count]), "{text}");
    }
}
