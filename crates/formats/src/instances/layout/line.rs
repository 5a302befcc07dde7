//! A board on one line, among columns that no header names.
//!
//! The board is the one span of columns that is a board on every line. An ambiguous line is resolved
//! from the lines after it, and the chosen columns are remembered.

use crate::instances::board::field::holds_board;
use crate::instances::board::packed;
use crate::instances::board::pair::{board_at, on_line};
use crate::instances::board::row::{Row, Separator};
use crate::instances::board::span::{Span, boards_in, boards_set_apart, boards_with_sign};
use crate::instances::board::tiles::{Tiles, square, wrong_count};
use crate::instances::item::Fault;
use crate::instances::layout::{grid, pair};
use crate::instances::limits::{CELLS, COLUMN_LOOK_AHEAD};
use crate::instances::pieces::named::{Found, Remark};
use crate::instances::pieces::names::Titles;
use crate::instances::pieces::{Pieces, Wait};
use crate::instances::summary::Layout;
use crate::setting::name_of;
use crate::units::{counted, whole_number};
use std::io::Read;
use tilepdb_puzzle::Size;

/// pandas writes such a line above an array, and nothing tells it from a board.
const COUNTS_UP: &str = "line 1 was read as a board; if it only numbers the columns, remove it";

/// Where the board stood on the last line, and how many tokens that line had.
#[derive(Clone, Copy)]
struct Columns {
    span: Span,
    total: usize,
}

#[derive(Default)]
pub(crate) struct Lines {
    columns: Option<Columns>,
    /// The same for the last line with two boards.
    pair: Option<(Span, usize)>,
    last_id: Option<u32>,
    packed: bool,
    /// The last line of words, if it named columns.
    pub titles: Option<Titles>,
    pub note: Option<String>,
}

/// Whether the row is, or nearly is, one board that is larger than `span`.
fn hides_larger_board(row: &Row, span: Span) -> bool {
    let (numbers, total) = (row.numbers().count(), row.tokens.len());
    let extra = numbers.saturating_sub(span.len());
    if extra == 0 || span.is_set_apart(row) || span.has_rows(row) {
        return false;
    }
    let tile_like = row.distinct_up_to(total + 1).saturating_sub(span.len());
    Span::whole(row).is_permutation(row) || (tile_like >= 2 && tile_like + 2 >= extra)
}

/// Whether a row is a fact of a logic program, as in `at(1,2,5).`, whose numbers are seldom a board.
pub(crate) fn is_fact(row: &Row) -> bool {
    row.text.trim_end().ends_with(").") && row.tokens[0].value.is_none()
}

impl Lines {
    /// Reads `row`, which has left the queue, as a line that holds a board, valid or not. Gives
    /// it back if it is something else: a grid's row, a header or a remark.
    pub fn read<R: Read>(
        &mut self,
        row: Row,
        size: Option<Size>,
        ahead: &mut Pieces<R>,
    ) -> Result<Found, Row> {
        if let Some(found) = self.pair(&row, size, ahead) {
            return Ok(found);
        }
        if let Some(unpacked) = packed::unpack(&row, size, self.packed) {
            let span = boards_in(&unpacked, size).pop();
            let span = span.unwrap_or_else(|| Span::likeliest(&unpacked, size));
            self.packed = true;
            return Ok(self.found(&unpacked, span, Layout::Packed));
        }
        if self.begins_grid(&row, size, ahead) {
            return Err(row);
        }
        self.packed = false;
        if let Some(found) = self.in_known_columns(&row, size) {
            return Ok(found);
        }
        let (filled, spans) = with_empty_cell(&row, size);
        let chosen = filled.as_ref().unwrap_or(&row);
        if spans.is_empty() {
            if let [span] = boards_set_apart(&row, size)[..] {
                return Ok(self.found(&row, span, Layout::Line));
            }
            return if self.is_broken_board(&row, size) {
                Ok(self.explain(&row, size))
            } else {
                Err(row)
            };
        }
        Ok(match self.choose(chosen, spans, size, ahead) {
            Ok(span) => {
                let counts_up = || row.text.starts_with("0,") && row.numbers().is_sorted();
                if row.line == 1 && span == Span::whole(&row) && counts_up() {
                    self.note = Some(COUNTS_UP.to_owned());
                }
                self.columns = Some(Columns { span, total: chosen.tokens.len() });
                self.found(chosen, span, Layout::Line)
            }
            Err(Some(message)) => Found::fault(Fault::new(row.line, message)),
            Err(None) => self.explain(&row, size),
        })
    }

    /// A start and its goal, on this line or in grids side by side.
    fn pair<R: Read>(
        &mut self,
        row: &Row,
        size: Option<Size>,
        ahead: &mut Pieces<R>,
    ) -> Option<Found> {
        // A count of nine digits may be a board by chance, so beside a spread-out board it needs a word between them.
        let is_parted =
            |row: &Row| on_line(row, size).iter().any(|[first, second]| first.end < second.start);
        let beside_spread = || packed::unpack_each(row, size, 1).filter(is_parted);
        let unpacked = packed::unpack_each(row, size, 2)
            .or_else(|| (row.tokens.len() > 10).then(beside_spread)?);
        let (row, is_titled_goal) =
            (unpacked.as_ref().unwrap_or(row), self.titles.iter().any(Titles::has_goal_first));
        let mut readings = on_line(row, size);
        if readings.is_empty() {
            let mut grids = pair::side_by_side(row, ahead)?;
            grids.rotate_left(usize::from(is_titled_goal));
            let [start, goal] = grids;
            return Some(Found::new(row.line, Ok(start), Layout::Grid).with_goal(
                row.line,
                Ok(goal),
                ahead.options.positions,
            ));
        }
        let (total, side) = (row.tokens.len(), readings[0][0].len().isqrt() as u32);
        let both = |[first, second]: [Span; 2]| Span { start: first.start, end: second.end };
        let follows_side = |it: [Span; 2]| it[0].start == 1 && row.tokens[0].value == Some(side);
        let clues: [&dyn Fn([Span; 2]) -> bool; 3] = [
            &|it| it.iter().all(|span| span.is_set_apart(row)),
            &|it| self.pair == Some((both(it), total)),
            &follows_side,
        ];
        for clue in clues {
            if readings.iter().any(|&it| clue(it)) {
                readings.retain(|&it| clue(it));
            }
        }
        let [mut spans] = readings[..] else {
            let message = "the line holds several boards, and it is not clear which are the start and the goal";
            return Some(Found::fault(Fault::new(row.line, message)));
        };
        self.pair = Some((both(spans), total));
        let is_side =
            follows_side(spans) && self.last_id.is_none_or(|id| id.saturating_add(1) != side);
        let mut found = self.found(row, both(spans), Layout::Line);
        if found.remarks.contains(&Remark::BoardIgnored(None)) {
            return Some(Found::fault(Fault::new(row.line, "the line holds more than two boards")));
        }
        if is_side {
            (found.id, self.last_id) = (None, None);
        }
        if is_titled_goal || pair::is_goal_first(row, spans) {
            spans.reverse();
        }
        found.tiles = Ok(board_at(row, spans[0], size)?);
        Some(found.with_goal(row.line, Ok(board_at(row, spans[1], size)?), ahead.options.positions))
    }

    /// Whether the next row has other tiles, so that the two can only be parts of one grid.
    fn begins_grid<R: Read>(&self, row: &Row, size: Option<Size>, ahead: &mut Pieces<R>) -> bool {
        let width = row.tokens.len();
        let whole = Span::whole(row);
        if size.is_some_and(|size| size.cells() <= width) || !row.is_numeric() {
            return false;
        }
        let flat = (1..width).all(|index| row.separator(index) == row.separator(1));
        if !flat || row.separator(1) == Separator::Row {
            return false;
        }
        // Nine tiles or more that look like a board are answered without waiting to see.
        let familiar = self.columns.is_some_and(|known| known.total.abs_diff(width) <= 1);
        let alone = width + usize::from(familiar) >= 9
            && row.is_nearly_a_board()
            && (familiar
                || square(width).is_some()
                || (!whole.is_permutation(row)
                    && boards_in(row, size).iter().any(|span| span.has_zero(row))));
        let wait = if alone { Wait::No } else { Wait::Yes };
        let goes_on = ahead.next_row(0, wait).and_then(|at| ahead.row(at)).is_some_and(|next| {
            next.tokens.len().abs_diff(width) <= usize::from(!alone)
                && next.is_numeric()
                && !row.shares_tiles_with(next)
        });
        if !goes_on || !(familiar || (alone && whole.is_permutation(row))) {
            return goes_on;
        }
        // An invalid one-line board must not be joined with the next line into a grid.
        ahead.put_back(row.clone());
        let is_grid = grid::look(ahead, 0, None).is_valid();
        ahead.discard(1);
        is_grid
    }

    fn in_known_columns(&mut self, row: &Row, size: Option<Size>) -> Option<Found> {
        let Columns { span, total } = self.columns?;
        let count = row.tokens.len();
        if count == total && span.is_board(row, size) && !span.has_gap(row) {
            return Some(self.found(row, span, Layout::Line));
        }
        if count + 1 == total {
            let mut filled = row.gaps().take(3).map(|gap| row.with_blank_at(gap));
            if let Some(row) = filled.find(|row| span.is_board(row, size)) {
                return Some(self.found(&row, span, Layout::Line));
            }
        }
        // An id can stand in for a tile that is missing or mistyped, and must not be taken for it.
        let next_id = self.last_id.and_then(|id| id.checked_add(1));
        let numbered = span.start > 0 && next_id.is_some() && row.tokens[0].value == next_id;
        let broken =
            numbered && (count + 1 == total || count == total) && !span.is_board(row, size);
        (broken && row.is_nearly_a_board()).then(|| self.explain(row, size))
    }

    /// The span that is a board on the most lines. `Err(None)` if the line is rather one larger
    /// board that is not valid as it stands.
    fn choose<R: Read>(
        &mut self,
        row: &Row,
        mut spans: Vec<Span>,
        size: Option<Size>,
        ahead: &mut Pieces<R>,
    ) -> Result<Span, Option<String>> {
        let is_named = |span: &&Span| {
            self.titles
                .iter()
                .any(|titles| titles.places_board(span.start, span.end, row.tokens.len()))
        };
        if let Some(&span) = spans.iter().find(is_named) {
            return Ok(span);
        }
        let doubted = size.is_none() && hides_larger_board(row, spans[0]);
        if spans.len() == 1 && !doubted {
            return Ok(spans[0]);
        }
        let (mut votes, mut larger) = (vec![0; spans.len()], 0);
        let (mut from, mut tokens) = (0, 0);
        for _ in 0..COLUMN_LOOK_AHEAD {
            let Some(index) = ahead.next_row(from, Wait::Yes) else { break };
            let Some(next) = ahead.row(index) else { break };
            (from, tokens) = (index + 1, tokens + next.tokens.len());
            let (filled, found) = with_empty_cell(next, size);
            if filled.as_ref().unwrap_or(next).tokens.len() == row.tokens.len() {
                for (span, votes) in spans.iter().zip(&mut votes) {
                    *votes += usize::from(found.contains(span));
                }
                let is_larger = |&span: &Span| {
                    span.len() > spans[0].len()
                        || (filled.is_none() && hides_larger_board(next, span))
                };
                let is_larger =
                    found.first().map_or(Span::whole(next).is_permutation(next), is_larger);
                larger += usize::from(doubted && is_larger);
            }
            let mut all: Vec<_> = votes.iter().chain([&larger]).collect();
            all.sort();
            if tokens > CELLS || *all[all.len() - 1] >= all[all.len() - 2] + 2 {
                break;
            }
        }
        let most = votes.iter().copied().max().unwrap_or(0);
        let mut votes = votes.into_iter();
        spans.retain(|_| votes.next() == Some(most));
        if spans.iter().any(|span| span.has_zero(row)) {
            spans.retain(|span| span.has_zero(row));
        }
        let only_an_id = spans[0] == Span { start: 1, end: row.tokens.len() };
        match spans[..] {
            _ if doubted && larger >= most && (larger > 0 || !only_an_id) => Err(None),
            [span] => {
                if doubted && most == 0 {
                    self.note = Some(format!(
                        "line {}: {} was read as an id; if it is a tile, give {}",
                        row.line,
                        row.word(0),
                        name_of("size")
                    ));
                }
                Ok(span)
            }
            _ => Err(Some(format!(
                "the board could be columns {} to {} or {} to {}: name the columns in a header \
                 line, such as \"id board\" or \"board length\"",
                spans[0].start + 1,
                spans[0].end,
                spans[1].start + 1,
                spans[1].end
            ))),
        }
    }

    fn is_broken_board(&self, row: &Row, size: Option<Size>) -> bool {
        let count = row.tokens.len();
        if is_fact(row) {
            return count >= 9 && row.distinct_up_to(count) + 2 >= count;
        }
        let has_rows = (1..count).any(|index| row.separator(index) == Separator::Row);
        let familiar = self.columns.is_some_and(|known| known.total.abs_diff(count) <= 1);
        let long = size.map_or(count >= 8, |size| count + 1 >= size.cells() && count > 3);
        row.is_nearly_a_board()
            || row.is_numeric() && (long || (familiar && count > 3))
            || has_rows && row.is_numeric() && row.distinct_up_to(count + 1) + 1 >= count
    }

    /// The line as an invalid board.
    fn explain(&mut self, row: &Row, size: Option<Size>) -> Found {
        let count = row.tokens.len();
        let likeliest = Span::likeliest(row, size);
        let known = self.columns.filter(|known| known.total.abs_diff(count) <= 2);
        let span = known.and_then(|Columns { span, total }| {
            let end = (span.end + count).checked_sub(total)?;
            (span.start < end && row.tokens[span.start].value.is_some())
                .then_some(Span { end, ..span })
        });
        let mut found = self.found(row, span.unwrap_or(likeliest), Layout::Line);
        if let (Some(known), Ok(Tiles { numbers, shape: None, .. })) = (known, &found.tiles)
            && numbers.len() != known.span.len()
        {
            let message = wrong_count(numbers, known.span.len(), "the other lines have");
            found.tiles = Err(Fault::new(row.line, message));
        }
        if count > CELLS + 8 {
            let message = format!("more than {} on a line", counted(CELLS, "number"));
            found.tiles = Err(Fault::new(row.line, message));
        }
        found
    }

    fn found(&mut self, row: &Row, span: Span, layout: Layout) -> Found {
        let tiles = span.tiles(row).map_err(|message| Fault::new(row.line, message));
        let mut found = Found::new(row.line, tiles, layout);
        if layout == Layout::Line && found.tiles.as_ref().is_ok_and(|tiles| tiles.shape.is_some()) {
            found.layout = Layout::Rows;
        }
        self.last_id = row.tokens.first().and_then(|token| token.value).filter(|_| span.start > 0);
        let (before, after) = (span.start, row.tokens.len() - span.end);
        let titles = self.titles.as_ref().filter(|titles| titles.fits(before, after));
        let length = match titles {
            Some(titles) => titles.length_column(span.start, span.end, row.tokens.len()),
            None => (after == 1).then_some(span.end),
        };
        found.expected = length.and_then(|index| whole_number(row.word(index)));
        if before > 0 && length != Some(0) {
            found.id = id_before(row, length.filter(|&at| at < before).unwrap_or(before));
        }
        if let Some(last) = row.tokens.len().checked_sub(1).filter(|_| after > 0) {
            let is_moves = |word: &str| word.chars().all(|c| "UDLRudlr".contains(c));
            found.solution =
                Some(row.word(last)).filter(|word| is_moves(word)).map(|it| Ok(it.to_owned()));
        }
        let rest = [row.split_at(span.start).0, row.after(span.end - 1)];
        if before + after > 0 && rest.into_iter().any(holds_board) {
            found.remarks.push(Remark::BoardIgnored(None));
        }
        found
    }
}

/// The first column: a number, or words and the number that they lead to, as in `Puzzle 3`.
fn id_before(row: &Row, end: usize) -> Option<String> {
    let goes_on = |&index: &usize| {
        matches!(row.separator(index), Separator::Space | Separator::Row)
            && !row.word(index - 1).ends_with(|c: char| c.is_ascii_digit() || c == '.')
    };
    let last = (1..end).take_while(goes_on).last().unwrap_or(0);
    let id = row.words(0, last).trim_end_matches('.');
    // Signs that part tiles may stand inside a name, as in `=SUM(A1)` or `run:3`.
    let lead = row.split_at(end).0.trim_start();
    let field = lead.split_once([' ', '\t', ',', ';']).map_or("", |(field, _)| field);
    let field = field.trim_end_matches([':', '=', '.']);
    let field = if field.contains('(') { field } else { field.trim_end_matches(')') };
    if field.len() > id.len() && !field.starts_with(['"', '\'', '[', '(', '{', '|']) {
        return Some(field.to_owned());
    }
    let is_call = row.after(last).starts_with('(');
    (!id.is_empty() && !is_call).then(|| id.to_owned())
}

/// The boards on a row, and the row with its empty cell filled in if that is their blank.
fn with_empty_cell(row: &Row, size: Option<Size>) -> (Option<Row>, Vec<Span>) {
    let spans = boards_in(row, size);
    if spans.iter().any(|span| !span.has_gap(row)) {
        return (None, spans);
    }
    for gap in row.gaps().take(3) {
        let filled = row.with_blank_at(gap);
        let mut found = boards_in(&filled, size);
        found.retain(|span| (span.start..span.end).contains(&gap));
        if !found.is_empty() {
            return (Some(filled), found);
        }
    }
    (None, if spans.is_empty() { boards_with_sign(row, size) } else { spans })
}
