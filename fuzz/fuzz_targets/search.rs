//! Any string is refused or names a search or a metric, and the name that it is given names it again.
#![no_main]

use tilepdb_puzzle::Metric;
use tilepdb_search::Search;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Search>() {
        Ok(search) => {
            assert!(search.factor() >= 1.0);
            assert_eq!(search.to_string().parse(), Ok(search));
        }
        Err(error) => assert!(!error.contains(char::is_control)),
    }
    if let Ok(metric) = text.parse::<Metric>() {
        assert_eq!(metric.to_string().parse(), Ok(metric));
    }
});
