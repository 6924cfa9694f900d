//! Games with a known mistake: composed ones, and seeded random ones.

use fastrand::Rng;

use super::{Budget, Line, search};
use crate::{
    Diagnostic, Games, Position, Validator,
    lint::{Settings, fix},
    record::{Item, Items, ReadOptions},
    syntax::{Language, sniff::Notation},
};

const GAME: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 Nbd2 \
    Bb7 Bc2 Re8 Nf1 Bf8 Ng3 g6 Bg5 h6 Bd2 Bg7 a4 c5 d5 c4 b4 cxb3 Bxb3 Nc5 Nh2 Nh7 Qf3 h5 Rad1 \
    Qe7";
const WRONG_KNIGHT: &str = "1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6 4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6 *";

fn findings(pgn: &str) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    Validator::new()
        .validate(pgn.as_bytes(), |diagnostic| found.push(diagnostic))
        .unwrap();
    found
}

#[track_caller]
fn only_finding(pgn: &str) -> Diagnostic {
    let mut found = findings(pgn);
    assert_eq!(found.len(), 1, "{pgn}: {found:#?}");
    found.remove(0)
}

/// The finding for `GAME` with some of its text replaced.
#[track_caller]
fn with_mistake(right: &str, wrong: &str) -> Diagnostic {
    assert!(GAME.contains(right));
    only_finding(&format!("{} *", GAME.replacen(right, wrong, 1)))
}

fn repairs(finding: &Diagnostic) -> Vec<(u32, &str)> {
    let repairs = finding.repairs().iter();
    repairs.map(|repair| (repair.ply, &*repair.san)).collect()
}

#[track_caller]
fn assert_says(finding: &Diagnostic, words: &str) {
    let help = finding.help.as_deref().unwrap_or_default();
    assert!(help.contains(words), "{help:?} lacks {words:?}");
}

#[test]
fn a_miswritten_move_comes_first() {
    for (right, wrong, ply, san) in [
        ("Nbd7", "Nfd7", 20, "Nbd7"),
        ("Nbd2", "Nfd2", 21, "Nbd2"),
        ("Nbd2", "Nd2", 21, "Nbd2"),
        ("Nf6", "Nf3", 8, "Nf6"),
        ("Bb5", "Qb5", 5, "Bb5"),
        ("a4 c5", "a4 c6", 34, "c5"),
        ("O-O Be7", "O-O-O Be7", 9, "O-O"),
    ] {
        let finding = with_mistake(right, wrong);
        assert_eq!(repairs(&finding)[0], (ply, san), "{wrong}");
        assert_says(&finding, san);
    }
}

#[test]
fn missing_repeated_and_swapped_moves_are_named() {
    for (right, wrong, words) in [
        (
            "Re1 b5",
            "b5",
            "a move by White is probably missing at move 6",
        ),
        (
            "Re1 b5",
            "Re1",
            "a move by Black is probably missing at move 6",
        ),
        (
            "Nf1 Bf8 ",
            "",
            "a pair of moves is probably missing at move 13",
        ),
        ("Re1", "Re1 Re1", "`6. Re1` is probably repeated"),
        (
            "Re1 b5",
            "Re1 b5 Re1 b5",
            "`6. Re1 b5` is probably repeated",
        ),
        (
            "Re1 b5",
            "b5 Re1",
            "`6. b5` and `6... Re1` are probably swapped",
        ),
        (
            "Nf1 Bf8 Ng3",
            "Ng3 Bf8 Nf1",
            "`13. Ng3` and `14. Nf1` may be swapped",
        ),
        ("Nf1 Bf8 Ng3 g6", "Ng3 g6 Nf1 Bf8", "swapped"),
    ] {
        let finding = with_mistake(right, wrong);
        assert_says(&finding, words);
        assert_eq!(repairs(&finding), [], "{wrong}");
    }
}

#[test]
fn a_gap_in_the_numbers_places_a_missing_pair() {
    let finding =
        only_finding("1. e4 e5 2. Nf3 Nc6\n4. d3 d6 5. h3 h6\n6. O-O Nf6 7. Re1 Be7 8. Bb3 O-O *");
    assert_says(&finding, "missing at move 3, before `d3`: with `3. Bc4`");
    assert_eq!((finding.line, finding.related()[0].line), (3, 2));
}

#[test]
fn a_repair_has_its_place_in_the_input() {
    let pgn = format!(
        "1. e4 *\r\n\r\n{{é}} {}",
        WRONG_KNIGHT.replace(" 5. ", "\r\n5. ")
    );
    let finding = only_finding(&pgn);
    let repair = &finding.repairs()[0];
    let place = &finding.related()[0];
    assert_eq!((finding.line, repair.line, repair.column), (4, 3, 28));
    assert_eq!(
        (place.line, place.column, place.end_column, place.record),
        (3, 28, 32, Some(2))
    );
}

#[test]
fn a_variation_is_repaired_within_itself() {
    let pgn = "1. d4 d5 2. c4 (2. Nf3 Nf6 3. Nfd2 (3. c4) e6 4. e3 c5 5. Ne5 Nc6 6. Ndf3 Bd6) e6 *";
    assert_eq!(repairs(&only_finding(pgn))[0], (5, "Nbd2"));
}

#[test]
fn plies_count_from_the_start_of_the_game() {
    let pgn = "[SetUp \"1\"]\n[FEN \"r4rk1/8/8/8/8/8/8/1K6 b - - 0 30\"]\n\n\
        30... Rad8 31. Kc2 Ra2+ 32. Kc3 Rd1 33. Kb3 Rad2 *";
    let finding = only_finding(pgn);
    assert_eq!(repairs(&finding)[0], (1, "Rfd8"));
    assert_says(&finding, "`30... Rfd8` instead of `Rad8`");
}

#[test]
fn a_known_cause_wins_unless_the_game_rules_it_out() {
    let opening = "1. e4 e5 2. Nf3 Nc6 3. Bb5 Nge7 4. Bxc6 Bxc6 5. d3";
    let finding = only_finding(&format!("{opening} d6 6. O-O Rb8 7. h3 h6 *"));
    assert_says(&finding, "the pawn's capture `bxc6`");
    assert_eq!(repairs(&finding), [(8, "bxc6")]);
    let finding = only_finding(&format!("{opening} Be7 6. O-O b6 7. h3 Nd4 *"));
    assert_eq!(repairs(&finding)[0], (8, "Nxc6"));
}

#[test]
fn the_end_of_a_game_gets_few_guesses() {
    // The knight could have gone to f3 or to h3.
    assert_eq!(repairs(&only_finding("1. e4 e5 2. Ng3 *")), []);
    // Nothing after it confirms that the earlier knight move was the wrong one.
    let finding = only_finding("1. d4 d5 2. Nf3 Nf6 3. Nfd2 e6 4. e3 c5 5. Ne5 *");
    assert!(finding.repairs().iter().all(|repair| repair.ply == 9));
    assert_says(
        &only_finding("1. d3 d6 2. Nf3 e6 3. Nd2 *"),
        "`Nbd2` or `Nfd2`",
    );
}

#[test]
fn a_change_that_meets_a_second_fault_is_no_repair() {
    let pgn = format!(
        "{} *",
        GAME.replace("Bb3 d6", "Nb3 d6").replace("Nc5", "Ka1")
    );
    let finding = only_finding(&pgn);
    assert_says(
        &finding,
        "did you mean `Bb3`? Then play goes on as far as `20. Bxb3`",
    );
    assert_eq!(repairs(&finding), []);
}

#[test]
fn marks_that_the_mistake_made_wrong_are_neither_reported_nor_fixed() {
    // With the pawn on c6 the bishop gives no check. With it on c5, `Bb5` looks as if it lacked a
    // `+`.
    let pgn = "1. e4 c5 2. d4 d5 3. Bb5 cxb5 4. exd5 b4 5. Nf3 Nf6 *";
    assert_eq!(repairs(&only_finding(pgn))[0], (2, "c6"));
    let mut items = Items::default();
    let item = items.first(pgn.as_bytes(), Notation::Pgn, ReadOptions::default());
    assert!(fix::fix_record(&item, &Settings::default()).is_none());
}

#[test]
fn readers_that_only_skip_a_game_do_not_search_it() {
    let error = Games::new(WRONG_KNIGHT.as_bytes())
        .next()
        .unwrap()
        .unwrap_err();
    assert!(!format!("{error:?}").contains("Nbd2"));
}

fn random_moves(random: &mut Rng, plies: usize) -> Vec<String> {
    let mut position = Position::default();
    let mut moves = Vec::new();
    while let Some(played) = random
        .choice(position.legal_moves())
        .filter(|_| moves.len() < plies)
    {
        moves.push(position.san(played).unwrap());
        position.play(played).unwrap();
    }
    moves
}

fn can_be_played(moves: &[String]) -> bool {
    let mut position = Position::default();
    moves.iter().all(|text| {
        position
            .parse_move(text)
            .is_ok_and(|played| position.play(played).is_ok())
    })
}

#[test]
fn every_repair_lets_a_random_game_be_played_and_the_true_one_is_among_them() {
    let mut random = Rng::with_seed(15);
    let mut broken = 0;
    let mut found = 0;
    while broken < 100 {
        let right = random_moves(&mut random, 80);
        let at = random.usize(..50);
        let Some(digit) = right.get(at).and_then(|text| text.rfind(char::is_numeric)) else {
            continue;
        };
        let mut moves = right.clone();
        // The next rank: 1 and 2 change places, as do 3 and 4, and so on.
        let rank = ((moves[at].as_bytes()[digit] - b'1') ^ 1) + 1;
        moves[at].replace_range(digit..=digit, &rank.to_string());
        if can_be_played(&moves) {
            continue;
        }
        broken += 1;
        for finding in findings(&format!("{} *", moves.join(" "))) {
            for repair in finding.repairs() {
                let mut repaired = moves.clone();
                assert_eq!(repaired[repair.ply as usize - 1], repair.written);
                repaired[repair.ply as usize - 1].clone_from(&repair.san);
                assert!(can_be_played(&repaired), "{repair:?} in {moves:?}");
            }
            found += usize::from(repairs(&finding).contains(&(at as u32 + 1, &right[at])));
        }
    }
    assert!(found >= 90, "{found} of {broken}");
}

#[test]
fn the_search_stops_when_its_budget_is_spent() {
    let mut items = Items::default();
    let item = items.first(
        WRONG_KNIGHT.as_bytes(),
        Notation::Pgn,
        ReadOptions::default(),
    );
    let Item::Game(game) = item else {
        panic!("this is a game")
    };
    let tokens = &game.syntax.tokens;
    let fault = tokens
        .iter()
        .position(|token| token.span.of(game.text) == b"Ne5");
    let line = Line::around(
        tokens,
        fault.unwrap(),
        &Position::default(),
        Language::ENGLISH,
    )
    .unwrap();
    let count = |mut budget: Budget| search::whole_line(&line, &mut budget).candidates.len();
    assert_eq!(count(Budget(1)), 0);
    assert_ne!(count(Budget::for_line(&line)), 0);
}
