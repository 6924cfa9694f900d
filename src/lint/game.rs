//! Runs the rules over one game, as a visitor of the replay loop.

use super::{
    Finding, Findings, cause,
    rules::{annotations, input, markup, moves, position, results, spelling, structure, tags},
    suggest::Context,
};
use crate::{
    board::{Bitboard, Position, Undo},
    record::{Damage, Game, NoStart},
    replay::{LineFault, MoveFault, Ply, Visitor, replay_inlined},
    syntax::{
        Language, Span,
        pgn::{CommentKind, Token, TokenKind, Wrapper},
        san::{Marks, WrittenMove},
    },
};

/// How many faults of one game get a second look at the game. Each look costs a replay.
const SECOND_LOOKS: u32 = 8;

#[inline]
pub(super) fn check(game: &Game<'_>, findings: &mut Findings<'_>) {
    if !game.syntax.is_proved {
        return check_with_moves(game, findings);
    }
    tags::check(game, None, findings);
    position::check_fen_tag(game, findings);
    results::check(game, None, false, findings);
    tags::check_ply_count(game, game.syntax.plies, findings);
}

#[inline(never)]
fn check_with_moves(game: &Game<'_>, findings: &mut Findings<'_>) {
    let damage = game.damage();
    let start = game.start();
    if start == Err(NoStart::OtherVariant) {
        // Its moves need not even be tokens of chess, but a comment that is not closed is a fault
        // in any variant.
        input::unsupported_variant(game, findings);
        return structure::check(
            game,
            damage.filter(|(kind, _)| matches!(kind, Damage::Conflict | Damage::UnclosedComment)),
            findings,
        );
    }
    structure::check(game, damage, findings);
    if matches!(
        damage,
        Some((Damage::Conflict | Damage::TooDeep | Damage::Markup(_), _))
    ) {
        return;
    }
    tags::check(game, damage, findings);
    position::check_fen_tag(game, findings);
    let mut main_line = None;
    if let Ok(start) = &start {
        // What follows the damage would only be judged in the wrong place.
        let tokens = &game.syntax.tokens[..sound_tokens(game, damage)];
        let reading = game.detect_language(tokens, start);
        if reading.rivals.is_empty() || !reading.is_main_line_ambiguous {
            let mut checker = Checker::new(game, tokens, start, reading.language, findings);
            main_line = replay_inlined(tokens, start, reading.language, &mut checker)
                .filter(|_| damage.is_none());
            checker.finish();
        }
        spelling::check_rival_languages(tokens, &reading, findings);
        if main_line.is_some() {
            results::check_play_after_draw(game, start, findings);
        }
    }
    results::check(game, main_line.as_ref(), damage.is_some(), findings);
    if let Some(main_line) = main_line {
        tags::check_ply_count(game, main_line.plies, findings);
    }
}

#[inline]
fn sound_tokens(game: &Game<'_>, damage: Option<(Damage, Span)>) -> usize {
    let tokens = &game.syntax.tokens;
    match damage {
        None => tokens.len(),
        // The last word of a cut-off game may be half of one.
        Some((Damage::CutOff, last)) if last.end() < game.text.len() => tokens.len(),
        Some((_, span)) => tokens.partition_point(|token| token.span.start() < span.start()),
    }
}

/// In a table's list of moves, UCI is as usual as SAN.
fn is_uci(word: &[u8]) -> bool {
    match word {
        [
            b'a'..=b'h',
            b'1'..=b'8',
            b'a'..=b'h',
            b'1'..=b'8',
            rest @ ..,
        ] => {
            matches!(rest, [] | [b'q' | b'r' | b'b' | b'n' | b'k'])
        }
        // A drop, which in UCI has no mark of check.
        [b'P' | b'N' | b'B' | b'R' | b'Q', b'@', _, _] => true,
        _ => false,
    }
}

/// A check that is taken for no mate because a reply is written. Playing that reply is the search
/// for a way out, which then need not be made twice.
struct AssumedCheck {
    index: usize,
    written: WrittenMove,
    undo: Undo,
    reply: usize,
}

struct Checker<'a, 'b> {
    game: &'a Game<'a>,
    tokens: &'a [Token],
    start: &'a Position,
    language: &'static Language,
    findings: &'a mut Findings<'b>,
    numbering: moves::Numbering,
    /// The first move with a foreign letter, and its SAN.
    first_foreign: Option<(Span, String)>,
    awaits_foreign_move: bool,
    has_typography: bool,
    has_markup: bool,
    /// The first semicolon that hides moves.
    semicolon: Option<Span>,
    second_looks: u32,
    assumed_check: Option<AssumedCheck>,
}

impl<'a, 'b> Checker<'a, 'b> {
    #[inline]
    fn new(
        game: &'a Game<'a>,
        tokens: &'a [Token],
        start: &'a Position,
        language: &'static Language,
        findings: &'a mut Findings<'b>,
    ) -> Checker<'a, 'b> {
        let numbering = moves::Numbering::default();
        Checker {
            game,
            tokens,
            start,
            language,
            findings,
            numbering,
            first_foreign: None,
            awaits_foreign_move: !language.is_english(),
            has_typography: false,
            has_markup: false,
            semicolon: None,
            second_looks: 0,
            assumed_check: None,
        }
    }

    #[inline]
    fn finish(self) {
        if let Some((span, san)) = &self.first_foreign {
            let written = self
                .game
                .syntax
                .tokens
                .iter()
                .filter_map(|token| Some((token.span, token.written_move()?)));
            spelling::foreign_letters(*span, san, written, self.language, self.findings);
        }
        if self.has_typography {
            structure::typography(self.tokens, self.findings);
        }
    }

    #[inline(never)]
    fn unusual_ply(&mut self, ply: &Ply) {
        let span = self.tokens[ply.index].span;
        let is_excused = self.game.is_bare_cell() && is_uci(span.of(self.game.text));
        if let Some(check) = self.answered_check(ply) {
            self.assumed_check = Some(check);
        } else if !is_excused && !spelling::is_standard(ply) {
            spelling::check(span, ply, self.language, self.findings);
        }
        if self.awaits_foreign_move {
            self.first_foreign = spelling::foreign_move(ply, self.language).map(|san| (span, san));
            self.awaits_foreign_move = self.first_foreign.is_none();
        }
    }

    /// The move, if it is spelled rightly unless it mates, and a reply follows.
    #[inline]
    fn answered_check(&self, ply: &Ply) -> Option<AssumedCheck> {
        let marks = Marks::CAPTURE.only_if(ply.undo.is_capture()) | Marks::CHECK;
        let is_plain = spelling::is_plain(ply) && !ply.origins.is_several();
        if !is_plain
            || ply.written.marks != marks
            || !ply.after.is_check()
            || ply.after.is_variant()
        {
            return None;
        }
        let mut reply = ply.index + 1;
        while let TokenKind::Number(_) | TokenKind::Comment(_) = self.tokens.get(reply)?.kind {
            reply += 1;
        }
        self.tokens[reply].written_move()?;
        Some(AssumedCheck {
            index: ply.index,
            written: ply.written,
            undo: ply.undo,
            reply,
        })
    }

    /// The token at `index` cannot be played. If it replies to an assumed check, that may be mate.
    fn revisit_check(&mut self, index: usize, depth: usize, position: &Position) {
        let Some(check) = self.assumed_check.take() else {
            return;
        };
        if check.reply == index && position.is_checkmate() {
            let ply = Ply {
                index: check.index,
                written: check.written,
                origins: Bitboard::of(check.undo.played.from),
                undo: check.undo,
                ..Ply::start(position.clone(), depth)
            };
            spelling::check(
                self.tokens[ply.index].span,
                &ply,
                self.language,
                self.findings,
            );
        }
    }

    #[inline(never)]
    fn unusual_token(&mut self, index: usize, token: &Token, depth: usize, position: &Position) {
        match token.kind {
            TokenKind::Number(_) => self.wrong_number(index, depth, position),
            TokenKind::Comment(CommentKind::Line) => self.line_comment(index, position),
            TokenKind::Comment(kind) => annotations::check_comment(token, kind, self.findings),
            TokenKind::Nag(..) => {
                match moves::parted_move(self.game, index, position, self.language) {
                    Some(finding) => self.findings.add(finding),
                    None => annotations::check_nag(self.tokens, index, self.findings),
                }
            }
            TokenKind::Close => structure::check_variation_end(self.tokens, index, self.findings),
            TokenKind::InnerMarker => results::inner_marker(token.span, self.findings),
            TokenKind::Stray => self.stray_text(token),
            TokenKind::Wrapper(Wrapper::Opening) => {
                self.findings
                    .add(markup::wrapper(token.span, self.findings));
            }
            TokenKind::Typography => self.has_typography = true,
            _ => {}
        }
    }

    fn wrong_number(&mut self, index: usize, depth: usize, position: &Position) {
        let finding = self
            .numbering
            .mismatch(self.tokens, index, depth, position, self.findings);
        // A comment that has swallowed moves has its own finding.
        let is_explained = match self.tokens[..index].last().map(|token| token.kind) {
            Some(TokenKind::Comment(CommentKind::NestedBraces)) => true,
            Some(TokenKind::Comment(CommentKind::Line)) => self.semicolon.is_some(),
            _ => false,
        };
        if let Some(finding) = finding.filter(|_| !is_explained) {
            self.findings.add(finding);
        }
    }

    fn line_comment(&mut self, index: usize, position: &Position) {
        if self.semicolon.is_none()
            && let Some(finding) =
                annotations::moves_in_comment(self.game, index, position, self.language)
        {
            self.semicolon = Some(finding.span);
            self.findings.add(finding);
        }
    }

    fn stray_text(&mut self, token: &Token) {
        if let Some(finding) = markup::stray(token.span, self.findings) {
            if !self.has_markup {
                self.findings.add(finding);
            }
            self.has_markup = true;
        } else if let Some(finding) = structure::stray_in_game(self.game, token, self.findings) {
            self.findings.add(finding);
        }
    }

    /// The finding for the move at `index`, whose line ends at `resume`.
    fn unplayable_move(
        &mut self,
        written: WrittenMove,
        reason: MoveFault,
        index: usize,
        resume: usize,
        position: &Position,
    ) -> Finding {
        self.second_looks += 1;
        let context = Context {
            tokens: self.tokens,
            index,
            resume,
            start: self.start,
            has_fen: self.game.fen().is_some(),
        };
        let context = (self.second_looks <= SECOND_LOOKS).then_some(&context);
        let span = self.tokens[index].span;
        let mut finding = moves::unplayable(
            span,
            written,
            reason,
            position,
            self.language,
            context,
            self.findings,
        );
        if let Some(context) = context.filter(|_| self.findings.wants(finding.rule)) {
            finding = moves::look_for_cause(
                finding,
                written,
                reason,
                position,
                self.language,
                context,
                self.findings,
            );
        }

        // Moves that are missing show as a wrong number and then an illegal move, and are one
        // fault.
        let recent = &self.tokens[index.saturating_sub(2)..index];
        if let Some(number) = self.numbering.reported
            && (recent.iter().any(|token| token.span == number)
                || finding.help.as_deref() == Some(cause::SECOND_GAME))
        {
            self.findings.retract(&moves::WRONG_MOVE_NUMBER, number);
        }
        match self.semicolon {
            Some(semicolon)
                if self
                    .findings
                    .retract(&annotations::MOVES_IN_COMMENT, semicolon) =>
            {
                Finding {
                    suspects: Some(Vec::new()),
                    ..finding.help(annotations::SEMICOLON_HIDES_MOVES)
                }
            }
            _ => finding,
        }
    }
}

impl Visitor for Checker<'_, '_> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if !spelling::is_plainly_standard(ply) || self.awaits_foreign_move {
            self.unusual_ply(ply);
        }
    }

    #[inline(always)]
    fn token(&mut self, index: usize, token: &Token, depth: usize, position: &Position) {
        match token.kind {
            TokenKind::Number(number) if number == position.fullmove_number() => {}
            TokenKind::Comment(CommentKind::Lichess | CommentKind::Clocks) => {}
            _ => self.unusual_token(index, token, depth, position),
        }
    }

    #[cold]
    fn fault(
        &mut self,
        fault: LineFault,
        index: usize,
        resume: usize,
        depth: usize,
        position: &Position,
    ) {
        self.revisit_check(index, depth, position);
        let span = self.tokens[index].span;
        let finding = match fault {
            LineFault::OrphanVariation => structure::orphan_variation(span),
            LineFault::UnknownToken => structure::unknown_in_game(self.game, span, self.findings)
                .at_move(position)
                .fatal_if(depth == 0),
            LineFault::Move(written, reason) => self
                .unplayable_move(written, reason, index, resume, position)
                .fatal_if(depth == 0),
        };
        self.findings.add(finding);
    }
}
