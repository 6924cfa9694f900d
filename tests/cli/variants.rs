//! The variants of Lichess, in each command.

use super::*;

const CRAZYHOUSE: &str = "[Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. @e4 *\n\n";
const THREE_CHECK: &str = "[Variant \"Three-check\"]\n\n1. e4 f6 2. Qh5+ *\n\n";

fn messages(arguments: &str, input: &str) -> Vec<String> {
    let rows = pipe(&format!("validate --format json{arguments}"), input).rows();
    let message = |row: &Value| row["message"].as_str().map(str::to_owned);
    rows.iter().filter_map(message).collect()
}

#[test]
fn an_illegal_move_is_explained_in_the_variants_terms() {
    for (variant, moves, reason) in [
        ("Antichess", "1. e3 b5 2. a3", "captures are compulsory"),
        (
            "Atomic",
            "1. e4 d5 2. Ke2 d4 3. Kd3 e5 4. Kxd4",
            "a king cannot capture",
        ),
        (
            "Crazyhouse",
            "1. e4 d5 2. exd5 Qxd5 3. N@c3",
            "pocket has no knight",
        ),
        ("Racing Kings", "1. Nc3", "would give check"),
        (
            "King of the Hill",
            "1. e3 e6 2. Ke2 a6 3. Kd3 a5 4. Kd4 a4",
            "reached the centre",
        ),
    ] {
        let found = messages("", &format!("[Variant \"{variant}\"]\n\n{moves} *\n"));
        assert!(found[0].contains(reason), "{found:?}");
    }
}

#[test]
fn a_tag_wins_over_the_flag() {
    let games = "1. e4 d5 2. exd5 *\n\n[Variant \"Standard\"]\n\n1. e4 d5 2. exd5 *\n";
    assert_eq!(
        pipe("fen --variant atomic", games).exits(0).lines(),
        [
            "rnbqkbnr/ppp1pppp/8/8/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2",
            "rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2",
        ]
    );
}

#[test]
fn epd_keeps_the_pockets_and_the_checks() {
    let line = "4k3/8/8/8/8/8/8/4K3/PN w - - bm N@f6 @e4;\n";
    let run = pipe("fmt --variant crazyhouse", line).exits(0);
    assert_eq!(
        run.lines(),
        ["4k3/8/8/8/8/8/8/4K3[NP] w - - bm N@f6+ P@e4;"]
    );
    let run = pipe(
        "epd --variant three-check",
        "4k3/8/8/8/8/8/8/R3K3 w - - 4 9 +1+2\n",
    )
    .exits(0);
    assert_eq!(
        run.lines(),
        ["4k3/8/8/8/8/8/8/R3K3 w - - 2+1 fmvn 9; hmvc 4;"]
    );
}

#[test]
fn a_count_of_checks_out_of_place_is_not_ignored() {
    let line = "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+; +2+2\n";
    pipe("fen --variant three-check", line)
        .exits(1)
        .says("out of place");
}

#[test]
fn the_variant_decides_whether_en_passant_is_legal() {
    // The explosion on d6 would take White's king with it.
    let line = "k7/2K5/8/3pP3/8/8/8/8 w - d6 0 2\n";
    for (arguments, field) in [
        ("--variant atomic --ep-mode legal", "-"),
        ("--variant atomic --ep-mode capturable", "d6"),
        ("--variant three-check --ep-mode legal", "d6"),
    ] {
        let run = pipe(&format!("fen {arguments}"), line).exits(0);
        assert_eq!(run.text().split(' ').nth(3), Some(field), "{arguments}");
    }
}

#[test]
fn games_of_different_variants_are_no_duplicates() {
    let game = |variant: &str| format!("[Variant \"{variant}\"]\n\n1. e4 e5 *\n\n");
    let games = ["Atomic", "Standard", "atomic"].map(game).concat();
    let run = pipe("filter --unique=moves", games).exits(0);
    assert_eq!(run.text(), game("Atomic") + &game("Standard"));
}

#[test]
fn show_has_the_pockets_and_the_checks() {
    assert!(
        pipe("show --at 4", CRAZYHOUSE)
            .text()
            .contains("White P; Black p")
    );
    assert!(
        pipe("show", THREE_CHECK)
            .text()
            .contains("White has given 1 of 3")
    );
    let image = pipe("show --svg -", CRAZYHOUSE).exits(0);
    assert_eq!(image.text().matches("in the pocket").count(), 1);
    assert!(image.text().contains("black pawn in the pocket: 1"));
    assert!(
        pipe("show --svg -", THREE_CHECK)
            .text()
            .contains("White has given 1 of 3")
    );
}

#[test]
fn stats_keeps_the_variants_apart() {
    let antichess =
        "[Variant \"Antichess\"]\n[FEN \"8/4P3/8/8/8/8/p7/8 w - - 0 1\"]\n\n1. e8=K *\n";
    let games = [CRAZYHOUSE, "1. e4 d5 *\n\n", antichess].concat();
    let stats = pipe("stats --format json", &games).exits(0).summary();
    for variant in ["standard", "crazyhouse", "antichess"] {
        assert_eq!(stats["variants"][variant], 1);
    }
    assert_eq!(stats["promotions"]["king"], 1);
    assert!(pipe("stats", games).text().contains("Variants"));
    let of_chess = pipe("stats", "1. f3 e5 2. g4 Qh4# 0-1\n");
    assert!(!of_chess.text().contains("Variants") && !of_chess.text().contains("no-pieces"));
}

#[test]
fn a_configuration_names_the_variant_and_the_flag_overrides_it() {
    let sandbox = Sandbox::new();
    let line = "4k3/8/8/8/8/8/8/4K3/N w - - bm N@f6;\n";
    let config = "[[overrides]]\npaths = [\"house/\"]\nvariant = \"crazyhouse\"\n";
    sandbox
        .write("chesskit.toml", config)
        .write("house/a.epd", line)
        .write("a.epd", line);
    sandbox.run("validate a.epd").exits(1);
    sandbox.run("validate --variant standard house").exits(1);
    sandbox.run("validate --fix house").exits(0);
    assert_eq!(sandbox.read("house/a.epd"), line.replace("f6", "f6+"));
    assert!(sandbox.run("fmt house").exits(0).text().contains("4K3[N]"));
    sandbox.write("chesskit.toml", "variant = \"bughouse\"\n");
    sandbox
        .run("validate house")
        .exits(2)
        .says("chesskit.toml:1:11");
}

#[test]
fn queries_know_drops_pockets_and_checks() {
    let games = [
        CRAZYHOUSE,
        THREE_CHECK,
        "1. e4 f6 2. Qh5+ *\n\n[Variant \"Horde\"]\n\n*\n",
    ]
    .concat();
    let found = |arguments: &str| {
        let run = pipe(
            &format!("export --format csv --fields record {arguments}"),
            &games,
        );
        run.exits(0).lines()[1..].join(" ")
    };
    let pocket = "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR";
    let check = "rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR␣b␣KQkq␣-";
    for (query, records) in [
        ("moves(\"Qxd5␣P@e4\")".to_owned(), "1"),
        ("moves(\"Qxd5␣e4\")".to_owned(), ""),
        ("moves(\"@e4␣d5\")".to_owned(), ""),
        ("flip(moves(\"@e5\"))".to_owned(), "1"),
        (format!("position(\"{pocket}\")"), "1"),
        (format!("position(\"{pocket}[Pp]\")"), "1"),
        (format!("position(\"{pocket}/P␣w\")"), ""),
        (format!("position(\"{check}\")"), "2 3"),
        (format!("position(\"{check}␣2+3\")"), "2"),
        (format!("position(\"{check}␣3+3\")"), ""),
    ] {
        assert_eq!(found(&format!("--query {query}")), records, "{query}");
    }
    assert_eq!(
        found("--variant horde --on-invalid skip --query position(\"startpos\")"),
        "4"
    );
}

#[test]
fn a_variants_own_ending_is_no_mate_and_no_stalemate() {
    let game = "[Variant \"Atomic\"]\n\n1. Nf3 a6 2. Ne5 a5 3. Nxf7# 1-0\n";
    let run = pipe(
        "export --per ply --format csv --fields san,checkmate,stalemate,ending",
        game,
    );
    assert_eq!(run.exits(0).lines()[5], "Nxf7#,false,false,king-exploded");
    let run = pipe("filter --count --where ending=king-exploded", game);
    assert_eq!(run.exits(0).lines(), ["1"]);
}

#[test]
fn a_drop_among_the_uci_moves_of_a_table_needs_no_mark() {
    let table = "FEN,Moves\n4k3/8/8/8/8/8/8/4K3/NP w - - 0 1,N@f6 e8e7 P@e4\n";
    let arguments = " --column FEN --moves-column Moves --variant crazyhouse";
    assert_eq!(messages(arguments, table), [""; 0]);
    let faulty = table.replace("P@e4", "N@e4");
    assert!(messages(arguments, &faulty)[0].contains("pocket has no knight"));
}

#[test]
fn no_message_gives_the_horde_a_king() {
    let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/PPPPPPPP w KQkq - 0 1\n";
    for text in [
        fen,
        "1. a5 a6 2. O-O *\n",
        "1. Ke5 *\n",
        "1. a5 a6 2. a4 h6+ *\n",
    ] {
        let run = pipe("validate --variant horde --format short", text);
        assert!(run.text().contains("White has no king"), "{}", run.text());
    }
}
