//! The settings under `[fmt]`.

use serde::Deserialize;
use toml::Spanned;

use super::Mistake;
use crate::{
    MoveNotation, PgnLayout, PgnPart,
    syntax::similar::did_you_mean,
    write::pgn::{PgnStyle, Strip},
};

/// How one input is to be formatted, as far as a configuration or the command line says.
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

/// Dropping the first plies is not among the settings, since each run would drop more.
#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table of settings"
)]
pub(super) struct FormatSection {
    layout: Option<Spanned<String>>,
    width: Option<Spanned<usize>>,
    notation: Option<Spanned<String>>,
    strip: Option<Vec<Spanned<String>>>,
    fen_comments: Option<bool>,
    max_plies: Option<usize>,
    split_variations: Option<bool>,
}

impl FormatSection {
    pub(super) fn settings(&self) -> Result<FormatSettings, Mistake> {
        let mut settings = FormatSettings {
            fen_comments: self.fen_comments,
            max_plies: self.max_plies,
            split_variations: self.split_variations,
            ..FormatSettings::default()
        };
        if let Some(name) = &self.layout {
            settings.layout = Some(choice(name, PgnLayout::NAMED)?);
        }
        if let Some(width) = &self.width {
            if settings.layout.unwrap_or_default() != PgnLayout::Wrapped {
                let message = "`width` is only for the layout `wrapped`";
                return Err((width.span().start, message.to_owned()));
            }
            settings.width = Some(*width.get_ref());
        }
        if let Some(name) = &self.notation {
            settings.notation = Some(choice(name, MoveNotation::NAMED)?);
        }
        if let Some(names) = &self.strip {
            let parts = names.iter().map(|name| choice(name, PgnPart::NAMED));
            settings.strip = Some(parts.collect::<Result<_, _>>()?);
        }
        Ok(settings)
    }
}

fn choice<T: Copy>(word: &Spanned<String>, choices: &[(&'static str, T)]) -> Result<T, Mistake> {
    let text = word.get_ref();
    if let Some((_, value)) = choices.iter().find(|(name, _)| name == text) {
        return Ok(*value);
    }
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    let suggestion = did_you_mean(text, names.iter().copied());
    let message = format!("`{text}` is not one of {}{suggestion}", names.join(", "));
    Err((word.span().start, message))
}
