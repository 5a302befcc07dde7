//! The moves in an untidy answer, such as a language model gives.
//!
//! The answer is the last stretch that is marked as one, or else the whole text less its markup.
//! Invariant: every word of that stretch is a move. Prose is never searched for moves.

mod markup;
mod part;

use crate::ParseError;
use crate::moves::Written;
use markup::{
    is_bare, is_drawing, is_numbered_list, is_one_move, list_number, moves_in, without_markup,
};
use part::Part;
use std::ops::Range;

/// Elements whose text is reasoning, and no part of the answer.
const THOUGHTS: [&str; 3] = ["think", "thinking", "reasoning"];
/// Elements that hold the answer.
const TAGS: [&str; 4] = ["answer", "final_answer", "solution", "moves"];

/// The ways to say that a board has no solution, once the words of [`FILLING`] are left out.
const DENIALS: [&str; 13] = [
    "unsolvable",
    "insolvable",
    "unsolveable",
    "not solvable",
    "impossible",
    "not possible",
    "no solution",
    "no solutions",
    "none",
    "-1",
    "cannot be solved",
    "can't be solved",
    "unreachable",
];
const FILLING: [&str; 18] = [
    "the",
    "this",
    "given",
    "puzzle",
    "board",
    "state",
    "configuration",
    "goal",
    "it",
    "it's",
    "there",
    "there's",
    "is",
    "has",
    "exists",
    "valid",
    "to",
    "solve",
];

/// As [`read`], but `None` for an answer that says only that there is no solution, and perhaps why.
pub fn read_or_denial(text: &str) -> Result<Option<Written>, ParseError> {
    match read(text) {
        // That has been taken for a hyphen and a tile.
        Ok(Written::Tiles(tiles)) if tiles == [1] && denies_solution(text) => Ok(None),
        Err(_) if denies_solution(text) => Ok(None),
        moves => moves.map(Some),
    }
}

fn denies_solution(text: &str) -> bool {
    let text = without_thoughts(text);
    let part = last_marked(&text).map(|(_, part)| part).or_else(|| last_block(&text));
    let Part { moves: stretch, after } = part.unwrap_or(Part { moves: &text, after: "" });
    is_denial(stretch) && !after.lines().any(|line| moves_in(line).is_ok() && !is_drawing(after))
}

fn is_denial(stretch: &str) -> bool {
    let plain = without_markup(stretch).to_lowercase().replace('’', "'");
    let words = plain.split(|c: char| c.is_whitespace() || ".,!\"{}[]()".contains(c));
    let words = words
        .map(|word| word.trim_matches('\''))
        .filter(|word| !word.is_empty() && !FILLING.contains(word));
    let claim = words.take_while(|word| !["because", "since", "as", "due"].contains(word));
    DENIALS.contains(&Vec::from_iter(claim.take(4)).join(" ").as_str())
}

/// The moves that a text gives as its answer.
pub fn read(text: &str) -> Result<Written, ParseError> {
    if !is_numbered_list(text)
        && let Ok(plain) = text.parse()
    {
        return Ok(plain);
    }
    let text = without_thoughts(text);
    let marked = match last_marked(&text) {
        Some((at, part)) => part.read().and_then(|moves| unless_a_count(moves, &text, at)),
        None => match last_block(&text) {
            Some(block) => block.read(),
            None => return moves_in(&text).or_else(|why| only_bold(&text).ok_or(why)),
        },
    };
    marked.map_err(|why| ParseError(format!("in the part marked as the answer, {why}")))
}

/// A lone number that is marked as the answer at some offset may be the count of moves that are given elsewhere.
fn unless_a_count(marked: Written, text: &str, at: usize) -> Result<Written, ParseError> {
    let Written::Tiles(tiles) = &marked else { return Ok(marked) };
    let &[number] = &tiles[..] else { return Ok(marked) };
    let other = last_marked(&text[..at]).map(|(_, part)| part).or_else(|| last_block(text));
    match other.and_then(|part| part.read().ok()) {
        Some(moves) if moves.len() == number as usize => Ok(moves),
        Some(moves) if moves.len() > 1 => Err(ParseError(format!(
            "{number} may be a tile or a count, and {} other moves are given too",
            moves.len()
        ))),
        _ => Ok(marked),
    }
}

/// Whether two marked stretches that stand side by side are one answer, and not the same answer twice.
fn are_one_answer(first: &str, between: &str, second: &str) -> bool {
    is_bare(between)
        && moves_in(first).is_ok()
        && (is_one_move(first) || moves_in(first) != moves_in(second))
}

fn without_thoughts(text: &str) -> String {
    THOUGHTS.iter().fold(text.to_owned(), |text, name| {
        let (open, close) = (format!("<{name}>"), format!("</{name}>"));
        // A transcript may begin inside a thought, and one that was cut short may end in one.
        let spoken =
            text.split(&close).map(|part| part.split_once(&open).map(|(before, _)| before));
        let mut spoken = Vec::from_iter(spoken);
        if let Some(last @ None) = spoken.last_mut() {
            *last = text.rsplit(&close).next();
        }
        Vec::from_iter(spoken.into_iter().flatten()).join("\n")
    })
}

/// The last `\boxed{}`, with any that lead up to it, and where they begin.
fn last_boxes(text: &str) -> Option<(usize, Part<'_>)> {
    const BOX: &str = "\\boxed{";
    let last_box = |before: usize| {
        let (start, mut depth) = (text[..before].rfind(BOX)? + BOX.len(), 1);
        let closes = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        Some(start..text[start..before].find(closes).map_or(before, |length| start + length))
    };
    let mut first = last_box(text.len())?;
    let end = first.end;
    while let Some(earlier) = last_box(first.start - BOX.len())
        && are_one_answer(
            &text[earlier.clone()],
            &text[earlier.end..first.start],
            &text[first.clone()],
        )
    {
        first = earlier;
    }
    Some((first.start, Part { moves: &text[first.start..end], after: &text[end..] }))
}

/// The last `Answer:`, answer's tag or `\boxed{}`, and where it begins. It counts even if it cannot be read.
fn last_marked(text: &str) -> Option<(usize, Part<'_>)> {
    let lower = text.to_ascii_lowercase();
    let in_tag = |name: &&str| {
        let start = lower.rfind(&format!("<{name}>"))? + name.len() + 2;
        let length = lower[start..].find(&format!("</{name}>")).unwrap_or(text.len() - start);
        Some((start, Part { moves: &text[start..start + length], after: "" }))
    };
    let labelled = lower.rmatch_indices("answer").take(16).find_map(|(at, word)| {
        let rest = text[at + word.len()..].trim_start_matches(['*', '_', '"', '\'', ' ']);
        let after_is = rest.strip_prefix("is").filter(|rest| rest.starts_with([' ', ':', '\n']));
        match after_is.unwrap_or(rest).trim_start_matches(' ').strip_prefix([':', '=']) {
            Some(rest) => Some((at, Part::after_label(rest))),
            // Without a colon the words may be prose, as in "the answer is not obvious".
            None => Some((at, Part::after_label(after_is?)))
                .filter(|(_, it)| moves_in(it.moves).is_ok() || is_denial(it.moves)),
        }
    });
    TAGS.iter().filter_map(in_tag).chain(last_boxes(text)).chain(labelled).max_by_key(|&(at, _)| at)
}

/// The last code fence, numbered list, run of bold lines of moves, or line labelled `Solution:` or `Moves:`.
fn last_block(text: &str) -> Option<Part<'_>> {
    let (mut last, mut fence, mut list, mut end) = (None::<Range<usize>>, None, None, 0);
    // The last line that was not empty.
    let (mut before_fence, mut previous) = (None, "");
    for line in text.split_inclusive('\n') {
        let (start, trimmed) = (end, line.trim());
        end += line.len();
        if trimmed.starts_with("```") && trimmed.matches("```").count() == 1 {
            match fence {
                None => before_fence = last.clone(),
                Some(opened) if is_drawing(&text[opened..start]) => last = before_fence.take(),
                Some(_) => {}
            }
            fence = fence.xor(Some(end));
        } else if let Some(opened) = fence {
            last = Some(opened..end);
        } else if let Some(number) = list_number(line) {
            // Markdown lets every item have the number 1.
            let goes_on = number > 1 || list_number(previous).is_some_and(|before| before <= 1);
            list = list.filter(|_| goes_on).or(Some(start));
            last = list.map(|first| first..end);
        } else if let Some(rest) = after_weak_label(line) {
            last = Some(end - rest.len()..text.len());
            list = None;
        } else if is_emphasised(line) && moves_in(line).is_ok() {
            let goes_on = is_emphasised(previous) && are_one_answer(previous, "", line);
            last = Some(last.filter(|_| goes_on).map_or(start, |it| it.start)..end);
        }
        previous = if trimmed.is_empty() { previous } else { line };
    }
    let block = last?;
    Some(match text[..block.start].ends_with(':') {
        true => Part::after_label(&text[block]),
        false => Part { after: &text[block.end..], moves: &text[block] },
    })
}

fn is_emphasised(line: &str) -> bool {
    line.trim().starts_with(['*', '`']) && line.trim().trim_end_matches('.').ends_with(['*', '`'])
}

/// What follows `Solution:` or `Moves:` at the start of a line, unless that is a count.
fn after_weak_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let label = label.trim_matches(|c: char| !c.is_alphabetic()).to_ascii_lowercase();
    let is_label = ["solution", "moves", "final solution", "final moves"].contains(&&*label);
    (is_label && without_markup(rest).trim().parse::<u32>().is_err()).then_some(rest)
}

/// The moves in bold or in backticks within a sentence, if there are several and nothing else is so marked.
fn only_bold(text: &str) -> Option<Written> {
    let marked = |mark| text.split(mark).skip(1).step_by(2);
    let mut readable = marked("**").chain(marked("`")).filter(|it| moves_in(it).is_ok());
    let moves = readable.next()?;
    let after = &text[text.rfind(moves)? + moves.len()..];
    let only = Part { moves, after }.read().ok()?;
    (only.len() > 1 && readable.all(|other| moves_in(other).as_ref() == Ok(&only))).then_some(only)
}
