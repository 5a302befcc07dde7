//! The reader: takes pieces in order, and keeps what the file has said so far.
//!
//! Invariant: every piece that could be a board becomes exactly one item, valid or not.

mod object;
mod remarks;
mod rows;
mod scramble;

use crate::instances::board::field::goal_in;
use crate::instances::board::row::Row;
use crate::instances::board::tiles::StatedGoal;
use crate::instances::item::{Entry, Fault, Item, ReadOptions};
use crate::instances::layout::header::Headers;
use crate::instances::layout::line::Lines;
use crate::instances::pieces::label::{Label, without_remark};
use crate::instances::pieces::named::{Found, Remark};
use crate::instances::pieces::{Piece, Pieces, Wait};
use crate::instances::summary::{Layout, Summary};
use crate::setting::name_of;
use crate::text::quoted;
use std::collections::VecDeque;
use std::io::Read;
use tilepdb_puzzle::{Metric, Size};

/// The most remarks of one kind about a file.
const MOST_REMARKS: usize = 20;

/// Reads boards in any layout, in order and in bounded memory.
///
/// A file with no board in it gives one [`Item::Invalid`] with no line. A line that is a whole
/// board is given without waiting for the next.
pub struct Reader<R> {
    pieces: Pieces<R>,
    options: ReadOptions,
    lines: Lines,
    headers: Headers,
    /// What has been read and not yet given out, with the layout of each board.
    out: VecDeque<Result<Found, Item>>,
    /// The JSON object whose boards are being read.
    wrapper: Option<Box<object::Wrapper>>,
    summary: Summary,
    ordinal: u64,
    /// The size that a label stated, and that of the last grid.
    size: Option<Size>,
    last_grid: Option<Size>,
    goal: Option<StatedGoal>,
    metric: Option<Metric>,
    /// The length that the latest title claims.
    depth: Option<u32>,
    /// The line of the latest goal, if that could not be read.
    bad_goal: Option<u64>,
    /// The caller's own goal, as text.
    given_goal: Option<String>,
    /// The remarks that have been made.
    said: Vec<Remark>,
    /// The lines that were passed over though they hold a board, and whether any held numbers or moves.
    passed_boards: usize,
    passed_numbers: bool,
    passed_moves: bool,
    /// The id on the line before the next board, and the last such id.
    caption: Option<u32>,
    last_caption: Option<u32>,
    /// Where boards come in twos, a start that waits for its goal.
    start: Option<Found>,
    /// The line of a goal that no board has come after.
    unused_goal: Option<u64>,
    /// Whether a board has been read that had no goal stated for it.
    goalless: bool,
    after_start_label: bool,
    /// Whether a board has had a 0 for its blank.
    has_plain_boards: bool,
    finished: bool,
}

impl<R: Read> Reader<R> {
    /// Starts to read `input`, which needs no buffer.
    pub fn new(input: R, options: ReadOptions) -> Self {
        Reader::from_line(input, 1, options)
    }

    fn from_line(input: R, line: u64, options: ReadOptions) -> Self {
        Reader {
            pieces: Pieces::new(input, line, options),
            options,
            lines: Lines::default(),
            headers: Headers::new(options.pairs),
            out: VecDeque::new(),
            wrapper: None,
            summary: Summary::default(),
            ordinal: 0,
            size: None,
            last_grid: None,
            goal: None,
            metric: None,
            depth: None,
            bad_goal: None,
            given_goal: None,
            said: Vec::new(),
            passed_boards: 0,
            passed_numbers: false,
            passed_moves: false,
            caption: None,
            last_caption: None,
            start: None,
            unused_goal: None,
            goalless: false,
            after_start_label: false,
            has_plain_boards: false,
            finished: false,
        }
    }

    /// Gives the caller's own goal, from which scrambles are then played. Without one, the boards after a goal
    /// that cannot be read are invalid.
    pub fn given_goal(self, given_goal: Option<String>) -> Self {
        Reader { given_goal, ..self }
    }

    /// Whether the items so far are just two boards with no goal, which may be a start and its goal.
    pub fn may_be_pair(&self) -> bool {
        self.given_goal.is_none() && self.options.scramble.is_none() && self.summary.may_be_pair()
    }

    /// Whether more than empty lines and comments has arrived, so that the next item need not be waited for.
    pub fn has_more(&mut self) -> bool {
        !self.out.is_empty()
            || self.wrapper.is_some()
            || self.pieces.next_piece(0, Wait::No).is_some()
    }

    /// How the items given so far were read: their count, layout, size and goal, in one line.
    pub fn describe(&self) -> String {
        self.summary.to_string()
    }

    fn fault(&mut self, fault: Fault) {
        let Fault { line, message } = fault;
        self.out.push_back(Err(Item::Invalid {
            line: Some(line),
            id: None,
            kept: Vec::new(),
            message,
        }));
    }

    fn note(&mut self, note: String) {
        self.out.push_back(Err(Item::Note(note)));
    }

    /// The next board or other item, before it is checked and numbered.
    fn next_found(&mut self) -> Option<Result<Found, Item>> {
        while self.out.is_empty() && !self.finished {
            if let Some(wrapper) = self.wrapper.take() {
                self.read_wrapper(wrapper);
                continue;
            }
            match self.pieces.pop() {
                Some(Piece::Gap) => {}
                Some(Piece::Row(row)) => self.row(row),
                Some(Piece::Label(line, label)) => self.label(line, label),
                Some(Piece::Titles(titles)) => self.lines.titles = Some(titles),
                Some(Piece::Moves(_)) => self.passed_moves = true,
                Some(Piece::Object(line, text)) => self.object(line, text),
                Some(Piece::Found(found)) => self.accept(*found),
                Some(Piece::Fault(fault)) => self.fault(fault),
                None => self.finish(),
            }
        }
        self.out.pop_front()
    }

    fn finish(&mut self) {
        self.finished = true;
        if let Some(start) = self.start.take() {
            let fault = Fault::new(
                start.line,
                "the boards come in pairs, and this one has no goal after it",
            );
            self.accept_whole(Found { tiles: start.tiles.clone().and(Err(fault)), ..start });
        }
        self.headers.finish().into_iter().for_each(|fault| self.fault(fault));
        if let Some(line) = self.unused_goal.filter(|_| self.goalless) {
            self.late_goal(line);
        }
    }

    fn late_goal(&mut self, line: u64) {
        let message = "this goal comes after boards that were read without it: put it first";
        self.fault(Fault::new(line, message));
        self.goalless = false;
    }

    fn label(&mut self, line: u64, label: Label) {
        match label {
            Label::Start => self.after_start_label = true,
            Label::Size(size) => {
                self.size = Some(size);
                self.headers.overrule_size();
            }
            Label::Metric(name) => self.set_metric(line, name),
            // Where a board comes before the first such line, they are results that follow their boards.
            Label::Depth(_) if self.depth.is_none() && self.ordinal > 0 => {}
            Label::Depth(length) => self.depth = Some(length),
            Label::Positions if self.options.positions => {}
            Label::Positions => {
                (self.options.positions, self.pieces.options.positions) = (true, true);
                self.note(format!(
                    "line {line}: by this label, the numbers are read as the cell of each tile, \
                     the blank's first; if they are the tile on each cell, remove the label"
                ));
            }
            Label::Goal => {
                if let Some(Found { line: first, tiles, .. }) = self.goal_ahead() {
                    let goal = |it| {
                        StatedGoal::new(it, self.options.positions)
                            .map_err(|why| Fault::new(first, why))
                    };
                    self.set_goal(line, tiles.and_then(goal));
                }
            }
            Label::GoalIs(text) => {
                let goal = goal_in(&text, self.stated_size(), self.options.positions);
                let words = Row::new(line, text.clone());
                if goal.is_err()
                    && words.tokens.len() > 2
                    && !words.is_numeric()
                    && !words.is_nearly_a_board()
                {
                    return self
                        .note(format!("line {line}: {} was not read as a goal", quoted(&text)));
                }
                self.set_goal(line, goal.map_err(|why| Fault::new(line, why)));
            }
        }
    }

    fn set_metric(&mut self, line: u64, text: String) {
        match without_remark(&text).parse() {
            Ok(metric) => self.metric = Some(metric),
            Err(_) => self.remark(line, Remark::UnreadMetric(text)),
        }
    }

    fn set_goal(&mut self, line: u64, goal: Result<StatedGoal, Fault>) {
        self.unused_goal = goal.is_ok().then_some(line);
        self.goal = goal.clone().ok();
        self.bad_goal = goal.as_ref().err().map(|fault| fault.line);
        if let Err(Fault { line, message }) = goal {
            self.fault(Fault::new(line, format!("in the goal, {message}")));
        }
    }

    fn stated_size(&self) -> Option<Size> {
        self.options.size.or(self.headers.size(None)).or(self.size)
    }

    /// Takes a board, which may be one of a pair.
    fn accept(&mut self, found: Found) {
        match self.start.take() {
            Some(start) => self.accept_whole(start.with_goal(
                found.line,
                found.tiles,
                self.options.positions || found.positions,
            )),
            None if self.options.pairs && found.goal.is_none() => self.start = Some(found),
            None => self.accept_whole(found),
        }
    }

    /// Gives a board what the file has said so far, and queues it.
    fn accept_whole(&mut self, mut found: Found) {
        let shape = found.tiles.as_ref().ok().and_then(|tiles| tiles.shape);
        found.size = found.size.or(self.headers.size(shape)).or(self.size);
        found.positions |= self.options.positions;
        found.goal = found.goal.or_else(|| self.goal.clone());
        if let Some(StatedGoal::Flat(_, positions)) = &mut found.goal {
            *positions |= found.positions;
        }
        found.metric = found.metric.or(self.metric);
        found.expected = found.expected.or(self.depth);
        self.play_scramble(&mut found);
        self.goalless |= found.goal.is_none();
        self.unused_goal = None;
        let size =
            found.tiles.as_ref().ok().and_then(|t| t.size(self.options.size.or(found.size)).ok());
        self.headers.count(size);
        if let Some(line) =
            self.bad_goal.filter(|_| found.goal.is_none() && self.given_goal.is_none())
        {
            let fault = Fault::new(found.line, format!("its goal, on line {line}, cannot be read"));
            found.tiles = found.tiles.and(Err(fault));
        }
        self.remark_on(&mut found);
        self.out.push_back(Ok(found));
    }

    fn check(&mut self, found: Found) -> Item {
        self.ordinal += 1;
        let Found { line, layout, positions, metric, expected, solution, notation, kept, .. } =
            found;
        self.summary.ids |= found.id.is_some();
        let id = found.id.unwrap_or_else(|| self.ordinal.to_string());
        let checked = found.tiles.and_then(|tiles| {
            let fault = |message| Fault::new(line, message);
            if let (Some(given), Some(stated), None) = (self.options.size, found.size, tiles.shape)
                && given != stated
                && layout != Layout::Line
                && layout != Layout::Grid
            {
                return Err(fault(format!(
                    "the record is {stated}, but {} is {given}",
                    name_of("size")
                )));
            }
            let board =
                tiles.into_board(self.options.size.or(found.size), positions).map_err(fault)?;
            let goal = found.goal.map(|goal| goal.for_size(Some(board.size()))).transpose();
            Ok((board, goal.map_err(|why| fault(format!("in the goal, {why}")))?))
        });
        match checked {
            Ok((board, goal)) => {
                let entry =
                    Entry { line, id, board, goal, metric, expected, solution, notation, kept };
                self.summary.add(&entry, layout);
                self.summary.positions |= positions;
                Item::Board(entry)
            }
            Err(Fault { line, message }) => {
                Item::Invalid { line: Some(line), id: Some(id), kept, message }
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let item = match self.next_found() {
            Some(Ok(found)) => self.check(found),
            Some(Err(item)) => item,
            None if self.summary.boards + self.summary.invalid > 0 => return None,
            None => Item::Invalid {
                line: None,
                id: None,
                kept: Vec::new(),
                message: self.why_no_boards(),
            },
        };
        self.summary.invalid += u64::from(matches!(item, Item::Invalid { .. }));
        Some(item)
    }
}
