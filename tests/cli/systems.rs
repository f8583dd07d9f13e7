//! Unbalanced systems, side counts, playing efficiency, and the choice of index plays.

use crate::harness::{Row, Scratch, assert_refused};

#[test]
fn playing_efficiency_is_near_the_published_estimates() {
    let published = [
        ("hi-lo", 0.51),
        ("ko", 0.55),
        ("halves", 0.56),
        ("hi-opt-1", 0.61),
        ("zen", 0.63),
        ("hi-opt-2", 0.67),
        ("omega-2", 0.67),
    ];
    let systems = published.map(|it| it.0);
    let scratch = Scratch::counting(&format!(
        "simulation.rounds = 0\nrules.decks = 1\nsweep.counting.system = {systems:?}"
    ));
    scratch.run(&[]);
    // The published figures state no conditions, so they agree only loosely.
    for (row, (_, expected)) in scratch.table("summary").iter().zip(published) {
        assert!((row.number("playing_efficiency") - expected).abs() < 0.015, "{row:?}");
    }
}

#[test]
fn a_side_count_and_a_colour_change_the_betting_correlation_as_they_should() {
    let scratch = Scratch::counting(
        "simulation.rounds = 0\n\
        [[variant]]\nname = 'aces'\ncounting = { system = 'Hi-Opt II', ace_side_count = 2 }\n\
        [[variant]]\nname = 'folded'\ncounting.tags = [-24, 15, 15, 28, 28, 15, 15, 2, 2, -24]\n\
        [[variant]]\nname = 'red'\ncounting.system = 'Red 7'\n\
        [[variant]]\nname = 'half'\ncounting.tags = [-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1]",
    );
    scratch.run(&[]);
    let found: Vec<f64> =
        scratch.table("summary").iter().map(|row| row.number("betting_correlation")).collect();
    assert!((found[0] - found[1]).abs() < 1e-12);
    // Over a suit the tags' squares sum to 10.25, or with colours to 10.5, and their mean is 1/26.
    let expected = ((10.25 - 0.25 / 13.0) / (10.5 - 0.25 / 13.0_f64)).sqrt();
    assert!((found[2] / found[3] - expected).abs() < 1e-12, "{found:?}");
}

#[test]
fn a_starting_count_of_ones_own_only_shifts_the_counts() {
    let scratch = Scratch::counting(
        "simulation.rounds = 4e6\n[sweep]\ncounting.system = ['ko', 'red-7']\ncounting.starting_count = ['usual', 0]",
    );
    scratch.run(&[]);
    let summary = scratch.table("summary");
    let counts = |row: &Row| ["first_count", "key_count", "pivot"].map(|it| row.number(it));
    // KO's authors give a key count of -4 for six decks.
    assert_eq!([counts(&summary[0]), counts(&summary[1])], [[-20.0, -4.0, 4.0], [0.0, 16.0, 24.0]]);
    assert_eq!((counts(&summary[2])[0], counts(&summary[2])[2]), (-12.0, 0.0));
    assert_eq!(counts(&summary[3]), counts(&summary[2]).map(|count| count + 12.0));
    for pair in summary.chunks(2) {
        assert!((pair[0].number("score") - pair[1].number("score")).abs() < 1e-9);
    }
}

#[test]
fn allowing_for_risk_doubles_later_and_surrenders_sooner() {
    let scratch = Scratch::counting(
        "simulation.rounds = 1\nrules = { decks = 2, surrender = 'late' }\n\
        sweep.counting.indices = ['generated', 'risk_averse']",
    );
    scratch.run(&[]);
    let indices = scratch.table("indices");
    let shift = |cell: [&str; 3]| {
        let is_it = |row: &&Row| ["hand", "up_card", "action"].map(|it| row.text(it)) == cell;
        let [by_ev, averse] =
            <[&Row; 2]>::try_from(Vec::from_iter(indices.iter().filter(is_it))).unwrap();
        let error = by_ev.number("break_even_se").hypot(averse.number("break_even_se"));
        (averse.number("break_even") - by_ev.number("break_even")) / error
    };
    assert!(shift(["hard 10", "T", "double"]) > 4.0, "{}", shift(["hard 10", "T", "double"]));
    assert!(shift(["hard 14", "T", "surrender"]) < 0.0);
    assert!(shift(["hard 12", "3", "stand"]).abs() < 4.0);
}

#[test]
fn the_best_plays_are_kept_and_have_most_of_the_gain() {
    let scratch = Scratch::counting(
        "simulation.rounds = 2e7\ncounting = { indices = 'illustrious18', index_rounds = 1e6 }\n\
        [[variant]]\nname = 'all'\n[[variant]]\nname = 'six'\ncounting.best_indices = 6\n\
        [[variant]]\nname = 'none'\ncounting.indices = 'none'",
    );
    scratch.run(&[]);
    let kept = scratch.rows_of("indices", "six");
    let hands: Vec<_> = kept.iter().map(|row| [row.text("hand"), row.text("up_card")]).collect();
    // These two gain about the same, and far more than any other.
    let is_among_first = |play| hands[..2].contains(&play);
    assert!(
        hands.len() == 6 && [["insurance", "A"], ["hard 16", "T"]].into_iter().all(is_among_first),
        "{hands:?}"
    );
    let losses: Vec<f64> = scratch.table("summary").iter().map(|row| -row.number("diff")).collect();
    assert!(0.0 < losses[1] && losses[1] < losses[2] / 2.0, "{losses:?}");
}

#[test]
fn counts_that_cannot_be_kept_are_refused() {
    assert_refused(
        Scratch::counting,
        &[
            ("counting.system = 'red-7'\nrules.decks = 33", "up to 32 decks"),
            ("counting = { system = 'ko', starting_count = 90 }", "the pivot at 114"),
            ("counting.ace_side_count = true", "a weight from 0 to 10"),
            ("counting = { indices = 'generated', best_indices = 0 }", "or \"all\""),
        ],
    );
    Scratch::counting("counting.starting_count = 5")
        .attempt(&["--dry-run"])
        .expect(0, &["on a balanced system"]);
}
