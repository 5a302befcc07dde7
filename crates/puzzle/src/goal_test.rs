//! The one test of whether a board is the goal. Every search asks this, whatever its heuristic's value.

use std::sync::Arc;

/// Which boards are the goal. By default only one is: that with every tile at home.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GoalTest {
    /// A class for each cell, unless each has its own.
    classes: Option<Arc<[u32]>>,
}

impl GoalTest {
    /// A tile, or the blank, may end on any cell of the same class as its home.
    pub fn of_classes(classes: &[u32]) -> GoalTest {
        GoalTest { classes: Some(classes.into()) }
    }

    /// Whether it accepts only the board with every tile at home.
    #[inline]
    pub fn is_one_board(&self) -> bool {
        self.classes.is_none()
    }

    /// Whether it accepts a board, given the blank's cell and the home of what stands on each cell.
    #[inline]
    pub fn accepts<Home: Copy + Into<u32>>(&self, blank: usize, homes: &[Home]) -> bool {
        let class = |cell: u32| self.classes.as_ref().map_or(cell, |it| it[cell as usize]);
        let fits = |cell: usize| class(cell as u32) == class(homes[cell].into());
        // Most boards fail at the blank.
        fits(blank) && (0..homes.len()).all(fits)
    }
}
