//! "Did you mean": the known name of which a word is a misspelling.

/// No name is nearly this long, and comparing takes time in proportion to both lengths.
const LONGEST_NAME: usize = 100;

/// The one of `known` that is most like `name`, whatever the letter case, if any is close. The
/// first wins a tie.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(name, &mut known.into_iter())
}

fn nearest_of<'a>(name: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let mut best = None;
    let mut best_score = 0.8;
    for candidate in known {
        let lower = candidate.to_lowercase();
        let mut score = strsim::jaro_winkler(&name, &lower);
        // One slip weighs too much in a short word: `fne` for `fen`.
        if name.len() > 2 && strsim::osa_distance(&name, &lower) == 1 {
            score = score.max(0.95);
        }
        if score > best_score {
            best = Some(candidate);
            best_score = score;
        }
    }
    best
}

/// "; did you mean `x`?" if one of `known` is close to `name`, and otherwise nothing.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_name_behind_a_slip() {
        let known = ["White", "WhiteElo", "fen", "material"];
        assert_eq!(nearest("WhitElo", known), Some("WhiteElo"));
        assert_eq!(nearest("whiteelo", known), Some("WhiteElo"));
        assert_eq!(nearest("fne", known), Some("fen"));
        assert_eq!(did_you_mean("materal", known), "; did you mean `material`?");
    }

    #[test]
    fn offers_nothing_for_another_word() {
        assert_eq!(nearest("Annotator", ["White", "fen"]), None);
        assert_eq!(did_you_mean("", ["fen"]), "");
    }
}
