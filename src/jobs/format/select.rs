//! Which records are formatted, and what their search has found.

use super::Formatter;
use crate::{
    fields::Record,
    jobs::run::{Context, Job, Recorder},
    record::Item,
    replay::Ply,
    write::pgn::Mark,
};

/// What the selection has found out about an item that it takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Selected<'a, 'b> {
    pub(super) mark: Option<Mark<'a>>,
    /// The game's plies, if the search has kept them.
    pub(super) plies: Option<&'b [Ply]>,
}

impl Formatter {
    /// `None` if the item is not selected, and else the mark that it gets, if any.
    pub(super) fn select(
        &self,
        item: &Item<'_>,
        context: &Context<'_, impl Job>,
    ) -> Option<Option<Mark<'_>>> {
        Some(
            self.select_with(item, context, &mut Recorder::default())?
                .mark,
        )
    }

    /// `None` if the item is not selected.
    #[inline]
    pub(super) fn select_with<'a, 'b>(
        &'a self,
        item: &Item<'_>,
        context: &Context<'_, impl Job>,
        recorder: &'b mut Recorder,
    ) -> Option<Selected<'a, 'b>> {
        if !item.is_record() {
            return Some(Selected::default());
        }
        let record = Record::new(item, context.place);
        let candidate = context.selection.screen(&record)?;
        // A record that cannot be replayed may match, so it is copied and reported.
        let Some((matches, plies)) = recorder.matches(candidate) else {
            return Some(Selected::default());
        };
        let after_plies = matches.first()?;
        let mark = self.mark.as_deref().map(|text| Mark {
            text,
            after_plies,
            in_variations: matches.in_variations,
        });
        Some(Selected { mark, plies })
    }
}
