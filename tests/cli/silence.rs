//! Nothing is skipped, guessed or ignored without a word.

use std::io::Write;

use super::{AFTER_E4_E5, Sandbox, bad, game, good, pipe};

fn zipped(names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in names {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(good().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The zip crate writes neither two equal names nor one that is not UTF-8.
fn renamed(mut archive: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in 0..archive.len() {
        if archive[at..].starts_with(old) {
            archive[at..at + new.len()].copy_from_slice(new);
        }
    }
    archive
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_zip_member_is_read_or_named() {
    let twins = renamed(zipped(&["a.pgn", "b.pgn"]), b"b.pgn", b"a.pgn");
    assert_eq!(pipe("fen", twins).exits(0).lines().len(), 2);
    pipe("fen", zipped(&["a.pgn", ".b.pgn"]))
        .exits(0)
        .says("hidden, and not read: .b.pgn");
    pipe("fen", [zipped(&["a.pgn"]), good().into()].concat())
        .exits(2)
        .says("bytes follow the end");
    // 0x82 is é in code page 437.
    let old = renamed(zipped(&["Reti.pgn"]), b"Reti", b"R\x82ti");
    assert_eq!(
        pipe("export --fields file", old).rows()[0]["file"],
        "<stdin>/Réti.pgn"
    );
}

#[test]
fn gzip_may_be_padded_but_not_followed_by_text() {
    let padded = [gzipped(&good()), vec![0; 512], gzipped(&good()), vec![0; 3]].concat();
    assert_eq!(pipe("fen", padded).exits(0).says("padded").lines().len(), 2);
    pipe("fen", [gzipped(&good()), good().into()].concat())
        .exits(2)
        .says("other data follows");
}

#[test]
fn bzip2_may_be_padded_too() {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(good().as_bytes()).unwrap();
    let padded = [encoder.finish().unwrap(), vec![0; 512]].concat().repeat(2);
    assert_eq!(pipe("fen", padded).exits(0).says("padded").lines().len(), 2);
}

#[test]
fn fmt_says_that_it_checks_no_further_rules() {
    pipe("fmt --deny tournament", good())
        .exits(0)
        .says("`chesskit validate` does");
}

#[test]
fn a_corrupt_stream_gives_the_same_on_any_number_of_threads() {
    let text = super::annotated_games(3, 100).repeat(8);
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    for mut data in [gzipped(&text), encoder.finish().unwrap()] {
        let middle = data.len() * 2 / 3;
        data[middle..middle + 300].fill(0xff);
        let sandbox = Sandbox::new();
        sandbox.write("a", data);
        let [one, two] =
            ["filter -j1 a", "filter -j2 a"].map(|arguments| sandbox.run(arguments).exits(2));
        assert!(one.stdout == two.stdout && one.stderr == two.stderr);
    }
}

#[test]
fn the_whole_games_of_a_cut_download_can_be_kept() {
    let data = gzipped(&super::annotated_games(4, 50));
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn.gz", &data[..data.len() / 2]);
    sandbox
        .run("filter a.pgn.gz -o out.pgn")
        .exits(2)
        .says("--keep-partial");
    sandbox
        .run("filter a.pgn.gz -o out.pgn --keep-partial")
        .exits(0)
        .says("cut off");
    assert_eq!(
        sandbox.run("validate --format json out.pgn").summary()["invalid"],
        0
    );

    for cut in ["[Result \"1-0\"]\n\n1. e4 e5 2. N", "[White \"Alpha\"]\n"] {
        let run = pipe("filter --keep-partial", good() + cut);
        assert_eq!(run.exits(0).says("cut off").text(), good());
    }
}

#[test]
fn moves_that_may_be_lost_are_spoken_of() {
    for text in [
        "1. Nf3 Nf6 2. g3 g6\n5. d3 d6 *\n",
        "1. e4 e5; 2. Nf3 Nc6; 3. Bb5\n*\n",
        "",
    ] {
        for command in ["fen", "export", "stats"] {
            pipe(command, text).exits(0).says("warning[");
        }
    }
}

#[test]
fn filter_writes_the_records_that_it_says() {
    let broken = good() + "{Event \"x\"]\n[White \"B\"]\n\n1. d4 *\n\n" + &good();
    pipe("validate", pipe("filter --valid", &broken).stdout).exits(0);
    assert!(pipe("filter --invalid", &broken).text().contains("{Event"));

    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", "[White \"T\"]\n")
        .write("b.pgn", "1. e4 e5\n");
    let joined = sandbox.run("filter a.pgn b.pgn").stdout;
    assert_eq!(
        pipe("export --fields White,plies --format csv", joined).lines(),
        ["White,plies", "T,0", ",2"]
    );
}

#[test]
fn keeping_gives_a_line_for_each_line() {
    let text = format!("{AFTER_E4_E5}\n\n#N/A\nzzz\n{AFTER_E4_E5}\n");
    assert_eq!(pipe("fen --on-invalid keep", &text).text(), text);
    assert_eq!(pipe("export --on-invalid keep", &text).lines().len(), 5);
}

#[test]
fn an_extension_chooses_the_format() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    for (arguments, start) in [
        ("export --fields White,plies -o a.csv", "White,plies\n"),
        ("export --fields White,plies -o a.TSV", "White\tplies\n"),
        ("export --format jsonl --fields White -o b.csv", "{"),
        ("stats -o a.json", "{"),
        ("validate -o a.sarif", "{\"$schema"),
        ("validate -o a.xml", "<?xml"),
        ("show -o a.svg", "<svg"),
    ] {
        sandbox.run(&format!("{arguments} a.pgn")).exits(0);
        assert!(
            sandbox
                .read(arguments.rsplit(' ').next().unwrap())
                .starts_with(start),
            "{arguments}"
        );
    }
    sandbox.run("export a.pgn -o a.xlsx").exits(2).says(".xlsx");
}

#[test]
fn an_option_that_does_not_apply_is_named() {
    for (arguments, words) in [
        ("fmt --notation uci", "--notation has no effect"),
        ("fmt --strip tags", "--strip has no effect"),
        ("fen --at 3", "--at has no effect"),
        ("export --per ply", "--per has no effect"),
        ("export --raw-cells", "--raw-cells has no effect"),
    ] {
        pipe(arguments, AFTER_E4_E5).exits(0).says(words);
    }
    pipe("fen --at 3", good())
        .exits(0)
        .says("1 record ended before");
}

#[test]
fn a_guessed_encoding_is_announced_and_can_be_left_behind() {
    let latin: Vec<u8> = game("Réti", "1. Nf3")
        .chars()
        .map(|character| character as u8)
        .collect();
    pipe("export", &latin).exits(0).says("--encoding");
    pipe("filter --where White=Réti", &latin)
        .exits(0)
        .says("--encoding");
    let mixed = [latin, game("Réti", "1. Nf3").into()].concat();
    for command in ["fmt", "filter"] {
        assert_eq!(
            pipe(&format!("{command} --to-encoding utf-8"), &mixed).text(),
            game("Réti", "1. Nf3").repeat(2)
        );
    }
}

#[test]
fn fmt_strips_a_fault_and_lets_known_ones_pass() {
    let stripped = pipe(
        "fmt --strip variations",
        game("Alpha", "1. e4 e5 (1... Ke6)"),
    );
    assert_eq!(stripped.exits(0).text(), good());

    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good() + &bad());
    assert!(
        !sandbox
            .run("fmt --check -q a.pgn")
            .exits(1)
            .stderr
            .contains("illegal")
    );
    sandbox
        .run("fmt --check --warn illegal-move a.pgn")
        .exits(0)
        .says("warning[illegal-move]");
    sandbox
        .run("validate a.pgn --baseline known.json --update-baseline")
        .exits(0);
    assert_eq!(
        sandbox
            .run("fmt --check --baseline known.json a.pgn")
            .exits(0)
            .stderr,
        ""
    );
    sandbox.write("chesskit.toml", "[rules]\nillegal-move = \"allow\"\n");
    assert_eq!(sandbox.run("fmt a.pgn").exits(0).text(), good() + &bad());
}

#[test]
fn a_patch_of_one_long_line_has_both_texts_whole() {
    let [old, new] = ["Bb5", "Bb5+"]
        .map(|last| format!("1. e4 d5 2. {last} {{{}}} *\r", "x".repeat(999)).repeat(1500));
    let end = "\n\\ No newline at end of file\n";
    let expected = format!("--- <stdin>\n+++ <stdin>\n@@ -1,1 +1,1 @@\n-{old}{end}+{new}{end}");
    assert!(pipe("validate --diff -q", &old).text() == expected);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_in_a_folder_is_not_waited_for() {
    let sandbox = Sandbox::new();
    sandbox.write("games/a.pgn", good());
    assert!(
        std::process::Command::new("mkfifo")
            .arg(sandbox.path("games/b.pgn"))
            .status()
            .unwrap()
            .success()
    );
    sandbox
        .run("fen games")
        .exits(0)
        .says("b.pgn: not a regular file");
}

#[cfg(unix)]
#[test]
fn a_temporary_folder_that_cannot_be_used_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", zipped(&["a.pgn"]));
    let input = std::fs::File::open(sandbox.path("a.zip")).unwrap();
    let run = sandbox
        .command("fen")
        .env("TMPDIR", "no-such-folder")
        .stdin(input)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("no-such-folder"));
}

#[test]
fn a_mate_marked_as_a_check_is_found_even_if_a_move_follows() {
    let rules = |moves| -> Vec<serde_json::Value> {
        let rows = pipe("validate --format json", game("Alpha", moves)).rows();
        rows.iter()
            .filter_map(|row| row.get("rule").cloned())
            .collect()
    };
    let alone = rules("1. f3 e5 2. g4 Qh4+");
    let followed = rules("1. f3 e5 2. g4 Qh4+ {!} 3. a3");
    assert_eq!((followed.len(), &followed[0]), (2, &alone[0]));
    assert!(rules("1. f3 e5 2. a4 Qh4+ 3. g3").is_empty());
}

#[test]
fn a_command_that_uses_the_result_says_when_there_are_two() {
    let torn = "[Result \"1-0\"]\n\n1. e4 0-1\n";
    for command in [
        "merge",
        "explore",
        "book -o b.bin",
        "export --fields winner",
    ] {
        pipe(command, torn).exits(0).says("result-mismatch");
    }
    assert_eq!(pipe("fen", torn).exits(0).stderr, "");

    let only_marker = "[Result \"*\"]\n\n1. e4 0-1\n";
    assert_eq!(
        pipe("export --fields winner", only_marker).summary()["winner"],
        "black"
    );
    assert_eq!(
        pipe("explore --format json", only_marker).summary()["black"],
        1
    );
}

#[test]
fn positions_do_not_replace_operations_or_remarks() {
    let board = "4k3/8/8/8/8/8/8/R3K3 w - -";
    let sandbox = Sandbox::new();
    for (command, name, text) in [
        ("fen", "a.epd", format!("{board} bm Ra8+;\n")),
        ("fen", "a.epd", format!("# Rook endings\n{board} 0 1\n")),
        ("epd", "a.epd", format!("# Rook endings\n{board}\n")),
        (
            "fen --column FEN",
            "a.csv",
            format!("id,FEN\n1,{board} bm Ra8+;\n"),
        ),
    ] {
        sandbox.write(name, &text);
        let run = sandbox.run(&format!("{command} {name} -o {name}"));
        run.exits(2).says("operations or remarks would be lost");
        assert_eq!(sandbox.read(name), text);
    }
    sandbox.write("a.epd", format!("{board} hmvc 3; fmvn 9;\n\n"));
    sandbox.run("fen a.epd -o a.epd").exits(0);
    assert_eq!(sandbox.read("a.epd"), format!("{board} 3 9\n"));
}

#[test]
fn a_count_of_checks_is_not_dropped_in_silence() {
    pipe("fen", "4k3/8/8/8/8/8/8/R3K3 w - - 0 9 +1+2\n")
        .exits(0)
        .says("Three-check");
}

#[test]
fn time_spent_is_not_guessed_under_an_unreadable_time_control() {
    let game = "[TimeControl \"ninety minutes\"]\n\n\
                1. e4 {[%clk 1:30:00]} e5 {[%clk 1:30:00]} 2. d4 {[%clk 1:29:00]} *";
    let run = pipe("export --per ply --fields time_spent", game).says("`time_spent` has 1 value");
    assert!(run.summary()["time_spent"].is_null());
}

#[test]
fn what_a_command_cannot_do_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", good())
        .run("book a.pgn -o a.bin")
        .exits(0);
    for (arguments, words) in [
        ("explore a.bin --shard 1/2", "no selection, limit or shard"),
        ("show a.pgn --shard 2/2", "cannot be divided into shards"),
        ("fmt a.pgn -o a.parquet", "not Parquet"),
        ("filter a.pgn -o a.parquet", "not Parquet"),
        ("fen a.pgn -o a.parquet", "not Parquet"),
        ("sort --by White --from lines a.pgn", "read line by line"),
        (
            "filter --unique twins a.pgn",
            "did you mean `--unique=twins`?",
        ),
        ("filter --query Black=B a.pgn", "`Black` is none"),
        ("filter --query White+1>0 a.pgn", "`White` is none"),
        ("filter --query White>3 a.pgn", "`White` is text"),
        ("explain querys", "did you mean `queries`?"),
    ] {
        sandbox.run(arguments).exits(2).says(words);
    }
    assert!(
        sandbox
            .run("explain edit-refused")
            .exits(0)
            .text()
            .contains("copied")
    );
}

#[test]
fn a_name_that_two_columns_have_is_pointed_out() {
    let table = "moves,score,score\n1. e4,1,2\n";
    pipe("export --column moves --fields score", table).says("several columns are named `score`");
}
