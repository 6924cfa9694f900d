//! An owned game out of a record.

use std::sync::OnceLock;

use super::{
    Game,
    tree::{NodeId, Note, Tree},
};
use crate::{
    record::{self, MovetextSink, TextKind},
    replay::Ply,
    syntax::text::Charset,
};

impl Game {
    /// `None` if the start or the main line is in doubt, in which case `lint::doubts` says why.
    pub(crate) fn from_record(record: &record::Game<'_>) -> Option<Game> {
        let start = record.start().ok()?;
        let charset = Charset::of(record.text);
        // At least every second move comes with a number.
        let mut builder = Builder::new(charset, record.syntax.tokens.len() * 2 / 3);
        let end = record.feed(&start, &mut builder)?.end;
        let mut tags = Vec::with_capacity(record.syntax.tags.len());
        for tag in &record.syntax.tags {
            let name = charset.decode(tag.name.of(record.text)).into_owned();
            tags.push((name, charset.decode(&tag.text(record.text)).into_owned()));
        }
        let (outcome, result) = (record.outcome(), record.result_text());
        let has_marker = *result == *outcome.text().as_bytes();
        Some(Game {
            tags,
            start,
            end,
            outcome,
            other_result: (!has_marker).then(|| charset.decode(&result).into_owned()),
            is_declared_chess960: record.fen_options().chess960,
            last: builder.latest,
            tree: builder.tree,
            main_line: OnceLock::new(),
        })
    }
}

/// Grows a tree in the order of the text.
pub(super) struct Builder {
    pub(super) tree: Tree,
    /// The end of the line that is being built.
    pub(super) latest: NodeId,
    parents: Vec<NodeId>,
    charset: Charset,
}

impl Builder {
    pub(super) fn new(charset: Charset, moves: usize) -> Builder {
        Builder {
            tree: Tree::with_capacity(moves),
            latest: NodeId::START,
            parents: Vec::new(),
            charset,
        }
    }
}

impl MovetextSink for Builder {
    #[inline]
    fn ply(&mut self, ply: &Ply) {
        self.latest = self.tree.extend_line(self.latest, ply.played());
    }

    fn nag(&mut self, value: u16) {
        self.tree[self.latest].notes.push(Note::Nag(value));
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        let note = self.tree.text_note(kind, &self.charset.decode(text));
        self.tree[self.latest].notes.push(note);
    }

    fn open(&mut self) {
        self.parents.push(self.latest);
        self.latest = self.tree.open_variation(self.latest);
    }

    fn close(&mut self) {
        self.latest = self.parents.pop().unwrap_or(NodeId::START);
    }
}
