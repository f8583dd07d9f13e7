//! The `expert` and the `master` in whole games.

use crate::harness::Scratch;

fn against(bot: &str, settings: &str) -> Scratch {
    one_against_three("expert", bot, settings)
}

fn one_against_three(own: &str, bot: &str, settings: &str) -> Scratch {
    let players = format!("table.players = ['{own}', '{bot}', '{bot}', '{bot}']");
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

#[test]
fn the_master_wins_more_than_the_expert_does() {
    for (bot, games, experts_share) in [("trader", 1200, 0.665), ("expert", 300, 0.25)] {
        let master = &one_against_three("master", bot, &format!("simulation.games = {games}"))
            .table("players")[0];
        let surely = master.number("win_rate") - 4.0 * master.number("win_rate_se");
        assert!(surely > experts_share, "against {bot}: {master:?}");
    }
}

/// A change here changes users' results: raise the version of `MASTER` with it.
#[test]
fn the_masters_play_is_pinned() {
    let record = |(bot, rounds)| {
        let settings = format!("simulation.games = 256\ntable.max_rounds = {rounds}");
        let scratch = one_against_three("master", bot, &settings);
        let turns = scratch.table("summary")[0].number("turns");
        format!("{bot}: {} wins, {turns} turns", scratch.table("players")[0].number("wins"))
    };
    let tables = [("trader", 1000), ("greedy", 100), ("expert", 40)];
    insta::assert_snapshot!(tables.map(record).join("\n"));
}

#[test]
fn the_experts_switches_leave_the_master_alone() {
    let [whole, switched] = ["", "expert.trading = false"].map(|switch| {
        let players = "table.players = ['master', 'trader', 'trader']";
        let scratch =
            Scratch::monopoly("games", &format!("simulation.games = 50\n{players}\n{switch}"));
        let has_warned = scratch.run(&[]).stderr.contains("no effect without an `expert`");
        (has_warned, scratch.read("out/lengths.csv"))
    });
    assert_eq!((whole.0, switched.0), (false, true));
    assert_eq!(whole.1, switched.1);
}
