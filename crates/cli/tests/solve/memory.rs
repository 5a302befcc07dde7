//! Under a limit on memory a run does less at once, or refuses. It is never aborted.
#![cfg(target_os = "linux")]

use crate::support::Sandbox;

#[test]
#[ignore = "builds large tables"]
fn many_threads_on_hard_boards_keep_within_the_address_space() {
    let sandbox = Sandbox::with_shared_tables();
    sandbox.solve("generate --size 5x5 --count 64 --seed 3 -o in.txt").exits(0);
    sandbox.solve("in.txt --node-limit 3e5").exits(1);
    for threads in [32, 4096] {
        let script = format!(
            "ulimit -v 2000000; \"$0\" in.txt --threads {threads} --node-limit 3e5 --format jsonl"
        );
        assert_eq!(sandbox.shell(&script).exits(1).records().len(), 64);
    }
}

#[test]
fn a_search_that_fills_its_memory_limit_keeps_to_what_is_free() {
    let sandbox = Sandbox::new();
    sandbox.solve("generate --size 7x7 --seed 3 -o in.txt").exits(0);
    for search in ["astar", "bae", "bfs", "beam:width=3000000"] {
        let heuristic = if search == "bfs" { "none" } else { "manhattan" };
        let script = format!(
            "ulimit -v 300000; \"$0\" in.txt --threads 2 --heuristic {heuristic} --search {search}"
        );
        assert!(
            sandbox.shell(&script).exits(1).stdout.contains("met the memory limit"),
            "{search}"
        );
    }
}

#[test]
fn the_boards_inside_an_object_are_not_all_held_at_once() {
    let sandbox = Sandbox::new();
    let boards = vec!["[1,2,3,4,5,6,7,0,8]"; 600_000].join(",");
    sandbox.write("in.json", format!("{{\"boards\": [{boards}], \"goal\": \"last\"}}"));
    let ran = sandbox.shell("ulimit -d 200000; \"$0\" check in.json --threads 1 -o /dev/null");
    ran.exits(0).says("600,000 boards");
}
