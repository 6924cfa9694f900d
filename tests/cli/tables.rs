//! Tables as inputs: CSV, JSON Lines and Parquet, and a record on each line.

mod meaning;
mod parquet;

use serde_json::{Value, json};

use super::{Run, Sandbox, pipe};

/// After 1. e4, with an en-passant square that no pawn can use, and without it.
const PUSHED: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1";
const NORMAL: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";

/// The line, the column and the rule of each finding.
fn findings(run: &Run) -> Vec<Value> {
    let rows = run.rows();
    let findings = rows.iter().filter(|row| row.get("rule").is_some());
    findings
        .map(|row| json!([row["line"], row["column"], row["rule"]]))
        .collect()
}

#[test]
fn fen_changes_its_column_and_no_other_byte() {
    for table in [
        "id,FEN,note\n007,@,\"a, b; \"\"c\"\"\"\n2,,=x\n3,\"@\",\"two\nlines\"",
        "\u{feff}id;FEN;note\r\n1,5;@;é\r\n;;\r\n\r\n",
        "FEN\tnote\n@\t\"Deep\" Blue\n\t5\"\n",
        "id, Fen \r1, @ \r",
        "sep=;\nid;FEN;\n1;@;\nid;FEN;\n2;@;\n",
        "My positions,\n,\nid,FEN\n1,@\n",
        "FEN\n@\n\n\"@\"\n",
        "id,FEN\n",
        "{\"id\": 1.50, \"FEN\" : \"@\", \"a\":{\"FEN\":0}}\r\n\n{\"FEN\":null}\n{\"id\":3}",
    ] {
        let run = pipe("fen --column FEN", table.replace('@', PUSHED)).exits(0);
        assert_eq!(run.text(), table.replace('@', NORMAL));
    }
}

#[test]
fn a_table_keeps_its_encoding() {
    let utf16 = |fen: &str| -> Vec<u8> {
        let text = format!("\u{feff}FEN\tWhite\r\n{fen}\tRéti\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let run = pipe("fen --column FEN", utf16(PUSHED)).exits(0);
    assert_eq!(run.stdout, utf16(NORMAL));
    let latin = |fen: &str| [b"FEN,Sp\xe9\n", fen.as_bytes(), b",R\xe9ti\n"].concat();
    let run = pipe("fen --column FEN", latin(PUSHED)).exits(0);
    assert_eq!(run.stdout, latin(NORMAL));
    let run = pipe("export --column FEN --fields Spé", latin(PUSHED)).says("windows-1252");
    assert_eq!(run.rows(), [json!({"Spé": "Réti"})]);
}

#[test]
fn a_row_that_cannot_be_converted_follows_the_policy() {
    let table = |fen: &str| format!("id,FEN\n1,#N/A\n2,{fen}\n3,a,b\n");
    let run = pipe("fen --column FEN", table(PUSHED)).exits(1);
    assert_eq!(run.text(), format!("id,FEN\n2,{NORMAL}\n"));
    run.says(":2:3: error")
        .says("3 cells, but the header has 2");
    let run = pipe("fen --column FEN --on-invalid keep", table(PUSHED)).exits(1);
    assert_eq!(run.text(), table(NORMAL));
}

#[test]
fn a_game_gives_a_row_for_each_chosen_position() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let run = pipe("fen --column moves --at all", "moves,id\ne4,7").exits(0);
    assert_eq!(run.text(), format!("moves,id\n{start},7\n{NORMAL},7"));
    let rows = "{\"m\":[\"e4\"]}\n{\"m\":\"e4\",\"f\":null}\n";
    let run = pipe("fen --column f --moves-column m", rows).exits(0);
    let expected = [
        json!({"m": ["e4"], "f": NORMAL}),
        json!({"m": "e4", "f": NORMAL}),
    ];
    assert_eq!(run.rows(), expected);
}

#[test]
fn puzzles_are_played_from_their_position() {
    let puzzles = format!("Id,FEN,Moves,Rating\na,{PUSHED},e7e5 g1f3,900\nb,{PUSHED},c7c5,2100\n");
    let columns = "--column FEN --moves-column Moves";
    let run = pipe(&format!("validate --format json {columns}"), &puzzles).exits(0);
    assert_eq!(findings(&run), Vec::<Value>::new());
    let export = format!("export {columns} --format csv --fields Id,line,san --where Rating<1000");
    assert_eq!(
        pipe(&export, &puzzles).exits(0).text(),
        "Id,line,san\na,2,e5 Nf3\n"
    );
    let run = pipe(&format!("epd {columns} --at 0 --no-counters"), &puzzles).exits(0);
    assert_eq!(run.lines(), [NORMAL.trim_end_matches(" 0 1"); 2]);
}

#[test]
fn columns_stand_in_for_tags_but_are_not_judged_as_tags() {
    let table = "white,Date,Result,Variant,moves\nTal,3 May,1-0,,e4 e5\nB,,1-0,,e4 0-1\n\
                 C,,,Crazyhouse,e4 d5 exd5 Qxd5 P@e4\n";
    let run = pipe("validate --format json --column moves", table).exits(1);
    assert_eq!(findings(&run), [json!([3, 12, "result-mismatch"])]);
    let run = pipe(
        "export --column moves --fields winner,tags --limit 1",
        table,
    );
    let tags = json!({"white": "Tal", "Date": "3 May", "Result": "1-0"});
    assert_eq!(run.rows(), [json!({"winner": "white", "tags": tags})]);
    let stats = pipe("stats --format json --column moves", table).exits(0);
    assert_eq!(stats.summary()["games"], 3);
}

#[test]
fn a_finding_has_the_line_of_its_row_and_its_column_there() {
    let csv = "id,pgn\n1,\"[White \"\"A\"\"]\n\n1. e4 *\"\n2,\"{\"\"é\"\"} e5\"\n\
               3,e4 * d4 *\n4,none\n5\n";
    let run = pipe("validate --format json --column pgn", csv).exits(1);
    let expected = [
        json!([5, 12, "illegal-move"]),
        json!([6, 8, "malformed-row"]),
        json!([7, 3, "unknown-token"]),
        json!([8, 1, "malformed-row"]),
    ];
    assert_eq!(findings(&run), expected);
    let lines = "{\"m\":\"e4 {\\u00e9\\/} e4\"}\n\n{\"m\":e4}\n{\"m\":\"e4\",\"m\":\"d4\"}\n";
    let run = pipe("validate --format json --column m", lines).exits(1);
    let expected = [
        json!([1, 21, "illegal-move"]),
        json!([3, 6, "malformed-row"]),
        json!([4, 1, "malformed-row"]),
    ];
    assert_eq!(findings(&run), expected);
}

#[test]
fn a_rating_is_a_number_beside_a_position_too() {
    let table = format!("FEN,m,WhiteElo\n{PUSHED},e5,1500.0\n{PUSHED},e5,\n");
    for column in ["FEN", "m"] {
        let run = pipe(
            &format!("export --column {column} --fields WhiteElo"),
            &table,
        );
        assert_eq!(
            run.rows(),
            [json!({"WhiteElo": 1500}), json!({"WhiteElo": null})]
        );
    }
}

#[test]
fn cells_that_a_request_passes_by_are_mentioned() {
    let table = "m;line;Rating;Date\ne4;x;1500;2020-01-02\ne4;y;1.600;3/1/2020\ne4;z;;\n";
    let export = "export --column m --fields line,tag:line --where Rating>1000 --where Date=2020";
    let run = pipe(export, table).exits(0);
    assert_eq!(run.rows(), [json!({"line": 2, "tag:line": "x"})]);
    run.says("in 1 of the rows, as with `1.600`")
        .says("`3/1/2020`")
        .says("write `tag:line`");
}

#[test]
fn the_examples_of_the_rule_about_rows_are_true() {
    let text = pipe("explain malformed-row", "").exits(0).text().to_owned();
    assert!(text.contains("Tal, M,1. e4 e5") && text.contains("\"Tal, M\",1. e4 e5"));
    pipe("validate --column moves", "White,moves\nTal, M,1. e4 e5").exits(1);
    pipe(
        "validate --column moves",
        "White,moves\n\"Tal, M\",1. e4 e5",
    )
    .exits(0);
}

#[test]
fn a_table_without_a_column_gets_one_hint() {
    let row = format!("{{\"id\":1,\"FEN\":\"{PUSHED}\"}}\n");
    let rows = format!("1;{PUSHED}\n").repeat(3);
    for table in [
        format!("id;FEN\n{rows}"),
        format!("Title\n\nid;FEN\n{rows}"),
        row.repeat(3),
    ] {
        let run = pipe("fen", table)
            .exits(1)
            .says("`id`, `FEN`")
            .says("--column");
        assert_eq!((run.text(), run.stderr.lines().count()), ("", 1));
    }
}

#[test]
fn a_table_that_cannot_be_read_says_why() {
    for (table, cause) in [
        (
            format!("Note\nid,FNE\n1,{PUSHED}\n"),
            "`id`, `FNE`; did you mean `FNE`?",
        ),
        (
            format!("{{\"fens\":\"{PUSHED}\"}}\n"),
            "did you mean `fens`?",
        ),
        (format!("1,{PUSHED}\n"), "no header"),
        ("FEN,id,FEN\n".to_owned(), "columns 1 and 3"),
        ("[{\"FEN\": \"\"}]\n".to_owned(), "one JSON array"),
        ("<html>\n".to_owned(), "web page"),
    ] {
        pipe("fen --column FEN", table).exits(2).says(cause);
    }
}

#[test]
fn what_cannot_be_done_with_a_table_is_refused() {
    let sandbox = Sandbox::new();
    let table = format!("id,FEN\n1,{PUSHED}\n");
    sandbox
        .write("a.csv", &table)
        .write("b.csv", table.replace("id", "no"));
    for (command, cause) in [
        (
            "validate --fix --column FEN a.csv",
            "not the rows of a table",
        ),
        ("fmt --from lines a.csv", "read line by line"),
        ("fen --from lines --column FEN a.csv", "has no columns"),
        ("fen --column FEN a.csv -o c.parquet", "written back as CSV"),
        ("fen --column FEN a.csv b.csv -o c.csv", "other columns"),
        ("epd --column FEN a.csv -o a.csv", "is an input"),
    ] {
        sandbox.run(command).exits(2).says(cause);
    }
    assert_eq!((sandbox.read("a.csv"), sandbox.list(".").len()), (table, 2));
}

#[test]
fn a_directory_gives_its_tables_under_one_header() {
    let sandbox = Sandbox::new();
    sandbox.write("set/1.csv", format!("id,FEN\r\n1,{PUSHED}"));
    sandbox
        .write("set/games.pgn", "1. e4 *")
        .write("set/3.csv", "");
    let second = format!("id,FEN\r\n2,{PUSHED}\r\n");
    sandbox
        .pipe("fen --column FEN -o set/2.csv.gz", second)
        .exits(0);
    let both = format!("id,FEN\r\n1,{NORMAL}\r\n2,{NORMAL}\r\n");
    assert_eq!(sandbox.run("fen --column FEN set").exits(0).text(), both);
    let shard = |n| {
        sandbox
            .run(&format!("epd --column FEN set --shard {n}/3"))
            .lines()
            .len()
    };
    assert_eq!((1..=3).map(shard).sum::<usize>(), 2);
}

#[test]
fn filter_keeps_a_table_a_table() {
    let head = "\u{feff}id;moves;Kind\r\n";
    let rows = [
        "1;e4 e5;a\r\n",
        "2;;a\r\n",
        "3;\"e2e4 {; why?} e7e5\";b\r\n",
        "4;e5;b",
    ];
    let table = |numbers: &[usize]| {
        let chosen = numbers.iter().map(|number| rows[number - 1]);
        head.to_owned() + &chosen.collect::<String>()
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("a.csv", table(&[1, 2, 3, 4]))
        .write("b.csv", table(&[3]));
    for (options, expected) in [
        ("--where Kind=a", &[1, 2][..]),
        ("--where Kind=a --invert", &[3, 4]),
        ("--where Kind=c", &[]),
        ("--valid --unique", &[1, 2, 3]),
        ("--valid --unique --keep best", &[2, 3]),
        ("--invalid", &[4]),
        ("--not-in b.csv", &[2, 4]),
        ("--records 1..3 --query P[e4]", &[1, 3]),
    ] {
        let run = sandbox.run(&format!("filter --column moves a.csv {options}"));
        assert_eq!(run.exits(0).text(), table(expected), "{options}");
    }
    sandbox
        .run("filter --column moves a.csv --split-by Kind --out-dir kinds")
        .exits(0);
    assert_eq!(sandbox.read("kinds/a.csv"), table(&[1, 2]));
    assert_eq!(sandbox.read("kinds/b.csv"), table(&[3, 4]));
}

#[test]
fn each_line_is_a_record_of_its_own() {
    let lines = format!("e2e4 e7e5\n\n# a remark\n1. e4 e4\n{PUSHED}\nd4\n");
    let run = pipe("export --from lines --fields record,line,plies", &lines).exits(1);
    let expected = [
        json!({"record": 1, "line": 1, "plies": 2}),
        json!({"record": 3, "line": 5, "plies": null}),
        json!({"record": 4, "line": 6, "plies": 1}),
    ];
    assert_eq!(run.says(":4:7: error").rows(), expected);
    let run = pipe("export --from lines --format csv", &lines).exits(2);
    run.says("choose the fields");
}

#[test]
fn a_large_table_is_the_same_on_any_number_of_threads() {
    let mut table = "id,note,moves\n".to_owned();
    let mut expected = "record,line,id\n".to_owned();
    for id in 1..=30_000 {
        let moves = if id % 1000 == 0 { "e5" } else { "e4 e5 Nf3" };
        table += &format!("{id},\"a \"\"note\"\",\nof two lines\",{moves}\n");
        if id % 1000 != 0 {
            expected += &format!("{id},{},{id}\n", 2 * id);
        }
    }
    for threads in [1, 3] {
        let export =
            format!("export --column moves --format csv --fields record,line,id -j{threads}");
        let run = pipe(&export, &table).exits(1).says(":60000:");
        assert!(run.text() == expected);
    }
}
