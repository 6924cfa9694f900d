use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::{
    PgnLayout, PgnOptions,
    game::tests::{all_lines, game, movetext, random_movetext},
};

fn merge(games: impl IntoIterator<Item = Game>, min_games: u32) -> (Vec<Game>, Dropped) {
    merge_in_order(games, min_games, MergeOrder::Input)
}

fn merge_in_order(
    games: impl IntoIterator<Item = Game>,
    min_games: u32,
    order: MergeOrder,
) -> (Vec<Game>, Dropped) {
    let mut merger = Merger::default();
    for game in games {
        merger.add(&game).unwrap();
    }
    let mut written = Written::default();
    let mut games = Vec::new();
    for merged in merger.games(min_games, order) {
        let write = |layout, written: &mut Written| {
            let style = PgnOptions::default().layout(layout).style;
            let mut text = String::new();
            let put = |piece: &[u8]| {
                text += str::from_utf8(piece).unwrap();
                Ok::<(), MergeError>(())
            };
            merged.write(&style, written, put).unwrap();
            text
        };
        let whole = game(&write(PgnLayout::Lines, &mut written));
        for layout in [PgnLayout::Wrapped, PgnLayout::Lines, PgnLayout::OneLine] {
            let expected = whole.to_pgn(&PgnOptions::default().layout(layout));
            assert_eq!(write(layout, &mut Written::default()), expected);
        }
        games.push(whole);
    }
    (games, merger.left_out(written))
}

fn merged_text(texts: &[&str]) -> String {
    movetext(&merge(texts.iter().map(|text| game(text)), 1).0[0])
}

/// Every comment, without its spacing, and every NAG.
fn annotations(game: &Game) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (id, _) in game.tree.subtree(NodeId::START) {
        for note in &game.tree[id].notes {
            found.extend(note.nag().map(|nag| nag.to_string()));
            found.extend(
                game.tree
                    .comment(note)
                    .map(|text| text.split_whitespace().collect()),
            );
        }
    }
    found
}

#[test]
fn the_main_line_is_the_first_move_or_the_commonest() {
    let games = [
        "1. d4 (1. d4) (1. d4) 1-0",
        "1. e4 e5 (1... c5) 0-1",
        "1. e4 c5 2. Nf3 *",
    ];
    assert_eq!(merged_text(&games), "1. d4 (1. e4 e5 (1... c5 2. Nf3)) *");
    let (by_games, _) = merge_in_order(games.map(game), 1, MergeOrder::Games);
    assert_eq!(
        movetext(&by_games[0]),
        "1. e4 (1. d4) 1... c5 (1... e5) 2. Nf3 *"
    );
}

#[test]
fn a_comment_that_opens_a_variation_stays_with_its_move() {
    let (study, played) = ("1. e4 e5 ({Weaker is} 1... f6 {a}) *", "1. e4 f6 {b} *");
    assert_eq!(
        merged_text(&[study, played]),
        "1. e4 e5 ({ Weaker is } 1... f6 { a } { b }) *"
    );
    assert_eq!(
        merged_text(&[played, study]),
        "1. e4 f6 { Weaker is } { b } { a } (1... e5) *"
    );
}

#[test]
fn annotations_are_kept_once() {
    let games = [
        "{i} 1. e4! {a b} e5 ({c} $2 1... f5) *",
        "[A \"b\"] {i} $1 1. e4 {a\nb} f5 $6 {c} {d} *",
    ];
    assert_eq!(
        merged_text(&games),
        "{ i } 1. e4 $1 { a b } 1... e5 ({ c } 1... f5 $2 $6 { d }) *"
    );
}

#[test]
fn special_moves_survive() {
    let text = "1. e4 -- 2. e5 d5 3. exd6 Nf6 4. dxc7 e6 5. cxb8=N Be7 6. Nf3 O-O *";
    assert_eq!(merged_text(&[text, text]), text);
}

#[test]
fn each_start_has_a_game_with_the_tags_that_its_games_share() {
    let texts = [
        "[Event \"A\"]\n[White \"B\"]\n\n1. e4 e5 1-0",
        "[FEN \"k7/8/8/8/8/8/8/KR6 w - - 0 9\"]\n\n9. Ka2 1-0",
        "[Event \"A\"]\n[White \"C\"]\n\n1. e4 c5 {x} 1-0",
    ];
    let (games, _) = merge(texts.map(game), 1);
    assert_eq!(
        (games[0].tag("Event"), games[0].tag("White")),
        (Some("A"), Some("?"))
    );
    assert_eq!(movetext(&games[1]), "9. Ka2 1-0");

    let (games, dropped) = merge(texts.map(game), 2);
    assert_eq!((games.len(), &*movetext(&games[0])), (1, "1. e4 *"));
    assert_eq!(
        dropped,
        Dropped {
            plies: 3,
            annotations: 1
        }
    );
}

#[test]
fn merging_undoes_splitting() {
    let mut random = Rng::with_seed(4);
    for _ in 0..150 {
        let whole = game(&random_movetext(&mut random));
        let lines = whole.split_variations().map(|line| game(&line.to_string()));
        let (merged, dropped) = merge(lines, 1);
        let mut expected = all_lines(&whole);
        expected.dedup();
        assert_eq!(
            (all_lines(&merged[0]), dropped),
            (expected, Dropped::default())
        );
        assert_eq!(annotations(&merged[0]), annotations(&whole));

        let once = merge([whole.clone()], 1).0;
        assert_eq!(merge([whole.clone(), whole], 1).0, once);
    }
}

#[test]
fn a_line_stays_exactly_if_enough_games_hold_it() {
    let mut random = Rng::with_seed(5);
    let mut games = Vec::new();
    let mut counts = BTreeMap::new();
    for index in 0..200 {
        let mut one = game(&random_movetext(&mut random));
        if index % 2 == 0 {
            let bare = PgnOptions::default().strip(crate::PgnPart::Comments);
            one = game(&one.to_pgn(&bare.strip(crate::PgnPart::Variations)));
        }
        for line in BTreeSet::from_iter(all_lines(&one)) {
            *counts.entry(line).or_insert(0) += 1;
        }
        games.push(one);
    }
    for min_games in [1, 2, 3] {
        let mut expected = counts.clone();
        expected.retain(|_, games| *games >= min_games);
        let (merged, dropped) = merge(games.clone(), min_games);
        assert_eq!(dropped.plies as usize, counts.len() - expected.len());
        assert_eq!(all_lines(&merged[0]), Vec::from_iter(expected.into_keys()));
    }
}
