//! The patterns of `exclude` and `paths`, which are written as in `.gitignore`.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;

use super::Mistake;

/// The part of an input's path that patterns are matched against. It is always relative.
#[derive(Clone, Copy)]
pub(super) enum Location<'a> {
    /// The path from the directory of the configuration.
    Inside(&'a Path),
    /// The end of a path that lies elsewhere.
    Outside(&'a Path),
}

pub(super) struct Patterns {
    all: Gitignore,
    /// The patterns that are not tied to the directory of the configuration.
    at_any_depth: Gitignore,
}

impl Patterns {
    pub(super) fn new(patterns: &[Spanned<String>]) -> Result<Patterns, Mistake> {
        let is_at_any_depth = |pattern: &&Spanned<String>| {
            let glob = pattern.get_ref().trim_start_matches('!');
            glob.starts_with("**/") || !glob.trim_end_matches('/').contains('/')
        };
        Ok(Patterns {
            all: compile(patterns.iter())?,
            at_any_depth: compile(patterns.iter().filter(is_at_any_depth))?,
        })
    }

    pub(super) fn matches(&self, input: Location<'_>) -> bool {
        let (patterns, path) = match input {
            Location::Inside(path) => (&self.all, path),
            Location::Outside(path) => (&self.at_any_depth, path),
        };
        patterns
            .matched_path_or_any_parents(path, false)
            .is_ignore()
    }
}

fn compile<'a>(patterns: impl Iterator<Item = &'a Spanned<String>>) -> Result<Gitignore, Mistake> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let added = builder.add_line(None, &as_line(pattern.get_ref()));
        added.map_err(|error| (pattern.span().start, error.to_string()))?;
    }
    builder.build().map_err(|error| (0, error.to_string()))
}

/// A pattern differs from a line of `.gitignore`: it may start with `./`, it is never a comment,
/// and a slash at its end means nothing.
fn as_line(pattern: &str) -> String {
    let (negation, glob) = pattern.split_at(usize::from(pattern.starts_with('!')));
    let glob = glob.trim_end_matches('/');
    match glob.strip_prefix("./") {
        Some(rest) => format!("{negation}/{rest}"),
        None if glob.is_empty() => format!("{negation}*"),
        None if glob.starts_with('#') => format!("{negation}\\{glob}"),
        None => format!("{negation}{glob}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(texts: &[&str]) -> Patterns {
        let spanned = |text: &&str| Spanned::new(0..0, text.to_string());
        Patterns::new(&texts.iter().map(spanned).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_pattern_with_a_slash_is_tied_to_the_directory() {
        for (pattern, path, inside, outside) in [
            ("vendor/", "a/vendor/b/c.pgn", true, true),
            ("*.{fen,epd}", "a/b.epd", true, true),
            ("#1.pgn", "#1.pgn", true, true),
            ("**/old/*.pgn", "a/old/b.pgn", true, true),
            ("old/**", "old/a/b.pgn", true, false),
            ("old/**", "a/old/b.pgn", false, false),
            ("old/*.pgn", "old/a/b.pgn", false, false),
            ("./a.pgn", "a.pgn", true, false),
            ("./a.pgn", "b/a.pgn", false, false),
            ("/a", "a/b.pgn", true, false),
            ("/", "a/b.pgn", true, true),
        ] {
            let (patterns, path) = (patterns(&[pattern]), Path::new(path));
            let found = [Location::Inside(path), Location::Outside(path)];
            let found = found.map(|input| patterns.matches(input));
            assert_eq!(found, [inside, outside], "{pattern} {path:?}");
        }
    }

    #[test]
    fn a_later_pattern_can_take_files_back() {
        let patterns = patterns(&["vendor/", "!./vendor/ours.pgn"]);
        assert!(patterns.matches(Location::Inside(Path::new("vendor/theirs.pgn"))));
        assert!(!patterns.matches(Location::Inside(Path::new("vendor/ours.pgn"))));
    }
}
