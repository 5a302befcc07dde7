//! The table as people read it: cells of text, and the notes that say what the means cover.
//!
//! Invariant: no cell or note holds a control character.

use super::columns::{self, Column};
use super::{Comparison, ComparisonRow, Trial};
use crate::Search;
use crate::{Result, Status};
use std::collections::BTreeSet;
use std::path::Path;
use tilepdb_formats::text::{goal_and_metric, printable};
use tilepdb_formats::units::counted;

/// The ids that one note lists.
const MOST_IDS: usize = 10;

/// What a row counts as its nodes, in a sentence.
fn counting(row: &ComparisonRow) -> Option<&'static str> {
    if row.source.is_some() {
        return row.searched.then_some("An imported row counts as its own program does.");
    }
    Some(match row.search.as_deref()?.parse().ok()? {
        Search::Textbook => "The textbook's IDA* prunes only the move back.",
        Search::Ida | Search::Weighted(_) | Search::Anytime | Search::Fast => {
            "IDA* prunes duplicate paths."
        }
        Search::Beam(_) => "A beam counts each child that it ranks.",
        Search::Iddfs => "Iterative deepening prunes only the move back.",
        search if search.remembers_boards() => {
            "A search that stores its boards counts a child even if it was met before."
        }
        _ => return None,
    })
}

impl Comparison {
    /// Chooses the columns that follow each row's name in the tables for people, by the names of the
    /// fields of a [`ComparisonRow`]. By default they are those that have something to say.
    pub fn set_columns<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        self.columns = names.into_iter().map(Column::named).collect::<Result<_>>()?;
        Ok(())
    }

    /// What to call each row. For print, that is never a path.
    pub(super) fn labels(&self, for_print: bool) -> Vec<String> {
        let has_column = |name| self.columns.iter().any(|column| column.name == name);
        let names_search = self.common_search().is_none() && !has_column("search");
        let label = |row: &ComparisonRow| {
            let is_file = row.source.as_ref() == Some(&row.heuristic);
            let stem = Path::new(&row.heuristic).file_stem().filter(|_| is_file && for_print);
            let name = stem.and_then(|stem| stem.to_str()).unwrap_or(&row.heuristic);
            let source = row.source.as_deref().filter(|_| !is_file);
            let details = [
                row.search.as_deref().filter(|_| names_search),
                source.map(|file| if for_print { "imported" } else { file }),
                row.forecast.then_some("forecast"),
            ];
            match Vec::from_iter(details.into_iter().flatten()).join(", ") {
                details if details.is_empty() => name.to_owned(),
                details => format!("{name} ({details})"),
            }
        };
        self.ordered().into_iter().map(|row| printable(&label(row)).into_owned()).collect()
    }

    /// The printed table as cells, for other markup: the titles, and then the rows. The first column
    /// holds the rows' names. With `for_print` the default columns are few enough for a page. Which
    /// they are may change between releases.
    pub fn cells(&self, for_print: bool) -> Vec<Vec<String>> {
        let rows = self.rows();
        let columns = match self.columns.is_empty() {
            true => columns::usual(&rows, for_print),
            false => self.columns.iter().copied().filter(|it| it.name != "heuristic").collect(),
        };
        let titles = ["heuristic"].into_iter().chain(columns.iter().map(|column| column.title));
        let line = |(row, label): (&ComparisonRow, String)| {
            let cells = columns.iter().map(|it| it.cell(row).unwrap_or_else(|| "-".to_owned()));
            [label].into_iter().chain(cells).collect()
        };
        let lines = rows.iter().zip(self.labels(for_print)).map(line);
        [titles.map(String::from).collect()].into_iter().chain(lines).collect()
    }

    /// The search of every row that has one, if they are the same.
    fn common_search(&self) -> Option<&str> {
        let mut searches = self.rows.iter().filter(|row| row.searched || row.forecast);
        let first = searches.next()?.search.as_deref()?;
        searches.all(|row| row.search.as_deref() == Some(first)).then_some(first)
    }

    /// The threads of the rows that were searched here, in words that end a sentence.
    fn threads(&self) -> String {
        let own = self.rows.iter().filter(|row| row.searched && row.source.is_none());
        match Vec::from_iter(BTreeSet::from_iter(
            own.flat_map(|row| &row.trials).map(|it| it.threads),
        ))[..]
        {
            [] => String::new(),
            [Some(threads)] => format!(", on {}", counted(threads, "thread")),
            _ => ", on numbers of threads that differ or are not known".to_owned(),
        }
    }

    /// What the means cover and what was counted, in a few sentences that name no board and no file.
    pub fn caption(&self) -> String {
        let (boards, compared) = (counted(self.boards.len(), "board"), self.compared().len());
        let mut sentences = vec![match compared {
            0 => format!("There are no means: of {boards}, none was finished by every row."),
            _ if compared == self.boards.len() => format!("Means are over {boards}."),
            _ => format!("Means are over the {compared} of {boards} that every row finished."),
        }];
        sentences.push(goal_and_metric(&self.goals, &self.partial, self.metric));
        let any = |test: fn(&ComparisonRow) -> bool| self.rows.iter().any(test);
        if any(|row| row.trials.iter().any(|trial| trial.status == Some(Status::Limit))) {
            sentences.push("Columns marked all cover every solvable board.".to_owned());
        }
        let by = self.common_search().map_or(String::new(), |search| format!(" by {search}"));
        if any(|row| row.searched) {
            sentences.push(format!(
                "Nodes are all those generated{by}. Seconds are totals{}.",
                self.threads()
            ));
        }
        if any(|row| row.trials.iter().any(|trial| trial.status == Some(Status::Solved))) {
            sentences.push("Not all lengths are proved shortest.".to_owned());
        }
        if any(|row| row.forecast) {
            sentences.push(format!(
                "A forecast is of the nodes generated{by} in the last complete iteration alone, \
                 estimated by sampling."
            ));
        }
        for sentence in self.ordered().into_iter().filter_map(counting).map(String::from) {
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
        printable(&sentences.join(" ")).into_owned()
    }

    /// The notes that go under the table: the [caption](Comparison::caption), and then those on single
    /// boards and rows.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![self.caption()];
        let unsolvable = |trial: &Trial| trial.status == Some(Status::Unsolvable);
        let by_all = |board| self.rows.iter().all(|row| !row.finished(board));
        let by_any = |board| self.rows.iter().any(|s| unsolvable(&s.trials[board]));
        let hopeless = |board: usize| by_all(board) && by_any(board);
        notes.extend(self.list(hopeless).map(|list| format!("There is no solution to {list}.")));
        for (row, label) in self.ordered().into_iter().zip(self.labels(false)) {
            let limited = |board: usize| row.trials[board].status == Some(Status::Limit);
            notes.extend(self.list(limited).map(|list| format!("{label} met a limit on {list}.")));
            let absent = |board| !(row.finished(board) || limited(board) || hopeless(board));
            let lacks = if row.forecast { "no known length" } else { "no result" };
            notes.extend(self.list(absent).map(|list| format!("{label} has {lacks} for {list}.")));
        }
        let distances = self.distances();
        let is_unproved = |board: usize| {
            distances[board].is_none()
                && self.rows.iter().all(|row| row.trials[board].length.is_some())
        };
        notes.extend(self.list(is_unproved).filter(|_| !self.rows.is_empty()).map(|list| {
            format!("No row is set against the optimum, which is not known for {list}. A row of ida would find it.")
        }));
        notes.iter().chain(&self.remarks).map(|note| printable(note).into_owned()).collect()
    }

    /// `2 boards: a, b`, for those that pass a test, if any does.
    fn list(&self, test: impl Fn(usize) -> bool) -> Option<String> {
        let boards = (0..self.boards.len()).filter(|&board| test(board));
        let ids = Vec::from_iter(boards.map(|board| &self.boards[board].id[..]));
        let shown = ids[..ids.len().min(MOST_IDS)].join(", ");
        let more = if ids.len() > MOST_IDS { " and others" } else { "" };
        (!ids.is_empty()).then(|| format!("{}: {shown}{more}", counted(ids.len(), "board")))
    }
}
