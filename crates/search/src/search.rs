//! The names of the searches, as `--search` takes them and the field `search` gives them.
//!
//! To add a search, give it a variant and a name here, check the predicates below, and add its arm to
//! `Engine::search` in `solve/mod.rs`. Both front ends then know it by that name.

use std::fmt;
use std::str::FromStr;

/// An algorithm together with the settings that vary it. It prints as its name, and is parsed from that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Search {
    /// The default IDA*.
    Ida,
    /// The plain IDA* of the papers.
    Textbook,
    /// Weighted IDA*.
    Weighted(f64),
    /// A* with the priority g + `weight` x h, which expands `batch` nodes at a time.
    #[allow(missing_docs)]
    AStar { weight: f64, batch: usize },
    /// Bidirectional A* with error.
    Bae,
    /// Breadth-first search.
    Bfs,
    /// Placing rows and columns.
    Fast,
    /// Beams and IDA* in turns.
    Anytime,
    /// One beam of this width.
    Beam(u64),
    /// Uniform-cost search: cheapest first, with no heuristic.
    Dijkstra,
    /// Depth-first search that never returns to a board.
    Dfs,
    /// Iterative deepening with no heuristic.
    Iddfs,
    /// Best-first search on the heuristic's value alone.
    Greedy,
}

/// A* holds a board for each node of a batch, whatever the memory limit.
const LARGEST_BATCH: u64 = 100_000;

/// Those that take no number.
const PLAIN: [Search; 11] = [
    Search::Ida,
    Search::Textbook,
    Search::PLAIN_A_STAR,
    Search::Bae,
    Search::Bfs,
    Search::Dijkstra,
    Search::Dfs,
    Search::Iddfs,
    Search::Greedy,
    Search::Fast,
    Search::Anytime,
];

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Search::Ida => f.write_str("ida"),
            Search::Textbook => f.write_str("ida:textbook"),
            Search::Weighted(weight) => write!(f, "ida:weight={weight}"),
            Search::AStar { weight, batch } => {
                let weight = (*weight != 1.0).then(|| format!(":weight={weight}"));
                let batch = (*batch != 1).then(|| format!(":batch={batch}"));
                write!(f, "astar{}", String::from_iter(weight.into_iter().chain(batch)))
            }
            Search::Bae => f.write_str("bae"),
            Search::Bfs => f.write_str("bfs"),
            Search::Dijkstra => f.write_str("dijkstra"),
            Search::Dfs => f.write_str("dfs"),
            Search::Iddfs => f.write_str("iddfs"),
            Search::Greedy => f.write_str("greedy"),
            Search::Fast => f.write_str("fast"),
            Search::Anytime => f.write_str("anytime"),
            Search::Beam(width) => write!(f, "beam:width={width}"),
        }
    }
}

impl FromStr for Search {
    type Err = String;

    fn from_str(text: &str) -> Result<Search, String> {
        let name = text.trim().to_ascii_lowercase();
        let wrong = |cause: &str| format!("search {text:?}: {cause}");
        let weight = |number: &str| {
            Search::weighted(number.parse().map_err(|_| wrong("the weight is not a number"))?)
        };
        let count = |number: &str, noun: &str, most: u64| {
            let most_words = if most < u64::MAX { format!(" to {most}") } else { String::new() };
            let count = number.replace('_', "").parse::<f64>().ok().filter(|it| it.fract() == 0.0);
            let count = count.map(|it| it as u64).filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| {
                wrong(&format!("the {noun} must be a whole number from 1{most_words}"))
            })
        };
        let astar = |factor, batch| -> Result<Search, String> {
            let batch = count(batch, "batch", LARGEST_BATCH)? as usize;
            Ok(Search::AStar { weight: weight(factor)?.factor(), batch })
        };
        let mut parts = name.split(':');
        let algorithm = parts.next().unwrap_or_default();
        let mut settings = Vec::from_iter(parts.map(|it| it.split_once('=').unwrap_or((it, ""))));
        settings.sort_unstable();
        match (algorithm, &settings[..]) {
            ("ida", [("weight", factor)]) => weight(factor),
            ("astar", [("weight", factor)]) => astar(factor, "1"),
            ("astar", [("batch", batch)]) => astar("1", batch),
            ("astar", [("batch", batch), ("weight", factor)]) => astar(factor, batch),
            ("beam", [("width", width)]) => count(width, "width", u64::MAX).map(Search::Beam),
            ("uniform-cost", []) => Ok(Search::Dijkstra),
            _ => PLAIN.into_iter().find(|search| search.to_string() == name).ok_or_else(|| {
                let names = PLAIN.map(|search| search.to_string()).join(", ");
                wrong(&format!(
                    "the searches are {names}, ida:weight=W, astar:weight=W, astar:batch=N and \
                     beam:width=W"
                ))
            }),
        }
    }
}

impl Search {
    /// A* with no weight, one node at a time.
    pub const PLAIN_A_STAR: Search = Search::AStar { weight: 1.0, batch: 1 };

    /// Weighted IDA*, which at a weight of 1 is the default search.
    pub fn weighted(weight: f64) -> Result<Search, String> {
        match weight {
            1.0 => Ok(Search::Ida),
            1.0..=1000.0 => Ok(Search::Weighted(weight)),
            _ => Err(format!("the weight must be from 1 to 1000, not {weight}")),
        }
    }

    /// Whether its solutions are always proved shortest.
    pub fn is_optimal(self) -> bool {
        self.factor() == 1.0 && self != Search::Anytime
    }

    /// At most how many times as long as the shortest one a solution is, once the search has ended by itself.
    pub fn factor(self) -> f64 {
        match self {
            Search::Weighted(weight) | Search::AStar { weight, .. } => weight,
            Search::Fast | Search::Beam(_) | Search::Dfs | Search::Greedy => f64::INFINITY,
            Search::Ida
            | Search::Textbook
            | Search::Bae
            | Search::Bfs
            | Search::Dijkstra
            | Search::Iddfs
            | Search::Anytime => 1.0,
        }
    }

    /// Whether one board may take the whole memory limit.
    pub fn fills_memory(self) -> bool {
        self.remembers_boards() || matches!(self, Search::Anytime | Search::Beam(_))
    }

    /// Whether it needs the automaton that prunes duplicate paths.
    pub(crate) fn needs_automaton(self) -> bool {
        !self.remembers_boards() && !matches!(self, Search::Textbook | Search::Iddfs)
    }

    /// Whether a heuristic can be named for it.
    pub fn takes_heuristic(self) -> bool {
        !matches!(self, Search::Bfs | Search::Dijkstra | Search::Dfs | Search::Iddfs | Search::Fast)
    }

    /// Whether it stores every board that it meets.
    pub fn remembers_boards(self) -> bool {
        matches!(
            self,
            Search::AStar { .. }
                | Search::Bae
                | Search::Bfs
                | Search::Dijkstra
                | Search::Dfs
                | Search::Greedy
        )
    }
}
