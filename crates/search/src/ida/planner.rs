//! The split of each iteration. When a board's forecast is long enough, it gets a faster kernel, and under
//! an adaptive heuristic its partitions are chosen anew.
//!
//! Invariant: the split of an iteration depends only on the board and the bound. So every share of a
//! bound, and every resumed search, makes the same choice.

use super::Ida;
use super::candidate::{Candidate, FrontierOrder};
use super::choice::Chooser;
use super::parallel::Split;
use super::portfolio::{Portfolio, Started};
use super::sample::{ROUGH_WIDTH, Sampling};
use crate::error::Halt;
use crate::heuristic::{Estimator, Plan, TableSet, Term};
use crate::{Control, Result, Stop};
use std::sync::Arc;
use tilepdb_puzzle::Problem;

/// The forecast of an iteration that repays the lists of the faster kernel.
const SPEED_UP: f64 = 4e6;
/// No iteration is so many times as long as the one before it.
const MOST_GROWTH: f64 = 20.0;
/// How much longer a plain depth-first search takes, since it is not batched and meets duplicate paths.
const PLAIN_FACTOR: f64 = 4.0;
/// The forecast of an iteration at which each choice is made, and the paths that it draws for a view.
/// The last iteration often ends early, so a choice comes only where it costs a small part of the forecast.
const CHOICES: [(f64, usize); 2] = [(1.5e8, 500), (2e9, 2000)];

pub struct Planner<'a> {
    ida: &'a Ida,
    problem: &'a Problem,
    name: &'a str,
    control: &'a Control<'a>,
    /// Whether the split is the first phase's, and a faster kernel could search it.
    pub may_speed_up: bool,
    /// The choices that are still to be made.
    choices: &'static [(f64, usize)],
    /// The lowest bound that has not been looked at for a choice.
    unexamined: u32,
}

impl<'a> Planner<'a> {
    pub fn new(
        ida: &'a Ida,
        problem: &'a Problem,
        name: &'a str,
        control: &'a Control<'a>,
    ) -> Self {
        let choices = if ida.estimator.plan.pool().is_some() { &CHOICES[..] } else { &[] };
        let may_speed_up = ida.candidates.can_speed_up();
        Planner { ida, problem, name, control, may_speed_up, choices, unexamined: 0 }
    }

    /// The first phase.
    pub fn start(&mut self) -> Result<Started> {
        self.ida.estimator.geometry.check(self.problem)?;
        let candidates = self.ida.candidates.for_proof(self.problem.blank());
        let started = self.first_phase(candidates, self.name, self.control)?;
        // The two iterations after the first phase are too short for a choice.
        self.unexamined = started.outcome.lower_bound + 4;
        Ok(started)
    }

    fn first_phase(
        &self,
        candidates: Vec<(&Arc<dyn Candidate>, bool)>,
        name: &str,
        control: &Control,
    ) -> Result<Started> {
        let Ida { estimator, automaton, .. } = self.ida;
        let order = FrontierOrder::ByNode;
        Portfolio::run(
            candidates,
            (self.problem, order),
            (name, automaton),
            estimator.meter(control),
        )
    }

    /// The control of a first phase that is run again. It keeps only what shapes the tree.
    fn without_limits(&self) -> Control<'static> {
        Control { neighbour: self.control.neighbour, ..Control::default() }
    }

    /// A new split for the iteration of `bound`, if one falls due by then.
    pub fn replan(&mut self, split: &Split, bound: u32) -> Result<Option<Split<'static>>, Halt> {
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
            // The first phase is made again, and gives the same split.
            self.ida.candidates.speed_up()?;
            let candidates = self.ida.candidates.for_proof(self.problem.blank());
            new = self.first_phase(candidates, self.name, &self.without_limits())?.split;
        }
        self.may_speed_up &= new.is_none();
        Ok(new)
    }

    /// Partitions for a plain depth-first search of `bound`, from the board to the goal, if that is long.
    pub fn estimator_for(&self, bound: u32) -> Result<Option<Estimator>, Halt> {
        let mut own = self.ida.candidates.for_blank(self.problem.blank());
        let Some((own, _)) = own.next().filter(|_| !self.choices.is_empty()) else {
            return Ok(None);
        };
        let forecast = own
            .clone()
            .sample(self.problem, Sampling { bound, width: ROUGH_WIDTH, paths: 0, seed: 0 })?
            .generated;
        let chooser = if PLAIN_FACTOR * forecast >= CHOICES[0].0 { self.chooser()? } else { None };
        let Some(chooser) = chooser else { return Ok(None) };
        let Some(choice) = chooser.choose(bound, &[false], CHOICES[0].1)? else { return Ok(None) };
        let terms = choice.views.into_iter().map(|view| Term::zero_aware(view, false)).collect();
        let plan = Plan::of_terms(self.problem.size(), self.problem.blank_home(), terms);
        Ok(Some(Estimator::new(&plan, chooser.tables)?))
    }

    /// `None` if the tables cannot be had.
    fn chooser(&self) -> Result<Option<Chooser<'_>>, Halt> {
        let Some((pool, source)) = self.ida.estimator.plan.pool().zip(self.control.pool) else {
            return Ok(None);
        };
        self.control.check()?;
        let tables =
            source.open().ok_or_else(|| self.control.check().err().unwrap_or(Stop::Cancelled))?;
        let (tables, candidates) = (TableSet::from_iter(tables), &self.ida.candidates);
        let Planner { problem, control, .. } = *self;
        Ok((!tables.is_empty()).then_some(Chooser { candidates, pool, tables, problem, control }))
    }

    fn choose(&self, paths: usize) -> Result<Option<Split<'static>>, Halt> {
        let Some(chooser) = self.chooser()? else { return Ok(None) };
        // Most of the work is still to come, so the choice is made for a later iteration.
        let Some(choice) = chooser.choose(self.unexamined + 2, &[false, true], paths)? else {
            return Ok(None);
        };
        let (way, views) = (if choice.reversed { "backward" } else { "forward" }, choice.name());
        let name = format!("{} {way} with {views}", self.name);
        let only = vec![(&choice.candidate, choice.reversed)];
        let mut split = self.first_phase(only, &name, &self.without_limits())?.split;
        split.iter_mut().for_each(|split| split.chosen = Some(choice.for_beams.clone()));
        Ok(split)
    }
}
