//! What `help` prints.

pub(super) const TEXT: &str = "\
Starting a game (each may name a variant, a clock such as 1+2, a level, x or o):
  play              quick match; the bot steps in if nobody comes
  bot               the bot, now; also while you wait, or for an opponent who is gone
  open, invite      a game listed in the lobby, or one for a friend
  local             two people at this keyboard
  NUMBER            sit down at, or watch, that line of the lobby
  join CODE-OR-LINK, watch [GAME-OR-LINK], resume
  wait, cancel      keep waiting for a person, or stop waiting
Playing:
  b2                a move: column letter and row number; on 3x3 also 1 to 9
  draw, takeback, again     offer a draw, a takeback or a rematch
  yes, no           answer an offer
  resign, claim     give up, or win against an opponent who is gone or stalls
  hint, switch      ask the bot for a move, or leave it for a person
  say TEXT, mute    chat
Looking back:
  top [VARIANT], profile, older, newer, replay [GAME], review [GAME]
  next, prev, first, last, NUMBER     step through a replay
  save [FILE], svg  save the game as a record, or as a picture
Anywhere: show, back, name NEW-NAME, help, quit (an unfinished game is kept)";
