//! Pages of games and of tables. The tests of `web/` open them in a browser.

use crate::{AFTER_E4_E5, Sandbox, annotated_games, bad, game, good, pipe};

const HOSTILE: &str = "</script><img src=x onerror=alert(1)>";

/// What stands between the styles and the script.
fn body(page: &str) -> &str {
    let (_, rest) = page.split_once("</defs></svg>").unwrap();
    rest.split("<script type=\"module\">").next().unwrap()
}

/// The text of the body, with a space for each run of markup.
fn words(page: &str) -> String {
    let texts = body(page)
        .split('<')
        .map(|it| it.rsplit('>').next().unwrap());
    let words: Vec<&str> = texts.flat_map(str::split_whitespace).collect();
    words.join(" ")
}

#[track_caller]
fn assert_reads(page: &str, wanted: &str) {
    let found = words(page);
    assert!(found.contains(wanted), "`{wanted}` is not in: {found}");
}

#[test]
fn the_name_of_the_output_or_the_flag_asks_for_a_page() {
    let sandbox = Sandbox::new();
    let games = good() + &game("Gamma", "1. d4 {Solid} (1. c4)");
    let page = sandbox.pipe("fmt --format html", &games).exits(0);
    for name in ["a.html", "b.HTM"] {
        sandbox.pipe(&format!("fmt -o {name}"), &games).exits(0);
        assert_eq!(sandbox.read(name), page.text());
    }
    assert!(page.text().starts_with("<!doctype html>"));
    assert!(page.text().contains("<title>Test</title>"));
    assert_reads(
        page.text(),
        "All 2 games Alpha – Beta 2020.01.01 Gamma – Beta",
    );
    assert_reads(page.text(), "1. d4 Solid 1. c4");
}

#[test]
fn a_page_is_the_same_for_any_number_of_threads() {
    let games = annotated_games(7, 150);
    let page = |threads| pipe(&format!("fmt --format html -j {threads}"), &games).stdout;
    let text = String::from_utf8(page(1)).unwrap();
    assert_eq!(body(&text).matches("<article").count(), 150);
    assert!(text.as_bytes() == page(3));
}

#[test]
fn no_text_of_the_input_becomes_markup() {
    let tags = [
        "Event", "Site", "Date", "Round", "White", "Black", "Result", "WhiteElo", "Opening",
    ];
    let tags = tags
        .map(|name| format!("[{name} \"{HOSTILE}\"]\n"))
        .concat();
    let games = format!(
        "% {HOSTILE}\n\n{tags}\n1. e4 {{{HOSTILE} [%x {HOSTILE}]}} (1. Ke2 {{{HOSTILE}}}) 1-0\n\n\
         {tags}[Variant \"{HOSTILE}\"]\n\n1. e4 {{{HOSTILE}}} *\n"
    );
    for command in ["fmt", "standings --crosstable", "stats --by player,Event"] {
        let run = pipe(&format!("{command} --format html"), &games);
        assert!(run.text().contains("&lt;img src=x"), "{command}");
        assert!(!run.text().contains("<img"), "{command}");
        let scripts = usize::from(command == "fmt");
        assert_eq!(run.text().matches("</script>").count(), scripts);
        assert!(run.text().contains("default-src 'none'") && !run.text().contains("unsafe"));
    }
}

#[test]
fn a_broken_game_is_on_the_page_with_its_error() {
    let unknown = "[Variant \"Bughouse\"]\n\n1. e4 N@e5 *\n";
    let run = pipe("fmt --format html", bad() + &good() + unknown);
    let run = run.exits(1).says("illegal-move");
    let run = run.says("2 records marked as faulty on the page");
    assert_eq!(body(run.text()).matches("Has errors").count(), 2);
    assert_reads(run.text(), "Error at White's move 2:");
    assert_reads(run.text(), "1. e4 e5 2. Ke3");
    assert_reads(run.text(), "1. e4 N@e5 *");
}

#[test]
fn a_broken_game_is_still_stripped() {
    let no_start = "[FEN \"8/8 w\"]\n[Annotator \"Secret\"]\n\n1. e4 {Secret} e5 *\n";
    for (text, wanted) in [
        (
            game("Alpha", "1. e4 {Secret} (1. d4 Ke7 {Secret} 2. c4) e5"),
            "1. e4 1. d4 1... Ke7 2. c4 1... e5",
        ),
        (
            game("Alpha", "1. e4 e5 2. Ke3 {Secret} d6 ; Secret\n3. d4"),
            "1. e4 e5 2. Ke3 d6 3. d4",
        ),
        (game("Alpha", "1. e4 (1. d4 {Secret} e5"), "1. d4 e5"),
        (no_start.to_owned(), "1. e4 e5 *"),
        (format!("{{Secret}}\n<<<<<<< ours\n{}", good()), "Error"),
    ] {
        let run = pipe("fmt --format html --strip comments,tags", &text).exits(1);
        assert_reads(run.text(), wanted);
        assert!(!run.text().contains("Secret"), "{text}");
    }
}

#[test]
fn the_options_of_fmt_apply() {
    let games = game("Alpha", "1. e4 e5 (1... d5) 2. Nf3") + &game("Gamma", "1. d4");
    for (options, wanted) in [
        ("--to-lang de --strip variations", "1. e4 e5 2. Sf3 Tags"),
        ("--max-plies 1", "1. e4 Tags"),
        ("--drop-plies 2", "White to move 2. Nf3 Tags"),
        ("--split-variations", "1. e4 d5 Tags"),
        (
            "--query san=\"e5\" --mark Look␣[#]",
            "1. e4 e5 Look White to move 1... d5",
        ),
    ] {
        let command = format!("fmt --format html --where White=Alpha {options}");
        let run = pipe(&command, &games).exits(0);
        assert_reads(run.text(), wanted);
        assert!(!run.text().contains("Gamma"));
    }
    pipe("fmt --format html --width 40", &games).says("--width has no effect in HTML");
}

#[test]
fn a_page_is_utf8_whatever_the_input_is() {
    let latin = b"[White \"R\xe9ti\"]\n\n1. e4 {tr\xe8s fort} *\n";
    let sandbox = Sandbox::new();
    for command in ["fmt", "merge"] {
        sandbox
            .pipe(&format!("{command} -o a.html"), latin)
            .exits(0);
        assert_reads(&sandbox.read("a.html"), "1. e4 très fort");
    }
}

#[test]
fn position_lines_become_diagrams() {
    let lines = format!("{AFTER_E4_E5}\n4k3/8/8/8/8/8/8/R3K3 b - - bm Kd7; id \"Second\";\n");
    let run = pipe("fmt --format html", lines).exits(0);
    assert_eq!(body(run.text()).matches("<figure").count(), 2);
    assert_reads(run.text(), "Second Black to move Tags Line");
}

#[test]
fn a_page_never_takes_the_place_of_games() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    for options in ["--write", "--check", "--diff", "-o a.pgn"] {
        let command = format!("fmt --format html {options} a.pgn");
        sandbox.run(&command).exits(2);
    }
    sandbox.run("fmt --diff a.pgn -o a.html").exits(2);
    sandbox.run("fmt --format text a.pgn -o a.html").exits(2);
    sandbox.run("fmt --format html a.pgn -o a.pdf").exits(2);
    sandbox.run("merge a.pgn missing.pgn -o a.html").exits(2);
    assert_eq!(sandbox.list("."), ["a.pgn"]);
    assert_eq!(sandbox.read("a.pgn"), good());
}

#[test]
fn a_page_that_is_too_large_is_refused_and_nothing_is_written() {
    // Each `"` takes six bytes on the page.
    let text = game("Alpha", &format!("1. e4 {{{}}}", "\"".repeat(9_000_000)));
    let run = pipe("fmt --format html", text)
        .exits(2)
        .says("at most 50 MB");
    assert!(run.stdout.is_empty());
}

#[test]
fn merged_games_make_a_page() {
    let sandbox = Sandbox::new();
    let games = good() + &game("Alpha", "1. e4 c5 2. Nf3 (2. c3)");
    let command = "merge --strip variations --notation lan -o a.html";
    sandbox.pipe(command, games).exits(0);
    assert_reads(
        &sandbox.read("a.html"),
        "1. e2-e4 e7-e5 1... c7-c5 2. Ng1-f3 Tags",
    );
}

#[test]
fn every_table_can_be_a_page() {
    let result = |white: &str, black: &str, moves: &str, result: &str| {
        format!(
            "[Event \"Cup\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n\
             {moves} {result}\n\n"
        )
    };
    let games = result("Ann", "Bob", "1. e4", "1-0")
        + &result("Bob", "Cy", "1. e4", "1/2-1/2")
        + &result("Cy", "Ann", "1. d4", "0-1");
    let sandbox = Sandbox::new();
    for (command, wanted) in [
        ("standings", "1 Ann 2 2 0 0 2.0"),
        ("standings --crosstable", "1 1 Ann X 1 1 2.0"),
        ("standings --match --records 1", "Ann Bob 1 1 0 0 100.0%"),
        ("stats", "3 games, 3 plies"),
        ("stats --by player", "Ann 2 2 0 0"),
        ("explore", "e4 2 66.7% 50.0% 50.0% 0.0%"),
        ("explore --moves a3", "There is nothing to list."),
    ] {
        sandbox
            .pipe(&format!("{command} -o a.html"), &games)
            .exits(0);
        let page = sandbox.read("a.html");
        assert_reads(&page, wanted);
        assert_eq!(
            pipe(&format!("{command} --format html"), &games).text(),
            page
        );
    }
}
