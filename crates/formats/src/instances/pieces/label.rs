//! Words that change how the boards near them are read: `goal: first`, `Start state:`, a size, a metric.

use crate::instances::board::field::{named_goal, size_in};
use crate::instances::board::row::Row;
use crate::text::simplified;
use tilepdb_puzzle::{Metric, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The next board is a start, whose goal may follow it.
    Start,
    /// The next board is a goal.
    Goal,
    /// The goal of the boards from here on, in words or tiles.
    GoalIs(String),
    Size(Size),
    /// The metric of the boards from here on, as it is written.
    Metric(String),
    /// A title such as `Depth 12`, which claims that length for the boards under it.
    Depth(u32),
    /// From here on, boards give the cell of each tile.
    Positions,
}

/// The labels that a row begins with, and the text after them.
pub(crate) fn labels(row: &Row, comment: bool) -> Option<(Vec<Label>, &str)> {
    let filler = "the state board grid configuration config layout puzzle position positions tile \
        tiles for of each is are array np nparray";
    if row.tokens.first()?.value.is_some() {
        return None;
    }
    let count = row.tokens.len().min(10);
    let words: Vec<String> = (0..count).map(|index| simplified(row.word(index))).collect();
    let bare = |word: &str| {
        let stems = ["state", "board", "grid"].iter().filter_map(|noun| word.strip_suffix(noun));
        stems.chain([word]).find(|stem| !stem.is_empty()).unwrap_or_default().to_owned()
    };
    let key = words.iter().position(|word| !filler.split(' ').any(|it| it == word.as_str()));
    let kind = key.map(|key| bare(&words[key])).unwrap_or_default();
    let is_keyword = matches!(
        kind.as_str(),
        "goal"
            | "target"
            | "final"
            | "end"
            | "start"
            | "starting"
            | "initial"
            | "init"
            | "size"
            | "metric"
            | "depth"
    );
    let from = key.map_or(count, |key| key + usize::from(is_keyword));
    let fillers = words[from..]
        .iter()
        .take_while(|word| filler.split(' ').any(|it| it == word.as_str()))
        .count();
    let end = from + if is_keyword { fillers } else { 0 };
    let has = |wanted: &str| words[..end].iter().any(|word| word == wanted);
    let rest = row.after(end.checked_sub(1)?);
    let rest = rest.trim_start_matches([' ', '\t', ':', '=', ',', ';', '"']).trim_end();
    let rest = rest.trim_end_matches([',', ';', '"', '\t']);
    let is_data = rest.is_empty() || rest == "(" || Row::new(0, rest.to_owned()).is_numeric();

    let of_tiles = has("tile") || (has("tiles") && has("of"));
    let said = comment && words[0] == "positions" && matches!(rest, "" | "true" | "yes");
    let positions = said || (is_data && of_tiles && (has("positions") || has("position")));
    let mut labels: Vec<_> = positions.then_some(Label::Positions).into_iter().collect();
    let assigns = row.after(end - 1).trim_start().starts_with([':', '=']);
    let is_noun = end > 1 || kind != words[0];
    match kind.as_str() {
        "size" => return Some((vec![Label::Size(stated_size(rest)?)], "")),
        "depth" => {
            let number = rest.trim_matches([' ', ':', '-', '=', '*', '#', ']', ')']);
            return Some((vec![Label::Depth(number.parse().ok()?)], ""));
        }
        "metric" => {
            let name = rest.trim_matches(['"', '\'']);
            let is_label = name.parse::<Metric>().is_ok() || comment && assigns;
            return is_label.then(|| (vec![Label::Metric(name.to_owned())], ""));
        }
        "final" | "end" if !is_noun => return None,
        "goal" | "target" | "final" | "end" => {
            if rest.is_empty() || (is_data && !comment) {
                labels.push(Label::Goal);
            } else if named_goal(rest).is_some() || (kind == "goal" && assigns) || is_data {
                return Some((vec![Label::GoalIs(rest.to_owned())], ""));
            } else {
                return None;
            }
        }
        "start" | "starting" | "initial" | "init" if is_data => labels.push(Label::Start),
        _ if positions => {}
        _ => return None,
    }
    Some((labels, if comment { "" } else { rest }))
}

/// A size in words. One number is a side, unless it may count the tiles, as in "size 15".
fn stated_size(text: &str) -> Option<Size> {
    size_in(text).filter(|size| size.rows() < 8 || text.parse::<u32>().is_err())
}

/// The name of a metric, less any remark in brackets or after a comma.
pub(crate) fn without_remark(name: &str) -> &str {
    name.split(['(', ',', ';', '#']).next().unwrap_or_default()
}

/// The goal or the metric that a comment states, as the name of that field and its text.
pub(crate) fn stated_field(comment: &str) -> Option<(&'static str, String)> {
    match labels(&Row::new(0, comment.to_owned()), true)?.0.pop()? {
        Label::GoalIs(goal) => Some(("goal", goal)),
        Label::Metric(name) => Some(("metric", without_remark(&name).to_owned())),
        _ => None,
    }
}
