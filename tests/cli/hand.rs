//! `simrun hand`, against the reference EVs and on cards as people type them.

use crate::harness::{Scratch, in_repository, read_csv};

fn hand(scratch: &Scratch, arguments: &str) -> crate::harness::Ended {
    scratch.simrun(&["hand"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

fn evs(scratch: &Scratch, arguments: &str) -> Vec<(String, f64)> {
    let printed = hand(scratch, &format!("{arguments} --csv")).expect(0, &["Assumed:"]).stdout;
    let rows =
        printed.strip_prefix("action,ev\n").unwrap().lines().map(|it| it.split_once(',').unwrap());
    rows.map(|(action, ev)| (action.to_owned(), ev.parse().unwrap())).collect()
}

#[test]
fn first_hands_have_the_reference_evs_with_the_best_first() {
    let (scratch, rows) =
        (Scratch::blackjack(""), read_csv(&in_repository("tests/reference/blackjack/hands.csv")));
    for row in
        rows.iter().step_by(13).filter(|it| [it.text("card1"), it.text("card2")] != ["A", "T"])
    {
        let rules =
            ["decks", "hit_soft_17"].map(|key| format!("--set rules.{key}={}", row.text(key)));
        let [first, second, up] = ["card1", "card2", "up_card"].map(|it| row.text(it));
        let found = evs(&scratch, &format!("{first},{second} {up} {}", rules.join(" ")));
        assert_eq!(found.len(), 3 + usize::from(first == second));
        assert!(found.is_sorted_by(|one, next| one.1 >= next.1), "{found:?}");
        assert!(
            found.iter().all(|(action, ev)| (ev - row.number(action)).abs() < 1e-9),
            "{found:?} for {row:?}"
        );
    }
    assert_eq!(std::fs::read_dir(scratch.path(".")).unwrap().count(), 1);
}

#[test]
fn cards_may_be_typed_in_any_usual_way_and_gone_cards_leave_the_shoe() {
    let scratch =
        Scratch::blackjack("study = 'counting'\nbaseline = 'decks=1'\nsweep.rules.decks = [6, 1]");
    let expected = evs(&scratch, "T,4,2 9 --set table.shoe=[4,4,4,4,2,4,4,4,4,16]");
    for typed in [
        "10,4,2 9 --gone 5,5",
        "2,k,4 9 --gone 5 --gone 5",
        "Q42 nine --gone 55",
        "Jh-4s-2♦ 9 --gone 5c,5d",
    ] {
        assert_eq!(evs(&scratch, &format!("{typed} --config run.toml")), expected, "{typed}");
    }
    assert_ne!(evs(&scratch, "T,4,2 9 --config run.toml"), expected);
}

#[test]
fn the_answer_has_the_margin_insurance_and_what_was_assumed() {
    let scratch = Scratch::blackjack("");
    let printed =
        hand(&scratch, "9,7 A --set table.shoe=[1,0,0,0,0,0,2,0,1,3] --set rules.surrender=late")
            .expect(0, &[])
            .stdout;
    // He has a seven in the hole, for 18, and every card that is left busts the hand.
    for words in [
        "surrender, by 50.0000% of the bet",
        "take it. Its EV is 125.0000%",
        "has looked",
        "unseen: 4",
    ] {
        assert!(printed.replace("\n    ", " ").contains(words), "{words} in {printed}");
    }
}

#[test]
fn the_family_has_its_own_plays() {
    let scratch = Scratch::blackjack("");
    let ev = |arguments: &str, action: &str| {
        evs(&scratch, arguments).into_iter().find(|it| it.0 == action).map(|it| it.1)
    };
    let of_bonus = ["6,7,8", "6h,7h,8h", "6♠\u{fe0f},7♠,8s"]
        .map(|it| ev(&format!("{it} 5 --set rules.game=spanish_21"), "stand"));
    assert_eq!(of_bonus, [1.5, 2.0, 3.0].map(Some));
    assert!(
        ev("2,3,6 5 --set rules.game=spanish_21", "double").is_some()
            && ev("2,3,6 5", "double").is_none()
    );
    assert_eq!(ev("T,9 T,9 --set rules.game=double_exposure", "stand"), Some(-1.0));
    assert_eq!(ev("A,K 5 --set rules.game=switch", "stand"), Some(1.0));
    hand(&scratch, "A,K 5 --set rules.game=switch --csv").expect(0, &["it is a soft 21: stand"]);
    assert_eq!(ev("T,6 A --set rules.surrender=early", "surrender"), Some(-0.5));
    assert!(
        (ev("A,K A --set rules.hole_card=enhc", "stand").unwrap() - 1.5 * 214.0 / 309.0).abs()
            < 1e-12
    );
}

#[test]
fn an_impossible_question_is_refused_with_its_cause() {
    let scratch = Scratch::blackjack("");
    for (arguments, words) in [
        ("5,5 5 --gone 5,5 --set rules.decks=1", "5 is named 5 times, but the shoe has 4"),
        ("K,K K --gone K,K --set rules.decks=1", "K is named 5 times"),
        ("7s,7s 2 --set rules.decks=1", "7♠ is named 2 times, but the shoe has 1"),
        ("16 T", "`16` in the hand is not a card"),
        ("5.5,6 9", "`5.5` in the hand is not a card"),
        ("T,6 T --set rules.h17=true", "rules.hit_soft_17"),
        ("T 9", "two cards or more"),
        ("T,6,9 T", "bust"),
        ("T,6 T,5", "shows one card"),
        ("T,6 T --set rules.game=double_exposure", "shows two cards"),
        ("T,6 T --gone 5 --set rules.decks=infinite", "infinite deck"),
        ("T,6 2 --set table.shoe=[0,1,0,0,0,1,0,0,0,1]", "too few cards"),
        ("T,6 T --set rules.dekcs=2", "did you mean `rules.decks`"),
    ] {
        hand(&scratch, arguments).expect(2, &[words]);
    }
    hand(&scratch, "T,6 T --set table.penetration=0.5")
        .expect(0, &["`table.penetration` has no bearing"]);
}
