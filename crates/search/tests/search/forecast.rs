//! Forecasts against the iterations that they forecast.

use crate::common::*;
use tilepdb_puzzle::Goal;
use tilepdb_search::Wanted;

#[test]
fn nine_forecasts_in_ten_are_within_a_quarter_of_the_count() {
    let (mut close, mut all) = (0, 0);
    let control = nodes(6_000_000);
    for name in ["5-5-5", "manhattan", "5-5-5:classic:dual"] {
        let searcher = searcher(name, &goal("4x4", Goal::First));
        for problem in (0..12).map(random_problem) {
            let outcome = run("ida", &searcher, &problem, &control).unwrap();
            let forecast =
                searcher.0.forecast(&problem, Wanted::Proof, &Caller::default().control());
            let (upper_bound, forecasts) = forecast.unwrap();
            let upper_bound = upper_bound.unwrap();
            assert!(upper_bound >= outcome.lower_bound.unwrap());
            assert_eq!(forecasts.last().unwrap().bound, upper_bound - 2);
            let complete =
                outcome.iterations.iter().filter(|it| it.bound < outcome.lower_bound.unwrap());
            for (real, forecast) in complete.zip(&forecasts) {
                assert_eq!(real.bound, forecast.bound);
                let error = forecast.generated as f64 / real.generated as f64 - 1.0;
                if real.generated < 50_000 {
                    assert_eq!(forecast.generated, real.generated);
                } else if real.generated > 500_000 {
                    (close, all) = (close + u32::from(error.abs() <= 0.25), all + 1);
                }
            }
        }
    }
    assert!(all >= 15 && 10 * close >= 9 * all, "{close} of {all}");
}

#[test]
fn a_forecast_of_an_absurd_bound_ends() {
    let forecast =
        WEAK.0.forecast(&HARD[0].0, Wanted::Bound(u32::MAX), &Caller::default().control());
    assert!(forecast.unwrap().1[0].generated > 1 << 60);
}
