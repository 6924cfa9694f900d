//! The settings under `[fmt]`.

use serde::Deserialize;
use toml::Spanned;

use super::{Mistake, file::parse_name};
use crate::{PgnLayout, PgnPart, jobs::format::FormatSettings};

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
            settings.layout = Some(parse_name(name)?);
        }
        if let Some(width) = &self.width {
            if settings.layout.unwrap_or_default() != PgnLayout::Wrapped {
                let message = "`width` is only for the layout `wrapped`";
                return Err((width.span().start, message.to_owned()));
            }
            settings.width = Some(*width.get_ref());
        }
        if let Some(name) = &self.notation {
            settings.notation = Some(parse_name(name)?);
        }
        if let Some(names) = &self.strip {
            let parts = names.iter().map(parse_name::<PgnPart>);
            settings.strip = Some(parts.collect::<Result<_, _>>()?);
        }
        Ok(settings)
    }
}
