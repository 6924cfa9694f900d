//! The options that an engine announces, and the check of the user's values against them.

use super::search::Rules;
use crate::{Variant, syntax::text::printable};

pub(super) const CHESS960: &str = "UCI_Chess960";
pub(super) const VARIANT: &str = "UCI_Variant";
pub(super) const LINES: &str = "MultiPV";

/// What suits analysis, unless the user says otherwise. A move from a book has no score.
const PREFERRED: [(&str, &str); 3] = [
    ("Threads", "1"),
    ("OwnBook", "false"),
    ("UCI_AnalyseMode", "true"),
];

/// One `option` line.
#[derive(Clone, Debug, Default)]
struct Announced {
    name: String,
    kind: String,
    default: String,
    min: Option<i64>,
    max: Option<i64>,
    choices: Vec<String>,
}

/// All that an engine offers.
#[derive(Clone, Debug, Default)]
pub(super) struct Offer(Vec<Announced>);

impl Offer {
    /// Takes the words after `option`.
    pub(super) fn add(&mut self, words: &[&str]) {
        let Some(at) = words.iter().position(|&word| word == "type") else {
            return;
        };
        let (["name", name @ ..], rest) = words.split_at(at) else {
            return;
        };
        let mut option = Announced {
            name: name.join(" "),
            ..Announced::default()
        };
        let is_keyword = |word: &str| matches!(word, "default" | "min" | "max" | "var");
        for part in rest.chunk_by(|_, next| !is_keyword(next)) {
            let value = part[1..].join(" ");
            match part[0] {
                "type" => option.kind = value,
                "default" => option.default = value,
                "min" => option.min = value.parse().ok(),
                "max" => option.max = value.parse().ok(),
                _ => option.choices.push(value),
            }
        }
        self.0.push(option);
    }

    fn find(&self, name: &str) -> Option<&Announced> {
        self.0.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The engine's word for a variant that it offers.
    pub(super) fn variant(&self, variant: Variant) -> Option<&str> {
        let words: &[&str] = match variant {
            Variant::Standard => &["chess", "standard", "normal"],
            Variant::Antichess => &["antichess", "giveaway"],
            Variant::ThreeCheck => &["3check", "threecheck"],
            _ => &[&variant.name().replace('-', "")],
        };
        let choices = &self.find(VARIANT)?.choices;
        let choice = |word: &&str| choices.iter().find(|it| it.eq_ignore_ascii_case(word));
        words.iter().find_map(choice).map(String::as_str)
    }

    pub(super) fn plays(&self, rules: Rules) -> bool {
        (rules.variant == Variant::Standard || self.variant(rules.variant).is_some())
            && (!rules.is_chess960 || self.has(CHESS960))
    }

    /// The names and values to set, as the engine spells them, or else what is wrong with `wanted`.
    pub(super) fn settings(
        &self,
        wanted: &[(String, String)],
    ) -> Result<Vec<(String, String)>, String> {
        let mut settings = Vec::new();
        for (name, value) in PREFERRED {
            if let Some(option) = self.find(name).filter(|option| option.default != value) {
                settings.push((option.name.clone(), value.to_owned()));
            }
        }
        for (name, value) in wanted {
            let Some(option) = self.find(name.trim()) else {
                let names = Vec::from_iter(self.0.iter().map(|option| option.name.as_str()));
                return Err(printable(&match names[..] {
                    [] => format!("the engine has no option `{name}`, nor any other"),
                    _ => format!(
                        "the engine has no option `{name}`, but: {}",
                        names.join(", ")
                    ),
                }));
            };
            let value = option.check(value.trim()).map_err(|takes| {
                printable(&format!(
                    "the engine's option `{name}` {takes}, so it cannot be `{value}`"
                ))
            })?;
            settings.retain(|(earlier, _)| *earlier != option.name);
            settings.push((option.name.clone(), value));
        }
        Ok(settings)
    }
}

impl Announced {
    /// The value as the engine spells it, or else what the option takes.
    fn check(&self, value: &str) -> Result<String, String> {
        if [CHESS960, VARIANT].contains(&self.name.as_str()) {
            return Err("follows each game".to_owned());
        }
        let one_of = |choices: &[String]| {
            let found = choices.iter().find(|it| it.eq_ignore_ascii_case(value));
            found
                .cloned()
                .ok_or_else(|| format!("is one of {}", choices.join(", ")))
        };
        match self.kind.as_str() {
            "check" => one_of(&["true", "false"].map(str::to_owned)),
            "combo" => one_of(&self.choices),
            "spin" => {
                let (min, max) = (self.min.unwrap_or(i64::MIN), self.max.unwrap_or(i64::MAX));
                match value.parse::<i64>() {
                    Ok(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                    _ => Err(format!("is a whole number from {min} to {max}")),
                }
            }
            "button" if !value.is_empty() => Err("takes no value".to_owned()),
            _ if value.contains(char::is_control) => Err("is one line of text".to_owned()),
            _ => Ok(value.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer() -> Offer {
        let mut offer = Offer::default();
        for line in [
            "name Threads type spin default 4 min 1 max 8",
            "name Use NNUE type check default true",
            "name Style type combo default Solid var Solid var Very Risky",
            "name SyzygyPath type string default <empty>",
            "name UCI_Variant type combo default chess var chess var 3check var kingofthehill",
            "name broken",
        ] {
            offer.add(&Vec::from_iter(line.split(' ')));
        }
        offer
    }

    fn set(name: &str, value: &str) -> Result<Vec<String>, String> {
        let settings = offer().settings(&[(name.to_owned(), value.to_owned())])?;
        Ok(Vec::from_iter(
            settings
                .iter()
                .map(|(name, value)| format!("{name}={value}")),
        ))
    }

    #[test]
    fn values_are_spelled_as_the_engine_does_and_one_thread_is_the_default() {
        assert_eq!(
            set("use nnue", "False").unwrap(),
            ["Threads=1", "Use NNUE=false"]
        );
        assert_eq!(set("Style", "very risky").unwrap()[1], "Style=Very Risky");
        assert_eq!(set("threads", "8").unwrap(), ["Threads=8"]);
    }

    #[test]
    fn what_the_engine_does_not_announce_is_refused() {
        for (name, value, words) in [
            ("Thraeds", "2", "but: Threads, Use NNUE"),
            ("Threads", "9", "from 1 to 8"),
            ("Use NNUE", "1", "true, false"),
            ("SyzygyPath", "a\nquit", "one line"),
            ("UCI_Variant", "3check", "follows each game"),
        ] {
            let fault = set(name, value).unwrap_err();
            assert!(fault.contains(name) && fault.contains(words), "{fault}");
        }
    }

    #[test]
    fn variants_are_found_by_the_engines_names() {
        let offer = offer();
        assert_eq!(offer.variant(Variant::ThreeCheck), Some("3check"));
        assert_eq!(offer.variant(Variant::KingOfTheHill), Some("kingofthehill"));
        assert_eq!(offer.variant(Variant::Atomic), None);
    }
}
