//! The `expert` bot in whole games, and the `advice` study.

use crate::harness::{Scratch, in_repository};

fn against(bot: &str, settings: &str) -> Scratch {
    let players = format!("table.players = ['expert', '{bot}', '{bot}', '{bot}']");
    let scratch = Scratch::monopoly("games", &format!("{players}\n{settings}"));
    scratch.run(&[]);
    scratch
}

#[test]
fn the_expert_wins_far_more_than_its_share() {
    for (bot, settings, least) in [
        ("trader", "simulation.games = 3000", 0.6),
        ("cautious", "simulation.games = 2000", 0.55),
        ("greedy", "simulation.games = 2000", 0.38),
        ("trader", "simulation.games = 500\nboard = 'cities'", 0.5),
    ] {
        let expert = &against(bot, settings).table("players")[0];
        let surely = expert.number("win_rate") - 4.0 * expert.number("win_rate_se");
        assert!(surely > least, "against {bot}, with {settings}: {expert:?}");
    }
}

/// A change here changes users' results: raise the version of `EXPERT` with it.
#[test]
fn the_experts_play_is_pinned() {
    let record = |bot| {
        let scratch = against(bot, "simulation.games = 256");
        let turns = scratch.table("summary")[0].number("turns");
        format!("{bot}: {} wins, {turns} turns", scratch.table("players")[0].number("wins"))
    };
    insta::assert_snapshot!(["trader", "greedy", "expert"].map(record).join("\n"));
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

fn advice(position: &str, games: u32) -> Scratch {
    let position = in_repository(&format!("configs/positions/{position}.toml"));
    let config = format!("simulation.games = {games}\ntable.position = {position:?}");
    let scratch = Scratch::monopoly("advice", &config);
    scratch.run(&[]);
    scratch
}

#[test]
fn advice_answers_every_question_and_the_play_outs_bear_it_out() {
    let scratch = advice("crossroads", 1000);
    let (rows, page) = (scratch.table("advice"), scratch.read("out/report.html"));
    let advised = rows.iter().filter(|row| row.text("advised") == "true");
    let questions: Vec<_> = advised.map(|row| row.text("question")).collect();
    assert_eq!(questions, ["buy", "bid", "trade", "build", "jail"]);
    assert!(questions.iter().all(|question| page.contains(&format!("Alternatives: {question}"))));
    for action in ["never trade", "pay the fine"] {
        let row = rows.iter().find(|row| row.text("action") == action).unwrap();
        assert!(row.number("diff") < -2.0 * row.number("diff_se"), "{row:?}");
    }
}

#[test]
fn advice_in_the_opening_is_to_leave_jail_and_to_outbid_the_list_price_for_a_group() {
    let rows = advice("opening", 200).table("advice");
    let row = |action| rows.iter().find(|row| row.text("action") == action).unwrap();
    assert_eq!(row("pay the fine").text("advised"), "true");
    let timid = row("bid up to 200");
    assert!(timid.number("diff") < -4.0 * timid.number("diff_se"), "{timid:?}");
}

#[test]
fn advice_needs_a_position() {
    Scratch::monopoly("advice", "").attempt(&[]).expect(2, &["advice needs a `table.position`"]);
}
