//! A heuristic resolved for one goal: its terms by goal cell, its tables, and its full name.

use super::spec::{Base, Modifiers, Spec, TwoWay};
use super::term::{Classes, Partition, Term, weighted_key};
use super::{Pool, auto};
use crate::Result;
use crate::error::refuse;
use tilepdb_puzzle::{Board, Costs, GoalTest, Metric, Size};
use tilepdb_table::grid::{cells_of, mask_of};
use tilepdb_table::labelled::{LabelKey, LabelKind, MAX_LABELLED_CELLS};
use tilepdb_table::{Kind, MAX_CELLS, Subject, TableKey};

/// A table that a heuristic needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternTable {
    /// The pattern's goal cells on the user's board.
    pub pattern: u64,
    /// The blank's goal cell on the user's board.
    pub blank_home: usize,
    /// The table.
    pub key: TableKey,
}

/// A heuristic resolved for one goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    size: Size,
    blank_home: usize,
    costs: Costs,
    goal_test: GoalTest,
    name: String,
    /// The candidates that search from the board to the goal; nearly always just one.
    forward: Vec<Vec<Term>>,
    backward: Vec<Vec<Vec<Term>>>,
    pool: Option<Pool>,
}

impl Plan {
    /// Resolves `spec` for boards with this goal, in the single-tile metric.
    pub fn new(spec: &Spec, goal: &Board) -> Result<Plan> {
        Plan::in_metric(spec, goal, Metric::SingleTile)
    }

    /// The same in any metric.
    pub fn in_metric(spec: &Spec, goal: &Board, metric: Metric) -> Result<Plan> {
        let (size, blank_home, costs) = (goal.size(), goal.blank(), Costs::new(metric, goal));
        let two_way = match spec.terms[..] {
            [(Base::TwoWay(two_way), Modifiers::NONE)] => Some(two_way),
            _ => auto::portfolio(size).filter(|_| spec.is_auto()),
        };
        if let Some(two_way) = two_way.filter(|_| metric == Metric::SingleTile) {
            let backward = (0..size.cells()).map(|blank| auto::candidates(two_way, size, blank));
            let backward = backward.collect::<Result<Vec<_>, _>>()?;
            let (name, forward) = (two_way.name().to_owned(), backward[blank_home].clone());
            let pool = if let TwoWay::Adaptive(pool) = two_way { Some(pool) } else { None };
            let empty = Plan::of_terms(size, blank_home, Vec::new());
            return Ok(Plan { costs, name, forward, backward, pool, ..empty });
        }
        let chosen = auto::choose(goal, metric);
        let (mut names, mut terms) = (Vec::new(), Vec::new());
        for (base, modifiers) in &spec.terms {
            let bases = if matches!(base, Base::Auto | Base::OneWayAuto) {
                &chosen[..]
            } else {
                std::slice::from_ref(base)
            };
            for base in bases {
                // The modifiers of `auto` are for its tables, where it has any.
                let is_extra = matches!(base, Base::Named(_)) && bases.len() > 1;
                let (name, term) = resolve(
                    base,
                    if is_extra { Modifiers::NONE } else { *modifiers },
                    goal,
                    &costs,
                )?;
                if !terms.contains(&term) {
                    names.push(name);
                    terms.push(term);
                }
            }
        }
        let name = match &names[..] {
            [name] => name.clone(),
            _ => format!("max({})", names.join(" ")),
        };
        Ok(Plan { name, costs, ..Plan::of_terms(size, blank_home, terms) })
    }

    /// What `auto` stands for where the tables of this plan are stored: its partitions with residual tables. They pay only
    /// in single-tile moves on 4x4.
    pub fn residual_auto(goal: &Board, metric: Metric) -> Option<Plan> {
        let pays =
            (goal.size().rows(), goal.size().columns(), metric) == (4, 4, Metric::SingleTile);
        let modifiers = Modifiers { kind: Kind::Residual, ..Modifiers::NONE };
        pays.then(|| Plan::new(&Spec { terms: vec![(Base::Auto, modifiers)] }, goal).ok())?
    }

    /// The largest of some terms, with no name, in the single-tile metric.
    pub(crate) fn of_terms(size: Size, blank_home: usize, terms: Vec<Term>) -> Plan {
        let (costs, goal_test, name, backward) = Default::default();
        Plan {
            size,
            blank_home,
            costs,
            goal_test,
            name,
            forward: vec![terms],
            backward,
            pool: None,
        }
    }

    /// The same for problems with another test for the goal. Every heuristic but `none` counts the moves to one board.
    pub fn with_goal_test(self, goal_test: GoalTest) -> Result<Plan> {
        if !goal_test.is_one_board() && self.terms() != [Term::Named("none")] {
            return refuse(format!("{} needs a goal that is one board", self.name));
        }
        Ok(Plan { goal_test, ..self })
    }

    /// Which boards are the goal.
    pub fn goal_test(&self) -> &GoalTest {
        &self.goal_test
    }

    /// Whether it has residual tables.
    pub fn is_residual(&self) -> bool {
        self.partitions().any(|partition| partition.kind == Kind::Residual)
    }

    /// Whether a move changes its value by at most one.
    pub fn is_consistent(&self) -> bool {
        self.partitions().all(|partition| partition.kind != Kind::Classic)
    }

    /// The heuristic for the way back to a board whose blank is on this cell, and a goal to resolve it for.
    /// It leaves out any [labelled tables](Plan::labelled_tables).
    ///
    /// A partition keeps its cells, and the pattern under that blank takes the cell of the goal's blank.
    /// A heuristic that searches from both ends has its own partitions for this.
    pub fn way_back(&self, goal: &Board, blank: usize) -> (Spec, Board) {
        let mut tiles = goal.tiles().to_vec();
        tiles.swap(blank, self.blank_home);
        let (terms, named_by) = match self.backward.get(blank) {
            Some(candidates) => (&candidates[0][..], &tiles[..]),
            None => (self.terms(), goal.tiles()),
        };
        let term = |term: &Term| match term {
            Term::Named(name) => Some((Base::Named(name), Modifiers::NONE)),
            Term::Heavy(_) | Term::Classes(_) => None,
            &Term::Partition(Partition { ref patterns, kind, reflect, dual }) => {
                let tiles = |&cells: &u64| cells_of(cells).map(|cell| named_by[cell]).collect();
                // A best-first search has no bound to test the codes against.
                let kind = if kind == Kind::Residual { Kind::ZeroAware } else { kind };
                Some((
                    Base::Tiles(patterns.iter().map(tiles).collect()),
                    Modifiers { kind, reflect, dual },
                ))
            }
        };
        let spec = Spec { terms: terms.iter().filter_map(term).collect() };
        (spec, Board::new(self.size, tiles).expect("two tiles of a board have changed places"))
    }

    /// The further tables from which it chooses for a hard board, if it is adaptive.
    pub fn pool(&self) -> Option<Pool> {
        self.pool
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The blank's goal cell.
    pub fn blank_home(&self) -> usize {
        self.blank_home
    }

    /// What a move costs.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// The string that names it, with `auto` resolved.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the two differ at most in what the tiles are called.
    pub fn searches_like(&self, other: &Plan) -> bool {
        (self.size, self.blank_home) == (other.size, other.blank_home)
            && (&self.forward, &self.backward) == (&other.forward, &other.backward)
            && (self.pool, &self.costs, &self.goal_test)
                == (other.pool, &other.costs, &other.goal_test)
    }

    /// The heuristic is the largest of these.
    pub fn terms(&self) -> &[Term] {
        &self.forward[0]
    }

    /// The candidates that search from the board to the goal; the first is [`Plan::terms`].
    pub(crate) fn forward(&self) -> &[Vec<Term>] {
        &self.forward
    }

    /// Those that search from the goal to the board, by the cell of the board's blank.
    pub(crate) fn backward(&self) -> &[Vec<Vec<Term>>] {
        &self.backward
    }

    /// Every table that every board needs.
    pub fn subjects(&self) -> Vec<Subject> {
        let patterns = self.tables().into_iter().map(|table| Subject::Table(table.key));
        patterns.chain(self.labelled_tables().into_iter().map(Subject::Labelled)).collect()
    }

    /// Its relabelled, compressed and weighted tables, each once.
    pub fn labelled_tables(&self) -> Vec<LabelKey> {
        let (&Plan { size, blank_home, .. }, mut keys) = (self, Vec::new());
        for term in self.terms() {
            let views = match term {
                Term::Classes(classes) => classes.views(size, blank_home),
                Term::Heavy(partition) => {
                    let patterns = partition.views(size, blank_home).concat().into_iter();
                    patterns.map(|it| weighted_key(size, blank_home, &self.costs, it)).collect()
                }
                Term::Named(_) | Term::Partition(_) => continue,
            };
            for (key, _) in views {
                keys.extend(Some(key).filter(|key| !keys.contains(key)));
            }
        }
        keys
    }

    /// The pattern tables that every board needs, each once, with the first pattern that uses it.
    pub fn tables(&self) -> Vec<PatternTable> {
        let mut tables = Vec::<PatternTable>::new();
        let forward = [(self.blank_home, &self.forward)].into_iter();
        for (blank_home, candidates) in forward.chain(self.backward.iter().enumerate()) {
            for partition in candidates.iter().flatten().filter_map(Term::partition) {
                for &pattern in &partition.patterns {
                    if let Some((key, _)) =
                        TableKey::new(self.size, blank_home, pattern, partition.kind)
                        && tables.iter().all(|table| table.key != key)
                    {
                        tables.push(PatternTable { pattern, blank_home, key });
                    }
                }
            }
        }
        tables
    }

    /// The partitions among its terms.
    pub fn partitions(&self) -> impl Iterator<Item = &Partition> {
        self.terms().iter().filter_map(Term::partition)
    }
}

fn resolve(
    base: &Base,
    modifiers: Modifiers,
    goal: &Board,
    costs: &Costs,
) -> Result<(String, Term)> {
    let metric = costs.metric();
    let (name, patterns) = match base {
        Base::Named(name) if modifiers == Modifiers::NONE => {
            return Ok(((*name).to_owned(), Term::Named(name)));
        }
        Base::Auto | Base::OneWayAuto | Base::Named(_) => {
            let size = goal.size();
            return refuse(format!("auto uses no tables on {size}, so it takes no modifier"));
        }
        Base::TwoWay(two_way) if metric != Metric::SingleTile => {
            return refuse(format!(
                "the tables of {} count single-tile moves; use auto",
                two_way.name()
            ));
        }
        &Base::Classes(ref classes, compressed) => {
            return resolve_classes(classes, compressed, modifiers, goal, costs);
        }
        Base::TwoWay(two_way) => {
            let name = two_way.name();
            return refuse(format!("{name} stands alone, with no modifier and outside max"));
        }
        Base::Published(published) => (published.name.to_owned(), published.turned(goal)?),
        Base::Tiles(tiles) => {
            let patterns = cells_of_tiles(tiles, goal)?;
            (partition_name(&patterns, goal), patterns)
        }
    };
    let Modifiers { kind, reflect, dual } = modifiers;
    let partition = Partition { patterns, kind, reflect, dual };
    let term = match metric {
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
        Metric::Heavy => {
            check_cells("heavy pattern tables", goal.size()).map(|()| Term::Heavy(partition))?
        }
        _ if goal.size().cells() > kind.max_cells() => {
            let (most, size) = (kind.max_cells(), goal.size());
            return refuse(format!(
                "{} tables stop at {most} cells, and {size} has {}",
                kind.name(),
                size.cells()
            ));
        }
        _ => Term::Partition(partition),
    };
    Ok((format!("{name}{modifiers}"), term))
}

fn check_cells(tables: &str, size: Size) -> Result<()> {
    match size.cells() {
        ..=MAX_LABELLED_CELLS => Ok(()),
        cells => refuse(format!(
            "{tables} stop at {MAX_LABELLED_CELLS} cells, and {size} has {cells}; use auto"
        )),
    }
}

fn resolve_classes(
    tiles: &[Vec<u32>],
    compressed: bool,
    modifiers: Modifiers,
    goal: &Board,
    costs: &Costs,
) -> Result<(String, Term)> {
    let size = goal.size();
    check_cells("the tables of classes", size)?;
    if compressed && (size.rows(), size.columns(), costs.metric()) != (4, 4, Metric::MultiTile) {
        return refuse("compressed tables are for 4x4 boards in the multi-tile metric");
    }
    if modifiers.kind != Kind::ZeroAware || compressed && !modifiers.reflect {
        return refuse(format!("auto uses classes here, so it does not take {modifiers}"));
    }
    let mut classes = cells_of_tiles(tiles, goal)?;
    let name = format!("classes={}", sets_name(&classes, goal));
    let rest =
        classes.iter().fold(mask_of(0..size.cells()) ^ 1 << goal.blank(), |rest, it| rest ^ it);
    classes.extend((rest != 0).then_some(rest));
    let term = Classes { classes, costs: costs.clone(), compressed, reflect: modifiers.reflect };
    let compressed = if compressed { ":compressed" } else { "" };
    Ok((format!("{name}{compressed}{modifiers}"), Term::Classes(term)))
}

fn cells_of_tiles(patterns: &[Vec<u32>], goal: &Board) -> Result<Vec<u64>> {
    let (size, cells) = (goal.size(), goal.size().cells());
    if cells > MAX_CELLS {
        return refuse(format!(
            "tables stop at {MAX_CELLS} cells, and {size} has {cells}; use auto"
        ));
    }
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

/// The `tiles=` string of patterns given by goal cell.
pub fn partition_name(patterns: &[u64], goal: &Board) -> String {
    format!("tiles={}", sets_name(patterns, goal))
}

/// A heuristic that has one labelled table, whose pattern or classes are these sets of goal cells.
pub fn labelled_name(kind: LabelKind, sets: &[u64], goal: &Board) -> String {
    match kind {
        LabelKind::Weighted => partition_name(sets, goal) + ":no-reflect",
        LabelKind::Compressed => format!("classes={}:compressed", sets_name(sets, goal)),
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
