//! The options that say how PGN is written.

use clap::Args;

use super::words;
use crate::{MoveNotation, PgnLayout, PgnOptions, PgnPart};

#[derive(Args)]
#[command(next_help_heading = "Writing PGN")]
pub(crate) struct LayoutArgs {
    /// Leave these out
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    #[arg(value_parser = words(PgnPart::ALL, PgnPart::name))]
    strip: Vec<PgnPart>,

    /// `wrapped` fills the lines, `lines` gives each move its own (for git), and `one-line` each
    /// game [default: wrapped]
    #[arg(long, value_parser = words(PgnLayout::ALL, PgnLayout::name))]
    layout: Option<PgnLayout>,

    /// The longest line of wrapped movetext; 0 for no limit [default: 79]
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// How to write moves [default: san]
    #[arg(long, value_parser = words(MoveNotation::ALL, MoveNotation::name))]
    notation: Option<MoveNotation>,

    /// Give each move a comment with the position after it
    #[arg(long)]
    fen_comments: bool,
}

impl LayoutArgs {
    /// Sets only what has been given, so that a configuration decides the rest.
    pub(crate) fn options(&self) -> PgnOptions {
        let mut options = self
            .strip
            .iter()
            .fold(PgnOptions::default(), |options, &part| options.strip(part));
        if let Some(layout) = self.layout {
            options = options.layout(layout);
        }
        if let Some(width) = self.width {
            options = options.width(width);
        }
        if let Some(notation) = self.notation {
            options = options.notation(notation);
        }
        if self.fen_comments {
            options = options.fen_comments(true);
        }
        options
    }
}
