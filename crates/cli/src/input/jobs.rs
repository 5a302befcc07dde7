//! One reading of the input: from the reader's items to numbered jobs.

use super::{Input, Origin, goals, locate, located, typed};
use crate::terminal;
use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::sync::Arc;
use tilepdb::{AssumedGoal, Goal, Metric, PartialGoal};
use tilepdb_formats::instances::{Entry, Item, Reader, parse_entry};
use tilepdb_formats::records::{Kept, Record};

/// The most jobs that wait while later boards are read as evidence on an assumed goal.
const MOST_WAITING: usize = 256;

/// A file of at most this many boards, all unsolvable, is tested against an assumed goal together with the next.
const FEW_BOARDS: u64 = 3;

/// The file being read.
struct Open {
    name: Arc<str>,
    reader: Reader<Box<dyn Read + Send>>,
    has_boards: bool,
    /// Its first fault, until it is known whether that is the reason why it has no boards.
    fault: Option<(Option<u64>, String)>,
    /// The names of `--keep` that none of its boards has had.
    missing: Vec<&'static str>,
    is_typed: bool,
    is_stream: bool,
    /// The jobs before it.
    start: u64,
}

/// The jobs of an [`Input`], in order.
#[derive(Default)]
pub struct Jobs {
    input: Input,
    silent: bool,
    describes: bool,
    /// How many files and `--board`s have been begun.
    begun: usize,
    /// How many jobs have come from `--board`.
    given: usize,
    open: Option<Open>,
    /// Unreadable files wait here until a board shows that there is something to run, and boards while an assumed
    /// goal is in doubt.
    queue: VecDeque<Record>,
    has_boards: bool,
    count: u64,
    /// Whether the current file has begun its evidence on an assumed goal, and whether that is complete.
    has_evidence: bool,
    is_evidence_complete: bool,
    /// The file whose boards have not yet been tested against the assumed goal.
    unweighed: Option<String>,
    is_refused: bool,
    said_assumed: bool,
    said_overruled: bool,
    said_metric: bool,
    said_partial: bool,
}

impl Jobs {
    pub(super) fn new(input: Input, silent: bool) -> Jobs {
        Jobs { input, silent, ..Jobs::default() }
    }

    /// Also says on standard error how each file was read, at its end.
    pub fn describing(self) -> Jobs {
        Jobs { describes: true, ..self }
    }

    fn say(&self, message: impl std::fmt::Display) {
        if !self.silent {
            terminal::note(message);
        }
    }

    /// Reads a little further. False at the end of the input.
    fn advance(&mut self) -> bool {
        if let Some(open) = &mut self.open {
            let (name, item) = (open.name.clone(), open.reader.next());
            match item {
                Some(Item::Board(entry)) => self.board(Some(name), entry),
                Some(Item::Invalid { line, id: Some(id), kept, message }) => {
                    self.found_board();
                    self.push(Some(name), line, id, kept, Err(message));
                }
                Some(Item::Invalid { line, message, .. })
                    if !open.has_boards && open.fault.is_none() =>
                {
                    open.fault = Some((line, message));
                }
                Some(Item::Invalid { line, message, .. }) => self.fault(&name, line, &message),
                Some(Item::Note(note)) => self.say(locate(&name, None, &note)),
                None => self.close(),
            }
            return true;
        }
        let (place, files) = (self.begun, self.input.origins.len());
        if let Some(origin) = self.input.origins.get(place).cloned() {
            self.begin(&origin);
        } else if place - files < self.input.boards.len() {
            self.given_board(place - files);
        } else {
            return false;
        }
        self.begun += 1;
        true
    }

    /// Reads one `--board`, and under `--pairs` the next for its goal.
    fn given_board(&mut self, place: usize) {
        let Input { boards, options, goals, .. } = &self.input;
        let read = |text| parse_entry(text, *options, goals.given()).map_err(|why| why.to_string());
        let mut entry = read(&boards[place]);
        let takes_next =
            options.pairs && !entry.as_ref().is_ok_and(|(entry, _)| entry.goal.is_some());
        if takes_next {
            let goal = boards
                .get(place + 1)
                .ok_or("the boards come in pairs, and this one has no goal after it".to_owned());
            let goal =
                goal.and_then(|text| read(text).map_err(|why| format!("in the goal, {why}")));
            entry = entry.and_then(|(entry, notes)| {
                Ok((Entry { goal: Some(Goal::Board(goal?.0.board)), ..entry }, notes))
            });
        }
        (self.begun, self.given) = (self.begun + usize::from(takes_next), self.given + 1);
        let id = self.given.to_string();
        match entry {
            Ok((entry, notes)) => {
                notes.iter().for_each(|note| self.say(format_args!("--board {id}: {note}")));
                self.board(None, Entry { id, ..entry });
            }
            Err(cause) => {
                self.found_board();
                self.push(None, None, id, Vec::new(), Err(cause));
            }
        }
    }

    fn begin(&mut self, origin: &Origin) {
        let name = Arc::from(origin.path.to_string_lossy());
        let is_typed =
            origin.is_standard_input() && origin.copy.is_none() && io::stdin().is_terminal();
        if is_typed {
            self.say(typed::GREETING);
        }
        match origin.open() {
            Ok(bytes) => {
                let reader =
                    Reader::new(bytes, self.input.options).given_goal(self.input.goals.given());
                self.open = Some(Open {
                    name,
                    reader,
                    has_boards: false,
                    fault: None,
                    missing: self.input.kept().to_vec(),
                    is_typed,
                    is_stream: origin.is_stream(),
                    start: self.count,
                });
            }
            Err(cause) => self.push(Some(name), None, "1".into(), Vec::new(), Err(cause)),
        }
    }

    fn close(&mut self) {
        let Some(Open { name, reader, fault, missing, is_typed, has_boards, start, .. }) =
            self.open.take()
        else {
            return;
        };
        (self.said_overruled, self.said_metric, self.said_partial) = (false, false, false);
        let carries_over = self.has_evidence
            && self.count - start <= FEW_BOARDS
            && self.evidence(|it| it.is_open() && it.has_only_unsolvable());
        if !carries_over {
            self.weigh_evidence();
            self.has_evidence = false;
        }
        self.is_evidence_complete = false;
        for column in missing.iter().filter(|_| has_boards) {
            self.say(locate(
                &name,
                None,
                &format!("no board has a column or key {column}, so --keep leaves it empty"),
            ));
        }
        if reader.may_be_pair() && !is_typed {
            self.say(locate(
                &name,
                None,
                "if the second of its two boards is the goal of the first, give --pairs",
            ));
        }
        match fault {
            // Someone who leaves without typing a board has done nothing wrong.
            Some((None, _)) if is_typed => {}
            Some((line, cause)) => self.push(Some(name), line, "1".into(), Vec::new(), Err(cause)),
            None if self.describes => self.say(locate(&name, None, &reader.describe())),
            None => {}
        }
    }

    /// A fault that is no one board's has no record, so that records and boards stay one to one.
    fn fault(&self, file: &str, line: Option<u64>, message: &str) {
        self.say(locate(file, line, message));
        self.input.findings().faulty = true;
    }

    fn found_board(&mut self) {
        self.has_boards = true;
        let Some(open) = &mut self.open else { return };
        open.has_boards = true;
        if let Some((line, message)) = open.fault.take() {
            let name = open.name.clone();
            self.fault(&name, line, &message);
        }
    }

    fn board(&mut self, file: Option<Arc<str>>, entry: Entry) {
        self.found_board();
        let Entry { line, id, board, goal, metric, partial, expected, solution, notation, kept } =
            entry;
        let (metric, expected) = self.in_metric(file.as_deref(), metric, expected);
        let line = file.is_some().then_some(line);
        if let Some(Err(names)) = solution.as_ref().filter(|_| self.input.needs_solutions) {
            let cause =
                format!("the moves could be in {}; say which with --solutions", names.join(" or "));
            return self.refuse(locate(file.as_deref().unwrap_or("--board"), line, &cause));
        }
        let solution = solution.and_then(Result::ok);
        let ruling = self.input.goals.apply(board.size(), goal).cloned();
        let task = ruling.map(|ruling| {
            if ruling.assumed && !std::mem::replace(&mut self.said_assumed, true) {
                self.say(goals::ASSUMED);
            }
            if let Some(stated) = &ruling.overruled
                && !std::mem::replace(&mut self.said_overruled, true)
            {
                let warning = format!("it states the goal {stated}, but --goal overrules that");
                self.say(locate(file.as_deref().unwrap_or("--board"), None, &warning));
            }
            let record = Record { expected, ..Record::of(board, ruling.goal) };
            let record = self.with_partial_goal(file.as_deref(), record, &partial);
            let (Some(board), expected) = (&record.board, record.expected) else { return record };
            // A scramble is played from the goal, so it says nothing about which goal is meant. Nor does a board that need
            // only reach a part of it.
            let is_goal_assumed = ruling.assumed
                && self.input.options.scramble.is_none()
                && record.partial().is_whole();
            if is_goal_assumed && !self.silent && !self.is_evidence_complete {
                self.is_evidence_complete = self.evidence(|assumed| {
                    assumed.add(board, expected, metric);
                    !assumed.is_open()
                });
                self.unweighed = Some(file.as_deref().unwrap_or("--board").to_owned());
            }
            Record { metric, solution, notation, is_goal_assumed, ..record }
        });
        self.push(file, line, id, kept, task);
    }

    /// Works on what the boards of the current file say of an assumed goal.
    fn evidence<T>(&mut self, work: impl FnOnce(&mut AssumedGoal) -> T) -> T {
        let all = &mut self.input.findings().assumed_goals;
        if !std::mem::replace(&mut self.has_evidence, true) {
            all.push((self.count + 1, AssumedGoal::default()));
        }
        let last = all.len() - 1;
        work(&mut all[last].1)
    }

    /// Whether to read on before the next job is given out. That never waits for a pipe or a terminal.
    fn looks_ahead(&mut self) -> bool {
        if self.unweighed.is_none()
            || self.queue.len() >= MOST_WAITING
            || !self.evidence(|it| it.wants_more())
        {
            return false;
        }
        match &mut self.open {
            Some(open) => !open.is_stream || open.reader.has_more(),
            None => self.input.origins.get(self.begun).is_none_or(|next| !next.is_stream()),
        }
    }

    fn weigh_evidence(&mut self) {
        if let Some(file) = self.unweighed.take()
            && let Err(why) = self.evidence(AssumedGoal::check)
        {
            self.refuse(locate(&file, None, &why.to_string()));
        }
    }

    fn refuse(&mut self, cause: String) {
        self.is_refused = true;
        self.input.findings().refusals.push(cause);
    }

    /// The rule for partial goals: `--only` and `--alike`, else the one that the input states. A claimed length is kept only if
    /// it is for that goal.
    fn with_partial_goal(
        &mut self,
        file: Option<&str>,
        job: Record,
        stated: &PartialGoal,
    ) -> Record {
        let own = Record::default().with_partial(stated);
        let mut job = job.with_partial(self.input.partial.as_ref().unwrap_or(stated));
        if !job.has_partial_goal_of(&own)
            && job.expected.take().is_some()
            && !std::mem::replace(&mut self.said_partial, true)
        {
            let warning = format!(
                "its lengths are for {stated}, so they are not checked for {}",
                job.partial()
            );
            self.say(locate(file.unwrap_or("--board"), None, &warning));
        }
        job
    }

    /// The metric rule: `--metric`, else the one that the input states, else single-tile. A claimed length is
    /// kept only if it is in that metric.
    fn in_metric(
        &mut self,
        file: Option<&str>,
        stated: Option<Metric>,
        claim: Option<u32>,
    ) -> (Metric, Option<u32>) {
        let (own, metric) =
            (stated.unwrap_or_default(), self.input.metric.or(stated).unwrap_or_default());
        let warning = match (stated, claim) {
            _ if own == metric || self.said_metric => None,
            (None, None) => None,
            (Some(_), None) => {
                Some(format!("it states the metric {own}, but --metric overrules that"))
            }
            (Some(_), Some(_)) => Some(format!(
                "its lengths are {own} ones, so under --metric {metric} they are not checked"
            )),
            (None, Some(_)) => Some(format!(
                "it states no metric, so its lengths count as {own} ones and are not checked; \
                 if they are {metric} ones, add the line '# metric: {metric}'"
            )),
        };
        self.said_metric |= warning.is_some();
        warning.iter().for_each(|it| self.say(locate(file.unwrap_or("--board"), None, it)));
        (metric, claim.filter(|_| own == metric))
    }

    fn push(
        &mut self,
        file: Option<Arc<str>>,
        line: Option<u64>,
        id: String,
        kept: Vec<Kept>,
        task: Result<Record, String>,
    ) {
        self.count += 1;
        if let Some(open) = &mut self.open {
            open.missing.retain(|&name| kept.iter().all(|it| it.name != name));
        }
        let metric = self.input.metric.unwrap_or_default();
        let task = task.unwrap_or_else(|cause| Record {
            message: Some(cause),
            metric,
            ..Record::default()
        });
        self.queue.push_back(Record { sequence: self.count, file, line, id, kept, ..task });
    }
}

impl Iterator for Jobs {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let is_short = |jobs: &Jobs| jobs.queue.is_empty() || !jobs.has_boards;
        while !self.is_refused && (is_short(self) || self.looks_ahead()) && self.advance() {}
        if !self.is_refused {
            self.weigh_evidence();
        }
        if self.is_refused {
            return None;
        }
        if is_short(self) {
            let mut findings = self.input.findings();
            let cause = |job: Record| Some(located(&job, job.message.as_ref()?));
            findings.refusals.extend(self.queue.drain(..).filter_map(cause));
            findings.total = Some(self.count);
        }
        self.queue.pop_front()
    }
}
