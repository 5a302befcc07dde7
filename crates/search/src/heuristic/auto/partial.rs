//! What `auto` stands for under a partial goal.
//!
//! The tiles that may end anywhere look alike, so the goal is that of a smaller puzzle. Where that puzzle fits one table,
//! the table is the heuristic. Otherwise it is the largest of the tables of two parts of the goal, and of the additive
//! tables of those tiles that must end on their own cells.

use super::super::Storage;
use super::super::resolve::Resolver;
use super::super::spec::{Base, Modifiers};
use super::other_metrics::in_order;
use super::{by_tile, for_one_board};
use std::cmp::Reverse;
use tilepdb_puzzle::{Metric, distance, is_line};
use tilepdb_table::MAX_CELLS;
use tilepdb_table::grid::{cells_of, mask_of};
use tilepdb_table::labelled::MAX_LABELLED_CELLS;

/// The largest tables to use.
#[derive(Clone, Copy)]
struct Limits {
    relabelled_entries: u64,
    two_bit_entries: u64,
    /// The pairs of a set of cells and a cell for the blank. With few tiles they decide the time of a build.
    two_bit_rows: u64,
}

/// These build in a few seconds, and admit the 4x4 fringe and the 5x5 row.
const QUICK: Limits = Limits {
    relabelled_entries: 10_000_000,
    two_bit_entries: 600_000_000,
    two_bit_rows: 2_000_000,
};
/// These build in a minute or a few, and admit the colours of the 4x4 rows, and its first two rows.
const LARGE: Limits =
    Limits { relabelled_entries: 600_000_000, two_bit_entries: 1 << 32, two_bit_rows: 16_000_000 };

/// The classes that a table must tell apart from the rest, those farthest from the blank's home first. The rest is the tiles
/// that may end anywhere, or else the largest class.
fn listed_classes(resolver: Resolver) -> Vec<u64> {
    let (size, blank) = (resolver.goal.size(), resolver.goal.blank());
    if is_line(size) || size.cells() > MAX_CELLS {
        return Vec::new();
    }
    let firsts = (0..size.cells()).filter(|&cell| resolver.goal_test.class(cell) == cell);
    let mut classes = Vec::from_iter(firsts.map(|cell| resolver.class_of(cell)));
    let largest = classes.iter().copied().max_by_key(|class| class.count_ones());
    classes.retain(|&class| {
        class >> blank & 1 == 0 && (resolver.goal_test.is_shared(blank) || Some(class) != largest)
    });
    classes.sort_by_key(|&class| {
        Reverse(cells_of(class).map(|cell| distance(size, cell, blank)).max())
    });
    classes
}

/// The table of some classes, if it is within the limits. A relabelled one is the smaller where tiles look alike.
fn table(resolver: Resolver, classes: &[u64], limits: Limits) -> Option<Base> {
    let (goal, has_alike) = (resolver.goal, classes.iter().any(|class| class.count_ones() > 1));
    let is_relabelled = resolver.costs.metric() == Metric::Heavy
        || has_alike && goal.size().cells() <= MAX_LABELLED_CELLS;
    let storage = if is_relabelled { Storage::Plain } else { Storage::TwoBit };
    let term = resolver.classes(classes.to_vec(), storage, Modifiers::NONE).ok()?;
    let (key, _) = term.views(goal.size(), goal.blank())[0];
    let fits = match storage {
        Storage::Plain => key.entries() <= limits.relabelled_entries,
        _ => {
            key.entries() <= limits.two_bit_entries
                && key.orders_and_rows().1 <= limits.two_bit_rows
        }
    };
    (fits && !classes.is_empty()).then(|| in_order(classes, goal, storage))
}

/// The first partition that the whole goal would have, with only those tiles and patterns that suit the partial one.
fn partition(resolver: Resolver) -> Option<Base> {
    let goal = resolver.goal;
    let patterns = match for_one_board(goal, resolver.costs.metric()).first()? {
        Base::Published(published) => published.turned(goal).ok()?,
        Base::Tiles(tiles) => resolver.cells_of_tiles(tiles).ok()?,
        _ => return None,
    };
    let fixed =
        |pattern| mask_of(cells_of(pattern).filter(|&cell| !resolver.goal_test.is_shared(cell)));
    let suits = |&pattern: &u64| pattern != 0 && resolver.objection_to(pattern).is_none();
    let patterns = Vec::from_iter(patterns.into_iter().map(fixed).filter(suits));
    (!patterns.is_empty()).then(|| Base::Tiles(by_tile(&patterns, goal)))
}

/// The terms that go with the table of the whole smaller puzzle. In the heavy metric that is not exact, since it charges a
/// class's lowest number for each of its tiles.
fn with_whole(resolver: Resolver, whole: Base) -> Vec<Base> {
    let additive = (resolver.costs.metric() == Metric::Heavy).then(|| partition(resolver));
    [whole].into_iter().chain(additive.flatten()).collect()
}

/// The terms whose maximum is `auto`.
pub fn choose(resolver: Resolver) -> Vec<Base> {
    let mut classes = listed_classes(resolver);
    if let Some(whole) = table(resolver, &classes, QUICK) {
        return with_whole(resolver, whole);
    }
    let parts = [(); 2].map(|()| {
        let part =
            (1..classes.len()).map_while(|count| table(resolver, &classes[..count], QUICK)).last();
        classes.reverse();
        part
    });
    parts
        .into_iter()
        .flatten()
        .chain(partition(resolver))
        .chain([Base::Named("manhattan")])
        .collect()
}

/// The same with the table of the whole smaller puzzle, if that takes too long to be built unasked, but can be.
pub fn larger(resolver: Resolver) -> Option<Vec<Base>> {
    let classes = listed_classes(resolver);
    let whole =
        table(resolver, &classes, LARGE).filter(|_| table(resolver, &classes, QUICK).is_none())?;
    Some(with_whole(resolver, whole))
}
