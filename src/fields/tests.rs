//! Rows from end to end. The expected values follow from the rules and from the fields'
//! definitions.

use super::*;
use crate::{
    record::{Item, Items, Place, ReadOptions},
    syntax::sniff::Notation,
};

/// Gives `check` the record with which `text` starts. A position line is known by its slashes.
pub(crate) fn with_record<T>(text: &str, check: impl FnOnce(&Record<'_>) -> T) -> T {
    let is_position = !text.contains('[') && text.matches('/').count() == 7;
    let notation = if is_position {
        Notation::Positions
    } else {
        Notation::Pgn
    };
    let mut items = Items::default();
    let item = items.first(text.as_bytes(), notation, ReadOptions::default());
    let place = Place {
        offset: None,
        guess: None,
        row: None,
        file: "a.pgn",
        record: 7,
        line: 30,
    };
    check(&Record::new(&item, place))
}

pub(super) fn write<S: Sink>(rows: &mut Rows<S>, text: &str, batch: &mut S::Batch) -> bool {
    struct Plain<'a, B>(&'a mut B);
    impl<B> Outlet<B> for Plain<'_, B> {
        fn batch(&mut self) -> &mut B {
            self.0
        }

        fn between_plies(&mut self, _: &crate::record::Game<'_>) {}
    }
    with_record(text, |record| {
        if rows.per() == Per::Ply && matches!(record.item, Item::Game(_)) {
            let choice = PlyChoice {
                in_variations: true,
                is_wanted: |_| true,
            };
            return rows.write_plies(record, None, choice, &mut Plain(batch));
        }
        rows.write_record(record, batch, |mut visitor| {
            let (start, line) = record.item.replay(&mut visitor)?;
            Some(visitor.finish(start, line))
        })
    })
}

pub(super) fn parsed(fields: &str, per: Per) -> Vec<Field> {
    Field::parse_all(&Vec::from_iter(fields.split(',')), per).unwrap()
}

fn table(format: TableFormat, fields: &str, per: Per, text: &str) -> Vec<String> {
    let fields = parsed(fields, per);
    let sink = TextSink::new(&fields, format, true);
    let mut out = Vec::new();
    assert!(write(
        &mut Rows::new(fields, per, FieldOptions::default(), sink),
        text,
        &mut out
    ));
    String::from_utf8(out)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

pub(super) fn csv(fields: &str, per: Per, text: &str) -> Vec<String> {
    table(TableFormat::Csv, fields, per, text)
}

#[test]
fn fields_of_a_game() {
    let game = "[TimeControl \"180+0.5\"]\n\n1. e4 {[%clk 0:03:00]} e5 (1... c5) 2. Nf3 0-1";
    let fields =
        "record,winner,time_base,time_increment,has_clock,has_eval,has_comments,has_variations";
    assert_eq!(
        csv(fields, Per::Game, game),
        ["7,black,180,0.5,true,false,false,true"]
    );
    assert_eq!(
        csv("movetext,opening_eco,opening_name", Per::Game, game),
        ["1. e4 e5 2. Nf3,C40,King's Knight Opening"]
    );
    let from_black = "[FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 9\"]\n\n9... Kd7 10. Ra7+ *";
    assert_eq!(
        csv("line,movetext,opening_name", Per::Game, from_black),
        ["30,9... Kd7 10. Ra7+,"]
    );
}

#[test]
fn a_rating_of_zero_is_absent() {
    let game = "[WhiteElo \"0\"]\n[BlackElo \"-1\"]\n[WhiteRatingDiff \"0\"]\n\n*";
    assert_eq!(
        csv("WhiteElo,BlackElo,WhiteRatingDiff", Per::Game, game),
        [",,0"]
    );
}

#[test]
fn fields_of_a_move() {
    let game = "[FEN \"4k3/1P1p4/8/4P3/8/8/8/4K2R b K - 0 5\"]\n\n\
        5... d5 6. exd6 Kd7 7. b8=N+ Kxd6 8. O-O *";
    assert_eq!(
        csv(
            "move_number,side,piece,promotion,capture,castling,en_passant,check",
            Per::Ply,
            game
        ),
        [
            "5,black,pawn,,false,false,false,false",
            "6,white,pawn,,true,false,true,false",
            "6,black,king,,false,false,false,false",
            "7,white,pawn,knight,false,false,false,true",
            "7,black,king,,true,false,false,false",
            "8,white,king,,false,true,false,false",
        ]
    );
    let ends = "[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 1\"]\n\n1. Qf8# (1. Qf7) 1-0";
    assert_eq!(
        csv("checkmate,stalemate", Per::Ply, ends),
        ["true,false", "false,true"]
    );
    assert_eq!(
        csv("legal_moves_before", Per::Ply, "1. e4 e5 2. d4 *"),
        ["20", "20", "29"]
    );
}

#[test]
fn the_board_before_a_move_is_the_board_after_the_last() {
    // A double push, en passant, a step, a promotion, a capture and castling.
    let game = "[FEN \"4k3/1P1p4/8/4P3/8/8/r7/4K2R b K - 0 5\"]\n\n\
        5... d5 6. exd6 Kd7 7. b8=N+ Kxd6 8. O-O Rf2 9. Rxf2 *";
    let before = csv("board_before", Per::Ply, game);
    let after = csv("board_after", Per::Ply, game);
    assert_eq!(before[1..], after[..7]);
    // From a1: White's king and rook, and Black's rook on a2.
    assert!(before[0].starts_with("0 0 0 0 6 0 0 4 10 0 "));
}

#[test]
fn a_variation_has_the_past_of_the_move_that_it_replaces() {
    let game = "[TimeControl \"60+1\"]\n\n\
        1. e4 { [%eval 0.3] [%clk 0:01:00] } e5 { [%eval 0.5] [%clk 0:00:59] } \
        2. Nf3 { [%eval 0.4] [%clk 0:00:55] } (2. f4 {[%eval -0.1,20] [%clk 0:01:01.5]} \
        (2. d4) d5) Nc6 {[%emt 0:00:02] [%eval 0.9]} *";
    assert_eq!(
        csv("ply,san,time_spent,cp_before,cp_loss,depth", Per::Ply, game),
        [
            "1,e4,,,0,",
            "2,e5,,30,20,",
            "3,Nf3,6,50,10,",
            "3,f4,-0.5,50,60,20",
            "3,d4,,50,,",
            "4,d5,,-10,,",
            "4,Nc6,2,40,50,"
        ]
    );
}

#[test]
fn a_profile_evaluates_the_moves_of_the_main_line_that_have_no_score() {
    let game = "{[%evp 0,3,19,38,25,30]} 1. e4 (1. d4) e5 {[%eval 0.5]} 2. Nf3 Nc6 *";
    assert_eq!(
        csv("san,cp_after", Per::Ply, game),
        ["e4,38", "d4,", "e5,50", "Nf3,30", "Nc6,"]
    );
    let owned: crate::Game = game.parse().unwrap();
    let scores = Vec::from_iter(owned.main_nodes().map(|node| owned.evaluation(node)));
    let wanted = [Some(38), Some(50), Some(30), None];
    assert_eq!(
        scores,
        wanted.map(|score| score.map(crate::Evaluation::Centipawns))
    );
}

#[test]
fn only_the_standard_start_has_a_score() {
    assert_eq!(csv("cp_loss", Per::Ply, "1. g4 {[%eval -0.9]} *"), ["105"]);
    let set_up = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra7 {[%eval 0.0]} *";
    assert_eq!(csv("ply,cp_loss", Per::Ply, set_up), ["1,"]);
}

/// The `time_spent` of the last two plies. Each side's clock falls by 5 seconds at each move, from
/// `first_clock` for White and from three minutes for Black.
fn last_times(tags: &[(&str, &str)], first_clock: usize, moves: &str) -> String {
    let mut game = String::new();
    for (name, value) in tags {
        game += &format!("[{name} \"{value}\"]\n");
    }
    for (index, word) in moves.split_whitespace().enumerate() {
        let clock = [first_clock, 180][index % 2] - 5 * (index / 2);
        game += &format!("\n{word} {{[%clk {clock}]}}");
    }
    let rows = table(
        TableFormat::JsonLines,
        "time_spent",
        Per::Ply,
        &(game + " *"),
    );
    let last_two = rows[rows.len() - 2..].join(" ");
    last_two.replace("{\"time_spent\":", "").replace('}', "")
}

#[test]
fn the_increment_counts_only_where_the_clock_added_it() {
    const CONTROL: (&str, &str) = ("TimeControl", "180+2");
    const LICHESS: (&str, &str) = ("Site", "https://lichess.org/abcdefgh");
    const BROADCAST: (&str, &str) = ("Site", "https://lichess.org/broadcast/a/b/c");
    const ARENA: (&str, &str) = ("Event", "Hourly Blitz Arena");
    let (open, mate) = ("f3 e5 g4 Nc6", "f3 e5 g4 Qh4#");
    let [fourfold, fivefold] = [3, 4].map(|times| "Nf3 Nf6 Ng1 Ng8 ".repeat(times));
    for (tags, first_clock, moves, wanted) in [
        (&[CONTROL, LICHESS, ARENA][..], 180, open, "7 7"),
        (&[CONTROL, LICHESS, ARENA], 90, open, "5 7"),
        (&[CONTROL, LICHESS, ("Event", "Swiss")], 90, open, "7 7"),
        (&[CONTROL, ARENA], 90, open, "7 7"),
        (&[CONTROL, ("BlackBerserk", "true")], 180, open, "7 5"),
        (&[CONTROL, LICHESS], 180, mate, "7 5"),
        (&[CONTROL, BROADCAST], 180, mate, "7 7"),
        (&[CONTROL, LICHESS], 180, &fourfold, "7 7"),
        (&[CONTROL, LICHESS], 180, &fivefold, "7 5"),
        (&[CONTROL, ("WhiteTimeControl", "180+9")], 180, open, "14 7"),
        (&[("BlackTimeControl", "180")], 180, open, "null 5"),
        (&[("TimeControl", "-")], 180, open, "null null"),
    ] {
        assert_eq!(
            last_times(tags, first_clock, moves),
            wanted,
            "{tags:?} {moves}"
        );
    }
}

#[test]
fn a_nag_before_the_first_move_of_a_line_belongs_to_that_move() {
    assert_eq!(
        csv("san,nags", Per::Ply, "$14 1. e4! ($142 1. d4 $2) $10 e5 *"),
        ["e4,14 1 10", "d4,142 2", "e5,"]
    );
}

#[test]
fn json_has_types_and_csv_guards_formulas() {
    let game =
        "[White \"=a, \\\"b\\\"\"]\n[WhiteRatingDiff \"+05\"]\n[WhiteElo \"?\"]\n\n1. e4 e5 *";
    let fields = "White,WhiteRatingDiff,WhiteElo,san,has_eval";
    assert_eq!(
        csv(fields, Per::Game, game),
        ["\"'=a, \"\"b\"\"\",+5,,e4 e5,false"]
    );
    assert_eq!(
        table(TableFormat::JsonLines, fields, Per::Game, game),
        [
            r#"{"White":"=a, \"b\"","WhiteRatingDiff":5,"WhiteElo":null,"san":["e4","e5"],"has_eval":false}"#
        ]
    );
    let line = "4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O Ra8+; am Ke3;";
    assert_eq!(csv("bm_uci,am_uci", Per::Game, line), ["e1c1 a1a8,"]);
}

#[test]
fn columns_keep_only_playable_games_and_count_what_does_not_fit() {
    let fields = parsed("WhiteElo,uci,capture,clock,nags,board_after", Per::Ply);
    let sink = ColumnSink::new(&fields);
    let mut rows = Rows::new(fields, Per::Ply, FieldOptions::default(), sink);
    let mut columns = Columns::default();
    for game in [
        "[WhiteElo \"2500\"]\n\n1. e4! {[%clk 1.5]} d5 2. exd5 *",
        "[WhiteElo \"strong\"]\n\n1. e4? d5 2. exd5 Qxd5 3. a3 a6 4. Ke3 *",
        "[WhiteElo \"weak\"]\n\n1. Nf3 *",
    ] {
        let mark = columns.len();
        if !write(&mut rows, game, &mut columns) {
            columns.truncate(mark);
        }
    }
    assert_eq!(rows.take_unfit(), [("WhiteElo".to_owned(), 1)]);
    let [elo, uci, capture, clock, nags, board] = columns.columns() else {
        panic!("six columns");
    };
    assert_eq!(
        (elo.integer(2), elo.validity.as_slice()),
        (Some(2500), &[0b0111][..])
    );
    assert_eq!((uci.text(3), clock.float(0)), (Some("g1f3"), Some(1.5)));
    let captures = [0, 1, 2, 3].map(|row| capture.boolean(row));
    assert_eq!(captures, [false, false, true, false].map(Some));
    assert_eq!(
        (nags.integers(0), nags.integers(3)),
        (Some(&[1][..]), Some(&[][..]))
    );
    assert!(board.board(3).is_some() && board.board(4).is_none());
    let squares = board.board(0).unwrap();
    assert_eq!(
        (squares[28], &squares[56..64]),
        (1, &[10, 8, 9, 11, 12, 9, 8, 10][..])
    );
}

#[test]
fn a_slip_in_a_name_is_refused_or_reported() {
    for (name, wanted) in [
        ("fen_befor", "fen_before"),
        ("chekmate", "checkmate"),
        ("SAN", "san"),
    ] {
        let error = Field::parse(name, Per::Ply).unwrap_err();
        assert!(
            matches!(error, FieldError::Misspelled { meant, .. } if meant == wanted),
            "{error}"
        );
    }
    for tag in ["opening", "eco", "site", "Winner", "tag:line", "bm", "link"] {
        assert!(
            Field::parse(tag, Per::Game).unwrap().tag_name().is_some(),
            "{tag}"
        );
    }
    let fields = Field::parse_all(&["White", "Boord", "clock", "promotion"], Per::Ply).unwrap();
    let field_watch = FieldWatch::default().with(&fields);
    assert!(field_watch.missing().is_empty());
    with_record("[White \"a\"]\n\n1. e4 *", |record| {
        field_watch.count(record)
    });
    assert_eq!(
        Vec::from_iter(
            field_watch
                .missing()
                .into_iter()
                .map(|missing| missing.message)
        ),
        [
            "no record has the field `Boord`; did you mean `Board`?",
            "no record has the field `clock`"
        ]
    );
}
