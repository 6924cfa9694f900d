//! Rules about how a legal move is written.

use crate::{
    board::{MoveKind, Role},
    lint::{Finding, Findings, Help, Remedy, Rule, illegal, rule::rules},
    replay::{DetectedLanguage, Ply},
    syntax::{
        Language, Letter, Span,
        pgn::Token,
        san::{Form, Marks, WrittenMove},
    },
    write::{
        self,
        san::{MoveStyle, least_origin},
    },
};

rules! {
    FALSE_CAPTURE = "false-capture", Deny {
        summary: "A move is written as a capture, but takes nothing",
        explanation: "The move is legal, but the mark suggests that it, or an earlier one, is not \
            the move that was played. `fmt --repair` drops the mark.",
        bad: "1. Nxf3 *",
        good: "1. Nf3 *",
    }
    FALSE_CHECK = "false-check", Deny {
        summary: "A move is marked as check or mate, and is not",
        explanation: "The move is legal, but the mark suggests that it, or an earlier one, is not \
            the move that was played. `fmt --repair` corrects the mark.",
        bad: "1. e4 d5 2. Bb5# *",
        good: "1. e4 d5 2. Bb5+ *",
    }
    FALSE_EN_PASSANT = "false-en-passant", Deny {
        summary: "A move is marked `e.p.`, but is no capture en passant",
        explanation: "The move is legal, but the mark suggests that it, or an earlier one, is not \
            the move that was played. `fmt --repair` drops the mark.",
        bad: "1. e4 d5 2. exd5 e.p. *",
        good: "1. e4 d5 2. exd5 *",
    }
    MISSING_CHECK = "missing-check", Warn, fixable {
        summary: "A check lacks its `+`, or a mate its `#`",
        explanation: "The marks are optional on a scoresheet, and required in PGN.",
        bad: "1. e4 d5 2. Bb5 *",
        good: "1. e4 d5 2. Bb5+ *",
    }
    MISSING_CAPTURE = "missing-capture", Warn, fixable {
        summary: "A capture lacks its `x`",
        explanation: "The mark is optional on a scoresheet, and required in PGN.",
        bad: "1. e4 d5 2. ed5 *",
        good: "1. e4 d5 2. exd5 *",
    }
    OVER_DISAMBIGUATION = "over-disambiguation", Warn, fixable {
        summary: "A move says more about its origin than SAN asks for",
        explanation: "SAN names the origin only if another piece could legally make the move, so a \
            pinned twin does not count. It gives the file if that is enough, else the rank, else \
            both.",
        bad: "1. Ngf3 *",
        good: "1. Nf3 *",
    }
    LONG_NOTATION = "long-notation", Warn, fixable {
        summary: "A move is in long algebraic or UCI notation",
        explanation: "PGN and EPD use short algebraic notation. `fmt --notation` writes the others \
            on request.",
        bad: "1. e2-e4 *",
        good: "1. e4 *",
    }
    CASTLING_SPELLING = "castling-spelling", Warn, fixable {
        summary: "Castling is not written `O-O` or `O-O-O`",
        explanation: "PGN uses the capital letter O and plain hyphens, where scoresheets have \
            zeros.",
        bad: "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 *",
        good: "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O *",
    }
    PROMOTION_SPELLING = "promotion-spelling", Warn, fixable {
        summary: "A promotion is not written with `=` and a capital",
        explanation: "`e8Q`, `e8(Q)`, `e8/Q` and `e8=q` are all `e8=Q` in PGN.",
        bad: "1. a4 b5 2. axb5 h6 3. b6 h5 4. bxc7 h4 5. cxb8Q *",
        good: "1. a4 b5 2. axb5 h6 3. b6 h5 4. bxc7 h4 5. cxb8=Q *",
    }
    EN_PASSANT_SUFFIX = "en-passant-suffix", Warn, fixable {
        summary: "A capture en passant is marked `e.p.`",
        explanation: "In PGN it is written like any other pawn capture, with the square on which \
            the pawn lands.",
        bad: "1. e4 a6 2. e5 d5 3. exd6 e.p. *",
        good: "1. e4 a6 2. e5 d5 3. exd6 *",
    }
    FIGURINE = "figurine", Warn, fixable {
        summary: "A piece is a figurine",
        explanation: "PGN uses letters. `fmt --notation figurine` writes figurines on request.",
        bad: "1. ♘f3 *",
        good: "1. Nf3 *",
    }
    MOVE_SPELLING = "move-spelling", Warn, fixable {
        summary: "A move has one reading, but is not spelled as SAN",
        explanation: "This covers lower-case piece letters, `P` for a pawn, `:` or `×` for a \
            capture, `++`, a space before `+`, and Cyrillic letters in a square.",
        bad: "1. nf3 *",
        good: "1. Nf3 *",
    }
    NULL_MOVE = "null-move", Warn {
        summary: "A player passes",
        explanation: "Annotators write `--` or `Z0` to show a threat. The standard has no such \
            move, and many programs reject it. It is played as a pass, which ends any right to \
            capture en passant.",
        bad: "1. e4 -- 2. d4 *",
        good: "1. e4 e6 2. d4 *",
    }
    FOREIGN_LETTERS = "foreign-letters", Warn, fixable {
        summary: "The piece letters are not English",
        explanation: "The game is replayed under each language of the standard and Russian, and \
            read if all those that succeed agree. A game gets this finding once.",
        bad: "1. Sf3 Sf6 *",
        good: "1. Nf3 Nf6 *",
    }
    AMBIGUOUS_LANGUAGE = "ambiguous-language", Deny {
        summary: "The piece letters give different games in different languages",
        explanation: "`Pf3` is a pawn move in English and a knight move in Dutch. If the rest of \
            the game does not decide, `--lang` has to.",
        bad: "1. Pf3 *",
        good: "1. Nf3 *",
    }
}

/// True for most moves, and found without a branch. If false, ask `is_standard`.
#[inline(always)]
pub(crate) fn is_plainly_standard(ply: &Ply) -> bool {
    let marks = Marks::CAPTURE.only_if(ply.undo.is_capture());
    is_plain(ply) & (ply.written.marks == marks) & !ply.after.is_check()
}

/// Whether the move has one of the commonest shapes, and means what that shape says.
#[inline(always)]
pub(crate) fn is_plain(ply: &Ply) -> bool {
    (ply.written.form == Form::Plain) & !is_small_bishop(ply)
}

/// `bxc4` has the shape of a pawn's capture even where it is read as `Bxc4`.
#[inline(always)]
fn is_small_bishop(ply: &Ply) -> bool {
    (ply.undo.played.role == Role::Bishop) & (ply.written.letter == Letter::NONE)
}

/// Whether a move was read by the standard grammar, and has the right marks and origin.
#[inline(always)]
pub(crate) fn is_standard(ply: &Ply) -> bool {
    let written = ply.written;
    let capture = Marks::CAPTURE.only_if(ply.undo.is_capture());
    let check = Marks::CHECK.only_if(ply.after.is_check());
    let has_right_marks = if ply.after.is_variant() {
        has_marks_of_variant(ply, capture, check)
    } else if ply.after.is_checkmate() {
        written.marks == capture | Marks::MATE
    } else {
        written.marks == capture | check
    };
    has_right_marks
        && !is_small_bishop(ply)
        && (written.from_file, written.from_rank) == least_origin(ply.played(), ply.origins)
}

#[inline(never)]
fn has_marks_of_variant(ply: &Ply, capture: Marks, check: Marks) -> bool {
    let is_marked = |mark: Marks| ply.written.marks == capture | mark;
    let last_marks = [Marks::MATE, Marks::CHECK, Marks::NONE];
    is_marked(check) || (last_marks.into_iter().any(is_marked) && takes_any_mark(ply))
}

/// Whether a move ends the game of a variant. Programs differ on that mark, so `#`, `+` and none
/// are all right.
pub(crate) fn takes_any_mark(ply: &Ply) -> bool {
    ply.after.is_variant() && (ply.after.is_won() || ply.after.is_goal_reached())
}

/// Reports the gravest thing that is wrong with the spelling of the move at `span`.
#[cold]
pub(crate) fn check(
    span: Span,
    ply: &Ply,
    language: &'static Language,
    findings: &mut Findings<'_>,
) {
    let mut san = write::to_string(|out| {
        MoveStyle {
            language,
            ..MoveStyle::SAN
        }
        .ply(out, ply)
    });
    let mut spelled = String::from_utf8_lossy(span.of(findings.text)).into_owned();
    if language.is_cyrillic() {
        // Russian typists use whichever look-alike their keyboard is set to, which is all part of
        // the one warning.
        let alike = [
            ("а", "a"),
            ("с", "c"),
            ("е", "e"),
            ("х", "x"),
            ("K", "К"),
            ("C", "С"),
            ("p", "р"),
        ];
        spelled = alike
            .iter()
            .fold(spelled, |spelled, (from, to)| spelled.replace(from, to));
    }
    // Where several spellings are right, the one that is written is expected.
    if ply.played().is_drop() && ply.played().role == Role::Pawn {
        let letter = if spelled.starts_with('P') { "P" } else { "" };
        san = format!("{letter}{}", san.trim_start_matches('P'));
    }
    let bare = san.trim_end_matches(['+', '#']);
    if matches!(spelled.strip_prefix(bare), Some("" | "+" | "#")) && takes_any_mark(ply) {
        san.clone_from(&spelled);
    }
    let quoted = findings.quote(span);
    let finding = if let Some((rule, claim)) = false_claim(ply) {
        Finding::new(rule, span, format!("`{quoted}` {claim}"))
            .help(format!(
                "if this is the move that was played, write `{san}`; if not, look at it and the \
                 moves before it"
            ))
            .with_board(&ply.before())
    } else if ply.played().kind == MoveKind::Null {
        Finding::new(
            &NULL_MOVE,
            span,
            format!("`{quoted}` is a null move: {} passes", !ply.after.turn()),
        )
        .help("standard PGN has no null move; other programs may reject the game")
    } else if spelled != san {
        let (rule, complaint) = misspelling(ply, &spelled, &san);
        // In an EPD operand, `!` and `?` are part of the span, and would be lost with it.
        let finding = Finding::new(
            rule,
            span,
            format!("`{quoted}` {complaint}; in SAN it is `{san}`"),
        );
        if spelled.contains(['!', '?']) {
            finding.help("EPD has no place for `!` or `?`; use a `c0` comment")
        } else {
            finding.replace(san)
        }
    } else {
        return;
    };
    findings.add(finding.at_move(&ply.before()));
}

fn false_claim(ply: &Ply) -> Option<(&'static Rule, String)> {
    let marks = ply.written.marks;
    let after = &ply.after;
    let checkers = after.checkers();
    let claims_mate =
        marks.has_any(Marks::MATE) || (marks.has_any(Marks::DOUBLE_PLUS) && !checkers.is_several());
    if marks.has_any(Marks::CAPTURE) && !ply.undo.is_capture() {
        Some((
            &FALSE_CAPTURE,
            format!(
                "is written as a capture, but {} is empty",
                ply.played().destination()
            ),
        ))
    } else if marks.has_any(Marks::EN_PASSANT) && !ply.played().is_en_passant() {
        Some((
            &FALSE_EN_PASSANT,
            "is marked as en passant, but is not such a capture".to_owned(),
        ))
    } else if takes_any_mark(ply) {
        None
    } else if (claims_mate || marks.has_any(Marks::CHECK)) && !after.is_check() {
        let claim = if claims_mate { "mate" } else { "check" };
        Some((
            &FALSE_CHECK,
            format!("is marked as {claim}, but {}", illegal::why_no_check(after)),
        ))
    } else {
        let reply = *after.legal_moves().first().filter(|_| claims_mate)?;
        Some((
            &FALSE_CHECK,
            format!(
                "is marked as mate, but {} can reply `{}`",
                after.turn(),
                MoveStyle::SAN.text(after, reply)
            ),
        ))
    }
}

fn misspelling(ply: &Ply, spelled: &str, san: &str) -> (&'static Rule, &'static str) {
    let written = ply.written;
    let played = ply.played();
    let bare = |text: &str| text.trim_end_matches(['+', '#']).to_owned();
    let is_capture = ply.undo.is_capture();
    let least = least_origin(played, ply.origins);
    let is_long = written.origin().is_some()
        && (written.letter == Letter::NONE || spelled.contains('-') || played.is_castling());
    if bare(spelled) == bare(san) && !written.marks.has_any(Marks::DOUBLE_PLUS) {
        (
            &MISSING_CHECK,
            if ply.after.is_checkmate() {
                "is mate"
            } else {
                "gives check"
            },
        )
    } else if written.letters().into_iter().any(Letter::is_figurine) {
        (&FIGURINE, "has a figurine")
    } else if is_long {
        (&LONG_NOTATION, "is in long notation")
    } else if matches!(written.form, Form::Castle(_)) && !spelled.starts_with(&bare(san)) {
        (
            &CASTLING_SPELLING,
            "is castling, which takes the capital letter O and plain hyphens",
        )
    } else if written.marks.has_any(Marks::EN_PASSANT) {
        (&EN_PASSANT_SUFFIX, "needs no mark for en passant")
    } else if played.promotion.is_some()
        && !spelled.contains(&bare(san)[bare(san).find('=').unwrap_or(0)..])
    {
        (
            &PROMOTION_SPELLING,
            "is a promotion, which takes `=` and a capital",
        )
    } else if is_capture && !written.marks.has_any(Marks::CAPTURE) {
        (&MISSING_CAPTURE, "is a capture")
    } else if written.letter != Letter::NONE
        && played.role != Role::Pawn
        && (written.from_file, written.from_rank) != least
    {
        (
            &OVER_DISAMBIGUATION,
            "does not name its origin in the shortest way",
        )
    } else {
        (&MOVE_SPELLING, "is not standard")
    }
}

/// The SAN of a move that has a letter which English does not use for that piece.
pub(crate) fn foreign_move(ply: &Ply, language: &Language) -> Option<String> {
    let is_foreign = ply
        .written
        .letters()
        .into_iter()
        .any(|letter| translation(letter, language).is_some());
    is_foreign.then(|| write::to_string(|out| MoveStyle::SAN.ply(out, ply)))
}

fn translation(letter: Letter, language: &Language) -> Option<Letter> {
    let english = Language::ENGLISH.letter(language.role(letter)?);
    (!language.is_english() && !letter.is_universal() && english != letter).then_some(english)
}

/// The one finding for a record's letters, at `span`, with a fix that translates those of all its
/// `moves`.
pub(crate) fn foreign_letters(
    span: Span,
    san: &str,
    moves: impl Iterator<Item = (Span, WrittenMove)>,
    language: &Language,
    findings: &mut Findings<'_>,
) {
    let message = format!(
        "the piece letters are not English: `{}` is read as `{san}`, as in {}",
        findings.quote(span),
        language.name
    );
    let help = "write N, B, R, Q and K; {} translates the game";
    let mut finding =
        Finding::new(&FOREIGN_LETTERS, span, message).help(Help::naming(help, [Remedy::Format]));
    for (span, written) in moves.filter(|(_, written)| {
        written
            .letters()
            .into_iter()
            .any(|letter| translation(letter, language).is_some())
    }) {
        let english = |letter: Letter| translation(letter, language).unwrap_or(letter).text();
        let mut spelled = String::from_utf8_lossy(span.of(findings.text)).into_owned();
        // A letter is a capital, perhaps with the `р` of `Кр`. The piece's comes first and a
        // promotion's last.
        let is_letter = |character: char| character.is_uppercase() && character != 'X';
        if written.promotion != Letter::NONE
            && let Some((at, letter)) = spelled
                .char_indices()
                .rfind(|(_, character)| is_letter(*character))
        {
            spelled.replace_range(at..at + letter.len_utf8(), english(written.promotion));
        } else if let Some(first) = spelled
            .chars()
            .next()
            .filter(|_| written.letter != Letter::NONE)
        {
            spelled = format!(
                "{}{}",
                english(written.letter),
                spelled[first.len_utf8()..].trim_start_matches(['p', 'р'])
            );
        }
        finding = finding.edit(span, spelled);
    }
    findings.add(finding);
}

#[inline]
pub(crate) fn check_rival_languages(
    tokens: &[Token],
    reading: &DetectedLanguage,
    findings: &mut Findings<'_>,
) {
    if reading.rivals.is_empty() {
        return;
    }
    let is_foreign = |token: &&Token| {
        token
            .written_move()
            .is_some_and(|written| written.letters().into_iter().any(Letter::is_foreign))
    };
    let span = tokens
        .iter()
        .find(is_foreign)
        .map_or(Span::default(), |token| token.span);
    let languages = || std::iter::once(reading.language).chain(reading.rivals.iter().copied());
    let names = illegal::list(languages().map(|language| language.name.to_owned()), "and");
    let codes = languages().map(|language| language.codes[0]).collect();
    let message = format!(
        "with `{}`, the game can be read in {names}, as different moves",
        findings.quote(span)
    );
    findings.add(
        Finding::new(&AMBIGUOUS_LANGUAGE, span, message)
            .help(Help::naming("say which with {}", [Remedy::Language(codes)]))
            .fatal_if(reading.is_main_line_ambiguous),
    );
}
