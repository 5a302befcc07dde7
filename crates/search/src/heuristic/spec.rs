//! The grammar of a heuristic's name. Nothing here knows the board's size or goal.

use super::{NAMED, Pool, Storage};
use crate::error::refuse;
use crate::{Result, SearchError};
use std::fmt;
use std::str::FromStr;
use tilepdb_puzzle::{Board, Symmetry, parse_tile_sets};
use tilepdb_table::grid::mask_of;
use tilepdb_table::{Kind, MAX_CELLS};

const LONGEST: usize = 4096;
const MOST_TERMS: usize = 32;

/// A published partition of a square board, with the blank's goal on cell 0.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Published {
    pub name: &'static str,
    pub side: usize,
    pub patterns: &'static str,
}

impl Published {
    /// Its patterns, turned to bring the blank's corner to that of `goal`.
    pub fn turned(&self, goal: &Board) -> Result<Vec<u64>> {
        let (Published { name, side, patterns }, size) = (self, goal.size());
        if (size.rows(), size.columns()) != (*side, *side) {
            return refuse(format!("{name} is for {side}x{side} boards, not {size}; use auto"));
        }
        let Some(turn) = Symmetry::of(size).find(|turn| turn.cell(size, 0) == goal.blank()) else {
            return refuse(format!("{name} needs a goal with the blank in a corner; use auto"));
        };
        Ok(masks(patterns).map(|pattern| turn.mask(size, pattern)).collect())
    }
}

/// After Korf and Felner (2002), and Felner, Korf and Hanan (2004).
pub(super) const PUBLISHED: [Published; 4] = [
    Published { name: "7-8", side: 4, patterns: "1-7/8-15" },
    Published { name: "6-6-3", side: 4, patterns: "1,2,4,5,8,9/3,6,7,10,11,15/12-14" },
    Published { name: "5-5-5", side: 4, patterns: "1,2,4,5,8/3,6,7,10,11/9,12-15" },
    Published { name: "6-6-6-6", side: 5, patterns: PINWHEEL },
];

/// Four blocks of 2x3 round the centre of 5x5. The blank's block has the centre in its place.
pub(super) const PINWHEEL: &str = "1,5,6,10-12/2-4,7-9/13,14,18,19,23,24/15-17,20-22";

/// The patterns of a partition that is written as after `tiles=`, for the goal `first`.
pub(super) fn masks(partition: &str) -> impl Iterator<Item = u64> {
    let patterns = tiles(partition).expect("the partitions in the source are sound");
    patterns.into_iter().map(|tiles| mask_of(tiles.into_iter().map(|tile| tile as usize)))
}

/// Which partitions are tried from each end of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TwoWay {
    Small,
    Large,
    /// `Small`, until a board is hard enough to choose others for it.
    Adaptive(Pool),
}

impl TwoWay {
    const ALL: [TwoWay; 4] = [
        TwoWay::Small,
        TwoWay::Large,
        TwoWay::Adaptive(Pool::Small),
        TwoWay::Adaptive(Pool::Large),
    ];

    pub fn name(self) -> &'static str {
        match self {
            TwoWay::Small => "two-way",
            TwoWay::Large => "two-way-large",
            TwoWay::Adaptive(Pool::Small) => "adaptive",
            TwoWay::Adaptive(Pool::Large) => "adaptive-large",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Auto,
    /// The partitions of `auto`, searched only from the board to the goal. No string names it.
    OneWayAuto,
    TwoWay(TwoWay),
    Named(&'static str),
    Published(&'static Published),
    /// By tile number.
    Tiles(Vec<Vec<u32>>),
    /// Likewise, and how the table is stored.
    Classes(Vec<Vec<u32>>, Storage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Modifiers {
    pub kind: Kind,
    pub reflect: bool,
    pub dual: bool,
}

impl Modifiers {
    pub const NONE: Modifiers = Modifiers { kind: Kind::ZeroAware, reflect: true, dual: false };
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind.modifier())?;
        let all = [(!self.reflect, ":no-reflect"), (self.dual, ":dual")];
        all.iter().filter(|(set, _)| *set).try_for_each(|(_, name)| f.write_str(name))
    }
}

/// A parsed heuristic string: the largest of one or more terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    pub(super) terms: Vec<(Base, Modifiers)>,
}

impl Spec {
    /// What `auto` would be if it never searched from the goal to the board.
    pub fn one_way_auto() -> Spec {
        Spec { terms: vec![(Base::OneWayAuto, Modifiers::NONE)] }
    }

    /// Whether this is plain `auto`, which leaves every choice to the solver.
    pub fn is_auto(&self) -> bool {
        self.terms == [(Base::Auto, Modifiers::NONE)]
    }

    /// The side of the square board that it is made for, if a name says so.
    pub fn published_side(&self) -> Option<usize> {
        self.terms.iter().find_map(|(base, _)| match base {
            Base::Published(published) => Some(published.side),
            Base::TwoWay(_) => Some(5),
            _ => None,
        })
    }
}

impl FromStr for Spec {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Spec> {
        if text.len() > LONGEST {
            return refuse(format!("a heuristic's name has at most {LONGEST} characters"));
        }
        let lowered = text.trim().to_ascii_lowercase();
        let terms = words(&lowered).and_then(|words| words.iter().map(|word| term(word)).collect());
        terms.map(|terms| Spec { terms }).or_else(|e| refuse(format!("heuristic {text:?}: {e}")))
    }
}

/// The terms of `text`. Nested maxima are one maximum, so only the brackets' balance matters.
fn words(text: &str) -> Result<Vec<String>> {
    let (mut words, mut depth, mut rest) = (Vec::<String>::new(), 0usize, text);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' && depth > 0);
        if rest.is_empty() {
            break;
        }
        if depth == 0 && !words.is_empty() {
            return refuse(format!("unexpected {rest:?}; to combine heuristics write max(A B)"));
        }
        if let Some(inside) = rest.strip_prefix("max(") {
            (depth, rest) = (depth + 1, inside);
        } else if let Some(after) = rest.strip_prefix(')').filter(|_| depth > 0) {
            (depth, rest) = (depth - 1, after);
        } else {
            let (word, after) = rest.split_at(word_length(rest));
            words.push(word.to_owned());
            rest = after;
        }
    }
    match words.len() {
        _ if depth > 0 => refuse("a bracket is not closed"),
        0 => refuse("it names nothing"),
        count if count > MOST_TERMS => refuse(format!("max takes at most {MOST_TERMS} terms")),
        _ => Ok(words),
    }
}

/// A word ends at a space, a bracket or a comma, unless the comma is inside a list of tiles.
fn word_length(text: &str) -> usize {
    let lists_tiles = text.starts_with("tiles=") || text.starts_with("classes=");
    let mut ends = text.char_indices().skip(1).filter(|&(at, c)| match c {
        ',' => !(lists_tiles && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())),
        _ => c == ')' || c.is_whitespace(),
    });
    ends.next().map_or(text.len(), |(at, _)| at)
}

fn term(word: &str) -> Result<(Base, Modifiers)> {
    let mut parts = word.split(':');
    let mut base = base(parts.next().unwrap_or_default())?;
    let mut modifiers = Modifiers::NONE;
    for part in parts {
        if let Base::Named(name) = base {
            return refuse(format!("{name} has no tables, so it takes no modifier"));
        }
        match (part, &mut base) {
            ("no-reflect", _) => modifiers.reflect = false,
            ("compressed" | "two-bit", Base::Classes(_, storage)) => {
                let named =
                    if part == "compressed" { Storage::Compressed } else { Storage::TwoBit };
                if ![Storage::Plain, named].contains(&std::mem::replace(storage, named)) {
                    return refuse("a table is either compressed or two-bit");
                }
            }
            (_, Base::Classes(..)) => {
                return refuse(format!(
                    "classes take the modifiers no-reflect, compressed and two-bit, not {part:?}"
                ));
            }
            ("classic" | "residual", _) => {
                let kind = if part == "classic" { Kind::Classic } else { Kind::Residual };
                if ![Kind::ZeroAware, kind].contains(&std::mem::replace(&mut modifiers.kind, kind))
                {
                    return refuse("a residual table is zero-aware, so it cannot also be classic");
                }
            }
            ("dual", _) => modifiers.dual = true,
            _ => {
                return refuse(format!(
                    "unknown modifier {part:?}; the modifiers are classic, residual, no-reflect and dual"
                ));
            }
        }
    }
    if matches!(base, Base::Classes(_, Storage::Compressed)) && !modifiers.reflect {
        return refuse("a compressed table is looked up for both axes, so it takes no :no-reflect");
    }
    if modifiers.dual && modifiers.kind != Kind::Classic {
        return refuse(
            "dual look-ups need :classic tables, which count single-tile moves, because a one-bit \
             table gives a value only from that of a neighbouring board",
        );
    }
    Ok((base, modifiers))
}

fn base(name: &str) -> Result<Base> {
    let name = if name == "hamming" { "misplaced" } else { name };
    if name == "auto" {
        Ok(Base::Auto)
    } else if let Some(two_way) = TwoWay::ALL.into_iter().find(|e| e.name() == name) {
        Ok(Base::TwoWay(two_way))
    } else if let Some((name, _)) = NAMED.iter().find(|(known, _)| *known == name) {
        Ok(Base::Named(name))
    } else if let Some(published) = PUBLISHED.iter().find(|published| published.name == name) {
        Ok(Base::Published(published))
    } else if let Some(patterns) = name.strip_prefix("tiles=") {
        tiles(patterns).map(Base::Tiles)
    } else if let Some(classes) = name.strip_prefix("classes=") {
        tiles(classes).map(|classes| Base::Classes(classes, Storage::Plain))
    } else {
        let names = PUBLISHED.iter().map(|p| p.name).chain(NAMED.iter().map(|(name, _)| *name));
        let names = names.chain(TwoWay::ALL.map(TwoWay::name));
        refuse(format!(
            "unknown name {name:?}; the names are auto, {}, tiles=1-7/8-15, classes=1-3/4-8 and max(A B)",
            Vec::from_iter(names).join(", ")
        ))
    }
}

fn tiles(text: &str) -> Result<Vec<Vec<u32>>> {
    let check = |tile: u32| match tile as usize {
        0 => Err("tile 0 is the blank, which is in no pattern".to_owned()),
        1..MAX_CELLS => Ok(()),
        _ => Err(format!("no tile {tile}: tables stop at boards of {MAX_CELLS} cells")),
    };
    parse_tile_sets(text, "pattern", check).or_else(refuse)
}
