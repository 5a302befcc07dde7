//! The one check of a claimed length against what is known about a board.

use super::schema::{Record, Status};

/// What one search, estimate or imported record says about a board.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Evidence {
    pub status: Status,
    pub length: Option<u32>,
    pub lower_bound: Option<u32>,
}

impl Evidence {
    /// Why the shortest solution cannot have `claimed` moves, if that follows. A solution that is
    /// longer, but not proved shortest, disproves nothing.
    pub fn against(self, claimed: u32) -> Option<String> {
        match (self.status, self.length, self.lower_bound) {
            (Status::Unsolvable, ..) => Some("there is no solution".to_owned()),
            (Status::Optimal, Some(length), _) if length != claimed => {
                Some(format!("the shortest solution has {length}"))
            }
            (_, Some(length), _) if length < claimed => Some(format!("a solution has {length}")),
            (.., Some(bound)) if bound > claimed => Some(format!("at least {bound} are needed")),
            _ => None,
        }
    }
}

impl Record {
    /// Why the length that the input claims is wrong, if the record shows that.
    pub fn objection(&self) -> Option<String> {
        let (expected, &Record { status, length, lower_bound, .. }) = (self.expected?, self);
        // With no search, the parity of the lower bound is most of what is known.
        let has_parity = || self.problem().is_some_and(|problem| problem.parity().is_some());
        let parity = lower_bound.filter(|bound| {
            status == Status::Solvable && (bound ^ expected) % 2 == 1 && has_parity()
        });
        let parity = parity.map(|bound| {
            format!("every solution's length is {}", ["even", "odd"][bound as usize % 2])
        });
        let truth =
            parity.or_else(|| Evidence { status, length, lower_bound }.against(expected))?;
        Some(format!("the input expected {}, but {truth}", self.show_length(expected)))
    }

    /// Puts any [objection](Record::objection) at the front of the message.
    pub fn note_objection(&mut self) {
        if let Some(objection) = self.objection() {
            let reason = self.message.take().map_or(String::new(), |reason| format!(": {reason}"));
            self.message = Some(objection + &reason);
        }
    }
}
