//! The work on each record: fixing it, and checking it.

use std::{collections::VecDeque, ops::Range};

use super::Validate;
use crate::{
    Database,
    jobs::{
        Result, Revision,
        input::{Access, Source},
        output::Edges,
        run::{Context, Job, Requirements, Tables, Verdict},
    },
    lint::{self, Finding, Summary, fix},
    record::{Chunk, Item, Items, ReadOptions},
    syntax::encoding::{Guess, encode, stored},
};

#[derive(Default)]
pub(super) enum CheckedItem {
    #[default]
    Checked,
    /// A game of a variant that is not supported.
    Skipped,
    Fixed(Box<FixedChunk>),
}

#[derive(Default)]
pub(super) struct FixedChunk {
    pub(super) fixes: u64,
    /// For a revision: where its stored bytes stand in the batch, as they were and as they are.
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
    /// For an output, which may join inputs: where the text of each item stands in the batch.
    pub(super) items: Vec<(Range<usize>, Guess, Edges)>,
}

#[derive(Clone)]
pub(super) struct Check {
    job: Validate,
    items: Items,
    options: ReadOptions,
    /// For each game of the fixed chunk that is still to be checked, whether it has been translated.
    translated: VecDeque<bool>,
}

impl Check {
    pub(super) fn new(job: Validate, database: &Database) -> Check {
        Check {
            job,
            items: Items::default(),
            options: database.options.record,
            translated: VecDeque::new(),
        }
    }
}

impl Job for Check {
    type Batch = Vec<u8>;
    type Note = CheckedItem;

    fn requirements(&self) -> Requirements {
        Requirements {
            access: match self.job.revision {
                Some(Revision::Write) => Access::Rewrite,
                Some(_) => Access::Diff,
                None if self.job.fix => Access::Copy,
                None => Access::Read,
            },
            tables: Tables::Read,
            decodes_text: self.job.converts_text(),
            ..Requirements::default()
        }
    }

    fn revise(
        &mut self,
        chunk: &mut Chunk,
        source: &Source,
        texts: &mut Vec<u8>,
    ) -> Option<CheckedItem> {
        if !self.job.makes_fixes() {
            return None;
        }
        let mut note = FixedChunk::default();
        let start = texts.len();
        let mut new_bytes = Vec::with_capacity(chunk.text().len());
        let mut offset = 0;
        self.translated.clear();
        let options = source.settings.options(self.options);
        while let Some(item) = self.items.at(chunk, offset, options) {
            let (guess, _) = chunk.guess_at(offset);
            let fixed = fix::fix_record(&item, &source.settings);
            let fixed = fixed.filter(|fixed| encode(guess, &fixed.text).is_some());
            let new_text = fixed.as_ref().map_or(item.text(), |fixed| &fixed.text);
            note.fixes += fixed.as_ref().map_or(0, |fixed| fixed.fixes);
            if matches!(item, Item::Game(_)) && self.job.keeps_fixes() {
                let is_translated = fixed.as_ref().is_some_and(|fixed| fixed.is_translated);
                self.translated.push_back(is_translated);
            }
            new_bytes.extend_from_slice(&stored(guess, new_text));
            if self.job.writes_text() {
                let place = texts.len()..texts.len() + new_text.len();
                note.items.push((place, guess, Edges::of(&item)));
                texts.extend_from_slice(new_text);
            } else {
                texts.extend_from_slice(&stored(guess, item.text()));
            }
            offset += item.text().len();
        }
        if !self.job.writes_text() {
            note.old = start..texts.len();
            texts.extend_from_slice(&new_bytes);
            note.new = note.old.end..texts.len();
        }
        if self.job.keeps_fixes() {
            chunk.set_text(&new_bytes);
            chunk.decode(&mut self.items);
        }
        Some(CheckedItem::Fixed(Box::new(note)))
    }

    #[inline]
    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Check>,
    ) -> Result<(Verdict, CheckedItem, Vec<Finding>)> {
        let note = if Summary::is_skipped(item) {
            CheckedItem::Skipped
        } else {
            CheckedItem::Checked
        };
        let english;
        let item = match item {
            Item::Game(game) if self.translated.pop_front() == Some(true) => {
                let mut game = *game;
                game.options.language = None;
                english = Item::Game(game);
                &english
            }
            _ => item,
        };
        let findings = lint::check(item, &context.source.settings);
        Ok((Verdict::Taken, note, findings))
    }

    #[inline]
    fn merges(&self, earlier: &CheckedItem, later: &CheckedItem) -> bool {
        matches!(
            (earlier, later),
            (CheckedItem::Checked, CheckedItem::Checked)
                | (CheckedItem::Skipped, CheckedItem::Skipped)
        )
    }
}
