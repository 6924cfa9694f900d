//! What must hold for any damage to an index.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::{
    Database, OnInvalid, Output, Selection,
    jobs::{Explore, Filter},
};

const GAMES: &str = "[White \"Alpha\"]\n[WhiteElo \"2500\"]\n\n1. e4 c5 {Sharp} 2. d4 cxd4 1-0\n\n\
    [White \"Beta\"]\n[Date \"2020.01.01\"]\n\n1. e4 d5 (1... e5) 2. exd5 Qxd5 0-1\n\n";
const BROKEN: &str = "A heading\n\n[White \"Gamma\"]\n\n1. e4 e5 2. Ke3 *\n\n";
const QUERIES: [&str; 5] = [
    "position(\"rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w\")",
    "position(\"rnbqkbnr/pppppppp/8/8/8/7N/PPPPPPPP/RNBQKB1R b\")",
    "P = 7 and q[d5]",
    "White ~ \"Al\" and not ever(p[d4])",
    "P[e4] and clock > 1",
];

struct Sample {
    folder: TempDir,
    index: Vec<u8>,
    answers: Vec<u8>,
}

thread_local! {
    static SAMPLE: Sample = {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        let text = [&GAMES.repeat(30), BROKEN, "1. Nh3 *\n\n", GAMES].concat();
        fs::write(&path, text).unwrap();
        let answers = answers(&path);
        assert_eq!(Database::open(&path).index().unwrap().files, 1);
        let index = fs::read(path.with_extension("pgn.ckx")).unwrap();
        Sample { folder, index, answers }
    };
}

/// Reads `data` as changes to a sound index: three bytes for each place, and then its new byte. No
/// search panics or hangs, and each gives what it gives without the index.
///
/// For a fuzzer, checksums are taken on trust, so that it reaches the code behind them. The answers
/// can then be wrong.
pub fn index(data: &[u8]) {
    SAMPLE.with(|sample| {
        let mut index = sample.index.clone();
        for &[low, middle, high, byte] in data.as_chunks().0 {
            let place = u32::from_le_bytes([low, middle, high, 0]) as usize;
            index[place % sample.index.len()] = byte;
        }
        let path = sample.folder.path().join("games.pgn");
        fs::write(path.with_extension("pgn.ckx"), index).unwrap();
        let answers = answers(&path);
        assert!(cfg!(fuzzing) || answers == sample.answers);
    });
}

fn answers(path: &Path) -> Vec<u8> {
    let open = || Database::open(path).threads(1).on_invalid(OnInvalid::Skip);
    let mut out = Vec::new();
    for query in QUERIES {
        let selection = Selection::new()
            .query(query)
            .unwrap()
            .in_variations(query.contains("ever"));
        let counted = Filter::default().count(open().select(selection), Output::writer(&mut out));
        out.push(counted.is_ok().into());
    }
    let some = open().select(Selection::new().records(40..=41));
    let copied = Filter::default().run(some, Output::writer(&mut out));
    out.push(copied.is_ok().into());
    if let Ok((moves, _)) = Explore::default().games(open()) {
        out.extend(moves.to_csv().bytes());
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_holds_for_changes_at_random() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            super::index(&Vec::from_iter((0..4 * (count % 5)).map(|_| random.u8(..))));
        }
    }
}
