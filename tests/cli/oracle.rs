//! Figures that another program has worked out. `tests/oracle/answers.py` says how.

use super::*;

#[test]
fn every_figure_of_stats_is_that_of_python_chess() {
    let expected: Value = serde_json::from_str(include_str!("../oracle/stats.json")).unwrap();
    let games = include_str!("../oracle/sample.pgn");
    let mut stats = pipe("stats --format json", games).exits(0).summary();
    // The oracle lists only the endings that occur.
    let endings = stats["endings"].as_object_mut().unwrap();
    endings.retain(|_, count| *count != 0);
    assert_eq!(stats, expected);
}
