//! Where a marked answer ends.
//!
//! Invariant: what follows an answer is passed over only if it is a remark. Anything that may be more of the moves
//! makes the answer unreadable, so that no verdict is given on a part of it.

use super::markup::{is_bare, is_drawing, is_one_move, list_number, moves_in, without_markup};
use crate::ParseError;
use crate::moves::Written;
use crate::text::quoted;
use std::mem::discriminant;

/// Words that begin a sentence which goes on with the moves.
const SEQUENCING: [&str; 9] =
    ["then", "and", "next", "now", "after", "afterwards", "followed", "finally", "lastly"];
/// Words that may stand alone after a list of moves.
const CLOSING: [&str; 8] =
    ["done", "solved", "finished", "complete", "end", "goal", "qed", "explanation"];

/// The stretch of a text that is marked as the answer, and the text after it.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub moves: &'a str,
    pub after: &'a str,
}

/// A line up to its first remark, as in "RDR (3 moves)" and "RDR. That solves it".
fn before_remark(line: &str) -> &str {
    let from =
        if list_number(line).is_some() { line.find(['.', ')', ':']).unwrap_or(0) + 1 } else { 0 };
    let end = [" (", ". ", "</", "\","].iter().filter_map(|mark| line[from..].find(mark)).min();
    &line[..end.map_or(line.len(), |end| from + end)]
}

impl<'a> Part<'a> {
    /// What follows a label: the rest of its sentence, or else the next block, and any further lines of moves.
    pub fn after_label(rest: &'a str) -> Part<'a> {
        let bare = rest.split_inclusive('\n').take_while(|line| is_bare(line));
        let rest = &rest[bare.map(str::len).sum()..];
        let mut lines = rest.split_inclusive('\n');
        let mut last = lines.next().unwrap_or_default();
        if moves_in(last).is_err() && list_number(last).is_none() {
            let (moves, after) = rest.split_at(before_remark(last).len());
            // The end of an element or of a string is the end of the answer.
            return Part { moves, after: if after.starts_with(['<', '"']) { "" } else { after } };
        }
        let (mut end, mut gap) = (last.len(), 0);
        for line in lines {
            if is_bare(line) {
                gap += line.len();
                continue;
            }
            let goes_on = match (list_number(last), list_number(line)) {
                // A list goes on for as long as it is numbered, whether or not its items are moves.
                (Some(before), Some(number)) => number >= before,
                _ if gap > 0 => is_one_move(last) && is_one_move(line),
                _ => moves_in(line).is_ok(),
            };
            if !goes_on {
                break;
            }
            (end, gap, last) = (end + gap + line.len(), 0, line);
        }
        Part { moves: &rest[..end], after: &rest[end..] }
    }

    /// Its moves, unless they may go on after it.
    pub fn read(self) -> Result<Written, ParseError> {
        let moves = moves_in(self.moves)?;
        match self
            .next_sentence()
            .filter(|it| self.is_continued_by(it, &moves))
            .or(self.later_moves(&moves))
        {
            Some(more) => Err(ParseError(format!(
                "it is not clear where the moves end: {} follows them",
                quoted(more.trim())
            ))),
            None => Ok(moves),
        }
    }

    /// The first sentence after the moves that is not a mere remark in brackets.
    fn next_sentence(&self) -> Option<&'a str> {
        let begins_with_sequencing =
            |text| words(text).first().is_some_and(|it| is_among(it, &SEQUENCING));
        let in_brackets =
            self.after.trim_start().strip_prefix('(').and_then(|it| it.split_once(')'));
        let rest =
            in_brackets.filter(|it| !begins_with_sequencing(it.0)).map_or(self.after, |it| it.1);
        let lines = lines_of(rest).map(|line| line.trim_start_matches(['.', ' ']));
        lines.map(before_remark).find(|sentence| !is_bare(sentence))
    }

    /// Whether the sentence after the moves gives more of them, perhaps with a slip or in other words.
    fn is_continued_by(&self, sentence: &str, moves: &Written) -> bool {
        let words = words(sentence);
        let is_move = |place: usize| {
            let is_count = words
                .get(place + 1)
                .is_some_and(|next| is_among(next, &["moves", "steps", "move"]));
            match moves {
                Written::Tiles(_) => words[place].parse::<u32>().is_ok() && !is_count,
                Written::Directions(_) => is_roughly_directions(&words[place]),
            }
        };
        let count = (0..words.len()).filter(|&place| is_move(place)).count();
        let ends_with_one_move = self.moves.lines().rfind(|it| !is_bare(it)).is_some_and(|line| {
            is_one_move(line.rsplit(". ").find(|it| !is_bare(it)).unwrap_or_default())
        });
        let is_heading = sentence.contains([':', '#']);
        match &words[..] {
            [] => false,
            [first, ..] if is_among(first, &SEQUENCING) => count > 0,
            [only] if ends_with_one_move && !is_heading => !is_among(only, &CLOSING),
            // A sentence that only repeats the answer adds nothing.
            _ if moves.len() > 1 && moves_in(sentence).as_ref() == Ok(moves) => false,
            _ => !is_heading && 2 * count >= words.len() || ends_with_one_move && is_move(0),
        }
    }

    /// The first later line that begins with moves of the same kind, unless such lines only repeat the answer.
    fn later_moves(&self, moves: &Written) -> Option<&'a str> {
        let lines = lines_of(self.after).map(before_remark);
        let is_alike =
            |line: &&str| moves_in(line).is_ok_and(|it| discriminant(&it) == discriminant(moves));
        let mut later = lines.filter(is_alike).peekable();
        let first = later.peek().copied()?;
        let all = moves_in(&String::from_iter(later.flat_map(|line| [line, "\n"])));
        (moves.len() == 1 || all.as_ref() != Ok(moves)).then_some(first)
    }
}

/// The lines of a text, apart from those that draw a board.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    let paragraphs = text.split("```").flat_map(|it| it.split("\n\n"));
    paragraphs.filter(|it| !is_drawing(it)).flat_map(str::lines)
}

/// The first words of a sentence.
fn words(sentence: &str) -> Vec<String> {
    let text = without_markup(sentence.trim_start_matches(['(', ' ']));
    let joiner = sentence.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    let rest = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '\'');
    // `without_markup` drops the words that join moves.
    let all = joiner.filter(|it| is_among(it, &["then", "and"])).into_iter().chain(rest);
    all.filter(|word| !word.is_empty()).take(64).map(str::to_owned).collect()
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether a word gives directions, or is a run of their letters with a few others among them.
fn is_roughly_directions(word: &str) -> bool {
    let letters = word.matches(['U', 'D', 'L', 'R']).count();
    Written::directions_in(word) > 0 || letters >= 2 && 3 * letters >= 2 * word.len()
}
