//! Solutions as text, in three notations.
//!
//! Letters mean opposite things in two of them, so the text alone never tells which is meant:
//! [`Written`] holds what was written, and [`Written::play`] reads it in one notation.

use crate::ParseError;
use crate::setting::with_value;
use crate::text::quoted;
use std::fmt;
use std::str::FromStr;
use tilepdb_puzzle::{Board, Move, neighbour};

pub use tilepdb_puzzle::length_from;

/// Moves in one solution, with its run lengths written out.
pub const MOVES: usize = 10_000_000;

/// A way to write moves. Parses from and prints as `blank`, `tile` or `numbers`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// U, D, L, R: the way that the blank goes.
    #[default]
    Blank,
    /// U, D, L, R: the way that the tile goes.
    Tile,
    /// The number of each tile that slides, with spaces between.
    Numbers,
}

/// Every notation.
pub const NOTATIONS: [Notation; 3] = [Notation::Blank, Notation::Tile, Notation::Numbers];

impl Notation {
    pub(crate) fn name(self) -> &'static str {
        ["blank", "tile", "numbers"][self as usize]
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Notation {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Notation, ParseError> {
        let found = NOTATIONS.into_iter().find(|n| text.eq_ignore_ascii_case(n.name()));
        found.ok_or_else(|| ParseError(format!("{} is not blank, tile or numbers", quoted(text))))
    }
}

/// The blank's `moves` from `board`, as text. Numbers end at a move that leaves the board.
pub fn write(board: &Board, moves: &[Move], notation: Notation) -> String {
    match notation {
        Notation::Blank => moves.iter().map(|step| step.letter()).collect(),
        Notation::Tile => moves.iter().map(|step| step.opposite().letter()).collect(),
        Notation::Numbers => {
            let mut board = board.clone();
            let tiles = moves.iter().map_while(|&step| board.slide(step));
            tiles.map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ")
        }
    }
}

/// Letters with each run written as its letter and its length: `R2D3L` for `RRDDDL`.
pub fn with_run_lengths(letters: &str) -> String {
    let run = |run: &[u8]| match run.len() {
        1 => char::from(run[0]).to_string(),
        length => format!("{}{length}", char::from(run[0])),
    };
    letters.as_bytes().chunk_by(|a, b| a == b).map(run).collect()
}

/// A solution as it was written, with run lengths written out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written {
    /// Directions, of the blank or of the tile.
    Directions(Vec<Move>),
    /// The tiles that slide.
    Tiles(Vec<u32>),
}

/// What comes of playing a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// The blank's moves, up to the first that cannot be made.
    pub moves: Vec<Move>,
    /// The board after them.
    pub end: Board,
    /// Why the next move cannot be made, if there is one.
    pub illegal: Option<String>,
}

impl Played {
    /// The board after the last move, or else which move cannot be made and why.
    pub fn whole(self) -> Result<Board, String> {
        self.illegal
            .map_or(Ok(self.end), |why| Err(format!("move {}: {why}", self.moves.len() + 1)))
    }
}

fn direction(text: &str) -> Option<(Move, usize)> {
    let words = ["up", "down", "left", "right"];
    let arrows = ['↑', '↓', '←', '→'];
    let first = text.chars().next()?;
    Move::ALL.into_iter().find_map(|step| {
        let word = words[step as usize];
        if text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)) {
            return Some((step, word.len()));
        }
        let is_sign = first.to_ascii_uppercase() == step.letter() || first == arrows[step as usize];
        is_sign.then_some((step, first.len_utf8()))
    })
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;.->[](){}\"'".contains(c)
}

fn too_long() -> ParseError {
    ParseError(format!("the solution has more than {MOVES} moves"))
}

impl FromStr for Written {
    type Err = ParseError;

    /// Letters or words in either case, each with an optional count (`R2D3`), or tile numbers.
    fn from_str(text: &str) -> Result<Written, ParseError> {
        let letter = |byte| Move::ALL.into_iter().find(|step| step.letter() == char::from(byte));
        if text.len() <= MOVES && text.bytes().all(|byte| letter(byte).is_some()) {
            return Ok(Written::Directions(text.bytes().filter_map(letter).collect()));
        }
        // Between letters or numbers, an arrow to the right is "then", unless it is itself an item of a list.
        if text.contains('→')
            && !text.split(',').any(|item| item.trim_matches(is_separator) == "→")
            && (text.contains(|c: char| c.is_ascii_alphabetic())
                || text.trim_start().starts_with(|c: char| c.is_ascii_digit()))
        {
            return text.replace('→', " ").parse();
        }
        let mut rest = text.trim_start_matches(is_separator);
        if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let words = text.split(|c| c != '.' && c != '-' && is_separator(c));
            let words = words.flat_map(|word| word.trim_end_matches('-').split_inclusive('-'));
            let tile = |(word, place): (&str, usize)| {
                if place > MOVES {
                    return Err(too_long());
                }
                crate::units::whole_number(word.trim_end_matches('-').trim_end_matches('.'))
                    .ok_or_else(|| {
                        ParseError(format!("move {place}: {} is not a tile's number", quoted(word)))
                    })
            };
            let words = words.filter(|word| !word.is_empty());
            return words.zip(1..).map(tile).collect::<Result<_, _>>().map(Written::Tiles);
        }
        let mut moves = Vec::new();
        while !rest.is_empty() {
            let Some((step, length)) = direction(rest) else {
                let (place, sign) =
                    (moves.len() + 1, quoted(rest.split(is_separator).next().unwrap_or(rest)));
                return Err(ParseError(format!("move {place}: {sign} is not U, D, L or R")));
            };
            rest = &rest[length..];
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let count = if digits == 0 { 1 } else { rest[..digits].parse().unwrap_or(usize::MAX) };
            if count == 0 {
                return Err(ParseError(format!("move {}: a run of 0 moves", moves.len() + 1)));
            }
            if count > MOVES - moves.len() {
                return Err(too_long());
            }
            moves.resize(moves.len() + count, step);
            rest = rest[digits..].trim_start_matches(is_separator);
        }
        Ok(Written::Directions(moves))
    }
}

impl Written {
    /// The number of moves.
    pub fn len(&self) -> usize {
        match self {
            Written::Directions(moves) => moves.len(),
            Written::Tiles(tiles) => tiles.len(),
        }
    }

    /// Whether there are no moves.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of steps that `text` gives, if it is nothing but directions, and otherwise 0.
    pub(crate) fn directions_in(text: &str) -> usize {
        if let Ok(Written::Directions(moves)) = text.parse() { moves.len() } else { 0 }
    }

    /// The steps as they were written, with brackets round some. `marked` counts from 1, and is sorted.
    pub fn with_brackets(&self, marked: &[u32]) -> String {
        let (mut text, mut marked) = (String::new(), marked.iter().peekable());
        for index in 0..self.len() {
            let step = match self {
                Written::Directions(moves) => moves[index].letter().to_string(),
                Written::Tiles(tiles) => {
                    text.extend((index > 0).then_some(' '));
                    tiles[index].to_string()
                }
            };
            let is_marked = marked.next_if(|&&number| number as usize == index + 1).is_some();
            text.extend(if is_marked { ["[", &step, "]"] } else { ["", &step, ""] });
        }
        text
    }

    /// The notation that [`Written::play`] uses when asked for `wanted`: numbers can only be
    /// tiles, and letters are the blank's unless the tile's are wanted.
    pub fn notation(&self, wanted: Notation) -> Notation {
        match (self, wanted) {
            (Written::Tiles(_), _) => Notation::Numbers,
            (_, Notation::Numbers) if !self.is_empty() => Notation::Blank,
            _ => wanted,
        }
    }

    /// Plays the moves from `board`, until one cannot be made.
    pub fn play(&self, board: &Board, wanted: Notation) -> Played {
        let mut played =
            Played { moves: Vec::with_capacity(self.len()), end: board.clone(), illegal: None };
        for index in 0..self.len() {
            match self.step(index, &played.end, wanted) {
                Ok(step) => {
                    played.end.slide(step);
                    played.moves.push(step);
                }
                Err(why) => {
                    played.illegal = Some(why);
                    break;
                }
            }
        }
        played
    }

    /// If the moves are a solution of `board` with their letters read the other way, a remark that says so.
    pub fn other_notation(
        &self,
        board: &Board,
        wanted: Notation,
        is_solution: impl Fn(&[Move]) -> bool,
    ) -> Option<String> {
        let (other, mover) = match self.notation(wanted) {
            Notation::Blank => (Notation::Tile, "the tile"),
            Notation::Tile => (Notation::Blank, "the blank"),
            Notation::Numbers => return None,
        };
        let played = self.play(board, other);
        (played.illegal.is_none() && is_solution(&played.moves)).then(|| {
            let setting = with_value("moves", other);
            format!("it solves the board if each letter is the way {mover} goes ({setting})")
        })
    }

    fn step(&self, index: usize, board: &Board, wanted: Notation) -> Result<Move, String> {
        let beside = |step| neighbour(board.size(), board.blank(), step);
        match self {
            Written::Directions(moves) => {
                let (written, of_tile) = (moves[index], wanted == Notation::Tile);
                let step = if of_tile { written.opposite() } else { written };
                beside(step).map(|_| step).ok_or_else(|| match of_tile {
                    true => format!("no tile can slide {}", written.letter()),
                    false => format!("{} takes the blank off the board", written.letter()),
                })
            }
            Written::Tiles(tiles) => {
                let tile = tiles[index];
                let reaches =
                    |&step: &Move| beside(step).is_some_and(|at| board.tiles()[at] == tile);
                let step = Move::ALL.into_iter().find(reaches);
                step.ok_or_else(|| format!("tile {tile} is not next to the blank"))
            }
        }
    }
}
