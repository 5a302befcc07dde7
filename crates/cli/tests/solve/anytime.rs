//! `--anytime`, beams and forecasts.

use crate::boards::HARDEST;
use crate::support::{PDB_SOLVE, Ran, Sandbox, records, wait_until};
use serde_json::{Value, json};

const LINEAR: &str = "in.txt --heuristic linear-conflict";

fn random(size: &str) -> Sandbox {
    let sandbox = Sandbox::with_shared_tables();
    sandbox.solve(&format!("generate --size {size} --seed 3 -o in.txt")).exits(0);
    sandbox
}

fn only(ran: &Ran) -> Value {
    ran.records().remove(0)
}

#[test]
fn a_limit_is_no_failure_and_the_answer_is_never_longer_than_that_of_fast() {
    for size in ["1x6", "3x3", "2x20", "9x3", "8x8", "32x32"] {
        let sandbox = random(size);
        let fast = only(&sandbox.solve("in.txt --fast --format jsonl").exits(0));
        for limit in ["1", "3e5"] {
            let line = format!("{LINEAR} --anytime --node-limit {limit} --format jsonl");
            let record = only(&sandbox.solve(&line).exits(0));
            let length = record["length"].as_u64().unwrap();
            assert!(length <= fast["length"].as_u64().unwrap(), "{size}");
            assert_eq!(record["status"] == "optimal", record["lower_bound"] == length);
            assert_eq!(record["search"], "anytime");
        }
    }
}

#[test]
fn a_plain_search_at_its_limit_gives_its_bound_and_points_to_anytime() {
    let ran = random("5x5").solve(&format!("{LINEAR} --node-limit 1e5 --format jsonl")).exits(1);
    let record = only(&ran.says("--anytime"));
    assert!(record["moves"].is_null() && record["lower_bound"].as_u64() > record["h"].as_u64());
}

#[test]
#[cfg(unix)]
fn an_interrupt_writes_the_best_so_far_and_a_resumed_run_goes_on_from_it() {
    let sandbox = random("6x6");
    let line = format!("{LINEAR} --anytime -o out.jsonl --resume");
    let (mut pause, checkpoint) = (100, sandbox.path("out.jsonl.checkpoint-1"));
    // A search that is stopped in its first moments has no place to keep, so stop it ever later.
    wait_until(|| {
        let child = sandbox.command(PDB_SOLVE, &line).spawn().unwrap();
        pause *= 2;
        std::thread::sleep(std::time::Duration::from_millis(pause));
        crate::support::signal(&child, "INT");
        Ran::from(child.wait_with_output().unwrap()).signal == Some(2) && checkpoint.exists()
    });
    let stopped = records(&sandbox.read("out.jsonl")).remove(0);
    assert_eq!(stopped["status"], "solved");
    sandbox.solve(&format!("{line} --node-limit 1")).exits(0);
    let resumed = records(&sandbox.read("out.jsonl"));
    assert_eq!((resumed.len(), &resumed[0]["moves"]), (1, &stopped["moves"]));
}

#[test]
fn a_beam_is_named_by_its_width_and_proves_nothing() {
    let sandbox = Sandbox::new();
    let line = |search| format!("--board '{HARDEST}' --heuristic manhattan --search {search}");
    let record = only(&sandbox.solve(&line("beam:width=1e4 --format jsonl")).exits(0));
    let fields = ["search", "status", "length"].map(|name| &record[name]);
    assert_eq!(json!(fields), json!(["beam:width=10000", "solved", 31]));
    for bad in ["beam", "beam:width=0", "beam:width=1.5", "beam:width=x"] {
        sandbox.solve(&line(bad)).exits(2).says("width");
    }
}

#[test]
fn a_forecast_lists_each_complete_iteration_or_one_bound() {
    let (sandbox, board) = (Sandbox::new(), format!("--board '{HARDEST}' --heuristic manhattan"));
    let solved = only(&sandbox.solve(&format!("{board} --iterations --format jsonl")).exits(0));
    let forecast = |flags| {
        only(
            &sandbox.solve(&format!("estimate {board} --forecast --format jsonl {flags}")).exits(0),
        )
    };
    let counts = |list: &Value| {
        let items = list.as_array().unwrap().iter();
        Vec::from_iter(items.map(|it| json!([it["bound"], it["generated"]])))
    };
    let (whole, real) = (forecast(""), counts(&solved["iterations"]));
    assert_eq!(whole["upper_bound"], 31);
    assert_eq!(counts(&whole["forecast"]), real[..real.len() - 1]);
    assert_eq!(counts(&forecast("--bound 29")["forecast"]), real[real.len() - 2..][..1]);
    sandbox.solve(&format!("estimate {board} --bound 29")).exits(2).says("--forecast");
}

#[test]
fn a_resumed_record_adds_up_its_seconds_and_marks_the_iteration_that_was_cut_short() {
    let sandbox = random("5x5");
    let record = |limit: &str| {
        let line = format!("{LINEAR} --iterations -o out.jsonl --resume --time-limit {limit}");
        sandbox.solve(&line).exits(1);
        records(&sandbox.read("out.jsonl")).remove(0)
    };
    let (first, second) = (record("1.5"), record("0.3"));
    assert!(second["generated"].as_u64() >= first["generated"].as_u64());
    assert!(second["seconds"].as_f64().unwrap() > 1.3, "{second}");
    let (last, complete) = first["iterations"].as_array().unwrap().split_last().unwrap();
    assert!(last["unfinished"] == true && complete.iter().all(|it| it["unfinished"].is_null()));
}
