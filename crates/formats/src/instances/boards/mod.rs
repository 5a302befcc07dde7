//! Stage 3, records to boards: gives each record the goal and the metric that the file has stated, and checks it.

mod scramble;
mod summary;

use crate::instances::item::{Entry, Fault, Item, ReadOptions};
use crate::instances::records::Records;
use crate::instances::records::record::{Layout, NOT_READ, Partial, Record, Remark, Statement};
use crate::instances::tiles::numbers::{Spelling, StatedGoal};
use crate::instances::tokens::row::Sign;
use crate::setting::name_of;
use std::collections::VecDeque;
use std::io::Read;
use summary::Summary;
use tilepdb_puzzle::{Board, Goal, Metric, PartialGoal};

/// The most lines that are named for holding a board that was not read.
const MOST_NAMED: usize = 20;

/// Reads boards in any layout, in order and in bounded memory.
///
/// A file with no board in it gives one [`Item::Invalid`] with no line. A line that is a whole
/// board is given without waiting for the next.
pub struct Reader<R> {
    records: Records<R>,
    boards: Boards,
}

/// What the file has said so far, and the items that have not been given out.
#[derive(Default)]
struct Boards {
    options: ReadOptions,
    /// The caller's own goal, as text.
    given_goal: Option<String>,
    out: VecDeque<Item>,
    summary: Summary,
    ordinal: u64,
    goal: Option<Result<StatedGoal, Fault>>,
    metric: Option<Metric>,
    partial: Partial,
    depth: Option<u32>,
    /// The kind of each remark that has been made.
    said: Vec<&'static str>,
    /// Where boards come in twos, a start that waits for its goal.
    start: Option<Box<Record>>,
    /// The line of a goal that no board has come after, and whether a board has had no goal.
    unused_goal: Option<u64>,
    goalless: bool,
    /// Whether a board has had a 0 for its blank.
    has_plain_boards: bool,
    finished: bool,
}

impl<R: Read> Reader<R> {
    /// Starts to read `input`, which needs no buffer.
    pub fn new(input: R, options: ReadOptions) -> Self {
        Reader {
            records: Records::new(input, options),
            boards: Boards { options, ..Boards::default() },
        }
    }

    /// Gives the caller's own goal, from which scrambles are then played. Without one, a board whose goal
    /// cannot be read is invalid.
    pub fn given_goal(mut self, given_goal: Option<String>) -> Self {
        self.boards.given_goal = given_goal;
        self
    }

    /// Whether the items so far are just two boards with no goal, which may be a start and its goal.
    pub fn may_be_pair(&self) -> bool {
        let Boards { given_goal, options, summary, .. } = &self.boards;
        given_goal.is_none() && options.scramble.is_none() && summary.may_be_pair()
    }

    /// Whether more than empty lines and comments has arrived, so that the next item need not be waited for.
    pub fn has_more(&mut self) -> bool {
        !self.boards.out.is_empty() || self.records.has_more()
    }

    /// How the items given so far were read: their count, layout, size and goal, in one line.
    pub fn describe(&self) -> String {
        self.boards.summary.to_string()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let boards = &mut self.boards;
        while boards.out.is_empty() && !boards.finished {
            match self.records.next() {
                Some(Statement::Record(mut record)) => {
                    record.size = record.size.or(self.records.stated_size(record.tiles.shape));
                    boards.pair(record);
                }
                Some(Statement::Goal(line, goal)) => boards.set_goal(line, goal),
                Some(Statement::Metric(metric)) => boards.metric = Some(metric),
                Some(Statement::Partial([only, alike])) => {
                    boards.partial =
                        [only.or(boards.partial[0].take()), alike.or(boards.partial[1].take())];
                }
                // Where a board comes before the first such line, they are results that follow their boards.
                Some(Statement::Depth(_)) if boards.depth.is_none() && boards.ordinal > 0 => {}
                Some(Statement::Depth(length)) => boards.depth = Some(length),
                Some(Statement::Remark(line, remark)) => boards.remark(line, remark),
                Some(Statement::Fault(fault)) => boards.fault(Some(fault.line), fault.message),
                None => boards.finish(self.records.passed_moves, self.records.passed_numbers),
            }
        }
        boards.out.pop_front()
    }
}

/// What the user is told about how tiles were written.
pub(crate) fn remark_on(spelling: Spelling) -> Option<&'static str> {
    Some(match spelling {
        Spelling::Plain | Spelling::Packed => return None,
        Spelling::Letter => "a letter is read as the blank",
        Spelling::FromZero(_) => {
            "the tiles are numbered from 0, so they are renumbered from 1, with 0 for the blank"
        }
        Spelling::ShortRow => {
            "a row of this grid is one cell short, so the blank is read at its end"
        }
        Spelling::Named => "the tiles are renumbered from 1, in the order of their names",
    })
}

impl Boards {
    fn fault(&mut self, line: Option<u64>, message: String) {
        self.summary.invalid += 1;
        self.out.push_back(Item::Invalid { line, id: None, kept: Vec::new(), message });
    }

    /// Makes a remark, unless one of its kind has been made. Lines that were not read are each named, up to a limit.
    fn remark(&mut self, line: u64, Remark { subject, text }: Remark) {
        let most = if text == NOT_READ { MOST_NAMED } else { 1 };
        let count = 1 + self.said.iter().filter(|&&said| said == text).count();
        if count <= most {
            let more = if count == MOST_NAMED { "; further such lines are not named" } else { "" };
            self.out.push_back(Item::Note(format!("line {line}: {subject}{text}{more}")));
            self.said.push(text);
        }
    }

    fn set_goal(&mut self, line: u64, goal: Result<StatedGoal, Fault>) {
        self.unused_goal = goal.is_ok().then_some(line);
        self.goal = Some(goal.map_err(|Fault { line, message }| {
            self.fault(Some(line), format!("in the goal, {message}"));
            Fault::new(0, format!("its goal, on line {line}, cannot be read"))
        }));
    }

    fn finish(&mut self, has_moves: bool, has_numbers: bool) {
        self.finished = true;
        if let Some(mut start) = self.start.take() {
            let message = "the boards come in pairs, and this one has no goal after it";
            start.fault.get_or_insert(Fault::new(start.line, message));
            self.accept(start);
        }
        if let Some(line) = self.unused_goal.filter(|_| self.goalless) {
            self.late_goal(line);
        }
        if self.summary.boards + self.summary.invalid == 0 {
            let advice =
                format!(" in the file; if its moves are scrambles, give {}", name_of("scramble"));
            let place =
                if has_numbers { " were found in a form that is read" } else { " in the file" };
            self.fault(None, format!("no boards{}", if has_moves { &advice } else { place }));
        }
    }

    fn late_goal(&mut self, line: u64) {
        self.fault(
            Some(line),
            "this goal comes after boards that were read without it: put it first".to_owned(),
        );
        self.goalless = false;
    }

    /// Takes a record, which may be one of a pair.
    fn pair(&mut self, record: Box<Record>) {
        match self.start.take() {
            Some(start) => self.accept(Box::new(start.with_goal(*record))),
            None if self.options.pairs && record.goal.is_none() => self.start = Some(record),
            None => self.accept(record),
        }
    }

    fn accept(&mut self, mut record: Box<Record>) {
        if let Some(line) = record.late_goal.filter(|_| self.goalless) {
            self.late_goal(line);
        }
        let checked = self.check(&mut record).and_then(|task| {
            let [only, alike] = [0, 1]
                .map(|part| record.partial[part].as_deref().or(self.partial[part].as_deref()));
            let partial = PartialGoal::new(only, alike)
                .map_err(|why| Fault::new(record.line, why.to_string()))?;
            Ok((task, partial))
        });
        let Record { line, id, layout, positions, solution, notation, kept, remarks, .. } = *record;
        remarks.into_iter().for_each(|remark| self.remark(line, remark));
        self.ordinal += 1;
        self.summary.ids |= id.is_some();
        let id = id.unwrap_or_else(|| self.ordinal.to_string());
        let item = match checked {
            Ok(((board, goal), partial)) => {
                let (metric, expected) =
                    (record.metric.or(self.metric), record.expected.or(self.depth));
                let entry = Entry {
                    line,
                    id,
                    board,
                    goal,
                    metric,
                    partial,
                    expected,
                    solution,
                    notation,
                    kept,
                };
                self.summary.add(&entry, layout, positions);
                Item::Board(entry)
            }
            Err(Fault { line, message }) => {
                self.summary.invalid += 1;
                Item::Invalid { line: Some(line), id: Some(id), kept, message }
            }
        };
        self.out.push_back(item);
    }

    /// The board of a record, and its goal.
    fn check(&mut self, record: &mut Record) -> Result<(Board, Option<Goal>), Fault> {
        let (line, size) = (record.line, self.options.size.or(record.size));
        let fault = |message| Fault::new(line, message);
        let own = record.goal.take().map(|goal| {
            goal.map_err(|it| Fault::new(it.line, format!("in the goal, {}", it.message)))
        });
        let goal = own.or_else(|| Some(self.goal.clone()?.map_err(|it| fault(it.message))));
        (self.unused_goal, self.goalless) = (None, self.goalless || goal.is_none());
        record.fault.take().map_or(Ok(()), Err)?;
        let mut goal = goal.filter(|goal| goal.is_ok() || self.given_goal.is_none()).transpose()?;
        if let Some(StatedGoal::Flat(_, positions)) = &mut goal {
            *positions |= record.positions;
        }
        let mut tiles = std::mem::take(&mut record.tiles);
        if let Some((moves, notation)) = record.scramble.take().zip(self.options.scramble) {
            let (notation, given) =
                (record.notation.unwrap_or(notation), self.given_goal.as_deref());
            tiles = scramble::play(&moves, notation, size, given, goal.as_ref()).map_err(fault)?;
        }
        match tiles.spelling {
            Spelling::Plain | Spelling::Packed => self.has_plain_boards = true,
            // Among boards whose blank is 0, the letter is a slip for the highest tile.
            Spelling::FromZero(Sign::Letter) if self.has_plain_boards => {
                return Err(fault(
                    "it has both a 0 and a letter, and the highest tile is missing".to_owned(),
                ));
            }
            spelling => record.remarks.extend(remark_on(spelling).map(Remark::from)),
        }
        if let (Some(given), Some(stated), None) = (self.options.size, record.size, tiles.shape)
            && given != stated
            && !matches!(record.layout, Layout::Line | Layout::Grid)
        {
            return Err(fault(format!(
                "the record is {stated}, but {} is {given}",
                name_of("size")
            )));
        }
        let board = tiles.into_board(size, record.positions).map_err(fault)?;
        let goal = goal.map(|goal| goal.for_size(Some(board.size()))).transpose();
        Ok((board, goal.map_err(|why| fault(format!("in the goal, {why}")))?))
    }
}
