//! Whether a goal can be reached, in linear time, and why.
//!
//! A move swaps two things and takes the blank one step, so the parity of the permutation and
//! that of the blank's distance from home change together. With two rows and two columns or more,
//! nothing else stands in the way (Johnson and Story, 1879).

use crate::{Board, Goal, NAMED_GOALS, Problem, is_line};

/// The parity of the swaps, the blank's included, that sort the board.
fn swap_parity(problem: &Problem) -> usize {
    if problem.homes().len() <= u64::BITS as usize {
        // It is that of the inversions, which a small board can count without a branch: a tile is inverted
        // with each tile seen so far whose home is higher, and XOR keeps the parity of the number of bits.
        let step = |(seen, inversions): (u64, u64), &home: &u32| {
            (seen | 1 << home, inversions ^ seen >> home)
        };
        return problem.homes().iter().fold((0, 0), step).1.count_ones() as usize % 2;
    }
    let mut homes = problem.homes().to_vec();
    let mut swaps = 0;
    for cell in 0..homes.len() {
        while homes[cell] as usize != cell {
            let home = homes[cell] as usize;
            homes.swap(cell, home);
            swaps += 1;
        }
    }
    swaps % 2
}

/// Whether any sequence of moves reaches the goal.
pub fn is_solvable(problem: &Problem) -> bool {
    if is_line(problem.size()) {
        let tiles = problem.homes().iter().filter(|&&home| home as usize != problem.blank_home());
        return tiles.is_sorted();
    }
    swap_parity(problem) == problem.blank_distance() % 2
}

/// The argument for [`is_solvable`]'s answer, in a sentence.
pub fn reason(problem: &Problem) -> String {
    if is_line(problem.size()) {
        let verdict = if is_solvable(problem) { "are" } else { "are not" };
        return format!(
            "tiles cannot pass each other in a single row or column, and these {verdict} in the \
             goal's order"
        );
    }
    let parity = |count: usize| if count.is_multiple_of(2) { "even" } else { "odd" };
    let (swaps, steps) = (swap_parity(problem), problem.blank_distance());
    let (link, verdict) =
        if swaps == steps % 2 { ("and", "they agree") } else { ("but", "they can never agree") };
    format!(
        "the board is an {} permutation of the goal {link} the blank is an {} distance ({steps}) \
         from home; every move flips both parities, so {verdict}",
        parity(swaps),
        parity(steps),
    )
}

/// The named goals that `board` can reach, of last, first and snail in that order.
pub fn reachable_goals(board: &Board) -> Vec<Goal> {
    let reachable = |goal: &Goal| {
        let problem = goal.board(board.size()).and_then(|goal| Problem::new(board, &goal));
        problem.is_ok_and(|problem| is_solvable(&problem))
    };
    NAMED_GOALS.into_iter().filter(reachable).collect()
}
