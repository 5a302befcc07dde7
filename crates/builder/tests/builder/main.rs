//! The builder and the automaton, against searches that share nothing with them.

mod automaton;
mod documented;
mod files;
mod labelled;
mod residual;
mod tables;

use tilepdb_table::grid::mask_of;
use tilepdb_table::labelled::{LabelKey, LabelKind};
use tilepdb_table::{Kind, TableKey};

/// `labels` has a hexadecimal digit for each cell, and `.` for the blank. After a space may follow the label on whose cells
/// the blank may end too.
fn label_key(size: &str, kind: LabelKind, labels: &str) -> LabelKey {
    let (labels, free) = labels.split_once(' ').unwrap_or((labels, "0"));
    let text = labels.replace('.', free);
    let mut digits = text.chars().map(|it| it.to_digit(16).unwrap() as u8);
    let digits = std::array::from_fn(|_| digits.next().unwrap_or(0));
    LabelKey::new(size.parse().unwrap(), kind, labels.find('.').unwrap(), digits).unwrap().0
}

fn key(size: &str, blank: usize, cells: impl IntoIterator<Item = usize>, kind: Kind) -> TableKey {
    TableKey::new(size.parse().unwrap(), blank, mask_of(cells), kind).unwrap().0
}
