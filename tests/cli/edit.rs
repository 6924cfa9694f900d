//! `edit` changes what it is asked to, and nothing else.

use super::{Sandbox, annotated_games, bad, game, good, pipe};

#[track_caller]
fn edits(arguments: &str, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) {
    let run = pipe(&format!("edit {arguments}"), old).exits(0);
    let shown = |bytes: &[u8]| bytes.escape_ascii().to_string();
    assert_eq!(shown(&run.stdout), shown(new.as_ref()));
}

/// Games as curators have them, each with the tags Event, White and Black.
fn untidy_games(random: &mut fastrand::Rng) -> Vec<u8> {
    const HEADERS: &[&[u8]] = &[
        b"[Event \"E\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n\n",
        b"[Event \"E\"] [White \"Alpha\"] [Black \"Beta\"] ",
        b"  [Event  \"E\" ] ; note\n[White \"Alpha\"]\t\n[Black \"a \\\"b\\\"\"] {why}\n",
        b"[Event \"Caf\xe9\"]\n[White \"Alpha\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n",
        b"\xef\xbb\xbf[Event \"Caf\xc3\xa9\"]\n[White \"Alpha\" (GM)]\n[Black \"Beta\"]\n\n",
    ];
    const MOVES: &[&[u8]] = &[b"1.e4   e5 *", b"1. e4 {[White \"x\"]} 1-0", b"1. e5 *"];
    const GAPS: &[&[u8]] = &[b"\n", b"\n\n", b"\n\n{remark}\n\n", b"\n\nRound 3\n\n"];
    // If a new value were the first text beyond ASCII, the whole output would become UTF-8.
    let mut text = [HEADERS[random.usize(3..5)], MOVES[0]].concat();
    for _ in 0..random.usize(1..40) {
        text.extend(*random.choice(GAPS).unwrap());
        text.extend(*random.choice(HEADERS).unwrap());
        text.extend(*random.choice(MOVES).unwrap());
    }
    let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    lines.join(random.choice(["\n", "\r\n", "\r"]).unwrap().as_bytes())
}

#[test]
fn an_edit_and_its_reverse_give_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("there.csv", "Alpha,\"Älpha, \"\"A\\\"\n");
    sandbox.write("back.csv", "\"Älpha, \"\"A\\\",Alpha\n");
    let swap = "--rename-tag White=Black --rename-tag Black=White";
    let pairs = [
        ("--set Note=é\"\\ --set Date=2020", "--drop-tag Note,Date"),
        ("--rename-tag Event=Occasion", "--rename-tag Occasion=Event"),
        ("--map player=there.csv", "--map player=back.csv"),
        (swap, swap),
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for (there, back) in pairs.iter().cycle().take(40) {
        let text = untidy_games(&mut random);
        let edited = sandbox.pipe(&format!("edit {there}"), &text).exits(0);
        assert_ne!(edited.stdout, text);
        let restored = sandbox.pipe(&format!("edit {back}"), &edited.stdout);
        let shown = |bytes: &[u8]| bytes.escape_ascii().to_string();
        assert_eq!(shown(&restored.exits(0).stdout), shown(&text), "{there}");
    }
}

#[test]
fn computed_tags_are_the_same_on_any_number_of_threads() {
    let text = annotated_games(16, 2000);
    let alone = pipe("edit --ply-count --opening -j1", &text).exits(0);
    assert!(pipe("edit --ply-count --opening -j3", &text).stdout == alone.stdout);
    for row in pipe("export --fields PlyCount,plies", &alone.stdout).rows() {
        assert_eq!(row["PlyCount"], row["plies"]);
    }
    edits("--drop-tag PlyCount,ECO,Opening", alone.stdout, text);
}

#[test]
fn new_tags_go_where_they_belong() {
    edits(
        "--set Annotator=Me --set Site=S --set Event=E",
        "[Date \"2020\"]\r\n[ECO \"A00\"]\r\n\r\n*",
        "[Event \"E\"]\r\n[Site \"S\"]\r\n[Date \"2020\"]\r\n[ECO \"A00\"]\r\n\
         [Annotator \"Me\"]\r\n\r\n*",
    );
    edits(
        "--opening",
        "\u{feff}{Mine} 1. e4 c5 *\n",
        "\u{feff}[ECO \"B20\"]\n[Opening \"Sicilian Defense\"]\n\n{Mine} 1. e4 c5 *\n",
    );
    edits("--set round=2", "[Round 1]\n*", "[Round \"2\"]\n*");
    edits(
        "--drop-tag A,C,D",
        "[B \"\"]\n[A \"1\" (x)]\n[C \"2\"] [D \"3\"] *",
        "[B \"\"]\n *",
    );
}

#[test]
fn a_value_is_written_in_the_encoding_of_its_game() {
    let latin = b"[White \"R\xe9ti\"]\n[Black \"B\"]\n*";
    edits(
        "--set Black=Ö",
        latin,
        b"[White \"R\xe9ti\"]\n[Black \"\xd6\"]\n*",
    );
    edits("--set White=Ł", latin, "[White \"Ł\"]\n[Black \"B\"]\n*");
    let recoded = "[White \"Réti\"]\n[Black \"Ł\"]\n*";
    edits("--set Black=Ł --to-encoding utf-8", latin, recoded);
    let gambit = pipe("edit --opening", b"{\xe9} 1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 *").exits(0);
    assert!(String::from_utf8_lossy(&gambit.stdout).contains("Blackburne-Kostic Gambit"));
    edits("--set Black=Ł", latin, recoded);
}

#[test]
fn results_follow_the_board_and_then_each_other() {
    let with = |tag: &str, moves: &str| format!("[Result \"{tag}\"]\n\n{moves}\n\n");
    let stalemate = "[FEN \"k7/8/1K6/8/8/8/8/2Q5 w - - 0 1\"]\n";
    for (old, new) in [
        (
            ("1-0", "1. f3 e5 2. g4 Qh4# *"),
            ("0-1", "1. f3 e5 2. g4 Qh4# 0-1"),
        ),
        (("1-0", "1. e4 *"), ("1-0", "1. e4 1-0")),
        (("?", "1. e4 1/2"), ("1/2-1/2", "1. e4 1/2-1/2")),
        (
            ("*", "1. f3 e5 2. g4 Qh4# ; oh"),
            ("0-1", "1. f3 e5 2. g4 Qh4# ; oh\n0-1"),
        ),
        (("+/-", "*"), ("+/-", "*")),
    ] {
        edits("--fix-results", with(old.0, old.1), with(new.0, new.1));
    }
    edits(
        "--fix-results",
        format!("{stalemate}1. Qc7 1-0"),
        format!("[Result \"1/2-1/2\"]\n{stalemate}1. Qc7 1/2-1/2"),
    );
    edits(
        "--set Result=0-1",
        with("*", "1. e4 *"),
        with("0-1", "1. e4 0-1"),
    );
    for conflict in [with("1-0", "1. e4 0-1"), with("*", "1. e4 0-1 1-0")] {
        let run = pipe("edit --fix-results", &conflict).exits(1);
        assert_eq!(run.says("result-mismatch").text(), conflict);
    }
}

#[test]
fn games_that_are_not_selected_are_copied() {
    let (alpha, gamma) = (good(), game("Gamma", "1. d4"));
    let renamed = game("New", "1. d4");
    let text = [&*alpha, &gamma, &gamma, &alpha].concat();
    for (selection, third) in [
        ("--where White=Gamma", &renamed),
        ("--query P[d4] --limit 1", &gamma),
        ("--records 2", &gamma),
    ] {
        let expected = [&*alpha, &renamed, third, &alpha].concat();
        edits(&format!("--set White=New {selection}"), &text, expected);
    }
}

#[test]
fn a_game_that_cannot_be_replayed_gets_the_changes_that_need_no_moves() {
    let run = pipe("edit --set White=New --ply-count", bad()).exits(1);
    assert_eq!(
        run.says("illegal-move").text(),
        bad().replace("Alpha", "New")
    );
    let run = pipe("edit --set White=New --where plies=3", bad()).exits(1);
    assert_eq!(run.text(), bad());
}

#[test]
fn an_edit_that_would_damage_a_game_leaves_it() {
    for (arguments, text, cause) in [
        ("--rename-tag White=Black", &*good(), "says `Beta`"),
        (
            "--drop-tag FEN",
            "[FEN \"4k3/8/8/8/8/8/8/4K3 w - - 0 1\"]\n\n1. Kd1 *",
            "could not be replayed",
        ),
        (
            "--drop-tag Event",
            "[Event \"E\"]\n",
            "nothing would be left",
        ),
    ] {
        let run = pipe(&format!("edit {arguments}"), text).exits(1);
        assert_eq!(run.says(cause).text(), text);
    }
}

#[test]
fn what_makes_no_sense_is_refused_and_what_finds_nothing_is_mentioned() {
    for (arguments, cause) in [
        ("--set White=a\nb", "line break"),
        ("--set A␣B=c", "cannot name a tag"),
        ("--set Result=won", "a result is"),
        ("--set ECO=A00 --opening", "two values"),
        ("--drop-tag A --rename-tag A=B", "also dropped"),
        ("--map White=missing.tsv", "missing.tsv"),
        ("--ply-count --write", "needs files"),
    ] {
        let run = pipe(&format!("edit {arguments}"), good()).exits(2);
        assert!(run.says(cause).stdout.is_empty());
    }
    pipe("edit --drop-tag Rond", good()).says("did you mean `Round`");
    Sandbox::new()
        .write("names.tsv", "Alpha\tA\nGamma\tG\n")
        .pipe("edit --map player=names.tsv", good())
        .says("1 of 2 rows matched no game, such as `Gamma`");
}

#[test]
fn files_are_rewritten_or_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good()).write("b.pgn", "1. e4 *");
    let patch = sandbox.run("edit --drop-tag Site --diff .").exits(0);
    assert!(patch.text().contains("\n-[Site \"?\"]\n"));
    assert_eq!(sandbox.read("a.pgn"), good());
    let joined = sandbox.run("edit --drop-tag Other b.pgn a.pgn");
    assert_eq!(joined.text(), "1. e4 *\n\n".to_owned() + &good());
    sandbox
        .run("edit --drop-tag Site --write .")
        .says("1 of 2 games changed, 1 file rewritten");
    assert_eq!(sandbox.read("a.pgn"), good().replace("[Site \"?\"]\n", ""));
}

#[test]
fn a_new_opening_takes_the_place_of_the_old_variation() {
    let game = "[Opening \"French\"]\n[Variation \"advance\"]\n[SubVariation \"Steinitz\"]\n\n1. e4 c6 *\n";
    let run = pipe("edit --opening", game)
        .exits(0)
        .says("SubVariation in 1 game");
    assert_eq!(
        run.text(),
        "[Opening \"Caro-Kann Defense\"]\n[ECO \"B10\"]\n\n1. e4 c6 *\n"
    );
    let run = pipe(
        "edit --opening --set Variation=advance --rename-tag SubVariation=Old",
        game,
    );
    assert!(
        run.text()
            .contains("[Variation \"advance\"]\n[Old \"Steinitz\"]\n")
    );
    let without_opening = game.replace("1. e4 c6 ", "");
    assert_eq!(
        pipe("edit --opening", &without_opening).text(),
        without_opening
    );
}

#[test]
fn a_ply_count_that_shows_lost_moves_is_not_replaced_in_silence() {
    let run = pipe("edit --ply-count", "[PlyCount \"40\"]\n\n1. e4 *\n");
    let run = run.exits(0).says("PlyCount is 40");
    assert_eq!(run.text(), "[PlyCount \"1\"]\n\n1. e4 *\n");
}
