//! The name of a set of tiles or cells.

/// Rising numbers with their runs shortened: `1-3,7`. File names hold these, so it must not change.
pub fn ranges(numbers: &[usize], separator: &str) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(separator)
}
