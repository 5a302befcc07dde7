//! The members of a JSON object as the named fields of a board.

use super::named::NamedFields;
use super::names::{Role, role};
use crate::instances::item::ReadOptions;
use crate::instances::scan::chunks::{Chunk, Chunks};
use crate::json::{Member, unquoted};

const LONGEST_FIELD: usize = 1 << 16;

/// Whether a value is a record or a list of boards, and so cannot be one field.
fn is_container(value: &str) -> bool {
    let inner = value.trim_start_matches(|c: char| c.is_whitespace() || "[(".contains(c));
    if inner.starts_with('{') {
        return true;
    }
    let is_nested = value.bytes().filter(|byte| matches!(byte, b'[' | b'(')).count() > 2;
    let ones = value.split(|c: char| !c.is_ascii_digit()).filter(|&number| number == "1");
    is_nested && ones.count() > 1 && {
        let mut chunks = Chunks::new(value.as_bytes(), 1);
        matches!((chunks.next(false), chunks.next(false)), (Some(Chunk::Text(..)), Some(_)))
    }
}

pub(crate) fn record(members: &[Member], options: ReadOptions) -> NamedFields {
    let mut record = NamedFields::default();
    for Member { key, value, .. } in members {
        let role = role(key).filter(|role| match role {
            Role::Board | Role::BoardOrId | Role::Positions => !is_container(value),
            _ => !matches!(*value, "null" | "None"),
        });
        // A longer value is a list of boards, which a wrapper reads by itself.
        if role.is_some() || value.len() <= LONGEST_FIELD || !options.keep.is_empty() {
            record.add((key, role), &unquoted(value), Some(value), options);
        }
    }
    record
}
