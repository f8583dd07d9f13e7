//! This module puts the EVs of one hand into words.

use super::cards::listed;
use super::{Cards, HandRules};
use crate::blackjack::exact::{ActionEvs, OneHand};
use crate::blackjack::rules::{Action, Holding, HoleCard, Suits};
use crate::blackjack::studies::rule_words::{rules_in_words, shoe_in_words};
use crate::config::Diagnostic;
use crate::table::{Measured, TextTable, Unit};

const PERCENT: Unit = Unit::percent(4);
/// EVs this close are equal but for rounding.
const TIE: f64 = 1e-13;

pub(crate) struct HandAnswer {
    rules: HandRules,
    cards: Cards,
    question: OneHand,
    solved: ActionEvs,
    /// These are the actions that have an EV, the best first.
    ranked: Vec<(Action, f64)>,
}

fn percent(value: f64) -> String {
    PERCENT.digits(Measured::exact(value))
}

impl HandAnswer {
    pub(super) fn new(
        rules: HandRules,
        cards: Cards,
        question: OneHand,
        solved: ActionEvs,
    ) -> Result<Self, Diagnostic> {
        let mut ranked: Vec<_> =
            solved.evs.iter().filter_map(|&(it, ev)| Some((it, ev? + 0.0))).collect();
        ranked.sort_by_key(|&(_, ev)| -(ev / TIE).round() as i128);
        if ranked.is_empty() {
            let cause = "too few cards are left to finish the round, however the hand is played";
            return Err(Diagnostic::new(cause));
        }
        Ok(Self { rules, cards, question, solved, ranked })
    }

    pub fn csv(&self) -> String {
        let rows = self.ranked.iter().map(|(action, ev)| format!("{},{ev}\n", action.name()));
        format!("action,ev\n{}", rows.collect::<String>())
    }

    pub fn table(&self) -> String {
        let (hand, (best, best_ev)) = (self.question.holding.hand, self.ranked[0]);
        let kind = match hand.is_soft() {
            _ if self.question.holding.is_natural() => "a natural".to_owned(),
            true => format!("soft {}", hand.total()),
            false => format!("hard {}", hand.total()),
        };
        let margin = match self.ranked.get(1) {
            Some((next, ev)) if best_ev - ev < TIE => {
                format!(" or {}, which are equal", next.name())
            }
            Some((next, ev)) => {
                format!(", by {}% of the bet over {}", percent(best_ev - ev), next.name())
            }
            None => String::new(),
        };
        let table = TextTable::of(&self.ranked)
            .left("action", |(action, _)| action.name())
            .right("EV %", |&(_, ev)| percent(ev))
            .right("margin", |&(it, ev)| (it != best).then(|| percent(best_ev - ev)));
        let (own, dealer) = (listed(&self.cards.hand), listed(&self.cards.dealer));
        format!("{own} ({kind}) against {dealer}: {}{margin}.\n\n{table}", best.name())
    }

    /// Lists what stands beside the table: actions that are missing from it, and insurance.
    pub fn remarks(&self) -> Vec<String> {
        let missing = self.solved.evs.iter().filter(|(_, ev)| ev.is_none());
        let missing = missing.map(|(action, _)| {
            format!("There is no EV for {}: the cards might run out.", action.name())
        });
        let insurance = self.question.insurance(&self.solved).map(|ev| {
            let verdict = if ev.abs() < TIE {
                "it is a fair bet"
            } else if ev > 0.0 {
                "take it"
            } else {
                "decline it"
            };
            format!(
                "Insurance, before any peek: {verdict}. Its EV is {}% of its own stake.",
                percent(ev)
            )
        });
        missing.chain(insurance).chain(self.if_swapped()).collect()
    }

    /// In Switch, an ace and a ten are no natural if a swap made them.
    fn if_swapped(&self) -> Option<String> {
        let OneHand { rules, holding, .. } = self.question;
        rules.switch.filter(|_| holding.is_natural())?;
        let evs =
            OneHand { holding: Holding::swapped(holding.hand), ..self.question }.solve().ok()?.evs;
        let known = evs.into_iter().filter_map(|(action, ev)| Some((action, ev?)));
        let (action, ev) = known.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        Some(format!(
            "That is as dealt. If a swap made the hand, it is a soft 21: {}, for {}%.",
            action.name(),
            percent(ev)
        ))
    }

    pub fn assumptions(&self) -> Vec<String> {
        let (HandRules { house, shoe }, OneHand { rules, holding, .. }) =
            (&self.rules, &self.question);
        let (whole, Cards { hand, dealer, gone }) = (shoe_in_words(*shoe, house.deck), &self.cards);
        let left = self.question.composition.size() as usize - hand.len() - dealer.len();
        let others = if gone.is_empty() { "no other card".to_owned() } else { listed(gone) };
        let shoe = match shoe.is_finite() {
            true => format!(
                "Shoe: {whole}, less the hand, what the dealer shows, and {others}. Cards unseen: {left}"
            ),
            false => format!("Shoe: {whole}, from which no card is removed"),
        };
        let chance =
            format!("{}%", Unit::percent(2).digits(Measured::exact(self.solved.chance_of_natural)));
        let counted = format!("the EVs count a dealer natural ({chance})");
        let peek = match (rules.hole_card, self.solved.counts_natural) {
            _ if self.solved.chance_of_natural == 0.0 => "the dealer cannot have a natural".into(),
            (HoleCard::AllBetsLost, _) => format!("none, so {counted}, which takes all bets"),
            (_, true) => format!("it comes after an early surrender, so {counted}"),
            (HoleCard::Peek, false) => "the dealer has looked, and has no natural".into(),
            (HoleCard::OriginalBetsOnly, false) => {
                "none. The EVs are given that the dealer has no \
                natural, against which every play fares alike"
                    .into()
            }
        };
        let mut play =
            "Play: the hand has not been split or doubled, and each later choice is the \
            best for its cards"
                .to_owned();
        if self.solved.evs.iter().any(|&(action, _)| action == Action::Split) {
            play += ". A split hand goes by its own cards, and is split again if it may be";
        }
        let mut all = vec![shoe, format!("Peek: {peek}"), play];
        if rules.looks_at_suits_of(*holding) && holding.suits == Suits::Mixed {
            all.push(
                "Suits: mixed. For cards of one suit, write them as in 7s,7s or Ah,Kh".to_owned(),
            );
        }
        if rules.switch.is_some() {
            all.push(
                "Switch: any swap is over. Give the other hand's cards with --gone".to_owned(),
            );
        }
        all.extend(
            rules_in_words(house).into_iter().map(|(topic, words)| format!("{topic}: {words}")),
        );
        all
    }
}
