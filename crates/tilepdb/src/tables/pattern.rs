//! A table as a user sees it. Tables are stored in a frame of their own and know no tile numbers.

use tilepdb_puzzle::{Board, Goal, Size, Symmetry};
use tilepdb_search::heuristic::partition_name;
use tilepdb_table::grid::cells_of;
use tilepdb_table::{Kind, TableKey};

/// A pattern on the board of a goal.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub goal: Board,
    /// Its goal cells.
    pub cells: u64,
}

impl Pattern {
    pub fn new(goal: &Board, pattern: u64) -> Pattern {
        Pattern { goal: goal.clone(), cells: pattern }
    }

    /// A table as `goal` would use it. Failing that, as the nearest thing to a usual goal would.
    pub fn of_key(key: &TableKey, goal: &Goal, size: Option<Size>) -> Pattern {
        let usual = [goal, &Goal::Last, &Goal::First, &Goal::Snail].into_iter().find_map(|goal| {
            // Often several turns fit. The likeliest brings the blank's corner to the goal's.
            let fits = Symmetry::all().filter_map(|turn| {
                let (turned, pattern) =
                    (turn.size(key.size()), turn.mask(key.size(), key.pattern()));
                let goal = goal.board(turned).ok()?;
                let (its_key, _) = TableKey::new(turned, goal.blank(), pattern, key.kind())?;
                let elsewhere = turn.cell(key.size(), key.blank()) != goal.blank();
                let oddness = (Some(turned) != size, turned.rows(), elsewhere);
                (its_key == *key).then_some((oddness, Pattern { goal, cells: pattern }))
            });
            fits.min_by_key(|fit| fit.0).map(|fit| fit.1)
        });
        usual.unwrap_or_else(|| {
            let mut tiles = Vec::from_iter(1..key.size().cells() as u32);
            tiles.insert(key.blank(), 0);
            let goal = Board::new(key.size(), tiles).expect("each tile is there once");
            Pattern { goal, cells: key.pattern() }
        })
    }

    /// The goal cells of its tiles, in order of their numbers.
    pub fn homes(&self) -> Vec<usize> {
        let mut homes = Vec::from_iter(cells_of(self.cells));
        homes.sort_by_key(|&cell| self.goal.tiles()[cell]);
        homes
    }

    /// The numbers of its tiles, lowest first.
    pub fn tiles(&self) -> Vec<usize> {
        Vec::from_iter(self.homes().into_iter().map(|cell| self.goal.tiles()[cell] as usize))
    }

    /// A heuristic that has this table and no other.
    pub fn heuristic(&self, kind: Kind) -> String {
        partition_name(&[self.cells], &self.goal) + &kind.modifier()
    }
}
