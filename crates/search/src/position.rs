//! The board as the searches move it about.
//!
//! A tile is named by its goal cell, its *home*, as in [`Problem`].

use crate::Result;
use crate::error::{refuse, unreachable_goal};
use std::ops::{Index, IndexMut};
use tilepdb_puzzle::{Costs, GoalTest, Metric, Move, Problem, Size, neighbour, solvability};

/// The longest side that can be searched.
const MAX_SIDE: usize = 32;
const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// A value for each cell. It has room for the largest board and is indexed modulo that size, which
/// spares the inner loops their bounds checks without any `unsafe`.
#[derive(Clone)]
pub struct ByCell<T>([T; MAX_CELLS]);

impl<T: Copy + Default> ByCell<T> {
    pub fn new(size: Size, value: impl Fn(usize) -> T) -> ByCell<T> {
        let mut values = [T::default(); MAX_CELLS];
        (0..size.cells()).for_each(|cell| values[cell] = value(cell));
        ByCell(values)
    }
}

impl<T> Index<usize> for ByCell<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: usize) -> &T {
        &self.0[cell % MAX_CELLS]
    }
}

impl<T> IndexMut<usize> for ByCell<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.0[cell % MAX_CELLS]
    }
}

/// What depends only on the board's size, the blank's home, the metric and the test for the goal.
pub struct Geometry {
    pub size: Size,
    pub blank_home: usize,
    pub costs: Costs,
    pub goal_test: GoalTest,
    /// By home, what a step costs that tile, or 0 if it need not end on that very cell.
    weights: ByCell<u16>,
    /// The row and the column of a cell.
    pub lines: ByCell<[u8; 2]>,
    /// The moves that keep the blank on the board, as bits `1 << Move`.
    pub open: ByCell<u8>,
    /// By move, how far a cell lies in the direction in which that move slides a tile.
    ahead: ByCell<[i8; 4]>,
    /// By move, what it adds to the blank's cell.
    offsets: [isize; 4],
}

impl Geometry {
    pub fn new(
        size: Size,
        blank_home: usize,
        costs: Costs,
        goal_test: GoalTest,
    ) -> Result<Geometry> {
        if size.rows().max(size.columns()) > MAX_SIDE {
            return refuse(format!(
                "boards can be solved up to {MAX_SIDE}x{MAX_SIDE}, and this is {size}"
            ));
        }
        let width = size.columns();
        let lines = ByCell::new(size, |cell| [(cell / width) as u8, (cell % width) as u8]);
        let ahead = ByCell::new(size, |cell| {
            let [row, column] = lines[cell].map(|line| line as i8);
            [row, -row, column, -column]
        });
        let open = ByCell::new(size, |cell| {
            let bit = |step| u8::from(neighbour(size, cell, step).is_some()) << step as u8;
            Move::ALL.into_iter().map(bit).sum()
        });
        let weights = ByCell::new(size, |home| {
            if goal_test.is_shared(home) { 0 } else { costs.weight(home) as u16 }
        });
        let offsets = [-(width as isize), width as isize, -1, 1];
        Ok(Geometry { size, blank_home, costs, goal_test, weights, lines, open, ahead, offsets })
    }

    /// Refuses a problem of another kind, and an unsolvable one, whose search would never end.
    pub fn check(&self, problem: &Problem) -> Result<()> {
        if (problem.size(), problem.blank_home()) != (self.size, self.blank_home)
            || (problem.costs(), problem.goal_test()) != (&self.costs, &self.goal_test)
        {
            return refuse("the heuristic was prepared for another size, goal or metric");
        }
        if solvability::is_solvable(problem) { Ok(()) } else { Err(unreachable_goal()) }
    }

    /// The start board of a problem.
    pub fn position(&self, problem: &Problem) -> Result<OwnedPosition<'_>> {
        self.check(problem)?;
        let homes = problem.homes().iter().map(|&home| home as u16).collect();
        Ok(Position { geometry: self, blank: problem.blank(), homes })
    }

    /// Where an open move takes the blank from `cell`.
    #[inline(always)]
    pub fn beside(&self, cell: usize, step: Move) -> usize {
        cell.wrapping_add_signed(self.offsets[step as usize])
    }

    /// Whether the step that has brought the blank to `cell` can be made again at no cost.
    #[inline(always)]
    pub fn can_slide_on(&self, cell: usize, step: Move) -> bool {
        self.costs.metric() == Metric::MultiTile && self.open[cell] >> step as u8 & 1 == 1
    }

    /// The open moves from `cell`, in the order U, D, L, R.
    #[inline]
    pub fn moves(&self, cell: usize) -> impl Iterator<Item = Move> + use<> {
        let open = self.open[cell];
        Move::ALL.into_iter().filter(move |&step| open >> step as u8 & 1 == 1)
    }

    /// What each step of a tile's distance from home adds to the Manhattan distance.
    #[inline(always)]
    pub fn weight(&self, home: usize) -> u32 {
        self.weights[home].into()
    }

    /// The Manhattan distance between two cells.
    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> u32 {
        let (a, b) = (self.lines[a], self.lines[b]);
        u32::from(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]))
    }

    /// What a slide adds to its tile's distance from home: 1 or -1.
    #[inline(always)]
    pub fn distance_change(&self, slide: Slide) -> i32 {
        let step = slide.step as usize;
        2 * i32::from(self.ahead[slide.tile][step] <= self.ahead[slide.from][step]) - 1
    }
}

/// One move, seen from the tile: `tile`, named by its home, goes `from` one cell `to` the blank's.
#[derive(Clone, Copy)]
pub struct Slide {
    pub step: Move,
    pub tile: usize,
    pub from: usize,
    pub to: usize,
}

impl Slide {
    /// The slide that undoes this one.
    #[inline(always)]
    pub fn reversed(self) -> Slide {
        Slide { step: self.step.opposite(), tile: self.tile, from: self.to, to: self.from }
    }
}

/// For each cell, the home of what stands on it, as in [`Problem`].
#[derive(Clone, Copy)]
pub struct Position<'a, Homes = &'a [u16]> {
    pub geometry: &'a Geometry,
    pub blank: usize,
    pub homes: Homes,
}

/// A position that can be moved.
pub type OwnedPosition<'a> = Position<'a, Vec<u16>>;

impl<Homes: AsRef<[u16]>> Position<'_, Homes> {
    #[inline(always)]
    pub fn view(&self) -> Position<'_> {
        Position { geometry: self.geometry, blank: self.blank, homes: self.homes.as_ref() }
    }

    /// Each cell and the home of what stands on it, the blank included.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.homes.as_ref().iter().map(|&home| home.into()).enumerate()
    }

    /// The same without the blank.
    #[inline]
    pub fn tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        self.cells().filter(|&(cell, _)| cell != self.blank)
    }

    #[inline]
    pub fn is_solved(&self) -> bool {
        self.geometry.goal_test.accepts(self.blank, self.homes.as_ref())
    }

    /// What an open move would do.
    #[inline(always)]
    pub fn slide(&self, step: Move) -> Slide {
        let from = self.geometry.beside(self.blank, step);
        Slide { step, tile: self.homes.as_ref()[from].into(), from, to: self.blank }
    }
}

impl<Homes: AsMut<[u16]>> Position<'_, Homes> {
    #[inline(always)]
    pub fn apply(&mut self, slide: Slide) {
        self.homes.as_mut()[slide.to] = slide.tile as u16;
        self.homes.as_mut()[slide.from] = self.geometry.blank_home as u16;
        self.blank = slide.from;
    }
}
