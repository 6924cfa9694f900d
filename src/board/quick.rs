//! A board for checking that a line of chess is just as it is written, and for nothing else.
//!
//! Whoever uses it gives it up at the first false claim. So a move is played before it is known to
//! be legal, nothing is kept to take it back, and what no check needs is only worked out by
//! `position`. That takes half the instructions of playing on a `Position`.

use super::{
    Bitboard, CastlingPath, Color, File, Placement, Position, Rank, Role, Side, Square,
    attacks::{self, Lines, slot},
    placement::unblocked,
};

/// What is said of a move that is not castling, en passant or a promotion.
pub(crate) struct Claim {
    pub(crate) role: Role,
    /// The file from which a pawn captures. No other move may have one.
    pub(crate) pawn_file: Option<File>,
    pub(crate) to: Square,
    pub(crate) captures: bool,
    pub(crate) checks: bool,
}

/// It does not know whose turn it is. The methods take the side to move as `us`, and are shorter
/// where that is a constant.
pub(crate) struct QuickBoard {
    /// By `Piece::slot`. A move that captures nothing changes slot 0, which means nothing.
    pieces: [Bitboard; 16],
    squares: [u8; 64],
    occupied: Bitboard,
    kings: [&'static Lines; 2],
    /// The enemy sliders that face the king of the side to move.
    snipers: Bitboard,
    /// The squares that moves have left or entered, which decide the castling rights.
    touched: Bitboard,
    /// The two squares of the last move.
    last_move: Bitboard,
    in_check: bool,
    /// The position from which the board was made.
    start: Position,
}

impl QuickBoard {
    /// `start` must be a position of chess or Chess960.
    #[inline]
    pub(crate) fn new(start: &Position) -> QuickBoard {
        let (board, state) = (&start.placement, &start.state);
        let mut pieces = [Bitboard::EMPTY; 16];
        for color in Color::ALL {
            for role in Role::ALL {
                pieces[slot(color, role)] = board.pieces(color, role);
            }
        }
        let double_push = |crossed: Square| {
            Bitboard::of(crossed.ahead(state.turn, 1)) | Bitboard::of(crossed.ahead(state.turn, -1))
        };
        QuickBoard {
            pieces,
            squares: *board.slots(),
            occupied: board.occupied(),
            kings: state.kings.map(attacks::lines),
            snipers: state.snipers,
            touched: Bitboard::EMPTY,
            last_move: state.en_passant.map_or(Bitboard::EMPTY, double_push),
            in_check: state.in_check,
            start: start.clone(),
        }
    }

    /// The position with `us` to move. Its counters are still those of the start.
    pub(crate) fn position(&self, us: Color) -> Position {
        let mut position = self.start.clone();
        position.placement = Placement::from_slots(self.squares);
        let state = &mut position.state;
        state.castling = self.castling_rooks(Color::White) | self.castling_rooks(Color::Black);
        state.snipers = self.snipers;
        let pawn = (self.last_move & self.pieces(!us, Role::Pawn)).first();
        state.en_passant = pawn
            .filter(|pawn| self.last_move.has(pawn.ahead(us, 2)))
            .map(|pawn| pawn.ahead(us, 1));
        state.kings = self.kings.map(|king| king.square);
        state.turn = us;
        state.in_check = self.in_check;
        position
    }

    /// Whether the side has a pawn, a rook or a queen, each of which is enough to give mate.
    #[inline]
    pub(crate) fn has_pawn_or_major_piece(&self, color: Color) -> bool {
        [Role::Pawn, Role::Rook, Role::Queen]
            .iter()
            .any(|&role| self.pieces(color, role).is_any())
    }

    #[inline(always)]
    fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.pieces[slot(color, role)]
    }

    #[inline]
    fn castling_rooks(&self, color: Color) -> Bitboard {
        let has_king_moved = self.touched.has(self.start.state.kings[color as usize]);
        let home = Bitboard::rank(Rank::First.of(color)).only_if(!has_king_moved);
        self.start.state.castling & home & !self.touched
    }

    /// The pieces that could make the move on an empty board.
    #[inline(always)]
    fn candidates(&self, us: Color, claim: &Claim) -> Bitboard {
        attacks::lines(claim.to).approaching(us, claim.role, claim.pawn_file)
            & self.pieces(us, claim.role)
    }

    /// Plays the move if just one piece has a clear way and the claim of a capture is true, and then
    /// answers as `play` does.
    #[inline(always)]
    pub(crate) fn play_obvious(&mut self, us: Color, claim: &Claim) -> Option<bool> {
        let mut origins = self.candidates(us, claim);
        if origins.is_several() {
            origins = unblocked(origins, claim.to, self.occupied);
            if origins.is_several() {
                return None;
            }
        }
        let from = origins.first()?;
        let is_clear = (attacks::between(claim.to, from) & self.occupied).is_empty();
        if !is_clear || !self.is_capture_as_claimed(us, claim) {
            return None;
        }
        Some(self.play(us, claim, origins))
    }

    /// The pieces that have a clear way and are not pinned, if the claim of a capture is true. The
    /// move is legal for all of them or for none.
    #[inline]
    pub(crate) fn origins(&self, us: Color, claim: &Claim) -> Bitboard {
        let king = self.kings[us as usize];
        let mut origins = unblocked(self.candidates(us, claim), claim.to, self.occupied);
        for sniper in self.snipers {
            let shields = king.between(sniper) & self.occupied;
            let is_pinned = !shields.is_several() & !king.ray(sniper).has(claim.to);
            origins &= !shields.only_if(is_pinned);
        }
        origins.only_if(self.is_capture_as_claimed(us, claim))
    }

    #[inline(always)]
    fn is_capture_as_claimed(&self, us: Color, claim: &Claim) -> bool {
        // This gives 0 for an empty square, 1 for a white piece and 2 for a black one.
        let owner = u32::from(self.squares[claim.to.index()]).div_ceil(8);
        owner == u32::from(claim.captures) << (!us as u32)
    }

    /// Plays the move from `origin`, a set of one square. False if it leaves the king in check, or the claim
    /// of a check is not true.
    #[inline(always)]
    pub(crate) fn play(&mut self, us: Color, claim: &Claim, origin: Bitboard) -> bool {
        let (role, to) = (claim.role, claim.to);
        let Some(from) = origin.first() else {
            return false;
        };
        self.shift(us, role, from, origin, to);
        if role == Role::King {
            self.kings[us as usize] = attacks::lines(to);
            if self.is_attacked(attacks::lines(to), !us) {
                return false;
            }
        } else {
            let king = self.kings[us as usize];
            let may_be_attacked = (self.snipers & king.ray(from)).is_any() || self.in_check;
            if may_be_attacked && self.is_attacked(king, !us) {
                return false;
            }
        }

        // A check comes from the piece that moved, or along the line that it left.
        let king = self.kings[!us as usize];
        self.in_check = claim.checks;
        self.snipers = self.sliders_facing(king, us);
        if (self.snipers & king.ray(from)).is_any() {
            return self.is_attacked(king, us) == claim.checks;
        }
        let misses = !king.reaching(us, role) & attacks::lines(to).alone;
        (misses | (king.between(to) & self.occupied)).is_empty() == claim.checks
    }

    /// `origin` is the set of only `from`, which the hot loop has at hand.
    #[inline(always)]
    fn shift(&mut self, us: Color, role: Role, from: Square, origin: Bitboard, to: Square) {
        let target = attacks::lines(to).alone;
        // The mask changes nothing, but spares a bounds check.
        let captured = usize::from(self.squares[to.index()] & 15);
        self.pieces[captured] ^= target;
        self.pieces[slot(us, role)] ^= origin | target;
        self.squares[from.index()] = 0;
        self.squares[to.index()] = slot(us, role) as u8;
        self.occupied = (self.occupied ^ origin) | target;
        self.last_move = origin | target;
        self.touched |= origin | target;
    }

    /// Whether `castle` knows where the king and the rook stand.
    #[inline]
    pub(crate) fn has_usual_castling(&self) -> bool {
        !self.start.is_chess960()
    }

    /// False if castling is illegal, or `checks` is not true.
    #[inline]
    pub(crate) fn castle(&mut self, us: Color, side: Side, checks: bool) -> bool {
        let (king, rook) = (self.kings[us as usize].square, side.corner(us));
        let CastlingPath { king_to, rook_to } = CastlingPath::new(king, rook);
        if !self.castling_rooks(us).has(rook)
            || (attacks::between(king, rook) & self.occupied).is_any()
            || self.in_check
            || self.is_attacked(attacks::lines(rook_to), !us)
            || self.is_attacked(attacks::lines(king_to), !us)
        {
            return false;
        }
        self.shift(us, Role::Rook, rook, Bitboard::of(rook), rook_to);
        self.shift(us, Role::King, king, Bitboard::of(king), king_to);
        self.kings[us as usize] = attacks::lines(king_to);
        self.snipers = self.sliders_facing(self.kings[!us as usize], us);
        self.in_check = self.is_attacked(self.kings[!us as usize], us);
        self.in_check == checks
    }

    /// Whether a pawn can plainly advance, which shows cheaply that most games could go on.
    #[inline]
    pub(crate) fn has_safe_push(&self, us: Color) -> bool {
        let blocked = match us {
            Color::White => Bitboard(self.occupied.0 >> 8),
            Color::Black => Bitboard(self.occupied.0 << 8),
        };
        let may_be_pinned = self.kings[us as usize].reaching(us, Role::Queen);
        !self.in_check && (self.pieces(us, Role::Pawn) & !blocked & !may_be_pinned).is_any()
    }

    #[inline(always)]
    fn sliders_facing(&self, target: &Lines, color: Color) -> Bitboard {
        let facing = |role: Role| {
            target.reaching(color, role)
                & (self.pieces(color, role) | self.pieces(color, Role::Queen))
        };
        facing(Role::Rook) | facing(Role::Bishop)
    }

    #[inline(always)]
    fn is_attacked(&self, target: &Lines, by: Color) -> bool {
        let leapers = |role: Role| target.reaching(by, role) & self.pieces(by, role);
        let is_unblocked = |from: Square| (target.between(from) & self.occupied).is_empty();
        (leapers(Role::Pawn) | leapers(Role::Knight) | leapers(Role::King)).is_any()
            || self.sliders_facing(target, by).any(is_unblocked)
    }
}
