//! Stage 2, tokens to records: finds each board with its id, its goal and its figures.
//!
//! `lines` says what each line is by itself. `table`, `json` and `pddl` read what has named fields. The other rows go to
//! `rows`, which asks `grid` and `line` for their readings, and `header` for what a size or a count promises.
//!
//! Invariant: every line that is nearly a board ends in exactly one record, valid or not.

mod fields;
mod grid;
mod header;
mod json;
pub mod label;
mod line;
mod lines;
mod pddl;
pub mod record;
mod rows;
mod table;

use crate::instances::item::{Fault, ReadOptions};
use crate::instances::limits::LINE_BYTES;
use crate::instances::tiles::field::{goal_in, is_prose};
use crate::instances::tiles::numbers::{StatedGoal, Tiles};
use crate::instances::tokens::row::Row;
use header::Headers;
use json::Walk;
use label::Label;
use line::Columns;
use lines::{Line, Lines, Wait};
use record::{Layout, Record, Remark, Statement};
use std::collections::VecDeque;
use std::io::Read;
use tilepdb_puzzle::Size;

const POSITIONS: &str = "by this label, the numbers are read as the cell of each tile, the blank's first; \
                         if they are the tile on each cell, remove the label";
const CAPTION: &str = "the numbers on the line before are read as this board's id and figures";
const TWO_BOARDS: &str = "after a size, exactly two boards are read as a start and its goal";

/// The last board that was found among rows, by which the rows after it are judged.
#[derive(Default)]
struct Last {
    layout: Option<Layout>,
    /// The tiles and the size of the last one that was valid.
    tiles: Tiles,
    size: Option<Size>,
    /// Whether figures or moves have followed it.
    has_figures: bool,
}

impl Last {
    fn cells(&self) -> usize {
        self.tiles.numbers.len()
    }
}

#[derive_where::derive_where(Default)]
pub(crate) struct Records<R> {
    lines: Lines<R>,
    out: VecDeque<Statement>,
    /// The JSON object whose records are being read.
    object: Walk,
    columns: Columns,
    headers: Headers,
    last: Last,
    /// The id on the line before the next board, and the last such id.
    caption: Option<u32>,
    last_caption: Option<u32>,
    /// Whether the next board is labelled as a start, and whether a goal has come before its boards.
    is_start: bool,
    has_goal: bool,
    /// Whether lines of numbers or of moves have been passed over.
    pub passed_numbers: bool,
    pub passed_moves: bool,
}

impl<R: Read> Iterator for Records<R> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        loop {
            if let Some(statement) = self.out.pop_front().or_else(|| self.object.next()) {
                return Some(statement);
            } else if let Some(row) = self.lines.row(0) {
                self.read_row(&row);
                continue;
            }
            let options = self.lines.options;
            match self.lines.take(1) {
                Some(Line::Label(line, label)) => self.label(line, label),
                Some(Line::Titles(titles)) => self.columns.titles = Some(titles),
                Some(Line::Moves(moves)) => self.passed_moves |= !moves.is_empty(),
                Some(Line::Object(line, text)) => self.object = Walk::new(line, text, options),
                Some(Line::Read(statement)) => return Some(statement),
                Some(Line::Gap | Line::Row(_)) => {}
                None => return self.headers.finish(options.pairs).map(Statement::Fault),
            }
        }
    }
}

impl<R: Read> Records<R> {
    pub fn new(input: R, options: ReadOptions) -> Self {
        Records { lines: Lines::new(input, options), ..Records::default() }
    }

    /// Whether more than empty lines and comments has arrived.
    pub fn has_more(&mut self) -> bool {
        !self.out.is_empty() || self.object.has_more() || self.lines.next(0, Wait::No).is_some()
    }

    /// The size that the file has stated for a board whose rows show `shape`, if any do.
    pub fn stated_size(&self, shape: Option<(usize, usize)>) -> Option<Size> {
        self.headers.size(shape)
    }

    fn size(&self) -> Option<Size> {
        self.lines.options.size.or(self.stated_size(None))
    }

    fn remark(&mut self, line: u64, remark: Remark) {
        self.out.push_back(Statement::Remark(line, remark));
    }

    fn label(&mut self, line: u64, label: Label) {
        match label {
            Label::Start => self.is_start = true,
            Label::Size(size) => self.headers.state(size),
            Label::Metric(name) => self.out.push_back(fields::metric_statement(line, &name)),
            Label::Only(tiles) => self.out.push_back(Statement::Partial([Some(tiles), None])),
            Label::Alike(classes) => self.out.push_back(Statement::Partial([None, Some(classes)])),
            Label::Depth(length) => self.out.push_back(Statement::Depth(length)),
            Label::Positions if std::mem::replace(&mut self.lines.options.positions, true) => {}
            Label::Positions => self.remark(line, POSITIONS.into()),
            Label::Goal | Label::End | Label::GoalIs(_) => {
                let goal = self.goal(line, label);
                self.has_goal |= goal.is_some();
                self.out.extend(goal.map(|goal| Statement::Goal(line, goal)));
            }
        }
    }

    /// Takes the goal that a label states or stands before.
    fn goal(&mut self, line: u64, label: Label) -> Option<Result<StatedGoal, Fault>> {
        if let Label::GoalIs(text) = label {
            let goal = goal_in(&text, self.size(), self.lines.options.positions);
            if is_prose(&text) {
                self.remark(line, Remark::on(&text, "was not read as a goal"));
                return None;
            }
            return Some(goal.map_err(|why| Fault::new(line, why)));
        }
        while let Some(Line::Gap) = self.lines.get(0, Wait::Yes) {
            self.lines.take(1);
        }
        let row = self.lines.row(0)?;
        let goal = self.board_from(&row, label == Label::Goal && row.tokens.first()?.is_cell())?;
        if label == Label::End {
            self.remark(line, "by its label, this board is read as a goal".into());
        }
        Some(goal.into_goal())
    }

    /// Takes the first line, and if it begins a board, the goal and the moves that belong to that.
    fn read_row(&mut self, row: &Row) {
        let Some(mut record) = self.board_from(row, false) else { return };
        record.size = self.stated_size(record.tiles.shape);
        if record.is_permutation() {
            self.last.tiles.numbers.clone_from(&record.tiles.numbers);
            self.last.tiles.shape = record.tiles.shape;
            self.last.size = record.tiles.size(self.lines.options.size.or(record.size)).ok();
        }
        (self.last.layout, self.last.has_figures) = (Some(record.layout), false);
        if let Some(id) = self.caption.take() {
            record.id.get_or_insert(id.to_string());
            record.remarks.push(CAPTION.into());
        }
        let is_start = std::mem::take(&mut self.is_start);
        let may_be_start = self.headers.count(&record) && !self.lines.options.pairs;
        if record.goal.is_none() && !self.has_goal {
            if let Some((line, label)) = self.goal_label(is_start) {
                record.goal = self.goal(line, label);
                record.late_goal = Some(line).filter(|_| !is_start && record.goal.is_some());
            } else if may_be_start && record.id.is_none() && self.is_one_board_left(&record) {
                record.remarks.push(TWO_BOARDS.into());
                record.goal = self.goal(record.line, Label::Goal);
            }
        }
        record.solution = record.solution.or_else(|| self.moves().map(Ok));
        self.out.push_back(Statement::Record(Box::new(record)));
    }

    /// Takes the label of a goal, if one comes next. Only after a labelled start is it waited for.
    fn goal_label(&mut self, is_start: bool) -> Option<(u64, Label)> {
        let wait = if is_start { Wait::Yes } else { Wait::No };
        let positions = self.lines.options.positions;
        let (at, first) = self.lines.next(0, wait)?;
        let at = at + usize::from(positions && matches!(first, Line::Label(_, Label::Positions)));
        let found = match self.lines.get(at, wait)? {
            Line::Label(line, label @ (Label::Goal | Label::End)) => (*line, label.clone()),
            Line::Label(line, label @ Label::GoalIs(_)) if is_start => (*line, label.clone()),
            _ => return None,
        };
        self.lines.take(at + 1);
        Some(found)
    }

    /// Whether exactly one board follows this one. A lone number may be a count, so a line under it is not held back.
    fn is_one_board_left(&mut self, first: &Record) -> bool {
        let may_wait = first.size.is_some() || first.layout == Layout::Grid;
        let (size, wait) = (self.last.size, if may_wait { Wait::Yes } else { Wait::No });
        let Some((second, end)) = self.board_at(0, size, wait) else { return false };
        (!second.is_permutation() || second.numbers.len() == first.tiles.numbers.len())
            && self.board_at(end, size, Wait::Yes).is_none()
    }

    /// Takes the lines of moves that have arrived, and a lone number before them, which counts them.
    fn moves(&mut self) -> Option<String> {
        let (mut at, first) = self.lines.next(0, Wait::No)?;
        if matches!(first, Line::Row(row) if row.text.trim().parse::<u16>().is_ok()) {
            at = self.lines.next(at + 1, Wait::No)?.0;
        }
        let mut all = String::new();
        while all.len() < LINE_BYTES
            && let Some(Line::Moves(moves)) = self.lines.get(at, Wait::No)
        {
            all.extend([moves, " "]);
            self.lines.take(std::mem::take(&mut at) + 1);
            self.last.has_figures = true;
        }
        Some(all.trim().to_owned()).filter(|all| !all.is_empty())
    }
}
