//! The members of a JSON object as the named fields of a board.

use super::named::NamedFields;
use super::names::{Role, role};
use crate::instances::scan::chunks::{Chunk, Chunks};
use crate::json::{Member, unquoted};

/// Whether a value is a record or a list of boards, and so cannot be one field.
fn is_container(value: &str) -> bool {
    let inner = value.trim_start_matches(|c: char| c.is_whitespace() || "[(".contains(c));
    if inner.starts_with('{') {
        return true;
    }
    let is_nested = value.bytes().filter(|byte| matches!(byte, b'[' | b'(')).count() > 2;
    let blanks = value.split(|c: char| !c.is_ascii_digit()).filter(|&number| number == "1");
    is_nested && blanks.count() > 1 && {
        let mut chunks = Chunks::new(value.as_bytes(), 1);
        matches!((chunks.next(false), chunks.next(false)), (Some(Chunk::Text(..)), Some(_)))
    }
}

pub(crate) fn record(members: &[Member]) -> NamedFields {
    let field = |member: &Member| {
        let role = role(&member.key)?;
        let is_board = matches!(role, Role::Board | Role::BoardOrId | Role::Positions);
        let is_absent = matches!(member.value, "null" | "None") && !is_board;
        let skipped = is_absent || (is_board && is_container(member.value));
        (!skipped).then(|| (role, unquoted(member.value).into_owned()))
    };
    NamedFields { fields: members.iter().filter_map(field).collect() }
}
