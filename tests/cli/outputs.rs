//! The files and the text that a run produces.

use crate::harness::{Scratch, in_repository};

const EXACT: &str = "simulation.rounds = 0\n";

#[test]
fn every_csv_has_its_documented_header() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 1\noutput.hands = true\nsweep.rules.double_on = ['9-11']\nsweep.rules.blackjack_pays = ['6:5']",
    );
    scratch.run(&[]);
    let csvs = scratch.csvs("out");
    let headers: Vec<(&str, &str)> =
        csvs.iter().map(|(name, text)| (name.as_str(), text.lines().next().unwrap())).collect();
    let standard = "house_edge return_to_player final_wager element_of_risk sd hit_frequency \
        natural_rate double_rate split_rate surrender_rate bust_rate";
    let exact: String = standard.split(' ').map(|it| format!("exact_{it},")).collect();
    let simulated = standard.split(' ').filter(|&it| it != "sd").chain(["rounds_per_shoe"]);
    let simulated: String = simulated.map(|it| format!("{it},{it}_se,")).collect();
    let summary = &format!(
        "variant,double_on,blackjack_pays,exact_ev,exact_diff,{exact}rounds,ev,ev_se,ev_low,ev_high,\
        plain_ev,plain_ev_se,variance_ratio,sd,sd_se,win,win_se,push,push_se,loss,loss_se,\
        {simulated}estimator,diff,diff_se,stopped_by"
    );
    let expected = [
        ("convergence.csv", "variant,rounds,ev,ev_se,ev_low,ev_high"),
        ("dealer.csv", "variant,up_card,p17,p18,p19,p20,p21,p_blackjack,p_bust"),
        ("hands.csv", "variant,card1,card2,up_card,stand,hit,double,split,surrender,action"),
        ("outcomes.csv", "variant,net,exact_probability,probability,probability_se"),
        ("strategy.csv", "variant,kind,hand,2,3,4,5,6,7,8,9,T,A"),
        ("strategy_ev.csv", "variant,kind,hand,2,3,4,5,6,7,8,9,T,A"),
        ("summary.csv", summary),
    ];
    assert_eq!(headers, expected);
    // Neither may look like a date or a time to a spreadsheet.
    let row = &scratch.table("summary")[0];
    assert_eq!([row.text("double_on"), row.text("blackjack_pays")], ["9 to 11", "1.2"]);
}

#[test]
fn results_go_to_a_folder_named_after_the_config() {
    let scratch = Scratch::blackjack(EXACT);
    assert!(scratch.simrun(&["run.toml"]).expect(0, &[]).stdout.contains("summary.csv"));
    scratch.simrun(&["run.toml", "--set", "name=other"]).expect(0, &[]);
    assert!(
        scratch.csvs("results/run").len() == 6
            && scratch.csvs("results/run") == scratch.csvs("results/other")
    );
}

#[test]
fn one_variant_shows_its_chart_and_a_cut_card_is_explained() {
    let scratch = Scratch::blackjack("simulation.rounds = 1");
    let shown = scratch.run(&[]).stdout;
    assert!(
        shown.contains("11  Dh Dh Dh Dh Dh Dh Dh Dh Dh H") && shown.contains("cut card"),
        "{shown}"
    );
    let shown = scratch.run(&["--set", "sweep.table.rounds_per_shoe=[1, 2]"]).stdout;
    assert!(
        !shown.contains("Dh") && !shown.contains("cut card") && shown.contains("baseline"),
        "{shown}"
    );
}

#[test]
fn quiet_prints_warnings_only() {
    let scratch = Scratch::blackjack(EXACT);
    let ended = scratch.run(&["--quiet"]);
    assert_eq!([ended.stdout, ended.stderr], ["", ""]);
    scratch
        .attempt(&["--quiet", "--set", "rules.decks=infinite", "--set", "table.burn_cards=1"])
        .expect(0, &["warning: `table.burn_cards`"]);
}

#[test]
fn more_rounds_than_a_shoe_is_sure_to_hold_get_a_warning() {
    let scratch = Scratch::blackjack("simulation.rounds = 0\nrules.decks = 1");
    assert!(!scratch.run(&["--set", "table.rounds_per_shoe=5"]).stderr.contains("warning"));
    scratch
        .attempt(&["--set", "table.rounds_per_shoe=10"])
        .expect(0, &["some shoes run out first"]);
}

#[test]
fn a_dry_run_lists_the_variants_of_every_shipped_config_and_writes_nothing() {
    let scratch = Scratch::blackjack("");
    let configs =
        std::fs::read_dir(in_repository("configs")).unwrap().map(|entry| entry.unwrap().path());
    for config in configs.filter(|path| path.is_file()) {
        let ended = scratch.simrun(&[config.to_str().unwrap(), "--dry-run"]).expect(0, &[]);
        assert!(
            ended.stderr.starts_with(&format!("{} variant", ended.stdout.lines().count())),
            "{}",
            ended.stderr
        );
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn the_main_sweep_orders_its_rules_as_players_know_them() {
    let scratch = Scratch::blackjack("");
    let config = in_repository("configs/bj_rules.toml");
    scratch
        .simrun(&[config.to_str().unwrap(), "--out", "out", "--set", "simulation.rounds=1"])
        .expect(0, &[]);
    let evs: Vec<f64> = scratch.table("summary").iter().map(|row| row.number("exact_ev")).collect();
    assert_eq!(evs.len(), 160);
    // Each axis, by its stride and length, and whether a step along it helps the player.
    for (stride, length, helps) in
        [(32, 5, true), (16, 2, false), (8, 2, false), (4, 2, true), (1, 4, false)]
    {
        for variant in (0..evs.len()).filter(|variant| variant / stride % length > 0) {
            assert_eq!(
                evs[variant] > evs[variant - stride],
                helps,
                "variant {variant}, stride {stride}"
            );
        }
    }
}

#[test]
fn the_written_chart_reads_back_from_beside_the_config() {
    let scratch =
        Scratch::blackjack("simulation.rounds = 1\nrules = { decks = 1, surrender = 'late' }");
    scratch.run(&[]);
    scratch.write("elsewhere/mine.csv", scratch.read("out/strategy.csv"));
    scratch
        .write("elsewhere/run.toml", scratch.read("run.toml") + "\nplayer.strategy = 'mine.csv'");
    scratch.simrun(&["elsewhere/run.toml", "--out", "again"]).expect(0, &[]);
    let mut again = scratch.csvs("again");
    assert_eq!(
        again.remove("differences.csv").unwrap(),
        "variant,kind,hand,up_card,played,best,cost\n"
    );
    assert_eq!(scratch.csvs("out"), again);
}

#[test]
fn a_cell_of_the_chart_has_the_ev_of_its_hands() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\noutput.hands = true\nrules = { decks = 'infinite', surrender = 'late' }",
    );
    scratch.run(&[]);
    let (cells, hands) = (scratch.table("strategy_ev"), scratch.table("hands"));
    for (kind, total, cards, up, action) in [
        ("hard", "11", ["5", "6"], "6", "double"),
        ("hard", "16", ["7", "9"], "T", "surrender"),
        ("soft", "18", ["A", "7"], "A", "hit"),
        ("pair", "8", ["8", "8"], "T", "split"),
        ("pair", "T", ["T", "T"], "6", "stand"),
    ] {
        let cell =
            cells.iter().find(|row| [row.text("kind"), row.text("hand")] == [kind, total]).unwrap();
        let hand = hands
            .iter()
            .find(|row| {
                ["card1", "card2", "up_card"].map(|key| row.text(key)) == [cards[0], cards[1], up]
            })
            .unwrap();
        assert_eq!(hand.text("action"), action);
        assert!((cell.number(up) - hand.number(action)).abs() < 1e-14, "{cell:?}, {hand:?}");
    }
}

#[test]
fn stand_on_adds_the_chance_of_busting() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\nrules.decks = 'infinite'\n[[variant]]\nname = '=chart'\n[[variant]]\nname = 'dealer'\nplayer.stand_on = 17",
    );
    scratch.run(&[]);
    let rows = scratch.table("summary");
    assert_eq!([rows[0].text("variant"), rows[0].text("bust")], ["'=chart", ""]);
    // The well-known chance that a dealer who stands on soft 17 busts.
    assert!((rows[1].number("bust") - 0.2816).abs() < 5e-5);
}

#[test]
fn run_json_has_the_resolved_config() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\nsweep.table.penetration = { from = 0.6, to = 0.8, step = 0.1 }",
    );
    scratch.run(&["--threads", "3", "--set", "rules.decks=2"]);
    let record = scratch.record();
    assert_eq!(
        (&record["version"], &record["threads"]),
        (&env!("CARGO_PKG_VERSION").into(), &3.into())
    );
    assert_eq!(
        (&record["config"]["rules"]["decks"], &record["config"]["rules"]["max_hands"]),
        (&2.into(), &4.into())
    );
    assert_eq!(record["config"]["sweep"]["table.penetration"], serde_json::json!([0.6, 0.7, 0.8]));
}

#[test]
fn shoes_that_lack_whole_ranks_give_no_nonsense() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 1\noutput.hands = true\ntable.rounds_per_shoe = 1\n[sweep]\nplayer.strategy = ['total', 'composition']\n\
        table.shoe = [[0,0,0,0,0,0,0,0,0,40], [1,0,0,0,0,0,0,0,0,40], [200,0,0,0,0,0,0,0,0,1], [0,0,0,0,0,0,0,40,0,0]]",
    );
    scratch.run(&[]);
    for row in scratch.table("summary") {
        assert!(
            (row.number("ev") - row.number("exact_ev")).abs() <= 4.0 * row.number("ev_se") + 1e-12,
            "{row:?}"
        );
    }
    assert!(
        scratch.csvs("out").values().all(|text| !text.contains("NaN") && !text.contains("inf"))
    );
}
