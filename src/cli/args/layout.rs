//! The options that say how PGN is written.

use clap::{ArgMatches, Args};

use super::word_of;
use crate::{MoveNotation, PgnLayout, PgnPart, cli::printer, jobs::format::FormatSettings};

#[derive(Args)]
#[command(next_help_heading = "Writing PGN")]
pub(crate) struct LayoutArgs {
    /// Leave these out
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    #[arg(value_parser = word_of(PgnPart::NAMED))]
    pub(crate) strip: Vec<PgnPart>,

    /// Fill the lines, or give a line to each move (for git) or to each game [default: wrapped]
    #[arg(long, value_parser = word_of(PgnLayout::NAMED))]
    layout: Option<PgnLayout>,

    /// The longest line of wrapped movetext; 0 for no limit [default: 79]
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// How to write moves [default: san]
    #[arg(long, value_parser = word_of(MoveNotation::NAMED))]
    notation: Option<MoveNotation>,

    /// Give each move a comment with the position after it
    #[arg(long)]
    fen_comments: bool,
}

impl LayoutArgs {
    /// Only what has been given, so that a configuration decides the rest.
    pub(crate) fn settings(&self) -> FormatSettings {
        FormatSettings {
            layout: self.layout,
            width: self.width,
            notation: self.notation,
            strip: (!self.strip.is_empty()).then(|| self.strip.iter().copied().collect()),
            fen_comments: self.fen_comments.then_some(true),
            ..FormatSettings::default()
        }
    }

    /// Says so if `--width` has been given, and none of these settings wraps lines.
    pub(crate) fn check_width(matches: &ArgMatches, all: impl IntoIterator<Item = FormatSettings>) {
        let is_wrapped = |it: FormatSettings| it.layout.unwrap_or_default() == PgnLayout::Wrapped;
        if !all.into_iter().any(is_wrapped) {
            printer::no_effect(matches, &["width"], "unless the layout is `wrapped`");
        }
    }
}
