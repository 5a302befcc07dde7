//! What stage 2 gives to stage 3: records, and the statements that hold for the records after them.

use crate::instances::item::Fault;
use crate::instances::tiles::numbers::{StatedGoal, Tiles};
use crate::kept::Kept;
use crate::moves::Notation;
use tilepdb_puzzle::{Metric, Size};

/// The texts of `only` and of `alike`, where they are stated.
pub(crate) type Partial = [Option<String>; 2];

pub(crate) enum Statement {
    Record(Box<Record>),
    /// The goal of the boards from this line on.
    Goal(u64, Result<StatedGoal, Fault>),
    Metric(Metric),
    /// A partial goal for the boards from here on. A part that it lacks stays as it was.
    Partial(Partial),
    /// A title such as `Depth 12`, which claims that length for the boards under it.
    Depth(u32),
    Remark(u64, Remark),
    /// A fault of the file, and not of one board.
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    #[default]
    Line,
    Rows,
    Packed,
    Grid,
    Table,
    Object,
    Pddl,
    Scramble,
}

/// One board as a layout gives it, before it is checked and the file's goal is applied to it.
#[derive(Default)]
pub(crate) struct Record {
    pub line: u64,
    pub tiles: Tiles,
    /// Why it is no board. `tiles` then means nothing.
    pub fault: Option<Fault>,
    pub layout: Layout,
    pub id: Option<String>,
    pub size: Option<Size>,
    pub positions: bool,
    pub goal: Option<Result<StatedGoal, Fault>>,
    /// The line of that goal, if it follows a board with no label. It may then be meant for earlier boards too.
    pub late_goal: Option<u64>,
    pub metric: Option<Metric>,
    pub partial: Partial,
    pub expected: Option<u32>,
    pub remarks: Vec<Remark>,
    /// The moves that make the board, where the input holds scrambles.
    pub scramble: Option<String>,
    pub kept: Vec<Kept>,
    pub solution: Option<Result<String, Vec<String>>>,
    pub notation: Option<Notation>,
}

/// What the user is told about a reading that may not be the one that was meant.
#[derive(Clone)]
pub(crate) struct Remark {
    /// What the sentence begins with. It may be empty.
    pub subject: String,
    /// The rest of the sentence. Remarks that share it are of one kind.
    pub text: &'static str,
}

/// The remark on a line that is passed over, which is made on more lines than the first.
pub(crate) const NOT_READ: &str = "holds a board, and was not read";

impl From<&'static str> for Remark {
    fn from(text: &'static str) -> Remark {
        Remark { subject: String::new(), text }
    }
}

impl Remark {
    /// A remark on some text of the file.
    pub fn on(subject: &str, text: &'static str) -> Remark {
        Remark { subject: crate::text::quoted(subject.trim()) + " ", text }
    }
}

impl Record {
    pub fn new(line: u64, tiles: Result<Tiles, Fault>, layout: Layout) -> Record {
        match tiles {
            Ok(tiles) => Record { line, tiles, layout, ..Record::default() },
            Err(fault) => Record { line, fault: Some(fault), layout, ..Record::default() },
        }
    }

    pub fn invalid(line: u64, message: impl Into<String>) -> Record {
        Record::new(line, Err(Fault::new(line, message)), Layout::Line)
    }

    pub fn is_permutation(&self) -> bool {
        self.fault.is_none() && self.tiles.is_permutation()
    }

    /// Its board as a goal.
    pub fn into_goal(self) -> Result<StatedGoal, Fault> {
        let goal = StatedGoal::new(self.tiles, self.positions);
        self.fault.map_or(goal.map_err(|why| Fault::new(self.line, why)), Err)
    }

    /// With another record as its goal. The moves that follow that one are its solution.
    pub fn with_goal(mut self, mut goal: Record) -> Record {
        self.solution = self.solution.or(goal.solution.take());
        self.remarks.append(&mut goal.remarks);
        goal.positions |= self.positions;
        Record { goal: Some(goal.into_goal()), ..self }
    }
}
