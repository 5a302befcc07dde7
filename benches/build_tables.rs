//! Building tables in memory, on one thread and on two.

use criterion::{Criterion, SamplingMode};
use tilepdb_builder::{BuildControl, build_table};
use tilepdb_table::grid::mask_of;
use tilepdb_table::{Kind, TableKey};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("build");
    group.sampling_mode(SamplingMode::Flat);
    for (name, size, pattern, kind) in [
        ("4x4 7 tiles", "4x4", mask_of(1..=7), Kind::ZeroAware),
        ("4x4 7 tiles classic", "4x4", mask_of(1..=7), Kind::Classic),
        ("4x4 8 tiles", "4x4", mask_of(8..=15), Kind::ZeroAware),
        ("5x5 6 tiles", "5x5", mask_of([1, 5, 6, 10, 11, 12]), Kind::ZeroAware),
    ] {
        let (key, _) = TableKey::new(size.parse()?, 0, pattern, kind).ok_or("no such table")?;
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            group.bench_function(format!("{name}/{threads} threads"), |bencher| {
                bencher.iter(|| {
                    pool.install(|| build_table(&key, BuildControl::default()).expect(name))
                });
            });
        }
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
