//! A relabelled, two-bit, compressed or weighted table as a user sees it.

use crate::Solver;
use crate::solver::parse_heuristic;
use std::cmp::Reverse;
use tilepdb_puzzle::{Board, Goal, GoalTest, Metric, PartialGoal, Size, Symmetry};
use tilepdb_search::heuristic::{Plan, labelled_name};
use tilepdb_table::grid::{cells_of, mask_of};
use tilepdb_table::labelled::{LabelKey, LabelKind};

/// The classes or the pattern of a table, on the board of a goal.
#[derive(Clone, Debug)]
pub(super) struct Labelling {
    pub goal: Board,
    kind: LabelKind,
    /// The goal cells of each class, or of the one pattern. Those on which the blank may end are no class.
    sets: Vec<u64>,
    blank_ends: u64,
}

impl Labelling {
    /// A table as the solver's goal would use it. Failing that, as a usual goal would, or one that is made for it.
    pub fn of_key(key: &LabelKey, solver: &Solver, size: Option<Size>) -> Labelling {
        let (own, kind, blank_ends) = (key.size(), key.kind(), key.blank_ends());
        let class = |label| mask_of((0..own.cells()).filter(|&cell| key.label(cell) == label));
        let sets = match kind {
            LabelKind::Weighted => vec![key.pattern()],
            _ => (1..16).map(class).filter(|&set| set != 0 && set & blank_ends == 0).collect(),
        };
        let usual = [&solver.settings.goal, &Goal::Last, &Goal::First, &Goal::Snail]
            .into_iter()
            .find_map(|goal| {
                let fits = Symmetry::all().filter_map(|turn| {
                    let sets = sets.iter().map(|&set| turn.mask(own, set)).collect();
                    let goal = goal
                        .board(turn.size(own))
                        .ok()
                        .filter(|it| it.blank() == turn.cell(own, key.blank()))?;
                    let turned =
                        Labelling { goal, kind, sets, blank_ends: turn.mask(own, blank_ends) };
                    let spec = parse_heuristic(&turned.heuristic()).ok()?;
                    let plan =
                        Plan::partial(&spec, &turned.goal, kind.metric(), &turned.goal_test())
                            .ok()?;
                    plan.labelled_tables().contains(key).then_some(turned)
                });
                fits.min_by_key(|fit| {
                    let is_other_part =
                        GoalTest::new(&solver.partial, &fit.goal) != Ok(fit.goal_test());
                    (
                        Some(fit.goal.size()) != size,
                        is_other_part,
                        fit.goal.size().rows(),
                        fit.tiles(),
                    )
                })
            });
        usual.unwrap_or_else(|| Labelling { goal: goal_for(key), kind, sets, blank_ends })
    }

    /// The numbers of the tiles of each set, lowest first.
    pub fn tiles(&self) -> Vec<Vec<u32>> {
        let tiles = |&set: &u64| cells_of(set).map(|cell| self.goal.tiles()[cell]).collect();
        let mut all: Vec<Vec<u32>> = self.sets.iter().map(tiles).collect();
        all.iter_mut().for_each(|tiles| tiles.sort_unstable());
        all.sort_unstable();
        all
    }

    /// A heuristic that has this table, under its [partial goal](Labelling::partial).
    pub fn heuristic(&self) -> String {
        labelled_name(self.kind, &self.sets, &self.goal)
    }

    /// The partial goal that lets the blank end where this table does.
    pub fn partial(&self) -> PartialGoal {
        self.goal_test().partial_goal(&self.goal)
    }

    fn goal_test(&self) -> GoalTest {
        let label = |cell: u32| if self.blank_ends >> cell & 1 == 1 { u32::MAX } else { cell };
        GoalTest::of_classes(&Vec::from_iter((0..self.goal.size().cells() as u32).map(label)))
    }
}

/// A goal in the key's frame. In the heavy metric, each label is the lowest tile number of its class.
fn goal_for(key: &LabelKey) -> Board {
    let (count, counts) = (key.size().cells(), key.counts());
    let mut cells = Vec::from_iter((0..count).filter(|&cell| cell != key.blank()));
    let mut tiles = vec![0; count];
    let mut unused = Vec::from_iter(1..count);
    if key.kind().metric() == Metric::Heavy {
        for label in unused.extract_if(.., |&mut label| counts.get(label) > Some(&0)) {
            let first = cells.iter().position(|&cell| key.label(cell) == label);
            first.into_iter().for_each(|place| tiles[cells.remove(place)] = label as u32);
        }
        cells.sort_by_key(|&cell| Reverse(key.label(cell)));
        unused.reverse();
    }
    cells.into_iter().zip(unused).for_each(|(cell, tile)| tiles[cell] = tile as u32);
    Board::new(key.size(), tiles).expect("each tile is there once")
}
