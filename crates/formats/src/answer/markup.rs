//! What may stand around and between the moves of an answer: lists, fences, emphasis and LaTeX.

use crate::ParseError;
use crate::instances::holds_board;
use crate::moves::Written;

/// The moves of a stretch that holds nothing else but markup.
pub fn moves_in(stretch: &str) -> Result<Written, ParseError> {
    let written: Written = without_markup(stretch).parse()?;
    match &written {
        _ if written.is_empty() => Err(ParseError("there are no moves".to_owned())),
        Written::Tiles(tiles) if tiles.contains(&0) => {
            Err(ParseError("0 is the blank, and no tile that slides".to_owned()))
        }
        _ => Ok(written),
    }
}

pub fn is_one_move(stretch: &str) -> bool {
    moves_in(stretch).is_ok_and(|moves| moves.len() == 1)
}

/// Whether a stretch holds nothing but markup and punctuation.
pub fn is_bare(stretch: &str) -> bool {
    !without_markup(stretch).contains(|c: char| c.is_alphanumeric() || "↑↓←→".contains(c))
}

/// Whether a block draws a board, as an answer may do to show where its moves end.
pub fn is_drawing(block: &str) -> bool {
    let is_row = |line: &str| line.split_whitespace().count() > 1;
    block.lines().filter(|line| is_row(line)).count() > 1 && holds_board(block)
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

pub fn list_number(line: &str) -> Option<u32> {
    list_item(line).map(|(number, _)| number)
}

/// Whether every line is an item, so that `1. 5` is tile 5 and not tiles 1 and 5.
pub fn is_numbered_list(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    text.trim().contains('\n')
        && lines.zip(1..).all(|(line, place)| list_number(line) == Some(place))
}

/// A stretch less its fences, list numbers, emphasis, tags, LaTeX and the words that join moves.
pub fn without_markup(stretch: &str) -> String {
    const COMMANDS: [(&str, &str); 15] = [
        ("\\uparrow", "↑"),
        ("\\downarrow", "↓"),
        ("\\leftarrow", "←"),
        ("\\rightarrow", "→"),
        ("\\to", "→"),
        ("\\left", ""),
        ("\\right", ""),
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
    let items = lines.map(|line| list_item(line).map_or(line, |(_, item)| item));
    let text = String::from_iter(items.flat_map(|item| [" ", item, "\n"]));
    let text = COMMANDS.iter().fold(text, |text, (command, sign)| text.replace(command, sign));
    let text = text.replace(['*', '`', '$', '_', '\\', '•', '\t', '\u{a0}'], " ");
    [" and ", " then ", " Then ", " Move ", " move "]
        .iter()
        .fold(text, |text, word| text.replace(word, " "))
}
