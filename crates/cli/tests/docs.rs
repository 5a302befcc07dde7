//! Runs the commands that the manual shows: each page's `sh` blocks, in order, in a scratch folder.
//! Where the manual shows what they print, that must be the same too.
#![cfg(unix)]

mod support;

use std::path::{Path, PathBuf};
use std::{env, fs};
use support::{PDB_SOLVE, Sandbox, run};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each block of commands, with the block of text that stands right after it, which is what it prints.
fn scripts(page: &Path) -> Vec<(String, Option<String>)> {
    let text = fs::read_to_string(page).unwrap_or_default();
    let block = |rest: &str| {
        let (script, after) = rest.split_once("```").unwrap();
        let shown =
            after.trim_start().strip_prefix("```text\n").and_then(|it| it.split("```").next());
        (script.to_owned(), shown.map(str::to_owned))
    };
    text.split("```sh\n").skip(1).map(block).collect()
}

/// The words of each line, with each time in seconds as `0.0`.
fn without_times(text: &str) -> Vec<String> {
    let word =
        |word| if str::contains(word, '.') && word.parse::<f64>().is_ok() { "0.0" } else { word };
    text.lines().map(|line| Vec::from_iter(line.split_whitespace().map(word)).join(" ")).collect()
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

/// Returns how many outputs it has compared, which it does only with `compares`.
fn run_page(page: &Path, compares: bool) -> usize {
    let (sandbox, programs) =
        (Sandbox::with_shared_tables(), Path::new(PDB_SOLVE).parent().unwrap());
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    for name in ["data", "scripts"] {
        std::os::unix::fs::symlink(root().join(name), sandbox.path(name)).unwrap();
    }
    let mut compared = 0;
    for (script, shown) in scripts(page) {
        let ran = run(sandbox.command("bash", "-euc").arg(&script).env("PATH", &path), b"");
        assert_eq!(ran.code, Some(0), "{}:\n{script}\n{}", page.display(), ran.stderr);
        if let Some(shown) = shown.filter(|_| compares) {
            let (printed, shown) =
                (without_times(&format!("{}\n{}", ran.stdout, ran.stderr)), without_times(&shown));
            assert!(
                printed.windows(shown.len()).any(|it| it == shown),
                "{}:\n{script}\n{printed:#?}",
                page.display()
            );
            compared += 1;
        }
    }
    compared
}

#[test]
#[ignore = "builds large tables"]
fn the_commands_in_the_manual_run() {
    let compared: usize =
        pages(&root()).iter().map(|page| run_page(&root().join(page), true)).sum();
    assert!(compared >= 3, "only {compared} outputs were compared");
}

/// `TILEPDB_RELEASED` names the folder of that release. Those pages whose commands are still the same have been run above.
#[test]
#[ignore = "needs the last release"]
fn the_commands_in_the_released_manual_run() {
    let released = PathBuf::from(env::var_os("TILEPDB_RELEASED").expect("TILEPDB_RELEASED is set"));
    for page in pages(&released) {
        if scripts(&released.join(&page)) != scripts(&root().join(&page)) {
            run_page(&released.join(page), false);
        }
    }
}
