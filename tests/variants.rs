//! Seeded random games of every variant, through the writers and back.

#[allow(dead_code)]
mod support;

use chesskit::{
    CastlingStyle, EnPassantMode, Game, Games, NodeId, Position, ReadOptions, Validator, Variant,
};
use fastrand::Rng;

/// Every position of a random game, with each move added to a `Game`.
fn play(random: &mut Rng, start: Position) -> (Game, Vec<Position>) {
    let mut game = Game::new(start.clone());
    let mut positions = vec![start];
    let mut node = NodeId::START;
    while positions.len() < 150
        && let Some(played) = support::random_move(random, game.end())
    {
        let before = game.end().clone();
        let san = before.san(played).unwrap();
        for text in [&san, &before.uci(played).unwrap()] {
            assert_eq!(before.parse_move(text), Ok(played), "{text} in {before:?}");
        }
        node = game.add_moves(node, &san).unwrap();
        positions.push(game.end().clone());
    }
    (game, positions)
}

fn findings(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let report = |finding: chesskit::Diagnostic| found.push(finding.to_string());
    Validator::new().validate(text.as_bytes(), report).unwrap();
    found
}

fn assert_survives_writing(game: &Game) {
    let text = game.to_string();
    let again: Game = text.parse().unwrap();
    assert_eq!(
        (again.start(), again.end()),
        (game.start(), game.end()),
        "{text}"
    );
    let moves = |game: &Game| {
        game.main_nodes()
            .map(|node| game.played(node))
            .collect::<Vec<_>>()
    };
    assert_eq!(moves(&again), moves(game));
    assert_eq!(again.to_string(), text);
    assert_eq!(findings(&text), [""; 0], "{text}");
}

#[test]
fn random_games_are_read_as_they_were_written() {
    let mut random = Rng::with_seed(1);
    for variant in Variant::all() {
        for _ in 0..8 {
            let (game, positions) = play(&mut random, Position::initial(variant));
            assert_survives_writing(&game);
            let middle = positions[positions.len() / 2].clone();
            assert_survives_writing(&play(&mut random, middle).0);
        }
    }
}

#[test]
fn positions_survive_fen_and_serde() {
    let mut random = Rng::with_seed(2);
    for variant in Variant::all() {
        for position in (0..6).flat_map(|_| play(&mut random, Position::initial(variant)).1) {
            let fen = position.to_fen(EnPassantMode::Always, CastlingStyle::XFen);
            assert_eq!(Position::from_variant_fen(variant, &fen).unwrap(), position);
            let json = serde_json::to_string(&position).unwrap();
            assert_eq!(serde_json::from_str::<Position>(&json).unwrap(), position);
        }
    }
}

#[test]
fn a_variant_may_start_from_a_chess960_array() {
    let mut random = Rng::with_seed(3);
    let fen = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1";
    for variant in [Variant::Crazyhouse, Variant::Atomic, Variant::ThreeCheck] {
        let start = Position::from_variant_fen(variant, fen).unwrap();
        assert!(start.is_chess960());
        assert_survives_writing(&play(&mut random, start).0);
    }
}

#[test]
fn the_same_board_is_another_position_under_other_rules() {
    let key = |variant: Variant, end: &str| {
        let fen = format!("4k3/8/8/8/8/8/8/{end}");
        Position::from_variant_fen(variant, &fen)
            .unwrap()
            .repetition_key()
    };
    let keys = [
        key(Variant::Standard, "Q3K3 w - -"),
        key(Variant::Atomic, "Q3K3 w - -"),
        key(Variant::Crazyhouse, "Q3K3 w - -"),
        key(Variant::Crazyhouse, "Q~3K3 w - -"),
        key(Variant::Crazyhouse, "Q3K3[P] w - -"),
        key(Variant::Crazyhouse, "Q3K3[p] w - -"),
        key(Variant::ThreeCheck, "Q3K3 w - - 3+3"),
        key(Variant::ThreeCheck, "Q3K3 w - - 3+2"),
    ];
    let different: std::collections::HashSet<_> = keys.iter().collect();
    assert_eq!(different.len(), keys.len());
}

#[test]
fn a_game_that_the_options_made_a_variant_is_written_with_its_tag() {
    let options = ReadOptions::default().variant(Variant::Atomic);
    let text = "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 1-0";
    let game = Games::with_options(text.as_bytes(), options)
        .next()
        .unwrap()
        .unwrap();
    assert!(game.to_string().contains("[Variant \"Atomic\"]"));
    assert_survives_writing(&game);
}
