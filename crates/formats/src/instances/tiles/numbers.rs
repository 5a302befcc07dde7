//! From numbers to a board: the checks that every layout ends in, and their messages.

use crate::instances::tokens::row::{Sign, Token};
use crate::setting::with_value;
use crate::units::counted;
use tilepdb_puzzle::{Board, Goal, Size};

/// Numbers that should be a board, and the shape that their rows showed, if any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles {
    pub numbers: Vec<u32>,
    pub shape: Option<(usize, usize)>,
    pub spelling: Spelling,
}

/// How tiles were written, where the user may have to be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Spelling {
    #[default]
    Plain,
    /// As one word, which a spreadsheet takes for a number.
    Packed,
    /// With a letter for the blank.
    Letter,
    /// Numbered from 0, with a sign for the blank. They have been renumbered from 1.
    FromZero(Sign),
    /// With a row that is one cell short, and nothing to show where.
    ShortRow,
    /// With names, which have been numbered in their order.
    Named,
}

/// The numbers of a board's tokens. `None` if one of them is a word.
pub(crate) fn numbers_of(tokens: &[Token]) -> Option<(Vec<u32>, Spelling)> {
    let mut numbers = Vec::with_capacity(tokens.len());
    numbers.extend(tokens.iter().map_while(|token| token.value));
    let plain = (numbers.len() == tokens.len()).then_some((numbers, Spelling::Plain));
    match plain {
        Some((ref numbers, _)) if is_permutation(numbers) => plain,
        _ => with_sign_as_blank(tokens).or(plain),
    }
}

/// The tiles of some tokens of which one is -1 or a letter, if the others are a full run from 1 or from 0.
fn with_sign_as_blank(tokens: &[Token]) -> Option<(Vec<u32>, Spelling)> {
    let mut signs = tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.sign?)));
    let (Some((blank, sign)), None) = (signs.next(), signs.next()) else { return None };
    let numbered = |added: u32| {
        let tile = |(at, token): (usize, &Token)| match at == blank {
            true => Some(0),
            false => token.value?.checked_add(added),
        };
        let numbers = tokens.iter().enumerate().map(tile).collect::<Option<Vec<_>>>()?;
        is_permutation(&numbers).then_some(numbers)
    };
    let is_letter = sign == Sign::Letter && tokens[blank].value != Some(0);
    let from_one =
        numbered(0).map(|it| (it, if is_letter { Spelling::Letter } else { Spelling::Plain }));
    // A letter before or after a whole board is its name.
    let may_renumber = sign == Sign::MinusOne || (1..tokens.len() - 1).contains(&blank);
    from_one
        .or_else(|| numbered(1).filter(|_| may_renumber).map(|it| (it, Spelling::FromZero(sign))))
}

/// Whether the numbers are `0..n`, or `1..=n` with `n` for the blank.
pub(crate) fn is_permutation(numbers: &[u32]) -> bool {
    let largest = numbers.len() - usize::from(numbers.contains(&0));
    distinct_up_to(numbers.iter().copied(), largest) == numbers.len()
}

/// How many different numbers there are that are no larger than `largest`.
pub(crate) fn distinct_up_to(numbers: impl Iterator<Item = u32>, largest: usize) -> usize {
    let mut small = [false; 65];
    let mut large = if largest < small.len() { Vec::new() } else { vec![false; largest + 1] };
    let seen = if large.is_empty() { &mut small[..=largest] } else { &mut large[..] };
    let mut is_new =
        |number: u32| seen.get_mut(number as usize).map(|it| !std::mem::replace(it, true));
    numbers.filter(|&number| is_new(number) == Some(true)).count()
}

pub(crate) fn square(cells: usize) -> Option<Size> {
    let side = cells.isqrt();
    Size::new(side, side).ok().filter(|size| size.cells() == cells)
}

/// The square whose number of cells is nearest.
pub(crate) fn nearest_square(cells: usize) -> usize {
    let side = cells.isqrt().max(2);
    if cells > side * side + side { (side + 1) * (side + 1) } else { side * side }
}

/// Why `numbers` cannot fill `cells` cells, which is what `whose` has.
pub(crate) fn wrong_count(numbers: &[u32], cells: usize, whose: &str) -> String {
    let counts = format!("{} where {whose} {cells}", counted(numbers.len(), "number"));
    let mut seen = vec![false; cells];
    for &number in numbers {
        let tile = if number as usize == cells { 0 } else { number as usize };
        seen.get_mut(tile).into_iter().for_each(|mark| *mark = true);
    }
    let mut missing = (0..cells).filter(|&tile| !seen[tile]);
    match (missing.next(), missing.next()) {
        (Some(0), None) => format!("the blank (0) is missing ({counts})"),
        (Some(tile), None) => format!("tile {tile} is missing ({counts})"),
        _ => counts,
    }
}

impl Tiles {
    pub fn is_permutation(&self) -> bool {
        self.numbers.len() >= 2 && is_permutation(&self.numbers)
    }

    /// How many of its cells repeat a tile, or hold a number that is too large for one.
    pub fn misses(&self) -> usize {
        self.numbers.len() - distinct_up_to(self.numbers.iter().copied(), self.numbers.len())
    }

    pub fn size(&self, stated: Option<Size>) -> Result<Size, String> {
        let count = self.numbers.len();
        let has_lost_zero = self.spelling == Spelling::Packed
            && self.is_permutation()
            && !self.numbers.contains(&0);
        match (self.shape, stated) {
            (None, _)
                if has_lost_zero
                    && stated.or(square(count + 1)).is_some_and(|it| it.cells() == count + 1) =>
            {
                Err(format!(
                    "the blank (0) is missing from these {count} digits: a spreadsheet takes a leading 0 off a number, so put it back and store the column as text"
                ))
            }
            (Some((rows, columns)), _) => {
                let size = Size::new(rows, columns).map_err(|error| error.to_string())?;
                match stated.filter(|&stated| stated != size) {
                    Some(stated) => Err(format!("the rows make a {size} board, not {stated}")),
                    None => Ok(size),
                }
            }
            (None, Some(size)) if size.cells() == count => Ok(size),
            (None, Some(size)) => {
                Err(wrong_count(&self.numbers, size.cells(), &format!("a {size} board has")))
            }
            (None, None) => square(count).ok_or_else(|| self.why_no_size()),
        }
    }

    fn why_no_size(&self) -> String {
        let (count, cells) = (self.numbers.len(), nearest_square(self.numbers.len()));
        let side = cells.isqrt();
        let as_square = wrong_count(&self.numbers, cells, &format!("a {side}x{side} board has"));
        if !self.is_permutation() {
            return as_square;
        }
        let rows = (1..=count.isqrt()).rfind(|&rows| count.is_multiple_of(rows)).unwrap_or(1);
        let shape = |rows, columns| with_value("size", format_args!("{rows}x{columns}"));
        let shapes = format!("{} or {}", shape(rows, count / rows), shape(count / rows, rows));
        match count + 1 == cells || (rows == 1 && count > 3) {
            true => format!("{as_square}; if the board is not square, give {shapes}"),
            false => format!("{count} tiles on one line do not tell the shape: give {shapes}"),
        }
    }

    pub fn into_board(self, stated: Option<Size>, positions: bool) -> Result<Board, String> {
        let size = self.size(stated)?;
        let (mut numbers, cells) = (self.numbers, size.cells() as u32);
        // Without a 0, cells are counted from 1, or the largest number stands for the blank.
        if numbers.contains(&cells) && !numbers.contains(&0) {
            for number in &mut numbers {
                if positions {
                    *number -= 1;
                } else if *number == cells {
                    *number = 0;
                }
            }
        }
        let board = Board::new(size, numbers).map_err(|error| match positions {
            true => error.to_string().replace("tile", "cell").replace("the blank (0)", "cell 0"),
            false => error.to_string(),
        })?;
        if !positions {
            return Ok(board);
        }
        let mut tiles = vec![0; size.cells()];
        for (tile, &cell) in board.tiles().iter().enumerate() {
            tiles[cell as usize] = tile as u32;
        }
        Board::new(size, tiles).map_err(|error| error.to_string())
    }
}

/// A goal as a file states it. Tiles on one line take their shape from the board.
#[derive(Clone, Debug)]
pub(crate) enum StatedGoal {
    Known(Goal),
    /// With whether the numbers are the cell of each tile.
    Flat(Tiles, bool),
}

impl StatedGoal {
    pub fn new(tiles: Tiles, positions: bool) -> Result<StatedGoal, String> {
        if tiles.shape.is_none() && tiles.is_permutation() {
            return Ok(StatedGoal::Flat(tiles, positions));
        }
        Ok(StatedGoal::Known(Goal::Board(tiles.into_board(None, positions)?)))
    }

    pub fn for_size(&self, size: Option<Size>) -> Result<Goal, String> {
        match self {
            StatedGoal::Known(goal) => Ok(goal.clone()),
            StatedGoal::Flat(tiles, positions) => {
                let size = size.filter(|size| {
                    size.cells() == tiles.numbers.len() || square(tiles.numbers.len()).is_none()
                });
                tiles.clone().into_board(size, *positions).map(Goal::Board)
            }
        }
    }
}
