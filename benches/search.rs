//! Solving seeded boards on one thread. The tables are kept under `target/`.

use criterion::{Criterion, SamplingMode, Throughput};
use std::path::Path;
use tilepdb::{Goal, Solver};
use tilepdb_puzzle::random::Rng;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("search");
    group.sampling_mode(SamplingMode::Flat);
    let tables = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
    for (size, heuristic, count, walk) in [
        ("3x3", "auto", 10_000, None),
        ("4x4", "auto", 1000, None),
        ("4x4", "6-6-3:classic", 20, None),
        ("4x4", "linear-conflict", 20, Some(50)),
        ("5x5", "auto", 20, Some(100)),
    ] {
        let goal = Goal::Last.board(size.parse()?)?;
        let board = |number| match walk {
            Some(moves) => Rng::new(1, number).walk(&goal, moves),
            None => Some(Rng::new(1, number).uniform(&goal)),
        };
        let boards = Vec::from_iter((0..count).filter_map(board));
        let solver = Solver::builder().tables(&tables).heuristic(heuristic).threads(1).open()?;
        group.throughput(Throughput::Elements(count));
        group.bench_function(format!("{size} {heuristic}"), |bencher| {
            solver.solve(&boards[0]).expect("its tables open");
            bencher.iter(|| solver.solve_batch(&boards).expect(heuristic));
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
