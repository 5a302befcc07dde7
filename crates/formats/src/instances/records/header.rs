//! Lines of one, two or three numbers that stand before boards, and what they promise.
//!
//! A count is checked when its boards are over, and never delays them.

use super::record::Record;
use crate::instances::item::Fault;
use crate::units::counted;
use tilepdb_puzzle::Size;

/// The number of boards that a header promises.
struct Count {
    line: u64,
    promised: usize,
    found: usize,
}

#[derive(Default)]
pub(crate) struct Headers {
    /// The line and the numbers of the latest header, and whether a board has come since.
    line: u64,
    numbers: Vec<usize>,
    is_used: bool,
    /// The size that a label stated.
    size: Option<Size>,
    count: Option<Count>,
    /// Whether the file's first board had a header. In any other file, a lone number is a figure.
    pub is_headed: bool,
}

impl Headers {
    /// Starts a header, and gives the fault of a count that it ends. `is_first` says that no board has come yet.
    pub fn begin(
        &mut self,
        line: u64,
        numbers: Vec<usize>,
        is_first: bool,
        pairs: bool,
    ) -> Option<Fault> {
        let promised = match numbers[..] {
            [count] if !self.is_headed && count > 0 => Some(count),
            [_, _, count] => Some(count),
            _ => None,
        };
        let fault = promised.and_then(|_| self.finish(pairs));
        // A count may be that of the boards up to the next header, or of all.
        let open = self.count.take().filter(|count| count.found != count.promised);
        self.count = promised.map(|promised| Count { line, promised, found: 0 }).or(open);
        (self.line, self.numbers, self.is_used) = (line, numbers, false);
        self.is_headed |= is_first;
        fault
    }

    /// Whether a header of this many numbers is like the last one, which has had its board.
    pub fn may_go_on_with(&self, count: usize) -> bool {
        self.numbers.len() <= 1 || self.numbers.len() == count && self.is_used
    }

    /// Whether these numbers are the size that the last board had above it, and are too few for one of its rows.
    pub fn is_repeated_by(&self, numbers: &[usize]) -> bool {
        self.is_used && self.numbers == numbers && matches!(numbers, [_, (3..)])
    }

    /// States a size, which overrules that of the latest header.
    pub fn state(&mut self, size: Size) {
        (self.size, self.numbers) = (Some(size), Vec::new());
    }

    /// The size of a board whose rows show `shape`, if any do.
    pub fn size(&self, shape: Option<(usize, usize)>) -> Option<Size> {
        let (rows, columns) = match self.numbers[..] {
            // A side and a count.
            [side, _] if shape == Some((side, side)) => (side, side),
            [rows, columns] | [columns, rows, _] => (rows, columns),
            _ => return self.size,
        };
        let is_turned = shape == Some((columns, rows));
        if is_turned { Size::new(columns, rows) } else { Size::new(rows, columns) }.ok()
    }

    /// Counts a board. True if it is the first under a size that has no count, and so may be a start whose goal
    /// comes next.
    pub fn count(&mut self, record: &Record) -> bool {
        let (cells, shape) = (record.tiles.numbers.len(), record.tiles.shape);
        let is_first = !std::mem::replace(&mut self.is_used, true);
        // Of a board that is damaged, the side is not known.
        let is_side = |side: usize| match shape {
            _ if !record.is_permutation() => (3..8).contains(&side),
            Some(shape) => shape == (side, side),
            None => side * side == cells,
        };
        let promised =
            self.count.as_ref().filter(|count| count.found == 0).map(|count| count.promised);
        match (&self.numbers[..], promised) {
            // The side, or the rows and the columns on two lines.
            (&[last], Some(first)) if is_side(first) || shape == Some((first, last)) => {
                self.count = None
            }
            (&[side, promised], None)
                if is_first && side != promised && shape == Some((side, side)) =>
            {
                self.count = Some(Count { line: self.line, promised, found: 0 });
            }
            _ => {}
        }
        self.count.iter_mut().for_each(|count| count.found += 1);
        let is_size = matches!(self.numbers[..], [side] if is_side(side))
            || self.numbers.len() == 2 && shape.is_none();
        // Under a count of 2, two boards are two instances and not a start and its goal.
        is_first && is_size && promised != Some(2)
    }

    /// Ends the open count, and gives its fault. With `pairs`, it may take two boards for one.
    pub fn finish(&mut self, pairs: bool) -> Option<Fault> {
        let Count { line, promised, found } = self.count.take()?;
        let boards = counted(promised, "board");
        let message = format!("the header promises {boards} and the file holds {found}");
        (promised != found && !(pairs && 2 * promised == found)).then(|| Fault::new(line, message))
    }
}
