//! A board on one line, or a start and its goal, among columns that no header names.
//!
//! Every reading that accounts for the line is listed. Where there are several, the titles, the separators and the
//! neighbouring lines decide, and otherwise the message names two of them.

use super::Records;
use super::lines::Wait;
use super::record::{Layout, Record, Remark};
use crate::instances::item::Fault;
use crate::instances::limits::{CELLS, COLUMN_LOOK_AHEAD};
use crate::instances::names::{Role, Titles, role};
use crate::instances::tiles::field::{goal_in, is_nearly_a_board, named_goal};
use crate::instances::tiles::numbers::{Spelling, Tiles, nearest_square, wrong_count};
use crate::instances::tiles::span::{Span, boards_in};
use crate::instances::tokens::row::{Row, Separator, Token};
use crate::text::{quoted, usual_form};
use crate::units::{counted, whole_number};
use std::io::Read;
use std::ops::Range;
use tilepdb_puzzle::Size;

const IGNORED: &str = "the line holds another board, which is ignored";
const AS_ID: &str = "is read as an id; if it is a tile, state the size";
/// pandas writes such a line above an array, and nothing tells it from a board.
const COUNTS_UP: &str = "the line is read as a board; if it only numbers the columns, remove it";
const TOO_MANY: &str =
    "the line holds several boards, and it is not clear which are the start and the goal";
const ADVICE: &str = r#"name the columns in a header line, such as "id board" or "board length""#;

pub(super) type Boards = Vec<(Range<usize>, Tiles)>;

/// Where the board of a line is, and any second one.
#[derive(Clone, PartialEq, Eq)]
struct Reading {
    first: Range<usize>,
    second: Option<Range<usize>>,
    /// How many tokens the line has, less any empty cells at its end that are in no board.
    total: usize,
}

impl Reading {
    fn new(row: &Row, first: &Range<usize>, second: Option<&Range<usize>>) -> Reading {
        let total = row.filled().end.max(second.unwrap_or(first).end);
        Reading { first: first.clone(), second: second.cloned(), total }
    }

    fn spans<'a>(&self, row: &'a Row) -> impl Iterator<Item = Span<'a>> {
        [self.first.clone()].into_iter().chain(self.second.clone()).map(|it| Span::new(row, it))
    }

    fn end(&self) -> usize {
        self.second.as_ref().unwrap_or(&self.first).end
    }

    /// Whether another line has boards in the same columns.
    fn holds_for(&self, row: &Row) -> bool {
        (row.filled().end..=row.tokens.len()).contains(&self.total)
            && *self == Reading::new(row, &self.first, self.second.as_ref())
            && self.spans(row).all(Span::is_permutation)
    }
}

/// What the lines so far have shown.
#[derive(Default)]
pub(crate) struct Columns {
    /// The reading of the last line with a board, and how many lines in a row have had it.
    last: Option<Reading>,
    run: usize,
    last_id: Option<u32>,
    /// Whether a number after a board has been other than its side.
    has_lengths: bool,
    /// The last line of words, if it named columns.
    pub titles: Option<Titles>,
}

fn record_of(row: &Row, tiles: Result<Tiles, String>) -> Record {
    let layout = match &tiles {
        Ok(tiles) if tiles.spelling == Spelling::Packed => Layout::Packed,
        Ok(tiles) if tiles.shape.is_some() => Layout::Rows,
        _ => Layout::Line,
    };
    Record::new(row.line, tiles.map_err(|why| Fault::new(row.line, why)), layout)
}

/// Keeps the readings that a clue speaks for, if it speaks for any.
fn keep_best(readings: &mut Vec<Reading>, clue: impl Fn(&Reading) -> bool) {
    if readings.len() > 1 && readings.iter().any(&clue) {
        readings.retain(clue);
    }
}

/// Whether some tokens may stand between a start and its goal, as figures do between a board and its path.
fn has_no_number(row: &Row, tokens: Range<usize>) -> bool {
    row.tokens[tokens].iter().all(|it| it.value.is_none() || it.len() <= 2 && it.value == Some(0))
}

/// The last of these tokens that calls something a goal.
fn goal_word(row: &Row, tokens: Range<usize>) -> Option<(usize, Role)> {
    let name = |at: usize| Some((at, (!row.tokens[at].is_cell()).then(|| role(row.word(at)))??));
    tokens.filter_map(name).rfind(|it| matches!(it.1, Role::Goal | Role::End))
}

impl<R: Read> Records<R> {
    /// Reads `row`, which is the first line and has these boards in it.
    pub(super) fn read_line(&mut self, row: &Row, mut boards: Boards) -> Record {
        let cells = boards.iter().map(|it| it.1.numbers.len()).max().unwrap_or(0);
        let is_apart = |it: &&(Range<usize>, Tiles)| {
            it.1.numbers.len() >= 9
                && (it.0.len() == 1 || Span::new(row, it.0.clone()).is_set_apart())
        };
        let has_other = boards.iter().filter(is_apart).count() > 1;
        // A count of nine digits may be a board by chance, so beside a spread-out board it needs a word.
        let is_spread = boards.iter().any(|it| it.0.len() == cells) && row.is_bare();
        boards.retain(|it| it.1.numbers.len() == cells && !(is_spread && it.0.len() == 1));
        let reading = match self.choose(row, &boards) {
            Ok(reading) => reading,
            Err(message) => return Record::invalid(row.line, message),
        };
        if let Some(usual) = self.neighbours_unlike(row, &reading) {
            self.columns.last = Some(usual);
            return self.damaged_line(row);
        }
        let mut take = |span: Span| {
            let known = boards.extract_if(.., |it| it.0 == (span.start..span.end)).next();
            record_of(row, known.map_or_else(|| span.tiles(), |it| Ok(it.1)))
        };
        let (first, end) = (Span::new(row, reading.first.clone()), reading.end());
        let mut record = take(first);
        if let Some(second) = reading.spans(row).nth(1) {
            let is_goal = |tokens| goal_word(row, tokens).is_some();
            let is_goal_first = is_goal(0..first.start) && !is_goal(first.end..second.start);
            record = self.pair(record, take(second), is_goal_first);
        } else if let Err(why) = read_other_half(first, self.size(), &mut record) {
            record.fault = Some(Fault::new(row.line, why));
        } else if has_other && record.goal.is_none() {
            record.remarks.push(IGNORED.into());
        }
        let is_first = self.columns.last.is_none() && self.size().is_none();
        if is_first && first.start == 1 && Span::whole(row).is_permutation() {
            record.remarks.push(Remark::on(row.word(0), AS_ID));
        } else if row.line == 1 && row.text.starts_with("0,1,") && row.numbers().is_sorted() {
            record.remarks.push(COUNTS_UP.into());
        }
        self.columns.read_rest(Span::new(row, first.start..end), &mut record);
        let Columns { last, run, .. } = &mut self.columns;
        *run = if last.as_ref() == Some(&reading) { *run + 1 } else { 1 };
        *last = Some(reading);
        record
    }

    /// Two boards that stand side by side, as a start and its goal. The titles may name the goal first.
    pub(super) fn pair(&self, left: Record, right: Record, is_goal_first: bool) -> Record {
        let is_turned = is_goal_first || self.columns.titles.iter().any(Titles::has_goal_first);
        let (start, goal) = if is_turned { (right, left) } else { (left, right) };
        Record { positions: self.lines.options.positions, ..start }.with_goal(goal)
    }

    /// The one reading that the clues leave. It may be a larger board than any of `boards`, which is not valid.
    fn choose(&mut self, row: &Row, boards: &Boards) -> Result<Reading, String> {
        if let ([(only, _)], Some(last)) = (&boards[..], &self.columns.last)
            && *last == Reading::new(row, only, None)
        {
            return Ok(last.clone());
        }
        let after = |end| boards.iter().map(|it| &it.0).filter(move |it| it.start >= end);
        let (mut readings, mut larger) = (Vec::new(), None);
        for first in after(0) {
            let seconds = after(first.end).filter(|it| has_no_number(row, first.end..it.start));
            readings.extend(seconds.map(|it| Reading::new(row, first, Some(it))));
        }
        if readings.iter().any(|pair| after(pair.end()).next().is_some()) {
            return Err(TOO_MANY.to_owned());
        } else if readings.is_empty() {
            larger = larger_board(Span::new(row, boards[0].0.clone()), self.size());
            readings.extend(after(0).map(|it| Reading::new(row, it, None)).chain(larger.clone()));
        }
        let (Columns { titles, last, .. }, larger) = (&self.columns, larger.as_ref());
        let has =
            |it: &Reading, value| row.tokens[it.first.clone()].iter().any(|t| t.value == value);
        let side = Some(boards[0].1.numbers.len().isqrt() as u32);
        let has_side = boards[0].0.start == 0 && row.tokens[0].value == side;
        keep_best(&mut readings, |it| titles.iter().any(|t| t.places_board(&it.first, it.total)));
        // A letter beside a board is rather its name than its blank.
        keep_best(&mut readings, |it| Some(it) == larger || !has(it, None));
        keep_best(&mut readings, |it| Some(it) != larger && it.spans(row).all(Span::is_set_apart));
        keep_best(&mut readings, |it| Some(it) == last.as_ref());
        keep_best(&mut readings, |it| it.second.is_some() && has_side && it.first.start == 1);
        let (mut tokens, mut may_be_larger) = (0, false);
        for at in 1..=COLUMN_LOOK_AHEAD {
            if readings.len() == 1 || tokens > CELLS || may_be_larger {
                break;
            }
            let Some(next) = self.lines.row(at) else { continue };
            let has_larger =
                || boards_in(&next, None).iter().any(|it| it.0.len() > boards[0].0.len());
            may_be_larger = larger.is_some_and(|it| {
                it.holds_for(&next) || it.total == next.filled().end && has_larger()
            });
            keep_best(&mut readings, |it| !may_be_larger && it.holds_for(&next));
            tokens += next.tokens.len();
        }
        // With nothing else to go by, a smaller board is taken out of a larger one only by leaving out an id.
        let may_have_id = larger.is_some() && !may_be_larger;
        keep_best(&mut readings, |it| may_have_id && it.first == (1..it.total));
        keep_best(&mut readings, |it| Some(it) == larger);
        keep_best(&mut readings, |it| has(it, Some(0)));
        let [one, other, ..] = &readings[..] else { return Ok(readings.remove(0)) };
        let [one, other] = [one, other].map(|it| format!("{} to {}", it.first.start + 1, it.end()));
        Err(format!("the board could be columns {one} or {other}: {ADVICE}"))
    }

    /// The reading of the lines around this one, if they show that its id or its length has taken the place of a
    /// tile that is missing or mistyped. Lines that have not arrived are not waited for.
    fn neighbours_unlike(&mut self, row: &Row, own: &Reading) -> Option<Reading> {
        let (size, Columns { last, last_id, run, .. }) = (self.size(), &self.columns);
        if last.as_ref() == Some(own) || own.second.is_some() || own.first.len() < 9 {
            return None;
        }
        let (at, next) = self.lines.next_row(1, Wait::No).unzip();
        if next.as_ref().is_some_and(|next| own.holds_for(next) && last.is_none()) {
            return None;
        }
        let third = at.and_then(|at| self.lines.next_row(at + 1, Wait::No)).map(|it| it.1);
        let of_row = |row: &Row| Some(Reading::new(row, &boards_in(row, size).pop()?.0, None));
        let usual = last.clone().or_else(|| of_row(next.as_ref()?))?;
        let votes = next.iter().chain(&third).take_while(|it| usual.holds_for(it)).count();
        let next_id = next.as_ref().and_then(|it| it.tokens[0].value).filter(|_| votes > 0);
        let has_ids = usual.first.start > own.first.start && last_id.or(next_id).is_some();
        let id = row.tokens[0].value.filter(|_| has_ids);
        let follows =
            |a: Option<u32>, b: Option<u32>| a.zip(b).is_some_and(|(a, b)| a < b && b - a == 1);
        let is_numbered = follows(*last_id, id) || follows(id, next_id);
        let is_usual = run + votes >= 2 && (votes > 0 || next.is_none());
        let is_alike = usual.first.len() == own.first.len() && usual.second.is_none();
        let takes_length = usual.total - usual.end() > own.total - own.end();
        let fits = is_alike && (own.total..=own.total + 1).contains(&usual.total);
        (fits && (is_numbered || is_usual && (id.is_some() || takes_length))).then_some(usual)
    }

    /// The line as an invalid board, with the fault of the span that was most likely meant for one.
    pub(super) fn damaged_line(&mut self, row: &Row) -> Record {
        let (whole, size) = (Span::whole(row), self.size());
        let is_alike = |it: &&Reading| it.total.abs_diff(whole.end) <= 2 && it.first.len() > 4;
        let known = self.columns.last.as_ref().filter(|it| it.second.is_none()).filter(is_alike);
        let usual = known.map(|it| Span::new(row, it.first.start..it.end() + whole.end - it.total));
        let span = usual.filter(|it| it.tokens()[0].is_cell()).unwrap_or(whole.likeliest(size));
        let is_board = |tiles: &Tiles| tiles.clone().into_board(size, false).is_ok();
        let tiles = span.tiles().and_then(|tiles| match known.map(|it| it.first.len()) {
            _ if span.len() > CELLS => {
                Err(format!("more than {} on a line", counted(CELLS, "number")))
            }
            Some(cells) if span.is_flat() && span.len() > 4 && span.len() != cells => {
                Err(wrong_count(&tiles.numbers, cells, "the other lines have"))
            }
            // Something on the line has spoken against this span, so it must not pass for a board.
            _ if span.len() < whole.len() && is_board(&tiles) => {
                Err(format!("{} has more on it than one board", quoted(&row.text)))
            }
            _ => Ok(tiles),
        });
        let mut record = record_of(row, tiles);
        self.columns.read_rest(span, &mut record);
        record
    }
}

impl Columns {
    /// The board in the columns of the last line, if the row has no room for another. Most lines need no more.
    pub(super) fn usual_board(&self, row: &Row, size: Option<Size>) -> Option<Boards> {
        let last = self
            .last
            .as_ref()
            .filter(|it| it.total == row.tokens.len() && it.total < it.first.len() + 7)?;
        let is_word = last.first.len() <= 4 && last.total > last.first.len();
        let has_room = is_word || row.tokens.iter().any(|it| it.len() >= 9) && last.first.len() > 1;
        let board = (!has_room).then(|| Span::new(row, last.first.clone()).board(size))??;
        Some(vec![(last.first.clone(), board)])
    }

    /// Reads the id, the length and the moves from the columns around the boards.
    fn read_rest(&mut self, Span { row, start, end }: Span, record: &mut Record) {
        let (filled, side) = (row.filled(), record.tiles.numbers.len().isqrt() as u32);
        let after = filled.end.saturating_sub(end);
        // A number that equals the side on every line is the side.
        self.has_lengths |= after == 1 && row.tokens[end].value.is_some_and(|it| it != side);
        let length = match self.titles.as_ref().filter(|titles| titles.fits(start, after)) {
            Some(titles) => titles.length_column(start, end, filled.end),
            None => (after == 1 && self.has_lengths).then_some(end),
        };
        record.expected = length.and_then(|at| whole_number(row.word(at)));
        let first = row.tokens[filled.start].value.filter(|_| filled.start < start);
        let goes_on = self.last_id == side.checked_sub(1);
        let is_side = record.goal.is_some() && first == Some(side) && !goes_on;
        self.last_id = first.filter(|_| !is_side);
        if filled.start < start && length != Some(filled.start) && !is_side {
            record.id = id_before(row, length.unwrap_or(start).min(start));
        }
        let last = row.word(filled.end - 1);
        let is_moves = after > 0 && last.chars().all(|c| "UDLRudlr".contains(c));
        record.solution = is_moves.then(|| Ok(last.to_owned()));
    }
}

/// Looks beside the one valid board of a line for a goal in words, or for the damaged half of a pair.
fn read_other_half(board: Span, size: Option<Size>, record: &mut Record) -> Result<(), String> {
    let (row, cells) = (board.row, record.tiles.numbers.len());
    let sides = [0..board.start, board.end..row.tokens.len()];
    if let Some((at @ 1.., Role::Goal)) = goal_word(row, sides[0].clone())
        && row.assigns(at)
    {
        return Err("the line has a goal, and no valid board before it".to_owned());
    } else if let Some((at, Role::Goal)) = goal_word(row, sides[1].clone()) {
        let text = row.after(at).trim_start_matches(|c| " \t,:=".contains(usual_form(c)));
        if row.assigns(at) || named_goal(text).is_some() || is_nearly_a_board(text, size) {
            record.goal = Some(goal_in(text, size, false).map_err(|it| Fault::new(row.line, it)));
            return Ok(());
        }
    }
    let is_long = |side: &Range<usize>| {
        cells >= 9 && row.tokens[side.clone()].iter().map(Token::len).sum::<usize>() + 2 >= cells
    };
    for side in sides.into_iter().filter(is_long) {
        let other = Span::new(row, side).likeliest(size);
        let (count, tiles) = other.cells_and_tiles();
        let between = other.end.min(board.end)..other.start.max(board.start);
        let is_next = has_no_number(row, between.clone());
        let is_count = other.len() == 1 && board.len() > 1 && between.is_empty();
        let slack = if other.len() == 1 && board.len() == 1 { 2 } else { 1 };
        if is_next && !is_count && count.abs_diff(cells) <= slack && tiles + slack >= cells {
            let size = record.tiles.size(size).ok();
            let checked = other.tiles().and_then(|tiles| tiles.into_board(size, false));
            checked.map_err(|why| format!("in the other board of the line, {why}"))?;
        }
    }
    Ok(())
}

/// The numbers around a board, if they and it are, or nearly are, one larger board.
fn larger_board(board: Span, size: Option<Size>) -> Option<Reading> {
    let (row, is_inside) = (board.row, board.len() > 1 && !board.is_set_apart());
    let near = is_inside.then(|| Span::whole(row).likeliest(None))?;
    let place = near.start.min(board.start)..near.end.max(board.end);
    let larger = Span::new(row, place.clone());
    let ((cells, tiles), extra) = (larger.cells_and_tiles(), larger.len() - board.len());
    let is_near = tiles >= board.len() + extra.div_ceil(2).max(2);
    let may_be = size.is_none() || nearest_square(cells).abs_diff(cells) <= 1 && extra > 2;
    let is_larger = may_be && (is_near || extra > 0 && larger.is_permutation());
    is_larger.then(|| Reading::new(row, &place, None))
}

/// The first column: a number, or words and the number that they lead to, as in `Puzzle 3`.
fn id_before(row: &Row, end: usize) -> Option<String> {
    let first = row.filled().start;
    let goes_on = |&at: &usize| {
        matches!(row.separator(at), Separator::Hyphen | Separator::Space | Separator::Row)
            && !row.word(at - 1).ends_with(|c: char| c.is_ascii_digit() || c == '.')
    };
    let last = (first + 1..end).take_while(goes_on).last().unwrap_or(first);
    let id = row.words(first, last).trim_end_matches('.');
    // Signs that part tiles may stand inside a name, as in `=SUM(A1)` or `run:3`.
    let field = row.up_to(end).trim_start().split_once([' ', '\t', ',', ';']).map_or("", |it| it.0);
    let field = field.trim_end_matches(|c| matches!(usual_form(c), ':' | '=' | '.'));
    let field = if field.contains('(') { field } else { field.trim_end_matches(')') };
    if field.len() > id.len() && !field.starts_with(['"', '\'', '[', '(', '{', '|']) {
        return Some(field.to_owned());
    }
    let is_call = row.after(last).starts_with('(');
    (!id.is_empty() && !is_call).then(|| id.to_owned())
}
