//! The kernel and the tables of each iteration. When a board's forecast is long enough, it gets a faster kernel, and under
//! an adaptive heuristic its partitions are chosen anew.
//!
//! Invariant: the choice for an iteration depends only on the board and the bound. So every share of a
//! bound, and every resumed search, makes the same choice.

use super::{CHOICES, SPEED_UP};
use crate::error::Halt;
use crate::heuristic::{Estimator, Plan, Term};
use crate::ida::candidate::{Candidate, Candidates, FrontierOrder};
use crate::ida::choice::Chooser;
use crate::ida::parallel::Split;
use crate::ida::portfolio::Portfolio;
use crate::ida::sample::{ROUGH_WIDTH, Sampling};
use crate::meter::Meter;
use crate::{Control, Result, SearchError, Stop};
use std::sync::Arc;
use tilepdb_puzzle::Problem;

/// No iteration is so many times as long as the one before it.
const MOST_GROWTH: f64 = 20.0;
/// How much longer a plain depth-first search takes, since it is not batched and meets duplicate paths.
const PLAIN_FACTOR: f64 = 4.0;

pub struct TableChoice<'a> {
    pub candidates: &'a Candidates,
    pub problem: &'a Problem,
    pub control: &'a Control<'a>,
    /// An anytime search has an answer to give, so it keeps to its time limit even while tables are built.
    pub is_anytime: bool,
    /// Whether the split is that of the kept tree, and a faster kernel could search it.
    pub may_speed_up: bool,
    /// The choices that are still to be made.
    choices: &'static [(f64, usize)],
    /// The lowest bound that has not been looked at for a choice.
    unexamined: u32,
}

impl<'a> TableChoice<'a> {
    /// Make it before the kept tree, since another board may bring in the faster kernel meanwhile.
    pub fn new(
        candidates: &'a Candidates,
        problem: &'a Problem,
        control: &'a Control<'a>,
        is_anytime: bool,
    ) -> Self {
        let choices = if candidates.estimator.plan.pool().is_some() { &CHOICES[..] } else { &[] };
        let may_speed_up = candidates.can_speed_up();
        TableChoice {
            candidates,
            problem,
            control,
            is_anytime,
            may_speed_up,
            choices,
            unexamined: 0,
        }
    }

    /// The two iterations after the kept tree, which has proved `lower_bound`, are too short for a choice.
    pub fn start_after(&mut self, lower_bound: u32) {
        self.unexamined = lower_bound + 4;
    }

    /// A new split for the iteration of `bound`, if one falls due by then.
    pub fn new_split(&mut self, split: &Split, bound: u32) -> Result<Option<Split<'static>>, Halt> {
        let mut new = None::<Split>;
        while self.unexamined <= bound
            && let [(due, paths), later @ ..] = self.choices
        {
            let forecast = new.as_ref().unwrap_or(split).rough_forecast(self.unexamined)?;
            if forecast >= *due {
                (new, self.choices) = (self.choose(*paths)?.or(new), later);
            }
            self.unexamined += if MOST_GROWTH * forecast < *due { 4 } else { 2 };
        }
        if new.is_none() && self.may_speed_up && split.rough_forecast(bound)? >= SPEED_UP {
            // The faster kernel searches the same tree, so it gives the same split.
            self.candidates.speed_up()?;
            new = self.split_of(
                self.candidates.for_proof(self.problem.blank()),
                self.control.heuristic,
            )?;
        }
        self.may_speed_up &= new.is_none();
        Ok(new)
    }

    /// Searches the kept tree of some candidates, with no limit, and freezes it.
    fn split_of(
        &self,
        own: Vec<(&Arc<dyn Candidate>, bool)>,
        heuristic: &str,
    ) -> Result<Option<Split<'static>>> {
        let control = Control { heuristic, neighbour: self.control.neighbour, ..Control::new(&()) };
        let meter = Meter::new(&control, self.candidates.estimator.stride());
        let portfolio = Portfolio::new(own, self.problem, meter, FrontierOrder::ByNode)?;
        Ok(portfolio.run(&self.candidates.automaton)?.1)
    }

    /// Partitions for a plain depth-first search of `bound`, from the board to the goal, if that is long.
    pub fn for_plain_search(&self, bound: u32) -> Result<Option<Estimator>, Halt> {
        let mut own = self.candidates.for_blank(self.problem.blank());
        let Some((own, _)) = own.next().filter(|_| !self.choices.is_empty()) else {
            return Ok(None);
        };
        let sampling = Sampling { bound, width: ROUGH_WIDTH, paths: 0, seed: 0 };
        let forecast = own.clone().sample(self.problem, sampling)?.generated;
        let chooser = if PLAIN_FACTOR * forecast >= CHOICES[0].0 { self.chooser()? } else { None };
        let Some(chooser) = chooser else { return Ok(None) };
        let Some(choice) = chooser.choose(bound, &[false], CHOICES[0].1)? else { return Ok(None) };
        let terms = choice.views.into_iter().map(|view| Term::zero_aware(view, false)).collect();
        let plan = Plan::of_terms(self.problem.size(), self.problem.blank_home(), terms);
        Ok(Some(Estimator::new(&plan, chooser.tables)?))
    }

    /// `None` if the tables cannot be had.
    fn chooser(&self) -> Result<Option<Chooser<'_>>, Halt> {
        let TableChoice { candidates, problem, control, .. } = *self;
        let Some(pool) = candidates.estimator.plan.pool() else { return Ok(None) };
        control.check()?;
        let time_left = control.time_limit.map(|limit| limit.saturating_sub(control.elapsed()));
        let tables = match control.host.pool(pool, time_left.filter(|_| self.is_anytime)) {
            Err(SearchError::Cancelled) => Err(control.check().err().unwrap_or(Stop::Cancelled))?,
            tables => tables?,
        };
        Ok((!tables.is_empty()).then_some(Chooser { candidates, pool, tables, problem, control }))
    }

    fn choose(&self, paths: usize) -> Result<Option<Split<'static>>, Halt> {
        let Some(chooser) = self.chooser()? else { return Ok(None) };
        // Most of the work is still to come, so the choice is made for a later iteration.
        let Some(choice) = chooser.choose(self.unexamined + 2, &[false, true], paths)? else {
            return Ok(None);
        };
        let (way, views) = (if choice.reversed { "backward" } else { "forward" }, choice.name());
        let name = format!("{} {way} with {views}", self.control.heuristic);
        let mut split = self.split_of(vec![(&choice.candidate, choice.reversed)], &name)?;
        split.iter_mut().for_each(|split| split.chosen = Some(choice.for_beams.clone()));
        Ok(split)
    }
}
