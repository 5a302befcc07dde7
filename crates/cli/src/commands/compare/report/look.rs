//! How rows are told apart: a heuristic has one colour, and a search one mark.

use tilepdb::ComparisonRow;

/// Told apart by people with the common kinds of colour blindness, as far as ten can be.
const COLOURS: [u32; 10] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x5b3fa3, 0x8c8c1f, 0x882255,
    0x555f6e,
];
/// The colour of a search in a legend.
const GREY: [u8; 3] = [0x44, 0x4c, 0x58];

/// The corners of a mark, in pixels from its centre.
type Mark = &'static [(i32, i32)];

#[rustfmt::skip]
const MARKS: [Mark; 10] = [
    &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(-5, -4), (5, -4), (0, 5)],
    &[(-1, -5), (1, -5), (1, -1), (5, -1), (5, 1), (1, 1), (1, 5), (-1, 5), (-1, 1), (-5, 1), (-5, -1), (-1, -1)],
    &[(-4, -4), (4, -4), (-4, 4), (4, 4)],
    &[(-4, -5), (5, 0), (-4, 5)],
    &[(-4, -4), (4, 4), (4, -4), (-4, 4)],
    &[(4, -5), (-5, 0), (4, 5)],
];
/// The mark of a heuristic under any search.
const BAR: Mark = &[(-5, -2), (5, -2), (5, 2), (-5, 2)];

/// The red, green and blue of a heuristic, or of a pattern.
pub fn colour(number: usize) -> [u8; 3] {
    let [_, red, green, blue] = COLOURS[number % COLOURS.len()].to_be_bytes();
    [red, green, blue]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Look {
    pub colour: [u8; 3],
    pub mark: Mark,
}

/// An entry of a legend.
pub type Key = (Look, String);

pub struct Looks {
    /// By row: its label, and the numbers of its heuristic and its search.
    rows: Vec<(String, usize, usize)>,
    heuristics: Vec<String>,
    searches: Vec<String>,
}

/// The number of a name, which is added if it is new.
fn number_of(names: &mut Vec<String>, name: String) -> usize {
    names.iter().position(|known| *known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}

impl Looks {
    /// `shown` gives the text for a name.
    pub fn new(rows: &[ComparisonRow], shown: impl Fn(&str) -> String) -> Looks {
        let mut looks = Looks { rows: Vec::new(), heuristics: Vec::new(), searches: Vec::new() };
        for ComparisonRow { label, heuristic, source, search, forecast, .. } in rows {
            let unnamed = if source.is_some() { "imported" } else { "no search" };
            let source =
                source.as_ref().filter(|&file| file != heuristic).map(|file| format!(" ({file})"));
            let search = search.as_deref().unwrap_or(unnamed).to_owned()
                + if *forecast { ", forecast" } else { "" };
            let search = number_of(&mut looks.searches, shown(&search));
            let (name, heuristics) = (
                shown(&format!("{heuristic}{}", source.unwrap_or_default())),
                &mut looks.heuristics,
            );
            // Two functions of a user's may have one name.
            let is_free =
                |number: &usize| !looks.rows.iter().any(|row| (row.1, row.2) == (*number, search));
            let known =
                (0..heuristics.len()).filter(|&number| heuristics[number] == name).find(is_free);
            heuristics.extend(known.is_none().then_some(name));
            looks.rows.push((shown(label), known.unwrap_or(heuristics.len() - 1), search));
        }
        looks
    }

    pub fn of(&self, row: usize) -> Look {
        let (_, heuristic, search) = self.rows[row];
        // Where the marks run out, they are used again in a darker colour.
        let shade = |part: u8| (usize::from(part) * 2 / (2 + search / MARKS.len())) as u8;
        Look {
            colour: colour(heuristic).map(shade),
            mark: MARKS[(search + heuristic / COLOURS.len()) % MARKS.len()],
        }
    }

    pub fn key(&self, row: usize) -> Key {
        (self.of(row), self.rows[row].0.clone())
    }

    /// The number of a row's heuristic.
    pub fn heuristic(&self, row: usize) -> usize {
        self.rows[row].1
    }

    /// The key of a row's heuristic, whatever the search.
    pub fn heuristic_key(&self, row: usize) -> Key {
        (Look { mark: BAR, ..self.of(row) }, self.heuristics[self.heuristic(row)].clone())
    }

    /// The keys of some rows, or those of their heuristics and their searches if these are fewer.
    pub fn legend(&self, rows: &[usize]) -> Vec<Key> {
        let search_key = |&row: &usize| {
            (Look { colour: GREY, ..self.of(row) }, self.searches[self.rows[row].2].clone())
        };
        let mut keys = Vec::new();
        for key in
            rows.iter().map(|&row| self.heuristic_key(row)).chain(rows.iter().map(search_key))
        {
            keys.extend(Some(key).filter(|key| !keys.contains(key)));
        }
        if keys.len() < rows.len()
            && self.searches.len() <= MARKS.len()
            && self.heuristics.len() <= COLOURS.len()
        {
            keys
        } else {
            rows.iter().map(|&row| self.key(row)).collect()
        }
    }
}
