//! Containers, encodings and directories.

use std::io::{Cursor, Write};

use super::*;

fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(data: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

/// With a skippable frame first, and a window past the decoder's default limit.
fn zstd(data: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, data) in members {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(data).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[test]
fn every_container_gives_the_same_games_from_a_file_and_a_pipe() {
    let text = annotated_games(1, 30);
    let (data, twice) = (text.as_bytes(), text.repeat(2));
    let wanted = pipe("fen", &twice).exits(0);
    assert_eq!(wanted.lines().len(), 60);
    for saved in [
        gzip(data).repeat(2),
        bzip2(data).repeat(2),
        zstd(data).repeat(2),
        zip(&[
            ("a.pgn", data),
            ("__MACOSX/._a.pgn", b"\0\0"),
            ("b.txt", format!("Title\n\n{text}").as_bytes()),
        ]),
        zip(&[
            ("a.pgn.gz", &gzip(data)),
            ("b", &utf16(&text, u16::to_le_bytes)),
        ]),
        utf16(&twice, u16::to_be_bytes),
        gzip(&utf16(&twice, u16::to_le_bytes)),
        twice.replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(pipe("fen", &saved).exits(0).text(), wanted.text());
        assert_eq!(
            Sandbox::new()
                .write("saved", &saved)
                .run("fen saved")
                .exits(0)
                .text(),
            wanted.text()
        );
    }
}

#[test]
fn a_cut_archive_fails_after_the_games_before_the_cut() {
    let text = annotated_games(2, 900);
    let whole = pipe("fen", &text);
    for saved in [
        gzip(text.as_bytes()),
        bzip2(text.as_bytes()),
        zstd(text.as_bytes()),
        zip(&[("a.pgn", text.as_bytes())]),
    ] {
        let cut = pipe("fen", &saved[..saved.len() * 3 / 4])
            .exits(2)
            .says("cut off");
        assert!(
            cut.lines().len() > 300 && whole.text().starts_with(cut.text()),
            "{}",
            cut.stderr
        );
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    pipe("validate", b"\xfd7zXZ\0\0\0").exits(2).says("xz");
    pipe("validate", b"Scid.si\0\0\0").exits(2).says("SCID");
    Sandbox::new()
        .write("big.cbh", [0; 64])
        .run("validate big.cbh")
        .exits(2)
        .says("ChessBase");
    pipe("validate", zip(&[("twic.cbv", &[1; 64])]))
        .exits(2)
        .says("ChessBase");
    pipe("fen", zip(&[("a.pgn", good().as_bytes())]).repeat(2))
        .exits(2)
        .says("several zip archives");
    pipe(
        "fen",
        zip(&[("a.pgn", good().as_bytes()), ("read.me", b"Enjoy.")]),
    )
    .exits(0)
    .says("not read: read.me");
    pipe(
        "fen",
        [
            utf16(&good(), u16::to_le_bytes),
            good().repeat(2).into_bytes(),
        ]
        .concat(),
    )
    .exits(1)
    .says("another encoding");
}

#[test]
fn the_databases_of_other_programs_in_a_directory_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("d/a.pgn", good());
    for name in ["d/old.cbh", "d/old.cbg", "d/deep/base.SI4"] {
        sandbox.write(name, [0; 9]);
    }
    let run = sandbox.run("filter --count d").exits(0);
    assert_eq!(run.lines(), ["1"]);
    run.says("d/old.cbg, d/old.cbh: a ChessBase database")
        .says("d/deep/base.SI4: a SCID database");
}

#[test]
fn a_folder_gives_the_rules_to_rows_of_text_which_are_not_mixed_without_it() {
    let sandbox = Sandbox::new();
    // Only in Antichess may the king walk into a capture.
    sandbox
        .write(
            "d/Variant=Antichess/0.csv",
            "moves\ne4 f5 exf5 Kf7 a3 Kg6 fxg6\n",
        )
        .write("d/Variant=Standard/0.csv", "moves\ne4\n");
    sandbox.run("validate --column moves d").exits(0);
    let run = sandbox.run("filter --column moves --where Variant=Standard d");
    assert_eq!(run.exits(0).lines(), ["moves", "e4"]);
    let run = sandbox.run("filter --column moves d -o all.csv");
    run.exits(2).says("`Variant`");
}

#[test]
fn unfinished_parts_are_no_part_of_a_data_set() {
    let table = &b"moves\ne4 e5\n"[..];
    let names = [
        "d/0.csv",
        "d/_id=7/0.csv",
        "d/_own.csv",
        "d/_temporary/0/0.csv",
    ];
    let sandbox = Sandbox::new();
    sandbox.write("d.zip", zip(&names.map(|name| (name, table))));
    for name in names {
        sandbox.write(name, table);
    }
    let count = |input| sandbox.run(&format!("filter --count --column moves {input}"));
    for input in ["d", "d.zip"] {
        assert_eq!(count(input).exits(0).says("d/_temporary").lines(), ["3"]);
    }
    assert_eq!(count("d/_temporary").exits(0).lines(), ["1"]);
}

#[test]
fn a_directory_is_walked_in_order_and_a_missing_file_stops_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("db/b/deep.PGN", game("2", "1. e4"))
        .write("db/a.pgn.gz", gzip(game("1", "1. e4").as_bytes()));
    sandbox
        .write("db/c.pgn", game("3", "1. e4"))
        .write("db/notes.txt", "x")
        .write("db/.git/d.pgn", good());
    let run = sandbox
        .run("export --format csv --fields record,White,file missing.pgn db")
        .exits(2)
        .says("missing.pgn");
    assert_eq!(
        run.lines(),
        [
            "record,White,file",
            "1,1,db/a.pgn.gz",
            "2,2,db/b/deep.PGN",
            "3,3,db/c.pgn"
        ]
    );
}

#[test]
fn legacy_bytes_are_kept_unless_an_encoding_is_named() {
    let legacy = b"[White \"\xc0\xeb\xfc\xf4\xe0\"]\n\n1. \xcaf3 *\n";
    assert!(
        pipe("fmt --encoding windows-1251", legacy)
            .exits(0)
            .text()
            .contains("[White \"Альфа\"]\n[Black \"?\"]\n[Result \"*\"]\n\n1. Nf3 *")
    );
    assert_eq!(pipe("filter", legacy).stdout, legacy);
    assert!(
        pipe("fmt --notation figurine", b"1. Nf3 {M\xfcller} *")
            .exits(0)
            .text()
            .contains("1. ♘f3 { Müller } *")
    );
    let run = pipe(
        "fen --encoding utf-8",
        [&b"{\xff} "[..], b"1. e4 e5 *"].concat(),
    )
    .exits(2)
    .says("not valid UTF-8 at byte 1");
    assert_eq!(run.lines(), [AFTER_E4_E5]);
}

#[test]
fn an_output_file_is_compressed_by_its_name_and_written_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    for (name, magic) in [("out.zst", 0x28), ("out.gz", 0x1f), ("out", b'[')] {
        sandbox.run(&format!("fmt a.pgn -o {name}")).exits(0);
        assert_eq!(fs::read(sandbox.path(name)).unwrap()[0], magic);
        assert_eq!(sandbox.run(&format!("filter {name}")).text(), good());
    }
    sandbox
        .run("fen a.pgn missing.pgn -o out")
        .exits(2)
        .says("out is not written");
    sandbox
        .run("validate a.pgn -o a.pgn")
        .exits(2)
        .says("would be overwritten");
    assert_eq!(
        [sandbox.read("out"), sandbox.read("a.pgn")],
        [good(), good()]
    );
    assert_eq!(sandbox.list("."), ["a.pgn", "out", "out.gz", "out.zst"]);
}

#[test]
fn a_hidden_file_of_games_is_named() {
    let sandbox = Sandbox::new();
    for name in ["d/a.pgn", "d/.b.pgn", "d/._a.pgn", "d/.git/c.pgn"] {
        sandbox.write(name, good());
    }
    let run = sandbox.run("filter --count d").exits(0).says(".b.pgn");
    assert_eq!((run.text(), run.stderr.lines().count()), ("1\n", 1));
}
