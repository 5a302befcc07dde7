//! Figures as spreadsheets write them: with a decimal comma, or with separators between the thousands.

use crate::text::quoted;

/// What a file has shown so far about its numbers.
#[derive(Default)]
pub(super) struct Figures {
    /// Its decimal mark, once a figure or its format has shown that.
    pub mark: Option<char>,
    /// Whether its delimiter is the semicolon, which goes with a decimal comma.
    pub has_semicolons: bool,
}

/// The digits of a whole number, if `separator` parts them in threes.
fn ungrouped(text: &str, separator: char) -> Option<String> {
    let (first, rest) = text.split_once(separator)?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_first = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    (is_first && rest.split(separator).all(|it| it.len() == 3 && is_digits(it)))
        .then(|| text.replace(separator, ""))
}

/// A number with `mark` for its decimal mark, in plain form. `None` if the rest is not grouped as it should be.
fn plain(text: &str, mark: char) -> Option<String> {
    let (whole, fraction) =
        text.split_once(mark).map_or((text, String::new()), |(it, rest)| (it, format!(".{rest}")));
    let separators = [if mark == ',' { '.' } else { ',' }, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
    let whole = match whole.contains(separators) {
        true => separators.into_iter().find_map(|separator| ungrouped(whole, separator))?,
        false => whole.to_owned(),
    };
    Some(whole + &fraction).filter(|number| number.parse::<f64>().is_ok())
}

impl Figures {
    /// A number that may have a fraction, in plain form. Text that is no number stays as it is.
    pub fn real(&mut self, text: &str) -> Result<String, String> {
        match ['.', ','].map(|mark| plain(text, mark)) {
            [Some(point), Some(comma)] if point == comma => Ok(point),
            // A point is a decimal mark unless the file has shown otherwise, but a comma may be either.
            [Some(point), Some(comma)] => match self.mark {
                Some(',') => Ok(comma),
                None if text.contains(',') && self.has_semicolons => Ok(comma),
                None if text.contains(',') => Err(format!(
                    "{} could be {comma} or {point}: write it with a decimal point",
                    quoted(text)
                )),
                _ => Ok(point),
            },
            [point, comma] => {
                self.mark =
                    self.mark.or(point.as_ref().map(|_| '.')).or(comma.as_ref().map(|_| ','));
                Ok(point.or(comma).unwrap_or_else(|| text.to_owned()))
            }
        }
    }

    /// A count in plain form. Of two readings, one that is no whole number is not meant.
    pub fn count(&mut self, text: &str) -> Result<String, String> {
        let whole = |number: &String| number.parse::<f64>().ok().filter(|it| it.fract() == 0.0);
        let [point, comma] = ['.', ','].map(|mark| plain(text, mark));
        // A likely mark may say that the other sign parts the thousands, but not that `.000` is a fraction.
        let likely = if self.has_semicolons { ',' } else { '.' };
        let mark = match (&point, &comma) {
            (Some(point), Some(comma)) if point != comma => match self.mark {
                None if text.contains(likely) && whole(point).and(whole(comma)).is_some() => {
                    let [point, comma] = [point, comma].map(|it| whole(it).unwrap_or(0.0));
                    return Err(format!(
                        "{} could be {point} or {comma}: write it with digits alone",
                        quoted(text)
                    ));
                }
                mark => mark.unwrap_or(likely),
            },
            (Some(_), None) => *self.mark.get_or_insert('.'),
            (None, Some(_)) => *self.mark.get_or_insert(','),
            _ => likely,
        };
        // One point alone is never taken to part the thousands, unless the decimal mark is the comma.
        let is_lone_point = mark == '.' && point.is_some() && !text.contains(',');
        let readings =
            if mark == ',' { [comma, point] } else { [point, comma.filter(|_| !is_lone_point)] };
        Ok(readings
            .into_iter()
            .flatten()
            .find(|it| whole(it).is_some())
            .unwrap_or_else(|| text.to_owned()))
    }
}
