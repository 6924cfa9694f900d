//! Engines, the cache, and runs that fail or are stopped.

use std::fs;

use crate::{Lab, trials};

const GAMES: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n1. e4 e5 2. Nf3 Nf6 *\n\n1. d4 d5 *\n";
/// The second game shares three positions with the first.
const POSITIONS: usize = 6 + 1 + 2;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    #[cfg(unix)]
    let mut all = trials![a_signal_ends_the_engines_and_names_the_cache];
    #[cfg(not(unix))]
    let mut all = Vec::new();
    all.extend(trials![
        every_number_of_engines_gives_the_same_and_searches_a_position_once,
        one_game_keeps_several_engines_busy,
        limits_and_options_are_checked_and_sent,
        the_cache_answers_only_for_the_same_settings,
        no_other_file_is_taken_as_the_cache_or_overwritten,
        an_engine_that_fails_is_started_again_once,
        an_engine_that_hangs_is_started_again,
        a_missing_engine_is_named,
    ]);
    all
}

fn every_number_of_engines_gives_the_same_and_searches_a_position_once() {
    let lab = Lab::new();
    let one = lab.run("-j1", GAMES, 0).stdout;
    assert_eq!(one.matches("%eval").count(), 12);
    for engines in ["-j2", "-j5"] {
        assert_eq!(lab.run(engines, GAMES, 0).stdout, one);
        assert_eq!(lab.sent("go").len(), POSITIONS);
    }
}

/// No search ends before three have begun.
fn one_game_keeps_several_engines_busy() {
    let mut lab = Lab::new();
    lab.script.quorum = 3;
    lab.run("-j3", "1. e4 e5 2. Nf3 Nc6 *", 0);
    assert_eq!(lab.sent("uci").iter().filter(|&it| it == "uci").count(), 3);
}

fn limits_and_options_are_checked_and_sent() {
    let lab = Lab::new();
    lab.run("-j1 --option hash=32 --depth 7 --time 0.05", "1. e4 *", 0);
    assert_eq!(lab.sent("setoption"), ["setoption name Hash value 32"]);
    assert_eq!(lab.sent("go"), ["go depth 7 movetime 50"]);
    for (arguments, words) in [
        ("--option Hash=65", "from 1 to 64"),
        ("--option Hsah=1", "no option `Hsah`"),
        ("--nodes 0", "above 0"),
    ] {
        lab.run(arguments, "1. e4 *", 2).says(words);
        assert_eq!(lab.sent("go").len(), 0);
    }
}

fn the_cache_answers_only_for_the_same_settings() {
    let lab = Lab::new();
    let plain = lab.run("", GAMES, 0).stdout;
    for (arguments, searches) in [
        ("", POSITIONS),
        ("", 0),
        ("--nodes 5", POSITIONS),
        ("--option Hash=2", POSITIONS),
        ("", 0),
    ] {
        assert_eq!(
            lab.run(&format!("--cache cache {arguments}"), GAMES, 0)
                .stdout,
            plain
        );
        assert_eq!(lab.sent("go").len(), searches, "{arguments}");
    }
}

fn no_other_file_is_taken_as_the_cache_or_overwritten() {
    let lab = Lab::new();
    for (arguments, words) in [
        ("--cache in", "holds something else"),
        ("--cache cache -o cache", "would be overwritten"),
        ("--limit 1 -o in", "would be lost"),
        ("--puzzles -o in", "would be overwritten"),
    ] {
        lab.run(arguments, GAMES, 2).says(words);
        assert_eq!((lab.read("in").as_str(), lab.sent("go").len()), (GAMES, 0));
    }
    // In place, the gap in the move numbers stays, as the only sign that moves were lost.
    let gap = "1. e4 e5 3. Nf3 *\n\n";
    lab.run("-o in", &format!("{gap}1. d4 *"), 1);
    assert!(lab.read("in").starts_with(gap) && lab.read("in").contains("d4 { [%eval"));
}

fn an_engine_that_fails_is_started_again_once() {
    let right = Lab::new().run("", GAMES, 0).stdout;
    for (fault, words) in [
        ("crash", "out of cheese"),
        ("illegal", "illegal move `a1h7`"),
        ("no score", "gave no score"),
    ] {
        let mut lab = Lab::new();
        lab.script.fault = Some((fault.to_owned(), vec![2, 5]));
        assert_eq!(lab.run("-j1", GAMES, 0).stdout, right);

        lab.script.fault = Some((fault.to_owned(), vec![5, 6]));
        fs::write(lab.path("out"), "old").unwrap();
        let run = lab.run("-j1 -o out", GAMES, 2).says(words);
        assert_eq!(lab.read("out"), "old");
        fs::remove_file(lab.path("out")).unwrap();
        lab.script.fault = None;
        assert_goes_on(&lab, &run.stderr, 4, &right);
    }
}

/// The run has left a cache with this many searches and nothing else, and has named it.
fn assert_goes_on(lab: &Lab, stderr: &str, searches: usize, right: &str) {
    let [cache] = &lab.leftovers()[..] else {
        panic!("{:?}", lab.leftovers());
    };
    assert!(
        stderr.contains(cache) && stderr.contains("--cache"),
        "{stderr}"
    );
    assert_eq!(lab.run(&format!("--cache {cache}"), GAMES, 0).stdout, right);
    assert_eq!(lab.sent("go").len(), POSITIONS - searches);
}

fn an_engine_that_hangs_is_started_again() {
    let mut lab = Lab::new();
    let right = lab.run("", GAMES, 0).stdout;
    lab.script.fault = Some(("hang".to_owned(), vec![2]));
    assert_eq!(lab.run("-j1", GAMES, 0).stdout, right);
}

#[cfg(unix)]
fn a_signal_ends_the_engines_and_names_the_cache() {
    use std::{os::unix::process::ExitStatusExt, process::Command, time::Duration};

    let mut lab = Lab::new();
    let right = lab.run("", GAMES, 0).stdout;
    lab.script.fault = Some(("hang".to_owned(), vec![4]));
    let child = lab.command("-j1 -o out", GAMES).spawn().unwrap();
    while lab.sent("go").len() < 4 {
        std::thread::sleep(Duration::from_millis(10));
    }
    // A shell may have made the tests ignore SIGINT and SIGHUP, which are handled alike.
    let kill = format!("kill -TERM {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(15));
    lab.assert_no_engine_is_left();
    lab.script.fault = None;
    assert_goes_on(&lab, &String::from_utf8(output.stderr).unwrap(), 3, &right);
}

fn a_missing_engine_is_named() {
    let mut lab = Lab::new();
    lab.engine = Some("absent-engine".into());
    lab.run("-o out", GAMES, 2).says("absent-engine");
    assert_eq!(lab.leftovers(), [""; 0]);
}
