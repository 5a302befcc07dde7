//! The values of a board's zero-aware entries: from the tables' anchors where those are known, and
//! otherwise by descents, which then make them known.

use super::descent::Descent;
use super::{Entry, PatternView};
use crate::Result;
use std::ops::Range;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_table::{Anchors, Approach, Place};

/// The way from an entry to an anchor.
struct Way<'a> {
    anchors: &'a Anchors,
    /// The anchor's order.
    order: usize,
    /// Its entries, both ends included, in the list of all the ways.
    entries: Range<usize>,
}

/// The value of each pattern at its place, with the blank on this cell of the user's board.
pub(crate) fn values_at(places: &[(&PatternView, Place)], blank: usize) -> Result<Vec<u32>> {
    let (mut entries, mut ways) =
        (Vec::with_capacity(24 * places.len()), Vec::with_capacity(places.len()));
    with_best_instructions(
        #[inline(always)]
        || {
            for &(pattern, place) in places {
                ways.push(way_to_anchor(pattern, place, blank, &mut entries));
            }
        },
    );
    let (mut values, mut descents, mut unknown) = (vec![0; places.len()], Vec::new(), Vec::new());
    for (number, (way, &(pattern, place))) in ways.iter().zip(places).enumerate() {
        match way.as_ref().and_then(|way| Some((way, way.anchors.value(way.order)?))) {
            Some((way, anchor)) => {
                let back = entries[way.entries.clone()].iter().rev().skip(1);
                values[number] = back.fold(anchor, |value, entry| entry.value(value));
            }
            None => {
                descents.push(Descent::new(pattern, place, blank));
                unknown.push(number);
            }
        }
    }
    if descents.is_empty() {
        return Ok(values);
    }
    for (number, value) in unknown.into_iter().zip(Descent::finish(descents)?) {
        values[number] = value;
        if let Some(way) = &ways[number] {
            let onward = entries[way.entries.clone()].iter().skip(1);
            way.anchors.remember(way.order, onward.fold(value, |value, entry| entry.value(value)));
        }
    }
    Ok(values)
}

/// Lists the entries on the way, and starts to load them. `None` while the table has no anchors.
#[inline(always)]
fn way_to_anchor<'a>(
    pattern: &'a PatternView,
    mut place: Place,
    blank: usize,
    entries: &mut Vec<Entry<'a>>,
) -> Option<Way<'a>> {
    let (anchors, index, first) = (pattern.table.anchors()?, &*pattern.index, entries.len());
    let mut cohort = index.cohorts().number(place.mask, pattern.turn(blank));
    loop {
        let entry = pattern.entry_in_cohort(place, cohort);
        prefetch(entry.byte);
        entries.push(entry);
        let Some(Approach { cohort: nearer, slots }) = anchors.next_move(cohort) else { break };
        // From here on the cohort stands for the mask, and only the order is kept up to date.
        (place, cohort) = (index.reorder(place, slots[0].into(), slots[1].into()), nearer as usize);
    }
    (cohort == anchors.home).then(|| Way {
        anchors,
        order: index.order_number(place),
        entries: first..entries.len(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heuristic::TableSet;
    use std::sync::Arc;
    use tilepdb_builder::{BuildControl, build_table};
    use tilepdb_puzzle::random::Rng;
    use tilepdb_puzzle::{Goal, Problem};
    use tilepdb_table::{Kind, TableKey};

    #[test]
    fn the_anchors_give_the_values_that_descents_do() {
        for (size, pattern) in
            [("4x4", 0b1110_0110_0000), ("3x3", 0b1_1111_1110), ("2x5", 0b11_0001_1110)]
        {
            let goal = Goal::First.board(size.parse().unwrap()).unwrap();
            let (key, _) = TableKey::new(goal.size(), 0, pattern, Kind::ZeroAware).unwrap();
            let table = Arc::new(build_table(&key, BuildControl::default()).unwrap());
            let view = TableSet::from_iter([table])
                .view(goal.size(), 0, pattern, Kind::ZeroAware)
                .unwrap();
            let (mut rng, mut known) = (Rng::new(6, 0), 0);
            for _ in 0..10_000 {
                let problem = Problem::new(&rng.uniform(&goal), &goal).unwrap();
                let (place, blank) = (view.place(problem.homes()), problem.blank());
                let way = way_to_anchor(&view, place, blank, &mut Vec::new());
                known += usize::from(way.is_some_and(|way| way.anchors.value(way.order).is_some()));
                assert_eq!(
                    values_at(&[(&view, place)], blank),
                    Descent::finish(vec![Descent::new(&view, place, blank)])
                );
            }
            assert!(known > 1000, "only {known} values on {size} came from anchors");
        }
    }
}
