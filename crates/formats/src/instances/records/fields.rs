//! Named fields, from a table's row or a JSON object, and the record that they make.

use super::record::{Layout, Partial, Record, Remark, Statement};
use crate::instances::item::{Fault, ReadOptions};
use crate::instances::names::Role;
use crate::instances::tiles::field::{
    goal_in, holds_board, is_nearly_a_board, metric_in, named_goal, size_in, tiles_in,
};
use crate::instances::tiles::numbers::{StatedGoal, square};
use crate::kept::Kept;
use crate::text::{printable, quoted, simplified};
use crate::units::whole_number;
use tilepdb_puzzle::Size;

const NO_METRIC: &str = "is not single-tile, multi-tile or heavy, and is not read as a metric";

#[derive(Clone, Default)]
pub(crate) struct Fields {
    /// At most one text for each role.
    values: Vec<(Role, String)>,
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

impl Fields {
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
        let is_figure =
            || text.parse::<f64>().is_ok() || text.to_lowercase().parse::<bool>().is_ok();
        let as_solution = match options.solutions {
            Some(wanted) => is_named(&&wanted).then_some(Role::Solution),
            None => role.filter(|&it| {
                matches!(it, Role::Solution | Role::Moves) || it == Role::Answer && !is_figure()
            }),
        };
        self.solutions.extend(as_solution.map(|role| (name.to_owned(), role, text.to_owned())));
        let role = match role {
            Some(Role::End) => {
                let is_board = is_nearly_a_board(text, options.size) && !text.contains(':');
                (is_board || named_goal(text).is_some()).then_some(Role::Goal)
            }
            role => {
                role.filter(|role| !matches!(role, Role::Solution | Role::Answer | Role::Figure))
            }
        };
        let is_used = role.is_some_and(|role| match role {
            Role::Goal => self.get(role).is_none_or(|goal| goal == text),
            _ if role.is_board() => {
                self.values.iter().all(|it| !it.0.is_board() || it.1 == text || !holds_board(&it.1))
            }
            _ => true,
        });
        let is_taken =
            is_used || as_solution.is_some() || options.keep.iter().any(|it| is_named(&it));
        if !is_taken && self.ignored_board.is_none() && holds_board(text) {
            self.ignored_board = Some(name.to_owned());
        }
        role.into_iter().for_each(|role| self.set(role, text));
    }

    /// Gives a role its text, unless it has one.
    pub fn set(&mut self, role: Role, text: &str) {
        match self.values.iter_mut().find(|it| it.0 == role) {
            Some((_, known)) if known.is_empty() => text.clone_into(known),
            Some(_) => {}
            None => self.values.push((role, text.to_owned())),
        }
    }

    /// With the fields of the object around it, which count where it has none of its own.
    pub fn within(mut self, outer: &Fields) -> Fields {
        outer.values.iter().for_each(|(role, text)| self.set(*role, text));
        self.solutions.extend(outer.solutions.iter().cloned());
        let is_new = |it: &&Kept| self.kept.iter().all(|own| own.name != it.name);
        self.kept.extend(Vec::from_iter(outer.kept.iter().filter(is_new).cloned()));
        Fields { ignored_board: self.ignored_board.or(outer.ignored_board.clone()), ..self }
    }

    /// The fields that hold for each of several boards: the goal, a partial goal, the metric, and a size that can be read.
    pub fn shared(&self) -> Fields {
        let settings = [Role::Goal, Role::Only, Role::Alike, Role::Metric]
            .into_iter()
            .filter_map(|role| Some((role, self.get(role)?.to_owned())));
        let size = self.size(0).ok().flatten().map(|size| (Role::Size, size.to_string()));
        Fields { values: settings.chain(size).collect(), ..Fields::default() }
    }

    /// The options, with the size that these fields state if they have none.
    pub fn options(&self, options: ReadOptions) -> ReadOptions {
        ReadOptions { size: options.size.or_else(|| self.size(0).ok()?), ..options }
    }

    /// The text of a role, unless it is empty.
    fn get(&self, role: Role) -> Option<&str> {
        let (_, text) = self.values.iter().find(|(other, _)| *other == role)?;
        Some(text.as_str()).filter(|text| !text.is_empty())
    }

    fn has(&self, role: Role) -> bool {
        self.values.iter().any(|(other, _)| *other == role)
    }

    /// The role of the field that holds the board.
    pub fn board_role(&self) -> Option<Role> {
        [Role::Board, Role::Positions, Role::BoardOrId].into_iter().find(|&role| self.has(role))
    }

    /// The size that it states for a board of `cells` cells.
    fn size(&self, cells: usize) -> Result<Option<Size>, String> {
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

    fn goal(
        &self,
        line: u64,
        size: Option<Size>,
        positions: bool,
    ) -> Option<Result<StatedGoal, Fault>> {
        // A column called `target` that holds one small number is a label for learning.
        let text =
            self.get(Role::Goal).filter(|text| text.len() >= 4 || whole_number(text).is_none())?;
        Some(goal_in(text, size, positions).map_err(|why| Fault::new(line, why)))
    }

    fn partial(&self) -> Partial {
        [Role::Only, Role::Alike]
            .map(|role| self.get(role).filter(|text| !is_no_value(text)).map(str::to_owned))
    }

    /// What fields with no board say about the records after them: a goal, a metric, and a partial goal.
    pub fn statements(&self, line: u64, options: ReadOptions) -> Vec<Statement> {
        let goal = self
            .goal(line, options.size, options.positions)
            .map(|goal| Statement::Goal(line, goal));
        goal.into_iter()
            .chain(self.get(Role::Metric).map(|name| metric_statement(line, name)))
            .chain(Some(self.partial()).filter(|it| *it != [None, None]).map(Statement::Partial))
            .collect()
    }

    pub fn read(&self, line: u64, layout: Layout, options: ReadOptions) -> Record {
        let role = self.board_role().unwrap_or(Role::Board);
        let own_size = self.get(Role::Size).and_then(|text| text.parse().ok());
        let tiles = match (self.get(role), self.get(Role::Message)) {
            _ if options.scramble.is_some() && self.has(role) => Ok(Default::default()),
            (Some(text), _) => tiles_in(text, own_size.or(options.size)),
            (None, Some(message)) => {
                Err(format!("the record has no board: {}", printable(message)))
            }
            (None, None) => Err("the record has no board".to_owned()),
        };
        let mut record = Record::new(line, tiles.map_err(|why| Fault::new(line, why)), layout);
        let other_id = self.get(Role::BoardOrId).filter(|_| role != Role::BoardOrId);
        record.id = self.get(Role::Id).or(other_id).map(str::to_owned);
        record.positions = options.positions || role == Role::Positions;
        record.scramble = options.scramble.map(|_| self.get(role).unwrap_or_default().to_owned());
        let ignored = "holds another board, which is ignored; if that is the goal, name it goal";
        record.remarks.extend(self.ignored_board.iter().map(|name| Remark::on(name, ignored)));
        record.kept = self.kept.clone();
        if record.fault.is_none() {
            record.fault = self.read_rest(&mut record).err().map(|why| Fault::new(line, why));
        }
        record
    }

    fn read_rest(&self, record: &mut Record) -> Result<(), String> {
        record.size = self.size(record.tiles.numbers.len())?;
        record.goal = self.goal(record.line, record.size, record.positions);
        if let Some(text) = self.get(Role::Metric).filter(|text| !is_no_value(text)) {
            record.metric = metric_in(text)?;
            record.remarks.extend(record.metric.is_none().then(|| Remark::on(text, NO_METRIC)));
        }
        record.partial = self.partial();
        record.notation = self.get(Role::Notation).and_then(|name| name.parse().ok());
        // Beside another field, `moves` may be a count. An empty field is the solution of a solved board.
        let is_count = |(_, role, text): &&(_, Role, String)| {
            *role != Role::Solution
                && self.solutions.len() > 1
                && (text.is_empty() || whole_number(text).is_some())
        };
        record.solution = match Vec::from_iter(self.solutions.iter().filter(|it| !is_count(it)))[..]
        {
            [] => None,
            // Our own record of a board that had no solution to grade.
            [(.., text)] if text.is_empty() && self.get(Role::Status) == Some("invalid") => None,
            // Our own record of an unsolvable board.
            [(_, Role::Moves, text)]
                if text.is_empty()
                    && self.has(Role::Notation)
                    && self.get(Role::Status) == Some("unsolvable") =>
            {
                Some(Ok("unsolvable".to_owned()))
            }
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
                record.remarks.push("an optimal length of 0 or 1 beside another length may mean no or yes, so neither is checked".into());
                return Ok(());
            }
            record.expected = optimal.or(length);
            let claim =
                self.get(Role::Length).filter(|it| record.expected.is_none() && !is_no_value(it));
            record.remarks.extend(claim.map(|it| {
                Remark::on(it, "is no number of moves, and such a length is not checked")
            }));
        }
        Ok(())
    }
}

/// What comes of the name of a metric that is to hold for the records after it.
pub(crate) fn metric_statement(line: u64, name: &str) -> Statement {
    match metric_in(name) {
        Ok(Some(metric)) => Statement::Metric(metric),
        Ok(None) => Statement::Remark(line, Remark::on(name, NO_METRIC)),
        Err(why) => Statement::Fault(Fault::new(line, why)),
    }
}
