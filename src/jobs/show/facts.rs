//! The state of a position in words.

use super::Snapshot;
use crate::{
    CastlingStyle, Color, EnPassantMode, Ending, History, Position, Role, Variant,
    board::{CHECKS_TO_WIN, Side, en_passant_victim},
    lint::illegal::{game_over, list, objection, piece_on, pieces_on},
    syntax::{order::Order, text::printable},
    write::{self, san::MoveStyle},
};

const MOVES_PER_LINE: usize = 12;

/// Each fact has a label and one line or more.
pub(super) fn describe(
    snapshot: &Snapshot,
    mode: EnPassantMode,
) -> Vec<(&'static str, Vec<String>)> {
    let position = &snapshot.position;
    let mut facts = Vec::new();
    if let Some(ply) = snapshot.ply {
        let players = snapshot
            .players
            .as_ref()
            .map_or(String::new(), |players| format!(", {players}"));
        let mut text = format!("{}{players}, ply {ply}", snapshot.record);
        if snapshot.plies_played > 0 {
            text += &format!(", and {} more", snapshot.plies_played);
        }
        facts.push(("Game", vec![text]));
    }
    if position.is_variant() {
        facts.push(("Variant", vec![position.variant().title().to_owned()]));
    }
    if let Some(opening) = &snapshot.opening {
        let name = printable(&format!("{} {}", opening.eco, opening.name));
        facts.push(("Opening", vec![name]));
    }
    facts.push(("FEN", vec![position.to_fen(mode, CastlingStyle::XFen)]));
    if let Some((before, played)) = &snapshot.last {
        let dots = if before.turn() == Color::White {
            "."
        } else {
            "..."
        };
        let san = MoveStyle::SAN.text(before, *played);
        facts.push((
            "Last move",
            vec![format!("{}{dots} {san}", before.fullmove_number())],
        ));
    }
    let (number, clock) = (position.fullmove_number(), position.halfmove_clock());
    facts.push((
        "Turn",
        vec![format!(
            "{}, move {number}; halfmove clock {clock}",
            position.turn()
        )],
    ));
    facts.push(("State", vec![state(position, snapshot.ending)]));
    let for_both = |fact: fn(&Position, Color) -> String| {
        vec![Color::ALL.map(|color| fact(position, color)).join("; ")]
    };
    match position.variant() {
        Variant::Crazyhouse => facts.push(("Pockets", for_both(pocket))),
        Variant::ThreeCheck => facts.push(("Checks", for_both(checks))),
        _ => {}
    }
    if position.variant().has_castling() {
        facts.push(("Castling", for_both(rights)));
    }
    facts.push(("Moves", legal_moves(position)));
    facts.push(("En passant", en_passant(snapshot)));
    facts
}

fn state(position: &Position, ending: Option<Ending>) -> String {
    let check = position
        .is_check()
        .then(|| format!("check from {}", pieces_on(position, position.checkers())));
    let ending = ending.map(|ending| match ending {
        Ending::Checkmate => format!("checkmate, {} wins", !position.turn()),
        Ending::InsufficientMaterial => "insufficient material, a draw".to_owned(),
        Ending::Repetition => "threefold repetition, so a draw can be claimed".to_owned(),
        Ending::FiftyMoves => {
            "fifty moves without a capture or a pawn move, so a draw can be claimed".to_owned()
        }
        _ => other_ending(position),
    });
    let parts: Vec<String> = ending.into_iter().chain(check).collect();
    if parts.is_empty() {
        "in play, no check".to_owned()
    } else {
        parts.join("; ")
    }
}

fn other_ending(position: &Position) -> String {
    let Some(verdict) = position.game_end() else {
        return String::new();
    };
    let cause = game_over(position, verdict);
    match verdict.winner {
        Some(winner) => format!("{cause}; {winner} has won"),
        None if verdict.ending == Ending::Stalemate => "stalemate, a draw".to_owned(),
        None => format!("a draw: {cause}"),
    }
}

fn pocket(position: &Position, color: Color) -> String {
    let letters = write::to_string(|out| write::fen::pocket(out, position, color));
    format!(
        "{color} {}",
        if letters.is_empty() {
            "empty"
        } else {
            &letters
        }
    )
}

fn checks(position: &Position, color: Color) -> String {
    format!(
        "{color} has given {} of {CHECKS_TO_WIN}",
        position.checks_given(color)
    )
}

fn rights(position: &Position, color: Color) -> String {
    let right = |side: Side| {
        let rook = position.castling_rook(color, side)?;
        Some(if position.is_chess960() {
            format!("{} (rook on {rook})", side.name())
        } else {
            side.name().to_owned()
        })
    };
    let sides = list(Side::ALL.into_iter().filter_map(right), "and");
    format!("{color} {}", if sides.is_empty() { "none" } else { &sides })
}

fn legal_moves(position: &Position) -> Vec<String> {
    let mut moves: Vec<String> = position
        .legal_moves()
        .into_iter()
        .map(|played| MoveStyle::SAN.text(position, played))
        .collect();
    moves.order();
    let count = format!("{} legal", moves.len());
    [count]
        .into_iter()
        .chain(moves.chunks(MOVES_PER_LINE).map(|line| line.join(" ")))
        .collect()
}

/// For each convention, the field that it writes and the reason.
fn en_passant(snapshot: &Snapshot) -> Vec<String> {
    let position = &snapshot.position;
    let reasons = en_passant_reasons(position, snapshot.last.is_some());
    if position.en_passant_square(EnPassantMode::Always).is_none() {
        let reason = &reasons[0];
        return vec![format!("- under always, capturable and legal: {reason}")];
    }
    let row = |(mode, reason): (EnPassantMode, String)| {
        let square = position.en_passant_square(mode);
        let field = square.map_or("-".to_owned(), |square| square.to_string());
        format!("{:10}  {field:2}  {reason}", mode.to_string())
    };
    EnPassantMode::ALL
        .into_iter()
        .zip(reasons)
        .map(row)
        .collect()
}

impl History {
    /// Why each convention of [`EnPassantMode::ALL`] writes an en-passant square here, or none.
    ///
    /// ```
    /// let game: chesskit::Game = "1. e4 *".parse()?;
    /// let [always, capturable, _] = game.history(game.last_node()).unwrap().en_passant_reasons();
    /// assert!(always.ends_with("has just passed over e3"));
    /// assert_eq!(capturable, "no pawn of Black's stands beside it");
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn en_passant_reasons(&self) -> [String; 3] {
        en_passant_reasons(self.position(), self.moves_backwards().next().is_some())
    }
}

/// The answers to the three questions that the conventions ask.
fn en_passant_reasons(position: &Position, knows_last_move: bool) -> [String; 3] {
    let Some(square) = position.en_passant_square(EnPassantMode::Always) else {
        let reason = if knows_last_move {
            "the last move was not a double push"
        } else if position.may_have_lost_en_passant() {
            "the FEN names no square; only the moves could tell whether one was dropped"
        } else {
            "the last move cannot have been a double push"
        };
        return [reason; 3].map(str::to_owned);
    };
    let (us, capturers) = (position.turn(), position.en_passant_capturers());
    let pushed = format!(
        "{} has just passed over {square}",
        piece_on(position, en_passant_victim(square, us))
    );
    let beside = match capturers.len() {
        0 => format!("no pawn of {us}'s stands beside it"),
        count => {
            format!(
                "{} {} beside it",
                pieces_on(position, capturers),
                if count == 1 { "stands" } else { "stand" }
            )
        }
    };
    let verdicts = capturers.map(|from| match position.step(Role::Pawn, from, square) {
        _ if position.is_goal_reached() => "the game is over".to_owned(),
        step if position.objection(step).is_none() => {
            format!("{} can be played", MoveStyle::SAN.text(position, step))
        }
        step => format!(
            "{}x{square} is illegal: {}",
            from.file(),
            objection(position, step)
        ),
    });
    let playable = if capturers.is_empty() {
        "so there is no capture".to_owned()
    } else {
        verdicts.collect::<Vec<_>>().join("; ")
    };
    [pushed, beside, playable]
}
