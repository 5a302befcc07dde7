//! One line as tokens, each with the kind of separator before it.
//!
//! Nothing is decided here: a separator may turn out to part tiles, rows or columns.

use crate::instances::limits::CELLS;
use crate::text::usual_form;
use crate::units::whole_number;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// Separators, weakest first. Of several between two tokens, the strongest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Separator {
    Hyphen,
    Space,
    Tab,
    Comma,
    Semicolon,
    Bar,
    Quote,
    /// A bracket, a colon, an equals sign, or either end of the line.
    Edge,
    /// A slash, or `],[`: only rows are parted so.
    Row,
}

/// A token that is the blank only if the rest of a board lacks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    MinusOne,
    Letter,
}

/// A number, a word, or an empty cell such as that of `1,,2`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    start: u32,
    end: u32,
    /// A whole number, or 0 for an empty cell or a mark of the blank. `None` for a word.
    pub value: Option<u32>,
    pub before: Separator,
    pub sign: Option<Sign>,
}

impl Token {
    pub const BLANK: Token = Token::empty(0, Separator::Space);

    const fn empty(at: usize, before: Separator) -> Token {
        Token { start: at as u32, end: at as u32, value: Some(0), before, sign: None }
    }

    #[inline(always)]
    fn new(text: &str, place: Range<usize>, before: Separator) -> Token {
        let word = &text[place.clone()];
        let value = whole_number(word).or_else(|| is_blank_mark(word).then_some(0));
        let sign = match word.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(Sign::Letter),
            [b'-', ..] if whole_number(&word[1..]) == Some(1) => Some(Sign::MinusOne),
            _ => None,
        };
        Token { start: place.start as u32, end: place.end as u32, value, before, sign }
    }

    /// Its length in bytes.
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// Whether it could be a cell of a board.
    pub fn is_cell(&self) -> bool {
        self.value.is_some() || self.sign.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u64,
    pub text: String,
    pub tokens: Vec<Token>,
    filled: Range<usize>,
    pub bracketed: bool,
    /// The other reading of a line whose comment holds only numbers: with the `#` as the blank.
    pub with_hash: Option<Arc<Row>>,
}

fn is_blank_mark(word: &str) -> bool {
    matches!(word, "x" | "X" | "_" | "__" | "." | ".." | "-" | "--" | "*" | "□" | "·")
        || ["null", "none", "nan", "blank"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

#[inline(always)]
fn separator(c: char) -> Option<Separator> {
    Some(match usual_form(c) {
        '0'..='9' => return None,
        ' ' => Separator::Space,
        '\t' => Separator::Tab,
        ',' | '、' => Separator::Comma,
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

/// Whether some text begins with what a spreadsheet writes for a formula that has failed.
pub(crate) fn is_error_cell(text: &str) -> bool {
    ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!"].iter().any(|it| text.starts_with(it))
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

/// Whether a word is cells with hyphens between them, as `2-3-8` is.
fn is_hyphened(word: &str) -> bool {
    let is_cell = |part: &str| part.len() == 1 || part.len() <= 3 && part.parse::<u32>().is_ok();
    word.len() >= 5 && word.split('-').all(is_cell)
}

/// The separators that have been passed since the last token.
struct Between {
    strongest: Separator,
    /// The delimiter that has opened a cell, or [`Separator::Edge`] where a line or a row has.
    opener: Option<Separator>,
    closed_brackets: usize,
}

impl Between {
    fn new(strongest: Separator, opener: Option<Separator>) -> Between {
        Between { strongest, opener, closed_brackets: 0 }
    }

    /// Passes a separator, and gives the separator before the empty cell that it ends, if it ends one.
    fn pass(&mut self, c: char, kind: Separator) -> Option<Separator> {
        let is_delimiter = (Separator::Tab..=Separator::Bar).contains(&kind);
        let ends_row = matches!(c, ']' | ')' | '}' | '/' | '\n');
        // A table's outer bars are its frame, and not the ends of empty cells.
        let is_empty = match self.opener {
            Some(Separator::Edge) => is_delimiter && kind != Separator::Bar,
            Some(opener) => kind == opener || ends_row && opener != Separator::Bar,
            None => false,
        };
        let empty = is_empty.then(|| std::mem::replace(&mut self.strongest, kind));
        self.strongest = self.strongest.max(kind);
        match c {
            '[' | '(' | '{' if self.closed_brackets == 1 => {
                *self = Between::new(Separator::Row, Some(Separator::Edge));
            }
            '[' | '(' | '{' | '/' => self.opener = Some(Separator::Edge),
            ']' | ')' | '}' => {
                (self.opener, self.closed_brackets) = (None, self.closed_brackets + 1)
            }
            _ if is_delimiter && self.closed_brackets == 0 => {
                let stronger = self.opener.filter(|&it| it > kind && it != Separator::Edge);
                self.opener = stronger.or(Some(kind));
            }
            _ => {}
        }
        empty
    }
}

impl Row {
    pub fn new(line: u64, text: String) -> Row {
        let text = without_decimal_commas(text);
        let mut tokens: Vec<Token> = Vec::with_capacity(text.len().min(64) / 2 + 1);
        let mut between = Between::new(Separator::Edge, Some(Separator::Edge));
        let (mut at, mut bracketed, mut hash) = (0, false, None);
        // Past this many tokens the line cannot be a board, and they would only fill the memory.
        while let Some(c) = text[at..].chars().next().filter(|_| tokens.len() <= 3 * CELLS) {
            let rest = &text[at..];
            let after_word = || tokens.last().is_some_and(|it| it.value.is_none() && it.len() > 1);
            if c == ' ' {
                at += 1;
            } else if c == '#'
                && after_word()
                && rest[1..].trim_start().starts_with(char::is_numeric)
            {
                // The sign of a number, as in `Board # 1`.
                at += 1;
            } else if c == '#' && !is_error_cell(rest) || rest.starts_with("//") {
                hash = hash.or(Some(at).filter(|_| c == '#'));
                at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(kind) = separator(c) {
                // Inside brackets, tabs and line breaks only arrange the text.
                if !(bracketed && c.is_whitespace()) {
                    tokens.extend(between.pass(usual_form(c), kind).map(|it| Token::empty(at, it)));
                }
                bracketed |= matches!(usual_form(c), '[' | '(' | '{');
                at += c.len_utf8();
            } else {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                let ends = |c| separator(c).is_some() || (digits > 0 && c == '#');
                let is_number = matches!(rest.as_bytes().get(digits), Some(b' ' | b','));
                let more = if is_number { Some(0) } else { rest[digits..].find(ends) };
                let end = at + more.map_or(rest.len(), |more| digits + more);
                let mut before = between.strongest;
                if is_hyphened(&text[at..end]) {
                    while let Some(length) = text[at..end].find('-') {
                        tokens.push(Token::new(&text, at..at + length, before));
                        (at, before) = (at + length + 1, Separator::Hyphen);
                    }
                }
                tokens.push(Token::new(&text, at..end, before));
                (at, between) = (end, Between::new(Separator::Space, None));
            }
        }
        tokens.extend(between.pass('\n', Separator::Edge).map(|it| Token::empty(at, it)));
        // Where every separator is doubled, or nothing else is there, no cell is meant to be empty.
        let is_doubled = |pair: &[Token]| pair[0].is_empty() || pair[1].is_empty();
        if tokens.windows(2).all(is_doubled)
            && tokens.iter().filter(|it| !it.is_empty()).count() != 2
        {
            tokens.retain(|token| !token.is_empty());
        }
        tokens.iter_mut().take(1).for_each(|first| first.before = Separator::Edge);
        let with_hash = hash.and_then(|at| Row::with_hash_as_blank(line, &text, at));
        let mut row = Row { line, text, filled: filled(&tokens), tokens, bracketed, with_hash };
        row.read_hex_cells();
        row
    }

    fn with_hash_as_blank(line: u64, text: &str, at: usize) -> Option<Arc<Row>> {
        let rest = &text[at + 1..];
        let is_row = !rest.contains(|c: char| c.is_alphabetic() || c == '#');
        let row = Row::new(line, is_row.then(|| format!("{}_{rest}", &text[..at]))?);
        let has_one_blank = row.numbers().filter(|&tile| tile == 0).count() <= 1;
        (has_one_blank && row.text.trim().len() > 1).then(|| Arc::new(row))
    }

    /// A 4x4 board, or one of its rows, may have a hex digit in each cell.
    fn read_hex_cells(&mut self) {
        let (filled, bytes) = (self.filled(), self.text.as_bytes());
        let digit = |token: &Token| char::from(bytes[token.start as usize]).to_digit(16);
        let cells = &mut self.tokens[filled];
        let is_cell =
            |token: &Token| token.len() <= 1 && token.value.or_else(|| digit(token)).is_some();
        if matches!(cells.len(), 4 | 16) && cells.iter().all(is_cell) {
            cells.iter_mut().for_each(|token| token.value = token.value.or_else(|| digit(token)));
        }
    }

    /// The same line with only some of its tokens.
    pub fn part(&self, tokens: Range<usize>) -> Row {
        let (text, tokens) = (self.text.clone(), self.tokens[tokens].to_vec());
        let mut row = Row { text, filled: filled(&tokens), tokens, with_hash: None, ..*self };
        row.tokens.iter_mut().take(1).for_each(|first| first.before = Separator::Edge);
        row.read_hex_cells();
        row
    }

    /// The tokens between any empty cells at the ends of the line.
    pub fn filled(&self) -> Range<usize> {
        self.filled.clone()
    }

    pub fn word(&self, index: usize) -> &str {
        self.words(index, index)
    }

    /// The text from one token to another, both included.
    pub fn words(&self, first: usize, last: usize) -> &str {
        &self.text[self.tokens[first].start as usize..self.tokens[last].end as usize]
    }

    /// The text between a token and the one before it, or the start of the line.
    pub fn before(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.tokens[previous].end);
        &self.text[start as usize..self.tokens[index].start as usize]
    }

    /// The text before a token.
    pub fn up_to(&self, index: usize) -> &str {
        &self.text[..self.tokens[index].start as usize]
    }

    /// The text after a token.
    pub fn after(&self, index: usize) -> &str {
        &self.text[self.tokens[index].end as usize..]
    }

    /// Whether a colon or an equals sign follows a token.
    pub fn assigns(&self, index: usize) -> bool {
        let rest = self.after(index).trim_start_matches([' ', '\t', '"', '\'', '*', ')']);
        rest.starts_with(|c| matches!(usual_form(c), ':' | '='))
    }

    /// The separator before a token, or after the last.
    pub fn separator(&self, index: usize) -> Separator {
        self.tokens.get(index).map_or(Separator::Edge, |token| token.before)
    }

    /// Its numbers, with 0 for each mark of the blank, and none for an empty cell.
    pub fn numbers(&self) -> impl Iterator<Item = u32> + Clone {
        self.tokens.iter().filter(|token| !token.is_empty()).filter_map(|token| token.value)
    }

    /// Whether it has no word.
    pub fn is_bare(&self) -> bool {
        self.tokens.iter().all(|token| token.value.is_some())
    }

    /// Whether it is mostly numbers, and any other token is short enough to be a mistyped one.
    pub fn is_numeric(&self) -> bool {
        let words = || (0..self.tokens.len()).filter(|&at| self.tokens[at].value.is_none());
        let is_slip = |word: &str| word.len() <= 2 || word.parse::<f64>().is_ok() || word == "...";
        let minus_one = self.tokens.iter().any(|token| token.sign == Some(Sign::MinusOne));
        self.numbers().count() + usize::from(minus_one) > words().count()
            && words().all(|at| is_slip(self.word(at)))
    }

    /// Whether most numbers of `other` are here too, as in two boards but not in two rows of one.
    pub fn shares_tiles_with(&self, other: &Row) -> bool {
        // This is asked of every line, and hashing costs as much as all the rest of reading one.
        let bit = |number: u32| 1u128.checked_shl(number).unwrap_or(0);
        let small = self.numbers().fold(0, |small, number| small | bit(number));
        let large: HashSet<u32> = self.numbers().filter(|&number| bit(number) == 0).collect();
        let is_here = |number: &u32| small & bit(*number) != 0 || large.contains(number);
        2 * other.numbers().filter(is_here).count() > other.filled().len()
    }
}

/// The tokens between any empty cells at the ends.
pub(crate) fn filled(tokens: &[Token]) -> Range<usize> {
    let end = tokens.iter().rposition(|token| !token.is_empty()).map_or(0, |last| last + 1);
    tokens.iter().position(|token| !token.is_empty()).unwrap_or(0)..end
}
