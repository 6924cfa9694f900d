//! Which parts of an edit have found something to change, so that the others can be mentioned.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Edit, ValueMap};
use crate::{
    NoticeKind,
    fields::{Field, FieldWatch, Record},
    jobs::{counted, input::display_name, run::Log},
    syntax::text::excerpt,
};

/// Counters that all worker threads share.
pub(super) struct Usage {
    read_tags: FieldWatch,
    set_tags: FieldWatch,
    /// For each row of each map, whether some game had its old value.
    rows: Vec<Vec<AtomicBool>>,
    without_opening: AtomicU64,
    dropped_variations: AtomicU64,
}

impl Usage {
    pub(super) fn new(edit: &Edit) -> Usage {
        // A map may be meant for the name that a tag is just being given.
        let is_new = |name: &&str| edit.rename_tags.iter().any(|(_, new)| new == name);
        let is_old = |name: &&str| edit.rename_tags.iter().any(|(old, _)| old == name);
        let read = edit
            .tags_read()
            .filter(|name| is_old(name) || !is_new(name));
        let read: Vec<Field> = read.map(Field::tag).collect();
        let set: Vec<Field> = edit.set.iter().map(|(name, _)| Field::tag(name)).collect();
        let unused = |map: &ValueMap| map.rows().map(|_| AtomicBool::new(false)).collect();
        Usage {
            read_tags: FieldWatch::default().with(&read),
            set_tags: FieldWatch::default().with(&set),
            rows: edit.map.iter().map(|(_, map)| unused(map)).collect(),
            without_opening: AtomicU64::new(0),
            dropped_variations: AtomicU64::new(0),
        }
    }

    pub(super) fn count_tags(&self, record: &Record<'_>) {
        self.read_tags.count(record);
        self.set_tags.count(record);
    }

    pub(super) fn count_row(&self, map: usize, row: usize) {
        raise(&self.rows[map][row]);
    }

    pub(super) fn count_game_without_opening(&self) {
        self.without_opening.fetch_add(1, Relaxed);
    }

    pub(super) fn count_dropped_variation(&self) {
        self.dropped_variations.fetch_add(1, Relaxed);
    }

    pub(super) fn report(&self, edit: &Edit, log: &mut Log) {
        for missing in self.read_tags.missing() {
            log.notice(NoticeKind::NoEffect, missing.message);
        }
        for missing in self.set_tags.missing() {
            let text = format!("a new tag is added: {}", missing.message);
            log.notice(NoticeKind::Remark, text);
        }
        for ((tag, map), used) in edit.map.iter().zip(&self.rows) {
            report_rows(tag, map, used, log);
        }
        if let count @ 1.. = self.dropped_variations.load(Relaxed) {
            let games = counted(count, "game");
            let text =
                format!("the new Opening tag replaces Variation and SubVariation in {games}");
            log.notice(NoticeKind::Dropped, text);
        }
        if let count @ 1.. = self.without_opening.load(Relaxed) {
            let games = counted(count, "game");
            let text = format!("the table of openings has no name for {games}");
            log.notice(NoticeKind::NoEffect, text);
        }
    }
}

/// Sets the flag only if it is not set yet, since writing each time would make the threads contend.
fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

fn report_rows(tag: &str, map: &ValueMap, used: &[AtomicBool], log: &mut Log) {
    let name = match &map.path {
        Some(path) => display_name(path),
        None => format!("the map of {}", excerpt(tag.as_bytes())),
    };
    if let [first, ..] = map.unfilled[..] {
        let rows = counted(map.unfilled.len() as u64, "row");
        let text = format!("{name}: {rows} without a new value skipped, the first on line {first}");
        log.notice(NoticeKind::NoEffect, text);
    }
    let rows = map.rows().zip(used);
    let mut unused = rows.filter(|(_, is_used)| !is_used.load(Relaxed));
    if let Some(((first, _), _)) = unused.next() {
        let text = format!(
            "{name}: {} of {} matched no game, such as `{}`",
            1 + unused.count(),
            counted(used.len() as u64, "row"),
            excerpt(first.as_bytes())
        );
        log.notice(NoticeKind::NoEffect, text);
    }
}
