//! The new text of an item that has no errors.

use std::ops::AddAssign;

use super::{Format, FormattedItem, Formatter, Selected};
use crate::{
    Error,
    game::{self, Dropped},
    jobs::{
        Result, dropped,
        format::FormatSettings,
        output::Edges,
        run::{Context, Log},
    },
    lint::{Finding, Remedy, rules},
    query::Selection,
    record::{Fingerprint, Game, Item, Items, ReadOptions, Sameness},
    syntax::{leaf, pgn::TokenKind, sniff::Notation},
    write::{
        self,
        pgn::{PgnStyle, StripCounts},
        san::MoveNotation,
    },
};

/// How the records of one input are written and cut.
pub(super) struct Shape {
    pub(super) style: PgnStyle,
    max_plies: Option<usize>,
    drop_plies: usize,
    split_variations: bool,
}

/// What has been left out, as was asked.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cuts {
    pub(super) stripped: StripCounts,
    pub(super) after_limit: Dropped,
    pub(super) before_start: Dropped,
}

impl Cuts {
    pub(super) fn note(self, log: &mut Log) {
        dropped::note_stripped(log, self.stripped);
        dropped::note_plies(log, self.after_limit, "at the ends of games");
        dropped::note_plies(log, self.before_start, "at the starts of games");
    }
}

impl AddAssign for Cuts {
    fn add_assign(&mut self, more: Cuts) {
        self.stripped += more.stripped;
        self.after_limit += more.after_limit;
        self.before_start += more.before_start;
    }
}

impl Shape {
    pub(super) fn of(job: &Format, settings: &FormatSettings) -> Result<Shape> {
        let mut shape = Shape {
            style: job.options.style,
            max_plies: settings.max_plies.or(job.max_plies),
            drop_plies: job.drop_plies,
            split_variations: settings.split_variations.unwrap_or(job.split_variations),
        };
        settings.restyle(&mut shape.style);
        if let Some(max) = shape.max_plies.filter(|&max| max < shape.drop_plies) {
            return Err(Error::Request(format!(
                "a game cannot start after ply {} and end after ply {max}; both count from its start",
                shape.drop_plies
            )));
        }
        if shape.split_variations && shape.style.strip.variations {
            return Err(Error::request(
                "variations cannot be both stripped and split",
            ));
        }
        Ok(shape)
    }

    /// With neither tags nor results, the output is lines of moves, and no new version of its input.
    pub(super) fn keeps_games_apart(&self) -> bool {
        !(self.style.strip.all_tags && self.style.strip.results)
    }

    /// Refuses a mark that has no place, or that might be dropped with its move.
    pub(super) fn check_mark(&self, mark: &str, selection: &Selection) -> Result<()> {
        let cause = if mark.trim().is_empty() {
            "the mark has no text"
        } else if !selection.has_query() {
            "a mark goes on the first match, and there is no query to match"
        } else if selection.is_inverted {
            "a mark goes on the first match, and an inverted selection takes the games without one"
        } else if self.max_plies.is_some() || self.drop_plies > 0 || self.split_variations {
            "games cannot be both marked and cut or split; mark them first, and cut the result"
        } else if self.style.strip.variations && selection.searches_variations() {
            "variations cannot be both stripped and marked"
        } else {
            return Ok(());
        };
        Err(Error::request(cause))
    }

    /// Appends the item's new text. Returns `None` if the item can only be copied as it is.
    pub(super) fn write(
        &self,
        item: &Item<'_>,
        selected: Selected<'_, '_>,
        out: &mut Context<'_, Formatter>,
        remarks: &mut Vec<Finding>,
    ) -> Option<Cuts> {
        let mut cuts = Cuts {
            stripped: self.style.strip.count(item),
            ..Cuts::default()
        };
        let text = &mut out.batch.new;
        let start = text.len();
        match item {
            Item::Game(game) if self.changes_moves(game) => {
                self.cut_game(game, out, &mut cuts, remarks)?;
                return Some(cuts);
            }
            Item::Game(game) => {
                self.whole_game(game, selected, text)?;
                remarks.extend(self.misleading_letters(game, &text[start..]));
            }
            Item::Position(line) => {
                write::epd::canonical(text, line, &line.position()?, self.style.positions);
                text.push(b'\n');
            }
            // Only the sink knows whether blank lines end a record that was copied.
            Item::Between {
                notation: Notation::Pgn,
                tokens: [],
                ..
            }
            | Item::Unread { .. } => return None,
            Item::Between {
                text: between,
                notation: Notation::Pgn,
                tokens,
                ..
            } => write::pgn::between_games(text, between, tokens, &self.style),
            Item::Between { text: line, .. } => {
                let remark = leaf::skip_blank(line).trim_ascii_end();
                if remark.is_empty() || !self.style.strip.comments {
                    text.extend(remark.iter().chain(b"\n"));
                }
            }
        }
        Some(cuts)
    }

    /// Whether the game has to become a tree, which is slower than writing its tokens.
    pub(super) fn changes_moves(&self, game: &Game<'_>) -> bool {
        let mut tokens = game.syntax.tokens.iter();
        self.max_plies.is_some()
            || self.drop_plies > 0
            || (self.split_variations && tokens.any(|token| token.kind == TokenKind::Open))
    }

    /// Figurines and Cyrillic are written as UTF-8.
    pub(super) fn needs_utf8(&self) -> bool {
        let moves = self.style.moves;
        moves.notation == MoveNotation::Figurine || moves.language.is_cyrillic()
    }

    fn whole_game(
        &self,
        game: &Game<'_>,
        selected: Selected<'_, '_>,
        text: &mut Vec<u8>,
    ) -> Option<()> {
        let (start, style) = (game.start().ok()?, &self.style);
        match (selected.mark, selected.plies) {
            (None, None) => write::pgn::game(text, game, &start, style),
            (mark, plies) => write::pgn::searched_game(text, game, &start, style, mark, plies),
        }
        Some(())
    }

    /// Gives `each` the games that are left of `record` after cutting and splitting. `None` if it
    /// cannot be replayed.
    pub(super) fn for_each_cut(
        &self,
        record: &Game<'_>,
        cuts: &mut Cuts,
        mut each: impl FnMut(game::Game),
    ) -> Option<()> {
        let mut game = game::Game::from_record_without(record, self.style.strip)?;
        if let Some(max) = self.max_plies {
            cuts.after_limit = game.cut_after_ply(max);
        }
        let mut finish = |mut line: game::Game| {
            cuts.before_start += line.cut_before_ply(self.drop_plies);
            each(line);
        };
        if self.split_variations {
            game.split_variations().for_each(finish);
        } else {
            finish(game);
        }
        Some(())
    }

    fn cut_game(
        &self,
        record: &Game<'_>,
        out: &mut Context<'_, Formatter>,
        cuts: &mut Cuts,
        remarks: &mut Vec<Finding>,
    ) -> Option<()> {
        let mut warning = None;
        self.for_each_cut(record, cuts, |line| {
            let text = &mut out.batch.new;
            let start = text.len();
            line.write(text, &self.style);
            if warning.is_none() {
                warning = self.misleading_letters(record, &text[start..]);
            }
            out.pass_on_if_large(record, || FormattedItem {
                edges: Edges::of(&Item::Game(*record)),
                was_ascii: record.text.is_ascii(),
                ..FormattedItem::default()
            });
        })?;
        remarks.extend(warning);
        Some(())
    }

    /// A warning, if the language of `written` could not be detected from its moves when it is read
    /// again.
    fn misleading_letters(&self, game: &Game<'_>, written: &[u8]) -> Option<Finding> {
        let language = self.style.moves.language;
        if language.is_english() {
            return None;
        }
        let [meant, detected] = [Some(language), None].map(|language| {
            let options = ReadOptions {
                language,
                ..game.options
            };
            let mut items = Items::default();
            let reread = items.first(written, Notation::Pgn, options);
            Fingerprint::of_record(&reread, Sameness::MovesAlone)
        });
        if meant == detected {
            return None;
        }
        let remedy = Remedy::Language(vec![language.codes[0]]);
        let name = language.name;
        let message =
            format!("in {name}, this game reads back as the same moves only with {remedy}");
        let span = rules::input::first_line(game.text);
        let mut finding = Finding::new(&rules::spelling::FOREIGN_LETTERS, span, message);
        finding.remedies.push(remedy);
        Some(finding)
    }
}
