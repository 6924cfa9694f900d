//! `chesskit.toml`: rule levels, per-path overrides, excludes and the en-passant convention.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Component, Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, anyhow, bail};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use toml::Spanned;

use super::{
    args, console, did_you_mean,
    input::{Input, display_name, relative_name},
};
use crate::{
    EnPassantMode,
    lint::{Level, Settings},
};

const FILE_NAME: &str = "chesskit.toml";
const VERSION: i64 = 1;

#[derive(clap::Args)]
pub(super) struct ConfigArgs {
    /// Use this file instead of the nearest chesskit.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Read no chesskit.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigArgs {
    /// Gives each input the settings of its configuration, and drops those that it excludes. `named` are the paths as given.
    pub(super) fn apply(&self, inputs: Vec<Input>, named: &[PathBuf]) -> Result<Vec<Input>> {
        if self.no_config {
            return Ok(inputs);
        }
        let chosen = self
            .config
            .as_deref()
            .map(|path| Config::load(&absolute(path)).map(Rc::new))
            .transpose()?;
        let mut nearest = Nearest::default();
        let mut kept = Vec::new();
        for mut input in inputs {
            // What is not a file is configured as one in the working directory would be.
            let path = absolute(input.path().unwrap_or(Path::new("-")));
            let config = if chosen.is_some() {
                chosen.clone()
            } else {
                nearest.above(&path)?
            };
            match (config.map(|config| config.settings(&path)), input.path()) {
                (Some(None), Some(path)) => {
                    if named.iter().any(|named| named == path) {
                        console::note(format_args!(
                            "{} is excluded by {FILE_NAME}",
                            display_name(path)
                        ));
                    }
                    continue;
                }
                (settings, _) => input.settings = settings.flatten().unwrap_or_default(),
            }
            kept.push(input);
        }
        Ok(kept)
    }
}

/// Without `.` and `..`, and without following links, so that patterns see a path as it is written.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component == Component::ParentDir {
            _ = clean.pop()
        } else {
            clean.push(component)
        }
    }
    clean
}

#[derive(Default)]
struct Nearest(HashMap<PathBuf, Option<Rc<Config>>>);

impl Nearest {
    fn above(&mut self, path: &Path) -> Result<Option<Rc<Config>>> {
        let Some(directory) = path.parent() else {
            return Ok(None);
        };
        if let Some(known) = self.0.get(directory) {
            return Ok(known.clone());
        }
        let file = directory.join(FILE_NAME);
        let config = if file.is_file() {
            Some(Rc::new(Config::load(&file)?))
        } else {
            self.above(directory)?
        };
        self.0.insert(directory.to_owned(), config.clone());
        Ok(config)
    }
}

/// The file's top level and each of its overrides have much the same keys.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Section {
    ep_mode: Option<Spanned<String>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
    #[serde(default, alias = "exclude")]
    paths: Vec<Spanned<String>>,
    #[serde(default)]
    overrides: Vec<Section>,
}

/// A mistake, and the byte at which it is.
type Mistake = (usize, String);

struct Config {
    directory: PathBuf,
    base: Settings,
    exclude: GlobSet,
    overrides: Vec<(GlobSet, Settings)>,
}

impl Config {
    fn load(path: &Path) -> Result<Config> {
        let name = relative_name(path);
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        let text = text.trim_start_matches('\u{feff}');
        match Config::parse(text, path.parent().unwrap_or(path)) {
            Ok(config) => Ok(config),
            Err((at, message)) => {
                let before = text.get(..at).ok_or_else(|| anyhow!("{name}: {message}"))?;
                let column = before
                    .rsplit('\n')
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .count()
                    + 1;
                bail!(
                    "{name}:{}:{column}: {message}",
                    before.matches('\n').count() + 1
                )
            }
        }
    }

    fn parse(text: &str, directory: &Path) -> Result<Config, Mistake> {
        let mistake = |error: toml::de::Error| {
            (
                error.span().map_or(0, |span| span.start),
                error.message().to_owned(),
            )
        };
        let table = toml::de::DeTable::parse(text)
            .map_err(mistake)?
            .into_inner();
        check_version(&table)?;
        check_keys(
            &table,
            &["version", "ep-mode", "exclude", "rules", "overrides"],
        )?;
        for section in table
            .get("overrides")
            .and_then(|overrides| overrides.get_ref().as_array())
            .into_iter()
            .flatten()
        {
            let Some(keys) = section.get_ref().as_table() else {
                continue;
            };
            check_keys(keys, &["paths", "ep-mode", "rules"])?;
            keys.get("paths")
                .ok_or((section.span().start, "an override needs `paths`".to_owned()))?;
        }
        let top: Section = toml::from_str(text).map_err(mistake)?;
        let overrides = top
            .overrides
            .iter()
            .map(|section| Ok((section.patterns()?, section.settings()?)))
            .collect::<Result<_, Mistake>>()?;
        Ok(Config {
            directory: directory.to_owned(),
            base: top.settings()?,
            exclude: top.patterns()?,
            overrides,
        })
    }

    /// `None` if the path is excluded.
    fn settings(&self, path: &Path) -> Option<Settings> {
        let relative = path.strip_prefix(&self.directory).unwrap_or(path);
        let matches = |patterns: &GlobSet| {
            relative
                .ancestors()
                .any(|part| !part.as_os_str().is_empty() && patterns.is_match(part))
        };
        let mut settings = self.base.clone();
        for (_, later) in self
            .overrides
            .iter()
            .filter(|(patterns, _)| matches(patterns))
        {
            settings.levels.extend(&later.levels);
            settings.en_passant = later.en_passant.or(settings.en_passant);
        }
        (path.ends_with("-") || !matches(&self.exclude)).then_some(settings)
    }
}

fn check_version(table: &toml::de::DeTable<'_>) -> Result<(), Mistake> {
    let Some(version) = table.get("version") else {
        return Ok(());
    };
    match version
        .get_ref()
        .as_integer()
        .and_then(|number| number.as_str().parse::<i64>().ok())
    {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err((
            version.span().start,
            format!("version {newer} needs a newer chesskit; this one reads version {VERSION}"),
        )),
        _ => Err((version.span().start, format!("`version` must be {VERSION}"))),
    }
}

fn check_keys(table: &toml::de::DeTable<'_>, known: &[&str]) -> Result<(), Mistake> {
    let Some(key) = table
        .keys()
        .find(|key| !known.contains(&key.get_ref().as_ref()))
    else {
        return Ok(());
    };
    let name = key.get_ref().as_ref();
    let advice = match did_you_mean(name, known.iter().copied()) {
        _ if args::rule(name).is_ok() => "; the level of a rule goes under `[rules]`".to_owned(),
        none if none.is_empty() => format!("; the keys here are {}", known.join(", ")),
        suggestion => suggestion,
    };
    Err((key.span().start, format!("unknown key `{name}`{advice}")))
}

impl Section {
    fn settings(&self) -> Result<Settings, Mistake> {
        let mode = |name: &Spanned<String>| {
            name.get_ref()
                .parse::<EnPassantMode>()
                .map_err(|error| (name.span().start, error.to_string()))
        };
        let mut settings = Settings {
            en_passant: self.ep_mode.as_ref().map(mode).transpose()?,
            ..Settings::default()
        };
        for (name, level) in &self.rules {
            let rule =
                args::rule(name.get_ref()).map_err(|message| (name.span().start, message))?;
            settings.levels.set(
                rule,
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

    /// As in `.gitignore`, a pattern without a slash before its end matches at any depth.
    fn patterns(&self) -> Result<GlobSet, Mistake> {
        let mut set = GlobSet::builder();
        for pattern in &self.paths {
            if pattern.get_ref().starts_with('!') {
                return Err((
                    pattern.span().start,
                    "a pattern cannot be negated".to_owned(),
                ));
            }
            let text = pattern.get_ref().trim_end_matches('/');
            let text = if text.contains('/') {
                text.trim_start_matches("./")
                    .trim_start_matches('/')
                    .to_owned()
            } else {
                format!("**/{text}")
            };
            set.add(
                GlobBuilder::new(&text)
                    .literal_separator(true)
                    .build()
                    .map_err(|error| (pattern.span().start, error.kind().to_string()))?,
            );
        }
        set.build().map_err(|error| (0, error.to_string()))
    }
}
