//! Proving a stored table right, by searching again and comparing every entry.
//!
//! Local rules miss half the flipped bits of a one-bit table, so nothing less will do. The search
//! here has its own regions, its own numbering of the tiles' orders and its own moves. All that it
//! shares with the builder is the index's answer to where an entry is stored.

mod compare;
mod ranks;
mod search;

use crate::memory::Need;
use crate::{BuildControl, Result, build_automaton, labelled, move_pruning};
use compare::Stored;
use search::Search;
use tilepdb_table::{Contents, Kind, Subject, Table, TableSize};

/// Checks every value of what a file holds, on the current rayon pool. Returns the first difference,
/// in words.
pub fn verify(
    subject: Subject,
    contents: &Contents,
    control: BuildControl,
) -> Result<Option<String>> {
    Ok(match (contents, subject) {
        (Contents::Table(table), _) => first_difference(table, control)?,
        (Contents::Automaton(stored), Subject::Automaton(size, depth)) => {
            move_pruning::need(size, depth).check()?;
            let differs = **stored != build_automaton(size, depth);
            differs.then(|| "it differs from the automaton built afresh".to_owned())
        }
        (Contents::Labelled(table), _) => labelled::first_difference(table, control)?,
        (Contents::Automaton(_), _) => Some("it is not a table".to_owned()),
    })
}

fn first_difference(table: &Table, control: BuildControl) -> Result<Option<String>> {
    let (key, table_size) = (table.key(), TableSize::of(table.key()));
    let tables = 4 + 10 * key.size().columns() as u64;
    let bytes = table_size.cohorts * (table_size.orders.div_ceil(64) * 24 + 300)
        + table_size.orders * tables;
    Need { subject: Subject::Table(*key), verb: "verify", bytes }.check()?;

    let (mut search, stored) = (Search::new(key), Stored::new(table));
    let (mut histogram, mut found) = (Vec::new(), 0);
    let entries: u64 = table.histogram().iter().sum();
    loop {
        let (reached, fresh) = (search.frontier_len(), search.frontier());
        if reached == 0 {
            break;
        }
        histogram.push(match key.kind() {
            Kind::ZeroAware => reached,
            Kind::Classic => match stored.check_bytes(fresh, search.depth()) {
                Ok(count) => count,
                Err(difference) => return Ok(Some(difference)),
            },
        });
        found += histogram[search.depth()];
        control.report(search.depth(), 0.95 * found as f64 / entries as f64);
        search.advance(control)?;
    }
    let last = histogram.iter().rposition(|&count| count > 0).unwrap_or_default();
    if histogram[..=last] != *table.histogram() {
        return Ok(Some("its histogram is not that of its pattern".to_owned()));
    }
    Ok(match key.kind() {
        Kind::ZeroAware => stored.check_bits(search.sets()),
        Kind::Classic => stored.check_unreached(found),
    })
}
