//! The script that makes the table in `docs/comparing.md`, against the published figures.

#![cfg(unix)]

use crate::support::{self, Sandbox};
use std::path::Path;

#[test]
#[ignore = "is slow"]
fn the_script_reproduces_the_reference_figures_and_the_docs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut script = Sandbox::with_shared_tables()
        .command(root.join("scripts/literature-table").to_str().unwrap(), "");
    script.current_dir(&root).env("PDB_SOLVE", support::PDB_SOLVE);
    let table = support::run(&mut script, b"").exits(0).stdout;
    let docs = std::fs::read_to_string(root.join("docs/comparing.md")).unwrap();
    assert!(docs.contains(&table), "docs/comparing.md should hold:\n{table}");
    for (name, h, nodes) in [
        ("manhattan", 36.94, None),
        ("linear-conflict", 38.79, None),
        ("7-8:classic:no-reflect", 44.75, Some(136_289.0)),
        ("7-8:classic", 45.63, Some(36_710.0)),
    ] {
        let row = table.lines().find(|row| row.contains(&format!("`{name}`"))).unwrap();
        let cell = |n| row.split('|').nth(n).unwrap().trim().replace(',', "").parse::<f64>();
        assert!((cell(2).unwrap() - h).abs() < 0.5, "{row}");
        assert!(nodes.is_none_or(|nodes| (cell(4).unwrap() / nodes - 1.0).abs() < 0.3), "{row}");
    }
}
