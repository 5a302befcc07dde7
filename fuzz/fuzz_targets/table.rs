//! A table or automaton file whose header lies, with valid checksums, is refused or is safe to
//! read: the search trusts a table's length without checking it.
#![no_main]

use tilepdb_puzzle::Size;
use tilepdb_table::labelled::{LabelKey, LabelKind, label_at};
use tilepdb_table::{Contents, HEADER_BYTES, Kind, TableKey, TableSize};

const LARGEST: u64 = 1 << 16;

/// A file around `fields`, the header from its rows on, with both checksums made right.
fn file(version: u32, claimed: u64, fields: &[u8], payload: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(payload).to_le_bytes();
    let mut header = [&claimed.to_le_bytes()[..], &checksum, fields].concat();
    header.resize(HEADER_BYTES - 16, 0);
    let (version, checksum) = (version.to_le_bytes(), crc32fast::hash(&header).to_le_bytes());
    [b"TILEPDB\n", &version[..], &checksum, &header, payload].concat()
}

/// The payload's length that the fields call for, which a fuzzer would seldom guess.
fn true_length(fields: &[u8]) -> Option<u64> {
    let &[rows, _, columns, _, kind, _, _, _, blank, _, _, _, ref pattern @ ..] = fields else {
        return None;
    };
    let size = Size::new(rows.into(), columns.into()).ok()?;
    let (pattern, histogram) = pattern.split_first_chunk()?;
    let (pattern, depths) =
        (u64::from_le_bytes(*pattern), usize::from(*histogram.first().unwrap_or(&0)));
    if let Some(place) = [3, 4, 5, 6, 7, 9, 10].iter().position(|&number| number == kind) {
        let labels = std::array::from_fn(|cell| match cell.checked_sub(16) {
            None => label_at(pattern, cell) as u8,
            Some(further) => *histogram.get(8 + 8 * depths + further).unwrap_or(&0),
        });
        let (key, _) = LabelKey::new(size, LabelKind::ALL[place], blank.into(), labels)?;
        return (key.entries() <= LARGEST).then(|| key.payload_bytes());
    }
    let kind = if kind == 8 {
        Kind::Residual
    } else {
        *[Kind::ZeroAware, Kind::Classic].get(usize::from(kind))?
    };
    let (key, _) = TableKey::new(size, blank.into(), pattern, kind)?;
    (key.tiles() <= 6).then(|| TableSize::of(&key).payload_bytes).filter(|&bytes| bytes <= LARGEST)
}

fn check(bytes: &[u8]) {
    match Contents::from_bytes(bytes) {
        Ok((_, Contents::Table(table))) => {
            assert_eq!(table.payload().len(), table.index().payload_bytes(table.key().kind()));
            assert_eq!(table.codes().is_empty(), table.key().kind() != Kind::Residual);
        }
        Ok((_, Contents::Labelled(table))) => {
            table.value(table.key().entries() as usize - 1);
        }
        Ok((header, Contents::Automaton(_))) => assert!(header.payload_bytes > 0),
        Err(fault) => assert!(!fault.to_string().is_empty()),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    let Some((&split, rest)) = bytes.split_first() else { return };
    let (fields, payload) = rest.split_at(rest.len().min(split.into()));
    let claimed = payload.first_chunk().copied().map_or(0, u64::from_le_bytes);
    for version in 1..=3 {
        check(&file(version, payload.len() as u64, fields, payload));
        check(&file(version, claimed, fields, payload));
        if let Some(length) = true_length(fields) {
            check(&file(version, length, fields, &vec![split; length as usize]));
        }
    }
});
