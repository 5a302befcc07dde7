//! A partial goal as the user states it, in tile numbers, and its [`GoalTest`] under a goal board.

use crate::{Board, BoardError, GoalTest, MAX_SIDE, parse_tile_sets, tile_list};
use std::fmt;
use std::sync::Arc;

/// What a goal leaves open: which tiles must reach their homes, and which of them look alike. By default it leaves
/// nothing open. It prints as `only 1-4, alike 1,4/2,3`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PartialGoal {
    only: Option<Arc<str>>,
    alike: Option<Arc<str>>,
}

/// The tiles that must reach their homes.
enum Only {
    Row,
    Fringe,
    Tiles(Vec<u32>),
}

/// Sets of tiles in the form `1-4,7/5`, from that form with spaces, or from nested lists, in which each inner list is a set.
fn plain(text: &str) -> String {
    let text = text.trim_end_matches([']', ',', ' ', '\n', '\r']).replace(']', "/");
    let text = text.replace(['[', '"'], "").replace(['–', '−'], "-");
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|it| !it.is_empty());
    let words = Vec::from_iter(words).join(",") + ",";
    let mended = [(",/", "/"), ("/,", "/"), (",-", "-"), ("-,", "-"), (".0,", ","), (".0/", "/")]
        .iter()
        .fold(words, |text, it| text.replace(it.0, it.1));
    mended.trim_end_matches(',').to_owned()
}

fn sets(text: &str, noun: &str) -> Result<Vec<Vec<u32>>, String> {
    let exists = |tile| {
        (tile < (MAX_SIDE * MAX_SIDE) as u32)
            .then_some(())
            .ok_or_else(|| format!("no board has a tile {tile}"))
    };
    parse_tile_sets(&plain(text), noun, exists)
}

fn parse_only(text: &str) -> Result<Only, BoardError> {
    let parsed = match &text.to_ascii_lowercase()[..] {
        "row" => Ok(Only::Row),
        "fringe" => Ok(Only::Fringe),
        _ if text.contains('/') => Err("it is one list, with no slash".to_owned()),
        _ => sets(text, "list").map(|sets| Only::Tiles(sets.concat())),
    };
    parsed.map_err(|why| {
        fault("only", text, why + "; write row, fringe, all, or tiles such as 1-4,7")
    })
}

fn parse_alike(text: &str) -> Result<Vec<Vec<u32>>, BoardError> {
    let classes = sets(text, "class").and_then(|classes| match classes.concat().contains(&0) {
        true => Err("0 is the blank, which looks like no tile".to_owned()),
        false => Ok(classes),
    });
    classes.map_err(|why| fault("alike", text, why + "; write classes such as 1-4/5-8"))
}

fn fault(setting: &str, text: &str, cause: String) -> BoardError {
    let text = String::from_iter(text.chars().take(40));
    BoardError::PartialGoal(format!("{setting} {text:?}: {cause}"))
}

impl PartialGoal {
    /// Both texts are in the goal's tile numbers.
    ///
    /// `only` lists the tiles that must reach their homes, as `1-4,7` does. The blank may then end anywhere, unless 0 is
    /// listed. `row` stands for the row that is farthest from the blank's home, `fringe` for that row and the farthest column,
    /// and `all` for the whole board. `alike` lists classes, as `1-4/5-8` does, whose tiles may end on each other's cells.
    pub fn new(only: Option<&str>, alike: Option<&str>) -> Result<PartialGoal, BoardError> {
        let only = only.map(str::trim).filter(|text| !text.eq_ignore_ascii_case("all"));
        let alike = alike.map(str::trim);
        only.map(parse_only).transpose()?;
        alike.map(parse_alike).transpose()?;
        let kept = |text: &str| if text.contains('[') { plain(text).into() } else { text.into() };
        Ok(PartialGoal { only: only.map(kept), alike: alike.map(kept) })
    }

    /// The tiles that must reach their homes, as they were given.
    pub fn only(&self) -> Option<&str> {
        self.only.as_deref()
    }

    /// The classes of tiles that look alike, as they were given.
    pub fn alike(&self) -> Option<&str> {
        self.alike.as_deref()
    }

    /// Whether it has neither of them.
    pub fn is_whole(&self) -> bool {
        self.only.is_none() && self.alike.is_none()
    }
}

impl fmt::Display for PartialGoal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.only(), self.alike()) {
            (None, None) => f.write_str("the whole board"),
            (Some(only), None) => write!(f, "only {only}"),
            (None, Some(alike)) => write!(f, "alike {alike}"),
            (Some(only), Some(alike)) => write!(f, "only {only}, alike {alike}"),
        }
    }
}

/// The tiles of the row that is farthest from the blank's home, and if asked for those of the farthest column. Of two
/// lines that are equally far it is the first.
fn farthest_tiles(goal: &Board, with_column: bool) -> Vec<u32> {
    let (rows, columns) = (goal.size().rows(), goal.size().columns());
    let far_end = |place: usize, count: usize| if 2 * place + 1 >= count { 0 } else { count - 1 };
    let (row, column) =
        (far_end(goal.blank() / columns, rows), far_end(goal.blank() % columns, columns));
    let is_far = |cell: &usize| cell / columns == row || with_column && cell % columns == column;
    (0..rows * columns)
        .filter(is_far)
        .map(|cell| goal.tiles()[cell])
        .filter(|&tile| tile != 0)
        .collect()
}

impl GoalTest {
    /// The test of a partial goal. It fails if that does not suit the goal board.
    pub fn new(partial: &PartialGoal, goal: &Board) -> Result<GoalTest, BoardError> {
        if partial.is_whole() {
            return Ok(GoalTest::default());
        }
        let (size, free) = (goal.size(), goal.size().cells() as u32);
        let check =
            |setting, text, tiles: &[u32]| match tiles.iter().max().filter(|&&tile| tile >= free) {
                Some(tile) => {
                    Err(fault(setting, text, format!("a {size} board has no tile {tile}")))
                }
                None => Ok(()),
            };
        // By tile. The tiles that may end anywhere have a label that no tile has as its number.
        let mut labels = Vec::from_iter(0..free);
        if let Some(text) = partial.only() {
            let tiles = match parse_only(text)? {
                Only::Row => farthest_tiles(goal, false),
                Only::Fringe => farthest_tiles(goal, true),
                Only::Tiles(tiles) => tiles,
            };
            check("only", text, &tiles)?;
            labels.fill(free);
            tiles.into_iter().for_each(|tile| labels[tile as usize] = tile);
        }
        if let Some(text) = partial.alike() {
            for class in parse_alike(text)? {
                check("alike", text, &class)?;
                match class.iter().partition::<Vec<u32>, _>(|&&tile| labels[tile as usize] == free)
                {
                    (left_out, _) if left_out.is_empty() => {
                        class.iter().for_each(|&tile| labels[tile as usize] = class[0])
                    }
                    (_, listed) if listed.is_empty() => {}
                    (left_out, listed) => {
                        let cause = format!(
                            "tile {} looks like tile {}, so only must list both or neither",
                            left_out[0], listed[0]
                        );
                        return Err(fault("alike", text, cause));
                    }
                }
            }
        }
        Ok(GoalTest::of_classes(&Vec::from_iter(
            goal.tiles().iter().map(|&tile| labels[tile as usize]),
        )))
    }

    /// A partial goal that has this test under a goal board.
    pub fn partial_goal(&self, goal: &Board) -> PartialGoal {
        let (free, alike): (Vec<_>, Vec<_>) =
            self.shared_classes().into_iter().partition(|cells| cells.contains(&goal.blank()));
        let is_listed = |cell: &usize| self.class(*cell) != self.class(goal.blank());
        let listed = (0..goal.size().cells()).filter(is_listed).map(|cell| goal.tiles()[cell]);
        let classes =
            alike.iter().map(|cells| tile_list(cells.iter().map(|&cell| goal.tiles()[cell])));
        PartialGoal {
            only: (!free.is_empty()).then(|| tile_list(listed).into()),
            alike: (!alike.is_empty()).then(|| Vec::from_iter(classes).join("/").into()),
        }
    }
}
