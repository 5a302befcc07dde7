//! What a stored file holds, and its name. Invariant: no two subjects have the same name.

use crate::grid::{cells_of, mask_of};
use crate::labelled::{LabelKey, LabelKind};
use crate::{Kind, MAX_CELLS, TableKey};
use std::fmt;
use tilepdb_puzzle::{Metric, Size, Symmetry, ranges};

/// How the name of every stored file ends.
pub const EXTENSION: &str = ".tpdb";

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    /// A pattern table.
    Table(TableKey),
    /// A relabelled, two-bit, compressed or weighted table.
    Labelled(LabelKey),
    /// The pruning automaton of a size of board and a depth.
    Automaton(Size, usize),
}

impl Subject {
    /// The version of its file's format: the first that had its kind.
    pub fn version(&self) -> u32 {
        match self {
            Subject::Table(key) if key.kind() == Kind::Residual => 3,
            Subject::Labelled(key) if key.blank_ends().count_ones() > 1 => 3,
            Subject::Labelled(key) if matches!(key.kind(), LabelKind::TwoBit(_)) => 3,
            Subject::Labelled(_) => 2,
            _ => 1,
        }
    }

    /// The metric that it serves.
    pub fn metric(&self) -> Metric {
        if let Subject::Labelled(key) = self { key.kind().metric() } else { Metric::SingleTile }
    }

    /// The size of the board, in its own frame.
    pub fn size(&self) -> Size {
        match self {
            Subject::Table(key) => key.size(),
            Subject::Labelled(key) => key.size(),
            Subject::Automaton(size, _) => *size,
        }
    }

    /// The name of its file, such as `4x4_zero-aware_blank0_cells1-2+4.tpdb`.
    pub fn file_name(&self) -> String {
        match self {
            Subject::Automaton(size, depth) => format!("{size}_automaton_depth{depth}{EXTENSION}"),
            Subject::Table(key) => {
                let (size, kind, blank) = (key.size(), key.kind().name(), key.blank());
                let cells = ranges(&Vec::from_iter(cells_of(key.pattern())), "+");
                format!("{size}_{kind}_blank{blank}_cells{cells}{EXTENSION}")
            }
            Subject::Labelled(key) => {
                let (size, kind, blank) = (key.size(), key.kind(), key.blank());
                let labels = (0..size.cells()).map(|cell| format!("{:x}", key.labels()[cell]));
                let (labels, metric) = (String::from_iter(labels), kind.metric());
                format!("{size}_{}_{metric}_blank{blank}_{labels}{EXTENSION}", kind.name())
            }
        }
    }

    /// Whether it is for boards of this size. A table also serves the board turned on its side.
    pub fn serves(&self, size: Size) -> bool {
        match self {
            Subject::Automaton(own, _) => *own == size,
            table => Symmetry::all().any(|turn| turn.size(table.size()) == size),
        }
    }

    /// What belongs in a file of this name, which tells how to mend one whose header is lost.
    pub fn of_file_name(name: &str) -> Option<Subject> {
        let parts = Vec::from_iter(name.strip_suffix(EXTENSION)?.split('_'));
        let subject = match parts[..] {
            [size, "automaton", depth] => {
                Subject::Automaton(size.parse().ok()?, depth.strip_prefix("depth")?.parse().ok()?)
            }
            [size, kind, blank, cells] => {
                let kind = Kind::ALL.into_iter().find(|k| k.name() == kind)?;
                let (blank, mut pattern) = (blank.strip_prefix("blank")?.parse().ok()?, 0);
                for run in cells.strip_prefix("cells")?.split('+') {
                    let (first, last) = run.split_once('-').unwrap_or((run, run));
                    pattern |= mask_of(first.parse().ok()?..=MAX_CELLS.min(last.parse().ok()?));
                }
                Subject::Table(TableKey::new(size.parse().ok()?, blank, pattern, kind)?.0)
            }
            [size, kind, metric, blank, digits] => {
                let is_named =
                    |it: &LabelKind| it.name() == kind && metric.parse() == Ok(it.metric());
                let kind = LabelKind::ALL.into_iter().find(is_named)?;
                let mut digits = digits.chars().filter_map(|it| it.to_digit(16));
                let labels = std::array::from_fn(|_| digits.next().unwrap_or(0) as u8);
                let blank = blank.strip_prefix("blank")?.parse().ok()?;
                Subject::Labelled(LabelKey::new(size.parse().ok()?, kind, blank, labels)?.0)
            }
            _ => return None,
        };
        (subject.file_name() == name).then_some(subject)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Table(key) => key.fmt(f),
            Subject::Labelled(key) => key.fmt(f),
            Subject::Automaton(size, _) => write!(f, "{size} pruning automaton"),
        }
    }
}
