//! The members of a JSON object as the named fields of a board.

use super::named::NamedFields;
use super::names::{Role, role};
use crate::instances::board::field::goal_in;
use crate::instances::item::ReadOptions;
use crate::instances::scan::chunks::{Chunk, Chunks};
use crate::json::{self, Member, unquoted};
use crate::text::simplified;
use tilepdb_puzzle::Metric;

const LONGEST_FIELD: usize = 1 << 16;
/// The keys of an object that describes the one around it.
const METADATA: [&str; 5] = ["meta", "metadata", "config", "settings", "info"];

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
    // Such an object may hold anything, so only what reads as a goal or a metric is taken. The outer fields come first.
    let is_about =
        |it: &&Member| it.value.starts_with('{') && METADATA.contains(&&simplified(&it.key)[..]);
    for Member { key, value, .. } in
        members.iter().filter(is_about).flat_map(|it| json::members(it.value))
    {
        let text = unquoted(value);
        let role = role(&key).filter(|role| match role {
            Role::Goal => goal_in(&text, options.size, options.positions).is_ok(),
            Role::Metric => text.parse::<Metric>().is_ok(),
            _ => false,
        });
        record.fields.extend(role.map(|role| (role, text.into_owned())));
    }
    record
}
