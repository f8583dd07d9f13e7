//! What the terminal, the report and the workbook say of a run, and which files it writes.

use calamine::{Data, Reader, Xlsx, open_workbook};

use crate::harness::Scratch;

const EXACT: &str = "simulation.rounds = 0\n";
const PAYOUTS: &str =
    "rules.decks = 'infinite'\nsweep.rules.blackjack_pays = { from = 1, to = 1.99, step = 0.01 }\n";

#[test]
fn labels_have_the_trades_words_for_what_differs() {
    let scratch = Scratch::blackjack(&format!(
        "{EXACT}[sweep]\nrules.decks = [1, 2]\nrules.hit_soft_17 = [false, true]\nrules.max_hands = [2]\n\
        rules.surrender = ['none', 'late']\nrules.blackjack_pays = ['3:2', '6:5']"
    ));
    let (printed, page) = (scratch.run(&[]).stdout, scratch.read("out/report.html"));
    assert!(printed.contains("2D H17 LS 6:5") && page.contains("2D H17 LS 6:5"));
    for title in ["The exact EV against decks", "The exact EV by decks and hit soft 17"] {
        assert!(page.contains(title), "{title}");
    }
    assert!(scratch.table("summary")[0].text("variant").starts_with("decks=1, hit_soft_17=false"));
}

#[test]
fn short_names_lead_to_their_keys_and_decks_dealt_are_a_penetration() {
    for (line, setting) in [
        ("rules.h17 = true", "rules.hit_soft_17 = true"),
        ("DAS = false", "rules.double_after_split = true"),
        ("sweep.rules.rsa = [true, false]", "rules.resplit_aces = true"),
    ] {
        Scratch::blackjack(line).attempt(&[]).expect(2, &["unknown key", setting]);
    }
    let scratch = Scratch::blackjack("sweep.table.penetration = ['4.5/6', '1 / 2']");
    assert_eq!(scratch.run(&["--dry-run"]).stdout, "penetration=0.75\npenetration=0.5\n");
    for bad in ["6/4.5", "1/0", "0/0"] {
        scratch.attempt(&["--set", &format!("table.penetration={bad}")]).expect(2, &["4.5/6"]);
    }
}

#[test]
fn a_lead_that_is_noise_is_not_called() {
    let scratch =
        Scratch::monopoly("games", "simulation.games = 500\nsweep.seed = { from = 1, to = 8 }");
    let (printed, page) = (scratch.run(&[]).stdout, scratch.read("out/report.html"));
    assert!(printed.contains("too close to call") && !printed.contains("highest"), "{printed}");
    assert!(
        !page.to_lowercase().contains("highest")
            && !page.contains("wins most")
            && !page.contains('`')
    );
    assert_eq!(page.matches("No player has a clear lead").count(), 8);

    let scratch = Scratch::monopoly(
        "games",
        "simulation.games = 1\ntable.players = ['expert', 'trader', 'trader']",
    );
    scratch.run(&["--set", "headline=first_player_win_rate"]);
    assert!(scratch.read("out/report.html").contains("\"answer\">Player 0 (expert) wins most"));
}

#[test]
fn a_counting_report_ranks_losing_games_and_shows_indices_and_trips() {
    let scratch = Scratch::blackjack(
        "study = 'counting'\nsimulation.rounds = 1\nrules.decks = 2\nrules.hit_soft_17 = true\ntrips.rounds = 100\n\
        counting = { indices = 'illustrious18', index_rounds = 1e5 }\nsweep.betting.spread = [1, 12]",
    );
    scratch.run(&[]);
    let page = scratch.read("out/report.html");
    assert_eq!(scratch.table("summary")[0].text("score"), "");
    for text in [
        "2. bets 1 to 1<",
        "no SCORE: the win in units an hour is −",
        "insure from +3",
        "How trips go",
    ] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn a_large_sweep_prints_its_ends_and_its_baseline() {
    let scratch = Scratch::blackjack(&format!("{EXACT}baseline = 'blackjack_pays=1.5'\n{PAYOUTS}"));
    let printed = scratch.run(&[]).stdout;
    let has_row = |label: &str| printed.lines().any(|line| line.starts_with(&format!("{label} ")));
    assert!(
        ["blackjack pays 1.99", "3:2", "1:1"].map(has_row) == [true; 3] && !has_row("7:5"),
        "{printed}"
    );
}

#[test]
fn output_tables_chooses_the_files() {
    let scratch = Scratch::blackjack(&format!("{EXACT}{PAYOUTS}"));
    scratch.write("out/strategy.csv", "mine");
    scratch
        .attempt(&["--set", "output.tables=['dealer.csv', 'hands']"])
        .expect(0, &["has `hands`"]);
    assert!(scratch.csvs("out").keys().eq(["dealer.csv", "strategy.csv", "summary.csv"]));
    assert_eq!(scratch.read("out/strategy.csv"), "mine");
    scratch
        .attempt(&["--set", "output.tables=['stratgy']"])
        .expect(2, &["did you mean `strategy`?"]);
}

#[test]
fn the_workbook_opens_with_the_answer_and_the_settings_that_were_played() {
    let scratch = Scratch::blackjack(&format!(
        "{EXACT}rules.decks = 'infinite'\n\
        [[variant]]\nname = '=a'\nrules.max_hands = 2\n\
        [[variant]]\nname = 'b'\nrules = {{ max_hands = 2, hit_soft_17 = true }}"
    ));
    scratch.run(&[]);
    let mut workbook: Xlsx<_> = open_workbook(scratch.path("out/results.xlsx")).unwrap();
    assert_eq!(workbook.sheet_names()[..4], ["answer", "game sheet", "charts", "summary"]);
    assert!(workbook.worksheet_formula("answer").unwrap().is_empty());
    let answer = workbook.worksheet_range("answer").unwrap();
    assert!(answer[(2, 0)].to_string().starts_with("“=a” has the highest exact EV"));
    let beside = |key: &str| answer.rows().find(|row| row[0] == key).unwrap()[1].clone();
    assert_eq!(beside("rules.max_hands"), Data::Float(2.0));
    assert_eq!(beside("rules.hit_soft_17"), "by variant: false; true");
    assert_eq!(beside("1. =a"), scratch.table("summary")[0].number("exact_ev"));
}
