//! Searches with an index against the same searches without, on seeded random games and queries.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use tempfile::TempDir;

use super::{contents::IndexFile, path_of_index, text::tests::frame};
use crate::{
    Color, Database, Message, NoticeKind, OnInvalid, Output, Per, Position, Report, Schema,
    Selection, Square,
    jobs::{Explore, Export, Filter, Format, Result},
};

/// Games and text that an index does not describe, or has to treat with care.
const ODD: [&[u8]; 14] = [
    b"[White \"Broken\"]\n[Black \"B\"]\n\n1. e4 e5 2. Ke3 *\n\n",
    b"[White \"Open\"]\n[Black \"B\"]\n\n1. e4 {never closed\n\n",
    b"A heading between games\n\n",
    b"[White \"No marker\"]\n\n1. d4 d5\n\n",
    b"[Variant \"Atomic\"]\n\n1. e4 d5 2. exd5 *\n\n",
    b"[White \"R\xe9ti\"]\n[Black \"M\xfcller\"]\n\n1. Nf3 d5 1-0\n\n",
    b"[White \"Alpha\"]\n[white \"Beta\"]\n\n1. a3 *\n\n",
    b"[Result \"1-0\"]\n\n1. a3 a6 0-1\n\n",
    b"[White \"Rare\"]\n[Annotator \"One\"]\n\n1. b3 {[%clk 0:01:00]} (1. h4 h5) a6 1-0\n\n",
    b"[White \"Lost line\"]\n\n1. a3 (1. Ke3) a6 *\n\n",
    b"[FEN \"4k3/P7/8/8/8/8/8/4K2R w K - 0 1\"]\n\n1. O-O Kd7 2. a8=N *\n\n",
    b"[White \"Back\"]\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. a3 -- 4. e4 1/2-1/2\r\n\r\n",
    b"1. e4 a6 2. e5 d5 3. exd6 *\n",
    b"1. c4 * 1. f4 *\n\n",
];

struct Games {
    random: Rng,
    /// Some of the positions that the games reach.
    positions: Vec<Position>,
}

impl Games {
    fn new() -> Games {
        Games {
            random: Rng::with_seed(1),
            positions: Vec::new(),
        }
    }

    fn text(&mut self, count: usize) -> Vec<u8> {
        let each = (0..count).map(|_| match self.random.usize(..120) {
            odd if odd < ODD.len() => ODD[odd].to_vec(),
            _ => self.game().into_bytes(),
        });
        Vec::from_iter(each).concat()
    }

    /// The first moves come from few, so that some positions are popular, and captures are favoured.
    fn game(&mut self) -> String {
        let random = &mut self.random;
        let result = random.choice(["1-0", "0-1", "1/2-1/2", "*"]).unwrap();
        let [white, black] = [0; 2].map(|_| random.choice(["Alpha", "Beta", "Gamma, G"]).unwrap());
        let (rating, year) = (random.u32(..4) * 900, random.u32(1990..1994));
        let mut text = format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n[WhiteElo \"{rating}\"]\n\
             [Date \"{year}.01.01\"]\n[Result \"{result}\"]\n\n"
        );
        let mut position = Position::default();
        for ply in 0..random.usize(..50) {
            let mut moves = Vec::from_iter(position.legal_moves());
            if ply < 3 {
                moves.truncate(2);
            } else if random.bool() && moves.iter().any(|it| it.is_capture()) {
                moves.retain(|it| it.is_capture());
            }
            let Some(played) = random.choice(moves) else {
                break;
            };
            text += &format!("{} ", position.san(played).unwrap());
            position.play(played).unwrap();
            if random.usize(..if ply < 3 { 4 } else { 20 }) == 0 {
                self.positions.push(position.clone());
            }
        }
        text + result + "\n\n"
    }

    fn position(&mut self) -> Position {
        self.random.choice(&self.positions).unwrap().clone()
    }

    fn query(&mut self, depth: usize) -> String {
        const FORMS: [&str; 10] = [
            "(A and B)",
            "(A or B)",
            "(not A)",
            "(A and not B)",
            "flip(A)",
            "ever(A)",
            "(not ever(A))",
            "holds(A, 2)",
            "(earlier(A) and B)",
            "(not (A or B))",
        ];
        if depth == 0 {
            return self.test();
        }
        let form = self.random.choice(FORMS).unwrap();
        let mut query = String::new();
        for letter in form.chars() {
            match letter {
                'A' | 'B' => {
                    let depth = self.random.usize(..depth);
                    query += &self.query(depth);
                }
                _ => query.push(letter),
            }
        }
        query
    }

    fn test(&mut self) -> String {
        const OTHERS: [&str; 20] = [
            "White = \"Alpha\"",
            "player ~ \"a, G\"",
            "White != \"Beta\"",
            "WhiteElo < 1000",
            "Date >= 1992",
            "Result = \"1-0\"",
            "Annotator ~ \".\"",
            "White ~ \"é\"",
            "Q = 0",
            "P - p >= 2",
            "N",
            "material(\"KQR*B*N*P*vKR*B*N*P*\")",
            "moves(\"Nf3 ?\")",
            "moves(\"a8\")",
            "check",
            "plies < 9",
            "clock < 99",
            "P[h4]",
            "a[1-4]",
            "pattern(\"8/8/p7/8/8/P7/8/8\")",
        ];
        let position = self.position();
        let fen = position.to_string();
        let square = Square::at(self.random.u32(16..48));
        match self.random.u8(..5) {
            0 | 1 => {
                let fields = Vec::from_iter(fen.split(' ').take(self.random.usize(1..5)));
                format!("position(\"{}\")", fields.join(" "))
            }
            2 if self.random.bool() => {
                // Three files of a board, which often have a pawn and its blocker.
                let file = self.random.u32(..6);
                let rank = |rank: u32| {
                    let men =
                        (file..file + 3).map(|file| position.piece_at(Square::at(8 * rank + file)));
                    let men = men.map(|man| man.map_or('1', |man| man.to_char()));
                    "1".repeat(file as usize)
                        + &String::from_iter(men)
                        + &"1".repeat(5 - file as usize)
                };
                let ranks = [5, 4, 3, 2].map(rank).join("/");
                let merged = (2..=8).rev().fold(ranks, |ranks, gap| {
                    ranks.replace(&"1".repeat(gap), &gap.to_string())
                });
                format!("pattern(\"8/8/{merged}/8/8\")")
            }
            2 => format!(
                "{}[{square}]",
                self.random.choice(["P", "n", "B", "q"]).unwrap()
            ),
            _ => self.random.choice(OTHERS).unwrap().to_owned(),
        }
    }

    fn selection(&mut self) -> (String, Selection) {
        let depth = self.random.usize(..4);
        let query = self.query(depth);
        let selection = Selection::new().query(&query).unwrap();
        let way = self.random.u8(..10);
        let selection = match way {
            0 | 1 => selection.invert(true),
            2 => selection.in_variations(true),
            3 => selection.records(5..=9).records(100..=250),
            4 => selection.sample(0.5, 1),
            5 => selection.records(..=self.random.u64(1..300)),
            _ => selection,
        };
        (format!("{query}, in way {way}"), selection)
    }
}

fn indexed(text: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, text).unwrap();
    assert_eq!(Database::open(&path).index().unwrap().files, 1);
    (folder, path)
}

fn append(path: &Path, text: &[u8]) {
    File::options()
        .append(true)
        .open(path)
        .unwrap()
        .write_all(text)
        .unwrap();
}

fn segments(path: &Path) -> usize {
    let index = IndexFile::open(&path_of_index(path)).unwrap().unwrap();
    index.contents.segments.len()
}

/// The output of one of five jobs, and all that its report says.
fn run(job: usize, database: Database, position: &Position) -> (String, Vec<String>) {
    let mut out = Vec::new();
    let output = Output::writer(&mut out);
    let report: Result<Report> = match job {
        0 => Filter::default().count(database, output),
        1 => Filter::default().run(database, output),
        2 => Format::default().run(database, output),
        3 => {
            let fields = ["record", "line", "byte_offset", "White", "plies"];
            let schema = Schema::new(Per::Game, &fields).unwrap();
            Export {
                schema,
                ..Export::default()
            }
            .run(database, output)
        }
        _ => {
            drop(output);
            let explore = Explore {
                position: position.clone(),
                player: (position.turn() == Color::Black && job == 5).then(|| "Beta".to_owned()),
                ..Explore::default()
            };
            explore.games(database).map(|(moves, report)| {
                out.extend(moves.to_csv().bytes());
                report
            })
        }
    };
    let said = match report {
        Ok(report) => {
            let counts = format!("{} selected, {} invalid", report.selected, report.invalid);
            let messages = report.messages.iter().map(|message| format!("{message:?}"));
            messages.chain([counts]).collect()
        }
        Err(error) => vec![error.to_string()],
    };
    (String::from_utf8_lossy(&out).into_owned(), said)
}

fn compare(games: &mut Games, path: &Path, rounds: usize) {
    for round in 0..rounds {
        let ((what, selection), position) = (games.selection(), games.position());
        // Counts are answered from the index alone, so they come most often.
        let job = [0, 1, 0, 2, 0, 3, 4, 0, 4, 5][round % 10];
        let selection = if round % 20 == 6 {
            Selection::new()
        } else {
            selection
        };
        let [with, without] = [true, false].map(|uses_index| {
            let database = Database::open(path)
                .select(selection.clone())
                .use_index(uses_index);
            let database = database
                .on_invalid(OnInvalid::Report)
                .threads(1 + round % 3);
            run(job, database, &position)
        });
        assert_eq!(with, without, "job {job}: {what} from {position}");
    }
}

#[test]
fn random_searches_give_what_they_give_without_the_index() {
    let mut games = Games::new();
    let (_folder, path) = indexed(&games.text(300));
    compare(&mut games, &path, 300);
}

/// A game of over a mebibyte. It is read as a stream, and keeps its segment from being made again.
fn long_game() -> Vec<u8> {
    format!(
        "[White \"Long\"]\n\n1. e4 {{{}}} *\n\n",
        "word\n".repeat(250_000)
    )
    .into_bytes()
}

#[test]
fn appended_games_get_a_segment_of_their_own_and_may_finish_the_last() {
    let mut games = Games::new();
    let first = [
        games.text(100),
        long_game(),
        games.text(20),
        b"[White \"Cut\"]\n\n1. e4 ".to_vec(),
    ];
    let (_folder, path) = indexed(&first.concat());
    append(&path, &[b"e5 1-0\n\n".to_vec(), games.text(100)].concat());
    let report = Database::open(&path).index().unwrap();
    assert!(report.messages[0].to_string().contains("had to be read"));
    assert_eq!(segments(&path), 2);
    compare(&mut games, &path, 20);

    // The second segment is small, so it grows, and no third is started.
    append(&path, &games.text(10));
    assert_eq!(Database::open(&path).index().unwrap().files, 1);
    assert_eq!(segments(&path), 2);
    assert!(!Database::open(&path).check_index().unwrap().has_faults());
}

#[test]
fn frames_are_indexed_wherever_they_cut_the_games() {
    let mut games = Games::new();
    let frames = |text: Vec<u8>| Vec::from_iter(text.chunks(3000).map(frame)).concat();
    let (_folder, path) = indexed(&frames(games.text(150)));
    compare(&mut games, &path, 10);
    append(&path, &frames(games.text(50)));
    assert_eq!(Database::open(&path).index().unwrap().files, 1);
    compare(&mut games, &path, 20);
}

/// No answer would show that the index is used, so the file is changed behind its back.
#[test]
fn games_that_are_ruled_out_are_not_read() {
    let text = ["1. d4 d5 *\n\n", "1. e4 e5 *\n\n"].repeat(20).concat();
    let (_folder, path) = indexed(text.as_bytes());
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, text.replace("d4", "d5")).unwrap();
    let search = || {
        let selection = Selection::new().query("P[e4]").unwrap();
        let database = Database::open(&path)
            .select(selection)
            .on_invalid(OnInvalid::Skip);
        Filter::default()
            .run(database, Output::writer(Vec::new()))
            .unwrap()
    };
    let stale = search();
    assert_eq!((stale.selected, stale.skipped), (20, 20));
    let is_about_index = |kind: &NoticeKind| *kind == NoticeKind::UnusableIndex;
    assert!(matches!(&stale.messages[..], [Message::Notice { kind, .. }] if is_about_index(kind)));

    File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(time)
        .unwrap();
    let trusted = search();
    assert_eq!(
        (trusted.selected, trusted.skipped, trusted.records),
        (20, 0, 40)
    );
    assert!(Database::open(&path).check_index().unwrap().has_faults());
}
