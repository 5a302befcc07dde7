//! The choice of a kernel for each candidate of a heuristic.

use super::as_pruned::AsPruned;
use super::kept_tree::KeptTree;
use super::sample::{Sample, Sampling, sample};
use super::together;
use super::tree::{SharedKernel, Tree};
use crate::error::refuse;
use crate::heuristic::{Estimator, Term};
use crate::kernel::compressed::CompressedKernel;
use crate::kernel::general::General;
use crate::kernel::heavy::HeavyKernel;
use crate::kernel::tables::{IndexTables, LookupTables, Moves, SixTileKernel, VectorKernel, Views};
use crate::kernel::{Kernel, Transitions};
use crate::meter::Meter;
use crate::suboptimal::{Beam, Request};
use crate::{Result, SearchError, Solution, Stop};
use std::sync::{Arc, OnceLock};
use tilepdb_platform::simd::{Simd, SimdTask, dispatch};
use tilepdb_puzzle::{Move, Problem};
use tilepdb_table::Automaton;

/// One heuristic and its kernel, ready for any board with their size and goal cell of the blank.
pub trait Candidate: Beam {
    /// The tree that holds just the start board, and that board's value.
    fn begin(self: Arc<Self>, problem: &Problem, order: FrontierOrder) -> Begun;

    /// A sample of one iteration, from the start board down.
    fn sample(self: Arc<Self>, problem: &Problem, sampling: Sampling) -> Result<Sample>;

    /// See [`Kernel::is_residual`].
    fn is_residual(&self) -> bool;

    /// See [`together::search`]. The list is empty if the kernel would gain nothing.
    fn together(self: Arc<Self>, jobs: &[Job]) -> Result<Vec<Option<Solution>>>;
}

pub use together::Job;

type Begun = Result<(Box<dyn KeptTree>, u32)>;

/// The order of the open moves of one depth, when they go back on the stack.
#[derive(Clone, Copy)]
pub enum FrontierOrder {
    /// See [`Tree::requeue`]. It is the same under every kernel.
    ByNode,
    /// Only the checkpoints of release 1 need it.
    AsPruned,
}

impl<K: Kernel> Candidate for SharedKernel<K> {
    fn sample(self: Arc<Self>, problem: &Problem, sampling: Sampling) -> Result<Sample> {
        let mut tree = Tree::new(self);
        tree.add_root(problem)?;
        sample(&tree, sampling)
    }

    fn is_residual(&self) -> bool {
        self.kernel.is_residual()
    }

    fn together(self: Arc<Self>, jobs: &[Job]) -> Result<Vec<Option<Solution>>> {
        if K::JOINS_BATCHES { together::search(&self, jobs) } else { Ok(Vec::new()) }
    }

    fn begin(self: Arc<Self>, problem: &Problem, order: FrontierOrder) -> Begun {
        let mut tree = Tree::new(self);
        let h = tree.add_root(problem)?;
        Ok(match order {
            FrontierOrder::ByNode => (Box::new(tree), h),
            FrontierOrder::AsPruned => (Box::new(AsPruned { tree, pruned: Vec::new() }), h),
        })
    }
}

impl<K: Kernel> Beam for SharedKernel<K> {
    fn bytes_per_board(&self, levels: u32) -> u64 {
        self.kernel.bytes_per_board(levels)
    }

    fn beam(
        &self,
        problem: &Problem,
        request: Request,
        meter: &mut Meter,
    ) -> Result<(Vec<Move>, Option<Stop>)> {
        self.kernel.beam(problem, request, meter)
    }
}

pub fn shared(kernel: impl Kernel) -> Arc<dyn Candidate> {
    Arc::new(SharedKernel::new(kernel))
}

/// The candidates of one heuristic, each with its kernel.
pub struct Candidates {
    pub estimator: Arc<Estimator>,
    pub automaton: Arc<Automaton>,
    forward: Group,
    /// By the cell of the board's blank, which is its goal cell in the reversed problem.
    backward: Vec<Group>,
    /// `None` unless a table kernel is used.
    index_tables: Option<Arc<IndexTables>>,
    /// The lists of the six-tile kernel, if that takes every candidate. A long search fills them.
    moves: Option<OnceLock<Result<Arc<Moves>>>>,
}

/// The candidates for one goal cell of the blank. Their kernels are made when a board needs them.
#[derive(Default)]
struct Group {
    views: Vec<Views>,
    ordinary: OnceLock<Vec<Arc<dyn Candidate>>>,
    six_tiles: OnceLock<Vec<Arc<dyn Candidate>>>,
}

impl Candidates {
    /// With a tuned kernel where one applies, and otherwise with the general one.
    pub fn new(estimator: &Arc<Estimator>, automaton: &Arc<Automaton>) -> Result<Candidates> {
        let general = || shared(General::new(estimator.clone(), Transitions::new(automaton)));
        // The tuned kernels know the goal by its value of 0, which is right only if one board is the goal.
        if !estimator.geometry.goal_test.is_one_board() {
            return Ok(Candidates::only(general(), estimator, automaton));
        }
        let other = || {
            // The numbers are the most views and patterns that a node has room for.
            let tuned = CompressedKernel::new(estimator)
                .map(shared)
                .or_else(|| HeavyKernel::<2, 6>::new(estimator, automaton).map(shared))
                .or_else(|| HeavyKernel::<4, 16>::new(estimator, automaton).map(shared));
            Candidates::only(tuned.unwrap_or_else(general), estimator, automaton)
        };
        Ok(Candidates::of_tables(estimator, automaton)?.unwrap_or_else(other))
    }

    pub fn only(
        candidate: Arc<dyn Candidate>,
        estimator: &Arc<Estimator>,
        automaton: &Arc<Automaton>,
    ) -> Candidates {
        let forward = Group { ordinary: vec![candidate].into(), ..Group::default() };
        let (estimator, automaton) = (estimator.clone(), automaton.clone());
        Candidates {
            estimator,
            automaton,
            forward,
            backward: Vec::new(),
            index_tables: None,
            moves: None,
        }
    }

    fn of_tables(
        estimator: &Arc<Estimator>,
        automaton: &Arc<Automaton>,
    ) -> Result<Option<Candidates>> {
        let plan = &estimator.plan;
        if Views::kind_of(plan.terms()).is_none() {
            return Ok(None);
        }
        let group = |candidates: &[Vec<Term>], blank_home| -> Result<Group> {
            let views = candidates.iter().map(|terms| Views::new(estimator, blank_home, terms));
            Ok(Group { views: views.collect::<Result<_>>()?, ..Group::default() })
        };
        let mut forward = group(plan.forward(), plan.blank_home())?;
        let backward = plan.backward().iter().enumerate().map(|(blank, terms)| group(terms, blank));
        let backward = backward.collect::<Result<Vec<_>>>()?;
        let all = || forward.views.iter().chain(backward.iter().flat_map(|it| &it.views));
        let moves = all().all(Views::have_six_tiles).then(OnceLock::new);
        Ok(IndexTables::new(all(), automaton).map(Arc::new).and_then(|index_tables| {
            let kernels = forward.views.iter().map(|views| fastest(views, &index_tables));
            forward.ordinary = kernels.collect::<Option<Vec<_>>>()?.into();
            let (estimator, automaton) = (estimator.clone(), automaton.clone());
            Some(Candidates {
                estimator,
                automaton,
                forward,
                backward,
                index_tables: Some(index_tables),
                moves,
            })
        }))
    }

    /// Its candidate, if it has the same one for every board.
    pub fn only_one(&self) -> Option<&Arc<dyn Candidate>> {
        let [only] = &self.forward.ordinary.get()?[..] else { return None };
        self.backward.is_empty().then_some(only)
    }

    /// Those for a board whose blank is on this cell, each with whether it searches backward.
    pub fn for_blank(&self, blank: usize) -> impl Iterator<Item = (&Arc<dyn Candidate>, bool)> {
        self.listed(blank, |group| {
            let make = |views| fastest(views, self.index_tables.as_ref()?);
            group.ordinary.get_or_init(|| group.views.iter().filter_map(make).collect())
        })
    }

    /// The same candidates under the fastest kernels that are ready. They search the same trees, but a beam
    /// would break its ties differently.
    pub fn for_proof(&self, blank: usize) -> Vec<(&Arc<dyn Candidate>, bool)> {
        if self.moves.as_ref().and_then(OnceLock::get).is_none_or(Result::is_err) {
            return self.for_blank(blank).collect();
        }
        Vec::from_iter(self.listed(blank, |group| {
            group
                .six_tiles
                .get_or_init(|| group.views.iter().flat_map(|it| self.six_tiles(it)).collect())
        }))
    }

    fn listed<'a>(
        &'a self,
        blank: usize,
        kernels: impl Fn(&'a Group) -> &'a Vec<Arc<dyn Candidate>>,
    ) -> impl Iterator<Item = (&'a Arc<dyn Candidate>, bool)> {
        let groups = [(Some(&self.forward), false), (self.backward.get(blank), true)];
        groups.into_iter().flat_map(move |(group, reversed)| {
            group.map(&kernels).into_iter().flatten().map(move |it| (it, reversed))
        })
    }

    /// Whether [`Candidates::speed_up`] would give [`Candidates::for_proof`] faster kernels.
    pub fn can_speed_up(&self) -> bool {
        self.moves.as_ref().is_some_and(|moves| moves.get().is_none())
    }

    /// Fills the lists of the six-tile kernel, which takes as long as a few million nodes do.
    pub fn speed_up(&self) -> Result<&Arc<Moves>> {
        let Some(moves) = &self.moves else { return refuse("no kernel holds the views") };
        let index = self.forward.views[0].patterns[0][0].table().index();
        let fill = || Moves::new(index).map(Arc::new).map_err(|_| SearchError::Memory);
        moves.get_or_init(fill).as_ref().map_err(Clone::clone)
    }

    /// A candidate under the six-tile kernel, which must take both these views and the heuristic's own.
    pub fn six_tiles(&self, views: &Views) -> Result<Arc<dyn Candidate>> {
        struct Make<'a>(&'a Views, Arc<Moves>, Arc<IndexTables>);
        impl SimdTask for Make<'_> {
            type Output = Arc<dyn Candidate>;

            fn run<S: Simd>(self, simd: S) -> Self::Output {
                shared(SixTileKernel::new(simd, self.0, self.1, self.2))
            }
        }
        let moves = self.speed_up()?.clone();
        let index_tables = self.index_tables.clone().expect("a heuristic with views has them");
        Ok(dispatch(Make(views, moves, index_tables)))
    }
}

/// The fastest table kernel that holds these views, if any does.
fn fastest(views: &Views, index_tables: &Arc<IndexTables>) -> Option<Arc<dyn Candidate>> {
    struct Vectorised(LookupTables<16, 2, 4>);
    impl SimdTask for Vectorised {
        type Output = Option<Arc<dyn Candidate>>;

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            S::SPEEDS_UP_SEARCH.then(|| VectorKernel::new(simd, self.0).map(shared))?
        }
    }
    // The numbers are the most cells, views and patterns that a node has room for.
    let vector =
        LookupTables::new(views, index_tables).and_then(|tables| dispatch(Vectorised(tables)));
    vector
        .or_else(|| LookupTables::<16, 1, 4>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<16, 2, 4>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<16, 2, 6>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<32, 1, 9>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<25, 2, 8>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<32, 2, 17>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<32, 4, 17>::new(views, index_tables).map(shared))
        .or_else(|| LookupTables::<32, 16, 64>::new(views, index_tables).map(shared))
}
