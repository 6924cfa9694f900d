//! Tests of where the men stand, on bitboards.

use nom::{Parser, branch::alt};

use crate::{
    board::{Bitboard, Color, File, MoveKind, Placement, Rank, Role, Square},
    replay::Ply,
    syntax::{
        leaf::{class, whole},
        san::square,
    },
};

/// What a move has changed on the board, or what a test depends on: a bit for each role, and one
/// for the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Changes(u8);

impl Changes {
    pub(super) const ALL: Changes = Changes(!0);
    pub(super) const NONE: Changes = Changes(0);
    pub(super) const MATERIAL: Changes = Changes(1);

    #[inline(always)]
    pub(super) fn of(ply: &Ply) -> Changes {
        let played = ply.played();
        let is_quiet =
            (played.kind == MoveKind::Normal) & played.promotion.is_none() & !ply.undo.is_capture();
        if is_quiet {
            Changes(1 << played.role() as u8)
        } else {
            Changes::ALL
        }
    }

    #[inline(always)]
    pub(super) fn touch(self, other: Changes) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn with(self, other: Changes) -> Changes {
        Changes(self.0 | other.0)
    }
}

/// With the first rank last.
pub(super) fn mirrored(squares: Bitboard) -> Bitboard {
    Bitboard(squares.0.swap_bytes())
}

/// One side's men of one kind, or of all, on some squares: `P[c, e]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Men {
    pub(super) color: Color,
    pub(super) role: Option<Role>,
    pub(super) squares: Bitboard,
}

impl Men {
    pub(super) fn of_letter(word: &str) -> Option<Men> {
        let [letter] = *word.as_bytes() else {
            return None;
        };
        let role = match letter.to_ascii_uppercase() {
            b'A' => None,
            capital => Some(role_of(capital)?),
        };
        let color = if letter.is_ascii_uppercase() {
            Color::White
        } else {
            Color::Black
        };
        let squares = Bitboard::ALL;
        Some(Men {
            color,
            role,
            squares,
        })
    }

    #[inline(always)]
    pub(super) fn on(self, board: &Placement) -> Bitboard {
        let kind = self.role.map_or(Bitboard::ALL, |role| board.role(role));
        board.color(self.color) & kind & self.squares
    }

    pub(super) fn depends_on(self) -> Changes {
        match self.role {
            _ if self.squares == Bitboard::ALL => Changes::MATERIAL,
            Some(role) => Changes(1 << role as u8),
            None => Changes::ALL,
        }
    }

    pub(super) fn flipped(self) -> Men {
        Men {
            color: !self.color,
            role: self.role,
            squares: mirrored(self.squares),
        }
    }
}

fn role_of(capital: u8) -> Option<Role> {
    let index = b"PNBRQK".iter().position(|&letter| letter == capital)?;
    Some(Role::ALL[index])
}

/// A square, file or rank, a range from one to another, or a colour.
pub(super) fn squares(text: &str) -> Option<Bitboard> {
    let text = text.trim();
    match (text, text.split_once('-')) {
        ("light", _) => Some(Bitboard::LIGHT),
        ("dark", _) => Some(!Bitboard::LIGHT),
        (_, None) => area(text),
        (_, Some((first, last))) => {
            let (first, last) = (first.trim(), last.trim());
            let is_letter = |text: &str| text.starts_with(char::is_alphabetic);
            if first.len() != last.len() || is_letter(first) != is_letter(last) {
                return None;
            }
            Some(enclosing(area(first)? | area(last)?))
        }
    }
}

fn area(text: &str) -> Option<Bitboard> {
    let file = class(|byte| File::new(byte.wrapping_sub(b'a'))).map(Bitboard::file);
    let rank = class(|byte| Rank::new(byte.wrapping_sub(b'1'))).map(Bitboard::rank);
    whole(alt((square.map(Bitboard::of), file, rank)), text.as_bytes())
}

/// The least rectangle that holds these squares.
fn enclosing(corners: Bitboard) -> Bitboard {
    let is_inside = |square: &Square| {
        let any = |is_wanted: &dyn Fn(Square) -> bool| corners.into_iter().any(is_wanted);
        any(&|corner| corner.file() <= square.file())
            && any(&|corner| corner.file() >= square.file())
            && any(&|corner| corner.rank() <= square.rank())
            && any(&|corner| corner.rank() >= square.rank())
    };
    let inside = Bitboard::ALL.filter(is_inside);
    inside.fold(Bitboard::EMPTY, |all, square| all | Bitboard::of(square))
}

/// How many men of one kind there may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Count {
    least: u32,
    is_open: bool,
}

/// `KRP*vKR`, by colour and role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Material([[Count; 6]; 2]);

impl Material {
    pub(super) fn parse(text: &str) -> Result<Material, String> {
        let letters: String = text.split_whitespace().collect();
        let Some((white, black)) = letters.split_once("vs").or_else(|| letters.split_once('v'))
        else {
            return Err(
                "material is White's men, `v` and Black's men, as in \"KRPvKR\"".to_owned(),
            );
        };
        let mut material = Material::default();
        for (counts, men) in material.0.iter_mut().zip([white, black]) {
            let mut letters = men.chars().peekable();
            while let Some(letter) = letters.next() {
                let capital = u8::try_from(letter.to_ascii_uppercase()).ok();
                let Some(role) = capital.and_then(role_of) else {
                    let letter = letter.escape_debug();
                    return Err(format!(
                        "`{letter}` is none of K Q R B N P, each of which may have a `*` after it"
                    ));
                };
                let count = &mut counts[role as usize - 1];
                match letters.next_if_eq(&'*') {
                    Some(_) => count.is_open = true,
                    None => count.least += 1,
                }
            }
            if counts[Role::King as usize - 1] == Count::default() {
                return Err(
                    "each side needs its king, as in \"KRPvKR\", or `K*` where it may have none"
                        .to_owned(),
                );
            }
        }
        Ok(material)
    }

    pub(super) fn holds(&self, board: &Placement) -> bool {
        // Queens and bishops rule out most positions, and kings hardly any.
        const ORDER: [Role; 6] = [
            Role::Queen,
            Role::Bishop,
            Role::Knight,
            Role::Rook,
            Role::Pawn,
            Role::King,
        ];
        for role in ORDER {
            for color in Color::ALL {
                let (men, wanted) = (
                    board.pieces(color, role),
                    self.0[color as usize][role as usize - 1],
                );
                let fits = match wanted {
                    Count { least: 0, is_open } => is_open || men.is_empty(),
                    Count {
                        least,
                        is_open: true,
                    } => men.len() >= least,
                    Count {
                        least,
                        is_open: false,
                    } => men.len() == least,
                };
                if !fits {
                    return false;
                }
            }
        }
        true
    }

    pub(super) fn flipped(&self) -> Material {
        Material([self.0[1], self.0[0]])
    }
}

/// Men that must stand on certain squares, whatever else is on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern(Vec<Men>);

impl Pattern {
    pub(super) fn new(board: &Placement) -> Pattern {
        let mut all = Vec::new();
        for role in Role::ALL {
            for color in Color::ALL {
                let (role, squares) = (Some(role), board.pieces(color, role));
                if squares.is_any() {
                    all.push(Men {
                        color,
                        role,
                        squares,
                    });
                }
            }
        }
        Pattern(all)
    }

    pub(super) fn men(&self) -> &[Men] {
        &self.0
    }

    #[inline]
    pub(super) fn holds(&self, board: &Placement) -> bool {
        self.0.iter().all(|men| men.on(board) == men.squares)
    }

    pub(super) fn depends_on(&self) -> Changes {
        let each = self.0.iter().map(|men| men.depends_on());
        each.fold(Changes::NONE, Changes::with)
    }

    pub(super) fn flipped(&self) -> Pattern {
        Pattern(self.0.iter().map(|men| men.flipped()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_of_the_board() {
        for (text, wanted) in [
            ("d4", 1 << 27),
            (" c ", 0x0404_0404_0404_0404),
            ("7", 0xff << 48),
            ("c5-f7", 0x003c_3c3c_0000_0000),
            ("f5 - c7", 0x003c_3c3c_0000_0000),
            ("a-b", 0x0303_0303_0303_0303),
            ("2-1", 0xffff),
        ] {
            assert_eq!(squares(text), Some(Bitboard(wanted)), "{text}");
        }
        assert!(squares("dark").unwrap().has(Square::at(0)));
        for text in ["d9", "", "a-7", "a-h7", "d4 e4", "white"] {
            assert_eq!(squares(text), None, "{text}");
        }
    }
}
