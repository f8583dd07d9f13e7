//! Side bets: the reference figures, pay tables as people write them, and counting.

use std::collections::BTreeSet;

use crate::harness::{Row, Scratch, in_repository, read_csv};

fn reference(name: &str) -> Vec<Row> {
    read_csv(&in_repository(&format!("tests/reference/blackjack/{name}.csv")))
}

fn benchmark(more: &str) -> Scratch {
    let chart = in_repository("configs/charts/s17_das.csv");
    Scratch::blackjack(&format!("player.strategy = {chart:?}\n{more}"))
}

/// Solves a variant for each distinct row, and holds the `columns` of a table to the reference's.
fn assert_matches(name: &str, key: &str, columns: &[(&str, &str)]) -> Vec<Row> {
    let rows = reference(name);
    let cell = |row: &Row, column: &str| row.0.get(column).cloned().unwrap_or_default();
    let case = |row: &Row| ["bet", "decks", "hit_soft_17", "paytable"].map(|it| cell(row, it));
    let mut config = "simulation.rounds = 0\n".to_owned();
    for case @ [bet, decks, hits, pays] in &rows.iter().map(case).collect::<BTreeSet<_>>() {
        let pays = if pays.is_empty() {
            "{}".to_owned()
        } else {
            format!("{{ pays = [{}] }}", pays.replace('_', ", "))
        };
        config += &format!(
            "[[variant]]\nname = '{}'\nrules.decks = {decks}\nrules.hit_soft_17 = {}\nside_bets.{bet} = {pays}\n",
            case.join("|"),
            hits == "true"
        );
    }
    let scratch = Scratch::blackjack(&config);
    scratch.run(&[]);
    let found = scratch.table(name);
    for expected in &rows {
        let is_it = |row: &&Row| {
            row.text("variant") == case(expected).join("|") && row.text(key) == expected.text(key)
        };
        let row = found.iter().find(is_it).unwrap_or_else(|| panic!("nothing for {expected:?}"));
        for (own, theirs) in columns {
            assert!(
                (row.number(own) - expected.number(theirs)).abs() < 1e-11,
                "{row:?} for {expected:?}"
            );
        }
    }
    found
}

#[test]
fn every_reference_row_matches() {
    let figures =
        [("exact_ev", "ev"), ("exact_sd", "sd"), ("exact_hit_frequency", "hit_frequency")];
    assert_matches("side_bets", "bet", &figures);
    assert_matches("side_bet_removal", "card", &[("effect", "effect")]);
    let outcomes =
        assert_matches("side_bet_outcomes", "outcome", &[("exact_probability", "probability")]);
    let combinations = |bet: &str| -> Vec<&str> {
        let own =
            outcomes.iter().filter(|row| row.text("variant").starts_with(&format!("{bet}|6|")));
        own.map(|row| row.text("combinations")).collect()
    };
    // These sum to the ways to choose three of 312 cards, and two.
    assert_eq!(
        combinations("twenty_one_plus_3"),
        ["1040", "10368", "25272", "155520", "292896", "4528224"]
    );
    assert_eq!(combinations("perfect_pairs"), ["780", "936", "1872", "44928"]);
}

#[test]
fn a_cut_card_moves_the_bets_as_the_reference_says() {
    let scratch = benchmark(
        "simulation.rounds = 1e8\n[side_bets]\nlucky_ladies = true\nover_13 = true\nunder_13 = true",
    );
    scratch.run(&[]);
    for (row, (dealt, error)) in scratch.table("side_bets").iter().zip([
        (-0.24872, 4e-5),
        (-0.06659, 2e-5),
        (-0.09970, 2e-5),
    ]) {
        let allowed = 4.0 * row.number("ev_se").hypot(error);
        assert!((row.number("ev") - dealt).abs() < allowed, "{row:?}");
        assert!(
            (row.number("exact_ev") - dealt).abs() > allowed,
            "the fresh shoe would pass: {row:?}"
        );
    }
}

#[test]
fn pays_go_by_position_or_by_name_and_changing_them_replays_nothing() {
    let with = |pays: &str| format!("simulation.rounds = 5e5\n[side_bets.royal_match]\n{pays}");
    let scratch = Scratch::blackjack(&with(""));
    scratch.run(&[]);
    let mut tables = BTreeSet::new();
    for pays in [
        "pays = [10, 3]",
        "pays = { suited = 3, royal_match = '10:1' }",
        "royal_match = 10\nsuited = '6 to 2'",
        "pays = [10, 1]\nsuited = 3",
    ] {
        scratch.configure(&with(pays));
        scratch.run(&[]);
        assert_eq!((scratch.played(), &scratch.record()["solved"]), (0, &0.into()));
        tables.insert(scratch.read("out/side_bets.csv"));
    }
    scratch.configure(&with("suited = 1"));
    scratch.run(&["--set", "side_bets.royal_match.pays=[10, 3]"]);
    tables.insert(scratch.read("out/side_bets.csv"));
    scratch.configure(&with("pays = [10, 3]"));
    assert_eq!(tables.len(), 1);
    assert!(scratch.table("side_bets")[0].number("ev") > 0.0);
    scratch.assert_equals_fresh_run();
}

#[test]
fn a_search_finds_what_a_flush_must_pay() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\n[search]\nfigure = 'exact_twenty_one_plus_3_edge'\n\
        vary = 'side_bets.twenty_one_plus_3.flush'\nfrom = 1\nto = 20\ntarget = '5%'",
    );
    scratch.run(&[]);
    // At 9 to 1 the edge is the first, and each unit less adds the chance of a flush.
    let expected = 9.0 - (0.05 - 0.032_385_724_430) / 0.058_423_559_637;
    assert!((scratch.table("search")[0].number("value") - expected).abs() < 1e-6);
}

#[test]
fn side_bets_give_the_same_bytes_in_shards_and_on_any_back_end() {
    for study in ["edge", "counting"] {
        let scratch = Scratch::blackjack(&format!(
            "study = '{study}'\nsimulation.rounds = 8e5\nrules.decks = 2\n[side_bets.lucky_lucky]\n[sweep]\n\
            side_bets.buster = [false, true]\nside_bets.lucky_lucky.pays = [\
            [200, 100, 50, 30, 15, 3, 2, 2], [200, 100, 50, 30, 10, 3, 2, 2]]"
        ));
        scratch.run(&["--shard", "0/2", "--backend", "scalar"]);
        scratch.run(&["--shard", "1/2"]);
        scratch.simrun(&["merge", "run.toml", "--out", "out"]).expect(0, &[]);
        assert_eq!(scratch.table("side_bets").len(), 2 + 2 * 2);
        scratch.assert_equals_fresh_run();
    }
}

#[test]
fn a_side_bet_leaves_the_main_bet_as_it_was() {
    let scratch = Scratch::blackjack(
        "study = 'counting'\nsimulation.rounds = 1e6\nsweep.side_bets.super_sevens = [false, true]",
    );
    scratch.run(&[]);
    let [without, with] = <[Row; 2]>::try_from(scratch.table("summary")).unwrap();
    assert_eq!(
        ["score", "score_se", "sd"].map(|it| without.text(it)),
        ["score", "score_se", "sd"].map(|it| with.text(it))
    );
    assert_eq!([with.text("super_sevens_count"), with.text("super_sevens_per_hour")], ["", "0"]);
}

#[test]
fn a_counter_wins_lucky_ladies_as_the_reference_says() {
    let scratch = benchmark(
        "study = 'counting'\n[simulation]\nrounds = 1e8\nvariance_reduction = false\n[side_bets.under_13]\n[sweep]\n\
        side_bets.lucky_ladies.pays = [[1000, 125, 19, 9, 4], [1000, 200, 25, 10, 4]]",
    );
    scratch.run(&[]);
    let (counts, bets) = (scratch.table("side_bet_counts"), scratch.table("side_bets"));
    let is_of = |row: &Row, pays: &str| {
        row.text("bet") == "lucky_ladies" && row.text("variant").ends_with(&pays.replace('_', " "))
    };
    for expected in
        reference("lucky_ladies_counts").iter().filter(|it| !it.text("true_count").contains(" or "))
    {
        let is_it = |row: &&Row| {
            is_of(row, expected.text("paytable"))
                && row.text("true_count") == expected.text("true_count")
        };
        let row = counts.iter().find(is_it).unwrap();
        let allowed = 4.0 * row.number("ev_se").hypot(expected.number("ev_se"));
        assert!(
            (row.number("ev") - expected.number("ev")).abs() < allowed,
            "{row:?} for {expected:?}"
        );
    }
    for (pays, count, per_hour) in
        [("125 19 9 4", 6.0, 1.376 * 0.0503), ("200 25 10 4", 4.0, 4.648 * 0.0595)]
    {
        let row = bets.iter().find(|row| is_of(row, pays)).unwrap();
        // At that count itself the bet wins by only one to three errors of this run.
        assert!(
            [count, count + 1.0].contains(&row.number("count"))
                && row.text("direction") == "and above",
            "{row:?}"
        );
        assert!(
            (row.number("per_hour") - per_hour).abs() < 4.0 * row.number("per_hour_se"),
            "{row:?}"
        );
    }
    let under = bets.iter().find(|row| row.text("bet") == "under_13").unwrap();
    assert!(
        under.text("direction") == "and below" && under.number("correlation") < -0.3,
        "{under:?}"
    );
}

#[test]
fn a_usual_table_that_favours_the_player_gets_a_warning() {
    let scratch = Scratch::blackjack("simulation.rounds = 0\n[side_bets.match_the_dealer]");
    assert!(!scratch.run(&[]).stderr.contains("warning"));
    scratch.attempt(&["--set", "rules.game=spanish_21"]).expect(0, &["favours the player"]);
}

#[test]
fn a_bad_side_bet_is_refused_with_its_cause() {
    for (config, words) in [
        ("[side_bets.lucky_lady]", "did you mean `side_bets.lucky_ladies`"),
        ("[side_bets.perfect_pairs]\npays = [25, 12]", "perfect_pair, colored_pair, mixed_pair"),
        ("[side_bets.perfect_pairs]\npays = [25, -12, 6]", "for `colored_pair`"),
        (
            "[side_bets.perfect_pairs]\ncoloured_pair = 12",
            "did you mean `side_bets.perfect_pairs.colored_pair`",
        ),
        ("[side_bets.perfect_pairs]\npays.mixed = 12", "has no outcome `mixed`"),
        (
            "table.shoe = [8, 8, 8, 8, 8, 8, 8, 8, 8, 32]\n[side_bets.royal_match]",
            "needs suits and faces",
        ),
        ("rules.game = 'double_exposure'\n[side_bets.insurance]", "is not offered"),
        ("side_bets.royal_match = [10, 3]", "`side_bets.royal_match.pays`"),
        ("headline = 'buster_edge'", "it needs `[side_bets.buster]`"),
        ("search = { figure = 'exact_sd', between = [1, 2] }", "`rules.max_hands = 1`"),
        ("study = 'learn'\n[side_bets.buster]", "edge"),
    ] {
        Scratch::blackjack(config).attempt(&[]).expect(2, &[words, "run.toml:"]);
    }
}
