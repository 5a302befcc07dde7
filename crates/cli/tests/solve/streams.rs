//! Pipes, threads and signals.

use crate::boards::{self, ENDLESS, untimed};
use crate::support::{PDB_SOLVE, Ran, Sandbox, records, wait_until};
use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(PDB_SOLVE, "--format length").spawn().unwrap();
    let (mut ask, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(|| {
        BufReader::new(stdout).lines().try_for_each(move |line| sender.send(line).ok())
    });
    for (question, answer) in [
        ("7 2 4 5 0 6 8 3 1", "20"),
        ("1 2 3 4 5 6 8 7 0", "-1"),
        ("1 2 3 4 5 6 7 7 0", "-3"),
        (r#"{"board": [[4,1,2],[5,0,3]]}"#, "5"),
    ] {
        writeln!(ask, "{question}").unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).expect(question).unwrap(), answer);
    }
    drop(ask);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(PDB_SOLVE, "--goal last --format csv").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::spawn(move || while stdin.write_all(b"7 2 4 5 0 6 8 3 1\n").is_ok() {});
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(3).count(), 3);
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let line = "--board '1 2/0 3' --output /dev/full";
    Sandbox::new().solve(line).exits(2).says("cannot write the results");
}

#[test]
fn the_records_do_not_depend_on_the_threads_or_the_destination() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", boards::file(boards::walks("3x4", 300, 40)));
    let line = "in.txt --heuristic manhattan --format jsonl";
    let alone = untimed(sandbox.solve(&format!("{line} --threads 1")).exits(0).records());
    assert_eq!(untimed(sandbox.solve(&format!("{line} --threads 5")).exits(0).records()), alone);
    sandbox.solve(&format!("{line} --threads 5 --output out")).exits(0);
    assert_eq!(untimed(records(&sandbox.read("out"))), alone);
}

#[cfg(unix)]
mod signals {
    use super::*;
    use crate::support::signal;

    #[test]
    fn ctrl_c_ends_a_run_that_waits_for_input() {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command(PDB_SOLVE, "--format length").spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "7 2 4 5 0 6 8 3 1").unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        signal(&child, "INT");
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
    }

    #[test]
    fn what_finished_behind_an_endless_board_is_written_but_never_as_a_bare_number() {
        let sandbox = Sandbox::new();
        let easy = "1 2 3/4 0 5";
        sandbox.write("in.txt", boards::file([easy, ENDLESS, easy, easy]));
        for format in ["length", "jsonl"] {
            let line = format!("in.txt - --heuristic manhattan --threads 2 --format {format}");
            let mut child = sandbox.command(PDB_SOLVE, &line).spawn().unwrap();
            // This is more than the pipe and the reader hold, so the file's boards are long done.
            let mut stdin = child.stdin.take().unwrap();
            let padded = format!("1 2 3 4 5 6 7 0 8{}\n", " ".repeat(100));
            stdin.write_all(padded.repeat(6000).as_bytes()).unwrap();
            signal(&child, "TERM");
            let ran = Ran::from(child.wait_with_output().unwrap()).dies_of(15);
            match format {
                "length" => assert_eq!(ran.stdout, "1\n"),
                _ => assert_eq!(ran.field("sequence").as_array().unwrap()[..3], [1, 3, 4]),
            }
        }
    }

    #[test]
    fn a_file_takes_records_from_behind_an_endless_board_and_is_locked() {
        let sandbox = Sandbox::new();
        sandbox.write("in.txt", boards::file([ENDLESS, "1 2 3/4 0 5", "1 2 3/0 4 5"]));
        let line = "in.txt --heuristic manhattan --threads 2 --output out.csv";
        sandbox.write("out.csv", "");
        let child = sandbox.command(PDB_SOLVE, line).spawn().unwrap();
        wait_until(|| sandbox.read("out.csv").lines().count() == 3);
        let rivals = ["--force", "--resume"]
            .map(|flag| sandbox.solve(&format!("{line} {flag} --node-limit 1")));
        signal(&child, "INT");
        Ran::from(child.wait_with_output().unwrap()).dies_of(2).says("--resume");
        for rival in rivals {
            rival.exits(2).says("in use by another run");
        }
        assert_eq!(sandbox.read("out.csv").lines().count(), 3);
    }
}
