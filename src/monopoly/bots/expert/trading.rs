//! Trading as Nash bargaining. A swap's *fair price* makes the product of the two sides' gains,
//! over what each has with no deal, as large as it can be. A partner who is thought to go by list
//! prices is offered those instead, where that is likely to gain more.

use super::Opponents;
use super::opponents::{Standard, list_balance};
use super::outlook::Outlook;
use crate::monopoly::board::{Money, Square};
use crate::monopoly::bots::{Trade, View};

/// In units: a smaller gain is within the error of the valuation.
const LEAST_GAIN: f64 = 0.5;
/// An offer with less chance than this is not worth working out.
const LEAST_CHANCE: f64 = 0.08;
/// An offer is refused if a counter-offer is expected to gain this many times as much.
const HOLD_OUT: f64 = 1.5;
/// What a coin that the expert lacks counts against a swap, while deeds are found to replace it.
const SHORTFALL_WEIGHT: f64 = 5.0;
/// In units: other deeds will not make up for a loss as large as this.
const HOPELESS: f64 = 1.0;
/// How many times each other deed is tried in, or out of, the best swap.
const PASSES: usize = 2;
/// The pauses between searches double, up to 2 to this power, until a deed changes hands.
const MOST_DOUBLINGS: u32 = 8;
/// This many offers in a row are made without a pause.
const EAGER_OFFERS: u32 = 4;
const NEWTON_STEPS: usize = 3;

/// A trade, and what the expert expects of it.
#[derive(Clone)]
pub(crate) struct Offer {
    pub trade: Trade,
    /// To the expert's lead, and to the partner's.
    pub gains: [f64; 2],
    /// The expert's gain times the chance of a yes.
    merit: f64,
}

/// Remembers what has been tried since a deed last changed hands.
#[derive(Default)]
pub(super) struct Negotiator {
    transfers: u64,
    refused: Vec<Trade>,
    offers: u32,
    idle_searches: u32,
    turns_to_wait: u32,
}

impl Negotiator {
    fn catch_up(&mut self, view: &View) {
        if self.transfers != view.state.transfers {
            *self = Self { transfers: view.state.transfers, ..Self::default() };
        }
    }

    pub fn propose(&mut self, view: &View, opponents: &Opponents) -> Option<Trade> {
        self.catch_up(view);
        if self.turns_to_wait > 0 {
            self.turns_to_wait -= 1;
            return None;
        }
        let Some(offer) = Market::new(view, opponents, &self.refused).best_offer(view.rivals())
        else {
            self.idle_searches += 1;
            self.turns_to_wait = 1 << self.idle_searches.min(MOST_DOUBLINGS);
            self.refused.clear();
            return None;
        };
        self.offers += 1;
        self.turns_to_wait =
            (1 << self.offers.saturating_sub(EAGER_OFFERS).min(MOST_DOUBLINGS)) - 1;
        // If it is accepted, deeds change hands and this is forgotten.
        self.refused.push(offer.trade.clone());
        Some(offer.trade)
    }

    pub fn accepts(&mut self, view: &View, opponents: &Opponents, trade: &Trade) -> bool {
        self.catch_up(view);
        let market = Market::new(view, opponents, &self.refused);
        let [gain, _] =
            market.gains(&market.now.after_trade(view.me(), trade), trade.partner, trade.pay);
        let is_outdone = || {
            let counter = market.best_offer([trade.partner].into_iter());
            counter.is_some_and(|counter| counter.merit > HOLD_OUT * gain)
        };
        gain > 0.0 && (self.turns_to_wait > 0 || !is_outdone())
    }
}

/// The best trade at its fair price, with partners who value positions as the expert does.
pub(crate) fn best_fair_trade(view: &View) -> Option<Offer> {
    let opponents = Opponents::default();
    Market { fair_only: true, ..Market::new(view, &opponents, &[]) }.best_offer(view.rivals())
}

pub(super) struct Market<'a> {
    view: &'a View<'a>,
    opponents: &'a Opponents,
    refused: &'a [Trade],
    pub now: Outlook<'a>,
    /// By seat, the lead with no deal.
    leads: Vec<f64>,
    fair_only: bool,
}

impl<'a> Market<'a> {
    pub fn new(view: &'a View<'a>, opponents: &'a Opponents, refused: &'a [Trade]) -> Self {
        let now = Outlook::among_traders(view, opponents);
        let standings = now.project(&[]);
        let leads = (0..view.state.players.len()).map(|seat| standings.lead(seat)).collect();
        Self { view, opponents, refused, now, leads, fair_only: false }
    }

    /// What the expert and its partner gain, if the expert pays this much for the outlook `after`.
    pub fn gains(&self, after: &Outlook, partner: usize, pay: Money) -> [f64; 2] {
        let me = self.view.me();
        let standings = after.project(&[(me, -pay), (partner, pay)]);
        [me, partner].map(|seat| standings.lead(seat) - self.leads[seat])
    }

    /// Starts from the best swap of shares in groups, and adds other deeds while that helps.
    fn best_offer(&self, partners: impl Iterator<Item = usize>) -> Option<Offer> {
        let swaps = partners.flat_map(|partner| self.swaps(partner));
        let mut best = swaps.filter_map(|swap| self.offer(swap)).max_by(by_merit)?;
        let (view, partner) = (self.view, best.trade.partner);
        if best.gains[0] < -HOPELESS * view.odds().unit {
            return None;
        }
        for _ in 0..PASSES {
            let before = best.merit;
            for deed in self.tradable(view.me()).chain(self.tradable(partner)) {
                let mut swap = best.trade.clone();
                let side =
                    if view.owner(deed) == Some(partner) { &mut swap.take } else { &mut swap.give };
                if side.extract_if(.., |each| *each == deed).count() == 0 {
                    side.push(deed);
                    side.sort();
                }
                if let Some(offer) = self.offer(swap).filter(|offer| offer.merit > best.merit) {
                    best = offer;
                }
            }
            if best.merit == before {
                break;
            }
        }
        let is_worthwhile = best.merit > 0.0 && best.gains[0] > LEAST_GAIN * view.odds().unit;
        (is_worthwhile && best.trade.pay <= self.most_to_pay(&best.trade)).then_some(best)
    }

    fn tradable(&self, seat: usize) -> impl Iterator<Item = Square> {
        let (board, estate) = (self.view.board(), &self.view.state.players[seat].estate);
        board.by_price(estate.deeds - estate.in_full_groups).map(|deed| board.deeds[deed].square)
    }

    /// Of the sold groups that the two have shares in, one goes to either side, or one to each.
    fn swaps(&self, partner: usize) -> Vec<Trade> {
        let (view, board, me) = (self.view, self.view.board(), self.view.me());
        if 1.0 - self.opponents.belief(view, partner, Standard::NoTrade) < LEAST_CHANCE {
            return Vec::new();
        }
        let is_shared = |&group: &usize| {
            let is_sold = |&deed: &usize| view.state.owner(deed).is_some();
            [me, partner].iter().all(|&seat| view.state.groups[group].owned[seat] > 0)
                && board.groups[group].deeds.iter().all(is_sold)
        };
        let groups: Vec<_> =
            (0..board.groups.len()).filter(is_shared).map(Some).chain([None]).collect();
        let share = |group: Option<usize>, seat: usize| {
            let deeds = group.iter().flat_map(|&group| &board.groups[group].deeds);
            let owned = deeds.filter(|&&deed| view.state.owner(deed) == Some(seat));
            owned.map(|&deed| board.deeds[deed].square).collect()
        };
        let pairs =
            groups.iter().flat_map(|&given| groups.iter().map(move |&taken| (given, taken)));
        pairs
            .filter(|(given, taken)| given != taken)
            .map(|(given, taken)| Trade::new(partner, share(given, me), share(taken, partner), 0))
            .collect()
    }

    fn most_to_pay(&self, swap: &Trade) -> Money {
        self.opponents.spare_cash(self.view, self.view.me(), &swap.take)
    }

    /// A swap at whichever of its fair price and its list price has more merit.
    fn offer(&self, swap: Trade) -> Option<Offer> {
        let Self { view, opponents, .. } = *self;
        let (partner, most) = (swap.partner, self.most_to_pay(&swap));
        if self.refused.iter().any(|old| old.give == swap.give && old.take == swap.take) {
            return None;
        }
        let least = -opponents.spare_cash(view, partner, &swap.give);
        let list_price = list_balance(view, &swap).max(least);
        let mut theirs = Trade::new(view.me(), swap.take, swap.give, -list_price);
        let tries_list =
            !self.fair_only && opponents.acceptance(view, partner, &theirs, 0.0) >= LEAST_CHANCE;
        let tries_fair = opponents.belief(view, partner, Standard::Position) >= LEAST_CHANCE;
        if !tries_list && !tries_fair {
            return None;
        }
        let after = self.now.after_trade(partner, &theirs);
        let gains_at = |pay| self.gains(&after, partner, pay);
        let step = (view.odds().unit / 8.0) as Money + 1;
        let prices = [
            tries_list.then(|| (list_price, gains_at(list_price))),
            tries_fair.then(|| fair_price(least..=most, list_price, step, gains_at)).flatten(),
        ];
        let rated = prices.into_iter().flatten().map(|(pay, gains)| {
            theirs.pay = -pay;
            let gain = gains[0] - SHORTFALL_WEIGHT * (pay - most).max(0) as f64;
            let chance = if self.fair_only {
                1.0
            } else {
                opponents.acceptance(view, partner, &theirs, gains[1])
            };
            (if gain > 0.0 { chance * gain } else { gain }, pay, gains)
        });
        let (merit, pay, gains) = rated.max_by(|one, other| one.0.total_cmp(&other.0))?;
        Some(Offer { trade: Trade::new(partner, theirs.take, theirs.give, pay), gains, merit })
    }
}

fn by_merit(one: &Offer, other: &Offer) -> std::cmp::Ordering {
    one.merit.total_cmp(&other.merit)
}

/// The Nash price among `prices` and its gains, if both sides gain. With gains that are straight
/// lines, it is midway between the prices at which each side gains nothing: Newton's method takes
/// them to be straight over `step`, starting from `guess`.
pub(super) fn fair_price(
    prices: std::ops::RangeInclusive<Money>,
    guess: Money,
    step: Money,
    gains_at: impl Fn(Money) -> [f64; 2],
) -> Option<(Money, [f64; 2])> {
    let clamp =
        |price: Money| (!prices.is_empty()).then(|| price.clamp(*prices.start(), *prices.end()));
    let (mut price, mut best) = (clamp(guess)?, None::<(Money, [f64; 2])>);
    for steps_left in (0..=NEWTON_STEPS).rev() {
        let gains @ [own, other] = gains_at(price);
        if own > 0.0 && other > 0.0 && best.is_none_or(|(_, [a, b])| own * other > a * b) {
            best = Some((price, gains));
        }
        if steps_left == 0 {
            break;
        }
        let [own_next, other_next] = gains_at(price + step);
        let [rise, fall] = [own / (own - own_next), other / (other_next - other)];
        let next = clamp(price.saturating_add(((rise - fall) / 2.0 * step as f64) as Money))?;
        if rise + fall <= 0.0 || next == price {
            break;
        }
        price = next;
    }
    best
}
