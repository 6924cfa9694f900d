//! A game whose moves are proved must be the same record, with the same findings, as when it is
//! parsed and replayed.

use crate::{
    lint::{self, Level, Settings, rules},
    record::{Item, Items, ReadOptions},
    syntax::sniff::Notation,
};

/// The hot loops keep away from the end of a text, and the proof knows a word only the second time.
/// So the data is also read twice over.
pub(super) fn assert_same_findings(data: &[u8]) {
    let mut items = Items::default();
    proved_games(data, &mut items);
    proved_games(&[data, b"\n\n"].concat().repeat(2), &mut items);
}

/// Compares each game that is proved, and counts them.
fn proved_games(mut text: &[u8], items: &mut Items) -> usize {
    let plain = ReadOptions::default();
    let proving = ReadOptions {
        proves_moves: true,
        ..plain
    };
    let (mut other_items, mut count) = (Items::default(), 0);
    while !text.is_empty() {
        let item = items.first(text, Notation::Pgn, proving);
        let parsed = other_items.first(text, Notation::Pgn, plain);
        assert_eq!(item.text(), parsed.text());
        if let Item::Game(game) = &item
            && game.syntax.is_proved
        {
            assert_eq!(facts(&item), facts(&parsed), "{}", game.text.escape_ascii());
            count += 1;
        }
        text = &text[item.text().len()..];
    }
    count
}

fn facts(item: &Item<'_>) -> Option<String> {
    let Item::Game(game) = item else { return None };
    let mut settings = Settings::default();
    settings
        .levels
        .set_all(rules::tournament::RULES, Level::Deny);
    let findings = lint::check(item, &settings);
    Some(format!(
        "{:?}",
        (game.syntax.plies, game.marker(), findings)
    ))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::{Color, Position, syntax::pgn::Outcome, write::san::MoveStyle};

    /// Castling, en passant, promotions, pins and rival pieces are all near in one of these.
    const STARTS: [&str; 6] = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq - 0 98",
        "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 9",
        "4k3/pppppppp/8/1P1P1P2/r1p1p2K/8/PP1P1PPP/4R3 w - - 0 1",
        "1r1nkn1r/2q3b1/8/8/8/8/1B3Q2/R1NRKN2 w - - 0 250",
        "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1",
    ];

    /// The header of a random game, and its words with the marker.
    fn random_game(random: &mut Rng) -> (String, Vec<String>) {
        let fen = random.choice(STARTS).unwrap();
        let mut position: Position = fen.parse().unwrap();
        let (mut words, gap) = (Vec::new(), random.choice(["", " "]).unwrap());
        for _ in 0..random.usize(1..10) {
            let moves = position.legal_moves();
            let mut special = moves
                .iter()
                .copied()
                .filter(|it| it.is_castling() || it.is_en_passant());
            let special = special.next_back().filter(|_| random.bool());
            let Some(played) = special.or(random.choice(moves)) else {
                break;
            };
            let number = match position.turn() {
                Color::White => format!("{}.{gap}", position.fullmove_number()),
                Color::Black if random.bool() => format!("{}...{gap}", position.fullmove_number()),
                Color::Black => String::new(),
            };
            let remarks = [
                "",
                "",
                "",
                "?!",
                " $2",
                " {so}",
                " { [%eval #-3] [%clk 0:00:09] }",
            ];
            let san = MoveStyle::SAN.text(&position, played);
            words.push(format!("{number}{san}{}", random.choice(remarks).unwrap()));
            position.apply(played);
        }
        let end = position.game_end();
        words.push(end.map_or(Outcome::Open, Outcome::of_game_end).to_string());
        let pairing = "[Event \"Open\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n";
        (
            format!("{pairing}[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n"),
            words,
        )
    }

    #[test]
    fn sound_games_are_proved_and_a_slip_changes_no_finding() {
        let (mut random, mut items) = (Rng::with_seed(3), Items::default());
        let mut proved_slips = 0;
        for _ in 0..300 {
            let (header, words) = random_game(&mut random);
            let movetext = words.join(random.choice([" ", "\n", "\r\n"]).unwrap());
            let mut proved = |movetext: &[u8]| {
                let text = [header.as_bytes(), movetext, &[b'\n'; 80]].concat();
                proved_games(&text, &mut items)
            };
            assert_eq!(proved(movetext.as_bytes()), 1, "{header}{movetext}");
            for _ in 0..40 {
                let mut slipped = movetext.clone().into_bytes();
                let at = random.usize(..slipped.len());
                let byte = random.choice(*b"abcdefgh12345678NBRQKx+#=O-. \n{}[$!*");
                let removed = at..at + random.usize(..2);
                slipped.splice(removed, byte.filter(|_| random.u8(..4) > 0));
                proved_slips += proved(&slipped);
            }
        }
        assert!(proved_slips > 1000, "many slips give another sound game");
    }
}
