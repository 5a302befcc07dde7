//! Words that change how the boards near them are read: `goal: first`, `Start state:`, a size, a metric.

use crate::instances::names::{NOUNS, Role, is_start, role};
use crate::instances::tiles::field::{
    holds_board, is_nearly_a_board, named_goal, size_in, without_remark,
};
use crate::instances::tokens::row::Row;
use crate::text::{simplified, usual_form};
use tilepdb_puzzle::{Metric, PartialGoal, Size};

/// The words of a label, beside [`NOUNS`], that do not change what it says.
const FILLERS: &str = "the layout puzzle positions tile for of each is are array np nparray val var let const int static";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The next board is a start, whose goal may follow it.
    Start,
    /// The next board is a goal, however it is damaged.
    Goal,
    /// If a board comes next, it is a goal.
    End,
    /// A goal in words or tiles.
    GoalIs(String),
    Size(Size),
    /// The metric of the boards from here on, as it is written.
    Metric(String),
    /// The tiles of a partial goal, or its classes.
    Only(String),
    Alike(String),
    Depth(u32),
    /// From here on, boards give the cell of each tile.
    Positions,
}

/// Where a row with a label stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Comment,
    AfterStart,
    Elsewhere,
}

/// The labels that a row begins with, and the text after them that is still to be read.
pub(crate) fn labels(row: &Row, context: Context) -> Option<(Vec<Label>, &str)> {
    let (first, comment) = (row.filled().start, context == Context::Comment);
    let is_word = |&at: &usize| {
        row.tokens[at].value.is_none()
            && !row.word(at).contains(char::is_numeric)
            && (at == first || !row.assigns(at - 1))
    };
    let words = Vec::from_iter(
        row.filled().take(10).take_while(is_word).map(|at| simplified(row.word(at))),
    );
    let is_filler =
        |word: &&String| NOUNS.contains(&&word[..]) || FILLERS.split(' ').any(|it| it == *word);
    let key = words.iter().take_while(is_filler).count();
    let end = words.len().min(key + 1) + words.iter().skip(key + 1).take_while(is_filler).count();
    let last = first + end.checked_sub(1)?;
    let rest = row.after(last).trim_start_matches(|c| " \t:=,;\"".contains(usual_form(c)));
    let rest = rest.trim_end().trim_end_matches([',', ';', '"', '\t']);
    let (name, assigns) = (words.get(key).map_or("", |word| word), row.assigns(last));
    let is_numeric = || Row::new(0, rest.to_owned()).is_numeric();
    let is_data = || {
        rest.is_empty()
            || is_numeric()
            || (assigns || !rest.starts_with(char::is_alphabetic)) && holds_board(rest)
    };

    let has = |wanted: &str| words[..end].iter().any(|word| word == wanted);
    let of_tiles = has("tile") || (has("tiles") && has("of"));
    let positions = comment && words[0] == "positions" && matches!(rest, "" | "true" | "yes")
        || of_tiles && (has("positions") || has("position")) && is_data();
    let mut labels = Vec::from_iter(positions.then_some(Label::Positions));
    let stated = |label| Some((vec![label], ""));
    match role(&words[key..end].concat()).or(role(name)) {
        // One number is a side, unless it may count the tiles, as in "size 15".
        Some(Role::Size) => {
            return stated(Label::Size(
                size_in(rest).filter(|it| it.rows() < 8 || rest.parse::<u32>().is_err())?,
            ));
        }
        _ if name == "depth" => {
            return stated(Label::Depth(
                rest.trim_matches([' ', ':', '-', '=', '*', '#', ']', ')']).parse().ok()?,
            ));
        }
        Some(Role::Metric) => {
            let name = rest.trim_matches(['"', '\'']);
            return stated(Label::Metric(name.to_owned()))
                .filter(|_| name.parse::<Metric>().is_ok() || comment && assigns);
        }
        // A comment may also say in words that a file has only some kind of boards.
        Some(Role::Only)
            if comment && assigns && PartialGoal::new(Some(without_remark(rest)), None).is_ok() =>
        {
            return stated(Label::Only(without_remark(rest).to_owned()));
        }
        Some(Role::Alike) if comment && assigns && rest.starts_with(char::is_numeric) => {
            return stated(Label::Alike(without_remark(rest).to_owned()));
        }
        // Alone, such a word is as likely to end a section, or to be the name of a board.
        Some(Role::End)
            if !assigns && end == 1 && (context != Context::AfterStart || rest.is_empty()) =>
        {
            return None;
        }
        Some(Role::End) if !comment && is_data() => labels.push(Label::End),
        Some(Role::Goal) if rest.is_empty() || !comment && is_data() => labels.push(Label::Goal),
        Some(Role::Goal) if name.starts_with("goal") && assigns || is_numeric() => {
            return stated(Label::GoalIs(rest.to_owned()));
        }
        Some(Role::Goal | Role::End)
            if named_goal(rest).is_some() || is_nearly_a_board(rest, None) =>
        {
            return stated(Label::GoalIs(rest.to_owned()));
        }
        _ if is_start(name) && is_data() => labels.push(Label::Start),
        _ if positions => {}
        _ => return None,
    }
    Some((labels, if comment { "" } else { rest }))
}

/// The goal, the part of a partial goal or the metric that a comment states, as the name of that field and its text.
pub(crate) fn stated_field(comment: &str) -> Option<(&'static str, String)> {
    match labels(&Row::new(0, comment.to_owned()), Context::Comment)?.0.pop()? {
        Label::GoalIs(goal) => Some(("goal", goal)),
        Label::Metric(name) => Some(("metric", without_remark(&name).to_owned())),
        Label::Only(tiles) => Some(("only", tiles)),
        Label::Alike(classes) => Some(("alike", classes)),
        _ => None,
    }
}
