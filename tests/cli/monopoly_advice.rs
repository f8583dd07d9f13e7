//! The `advice` study.

use std::fs;

use crate::harness::{Row, Scratch, in_repository};

/// The bank has three houses, and the rival has the cash and the streets for them.
const LAST_HOUSES: &str = "
[[player]]
cash = 450
in_jail = true
deeds = [5, 6, 8, 9, 11, 13, 14]
buildings = { 6 = 4, 8 = 4, 9 = 4, 11 = 3, 13 = 3, 14 = 3 }
[[player]]
cash = 1500
square = 35
deeds = [16, 18, 19, 21, 23, 24, 25]
buildings = { 16 = 2, 18 = 3, 19 = 3 }
";

const OFFER: &str = "advice.offer = { with = 1, give = ['Kentucky Avenue'], get = ['New York Avenue'], cash = 100 }";

fn shipped(position: &str) -> String {
    fs::read_to_string(in_repository(&format!("configs/positions/{position}.toml"))).unwrap()
}

fn advice(position: &str, config: &str) -> Scratch {
    let common = "table.position = 'position.toml'\ntable.max_rounds = 150";
    let scratch = Scratch::monopoly("advice", &format!("{common}\n{config}"));
    scratch.write("position.toml", position);
    scratch
}

fn asking(position: &str, questions: &str, games: u32, more: &str) -> Scratch {
    let sizes = format!("simulation.games = {games}\nadvice.search_games = {}", 2 * games);
    let scratch = advice(position, &format!("advice.questions = {questions}\n{sizes}\n{more}"));
    scratch.run(&[]);
    scratch
}

fn advised(scratch: &Scratch) -> Row {
    let first = scratch.table("advice").remove(0);
    assert_eq!(first.text("advised"), "true");
    first
}

/// Returns a figure in units of its standard error.
fn in_errors(row: &Row, column: &str) -> f64 {
    row.number(column) / row.number(&format!("{column}_se"))
}

#[test]
fn every_question_is_answered_and_no_answer_is_refuted_by_its_own_games() {
    let scratch =
        asking(&shipped("crossroads"), "['buy', 'bid', 'trade', 'build', 'jail']", 400, "");
    let (rows, page) = (scratch.table("advice"), scratch.read("out/report.html"));
    let (advised, others): (Vec<_>, Vec<_>) =
        rows.iter().partition(|it| it.text("advised") == "true");
    let questions: Vec<_> = advised.iter().map(|row| row.text("question")).collect();
    assert_eq!(questions, ["buy", "bid", "trade", "build", "jail"]);
    assert!(questions.iter().all(|question| page.contains(&format!("Alternatives: {question}"))));
    for row in others.iter().filter(|row| !row.text("action").contains("player")) {
        assert!(in_errors(row, "diff") <= 2.0, "{row:?}");
    }
    for text in
        ["The position on the board", "the rivals are 3 trader", "2 houses", "Strong rivals"]
    {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn the_last_houses_are_bought_against_weak_and_strong_rivals() {
    let scratch = asking(LAST_HOUSES, "['build']", 800, "");
    assert_eq!(advised(&scratch).number("amount"), 300.0);
    assert!(scratch.read("out/advice.txt").contains("the last houses"));
    let rows = scratch.table("opponents");
    let idle: Vec<_> = rows.iter().filter(|row| row.text("action") == "build nothing").collect();
    assert_eq!(
        Vec::from_iter(idle.iter().map(|row| row.text("bots"))),
        ["1 trader", "1 trader", "1 expert"]
    );
    assert!(idle.iter().all(|row| in_errors(row, "diff") < -4.0), "{idle:?}");
}

#[test]
fn a_player_short_of_cash_mortgages_for_the_last_houses() {
    let poor = LAST_HOUSES.replace("cash = 450", "cash = 220");
    let scratch = asking(&poor, "['build']", 800, "");
    assert!(advised(&scratch).text("action").starts_with("mortgage Reading Railroad; then build"));
}

#[test]
fn the_master_can_be_advised() {
    let scratch = asking(LAST_HOUSES, "['jail']", 200, "table.players = ['master', 'trader']");
    assert_eq!(advised(&scratch).text("action"), "stay, and throw for a double");
    assert!(scratch.read("out/advice.txt").contains("`master` plays on"));
}

#[test]
fn a_fair_trade_is_a_gain_to_both_and_lies_within_its_range() {
    let scratch = asking(&shipped("crossroads"), "['trade']", 1600, "");
    let trade = advised(&scratch);
    assert!(trade.text("action").starts_with("give player 1"), "{trade:?}");
    assert!(scratch.table("chances")[..2].iter().all(|side| side.number("gain") > 0.0));
    let limits = scratch.table("break_even");
    assert_eq!([limits[0].text("gains"), limits[1].text("gains")], ["below", "above"]);
    assert!((limits[1].number("cash")..limits[0].number("cash")).contains(&trade.number("amount")));
}

#[test]
fn no_trade_is_advised_where_one_side_must_lose() {
    let duel = "[[player]]\ncash = 1000\nsquare = 0\ndeeds = [16, 18, 21]\n\
        [[player]]\ncash = 1000\nsquare = 0\ndeeds = [19, 23, 24]\n";
    // With a limit on the rounds every game has a winner, so what one gains the other loses.
    let scratch = asking(duel, "['trade']", 200, "rules.round_limit = 40");
    assert!(!advised(&scratch).text("action").contains("player"));
    assert!(scratch.read("out/advice.txt").contains("No fair trade"));
}

#[test]
fn an_offer_has_the_chances_of_the_position_that_it_leads_to() {
    let scratch = asking(&shipped("crossroads"), "['offer']", 1600, OFFER);
    let traded = shipped("crossroads").replace("Kentucky", "@").replace("New York", "Kentucky");
    let traded =
        traded.replace('@', "New York").replace("= 700", "= 600").replace("= 550", "= 650");
    let config = "seed = 2\nsimulation.games = 1600\ntable = { position = 'position.toml', max_rounds = 150, \
        players = ['expert', 'trader', 'trader', 'trader'] }";
    let games = Scratch::monopoly("games", config);
    games.write("position.toml", traded);
    games.run(&[]);
    for (offered, played) in scratch.table("chances").iter().zip(games.table("players")) {
        let gap = offered.number("with_trade") - played.number("wins") / 1600.0;
        assert!(
            gap.abs() < 4.0 * 2_f64.sqrt() * offered.number("with_trade_se"),
            "{offered:?} {played:?}"
        );
    }
}

#[test]
fn an_offer_is_a_gain_below_the_cash_at_which_it_breaks_even_and_a_loss_above() {
    let more = format!("{OFFER}\nsweep.advice.offer.cash = [-300, 500]");
    let scratch = asking(&shipped("crossroads"), "['offer']", 400, &more);
    let (summary, limits) = (scratch.table("summary"), scratch.table("break_even"));
    assert!(
        in_errors(&summary[0], "offer_gain") > 4.0 && in_errors(&summary[1], "offer_gain") < -4.0
    );
    assert_eq!(advised(&scratch).text("action"), "accept");
    let own = Vec::from_iter(limits.iter().filter(|row| row.text("player") == "0"));
    assert!(own.len() == 2 && own.iter().all(|row| (-300.0..500.0).contains(&row.number("cash"))));
}

#[test]
fn advice_has_the_same_bytes_when_resumed_or_sharded() {
    let config = format!("advice.search_games = 100\nsimulation.games = 300\n{OFFER}");
    let scratch = advice(&shipped("crossroads"), &config);
    scratch.run(&["--set", "simulation.games=1", "--threads", "1"]);
    scratch.run(&[]);
    assert_eq!(scratch.record()["solved"], 0);
    for shard in ["0/2", "1/2"] {
        scratch.simrun(&["run.toml", "--out", "shards", "--shard", shard]).expect(0, &[]);
    }
    scratch.simrun(&["merge", "run.toml", "--out", "shards"]).expect(0, &[]);
    assert!(scratch.csvs("out") == scratch.csvs("shards"));
}

#[test]
fn an_offer_that_cannot_be_made_is_refused_with_the_cause() {
    for (settings, cause) in [
        (
            "advice.offer = { with = 1, give = ['Boardwalk'] }",
            "Boardwalk, which is player 3's, not player 0's",
        ),
        ("advice.offer = { with = 1, get = ['Marvin Gardens'] }", "which the bank still has"),
        ("advice.offer.get = ['Vermont Avenue']", "while its group has buildings"),
        ("advice.offer.give = ['Baltic Avenue']", "needs `advice.offer.with`"),
        ("advice.offer = { with = 0, give = [3] }", "must be with another player"),
        ("advice.offer = { with = 4, give = [3] }", "a player from 0 to 3"),
        ("advice.offer = { with = 1, cash = 5 }", "has no deed"),
        ("advice.offer = { get = [19], cash = 701 }", "must be from -550 to 700"),
        ("advice.offer.get = [19]\nrules.trading = false", "`rules.trading` is off"),
        ("advice.questions = ['offer']", "needs a trade in [advice.offer]"),
        ("table.players = 4", "must be \"expert\" or \"master\""),
    ] {
        advice(&shipped("crossroads"), settings).attempt(&[]).expect(2, &[cause, "run.toml:"]);
    }
}

#[test]
fn advice_needs_a_position() {
    Scratch::monopoly("advice", "").attempt(&[]).expect(2, &["advice needs a `table.position`"]);
}
