use crate::{Game, PgnOptions, PgnPart};

fn html(pgn: &str) -> String {
    pgn.parse::<Game>().unwrap().to_html(&PgnOptions::default())
}

/// Every value of an attribute, in order.
fn values<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    let start = format!(" {attribute}=\"");
    let value = |(at, _)| html[at + start.len()..].split('"').next().unwrap();
    html.match_indices(&start).map(value).collect()
}

/// The moves and comments, without their markup.
fn words(html: &str) -> String {
    let moves = html.split_once(r#"<div class="ck-moves">"#).unwrap().1;
    let moves = moves.split("<details").next().unwrap();
    let pieces = moves.split('<').map(|it| it.rsplit('>').next().unwrap());
    pieces.collect::<String>().trim().to_owned()
}

fn from(variant: &str, fen: &str, moves: &str) -> String {
    html(&format!(
        "[Variant \"{variant}\"]\n[FEN \"{fen}\"]\n\n{moves} *"
    ))
}

#[test]
fn a_move_says_all_that_it_changes() {
    for (variant, fen, moves, changes) in [
        (
            "Standard",
            "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
            "O-O --",
            "e1g1 Rf1 -h1, --",
        ),
        (
            "Standard",
            "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2",
            "exd6",
            "e5d6 -d5",
        ),
        (
            "Standard",
            "4k3/8/8/8/8/8/p7/4K3 b - - 0 1",
            "a1=N",
            "a2a1 na1",
        ),
        (
            "Chess960",
            "4k3/8/8/8/8/8/8/6KR w H - 0 1",
            "O-O",
            "g1g1 Rf1 -h1",
        ),
        (
            "Chess960",
            "4k3/8/8/8/8/8/8/5KR1 w G - 0 1",
            "O-O",
            "f1g1 Rf1",
        ),
        (
            "Atomic",
            "4k3/8/8/2nr4/8/8/8/3RK3 w - - 0 1",
            "Rxd5",
            "d1d5 -c5 -d5",
        ),
        (
            "Crazyhouse",
            "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1",
            "N@e7 Kxe7",
            "e7 Ne7 @, e8e7 @n",
        ),
        (
            "Three-check",
            "4k3/8/8/8/8/8/8/R3K3 w - - 3+3 0 1",
            "Ra8+",
            "a1a8 =2+3",
        ),
    ] {
        let html = from(variant, fen, moves);
        assert_eq!(values(&html, "data-move").join(", "), changes, "{fen}");
    }
}

#[test]
fn a_move_names_the_one_that_it_follows_unless_that_is_the_last() {
    let html = html("1. e4 (1. d4 d5 (1... f5) 2. c4) e5 2. Qh5 Nc6 3. Qxf7+ *");
    // d4 follows the start, f5 follows d4, c4 follows d5, and e5 follows e4.
    assert_eq!(values(&html, "data-after"), ["0", "2", "3", "1"]);
    assert_eq!(values(&html, "data-check"), ["e8"]);
    assert!(words(&html).starts_with("1. e4 1. d4 d5 1... f5 2. c4 1... e5 2. Qh5"));
}

#[test]
fn nags_become_symbols_around_their_move() {
    let html = html("1. e4 $1 $14 ($142 1. d4 $1 $2) e5 $250 $0 *");
    assert_eq!(words(&html), "1. e4! +/= ⌓ 1. d4! ? 1... e5 $250");
}

#[test]
fn commands_leave_the_words_and_none_is_lost() {
    let html = html(
        "{[%csl Rf7]} 1. e4 {Best [%clk 1:02:03] [%eval 0.3]} (1. d4) {[%cal Gd2d4,\nYg1f3]} \
         e5 {[%clk 0:00:09.5] [%eval #-2] [%emt 0:00:04] [%cal Xa9]} *",
    );
    assert_eq!(values(&html, "data-shapes"), ["Rf7", "Gd2d4 Yg1f3"]);
    assert_eq!(values(&html, "data-clock"), ["1:02:03", "0:09.5"]);
    assert_eq!(values(&html, "data-eval"), ["+0.30", "#-2"]);
    assert_eq!(values(&html, "title"), ["[%emt 0:00:04] [%cal Xa9]"]);
    assert!(words(&html).ends_with("1. e4 Best 1. d4 1... e5"));
}

#[test]
fn a_diagram_stands_wherever_one_is_asked_for() {
    let html = html("1. e4 $201 {Before [#] after} e5 {See [#]} 2. f4 $220 (2. d4 $221) d5 *");
    let sides = values(&html, "href").into_iter();
    let sides: Vec<&str> = sides
        .filter_map(|it| it.strip_prefix("#ck-from-"))
        .collect();
    assert_eq!(sides, ["white", "white", "white", "black"]);
    // From Black's side, White's king is in the top row, and fourth from the left.
    assert!(html.contains(r##"<use href="#ck-wK" x="144" y="0"/>"##));
    assert!(!html.contains("[#]"));
}

#[test]
fn a_leading_hash_asks_for_a_diagram_unless_it_means_mate() {
    let html = html("1. e4 {#} e5 {#Solid} 2. f4 {Diagram #} d5 {#3} 3. d4 {#-2/30} h6 {# 4} *");
    assert_eq!(html.matches("<figure").count(), 3);
    assert!(words(&html).ends_with("2... d5 #3 3. d4 #-2/30 3... h6 # 4"));
}

#[test]
fn only_a_start_that_is_set_up_gets_a_diagram_and_only_one() {
    assert!(!html("1. e4 *").contains("<figure"));
    let study = from("Standard", "4k3/8/8/8/8/8/8/4K2R b K - 0 7", "{[#]} Kd7");
    assert_eq!(study.matches("<figure").count(), 1);
    assert!(words(&study).ends_with("Black to move7... Kd7"));
}

#[test]
fn text_stays_text_in_elements_and_attributes() {
    let html = html("[White \"<i a=\\\"b\\\">&amp;\"]\n\n1. e4 {</b>\x1b [%x \"><u>\"]} *");
    assert_eq!(
        values(&html, "data-white"),
        ["&lt;i a=&quot;b&quot;&gt;&amp;amp;"]
    );
    assert_eq!(words(&html), "1. e4 &lt;/b&gt;\u{fffd}");
    assert!(!html.contains("<i") && !html.contains("<u>"));
}

#[test]
fn what_is_stripped_is_nowhere_in_the_html() {
    let pgn = "[Annotator \"Secret\"]\n\n1. e4! {Secret [%clk 0:01:00]} (1. d4) f5 2. Qh5+ *";
    let parts = [
        PgnPart::Comments,
        PgnPart::Nags,
        PgnPart::Variations,
        PgnPart::Tags,
        PgnPart::Checks,
    ];
    let options = parts
        .into_iter()
        .fold(PgnOptions::default(), PgnOptions::strip);
    let html = pgn.parse::<Game>().unwrap().to_html(&options);
    assert_eq!(words(&html), "1. e4 f5 2. Qh5");
    assert!(!html.contains("Secret") && !html.contains("data-clock"));
}

#[test]
fn variations_of_any_depth_keep_the_document_shallow() {
    let pgn = format!("1. e4 {}{} *", "(1. d4 ".repeat(900), ")".repeat(900));
    let html = html(&pgn);
    assert_eq!(html.matches("ck-variation").count(), 5);
    assert_eq!(values(&html, "data-after"), ["0"; 900]);
}
