//! Runs the commands that the manual shows: each page's `sh` blocks, in order, in a scratch folder.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

#[test]
#[ignore = "builds large tables"]
fn the_commands_in_the_manual_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let programs = Path::new(env!("CARGO_BIN_EXE_pdb-solve")).parent().unwrap().to_owned();
    let path = [programs]
        .into_iter()
        .chain(env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>());
    let path = env::join_paths(path).unwrap();
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages =
        Vec::from_iter(pages.filter(|page| page.extension().is_some_and(|e| e == "md")));
    pages.push(root.join("README.md"));
    pages.sort();
    let mut blocks = 0;
    for page in pages {
        let folder = tempfile::tempdir().unwrap();
        for name in ["data", "scripts"] {
            std::os::unix::fs::symlink(root.join(name), folder.path().join(name)).unwrap();
        }
        for rest in fs::read_to_string(&page).unwrap().split("```sh\n").skip(1) {
            let script = rest.split("```").next().unwrap();
            let output = Command::new("bash")
                .args(["-euc", script])
                .current_dir(folder.path())
                .env("PATH", &path)
                .env("TILEPDB_TABLES", Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual-tables"))
                .stdin(Stdio::null())
                .output()
                .unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{}:\n{script}\n{errors}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks >= 20, "only {blocks} blocks of commands were found");
}
