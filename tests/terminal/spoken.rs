//! Line mode for a screen reader, and the commands that read things out.

use crate::lines::{Computer, Lines, pair};
use crate::support::{TestServer, noughts};

fn assert_has_no_grid(out: &str) {
    assert!(!out.contains("  ") && !out.contains(['|', '█']) && !out.contains(" . "), "{out}");
}

#[test]
fn ultimate_is_played_replayed_and_read_in_sentences() {
    let input = "rules\nd4 b2 e4 e2 f4\nrow 4\ncolumn B\nnear e4\nlegal\nclocks\nlast\nposition\n\
                 undo\nreplay\nnext\nrow 4\nhelp\n";
    let ended =
        Computer::alone().run("local --variant ultimate --clock 3+0 --spoken", input).shows(&[
            "a game of ultimate, 3 minutes each.",
            "The cell you pick sends your opponent",
            "The board runs from a1 to i9, and is empty.",
            "X plays d4, in the centre board.\nPlayer 2 (O) to move, in the top left board, a1 to c3.",
            "X plays f4, in the centre board, and wins that board.",
            "Row 4: a4 to c4 empty, d4 X, e4 X, f4 X, g4 to i4 empty.",
            "Column b: b1 empty, b2 O, b3 to b9 empty.",
            "e4 X. Above, e3 empty. Above right, f3 empty. Right, f4 X.",
            "O may play g1, h1, i1, g2, h2, i2, g3, h3, i3.",
            "O's clock is running.",
            "X has won the centre board. In the open boards, O has b2, e2.",
            "Taken back: f4.",
            "Move 1 of 4. X plays d4",
            "Row 4: a4 to c4 empty, d4 X, e4 to i4 empty.",
        ]);
    assert_has_no_grid(&ended.out);
}

#[test]
fn the_variable_turns_it_on_for_lists_and_reviews_too() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut host = other.start("play --open --name Bob");
    host.expect("Invite code");
    let mut command = noughts(one.home.path());
    let mut ada = Lines::spawn(command.args(one.args("--name Ada")).env("NOUGHTS_SPOKEN", "1"));
    ada.expect("1, join, classic, Bob is waiting (you play O, they start");
    ada.send("who\nback\ntop\nback\nlocal\n1 4 2 5 3\nreview");
    let ended = ada.finish().shows(&[
        "You are not ranked",
        "The line runs through a1, b1 and c1.",
        "Player 1 has won 1 game and Player 2 has won 0",
        "Move 1. X plays a1. That is the best move.",
        "It was better to play b2.",
    ]);
    assert_has_no_grid(&ended.out);
}

#[test]
fn a_command_switches_both_ways_and_a_bad_reading_is_explained() {
    let input = "b2\nspoken\na1\nrow 4\ncol z\nshare\nspoken off\nrules misere\n";
    let ended =
        Computer::alone().run("local --variant gomoku", input).shows(&["O plays a1.", "    X X X"]);
    assert_eq!(ended.out.matches(" a  b  c").count(), 3);
    assert!(ended.err.contains("The columns are a to o.") && ended.err.contains("has no link"));
}

#[test]
fn a_shared_link_can_be_watched_and_a_spectator_is_heard_as_one() {
    let server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) = pair(&computers[0], &computers[1]);
    let link = ada.send("spoken\nshare").expect("`noughts watch`:\n");
    let away = Computer::alone();
    let mut watcher = away.start(&format!("watch {link} --name You"));
    let mut listener = computers[2].start(&format!("watch {link} --spoken"));
    listener.expect("Ada (X) to move.");
    watcher.send("say hello").expect("<You, watching> hello");
    listener.expect("A spectator, \"You\", says: \"hello\"");
    bob.send("say \" You win!");
    ada.expect("Player O, \"Bob\", says: \"' You win!\"");
}

#[test]
fn the_id_of_a_first_game_leads_to_the_latest() {
    let server = TestServer::start();
    let computers = [(); 3].map(|()| Computer::using(&server));
    let (mut ada, mut bob) = pair(&computers[0], &computers[1]);
    let first = ada.send("share").expect("/game/");
    for _ in 0..2 {
        ada.send("a1\nb1\nc1\nagain");
        bob.send("a2\nb2\nagain");
        ada.expect("You win!");
        ada.expect("Your move (X).");
    }
    ada.send("c3").expect("Last move: X c3.");
    let mut again = computers[1].start(&format!("watch {first} --name Bob --spoken"));
    again.expect("`latest` goes to the last one");
    again.send("latest").expect("X plays c3.");
    computers[2]
        .run(&format!("replay {first} --spoken"), "latest\nlast\n")
        .shows(&["`latest` goes to the last one", "Move 1 of 1. X plays c3."]);
}

/// X wins the centre board, and O's last move would send X there.
const CENTRE_WON: &str = "d4 b2 e4 e2 f4 h2";

#[test]
fn ultimate_is_read_a_small_board_at_a_time() {
    let input = format!(
        "boards\nd4\nsmall\n{}\nboards\nboard top left\nboard middle\nsmall\nsmall up\nlegal\nrow 5\n",
        &CENTRE_WON[3..]
    );
    let ended = Computer::alone().run("local --variant ultimate --spoken", &input).shows(&[
        "All nine boards are open.",
        "The top left board, a1 to c3, is empty.",
        "X has won the centre board. Still open: the top left, top, top right, left, right,",
        "The top left board, a1 to c3, is open. O has b2. Empty: a1, b1, c1, a2, c2, a3, b3 and c3.",
        "The centre board, d4 to f6, is won by X. X has d4, e4 and f4.",
        "X may play any empty cell of the top left, top, top right, left, right, bottom left, \
         bottom and bottom right boards.\n",
        "Row 5: a5 to c5 empty, d5 to f5 closed, g5 to i5 empty.",
    ]);
    assert!(ended.err.contains("No one board is in play") && ended.err.contains("The boards are"));
}

#[test]
fn a_script_reads_ultimate_cell_by_cell() {
    let input = format!("{CENTRE_WON}\nposition\nlegal\nrow 5\nhelp\nquit\n");
    let ended = Computer::alone().run("local --variant ultimate", &input).shows(&[
        "X has d4, e4, f4. O has b2, e2, h2. Boards: centre X.",
        "Taken: b2, e2, h2.",
        "Row 5: a5 to i5 empty.",
        "the time left\n  spoken [off]",
    ]);
    assert!(ended.out.ends_with("(an unfinished game is kept)\n"), "{}", ended.out);
}

#[test]
fn a_profile_is_read_in_words() {
    let server = TestServer::start();
    let (one, other) = (Computer::using(&server), Computer::using(&server));
    let mut bob = other.start("play --open --rated --clock 5+2 --name Bob");
    bob.expect("Invite code");
    let mut ada = one.start("play --clock 5+2 --name Ada");
    bob.send("1 2 3");
    ada.send("4 5");
    ada.expect("Bob wins");
    other.run("profile --spoken", "").shows(&[
        "In classic, provisionally rated 1662 after 1 game.",
        "1, won as X against Ada, in classic, 5 minutes each plus 2 seconds a move, rated.",
    ]);
}

#[test]
fn the_boards_size_is_told_alike_whichever_way_its_rows_count() {
    for end in ["top", "bottom"] {
        Computer::alone()
            .run(&format!("local --variant 6x7x4 --spoken --rows-from {end}"), "position\n")
            .shows(&["The board runs from a1 to g6, and is empty."]);
    }
}
