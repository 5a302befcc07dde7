//! Heuristic strings, and what `auto` picks.

use crate::common::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashSet;
use tilepdb_builder::cost;
use tilepdb_puzzle::{Board, Goal, Size};
use tilepdb_search::heuristic::{Plan, Spec, Term};

fn refusal(heuristic: &str, goal: &Board) -> String {
    heuristic.parse::<Spec>().and_then(|spec| Plan::new(&spec, goal)).unwrap_err().to_string()
}

#[test]
fn names_come_back_in_one_spelling() {
    let goal = goal("4x4", Goal::Last);
    for (given, name) in [
        ("auto", "7-8"),
        (" 7-8:Dual:CLASSIC ", "7-8:classic:dual"),
        ("auto:no-reflect", "7-8:no-reflect"),
        ("tiles=3,1,2,7/9-10", "tiles=1-3,7/9,10"),
        ("max(6-6-3, max(tiles=1,2,manhattan) 6-6-3)", "max(6-6-3 tiles=1,2 manhattan)"),
        ("max(none)", "none"),
    ] {
        assert_eq!(plan(given, &goal).name(), name);
        assert_eq!(plan(name, &goal), plan(given, &goal));
    }
}

#[test]
fn a_bad_name_is_refused_with_its_cause() {
    let goal = goal("4x4", Goal::Last);
    for (given, cause) in [
        ("tiles=1-7/7-15", "tile 7 is in pattern 1 and pattern 2"),
        ("tiles=1,1", "tile 1 is twice in pattern 1"),
        ("tiles=1-16", "a 4x4 board has no tile 16"),
        ("tiles=1-4000000000", "no tile 4000000000"),
        ("tiles=0-3", "tile 0 is the blank"),
        ("tiles=5-3", "runs backwards"),
        ("tiles=1//2", "number is missing"),
        ("manhatan", "unknown name \"manhatan\""),
        ("manhattan:classic", "takes no modifier"),
        ("7-8:dual", "dual look-ups need :classic"),
        ("7-8:fast", "unknown modifier \"fast\""),
        ("7-8 manhattan", "write max(A B)"),
        ("max(7-8", "not closed"),
        ("max()", "names nothing"),
        ("6-6-6-6", "is for 5x5 boards, not 4x4"),
        ("two-way", "not 4x4"),
        ("max(two-way none)", "stands alone"),
    ] {
        assert!(refusal(given, &goal).contains(cause), "{given}: {}", refusal(given, &goal));
    }
    assert!(refusal("7-8", &crate::common::goal("4x4", Goal::Snail)).contains("corner; use auto"));
}

#[test]
fn goals_with_the_blank_in_a_corner_share_their_tables() {
    for size in ["3x3", "2x6", "3x4", "4x4", "4x5", "5x5", "6x6"] {
        let keys = |named| {
            HashSet::<_>::from_iter(plan("auto", &goal(size, named)).tables().iter().map(|t| t.key))
        };
        assert_eq!(keys(Goal::First), keys(Goal::Last), "{size}");
    }
}

#[test]
fn auto_covers_every_tile_of_every_shape_with_quick_tables() {
    let shapes = (2..=18).flat_map(|rows| (2..=36 / rows).map(move |columns| (rows, columns)));
    for size in shapes.map(|(rows, columns)| Size::new(rows, columns).unwrap()) {
        for blank in 0..size.cells() {
            let mut tiles = Vec::from_iter(0..size.cells() as u32);
            tiles.swap(0, blank);
            let goal = Board::new(size, tiles).unwrap();
            let auto = plan("auto", &goal);
            let has_conflict = auto.name().contains("linear-conflict");
            assert_eq!(has_conflict, size.cells() > 32, "{size}");
            assert!(auto.terms().len() > usize::from(has_conflict), "{size} has no tables");
            for term in auto.terms() {
                let Term::Partition(partition) = term else { continue };
                let covered = partition.patterns.iter().sum::<u64>() + (1 << blank);
                assert_eq!(covered, (1 << size.cells()) - 1, "{size}, blank {blank}");
            }
            let costs = Vec::from_iter(auto.subjects().into_iter().map(cost));
            assert!(costs.iter().all(|cost| cost.quick), "{size}, blank {blank}");
            assert!(
                costs.iter().map(|cost| cost.file_bytes).sum::<u64>() < 1_000_000_000,
                "{size}"
            );
            assert_eq!(plan(auto.name(), &goal), auto);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_heuristic_has_a_name_that_means_the_same(terms in prop::collection::vec(term(), 1..4)) {
        let goal = goal("3x4", Goal::Snail);
        let first = plan(&format!("max({})", terms.join(" ")), &goal);
        prop_assert_eq!(plan(first.name(), &goal), first);
    }

    #[test]
    fn any_other_string_is_refused_by_name(
        text in r"(max\()?((tiles=([1-9](-[1-9])?[,/]){0,3}[1-9]|auto|none|é)(:classic|:dual|:)?[ ,)]?){1,3}"
    ) {
        let goal = goal("3x4", Goal::Snail);
        match text.parse::<Spec>() {
            Ok(spec) => prop_assert_eq!(plan(Plan::new(&spec, &goal).unwrap().name(), &goal), plan(&text, &goal)),
            Err(error) => prop_assert!(error.to_string().contains(&text)),
        }
    }
}

/// A term that suits 3x4.
fn term() -> impl Strategy<Value = String> {
    let tiles = Just(Vec::from_iter((1..12).map(|tile| tile.to_string()))).prop_shuffle();
    let modifiers = "(:no-reflect)?(:classic(:dual)?)?";
    let partition =
        (tiles, 1..12usize, 1..7usize, modifiers).prop_map(|(tiles, count, size, modifiers)| {
            let patterns = Vec::from_iter(tiles[..count].chunks(size).map(|it| it.join(",")));
            format!("tiles={}{modifiers}", patterns.join("/"))
        });
    prop_oneof![3 => partition, 1 => "none|manhattan|linear-conflict|auto(:classic)?"]
}
