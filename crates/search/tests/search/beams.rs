//! A beam on its own, and the anytime search.

use crate::common::*;
use std::sync::atomic::{AtomicU32, Ordering};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Goal, Problem};
use tilepdb_search::suboptimal::complete;
use tilepdb_search::{Checkpoint, Search, Solution, Stop};

fn anytime(searcher: &Searcher, problem: &Problem, control: &Caller) -> Solution {
    let outcome = searcher.solve(Search::Anytime, problem, control).unwrap();
    assert!(problem.is_solved_by(outcome.moves.as_ref().unwrap()));
    outcome
}

fn length(outcome: &Solution) -> u32 {
    outcome.moves.as_ref().unwrap().len() as u32
}

fn uniform(size: &str) -> (Searcher, Problem) {
    let goal = goal(size, Goal::Last);
    (searcher("linear-conflict", &goal), problem(&Rng::new(2, 0).uniform(&goal), &goal))
}

#[test]
fn a_beam_of_any_width_solves_the_board_and_one_that_drops_nothing_is_optimal() {
    for (goal, states) in SPACES.iter() {
        for name in ["manhattan", "tiles=1-4/5-7"] {
            let searcher = searcher(name, goal);
            for State { problem, distance, .. } in sample(states, 6, 1).chain(&states[..2]) {
                let lengths = [1, 10, 200_000].map(|width| {
                    let beam = searcher.solve(Search::Beam(width), problem, &Caller::default());
                    let outcome = beam.unwrap();
                    assert!(problem.is_solved_by(outcome.moves.as_ref().unwrap()));
                    assert!(outcome.lower_bound.unwrap() <= *distance);
                    length(&outcome)
                });
                assert_eq!(lengths[2], *distance, "{name}: {problem:?}");
            }
        }
    }
}

#[test]
fn a_beam_that_would_pass_the_memory_limit_is_not_begun() {
    let control = memory(1 << 20);
    let outcome = WEAK.solve(Search::Beam(1_000_000), &HARD[0].0, &control).unwrap();
    assert_eq!((outcome.stop, outcome.generated), (Some(Stop::Memory), 1));
}

#[test]
fn the_bounds_close_in_on_the_optimal_length() {
    for (problem, whole) in HARD.iter() {
        let mut gap = 0..u32::MAX;
        for limit in [1, 100_000, 400_000, 1_000_000] {
            let outcome = anytime(&WEAK, problem, &nodes(limit));
            assert!(gap.start <= outcome.lower_bound.unwrap() && length(&outcome) <= gap.end);
            gap = outcome.lower_bound.unwrap()..length(&outcome);
            assert!(
                gap.start <= whole.lower_bound.unwrap() && whole.lower_bound.unwrap() <= gap.end
            );
        }
        assert!(gap.end <= whole.lower_bound.unwrap() + 4, "{gap:?}");
        let unlimited = anytime(&WEAK, problem, &Caller::default());
        assert_optimal(&unlimited, problem, whole.lower_bound.unwrap(), "anytime");
    }
}

#[test]
fn a_node_limit_gives_one_anytime_result_on_any_threads() {
    for (searcher, problem) in ["5x5", "7x7", "3x12", "13x13"].map(uniform) {
        let alone = anytime(&searcher, &problem, &nodes(3_000_000));
        assert_eq!(alone.generated, 3_000_000);
        let control = Caller { helpers: 2, ..nodes(3_000_000) };
        assert_eq!(anytime(&searcher, &problem, &control), alone);
        assert!(length(&alone) < complete(&problem, &[]).unwrap().len() as u32 * 3 / 4);
    }
}

#[test]
fn beams_end_and_gain_on_large_boards() {
    for size in ["14x14", "3x20", "20x9"] {
        let (searcher, problem) = uniform(size);
        let constructed = complete(&problem, &[]).unwrap().len() as u32;
        let beam = searcher
            .solve(Search::Beam(30), &problem, &Caller { name: Some("auto"), ..Caller::default() })
            .unwrap();
        assert!(problem.is_solved_by(beam.moves.as_ref().unwrap()));
        for outcome in [beam, anytime(&searcher, &problem, &nodes(3_000_000))] {
            assert!(
                length(&outcome) < constructed * 3 / 4,
                "{size}: {} of {constructed}",
                length(&outcome)
            );
        }
    }
}

#[test]
fn an_anytime_search_keeps_to_a_memory_limit_by_narrower_beams() {
    let ((searcher, problem), mut control) = (uniform("6x6"), nodes(3_000_000));
    let roomy = anytime(&searcher, &problem, &control);
    control.memory = Some(20_000);
    let cramped = anytime(&searcher, &problem, &control);
    assert!(cramped.stop == Some(Stop::Nodes) && length(&cramped) > length(&roomy));
}

#[test]
fn an_interrupted_anytime_search_goes_on_from_its_best_solution() {
    let (saved, (problem, whole), mut best) = (Saved::default(), &HARD[0], u32::MAX);
    // A beam starts again from its first level, so each run is given a little longer.
    for looks in (100..10_000).step_by(20) {
        let asked = AtomicU32::new(0);
        let cancel = || asked.fetch_add(1, Ordering::Relaxed) >= looks;
        let control =
            Caller { cancel: Some(&cancel), checkpoint: Some(&saved), ..Caller::default() };
        let outcome = anytime(&WEAK, problem, &control);
        assert!(length(&outcome) <= best);
        best = length(&outcome);
        if outcome.stop.is_none() {
            assert!(looks > 160, "it was hardly interrupted");
            return assert_optimal(&outcome, problem, whole.lower_bound.unwrap(), "resumed");
        }
    }
    panic!("it stays at {best} moves for {}", whole.lower_bound.unwrap());
}

/// Every release must go on opening this file.
#[test]
fn a_checkpoint_of_version_2_gives_its_solution_and_its_bound() {
    let (searcher, problem) = uniform("5x5");
    let golden = include_bytes!("version-2.checkpoint");
    assert_eq!(Checkpoint::decode(golden).unwrap().encode(), golden);
    let saved = Saved::new(Some(golden.to_vec()));
    let outcome = anytime(&searcher, &problem, &Caller { checkpoint: Some(&saved), ..nodes(1) });
    assert_eq!((outcome.lower_bound.unwrap(), length(&outcome)), (77, 95));
}
