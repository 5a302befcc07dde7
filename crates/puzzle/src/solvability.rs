//! Whether a goal can be reached, in linear time, and why.
//!
//! A move swaps two things and takes the blank one step, so the parity of the permutation and
//! that of the blank's distance from home change together. With two rows and two columns or more,
//! nothing else stands in the way (Johnson and Story, 1879). So a partial goal can always be reached if it has goal boards
//! of both parities.

use crate::{Board, Goal, NAMED_GOALS, Problem, distance, is_line};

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

/// Two homes of one class whose exchange makes a goal board that no moves lead to from the first, if there are any.
///
/// Any two tiles will do. A tile and the blank do only an even distance apart, since the blank's distance counts too.
fn exchangeable(problem: &Problem) -> Option<[usize; 2]> {
    let (blank, classes) = (problem.blank_home(), problem.goal_test().shared_classes());
    // The pair nearest to the blank's home is preferred, since a reduction places those tiles last.
    let pairs = classes.into_iter().filter_map(|mut cells| {
        cells.sort_by_key(|&cell| distance(problem.size(), cell, blank));
        match cells[..] {
            [first, second] if first == blank => {
                distance(problem.size(), first, second).is_multiple_of(2).then_some([first, second])
            }
            [first, second, third, ..] if first == blank => Some([second, third]),
            _ => Some([cells[0], cells[1]]),
        }
    });
    pairs.min_by_key(|&[_, farther]| distance(problem.size(), farther, blank))
}

/// In a single row or column, the nearest cell on which the blank gives a board that is the goal.
fn end_in_line(problem: &Problem) -> Option<usize> {
    let (test, blank) = (problem.goal_test(), problem.blank_home());
    let homes = problem.homes().iter().map(|&home| home as usize).filter(|&home| home != blank);
    let classes = Vec::from_iter(homes.map(|home| test.class(home)).enumerate());
    // The tiles before the blank stand on the cells of their places in the order, and those after it one further.
    let before = classes.iter().take_while(|&&(place, class)| class == test.class(place)).count();
    let after =
        classes.iter().rev().take_while(|&&(place, class)| class == test.class(place + 1)).count();
    let ends =
        (classes.len() - after..=before).filter(|&cell| test.class(cell) == test.class(blank));
    ends.min_by_key(|cell| cell.abs_diff(problem.blank()))
}

/// Whether any sequence of moves reaches the goal.
pub fn is_solvable(problem: &Problem) -> bool {
    if is_line(problem.size()) {
        return end_in_line(problem).is_some();
    }
    swap_parity(problem) == problem.blank_distance() % 2 || exchangeable(problem).is_some()
}

/// For a solvable problem, a solvable one whose goal is a single one of its goal boards. Each tile of a class gets the nearest
/// of its cells that is left. The metric is single-tile.
pub fn with_one_goal_board(problem: &Problem) -> Problem {
    let (size, blank, test) = (problem.size(), problem.blank(), problem.goal_test());
    let mut homes = problem.homes().to_vec();
    if let Some(end) = is_line(size).then(|| end_in_line(problem)).flatten() {
        homes = (0..size.cells() as u32).filter(|&cell| cell as usize != end).collect();
        homes.insert(blank, end as u32);
        return problem.with_homes(homes);
    }
    for mut left in test.shared_classes() {
        let class = left[0];
        left.retain(|&cell| cell != problem.blank_home());
        for cell in (0..size.cells())
            .filter(|&cell| cell != blank && test.class(problem.homes()[cell] as usize) == class)
        {
            let nearest = (0..left.len()).min_by_key(|&place| distance(size, cell, left[place]));
            homes[cell] = left.remove(nearest.expect("a class has a cell for each tile")) as u32;
        }
    }
    if let Some(pair) =
        exchangeable(problem).filter(|_| !is_solvable(&problem.with_homes(homes.clone())))
    {
        let both = homes.iter_mut().filter(|home| pair.contains(&(**home as usize)));
        both.for_each(|home| *home ^= (pair[0] ^ pair[1]) as u32);
    }
    problem.with_homes(homes)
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
    if exchangeable(problem).is_some() {
        return "the goal has boards of both parities, so every board can reach one of them"
            .to_owned();
    }
    let parity = |count: usize| if count.is_multiple_of(2) { "even" } else { "odd" };
    let (swaps, steps) = (swap_parity(problem), problem.blank_distance());
    let (link, verdict) =
        if swaps == steps % 2 { ("and", "they agree") } else { ("but", "they can never agree") };
    let preface = match problem.is_blank_free() {
        true => {
            "only one tile is left out, whose home is an odd distance from the blank's, so parity counts as for the whole board: "
        }
        false => "",
    };
    format!(
        "{preface}the board is an {} permutation of the goal {link} the blank is an {} distance ({steps}) \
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
