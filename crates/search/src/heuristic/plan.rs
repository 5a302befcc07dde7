//! A heuristic resolved for one goal: its terms by goal cell, its tables, and its full name.

use super::resolve::Resolver;
use super::spec::{Base, Modifiers, Spec, TwoWay};
use super::term::{Partition, Term, weighted_key};
use super::{Pool, auto};
use crate::Result;
use tilepdb_puzzle::{Board, Costs, GoalTest, Metric, Size};
use tilepdb_table::grid::cells_of;
use tilepdb_table::labelled::LabelKey;
use tilepdb_table::{Kind, Subject, TableKey};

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
        Plan::partial(spec, goal, metric, &GoalTest::default())
    }

    /// The same with any test for the goal.
    pub fn partial(
        spec: &Spec,
        goal: &Board,
        metric: Metric,
        goal_test: &GoalTest,
    ) -> Result<Plan> {
        let (size, blank_home, costs) = (goal.size(), goal.blank(), Costs::new(metric, goal));
        let two_way = match spec.terms[..] {
            [(Base::TwoWay(two_way), Modifiers::NONE)] => Some(two_way),
            _ => auto::portfolio(size).filter(|_| spec.is_auto()),
        };
        if let Some(two_way) =
            two_way.filter(|_| metric == Metric::SingleTile && goal_test.is_one_board())
        {
            let backward = (0..size.cells()).map(|blank| auto::candidates(two_way, size, blank));
            let backward = backward.collect::<Result<Vec<_>, _>>()?;
            let (name, forward) = (two_way.name().to_owned(), backward[blank_home].clone());
            let pool = if let TwoWay::Adaptive(pool) = two_way { Some(pool) } else { None };
            let empty = Plan::of_terms(size, blank_home, Vec::new());
            return Ok(Plan { costs, name, forward, backward, pool, ..empty });
        }
        let resolver = Resolver { goal, costs: &costs, goal_test };
        let chosen = auto::choose(resolver);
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
                let (name, term) =
                    resolver.term(base, if is_extra { Modifiers::NONE } else { *modifiers })?;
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
        Ok(Plan {
            name,
            costs,
            goal_test: goal_test.clone(),
            ..Plan::of_terms(size, blank_home, terms)
        })
    }

    /// The plan that `auto` becomes once `pdb-build` has stored its larger tables. For a partial
    /// goal it is the table of the whole smaller puzzle. Otherwise it has residual tables, which pay only in single-tile moves on 4x4.
    pub fn larger_auto(goal: &Board, metric: Metric, goal_test: &GoalTest) -> Option<Plan> {
        let pays =
            (goal.size().rows(), goal.size().columns(), metric) == (4, 4, Metric::SingleTile);
        let terms = match goal_test.is_one_board() {
            true => pays.then(|| {
                vec![(Base::Auto, Modifiers { kind: Kind::Residual, ..Modifiers::NONE })]
            })?,
            false => {
                let larger = auto::partial::larger(Resolver {
                    goal,
                    costs: &Costs::new(metric, goal),
                    goal_test,
                })?;
                larger.into_iter().map(|base| (base, Modifiers::NONE)).collect()
            }
        };
        Plan::partial(&Spec { terms }, goal, metric, goal_test).ok()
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

    /// Whether it has the table of the whole smaller puzzle of a partial goal, and so gives every board its distance.
    pub fn is_exact(&self) -> bool {
        let test = &self.goal_test;
        if test.is_one_board() || self.costs.metric() == Metric::Heavy {
            return false;
        }
        let is_one_class = |&cells: &u64| {
            cells_of(cells).all(|cell| test.class(cell) == cells.trailing_zeros() as usize)
        };
        self.terms()
            .iter()
            .any(|term| matches!(term, Term::Classes(it) if it.classes.iter().all(is_one_class)))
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

    /// Its relabelled, two-bit, compressed and weighted tables, each once.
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
