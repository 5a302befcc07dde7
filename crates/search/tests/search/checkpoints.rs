//! Stopping a hard board and taking it up again.

use crate::common::*;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use tilepdb_puzzle::{Goal, Problem};
use tilepdb_search::{Checkpoint, Search, SearchError, Solution, Stop};

/// Searches until it has been asked so many times whether to stop. The kept tree asks about 70 times.
fn interrupted(
    searcher: &Searcher,
    problem: &Problem,
    saved: &Saved,
    looks: u32,
    threads: usize,
) -> Solution {
    let asked = AtomicU32::new(0);
    let cancel = || asked.fetch_add(1, Ordering::Relaxed) >= looks;
    let caller = Caller {
        cancel: Some(&cancel),
        checkpoint: Some(saved),
        helpers: threads - 1,
        ..Caller::default()
    };
    run("ida", searcher, problem, &caller).unwrap()
}

fn resume(problem: &Problem, name: &str, bytes: &[u8]) -> Result<Solution, SearchError> {
    let saved = Saved::new(Some(bytes.to_vec()));
    WEAK.solve(
        Search::Ida,
        problem,
        &Caller { name: Some(name), checkpoint: Some(&saved), ..Caller::default() },
    )
}

#[test]
fn a_long_search_saves_by_its_hosts_clock_and_goes_on_from_there() {
    let ((problem, unbroken), saved) = (&HARD[0], Saved::default());
    let timeless = Caller { checkpoint: Some(&saved), ..Caller::default() };
    assert!(solve(problem, &timeless) == *unbroken && saved.lock().unwrap().is_none());
    assert_eq!(solve(problem, &Caller { clock: Some(&AtomicU64::new(0)), ..timeless }), *unbroken);
    let mut resumed = resume(problem, "test", &saved.lock().unwrap().take().unwrap()).unwrap();
    assert!(std::mem::take(&mut resumed.seconds) >= 15.0);
    assert_eq!(resumed, *unbroken);
}

#[test]
fn interruptions_change_neither_moves_nor_counts() {
    for name in ["5-5-5", "5-5-5:classic:dual", "max(5-5-5 walking-distance)"] {
        let searcher = searcher(name, &goal("4x4", Goal::First));
        for (problem, _) in HARD.iter() {
            let unbroken = run("ida", &searcher, problem, &Caller::default()).unwrap();
            let saved = Saved::default();
            // Each run gets only a little further, so starting afresh would never reach the end.
            let runs = (0..200).map(|run| interrupted(&searcher, problem, &saved, 90, 1 + run % 3));
            let mut runs = runs.enumerate();
            let (stops, last) = runs
                .find(|(_, outcome)| outcome.stop != Some(Stop::Cancelled))
                .expect("it makes no headway");
            assert!(stops > 0 && saved.lock().unwrap().is_some(), "{name}");
            assert_eq!(last, unbroken, "{name}");
        }
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused() {
    let saved = Saved::default();
    interrupted(&WEAK, &HARD[0].0, &saved, 90, 2);
    let bytes = saved.into_inner().unwrap().unwrap();
    let refusal = |problem, bytes| resume(problem, "test", bytes).unwrap_err().to_string();
    assert!(refusal(&HARD[1].0, &bytes).contains("it is for another board"));
    for bit in (0..8 * bytes.len()).step_by(1 + bytes.len() / 200 * 2) {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(Checkpoint::decode(&flipped).is_err(), "bit {bit}");
        assert!(Checkpoint::decode(&bytes[..bit / 8]).is_err(), "cut at {}", bit / 8);
    }
    assert!(refusal(&HARD[0].0, &bytes[..bytes.len() - 1]).contains("fails its checksum"));
}

/// Every release must go on opening this file. The tests of `pdb-solve` take up others inside their
/// iteration.
#[test]
fn the_checkpoint_of_another_search_gives_its_proved_bound() {
    const GOLDEN_BOARD: u64 = 59;
    const GOLDEN_BOUND: u32 = 65;
    let golden = include_bytes!("version-1.checkpoint");
    let (problem, saved) = (random_problem(GOLDEN_BOARD), Saved::new(Some(golden.to_vec())));
    let caller =
        Caller { name: Some("a later search"), checkpoint: Some(&saved), ..nodes(400_000) };
    assert_eq!(solve(&problem, &caller).lower_bound.unwrap(), GOLDEN_BOUND);
    assert!(solve(&problem, &nodes(400_000)).lower_bound.unwrap() < GOLDEN_BOUND);
    let unbroken = solve(&problem, &Caller::default());
    let from_the_bound = |outcome: &Solution| {
        let later = outcome.iterations.iter().filter(|iteration| iteration.bound >= GOLDEN_BOUND);
        (outcome.moves.clone(), Vec::from_iter(later.cloned()))
    };
    let resumed = resume(&problem, "a later search", golden).unwrap();
    assert_eq!(from_the_bound(&resumed), from_the_bound(&unbroken));
}

#[test]
fn weights_are_refused_outside_the_heavy_metric() {
    let mut bytes = Checkpoint::decode(include_bytes!("version-1.checkpoint")).unwrap().encode();
    bytes.truncate(bytes.len() - 4);
    bytes.extend([&[0][..], &1u64.to_le_bytes(), &7u32.to_le_bytes()].concat());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    assert_eq!(Checkpoint::decode(&bytes), Err("it is malformed"));
}
