//! Named fields, from a table's row or a JSON object, and the board that they describe.

use crate::instances::board::field::{goal_in, holds_board, named_goal, size_in, tiles_in};
use crate::instances::board::row::Row;
use crate::instances::board::tiles::{Spelling, StatedGoal, Tiles, square};
use crate::instances::item::{Fault, ReadOptions};
use crate::instances::pieces::names::Role;
use crate::instances::summary::Layout;
use crate::kept::Kept;
use crate::moves::Notation;
use crate::text::{printable, quoted, simplified};
use crate::units::whole_number;
use tilepdb_puzzle::{Metric, Size};

/// What one layout found, before the file's goal and size are applied to it.
pub(crate) struct Found {
    pub line: u64,
    pub tiles: Result<Tiles, Fault>,
    pub layout: Layout,
    pub id: Option<String>,
    pub size: Option<Size>,
    pub positions: bool,
    pub goal: Option<StatedGoal>,
    pub metric: Option<Metric>,
    pub expected: Option<u32>,
    pub remarks: Vec<Remark>,
    /// The moves that make the board, where the input holds scrambles. `tiles` then means nothing.
    pub scramble: Option<String>,
    pub kept: Vec<Kept>,
    pub solution: Option<Result<String, Vec<String>>>,
    pub notation: Option<Notation>,
}

/// What the user is told about a board's line, once in a file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Remark {
    /// A field for the length holds something else.
    UnreadClaim(String),
    /// The field `optimal` holds 0 or 1, beside another length.
    FlagOrLength,
    /// A field or a label for the metric holds something else.
    UnreadMetric(String),
    /// A field of this name, or the rest of the line, holds a board too.
    BoardIgnored(Option<String>),
    Spelling(Spelling),
    /// The line before the board was taken for its id and its figures.
    Caption,
}

impl Found {
    /// With a goal of its own, from some line. One that cannot be read makes the board invalid.
    pub fn with_goal(mut self, line: u64, goal: Result<Tiles, Fault>, positions: bool) -> Found {
        match goal.and_then(|tiles| {
            StatedGoal::new(tiles, positions).map_err(|why| Fault::new(line, why))
        }) {
            Ok(goal) => self.goal = Some(goal),
            Err(Fault { line, message }) => {
                self.tiles =
                    self.tiles.and(Err(Fault::new(line, format!("in the goal, {message}"))));
            }
        }
        self
    }

    pub fn new(line: u64, tiles: Result<Tiles, Fault>, layout: Layout) -> Found {
        Found {
            line,
            tiles,
            layout,
            id: None,
            size: None,
            positions: false,
            goal: None,
            metric: None,
            expected: None,
            remarks: Vec::new(),
            scramble: None,
            kept: Vec::new(),
            solution: None,
            notation: None,
        }
    }

    pub fn is_permutation(&self) -> bool {
        self.tiles.as_ref().is_ok_and(Tiles::is_permutation)
    }

    pub fn fault(fault: Fault) -> Found {
        Found::new(fault.line, Err(fault), Layout::Line)
    }
}

#[derive(Default)]
pub(crate) struct NamedFields {
    pub fields: Vec<(Role, String)>,
    /// The first field that holds a board, and is not read as one.
    ignored_board: Option<String>,
    /// The name, the role and the text of each field that may be the solution.
    solutions: Vec<(String, Role, String)>,
    kept: Vec<Kept>,
}

/// Whether a field says, in one of the usual ways, that there is no length.
fn is_no_value(text: &str) -> bool {
    let words = ["null", "none", "nan", "na", "n/a", "inf", "unknown", "unsolvable", "?"];
    text.starts_with('-') || words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A length may have a decimal comma. `1,000` could be either of two, and claims nothing.
fn claimed_length(text: &str) -> Option<u32> {
    whole_number(&text.replace(',', ".")).filter(|_| !text.ends_with(",000"))
}

impl NamedFields {
    /// Adds a field of the input. `json` is its value as it was written, if the input is JSON.
    pub fn add(
        &mut self,
        (name, role): (&str, Option<Role>),
        text: &str,
        json: Option<&str>,
        options: ReadOptions,
    ) {
        let is_named = |wanted: &&&str| {
            **wanted == name
                || simplified(wanted) == simplified(name) && !simplified(name).is_empty()
        };
        for &wanted in options.keep.iter().filter(is_named) {
            self.kept.retain(|kept| kept.name != wanted || wanted != name);
            self.kept.push(Kept::new(wanted, text, json));
        }
        let as_solution = match options.solutions {
            Some(wanted) => is_named(&&wanted).then_some(Role::Solution),
            None => role.filter(|role| matches!(role, Role::Solution | Role::Moves)),
        };
        self.solutions.extend(as_solution.map(|role| (name.to_owned(), role, text.to_owned())));
        let looks_like_board = || {
            tiles_in(text, options.size)
                .is_ok_and(|tiles| tiles.numbers.len() >= 4 && tiles.is_permutation())
                || Row::new(0, text.to_owned()).is_nearly_a_board() && !text.contains(':')
        };
        let role = match role {
            Some(Role::End) => {
                (looks_like_board() || named_goal(text).is_some()).then_some(Role::Goal)
            }
            role => role,
        };
        let is_board = |role| matches!(role, Role::Board | Role::Positions | Role::BoardOrId);
        let is_used = role.is_some_and(|role| match role {
            Role::Goal => self.get(role).is_none_or(|goal| goal == text),
            _ if is_board(role) => {
                self.fields.iter().all(|it| !is_board(it.0) || it.1 == text || !holds_board(&it.1))
            }
            _ => true,
        });
        if !is_used
            && as_solution.is_none()
            && self.ignored_board.is_none()
            && !options.keep.iter().any(|it| is_named(&it))
            && holds_board(text)
        {
            self.ignored_board = Some(name.to_owned());
        }
        self.fields
            .extend(role.filter(|&it| it != Role::Solution).map(|role| (role, text.to_owned())));
    }

    /// The first field in that role that is not empty.
    pub fn get(&self, role: Role) -> Option<&str> {
        let mut fields = self.fields.iter().filter(|(other, _)| *other == role);
        fields.find(|(_, text)| !text.is_empty()).map(|(_, text)| text.as_str())
    }

    fn has(&self, role: Role) -> bool {
        self.fields.iter().any(|(other, _)| *other == role)
    }

    /// The role of the field that holds the board.
    pub fn board_role(&self) -> Option<Role> {
        [Role::Board, Role::Positions, Role::BoardOrId].into_iter().find(|&role| self.has(role))
    }

    /// The size that it states for a board of `cells` cells.
    pub fn size(&self, cells: usize) -> Result<Option<Size>, String> {
        let text = match (self.get(Role::Size), self.get(Role::Rows), self.get(Role::Columns)) {
            (_, Some(rows), Some(columns)) => format!("{rows}x{columns}"),
            (Some(size), ..) => size.to_owned(),
            (None, rows, columns) => {
                let side = |text: Option<&str>| whole_number(text?).map(|side| side as usize);
                let other = |side: usize| cells.checked_div(side).unwrap_or(0);
                let sides = side(rows).map(|rows| (rows, other(rows)));
                let sides = sides.or(side(columns).map(|columns| (other(columns), columns)));
                return Ok(sides.and_then(|(rows, columns)| Size::new(rows, columns).ok()));
            }
        };
        // One number may also count the cells, or the tiles as in "15-puzzle".
        if whole_number(&text).is_some_and(|n| n as usize == cells || n as usize + 1 == cells) {
            return Ok(square(cells));
        }
        size_in(&text).map(Some).ok_or_else(|| format!("{} is not a size", quoted(&text)))
    }

    pub fn read(&self, line: u64, layout: Layout, options: ReadOptions) -> Found {
        let ReadOptions { size, positions, .. } = options;
        let role = self.board_role().unwrap_or(Role::Board);
        let own_size = self.get(Role::Size).and_then(|text| text.parse().ok());
        let tiles = match (self.get(role), self.get(Role::Message)) {
            (Some(text), _) => tiles_in(text, own_size.or(size)),
            (None, Some(message)) => {
                Err(format!("the record has no board: {}", printable(message)))
            }
            (None, None) => Err("the record has no board".to_owned()),
        };
        let mut found = Found::new(line, tiles.map_err(|why| Fault::new(line, why)), layout);
        let other_id = self.get(Role::BoardOrId).filter(|_| role != Role::BoardOrId);
        found.id = self.get(Role::Id).or(other_id).map(str::to_owned);
        found.positions = positions || role == Role::Positions;
        found.scramble = options
            .scramble
            .and(self.get(role).or(self.has(role).then_some("")))
            .map(str::to_owned);
        found
            .remarks
            .extend(self.ignored_board.clone().map(|name| Remark::BoardIgnored(Some(name))));
        found.kept = self.kept.clone();
        if let Err(message) = self.read_rest(&mut found) {
            (found.tiles, found.scramble) = (Err(Fault::new(line, message)), None);
        }
        found
    }

    fn read_rest(&self, found: &mut Found) -> Result<(), String> {
        if found.tiles.is_err() && found.scramble.is_none() {
            return Ok(());
        }
        found.size = self.size(found.tiles.as_ref().map_or(0, |tiles| tiles.numbers.len()))?;
        // A column called `target` that holds one small number is a label for learning.
        let is_label = |text: &&str| text.len() < 4 && whole_number(text).is_some();
        if let Some(text) = self.get(Role::Goal).filter(|text| !is_label(text)) {
            let goal = goal_in(text, found.size, found.positions);
            found.goal = Some(goal.map_err(|why| format!("in the goal, {why}"))?);
        }
        if let Some(text) = self.get(Role::Metric).filter(|text| !is_no_value(text)) {
            found.metric = text.parse().ok();
            found
                .remarks
                .extend(found.metric.is_none().then(|| Remark::UnreadMetric(text.to_owned())));
        }
        found.notation = self.get(Role::Notation).and_then(|name| name.parse().ok());
        // Beside another field, `moves` may be a count. An empty field is the solution of a solved board.
        let is_count = |(_, role, text): &&(_, Role, String)| {
            *role == Role::Moves
                && self.solutions.len() > 1
                && (text.is_empty() || whole_number(text).is_some())
        };
        found.solution = match Vec::from_iter(self.solutions.iter().filter(|it| !is_count(it)))[..]
        {
            [] => None,
            // Our own record of a board that had no solution to grade.
            [(.., text)] if text.is_empty() && self.get(Role::Status) == Some("invalid") => None,
            [(.., text)] => Some(Ok(text.clone())),
            ref several => Some(Err(several.iter().map(|(name, ..)| name.clone()).collect())),
        };

        let status = self.get(Role::Status).unwrap_or_default().to_lowercase();
        let unproved =
            ["solved", "solvable", "unsolvable", "limit", "invalid", "illegal", "incomplete"];
        if !unproved.contains(&status.as_str()) {
            let count = self.get(Role::Moves).filter(|_| !self.has(Role::Notation));
            let optimal = self.get(Role::Optimal).and_then(claimed_length);
            let length = self.get(Role::Length).or(count).and_then(claimed_length);
            if optimal.is_some_and(|it| it <= 1) && length.is_some() && length != optimal {
                found.remarks.push(Remark::FlagOrLength);
                return Ok(());
            }
            found.expected = optimal.or(length);
            let claim = self.get(Role::Length).filter(|_| found.expected.is_none());
            found.remarks.extend(
                claim.filter(|it| !is_no_value(it)).map(|it| Remark::UnreadClaim(it.to_owned())),
            );
        }
        Ok(())
    }
}
