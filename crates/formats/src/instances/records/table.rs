//! CSV, TSV and their like, under a header that says where the board is.

use super::fields::Fields;
use super::record::{Layout, Record};
use crate::csv::Splitter;
use crate::instances::item::ReadOptions;
use crate::instances::limits::COLUMN_LOOK_AHEAD;
use crate::instances::names::{Role, is_sum, role};
use crate::instances::tiles::span::has_pair;
use crate::instances::tokens::row::Row;
use crate::instances::tokens::source::Source;
use crate::text::{from_csv_safe, simplified};
use crate::units::whole_number;
use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

const DELIMITERS: [u8; 4] = *b"\t;,|";

pub(crate) struct Table {
    delimiter: u8,
    parser: Splitter,
    names: Vec<String>,
    roles: Vec<Option<Role>>,
    /// The board's columns: one, or one for each cell.
    board: Range<usize>,
    /// Every column, with the cells' columns in the order of their numbers.
    order: Vec<usize>,
    /// A goal with a column for each cell.
    goal: Option<Range<usize>>,
    /// More columns of cells, which are not read.
    other: Option<Range<usize>>,
    /// Whether a row has shown that the header is one, and not a title with a comma in it.
    confirmed: bool,
}

/// The fields of a line. `None` if a quote is still open at its end.
fn split(parser: &mut Splitter, line: &str) -> Option<Vec<String>> {
    Some(parser.cells(line)?.iter().map(|cell| cell.trim().to_owned()).collect())
}

/// The runs of four columns or more that are named alike but for their numbers: `c1`, `c2`, ...
fn cell_columns(names: &[String]) -> Vec<(String, Range<usize>)> {
    let stem = |name: &String| simplified(name).replace(|c: char| c.is_ascii_digit(), "");
    let numbered = |name: &String| {
        let is_plain = name.starts_with(char::is_alphabetic) || name.parse::<u32>().is_ok();
        is_plain && name.contains(|c: char| c.is_ascii_digit())
    };
    let mut at = 0;
    let runs = names.chunk_by(|a, b| numbered(a) && numbered(b) && stem(a) == stem(b)).map(|run| {
        at += run.len();
        (stem(&run[0]), at - run.len()..at)
    });
    runs.filter(|(_, run)| run.len() >= 4).collect()
}

impl Table {
    /// The table that `line` is the header of, if it is one. `earlier` is the table that it would replace.
    pub fn new<R: Read>(
        line: &str,
        rest: &mut Source<R>,
        earlier: Option<&Table>,
    ) -> Option<Table> {
        let is_numbered = earlier.is_none() && numbers_the_columns(line, rest);
        let may_be = is_numbered
            || line.len() <= 1 << 16 && !line.trim_start().starts_with(char::is_numeric);
        let mut used =
            DELIMITERS.into_iter().filter(|byte| may_be && line.as_bytes().contains(byte));
        let table = used.find_map(|delimiter| Table::with(line, delimiter, is_numbered))?;
        // A header that is repeated is as good as the first.
        Some(Table { confirmed: earlier.is_some_and(|table| table.confirmed), ..table })
    }

    /// With `is_header`, the numbers on the line are known to be names.
    fn with(line: &str, delimiter: u8, is_header: bool) -> Option<Table> {
        // Building a parser is slow, and most lines that come here are boards with a name.
        let plain = || {
            line.split(delimiter as char)
                .map(|name| name.trim_matches(|c: char| c == '"' || c.is_whitespace()))
        };
        let numbers = plain().filter(|name| whole_number(name).is_some()).count();
        let counts_up = |first| {
            let numbers = plain().filter_map(whole_number);
            numbers.zip(first..).all(|(number, place)| number == place)
        };
        let is_index = |name: &str| {
            name.is_empty() && delimiter != b'|' && numbers > 5 || role(name) == Some(Role::Id)
        };
        let numbered = plain().next().is_some_and(is_index)
            && (counts_up(0) || line.starts_with(char::is_alphabetic) && counts_up(1));
        if (numbers > 0 && !numbered && !is_header)
            || plain().any(|name| name.split(' ').count() > 6)
        {
            return None;
        }
        plain().find(|name| name.contains(char::is_numeric) || role(name).is_some())?;
        let mut parser = Splitter::new(delimiter);
        let as_number = |name: String| whole_number(&name).map_or(name, |it| it.to_string());
        let mut names = Vec::from_iter(split(&mut parser, line)?.into_iter().map(as_number));
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        let mut roles: Vec<_> = names.iter().map(|name| role(name)).collect();
        let (goals, boards): (Vec<_>, Vec<_>) =
            cell_columns(&names).into_iter().partition(|(stem, _)| {
                stem == "g" || matches!(role(stem), Some(Role::Goal | Role::End))
            });
        let mut order: Vec<usize> = (0..names.len()).collect();
        let numbers = |&column: &usize| {
            let parts = names[column].split(|c: char| !c.is_ascii_digit());
            parts.filter_map(|part| part.parse().ok()).collect::<Vec<u32>>()
        };
        for (stem, run) in goals.iter().chain(&boards) {
            // `x0y0,x1y0,x2y0` names the column first, and is in the order of the rows already.
            let by_last_number = |column| Vec::from_iter(numbers(column).into_iter().rev());
            if !(["xy", "cr"].contains(&&stem[..])
                && order[run.clone()].iter().map(by_last_number).is_sorted())
            {
                order[run.clone()].sort_by_cached_key(numbers);
            }
        }
        let column = |wanted| {
            let start = roles.iter().position(|&role| role == Some(wanted))?;
            // Cells merged in a spreadsheet leave the names after the first one empty.
            let merged = names[start + 1..].iter().take_while(|name| name.is_empty()).count();
            Some((wanted, start..start + 1 + if merged >= 3 { merged } else { 0 }))
        };
        let mut boards = boards.into_iter().map(|(_, run)| run);
        let cells = boards.next().map(|run| (Role::Board, run));
        let named = column(Role::Board).or(column(Role::Positions));
        let (board_role, board) = named.or(cells).or(column(Role::BoardOrId))?;
        roles[board.start] = Some(board_role);
        // pandas leaves its index column without a name.
        if names[0].is_empty() && delimiter != b'|' && !roles.contains(&Some(Role::Id)) {
            roles[0] = Some(Role::Id);
        }
        let goal = goals.into_iter().next().map(|(_, run)| run);
        let other = boards.find(|run| run.len() == board.len());
        Some(Table { delimiter, parser, names, roles, board, order, goal, other, confirmed: false })
    }

    /// Whether `text` has a board in the column for that.
    pub fn has_board(&mut self, text: &str, options: ReadOptions) -> bool {
        let cells = split(&mut self.parser, text);
        cells.is_some_and(|it| {
            self.fields(&it, options).read(0, Layout::Table, options).is_permutation()
        })
    }

    /// The record of a line, and of those after it that a quoted cell goes on to. `None` if it is no row of the table.
    pub fn read<R: Read>(
        &mut self,
        line: u64,
        text: &str,
        rest: &mut Source<R>,
        options: ReadOptions,
    ) -> Option<Record> {
        let cells = split(&mut self.parser, text);
        let Some(cells) =
            cells.or_else(|| split(&mut self.parser, &rest.close_quotes(text, |_| true)?))
        else {
            return Some(Record::invalid(line, "a quote is never closed"));
        };
        cells.iter().find(|cell| !cell.is_empty())?;
        let record = self.fields(&cells, options).read(line, Layout::Table, options);
        let is_delimited = self.confirmed || cells.len() > 1;
        let has_board =
            record.is_permutation() || record.scramble.is_some() && record.fault.is_none();
        let is_full = cells.len() >= self.roles.len();
        let is_word = record.id.as_ref().is_some_and(|id| !id.contains(' '));
        // A row with a name and no board is told from a closing remark by its look, or by the row after it.
        let is_row = has_board && is_delimited || {
            let goes_on = rest.peek(0).is_some_and(|next| self.has_board(next, options));
            self.is_row(
                &cells,
                is_full && (is_word || goes_on) || is_word && goes_on && self.confirmed,
            )
        };
        self.confirmed |= is_row;
        is_row.then_some(record)
    }

    /// Whether a row that holds no valid board was still meant to, and is not a remark or a sum.
    fn is_row(&self, fields: &[String], is_named: bool) -> bool {
        let filled = || fields.iter().filter(|field| !field.is_empty());
        let is_sum = filled().next().is_some_and(|first| is_sum(first));
        let last = fields.iter().rposition(|field| !field.is_empty()).unwrap_or(0);
        let lines_up = fields.len() >= self.roles.len() && last < self.roles.len();
        let is_data = |field: &String| field.contains(|c: char| c.is_ascii_digit());
        let starts_with_number = filled().next().is_some_and(|first| whole_number(first).is_some());
        let is_data = filled().any(is_data) || (self.confirmed && filled().count() >= 2);
        let is_like_rows = match self.confirmed {
            true => {
                starts_with_number || (fields.len() > self.board.start && filled().count() >= 2)
            }
            false => lines_up && (starts_with_number || filled().count() >= 2),
        };
        !is_sum && (is_data && is_like_rows || is_named && filled().count() == 1)
    }

    fn fields(&self, fields: &[String], options: ReadOptions) -> Fields {
        let mut count = fields.len();
        while count > self.roles.len() && fields[count - 1].is_empty() {
            count -= 1;
        }
        // A board or a solution with the table's own delimiter in it, and no quotes, spills over
        // its column.
        let board_spills = self.board.len() == 1
            && fields.get(self.board.start).is_some_and(|first| first.len() <= 5);
        let column_of = |wanted| self.roles.iter().position(|&role| role == Some(wanted));
        let solution = column_of(Role::Solution).or(column_of(Role::Moves));
        let spilling = board_spills.then_some(self.board.start).or(solution);
        let surplus = count.saturating_sub(self.roles.len());
        let shift =
            |column: usize| if spilling.is_some_and(|at| column > at) { surplus } else { 0 };
        let joined = |columns: Range<usize>| {
            let field = |column: usize| fields.get(*self.order.get(column).unwrap_or(&column));
            let cells: Vec<&str> = columns.filter_map(field).map(String::as_str).collect();
            match cells[..] {
                [whole] => whole.to_owned(),
                _ if cells.iter().all(|cell| cell.is_empty()) => String::new(),
                _ => cells.join(if self.delimiter == b',' { "," } else { ";" }),
            }
        };
        let mut record = Fields::default();
        let (first, role) = (self.board.start, self.roles[self.board.start]);
        record.add(
            (&self.names[first], role),
            &joined(first..self.board.end + shift(first + 1)),
            None,
            options,
        );
        let others = self
            .names
            .iter()
            .zip(&self.roles)
            .enumerate()
            .filter(|(column, _)| !self.board.contains(column));
        for (column, (name, &role)) in others {
            let text = match fields.get(column + shift(column)..=column + shift(column + 1)) {
                Some([cell]) => Cow::from(cell),
                Some(cells) => Cow::from(cells.join(",")),
                None => continue,
            };
            record.add((name, role), from_csv_safe(&text), None, options);
        }
        if let Some(columns) = self.other.clone() {
            record.add(
                (&self.names[columns.start], None),
                &joined(columns.clone()),
                None,
                ReadOptions { keep: &[], ..options },
            );
        }
        self.goal.iter().for_each(|columns| record.set(Role::Goal, &joined(columns.clone())));
        record
    }
}

/// Whether a line is a header whose cells are named 0, 1, 2 and so on: it has a word in a column in which the next
/// line has a number.
pub(crate) fn numbers_the_columns<R: Read>(text: &str, rest: &mut Source<R>) -> bool {
    if text.bytes().all(|byte| byte < b'A') {
        return false;
    }
    let has_delimiter = text.contains(['\t', ',', ';', '|']);
    let parts = |c| matches!(c, '\t' | ',' | ';' | '|' | '"') || c == ' ' && !has_delimiter;
    let parted = || text.split(parts).map(str::trim).filter(|it| !it.is_empty()).map(whole_number);
    let numbers = || parted().flatten();
    let counts_up = |first| {
        let from_first = parted().skip_while(Option::is_none).zip(first..);
        let run = from_first.take_while(|&(name, number)| name == Some(number)).count();
        run >= 4 && run == numbers().count()
    };
    if !(counts_up(0) || counts_up(1))
        || text.contains(['[', '(', '{']) && text.trim_end().ends_with([']', ')', '}'])
    {
        return false;
    }
    let below =
        (0..COLUMN_LOOK_AHEAD).find(|&at| rest.peek(at).is_none_or(|it| !it.trim().is_empty()));
    let next = below.and_then(|at| rest.peek(at)).unwrap_or_default().trim_end();
    let [row, next] = [text, next].map(|it| Row::new(0, it.to_owned()));
    let (names, cells) = (row.filled(), next.filled());
    let is_title =
        |at: usize| !row.tokens[at].is_cell() && row.word(at).contains(char::is_alphabetic);
    let is_number = |at: usize| next.word(at).parse::<f64>().is_ok_and(f64::is_finite);
    match cells.len().checked_sub(names.len()) {
        _ if has_pair(&row, None) => false,
        // pandas leaves the column of its index without a name.
        Some(index @ 0..=1) => {
            names.zip(cells.skip(index)).any(|(name, cell)| is_title(name) && is_number(cell))
        }
        Some(_) => false,
        // A title may be of several words.
        None => cells.len() > numbers().count() && cells.into_iter().all(is_number),
    }
}
