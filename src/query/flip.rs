//! What the value of a field would be if the game were played with colours swapped and ranks
//! mirrored.

use crate::fields::{Field, FieldType, Value};

/// How a value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flip {
    /// `white` or `black`.
    Color,
    /// A number from White's side, with what both sides' numbers add up to.
    Share(u8),
    Square,
    CastlingRights,
    Result,
    Moves,
    Nags,
    Fen,
}

impl Flip {
    /// `None` if the value has no colour.
    pub(super) fn of(field: &Field) -> Option<Flip> {
        let Some(tag) = field.tag_name() else {
            return match field.name() {
                "side" | "winner" => Some(Flip::Color),
                "cp_before" | "cp_after" | "mate_before" | "mate_after" => Some(Flip::Share(0)),
                "score" => Some(Flip::Share(1)),
                "win_before" | "win_after" => Some(Flip::Share(100)),
                "from_square" | "to_square" => Some(Flip::Square),
                "castling_rights_before" => Some(Flip::CastlingRights),
                "legal_uci_before" | "repertoire_moves" => Some(Flip::Moves),
                "san" | "uci" | "movetext" | "bm_uci" | "am_uci" => Some(Flip::Moves),
                "nags" => Some(Flip::Nags),
                _ => field.is_fen().then_some(Flip::Fen),
            };
        };
        match tag.to_ascii_lowercase().as_str() {
            "winner" | "orientation" => Some(Flip::Color),
            "result" => Some(Flip::Result),
            "bm" | "am" | "pm" | "pv" | "sm" => Some(Flip::Moves),
            "fen" | "currentposition" => Some(Flip::Fen),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn of_number(self, value: Value<'_>) -> Value<'_> {
        match (self, value) {
            (Flip::Share(all), Value::Integer(share)) => Value::Integer(i64::from(all) - share),
            (Flip::Share(all), Value::Float(share)) => Value::Float(f64::from(all) - share),
            (Flip::Square, Value::Integer(square)) => Value::Integer(square ^ 56),
            (Flip::CastlingRights, Value::Integer(rights)) => {
                Value::Integer((rights & 3) << 2 | rights >> 2)
            }
            _ => value,
        }
    }

    pub(super) fn apply(self, text: &str) -> String {
        match self {
            Flip::Color => other_side(text),
            // `of_number` has changed these already.
            Flip::Share(_) | Flip::Square | Flip::CastlingRights => text.to_owned(),
            Flip::Result => result(text).unwrap_or_else(|| text.to_owned()),
            Flip::Moves => mirrored_ranks(text),
            Flip::Nags => Vec::from_iter(text.split(' ').map(nag)).join(" "),
            Flip::Fen => fen(text),
        }
    }
}

/// Whether the field has colours in it that cannot be swapped: it is a hash, or holds a whole
/// record.
pub(super) fn is_impossible(field: &Field) -> bool {
    field.tag_name().is_none() && matches!(field.field_type(), FieldType::Key | FieldType::Json)
}

/// `BlackElo` for `WhiteElo`, and `white` for `black`.
pub(super) fn other_side(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let mut other = text.as_bytes().to_vec();
    for (word, opposite) in [("white", "black"), ("black", "white")] {
        for (start, _) in lower.match_indices(word) {
            for (letter, new) in other[start..].iter_mut().zip(opposite.bytes()) {
                let is_capital = letter.is_ascii_uppercase();
                *letter = if is_capital {
                    new.to_ascii_uppercase()
                } else {
                    new
                };
            }
        }
    }
    String::from_utf8_lossy(&other).into_owned()
}

/// Exchanges the halves of `1-0`, `1 : 0`, `1F-0F` or `+/-`. `None` if it has no two halves.
fn result(text: &str) -> Option<String> {
    let letters: Vec<char> = text.trim().chars().collect();
    let (whites, rest) = letters.split_at(letters.len() / 2);
    let (&middle, blacks) = rest.split_first()?;
    let is_separator = "-–:".contains(middle) || (middle == '/' && matches!(whites, ['+' | '-']));
    if !is_separator || whites.len() != blacks.len() {
        return None;
    }
    let (whites, blacks) = (String::from_iter(whites), String::from_iter(blacks));
    let space = if whites.ends_with(' ') { " " } else { "" };
    Some(format!(
        "{}{space}{middle}{space}{}",
        blacks.trim(),
        whites.trim()
    ))
}

/// A rank follows a letter, and a move number does not.
fn mirrored_ranks(text: &str) -> String {
    let mut previous = ' ';
    let mirror = |letter: char| {
        let is_rank = previous.is_ascii_alphabetic() && ('1'..='8').contains(&letter);
        previous = letter;
        if is_rank {
            char::from(b'1' + b'8' - letter as u8)
        } else {
            letter
        }
    };
    text.chars().map(mirror).collect()
}

/// From `$14` to `$139`, an even NAG says of White what the next one says of Black.
fn nag(text: &str) -> String {
    match text.parse::<u16>() {
        Ok(nag @ 14..=139) => (nag ^ 1).to_string(),
        _ => text.to_owned(),
    }
}

fn fen(text: &str) -> String {
    let fields = text.split_whitespace().enumerate().map(|(index, field)| {
        match (index, field) {
            (0, _) => {
                let (board, pocket) = field.split_at(field.find('[').unwrap_or(field.len()));
                let ranks = Vec::from_iter(board.rsplit('/')).join("/");
                let pocket = match pocket.trim_matches(['[', ']']) {
                    "" => pocket.to_owned(),
                    men => format!("[{}]", whites_first(men)),
                };
                String::from_iter(ranks.chars().map(other_case)) + &pocket
            }
            (1, "w") => "b".to_owned(),
            (1, _) => "w".to_owned(),
            (2, _) => whites_first(field),
            (3, _) => mirrored_ranks(field),
            // Three-check has a count for each side, as `3+2` or `+0+1`.
            _ => match field.trim_start_matches('+').split_once('+') {
                Some((white, black)) if field.starts_with('+') => format!("+{black}+{white}"),
                Some((white, black)) => format!("{black}+{white}"),
                None => field.to_owned(),
            },
        }
    });
    Vec::from_iter(fields).join(" ")
}

/// Swaps the owners of castling rights or of men in hand, of which White's are written first.
fn whites_first(letters: &str) -> String {
    let mut letters = Vec::from_iter(letters.chars().map(other_case));
    letters.sort_by_key(char::is_ascii_lowercase);
    String::from_iter(letters)
}

fn other_case(letter: char) -> char {
    if letter.is_ascii_uppercase() {
        letter.to_ascii_lowercase()
    } else {
        letter.to_ascii_uppercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_is_the_flip_of_the_other() {
        for (flip, one, other) in [
            (Flip::Color, "WhiteElo", "BlackElo"),
            (Flip::Color, "rating_BLACK", "rating_WHITE"),
            (Flip::Result, "1-0", "0-1"),
            (Flip::Result, "1 : 0", "0 : 1"),
            (Flip::Result, "+/-", "-/+"),
            (Flip::Result, "1F-0F", "0F-1F"),
            (Flip::Result, "1/2-1/2", "1/2-1/2"),
            (Flip::Result, "1/2", "1/2"),
            (Flip::Result, "*", "*"),
            (Flip::Moves, "12. R1xa3 e7e8q", "12. R8xa6 e2e1q"),
            (Flip::Nags, "2 14 19", "2 15 18"),
            (
                Flip::Fen,
                "r3k3/8/8/8/4P3/8/8/R3K2R[Qp] b KQq e3 3+2 0 9",
                "r3k2r/8/8/4p3/8/8/8/R3K3[Pq] w Qkq e6 2+3 0 9",
            ),
        ] {
            assert_eq!(flip.apply(one), other);
            assert_eq!(flip.apply(other), one);
        }
    }
}
