//! Sizes, times and counts as people write and read them. The parsers suit clap's `value_parser`.

use std::time::Duration;
use tilepdb_puzzle::Metric;

pub use tilepdb_puzzle::ranges;

/// The number that opens `text`, and the unit after it in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let value: f64 = number.trim_end().replace('_', "").parse().ok()?;
    let unit = text[number.len()..].to_ascii_lowercase();
    (value.is_finite() && value >= 0.0).then_some((value, unit))
}

/// `50MB`, `1.5G` (powers of 1000), `2GiB` (of 1024) or a number of bytes.
pub fn parse_bytes(text: &str) -> Result<u64, String> {
    let bytes = quantity(text).and_then(|(value, unit)| {
        let unit = unit.strip_suffix('b').unwrap_or(&unit);
        let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1e3), |prefix| (prefix, 1024f64));
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((value * base.powi(power as i32)).round() as u64).filter(|&bytes| bytes > 0)
    });
    bytes.ok_or_else(|| "write a size above zero, such as 500MB, 2GB or 1.5GiB".to_owned())
}

/// Seconds, such as `0.5`, or a number with one of the units `ms`, `s`, `m`, `h` and `d`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    /// A longer time changes nothing, and would overflow the clock to which it is added.
    const CENTURY: f64 = 100.0 * 365.0 * 86400.0;
    let seconds = quantity(text).and_then(|(value, unit)| {
        let scale = match unit.as_str() {
            "ms" => 1e-3,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86400.0,
            _ => return None,
        };
        (value > 0.0).then(|| Duration::from_secs_f64((value * scale).min(CENTURY)))
    });
    seconds
        .ok_or_else(|| "write a time above zero, such as 30 (seconds), 0.5, 10m or 2h".to_owned())
}

/// A whole number, such as `1000000`, `1_000_000` or `1e6`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let scientific = || {
        let (value, unit) = quantity(text)?;
        (unit.is_empty() && value.fract() == 0.0 && value < u64::MAX as f64).then_some(value as u64)
    };
    let grouped = || text.trim().replace('_', "").parse().ok();
    let count = text.parse().ok().or_else(grouped).or_else(scientific);
    count.ok_or_else(|| "write a whole number, such as 1000000 or 1e6".to_owned())
}

/// A whole number, also as a spreadsheet or NumPy writes one: `7.0`, `7.`, `7.000e+00`.
#[inline]
pub(crate) fn whole_number(word: &str) -> Option<u32> {
    word.parse().ok().or_else(|| {
        if word.starts_with(|c: char| !c.is_ascii() && c.is_numeric()) {
            return String::from_iter(word.chars().map(crate::text::usual_form)).parse().ok();
        }
        let number: f64 = word.contains(['.', '+']).then(|| word.parse().ok())??;
        (number.fract() == 0.0 && (0.0..4e9).contains(&number)).then_some(number as u32)
    })
}

/// Three significant digits, and the letter of their power of 1000.
fn three_digits(number: f64) -> (String, &'static str) {
    const LETTERS: [&str; 7] = ["", "k", "M", "G", "T", "P", "E"];
    let scaled = |power: usize| number / 1000f64.powi(power as i32);
    let power = (0..LETTERS.len() - 1).take_while(|&power| scaled(power) >= 999.5).count();
    let value = scaled(power);
    let decimals = [99.95, 9.995].iter().filter(|&&limit| power > 0 && value < limit).count();
    (format!("{value:.decimals$}"), LETTERS[power])
}

/// `18.6 MB`. `u64::MAX` stands for any more.
pub fn show_bytes(bytes: u64) -> String {
    let (digits, letter) = three_digits(bytes as f64);
    format!("{}{digits} {letter}B", if bytes == u64::MAX { "over " } else { "" })
}

/// `27.1M`.
pub fn show_rough(count: f64) -> String {
    let (digits, letter) = three_digits(count);
    digits + letter
}

/// Three significant digits, or every whole digit: `0.0123`, `136,289`.
pub fn show_figure(value: f64) -> String {
    if value == 0.0 || value >= 99.95 {
        return show_count(value.round() as u64);
    }
    let decimals = (2.0 - (value * 1.0005).log10().floor()).min(12.0) as usize;
    format!("{value:.decimals$}")
}

/// A share from 0 to 1, as `62.5%`. Only none and all are shown as 0 and 100.
pub fn show_share(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", 100.0 * shown)
}

/// `1,425,191,040`.
pub fn show_count(count: u64) -> String {
    let digits = count.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// A length with its unit: `31 moves`, `24 multi-tile moves` or `461 cost units`.
pub fn show_length(length: impl Into<u64>, metric: Metric) -> String {
    let unit = match metric {
        Metric::MultiTile => "multi-tile move",
        Metric::Heavy => "cost unit",
        _ => "move",
    };
    counted(length.into(), unit)
}

/// `1 board`, `1,000 boards`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", show_count(count), if count == 1 { "" } else { "s" })
}

/// `0.21 ms`, `3.2 s`, `12 min 5 s`, `3 h 20 min`, `41 days`, `3 years`.
pub fn show_seconds(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        0.0 => "0 s".to_owned(),
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        ..9.95 if seconds.fract() != 0.0 => format!("{seconds:.1} s"),
        ..99.5 => format!("{whole} s"),
        ..3599.5 => format!("{} min {} s", whole / 60, whole % 60),
        ..172_800.0 => format!("{} h {} min", whole / 3600, whole % 3600 / 60),
        ..86_400_000.0 => format!("{} days", whole / 86400),
        _ => format!("{} years", show_count((seconds / 31_557_600.0).round() as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_parse_in_their_usual_forms() {
        assert_eq!(parse_bytes("50MB"), Ok(50_000_000));
        assert_eq!(parse_bytes("1.5 gib"), Ok(3 << 29));
        assert_eq!(parse_bytes("4096"), Ok(4096));
        assert_eq!(parse_seconds("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_seconds("2h"), Ok(Duration::from_secs(7200)));
        assert!(parse_seconds("1e300").is_ok());
        assert_eq!(parse_count("1e9"), Ok(1_000_000_000));
        assert_eq!(parse_count("18_446_744_073_709_551_615"), Ok(u64::MAX));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "-1", "nan", "inf", "1e999", "MB", "2 parsecs", "1,5", "é"] {
            assert!(parse_bytes(text).is_err(), "{text}");
            assert!(parse_seconds(text).is_err(), "{text}");
            assert!(parse_count(text).is_err(), "{text}");
        }
        assert!(parse_bytes("0").is_err() && parse_seconds("0").is_err());
        assert!(parse_count("1.5").is_err());
    }

    #[test]
    fn figures_keep_three_digits_at_every_scale() {
        let values = [0.0, 0.000_123_4, 0.999_99, 1.0, 12.34, 99.96, 136_289.4, 4.01e8];
        let shown = ["0", "0.000123", "1.00", "1.00", "12.3", "100", "136,289", "401,000,000"];
        assert_eq!(values.map(show_figure), shown);
    }

    #[test]
    fn quantities_print_without_a_false_carry() {
        assert_eq!([999, 999_600, 18_646_656].map(show_bytes), ["999 B", "1.00 MB", "18.6 MB"]);
        let times = [0.000_21, 0.9996, 3.0, 725.0, 3599.7].map(show_seconds);
        assert_eq!(times, ["0.21 ms", "1.0 s", "3 s", "12 min 5 s", "1 h 0 min"]);
    }
}
