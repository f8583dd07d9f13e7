//! The master searches for the offer that gains it most, at the least that the partner should take.

use super::characters::{CALCULATED_YES, Characters};
use crate::monopoly::board::{Deed, Money};
use crate::monopoly::bots::expert::evaluation::{PositionEvaluator, Scenario};
use crate::monopoly::bots::expert::funds::spare_deeds;
use crate::monopoly::bots::expert::opponents::{Proposition, TradeCriterion};
use crate::monopoly::bots::expert::swap::{Swap, Terms};
use crate::monopoly::bots::expert::trading::shares::{swaps_of_shares, tradable};
use crate::monopoly::bots::expert::{ExpertView, Opponents};

/// An offer with less chance than this is not worth working out.
pub(super) const MIN_CHANCE: f64 = 0.1;
/// The best few swaps of whole shares are each varied, deed by deed, this many times over.
const STARTS: usize = 3;
const PASSES: usize = 2;
const SECANT_STEPS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub swap: Swap,
    pub pay: Money,
    /// The swap adds this to the master's lead.
    pub gain: f64,
    /// The master must raise this by mortgages before it can make the offer.
    pub to_raise: Money,
    score: f64,
    is_affordable: bool,
}

pub(super) struct OfferSearch<'a> {
    pub view: &'a ExpertView<'a>,
    opponents: &'a Opponents,
    characters: &'a Characters,
    evaluator: PositionEvaluator<'a>,
    lead_now: f64,
}

/// The talks with one partner rest on this.
struct Partner<'a> {
    seat: usize,
    /// A calculating partner is taken to judge by this, and to want this lead.
    judgement: Option<(PositionEvaluator<'a>, f64)>,
    refused: &'a [Swap],
}

impl<'a> OfferSearch<'a> {
    pub fn new(view: &'a ExpertView, opponents: &'a Opponents, characters: &'a Characters) -> Self {
        let evaluator = opponents.trade_evaluator(view);
        let lead_now = evaluator.now().standings().lead(view.me());
        Self { view, opponents, characters, evaluator, lead_now }
    }

    pub fn gain(&self, swap: Swap, pay: Money) -> f64 {
        self.gain_in(&self.evaluator.after_swap(swap), swap, pay)
    }

    fn gain_in(&self, after: &Scenario, swap: Swap, pay: Money) -> f64 {
        after.with_payment(swap.seats, pay).lead(self.view.me()) - self.lead_now
    }

    /// Finds the best offer to any of the partners, each of whom comes with the gain to leave it.
    pub fn best(
        &self,
        partners: impl Iterator<Item = (usize, f64)>,
        min_gain: f64,
        refused: &[Swap],
    ) -> Option<Offer> {
        let offers = partners.flat_map(|(seat, margin)| self.offers_to(seat, margin, refused));
        let offers = offers.filter(|it| it.is_affordable && it.score > 0.0 && it.gain > min_gain);
        offers.max_by(|one, other| one.score.total_cmp(&other.score))
    }

    fn offers_to(&self, seat: usize, margin: f64, refused: &[Swap]) -> Vec<Offer> {
        let swaps = swaps_of_shares(self.view, seat);
        if swaps.is_empty()
            || self.characters.belief(seat, TradeCriterion::NoTrade) > 1.0 - MIN_CHANCE
        {
            return Vec::new();
        }
        let theirs = self.view.seen_from(seat);
        let calculates = self.characters.belief(seat, TradeCriterion::Position);
        let judgement = (CALCULATED_YES * calculates >= MIN_CHANCE).then(|| {
            let evaluator = self.opponents.trade_evaluator(&theirs);
            let lead = evaluator.now().standings().lead(seat);
            (evaluator, lead + margin)
        });
        let partner = Partner { seat, judgement, refused };
        let mut starts: Vec<Offer> =
            swaps.into_iter().filter_map(|it| self.offer(&partner, it)).collect();
        starts.sort_by(|one, other| other.score.total_cmp(&one.score));
        starts.into_iter().take(STARTS).map(|start| self.improve(&partner, start)).collect()
    }

    /// Tries each of the two sides' deeds in or out, and keeps the changes that help.
    fn improve(&self, partner: &Partner, mut best: Offer) -> Offer {
        let [own, other] = best.swap.seats.map(|seat| tradable(self.view, seat));
        for _ in 0..PASSES {
            let before = best.swap;
            for rank in own ^ other {
                let offer = self.offer(partner, best.swap.toggling(rank));
                best = offer.filter(|offer| offer.score > best.score).unwrap_or(best);
            }
            if best.swap == before {
                break;
            }
        }
        best
    }

    /// Prices the swap for each way in which the partner may judge it, and returns the better.
    fn offer(&self, partner: &Partner, swap: Swap) -> Option<Offer> {
        if swap.deeds.is_empty() || partner.refused.contains(&swap) {
            return None;
        }
        let ([own, other], habits) = (swap.terms(self.view), self.opponents.habits(partner.seat)?);
        let calculated = partner.judgement.as_ref().map(|(evaluator, wanted)| {
            self.asking_price(&evaluator.after_swap(swap), swap, *wanted, own.list_gain)
                .max(-other.cash)
        });
        let listed = own.list_gain.max(habits.safe_reserve() - other.cash);
        let mut after = None;
        let rate = |pay: Money| {
            let improves_position = calculated.is_some_and(|least| pay >= least);
            let proposition = Proposition { terms: other, pay: -pay, improves_position };
            let chance = self.characters.acceptance(partner.seat, habits, &proposition);
            (chance >= MIN_CHANCE).then_some(())?;
            let after = after.get_or_insert_with(|| self.evaluator.after_swap(swap));
            Some(self.rated(swap, own, pay, self.gain_in(after, swap, pay), chance))
        };
        let is_list_price_likely =
            self.characters.belief(partner.seat, TradeCriterion::Position) < 1.0 - MIN_CHANCE;
        let prices = calculated.into_iter().chain(is_list_price_likely.then_some(listed));
        prices.filter_map(rate).max_by(|one, other| one.score.total_cmp(&other.score))
    }

    fn rated(&self, swap: Swap, own: Terms, pay: Money, gain: f64, chance: f64) -> Offer {
        let (view, to_raise) = (self.view, (pay - own.cash).max(0));
        let credit = || {
            let deeds = spare_deeds(view).map(|deed| &view.board().deeds[deed]);
            let is_apart = |deed: &&_| is_apart(view, swap, deed);
            deeds.filter(is_apart).map(|deed| deed.mortgage()).sum::<Money>()
        };
        let shortfall = if to_raise > 0 { (to_raise - credit()).max(0) } else { 0 };
        let delay = if to_raise > 0 && gain > 0.0 { view.weights.funded_share } else { 1.0 };
        let net = delay * gain - view.weights.shortfall * shortfall as f64;
        let score = if net > 0.0 { chance * net } else { net };
        Offer { swap, pay, gain, to_raise, score, is_affordable: shortfall == 0 }
    }

    /// Finds the payment that gives the partner the lead that it wants, by the secant method.
    fn asking_price(&self, after: &Scenario, swap: Swap, wanted: f64, guess: Money) -> Money {
        /// A coin moves the lead by about this much, since the payer loses it too.
        const USUAL_SLOPE: f64 = 2.0;
        const MIN_SLOPE: f64 = 0.5;
        let lacking = |pay| wanted - after.with_payment(swap.seats, pay).lead(swap.seats[1]);
        let (mut pay, mut lacks, mut slope) = (guess, lacking(guess), USUAL_SLOPE);
        for _ in 0..SECANT_STEPS {
            let step = (lacks / slope) as Money;
            if step == 0 {
                break;
            }
            let now_lacks = lacking(pay.saturating_add(step));
            slope = ((lacks - now_lacks) / step as f64).max(MIN_SLOPE);
            (pay, lacks) = (pay.saturating_add(step), now_lacks);
        }
        pay.saturating_add((lacks / slope) as Money + 1)
    }
}

/// Says whether a deed's group has no part in the swap, so that a mortgage on it changes no terms.
pub(super) fn is_apart(view: &ExpertView, swap: Swap, deed: &Deed) -> bool {
    (view.board().groups[deed.group].ranks & swap.deeds).is_empty()
}
