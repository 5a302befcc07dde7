//! What the programs of release 1 store today, opened by these. The reference folder builds them.

use crate::golden::with_more_nodes;
use crate::support::{Ran, Sandbox, records, reference, run};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

static PROGRAMS: LazyLock<String> = LazyLock::new(|| programs_of("release-1"));

fn programs_of(release: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let built = Command::new(reference(release)).current_dir(root).output().unwrap();
    Ran::from(built).exits(0).stdout.trim().to_owned()
}

fn old(sandbox: &Sandbox, program: &str, line: &str) -> Ran {
    run(&mut sandbox.command(&format!("{}/{program}", *PROGRAMS), line), b"")
}

#[test]
#[ignore = "is slow, and needs the reference data"]
fn its_tables_and_exports_are_ours_to_the_byte() {
    let sandbox = Sandbox::new();
    let lines = |to| {
        [format!("5-5-5 5-5-5:classic --tables {to}"), format!("export 5-5-5:classic -o {to}")]
    };
    for (theirs, ours) in lines("old").iter().zip(lines("new")) {
        old(&sandbox, "pdb-build", theirs).exits(0);
        sandbox.build(&ours).exits(0);
    }
    let files = Vec::from_iter(sandbox.path("old").read_dir().unwrap().map(Result::unwrap));
    assert!(files.len() > 10);
    for file in files {
        let ours = sandbox.path("new").join(file.file_name());
        assert!(fs::read(ours).unwrap() == fs::read(file.path()).unwrap(), "{file:?}");
    }
    sandbox.build("verify --tables old").exits(0);
}

#[test]
#[ignore = "is slow, and needs the reference data"]
fn its_results_resume_and_its_shards_merge_with_ours() {
    let sandbox = Sandbox::new();
    sandbox.solve("generate --seed 0 --size 3x3 --count 40 -o boards.txt").exits(0);
    let lengths = sandbox.solve("boards.txt --format length").exits(0).stdout;
    for format in ["jsonl", "csv"] {
        let shard = |n| format!("boards.txt --iterations --shard {n}/3 -o {n}.{format} --resume");
        old(&sandbox, "pdb-solve", &shard(1)).exits(0);
        old(&sandbox, "pdb-solve", &shard(2)).exits(0);
        let whole = sandbox.read(&format!("2.{format}"));
        let begun = &whole[..whole.len() / 2];
        sandbox.write(&format!("2.{format}"), begun);
        sandbox.solve(&shard(2)).exits(0).says("resuming");
        assert!(
            sandbox.read(&format!("2.{format}")).starts_with(begun.rsplit_once('\n').unwrap().0)
        );
        sandbox.solve(&shard(3)).exits(0);
        let merge = format!("merge 1.{format} 2.{format} 3.{format} --format length");
        assert_eq!(sandbox.solve(&merge).exits(0).stdout, lengths);
    }
}

/// No machine finishes these searches, so each is compared at a node limit, and only the place of the checkpoint depends
/// on the clock.
#[test]
#[ignore = "is slow, and needs the reference data"]
fn the_checkpoints_of_each_release_go_on_inside_their_iteration() {
    // A search that began its iteration again would spend these nodes too, and so expand more.
    const MARK: u64 = 20_000_000;
    let farthest = "--goal first --board '15 10 8 12 11 14 9 13 2 6 5 1 3 7 4 0'";
    for programs in [&*PROGRAMS, &programs_of("release-2")] {
        for heuristic in ["tiles=1-3/4-6/7-9/10-12/13-15", "manhattan"] {
            let sandbox = Sandbox::new();
            let search =
                |flags: &str| format!("{farthest} --heuristic {heuristic} --resume {flags}");
            let old = |flags: &str| {
                run(&mut sandbox.command(&format!("{programs}/pdb-solve"), &search(flags)), b"")
                    .exits(1)
            };
            let last = |name| records(&sandbox.read(name)).pop().unwrap();
            let checkpoint = |name| sandbox.path(&format!("{name}.jsonl.checkpoint-1"));
            // It leaves a checkpoint once its long iterations have run for a second.
            for seconds in (2..60).take_while(|_| !checkpoint("old").exists()) {
                old(&format!("-o old.jsonl --time-limit {seconds}"));
            }
            let marked = with_more_nodes(fs::read(checkpoint("old")).unwrap(), MARK);
            ["old", "new"]
                .into_iter()
                .for_each(|name| fs::write(checkpoint(name), &marked).unwrap());
            fs::copy(sandbox.path("old.jsonl"), sandbox.path("new.jsonl")).unwrap();
            let limit = last("old.jsonl")["generated"].as_u64().unwrap() + 50_000_000;
            old(&format!("-o old.jsonl --node-limit {limit}"));
            sandbox.solve(&search(&format!("-o new.jsonl --node-limit {limit}"))).exits(1);
            let [old, new] = ["old.jsonl", "new.jsonl"].map(last);
            assert_eq!(new["generated"], limit);
            assert_eq!(
                [&new["expanded"], &new["lower_bound"]],
                [&old["expanded"], &old["lower_bound"]]
            );
        }
    }
}
