//! What must hold for any text that is given as a query or a condition.

use crate::{
    Selection,
    fields::Record,
    record::{Item, Items, Place, ReadOptions},
    syntax::sniff::Notation,
};

const GAME: &str = "[White \"Alpha\"]\n[WhiteElo \"2500\"]\n[Date \"2020.01.??\"]\n\
    [TimeControl \"180+2\"]\n\n1. e4 {[%clk 0:03:00] [%eval 0.3]} a6 $2 2. e5 (2. d4 d5) d5 \
    3. exd6 {+1.20/9 0.5s} Nf6 4. dxc7 e6 5. cxb8=N Bb4 6. Qh5 O-O 7. Qxh7+ 1-0";
const LINE: &str = "4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O Ra8+; ce 500;";
/// More than either record has.
const POSITIONS: u32 = 20;

/// Reads `data` as a query and as a condition. An error has a place in the text. What is accepted
/// can be run, and `not` turns it into its opposite.
pub fn query(data: &[u8]) {
    let Ok(text) = str::from_utf8(data) else {
        return;
    };
    for parsed in [
        Selection::new().query(text),
        Selection::new().condition(text),
    ] {
        match parsed {
            Ok(selection) => drop(matching(&selection.in_variations(true))),
            Err(error) => {
                assert!(text.get(error.span()).is_some(), "{:?}", error.span());
                assert!(!error.cause().is_empty() && error.to_string().ends_with('^'));
            }
        }
    }
    let opposite = Selection::new().query(&format!("not ({text})"));
    if let (Ok(selection), Ok(opposite)) = (Selection::new().query(text), opposite) {
        let (these, those) = (matching(&selection), matching(&opposite));
        let all = matching(&Selection::new().query("K = 1").unwrap());
        for index in 0..all.len() {
            assert!(!all[index] || these[index] != those[index], "at {index}");
        }
    }
}

/// For each position of each record, whether the selection holds.
fn matching(selection: &Selection) -> Vec<bool> {
    let mut truths = Vec::new();
    for (text, notation) in [(GAME, Notation::Pgn), (LINE, Notation::Positions)] {
        let mut items = Items::default();
        let item = items.first(text.as_bytes(), notation, ReadOptions::default());
        let place = Place {
            offset: None,
            guess: None,
            row: None,
            file: "a.pgn",
            record: 1,
            line: 1,
        };
        let record = Record::new(&item, place);
        let candidate = selection.screen(&record);
        if let Item::Game(game) = &item {
            match selection.verdict_of_tags(game) {
                Some(true) => assert!(candidate.as_ref().is_some_and(|it| it.is_decided())),
                Some(false) => assert!(candidate.is_none()),
                None => {}
            }
        }
        let matches = candidate.map(|candidate| candidate.matches().expect("the record is sound"));
        for position in 0..POSITIONS {
            truths.push(matches.as_ref().is_some_and(|found| found.has(position)));
        }
    }
    truths
}

#[cfg(test)]
mod tests {
    /// The fuzzer's dictionary has a word in quotes on each line, and may hold only ASCII.
    #[test]
    fn they_hold_for_words_joined_at_random() {
        let lines = include_str!("../../tests/fuzz/query.dict").lines();
        let words: Vec<String> = lines
            .map(|line| line[1..line.len() - 1].replace("\\\"", "\""))
            .map(|word| word.replace("\\xc3\\xa9", "é"))
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let text: String = (0..random.usize(1..7))
                .map(|_| words[random.usize(..words.len())].as_str())
                .collect();
            super::query(text.as_bytes());
        }
    }
}
