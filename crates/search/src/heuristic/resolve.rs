//! One term of a heuristic's name, resolved for a goal or refused. Invariant: a term that it gives is admissible for that goal.

use super::spec::{Base, Modifiers};
use super::term::{Classes, Partition, Storage, Term};
use crate::Result;
use crate::error::refuse;
use tilepdb_puzzle::{Board, Costs, GoalTest, Metric, Symmetry};
use tilepdb_table::grid::{Grid, cells_of, mask_of};
use tilepdb_table::labelled::{LabelKind, MAX_LABELLED_CELLS};
use tilepdb_table::{Kind, MAX_CELLS};

/// The heuristics without tables that have a form for partial goals.
const FOR_PARTIAL_GOALS: [&str; 3] = ["none", "misplaced", "manhattan"];
/// A label has four bits, and 0 is the blank's.
const MOST_CLASSES: usize = 15;

/// What a heuristic is resolved for.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    pub goal: &'a Board,
    pub costs: &'a Costs,
    pub goal_test: &'a GoalTest,
}

impl Resolver<'_> {
    /// The term and its full name.
    pub fn term(self, base: &Base, modifiers: Modifiers) -> Result<(String, Term)> {
        let (goal, metric, is_partial) =
            (self.goal, self.costs.metric(), !self.goal_test.is_one_board());
        let needs_one_board =
            |name: &str| refuse(format!("{name} is for a goal that is one board; use auto"));
        match base {
            Base::Named(name) if is_partial && !FOR_PARTIAL_GOALS.contains(name) => {
                needs_one_board(name)
            }
            Base::Named(name) if modifiers == Modifiers::NONE => {
                Ok(((*name).to_owned(), Term::Named(name)))
            }
            Base::Auto | Base::OneWayAuto | Base::Named(_) => {
                refuse(format!("auto uses no tables on {}, so it takes no modifier", goal.size()))
            }
            Base::TwoWay(two_way) if is_partial => needs_one_board(two_way.name()),
            Base::TwoWay(two_way) if metric != Metric::SingleTile => refuse(format!(
                "the tables of {} count single-tile moves; use auto",
                two_way.name()
            )),
            Base::TwoWay(two_way) => {
                refuse(format!("{} stands alone, with no modifier and outside max", two_way.name()))
            }
            &Base::Classes(ref tiles, storage) => {
                let classes = self.cells_of_tiles(tiles)?;
                let name = format!(
                    "classes={}{}{modifiers}",
                    sets_name(&classes, goal),
                    storage.modifier()
                );
                Ok((name, Term::Classes(self.classes(classes, storage, modifiers)?)))
            }
            Base::Published(published) => {
                self.partition(published.name, published.turned(goal)?, modifiers)
            }
            Base::Tiles(tiles) => {
                let patterns = self.cells_of_tiles(tiles)?;
                self.partition(&partition_name(&patterns, goal), patterns, modifiers)
            }
        }
    }

    /// The cells of the class of a cell, on a board that has tables.
    pub fn class_of(self, cell: usize) -> u64 {
        let class = self.goal_test.class(cell);
        mask_of((0..self.goal.size().cells()).filter(|&other| self.goal_test.class(other) == class))
    }

    /// Whether the mirror that keeps the blank's home, if there is one, takes each class to a class.
    fn may_reflect(self) -> bool {
        let size = self.goal.size();
        Symmetry::reflection_fixing(size, self.goal.blank()).is_none_or(|mirror| {
            (0..size.cells()).all(|cell| {
                mirror.mask(size, self.class_of(cell)) == self.class_of(mirror.cell(size, cell))
            })
        })
    }

    /// Why the additive table of a pattern would overestimate under the partial goal, if it would.
    pub fn objection_to(self, pattern: u64) -> Option<String> {
        let (goal, blank) = (self.goal, self.goal.blank());
        if let Some(cell) = cells_of(pattern).find(|&cell| self.goal_test.is_shared(cell)) {
            return Some(format!("tile {} need not end on its own cell", goal.tiles()[cell]));
        }
        let is_divided = self.class_of(blank) & !Grid::new(goal.size()).region(pattern, blank) != 0;
        is_divided.then(|| {
            format!("the blank may end on either side of the tiles {}", sets_name(&[pattern], goal))
        })
    }

    fn partition(
        self,
        name: &str,
        patterns: Vec<u64>,
        modifiers: Modifiers,
    ) -> Result<(String, Term)> {
        let Modifiers { kind, reflect, dual } = modifiers;
        if let Some(cause) = patterns.iter().find_map(|&pattern| self.objection_to(pattern)) {
            return refuse(format!("{name} would overestimate, since {cause}; use auto"));
        }
        if !self.goal_test.is_one_board() && (dual || kind == Kind::Residual) {
            return refuse(":dual and :residual are for a goal that is one board");
        }
        let partition = Partition { patterns, kind, reflect: reflect && self.may_reflect(), dual };
        let term = match self.costs.metric() {
            Metric::MultiTile => {
                return refuse(format!(
                    "{name} adds the values of its patterns, and one multi-tile move can shift tiles of \
                     several; use auto or classes="
                ));
            }
            Metric::Heavy if kind != Kind::ZeroAware => {
                let modifier = kind.modifier();
                return refuse(format!(
                    "the heavy metric has only zero-aware pattern tables; leave out {modifier}"
                ));
            }
            Metric::Heavy => self
                .check_cells("heavy pattern", MAX_LABELLED_CELLS)
                .map(|()| Term::Heavy(partition))?,
            _ => self
                .check_cells(kind.name(), kind.max_cells())
                .map(|()| Term::Partition(partition))?,
        };
        Ok((format!("{name}{modifiers}"), term))
    }

    fn check_cells(self, kind: &str, most: usize) -> Result<()> {
        let (size, cells) = (self.goal.size(), self.goal.size().cells());
        if cells <= most {
            Ok(())
        } else {
            refuse(format!("{kind} tables stop at {most} cells, and {size} has {cells}; use auto"))
        }
    }

    /// The term of some classes. The tiles in none of them are one more.
    pub fn classes(
        self,
        mut classes: Vec<u64>,
        storage: Storage,
        modifiers: Modifiers,
    ) -> Result<Classes> {
        let (size, blank, metric) = (self.goal.size(), self.goal.blank(), self.costs.metric());
        self.check_cells(storage.kind(metric).name(), storage.kind(metric).max_cells())?;
        let rest = classes.iter().fold(mask_of(0..size.cells()) ^ 1 << blank, |rest, it| rest ^ it);
        classes.extend((rest != 0).then_some(rest));
        let (is_compressed, free) =
            (storage == Storage::Compressed, self.class_of(blank) ^ 1 << blank);
        if is_compressed
            && ((size.rows(), size.columns(), metric) != (4, 4, Metric::MultiTile)
                || !self.goal_test.is_one_board())
        {
            return refuse("compressed tables are for whole 4x4 boards in the multi-tile metric");
        }
        if storage == Storage::TwoBit
            && (metric == Metric::Heavy || !(2..=MOST_CLASSES).contains(&classes.len()))
        {
            return refuse(format!(
                "two-bit tables have from 2 to {MOST_CLASSES} classes, and moves that all cost 1"
            ));
        }
        if modifiers.kind != Kind::ZeroAware || is_compressed && !modifiers.reflect {
            return refuse(format!("auto uses classes here, so it does not take {modifiers}"));
        }
        classes
            .iter_mut()
            .filter(|class| **class & free != 0)
            .for_each(|class| *class |= 1 << blank);
        for class in &classes {
            if let Some(cell) = cells_of(*class).find(|&cell| self.class_of(cell) & !class != 0) {
                let tiles = sets_name(&[self.class_of(cell) & !(1 << blank)], self.goal);
                return refuse(format!(
                    "the tiles {tiles} may end on each other's cells, so one class must hold them all"
                ));
            }
        }
        Ok(Classes {
            classes,
            costs: self.costs.clone(),
            storage,
            reflect: modifiers.reflect && self.may_reflect(),
        })
    }

    pub fn cells_of_tiles(self, patterns: &[Vec<u32>]) -> Result<Vec<u64>> {
        let (goal, size, cells) = (self.goal, self.goal.size(), self.goal.size().cells());
        self.check_cells("all", MAX_CELLS)?;
        if let Some(tile) = patterns.iter().flatten().find(|&&tile| tile as usize >= cells) {
            return refuse(format!(
                "a {size} board has no tile {tile}: its tiles are 1 to {}",
                cells - 1
            ));
        }
        let homes =
            |tiles: &Vec<u32>| mask_of((0..cells).filter(|&c| tiles.contains(&goal.tiles()[c])));
        Ok(patterns.iter().map(homes).collect())
    }
}

/// The `tiles=` string of patterns given by goal cell.
pub fn partition_name(patterns: &[u64], goal: &Board) -> String {
    format!("tiles={}", sets_name(patterns, goal))
}

/// A heuristic that has one labelled table, whose pattern or classes are these sets of goal cells.
pub fn labelled_name(kind: LabelKind, sets: &[u64], goal: &Board) -> String {
    match kind {
        LabelKind::Weighted => partition_name(sets, goal) + ":no-reflect",
        LabelKind::Compressed => format!("classes={}:compressed", sets_name(sets, goal)),
        LabelKind::TwoBit(_) => format!("classes={}:two-bit:no-reflect", sets_name(sets, goal)),
        LabelKind::Relabelled(_) => format!("classes={}:no-reflect", sets_name(sets, goal)),
    }
}

fn sets_name(patterns: &[u64], goal: &Board) -> String {
    let pattern_name = |&pattern: &u64| {
        let mut tiles = Vec::from_iter(cells_of(pattern).map(|cell| goal.tiles()[cell]));
        tiles.sort_unstable();
        let runs = tiles.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => Vec::from_iter(run.iter().map(u32::to_string)).join(","),
        });
        Vec::from_iter(runs).join(",")
    };
    Vec::from_iter(patterns.iter().map(pattern_name)).join("/")
}
