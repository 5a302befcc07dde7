//! Lines of one, two or three numbers that stand before boards, and what they promise.
//!
//! A lone number is a side or a count, which only the end of its boards can tell. So a header
//! is checked when its boards are over, and never delays them.

use crate::instances::item::Fault;
use crate::units::counted;
use tilepdb_puzzle::Size;

struct Header {
    line: u64,
    numbers: Vec<usize>,
    found: usize,
    /// How many headers there have been, this one included.
    ordinal: usize,
    /// The size of the last board under it.
    size: Option<Size>,
    /// Whether a later label has stated the size.
    is_overruled: bool,
}

pub(crate) struct Headers {
    /// A count of all the boards, where each of them has a header of its own.
    outer: Option<Header>,
    inner: Option<Header>,
    /// Whether each board that is counted came with its goal, which a header may count too.
    pairs: bool,
}

impl Header {
    fn check(&self, pairs: bool) -> Option<Fault> {
        let is_square = |side| self.size.is_none_or(|size| Size::new(side, side) == Ok(size));
        let count = match self.numbers[..] {
            // The board's side, or its number in the file.
            [lone] if self.found == 1 && (is_square(lone) || lone == self.ordinal) => return None,
            [count] | [_, _, count] => count,
            [rows, columns] if self.found == 0 && rows + columns > 0 => {
                let message = format!("no board follows the size {rows}x{columns}");
                return Some(Fault::new(self.line, message));
            }
            [side, count] if side != count && self.size.is_some() && is_square(side) => count,
            _ => return None,
        };
        (count != self.found && !(pairs && count == 2 * self.found)).then(|| {
            let promised = counted(count, "board");
            let message =
                format!("the header promises {promised} and the file holds {}", self.found);
            Fault::new(self.line, message)
        })
    }
}

impl Headers {
    pub fn new(pairs: bool) -> Headers {
        Headers { outer: None, inner: None, pairs }
    }

    /// Starts a new header, and returns the previous header's fault, if it has one.
    pub fn begin(&mut self, line: u64, numbers: Vec<usize>) -> Option<Fault> {
        let ordinal = 1 + self.inner.as_ref().map_or(0, |header| header.ordinal);
        let previous = self.inner.replace(Header {
            line,
            numbers,
            found: 0,
            ordinal,
            size: None,
            is_overruled: false,
        })?;
        if previous.found == 0 && previous.numbers.len() == 1 && self.outer.is_none() {
            self.outer = Some(previous);
            return None;
        }
        previous.check(self.pairs)
    }

    /// Whether the header is a size and nothing else, with no board under it yet.
    pub fn is_fresh_size(&self) -> bool {
        self.inner.as_ref().is_some_and(|header| header.found == 0 && header.numbers.len() == 2)
    }

    /// The size that the header gives to a board whose rows show `shape`, if any do.
    pub fn size(&self, shape: Option<(usize, usize)>) -> Option<Size> {
        let (rows, columns) = match self.inner.as_ref().filter(|it| !it.is_overruled)?.numbers[..] {
            // A side and a count.
            [side, _] if shape == Some((side, side)) => (side, side),
            [rows, columns] | [columns, rows, _] => (rows, columns),
            _ => return None,
        };
        let turned = shape == Some((columns, rows));
        if turned { Size::new(columns, rows) } else { Size::new(rows, columns) }.ok()
    }

    /// From here on the open header gives no size.
    pub fn overrule_size(&mut self) {
        self.inner.iter_mut().for_each(|header| header.is_overruled = true);
    }

    /// Counts a board, whose size is known if it is valid.
    pub fn count(&mut self, size: Option<Size>) {
        for header in [&mut self.outer, &mut self.inner].into_iter().flatten() {
            header.found += 1;
            header.size = size;
        }
    }

    /// The faults of the headers that are still open at the end of the file.
    pub fn finish(&mut self) -> Vec<Fault> {
        let (outer, inner) = (self.outer.take(), self.inner.take());
        if let (Some(outer), Some(inner)) = (&outer, &inner)
            && let [columns] = inner.numbers[..]
            && outer.found == 1
            && inner.size.is_some()
            && Size::new(outer.numbers[0], columns).ok() == inner.size
        {
            return Vec::new();
        }
        [outer, inner].iter().flatten().filter_map(|header| header.check(self.pairs)).collect()
    }
}
