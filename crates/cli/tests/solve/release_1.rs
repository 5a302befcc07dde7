//! What the programs of release 1 store today, opened by these. The reference folder builds them.

use crate::golden::with_more_nodes;
use crate::support::{Ran, Sandbox, records, reference, run};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

static PROGRAMS: LazyLock<String> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let built = Command::new(reference("release-1")).current_dir(root).output().unwrap();
    Ran::from(built).exits(0).stdout.trim().to_owned()
});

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

#[test]
#[ignore = "is slow, and needs the reference data"]
fn its_checkpoints_go_on_inside_their_iteration() {
    const MARK: u64 = 1_000_000_000_000;
    let sandbox = Sandbox::with_shared_tables();
    let farthest = "--goal first --board '15 10 8 12 11 14 9 13 2 6 5 1 3 7 4 0'";
    let korf_1 = "--goal first --board '14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3'";
    for (name, board) in [("6-6-3", farthest), ("manhattan", korf_1)] {
        let search = format!("{board} --heuristic {name} --threads 1 --resume -o {name}");
        let checkpoint = sandbox.path(&format!("{name}.jsonl.checkpoint-1"));
        old(&sandbox, "pdb-solve", &format!("{search}-whole.jsonl")).exits(0);
        // It leaves a checkpoint once its long iterations have run for a second. On a busy machine
        // they start later, so the limit grows until there is one.
        for limit in [1.1, 1.3, 1.6, 2.0, 3.0, 5.0].iter().take_while(|_| !checkpoint.exists()) {
            old(&sandbox, "pdb-solve", &format!("{search}.jsonl --time-limit {limit}")).exits(1);
        }
        fs::write(&checkpoint, with_more_nodes(fs::read(&checkpoint).unwrap(), MARK)).unwrap();
        sandbox.solve(&format!("{search}.jsonl")).exits(0);
        let [unbroken, resumed] = ["-whole", ""]
            .map(|end| records(&sandbox.read(&format!("{name}{end}.jsonl"))).remove(0));
        assert_eq!(resumed["moves"], unbroken["moves"]);
        assert_eq!(resumed["generated"], unbroken["generated"].as_u64().unwrap() + MARK);
    }
}
