//! Machines that have to be simulated: a full disk and a container's memory limit, by mounts that
//! only the test sees, and network file systems, by making system calls fail.
//!
//! They need `unshare` with user namespaces, and `strace`, and fail without them. Run them with
//! `cargo test --test build -- --ignored simulated`.

use crate::support::{PDB_BUILD, PDB_SOLVE, Ran, Sandbox, run, wait_until};
use crate::trust::{BOARD, LARGE, LENGTH, stopped_while_writing};
use crate::{files, remains};
use std::os::unix::fs::PermissionsExt;

/// Runs a script in a mount namespace of its own, with `$BUILD` for the program.
fn with_own_mounts(script: &str) -> Ran {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("unshare", "--map-root-user --mount sh -ec");
    run(command.arg(script).env("BUILD", PDB_BUILD), b"")
}

/// Runs a program with every call of `call` failing, and those and its mappings logged to `log`.
fn failing(
    sandbox: &Sandbox,
    call: &str,
    error: &str,
    program: &str,
    line: &str,
) -> std::process::Command {
    let strace = format!("-f -y -o log -e trace={call},mmap -e inject={call}:error={error}");
    sandbox.command("strace", &format!("{strace} '{program}' {line}"))
}

#[test]
#[ignore = "needs to mount a file system"]
fn a_disk_that_is_too_small_refuses_the_build_at_once() {
    let script = r#"mkdir tables; mount -t tmpfs -o size=50m none tables
        "$BUILD" || echo "status $?"; ls tables"#;
    let ran = with_own_mounts(script).exits(0).says("needs 196 MB of disk space");
    assert_eq!(ran.stdout, "status 2\n");
}

#[test]
#[ignore = "needs to mount a file system"]
fn a_disk_that_fills_during_a_build_keeps_the_old_table_and_no_remains() {
    // Once the builder holds 100 MB it is past its check of the disk, and far from writing.
    let script = r#"mkdir tables; mount -t tmpfs -o size=400m none tables
        "$BUILD" tiles=1-8 >/dev/null; ls tables >before
        "$BUILD" tiles=1-8 --force --threads 1 & builder=$!
        until [ "$(cut -d' ' -f2 /proc/$builder/statm)" -gt $((100000000 / $(getconf PAGESIZE))) ]; do :; done
        kill -STOP $builder; head -c 150000000 /dev/zero >tables/filler; kill -CONT $builder
        wait $builder || echo "status $?"
        rm tables/filler; ls tables | cmp - before; "$BUILD" info tiles=1-8 >/dev/null"#;
    assert_eq!(
        with_own_mounts(script).exits(0).says("No space left on device").stdout,
        "status 2\n"
    );
}

#[test]
#[ignore = "needs to mount a file system"]
fn a_containers_memory_limit_counts_and_its_file_cache_does_not() {
    // Plain files, for either version of control groups, hide the real ones from this script alone.
    let script = r#"mount -t tmpfs none /sys/fs/cgroup
        for group in $(cut -d: -f3 /proc/self/cgroup); do for root in /sys/fs/cgroup /sys/fs/cgroup/memory; do
            folder=$root$group; mkdir -p $folder
            until [ $folder = /sys/fs ]; do
                for file in max current limit_in_bytes usage_in_bytes; do echo 300000000 >$folder/memory.$file; done
                printf 'anon 10000000\ntotal_rss 10000000\n' >$folder/memory.stat
                folder=$(dirname $folder)
            done
        done; done
        "$BUILD" tiles=1-7 >/dev/null; "$BUILD" || echo "status $?""#;
    assert_eq!(
        with_own_mounts(script).exits(0).says("only 290 MB is available").stdout,
        "status 2\n"
    );
}

#[test]
#[ignore = "needs strace"]
fn without_locks_racers_all_succeed_and_only_dead_builders_are_cleared() {
    let sandbox = Sandbox::new();
    let lockless = |line| failing(&sandbox, "flock", "ENOLCK", PDB_BUILD, line);
    for racer in [(); 4].map(|()| lockless(LARGE).spawn().unwrap()) {
        Ran::from(racer.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!((files(&sandbox.tables).len(), remains(&sandbox.tables).len()), (2, 0));
    sandbox.build(&format!("info {LARGE}")).exits(0);

    let mut builder = stopped_while_writing(&sandbox);
    run(&mut lockless(LARGE), b"").exits(0);
    assert!(sandbox.read("log").contains("ENOLCK") && !remains(&sandbox.tables).is_empty());
    builder.kill().unwrap();
    builder.wait().unwrap();
    run(&mut lockless(LARGE), b"").exits(0);
    assert!(remains(&sandbox.tables).is_empty());
}

#[test]
#[ignore = "needs strace"]
fn a_table_on_a_file_system_not_known_to_be_local_is_read_and_not_mapped() {
    let sandbox = Sandbox::new();
    sandbox.build(LARGE).exits(0);
    let line = format!("--heuristic {LARGE} --board '{BOARD}' --format length");
    for (call, mapped) in [("flock", true), ("fstatfs", false)] {
        let ran = run(&mut failing(&sandbox, call, "ENOSYS", PDB_SOLVE, &line), b"").exits(0);
        assert_eq!(ran.stdout, format!("{LENGTH}\n"));
        let maps_a_table = |call: &str| call.contains("mmap(") && call.contains(".tpdb");
        assert_eq!(sandbox.read("log").lines().any(maps_a_table), mapped);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_builder_that_cannot_take_an_exclusive_lock_still_waits_for_its_holder() {
    let sandbox = Sandbox::new();
    let table = crate::path_of(&sandbox.build("tiles=1-4 --size 3x3 --format jsonl").exits(0));
    std::fs::remove_file(&table).unwrap();
    let lock = tilepdb_platform::lock::Lock::try_take(&table).unwrap();
    let mode = table.with_added_extension("lock").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o666);

    // NFS refuses an exclusive lock through a descriptor for reading, and allows the shared one that follows.
    let line = "tiles=1-4 --size 3x3 --threads 1";
    let mut builder =
        failing(&sandbox, "flock", "EBADF:when=1+2", PDB_BUILD, line).spawn().unwrap();
    let refusals = || {
        std::fs::read_to_string(sandbox.path("log")).unwrap_or_default().matches("EAGAIN").count()
    };
    wait_until(|| refusals() >= 5 || builder.try_wait().unwrap().is_some());
    assert!(!table.exists());
    drop(lock);
    Ran::from(builder.wait_with_output().unwrap()).exits(0);
    assert!(table.exists());
}
