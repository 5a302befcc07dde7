//! The bytes of stored files, and what happens when they are not as written.

use crate::{key, label_key};
use std::fs;
use tilepdb_builder::{BuildControl, build, verify};
use tilepdb_puzzle::Metric;
use tilepdb_puzzle::random::Rng;
use tilepdb_table::labelled::LabelKind;
use tilepdb_table::{Contents, Fault, Kind, Subject};

fn stored(subject: Subject) -> Vec<u8> {
    let contents = build(subject, &Default::default(), BuildControl::default()).unwrap();
    [&contents.header(subject).encode().unwrap()[..], &contents.payload()].concat()
}

fn subjects() -> [Subject; 4] {
    let table = |kind| Subject::Table(key("3x2", 0, [1, 2, 5], kind));
    [
        table(Kind::ZeroAware),
        table(Kind::Classic),
        Subject::Automaton("3x2".parse().unwrap(), 6),
        table(Kind::Residual),
    ]
}

/// One of each labelled kind, and then some in which the blank may end on several cells.
fn labelled() -> Vec<Subject> {
    let each = LabelKind::ALL.map(|kind| match kind {
        LabelKind::Relabelled(_) | LabelKind::TwoBit(_) => label_key("3x2", kind, ".11334"),
        LabelKind::Compressed => label_key("4x4", kind, ".111111111111123"),
        LabelKind::Weighted => label_key("3x2", kind, ".12005"),
    });
    let free = [
        label_key("3x2", LabelKind::Relabelled(Metric::Heavy), ".11334 1"),
        label_key("6x3", LabelKind::TwoBit(Metric::SingleTile), ".11111111111111112 1"),
    ];
    each.into_iter().chain(free).map(Subject::Labelled).collect()
}

/// Gives edited bytes the checksums that a sound file would have.
fn seal(bytes: &mut [u8]) {
    let payload = crc32fast::hash(&bytes[4096..]);
    bytes[24..28].copy_from_slice(&payload.to_le_bytes());
    let header = crc32fast::hash(&bytes[16..4096]);
    bytes[12..16].copy_from_slice(&header.to_le_bytes());
}

#[test]
fn the_golden_files_are_written_byte_for_byte() {
    for subject in subjects().into_iter().chain(labelled()) {
        let path = format!("{}/tests/golden/{}", env!("CARGO_MANIFEST_DIR"), subject.file_name());
        if std::env::var_os("TILEPDB_WRITE_GOLDEN").is_some() && !fs::exists(&path).unwrap() {
            fs::write(&path, stored(subject)).unwrap();
        }
        assert_eq!(Subject::of_file_name(&subject.file_name()), Some(subject));
        let golden = fs::read(&path).unwrap();
        assert!(stored(subject) == golden, "{path} has changed, so the format's version must too");
        assert_eq!(Contents::from_bytes(&golden).unwrap().0.subject, subject);
    }
}

#[test]
fn a_flipped_bit_anywhere_and_any_other_length_are_refused() {
    for mut bytes in subjects().map(stored) {
        for bit in 0..bytes.len() * 8 {
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(Contents::from_bytes(&bytes).is_err(), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        for length in 0..bytes.len() {
            let fault = Contents::from_bytes(&bytes[..length]).unwrap_err();
            assert!(fault.to_string().starts_with("is truncated"), "{length}: {fault}");
        }
        bytes.push(0);
        assert!(matches!(Contents::from_bytes(&bytes), Err(Fault::Length { .. })));
    }
}

#[test]
fn headers_that_lie_under_a_valid_checksum_are_refused() {
    let [table, _, automaton, _] = subjects().map(stored);
    let lies: [(&[u8], usize, &[u8], &str); 11] = [
        (&table, 8, &[4], "version 4, newer"),
        (&table, 8, &[3], "version is not that of its kind"),
        (&table, 16, &[255; 8], "length does not fit"),
        (&table, 28, &[0, 0], "no board"),
        (&table, 28, &[6, 0, 6, 0], "pattern"),
        (&table, 32, &[1], "length does not fit"),
        (&table, 32, &[11], "kind is unknown"),
        (&table, 40, &[255; 8], "no table has its pattern"),
        (&table, 48, &[255; 8], "runs past the header"),
        (&table, 64, &[255; 8], "histogram does not fit"),
        (&automaton, 4096, &[0, 0, 1], "leads to no state"),
    ];
    for (bytes, at, lie, expected) in lies {
        let mut bytes = bytes.to_vec();
        bytes[at..at + lie.len()].copy_from_slice(lie);
        seal(&mut bytes);
        let fault = Contents::from_bytes(&bytes).unwrap_err().to_string();
        assert!(fault.contains(expected), "at {at}: {fault}");
    }
}

#[test]
fn whatever_a_sealed_header_says_a_payload_fits_its_index() {
    let (mut rng, files, mut accepted) =
        (Rng::new(5, 0), Vec::from_iter(subjects().into_iter().chain(labelled()).map(stored)), 0);
    for _ in 0..4000 {
        let mut bytes = files[rng.below(files.len())].clone();
        for _ in 0..=rng.below(2) {
            let limit = [8, 256][rng.below(2)];
            bytes[16 + rng.below(48)] = rng.below(limit) as u8;
        }
        seal(&mut bytes);
        if let Ok((_, Contents::Labelled(table))) = Contents::from_bytes(&bytes) {
            assert_eq!(table.payload().len() as u64, table.key().payload_bytes());
        }
        if let Ok((_, Contents::Table(table))) = Contents::from_bytes(&bytes) {
            assert_eq!(table.payload().len(), table.index().payload_bytes(table.key().kind()));
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

#[test]
fn the_verifier_catches_every_flipped_bit_under_a_valid_checksum() {
    let halves = Kind::ALL.map(|kind| Subject::Table(key("2x2", 0, 1..4, kind)));
    for subject in subjects().into_iter().chain(halves).chain(labelled()) {
        let mut bytes = stored(subject);
        let passes = |bytes: &[u8]| {
            let verdict =
                |(_, contents)| verify(subject, &contents, BuildControl::default()).unwrap();
            Contents::from_bytes(bytes).is_ok_and(|file| verdict(file).is_none())
        };
        assert!(passes(&bytes));
        for bit in (64 * 8..66 * 8).chain(4096 * 8..bytes.len() * 8) {
            bytes[bit / 8] ^= 1 << (bit % 8);
            seal(&mut bytes);
            assert!(!passes(&bytes), "bit {bit} of the {subject}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    }
}
