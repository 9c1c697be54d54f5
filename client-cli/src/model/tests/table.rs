//! One table, without the rest of the model.

use std::time::Duration;

use noughts_rules::Mark;
use serde_json::{Value, json};

use crate::model::cue::Cues;
use crate::model::facts::Facts;
use crate::model::samples::{ADA, BOB, classic, facts, read, said};
use crate::model::{Prompt, Role, Table};

fn at(state: Value, facts: Facts) -> Table {
    let game = read(state);
    let role = Role::of(&game, facts);
    Table::new(game, role, facts).unwrap()
}

#[test]
fn only_the_players_own_wait_leads_to_a_claim_and_each_state_sets_it_anew() {
    let (facts, out) = (facts(), &mut Cues::default());
    let state = |waits| classic(1, "b2", json!({"quick": true, "claimable_in_ms": waits}));
    let mut table = at(state(json!({"o": 0})), facts);
    assert_eq!((table.prompt(facts.now), table.deadline(facts.now)), (None, None));
    table.advance(read(state(json!({"x": 7000}))), facts, out);
    let due = facts.now + Duration::from_secs(7);
    assert_eq!([table.claim_at(facts.now), table.deadline(facts.now)], [Some(due); 2]);
    assert_eq!((table.claim_at(due), table.prompt(due)), (None, Some(Prompt::Stalled)));
    table.advance(read(state(json!({"x": u64::MAX}))), facts, out);
    assert_eq!(table.prompt(due), None);
}

#[test]
fn changing_sides_is_not_losing_ones_seat() {
    let (facts, out) = (facts(), &mut Cues::default());
    let mut table = at(classic(1, "b2", json!({})), facts);
    let swapped = json!({"x": {"id": BOB, "name": "Bob"}, "o": {"id": ADA, "name": "Ada"}});
    table.advance(read(classic(1, "b2", swapped)), facts, out);
    assert_eq!((table.mark(), table.is_my_turn(), said(out)), (Some(Mark::O), true, String::new()));
}
