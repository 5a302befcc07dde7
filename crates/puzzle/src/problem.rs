//! A board and its goal as one permutation: each tile is named by its goal cell, its *home*.
//!
//! The searches see only this form, so they never learn what the tiles are called. The board is
//! not turned, so a solution's moves are the user's own.

use crate::metric::total;
use crate::{
    Board, BoardError, Costs, GoalTest, Metric, Move, PartialGoal, Size, distance, neighbour,
};
use std::borrow::Cow;

/// For each cell, the home of the tile on it. The blank is the "tile" `blank_home`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    size: Size,
    blank: usize,
    blank_home: usize,
    homes: Vec<u32>,
    costs: Costs,
    goal_test: GoalTest,
}

impl Problem {
    /// Relabels `board` by `goal`, which must be of the same size. The metric is single-tile.
    pub fn new(board: &Board, goal: &Board) -> Result<Problem, BoardError> {
        Problem::in_metric(board, goal, Metric::SingleTile)
    }

    /// The same in any metric.
    pub fn in_metric(board: &Board, goal: &Board, metric: Metric) -> Result<Problem, BoardError> {
        if board.size() != goal.size() {
            return Err(BoardError::GoalSize { board: board.size(), goal: goal.size() });
        }
        let home_of = invert(goal.tiles());
        let homes = board.tiles().iter().map(|&tile| home_of[tile as usize]).collect();
        let (size, blank, blank_home) = (board.size(), board.blank(), goal.blank());
        let (costs, goal_test) = (Costs::new(metric, goal), GoalTest::default());
        Ok(Problem { size, blank, blank_home, homes, costs, goal_test })
    }

    /// The same with another test for the goal, which the goal board must pass.
    pub fn with_goal_test(self, goal_test: GoalTest) -> Problem {
        Problem { goal_test, ..self }
    }

    /// The same with the test of a partial goal.
    pub fn partial(
        board: &Board,
        goal: &Board,
        metric: Metric,
        partial: &PartialGoal,
    ) -> Result<Problem, BoardError> {
        Ok(Problem::in_metric(board, goal, metric)?.with_goal_test(GoalTest::new(partial, goal)?))
    }

    /// The same board with new homes, each of which must be reached. The metric is single-tile.
    pub(crate) fn with_homes(&self, homes: Vec<u32>) -> Problem {
        let (blank_home, (costs, goal_test)) = (homes[self.blank] as usize, Default::default());
        Problem { size: self.size, blank: self.blank, blank_home, homes, costs, goal_test }
    }

    /// Which boards are the goal.
    pub fn goal_test(&self) -> &GoalTest {
        &self.goal_test
    }

    /// The same board and goal in the single-tile metric.
    pub fn single_tile(&self) -> Problem {
        Problem { costs: Costs::default(), ..self.clone() }
    }

    /// What its moves cost.
    #[inline]
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// How its lengths are counted.
    #[inline]
    pub fn metric(&self) -> Metric {
        self.costs.metric()
    }

    /// The board's size.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The blank's cell.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// The blank's cell in the goal.
    #[inline]
    pub fn blank_home(&self) -> usize {
        self.blank_home
    }

    /// For each cell, the goal cell of what stands on it.
    #[inline]
    pub fn homes(&self) -> &[u32] {
        &self.homes
    }

    /// Whether the board is the goal.
    pub fn is_solved(&self) -> bool {
        self.goal_test.accepts(self.blank, &self.homes)
    }

    /// The blank's distance from home. Every way there has a number of steps with its parity.
    pub fn blank_distance(&self) -> usize {
        distance(self.size, self.blank, self.blank_home)
    }

    /// The length of a solution, in the problem's metric.
    pub fn length_of(&self, moves: &[Move]) -> u32 {
        if self.metric() == Metric::SingleTile {
            return moves.len() as u32;
        }
        let mut state = self.clone();
        total(self.metric(), moves, |step| {
            let vacated = state.blank;
            state.slide(step);
            self.costs.weight(state.homes[vacated] as usize)
        })
    }

    /// Whether the blank may end on other cells than its home.
    #[inline]
    pub fn is_blank_free(&self) -> bool {
        self.goal_test.is_shared(self.blank_home)
    }

    /// The parity of every solution's length, if they all have the same.
    pub fn parity(&self) -> Option<u32> {
        // A tile's number of steps has the parity of its distance from home.
        let tile = |(cell, &home): (usize, &u32)| {
            distance(self.size, cell, home as usize) as u32 & self.costs.weight(home as usize) & 1
        };
        match self.metric() {
            Metric::SingleTile if !self.is_blank_free() => Some(self.blank_distance() as u32 % 2),
            Metric::Heavy if self.goal_test.is_one_board() => {
                Some(self.homes.iter().enumerate().map(tile).sum::<u32>() % 2)
            }
            _ => None,
        }
    }

    /// How far apart the bounds of a batched IDA* are. Heavy lengths lie so close together that a bound for
    /// each would repeat most of the work.
    pub fn bound_step(&self) -> u32 {
        match self.metric() {
            Metric::Heavy => 2 * self.costs.unit(),
            _ => 1 + u32::from(self.parity().is_some()),
        }
    }

    /// The bound to search once no solution is shorter than `lower_bound`.
    pub fn bound_after(&self, lower_bound: u32) -> u32 {
        self.round_up(lower_bound).saturating_add(self.bound_step().saturating_sub(2))
    }

    /// A lower bound that needs no search and no table: the Manhattan distance, in the problem's metric, of the tiles that
    /// must end on their own homes.
    pub fn least_length(&self) -> u32 {
        let counts = |&(cell, &home): &(usize, &u32)| {
            cell != self.blank && !self.goal_test.is_shared(home as usize)
        };
        let tiles = self.homes.iter().enumerate().filter(counts);
        let cost = |(cell, &home): (usize, &u32)| {
            distance(self.size, cell, home as usize) as u64
                * u64::from(self.costs.weight(home as usize))
        };
        let longest_slide = self.size.rows().max(self.size.columns()).max(2) - 1;
        let steps_in_move = if self.metric() == Metric::MultiTile { longest_slide } else { 1 };
        let least = tiles.map(cost).sum::<u64>().div_ceil(steps_in_move as u64);
        self.round_up(least.try_into().unwrap_or(u32::MAX))
    }

    /// The bounds of the iterations from `first` on that prove a solution of `length` shortest.
    pub fn bounds(&self, first: u32, length: u32) -> impl Iterator<Item = u32> + use<> {
        let (last, step) = (self.round_down(length.saturating_sub(1)), self.bound_step());
        let next = move |&bound: &u32| (bound < last).then(|| bound.saturating_add(step).min(last));
        std::iter::successors((first < length).then_some(first), next)
    }

    /// The least length from `estimate` up that a solution can have.
    pub fn round_up(&self, estimate: u32) -> u32 {
        estimate.saturating_add(self.parity().map_or(0, |parity| (parity ^ estimate) % 2))
    }

    /// The greatest length up to `bound` that a solution can have, or else 0.
    pub fn round_down(&self, bound: u32) -> u32 {
        bound.saturating_sub(self.parity().map_or(0, |parity| (parity ^ bound) % 2))
    }

    /// Moves the blank, unless that would take it off the board.
    #[inline]
    pub fn slide(&mut self, step: Move) -> bool {
        let Some(to) = neighbour(self.size, self.blank, step) else { return false };
        self.homes.swap(self.blank, to);
        self.blank = to;
        true
    }

    /// Replays `moves`: whether all are legal and the last reaches the goal.
    pub fn is_solved_by(&self, moves: &[Move]) -> bool {
        let mut state = self.clone();
        moves.iter().all(|&step| state.slide(step)) && state.is_solved()
    }

    /// Some legal moves, up to where they first reach the goal.
    pub fn until_solved(&self, mut moves: Vec<Move>) -> Vec<Move> {
        let mut state = self.clone();
        moves.truncate(
            moves.iter().take_while(|&&step| !state.is_solved() && state.slide(step)).count(),
        );
        moves
    }

    /// This problem, or its reverse.
    pub fn directed(&self, reversed: bool) -> Cow<'_, Problem> {
        if reversed { Cow::Owned(self.reversed()) } else { Cow::Borrowed(self) }
    }

    /// The way from the goal to the board, if the goal is one board. Its solutions, undone, are this problem's.
    pub fn reversed(&self) -> Problem {
        let (homes, costs) = (invert(&self.homes), self.costs.renamed(&self.homes));
        let (blank, blank_home, goal_test) = (self.blank_home, self.blank, GoalTest::default());
        Problem { size: self.size, blank, blank_home, homes, costs, goal_test }
    }
}

fn invert(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    for (place, &item) in permutation.iter().enumerate() {
        inverse[item as usize] = place as u32;
    }
    inverse
}
