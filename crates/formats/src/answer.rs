//! The moves in an untidy answer, such as a language model gives.
//!
//! The answer is the last stretch that is marked as one, or else the whole text less its markup.
//! Invariant: every word of that stretch is a move. Prose is never searched for moves.

use crate::ParseError;
use crate::instances::holds_board;
use crate::moves::Written;

/// Elements whose text is reasoning, and no part of the answer.
const THOUGHTS: [&str; 3] = ["think", "thinking", "reasoning"];
/// Elements that hold the answer.
const TAGS: [&str; 4] = ["answer", "final_answer", "solution", "moves"];

/// The moves that a text gives as its answer.
pub fn read(text: &str) -> Result<Written, ParseError> {
    if !is_numbered_list(text)
        && let Ok(plain) = text.parse()
    {
        return Ok(plain);
    }
    let text = without_thoughts(text);
    if let Some(marked) = last_marked(&text).or_else(|| last_block(&text)) {
        return moves_in(marked)
            .map_err(|why| ParseError(format!("in the part marked as the answer, {why}")));
    }
    moves_in(&text).or_else(|why| only_bold(&text).ok_or(why))
}

/// The moves of a stretch that holds nothing else but markup.
fn moves_in(stretch: &str) -> Result<Written, ParseError> {
    let written: Written = without_markup(stretch).parse()?;
    match &written {
        _ if written.is_empty() => Err(ParseError("there are no moves".to_owned())),
        Written::Tiles(tiles) if tiles.contains(&0) => {
            Err(ParseError("0 is the blank, and no tile that slides".to_owned()))
        }
        _ => Ok(written),
    }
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

/// The stretch of the last `Answer:`, answer's tag or `\boxed{}`. It counts even if it cannot be read.
fn last_marked(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let in_tag = |name: &&str| {
        let start = lower.rfind(&format!("<{name}>"))? + name.len() + 2;
        let length = lower[start..].find(&format!("</{name}>")).unwrap_or(text.len() - start);
        Some((start, &text[start..start + length]))
    };
    let boxed = lower.rfind("\\boxed{").map(|at| at + "\\boxed{".len()).map(|start| {
        let mut depth = 1;
        let closes = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        (start, text[start..].split(closes).next().unwrap_or_default())
    });
    let labelled = lower.rmatch_indices("answer").take(16).find_map(|(at, word)| {
        let rest = text[at + word.len()..].trim_start_matches(['*', '_', '"', '\'', ' ']);
        let after_is = rest.strip_prefix("is").filter(|rest| rest.starts_with([' ', ':', '\n']));
        match after_is.unwrap_or(rest).trim_start_matches(' ').strip_prefix([':', '=']) {
            Some(rest) => Some((at, after_label(rest))),
            // Without a colon the words may be prose, as in "the answer is not obvious".
            None => Some((at, after_label(after_is?))).filter(|(_, it)| moves_in(it).is_ok()),
        }
    });
    TAGS.iter()
        .filter_map(in_tag)
        .chain(boxed)
        .chain(labelled)
        .max_by_key(|&(at, _)| at)
        .map(|(_, it)| it)
}

/// What follows a label: the rest of its sentence, or else the next block, and any further lines of moves.
fn after_label(rest: &str) -> &str {
    let mut lines = rest.split_inclusive('\n').peekable();
    let is_bare = |line: &&str| without_markup(line).trim().is_empty();
    let start: usize = std::iter::from_fn(|| lines.next_if(is_bare)).map(str::len).sum();
    let first = lines.next().unwrap_or_default();
    if moves_in(first).is_err() && list_number(first).is_none() {
        // A remark may follow the moves, as in "RDR (3 moves)" and "RDR. That solves it".
        let end = [" (", ". ", "</", "\","].iter().filter_map(|mark| first.find(mark)).min();
        let (moves, remark) = first.split_at(end.unwrap_or(first.len()));
        return if goes_on_after(moves, remark) { first } else { moves };
    }
    // A list goes on for as long as it is numbered, whether or not its items are moves.
    let goes_on = |line: &&str| {
        list_number(line).is_some() && list_number(first).is_some() || moves_in(line).is_ok()
    };
    &rest[start..start + first.len() + lines.take_while(goes_on).map(str::len).sum::<usize>()]
}

/// Whether more moves of the same kind follow a remark, as in "Right (tile 7), Right (tile 8)".
fn goes_on_after(moves: &str, remark: &str) -> bool {
    let rest =
        remark.strip_prefix(" (").map_or(remark, |it| it.split_once(')').map_or("", |it| it.1));
    let next = rest.split([' ', ',', '.', ';', '>', '-']).find(|word| !word.trim().is_empty());
    let kind = |text: &str| moves_in(text).ok().as_ref().map(std::mem::discriminant);
    !remark.starts_with(['<', '"']) && next.and_then(kind).is_some_and(|it| Some(it) == kind(moves))
}

/// Whether a block draws a board, as an answer may do to show where its moves end.
fn is_drawing(block: &str) -> bool {
    let is_row = |line: &str| line.split_whitespace().count() > 1;
    block.lines().filter(|line| is_row(line)).count() > 1 && holds_board(block)
}

/// The last code fence, numbered list, bold line of moves, or line labelled `Solution:` or `Moves:`.
fn last_block(text: &str) -> Option<&str> {
    let (mut last, mut fence, mut list, mut end) = (None, None, None, 0);
    let mut before_fence = None;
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
            list = list.filter(|_| number > 1).or(Some(start));
            last = list.map(|first| first..end);
        } else if let Some(rest) = after_weak_label(line) {
            last = Some(end - rest.len()..text.len());
            list = None;
        } else if trimmed.starts_with(['*', '`'])
            && trimmed.trim_end_matches('.').ends_with(['*', '`'])
            && moves_in(line).is_ok()
        {
            last = Some(start..end);
        }
    }
    let block = last?;
    let is_labelled = text[..block.start].ends_with(':');
    Some(if is_labelled { after_label(&text[block]) } else { &text[block] })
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
    let mut readable = marked("**").chain(marked("`")).flat_map(moves_in);
    readable.next().filter(|only| only.len() > 1 && readable.all(|other| other == *only))
}

/// The number of an item such as `2. Down` or `Step 2: Down`, and the item's text.
fn list_item(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches([' ', '\t', '*']);
    let line = ["Step ", "Move ", "step ", "move "]
        .iter()
        .find_map(|it| line.strip_prefix(it))
        .unwrap_or(line);
    let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
    let item = rest.strip_prefix(['.', ')', ':'])?.trim_start_matches('*');
    number
        .parse()
        .ok()
        .zip(Some(item).filter(|it| it.starts_with([' ', '\t']) && !it.trim().is_empty()))
}

fn list_number(line: &str) -> Option<u32> {
    list_item(line).map(|(number, _)| number)
}

/// Whether every line is an item, so that `1. 5` is tile 5 and not tiles 1 and 5.
fn is_numbered_list(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    text.trim().contains('\n')
        && lines.zip(1..).all(|(line, place)| list_number(line) == Some(place))
}

/// A stretch less its fences, list numbers, emphasis, tags, LaTeX and the words that join moves.
fn without_markup(stretch: &str) -> String {
    const COMMANDS: [(&str, &str); 13] = [
        ("\\uparrow", "↑"),
        ("\\downarrow", "↓"),
        ("\\leftarrow", "←"),
        ("\\rightarrow", "→"),
        ("\\to", "→"),
        ("\\boxed", ""),
        ("\\textbf", ""),
        ("\\texttt", ""),
        ("\\text", ""),
        ("\\mathrm", ""),
        ("\\mathbf", ""),
        ("<b>", ""),
        ("</b>", ""),
    ];
    let is_fence = |line: &&str| {
        line.trim().strip_prefix("```").is_some_and(|language| !language.contains('`'))
    };
    let lines = stretch.lines().filter(|line| !is_fence(line));
    let text =
        Vec::from_iter(lines.map(|line| list_item(line).map_or(line, |(_, item)| item))).join("\n");
    let text = COMMANDS.iter().fold(text, |text, (command, sign)| text.replace(command, sign));
    let text = text.replace(['*', '`', '$', '_', '\\', '•', '\t', '\u{a0}'], " ");
    text.replace(" and ", " ").replace(" then ", " ")
}
