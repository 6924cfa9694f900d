//! `chesskit index`, and what other commands say of an index. The unit tests compare the answers.

use std::{fs, io::Write};

use super::{Sandbox, bad, game, good};

const SEARCH: &str = "filter --count --query P[d4] games.pgn";

fn games() -> String {
    good().repeat(40) + &game("Gamma", "1. d4 d5") + &good()
}

fn indexed() -> Sandbox {
    let sandbox = Sandbox::new();
    let run = sandbox.write("games.pgn", games()).run("index games.pgn");
    run.exits(0).says("games.pgn: 42 games indexed");
    sandbox
}

#[test]
fn an_index_is_checked_and_left_alone_while_it_is_up_to_date() {
    let sandbox = indexed();
    let search = sandbox.run(SEARCH).exits(0);
    assert_eq!((search.text(), &*search.stderr), ("1\n", ""));
    sandbox.run("index --check games.pgn").exits(0);
    sandbox.run("index games.pgn").exits(0).says("up to date");
    sandbox.write("new.pgn", good());
    let run = sandbox.run("index --check .").exits(1);
    run.says("new.pgn: its index does not exist");
    assert_eq!(sandbox.list("."), ["games.pgn", "games.pgn.ckx", "new.pgn"]);
}

#[test]
fn an_index_that_cannot_be_used_is_named_once_with_the_reason() {
    let sandbox = indexed();
    let sound = fs::read(sandbox.path("games.pgn.ckx")).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    for (index, reason) in [
        (changed(12), "is of another version of chesskit"),
        (changed(100), "is damaged"),
        (sound[..sound.len() / 2].to_vec(), "is damaged"),
    ] {
        let run = sandbox.write("games.pgn.ckx", index).run(SEARCH).exits(0);
        let note = format!(
            "note: games.pgn: its index {reason}, and is not used; `chesskit index games.pgn` makes a new one\n"
        );
        assert_eq!((run.text(), &run.stderr), ("1\n", &note));
        assert_eq!(sandbox.run(&format!("{SEARCH} --no-index")).stderr, "");
        sandbox.run("index --check games.pgn").exits(1).says(reason);
        sandbox.run("index games.pgn").exits(0);
        assert!(fs::read(sandbox.path("games.pgn.ckx")).unwrap() == sound);
    }
}

#[test]
fn a_command_that_rewrites_an_indexed_file_says_how_to_renew_the_index() {
    for command in [
        "edit --set Site=Riga --write games.pgn",
        "sort --by White:desc --write games.pgn",
        "fmt --layout lines games.pgn -o games.pgn",
    ] {
        let run = indexed().run(command).exits(0);
        run.says(
            "its index is out of date, and is not used; `chesskit index games.pgn` makes a new one",
        );
    }
    let unchanged = indexed().run("fmt --write games.pgn").exits(0);
    assert!(!unchanged.stderr.contains("index"));
}

#[test]
fn a_broken_game_is_reported_in_its_place_whatever_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games() + &bad() + &good());
    sandbox.run("index games.pgn").exits(0);
    // Each game has ten lines, and its moves are on the ninth.
    let run = sandbox.run(SEARCH).exits(1);
    run.says("games.pgn:429:13: error[illegal-move]");
}

#[test]
fn a_range_of_records_is_counted_although_the_run_ends_after_it() {
    let sandbox = indexed();
    let count = sandbox.run("filter --count --records 3..7 games.pgn");
    assert_eq!(count.exits(0).text(), "5\n");
    let moves = sandbox.run("explore --records 1..9 --format csv games.pgn");
    assert_eq!(moves.exits(0).lines()[1], "e4,e2e4,9,0,0,0,,2020");
}

#[test]
fn odd_text_and_notes_come_out_as_without_the_index() {
    let names = ["Carlsen", "Carlsen, Magnus"].map(|name| game(name, "1. e4"));
    let names = names.concat() + &game("Carlsen, Henrik", "1. d4") + &good();
    let late_tag = good().repeat(200) + "[Whit \"x\"]\n\n1. e4 *\n\n" + &good();
    let open_comment = "[Result \"0-0\"]\n1. e4 0-0\n{oops\n\n[White \"A\"]\n[Black \"B\"]\n\n\
        1. d4 *\n\n1. d4 {a} d5 *\n\n1. c4 *\n";
    for (text, search) in [
        (
            names.as_bytes(),
            "stats --player Magnus␣Carlsen --query P[e4]",
        ),
        (late_tag.as_bytes(), "filter --records 1..2 --where Whit=x"),
        (open_comment.as_bytes(), "filter --count --query P[e4]"),
        (b"\xa01. d4 *\n{r}\n1. c4 *\n", "filter --query P[c4]"),
        (
            b"1. a3 *\n\n\xe2\x80\xa81. e4 {oops\n*\n\xa0",
            "filter --count --query P[e4]",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.pgn", text).run("index a.pgn").exits(0);
        let [with, without] = ["a.pgn", "a.pgn --no-index"].map(|input| {
            let run = sandbox.run(&format!("{search} {input}"));
            (run.status, run.stdout, run.stderr)
        });
        assert_eq!(with, without, "{search}");
    }
}

#[test]
fn what_cannot_be_indexed_is_refused_with_the_reason_unless_it_is_in_a_folder() {
    let sandbox = Sandbox::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(games().as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{}", good());
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    for (name, bytes, reason) in [
        (
            "a.pgn.gz",
            gzip.finish().unwrap(),
            "a gzip file can only be read from its start",
        ),
        ("b.pgn", utf16, "it is UTF-16"),
        (
            "c.fen",
            b"4k3/8/8/8/8/8/8/4K3 w - - 0 1\n".to_vec(),
            "position lines",
        ),
    ] {
        let run = sandbox.write(name, bytes).run(&format!("index {name}"));
        run.exits(2).says(name).says(reason);
    }
    sandbox.pipe("index -", good()).exits(2).says("only a file");
    sandbox.write("d.pgn", good()).run("index .").exits(0);
    assert_eq!(
        sandbox.list("."),
        ["a.pgn.gz", "b.pgn", "c.fen", "d.pgn", "d.pgn.ckx"]
    );
}

#[test]
fn an_index_among_the_inputs_is_no_fault_beside_its_file() {
    let sandbox = indexed();
    let run = sandbox.run("filter --count games.pgn games.pgn.ckx");
    assert_eq!(run.exits(0).text(), "42\n");
    let run = sandbox.run("validate games.pgn.ckx");
    run.exits(2).says("this is an index");
}

#[cfg(unix)]
#[test]
fn an_index_is_as_private_as_its_games_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox
        .write("games.pgn", games())
        .write("letter.txt", "Dear");
    fs::set_permissions(sandbox.path("games.pgn"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("letter.txt", sandbox.path("games.pgn.ckx")).unwrap();
    sandbox.run("index games.pgn").exits(0);
    let index = fs::symlink_metadata(sandbox.path("games.pgn.ckx")).unwrap();
    assert_eq!(index.permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.read("letter.txt"), "Dear");

    // A file that becomes private takes its index along.
    let open = fs::Permissions::from_mode(0o644);
    fs::set_permissions(sandbox.path("games.pgn.ckx"), open).unwrap();
    sandbox.run("index games.pgn").exits(0);
    let index = fs::metadata(sandbox.path("games.pgn.ckx")).unwrap();
    assert_eq!(index.permissions().mode() & 0o777, 0o600);
}

/// The sample is the index of `games()`, made when that file had the time that is set here.
#[test]
fn an_index_of_version_1_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games());
    sandbox.write("games.pgn.ckx", include_bytes!("stored/v1/games.pgn.ckx"));
    let file = fs::File::options()
        .write(true)
        .open(sandbox.path("games.pgn"));
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    file.unwrap().set_modified(time).unwrap();
    sandbox.run("index --check games.pgn").exits(0);
    for (search, wanted) in [
        (SEARCH, "1"),
        ("filter --count --where White=Alpha games.pgn", "41"),
        ("filter --count --query P=8 games.pgn", "42"),
        (
            "explore --moves e4 --format csv games.pgn",
            "e5,e7e5,41,0,0,0,,2020",
        ),
    ] {
        let run = sandbox.run(search).exits(0);
        assert_eq!((run.lines().last(), &*run.stderr), (Some(&wanted), ""));
    }
}
