//! An owned game out of a record.

use super::{
    Game,
    tree::{Attachment, NodeId, Tree},
};
use crate::{
    record::{self, MovetextSink, TextKind},
    replay::Ply,
    write::pgn::Strip,
};

impl Game {
    /// `None` if the start or the main line cannot be replayed, in which case
    /// `lint::fatal_findings` says why.
    pub(crate) fn from_record(record: &record::Game<'_>) -> Option<Game> {
        Game::from_record_without(record, Strip::default())
    }

    /// As `from_record`, without the tags and annotations that `strip` names.
    pub(crate) fn from_record_without(record: &record::Game<'_>, strip: Strip) -> Option<Game> {
        Game::read(record, strip, false)
    }

    /// As `from_record`, but a main line that breaks off keeps its rest as unread text.
    pub(crate) fn from_broken_record(record: &record::Game<'_>) -> Option<Game> {
        Game::read(record, Strip::default(), true)
    }

    fn read(record: &record::Game<'_>, strip: Strip, may_break_off: bool) -> Option<Game> {
        let start = record.start().ok()?;
        // At least every second move comes with a number.
        let mut builder = Builder {
            tree: Tree::with_capacity(record.syntax.tokens.len() * 2 / 3),
            latest: NodeId::START,
            parents: Vec::new(),
            strip,
            stripped_depth: 0,
        };
        let end = if may_break_off {
            record.feed_broken(&start, &mut builder);
            // The text may end inside a variation, so the end of the main line is looked for.
            let mut end = start.clone();
            builder.latest = NodeId::START;
            while let Some(next) = builder.tree[builder.latest].next {
                end.apply(builder.tree[next].played?);
                builder.latest = next;
            }
            end
        } else {
            record.feed(&start, &mut builder)?.end
        };
        let mut tags = Vec::with_capacity(record.syntax.tags.len());
        for tag in &record.syntax.tags {
            if strip.has_tag(tag.known) {
                continue;
            }
            let name = String::from_utf8_lossy(tag.name.of(record.text)).into_owned();
            tags.push((
                name,
                String::from_utf8_lossy(&tag.text(record.text)).into_owned(),
            ));
        }
        let outcome = record.outcome();
        let result = record.result_text();
        let has_marker = *result == *outcome.text().as_bytes();
        Some(Game {
            tags,
            start,
            end,
            outcome,
            other_result: (!has_marker).then(|| String::from_utf8_lossy(&result).into_owned()),
            is_declared_chess960: record.fen_options().chess960,
            last: builder.latest,
            tree: builder.tree,
        })
    }
}

/// Grows a tree in the order of the text.
struct Builder {
    tree: Tree,
    /// The end of the line that is being built.
    latest: NodeId,
    parents: Vec<NodeId>,
    strip: Strip,
    /// How many variations are open that are stripped.
    stripped_depth: usize,
}

impl Builder {
    fn add_text(&mut self, kind: TextKind, text: &[u8]) {
        let note = self.tree.text_note(kind, &String::from_utf8_lossy(text));
        self.tree[self.latest].notes.push(note);
    }
}

impl MovetextSink for Builder {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        if self.stripped_depth == 0 {
            self.latest = self.tree.extend_line(self.latest, ply.played());
        }
    }

    fn nag(&mut self, value: u16) {
        if self.stripped_depth == 0 && !self.strip.nags {
            self.tree[self.latest].notes.push(Attachment::Nag(value));
        }
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        if self.stripped_depth > 0 || self.strip.has_text(kind) {
            return;
        }
        let Some(comment) = kind.comment(text).filter(|_| self.strip.has_commands()) else {
            return self.add_text(kind, &self.strip.within(kind, text));
        };
        match self.strip.comment(comment) {
            Some(kept) if kind == TextKind::Free => self.add_text(kind, &kept),
            Some(kept) => self.add_text(TextKind::Braces, &kept),
            None => {}
        }
    }

    fn open(&mut self) {
        if self.strip.variations {
            self.stripped_depth += 1;
            return;
        }
        self.parents.push(self.latest);
        self.latest = self.tree.open_variation(self.latest);
    }

    fn close(&mut self) {
        if self.stripped_depth > 0 {
            self.stripped_depth -= 1;
            return;
        }
        self.latest = self.parents.pop().unwrap_or(NodeId::START);
    }
}
