//! What the tries of one board have found together.
//!
//! Invariant: the result has the shortest solution and the highest lower bound of both records.

use super::schema::{Record, Status};

impl Record {
    /// Whether no later try could add to it. A share has done its part once it has any solution.
    pub fn is_final(&self) -> bool {
        match self.status {
            Status::Optimal | Status::Unsolvable => true,
            Status::Solved => self.bound.is_some(),
            _ => self.exhausted,
        }
    }

    /// Whether its length is proved, and the limit fell while the other shortest solutions were being listed.
    pub(super) fn met_limit_after_proof(&self) -> bool {
        self.status == Status::Limit && self.length.is_some() && self.lower_bound == self.length
    }

    /// Takes the shortest solution that any of these records held at a limit, unless it has one as short.
    pub(super) fn take_upper_bound<'a>(&mut self, tries: impl IntoIterator<Item = &'a Record>) {
        let held = tries.into_iter().filter(|it| it.upper_bound_moves.is_some());
        let is_shorter = |it: &&Record| self.length.is_none_or(|own| it.upper_bound < Some(own));
        let best = held.min_by_key(|it| it.upper_bound).filter(is_shorter);
        if self.upper_bound_moves.is_some() || best.is_some() {
            self.upper_bound = best.and_then(|it| it.upper_bound);
            self.upper_bound_moves = best.and_then(|it| it.upper_bound_moves.clone());
            self.notation = self.notation.or(best.and_then(|it| it.notation));
        }
    }

    /// The record of a board after this try and an `earlier` one. The search and its counts are those of
    /// the try that found the solution, since a search's name says how good that is.
    pub fn after(self, earlier: Record) -> Record {
        let stopped =
            [&self, &earlier].map(|it| it.upper_bound_moves.is_some().then(|| it.clone()));
        let mut record = self.with_best_of(earlier);
        record.take_upper_bound(stopped.iter().flatten());
        record
    }

    fn with_best_of(self, earlier: Record) -> Record {
        if earlier.status == Status::Invalid {
            return self;
        }
        if self.status == Status::Invalid || earlier.is_final() && self.status != Status::Optimal {
            return earlier;
        }
        let (mut reasons, highest) = (Vec::new(), self.lower_bound.max(earlier.lower_bound));
        reasons.extend(self.message.clone().filter(|_| self.objection().is_none()));
        let is_shorter = |length| self.length.is_none_or(|own| length < own);
        let mut record = if earlier.length.is_some_and(is_shorter) {
            reasons.push("the solution is from an earlier try".to_owned());
            let Record { file, line, expected, kept, .. } = self;
            Record { file, line, expected, kept, ..earlier }
        } else if let Some(bound) =
            highest.filter(|_| highest > self.lower_bound && self.lower_bound.is_some())
        {
            reasons
                .push(format!("an earlier try proved that {} are needed", self.show_length(bound)));
            self
        } else {
            return self;
        };
        // The solution has been replayed, so it counts for more than a bound that it contradicts.
        if record.length.is_none_or(|length| highest <= Some(length)) {
            record.lower_bound = highest;
        } else {
            reasons = vec!["the lower bound of another try was wrong".to_owned()];
        }
        if record.status == Status::Solved && record.length == record.lower_bound {
            record.status = Status::Optimal;
        }
        record.message = Some(reasons.join("; "));
        record.note_objection();
        record
    }
}
