//! Boards from text and files, through the reader that the command line uses.

use crate::{Board, Error, Goal, Metric, PartialGoal, Result, Size};
use std::fmt;
use std::io::Read;
use tilepdb_formats::instances::{self, Entry, Item, Reader};

/// What text may be unable to say for itself. The default says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions(instances::ReadOptions);

impl ReadOptions {
    /// The size of every board. A board on one line that is not square needs it.
    pub fn size(mut self, size: Size) -> ReadOptions {
        self.0.size = Some(size);
        self
    }

    /// Whether the numbers are the cell of each tile, the blank's first, and not the tile on each
    /// cell.
    pub fn positions(mut self, positions: bool) -> ReadOptions {
        self.0.positions = positions;
        self
    }

    /// Whether the boards of a file come in twos: a start, and then its goal.
    ///
    /// ```
    /// use tilepdb::{Instances, ReadOptions};
    ///
    /// let text = "1 2/0 3\n1 2/3 0\n";
    /// let mut pairs = Instances::new(text.as_bytes(), ReadOptions::default().pairs(true));
    /// assert!(pairs.next().unwrap()?.goal.is_some() && pairs.next().is_none());
    /// # Ok::<(), tilepdb::Error>(())
    /// ```
    pub fn pairs(mut self, pairs: bool) -> ReadOptions {
        self.0.pairs = pairs;
        self
    }
}

/// One board, in any layout.
///
/// ```
/// use tilepdb::{ReadOptions, parse_board};
///
/// let board = parse_board("[[4, 1, 2], [5, 0, 3]]", ReadOptions::default())?;
/// assert_eq!(board, parse_board("4 1 2 5 x 3", ReadOptions::default().size("2x3".parse()?))?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_board(text: &str, options: ReadOptions) -> Result<Board> {
    instances::parse_board(text, options.0).map_err(|error| Error::Input(error.to_string()))
}

/// A board, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The file's own id, else the board's ordinal from 1.
    pub id: String,
    /// The board.
    pub board: Board,
    /// The goal that the file states. A solver does not know of it unless it is opened with it.
    pub goal: Option<Goal>,
    /// The optimal length that the file claims. It is in the stated metric, and else in single-tile moves.
    pub expected: Option<u32>,
    /// The metric that the file states. A solver does not know of this either.
    pub metric: Option<Metric>,
    /// The partial goal that the file states, of which a solver does not know. So that a length for it is never taken for
    /// that of the whole board, [`Instances`] gives such a board no `expected`.
    pub partial: PartialGoal,
}

impl Instance {
    /// A board from no file: its line is 0, and it has no goal and no claimed length yet.
    pub fn new(id: impl Into<String>, board: Board) -> Instance {
        let (goal, expected, metric, partial) = Default::default();
        Instance { line: 0, id: id.into(), board, goal, expected, metric, partial }
    }
}

/// The boards of an instance file in any layout, in order and in bounded memory.
///
/// A bad board is an [`Error::Input`] that names its line, and the boards after it are still read.
///
/// ```
/// use tilepdb::{Goal, Instances, ReadOptions};
///
/// let file = "# goal: first\nid,board\na,7 2 4 5 0 6 8 3 1\nb,7 2 4 5 0 6 8 3 3\n";
/// let mut boards = Instances::new(file.as_bytes(), ReadOptions::default());
/// let first = boards.next().unwrap()?;
/// assert_eq!((first.id.as_str(), first.goal), ("a", Some(Goal::First)));
/// let error = boards.next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), "line 4: tile 3 appears twice and tile 1 is missing");
/// # Ok::<(), tilepdb::Error>(())
/// ```
pub struct Instances<R>(Reader<R>);

impl<R: Read> Instances<R> {
    /// Starts to read `input`, such as a [`File`](std::fs::File). It needs no buffer.
    pub fn new(input: R, options: ReadOptions) -> Self {
        Instances(Reader::new(input, options.0))
    }

    /// How the boards so far were read, for a person: their count, layout, size and goal.
    pub fn describe(&self) -> String {
        self.0.describe()
    }
}

impl<R: Read> fmt::Debug for Instances<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instances").field(&self.describe()).finish()
    }
}

impl<R: Read> Iterator for Instances<R> {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.find_map(|item| match item {
            Item::Board(Entry { line, id, board, goal, expected, metric, partial, .. }) => {
                let expected = expected.filter(|_| partial.is_whole());
                Some(Ok(Instance { line, id, board, goal, expected, metric, partial }))
            }
            Item::Invalid { line, message, .. } => {
                let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
                Some(Err(Error::Input(place + &message)))
            }
            Item::Note(_) => None,
        })
    }
}
