//! Many boards at once. They run on threads of their own, since a board may wait for a build, and
//! the solver's pool must stay free to do that build and to help with the last hard boards.

use crate::Solver;
use std::sync::atomic::{AtomicUsize, Ordering};

/// `work(0)`, `work(1)`, ... on the solver's number of threads: all the results in order, or the
/// error with the lowest number.
pub fn map<T: Send, E: Send>(
    solver: &Solver,
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let worker = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let numbers = numbers.take_while(|&number| number < end.load(Ordering::Relaxed));
        Vec::from_iter(numbers.map(|number| {
            let result = work(number);
            if result.is_err() {
                end.fetch_min(number, Ordering::Relaxed);
            }
            (number, result)
        }))
    };
    let mut results = std::thread::scope(|scope| {
        let others = 1..solver.crew.pool().current_num_threads().min(count);
        // A thread that cannot start only leaves more for the rest.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others = Vec::from_iter(others.filter_map(spawn));
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, result)| result).collect()
}
