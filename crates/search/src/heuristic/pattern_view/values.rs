//! The values of a board's zero-aware entries: from the tables' anchors where those are known, and
//! otherwise by descents, which then make them known.

use super::descent::Descent;
use super::{Entry, PatternView};
use crate::Result;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_table::{Anchors, Approach, Place};

/// The way from an entry to an anchor, as far as it has come.
struct Way<'a> {
    anchors: &'a Anchors,
    /// The cohort stands for the mask, and only the order of the place is kept up to date.
    cohort: usize,
    place: Place,
    entry: Entry<'a>,
}

/// A table's anchors, and the order of one of them.
type Anchor<'a> = (&'a Anchors, usize);

/// A move on the way of the pattern with this number, and the entries before and after it.
type Step<'a> = (usize, [Entry<'a>; 2]);

/// The value of each pattern at its place, with the blank on this cell of the user's board.
pub(crate) fn values_at(places: &[(&PatternView, Place)], blank: usize) -> Result<Vec<u32>> {
    let (anchors, steps) = with_best_instructions(
        #[inline(always)]
        || ways_to_anchors(places, blank),
    );
    let mut values =
        Vec::from_iter(anchors.iter().map(|it| it.and_then(|(all, order)| all.value(order))));
    for &(number, [before, _]) in steps.iter().rev() {
        values[number] = values[number].map(|after| before.value(after));
    }
    let unknown = Vec::from_iter((0..places.len()).filter(|&number| values[number].is_none()));
    let mut values = Vec::from_iter(values.into_iter().map(Option::unwrap_or_default));
    if unknown.is_empty() {
        return Ok(values);
    }
    let descents =
        unknown.iter().map(|&number| Descent::new(places[number].0, places[number].1, blank));
    for (&number, value) in unknown.iter().zip(Descent::finish(descents.collect())?) {
        values[number] = value;
        if let Some((anchors, order)) = anchors[number] {
            let onward = steps.iter().filter(|step| step.0 == number);
            anchors
                .remember(order, onward.fold(value, |before, (_, [_, after])| after.value(before)));
        }
    }
    Ok(values)
}

/// The anchor that each pattern comes to, once its table has anchors. Then all the steps, whose
/// entries it starts to load. Each step waits for the last one's loads, so the patterns take turns.
#[inline(always)]
fn ways_to_anchors<'a>(
    places: &[(&'a PatternView, Place)],
    blank: usize,
) -> (Vec<Option<Anchor<'a>>>, Vec<Step<'a>>) {
    let mut ways = Vec::from_iter(places.iter().map(|&(pattern, place)| {
        let cohort = pattern.index.cohorts().number(place.mask, pattern.turn(blank));
        Some(Way {
            anchors: pattern.table.anchors()?,
            cohort,
            place,
            entry: pattern.entry_in_cohort(place, cohort),
        })
    }));
    let (mut steps, mut before) = (Vec::with_capacity(24 * places.len()), None);
    while before.replace(steps.len()) != Some(steps.len()) {
        for (number, (way, (pattern, _))) in ways.iter_mut().zip(places).enumerate() {
            let Some(way) = way else { continue };
            let Some(Approach { cohort, slots }) = way.anchors.next_move(way.cohort) else {
                continue;
            };
            prefetch(way.entry.byte);
            (way.cohort, way.place) = (
                cohort as usize,
                pattern.index.reorder(way.place, slots[0].into(), slots[1].into()),
            );
            let after = pattern.entry_in_cohort(way.place, way.cohort);
            steps.push((number, [std::mem::replace(&mut way.entry, after), after]));
        }
    }
    let anchor = |(way, (pattern, _)): (Option<Way<'a>>, &(&PatternView, Place))| {
        let Way { anchors, cohort, place, .. } = way?;
        (cohort == anchors.home).then(|| (anchors, pattern.index.order_number(place)))
    };
    (ways.into_iter().zip(places).map(anchor).collect(), steps)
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
                let anchor = ways_to_anchors(&[(&view, place)], blank).0[0];
                known += usize::from(anchor.is_some_and(|(all, order)| all.value(order).is_some()));
                assert_eq!(
                    values_at(&[(&view, place)], blank),
                    Descent::finish(vec![Descent::new(&view, place, blank)])
                );
            }
            assert!(known > 1000, "only {known} values on {size} came from anchors");
        }
    }
}
