//! Queries, fields and openings, in every command that has them.

use super::*;

/// The second and the fourth game capture en passant, the fourth twice.
fn games() -> String {
    [
        game("Alpha", "1. e4 e5"),
        game("Beta", "1. e4 a6 2. e5 d5 3. exd6"),
        game("Gamma", "1. d4 d5 (1... Nf6 2. c4)"),
        game("Delta", "1. e4 a5 2. e5 d5 3. exd6 a4 4. b4 axb3"),
    ]
    .concat()
}

fn whites(options: &str) -> Vec<String> {
    let run = pipe(&format!("export --fields White {options}"), games()).exits(0);
    let name = |row: &Value| row["White"].as_str().unwrap().to_owned();
    run.rows().iter().map(name).collect()
}

#[test]
fn every_command_selects_alike() {
    let run = |command: &str| pipe(&format!("{command} --query en_passant"), games()).exits(0);
    assert_eq!(whites("--query en_passant"), ["Beta", "Delta"]);
    assert_eq!(run("filter --count").text(), "2\n");
    for command in ["filter", "fmt"] {
        assert_eq!(run(command).text().matches("[Event").count(), 2);
    }
    assert_eq!(run("stats --format json").summary()["games"], 2);
    assert_eq!(run("epd").lines().len(), 2);
    assert_eq!(run("fen --at match").lines().len(), 3);
    assert_eq!(
        run("fen --at first-match").lines()[1],
        "rnbqkbnr/1pp1pppp/3P4/p7/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 3"
    );
    assert_eq!(
        run("export --per ply --format csv --fields record,san").lines(),
        ["record,san", "2,exd6", "4,exd6", "4,axb3"]
    );
}

#[test]
fn at_writes_only_the_positions_that_match() {
    let count = |options: &str| {
        pipe(&format!("fen {options}"), games())
            .exits(0)
            .lines()
            .len()
    };
    for (at, wanted) in [("4", 0), ("5", 2), ("6..", 1), ("all", 3)] {
        assert_eq!(
            count(&format!("--at {at} --query en_passant")),
            wanted,
            "{at}"
        );
    }
    assert_eq!(count("--at 4 --query ever(en_passant)"), 2);
    assert_eq!(count("--at 0 --query P[e4]"), 0);
    assert_eq!(count("--at 2 --query p[d5] --in-variations"), 1);
}

#[test]
fn all_conditions_hold_at_one_position() {
    assert_eq!(whites("--where side=black --query capture"), ["Delta"]);
    assert!(whites("--query p[f6] --query n[f6]").is_empty());
    assert_eq!(whites("--query n[f6] --in-variations"), ["Gamma"]);
}

#[test]
fn records_are_chosen_by_number_on_any_number_of_threads() {
    let many = games().repeat(1250);
    let event_lines = (1..)
        .zip(many.lines())
        .filter(|(_, line)| line.starts_with("[Event "));
    let starts: Vec<u64> = event_lines.map(|(number, _)| number).collect();
    let wanted = [5, 2001, 2002, 5000].map(|number| format!("{number},{}", starts[number - 1]));
    for threads in [1, 3] {
        let options = format!("--records 5000..,5,2001..2002 -j {threads}");
        let run = pipe(
            &format!("export --format csv --fields record,line {options}"),
            &many,
        );
        assert_eq!(run.exits(0).lines()[1..], wanted);
        let others = pipe(
            &format!("filter --count --invert --records 1..2 -j {threads}"),
            &many,
        );
        assert_eq!(others.text(), "4998\n");
    }
    pipe("fen --records 9", games()).says("there is no record 9: the input has 4 records");
    pipe("fen --records 0", games()).exits(2);
}

#[test]
fn a_sample_depends_on_content_and_seed_alone() {
    let all: Vec<String> = (0..400).map(|n| game(&format!("P{n}"), "1. e4")).collect();
    let sample = |seed: u8, text: String| {
        let run = pipe(
            &format!("export --fields White --sample 0.25 --seed {seed}"),
            text,
        );
        let mut names: Vec<String> = run.exits(0).lines().into_iter().map(Into::into).collect();
        names.sort();
        names
    };
    let first = sample(1, all.concat());
    // Four standard deviations either side of 100.
    assert!((65..135).contains(&first.len()), "{}", first.len());
    let reversed: String = all
        .iter()
        .rev()
        .map(|text| text.replace('\n', "\r\n"))
        .collect();
    assert_eq!(first, sample(1, reversed));
    assert_ne!(first, sample(2, all.concat()));
    pipe("fen --sample 5", games()).exits(2).says("0.05");
}

#[test]
fn positions_may_be_short_and_may_come_from_a_list() {
    let board = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR";
    let count = |fen: String| pipe(&format!("filter --count --position {fen}"), games()).exits(0);
    assert_eq!(count(board.to_owned()).text(), "1\n");
    assert_eq!(count(format!("{board}␣b")).text(), "1\n");
    assert_eq!(count(format!("{board}␣w")).text(), "0\n");

    let sandbox = Sandbox::new();
    let list = format!("\u{feff}# mine\r\n{board}\r\n\r\n{AFTER_E4_E5}");
    sandbox.write("list.epd", &list).write("a.pgn", games());
    let run = sandbox.run("filter --count --positions list.epd a.pgn");
    assert_eq!(run.exits(0).text(), "2\n");
    sandbox
        .run("filter --positions list.epd a.pgn -o list.epd")
        .exits(2);
    sandbox.write("list.epd", list + "\r\n8/8/8");
    sandbox
        .run("filter --positions list.epd a.pgn")
        .exits(2)
        .says("list.epd: line 5:");
}

#[test]
fn a_field_that_no_record_has_is_named_and_replaces_no_input() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", games());
    let run = sandbox.run("export --fields Black,Whyte a.pgn").exits(0);
    run.says("no record has the field `Whyte`; did you mean `White`?");
    sandbox
        .run("stats --where Whyte=Alpha a.pgn")
        .exits(2)
        .says("did you mean `White`?");
    sandbox
        .run("filter --where WhiteElo>2000 a.pgn")
        .exits(0)
        .says("`WhiteElo`");
    sandbox
        .run("filter --split-by Rond --out-dir out a.pgn")
        .says("did you mean `Round`?");
    for selection in ["--where Typo=1", "--query Typo=1␣or␣en_passant"] {
        let run = sandbox.run(&format!("filter a.pgn -o a.pgn {selection}"));
        run.exits(2).says("`Typo`").says("is not replaced");
        assert_eq!(sandbox.read("a.pgn"), games());
    }
}

#[test]
fn a_value_without_quotes_is_no_empty_answer() {
    pipe("filter --query White=Alpha", games())
        .exits(2)
        .says("double quotes: \"Alpha\"");
    pipe("filter --query Nf3", games())
        .exits(2)
        .says("moves(\"Nf3\")");
    pipe("fen --query capture", PINNED).says("a position line has no plies");
}

#[test]
fn help_leads_to_the_fields_and_the_functions() {
    let help = pipe("export --help", "");
    for (topic, word) in [("fields", "legal_moves_before"), ("queries", "earlier(")] {
        assert!(help.text().contains(&format!("explain {topic}")));
        assert!(pipe(&format!("explain {topic}"), "").text().contains(word));
    }
}

#[test]
fn a_faulty_query_is_refused_before_any_input_is_read() {
    let run = Sandbox::new()
        .run("fen --query check␣and␣P[d9] missing.pgn")
        .exits(2);
    assert!(!run.says("^^").stderr.contains("missing.pgn"));
    let two = pipe("filter --where Result=1-0␣or␣Result=0-1", games());
    two.exits(2).says("--query");
    pipe("fen --at match", games())
        .exits(2)
        .says("nothing to match");
}

#[test]
fn what_had_no_effect_is_said() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", games())
        .write("table.tsv", "A00\tMine\t1. e4\n");
    for (arguments, words) in [
        (
            "export --fields san --ep-mode always",
            "--ep-mode has no effect",
        ),
        (
            "export --fields san --castling shredder",
            "--castling has no effect",
        ),
        (
            "filter --in-variations --where White=Beta",
            "--in-variations has no effect",
        ),
        ("fen --openings table.tsv", "openings had no effect"),
    ] {
        sandbox
            .run(&format!("{arguments} a.pgn"))
            .exits(0)
            .says(words);
    }
    assert_eq!(sandbox.run("export --ep-mode always a.pgn").stderr, "");
    let unfit = pipe(
        "export --fields WhiteElo",
        "[WhiteElo \"strong\"]\n\n1. e4 *\n",
    );
    unfit
        .exits(0)
        .says("`WhiteElo` has 1 value that did not fit");
    for command in ["filter --query check", "export --per ply"] {
        let run = pipe(
            &format!("{command} --in-variations"),
            game("A", "1. e4 (1. e5 d5)"),
        );
        run.exits(0).says("only up to");
    }
}

#[test]
fn a_game_in_doubt_is_reported_unless_its_tags_decide() {
    pipe("filter --query check", bad())
        .exits(1)
        .says("illegal-move");
    assert_eq!(
        pipe("filter --query check␣and␣White=\"Beta\"", bad())
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn openings_are_named_by_position() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", game("Alpha", "1. Nf3 Nc6 2. e4 e5 3. Bb5 h5"));
    sandbox.write("table.tsv", "X01\tMine\t1. e4 e5 2. Nf3 Nc6\n");
    for (table, name) in [("", "C60 Ruy Lopez"), (" --openings table.tsv", "X01 Mine")] {
        let run = |command: &str| sandbox.run(&format!("{command} a.pgn{table}")).exits(0);
        assert!(run("show").text().contains(name));
        assert_eq!(
            run("stats --format json").summary()["openings"][0]["name"],
            name
        );
        let row = run("export --format tsv --fields opening_eco,opening_name");
        assert_eq!(row.lines()[1].replace('\t', " "), name);
        run("filter --split-by opening_eco --out-dir out");
    }
    assert_eq!(sandbox.list("out"), ["C60.pgn", "X01.pgn"]);
}

#[test]
fn the_rows_of_a_long_game_keep_its_number() {
    let long = game(&"a".repeat(50_000), &"Nf3 Nf6 Ng1 Ng8 ".repeat(30));
    let run = pipe(
        "export --per ply --format csv --fields record,White",
        good() + &long,
    );
    let numbers: String = run.lines()[1..].iter().map(|row| &row[..1]).collect();
    assert_eq!(numbers, format!("11{}", "2".repeat(120)));
}

#[test]
fn a_mark_follows_the_first_match_and_its_nags() {
    let text = game("Alpha", "1. e4 d5 (1... e5 2. d4 exd4) 2. exd5! {old} Qxd5");
    for (options, wanted) in [
        (
            "--query capture",
            "exd4) 2. exd5 $1 { é } { old } 2... Qxd5 *",
        ),
        (
            "--query capture --in-variations",
            "exd4 { é }) 2. exd5 $1 { old } 2",
        ),
        ("--query q[d5] --strip comments", "$1 Qxd5 { é } *"),
        ("--where White=Alpha", "\n{ é } 1. e4"),
    ] {
        let run = pipe(&format!("fmt --mark é --width 0 {options}"), &text).exits(0);
        assert!(run.text().contains(wanted), "{}", run.text());
    }
    let odd = pipe("fmt --query capture --mark a}␣1-0", &text);
    assert_eq!(
        pipe("export --fields plies", odd.text()).text(),
        "{\"plies\":4}\n"
    );
    pipe("fmt --mark a", &text).exits(2).says("no query");
    pipe("fmt --mark a --query capture --max-plies 2", &text).exits(2);
}

#[test]
fn a_position_line_in_check_is_no_ply_that_gives_check() {
    let line = "R3k3/8/8/8/8/8/8/4K3 b - - 0 1\n";
    let export = "export --query check --fields record";
    assert_eq!(pipe(export, line).exits(0).text(), "{\"record\":1}\n");
    let run = pipe(&format!("{export} --per ply"), line).exits(0);
    assert_eq!(run.says("has no plies").text(), "");
}

/// So many of these have a second ply that the plies of a search are kept. Some have faults.
fn many_matches() -> Vec<String> {
    let text = annotated_games(1, 32);
    let games = text.split("[Event ").skip(1);
    let mut games = Vec::from_iter(games.map(|rest| format!("[Event {rest}")));
    games.insert(15, game("Broken", "1. e4 (1. d4 Ke3 {a} d5) d5 2. exd5"));
    games.insert(20, game("Orphan", "(1. d4) 1. e4 d5 2. exd5"));
    games.insert(25, bad());
    games
}

#[test]
fn the_plies_that_match_are_those_rows_of_all_plies() {
    let export = "export --per ply --fields record,ply,san,fen_before,clock,side";
    for export in [export, &format!("{export} --in-variations")] {
        let mut expected = pipe(export, many_matches().concat()).rows();
        expected.retain(|row| row["side"] == "black");
        assert!(expected.len() > 200);
        let found = pipe(
            &format!("{export} --where side=black"),
            many_matches().concat(),
        );
        assert_eq!(found.rows(), expected, "{export}");
    }
}

#[test]
fn a_game_is_formatted_alike_whether_or_not_those_before_it_matched() {
    for options in ["", " --strip variations", " --mark here --in-variations"] {
        let fmt = format!("fmt --where ply=2{options}");
        let apart = many_matches().into_iter().map(|game| pipe(&fmt, game));
        let apart: String = apart.map(|run| run.text().to_owned()).collect();
        assert!(apart.matches("[Event").count() > 30);
        assert_eq!(pipe(&fmt, many_matches().concat()).text(), apart, "{fmt}");
    }
}
