//! A planning problem in PDDL, whose facts put each tile on a cell.
//!
//! A cell is one object, as in `(at t_7 p_1_1)`, or two, as in `(at t6 x1 y1)`. The numbers in the objects' names
//! give the rows and the columns, and the facts about neighbours must agree with them.

use super::record::{Layout, Record};
use crate::instances::limits::LINE_BYTES;
use crate::instances::tiles::numbers::{Spelling, Tiles};
use crate::instances::tokens::source::Source;
use crate::text::quoted;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

/// A predicate and its arguments.
type Fact<'a> = Vec<&'a str>;
/// The two coordinates of a cell, as its names give them.
type Cell = (u32, u32);

/// The most lines of comments before a definition.
const LONGEST_PREAMBLE: usize = 1 << 10;

/// Takes the definition that begins on this line, or after the comments that do, and gives its board and goal unless
/// it is a domain. `None` if there is no definition.
pub(crate) fn take<R: Read>(line: u64, text: &str, rest: &mut Source<R>) -> Option<Option<Record>> {
    let code = |line: &str| line.split(';').next().unwrap_or_default().trim().to_lowercase();
    let is_definition =
        |code: &str| code.strip_prefix('(').is_some_and(|it| it.trim_start().starts_with("define"));
    if text.trim_start().starts_with(';') && line <= 8 {
        let first = (0..LONGEST_PREAMBLE)
            .find(|&at| rest.peek(at).is_none_or(|it| !code(it).is_empty()))?;
        is_definition(&code(rest.peek(first)?))
            .then(|| (0..first).for_each(|_| drop(rest.pop())))?;
        return Some(None);
    }
    let mut whole =
        text.trim_start().starts_with('(').then(|| code(text)).filter(|it| is_definition(it))?;
    let opened = |code: &str| code.matches('(').count() as i64 - code.matches(')').count() as i64;
    let mut depth = opened(&whole);
    while depth > 0 {
        let Some(next) = rest.pop().map(|it| code(&it)).filter(|_| whole.len() < LINE_BYTES) else {
            return Some(Some(Record::invalid(line, "a bracket is never closed")));
        };
        (whole, depth) = (whole + " " + &next, depth + opened(&next));
    }
    while rest.peek(0).is_some_and(|it| code(it).is_empty()) {
        rest.pop();
    }
    Some(read(line, &whole))
}

fn read(line: u64, code: &str) -> Option<Record> {
    let init = facts(section(code, ":init")?);
    let goal = section(code, ":goal").map(facts).unwrap_or_default();
    let mut record = match boards(&init, &goal) {
        Ok(boards) => {
            let [start, goal] = boards.map(|tiles| Record::new(line, Ok(tiles), Layout::Pddl));
            start.with_goal(goal)
        }
        Err(why) => {
            Record::invalid(line, format!("the PDDL problem is not read as a board: {why}"))
        }
    };
    record.id = facts(code)
        .iter()
        .find(|fact| fact[0] == "problem")
        .and_then(|it| it.get(1))
        .map(|&it| it.to_owned());
    Some(record)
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

/// The cell that some names give: by two numbers in them, or by two digits.
fn cell(names: &[&str]) -> Option<Cell> {
    match Vec::from_iter(names.iter().flat_map(|name| numbers(name)))[..] {
        [first, second] => Some((first, second)),
        [digits @ 10..100] => Some((digits / 10, digits % 10)),
        _ => None,
    }
}

/// Each cell and its tile, by the facts with this predicate.
fn placed<'a>(facts: &[Fact<'a>], predicate: &str) -> Result<Vec<(Cell, &'a str)>, String> {
    let place = |fact: &Fact<'a>| {
        let why = || format!("{} does not give a row and a column", quoted(&fact[2..].join(" ")));
        Ok((cell(&fact[2..]).ok_or_else(why)?, fact[1]))
    };
    facts.iter().filter(|fact| fact[0] == predicate && fact.len() >= 3).map(place).collect()
}

fn boards(init: &[Fact], goal: &[Fact]) -> Result<[Tiles; 2], String> {
    let placing = goal.iter().max_by_key(|fact| fact.len()).filter(|it| matches!(it.len(), 3 | 4));
    let placing = placing.ok_or("its goal puts no tiles on cells")?;
    let (start, end) = (placed(init, placing[0])?, placed(goal, placing[0])?);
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
    check_neighbours(placing, init, (firsts, seconds))?;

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
    let is_column_first = placing.len() == 4 && placing[2].starts_with(['x', 'c']);
    let is_turned = !ascends(false) && (ascends(true) || is_column_first);
    Ok([board(&start, is_turned)?, board(&end, is_turned)?])
}

/// Refuses facts about pairs of cells, or of coordinates, that are not those of a whole grid.
fn check_neighbours(
    placing: &Fact,
    init: &[Fact],
    (firsts, seconds): (usize, usize),
) -> Result<(), String> {
    let has_coordinates = placing.len() == 4;
    let mut edges = BTreeSet::new();
    for fact in init.iter().filter(|it| it.len() == 3 && it[0] != placing[0] && !is_blank(it[0])) {
        let cell = |name| if has_coordinates { cell(&[name, "0"]) } else { cell(&[name]) };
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
