//! What `help` prints.

use super::voice::Voice;

pub(super) fn text(voice: Voice) -> String {
    let small_boards = if voice.is_personal() { SMALL_BOARDS } else { "" };
    format!("{GAMES}{small_boards}{REST}")
}

const GAMES: &str = "\
Starting a game (each may name a variant, a clock such as 1+2, a level, x or o;
days a move such as 3d, a match such as bo3, rated, or swap2):
  play              quick match; the bot steps in if nobody comes
  bot               the bot, now; also while you wait, or for an opponent who is gone
  open, invite      a game listed in the lobby, or one for a friend
  challenge NAME    a game for that player, online or not
  local             two people at this keyboard
  NUMBER            open, sit down at, or watch that line of the lobby
  join CODE-OR-LINK, watch [GAME-OR-LINK]
  wait, cancel      keep waiting for a person, or stop waiting
Your games:
  games, next       list them, or go to the next that needs you
  back, resume      leave one standing, or go back to one
Playing:
  b2                a move: column letter and row number; on 3x3 also 1 to 9
  take x, take o, take two  your choice in a swap2 opening
  draw, takeback, again     offer a draw, a takeback or a rematch
  again TERMS       propose a rematch on other terms
  yes, no           answer an offer, a proposal or a challenge
  resign, claim     give up, or win against an opponent who is gone or stalls
  hint, switch      ask the bot for a move, or leave it for a person
  say TEXT, mute    chat
  share             a link by which anyone can watch this game
  rules [VARIANT]   how this game, or another, is played
Reading the board, also in a replay:
  row 2, column b   what each cell of it holds
  near [CELL]       the cells around that one, or around the last move
  legal, position   where one may play; where every mark is
  last, clocks      the last move; the time left
";

const SMALL_BOARDS: &str =
    "  small, board NAME  in ultimate: the board in play, or one such as top left
  boards            in ultimate: who has won which
";

const REST: &str = "  spoken [off]      sentences in place of grids, for a screen reader
People (without a NAME, the one whose game or profile is on show):
  who [TEXT]        past opponents and whoever is online
  profile NAME, block [NAME], unblock [NAME], report [TEXT], hide, unhide
  device            a link that signs you in on another device
  link [NAME]       as a host, a link that signs a guest in again
Tournaments:
  organise [\"NAME\"] [round robin] [20min] [VARIANT] [CLOCK] [rated] [open]
  enter, withdraw   take part or come back; leave, with your results kept
  begin, finish, bot [LEVEL], remove NAME     as the organiser
  standings, share  how it stands; its link and its wall's
  results, cross, played [NAME], csv [FILE]   all standings; the cross table; games
Watching:
  wall, watch NAME  several games at once; an entrant's game
  prev, next, first, live     step back through a game in play, and return
Looking back:
  top [VARIANT], profile, older, newer, replay [GAME], review [GAME]
  next, prev, first, last, NUMBER     step through a replay
  latest            the last of a game's rematches
  save [FILE], svg, sgf, psq    save the game as a record, a picture, SGF or .psq
Exploring:
  explore, try      what each cell is worth; find a better move than a mistake
  b2, undo, bot     play a side line; go back along it; have the bot answer
  share, back       a link to this place; return to the game
  analyse VARIANT   an empty board
Anywhere: show, back, name NEW-NAME, rows up, rows down, help, quit (an unfinished game is kept)";
