//! `[adjust]`, boards in spreadsheets, the house rules' keys, and the chain as it is taught.

use std::fs;

use crate::harness::{Scratch, assert_refused, in_repository};

const SHORT_RUN: &str = "simulation.games = 300\ntable.max_rounds = 150\n";

fn classic(extension: &str) -> String {
    fs::read_to_string(in_repository(&format!("configs/boards/classic.{extension}"))).unwrap()
}

fn games(config: &str) -> Scratch {
    Scratch::monopoly("games", config)
}

#[test]
fn an_adjusted_board_plays_as_one_that_is_edited_by_hand() {
    let adjust = "[adjust]\ntax_times = 0.575\n\
        group.Brown = { rent_times = 1.25, house_cost = 35, price_times = 3 }\n\
        square.'Baltic Avenue'.rent_times = 2\n\
        square.'St. James Place'.rent = 99\n\
        square.1.price = 450\n\
        square.'reading railroad'.rent = [1, 2, 3, 4]";
    let mut edited = classic("toml");
    for (from, to) in [
        (
            "60, house_cost = 50, rent = [2, 10, 30, 90, 160, 250]",
            "450, house_cost = 35, rent = [3, 13, 38, 113, 200, 313]",
        ),
        (
            "60, house_cost = 50, rent = [4, 20, 60, 180, 320, 450]",
            "180, house_cost = 35, rent = [10, 50, 150, 450, 800, 1125]",
        ),
        ("[14, 70,", "[99, 70,"),
        ("[25, 50, 100, 200]", "[1, 2, 3, 4]"),
        ("\"tax\", amount = 200", "\"tax\", amount = 115"),
        ("\"tax\", amount = 100", "\"tax\", amount = 58"),
    ] {
        edited = edited.replacen(from, to, 1);
    }
    let position = format!(
        "advice.search_games = 100\ntable.position = {:?}\n",
        in_repository("configs/positions/midgame.toml")
    );
    for (study, more) in [
        ("games", "table.players = ['trader', 'payback', 'expert']\n"),
        ("value", ""),
        ("advice", &position),
    ] {
        let [by_key, by_hand] = [adjust, "board = 'mine.toml'"].map(|board| {
            let scratch = Scratch::monopoly(
                study,
                &format!("simulation.games = 1\ntable.max_rounds = 60\n{more}{board}"),
            );
            scratch.write("mine.toml", &edited);
            scratch.run(&[]);
            scratch.csvs("out")
        });
        assert!(by_key == by_hand, "{study}");
    }
}

#[test]
fn variants_that_differ_only_in_money_share_the_chain_but_not_their_games() {
    let sweep = "simulation.games = 1\n[sweep]\nadjust.group.orange.rent_times = [1, 2]\n\
        'adjust.square.St. James Place.price' = { from = 100, to = 200, step = 100 }";
    let scratch = Scratch::monopoly("value", sweep);
    scratch.run(&[]);
    assert_eq!(scratch.record()["solved"], 1);
    let rows = scratch.table("properties").into_iter().filter(|it| it.text("square") == "16");
    let mut gains: Vec<String> = rows.map(|it| it.text("net_gain").to_owned()).collect();
    gains.dedup();
    assert_eq!(gains.len(), 4);

    // A factor of one is the board as it stands, whose games are stored already.
    let scratch = games(SHORT_RUN);
    scratch.run(&[]);
    scratch.run(&["--set", "adjust.rent_times=1", "--set", "rules.jail_fine=50"]);
    assert_eq!(scratch.record()["played"]["games"], 0);
}

#[test]
fn a_search_may_vary_an_amount_that_the_config_mentions_nowhere_else() {
    let search = "simulation.games = 0\ntable.max_rounds = 30\n[search]\nfigure = 'deeds_to_buy'\n\
        vary = 'adjust.square.\"St. James Place\".price'\nfrom = 100\nto = 3000\ngoal = 'least'";
    let scratch = Scratch::monopoly("value", search);
    scratch.run(&[]);
    let found = &scratch.table("search")[0];
    assert!(found.number("value") > 180.0 && found.text("reached") == "true", "{found:?}");
}

#[test]
fn adjustments_and_house_rules_that_cannot_be_are_refused() {
    assert_refused(
        games,
        &[
            ("adjust.group.ornage.rent_times = 2", "did you mean `orange`?"),
            ("adjust.square.Boardwak.price = 2", "did you mean `Boardwalk`?"),
            ("adjust.square.Boardwalk.prize = 2", "did you mean `adjust.square.Boardwalk.price`?"),
            ("'adjust.orange.price' = 2", "did you mean `adjust.group.orange.price` or"),
            ("adjust.square.Go.price = 2", "names no square that has a `price`"),
            ("adjust.group.railroad.house_cost = 2", "names no square that has a `house_cost`"),
            ("adjust.square.Boardwalk.rent = [1, 2]", "has 2 rents, but Boardwalk has 6"),
            ("adjust.price_times = 0.001", "a `price` of 0, which must be from 1"),
            ("adjust.rent_times = -1", "a number from 0 to 1000"),
            ("adjust.square = { Boardwalk.price = 1, 39.price = 2 }", "are the same setting"),
            ("rules = { speed_die = true, dice = '3d6' }", "goes with two dice"),
        ],
    );
    for study in
        [|it: &str| Scratch::monopoly("landing", it), |it: &str| Scratch::monopoly("value", it)]
    {
        assert_refused(study, &[("rules.speed_die = true", "depends on who owns what")]);
    }
    let moot = games("rules = { round_limit = 2000, income_tax_capped = false }");
    moot.attempt(&["--dry-run"])
        .expect(0, &["beyond `table.max_rounds`", "without `rules.income_tax_share`"]);
}

#[test]
fn every_house_rule_changes_the_games_and_their_key() {
    let rules = [
        "salary = 200",
        "jail_fine = 80",
        "free_parking_seed = 100",
        "lap_before_buying = true",
        "double_ones_bonus = 100",
        "even_building = false",
        "income_tax_share = '5%'",
        "income_tax_share = '5%', income_tax_capped = false",
        "round_limit = 40",
        "short_game = true",
        "dealt_deeds = 2",
        "houses_before_hotel = 3",
        "bankruptcy_limit = 2",
        "jail_throws = 2",
        "speed_die = true",
        "building_auctions = true",
        "lift_on_receipt = true",
        "jail_card_sales = true",
    ];
    let variants =
        rules.map(|rule| format!("[[variant]]\nname = {rule:?}\nrules = {{ {rule} }}\n"));
    let scratch = games(&format!("{SHORT_RUN}{}", variants.concat()));
    scratch.run(&[]);
    let summary = scratch.table("summary");
    let turns: std::collections::BTreeSet<_> =
        summary.iter().map(|row| row.text("turns")).collect();
    assert_eq!(turns.len(), rules.len());
    assert_eq!([summary[8].number("finished"), summary[8].number("rounds_p90")], [1.0, 40.0]);
}

#[test]
fn init_writes_the_classic_board_in_every_form_and_london_differs_only_in_its_names() {
    let scratch = games(SHORT_RUN);
    scratch.run(&[]);
    let usual = scratch.csvs("out");
    for form in ["classic.csv", "classic.xlsx", "classic.toml"] {
        scratch.simrun(&["init", &format!("boards/{form}")]).expect(0, &[]);
        scratch.run(&["--set", &format!("board=boards/{form}")]);
        assert_eq!(scratch.record()["played"]["games"], 0, "{form}");
    }
    scratch.write("own.toml", "squares = 'boards/classic.xlsx'\njail_fine = 50");
    for board in ["own.toml", "london"] {
        scratch.run(&["--set", &format!("board={board}")]);
        assert!(scratch.csvs("out") == usual, "{board}");
    }
    scratch.simrun(&["init", "board"]).expect(2, &["boards/classic.csv"]);
}

#[test]
fn the_designers_config_finds_the_rents_that_end_nine_games_in_ten() {
    let (scratch, config) = (games(""), in_repository("configs/monopoly_designer.toml"));
    scratch
        .simrun(&[config.to_str().unwrap(), "--out", "out", "--set", "simulation.games=4000"])
        .expect(0, &[]);
    let found = &scratch.table("search")[0];
    assert!(found.text("reached") == "true" && found.number("value_low") > 1.0, "{found:?}");
    crate::harness::assert_agrees(&scratch.table("summary")[0], "finished", 0.9, 0.0);
}

#[test]
fn the_grid_the_steps_and_the_distance_agree_with_the_rest_of_the_chain() {
    let scratch = Scratch::monopoly("landing", "simulation.turns = 0\nsweep.chain.steps = [3, 20]");
    let terminal = scratch.run(&[]).stdout;
    assert!(terminal.contains("the highest distance from the long run"), "{terminal}");
    assert_eq!(terminal.matches("Jail").count(), 1);

    let (grid, summary) = (scratch.table("matrix"), scratch.table("summary"));
    assert_eq!(grid.len(), 121);
    for entry in scratch.rows_of("transitions", "steps=3") {
        let [from, to] = ["from", "to"].map(|end| &grid[entry.number(end) as usize]);
        assert_eq!(from.text(to.text("from")), entry.text("probability"));
    }
    for (row, steps) in summary.iter().zip(["3", "20"]) {
        let at_step = |table| {
            let rows = scratch.rows_of(table, row.text("variant")).into_iter();
            rows.filter(|it| it.text("step") == steps).collect::<Vec<_>>()
        };
        let (listed, squares) = (at_step("steps"), scratch.rows_of("squares", row.text("variant")));
        assert_eq!(listed.len(), squares.len());
        for (listed, square) in listed.iter().zip(&squares) {
            assert!((listed.number("probability") - square.number("after_steps")).abs() < 1e-12);
        }
        let distance = at_step("settling")[0].number("distance");
        assert!((distance - row.number("distance_after_steps")).abs() < 1e-12);
    }
    // In the end the distance shrinks at the rate of the second eigenvalue.
    let settling = scratch.rows_of("settling", "steps=3");
    let rate = (settling[35].number("distance") / settling[15].number("distance")).powf(0.05);
    assert!((rate - summary[0].number("second_eigenvalue")).abs() < 0.01, "{rate}");
}

#[test]
fn a_buy_beside_a_negative_gain_is_explained() {
    let scratch = Scratch::monopoly("value", "simulation.games = 0\ntable.max_rounds = 30");
    assert!(scratch.run(&[]).stdout.contains("with a negative net gain"));
    for row in scratch.table("properties") {
        let is_odd = row.text("buy") == "true" && row.number("exact_net_gain") < 0.0;
        assert_eq!(!row.text("remark").is_empty(), is_odd);
    }
}

#[test]
fn slips_of_the_hand_in_a_sheet_are_refused_or_pointed_out() {
    let classic = std::fs::read_to_string(in_repository("configs/boards/classic.csv")).unwrap();
    for (right, wrong, status, message) in [
        (",400,200", ",4OO,200", 2, "4OO"),
        ("house_cost", "house_cots", 2, "no column `house_cots`"),
        ("brown", "brwon", 0, "has one street. Is it `brown`?"),
        (",1400,1700,", ",1400,170,", 0, "rent falls"),
    ] {
        let scratch = games("board = 'mine.csv'\nsimulation.games = 1");
        scratch.write("mine.csv", classic.replacen(right, wrong, 1));
        scratch.attempt(&[]).expect(status, &[message]);
    }
}

#[test]
fn a_sweep_of_one_groups_rents_shows_in_the_gain_of_all_the_deeds() {
    let sweep = "simulation.games = 0\nsweep.adjust.group.orange.rent_times = [1, 2, 3]";
    let scratch = Scratch::monopoly("value", sweep);
    scratch.run(&[]);
    let gains =
        Vec::from_iter(scratch.table("summary").iter().map(|row| row.number("total_net_gain")));
    assert!(
        gains[1] > gains[0] && (gains[2] - 2.0 * gains[1] + gains[0]).abs() < 1e-6,
        "{gains:?}"
    );
}
