//! The limits of the machine: independent random reads, which bound the search, and streaming,
//! which bounds the build. Both use the kind of memory that tables get.

use criterion::{Criterion, Throughput};
use rayon::prelude::*;
use std::hint::black_box;
use tilepdb_platform::pages::Pages;

const BYTES: usize = 200_000_000;
const READS: u64 = 1 << 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut memory = Pages::zeroed(BYTES)?;
    memory.fill(1);
    let mut group = criterion.benchmark_group("machine");
    let mut state = 1u64;
    let mut anywhere = || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (((state >> 32) * BYTES as u64) >> 32) as usize
    };
    group.throughput(Throughput::Elements(READS)).bench_function("random reads", |bencher| {
        let memory = black_box(&memory[..]);
        bencher.iter(|| (0..READS).map(|_| u64::from(memory[anywhere()])).sum::<u64>());
    });
    group.throughput(Throughput::BytesDecimal(BYTES as u64));
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let merge =
            |(into, from): (&mut [u8], &[u8])| into.iter_mut().zip(from).for_each(|(a, b)| *a |= b);
        group.bench_function(
            format!("merge one half into the other/{threads} threads"),
            |bencher| {
                let (into, from) = memory.split_at_mut(BYTES / 2);
                let mut pass =
                    || into.par_chunks_mut(1 << 20).zip(from.par_chunks(1 << 20)).for_each(merge);
                bencher.iter(|| pool.install(&mut pass));
            },
        );
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
