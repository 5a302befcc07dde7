//! The one list of names, for labels, columns and JSON keys. Case, punctuation and Unicode form do not count.

use crate::text::simplified;
use std::ops::Range;

const LONGEST_NAME: usize = 256;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Board,
    /// The board as the cell of each tile.
    Positions,
    /// The board if no other field is, else its id: `puzzle`, `instance`.
    BoardOrId,
    Id,
    Goal,
    /// The goal if it holds a board: `end`, `final`, `solved`.
    End,
    Size,
    Rows,
    Columns,
    /// A length that says that it is the shortest, which outranks a plain one.
    Optimal,
    Length,
    Solution,
    /// A solution, or a number of moves.
    Moves,
    /// A solution unless it is a number, by the end of its name: `model_answer`, `predicted_moves`.
    Answer,
    /// A number that a log gives beside a board, and that is not read.
    Figure,
    Notation,
    Metric,
    /// The two parts of a partial goal, and the board where a solution of it ends, which is not read.
    Only,
    Alike,
    Reached,
    Status,
    Message,
}

impl Role {
    /// Whether a field in this role may hold the record's board.
    pub fn is_board(self) -> bool {
        matches!(self, Role::Board | Role::Positions | Role::BoardOrId)
    }
}

/// The words that may follow an adjective in the name of a board.
pub(crate) const NOUNS: [&str; 8] =
    ["state", "board", "tiles", "grid", "configuration", "config", "position", ""];

fn is_called(name: &str, adjectives: &[&str]) -> bool {
    let mut rests = adjectives.iter().filter_map(|adjective| name.strip_prefix(adjective));
    rests.any(|rest| NOUNS.contains(&rest))
}

/// Whether a name calls a board the start, which implies that a goal belongs to it.
pub(crate) fn is_start(name: &str) -> bool {
    is_called(&simplified(name), &["start", "starting", "init", "initial", "from"])
}

pub(crate) fn role(name: &str) -> Option<Role> {
    if name.trim() == "#" {
        return Some(Role::Id);
    }
    let name = (name.len() <= LONGEST_NAME).then(|| simplified(name))?;
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    // Most names that end in a digit are ids such as `b12`, so they skip the slower tests below.
    if name.ends_with(char::is_numeric) && !has(&["opt", "shortest", "min", "solution"]) {
        return (name == "unnamed0").then_some(Role::Id);
    }
    let is = |adjectives: &[&str]| is_called(&name, adjectives);
    let measures = ["len", "moves", "cost", "dist", "depth", "steps"];
    let answers =
        ["solution", "moves", "movedtiles", "tilesmoved", "actions", "answer", "response"];
    Some(match name.as_str() {
        "" => return None,
        "id" | "name" | "no" | "nr" | "num" | "number" | "index" | "idx" | "label" | "case"
        | "boardid" | "puzzleid" | "instanceid" | "problemid" => Role::Id,
        "puzzle" | "instance" | "problem" | "input" | "position" | "scramble" | "from" => {
            Role::BoardOrId
        }
        "positions" | "tilepositions" => Role::Positions,
        "cells" | "permutation" => Role::Board,
        "size" | "shape" | "boardsize" | "dimensions" => Role::Size,
        "rows" | "height" => Role::Rows,
        "columns" | "cols" | "width" => Role::Columns,
        "optimal" | "opt" | "optimum" | "actual" | "hstar" => Role::Optimal,
        "length" | "len" | "dist" | "distance" | "depth" | "cost" | "expected" | "nummoves"
        | "movecount" | "solutionlength" | "sollen" | "solutionlen" | "solutioncost"
        | "solutiondepth" | "pathlength" | "expectedlength" => Role::Length,
        "solution" | "path" | "actions" | "solutionpath" | "solutionmoves" | "movesequence"
        | "movelist" | "plan" | "answer" | "response" | "completion" => Role::Solution,
        "end" | "final" | "finish" | "solved" | "to" | "destination" => Role::End,
        "moves" => Role::Moves,
        "seed" | "nodes" | "generated" | "expanded" | "time" | "seconds" => Role::Figure,
        "notation" => Role::Notation,
        "metric" => Role::Metric,
        "only" => Role::Only,
        "alike" => Role::Alike,
        "reached" => Role::Reached,
        "status" => Role::Status,
        "message" => Role::Message,
        _ if is(&["goal", "target", "final", "end"]) => Role::Goal,
        _ if is(&["solved", "solution", "desired", "finish", "finished", "ending"]) => Role::End,
        _ if is(&["", "puzzle", "scrambled"]) || is_start(&name) => Role::Board,
        _ if has(&["optimiz", "optimis", "minute"]) => return None,
        _ if has(&["opt", "shortest", "min"]) && has(&measures) => Role::Optimal,
        _ if has(&["scrambl", "shuffl", "legal", "valid", "possible", "best", "bound"]) => {
            return None;
        }
        _ if answers.iter().any(|noun| name.ends_with(noun)) || name.starts_with("solutionstr") => {
            Role::Answer
        }
        _ => return None,
    })
}

/// A header whose separators differ from those of its rows, so that only the order of its names can be used.
#[derive(Clone, Debug)]
pub(crate) struct Titles {
    roles: Vec<Option<Role>>,
    /// How many columns it names before the board, if it names the board.
    pub before_board: Option<usize>,
}

impl Titles {
    /// `None` if the words are a title or a remark.
    pub fn new(words: &[&str], delimited: bool) -> Option<Titles> {
        let (mut roles, mut rest) = (Vec::new(), words);
        while let [word, others @ ..] = rest {
            // Two words may be one name, as "initial state" is.
            let pair = others.first().filter(|_| !delimited);
            let pair = pair.and_then(|next| role(&format!("{word}{next}")));
            let pair =
                pair.filter(|&pair| pair != Role::Optimal || role(word) != Some(Role::Board));
            roles.push(pair.or(role(word)));
            rest = &others[usize::from(pair.is_some())..];
        }
        let place = |wanted| roles.iter().position(|&role| role == Some(wanted));
        let before_board = place(Role::Board).or(place(Role::BoardOrId));
        let known = roles.iter().flatten().count();
        let is_header = roles.len() >= 2 && (delimited || known >= 2);
        is_header.then_some(Titles { roles, before_board: before_board.filter(|_| known >= 2) })
    }

    /// Whether it names a goal, and then a board.
    pub fn has_goal_first(&self) -> bool {
        let goal = self.roles.iter().position(|role| matches!(role, Some(Role::Goal | Role::End)));
        goal.is_some_and(|goal| Some(goal) < self.before_board)
    }

    /// Whether it puts the board at this place on a line of `total` tokens: by the board's name, or by naming every
    /// other column.
    pub fn places_board(&self, place: &Range<usize>, total: usize) -> bool {
        let is_right = |at: usize| self.roles[at].is_none() == place.contains(&at);
        self.before_board == Some(place.start)
            || self.roles.len() == total && (0..total).all(is_right)
    }

    /// Whether it can be the header of a line with these numbers of columns around the board.
    pub fn fits(&self, before: usize, after: usize) -> bool {
        self.before_board.map_or(self.roles.len() > before + after, |named| named == before)
    }

    /// The token that it calls the length, on a line of `total` with the board at `start..end`.
    pub fn length_column(&self, start: usize, end: usize, total: usize) -> Option<usize> {
        let place = |wanted| self.roles.iter().position(|&role| role == Some(wanted));
        let column = place(Role::Optimal).or(place(Role::Length)).or(place(Role::Moves))?;
        let token = match self.before_board {
            _ if column < start => column,
            Some(board) => end + column.checked_sub(board + 1)?,
            None => (total + column).checked_sub(self.roles.len()).filter(|&at| at >= end)?,
        };
        (token < total).then_some(token)
    }
}

/// The field of a result record that a column of this name stands for, where names vary.
pub fn usual_name(name: &str) -> Option<&'static str> {
    match role(name)? {
        Role::Board => Some("board"),
        Role::Goal => Some("goal"),
        Role::End => Some("end"),
        Role::Size => Some("size"),
        Role::Optimal | Role::Length => Some("length"),
        _ => None,
    }
}

/// Whether a row that begins with this word sums up the rows above it.
pub fn is_sum(word: &str) -> bool {
    let sums =
        ["total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median", "min", "max"];
    sums.contains(&simplified(word).as_str())
}
