//! What a program may ask of a position: where the pieces are, what they attack, and what is pinned.

use super::{Bitboard, Color, Move, Position, Role, Square, attacks};

impl Position {
    /// The squares on which a piece stands.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().occupied().len(), 32);
    /// ```
    pub fn occupied(&self) -> Bitboard {
        self.placement.occupied()
    }

    /// The squares of all of one side's pieces, with its pawns and its king.
    ///
    /// ```
    /// use chesskit::{Bitboard, Color, Position, Rank};
    ///
    /// let white = Position::default().occupied_by(Color::White);
    /// assert_eq!(white, Bitboard::rank(Rank::First) | Bitboard::rank(Rank::Second));
    /// ```
    pub fn occupied_by(&self, color: Color) -> Bitboard {
        self.placement.color(color)
    }

    /// The squares of one side's pieces of one kind.
    ///
    /// ```
    /// use chesskit::{Color, Position, Role};
    ///
    /// assert_eq!(Position::default().pieces(Color::Black, Role::Knight).to_string(), "b8 g8");
    /// ```
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.placement.pieces(color, role)
    }

    /// The square of a side's king. In some variants a side has none, or several.
    ///
    /// ```
    /// use chesskit::{Color, Position, Variant};
    ///
    /// let horde = Position::initial(Variant::Horde);
    /// assert_eq!((horde.king(Color::White), horde.king(Color::Black)), (None, "e8".parse().ok()));
    /// ```
    pub fn king(&self, color: Color) -> Option<Square> {
        let kings = self.pieces(color, Role::King);
        kings.first().filter(|_| !kings.is_several())
    }

    /// The pieces of `color` that attack or defend `square`, even if they are pinned.
    ///
    /// ```
    /// use chesskit::{Color, Position};
    ///
    /// let attackers = Position::default().attackers(Color::White, "f3".parse()?);
    /// assert_eq!(attackers.to_string(), "g1 e2 g2");
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn attackers(&self, color: Color, square: Square) -> Bitboard {
        self.placement.attackers(square, color, self.occupied())
    }

    /// The squares that the piece on `square` attacks or defends, even if it is pinned.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().attacks("a1".parse()?).to_string(), "b1 a2");
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn attacks(&self, square: Square) -> Bitboard {
        match self.piece_at(square) {
            Some(piece) => attacks::attacks(piece, square, self.occupied()),
            None => Bitboard::EMPTY,
        }
    }

    /// The pieces that give check to the side to move.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/8/8/1B6/8/8/8/4RK2 b - - 0 1".parse()?;
    /// assert_eq!(position.checkers().to_string(), "e1 b5");
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn checkers(&self) -> Bitboard {
        self.checkers_on(&self.placement, self.turn())
    }

    /// The pieces of `color` that are pinned to their king.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/3n4/8/1B6/8/8/8/5K2 b - - 0 1".parse()?;
    /// assert_eq!(position.pinned(chesskit::Color::Black).to_string(), "d7");
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn pinned(&self, color: Color) -> Bitboard {
        let pieces = self.occupied_by(color);
        pieces
            .filter(|&square| self.pinner(square).is_some())
            .collect()
    }

    /// The enemy piece that pins the piece on `square` to its king.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/3n4/8/1B6/8/8/8/5K2 b - - 0 1".parse()?;
    /// assert_eq!(position.pinner("d7".parse()?), Some("b5".parse()?));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    pub fn pinner(&self, square: Square) -> Option<Square> {
        let color = self.piece_at(square)?.color();
        let king = self.king(color)?;
        let checkers = |occupied| {
            self.rules()
                .checkers_at(&self.placement, color, king, occupied)
        };
        let uncovered = checkers(self.occupied() ^ Bitboard::of(square));
        (uncovered & !checkers(self.occupied())).first()
    }

    /// Whether a move takes a piece here, en passant included.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse()?;
    /// assert!(position.is_capture(position.parse_move("e5d6")?));
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    #[inline]
    pub fn is_capture(&self, played: Move) -> bool {
        self.placement.color(!self.turn()).has(played.to) || played.is_en_passant()
    }
}

/// The expected values are python-chess's answers.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Variant,
        board::testing::{position, square, squares},
    };

    const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    const FOUR_PINS: &str = "4r2k/8/8/b7/7q/8/3NBP2/r2QK3 w - -";
    const SPECIAL_MOVES: &str = "5k2/1P6/8/3pP3/8/8/8/4K2R w K d6";

    #[test]
    fn attackers_and_attacks_stop_at_the_first_piece() {
        let kiwipete = position(KIWIPETE);
        let attackers = Color::ALL.map(|color| kiwipete.attackers(color, square("d5")));
        assert_eq!(attackers, [squares("c3 e4"), squares("b6 e6 f6")]);
        assert_eq!(
            kiwipete.attacks(square("f3")),
            squares("e2 f2 g2 c3 d3 e3 g3 h3 e4 f4 g4 f5 h5 f6")
        );
        for (fen, totals) in [
            (KIWIPETE, [72, 66]),
            (FOUR_PINS, [31, 49]),
            (SPECIAL_MOVES, [19, 7]),
        ] {
            let position = position(fen);
            for (color, total) in Color::ALL.into_iter().zip(totals) {
                let attackers = Square::all().map(|to| position.attackers(color, to).len());
                let attacks = position
                    .occupied_by(color)
                    .map(|from| position.attacks(from).len());
                assert_eq!((attackers.sum(), attacks.sum()), (total, total), "{fen}");
            }
        }
    }

    #[test]
    fn a_pinned_piece_stands_alone_between_its_king_and_an_enemy() {
        for (fen, pinned) in [
            (FOUR_PINS, "d1 d2 e2 f2"),
            ("4k3/4n3/4r3/8/1b6/8/3P4/4KR2 w - -", "d2"),
            ("8/8/8/K2pP2r/8/8/8/4k3 w - d6", ""),
        ] {
            assert_eq!(position(fen).pinned(Color::White).to_string(), pinned);
            assert!(position(fen).pinned(Color::Black).is_empty());
        }
        let antichess = Position::from_variant_fen(Variant::Antichess, FOUR_PINS).unwrap();
        assert!(antichess.pinned(Color::White).is_empty());
    }

    #[test]
    fn moves_capture_and_check() {
        for (fen, captures, checks) in [
            (KIWIPETE, "d5e6 e2a6 e5d7 e5f7 e5g6 f3f6 f3h3 g2h3", ""),
            (FOUR_PINS, "d1a1", "d1a1"),
            (SPECIAL_MOVES, "e5d6", "b7b8q b7b8r e1g1 h1f1 h1h8"),
        ] {
            let position = position(fen);
            let those = |holds: &dyn Fn(Move) -> bool| {
                let moves = position
                    .legal_moves()
                    .into_iter()
                    .filter(|&legal| holds(legal));
                let mut texts: Vec<_> = moves.map(|legal| position.uci(legal).unwrap()).collect();
                texts.sort();
                texts.join(" ")
            };
            assert_eq!(those(&|legal| position.is_capture(legal)), captures);
            assert_eq!(those(&Move::is_capture), captures);
            assert_eq!(those(&|legal| position.gives_check(legal).unwrap()), checks);
        }
    }
}
