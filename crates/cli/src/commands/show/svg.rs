//! A solution as one animated SVG.
//!
//! It moves by SMIL, with no script and nothing to fetch, so it also plays inside an `<img>`, as
//! in a README. A viewer that does not animate shows the start.

use super::Story;
use anyhow::{Result, ensure};

const CELL: usize = 60;
const MARGIN: usize = 8;
const FOOT: usize = 34;
/// Room for the caption under a narrow board.
const NARROWEST: usize = 170;
const MOST_MOVES: usize = 200_000;
/// The pauses before the first move and after the last, in the time of a move.
const PAUSES: (f64, f64) = (2.0, 4.0);
/// The part of a move's time in which its tile is sliding.
const SLIDING: f64 = 0.7;
const AWAY: &str = "#f4e9d4";
const HOME: &str = "#a9dcc0";

/// Where a tile is from the start, and after each of its moves, with the index of that move.
struct Track {
    start: usize,
    stops: Vec<(usize, usize)>,
}

fn tracks(story: &Story) -> Vec<Track> {
    let mut tracks =
        Vec::from_iter(story.board.tiles().iter().map(|_| Track { start: 0, stops: Vec::new() }));
    for (cell, &tile) in story.board.tiles().iter().enumerate() {
        tracks[tile as usize].start = cell;
    }
    let mut board = story.board.clone();
    for (index, &step) in story.moves.iter().enumerate() {
        let cell = board.blank();
        board.slide(step).inspect(|&tile| tracks[tile as usize].stops.push((index, cell)));
    }
    tracks
}

/// The time of one round of the animation.
struct Clock {
    moves: f64,
    seconds: f64,
}

impl Clock {
    fn new(moves: usize, speed: Option<f64>) -> Clock {
        let moves = moves as f64;
        // By default a long solution is played faster, down to a frame a move.
        let pace = speed.map_or((40.0 / moves).clamp(0.02, 0.45), f64::recip);
        Clock { moves, seconds: pace * (PAUSES.0 + moves + PAUSES.1) }
    }

    /// The attributes that take something through `keys`: a time in moves, and the value then.
    fn through(&self, first: String, keys: Vec<(f64, String)>) -> String {
        let last = keys.last().map_or(&first, |(_, value)| value).clone();
        let round = PAUSES.0 + self.moves + PAUSES.1;
        let keys = keys
            .into_iter()
            .map(|(time, value)| (format!("{:.7}", (PAUSES.0 + time) / round), value));
        let all = [("0".to_owned(), first)].into_iter().chain(keys).chain([("1".to_owned(), last)]);
        let (times, values): (Vec<_>, Vec<_>) = all.unzip();
        let (times, values, seconds) = (times.join(";"), values.join(";"), self.seconds);
        format!(
            r#"dur="{seconds:.4}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#
        )
    }

    /// As [`Clock::through`], for a value that depends on a tile's cell.
    fn along(&self, track: &Track, value: impl Fn(usize) -> String) -> String {
        let (mut keys, mut now) = (Vec::new(), value(track.start));
        for &(index, cell) in &track.stops {
            let next = value(cell);
            if next != now {
                keys.push((index as f64, std::mem::replace(&mut now, next.clone())));
                keys.push((index as f64 + SLIDING, next));
            }
        }
        self.through(value(track.start), keys)
    }
}

/// `speed` is in moves a second.
pub fn draw(story: &Story, speed: Option<f64>) -> Result<String> {
    let Story { board, moves, caption, .. } = story;
    ensure!(moves.len() <= MOST_MOVES, "a picture holds at most {MOST_MOVES} moves");
    let (size, clock) = (board.size(), Clock::new(moves.len(), speed));
    let width = NARROWEST.max(size.columns() * CELL + 2 * MARGIN);
    let (left, foot) = ((width - size.columns() * CELL) / 2, size.rows() * CELL + 2 * MARGIN);
    let (height, middle, bar) = (foot + FOOT, width / 2, width - 2 * MARGIN - 6);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif" text-anchor="middle">
<title>A {size} sliding-tile puzzle: {caption}</title>
<rect width="{width}" height="{height}" rx="12" fill="#2f3a47"/>
<text x="{middle}" y="{}" font-size="14" fill="#e8edf2">{caption}</text>
"##,
        foot + 23
    );
    if !moves.is_empty() {
        let grows =
            clock.through("0".into(), vec![(0.0, "0".into()), (clock.moves, bar.to_string())]);
        let place = format!(r#"x="{}" y="{}" height="4" rx="2""#, MARGIN + 3, foot - 1);
        svg += &format!(
            r##"<rect {place} width="{bar}" fill="#4b5969"/>
<rect {place} width="0" fill="{HOME}"><animate attributeName="width" {grows}/></rect>
"##
        );
    }
    let (side, centre) = (CELL - 6, CELL / 2);
    let font = if size.cells() > 100 { 18 } else { 26 };
    for (tile, track) in tracks(story).iter().enumerate().skip(1) {
        let place = |cell: usize| {
            let (row, column) = (cell / size.columns(), cell % size.columns());
            format!("{} {}", left + column * CELL, MARGIN + row * CELL)
        };
        let colour =
            |cell: usize| if story.is_placed(tile as u32, cell) { HOME } else { AWAY }.to_owned();
        let (slides, fades) = match track.stops.is_empty() {
            true => Default::default(),
            false => (
                format!(
                    r#"<animateTransform attributeName="transform" type="translate" {}/>"#,
                    clock.along(track, place)
                ),
                format!(r#"<animate attributeName="fill" {}/>"#, clock.along(track, colour)),
            ),
        };
        svg += &format!(
            r##"<g transform="translate({})">{slides}<rect x="3" y="3" width="{side}" height="{side}" rx="7" fill="{}">{fades}</rect><text x="{centre}" y="{centre}" dy="0.35em" font-size="{font}" font-weight="600" fill="#1f2730">{tile}</text></g>
"##,
            place(track.start),
            colour(track.start),
        );
    }
    Ok(svg + "</svg>\n")
}
