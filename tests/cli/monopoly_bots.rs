//! Bots that a config defines, and players' names.

use crate::harness::{Scratch, assert_refused};

fn games(config: &str) -> Scratch {
    Scratch::monopoly("games", &format!("simulation.games = 300\ntable.max_rounds = 150\n{config}"))
}

/// Returns the lines of a few games in which Ada, who has these habits, meets three traders.
fn replays(habits: &str) -> Vec<String> {
    let table = "table.players = ['mine', 'trader', 'trader', 'trader']\ntable.names = ['Ada']";
    let scratch = games(&format!(
        "{table}\nsweep.output.replay = {{ from = 0, to = 11 }}\n[bot.mine]\n{habits}"
    ));
    scratch.run(&[]);
    scratch.read("out/replay.txt").lines().map(|line| line.trim().to_owned()).collect()
}

fn count(lines: &[String], start: &str, end: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(start) && line.ends_with(end)).count()
}

#[test]
fn a_bot_that_is_only_like_another_plays_exactly_so() {
    for like in ["trader", "greedy", "cautious", "payback", "expert"] {
        let scratch = games(&format!(
            "bot.mine.like = '{like}'\nsweep.table.players = [['mine', 'trader'], ['{like}', 'trader']]"
        ));
        scratch.run(&[]);
        let summary = scratch.table("summary");
        assert_eq!(summary[0].text("turns"), summary[1].text("turns"));
        assert_eq!(scratch.record()["played"]["games"], summary[0].number("games") as u64);
    }
}

#[test]
fn habits_can_turn_one_baseline_into_another() {
    let bots = "[bot]\na = { like = 'trader', trades = false, reserve = 0, jail = 'pay' }\n\
        b = { like = 'greedy', trades = true, reserve = 200, jail = 'throw' }";
    let scratch = games(&format!(
        "sweep.table.players = [['a', 'b', 'b'], ['greedy', 'trader', 'trader']]\n{bots}"
    ));
    scratch.run(&[]);
    let summary = scratch.table("summary");
    assert_eq!(summary[0].text("turns"), summary[1].text("turns"));
}

#[test]
fn each_habit_shows_in_the_games() {
    let (price, bid, fine) = ("(the price)", "(the winning bid)", "(the fine)");
    let usual = replays("");
    assert!(count(&usual, "Ada pays", price) > 0 && count(&usual, "Holdings: Ada", "(hotel)") > 0);

    let abstainer = replays("buys = false\ngroup.dark_blue.bid_times = 1.5");
    assert_eq!(count(&abstainer, "Ada pays", price), 0);
    let won =
        abstainer.windows(2).filter(|it| it[0].starts_with("Ada pays") && it[0].ends_with(bid));
    let won: Vec<&str> = won.map(|lines| lines[1].as_str()).collect();
    assert!(
        !won.is_empty()
            && won.iter().all(|it| it.starts_with("Boardwalk") || it.starts_with("Park Place"))
    );

    let low = replays("builds_to = 2");
    let has =
        |words| low.iter().any(|line| line.starts_with("Holdings: Ada") && line.contains(words));
    assert!(has("2 houses") && !has("3 houses") && !has("hotel"));

    let fines =
        ["jail = 'pay'", "leaves_jail_below = 3"].map(|it| count(&replays(it), "Ada pays", fine));
    assert!(fines[0] > fines[1] && fines[1] > count(&usual, "Ada pays", fine), "{fines:?}");
    assert!(count(&replays("trades = false"), "offers", "which Ada refuses") > 0);
    assert!(
        count(&abstainer, "Ada does not bid for", "") > 0
            && count(&usual, "P1 bids up to", "and loses") > 0
    );
}

#[test]
fn a_search_finds_the_reserve_that_wins_most() {
    let scratch = games(
        "table.players = ['mine', 'trader']\nheadline = 'first_player_win_rate'\n\
        search = { vary = 'bot.mine.reserve', from = 0, to = 1400, goal = 'most' }",
    );
    scratch.run(&["--set", "simulation.games=2000"]);
    let steps = scratch.table("search_steps");
    let [best, hoarder] = [&scratch.table("summary")[0], &steps[steps.len() - 1]];
    let rate = "first_player_win_rate";
    assert!(best.number("reserve") < 500.0 && best.number(rate) > hoarder.number(rate) + 0.2);
}

#[test]
fn names_stay_text_and_play_nothing_again() {
    let scratch = games("output.replay = 0\noutput.each_game = true");
    scratch.run(&[]);
    scratch.run(&["--set", "table.names=['=Ada', '<b>Bo']"]);
    assert_eq!(scratch.record()["played"]["games"], 0);
    let names: Vec<_> =
        scratch.table("players").iter().map(|it| it.text("name").to_owned()).collect();
    assert_eq!(names, ["'=Ada", "<b>Bo", "", ""]);
    assert!(scratch.read("out/replay.txt").contains("Round 1: <b>Bo has"));
    assert!(!scratch.read("out/report.html").contains("<b>Bo"));
}

#[test]
fn faulty_bots_are_refused_and_idle_ones_are_spoken_of() {
    assert_refused(
        games,
        &[
            ("bot.mine.like = 'cautios'", "did you mean `cautious`?"),
            ("bot.mine.reserv = 4", "did you mean `bot.mine.reserve`?"),
            ("bot.mine.group.ornage.buys = false", "did you mean `orange`?"),
            ("bot.mine = { like = 'expert', reserve = 4 }", "`expert` has no habits"),
            ("bot.trader.reserve = 4", "a bot called `trader` already"),
            ("bot.mine.reserve = 4\ntable.players = ['mien', 'trader']", "did you mean `mine`?"),
            ("table.names = ['a', 'b', 'a']", "has `a` twice"),
            ("table.players = 2\ntable.names = ['a', 'b', 'c']", "3 names for 2 players"),
        ],
    );
    games("bot.mine.reserve = 4").attempt(&["--dry-run"]).expect(0, &["[bot.mine] has no effect"]);
    let crowd: String = (0..201).map(|number| format!("bot.b{number}.reserve = 4\n")).collect();
    games(&crowd).attempt(&["--dry-run"]).expect(2, &["200 names under [bot] at most"]);
}
