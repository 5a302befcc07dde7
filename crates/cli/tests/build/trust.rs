//! What a careless user, a crash or a crowded machine does to the folder of tables.

use crate::support::{PDB_BUILD, PDB_SOLVE, Ran, Sandbox, run, signal, wait_until};
use crate::{files, path_of, remains};
use serde_json::json;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use tilepdb_puzzle::random::Rng;

/// A table of 18.6 MB: too large to do without a folder, and long enough in the making to catch.
pub const LARGE: &str = "tiles=1-7";
/// A board, and the length of its solution.
pub const BOARD: &str = "0 1 2 3/5 6 7 4/9 10 11 8/13 14 15 12";
pub const LENGTH: u32 = 6;

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

fn has_draft(sandbox: &Sandbox) -> bool {
    remains(&sandbox.tables).iter().any(|path| path.extension().unwrap() == "partial")
}

/// A builder that has been stopped while it was writing its file.
pub fn stopped_while_writing(sandbox: &Sandbox) -> Child {
    for _ in 0..100 {
        let mut child = sandbox.command(PDB_BUILD, &format!("{LARGE} --force")).spawn().unwrap();
        wait_until(|| has_draft(sandbox) || child.try_wait().unwrap().is_some());
        if child.try_wait().unwrap().is_none() {
            signal(&child, "STOP");
            std::thread::sleep(Duration::from_millis(200));
            if has_draft(sandbox) {
                return child;
            }
            signal(&child, "CONT");
        }
        finish(child).exits(0);
    }
    panic!("the builder was never caught writing");
}

/// Runs a program after a line of shell, such as a `ulimit`.
fn after(sandbox: &Sandbox, setup: &str, program: &str, line: &str) -> Ran {
    let line = format!("-c '{setup}; exec \"$0\" \"$@\"' '{program}' {line}");
    run(&mut sandbox.command("sh", &line), b"")
}

/// Runs a program as a user whom permissions bind: this one, or in root's place one with no name.
fn unprivileged(sandbox: &Sandbox, program: &str, line: &str) -> Command {
    // The build folder may be closed to that user. A copy made here could leak its descriptor
    // into another test's child, and then could not be run.
    run(&mut sandbox.command("cp", &format!("'{program}' program")), b"").exits(0);
    for path in ["", "program"] {
        fs::set_permissions(sandbox.path(path), Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = sandbox.command(sandbox.path("program").to_str().unwrap(), line);
    if is_root(sandbox) {
        command.uid(54_321).gid(54_321);
    }
    command
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.path("").metadata().unwrap().uid() == 0
}

#[test]
fn a_build_killed_at_random_moments_leaves_only_sound_tables() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::new(7, 0));
    let built = sandbox.build(&format!("{LARGE} --format jsonl")).exits(0);
    let (path, seconds) = (path_of(&built), built.records()[0]["seconds"].as_f64().unwrap());
    let sound = fs::read(&path).unwrap();
    for round in 0..12 {
        let replacing = round % 2 == 1 && path.exists();
        if !replacing {
            let _ = fs::remove_file(&path);
        }
        let mut child = sandbox.command(PDB_BUILD, &format!("{LARGE} --force")).spawn().unwrap();
        std::thread::sleep(Duration::from_secs_f64(seconds * rng.below(130) as f64 / 100.0));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(fs::read(&path).map_or(!replacing, |bytes| bytes == sound), "round {round}");
    }
    sandbox.build(LARGE).exits(0);
    assert!(fs::read(&path).unwrap() == sound && remains(&sandbox.tables).is_empty());
}

#[test]
fn the_next_run_clears_the_remains_of_a_dead_builder_but_not_of_a_live_one() {
    let sandbox = Sandbox::new();
    sandbox.build(LARGE).exits(0);
    let live = stopped_while_writing(&sandbox);
    sandbox.build("--size 2x2").exits(0);
    assert!(has_draft(&sandbox));
    signal(&live, "CONT");
    finish(live).exits(0);

    let mut dead = stopped_while_writing(&sandbox);
    dead.kill().unwrap();
    dead.wait().unwrap();
    assert!(has_draft(&sandbox));
    sandbox.solve("--board '1 2/0 3'").exits(0);
    assert!(remains(&sandbox.tables).is_empty());
}

#[test]
fn ctrl_c_stops_a_build_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    let child = sandbox.command(PDB_BUILD, "tiles=1-8:classic").spawn().unwrap();
    wait_until(|| !files(&sandbox.tables).is_empty());
    signal(&child, "INT");
    finish(child).dies_of(2);
    assert!(files(&sandbox.tables).is_empty());
}

#[test]
fn eight_racers_build_a_missing_table_once() {
    let sandbox = Sandbox::new();
    let start = |program, line: &str| sandbox.command(program, line).spawn().unwrap();
    let builders = [(); 8].map(|()| start(PDB_BUILD, &format!("{LARGE} --format jsonl")));
    let built = builders.map(|child| finish(child).exits(0).field("built") == json!([true]));
    assert_eq!(built.iter().filter(|&&built| built).count(), 1);

    fs::remove_dir_all(&sandbox.tables).unwrap();
    let line = format!("--heuristic {LARGE} --board '{BOARD}' --format length");
    for solver in [(); 8].map(|()| start(PDB_SOLVE, &line)) {
        assert_eq!(finish(solver).exits(0).stdout, format!("{LENGTH}\n"));
    }
    assert_eq!((files(&sandbox.tables).len(), remains(&sandbox.tables).len()), (2, 0));
}

#[test]
fn a_read_only_folder_serves_its_tables_to_any_user() {
    let sandbox = Sandbox::new();
    after(&sandbox, "umask 022", PDB_BUILD, LARGE).exits(0);
    let stored = files(&sandbox.tables);
    assert!(stored.iter().all(|path| path.metadata().unwrap().mode() & 0o777 == 0o444));
    fs::set_permissions(&sandbox.tables, Permissions::from_mode(0o555)).unwrap();
    let try_as_user = |program, line: &str| run(&mut unprivileged(&sandbox, program, line), b"");

    let boards = format!("--heuristic {LARGE} --board '{BOARD}' --board '1 2 3/4 5 6/7 0 8'");
    assert_eq!(
        try_as_user(PDB_SOLVE, &format!("{boards} --format length")).exits(0).stdout,
        format!("{LENGTH}\n1\n")
    );
    try_as_user(PDB_BUILD, LARGE).exits(0);
    try_as_user(PDB_BUILD, "tiles=2-8").exits(2).says("cannot store").says("Permission denied");
    try_as_user(PDB_BUILD, &format!("remove {LARGE}")).exits(2).says("cannot remove");
    assert_eq!(files(&sandbox.tables), stored);
    fs::set_permissions(&sandbox.tables, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn without_a_home_small_boards_are_solved_and_large_ones_ask_for_a_folder() {
    let sandbox = Sandbox::new();
    let homeless = |program, line: &str| {
        let mut command = unprivileged(&sandbox, program, line);
        command.env_clear();
        // A user with a name has a home in the system's records, which must stay untouched.
        if !is_root(&sandbox) {
            command.env("HOME", "/dev/null");
        }
        run(&mut command, b"")
    };
    assert_eq!(
        homeless(PDB_SOLVE, "--board '8 6 7/2 5 4/3 0 1' --format length").exits(0).stdout,
        "31\n"
    );
    homeless(PDB_SOLVE, &format!("--board '{BOARD}'")).exits(2).says("--tables");
    homeless(PDB_BUILD, "").exits(2).says("--tables");
}

#[test]
#[cfg(target_os = "linux")]
fn a_memory_cap_refuses_the_build_with_its_size() {
    let sandbox = Sandbox::new();
    for cap in ["ulimit -v 350000", "ulimit -d 200000"] {
        after(&sandbox, cap, PDB_BUILD, "--threads 2").exits(2).says("8-tile").says("MB of memory");
        assert!(files(&sandbox.tables).is_empty());
    }
    let line = format!("--threads 1 --board '{BOARD}'");
    after(&sandbox, "ulimit -d 200000", PDB_SOLVE, &line).exits(2).says("MB of memory");
    after(&sandbox, "ulimit -d 200000", PDB_BUILD, &format!("{LARGE} --threads 2")).exits(0);
}

#[test]
fn a_cap_on_the_size_of_files_refuses_the_build_and_keeps_the_old_table() {
    let sandbox = Sandbox::new();
    sandbox.build(LARGE).exits(0);
    let line = format!("{LARGE} --force");
    after(&sandbox, "ulimit -f 1000", PDB_BUILD, &line).exits(2).says("ulimit -f");
    sandbox.build(&format!("info {LARGE}")).exits(0);
    assert!(remains(&sandbox.tables).is_empty());
}

#[test]
fn odd_paths_work_and_are_quoted_in_the_command_to_run() {
    let mut sandbox = Sandbox::new();
    sandbox.tables = sandbox.path("mes tables/l'été $HOME 表");
    let line = "--board '1 2 3/4 0 5' --no-build --format length";
    let refusal = sandbox.solve(line).exits(2).stderr;
    let arguments = refusal.split_once("run: pdb-build ").unwrap().1;
    let mut shell = sandbox.command("sh", "-c");
    run(
        shell.arg(format!("\"$0\" {arguments}")).arg(PDB_BUILD).env("TILEPDB_TABLES", "unused"),
        b"",
    )
    .exits(0);
    assert_eq!(sandbox.solve(line).exits(0).stdout, "1\n");

    if cfg!(target_os = "linux") {
        sandbox.tables = sandbox.path("").join(OsStr::from_bytes(b"latin-\xe9"));
        for line in ["--size 2x3", "list", "verify", "info --size 2x3", "remove auto --size 2x3"] {
            assert!(sandbox.build(line).exits(0).stdout.contains("latin-"));
        }
    }
}
