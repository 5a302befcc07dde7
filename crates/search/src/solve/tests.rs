//! The kernels against each other.

use super::default_search;
use crate::heuristic::{Estimator, Plan, TableSet};
use crate::ida::candidate::{Candidates, shared};
use crate::kernel::Transitions;
use crate::kernel::general::General;
use crate::kernel::tables::{IndexTables, LookupTables, Moves, SixTileKernel, VectorKernel, Views};
use crate::{Control, Engine, Host, Result, Search, Solution, Stop};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use tilepdb_builder::{BuildControl, build_automaton, build_table};
use tilepdb_platform::simd::{Portable, Simd, SimdTask, dispatch};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Metric, Problem, Size};
use tilepdb_table::Automaton;

/// The blank's goal in two corners, on an edge and in the middle.
const BLANKS: [usize; 4] = [0, 15, 7, 9];

/// It takes 80 moves to the goal with the blank first.
const FARTHEST: [u32; 16] = [15, 10, 8, 12, 11, 14, 9, 13, 2, 6, 5, 1, 3, 7, 4, 0];

static TABLES: LazyLock<TableSet> =
    LazyLock::new(|| tables(&BLANKS.map(|blank| plan("auto", &goal(blank)))));

fn tables(plans: &[Plan]) -> TableSet {
    let keys =
        std::collections::BTreeSet::from_iter(plans.iter().flat_map(Plan::tables).map(|t| t.key));
    keys.iter().map(|key| Arc::new(build_table(key, BuildControl::default()).unwrap())).collect()
}

fn goal(blank: usize) -> Board {
    let mut tiles = Vec::from_iter(1..16);
    tiles.insert(blank, 0);
    Board::new("4x4".parse().unwrap(), tiles).unwrap()
}

fn plan(name: &str, goal: &Board) -> Plan {
    Plan::new(&name.parse().unwrap(), goal).unwrap()
}

/// The search with this processor's kernel, the vector kernel on portable lanes, the scalar kernel
/// and the general one. So every kernel runs, whatever the processor.
fn searches(name: &str, goal: &Board, tables: &TableSet) -> [Candidates; 4] {
    let estimator = Arc::new(Estimator::new(&plan(name, goal), tables.clone()).unwrap());
    let automaton = Arc::new(build_automaton(goal.size(), 10));
    let views = Views::new(&estimator, goal.blank(), estimator.plan.terms()).unwrap();
    let index_tables = Arc::new(IndexTables::new([&views].into_iter(), &automaton).unwrap());
    let lookup = || LookupTables::new(&views, &index_tables).unwrap();
    let only = |kernel| Candidates::only(kernel, &estimator, &automaton);
    [
        Candidates::new(&estimator, &automaton).unwrap(),
        only(shared(VectorKernel::new(Portable, lookup()).unwrap())),
        only(shared(lookup())),
        only(shared(General::new(estimator.clone(), Transitions::new(&automaton)))),
    ]
}

fn solve(candidates: &Candidates, problem: &Problem, control: &Control) -> Solution {
    default_search(candidates, problem, None, control).unwrap()
}

/// Cancels once, after the 70 or so looks of the kept tree.
#[derive(Default)]
struct Interrupting {
    looks: AtomicU32,
    saved: Mutex<Option<Vec<u8>>>,
}

impl Host for Interrupting {
    fn is_cancelled(&self) -> bool {
        self.looks.fetch_add(1, Ordering::Relaxed) == 100
    }

    fn load_checkpoint(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.saved.lock().unwrap().clone())
    }

    fn save_checkpoint(&self, bytes: Vec<u8>) {
        *self.saved.lock().unwrap() = Some(bytes);
    }
}

fn check_kernels(name: &str, blanks: &[usize], tables: &TableSet) {
    let (mut control, mut was_split) = (Control::new(&()), false);
    control.node_limit = Some(1_000_000);
    for goal in blanks.iter().copied().map(goal) {
        let searches = searches(name, &goal, tables);
        let walks = (0..40).filter_map(|moves| Rng::new(3, moves).walk(&goal, moves));
        let uniform = (0..200).map(|number| Rng::new(4, number).uniform(&goal));
        let upside_down =
            Board::new(goal.size(), Vec::from_iter(goal.tiles().iter().rev().copied()));
        let farthest = Board::new(goal.size(), FARTHEST).ok().filter(|_| goal.blank() == 0);
        for board in walks.chain(uniform).chain(upside_down).chain(farthest) {
            let problem = Problem::new(&board, &goal).unwrap();
            let [native, vector, scalar, general] =
                searches.each_ref().map(|ida| solve(ida, &problem, &control));

            assert_eq!([&vector, &scalar, &general], [&native; 3], "{board}");
            assert!(native.stop.is_some() || problem.is_solved_by(native.moves.as_ref().unwrap()));
            was_split |= native.split.is_some();
        }
    }
    assert!(was_split, "no board was searched below a frozen frontier");
}

#[test]
fn all_kernels_give_the_same_moves_and_counts() {
    check_kernels("auto", &BLANKS, &TABLES);
}

impl Host for TableSet {
    fn tables(&self, _: &Plan, _: &Board) -> Result<TableSet> {
        Ok(self.clone())
    }

    fn automaton(&self, size: Size, _: Metric, _: usize) -> Result<Arc<Automaton>> {
        Ok(Arc::new(build_automaton(size, 10)))
    }
}

/// Boards that share their batches get what they get alone, whatever the others are.
fn check_together(name: &str, tables: &TableSet) {
    let goal = goal(0);
    let engine = Engine::new(goal.clone(), plan(name, &goal), None);
    engine.prepare(true, tables).unwrap();
    let walks = (0..40).filter_map(|moves| Rng::new(3, moves).walk(&goal, moves));
    let unsolvable = Board::new(goal.size(), Vec::from_iter([0, 2, 1].into_iter().chain(3..16)));
    let farthest = Board::new(goal.size(), FARTHEST);
    let boards = walks
        .chain(unsolvable)
        .chain(farthest)
        .chain((0..400).map(|it| Rng::new(4, it).uniform(&goal)));
    let mut problems = Vec::from_iter(boards.map(|board| Problem::new(&board, &goal).unwrap()));
    for best_moves in [false, true] {
        let control = Control { best_moves, ..Control::new(tables) };
        let together = engine.solve_easy(&problems, &control).unwrap();
        // Only the vector kernel shares its batches.
        let has_vectors = dispatch(HasRegisters);
        assert!(
            if has_vectors { 420..440 } else { 0..1 }.contains(&together.iter().flatten().count())
        );
        for (problem, solution) in problems.iter().zip(together).filter(|it| it.1.is_some()) {
            assert_eq!(solution, engine.solve(problem, Search::Ida, &control).ok());
        }
        problems.reverse();
    }
    let limited = Control { node_limit: Some(1000), ..Control::new(tables) };
    assert!(engine.solve_easy(&problems, &limited).unwrap().iter().all(Option::is_none));
}

struct HasRegisters;

impl SimdTask for HasRegisters {
    type Output = bool;

    fn run<S: Simd>(self, _: S) -> bool {
        S::SPEEDS_UP_SEARCH
    }
}

#[test]
fn boards_get_the_same_solutions_together_as_alone() {
    check_together("auto", &TABLES);
}

#[test]
#[ignore = "builds large tables"]
fn residual_tables_give_the_same_under_all_kernels_and_in_shared_batches() {
    let tables = tables(&[plan("7-8:residual", &goal(0))]);
    check_kernels("7-8:residual", &[0, 15], &tables);
    check_together("7-8:residual", &tables);
}

#[test]
fn the_scalar_kernel_tests_codes_as_the_general_one_does() {
    for (name, blank) in [
        ("5-5-5:residual", 0),
        ("tiles=1-4/5-8/9-12/13-15:residual:no-reflect", 9),
        ("max(6-6-3:residual walking-distance)", 15),
    ] {
        let (goal, control) =
            (goal(blank), Control { node_limit: Some(400_000), ..Control::new(&()) });
        let plan = plan(name, &goal);
        let estimator =
            Arc::new(Estimator::new(&plan, tables(std::slice::from_ref(&plan))).unwrap());
        let automaton = Arc::new(build_automaton(goal.size(), 8));
        let general = shared(General::new(estimator.clone(), Transitions::new(&automaton)));
        let both = [
            Candidates::new(&estimator, &automaton).unwrap(),
            Candidates::only(general, &estimator, &automaton),
        ];
        for steps in (0..40).map(|number| 3 * number) {
            let problem =
                Problem::new(&Rng::new(8, steps).walk(&goal, steps).unwrap(), &goal).unwrap();
            assert_eq!(
                solve(&both[0], &problem, &control),
                solve(&both[1], &problem, &control),
                "{name}"
            );
        }
    }
}

#[test]
fn each_table_kernel_goes_on_from_the_others_checkpoint() {
    let goal = goal(0);
    let [_, vector, scalar, _] = searches("auto", &goal, &TABLES);
    let farthest = Board::new(goal.size(), FARTHEST);
    let problem = Problem::new(&farthest.unwrap(), &goal).unwrap();
    let unbroken = solve(&scalar, &problem, &Control::new(&()));
    for (first, second) in [(&vector, &scalar), (&scalar, &vector)] {
        let host = Interrupting::default();
        let control = Control { has_checkpoint: true, ..Control::new(&host) };
        assert_eq!(solve(first, &problem, &control).stop, Some(Stop::Cancelled));
        assert_eq!(solve(second, &problem, &control), unbroken);
        assert!(host.saved.lock().unwrap().is_some());
    }
}

#[test]
fn the_six_tile_kernel_searches_the_same_trees_as_the_general_one() {
    let goal = Board::new("5x5".parse().unwrap(), Vec::from_iter((1..13).chain([0]).chain(13..25)))
        .unwrap();
    let wheel = "tiles=1-3,6-8/4,5,9,10,13,14/17-19,22-24/11,12,15,16,20,21";
    let bars = "tiles=1-4,7,8/5,9,10,13,14,19/17,18,21-24/6,11,12,15,16,20";
    let heuristics = [
        format!("{wheel}:no-reflect"),
        wheel.to_owned(),
        format!("max({wheel} {bars}:no-reflect)"),
        format!("max({wheel} {bars})"),
    ];
    let plans = heuristics.map(|it| Plan::new(&it.parse().unwrap(), &goal).unwrap());
    let (tables, automaton) = (tables(&plans[3..]), Arc::new(build_automaton(goal.size(), 8)));
    let (mut control, mut solved) = (Control::new(&()), 0);
    control.node_limit = Some(600_000);
    for (count, plan) in (1..).zip(plans) {
        let estimator = Arc::new(Estimator::new(&plan, tables.clone()).unwrap());
        let views = Views::new(&estimator, goal.blank(), plan.terms()).unwrap();
        assert_eq!(views.patterns.len(), count);
        let index_tables = Arc::new(IndexTables::new([&views].into_iter(), &automaton).unwrap());
        let native = Candidates::new(&estimator, &automaton).unwrap();
        let moves: Arc<Moves> = native.speed_up().unwrap().clone();
        let portable = SixTileKernel::new(Portable, &views, moves, index_tables);
        let general = General::new(estimator.clone(), Transitions::new(&automaton));
        let only = |kernel| Candidates::only(kernel, &estimator, &automaton);
        let searches = [native, only(shared(portable)), only(shared(general))];
        let mut rng = Rng::new(5, count as u64);
        for steps in (0..30).map(|number| 4 * number) {
            let problem = Problem::new(&rng.walk(&goal, steps).unwrap(), &goal).unwrap();
            let [native, portable, general] =
                searches.each_ref().map(|ida| solve(ida, &problem, &control));
            assert_eq!([&portable, &general], [&native; 2], "{count} views, {steps} steps");
            solved += usize::from(native.moves.is_some_and(|moves| problem.is_solved_by(&moves)));
        }
    }
    assert!((40..120).contains(&solved), "{solved} boards were solved");
}
