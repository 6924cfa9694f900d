//! Rules about whether a position can be played from, and could have come about.

mod rights;

use self::rights::{en_passant_fault, stale_castling};
use super::fields;
use crate::{
    board::{
        CastlingClaims, Color, EnPassantMode, Position, Role, Setup, SetupFault, Square,
        Unreachable, Variant,
    },
    lint::{
        Finding, Findings, Help, Remedy,
        illegal::{self, piece_on, pieces_on},
        rule::rules,
    },
    record::{Game, ReadOptions},
    syntax::{
        Span,
        fen::{Fen, FenError, Field},
    },
};

rules! {
    INVALID_POSITION = "invalid-position", Deny {
        summary: "Play from the position is undefined",
        explanation: "Each side needs exactly one king, no pawn may stand on the first or last \
            rank, and the side that is not to move may not be in check. A variant has its own \
            rules on these.",
        bad: "R5k1/8/8/8/8/8/8/6K1 w - - 0 1",
        good: "R5k1/8/8/8/8/8/8/6K1 b - - 0 1",
    }
    STALE_CASTLING = "stale-castling", Deny {
        summary: "The castling field gives a right that the board rules out",
        explanation: "A right needs its king and rook on their original squares. `--repair` on \
            `fen`, `epd` and `fmt` drops such rights. If the position is Chess960, say so with \
            `--chess960`, a Variant tag, or file letters in the field.",
        bad: "4k3/8/8/8/8/8/8/4K2R w KQ - 0 1",
        good: "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
    }
    INVALID_EN_PASSANT = "invalid-en-passant", Deny {
        summary: "The en-passant field names a square that no pawn has just passed over",
        explanation: "The square lies on the sixth rank with White to move and on the third with \
            Black to move. The pawn stands just past it, and both it and the pawn's first square \
            are empty. `--repair` on `fen`, `epd` and `fmt` drops the square.",
        bad: "4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2",
        good: "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
    }
    EN_PASSANT_CONVENTION = "en-passant-convention", Deny {
        summary: "The en-passant field is not one that the chosen convention writes",
        explanation: "This is checked only under `--ep-mode` or `ep-mode` in `chesskit.toml`; the \
            example is for `legal`. A `-` cannot be shown to be wrong without the last move. `fmt \
            --ep-mode` rewrites the field.",
        bad: "k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
        good: "k3r3/8/8/3pP3/8/8/8/4K3 w - - 0 2",
    }
    UNREACHABLE_POSITION = "unreachable-position", Warn {
        summary: "No game can lead to the position",
        explanation: "There is too much material, a check that no single move can give, or a \
            double push that cannot have been the last move. Problems and engine tests use such \
            positions, so they are still played from.",
        bad: "4k3/2N3N1/8/8/8/8/8/4K3 b - - 0 1",
        good: "4k3/2N5/8/8/8/8/6N1/4K3 b - - 0 1",
    }
    ASSUMED_CHESS960 = "assumed-chess960", Warn {
        summary: "A starting array is read as Chess960, although nothing says so",
        explanation: "All 32 men stand on their home ranks, and `KQkq` makes sense only in \
            Chess960. Other readers may drop the rights. Add a Variant tag, write the rights as \
            file letters, or pass `--chess960`.",
        bad: "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w KQkq - 0 1",
        good: "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w GBgb - 0 1",
    }
}

#[inline]
pub(crate) fn check_fen_tag(game: &Game<'_>, findings: &mut Findings<'_>) {
    let Some((value, fen)) = game.fen() else {
        return;
    };
    check(&fen, value, game.fen_options(), findings);
    if let Ok(fen) = fen {
        let rest = value.of(game.text)[fen.end..].trim_ascii_start();
        if !rest.is_empty() {
            fields::text_after_fen(Span::new(value.end() - rest.len(), value.end()), findings);
        }
    }
}

/// Checks the fields that lie at `outer`.
#[inline]
pub(crate) fn check(
    fen: &Result<Fen, FenError>,
    outer: Span,
    options: ReadOptions,
    findings: &mut Findings<'_>,
) {
    let fen = match fen {
        Ok(fen) => fen,
        Err(error) => return fields::invalid(*error, outer, options.variant, findings),
    };
    // A `Position` is large, so the usual one is made in place and not moved out of a `Result`.
    if let Some((castling, chess960)) = fen.setup.sound_rights(options.chess960) {
        let position = fen.setup.unchecked_position(castling, chess960);
        return check_playable(fen, &position, outer, options, findings);
    }
    let position = fen.setup.position(options.chess960).or_else(|faults| {
        report_faults(fen, &faults, outer, options, findings);
        options.position(&fen.setup)
    });
    if let Ok(position) = &position {
        check_playable(fen, position, outer, options, findings);
    }
}

/// What can still be wrong with fields that give a position to play from.
fn check_playable(
    fen: &Fen,
    position: &Position,
    outer: Span,
    options: ReadOptions,
    findings: &mut Findings<'_>,
) {
    let span = |field: Field| fen.span(field).within(outer);
    if fen.quirk.is_some() {
        fields::quirk(fen, position, outer, findings);
    }
    // The Variant tag of another variant cannot say Chess960 as well.
    if position.is_chess960()
        && !options.chess960
        && !position.is_variant()
        && fen.setup.implies_chess960()
    {
        let finding = Finding::new(
            &ASSUMED_CHESS960,
            span(Field::Castling),
            "these castling rights hold only in Chess960, so that is assumed",
        );
        findings.add(finding.help(Help::naming(
            "say so with a Variant tag, with file letters such as `HAha`, or with {}",
            [Remedy::Chess960],
        )));
    }
    if position.is_variant()
        && !options.variant.has_castling()
        && fen.setup.castling != CastlingClaims::default()
    {
        fields::needless_castling(options.variant, span(Field::Castling), findings);
    }
    if let Some(sign) = position.unreachable() {
        findings.add(unreachable(position, sign, span));
    }
    if let Some(mode) = findings.settings.en_passant
        && let Some(square) = position.en_passant_square(EnPassantMode::Always)
        && position.en_passant_square(mode).is_none()
    {
        let message = format!(
            "under the `{mode}` convention this field is `-`: {}",
            why_no_capture(position, square)
        );
        let finding = Finding::new(&EN_PASSANT_CONVENTION, span(Field::EnPassant), message);
        findings.add(
            finding
                .help(Help::naming(
                    "{} rewrites it",
                    [Remedy::FormatEnPassant(mode)],
                ))
                .with_board(position),
        );
    }
}

fn why_no_capture(position: &Position, square: Square) -> String {
    match position.en_passant_capturers().first() {
        Some(from) => illegal::objection(position, position.step(Role::Pawn, from, square)),
        None => format!("no pawn stands ready to capture on {square}"),
    }
}

#[cold]
fn report_faults(
    fen: &Fen,
    faults: &[SetupFault],
    outer: Span,
    options: ReadOptions,
    findings: &mut Findings<'_>,
) {
    let setup = &fen.setup;
    let span = |field: Field| fen.span(field).within(outer);
    let named = |square: Square| {
        setup
            .placement
            .at(square)
            .map_or(square.to_string(), |piece| {
                format!("the {piece} on {square}")
            })
    };
    let invalid = |field: Field, message: String, help: Help| {
        Finding::new(&INVALID_POSITION, span(field), message)
            .help(help)
            .fatal()
    };
    if let Some((message, help)) = variant_without_kings(setup) {
        return findings.add(invalid(Field::Board, message.to_owned(), help));
    }
    let check_variant = || Help::naming("check the Variant tag, or {}", [Remedy::Variant(None)]);
    let mut stale = Vec::new();
    for &fault in faults {
        let finding = match fault {
            SetupFault::KingCount(Color::White, 1..) if setup.variant == Variant::Horde => invalid(
                Field::Board,
                "White has a king, and in Horde it has none".to_owned(),
                check_variant(),
            ),
            SetupFault::CheckInRace(checker) => invalid(
                Field::Board,
                format!("{} is in check from {}", setup.turn, named(checker)),
                "in Racing Kings no move may give check".into(),
            ),
            SetupFault::TooManyMen(count) => invalid(
                Field::Board,
                format!("the board and the pockets hold {count} pieces"),
                "there is room for 64".into(),
            ),
            SetupFault::PawnOnBackRank(square) if setup.variant == Variant::RacingKings => invalid(
                Field::Board,
                format!("Racing Kings has no pawns, but there is {}", named(square)),
                check_variant(),
            ),
            SetupFault::KingCount(color, 0) => invalid(
                Field::Board,
                format!("{color} has no king"),
                "White's king is `K` and Black's is `k`".into(),
            ),
            SetupFault::KingCount(color, count) => invalid(
                Field::Board,
                format!("{color} has {count} kings"),
                "White's pieces are capitals, and a knight is `N`".into(),
            ),
            SetupFault::PawnOnBackRank(square) => invalid(
                Field::Board,
                format!("{} stands where no pawn can", named(square)),
                "a pawn starts on its second rank and promotes on the last".into(),
            ),
            SetupFault::WaitingSideInCheck(checker) => {
                let message = format!(
                    "{} is to move, but {} is in check from {}",
                    setup.turn,
                    !setup.turn,
                    named(checker)
                );
                invalid(
                    Field::Turn,
                    message,
                    "the other side is probably to move".into(),
                )
            }
            SetupFault::EnPassant(square, fault) => {
                let (message, help) = en_passant_fault(setup, square, fault, named);
                Finding::new(&INVALID_EN_PASSANT, span(Field::EnPassant), message)
                    .help(help)
                    .fatal_if(!options.repair)
            }
            SetupFault::Castling(claim, reason) => {
                stale.push((claim, reason));
                continue;
            }
        };
        findings.add(finding);
    }
    if !stale.is_empty() {
        let finding = stale_castling(&stale, span(Field::Castling), findings.text);
        findings.add(finding.fatal_if(!options.repair));
    }
}

/// The message and help for a board whose several faults have one likely cause: it is a variant's.
fn variant_without_kings(setup: &Setup) -> Option<(&'static str, Help)> {
    let count = |color: Color, role: Role| setup.placement.pieces(color, role).len();
    match (
        count(Color::White, Role::King),
        count(Color::Black, Role::King),
    ) {
        (0, 0) if setup.variant != Variant::Horde => Some((
            "neither side has a king",
            Help::naming(
                "White's king is `K` and Black's is `k`; only Antichess does without them, with {}",
                [Remedy::Variant(Some(Variant::Antichess))],
            ),
        )),
        (0, 1) if setup.variant != Variant::Horde && count(Color::White, Role::Pawn) > 8 => Some((
            "White has no king and more than eight pawns, as in the variant Horde",
            Help::name_the_variant(Variant::Horde),
        )),
        _ => None,
    }
}

#[cold]
fn unreachable(position: &Position, sign: Unreachable, span: impl Fn(Field) -> Span) -> Finding {
    let (field, cause) = match sign {
        Unreachable::Material(color) => (
            Field::Board,
            format!("{color} has more pawns and promoted pieces than eight pawns can supply"),
        ),
        Unreachable::Checkers(checkers) => (
            Field::Board,
            format!(
                "no single move gives check with {}",
                pieces_on(position, checkers)
            ),
        ),
        Unreachable::CheckBeforePush(checker) => {
            let from = if position.piece_at(checker).is_some() {
                piece_on(position, checker)
            } else {
                format!("the pawn on {checker}")
            };
            (
                Field::EnPassant,
                format!(
                    "before the double push, {} would already have been in check from {from}",
                    position.turn()
                ),
            )
        }
        Unreachable::ClockAfterPush => (
            Field::EnPassant,
            format!(
                "a double push sets the halfmove clock to 0, but it is {}",
                position.halfmove_clock()
            ),
        ),
    };
    Finding::new(
        &UNREACHABLE_POSITION,
        span(field),
        format!("no game can reach this position: {cause}"),
    )
    .help("if it is a composed position, allow this rule")
    .with_board(position)
}
