//! `chesskit.toml`: rule levels, per-path overrides, excludes the en-passant convention and how
//! to format.

mod format;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::{Component, Path, PathBuf},
    rc::Rc,
    str::FromStr,
};

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use toml::Spanned;

use self::format::FormatSection;
pub(crate) use self::format::FormatSettings;
use super::{
    Database, Error, Input, Notice, NoticeKind, Result,
    input::{Origin, display_name, relative_name},
};
use crate::{
    ParseError, Validator, Variant,
    lint::{Level, Rule, Settings, rules},
    syntax::similar::did_you_mean,
};

const FILE_NAME: &str = "chesskit.toml";
const VERSION: i64 = 1;

/// Which `chesskit.toml` gives each input the levels of its rules, and its format.
///
/// ```
/// use chesskit::{Config, Database};
///
/// let database = Database::open("fixtures/games.pgn").configure(&Config::Nearest)?;
/// assert_eq!(database.findings()?.count(), 0);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Config {
    /// The one in the input's directory or above, if there is one.
    Nearest,
    /// This one, for all inputs.
    File(PathBuf),
}

/// What becomes of the inputs that a configuration excludes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excluded {
    Skip,
    Read,
}

impl Database {
    /// Gives each input the settings of its configuration, and skips those that it excludes.
    /// [`Database::rules`] overrides it.
    pub fn configure(self, config: &Config) -> Result<Database> {
        self.configure_with(config, Excluded::Skip)
    }

    pub(crate) fn configure_with(
        mut self,
        config: &Config,
        excluded: Excluded,
    ) -> Result<Database> {
        let mut nearest = Nearest::default();
        let chosen = match config {
            Config::Nearest => None,
            Config::File(path) => Some(Rc::new(ConfigFile::load(&absolute(path))?)),
        };
        let mut kept = Vec::new();
        for mut input in std::mem::take(&mut self.inputs) {
            // What is not a file is configured as one in the working directory would be.
            let path = absolute(input.file_path().unwrap_or(Path::new("-")));
            let file = match &chosen {
                Some(file) => Some(Rc::clone(file)),
                None => nearest.above(&path)?,
            };
            match (file, input.file_path()) {
                (Some(file), Some(named)) if excluded == Excluded::Skip && file.excludes(&path) => {
                    let text = format!("{} is excluded by {FILE_NAME}", display_name(named));
                    if !input.is_walked {
                        kept.push(Input::new(Origin::Skipped(Notice::new(
                            NoticeKind::Unread,
                            text,
                        ))));
                    }
                    continue;
                }
                (Some(file), _) => {
                    let own = std::mem::replace(&mut input.settings, file.settings(&path));
                    overrule(&mut input.settings, &own);
                    input.format = file.format(&path);
                }
                (None, _) => {}
            }
            kept.push(input);
        }
        self.inputs = kept;
        let files = nearest.0.into_values().flatten().chain(chosen);
        self.protected
            .extend(files.map(|file| file.path.clone()).collect::<BTreeSet<_>>());
        Ok(self)
    }

    /// Sets the levels of rules, and the en-passant convention that is required, for all inputs.
    pub fn rules(mut self, validator: &Validator) -> Database {
        for input in &mut self.inputs {
            overrule(&mut input.settings, &validator.settings);
        }
        self.options.record.chess960 |= validator.options.record.chess960;
        if validator.options.record.variant != Variant::Standard {
            self.options.record.variant = validator.options.record.variant;
        }
        self
    }
}

fn overrule(settings: &mut Settings, later: &Settings) {
    settings.levels.extend(&later.levels);
    settings.en_passant = later.en_passant.or(settings.en_passant);
    settings.variant = later.variant.or(settings.variant);
}

/// One rule, or those of a group. The error gives the nearest name, if one is near.
pub(crate) fn rules_named(name: &str) -> Result<&'static [&'static Rule], String> {
    rules::selected(name).ok_or_else(|| {
        let suggestion = did_you_mean(name, rules::selectable_names());
        format!("there is no rule `{name}`{suggestion}")
    })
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
struct Nearest(HashMap<PathBuf, Option<Rc<ConfigFile>>>);

impl Nearest {
    fn above(&mut self, path: &Path) -> Result<Option<Rc<ConfigFile>>> {
        let Some(directory) = path.parent() else {
            return Ok(None);
        };
        if let Some(known) = self.0.get(directory) {
            return Ok(known.clone());
        }
        let file = directory.join(FILE_NAME);
        let config = if file.is_file() {
            Some(Rc::new(ConfigFile::load(&file)?))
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
    variant: Option<Spanned<String>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
    #[serde(default, alias = "exclude")]
    paths: Vec<Spanned<String>>,
    #[serde(default)]
    overrides: Vec<Section>,
    #[serde(default)]
    fmt: FormatSection,
}

/// A mistake, and the byte at which it is.
type Mistake = (usize, String);

struct ConfigFile {
    path: PathBuf,
    base: Settings,
    format: FormatSettings,
    exclude: GlobSet,
    overrides: Vec<(GlobSet, Settings, FormatSettings)>,
}

impl ConfigFile {
    fn load(path: &Path) -> Result<ConfigFile> {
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
            &[
                "version",
                "ep-mode",
                "variant",
                "exclude",
                "rules",
                "fmt",
                "overrides",
            ],
        )?;
        format::check_keys(&table)?;
        for section in table
            .get("overrides")
            .and_then(|overrides| overrides.get_ref().as_array())
            .into_iter()
            .flatten()
        {
            let Some(keys) = section.get_ref().as_table() else {
                continue;
            };
            check_keys(keys, &["paths", "ep-mode", "variant", "rules", "fmt"])?;
            format::check_keys(keys)?;
            keys.get("paths")
                .ok_or((section.span().start, "an override needs `paths`".to_owned()))?;
        }
        let top: Section = toml::from_str(text).map_err(mistake)?;
        let overrides = top
            .overrides
            .iter()
            .map(|section| {
                Ok((
                    section.patterns()?,
                    section.settings()?,
                    section.fmt.settings()?,
                ))
            })
            .collect::<Result<_, Mistake>>()?;
        Ok(ConfigFile {
            path: path.to_owned(),
            base: top.settings()?,
            format: top.fmt.settings()?,
            exclude: top.patterns()?,
            overrides,
        })
    }

    fn matches(&self, patterns: &GlobSet, path: &Path) -> bool {
        let directory = self.path.parent().unwrap_or(&self.path);
        let relative = path.strip_prefix(directory).unwrap_or(path);
        relative
            .ancestors()
            .any(|part| !part.as_os_str().is_empty() && patterns.is_match(part))
    }

    fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.exclude, path)
    }

    fn settings(&self, path: &Path) -> Settings {
        let mut settings = self.base.clone();
        for (patterns, later, _) in &self.overrides {
            if self.matches(patterns, path) {
                overrule(&mut settings, later);
            }
        }
        settings
    }

    fn format(&self, path: &Path) -> FormatSettings {
        let mut format = self.format;
        for (patterns, _, later) in &self.overrides {
            if self.matches(patterns, path) {
                format = later.or(format);
            }
        }
        format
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
        _ if rules_named(name).is_ok() => "; the level of a rule goes under `[rules]`".to_owned(),
        _ if format::KEYS.contains(&name) => "; it goes under `[fmt]`".to_owned(),
        none if none.is_empty() => format!("; the keys here are {}", known.join(", ")),
        suggestion => suggestion,
    };
    Err((key.span().start, format!("unknown key `{name}`{advice}")))
}

fn parse_name<T: FromStr<Err = ParseError>>(name: &Spanned<String>) -> Result<T, Mistake> {
    let parsed = name.get_ref().parse::<T>();
    parsed.map_err(|error| (name.span().start, error.to_string()))
}

impl Section {
    fn settings(&self) -> Result<Settings, Mistake> {
        let mut settings = Settings {
            en_passant: self.ep_mode.as_ref().map(parse_name).transpose()?,
            variant: self.variant.as_ref().map(parse_name).transpose()?,
            ..Settings::default()
        };
        // The keys of a table have no order, so a rule's own level overrides its group's.
        let mut levels: Vec<_> = self.rules.iter().collect();
        levels.sort_by_key(|(name, _)| rules::named(name.get_ref()).is_some());
        for (name, level) in levels {
            let rules =
                rules_named(name.get_ref()).map_err(|message| (name.span().start, message))?;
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
