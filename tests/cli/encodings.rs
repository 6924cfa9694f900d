//! Text that is not UTF-8: how it is read, and what the outputs make of it.

use encoding_rs::{Encoding, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::*;

const HUEBNER: &str = "Hübner, Robert";
const TAL: &str = "Таль, Михаил";
const DVORAK: &str = "Dvořák, Jiří";

fn saved(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn utf8(white: &str) -> Vec<u8> {
    game(white, "1. e4 e5").into_bytes()
}

fn western() -> Vec<u8> {
    saved(&game(HUEBNER, "1. e4 e5"), WINDOWS_1252)
}

fn russian() -> Vec<u8> {
    saved(&game(TAL, "1. e4 e5"), WINDOWS_1251)
}

fn mixed() -> Vec<u8> {
    let czech = saved(&game(DVORAK, "1. e4 e5"), WINDOWS_1250);
    [western(), utf8("Réti"), russian(), czech].concat()
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn whites(run: Run) -> Vec<String> {
    let name = |row: &Value| row["White"].as_str().unwrap().to_owned();
    run.exits(0).rows().iter().map(name).collect()
}

#[test]
fn each_record_is_read_by_itself_on_any_number_of_threads() {
    for threads in [1, 3] {
        let run = pipe(
            &format!("export --fields White -j{threads}"),
            mixed().repeat(700),
        );
        assert_eq!(
            whites(run.says("--encoding")),
            [HUEBNER, "Réti", TAL, DVORAK].repeat(700)
        );
    }
}

#[test]
fn the_library_reads_the_same_names() {
    let text = mixed();
    let games = chesskit::Games::new(&text[..]);
    let names = games.map(|game| game.unwrap().tag("White").unwrap().to_owned());
    assert_eq!(names.collect::<Vec<_>>(), [HUEBNER, "Réti", TAL, DVORAK]);
}

#[test]
fn a_condition_matches_what_an_export_writes() {
    let mut text = utf8("Hübner");
    text.splice(text.len() - 3..text.len() - 3, *b"{caf\xe9} ");
    let written = whites(pipe("export --fields White", &text)).remove(0);
    let count = |name: &str| pipe(&format!("filter --count --where White={name}"), &text).stdout;
    assert_eq!(count(&written), b"1\n");
    assert_eq!(count("Hübner") == b"1\n", written == "Hübner");
}

#[test]
fn the_symbols_of_a_word_processor_are_read_in_windows_1252() {
    for moves in [
        "1. e4 e5 ½-½",
        "1. e4 ± e5 *",
        "1. e4± e5 *",
        "1. e4 d5 2. e×d5 *",
        "1.\u{a0}e4\u{a0}e5 *",
        "1. e4 1… e5 *",
        "1. e4 e5 1–0",
        "1. d4 d5 2. Nc3 e6 3. Bf4 a6 4. Qd2 b6 5. O–O–O *",
        "[White “A”]\n\n1. e4 *",
        "[Result \"½-½\"]\n\n1. e4 e5 ½-½",
    ] {
        let run = pipe("fmt", saved(moves, WINDOWS_1252));
        assert_eq!(run.text(), pipe("fmt", moves).text(), "{moves}");
    }
}

#[test]
fn russian_piece_letters_need_no_flag() {
    let text = saved(&game(TAL, "1. Кf3 Кf6 2. e3 e6 3. Сe2"), WINDOWS_1251);
    let run = pipe("fmt --to-encoding utf-8", text).exits(0);
    assert_eq!(run.text(), game(TAL, "1. Nf3 Nf6 2. e3 e6 3. Be2"));
}

#[test]
fn ranges_and_edits_count_the_stored_bytes() {
    let record = |moves| saved(&game(TAL, moves), WINDOWS_1251);
    let mut text = record("1. e4 {ход} d5 2. Bb5").repeat(300);
    let mut found = Vec::new();
    let validator = chesskit::Validator::new();
    validator.validate(&text[..], |it| found.push(it)).unwrap();
    let fixed = pipe("validate --fix", &text).exits(0).stdout;
    for diagnostic in found.iter().rev() {
        let range = diagnostic.byte_range();
        assert_eq!(&text[range.start as usize..range.end as usize], b"Bb5");
        assert_eq!(diagnostic.column, 19);
        for edit in diagnostic.edits().iter().rev() {
            let range = edit.range.start as usize..edit.range.end as usize;
            text.splice(range, edit.replacement.clone());
        }
    }
    assert_eq!(text, record("1. e4 {ход} d5 2. Bb5+").repeat(300));
    assert_eq!(fixed, text);
}

#[test]
fn a_file_that_is_copied_or_edited_keeps_its_bytes() {
    let sandbox = Sandbox::new();
    let text = ["\u{feff}".as_bytes(), &mixed()].concat();
    sandbox.write("a.pgn", &text);
    for command in [
        "filter",
        "sort --by Date",
        "edit --set Round=1",
        "filter --unique --keep best",
    ] {
        assert_eq!(
            sandbox.run(&format!("{command} a.pgn")).exits(0).stdout,
            text
        );
    }
    assert_eq!(sandbox.run("fmt a.pgn").exits(0).stdout, mixed());
    sandbox.write("b.pgn", [russian(), utf8("A")].concat());
    sandbox.run("edit --set Site=Рига --write b.pgn").exits(0);
    let edited = (game(TAL, "1. e4 e5") + &game("A", "1. e4 e5")).replace('?', "Рига");
    assert_eq!(bytes(&sandbox, "b.pgn"), saved(&edited, WINDOWS_1251));
}

#[test]
fn a_join_is_utf8_or_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("u.pgn", utf8("Réti"))
        .write("w.pgn", western())
        .write("r.pgn", russian());
    for command in ["filter", "fmt", "edit --set Round=1"] {
        let run = sandbox.run(&format!("{command} u.pgn r.pgn")).exits(0);
        assert_eq!(
            run.says("windows-1251").stdout,
            [utf8("Réti"), utf8(TAL)].concat()
        );
        for (name, white, text) in [("u.pgn", "Réti", utf8("Réti")), ("r.pgn", TAL, russian())] {
            let run = sandbox.run(&format!("{command} w.pgn {name}")).exits(0);
            assert_eq!(run.stdout, [HUEBNER, white].map(utf8).concat());
            let run = sandbox.pipe(&format!("{command} w.pgn - -o out.pgn"), text);
            run.exits(2).says("--to-encoding");
            assert!(!sandbox.path("out.pgn").exists());
        }
    }
    for command in [
        "filter --to-encoding utf-8",
        "sort --by Date",
        "filter --unique --keep best",
    ] {
        let run = sandbox
            .run(&format!("{command} w.pgn u.pgn r.pgn"))
            .exits(0);
        assert_eq!(run.stdout, [HUEBNER, "Réti", TAL].map(utf8).concat());
    }
}

#[test]
fn a_new_value_brings_no_second_encoding() {
    let text = [utf8("A"), western()].concat();
    let run = pipe("edit --set Site=Zürich", &text).exits(0);
    let wanted = game("A", "1. e4 e5") + &game(HUEBNER, "1. e4 e5");
    assert_eq!(run.text(), wanted.replace('?', "Zürich"));
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", &text);
    for site in ["Zürich", "Рига"] {
        let run = sandbox.run(&format!("edit --set Site={site} --write a.pgn"));
        run.exits(2).says("--to-encoding");
        assert_eq!(bytes(&sandbox, "a.pgn"), text);
    }
}

#[test]
fn appending_brings_no_second_encoding() {
    let sandbox = Sandbox::new();
    let append = |text| sandbox.pipe("filter --split-by Event --out-dir d --append", text);
    sandbox.write("d/Test.pgn", western());
    append(utf8("Réti")).exits(2).says("--to-encoding");
    append(western()).exits(0);
    assert_eq!(bytes(&sandbox, "d/Test.pgn"), western().repeat(2));
    sandbox.write("d/Test.pgn", utf8("Réti"));
    append(russian()).exits(0);
    assert_eq!(
        bytes(&sandbox, "d/Test.pgn"),
        ["Réti", TAL].map(utf8).concat()
    );
}

#[test]
fn a_guess_is_never_written_over_its_file() {
    let sandbox = Sandbox::new();
    for command in [
        "fmt --write a.pgn",
        "edit --set Round=1 --write a.pgn",
        "filter a.pgn -o a.pgn",
        "sort --by Date a.pgn -o a.pgn",
    ] {
        sandbox.write("a.pgn", russian());
        let command = format!("{command} --to-encoding utf-8");
        sandbox.run(&command).exits(2).says("--encoding");
        assert_eq!(bytes(&sandbox, "a.pgn"), russian());
        sandbox
            .run(&format!("{command} --encoding windows-1251"))
            .exits(0);
        assert_eq!(bytes(&sandbox, "a.pgn"), utf8(TAL));
    }
    let line = saved(
        &format!("4k3/8/8/8/8/8/8/4K3 w - - id \"{TAL}\";\n"),
        WINDOWS_1251,
    );
    sandbox.write("a.epd", &line);
    sandbox
        .run("epd a.epd -o a.epd")
        .exits(2)
        .says("--encoding");
    assert_eq!(bytes(&sandbox, "a.epd"), line);
}

#[test]
fn utf16_without_a_mark_has_to_be_named() {
    let text = game(TAL, "1. e4");
    for (label, unit) in [
        ("utf-16le", u16::to_le_bytes as fn(_) -> _),
        ("utf-16be", u16::to_be_bytes),
    ] {
        let text: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
        pipe("export", &text).exits(1).says("--encoding");
        pipe("export --column pgn", &text)
            .exits(2)
            .says("--encoding");
        let run = pipe(&format!("export --fields White --encoding {label}"), &text);
        assert_eq!(whites(run), [TAL]);
    }
}

#[test]
fn the_rows_of_a_table_are_read_and_copied_like_games() {
    let sandbox = Sandbox::new();
    let table = format!("Белые,White,moves\nда,\"{TAL}\",1. e4\n");
    sandbox
        .write("r.csv", saved(&table, WINDOWS_1251))
        .write("u.csv", &table);
    let run = |command: &str| sandbox.run(&format!("{command} --column moves"));
    assert_eq!(whites(run("export r.csv --fields White")), [TAL]);
    assert_eq!(run("filter r.csv").stdout, bytes(&sandbox, "r.csv"));
    assert_eq!(run("filter r.csv --to-encoding utf-8").text(), table);
    assert_eq!(run("filter u.csv r.csv").text().matches(TAL).count(), 2);
    assert_eq!(run("filter r.csv u.csv").text().matches(TAL).count(), 2);
}

#[test]
fn side_files_are_decoded_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "names.csv",
        saved(&format!("Tal,\"{TAL}\"\n"), WINDOWS_1251),
    );
    let run = sandbox
        .pipe("edit --map White=names.csv", utf8("Tal"))
        .exits(0);
    assert_eq!(run.stdout, utf8(TAL));
    sandbox.write(
        "o.tsv",
        saved("C20\tОткрытое начало\t1. e4 e5\n", WINDOWS_1251),
    );
    let run = sandbox.pipe("export --fields opening_name --openings o.tsv", utf8("A"));
    assert_eq!(run.rows()[0]["opening_name"], "Открытое начало");
}

#[test]
fn a_stored_baseline_matches_the_bytes_of_a_record() {
    let finding =
        r#"{"file":"a.pgn","rule":"illegal-move","hash":"31e5c0524dc54e07","count":1,"about":""}"#;
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", b"[White \"R\xe9ti\"]\n\n1. e4 {caf\xe9} Ke7 *\n");
    sandbox.write(
        "known.json",
        format!("{{\n  \"version\": 1,\n  \"findings\": [\n    {finding}\n  ]\n}}\n"),
    );
    sandbox.run("validate a.pgn").exits(1);
    sandbox.run("validate --baseline known.json a.pgn").exits(0);
}
