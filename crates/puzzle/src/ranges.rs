//! The name of a set of tiles or cells, written and read.

use std::collections::HashMap;

/// Rising numbers with their runs shortened: `1-3,7`. File names hold these, so it must not change.
pub fn ranges(numbers: &[usize], separator: &str) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(separator)
}

/// A set of tiles as a user writes it: `1-3,7`.
pub fn tile_list(tiles: impl IntoIterator<Item = u32>) -> String {
    let mut tiles = Vec::from_iter(tiles.into_iter().map(|tile| tile as usize));
    tiles.sort_unstable();
    ranges(&tiles, ",")
}

/// The sets of tiles of a text such as `1-3,7/4-6`, which must not overlap. `noun` is what a set is called, and `check`
/// refuses the tiles that are out of range.
pub fn parse_tile_sets(
    text: &str,
    noun: &str,
    check: impl Fn(u32) -> Result<(), String>,
) -> Result<Vec<Vec<u32>>, String> {
    let tile = |text: &str| match text.parse() {
        Ok(tile) => check(tile).map(|()| tile),
        Err(_) if text.is_empty() => Err("a tile's number is missing".to_owned()),
        Err(_) => {
            Err(format!("{:?} is not a tile's number", String::from_iter(text.chars().take(40))))
        }
    };
    let (mut sets, mut set_of) = (Vec::new(), HashMap::new());
    for (number, items) in (1..).zip(text.split('/')) {
        let mut set = Vec::new();
        for item in items.split(',') {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let (first, last) = (tile(first)?, tile(last)?);
            if first > last {
                return Err(format!("the range {first}-{last} runs backwards"));
            }
            for tile in first..=last {
                match set_of.insert(tile, number) {
                    None => set.push(tile),
                    Some(earlier) if earlier == number => {
                        return Err(format!("tile {tile} is twice in {noun} {number}"));
                    }
                    Some(earlier) => {
                        return Err(format!(
                            "tile {tile} is in {noun} {earlier} and {noun} {number}, which must not overlap"
                        ));
                    }
                }
            }
        }
        sets.push(set);
    }
    Ok(sets)
}
