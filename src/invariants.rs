//! What must hold for any bytes whatever. The fuzz targets and the unit tests both assert it.

#[cfg(feature = "engine")]
mod index;
mod proof;
mod query;
mod skim;

#[cfg(feature = "engine")]
pub use self::index::index;
pub use self::query::query;
use crate::{
    Diagnostic, EnPassantMode, Position, Severity, Variant,
    api::Stream,
    lint::{self, Settings, fix},
    record::{Fingerprint, Game, Item, Items, PositionLine, ReadOptions},
    syntax::{
        Span,
        encoding::is_utf8,
        leaf::{self, skip_blank},
        pgn::TokenKind,
        sniff::Notation,
    },
    write::{
        self,
        fen::{FenStyle, Restyle},
        pgn::PgnStyle,
        san::MoveStyle,
    },
};

/// Reads `data` as PGN. A Variant tag in it chooses the rules.
pub fn pgn(data: &[u8]) {
    check(data, crate::ReadOptions::default().pgn());
    skim::assert_same_records(data);
    proof::assert_same_findings(data);
}

/// Reads `data` as lines of FEN or EPD, of chess and of one variant.
pub fn positions(data: &[u8]) {
    let variant = if data.contains(&b'[') || data.contains(&b'~') {
        Variant::Crazyhouse
    } else {
        Variant::ALL[1 + data.len() % (Variant::ALL.len() - 1)]
    };
    let options = crate::ReadOptions::default().notation("fen").unwrap();
    check(data, options);
    check(data, options.variant(variant));
}

/// Reads `data` as one FEN, under all rules in turn.
pub fn fen(data: &[u8]) {
    let Ok(text) = str::from_utf8(data) else {
        return;
    };
    for variant in Variant::ALL {
        if let Ok(position) = Position::from_variant_fen(variant, text) {
            check_position(&position);
        }
    }
}

/// What is accepted can be played from, and is written back as the same position.
fn check_position(position: &Position) {
    let style = FenStyle {
        en_passant: EnPassantMode::Always,
        ..FenStyle::default()
    }
    .unambiguous(position);
    let written = position.to_fen(style.en_passant, style.castling);
    assert_eq!(
        Position::from_variant_fen(position.variant(), &written).map(|again| again.identity()),
        Ok(position.identity()),
        "{written}"
    );
    for played in position.legal_moves() {
        let mut after = position.clone();
        let undo = after.apply(played);
        assert_eq!(after.before(&undo), *position);
        assert_eq!(
            position.parse_move(&MoveStyle::SAN.text(position, played)),
            Ok(played)
        );
    }
}

fn check(data: &[u8], options: crate::ReadOptions) {
    let whole = read(data, options, data.len() + 1, check_item);
    assert!(is_utf8(&whole.text), "every item is text");
    assert!(
        !is_utf8(data) || whole.text == data,
        "the items, end to end, are the input"
    );
    for read_size in [1 + data.len() / 40, 1 + data.len() / 3] {
        let cut = read(data, options, read_size, |_| {});
        assert_eq!(cut.findings, whole.findings, "cut every {read_size} bytes");
        assert!(
            cut == whole,
            "other records when cut every {read_size} bytes"
        );
    }
}

#[derive(Debug, Default, PartialEq)]
struct Reading {
    text: Vec<u8>,
    records: Vec<Fingerprint>,
    findings: Vec<String>,
}

fn read(
    data: &[u8],
    options: crate::ReadOptions,
    read_size: usize,
    inspect: fn(&Item<'_>),
) -> Reading {
    let mut stream = Stream::new(data, options, read_size);
    let mut reading = Reading::default();
    while let Ok(Some(((), diagnostics))) = stream.next(|item| {
        inspect(item);
        reading.text.extend_from_slice(item.text());
        reading
            .records
            .extend(item.is_record().then(|| Fingerprint::of_text(item.text())));
        ((), lint::check(item, &Settings::default()))
    }) {
        reading
            .findings
            .extend(diagnostics.iter().map(Diagnostic::to_string));
    }
    reading
}

fn check_item(item: &Item<'_>) {
    assert!(!item.text().is_empty(), "the reader moves on");
    let findings = lint::check(item, &Settings::default());
    if item.is_record() {
        let has_reason = findings.iter().any(|finding| finding.is_fatal);
        assert_eq!(
            item.replay(&mut ()).is_none(),
            has_reason,
            "a record is left out exactly if a finding says why"
        );
    }
    fix::fix_record(item, &Settings::default());
    let is_formatted = findings
        .iter()
        .all(|finding| finding.severity != Severity::Error && !finding.is_fatal);
    match item {
        Item::Game(game) => {
            let tags = game.syntax.tags.iter().map(|tag| tag.span);
            assert_covered(
                game.text,
                tags.chain(game.syntax.tokens.iter().map(|token| token.span))
                    .collect(),
                skip_blank,
            );
            if is_formatted {
                assert_game_survives_formatting(game);
            }
        }
        Item::Between {
            text,
            notation: Notation::Pgn,
            tokens,
            ..
        } => assert_covered(
            text,
            tokens.iter().map(|token| token.span).collect(),
            skip_blank,
        ),
        Item::Position(line) => check_line(line, is_formatted),
        _ => {}
    }
}

/// Every byte that `skip` does not skip lies in exactly one span.
fn assert_covered(text: &[u8], mut spans: Vec<Span>, skip: fn(&[u8]) -> &[u8]) {
    spans.sort_by_key(|span| span.start());
    let mut end = 0;
    for span in spans.into_iter().chain([Span::new(text.len(), text.len())]) {
        assert!(span.start() >= end, "spans overlap at {}", span.start());
        assert!(
            text.len() - skip(&text[end..]).len() >= span.start(),
            "byte {end} or one after it is in no span"
        );
        end = span.end();
    }
}

fn assert_game_survives_formatting(game: &Game<'_>) {
    let format = |game: &Game<'_>| {
        let mut text = Vec::new();
        write::pgn::game(
            &mut text,
            game,
            &game.start().expect("a game without errors has a start"),
            &PgnStyle::default(),
        );
        text
    };
    let content = |game: &Game<'_>| {
        let start = game.start().expect("a game without errors has a start");
        let mut moves = Vec::new();
        game.main_line(&start, |ply| moves.push(ply.played()));
        let kinds = game
            .syntax
            .tokens
            .iter()
            .filter_map(|token| match token.kind {
                TokenKind::Nag(value, _) => Some(value),
                TokenKind::Move(_) => Some(256),
                TokenKind::Open => Some(257),
                TokenKind::Close => Some(258),
                _ => None,
            });
        (
            start.identity(),
            moves,
            kinds.collect::<Vec<u16>>(),
            game.outcome(),
        )
    };
    let (once, mut items) = (format(game), Items::default());
    let Item::Game(again) = items.first(&once, Notation::Pgn, ReadOptions::default()) else {
        panic!("not a game: {}", once.escape_ascii())
    };
    assert_eq!(
        again.text.escape_ascii().to_string(),
        once.escape_ascii().to_string(),
        "it is still one game"
    );
    assert_eq!(content(&again), content(game), "{}", once.escape_ascii());
    assert_eq!(
        format(&again).escape_ascii().to_string(),
        once.escape_ascii().to_string(),
        "formatting is idempotent"
    );
}

fn check_line(line: &PositionLine<'_>, is_formatted: bool) {
    let Ok(fen) = &line.fen else { return };
    if let Some(position) = line.position() {
        assert_eq!(line.options.position(&fen.setup).ok(), Some(position));
    }
    let operations = line.operations.list.iter().map(|operation| operation.span);
    assert_covered(
        line.text,
        operations.chain([Span::new(0, fen.end)]).collect(),
        |mut text| {
            loop {
                let rest = leaf::run(skip_blank(text), |byte| byte == b';' || byte == 0).0;
                let rest = leaf::typographic_space(rest).map_or(rest, |(rest, ())| rest);
                if rest.len() == std::mem::replace(&mut text, rest).len() {
                    return rest;
                }
            }
        },
    );
    let Some(position) = line.position().filter(|_| is_formatted) else {
        return;
    };
    let format = |line: &PositionLine<'_>| {
        let mut text = Vec::new();
        write::epd::canonical(&mut text, line, &position, Restyle::default());
        text
    };
    let (once, mut items) = (format(line), Items::default());
    let Item::Position(again) = items.first(&once, Notation::Positions, line.options) else {
        panic!("not a line: {}", once.escape_ascii())
    };
    let state = |position: &Position| (position.identity(), position.counters());
    assert_eq!(
        again.position().as_ref().map(state),
        Some(state(&position)),
        "{}",
        once.escape_ascii()
    );
    assert_eq!(
        format(&again).escape_ascii().to_string(),
        once.escape_ascii().to_string(),
        "formatting is idempotent"
    );
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    fn inputs(directory: &str) -> Vec<Vec<u8>> {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap();
        let mut paths: Vec<_> = entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file())
            .collect();
        paths.sort();
        assert!(!paths.is_empty());
        paths.iter().map(|path| fs::read(path).unwrap()).collect()
    }

    fn check(data: &[u8]) {
        super::pgn(data);
        super::positions(data);
        super::fen(data);
    }

    #[test]
    fn they_hold_for_every_case_and_every_find_of_the_fuzzer() {
        ["grammar-tests/cases", "tests/fuzz/finds"]
            .into_iter()
            .flat_map(inputs)
            .for_each(|data| check(&data));
    }

    /// Many kinds of damage meet at many cuts, which is where a result could come to depend on the
    /// chunk size.
    #[test]
    fn they_hold_for_cases_spliced_at_random() {
        let (cases, mut random) = (inputs("grammar-tests/cases"), fastrand::Rng::with_seed(1));
        for _ in 0..400 {
            let mut data = Vec::new();
            for _ in 0..random.usize(1..40) {
                let case = random
                    .choice(
                        cases
                            .iter()
                            .filter(|case| case.len() < 1000)
                            .collect::<Vec<_>>(),
                    )
                    .unwrap();
                let (start, end) = if random.u8(..4) > 0 {
                    (0, case.len())
                } else {
                    (
                        random.usize(..case.len() / 2),
                        random.usize(case.len() / 2..case.len()),
                    )
                };
                data.extend_from_slice(&case[start..end]);
            }
            check(&data);
        }
    }
}
