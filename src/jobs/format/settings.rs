//! The settings of `fmt` that one input may have for itself.

use crate::{
    MoveNotation, PgnLayout, PgnOptions,
    jobs::Format,
    write::pgn::{PgnStyle, Strip},
};

/// How one input is to be formatted, as far as a configuration or the job says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FormatSettings {
    pub(crate) layout: Option<PgnLayout>,
    pub(crate) width: Option<usize>,
    pub(crate) notation: Option<MoveNotation>,
    pub(crate) strip: Option<Strip>,
    pub(crate) fen_comments: Option<bool>,
    pub(crate) max_plies: Option<usize>,
    pub(crate) split_variations: Option<bool>,
}

impl FormatSettings {
    /// What has been set in the job.
    pub(super) fn of(job: &Format) -> FormatSettings {
        let PgnOptions { style, chosen } = job.options;
        FormatSettings {
            layout: chosen.layout.then_some(style.layout),
            width: chosen.width.then_some(style.width),
            notation: chosen.notation.then_some(style.moves.notation),
            strip: chosen.strip.then_some(style.strip),
            fen_comments: chosen.fen_comments.then_some(style.has_fen_comments),
            max_plies: job.max_plies,
            split_variations: job.split_variations.then_some(true),
        }
    }

    /// These settings, and where they say nothing, those of `other`.
    pub(crate) fn or(self, other: FormatSettings) -> FormatSettings {
        FormatSettings {
            layout: self.layout.or(other.layout),
            width: self.width.or(other.width),
            notation: self.notation.or(other.notation),
            strip: self.strip.or(other.strip),
            fen_comments: self.fen_comments.or(other.fen_comments),
            max_plies: self.max_plies.or(other.max_plies),
            split_variations: self.split_variations.or(other.split_variations),
        }
    }

    pub(crate) fn restyle(&self, style: &mut PgnStyle) {
        style.layout = self.layout.unwrap_or(style.layout);
        style.width = self.width.unwrap_or(style.width);
        style.moves.notation = self.notation.unwrap_or(style.moves.notation);
        style.strip = self.strip.unwrap_or(style.strip);
        style.has_fen_comments = self.fen_comments.unwrap_or(style.has_fen_comments);
    }
}
