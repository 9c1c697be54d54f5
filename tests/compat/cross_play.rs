//! The release's terminal client on today's server, and today's on the release's.

use tempfile::TempDir;

use crate::lines::Lines;
use crate::release;
use crate::support::{BINARY, TestServer, noughts_at};

/// A server, and a folder with a home for each person who visits it.
struct Mix {
    server: TestServer,
    home: TempDir,
}

impl Mix {
    fn served_by(binary: &str) -> Mix {
        let server = TestServer::stopped(binary, &["--no-rate-limits", "--bot-after", "1h"], &[]);
        Mix { server: server.started(), home: TempDir::new().unwrap() }
    }

    fn start(&self, binary: &str, name: &str, command: &str) -> Lines {
        let mut client = noughts_at(binary, &self.home.path().join(name));
        client.args(command.split(' ')).args(["--name", name, "--server", &self.server.url()]);
        Lines::spawn(&mut client)
    }

    /// The second time, Bob has the server's own client, so that both versions meet at one board.
    fn play_everything(mut self, guest: &str, native: &str) {
        for bobs in [guest, native] {
            self.friends_play_twice_while_a_third_watches(guest, bobs);
        }
        self.strangers_play_a_rated_game(guest);
        self.a_bot_game_goes_on_across_a_restart(guest);
    }

    fn friends_play_twice_while_a_third_watches(&self, binary: &str, bobs: &str) {
        let bob_name = if bobs == binary { "Bob" } else { "Bobby" };
        let mut ada = self.start(binary, "Ada", "play --open --clock 10+5");
        let game = ada.expect("Game ").split(':').next().unwrap().to_owned();
        let mut bob = self.start(bobs, bob_name, &format!("join {}", ada.link()));
        ada.expect("Your move (X).");
        let mut cy = self.start(binary, "Cy", "lobby");
        assert!(cy.expect("watch  classic").contains("Ada v Bob"));
        cy.send("watch").expect("Watching game");

        ada.send("say hello\na1\nb1\nc1");
        bob.send("a2\nb2");
        for client in [&mut ada, &mut bob, &mut cy] {
            client.expect("<Ada> hello");
            assert_eq!(client.expect("Line: "), "a1, b1, c1.");
        }
        bob.send("again");
        ada.expect("offers a rematch.");
        ada.send("yes\nb2");
        bob.expect("Last move: X b2.");
        bob.send("a1").expect("Last move: O a1.");
        bob.send("draw");
        ada.expect("offers a draw.");
        ada.send("yes");
        for mut client in [ada, bob, cy] {
            client.expect(&format!("Ada 1, {bob_name} 0, drawn 1."));
            assert_eq!(client.finish().shows(&[]).err, "");
        }
        self.start(binary, "Ada", "profile").finish().shows(&[bob_name, "won"]);
        self.start(binary, "Cy", &format!("replay {game}")).finish().shows(&["Move 5 of 5"]);
        self.start(binary, "Cy", &format!("review {game}")).finish().shows(&["5. X c1: best"]);
    }

    fn strangers_play_a_rated_game(&self, binary: &str) {
        let mut clients =
            ["Di", "Ed"].map(|name| self.start(binary, name, "play --variant gomoku"));
        clients[0].send("a1\nb1\nc1\nd1\ne1");
        clients[1].send("a9\nb9\nc9\nd9\ne9");
        for client in &mut clients {
            client.expect("gomoku, rated");
            client.expect("Line: ");
        }
        self.start(binary, "Di", "profile").finish().shows(&["gomoku", "after 1 game"]);
        self.start(binary, "Di", "leaderboard").finish().shows(&["Leaderboard, classic"]);
    }

    fn a_bot_game_goes_on_across_a_restart(&mut self, binary: &str) {
        let mut flo = self.start(binary, "Flo", "play --bot master");
        flo.send("a2").expect("Last move: O");
        flo.send("hint").expect("Hint: try");
        self.server.restart();
        flo.expect("Connected again.");
        // Each cell in turn, of which the taken ones are skipped. The master never loses.
        flo.send("1\n2\n3\n4\n5\n6\n7\n8\n9");
        let score = flo.expect("Score: ");
        assert!(score.starts_with("Flo 0, Master bot"), "{score}");
    }
}

#[test]
fn the_released_client_plays_on_today_s_server() {
    Mix::served_by(BINARY).play_everything(&release::binary(), BINARY);
}

#[test]
fn today_s_client_plays_on_the_released_server() {
    Mix::served_by(&release::binary()).play_everything(BINARY, &release::binary());
}
