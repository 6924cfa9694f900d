//! The compiled form against a slow, obvious evaluator, on seeded random queries and games.
//!
//! The evaluator looks at squares one by one, searches the line again for each `holds`, and mirrors
//! the game for `flip`.

use fastrand::Rng;

use super::{matching, query};
use crate::{Color, Move, Position, Role, Square};

const LETTERS: [(char, Role); 6] = [
    ('P', Role::Pawn),
    ('N', Role::Knight),
    ('B', Role::Bishop),
    ('R', Role::Rook),
    ('Q', Role::Queen),
    ('K', Role::King),
];

#[derive(Clone)]
struct Moment {
    /// The FEN letter on each square, or a space.
    squares: Vec<char>,
    last: Option<Played>,
    /// White's and Black's.
    ratings: [u32; 2],
}

#[derive(Clone)]
struct Played {
    is_whites: bool,
    letter: char,
    to: usize,
    is_capture: bool,
    is_check: bool,
}

fn letter(role: Role) -> char {
    LETTERS.iter().find(|(_, known)| *known == role).unwrap().0
}

impl Moment {
    fn new(position: &Position, last: Option<(&Position, Move)>) -> Moment {
        let men = |position: &Position| -> Vec<char> {
            let on = |index| match position.piece_at(Square::at(index)) {
                Some(piece) if piece.color() == Color::White => letter(piece.role()),
                Some(piece) => letter(piece.role()).to_ascii_lowercase(),
                None => ' ',
            };
            (0..64).map(on).collect()
        };
        let empty = |position: &Position| men(position).iter().filter(|&&man| man == ' ').count();
        let last = last.map(|(before, played)| Played {
            is_whites: before.turn() == Color::White,
            letter: if played.is_castling() {
                'O'
            } else {
                letter(played.role())
            },
            to: played.destination().index(),
            is_capture: empty(position) > empty(before),
            is_check: position.is_check(),
        });
        Moment {
            squares: men(position),
            ratings: [2000, 1995],
            last,
        }
    }

    fn flipped(&self) -> Moment {
        let swapped = |man: char| {
            if man.is_uppercase() {
                man.to_ascii_lowercase()
            } else {
                man.to_ascii_uppercase()
            }
        };
        Moment {
            squares: (0..64)
                .map(|index| swapped(self.squares[index ^ 56]))
                .collect(),
            ratings: [self.ratings[1], self.ratings[0]],
            last: self.last.clone().map(|last| Played {
                is_whites: !last.is_whites,
                to: last.to ^ 56,
                ..last
            }),
        }
    }

    fn count(&self, wanted: char, is_inside: impl Fn(usize, usize) -> bool) -> usize {
        let is_wanted = |man: char| match wanted {
            'A' => man.is_uppercase(),
            'a' => man.is_lowercase(),
            _ => man == wanted,
        };
        (0..64)
            .filter(|&index| is_wanted(self.squares[index]) && is_inside(index % 8, index / 8))
            .count()
    }
}

/// Whether a query holds at a position of a line.
type Meaning = Box<dyn Fn(&[Moment], usize) -> bool>;
type Counter = Box<dyn Fn(&Moment) -> usize>;

fn square(index: usize) -> Square {
    Square::at(index as u32)
}

fn random_men(rng: &mut Rng) -> (String, Counter) {
    let man = char::from(rng.choice(*b"PNBRQKApnbrqka").unwrap());
    let (file, rank) = (rng.usize(..8), rng.usize(..8));
    let (last_file, last_rank) = (rng.usize(file..8), rng.usize(rank..8));
    match rng.u8(..4) {
        0 => (
            man.to_string(),
            Box::new(move |at| at.count(man, |_, _| true)),
        ),
        1 => (
            format!("{man}[light]"),
            Box::new(move |at| at.count(man, |x, y| (x + y) % 2 == 1)),
        ),
        2 => (
            format!("{man}[{}, {}]", char::from(b'a' + file as u8), rank + 1),
            Box::new(move |at| at.count(man, |x, y| x == file || y == rank)),
        ),
        _ => (
            format!(
                "{man}[{}-{}]",
                square(rank * 8 + file),
                square(last_rank * 8 + last_file)
            ),
            Box::new(move |at| {
                at.count(man, |x, y| {
                    (file..=last_file).contains(&x) && (rank..=last_rank).contains(&y)
                })
            }),
        ),
    }
}

/// The men of some position, with a star after some kinds.
fn random_material(rng: &mut Rng, model: &Moment) -> (String, Meaning) {
    let mut text = String::new();
    let mut ranges = Vec::new();
    for man in "KQRBNPkqrbnp".chars() {
        let count = model.count(man, |_, _| true);
        let is_open = !man.eq_ignore_ascii_case(&'k') && rng.bool();
        let least = if is_open { rng.usize(..=count) } else { count };
        let capital = man.to_ascii_uppercase().to_string();
        text += if man == 'k' { "v" } else { "" };
        text += &capital.repeat(least);
        if is_open {
            text += &format!("{capital}*");
        }
        ranges.push((man, least..=if is_open { 64 } else { least }));
    }
    let holds = move |line: &[Moment], at: usize| {
        ranges
            .iter()
            .all(|(man, range)| range.contains(&line[at].count(*man, |_, _| true)))
    };
    (format!("material(\"{text}\")"), Box::new(holds))
}

fn random_test(rng: &mut Rng, models: &[Moment]) -> (String, Meaning) {
    let model = &models[rng.usize(..models.len())];
    let model = if rng.bool() {
        model.clone()
    } else {
        model.flipped()
    };
    let of_move = |text: &str, holds: fn(&Played) -> bool| -> (String, Meaning) {
        (
            text.to_owned(),
            Box::new(move |line, at| line[at].last.as_ref().is_some_and(holds)),
        )
    };
    match (rng.u8(..10), &model.last) {
        (0, _) => of_move("capture", |last| last.is_capture),
        (1, _) => of_move("check", |last| last.is_check),
        (2, _) if rng.bool() => of_move("side != \"white\"", |last| !last.is_whites),
        (2, _) => of_move("side = \"white\"", |last| last.is_whites),
        (3, _) => random_material(rng, &model),
        (4, Some(Played { letter, to, .. })) if *letter != 'O' => {
            let (letter, to) = (*letter, *to);
            let written = letter.to_string().replace('P', "");
            let fits = move |last: &Played| last.letter == letter && last.to == to;
            let holds = move |line: &[Moment], at: usize| {
                at > 0 && line[at - 1].last.as_ref().is_some_and(fits)
            };
            (
                format!("moves(\"{written}{} ?\")", square(to)),
                Box::new(holds),
            )
        }
        (5, _) => {
            let least = rng.u32(1990..2010);
            (
                format!("WhiteElo >= {least}"),
                Box::new(move |line, at| line[at].ratings[0] >= least),
            )
        }
        (6, _) => {
            let plies = rng.usize(..120);
            (format!("ply > {plies}"), Box::new(move |_, at| at > plies))
        }
        (7, _) => {
            let ((first, more), (second, less)) = (random_men(rng), random_men(rng));
            let holds = move |line: &[Moment], at: usize| more(&line[at]) > less(&line[at]);
            (format!("{first} - {second} >= 1"), Box::new(holds))
        }
        _ => {
            let (text, count) = random_men(rng);
            (text, Box::new(move |line, at| count(&line[at]) > 0))
        }
    }
}

fn random_query(rng: &mut Rng, models: &[Moment], depth: u32) -> (String, Meaning) {
    if depth == 0 {
        return random_test(rng, models);
    }
    let (text, inner) = random_query(rng, models, depth - 1);
    let other_depth = rng.u32(..depth);
    let (other_text, other) = random_query(rng, models, other_depth);
    let count = rng.usize(1..6);
    match rng.u8(..8) {
        0 | 1 => (
            format!("({text}) and ({other_text})"),
            Box::new(move |line, at| inner(line, at) && other(line, at)),
        ),
        2 => (
            format!("({text}) or {other_text}"),
            Box::new(move |line, at| inner(line, at) || other(line, at)),
        ),
        3 => (
            format!("not ({text})"),
            Box::new(move |line, at| !inner(line, at)),
        ),
        4 => (
            format!("holds({text}, {count})"),
            Box::new(move |line, at| {
                at + 1 >= count && (at + 1 - count..=at).all(|at| inner(line, at))
            }),
        ),
        5 => (
            format!("earlier({text})"),
            Box::new(move |line, at| (0..at).any(|at| inner(line, at))),
        ),
        6 => (
            format!("ever({text})"),
            Box::new(move |line, _| (0..line.len()).any(|at| inner(line, at))),
        ),
        _ => (
            format!("flip({text})"),
            Box::new(move |line, at| {
                inner(line, at) || inner(&Vec::from_iter(line.iter().map(Moment::flipped)), at)
            }),
        ),
    }
}

/// Its text, and its positions.
fn random_game(rng: &mut Rng, plies: usize) -> (String, Vec<Moment>) {
    let mut text = "[WhiteElo \"2000\"]\n[BlackElo \"1995\"]\n\n".to_owned();
    let mut position = Position::default();
    let mut line = vec![Moment::new(&position, None)];
    while line.len() <= plies
        && let Some(played) = rng.choice(position.legal_moves())
    {
        let before = position.clone();
        text += &crate::write::san::MoveStyle::SAN.text(&position, played);
        text += " ";
        position.play(played).unwrap();
        line.push(Moment::new(&position, Some((&before, played))));
    }
    (text + "*", line)
}

#[test]
fn compiled_queries_mean_what_they_say() {
    let mut rng = Rng::with_seed(12);
    let mut undecided = 0;
    for round in 0..400 {
        // The evaluator's time grows with the length to the power of the depth.
        let (depth, plies) = [(1, 200), (2, 70), (3, 24), (4, 10)][round % 4];
        let (game, line) = random_game(&mut rng, plies);
        for _ in 0..4 {
            let (text, meaning) = random_query(&mut rng, &line, depth);
            let wanted: Vec<u32> = (0..line.len())
                .filter(|&at| meaning(&line, at))
                .map(|at| at as u32)
                .collect();
            assert_eq!(matching(&query(&text), &game), wanted, "{text}\n{game}");
            assert_eq!(
                matching(&query(&text).in_variations(true), &game),
                wanted,
                "{text}\n{game}"
            );
            undecided += usize::from(!wanted.is_empty() && wanted.len() < line.len());
        }
    }
    assert!(
        undecided > 400,
        "only {undecided} queries tell positions apart"
    );
}
