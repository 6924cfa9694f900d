use super::*;
use crate::{
    game::tests::{random_movetext, with_record},
    lint::{self, Settings},
    record::Item,
};

fn written(text: &str, options: PgnOptions) -> String {
    with_record(text.as_bytes(), |record| {
        let start = record.start().unwrap();
        crate::write::to_string(|out| game(out, record, &start, &options.style))
    })
}

fn movetext(text: &str, options: PgnOptions) -> String {
    let pgn = written(text, options);
    pgn.split_once("\n\n").unwrap().1.trim_end().to_owned()
}

fn stripping(part: PgnPart) -> PgnOptions {
    PgnOptions::default().strip(part)
}

#[test]
fn the_roster_comes_first_and_other_tags_are_sorted() {
    let text = "[Z \"a \\\"b\\\"\"]\n[White \"W\"]\n[A \"1\"]\n[A \"1\"]\n\n1-0";
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n\
        [White \"W\"]\n[Black \"?\"]\n[Result \"1-0\"]\n[A \"1\"]\n[Z \"a \\\"b\\\"\"]\n\n1-0\n\n";
    assert_eq!(written(text, PgnOptions::default()), expected);
}

#[test]
fn a_fen_tag_gets_its_setup_tag_and_outlives_stripping() {
    let text = "[Fen \"k7/8/8/8/8/8/8/K7 b - -\"]\n[ECO \"A00\"]\n\n1... Kb8 *";
    let end = "\"*\"]\n[FEN \"k7/8/8/8/8/8/8/K7 b - - 0 1\"]\n[SetUp \"1\"]\n\n1... Kb8 *\n\n";
    assert!(written(text, stripping(PgnPart::Tags)).ends_with(end));
}

#[test]
fn blacks_move_is_numbered_only_after_an_interruption() {
    let text = "1.e4! e5 2.Nf3{a}Nc6 3.Bb5(3.d4)a6*";
    assert_eq!(
        movetext(text, PgnOptions::default()),
        "1. e4 $1 e5 2. Nf3 { a } 2... Nc6 3. Bb5 (3. d4) 3... a6 *"
    );
    let bare = stripping(PgnPart::Comments).strip(PgnPart::Variations);
    assert_eq!(movetext(text, bare), "1. e4 $1 e5 2. Nf3 Nc6 3. Bb5 a6 *");
}

#[test]
fn a_line_never_breaks_inside_a_command() {
    assert_eq!(
        movetext(
            "1. e4 {a [%cal Ge2e4, Gd2d4] b} *",
            PgnOptions::default().width(10)
        ),
        "1. e4 { a\n[%cal Ge2e4, Gd2d4]\nb } *"
    );
}

#[test]
fn a_brace_keeps_a_line_comment_what_it_is() {
    assert_eq!(
        movetext("1. e4 ; a } b\ne5 ; plain\n*", PgnOptions::default()),
        "1. e4 ; a } b\n1... e5 { plain } *"
    );
}

#[test]
fn a_fault_in_what_is_stripped_is_no_obstacle() {
    let cases = [
        (
            "1. e4 e5 (1... Ke3 (1... c5) 2. d4) 2. d4 *",
            PgnPart::Variations,
        ),
        ("(1. d4) 1. e4 e5 2. d4 *", PgnPart::Variations),
        ("1. e4 $999 e5 2. d4 *", PgnPart::Nags),
        ("1. e4 {[%clk soon]} e5 2. d4 *", PgnPart::Commands),
        ("1. e4 {[%clk soon] a} e5 2. d4 *", PgnPart::Comments),
        ("[PlyCount \"9\"]\n\n1. e4 e5 2. d4 *", PgnPart::Tags),
    ];
    for (text, part) in cases {
        assert_eq!(movetext(text, stripping(part)), "1. e4 e5 2. d4 *");
        with_record(text.as_bytes(), |record| {
            let findings = lint::check(&Item::Game(*record), &Settings::default());
            let hidden = |strip: Strip| {
                let stripped = strip.text_of(record);
                findings
                    .iter()
                    .filter(|it| stripped.contains(it.span))
                    .count()
            };
            assert_eq!(hidden(stripping(part).style.strip), 1, "{text}");
            assert_eq!(hidden(Strip::default()), 0);
        });
    }
}

#[test]
fn clocks_and_evaluations_are_stripped_apart() {
    let text = "1. e4 { [%eval 0.3] [%clk 0:01:00] } e5 {a [%emt 3] [%csl Ga1]} *";
    assert_eq!(
        movetext(text, stripping(PgnPart::Clocks)),
        "1. e4 { [%eval 0.3] } 1... e5 { a [%csl Ga1] } *"
    );
    assert_eq!(
        movetext(text, stripping(PgnPart::Evals)),
        "1. e4 { [%clk 0:01:00] } 1... e5 { a [%emt 3] [%csl Ga1] } *"
    );
}

#[test]
fn bare_moves_stand_on_one_line() {
    let parts = [
        PgnPart::AllTags,
        PgnPart::MoveNumbers,
        PgnPart::Results,
        PgnPart::Checks,
    ];
    let options = parts
        .into_iter()
        .fold(PgnOptions::default(), PgnOptions::strip);
    let options = options.layout(PgnLayout::OneLine);
    let text = "[White \"W\"]\n\n1. f3 ; {a}\ne5 2. g4 Qh4# 0-1";
    assert_eq!(written(text, options.clone()), "f3 { (a) } e5 g4 Qh4\n");
    assert_eq!(written("[White \"W\"]\n\n*", options), "\n");
}

#[test]
fn a_fen_comment_follows_the_nags() {
    let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let options = PgnOptions::default().fen_comments(true).width(20);
    assert_eq!(
        movetext("1. e4! {a} *", options),
        format!("1. e4 $1\n{{ {fen} }}\n{{ a }} *")
    );
}

#[test]
fn in_lines_a_comment_keeps_its_breaks() {
    let text = "1. e4! {Plans: \r\n  1) d4\r\n\r\n[see]} e5 (1... c5 {a} (1... e6)) *";
    let expected = "1. e4 $1\n{ Plans:\n  1) d4\n\n [see] }\n1... e5\n\
        (\n  1... c5\n  { a }\n  (\n    1... e6\n  )\n)\n*";
    assert_eq!(
        movetext(text, PgnOptions::default().layout(PgnLayout::Lines)),
        expected
    );
}

#[test]
fn every_layout_is_idempotent_and_loses_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    let plain = PgnOptions::default;
    for _ in 0..150 {
        let text = random_movetext(&mut random);
        for layout in [PgnLayout::Wrapped, PgnLayout::Lines, PgnLayout::OneLine] {
            let options = plain().layout(layout).fen_comments(random.bool());
            let once = written(&text, options.clone());
            assert_eq!(written(&once, options), once);
            let bare = stripping(PgnPart::Comments);
            assert_eq!(written(&once, bare.clone()), written(&text, bare));
            assert!(layout != PgnLayout::OneLine || once.lines().count() == 1);
        }
        let in_lines = written(&text, plain().layout(PgnLayout::Lines));
        assert_eq!(written(&in_lines, plain()), written(&text, plain()));
    }
}
