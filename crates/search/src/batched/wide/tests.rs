//! The wide kernel against the scalar one, which stands in for it on other processors.

use crate::batched::atlas::Atlas;
use crate::batched::{attempt, race, views};
use crate::{Control, Plan};
use std::sync::Arc;
use tilepdb_build::{Policy, Supply, Watch, build_automaton};
use tilepdb_puzzle::random::Dice;
use tilepdb_puzzle::{Board, Problem, Size};
use tilepdb_table::cpu::has_avx2;

#[test]
fn both_kernels_give_the_same_moves_and_counts() {
    let (size, folder): (Size, _) = ("4x4".parse().unwrap(), tempfile::tempdir().unwrap());
    let (supply, automaton) = (Supply::new(Some(folder.path().into())), build_automaton(size, 10));
    let (mut control, mut most_nodes) = (Control::default(), 0);
    control.limits.nodes = Some(2_000_000);
    // The blank's goal in two corners, on an edge and in the middle.
    for blank in [0, 15, 7, 9] {
        let mut tiles = Vec::from_iter(1..16);
        tiles.insert(blank, 0);
        let goal = Board::new(size, tiles).unwrap();
        let plan = Plan::new(&"auto".parse().unwrap(), &goal).unwrap();
        let table = |key| supply.table(&key, Policy::Any, Watch::default()).unwrap();
        let tables = plan.tables().into_iter().map(|wanted| table(wanted.key)).collect();
        let views = views(size, blank, plan.terms(), &tables).unwrap();
        let indexes = Vec::from_iter(views.iter().flatten().map(|lens| lens.table().index()));
        let atlas = Arc::new(Atlas::new(&indexes, &automaton).unwrap());
        let wide = attempt::wide(size, blank, &views, &atlas);
        assert_eq!(wide.is_some(), has_avx2());
        let Some(wide) = wide else { return };
        let engines = [[wide], [attempt::scalar::<16, 2, 4>(size, blank, &views, &atlas).unwrap()]];

        let walks = (0..40).filter_map(|moves| Dice::new(3, moves).walk(&goal, moves as _));
        let uniform = (0..500).map(|number| Dice::new(4, number).uniform(&goal));
        let upside_down = Board::new(size, Vec::from_iter(goal.tiles().iter().rev().copied()));
        for board in walks.chain(uniform).chain([upside_down.unwrap()]) {
            let problem = Problem::new(&board, &goal).unwrap();
            let [wide, scalar] = engines
                .each_ref()
                .map(|engine| race::solve(engine, &[], &problem, "", &control).unwrap());
            assert_eq!(wide, scalar, "{board}");
            assert!(wide.stop.is_some() || problem.is_solved_by(wide.moves.as_ref().unwrap()));
            most_nodes = most_nodes.max(wide.counts().generated);
        }
    }
    assert!(most_nodes > 2 * race::TRUNK, "no board was searched below a frozen tree");
}
