//! Rows from another program's records.
//!
//! Invariant: a record counts for a board only if its tiles are that board's, and its size and goal
//! too where it states them. Ids and order mean nothing.

use super::{Comparison, ComparisonRow, Trial};
use crate::{Board, Error, Goal, Metric, Result, Size, Status};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use tilepdb_formats::instances::{ReadOptions, parse_board, parse_goal};
use tilepdb_formats::records::{ForeignRecord, read_foreign};
use tilepdb_formats::units::{counted, show_length};

/// No table for people has more, and each takes memory for every board.
const MOST_ROWS: usize = 200;

impl Comparison {
    /// Adds a row for each heuristic and search that a file of results names, up to 200. Where the
    /// heuristic of one run of `pdb-solve` differs from board to board, that run is one row, `auto`.
    ///
    /// The file is JSON Lines, CSV or TSV with a field `board`, and any of the figures of a
    /// [`Trial`]. `source` is what the rows and the messages call it. The result is remarks on what
    /// was passed over. A record that is wrong, or contradicts another, is an [`Error::Input`], and
    /// then no row is added. Before the first row, a goal that is not stated is [`Goal::Last`].
    /// Records that state no metric are in single-tile moves, and those of another metric are refused.
    pub fn import(&mut self, source: &str, input: impl Read) -> Result<Vec<String>> {
        if self.goals.is_empty() {
            self.settle(&Goal::Last, &Default::default(), Metric::SingleTile)?;
        }
        let (places, sizes, groups, numbers) = Default::default();
        let mut join = Join { comparison: self, source, places, sizes, groups, numbers };
        for (place, instance) in self.boards.iter().enumerate() {
            join.places.entry(&instance.board).or_default().push(place);
            join.sizes.insert(instance.board.size());
        }
        let mut strays = 0;
        let take = |foreign| join.add(&foreign).map(|is_used| strays += u64::from(!is_used));
        let ignored =
            read_foreign(input, take).map_err(|why| Error::Input(format!("{source}, {why}")))?;
        let rows = join.rows().map_err(|why| Error::Input(format!("{source}: {why}")))?;
        rows.into_iter().for_each(|row| self.insert(self.rows.len(), row));
        let strays = (strays > 0)
            .then(|| format!("left out {} of other boards or goals", counted(strays, "record")));
        Ok(ignored.into_iter().chain(strays).map(|remark| format!("{source}: {remark}")).collect())
    }
}

struct Join<'a> {
    source: &'a str,
    comparison: &'a Comparison,
    places: HashMap<&'a Board, Vec<usize>>,
    /// A board on one line may have any of these shapes.
    sizes: BTreeSet<Size>,
    groups: Vec<Group>,
    /// The place of each in `groups`, by its heuristic and its search.
    numbers: HashMap<(String, Option<String>), usize>,
}

/// The records of one heuristic and one search.
struct Group {
    heuristic: String,
    search: Option<String>,
    /// Whether `pdb-solve` wrote them.
    is_ours: bool,
    /// By the board's place.
    trials: BTreeMap<usize, Trial>,
}

impl Group {
    /// Whether the two are parts of one run, which has one record for each board.
    fn continues(&self, other: &Group) -> bool {
        self.is_ours
            && other.is_ours
            && self.search == other.search
            && self.trials.keys().all(|place| !other.trials.contains_key(place))
    }
}

impl Join<'_> {
    /// The board that a record is about, and its places in the comparison.
    fn find(&self, foreign: &ForeignRecord) -> Result<Vec<(Board, usize)>, String> {
        let (text, stated) =
            (foreign.board.as_ref().ok_or("there is no field named board")?, foreign.record.size);
        let parse = |size| parse_board(text, ReadOptions { size, ..ReadOptions::default() });
        let sizes = stated.iter().chain(self.sizes.iter().filter(|_| stated.is_none()));
        let boards = Vec::from_iter(sizes.filter_map(|&size| parse(Some(size)).ok()));
        if boards.is_empty() {
            parse(stated).map_err(|why| format!("the field board is wrong: {why}"))?;
        }
        let mut found = Vec::new();
        for board in boards {
            let goal = foreign.goal.as_ref().map(|text| parse_goal(text, Some(board.size())));
            let goal = goal.transpose().map_err(|why| format!("the field goal is wrong: {why}"))?;
            let has_goal = |&&place: &&usize| {
                goal.iter()
                    .all(|g| g.board(board.size()).as_ref() == Ok(&self.comparison.goals[place]))
            };
            let places = self.places.get(&board).into_iter().flatten().filter(has_goal);
            found.extend(places.map(|&place| (board.clone(), place)));
        }
        match found
            .iter()
            .all(|&(_, place)| self.comparison.goals[place] == self.comparison.goals[found[0].1])
        {
            true => Ok(found),
            false => {
                Err("the input has this board with several sizes or goals; state them".to_owned())
            }
        }
    }

    /// Whether the record is about a board of the comparison.
    fn add(&mut self, foreign: &ForeignRecord) -> Result<bool, String> {
        let (found, record) = (self.find(foreign)?, &foreign.record);
        let Some((board, first)) = found.first() else { return Ok(false) };
        let (theirs, metric) = (record.metric, self.comparison.metric);
        if theirs != metric {
            return Err(format!(
                "the record is in the {theirs} metric, and the comparison in the {metric} one; a field metric or a line '# metric:' says which"
            ));
        }
        if !self.comparison.has_partial_goal(*first, &record.partial()) {
            let (theirs, partial) = (record.partial(), &self.comparison.partial);
            return Err(format!(
                "the record is for {theirs}, and the comparison for {partial}; the fields only and alike, or lines such as '# only: row', say which"
            ));
        }
        record.check_moves(board, &self.comparison.goals[*first]).map_err(|why| why.to_string())?;

        let heuristic = record.heuristic.as_deref().unwrap_or(self.source);
        let name = (heuristic.to_owned(), record.search.clone());
        let number = *self.numbers.entry(name).or_insert_with_key(|(heuristic, search)| {
            let (heuristic, search, is_ours) = (heuristic.clone(), search.clone(), foreign.is_ours);
            self.groups.push(Group { heuristic, search, is_ours, trials: BTreeMap::new() });
            self.groups.len() - 1
        });
        let fractional_h = foreign.h.filter(|&h| Some(h) != record.h.map(f64::from));
        let (trials, trial) =
            (&mut self.groups[number].trials, Trial { fractional_h, ..Trial::from(record) });
        let earlier = trials.get(first).copied().unwrap_or_default();
        let is_shorter = trial.length.is_some_and(|new| earlier.length.is_none_or(|old| new < old));
        let (short, long) = if is_shorter { (trial, earlier) } else { (earlier, trial) };
        let proves =
            !self.comparison.inadmissible.iter().any(|it| it == heuristic || it == self.source);
        if let Some(length) = short.length.filter(|_| proves)
            && let Some(denial) = long.against(length, false)
        {
            let length = show_length(length, metric);
            return Err(format!(
                "one record solves this board in {length}, but by another {denial}"
            ));
        }
        if earlier.length.is_none() {
            trials.extend(found.iter().map(|&(_, place)| (place, trial)));
        }
        Ok(true)
    }

    fn rows(self) -> Result<Vec<ComparisonRow>, String> {
        let mut runs = Vec::<Group>::new();
        for group in self.groups {
            if let Some(run) = runs.iter_mut().find(|run| group.continues(run)) {
                run.heuristic = "auto".to_owned();
                run.trials.extend(group.trials);
            } else if runs.len() < MOST_ROWS {
                runs.push(group);
            } else {
                return Err(format!("its heuristics and searches make more than {MOST_ROWS} rows"));
            }
        }
        if runs.is_empty() {
            return Err("no record has the board and goal of an input board".to_owned());
        }
        let row = |Group { heuristic, search, trials, .. }| {
            let searched =
                trials.values().any(|it| it.status.is_some_and(|it| it != Status::Unsolvable));
            let trial = |place| trials.get(&place).copied().unwrap_or_default();
            let (source, trials) = (
                Some(self.source.to_owned()),
                (0..self.comparison.boards.len()).map(trial).collect(),
            );
            ComparisonRow {
                heuristic,
                search,
                source,
                trials,
                searched,
                ..ComparisonRow::default()
            }
        };
        Ok(runs.into_iter().map(row).collect())
    }
}
