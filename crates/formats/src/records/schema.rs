//! The fields of a record. To add one, add a line to `schema!` below, and fill it in where its
//! value is known, which is usually `records.rs` in `tilepdb`. `docs/solving.md` tells users what each means.
//! Its type must be among `field_types!`.
//!
//! Invariant: a field that a release has written keeps its name and its meaning. A file from an
//! earlier release lacks the newer fields, so the default of a field must be true of such a file.

use super::shard::Shard;
use super::value::Value;
use crate::ParseError;
use crate::align::Column;
use crate::kept::Kept;
use crate::moves::{Notation, Written, with_run_lengths};
use crate::units::{parse_count, show_count, show_length};
use group::*;
use std::sync::Arc;
use tilepdb_puzzle::{
    Board, GoalTest, Metric, PartialGoal, Problem, Size, length_from, metric_name,
};

/// The commands and the flags that put a field into the output, as bits.
#[allow(missing_docs)]
pub mod group {
    pub const SOLVE: u16 = 1;
    pub const CHECK: u16 = 1 << 1;
    pub const ESTIMATE: u16 = 1 << 2;
    pub const GRADE: u16 = 1 << 3;
    pub const GENERATE: u16 = 1 << 4;
    pub const ITERATIONS: u16 = 1 << 5;
    pub const BEST_MOVES: u16 = 1 << 6;
    pub const ALL: u16 = 1 << 7;
    pub const SHARD: u16 = 1 << 8;
    pub const BOUND: u16 = 1 << 9;
    pub const FORECAST: u16 = 1 << 10;
    pub const COMPARE: u16 = 1 << 11;
    /// The commands that read boards.
    pub(super) const READ: u16 = SOLVE | CHECK | ESTIMATE | GRADE;
    /// What the files of `solve` and `compare` may hold.
    pub const STORED: u16 = SOLVE | OPTIONAL | FORECAST | COMPARE;
    /// The flags of `solve`.
    pub(super) const OPTIONAL: u16 = ITERATIONS | BEST_MOVES | ALL | SHARD | BOUND;
}

/// Defines [`Record`] and the table of its fields. Their order here is their order in the output.
macro_rules! schema {
    ($($(#[$doc:meta])* $name:ident: $type:ty => $groups:expr,)*) => {
        /// What is known about one board. A command prints the fields of its own groups.
        #[derive(Clone, Debug, Default)]
        pub struct Record {
            $($(#[$doc])* pub $name: $type,)*
            /// The user's own fields.
            pub kept: Vec<Kept>,
            /// Whether nobody has stated the goal. This is not written.
            pub is_goal_assumed: bool,
        }

        static FIELDS: &[Field] = &[$(Field {
            name: stringify!($name),
            groups: $groups,
            get: |record| record.$name.value(),
            set: |record, text| FieldType::parse(text, record.size).map(|v| record.$name = v),
        },)*];

        fn field(name: &str) -> Option<&'static Field> {
            #[allow(non_camel_case_types)]
            enum Place {
                $($name,)*
            }
            match name {
                $(stringify!($name) => Some(&FIELDS[Place::$name as usize]),)*
                _ => None,
            }
        }
    };
}

schema! {
    /// The input file as it was named; `-` for standard input and none for `--board`.
    file: Option<Arc<str>> => READ,
    /// The line on which the board starts, from 1.
    line: Option<u64> => READ,
    /// The file's own id, else the board's ordinal in its file. It may hold control characters.
    id: String => READ | GENERATE,
    /// The size of the board and of the goal.
    size: Option<Size> => READ | GENERATE,
    /// The board, if the input holds a valid one.
    board: Option<Board> => READ | GENERATE,
    /// The goal in force.
    goal: Option<Arc<Board>> => READ | GENERATE,
    /// The distance that a generated board was asked to have.
    distance: Option<u32> => GENERATE,
    /// The seed of a generated board.
    seed: Option<u64> => GENERATE,
    /// How a generated board was drawn, in words.
    sampling: Option<Arc<str>> => GENERATE,
    /// What became of the board.
    status: Status => READ,
    /// The length of the solution that was found or graded.
    length: Option<u32> => SOLVE | GRADE,
    /// The length of a shortest solution, beside a graded one.
    optimal_length: Option<u32> => GRADE,
    /// `length` less `optimal_length`.
    excess: Option<u32> => GRADE,
    /// The first graded move that cannot be made, from 1.
    illegal_at: Option<u32> => GRADE,
    /// The graded moves that lead away from the goal, from 1.
    wasted: Option<Vec<u32>> => GRADE,
    /// The solution that the input gives, as it was written.
    solution: Option<String> => GRADE,
    /// The solution that was found.
    moves: Option<String> => SOLVE,
    /// How the moves are written.
    notation: Option<Notation> => SOLVE | GRADE,
    /// No solution is shorter than this.
    lower_bound: Option<u32> => SOLVE,
    /// The heuristic's name, with `auto` resolved.
    heuristic: Option<String> => SOLVE | ESTIMATE,
    /// The heuristic's value for the board.
    h: Option<u32> => SOLVE | ESTIMATE,
    /// The name of the search.
    search: Option<String> => SOLVE,
    /// Nodes generated.
    generated: Option<u64> => SOLVE,
    /// Nodes expanded.
    expanded: Option<u64> => SOLVE,
    /// The time of the search.
    seconds: Option<f64> => SOLVE,
    /// The optimal length that the input claims.
    expected: Option<u32> => SOLVE | CHECK | ESTIMATE,
    /// An explanation for people. No code may depend on its wording.
    message: Option<String> => READ,
    /// The board's place in the whole input, from 1.
    sequence: u64 => SOLVE,
    /// The counts under each bound.
    iterations: Vec<Iteration> => ITERATIONS,
    /// Every first move of a shortest solution.
    best_moves: Option<Vec<String>> => BEST_MOVES,
    /// The shortest solutions.
    solutions: Option<Vec<String>> => ALL,
    /// Whether the cap left some out.
    more_solutions: Option<bool> => ALL,
    /// The share of the boards, or with `bound` of each board's search.
    shard: Option<Shard> => SHARD,
    /// The number of records of the whole run. It tells an empty shard from a missing one.
    total: Option<u64> => SHARD,
    /// A fingerprint of the boards, their goals and the search settings.
    run: Option<Arc<str>> => SHARD,
    /// The program's version.
    version: Option<Arc<str>> => SHARD,
    /// The one bound that was searched.
    bound: Option<u32> => BOUND,
    /// Whether the share was searched to its end and holds no solution.
    exhausted: bool => BOUND,
    /// A fingerprint of how the search was split into subtrees, if it was.
    split: Option<String> => BOUND,
    /// The length of the best solution that a forecast found, or that a search held when it was stopped.
    upper_bound: Option<u32> => SOLVE | FORECAST,
    /// The expected work of each complete iteration.
    forecast: Option<Vec<Forecast>> => FORECAST,
    /// The most memory that a search held, if it is one that remembers its boards.
    peak_bytes: Option<u64> => SOLVE,
    /// The processor time of the search, on all its threads.
    cpu_seconds: Option<f64> => COMPARE,
    /// The distance to the goal from where the legal ones of the graded moves end.
    remaining: Option<u32> => GRADE,
    /// How its lengths, its bounds and `h` are counted.
    metric: Metric => READ | GENERATE,
    /// The solution that a search held when it was stopped.
    upper_bound_moves: Option<String> => SOLVE,
    /// The threads of the run in which it was searched.
    search_threads: Option<u32> => COMPARE,
    /// The tiles that must reach their homes, as they were given, if the goal is a partial one.
    only: Option<String> => READ,
    /// The classes of tiles that look alike, likewise.
    alike: Option<String> => READ,
    /// The board where `moves` end, if the goal is a partial one.
    reached: Option<Board> => SOLVE,
    /// Whether a graded answer reaches the goal, or rightly says that there is no solution.
    correct: Option<bool> => GRADE,
}

/// What became of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Solved, and proved shortest.
    Optimal,
    /// Solved, but not proved shortest.
    Solved,
    /// The goal can be reached, and there was no search.
    Solvable,
    /// A graded move cannot be made.
    Illegal,
    /// The graded moves end elsewhere than at the goal.
    Incomplete,
    /// No moves reach the goal.
    Unsolvable,
    /// The search ended without its answer.
    Limit,
    /// Not a board, or not one that the command can take.
    #[default]
    Invalid,
}

impl Status {
    /// Each status and its name, in the order of their numbers.
    pub const NAMED: [(Status, &str); 8] = [
        (Status::Optimal, "optimal"),
        (Status::Solved, "solved"),
        (Status::Solvable, "solvable"),
        (Status::Illegal, "illegal"),
        (Status::Incomplete, "incomplete"),
        (Status::Unsolvable, "unsolvable"),
        (Status::Limit, "limit"),
        (Status::Invalid, "invalid"),
    ];

    /// The value of the field `status`.
    pub fn name(self) -> &'static str {
        Status::NAMED[self as usize].1
    }
}

/// The work under one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[allow(missing_docs)]
pub struct Iteration {
    pub bound: u32,
    pub generated: u64,
    pub expanded: u64,
    /// Whether a limit cut it short. It is written only where it is true.
    #[serde(default)]
    pub unfinished: bool,
}

/// The expected work under one bound.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[allow(missing_docs)]
pub struct Forecast {
    pub bound: u32,
    pub generated: u64,
    pub seconds: f64,
}

impl Record {
    /// The record of a board about which nothing is known yet.
    pub fn of(board: Board, goal: Arc<Board>) -> Record {
        let size = Some(board.size());
        Record { size, board: Some(board), goal: Some(goal), ..Record::default() }
    }

    /// The board and its goal, unless the input held no valid board.
    pub fn task(&self) -> Option<(&Board, &Board)> {
        self.board.as_ref().zip(self.goal.as_deref())
    }

    /// What its goal leaves open. A reader has refused any text that states no partial goal.
    pub fn partial(&self) -> PartialGoal {
        PartialGoal::new(self.only.as_deref(), self.alike.as_deref()).unwrap_or_default()
    }

    /// Whether it states a partial goal.
    pub fn is_partial(&self) -> bool {
        self.only.is_some() || self.alike.is_some()
    }

    /// The same with this partial goal.
    pub fn with_partial(self, partial: &PartialGoal) -> Record {
        Record {
            only: partial.only().map(String::from),
            alike: partial.alike().map(String::from),
            ..self
        }
    }

    /// Its board and goal, as a problem in its metric.
    pub fn problem(&self) -> Option<Problem> {
        self.task().and_then(|(board, goal)| {
            Problem::partial(board, goal, self.metric, &self.partial()).ok()
        })
    }

    /// Whether two records have the same goal boards, given that they have the same `goal`.
    pub fn has_partial_goal_of(&self, other: &Record) -> bool {
        let test = |it: &Record| Some(GoalTest::new(&it.partial(), self.goal.as_ref()?).ok());
        (&self.only, &self.alike) == (&other.only, &other.alike) || test(self) == test(other)
    }

    /// A length in its metric, with the unit.
    pub fn show_length(&self, length: u32) -> String {
        show_length(length, self.metric)
    }

    /// What follows its status where one board is shown, if it has a length or a bound.
    pub fn verdict(&self) -> Option<String> {
        let moves = |count: u32| self.show_length(count);
        Some(match (self.status, self.length, self.lower_bound) {
            (Status::Optimal, Some(0), _) => "0 moves: the board is already solved".to_owned(),
            (Status::Optimal, Some(length), _) => moves(length),
            (_, Some(length), Some(bound)) => {
                format!("{}; at least {} are needed", moves(length), show_count(bound.into()))
            }
            (_, None, Some(bound)) => format!("at least {} are needed", moves(bound)),
            _ => return None,
        })
    }

    /// The bytes that it holds on the heap, roughly.
    pub fn heap_bytes(&self) -> usize {
        let texts = [&self.solution, &self.moves, &self.message].into_iter().flatten();
        let texts = texts.chain(self.solutions.iter().flatten()).map(|text| 32 + text.len());
        let numbers =
            3 * self.size.map_or(0, Size::cells) + self.wasted.as_ref().map_or(0, Vec::len);
        self.id.len()
            + 4 * numbers
            + size_of_val(&self.iterations[..])
            + texts.chain(self.kept.iter().map(Kept::heap_bytes)).sum::<usize>()
    }

    /// Reads one field from its text, which is empty for no value. A board needs `size` first.
    /// A name that is not known is passed over.
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), ParseError> {
        let Some(field) = field(name).filter(|_| !text.is_empty()) else { return Ok(()) };
        let wrong =
            |wanted| format!("the field {name} is not {wanted}: {}", crate::text::quoted(text));
        (field.set)(self, text).map_err(|wanted| ParseError(wrong(wanted)))
    }

    /// Fails unless the fields `only` and `alike` state a partial goal, or are empty.
    pub(super) fn check_partial(&self) -> Result<(), ParseError> {
        let partial = PartialGoal::new(self.only.as_deref(), self.alike.as_deref());
        partial.map(drop).map_err(|why| ParseError(format!("the field {why}")))
    }

    /// Writes its solutions with run lengths. They must be in letters.
    pub fn use_run_lengths(&mut self) {
        let solutions = self
            .moves
            .iter_mut()
            .chain(&mut self.upper_bound_moves)
            .chain(self.solutions.iter_mut().flatten());
        solutions.for_each(|moves| *moves = with_run_lengths(moves));
    }

    /// Replays the moves, if it has them with their notation and their length.
    pub fn check_moves(&self, board: &Board, goal: &Board) -> Result<(), ParseError> {
        self.replay(self.moves.as_deref().zip(self.length), board, goal)
    }

    /// Likewise for the solution of its upper bound.
    pub(super) fn check_upper_bound(&self) -> Result<(), ParseError> {
        let held = self.upper_bound_moves.as_deref().zip(self.upper_bound);
        self.task().map_or(Ok(()), |(board, goal)| self.replay(held, board, goal))
    }

    fn replay(
        &self,
        solution: Option<(&str, u32)>,
        board: &Board,
        goal: &Board,
    ) -> Result<(), ParseError> {
        let (Some((moves, length)), Some(notation)) = (solution, self.notation) else {
            return Ok(());
        };
        let played = moves.parse::<Written>()?.play(board, notation);
        let is_partial_goal = || {
            Problem::partial(&played.end, goal, self.metric, &self.partial())
                .is_ok_and(|it| it.is_solved())
        };
        match played.illegal.is_none()
            && length_from(self.metric, board, &played.moves) == length
            && (played.end == *goal || is_partial_goal())
        {
            true => Ok(()),
            false => Err(ParseError(format!(
                "its moves are not a solution of {}",
                self.show_length(length)
            ))),
        }
    }
}

struct Field {
    name: &'static str,
    groups: u16,
    get: fn(&Record) -> Value<'_>,
    set: fn(&mut Record, &str) -> Result<(), &'static str>,
}

/// Some fields of the schema, in the order in which they are printed, and then the names of the user's own.
#[derive(Clone)]
pub struct Fields(Vec<&'static Field>, Vec<&'static str>);

impl Fields {
    /// The fields that are in any of these [groups](group).
    pub fn of(groups: u16) -> Fields {
        Fields(FIELDS.iter().filter(|field| field.groups & groups != 0).collect(), Vec::new())
    }

    /// With these of the user's own fields after them.
    pub fn keeping(self, names: &[&'static str]) -> Fields {
        Fields(self.0, names.to_vec())
    }

    /// Whether a field of this name is in any of these groups.
    pub fn is_in(name: &str, groups: u16) -> bool {
        field(name).is_some_and(|field| field.groups & groups != 0)
    }

    /// The fields of these names, or else the first name that no field has.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Fields, &'a str> {
        names
            .into_iter()
            .map(|name| field(name).ok_or(name))
            .collect::<Result<_, _>>()
            .map(|it| Fields(it, Vec::new()))
    }

    /// The groups of `solve` and of its flags, for a record that has fields of these names.
    pub fn groups_of<'a>(names: impl IntoIterator<Item = &'a str>) -> u16 {
        names.into_iter().filter_map(field).fold(SOLVE, |all, field| all | field.groups & OPTIONAL)
    }

    /// A column for each.
    pub fn columns(&self) -> Vec<Column> {
        self.0
            .iter()
            .map(|field| field.name)
            .chain(self.1.iter().copied())
            .map(Column::left)
            .collect()
    }

    /// Their values in a record.
    pub fn values<'a>(&self, record: &'a Record) -> Vec<Value<'a>> {
        let kept = self.1.iter().map(|name| Kept::value_of(&record.kept, name));
        self.0.iter().map(|field| (field.get)(record)).chain(kept).collect()
    }
}

/// How a field of some type is written and read.
trait FieldType: Sized {
    fn value(&self) -> Value<'_>;

    /// Reads text that is not empty: a cell of CSV, or a value of JSON without its quotes. `size` is
    /// the record's. The error says what the text should have been.
    fn parse(text: &str, size: Option<Size>) -> Result<Self, &'static str>;
}

impl<T: FieldType> FieldType for Option<T> {
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::value)
    }

    fn parse(text: &str, size: Option<Size>) -> Result<Self, &'static str> {
        T::parse(text, size).map(Some)
    }
}

macro_rules! field_types {
    ($($type:ty, $wanted:literal, |$own:ident| $value:expr, |$text:ident, $size:pat_param| $parse:expr;)*) => {$(
        impl FieldType for $type {
            fn value(&self) -> Value<'_> {
                let $own = self;
                $value.into()
            }

            fn parse($text: &str, $size: Option<Size>) -> Result<Self, &'static str> {
                $parse.ok_or($wanted)
            }
        }
    )*};
}

field_types! {
    bool, "true or false", |flag| *flag, |text, _| text.parse().ok();
    u32, "a count", |count| *count, |text, _| parse_count(text).ok().and_then(|n| n.try_into().ok());
    u64, "a count", |count| *count, |text, _| parse_count(text).ok();
    f64, "a time", |seconds| (seconds * 1e9).round() / 1e9,
        |text, _| text.parse().ok().filter(|seconds| (0.0..1e12).contains(seconds));
    String, "text", |text| &text[..], |text, _| Some(text.to_owned());
    Arc<str>, "text", |text| &text[..], |text, _| Some(text.into());
    Size, "a size", |size| size.to_string(), |text, _| text.parse().ok();
    Shard, "a shard", |shard| shard.to_string(), |text, _| text.parse().ok();
    Metric, "a metric", |metric| metric_name(*metric), |text, _| text.parse().ok();
    Notation, "a notation", |notation| notation.name(), |text, _| text.parse().ok();
    Status, "a status", |status| status.name(),
        |text, _| Status::NAMED.iter().find(|named| named.1 == text).map(|named| named.0);
    Board, "a board of its size", |board| board, |text, size| board(text, size);
    Arc<Board>, "a board of its size", |board| &**board, |text, size| board(text, size).map(Arc::new);
    Vec<u32>, "a list of counts", |list| Value::Counts(list), |text, _| numbers(text);
    Vec<String>, "a list", |list| Value::list(list.iter().map(String::as_str)),
        |text, _| serde_json::from_str(text).ok().or_else(|| Some(text.split(' ').map(String::from).collect()));
    Vec<Iteration>, "a list of iterations", |list| Value::list(list.iter().map(iteration)),
        |text, _| serde_json::from_str(text).ok();
    Vec<Forecast>, "a list of forecasts", |list| Value::list(list.iter().map(forecast)),
        |text, _| serde_json::from_str(text).ok();
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let mut numbers = Vec::with_capacity(text.len() / 2 + 1);
    for word in text.as_bytes().split(|byte| matches!(byte, b' ' | b'/' | b',' | b'[' | b']')) {
        if !word.is_empty() {
            numbers.push(str::from_utf8(word).ok()?.parse().ok()?);
        }
    }
    Some(numbers)
}

fn board(text: &str, size: Option<Size>) -> Option<Board> {
    Board::new(size?, numbers(text)?).ok()
}

fn iteration(&Iteration { bound, generated, expanded, unfinished }: &Iteration) -> Value<'static> {
    let members = [("bound", bound.into()), ("expanded", expanded), ("generated", generated)];
    let members = members.into_iter().map(|(name, count)| (name, count.into()));
    Value::Object(members.chain(unfinished.then(|| ("unfinished", true.into()))).collect())
}

fn forecast(Forecast { bound, generated, seconds }: &Forecast) -> Value<'_> {
    Value::Object(vec![
        ("bound", bound.value()),
        ("generated", generated.value()),
        ("seconds", seconds.value()),
    ])
}
