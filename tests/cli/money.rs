//! Money, and the ramp that wins most at a given risk.

use crate::harness::{Row, Scratch, assert_agrees, assert_refused, in_repository};

const MONEY: &str =
    "money = { bankroll = '$20,000', minimum = '$10', maximum = '$500', chip = '$5' }";

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-9, "{found} against {expected}");
}

#[test]
fn money_replaces_the_bankroll_and_the_spread_and_plays_nothing_again() {
    let scratch = Scratch::counting(
        "simulation.rounds = 2e6\nbetting.rounds_per_hour = 80\n\
        [[variant]]\nname = 'units'\nbetting = { bankroll = 800, spread = 20 }\n\
        [[variant]]\nname = 'typed'\nmoney = { bankroll = '$20,000', minimum = '$25', maximum = '$500' }\n\
        [[variant]]\nname = 'european'\nmoney = { bankroll = '20.000 €', minimum = '25,00 €', maximum = 500 }",
    );
    assert!(scratch.run(&[]).stdout.contains("N0"));
    let [units, typed, european] = <[Row; 3]>::try_from(scratch.table("summary")).unwrap();
    assert_eq!(
        (scratch.played() as f64, units.text("money_per_hour")),
        (units.number("rounds"), "")
    );
    for row in [typed, european] {
        assert_eq!(row.text("risk_of_ruin"), units.text("risk_of_ruin"));
        for (in_money, in_units) in [
            ("money_per_hour", "ev_per_hour"),
            ("money_per_hour_se", "ev_per_hour_se"),
            ("money_sd_per_hour", "sd_per_hour"),
            ("money_bankroll_for_risk", "bankroll_for_risk"),
        ] {
            assert_close(row.number(in_money), 25.0 * units.number(in_units));
        }
        assert_close(row.number("n0_hours"), units.number("n0") / 80.0);
    }
    for row in scratch.rows_of("counts", "typed") {
        assert!((row.number("money_bet") - 25.0 * row.number("bet")).abs() < 1e-6);
    }
    assert!(scratch.read("out/report.html").contains("With a bankroll of $20,000"));
}

#[test]
fn a_flat_bettor_is_told_his_loss_an_hour() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 1e6\nmoney.minimum = '£25'\nbetting.rounds_per_hour = 64\n\
        sweep.rules.game = ['blackjack', 'switch']",
    );
    scratch.run(&[]);
    let summary = scratch.table("summary");
    for (row, bets) in summary.iter().zip([25.0, 50.0]) {
        assert_close(row.number("money_per_hour"), 64.0 * bets * row.number("ev"));
        assert_close(row.number("money_sd_per_hour"), 8.0 * bets * row.number("sd"));
    }
    assert_close(summary[0].number("exact_money_per_hour"), 1600.0 * summary[0].number("exact_ev"));
    assert!(scratch.read("out/report.html").contains("a flat bettor loses £6."));
}

#[test]
fn the_bets_for_a_risk_keep_to_it_on_other_shoes() {
    let fitted =
        Scratch::counting(&format!("simulation.rounds = 1e7\nbetting.ramp = 'for_risk'\n{MONEY}"));
    fitted.run(&[]);
    let (summary, counts) = (fitted.table("summary").remove(0), fitted.table("counts"));
    let bets: Vec<f64> = counts.iter().map(|row| row.number("money_bet")).collect();
    assert!(
        bets.is_sorted() && bets.iter().all(|bet| bet % 5.0 == 0.0 && (10.0..=500.0).contains(bet))
    );
    assert_eq!(
        (summary.text("verdict"), summary.text("win_for_risk")),
        ("play", summary.text("money_per_hour"))
    );
    assert!((0.04..=0.05).contains(&summary.number("risk_of_ruin")), "{summary:?}");

    let steps =
        counts.iter().map(|row| format!("{} = {}", row.text("true_count"), row.text("bet")));
    let steps = steps.collect::<Vec<_>>().join(", ");
    let given = Scratch::counting(&format!(
        "seed = 2\nsimulation.rounds = 4e7\nbetting.ramp = {{ {steps} }}\n{MONEY}"
    ));
    assert_eq!(given.run(&["--quiet"]).stderr, "");
    let fresh = given.table("summary").remove(0);
    for figure in ["money_per_hour", "risk_of_ruin"] {
        assert_agrees(
            &summary,
            figure,
            fresh.number(figure),
            fresh.number(&format!("{figure}_se")),
        );
    }
}

#[test]
fn a_kelly_fraction_is_a_risk_by_another_name() {
    let scratch = Scratch::counting(
        "simulation.rounds = 1e7\nbetting = { ramp = 'for_risk', bankroll = 3000, spread = 100 }\n\
        sweep.betting.kelly_fraction = [0.5, 1]",
    );
    scratch.run(&[]);
    for row in scratch.table("summary") {
        // The ramp leaves room for one standard error.
        let wanted = 3000.0 * row.number("kelly_fraction") - row.number("kelly_bankroll_se");
        assert_agrees(&row, "kelly_bankroll", wanted, 0.0);
    }
}

#[test]
fn tables_are_ranked_at_equal_risk_and_the_rest_say_why_not() {
    let scratch = Scratch::counting(&format!(
        "simulation.rounds = 4e6\nbetting.ramp = 'for_risk'\n{MONEY}\n\
        [[variant]]\nname = 'dear'\nmoney = {{ minimum = 200, maximum = 5000 }}\n\
        [[variant]]\nname = 'mean'\nrules.blackjack_pays = 1.2\nmoney.maximum = 20\n\
        [[variant]]\nname = 'fair'\n[[variant]]\nname = 'deep'\ntable.penetration = 0.9"
    ));
    let ended = scratch.run(&[]).expect(
        0,
        &[
            "\"dear\", even the minimum bet is too much for a bankroll of $20,000",
            "\"mean\", the game should not be played",
        ],
    );
    assert!(
        ended.stdout.contains("“deep” has the highest win an hour at equal risk"),
        "{}",
        ended.stdout
    );
    let summary = scratch.table("summary");
    let cells = |column| summary.iter().map(|row| row.text(column)).collect::<Vec<_>>();
    assert_eq!(cells("verdict"), ["minimum too high", "do not play", "play", "play"]);
    assert_eq!(cells("win_for_risk")[..2], ["", ""]);
    assert!(summary[0].number("money_per_hour") > summary[3].number("money_per_hour"));
    assert!(summary[0].number("risk_of_ruin") > 0.3);
}

#[test]
fn a_search_finds_the_bankroll_for_a_win_in_money() {
    let scratch = Scratch::counting(
        "simulation.rounds = 4e6\nbetting.ramp = 'for_risk'\nmoney = { minimum = 5, maximum = 5000 }\n\
        search = { vary = 'money.bankroll', from = '$10,000', to = '$90,000', target = 40 }",
    );
    scratch.run(&[]);
    assert_eq!(scratch.table("search")[0].text("reached"), "true");
    assert_agrees(&scratch.table("summary")[0], "money_per_hour", 40.0, 0.0);
}

#[test]
fn the_scouting_config_ranks_five_tables_and_gives_each_a_card() {
    let (scratch, config) = (Scratch::blackjack(""), in_repository("configs/bj_scouting.toml"));
    let quickly =
        ["--set=simulation.rounds=3e6", "--set=counting.index_rounds=1e5", "--set=trips.count=100"];
    scratch
        .simrun(&[&[config.to_str().unwrap(), "--out", "out"], &quickly[..]].concat())
        .expect(0, &[]);
    let (summary, report) = (scratch.table("summary"), scratch.read("out/report.html"));
    let is_played = |row: &&Row| row.text("verdict") == "play";
    assert_eq!(summary.iter().filter(is_played).count(), 3);
    assert_eq!(report.matches("The card to print and learn").count(), 5);
    for words in [
        "Ranked by win an hour at equal risk",
        "at equal risk: $",
        "minimum too high: the SCORE is",
        "2 spots of $",
        "Insurance",
        "<b>S≥+",
        "for a new shoe",
    ] {
        assert!(report.contains(words), "{words}");
    }
}

#[test]
fn what_may_not_be_meant_gets_a_warning() {
    let trip = "money.minimum = '$25'\ntrips = { hours = 1, goal = 200 }";
    for (config, warning) in [
        ("money.minimum = 10\nbetting.ramp = 'for_risk'", "the bankroll is 1000 betting units"),
        ("money.minimum = 10\nbetting.ramp = 'for_risk'", "the highest bet is 12 betting units"),
        ("betting.kelly_fraction = 0.5", "only where `betting.ramp` is \"for_risk\""),
        (trip, "in betting units, and comes to $5,000"),
    ] {
        Scratch::counting(config).attempt(&["--dry-run"]).expect(0, &[warning]);
    }
    let scratch = Scratch::blackjack(
        "headline = 'money_per_hour'\nsimulation.rounds = 1\nsweep.money.minimum = ['$10', '₩10,000']",
    );
    scratch.run(&[]);
    assert!(scratch.read("out/report.html").contains("not all in one currency"));
}

#[test]
fn bad_sums_are_refused_with_their_cause() {
    assert_refused(
        Scratch::counting,
        &[
            ("trips = { hours = 1, goal = '20%' }", "a number of betting units"),
            ("money = { minimum = 5, bankroll = 1e15 }", "the limit is 1e13"),
            ("money.bankroll = '$20,000'", "needs `money.minimum`"),
            ("money = { minimum = 10, bankroll = 20.000 }", "write 20_000 or 20"),
            ("money = { minimum = '$10', bankroll = '€5,000' }", "one currency"),
            ("money = { minimum = '$10-$500' }", "a sum of money above 0"),
            ("money = { minimum = -5 }", "a sum of money above 0"),
            ("money = { minimum = 25, maximum = 10 }", "from 1 to"),
            (
                "money = { minimum = 30, maximum = 40, chip = 25 }",
                "no whole number of `money.chip`",
            ),
            ("money.minimum = $25", "in quotes"),
            ("betting = { risk = 0.1, kelly_fraction = 0.5 }", "cannot both be set"),
            ("headline = 'money_per_hour'", "needs `money.minimum`"),
        ],
    );
    let changed =
        Scratch::counting("betting.ramp = { 2 = 30 }\nmoney = { minimum = 25, maximum = 500 }");
    changed.attempt(&["--dry-run"]).expect(0, &["within the table's limits"]);
}
