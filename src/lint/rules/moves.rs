//! Rules about whether a move can be played, and about its number.

use crate::{
    board::{DropFault, Position, Variant},
    lint::{Finding, Findings, Help, Remedy, cause, illegal, repair, rule::rules, suggest},
    record::Game,
    replay::{MoveFault, resolve},
    syntax::{
        Language, Letter, Span,
        pgn::{Token, TokenKind},
        san::WrittenMove,
    },
};

rules! {
    ILLEGAL_MOVE = "illegal-move", Deny {
        summary: "A move breaks the rules of chess, or of the game's variant",
        explanation: "The message gives the reason, and the help says which move is probably \
            wrong, which may be an earlier one. The rest of the move's line is not judged; the \
            line that it branches from is. A move that really was played can be accepted with \
            `--baseline`.",
        bad: "1. e4 a6 2. e5 d5 3. a3 h6 4. exd6 *",
        good: "1. e4 a6 2. e5 d5 3. exd6 *",
    }
    AMBIGUOUS_MOVE = "ambiguous-move", Deny {
        summary: "More than one piece could make the move",
        explanation: "SAN names the origin's file, or else its rank, or else both. The move is \
            never guessed, but the hint says if only one choice lets the game go on.",
        bad: "1. d3 d6 2. Nf3 e6 3. Nd2 *",
        good: "1. d3 d6 2. Nf3 e6 3. Nbd2 *",
    }
    MISSING_PROMOTION = "missing-promotion", Deny {
        summary: "A pawn reaches the last rank and no piece is named",
        explanation: "Promotion is compulsory and has four choices. A queen is the usual one, but \
            is never assumed.",
        bad: "1. a4 b5 2. axb5 h6 3. b6 h5 4. bxc7 h4 5. cxb8 *",
        good: "1. a4 b5 2. axb5 h6 3. b6 h5 4. bxc7 h4 5. cxb8=Q *",
    }
    MISSING_MOVE = "missing-move", Warn {
        summary: "A move number has no move after it",
        explanation: "The last move of the game or variation may have been lost. `fmt` keeps the \
            number as a comment.",
        bad: "1. e4 e5 2. 1-0",
        good: "1. e4 e5 2. Qh5 1-0",
    }
    WRONG_MOVE_NUMBER = "wrong-move-number", Warn {
        summary: "A move number does not match the moves before it",
        explanation: "It is often the only sign that a pair of moves was lost, so it is never \
            fixed for you. Later numbers that are off by the same amount are not reported again. \
            After a FEN tag, numbers may start from 1, as engine tournaments have them.",
        bad: "1. e4 e5 3. Nf3 Nc6 *",
        good: "1. e4 e5 2. Nf3 Nc6 *",
    }
}

/// For the symbol at `index`, if it may as well be the letter of the next move, as in `N f6`.
pub(crate) fn parted_move(
    game: &Game<'_>,
    index: usize,
    position: &Position,
    language: &'static Language,
) -> Option<Finding> {
    let [symbol, next] = game.syntax.tokens[index..].first_chunk()?;
    let &[letter @ (b'N' | b'D')] = symbol.span.of(game.text) else {
        return None;
    };
    let of_pawn = next.written_move().filter(|it| it.letter == Letter::NONE)?;
    let of_piece = WrittenMove {
        letter: Letter::latin(letter),
        ..of_pawn
    };
    let span = Span::new(symbol.span.start(), next.span.end());
    let is_between_spaces = game.text[..span.start()].last()?.is_ascii_whitespace()
        && game.text[symbol.span.end()..next.span.start()] == *b" ";
    let is_legal = |written| resolve(position, written, language).is_ok();
    (is_between_spaces && is_legal(of_pawn) && is_legal(of_piece)).then(|| {
        let text = String::from_utf8_lossy(span.of(game.text));
        let message =
            format!("`{text}` is read as a symbol and a pawn's move, but may be a piece's");
        Finding::new(&AMBIGUOUS_MOVE, span, message)
            .help("delete the space if the piece moved, or else put the move's number there")
    })
}

/// The finding for a move that names no legal move, or several.
pub(crate) fn unplayable(
    span: Span,
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &'static Language,
    context: Option<&suggest::Context<'_>>,
    findings: &Findings<'_>,
) -> Finding {
    let text = findings.quote(span);
    let reason = illegal::reason(position, written, fault, language, || {
        context.map_or(Vec::new(), |context| context.history(language))
    });
    let read_as = if language.is_english() {
        String::new()
    } else {
        format!(", read as {},", language.name)
    };
    let finding = match fault {
        MoveFault::Ambiguous(..) => Finding::new(
            &AMBIGUOUS_MOVE,
            span,
            format!("`{text}`{read_as} is ambiguous: {reason}"),
        )
        .help("add the file or rank of the piece that moved"),
        MoveFault::NoPromotionPiece(_) => Finding::new(
            &MISSING_PROMOTION,
            span,
            format!("`{text}` is incomplete: {reason}"),
        )
        .help("add `=Q`, `=R`, `=B` or `=N`"),
        MoveFault::BadPromotion(..) => Finding::new(
            &ILLEGAL_MOVE,
            span,
            format!("`{text}`{read_as} is illegal: {reason}"),
        )
        .help("only a pawn's move to the last rank ends in `=Q`, `=R`, `=B` or `=N`"),
        MoveFault::Drop(_, DropFault::NotCrazyhouse) if !position.is_variant() => Finding::new(
            &super::structure::UNKNOWN_TOKEN,
            span,
            format!("`{text}` is no move of chess: {reason}"),
        )
        .help(Help::name_the_variant(Variant::Crazyhouse)),
        MoveFault::UnknownLetter(_) => Finding::new(
            &super::structure::UNKNOWN_TOKEN,
            span,
            format!("`{text}` cannot be read: {reason}"),
        )
        .help(Help::naming(
            "use the letters of one language throughout; in English they are N, B, R, Q and K, and \
             {} names another",
            [Remedy::Language(Vec::new())],
        )),
        _ => Finding::new(
            &ILLEGAL_MOVE,
            span,
            format!("`{text}`{read_as} is illegal: {reason}"),
        )
        .help("compare this move, and those just before it, with the source"),
    };
    let hint = cause::in_move(&text, written, fault, position, language);
    let finding = Finding {
        suspects: Some(Vec::new()),
        ..finding.maybe_help(hint.map(|hint| hint.help))
    };
    finding.at_move(position).with_board(position)
}

/// Adds to a finding from `unplayable` what the game around the move says about its cause.
pub(crate) fn look_for_cause(
    finding: Finding,
    written: WrittenMove,
    fault: MoveFault,
    position: &Position,
    language: &'static Language,
    context: &suggest::Context<'_>,
    findings: &mut Findings<'_>,
) -> Finding {
    if let Some(cause) = cause::in_game(written, position, language, context) {
        return finding.help(cause);
    }
    let text = findings.quote(finding.span);
    let hint = cause::in_move(&text, written, fault, position, language)
        .or_else(|| suggest::other_side(written, fault, position, language));
    repair::explain(finding, hint, language, context, findings)
}

pub(super) fn missing_move(span: Span, findings: &Findings<'_>) -> Finding {
    let message = format!("the number `{}` has no move after it", findings.quote(span));
    Finding::new(&MISSING_MOVE, span, message)
        .help("add the move or, if none was played, delete the number")
}

/// How far a game's numbers are known to be off, so that one slip gives one finding.
#[derive(Default)]
pub(crate) struct Numbering {
    main_line_offset: i64,
    variation_offset: i64,
    /// The latest number that was reported.
    pub(crate) reported: Option<Span>,
}

impl Numbering {
    /// The finding for the token at `index`, which is a number other than the position's, unless an
    /// earlier one covers it.
    pub(crate) fn mismatch(
        &mut self,
        tokens: &[Token],
        index: usize,
        depth: usize,
        position: &Position,
        findings: &Findings<'_>,
    ) -> Option<Finding> {
        let Token {
            span,
            kind: TokenKind::Number(number),
        } = tokens[index]
        else {
            return None;
        };
        let expected = position.fullmove_number();
        let offset = i64::from(number) - i64::from(expected);
        if offset == self.main_line_offset || (depth > 0 && offset == self.variation_offset) {
            return None;
        }
        if depth == 0 {
            self.main_line_offset = offset;
        } else {
            self.variation_offset = offset;
        }
        let is_first = tokens[..index]
            .iter()
            .rfind(|token| token.written_move().is_some())
            .is_none();
        let help = match number {
            // cutechess numbers the moves from 1, whatever the FEN tag says.
            1 if is_first => return None,
            _ if is_first => "numbers count from 1, or from the last field of the FEN tag",
            1 if depth == 0 => cause::SECOND_GAME,
            _ if offset > 0 => "moves may be missing before it; if not, correct the number",
            _ => "moves may be repeated before it; if not, correct the number",
        };
        let message = format!(
            "the number is {}, but this is {}'s move {expected}",
            findings.quote(span).trim_end_matches('.'),
            position.turn()
        );
        self.reported = Some(span);
        Some(
            Finding::new(&WRONG_MOVE_NUMBER, span, message)
                .help(help)
                .at_move(position),
        )
    }
}
