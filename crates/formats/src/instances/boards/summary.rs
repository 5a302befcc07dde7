//! How a file was read, in a line, so that a misreading can be seen.

use crate::instances::item::Entry;
use crate::instances::records::record::Layout;
use crate::text::goal_name;
use crate::units::counted;
use std::fmt;
use tilepdb_puzzle::{Goal, Metric, Size};

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Layout::Line => "one board a line",
            Layout::Rows => "rows in slashes or brackets",
            Layout::Packed => "one character a cell",
            Layout::Grid => "grids",
            Layout::Table => "a table with a header",
            Layout::Object => "JSON records",
            Layout::Pddl => "PDDL",
            Layout::Scramble => "scrambles",
        })
    }
}

/// More sizes than this are not listed.
const LISTED: usize = 6;

#[derive(Default)]
pub(crate) struct Summary {
    pub boards: u64,
    pub invalid: u64,
    layouts: Vec<Layout>,
    sizes: Vec<Size>,
    /// The first two different goals; `None` is a board with none stated.
    goals: Vec<Option<Goal>>,
    /// Those that are stated.
    metrics: Vec<Metric>,
    partial_goals: bool,
    pub ids: bool,
    lengths: bool,
    positions: bool,
}

fn remember<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T, limit: usize) {
    if list.len() < limit && !list.contains(item) {
        list.push(item.clone());
    }
}

impl Summary {
    /// Whether there are just two boards, of one size and with no goal.
    pub fn may_be_pair(&self) -> bool {
        (self.boards, self.invalid, self.sizes.len(), self.lengths) == (2, 0, 1, false)
            && self.goals == [None]
    }

    pub fn add(&mut self, entry: &Entry, layout: Layout, positions: bool) {
        self.positions |= positions;
        self.boards += 1;
        self.partial_goals |= !entry.partial.is_whole();
        self.lengths |= entry.expected.is_some();
        remember(&mut self.layouts, &layout, LISTED);
        remember(&mut self.sizes, &entry.board.size(), LISTED + 1);
        remember(&mut self.goals, &entry.goal, 2);
        entry.metric.iter().for_each(|metric| remember(&mut self.metrics, metric, LISTED));
    }
}

fn goal_in_short(goal: &Goal) -> String {
    let Goal::Board(board) = goal else { return goal.to_string() };
    let name = goal_name(board);
    let is_long = board.size().cells() > 36 && name.contains(' ');
    if is_long { "given as a board".to_owned() } else { name }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.boards, "board"))?;
        if self.invalid > 0 {
            write!(f, " and {} invalid", self.invalid)?;
        }
        if self.boards == 0 {
            return Ok(());
        }
        let mut layout: Vec<_> = self.layouts.iter().map(Layout::to_string).collect();
        layout.extend(self.ids.then(|| "with ids".to_owned()));
        layout.extend(self.partial_goals.then(|| "with partial goals".to_owned()));
        layout.extend(self.lengths.then(|| "with claimed lengths".to_owned()));
        layout.extend(self.positions.then(|| "as the cell of each tile".to_owned()));
        let mut sizes: Vec<_> = self.sizes.iter().take(LISTED).map(Size::to_string).collect();
        sizes.extend((self.sizes.len() > LISTED).then(|| "and others".to_owned()));
        let goal = match &self.goals[..] {
            [None] => "not stated".to_owned(),
            [Some(goal)] => goal_in_short(goal),
            _ => "differs from board to board".to_owned(),
        };
        write!(f, "; layout: {}; size: {}; goal: {goal}", layout.join(", "), sizes.join(", "))?;
        let metrics = Vec::from_iter(self.metrics.iter().map(Metric::to_string)).join(", ");
        if metrics.is_empty() { Ok(()) } else { write!(f, "; metric: {metrics}") }
    }
}
