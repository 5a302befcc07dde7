//! One line as tokens, each with the kind of separator before it.
//!
//! Nothing is decided here: a separator may turn out to part tiles, rows or columns.

use crate::instances::limits::CELLS;
use crate::units::whole_number;
use std::collections::HashSet;
use std::ops::Range;

/// Separators, weakest first. Of several between two tokens, the strongest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Separator {
    Space,
    Tab,
    Comma,
    Semicolon,
    Bar,
    Quote,
    /// A bracket that only opens or only closes, a colon, or either end of the line.
    Edge,
    /// A slash, or `],[`: only rows are parted so.
    Row,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    start: u32,
    end: u32,
    /// A whole number, or 0 for a sign of the blank. `None` for a word.
    pub value: Option<u32>,
    pub before: Separator,
    /// An empty cell comes before it, as in `1,,2`.
    pub after_gap: bool,
    /// It is the blank if the rest of a board is a full run of numbers.
    pub sign: Option<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    MinusOne,
    Letter,
}

fn sign(word: &str) -> Option<Sign> {
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(Sign::Letter),
        [b'-', ..] if whole_number(&word[1..]) == Some(1) => Some(Sign::MinusOne),
        _ => None,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u64,
    pub text: String,
    pub tokens: Vec<Token>,
    /// It ends in a separator, which may hide an empty cell.
    pub ends_in_gap: bool,
    pub bracketed: bool,
    /// Its board was written as one word, and has been spread out.
    pub was_packed: bool,
}

fn is_blank_sign(word: &str) -> bool {
    matches!(word, "x" | "X" | "_" | "__" | "." | ".." | "-" | "--" | "*" | "□" | "·")
        || ["null", "none", "nan", "blank"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

#[inline(always)]
fn separator(c: char) -> Option<Separator> {
    Some(match c {
        '0'..='9' => return None,
        ' ' => Separator::Space,
        '\t' => Separator::Tab,
        ',' | '，' => Separator::Comma,
        ';' => Separator::Semicolon,
        '|' | '&' | '│' | '┃' | '║' => Separator::Bar,
        '"' | '\'' | '`' | '‘' | '’' | '“' | '”' => Separator::Quote,
        '[' | '(' | '{' | ']' | ')' | '}' | ':' | '=' => Separator::Edge,
        '/' => Separator::Row,
        '\\' | '\u{1a}' | '\u{200b}' | '\u{feff}' | '\u{2500}'..='\u{257f}' => Separator::Space,
        _ if c.is_whitespace() => Separator::Space,
        _ => return None,
    })
}

/// `7,0;3,0` as `7.0;3.0`: what a spreadsheet writes where the comma is the decimal mark.
fn without_decimal_commas(text: String) -> String {
    let is_decimal = |cell: &str| {
        cell.trim().split_once(',').is_some_and(|(whole, zeros)| {
            whole.parse::<u32>().is_ok() && !zeros.is_empty() && zeros.bytes().all(|b| b == b'0')
        })
    };
    let cells = || text.split([';', '\t']).filter(|cell| cell.contains(','));
    if text.contains(",0") && cells().count() >= 2 && cells().all(is_decimal) {
        return text.replace(',', ".");
    }
    text
}

impl Row {
    pub fn new(line: u64, text: String) -> Row {
        let text = without_decimal_commas(text);
        let mut tokens: Vec<Token> = Vec::with_capacity(text.len().min(64) / 2 + 1);
        let (mut before, mut delimiters, mut closed) = (Separator::Edge, 0, false);
        let (mut bracketed, mut at, mut last_delimiter) = (false, 0, ' ');
        // Past this the line cannot be a board, and its tokens would only fill the memory.
        while let Some(c) = text[at..].chars().next().filter(|_| tokens.len() <= 2 * CELLS) {
            if c == ' ' {
                at += 1;
                continue;
            }
            let rest = &text[at..];
            let after_word = || tokens.last().is_some_and(|token| token.value.is_none());
            let is_ordinal = || rest[1..].starts_with(|c: char| c.is_ascii_digit()) && after_word();
            if (c == '#' && !is_ordinal()) || rest.starts_with("//") {
                at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(kind) = separator(c) {
                at += c.len_utf8();
                before = before.max(kind);
                match c {
                    '[' | '(' | '{' if closed => (before, bracketed) = (Separator::Row, true),
                    '[' | '(' | '{' => bracketed = true,
                    ']' | ')' | '}' => closed = !tokens.is_empty(),
                    _ if kind > Separator::Space && kind < Separator::Quote => {
                        delimiters = if c == last_delimiter { delimiters + 1 } else { 1 };
                        last_delimiter = c;
                    }
                    _ => {}
                }
            } else {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                let ends = |c| separator(c).is_some() || (digits > 0 && c == '#');
                let length = rest[digits..].find(ends).map_or(rest.len(), |end| digits + end);
                let word = &rest[..length];
                let value = whole_number(word).or_else(|| is_blank_sign(word).then_some(0));
                // A table's outer bars are its frame, not the ends of empty cells.
                let framed =
                    !tokens.is_empty() || separator(last_delimiter) == Some(Separator::Bar);
                let after_gap = delimiters > usize::from(framed);
                if tokens.is_empty() {
                    before = Separator::Edge;
                }
                let (start, end) = (at as u32, (at + length) as u32);
                tokens.push(Token { start, end, value, before, after_gap, sign: sign(word) });
                (before, delimiters, closed, last_delimiter) = (Separator::Space, 0, false, ' ');
                at += length;
            }
        }
        let ends_in_gap =
            delimiters > usize::from(separator(last_delimiter) == Some(Separator::Bar));
        let mut row = Row { line, text, tokens, ends_in_gap, bracketed, was_packed: false };
        row.read_hex_cells();
        row
    }

    /// A 4x4 board, or one of its rows, may have a hex digit in each cell.
    fn read_hex_cells(&mut self) {
        let is_cell = |token: &Token| {
            let first = self.text.as_bytes()[token.start as usize];
            token.end == token.start + 1 && (token.value.is_some() || first.is_ascii_hexdigit())
        };
        if matches!(self.tokens.len(), 4 | 16) && self.tokens.iter().all(is_cell) {
            for token in &mut self.tokens {
                let digit = char::from(self.text.as_bytes()[token.start as usize]).to_digit(16);
                token.value = token.value.or(digit);
            }
        }
    }

    /// Whether it has the look of a grid's row, whatever its cells hold.
    pub fn is_like_cells(&self) -> bool {
        let is_short = |index| self.word(index).len() <= 2;
        self.numbers().count() > 0
            && (self.tokens[0].value.is_some() || (0..self.tokens.len()).all(is_short))
    }

    /// The bytes of a token.
    pub fn length(&self, index: usize) -> usize {
        (self.tokens[index].end - self.tokens[index].start) as usize
    }

    pub fn word(&self, index: usize) -> &str {
        self.words(index, index)
    }

    /// The text from one token to another, both included.
    pub fn words(&self, first: usize, last: usize) -> &str {
        &self.text[self.tokens[first].start as usize..self.tokens[last].end as usize]
    }

    /// The places of a token's characters on its line.
    pub fn extent(&self, index: usize) -> Range<usize> {
        let start = self.split_at(index).0.chars().count();
        start..start + self.word(index).chars().count()
    }

    /// The text between a token and the one before it, or the start of the line.
    pub fn before(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.tokens[previous].end);
        &self.text[start as usize..self.tokens[index].start as usize]
    }

    /// The text before and from a token.
    pub fn split_at(&self, index: usize) -> (&str, &str) {
        self.text.split_at(self.tokens[index].start as usize)
    }

    /// The text after a token.
    pub fn after(&self, index: usize) -> &str {
        &self.text[self.tokens[index].end as usize..]
    }

    /// The separator before a token, or after the last.
    pub fn separator(&self, index: usize) -> Separator {
        self.tokens.get(index).map_or(Separator::Edge, |token| token.before)
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> + Clone {
        self.tokens.iter().filter_map(|token| token.value)
    }

    /// Whether it could be a grid's row: mostly numbers, allowing for typos.
    pub fn is_numeric(&self) -> bool {
        let is_slip = |index: usize| {
            let word = self.word(index);
            word.len() <= 2 || word.parse::<f64>().is_ok() || word == "..."
        };
        let minus_ones = self.tokens.iter().filter(|it| it.sign == Some(Sign::MinusOne)).count();
        2 * self.numbers().count() + minus_ones.min(1) > self.tokens.len()
            && (0..self.tokens.len()).all(|at| self.tokens[at].value.is_some() || is_slip(at))
    }

    /// How many different numbers it has that are no larger than `largest`.
    pub fn distinct_up_to(&self, largest: usize) -> usize {
        let mut seen = vec![false; largest + 1];
        let is_new =
            |&n: &u32| seen.get_mut(n as usize).is_some_and(|s| !std::mem::replace(s, true));
        self.numbers().filter(is_new).count()
    }

    /// Whether so many of its numbers could be tiles that it must not be skipped as a remark.
    pub fn is_nearly_a_board(&self) -> bool {
        let distinct = self.distinct_up_to(self.tokens.len() + 1);
        distinct >= 5 && 2 * distinct > self.numbers().count()
    }

    /// Whether most numbers of `other` are here too, as in two boards but not in two rows of one.
    pub fn shares_tiles_with(&self, other: &Row) -> bool {
        // This is asked of every line, and hashing costs as much as all the rest of reading one.
        let bit = |number: u32| 1u128.checked_shl(number).unwrap_or(0);
        let small = self.numbers().fold(0, |small, number| small | bit(number));
        let large: HashSet<u32> = self.numbers().filter(|&number| bit(number) == 0).collect();
        let is_here = |number: &u32| small & bit(*number) != 0 || large.contains(number);
        2 * other.numbers().filter(is_here).count() > other.tokens.len()
    }

    /// Where an empty cell could stand, the likeliest first.
    pub fn gaps(&self) -> impl Iterator<Item = usize> {
        let count = self.tokens.len();
        let inner = (1..count).chain(0..count.min(1)).filter(|&at| self.tokens[at].after_gap);
        inner.chain(self.ends_in_gap.then_some(count))
    }

    /// This row with the blank in the empty cell before token `index`.
    pub fn with_blank_at(&self, index: usize) -> Row {
        let mut row = self.clone();
        let count = self.tokens.len();
        let usual = self.tokens.iter().skip(1).map(|token| token.before).min();
        let usual = usual.unwrap_or(Separator::Comma);
        let at = self.tokens.get(index).map_or(self.text.len() as u32, |token| token.start);
        let mut blank = Token {
            start: at,
            end: at,
            value: Some(0),
            before: usual,
            after_gap: false,
            sign: None,
        };
        if index < count {
            row.tokens[index].after_gap = false;
            // In `[1,2,],[3` and `1,2,/3` the blank ends a row; in `1,2/,3` it begins one.
            let between = self.split_at(index).0.trim_end_matches([' ', '"', '\'']);
            if index == 0 || between.ends_with([',', ';', '\t']) {
                blank.before = std::mem::replace(&mut row.tokens[index].before, usual);
            }
        }
        row.tokens.insert(index, blank);
        row
    }
}
