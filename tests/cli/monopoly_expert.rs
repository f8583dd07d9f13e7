//! The `expert` bot in whole games, and the `advice` study.

use crate::harness::{Scratch, in_repository};

#[test]
fn the_expert_wins_far_more_than_its_share() {
    let config = "simulation.games = 500\ntable.players = ['expert', 'trader', 'trader', 'trader']";
    let scratch = Scratch::monopoly("games", config);
    scratch.run(&[]);
    let expert = &scratch.table("players")[0];
    assert!(expert.number("win_rate") - 4.0 * expert.number("win_rate_se") > 0.4, "{expert:?}");
}

#[test]
fn with_every_part_off_it_plays_as_cautious_does() {
    let parts = ["buying", "building", "trading", "jail", "opponent_modelling"];
    let off = parts.map(|part| format!("expert.{part} = false\n")).concat();
    let lengths = |bot: &str, settings: &str| {
        let players = format!("table.players = ['{bot}', 'trader', 'greedy']");
        let scratch =
            Scratch::monopoly("games", &format!("simulation.games = 300\n{players}\n{settings}"));
        scratch.run(&[]);
        format!("{:?}", scratch.table("lengths"))
    };
    assert_eq!(lengths("expert", &off), lengths("cautious", ""));
}

#[test]
fn advice_answers_every_question_and_a_good_trade_beats_none() {
    let position = in_repository("configs/positions/crossroads.toml");
    let scratch = Scratch::monopoly(
        "advice",
        &format!("simulation.games = 300\ntable.position = {position:?}"),
    );
    scratch.run(&[]);
    let rows = scratch.table("advice");
    let advised = rows.iter().filter(|row| row.text("advised") == "true");
    let questions: Vec<_> = advised.map(|row| row.text("question")).collect();
    assert_eq!(questions, ["buy", "bid", "trade", "build", "jail"]);
    let never = rows.iter().find(|row| row.text("action") == "never trade").unwrap();
    assert!(never.number("diff") < -2.0 * never.number("diff_se"), "{never:?}");
}

#[test]
fn advice_needs_a_position() {
    Scratch::monopoly("advice", "").attempt(&[]).expect(2, &["advice needs a `table.position`"]);
}
