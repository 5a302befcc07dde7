//! Proving a stored table right, by searching again and comparing every entry.
//!
//! Local rules miss half the flipped bits of a one-bit table, so nothing less will do. The search
//! here has its own regions, its own numbering of the tiles' orders and its own moves. All that it
//! shares with the builder is the index's answer to where an entry is stored.

mod compare;
mod ranks;
mod residual;
mod search;

use crate::memory::Need;
use crate::{BuildControl, Result, build_automaton, labelled, move_pruning};
use compare::Stored;
use residual::{Entries, stored_bits};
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
    let (is_residual, region_bytes) =
        (key.kind() == Kind::Residual, table_size.orders.div_ceil(64) * 24 + 300);
    let bytes = table_size.orders * tables
        + match is_residual {
            true => {
                let cells = table_size.masks * (key.size().cells() - key.tiles()) as u64;
                (cells + table_size.cohorts) * region_bytes + table_size.entries / 8 * 9
            }
            false => table_size.cohorts * region_bytes,
        };
    Need { subject: Subject::Table(*key), verb: "verify", bytes }.check()?;

    let (mut search, stored) = (Search::new(key), Stored::new(table));
    let (mut histogram, mut found) = (Vec::new(), 0);
    let entries: u64 = table.histogram().iter().sum();
    let (mut residual, share) =
        if is_residual { (Entries::all(key, &search), 0.25) } else { (Vec::new(), 0.95) };
    loop {
        let (reached, fresh) = (search.frontier_len(), search.frontier());
        if reached == 0 {
            break;
        }
        histogram.push(match key.kind() {
            Kind::ZeroAware | Kind::Residual => reached,
            Kind::Classic => match stored.check_bytes(fresh, search.depth()) {
                Ok(count) => count,
                Err(difference) => return Ok(Some(difference)),
            },
        });
        found += histogram[search.depth()];
        Entries::update(&mut residual, &search, |_| search.depth() as u8);
        control.report(search.depth(), share * found as f64 / entries as f64);
        search.advance(control)?;
    }
    let last = histogram.iter().rposition(|&count| count > 0).unwrap_or_default();
    if histogram[..=last] != *table.histogram() {
        return Ok(Some("its histogram is not that of its pattern".to_owned()));
    }
    Ok(match key.kind() {
        Kind::ZeroAware => {
            let regions = search
                .sets()
                .flat_map(|set| set.regions.iter().map(|it| (set.cells, it.cells, &it.marked)));
            stored.check_bits(regions, |marked, rank| marked[rank / 64] >> (rank % 64) & 1)
        }
        Kind::Classic => stored.check_unreached(found),
        Kind::Residual => {
            let is_home =
                |it: &&Entries| it.occupied == key.pattern() && it.region >> key.blank() & 1 == 1;
            if let Some(wrong) =
                residual.iter().filter(is_home).find_map(|it| stored.check_anchors(&it.bytes))
            {
                return Ok(Some(wrong));
            }
            let (mut search, mut found) = (search.by_cell(), 0);
            let states = entries as f64 / table_size.cohorts as f64
                * (table_size.masks * (key.size().cells() - key.tiles()) as u64) as f64;
            Entries::forget(&mut residual);
            while search.frontier_len() > 0 {
                Entries::update(&mut residual, &search, |value| {
                    stored_bits(key, value, search.depth())
                });
                found += search.frontier_len();
                control.report(search.depth(), share + 0.65 * (found as f64 / states).min(1.0));
                search.advance(control)?;
            }
            let regions = residual.iter().map(|it| (it.occupied, it.region, &it.bytes));
            stored.check_bits(regions, |bytes, rank| bytes[rank].into())
        }
    })
}
