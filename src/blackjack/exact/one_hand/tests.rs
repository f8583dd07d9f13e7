//! These tests hold one hand's EVs to a search through every order of a few cards.

use proptest::prelude::*;
use proptest::sample::select;

use super::{NoAnswer, OneHand};
use crate::blackjack::rules::{
    Action, DealerResult, Hand, HandEnding, Holding, HoleCard, Rank, RankCounts, Rules,
    ShoeComposition, Surrender,
};
use crate::blackjack::testing::{any_family_rules, any_rules, ranks, seeded_cases};

fn question(rules: Rules, hand: &[Rank], up: Rank, unseen: &[Rank]) -> OneHand {
    let mut counts = RankCounts::default();
    [hand, unseen, &[up]].concat().iter().for_each(|card| counts[card.index()] += 1);
    let (composition, holding) =
        (ShoeComposition::Finite(counts), Holding::dealt(Hand::of(hand.iter().copied())));
    OneHand { composition, rules, blackjack_pays: 1.5, holding, showing: up.into() }
}

/// A world is a hole card, the other cards that are left, and a weight. The player cannot tell
/// worlds apart, so he makes one choice for all of them.
type World = (Rank, Vec<Rank>, f64);

struct Search {
    rules: Rules,
    up: Rank,
}

fn without(cards: &[Rank], place: usize) -> Vec<Rank> {
    [&cards[..place], &cards[place + 1..]].concat()
}

impl Search {
    fn settle(
        &self,
        holding: Holding,
        ending: HandEnding,
        dealer: Hand,
        left: &[Rank],
    ) -> Option<f64> {
        if !self.rules.dealer_draws(dealer, ending.is_live()) {
            let payoff =
                self.rules.payoff(self.rules.bet(holding, ending, true), DealerResult::of(dealer));
            return Some(payoff.bets(self.rules.prices(1.5)));
        }
        let after = |it| self.settle(holding, ending, dealer.with(left[it]), &without(left, it));
        let sum: Option<f64> = (0..left.len()).map(after).sum();
        sum.filter(|_| !left.is_empty()).map(|sum| sum / left.len() as f64)
    }

    fn end(&self, holding: Holding, ending: HandEnding, worlds: &[World]) -> Option<f64> {
        let each = |(hole, left, weight): &World| {
            Some(weight * self.settle(holding, ending, Hand::of([self.up, *hole]), left)?)
        };
        worlds.iter().map(each).sum()
    }

    fn act(&self, holding: Holding, action: Action, worlds: &[World]) -> Option<f64> {
        match action {
            Action::Stand => return self.end(holding, self.rules.standing(holding.hand), worlds),
            Action::Surrender => return self.end(holding, self.rules.giving_up(holding), worlds),
            _ if worlds[0].1.is_empty() => return None,
            _ => {}
        }
        let after = |card: Rank| {
            let draw = |(hole, left, weight): &World| {
                let share =
                    left.iter().filter(|&&it| it == card).count() as f64 / left.len() as f64;
                Some((
                    *hole,
                    without(left, left.iter().position(|&it| it == card)?),
                    weight * share,
                ))
            };
            let worlds: Vec<World> = worlds.iter().filter_map(draw).collect();
            let next = self.rules.with_card(holding, card, action == Action::Double);
            if worlds.is_empty() { Some(0.0) } else { self.best(next, &worlds) }
        };
        Rank::ALL.into_iter().map(after).sum()
    }

    fn best(&self, holding: Holding, worlds: &[World]) -> Option<f64> {
        if let Some(ending) = self.rules.forced_ending(holding) {
            return self.end(holding, ending, worlds);
        }
        let options = self.rules.options(holding, self.up, 1);
        let allowed =
            Action::ALL.into_iter().filter(|&it| it == Action::Stand || options.has_choice(it));
        allowed.filter_map(|action| self.act(holding, action, worlds)).reduce(f64::max)
    }
}

fn any_cards(number: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = Vec<Rank>> {
    proptest::collection::vec(select(ranks("A 2 3 4 5 6 7 8 9 T T T T")), number)
}

proptest! {
    #![proptest_config(seeded_cases(400))]

    #[test]
    fn a_hand_has_the_evs_of_a_search_and_none_where_the_cards_run_out(
        rules in prop_oneof![any_rules(1), any_family_rules(1)],
        hand in any_cards(2..=3),
        up in any_cards(1..=1),
        unseen in any_cards(1..=7),
    ) {
        let surrender = if rules.surrenders_early() { Surrender::Late } else { rules.surrender };
        let rules = Rules { hole_card: HoleCard::Peek, surrender, dealer_exposed: false, switch: None, bonus_21: None, ..rules };
        let question = question(rules, &hand, up[0], &unseen);
        prop_assume!(rules.forced_ending(question.holding).is_none());
        let holes = (0..unseen.len()).filter(|&it| Some(unseen[it]) != up[0].natural_partner());
        let weight = 1.0 / holes.clone().count() as f64;
        let worlds: Vec<World> = holes.map(|it| (unseen[it], without(&unseen, it), weight)).collect();
        let Ok(solved) = question.solve() else {
            prop_assert!(worlds.is_empty());
            return Ok(());
        };
        for (action, ev) in solved.evs {
            let searched = Search { rules, up: up[0] }.act(question.holding, action, &worlds);
            let agree = ev.zip(searched).map_or(ev == searched, |(own, other)| (own - other).abs() < 1e-12);
            prop_assert!(agree, "{action:?}: {ev:?} against {searched:?}");
        }
    }
}

fn ev_of_split(pair: &str, up: &str, unseen: &str) -> Option<f64> {
    let solved = question(Rules::default(), &ranks(pair), ranks(up)[0], &ranks(unseen)).solve();
    solved.unwrap().evs.into_iter().find(|it| it.0 == Action::Split).unwrap().1
}

#[test]
fn a_split_has_an_ev_just_where_the_cards_last() {
    assert_eq!(ev_of_split("8 8", "6", "T T T T"), Some(2.0));
    assert_eq!(ev_of_split("8 8", "6", "T T T"), None);
    // The nine goes to a hand two times in three, for 20 and 21 against 20. Otherwise he has 19.
    assert!((ev_of_split("A A", "T", "9 T T").unwrap() - (2.0 / 3.0 + 2.0 / 3.0)).abs() < 1e-12);
    // A third eight makes a third hand, which takes a card more.
    assert_eq!(ev_of_split("8 8", "7", "8 T T T"), None);
    assert!(ev_of_split("8 8", "7", "8 T T T T").is_some());
}

#[test]
fn a_hand_that_cannot_be_played_has_no_answer() {
    let (charlie, six_cards) =
        (Rules { charlie: Some(5), ..Rules::default() }, ranks("2 2 2 2 3 3"));
    let solve =
        |rules, hand: &[Rank]| question(rules, hand, Rank::ACE, &ranks("T T")).solve().err();
    assert_eq!(solve(charlie, &six_cards), Some(NoAnswer::HandEndsSooner));
    assert_eq!(solve(Rules::default(), &six_cards), Some(NoAnswer::DealerHasNatural));
}
