//! A planning problem in PDDL, whose facts put each tile on a cell.
//!
//! A cell is one object, as in `(at t_7 p_1_1)`, or two, as in `(at t6 x1 y1)`. The numbers in the objects' names
//! give the rows and the columns, and the facts about neighbours must agree with them.

use crate::instances::board::tiles::{Spelling, Tiles};
use crate::instances::item::Fault;
use crate::instances::pieces::named::Found;
use crate::instances::summary::Layout;
use crate::text::quoted;
use std::collections::{BTreeMap, BTreeSet};

/// A predicate and its arguments.
type Fact<'a> = Vec<&'a str>;
/// The two coordinates of a cell, as its names give them.
type Cell = (u32, u32);

/// The problem's board and goal. `None` for a domain.
pub(crate) fn read(line: u64, text: &str) -> Option<Found> {
    let code = text.lines().map(|line| line.split(';').next().unwrap_or_default());
    let code = Vec::from_iter(code).join(" ").to_lowercase();
    let init = facts(section(&code, ":init")?);
    let goal = section(&code, ":goal").map(facts).unwrap_or_default();
    let fault =
        |why: String| Fault::new(line, format!("the PDDL problem is not read as a board: {why}"));
    let mut found = match boards(&init, &goal) {
        Ok([start, goal]) => {
            Found::new(line, Ok(start), Layout::Pddl).with_goal(line, Ok(goal), false)
        }
        Err(why) => Found::fault(fault(why)),
    };
    found.id = facts(&code)
        .iter()
        .find(|fact| fact[0] == "problem")
        .and_then(|it| it.get(1))
        .map(|&it| it.to_owned());
    Some(found)
}

/// The text from a keyword to the next one.
fn section<'a>(code: &'a str, keyword: &str) -> Option<&'a str> {
    code.split_once(keyword)?.1.split(':').next()
}

/// The innermost lists that are not negated.
fn facts(code: &str) -> Vec<Fact<'_>> {
    let lists = Vec::from_iter(code.split('('));
    let stated = lists.windows(2).filter(|pair| pair[0].trim() != "not");
    let words = stated
        .filter_map(|pair| Some(Vec::from_iter(pair[1].split_once(')')?.0.split_whitespace())));
    words.filter(|words| !words.is_empty()).collect()
}

fn numbers(name: &str) -> Vec<u32> {
    name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect()
}

fn is_blank(predicate: &str) -> bool {
    ["blank", "empty", "free", "clear", "gap"].iter().any(|word| predicate.contains(word))
}

/// How the facts name the cells.
struct Naming<'a> {
    /// The predicate that places a tile, and which of its arguments is the tile.
    predicate: &'a str,
    tile_is_last: bool,
    /// For cells that are numbered in one run: the first number, and the side of the square.
    run: Option<(u32, u32)>,
}

impl<'a> Naming<'a> {
    fn new(init: &[Fact<'a>], goal: &[Fact<'a>]) -> Result<Naming<'a>, String> {
        let first =
            goal.iter().max_by_key(|fact| fact.len()).filter(|fact| matches!(fact.len(), 3 | 4));
        let first = first.ok_or("its goal puts no tiles on cells")?;
        let others = || init.iter().filter(|fact| fact[0] != first[0]);
        // Only cells have neighbours.
        let is_cell =
            |name: &str| others().any(|fact| fact.len() == 3 && fact[1..].contains(&name));
        let last = first[first.len() - 1];
        let tile_is_last = !is_cell(last)
            && (is_cell(first[1]) || last.starts_with('t') && !first[1].starts_with('t'));
        let mut naming = Naming { predicate: first[0], tile_is_last, run: None };
        let names = naming.placed(init).chain(naming.placed(goal)).map(|(_, cell)| cell);
        let lone = names.filter(|cell| cell.len() == 1).map(|cell| numbers(cell[0]));
        let lone = BTreeSet::from_iter(lone.filter(|it| it.len() == 1).map(|it| it[0]));
        let side = (lone.len() as u32 + 1).isqrt();
        let is_run = lone.last().is_some_and(|&last| last <= side * side);
        naming.run = is_run.then(|| {
            (
                u32::from(
                    !lone.contains(&0)
                        && (lone.contains(&(side * side))
                            || init.iter().flatten().all(|name| numbers(name) != [0])),
                ),
                side,
            )
        });
        Ok(naming)
    }

    /// Each tile, and the names of its cell.
    fn placed<'b>(&self, facts: &'b [Fact<'a>]) -> impl Iterator<Item = (&'a str, &'b [&'a str])> {
        let placing = facts.iter().filter(|fact| fact[0] == self.predicate && fact.len() >= 3);
        placing.map(|fact| match self.tile_is_last {
            true => (fact[fact.len() - 1], &fact[1..fact.len() - 1]),
            false => (fact[1], &fact[2..]),
        })
    }

    fn cell(&self, names: &[&str]) -> Option<Cell> {
        match (&Vec::from_iter(names.iter().flat_map(|name| numbers(name)))[..], self.run) {
            (&[first, second], _) => Some((first, second)),
            (&[number], Some((first, side))) => {
                number.checked_sub(first).map(|it| (it / side, it % side))
            }
            (&[digits @ 10..100], None) => Some((digits / 10, digits % 10)),
            _ => None,
        }
    }
}

fn boards(init: &[Fact], goal: &[Fact]) -> Result<[Tiles; 2], String> {
    let naming = Naming::new(init, goal)?;
    let place = |facts| {
        let cell = |(tile, names): (_, &[&str])| match naming.cell(names) {
            Some(cell) => Ok((cell, tile)),
            None => Err(format!(
                "the name {} does not give a row and a column",
                quoted(&names.join(" "))
            )),
        };
        naming.placed(facts).map(cell).collect::<Result<Vec<_>, _>>()
    };
    let (start, end) = (place(init)?, place(goal)?);
    let extent = |of: fn(&Cell) -> u32| {
        let all = || start.iter().map(|(cell, _)| of(cell));
        let least = all().min().unwrap_or(0);
        (least, (all().max().unwrap_or(0) - least) as usize + 1)
    };
    let ((top, firsts), (left, seconds)) = (extent(|cell| cell.0), extent(|cell| cell.1));
    let cells = firsts.saturating_mul(seconds);
    if !(cells - 1..=cells).contains(&start.len()) {
        return Err(format!("it places {} tiles on {firsts} by {seconds} cells", start.len()));
    }
    check_neighbours(&naming, init, (firsts, seconds))?;

    // Tiles are numbered in the order of their names. If there is one on every cell, the blank is the one
    // that a fact calls so, or else the first.
    let blank = init.iter().find(|fact| fact.len() == 2 && is_blank(fact[0])).map(|fact| fact[1]);
    let names = BTreeSet::from_iter(
        start.iter().map(|&(_, tile)| (Some(tile) != blank, numbers(tile), tile)),
    );
    let renumbered = names.iter().zip(u32::from(names.len() < cells)..);
    let is_renumbered =
        renumbered.clone().any(|((_, own, _), number)| own[..] != [number] && number > 0);
    let tiles = BTreeMap::from_iter(renumbered.map(|((.., name), number)| (*name, number)));
    let board = |placed: &[(Cell, &str)], is_turned: bool| {
        let mut numbers = vec![0; cells];
        for &((first, second), tile) in placed {
            let first = first.checked_sub(top).map(|it| it as usize).filter(|&it| it < firsts);
            let second = second.checked_sub(left).map(|it| it as usize).filter(|&it| it < seconds);
            let (first, second) =
                first.zip(second).ok_or("its goal has a cell outside the board")?;
            let cell = if is_turned { second * firsts + first } else { first * seconds + second };
            numbers[cell] = *tiles.get(tile).ok_or("its goal has a tile that its start lacks")?;
        }
        let shape = Some(if is_turned { (seconds, firsts) } else { (firsts, seconds) });
        let spelling = if is_renumbered { Spelling::Named } else { Spelling::Plain };
        Some(Tiles { numbers, shape, spelling })
            .filter(Tiles::is_permutation)
            .ok_or("it does not put each tile on a cell of its own")
    };
    // Either coordinate may be the row. The lengths are the same both ways, and the usual goals ascend along rows.
    let ascends = |is_turned| {
        board(&end, is_turned)
            .is_ok_and(|it| it.numbers.iter().filter(|&&tile| tile > 0).is_sorted())
    };
    let is_column_first =
        naming.placed(init).all(|(_, names)| names.len() == 2 && names[0].starts_with(['x', 'c']));
    let is_turned = !ascends(false) && (ascends(true) || is_column_first);
    Ok([board(&start, is_turned)?, board(&end, is_turned)?])
}

/// Refuses facts about pairs of cells, or of coordinates, that are not those of a whole grid.
fn check_neighbours(
    naming: &Naming,
    init: &[Fact],
    (firsts, seconds): (usize, usize),
) -> Result<(), String> {
    let has_coordinates = naming.placed(init).any(|(_, names)| names.len() == 2);
    let mut edges = BTreeSet::new();
    for fact in
        init.iter().filter(|it| it.len() == 3 && it[0] != naming.predicate && !is_blank(it[0]))
    {
        let cell =
            |name| if has_coordinates { naming.cell(&[name, "0"]) } else { naming.cell(&[name]) };
        let Some((a, b)) = cell(fact[1]).zip(cell(fact[2])) else { continue };
        if u64::from(a.0.abs_diff(b.0)) + u64::from(a.1.abs_diff(b.1)) != 1 {
            return Err(format!(
                "{} joins cells that are no neighbours in a grid",
                quoted(&fact.join(" "))
            ));
        }
        edges.insert((a.min(b), a.max(b)));
    }
    let wanted = 2 * firsts * seconds - firsts - seconds;
    match has_coordinates || edges.is_empty() || edges.len() == wanted {
        true => Ok(()),
        false => Err(format!("it joins {} pairs of cells, and the grid has {wanted}", edges.len())),
    }
}
