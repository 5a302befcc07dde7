//! Means, medians, and bootstrap intervals. Each is `None` where there are too few values.

use tilepdb_puzzle::random::Rng;

const RESAMPLES: usize = 2000;
/// A larger sample is resampled at this size, which bounds the time.
const LARGEST_RESAMPLE: usize = 2500;
/// The share of intervals that should lie below the true mean, for values that spread evenly to both sides.
pub const EVEN: f64 = 0.025;
/// The same for node counts. A small sample often lacks the few boards that make most of the mean, and its resamples
/// cannot show that. So the upper end is set further out, and the lower end further in.
pub const SKEWED: f64 = 0.005;

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    mean(sorted.get(values.len().checked_sub(1)? / 2..=values.len() / 2)?)
}

/// The mean of some values, and its standard error.
fn with_error(values: &[f64]) -> Option<(f64, f64)> {
    let (centre, count) = (mean(values).filter(|_| values.len() > 1)?, values.len() as f64);
    let squares = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>();
    Some((centre, (squares / (count - 1.0) / count).sqrt()))
}

/// A 95% studentised bootstrap interval of the mean (Efron's bootstrap-t). `below` is [`EVEN`] or [`SKEWED`]. There
/// is none for so few different values that many resamples have no spread. The seed is fixed, so every row resamples
/// the same boards.
pub fn interval(values: &[f64], below: f64) -> Option<[f64; 2]> {
    let ((centre, error), mut rng) = (with_error(values)?, Rng::new(0, 0));
    if values.iter().all(|&value| value == values[0]) {
        return Some([values[0]; 2]);
    }
    let mut resample = vec![0.0; values.len().min(LARGEST_RESAMPLE)];
    let studentised = |_| {
        resample.fill_with(|| values[rng.below(values.len())]);
        let (own, spread) = with_error(&resample)?;
        let is_flat = resample.iter().all(|&value| value == resample[0]);
        Some(if is_flat { f64::INFINITY.copysign(own - centre) } else { (own - centre) / spread })
    };
    let mut sorted = (0..RESAMPLES).map(studentised).collect::<Option<Vec<_>>>()?;
    sorted.sort_by(f64::total_cmp);
    let end = |share: f64| centre - error * sorted[(share * RESAMPLES as f64) as usize];
    Some([end(0.95 + below), end(below)]).filter(|ends| ends.iter().all(|end| end.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_has_the_width_that_the_normal_theory_gives() {
        for count in [400, 40_000] {
            let values = Vec::from_iter((0..count).map(|number| f64::from(number % 2)));
            let ([low, high], error) =
                (interval(&values, EVEN).unwrap(), 0.5 / f64::from(count).sqrt());
            for distance in [0.5 - low, high - 0.5] {
                assert!((1.7..2.2).contains(&(distance / error)), "{count}: {low} to {high}");
            }
        }
        assert_eq!([&[1.0][..], &[1.0, 2.0]].map(|few| interval(few, EVEN)), [None; 2]);
    }

    /// Each set's published counts are the population, and the samples are drawn from it.
    #[test]
    #[ignore = "needs the reference data"]
    fn an_interval_holds_the_mean_of_real_node_counts() {
        const SAMPLES: u64 = 400;
        let folder = std::path::PathBuf::from(std::env::var_os("TILEPDB_REFERENCE").unwrap());
        for name in ["korf100.tsv", "korf-felner50.tsv"] {
            let text = std::fs::read_to_string(folder.join("sets").join(name)).unwrap();
            let counts = Vec::from_iter(
                text.lines().filter_map(|line| line.split('\t').nth(3)?.parse().ok()),
            );
            let truth = mean(&counts).filter(|_| counts.len() >= 50).unwrap();
            for boards in [10, 30, 100] {
                let holds = |&number: &u64| {
                    let mut rng = Rng::new(1, number);
                    let sample =
                        Vec::from_iter((0..boards).map(|_| counts[rng.below(counts.len())]));
                    interval(&sample, SKEWED)
                        .is_some_and(|[low, high]| (low..=high).contains(&truth))
                };
                let share = (0..SAMPLES).filter(holds).count() as f64 / SAMPLES as f64;
                println!("{name}, {boards} boards: {share}");
                assert!((0.88..0.99).contains(&share), "{name}, {boards} boards: {share}");
            }
        }
    }

    #[test]
    fn a_median_of_an_even_number_is_between_the_middle_two() {
        let medians = [&[][..], &[9.0, 1.0, 2.0], &[9.0, 1.0, 2.0, 4.0]].map(median);
        assert_eq!(medians, [None, Some(2.0), Some(3.0)]);
    }
}
