//! The operator's orders to reset a name. They wait here for a server, which alone may change a player.
//! Both stores take the same statements.

/// Gives a row if there is such a player.
pub(super) const ORDER: &str = "INSERT INTO name_resets SELECT id FROM players WHERE id = $1
    ON CONFLICT (player) DO UPDATE SET player = excluded.player RETURNING player";
pub(super) const LIST: &str = "SELECT player FROM name_resets";
pub(super) const FINISH: &str = "DELETE FROM name_resets WHERE player = $1";
