//! The public interface, as a dependent crate sees it.

use std::io::{self, Read};

use chesskit::{
    Color, EnPassantMode, Ending, Epd, Games, Outcome, ParseErrorKind, Position, ReadError,
    Validator,
};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

#[test]
fn polyglot_keys_are_those_of_the_format_specification() {
    let mut position = Position::default();
    let keys = [
        ("e4", 0x823c9b50fd114196),
        ("d5", 0x0756b94461c50fb0),
        ("e5", 0x662fafb965db29d4),
        ("f5", 0x22a48b5a8e47ff78),
        ("Ke2", 0x652a607ca3f242c1),
        ("Kf7", 0x00fdd303c946bdd9),
    ];
    for (san, key) in keys {
        position.play(position.parse_move(san).unwrap()).unwrap();
        assert_eq!(position.polyglot_key(), key, "after {san}");
    }
}

#[test]
fn endings() {
    for (fen, ending) in [
        (
            "k7/8/1K6/8/8/8/8/8 w - - 0 1",
            Some(Ending::InsufficientMaterial),
        ),
        (
            "k7/8/1K6/8/8/8/8/N7 w - - 0 1",
            Some(Ending::InsufficientMaterial),
        ),
        (
            "kb6/8/1K6/8/8/8/8/B7 w - - 0 1",
            Some(Ending::InsufficientMaterial),
        ),
        ("k1b5/8/1K6/8/8/8/8/B7 w - - 0 1", None),
        ("k7/8/1K6/8/8/8/8/NN6 w - - 0 1", None),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", Some(Ending::Stalemate)),
        ("k7/8/1K6/8/8/8/8/7R w - - 100 90", Some(Ending::FiftyMoves)),
        ("k6R/8/1K6/8/8/8/8/8 b - - 150 90", Some(Ending::Checkmate)),
    ] {
        assert_eq!(position(fen).ending(), ending, "{fen}");
    }
}

#[test]
fn a_move_of_another_position_is_refused() {
    let mut start = Position::default();
    let promoting = position("7k/P7/8/8/8/8/8/R3K3 w Q - 0 1");
    for text in ["a8=Q", "O-O-O", "Ra5", "Kd1"] {
        let played = promoting.parse_move(text).unwrap();
        assert!(
            start.play(played).is_err() && start.san(played).is_err(),
            "{text}"
        );
    }
    assert_eq!(start, Position::default());
}

#[test]
fn errors_have_a_kind_and_a_span() {
    let twins = position("7k/8/8/8/8/5N2/8/1N2K3 w - - 0 1");
    for (error, kind, span) in [
        (
            "8/8/8/8/8/8/8/8 x - -".parse::<Position>().unwrap_err(),
            ParseErrorKind::Syntax,
            16..17,
        ),
        (
            "k7/8/8/8/8/8/8/K7 w - - bm Ka2;"
                .parse::<Position>()
                .unwrap_err(),
            ParseErrorKind::Syntax,
            24..30,
        ),
        (
            "k7/8/8/8/8/8/8/K7 w K -".parse::<Position>().unwrap_err(),
            ParseErrorKind::InvalidPosition,
            20..21,
        ),
        (
            "".parse::<Position>().unwrap_err(),
            ParseErrorKind::Syntax,
            0..0,
        ),
        (
            twins.parse_move("Nd2").unwrap_err(),
            ParseErrorKind::AmbiguousMove,
            0..3,
        ),
        (
            twins.parse_move("Nd3").unwrap_err(),
            ParseErrorKind::IllegalMove,
            0..3,
        ),
        (
            twins.parse_move("Sd4").unwrap_err(),
            ParseErrorKind::Syntax,
            0..3,
        ),
    ] {
        assert_eq!((error.kind(), error.span()), (kind, span), "{error}");
    }
}

#[test]
fn an_epd_is_written_so_that_it_reads_back() {
    let mut epd = Epd::new(position("k7/8/8/8/8/8/8/K7 w - - 3 9"));
    epd.push("id", &["a \"b\"; c"]);
    epd.push("bm", &["Ka2", "Kb1"]);
    assert_eq!(
        epd.to_string(),
        r#"k7/8/8/8/8/8/8/K7 w - - id "a \"b\"; c"; bm Ka2 Kb1; fmvn 9; hmvc 3;"#
    );
    assert_eq!(epd.to_string().parse(), Ok(epd));
}

#[test]
fn a_position_survives_serde_with_its_raw_square() {
    let pinned = position("k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2");
    let json = serde_json::to_string(&pinned).unwrap();
    assert_eq!(json, "\"k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2\"");
    assert_eq!(serde_json::from_str::<Position>(&json).unwrap(), pinned);
    assert_eq!("xfen".parse(), Ok(EnPassantMode::Capturable));
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("broken"))
    }
}

#[test]
fn a_failing_reader_gives_its_whole_games_and_not_the_half() {
    let mut games = Games::new("1. e4 1-0\n\n1. d4 d5 2. c".as_bytes().chain(Broken));
    assert_eq!(
        games.next().unwrap().unwrap().outcome(),
        Outcome::Win(Color::White)
    );
    assert!(matches!(games.next(), Some(Err(ReadError::Io(_)))));
    assert!(games.next().is_none());
}

#[test]
fn text_is_decoded_game_by_game() {
    let bytes = b"[White \"R\xc3\xa9ti\"]\n\n*\n\n[White \"R\xe9ti\"]\n\n*\n";
    let names: Vec<String> = Games::new(&bytes[..])
        .map(|game| game.unwrap().tag("White").unwrap().to_owned())
        .collect();
    assert_eq!(names, ["Réti", "Réti"]);
}

/// The reason for each illegal move must name what a player would have to look at.
#[test]
fn illegal_moves_are_explained() {
    let from = |fen: &str, moves: &str| format!("[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n{moves}");
    for (game, words) in [
        (
            "1. e4 a6 2. e5 d5 3. a3 h6 4. exd6".to_owned(),
            "passed a move ago",
        ),
        (
            "1. e4 d6 2. e5 d5 3. exd6".to_owned(),
            "by a single step from d6",
        ),
        ("1. e4 a6 2. e5 c5 3. exc6".to_owned(), "not adjacent"),
        ("1. e4 a6 2. e5 d5 3. exd5".to_owned(), "written `exd6`"),
        (
            from("7k/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "1. exd6"),
            "expose the king on a5 to the black rook on h5",
        ),
        (
            "1. Nf3 a6 2. f4".to_owned(),
            "blocked by the white knight on f3",
        ),
        ("1. e3 a6 2. e5".to_owned(), "already moved"),
        (
            "1. e4 e5 2. e5".to_owned(),
            "does not capture straight ahead",
        ),
        (
            "1. e4 e6 2. d4 Bb4+ 3. Nf3".to_owned(),
            "in check from the black bishop on b4",
        ),
        (
            "1. d4 e6 2. Nc3 Bb4 3. Ne4".to_owned(),
            "pinned to its king by the black bishop on b4",
        ),
        ("1. Qh5".to_owned(), "blocked by the white pawn on e2"),
        (
            from("7k/8/8/8/8/8/8/K7 w - - 0 1", "1. Qa2"),
            "White has no queen",
        ),
        ("1. O-O".to_owned(), "the white bishop on f1 is in the way"),
        (
            from("k4r2/8/8/8/8/8/8/4K2R w K - 0 1", "1. O-O"),
            "f1, which is attacked by the black rook on f8",
        ),
        (
            from(
                "k7/8/8/8/8/8/8/4K2R w K - 0 1",
                "1. Ke2 Kb8 2. Ke1 Ka8 3. O-O",
            ),
            "its king has moved",
        ),
        ("1. e4 Nf3".to_owned(), "legal for White"),
        ("1. f3 e5 2. g4 Qh4# 3. a3".to_owned(), "already over"),
        (
            "1. d3 d6 2. Nf3 e6 3. Nd2 a6 4. Nc3 a5".to_owned(),
            "did you mean `Nfd2`?",
        ),
        (
            "1. e4 e5 2. Bc5 Nc6 3. Qh5 Nf6 4. Qxf7#".to_owned(),
            "did you mean `Bc4`?",
        ),
        (
            from("8/p7/3k4/8/8/4K3/P7/8 w - - 0 50", "50. Ke4 Kd5"),
            "electronic board",
        ),
    ] {
        let mut said = Vec::new();
        let input = format!("{game} *");
        Validator::new()
            .validate(input.as_bytes(), |found| {
                said.push(format!(
                    "{} {}",
                    found.message,
                    found.help.unwrap_or_default()
                ))
            })
            .unwrap();
        assert!(
            matches!(&said[..], [text] if text.contains(words)),
            "{game}: {said:?}"
        );
    }
}

#[test]
fn an_error_of_the_callers_own_is_not_taken_for_a_broken_game() {
    use chesskit::{Database, Error, GameView, Input};

    let pgn = "1. e4 *\n\n1. e5 *\n\n1. Nf3 *\n\n1. e4 *\n";
    // After 1. Nf3 d5 White has no move `e5`.
    let work = |game: &GameView<'_>| {
        let mut end = game.for_each_ply(|_| {})?;
        end.play(end.parse_move("d5")?)?;
        end.parse_move("e5").map(drop)
    };
    let mut games = Games::new(pgn.as_bytes());
    let read: Vec<_> = std::iter::from_fn(|| games.next_view(work)).collect();
    assert!(matches!(
        read[..],
        [
            Ok(()),
            Err(ReadError::Invalid(_)),
            Err(ReadError::Work(_)),
            Ok(())
        ]
    ));
    let mapped: Vec<_> = Database::new([Input::text(pgn)]).map(work).collect();
    assert!(matches!(
        &mapped[..],
        [Ok(()), Err(Error::Record { .. }), Err(Error::Request(text))] if text.contains("`e5`")
    ));
}

#[test]
fn every_type_of_column_can_be_read() {
    use chesskit::{Database, Input, Per, Schema};

    let first_batch = |per, fields: &[&str]| {
        let schema = Schema::new(per, fields).unwrap();
        let mut rows = Database::new([Input::text("1. e4 e5 *")]).rows(&schema);
        rows.next().unwrap().unwrap()
    };
    let games = first_batch(Per::Game, &["uci"]);
    assert_eq!(games.columns()[0].texts(0), Some(vec!["e2e4", "e7e5"]));
    assert_eq!(games.columns()[0].texts(1), None);
    // The key of the initial position, from the description of the Polyglot format.
    let plies = first_batch(Per::Ply, &["polyglot_before"]);
    assert_eq!(plies.columns()[0].key(0), Some(0x463b96181691fc9c));
}
