//! What `auto` stands for, on each shape of board and for each goal cell of the blank.
//!
//! The board is first turned so that it is no taller than wide and the blank's goal is as near
//! the top left corner as can be. Goals that are turns of each other then share their tables.

mod other_metrics;
pub(super) mod partial;

use super::Pool;
use super::resolve::Resolver;
use super::spec::{Base, PINWHEEL, PUBLISHED, TwoWay, masks};
use super::term::Term;
use crate::Result;
use crate::error::refuse;
use tilepdb_puzzle::{Board, Metric, Size, Symmetry, is_line};
use tilepdb_table::MAX_CELLS;
use tilepdb_table::grid::{cells_of, mask_of};

/// A partition of 5x5 with two 7-tile tables, for the blank's goal on cell 0.
const SEVENS: &str = "1,2,5-7,10,11/3,4,8,9,13,14/12,17-19,22-24/15,16,20,21";

/// The portfolio that plain `auto` stands for, on the sizes where one is faster.
///
/// On 4x5 one partition needs 3.7 times the nodes of two, and searching from both ends saves a third of those. A third partition
/// with an 8-tile table would save another third, but takes 1.7 GB. Nor is 4x5 adaptive: its median board takes less time
/// than a choice of tables, and under a tenth of all nodes are in the last iteration, which is all that beams can save.
///
/// On 5x5 the long iterations of `two-way` take 0.75 of the time of `6-6-6-6`, and those of `two-way-large` 0.62. The maximum
/// of `6-6-6-6` and another partition saves nodes but no time.
pub(super) fn portfolio(size: Size) -> Option<TwoWay> {
    match (size.rows(), size.columns()) {
        (5, 5) => Some(TwoWay::Adaptive(Pool::Small)),
        (4, 5) | (5, 4) => Some(TwoWay::Small),
        _ => None,
    }
}

/// The candidates of a portfolio, for a goal with the blank on this cell.
pub(super) fn candidates(two_way: TwoWay, size: Size, blank: usize) -> Result<Vec<Vec<Term>>> {
    let (fits, sizes) = match two_way {
        TwoWay::Small => (portfolio(size).is_some(), "4x5, 5x4 and 5x5"),
        _ => ((size.rows(), size.columns()) == (5, 5), "5x5"),
    };
    if !fits {
        return refuse(format!("{} is for {sizes} boards, not {size}; use auto", two_way.name()));
    }
    let term = |patterns| Term::zero_aware(patterns, true);
    let mut candidates = vec![partitions(size, blank).into_iter().map(term).collect()];
    if two_way == TwoWay::Large
        && let Some(turn) = Symmetry::of(size).find(|turn| turn.cell(size, 0) == blank)
    {
        candidates.push(vec![term(masks(SEVENS).map(|cells| turn.mask(size, cells)).collect())]);
    }
    Ok(candidates)
}

/// The terms whose maximum is `auto`, when it searches one way.
pub(super) fn choose(resolver: Resolver) -> Vec<Base> {
    match resolver.goal_test.is_one_board() {
        true => for_one_board(resolver.goal, resolver.costs.metric()),
        false => partial::choose(resolver),
    }
}

fn for_one_board(goal: &Board, metric: Metric) -> Vec<Base> {
    let size = goal.size();
    if is_line(size) {
        // In a line each tile is at most one step from home, so this is exact.
        return vec![Base::Named("manhattan")];
    }
    match metric {
        Metric::MultiTile => return other_metrics::multi_tile(goal),
        Metric::Heavy => return other_metrics::heavy(goal),
        _ => {}
    }
    if size.cells() > MAX_CELLS {
        return vec![Base::Named("linear-conflict")];
    }
    if let Some(published) = PUBLISHED.iter().find(|published| published.turned(goal).is_ok()) {
        return vec![Base::Published(published)];
    }
    let tiles = |patterns: Vec<u64>| Base::Tiles(by_tile(&patterns, goal));
    // On the largest boards the tables hold so few tiles that linear conflict is often higher.
    let conflict = (size.cells() > 32).then_some(Base::Named("linear-conflict"));
    partitions(size, goal.blank()).into_iter().map(tiles).chain(conflict).collect()
}

/// The numbers of the tiles of some sets of goal cells.
fn by_tile(sets: &[u64], goal: &Board) -> Vec<Vec<u32>> {
    sets.iter().map(|&set| cells_of(set).map(|cell| goal.tiles()[cell]).collect()).collect()
}

/// One or two partitions, by goal cell. Where there is one, its mirror image may serve as well.
pub(super) fn partitions(size: Size, blank: usize) -> Vec<Vec<u64>> {
    tilings(size, blank, size.cells().div_ceil(largest_pattern(size)))
}

/// The same with so many blocks. That of the blank may be empty.
fn tilings(size: Size, blank: usize, blocks: usize) -> Vec<Vec<u64>> {
    let upright = |turn: &Symmetry| (turn.size(size).rows(), turn.cell(size, blank));
    let Some(turn) = Symmetry::all().min_by_key(upright) else { return Vec::new() };
    let (turned, turned_blank) = (turn.size(size), turn.cell(size, blank));
    let mut tilings = match (turned.rows(), turned.columns()) {
        (5, 5) => pinwheels(turned_blank),
        _ => [false, true].map(|across| bands(turned, across, blocks)),
    }
    .map(|tiling| Vec::from_iter(tiling.into_iter().map(|block| block & !(1 << turned_blank))));
    tilings.iter_mut().for_each(|tiling| tiling.sort_unstable());
    let mirror = Symmetry::reflection_fixing(turned, turned_blank);
    let mirrored = |block: &u64| mirror.map_or(*block, |mirror| mirror.mask(turned, *block));
    let second_is_new =
        tilings[0] != tilings[1] && tilings[0].iter().any(|b| !tilings[1].contains(&mirrored(b)));
    let turn_back =
        |&block: &u64| mask_of((0..size.cells()).filter(|&c| block >> turn.cell(size, c) & 1 == 1));
    let kept = &tilings[..1 + usize::from(second_is_new)];
    kept.iter().map(|tiling| tiling.iter().map(turn_back).collect()).collect()
}

/// Four blocks of 2x3 round the centre of 5x5, wound each way. The blank's block takes the centre.
fn pinwheels(blank: usize) -> [Vec<u64>; 2] {
    // The published one has the blank on cell 0, so its first block gives the centre back for that.
    let blocks =
        Vec::from_iter(masks(PINWHEEL).map(|block| block ^ ((block >> 12 & 1) * (1 << 12 | 1))));
    let transposed = |&block: &u64| mask_of(cells_of(block).map(|cell| cell % 5 * 5 + cell / 5));
    let with_centre = |block: u64| block | (block >> blank & 1) << 12;
    [blocks.clone(), blocks.iter().map(transposed).collect()]
        .map(|blocks| blocks.into_iter().map(with_centre).collect())
}

/// The most tiles in a pattern whose table builds in a second or two.
fn largest_pattern(size: Size) -> usize {
    match size.cells() {
        ..=10 => size.cells(),
        11..=16 => 8,
        17..=21 => 7,
        22..=27 => 6,
        _ => 5,
    }
}

/// Compact blocks of nearly equal size, cut from a walk to and fro in bands two or three deep.
fn bands(size: Size, across: bool, blocks: usize) -> Vec<u64> {
    let (rows, columns) = (size.rows(), size.columns());
    let (depth, length) = if across { (columns, rows) } else { (rows, columns) };
    let mut walk = Vec::new();
    for band in 0..depth / 2 {
        let end = if band + 1 == depth / 2 { depth } else { 2 * band + 2 };
        for step in 0..length {
            let along = if band % 2 == 0 { step } else { length - 1 - step };
            let cell = |deep| if across { along * columns + deep } else { deep * columns + along };
            walk.extend((2 * band..end).map(cell));
        }
    }
    let edge = |block: usize| (block * size.cells()).div_ceil(blocks);
    (0..blocks).map(|block| mask_of(walk[edge(block)..edge(block + 1)].iter().copied())).collect()
}
