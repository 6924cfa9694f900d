use std::{fs, path::Path};

use fastrand::Rng;

use super::{
    error::{refused, too_deep},
    *,
};
use crate::{
    Color, MoveNotation, PgnPart, Severity,
    lint::{self, Settings},
    record::{self, Item, Items, ReadOptions},
    syntax::sniff::Notation,
};

/// Gives `read` the game with which `text` starts.
pub(crate) fn with_record<T>(text: &[u8], read: impl FnOnce(&record::Game<'_>) -> T) -> T {
    match Items::default().first(text, Notation::Pgn, ReadOptions::default()) {
        Item::Game(record) => read(&record),
        _ => panic!("not a game: {}", text.escape_ascii()),
    }
}

pub(crate) fn game(text: &str) -> Game {
    text.parse().unwrap()
}

pub(crate) fn movetext(game: &Game) -> String {
    let pgn = game.to_pgn(&PgnOptions::default().width(0));
    pgn.split_once("\n\n").unwrap().1.trim_end().to_owned()
}

/// The node of a line that the game has.
fn find(game: &Game, moves: &str) -> NodeId {
    let node = game.clone().add_moves(NodeId::START, moves).unwrap();
    assert!(game.played(node).is_some(), "{moves}");
    node
}

/// Legal movetext, with annotations and variations in any order.
pub(crate) fn random_movetext(random: &mut Rng) -> String {
    let notes = [
        "$14",
        "!?",
        "±",
        "{}",
        "{a  b\r\n\r\n%c [d}",
        "{ [%clk 0:01:00] }",
        "; e } f\n",
        "; é\n",
        "{ [%eval 0.3] [%clk 0:01:00] }",
        "{g [%csl Ga1, Rb2] h}",
        "\n%escape\n",
    ];
    let mut text = String::new();
    // Of each open line: the position before its latest move, and the one after it.
    let mut lines = vec![(None, Position::default())];
    for step in 0..random.usize(1..120) {
        let depth = lines.len() - 1;
        let (before, after) = &mut lines[depth];
        match (random.u8(..10), before.clone()) {
            (0..2, _) if step > 0 => text += random.choice(notes).unwrap(),
            (2..4, Some(before)) => {
                text += "(";
                lines.push((None, before));
            }
            (4..6, _) if depth > 0 => {
                text += ")";
                lines.pop();
            }
            _ => {
                // Few choices, so that lines often share moves.
                let Some(&played) =
                    random.choice(&after.legal_moves()[..after.legal_moves().len().min(12)])
                else {
                    continue;
                };
                text += &after.san(played).unwrap();
                *before = Some(after.clone());
                after.apply(played);
            }
        }
        text += " ";
    }
    format!("[Event \"x\"]\n\n{text}{} *\n", ")".repeat(lines.len() - 1))
}

fn assert_writers_agree(record: &record::Game<'_>) {
    let game = Game::from_record(record).unwrap();
    let plain = PgnOptions::default;
    for options in [
        plain(),
        plain().width(20).notation(MoveNotation::Lan),
        plain().strip(PgnPart::Variations).strip(PgnPart::Commands),
        plain().strip(PgnPart::Comments).strip(PgnPart::Tags),
    ] {
        let mut expected = Vec::new();
        write::pgn::game(&mut expected, record, &game.start, &options.style);
        assert_eq!(game.to_pgn(&options), String::from_utf8_lossy(&expected));
    }
    assert_eq!(
        game.nested_lines(),
        write::tree::tree(record, &game.start).unwrap().0
    );
}

#[test]
fn the_tree_is_written_as_its_tokens_are() {
    let mut random = Rng::with_seed(1);
    for _ in 0..400 {
        with_record(
            random_movetext(&mut random).as_bytes(),
            assert_writers_agree,
        );
    }
}

#[test]
fn every_grammar_case_is_written_as_its_tokens_are() {
    let mut games = 0;
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar-tests/cases");
    for entry in fs::read_dir(cases).unwrap() {
        let text = fs::read(entry.unwrap().path()).unwrap();
        let mut rest = &text[..];
        let mut items = Items::default();
        while !rest.is_empty() {
            let item = items.first(rest, Notation::Pgn, ReadOptions::default());
            if let Item::Game(record) = &item
                && Game::from_record(record).is_some()
            {
                assert_writers_agree(record);
                games += 1;
            }
            rest = &rest[item.text().len()..];
        }
    }
    assert!(games > 50);
}

/// Every line from the start, sorted.
pub(crate) fn all_lines(game: &Game) -> Vec<String> {
    let mut lines = Vec::new();
    let mut waiting = vec![(NodeId::START, String::new())];
    while let Some((node, line)) = waiting.pop() {
        for next in game.next_moves(node) {
            waiting.push((next, format!("{line} {}", game.san(next).unwrap())));
        }
        lines.push(line);
    }
    lines.sort();
    lines
}

#[test]
fn random_edits_keep_the_game_sound() {
    let mut random = Rng::with_seed(2);
    for _ in 0..150 {
        let mut edited = game(&random_movetext(&mut random));
        for _ in 0..6 {
            let nodes = edited
                .tree
                .subtree(NodeId::START)
                .into_iter()
                .map(|(id, _)| id);
            let moves: Vec<NodeId> = nodes.filter(|&id| edited.played(id).is_some()).collect();
            let Some(&node) = random.choice(&moves) else {
                break;
            };
            let before = all_lines(&edited);
            let marks = |game: &Game| game.to_string().matches(['{', '$']).count();
            let marks_before = marks(&edited);
            if random.bool() {
                edited.promote_to_main_line(node).unwrap();
                assert!(edited.main_nodes().any(|id| id == node));
                assert_eq!((all_lines(&edited), marks(&edited)), (before, marks_before));
            } else {
                let is_below = |id: &&NodeId| edited.tree.path(**id).contains(&node);
                let removed = moves.iter().filter(is_below).count();
                edited.remove_move(node).unwrap();
                assert_eq!(all_lines(&edited).len(), before.len() - removed);
                assert_eq!(edited.remove_move(node), Err(unknown_node()));
            }
            let reread = game(&edited.to_string());
            assert_eq!(
                (all_lines(&reread), reread.end()),
                (all_lines(&edited), edited.end())
            );
        }
    }
}

#[test]
fn a_node_of_another_game_is_refused() {
    let mut ours = game("1. e4 e5 *");
    let foreign = game("1. e4 e5 *").last_node();
    assert!(!ours.contains(foreign) && ours.contains(NodeId::START));
    assert_eq!((ours.san(foreign), ours.position(foreign)), (None, None));
    assert_eq!(ours.remove_move(foreign), Err(unknown_node()));
    assert_eq!(ours.add_comment(foreign, "a"), Err(unknown_node()));
    assert_eq!(ours.add_moves(foreign, "Nf3"), Err(unknown_node()));
    assert_eq!(movetext(&ours), "1. e4 e5 *");
}

#[test]
fn a_clone_knows_only_the_nodes_from_before_it_was_made() {
    let mut original = game("1. e4 *");
    let e4 = original.last_node();
    let mut clone = original.clone();
    let e5 = original.add_moves(e4, "e5").unwrap();
    let c5 = clone.add_moves(e4, "c5").unwrap();
    assert!(!clone.contains(e5) && !original.contains(c5));
    original.remove_move(e5).unwrap();
    original.add_moves(e4, "e5").unwrap();
    assert!(!original.contains(e5));
}

#[test]
fn a_position_is_replayed_from_a_checkpoint_that_follows_the_start() {
    let mut long = game(&("Nf3 Nf6 Ng1 Ng8 ".repeat(10) + "*"));
    let nodes: Vec<NodeId> = long.main_nodes().collect();
    for (index, &node) in nodes.iter().enumerate().rev() {
        assert_eq!(
            long.san(node).unwrap(),
            ["Nf3", "Nf6", "Ng1", "Ng8"][index % 4]
        );
    }
    assert_eq!(long.history(nodes[39]).unwrap().repetitions(), 11);
    long.drop_plies(4);
    assert_eq!(long.history(nodes[39]).unwrap().repetitions(), 10);
}

#[test]
fn a_result_may_differ_from_a_draw_by_material() {
    let mut ended = game("[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - - 0 1\"]\n\n1. Kxe2 *");
    assert_eq!(ended.set_outcome(Outcome::Win(Color::White)), Ok(()));
}

#[test]
fn promoting_swaps_a_variation_with_its_parent_line() {
    let mut edited = game("1. e4 e5 (1... c5) ({Solid} $5 1... e6 2. d4 (2. d3)) 2. Nf3 *");
    edited.promote_variation(find(&edited, "e4 e6 d4")).unwrap();
    assert_eq!(
        movetext(&edited),
        "1. e4 e6 $5 { Solid } (1... e5 2. Nf3) (1... c5) 2. d4 (2. d3) *"
    );
}

#[test]
fn removing_a_move_keeps_its_alternatives() {
    let mut edited = game("[PlyCount \"3\"]\n\n1. e4 e5 (1... c5 (1... e6)) (1... d5) 2. Nf3 *");
    assert_eq!(edited.main_nodes().count(), 3);
    edited.remove_move(find(&edited, "e4 c5")).unwrap();
    assert_eq!(movetext(&edited), "1. e4 e5 (1... e6) (1... d5) 2. Nf3 *");
    edited.remove_move(find(&edited, "e4 e5")).unwrap();
    assert_eq!(movetext(&edited), "1. e4 e6 (1... d5) *");
    assert_eq!(
        (edited.tag("PlyCount"), edited.main_nodes().count()),
        (Some("2"), 2)
    );
}

#[test]
fn a_refused_line_adds_nothing_and_mate_decides_the_result() {
    let mut edited = Game::default();
    let error = edited.add_moves(NodeId::START, "f3 e5 Ke3").unwrap_err();
    assert!(error.to_string().starts_with("`Ke3` is illegal"));
    assert_eq!(error.span(), 6..9);
    assert_eq!(edited, Game::default());
    edited
        .add_moves(NodeId::START, "1. f3 e5 2. g4 Qh4#")
        .unwrap();
    let decided = refused("the game ends in mate or stalemate, so its result is 0-1");
    assert_eq!(edited.set_tag("Result", "1-0"), Err(decided));
    assert_eq!(edited.tag("Result"), Some("0-1"));
}

#[test]
fn tags_keep_their_order_and_cannot_be_forged() {
    let mut edited = game("[B \"1\"]\n[A \"2\"]\n[Score \"1-0\"]\n\n*");
    edited.set_tag("B", "\"]").unwrap();
    edited.set_tag("C", "3").unwrap();
    assert_eq!(
        edited.rename_tag("A", "C"),
        Err(refused("the game has a tag `C` already"))
    );
    assert_eq!(edited.rename_tag("Score", "Result"), Ok(true));
    assert_eq!(edited.remove_tag("A"), Ok(Some("2".into())));
    assert!(edited.set_tag("B", "a\n[C \"b\"]").is_err() && edited.set_tag("fen", "").is_err());
    assert!(
        edited
            .tags()
            .eq([("B", "\"]"), ("Result", "1-0"), ("C", "3")])
    );
    let reread = game(&edited.to_string());
    assert_eq!(
        (reread.tag("B"), reread.outcome()),
        (Some("\"]"), Outcome::Win(Color::White))
    );
}

#[test]
fn annotations_go_before_variations_and_any_text_stays_a_comment() {
    let mut edited = game("1. e4 ($2 1. a4) *");
    let e4 = find(&edited, "e4");
    let a4 = find(&edited, "a4");
    edited.add_comment(e4, "a } 1-0\n[Event \"b\"]").unwrap();
    edited.add_nag(e4, 1).unwrap();
    edited.add_nag(e4, 1).unwrap();
    edited.add_comment_before(a4, "Odd").unwrap();
    assert!(edited.nags(a4).eq([2]) && edited.comments_before(a4).eq(["Odd"]));
    edited.remove_nag(a4, 2).unwrap();
    let expected = "1. e4 $1 ; a } 1-0\n; [Event \"b\"]\n({ Odd } 1. a4) *";
    assert_eq!(movetext(&game(&edited.to_string())), expected);
    edited.clear_comments(e4).unwrap();
    edited.clear_comments(a4).unwrap();
    assert_eq!(movetext(&edited), "1. e4 $1 (1. a4) *");
}

#[test]
fn a_faulty_variation_is_written_as_a_comment() {
    let faulty = game("1. e4 (1. d4 Ke3 2. c4) *");
    assert_eq!(movetext(&faulty), "1. e4 (1. d4 { Ke3 2. c4 }) *");
}

#[test]
fn a_new_game_reads_back_from_its_own_start() {
    let start = Position::from_chess960_fen("1r2k3/8/8/8/8/8/8/1R2K3 b Qq - 0 7").unwrap();
    let mut made = Game::new(start.clone());
    made.add_moves(NodeId::START, "O-O-O").unwrap();
    let text = made.to_string();
    let findings = with_record(text.as_bytes(), |record| {
        lint::check(&Item::Game(*record), &Settings::default())
    });
    assert!(
        findings
            .iter()
            .all(|finding| finding.severity != Severity::Error)
    );
    assert_eq!(
        (game(&text).start(), &*movetext(&made)),
        (&start, "7... O-O-O *")
    );
}

#[test]
fn a_thousand_levels_need_little_stack() {
    let deep = || {
        let text = format!("1. e4 {}{} *", "(1. d4 ".repeat(1000), ")".repeat(1000));
        let mut edited = game(&text).clone();
        let deepest = edited.next_moves(NodeId::START)[1000];
        let reply = edited.add_moves(deepest, "d5").unwrap();
        assert_eq!(edited.add_moves(deepest, "e5"), Err(too_deep()));
        assert_eq!(edited.to_string().matches('(').count(), 1000);
        edited.promote_to_main_line(reply).unwrap();
        assert!(movetext(&edited).starts_with("1. d4 (1. e4) (1. d4) (1. d4) "));
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(deep);
    thread.unwrap().join().unwrap();
}

#[test]
fn serde_gives_the_nested_lists() {
    let value = serde_json::to_value(game("[A \"b\"]\n\n1. e4 {c} 1-0")).unwrap();
    let e4 = serde_json::json!(
        {"san": "e4", "uci": "e2e4", "nags": [], "comments": ["c"], "variations": []}
    );
    let expected = serde_json::json!({
        "tags": [["A", "b"]],
        "start": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "end": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
        "outcome": "1-0",
        "main_line": {"comments": [], "moves": [e4]},
    });
    assert_eq!(value, expected);
}
