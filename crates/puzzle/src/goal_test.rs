//! The one test of whether a board is the goal. Every search asks this, whatever its heuristic's value.
//!
//! A partial goal divides the cells into *classes*. A tile, or the blank, may end on any cell of the class of its home. The
//! tiles that may end anywhere are one class, and the blank is among them unless it must reach its home.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// Which boards are the goal. By default only one is: that with every tile at home.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GoalTest {
    /// For each cell, the first cell of its class, and whether that has several. `None` if each has its own.
    classes: Option<Arc<[(u32, bool)]>>,
}

impl GoalTest {
    /// The test in which the cells with equal labels are one class.
    pub fn of_classes(labels: &[u32]) -> GoalTest {
        let mut classes = HashMap::new();
        for (cell, label) in (0..).zip(labels) {
            classes
                .entry(label)
                .and_modify(|(_, is_shared)| *is_shared = true)
                .or_insert((cell, false));
        }
        let by_cell = || labels.iter().map(|label| classes[label]).collect();
        GoalTest { classes: (classes.len() < labels.len()).then(by_cell) }
    }

    /// Whether it accepts only the board with every tile at home.
    #[inline]
    pub fn is_one_board(&self) -> bool {
        self.classes.is_none()
    }

    /// The first cell of the class of a cell.
    #[inline]
    pub fn class(&self, cell: usize) -> usize {
        self.classes.as_ref().map_or(cell, |classes| classes[cell].0 as usize)
    }

    /// Whether the class of a cell has other cells too.
    #[inline]
    pub fn is_shared(&self, cell: usize) -> bool {
        self.classes.as_ref().is_some_and(|classes| classes[cell].1)
    }

    /// The cells of each class that has several, in rising order.
    pub fn shared_classes(&self) -> Vec<Vec<usize>> {
        let (mut classes, cells) =
            (BTreeMap::<_, Vec<_>>::new(), self.classes.as_ref().map_or(0, |it| it.len()));
        for cell in (0..cells).filter(|&cell| self.is_shared(cell)) {
            classes.entry(self.class(cell)).or_default().push(cell);
        }
        classes.into_values().collect()
    }

    /// Whether it accepts a board, given the blank's cell and the home of what stands on each cell.
    #[inline]
    pub fn accepts<Home: Copy + Into<u32>>(&self, blank: usize, homes: &[Home]) -> bool {
        let fits = |cell: usize| self.class(cell) == self.class(homes[cell].into() as usize);
        // Most boards fail at the blank.
        fits(blank) && (0..homes.len()).all(fits)
    }
}
