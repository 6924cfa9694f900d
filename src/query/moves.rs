//! A move to search for. Only what is written must fit, so `Nd2` matches `Nbxd2+`.

use super::board::mirrored;
use crate::{
    board::{Bitboard, Role, Side},
    replay::Ply,
    syntax::{
        Language, Letter,
        san::{self, Form, Marks},
        text::excerpt,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// `?`.
    Any,
    Null,
    Castle(Side),
    Drop(Role, Bitboard),
    Step {
        /// UCI notation does not say.
        role: Option<Role>,
        from: Bitboard,
        to: Bitboard,
        promotion: Option<Role>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MovePattern {
    shape: Shape,
    marks: Marks,
}

impl MovePattern {
    /// Moves separated by spaces. Move numbers are ignored.
    pub(super) fn parse_all(text: &str) -> Result<Vec<MovePattern>, String> {
        let mut patterns = Vec::new();
        for word in text.split_whitespace() {
            let after_digits = word.trim_start_matches(|next: char| next.is_ascii_digit());
            let word = match after_digits.strip_prefix('.') {
                Some(rest) => rest.trim_start_matches('.'),
                None => word,
            };
            if word.is_empty() {
                continue;
            }
            match MovePattern::parse(word) {
                Some(pattern) => patterns.push(pattern),
                None => {
                    let word = excerpt(word.as_bytes());
                    return Err(format!(
                        "`{word}` is no move in English SAN or UCI notation, and no `?`"
                    ));
                }
            }
        }
        if patterns.is_empty() {
            return Err("there is no move here".to_owned());
        }
        Ok(patterns)
    }

    fn parse(word: &str) -> Option<MovePattern> {
        if word == "?" {
            let (shape, marks) = (Shape::Any, Marks::NONE);
            return Some(MovePattern { shape, marks });
        }
        let written = san::lone_move(word.as_bytes())?;
        let named = |letter: Letter| Language::ENGLISH.role(letter);
        let shape = match written.form {
            Form::Null => Shape::Null,
            Form::Castle(side) => Shape::Castle(side),
            Form::Drop if written.is_lettered_pawn_drop() => {
                Shape::Drop(Role::Pawn, Bitboard::of(written.to))
            }
            Form::Drop => Shape::Drop(named(written.letter)?, Bitboard::of(written.to)),
            _ => Shape::Step {
                role: match written.origin() {
                    Some(_) if written.letter == Letter::NONE => None,
                    _ => Some(named(written.letter)?),
                },
                from: written.from_file.map_or(Bitboard::ALL, Bitboard::file)
                    & written.from_rank.map_or(Bitboard::ALL, Bitboard::rank),
                to: Bitboard::of(written.to),
                promotion: match written.promotion {
                    Letter::NONE => None,
                    letter => Some(named(letter)?),
                },
            },
        };
        let marks = written.marks;
        Some(MovePattern { shape, marks })
    }

    /// Inlined, it would make every other kind of test prepare for it.
    #[inline(never)]
    pub(super) fn matches(&self, ply: &Ply) -> bool {
        let played = ply.played();
        let has_shape = match self.shape {
            Shape::Any => true,
            Shape::Null => played.is_null(),
            Shape::Castle(side) => played.castling_side() == Some(side),
            Shape::Drop(role, to) => played.is_drop() && played.role() == role && to.has(played.to),
            // `e1g1` is castling, and `Kg1` is not.
            Shape::Step {
                role,
                from,
                to,
                promotion,
            } => {
                (to.has(played.to) || to.has(played.destination()))
                    && from.has(played.from)
                    && role.is_none_or(|role| role == played.role() && !played.is_castling())
                    && (promotion.is_none() || promotion == played.promotion())
                    && !played.is_null()
                    && !played.is_drop()
            }
        };
        let lacks = |marks: Marks| !self.marks.has_any(marks);
        has_shape
            && (lacks(Marks::CAPTURE) || ply.undo.is_capture())
            && (lacks(Marks::EN_PASSANT) || played.is_en_passant())
            && (lacks(Marks::CHECK | Marks::DOUBLE_PLUS) || ply.after.is_check())
            && (lacks(Marks::MATE) || ply.after.is_won())
    }

    /// A kind of man that stands on one of these squares after any move that matches.
    pub(super) fn arrival(&self) -> Option<(Role, Bitboard)> {
        match self.shape {
            // On the last rank, a pawn becomes something else.
            Shape::Step {
                role: Some(role),
                to,
                ..
            } if role != Role::Pawn || (to & Bitboard::BACK_RANKS).is_empty() => Some((role, to)),
            _ => None,
        }
    }

    pub(super) fn flipped(mut self) -> MovePattern {
        match &mut self.shape {
            Shape::Step { from, to, .. } => {
                *from = mirrored(*from);
                *to = mirrored(*to);
            }
            Shape::Drop(_, to) => *to = mirrored(*to),
            _ => {}
        }
        self
    }
}
