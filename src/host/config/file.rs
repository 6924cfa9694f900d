//! Reading one `chesskit.toml`.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::Deserialize;
use toml::Spanned;

use super::{
    Mistake,
    format::FormatSection,
    patterns::{Location, Patterns},
};
use crate::{
    Error, ParseError, Rule,
    host::input::relative_name,
    jobs::{Result, format::FormatSettings},
    lint::{Level, Settings, rules},
    syntax::order::Order,
};

const VERSION: i64 = 1;

/// The version is read by itself first, since a newer file may have keys that are unknown here.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TopSection {
    #[serde(rename = "version")]
    _version: i64,
    ep_mode: Option<Spanned<String>>,
    variant: Option<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    rules: Levels,
    fmt: FormatSection,
    overrides: Vec<OverrideSection>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table of settings"
)]
struct OverrideSection {
    paths: Vec<Spanned<String>>,
    ep_mode: Option<Spanned<String>>,
    variant: Option<Spanned<String>>,
    #[serde(default)]
    rules: Levels,
    #[serde(default)]
    fmt: FormatSection,
}

type Levels = BTreeMap<Spanned<String>, Spanned<String>>;

pub(super) struct ConfigFile {
    pub(super) path: PathBuf,
    pub(super) exclude: Patterns,
    base: Settings,
    format: FormatSettings,
    overrides: Vec<(Patterns, Settings, FormatSettings)>,
}

impl ConfigFile {
    pub(super) fn load(path: &Path) -> Result<ConfigFile> {
        let name = relative_name(path);
        let text = fs::read_to_string(path)
            .map_err(|error| Error::Settings(format!("cannot read {name}: {error}")))?;
        let text = text.trim_start_matches('\u{feff}');
        ConfigFile::parse(text, path).map_err(|(at, message)| {
            let before = text.get(..at).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let column = before
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .chars()
                .count()
                + 1;
            Error::Settings(format!("{name}:{line}:{column}: {message}"))
        })
    }

    fn parse(text: &str, path: &Path) -> Result<ConfigFile, Mistake> {
        let mistake = |error: toml::de::Error| {
            let at = error.span().map_or(0, |span| span.start);
            (at, error.message().to_owned())
        };
        check_version(toml::from_str(text).map_err(mistake)?)?;
        let top: TopSection = toml::from_str(text).map_err(mistake)?;
        let mut overrides = Vec::new();
        for section in top.overrides {
            overrides.push((
                Patterns::new(&section.paths)?,
                settings(section.ep_mode, section.variant, &section.rules)?,
                section.fmt.settings()?,
            ));
        }
        Ok(ConfigFile {
            path: path.to_owned(),
            exclude: Patterns::new(&top.exclude)?,
            base: settings(top.ep_mode, top.variant, &top.rules)?,
            format: top.fmt.settings()?,
            overrides,
        })
    }

    pub(super) fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The file's own settings, changed by each override that matches the input.
    pub(super) fn settings(&self, input: Location<'_>) -> (Settings, FormatSettings) {
        let (mut settings, mut format) = (self.base.clone(), self.format);
        for (patterns, later_settings, later_format) in &self.overrides {
            if patterns.matches(input) {
                settings.overrule(later_settings);
                format = later_format.or(format);
            }
        }
        (settings, format)
    }
}

fn check_version(file: Versioned) -> Result<(), Mistake> {
    let Some(version) = file.version else {
        return Ok(());
    };
    let message = match *version.get_ref() {
        VERSION => return Ok(()),
        newer if newer > VERSION => {
            format!("version {newer} needs a newer chesskit; this one reads version {VERSION}")
        }
        _ => format!("`version` must be {VERSION}"),
    };
    Err((version.span().start, message))
}

pub(super) fn parse_name<T: FromStr<Err = ParseError>>(
    name: &Spanned<String>,
) -> Result<T, Mistake> {
    let parsed = name.get_ref().parse::<T>();
    parsed.map_err(|error| (name.span().start, error.to_string()))
}

fn settings(
    ep_mode: Option<Spanned<String>>,
    variant: Option<Spanned<String>>,
    levels: &Levels,
) -> Result<Settings, Mistake> {
    let mut settings = Settings {
        en_passant: ep_mode.as_ref().map(parse_name).transpose()?,
        variant: variant.as_ref().map(parse_name).transpose()?,
        ..Settings::default()
    };
    // The keys of a table have no order, so a rule's own level overrides its group's.
    let mut levels: Vec<_> = levels.iter().collect();
    levels.order_by_key(|(name, _)| rules::named(name.get_ref()).is_some());
    for (name, level) in levels {
        let rules =
            Rule::named(name.get_ref()).map_err(|error| (name.span().start, error.to_string()))?;
        settings.levels.set_all(
            rules,
            match level.get_ref().as_str() {
                "allow" | "off" => Level::Allow,
                "warn" | "warning" => Level::Warn,
                "deny" | "error" => Level::Deny,
                other => {
                    return Err((
                        level.span().start,
                        format!("`{other}` is not `allow`, `warn` or `deny`"),
                    ));
                }
            },
        );
    }
    Ok(settings)
}
