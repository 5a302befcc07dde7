//! One run owns an output file, and replaces nothing until it has something to put there.

use crate::boards::{self, HARDEST};
use crate::support::{PDB_SOLVE, Ran, Sandbox, records, wait_until};
use std::fs;
use std::io::Write;
use std::process::Child;

const EASY: &str = "1 2 3/4 0 5/7 8 6";

#[test]
fn force_keeps_the_results_and_the_checkpoints_when_nothing_can_run() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(boards::walks("4x4", 3, 30)));
    sandbox.write("odd.txt", boards::file(["2 1/3 0", boards::HARD]));
    sandbox.write("empty.txt", "");
    for name in ["out.jsonl", "out.csv", "out.txt"] {
        let checkpoint = format!("{name}.checkpoint-2");
        sandbox.write(name, "precious");
        sandbox.write(&checkpoint, "precious");
        for line in [
            "in.txt --no-build",
            "odd.txt --no-build",
            "empty.txt",
            "in.txt --heuristic 6-6-6-6",
            "in.txt --size 3x3",
            "in.txt --goal '1 2/3 0'",
            "estimate in.txt --no-build",
            "estimate in.txt --heuristic 6-6-6-6",
            "check empty.txt",
            "generate --size 2x2 --distance 50",
        ] {
            sandbox.solve(&format!("{line} -o {name} --force")).exits(2);
            assert_eq!([sandbox.read(name), sandbox.read(&checkpoint)], ["precious"; 2], "{line}");
        }
        sandbox.solve(&format!("odd.txt --heuristic linear-conflict -o {name} --force")).exits(0);
        assert!(sandbox.read(name).contains("unsolvable") && !sandbox.path(&checkpoint).exists());
    }
    sandbox.solve("in.txt --no-build -o new.csv").exits(2);
    assert!(!sandbox.path("new.csv").exists());
}

/// A run that has written one record to `out`, and waits for more boards.
fn running(sandbox: &Sandbox, command: &str, out: &str) -> Child {
    let mut child =
        sandbox.command(PDB_SOLVE, &format!("{command} --goal last -o {out}")).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "{EASY}").unwrap();
    wait_until(|| fs::read(sandbox.path(out)).is_ok_and(|bytes| bytes.ends_with(b"\n")));
    child
}

fn finish(mut child: Child) -> Ran {
    // It may have stopped already.
    writeln!(child.stdin.take().unwrap(), "{HARDEST}").ok();
    child.wait_with_output().unwrap().into()
}

#[test]
fn no_command_writes_to_the_file_of_a_running_one() {
    let sandbox = Sandbox::new();
    sandbox.solve(&format!("--board '{EASY}' --shard 1/1 -o shard.jsonl")).exits(0);
    for (owner, out) in [("solve", "a.jsonl"), ("check", "b.jsonl")] {
        let child = running(&sandbox, owner, out);
        let others = ["solve", "check", "estimate", "grade --solution RD", "compare"]
            .map(|it| format!("{it} --board '{EASY}'"));
        for other in others.iter().map(String::as_str).chain(["generate", "merge shard.jsonl"]) {
            sandbox.solve(&format!("{other} -o {out} --force")).exits(2).says("in use");
        }
        sandbox.build(&format!("tune --size 3x3 -o {out} --force")).exits(2).says("in use");
        finish(child).exits(0);
        assert_eq!(records(&sandbox.read(out)).len(), 2);
    }
}

#[test]
#[cfg(unix)]
fn an_output_that_is_deleted_is_noticed_and_rescued() {
    let sandbox = Sandbox::new();
    for command in ["solve", "check"] {
        for removes_folder in [false, true] {
            fs::create_dir_all(sandbox.path("run")).unwrap();
            let child = running(&sandbox, command, "run/out.jsonl");
            fs::remove_file(sandbox.path("run/out.jsonl")).unwrap();
            if removes_folder {
                fs::remove_dir(sandbox.path("run")).unwrap();
            }
            let ran = finish(child).exits(2).says("was deleted");
            let (_, copy) = ran.stderr.trim_end().rsplit_once(" is now in ").unwrap();
            assert!(!records(&fs::read_to_string(copy).unwrap()).is_empty());
            fs::remove_file(copy).unwrap();
        }
    }
}

/// The test writes as another run would where locks do not exclude.
#[test]
#[cfg(unix)]
fn a_file_that_another_program_changed_is_not_sorted() {
    let sandbox = Sandbox::new();
    let child = running(&sandbox, "solve", "out.jsonl");
    let first = sandbox.read("out.jsonl");
    fs::File::options()
        .append(true)
        .open(sandbox.path("out.jsonl"))
        .unwrap()
        .write_all(first.as_bytes())
        .unwrap();
    finish(child).exits(2).says("another program has changed");
    assert!(sandbox.read("out.jsonl").starts_with(&first.repeat(2)));
    sandbox
        .solve_input("--goal last -o out.jsonl --resume", format!("{EASY}\n{HARDEST}\n"))
        .exits(0);
    assert_eq!(records(&sandbox.read("out.jsonl")).len(), 2);

    // Here the length stays the same. The first board takes until its limit, so the file needs sorting.
    sandbox.write("in.txt", boards::file([&boards::walks("5x5", 1, 1000)[0].to_string(), EASY]));
    let line = "in.txt --heuristic manhattan --threads 2 -o two.jsonl --time-limit 2";
    let child = sandbox.command(PDB_SOLVE, line).spawn().unwrap();
    wait_until(|| fs::read(sandbox.path("two.jsonl")).is_ok_and(|bytes| bytes.ends_with(b"\n")));
    fs::File::options()
        .write(true)
        .open(sandbox.path("two.jsonl"))
        .unwrap()
        .write_all(b"#")
        .unwrap();
    Ran::from(child.wait_with_output().unwrap()).exits(2).says("another program has changed");
    assert!(sandbox.read("two.jsonl").starts_with('#'));
}

#[test]
#[cfg(unix)]
fn a_redirection_to_an_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("r.txt", format!("{EASY}\n"));
    for script in
        ["r.txt --format jsonl >> r.txt", "check < r.txt >> r.txt", "compare r.txt >> r.txt"]
    {
        sandbox
            .shell(&format!("ulimit -f 1000; \"$0\" {script}"))
            .exits(2)
            .says("both input and output");
        assert_eq!(sandbox.read("r.txt"), format!("{EASY}\n"));
    }
}

#[test]
#[cfg(unix)]
fn a_signal_that_was_inherited_as_ignored_stays_so() {
    let sandbox = Sandbox::new();
    let script = "trap '' INT TERM; exec \"$0\" --goal last -o out.jsonl";
    let mut child = sandbox.command("sh", "-c").args([script, PDB_SOLVE]).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "{EASY}").unwrap();
    wait_until(|| fs::read(sandbox.path("out.jsonl")).is_ok_and(|bytes| !bytes.is_empty()));
    for name in ["INT", "TERM"] {
        crate::support::signal(&child, name);
    }
    finish(child).exits(0);
    assert_eq!(records(&sandbox.read("out.jsonl")).len(), 2);
}
