//! Help that points to an option or a job, without saying how a front end spells it.

use std::fmt;

use super::illegal::list;
use crate::board::{EnPassantMode, Variant};

/// Something that would help, and that the user can turn on or run. It displays as the library calls
/// it, and a front end puts its own word in that place with
/// [`Diagnostic::respell`](crate::Diagnostic::respell).
///
/// ```
/// use chesskit::{Remedy, Validator};
///
/// let mut found = Vec::new();
/// Validator::new().validate(&b"1. Pf3 *"[..], |diagnostic| found.push(diagnostic))?;
/// found[0].respell(|remedy| match remedy {
///     Remedy::Language(_) => "the menu of languages".to_owned(),
///     other => other.to_string(),
/// });
/// assert_eq!(found[0].help.as_deref(), Some("say which with the menu of languages"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Naming this variant or, with `None`, any.
    Variant(Option<Variant>),
    /// Reading as Chess960.
    Chess960,
    /// Naming one of these languages or, with none, any.
    Language(Vec<&'static str>),
    /// Naming an encoding, such as this one.
    Encoding(&'static str),
    /// Dropping the rights that the board rules out.
    Repair,
    /// Formatting.
    Format,
    /// Formatting under this convention.
    FormatEnPassant(EnPassantMode),
    /// Writing the positions as EPD.
    ConvertToEpd,
    /// Playing moves from each position.
    PlayMoves,
    /// Naming the column of a table.
    Column,
    /// Using the whole records of an input that is cut off.
    KeepPartial,
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remedy::Variant(None) => formatter.write_str("the option `variant`"),
            Remedy::Variant(Some(variant)) => {
                write!(formatter, "the option `variant` set to `{variant}`")
            }
            Remedy::Chess960 => formatter.write_str("the option `chess960`"),
            Remedy::Language(codes) if codes.is_empty() => {
                formatter.write_str("the option `language`")
            }
            Remedy::Language(codes) => {
                let codes = list(codes.iter().map(|code| format!("`{code}`")), "or");
                write!(formatter, "the option `language` set to {codes}")
            }
            Remedy::Encoding(label) => write!(formatter, "the option `encoding` set to `{label}`"),
            Remedy::Repair => formatter.write_str("the option `repair`"),
            Remedy::Format => formatter.write_str("formatting"),
            Remedy::FormatEnPassant(mode) => write!(formatter, "formatting under `{mode}`"),
            Remedy::ConvertToEpd => formatter.write_str("converting to EPD"),
            Remedy::KeepPartial => formatter.write_str("the option `keep_partial`"),
            Remedy::Column => formatter.write_str("the option `column`"),
            Remedy::PlayMoves => formatter.write_str("the `moves` of the job `Positions`"),
        }
    }
}

/// What to do about a finding, and the remedies that its text names.
#[derive(Clone, Debug)]
pub(crate) struct Help {
    pub(super) text: String,
    pub(super) remedies: Vec<Remedy>,
}

impl Help {
    /// Each `{}` of `template` stands for the next of `remedies`.
    pub(crate) fn naming(template: &'static str, remedies: impl Into<Vec<Remedy>>) -> Help {
        let remedies = remedies.into();
        debug_assert_eq!(template.matches("{}").count(), remedies.len());
        let mut text = template.to_owned();
        for remedy in &remedies {
            text = text.replacen("{}", &remedy.to_string(), 1);
        }
        Help { text, remedies }
    }

    /// For text that only makes sense in `variant`.
    pub(crate) fn name_the_variant(variant: Variant) -> Help {
        let remedy = Remedy::Variant(Some(variant));
        let title = variant.title();
        Help {
            text: format!("if this is {title}, say so with a Variant tag or with {remedy}"),
            remedies: vec![remedy],
        }
    }
}

impl From<String> for Help {
    fn from(text: String) -> Help {
        let remedies = Vec::new();
        Help { text, remedies }
    }
}

impl From<&str> for Help {
    fn from(text: &str) -> Help {
        Help::from(text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use crate::{EnPassantMode, Severity, Validator, lint::rules};

    #[test]
    fn the_library_names_no_flag_and_no_command() {
        for rule in rules::all() {
            let validator = Validator::new().en_passant(EnPassantMode::Legal);
            let validator = validator.level(rule.name, Some(Severity::Error)).unwrap();
            let mut said = String::new();
            let note = |found: crate::Diagnostic| said += &found.help.unwrap_or_default();
            validator.validate(rule.bad.as_bytes(), note).unwrap();
            let words = [
                "--lang",
                "--variant",
                "--chess960",
                "--repair",
                "chesskit",
                "`fmt`",
            ];
            assert!(!words.iter().any(|word| said.contains(word)), "{said}");
        }
    }
}
