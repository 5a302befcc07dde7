//! Runs the commands that the manual shows: each page's `sh` blocks, in order, in a scratch folder.
#![cfg(unix)]

mod support;

use std::path::{Path, PathBuf};
use std::{env, fs};
use support::{PDB_SOLVE, Sandbox, run};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn scripts(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap_or_default();
    text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// The pages of the manual in some copy of the project, by their paths within it.
fn pages(project: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(project.join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let pages = names.map(|name| Path::new("docs").join(name)).chain(["README.md".into()]);
    let pages = Vec::from_iter(pages.filter(|page| page.extension().is_some_and(|it| it == "md")));
    let blocks: usize = pages.iter().map(|page| scripts(&project.join(page)).len()).sum();
    assert!(blocks >= 20, "only {blocks} blocks of commands were found");
    pages
}

fn run_page(page: &Path) {
    let (sandbox, programs) =
        (Sandbox::with_shared_tables(), Path::new(PDB_SOLVE).parent().unwrap());
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    for name in ["data", "scripts"] {
        std::os::unix::fs::symlink(root().join(name), sandbox.path(name)).unwrap();
    }
    for script in scripts(page) {
        let ran = run(sandbox.command("bash", "-euc").arg(&script).env("PATH", &path), b"");
        assert_eq!(ran.code, Some(0), "{}:\n{script}\n{}", page.display(), ran.stderr);
    }
}

#[test]
#[ignore = "builds large tables"]
fn the_commands_in_the_manual_run() {
    pages(&root()).iter().for_each(|page| run_page(&root().join(page)));
}

/// `TILEPDB_RELEASED` names the folder of that release. Those pages whose commands are still the same have been run above.
#[test]
#[ignore = "needs the last release"]
fn the_commands_in_the_released_manual_run() {
    let released = PathBuf::from(env::var_os("TILEPDB_RELEASED").expect("TILEPDB_RELEASED is set"));
    for page in pages(&released) {
        if scripts(&released.join(&page)) != scripts(&root().join(&page)) {
            run_page(&released.join(page));
        }
    }
}
