//! The reader and move strings, from the outside.

mod answers;
mod faults;
mod layouts;
mod logs;
mod mixtures;
mod moves;
mod properties;
mod records;
mod reference;
mod rules;
mod streams;

use tilepdb_formats::instances::{Item, ReadOptions, Reader};

const A: &str = "8 6 7/2 5 4/3 0 1";
const B: &str = "1 2 3/4 0 6/7 5 8";

/// Each item in short: `id=board`, then `>goal` and `#length` if stated; or `!line cause`.
fn read_with(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Vec<String> {
    let short = |item| match item {
        Item::Board(entry) => {
            let goal = entry.goal.map(|goal| format!(" >{goal}")).unwrap_or_default();
            let length = entry.expected.map(|length| format!(" #{length}")).unwrap_or_default();
            Some(format!("{}={}{goal}{length}", entry.id, entry.board))
        }
        Item::Invalid { line, message, .. } => Some(format!("!{} {message}", line.unwrap_or(0))),
        Item::Note(_) => None,
    };
    Reader::new(bytes.as_ref(), options).filter_map(short).collect()
}

fn sized(size: &str) -> ReadOptions {
    ReadOptions { size: Some(size.parse().unwrap()), ..ReadOptions::default() }
}

/// Checks every case before it fails. Items are parted by ` ; `, and `{A}` and `{B}` are the
/// two boards above. A cause need only begin as given.
#[track_caller]
fn check_with(options: ReadOptions, cases: &[(&str, &str)]) {
    let mut wrong = String::new();
    for (text, expected) in cases {
        let expected = expected.replace("{A}", A).replace("{B}", B);
        let (found, expected) = (read_with(text, options), expected.split(" ; "));
        let agrees = |(found, expected): (&String, &str)| {
            found == expected || (expected.starts_with('!') && found.starts_with(expected))
        };
        if found.len() != expected.clone().count() || !found.iter().zip(expected).all(agrees) {
            wrong += &format!("{text:?}\n    gave {found:?}\n");
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    check_with(ReadOptions::default(), cases);
}

/// Every text holds just the board `A`.
#[track_caller]
fn all_are_a(texts: &[&str]) {
    check(&texts.iter().map(|&text| (text, "1={A}")).collect::<Vec<_>>());
}

/// Every text holds `A` and then `B`.
#[track_caller]
fn all_are_a_b(texts: &[&str]) {
    check(&texts.iter().map(|&text| (text, "1={A} ; 2={B}")).collect::<Vec<_>>());
}
