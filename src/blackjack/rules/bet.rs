//! A finished hand is a bet on the dealer's result. This module says what each bet pays.

use super::{Facts, Hand, Holding, HoleCard, Occurrence, Odds, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HandEnding {
    /// The hand stood on this total. All totals under 17 fare alike, and are kept as 16.
    Stood(u8),
    Bust,
    /// A natural that wins no parts is counted apart, as [`Payoff::Natural`].
    Natural,
    /// The hand wins unless the dealer has a natural.
    Charlie,
    /// The hand is paid before the dealer shows a second card.
    PaidAtOnce,
    /// The hand was surrendered late, or rescued.
    GivenUp,
    EarlySurrender,
    /// The hand was swapped away, and a dealer natural still meets it as it was dealt.
    AsDealt,
}

impl HandEnding {
    /// Returns whether the dealer must play out his hand to settle this one.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Stood(_))
    }
}

/// A bet is a finished hand that waits for the dealer. Its amounts are in [parts](Payoff::Parts).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bet {
    pub ending: HandEnding,
    /// This includes any bonus, and what a lent bet wins.
    pub to_win: i16,
    pub at_risk: i16,
    /// This is false for the further hands of a split, and for hands that have been swapped.
    pub original: bool,
    pub facts: Facts,
}

impl Bet {
    #[inline(always)]
    pub fn facts_of(bets: &[Self]) -> Facts {
        bets.iter().fold(Facts::default(), |all, bet| all.and(bet.facts))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DealerResult {
    Stands(u8),
    Natural,
    TwentyTwo,
    Bust,
}

impl DealerResult {
    pub const ALL: [Self; 8] = [
        Self::Stands(17),
        Self::Stands(18),
        Self::Stands(19),
        Self::Stands(20),
        Self::Stands(21),
        Self::Natural,
        Self::TwentyTwo,
        Self::Bust,
    ];

    /// A dealer stops short of 17 only when no hand is live. It then matters only that he has no
    /// natural, and he counts as standing on 17.
    pub fn of(dealer: Hand) -> Self {
        match dealer.total() {
            21 if dealer.is_two_card_21() => Self::Natural,
            total @ ..=21 => Self::Stands(total.max(17)),
            22 => Self::TwentyTwo,
            _ => Self::Bust,
        }
    }

    /// Returns the place in [`Self::ALL`].
    pub const fn index(self) -> usize {
        match self {
            Self::Stands(total) => total as usize - 17,
            Self::Natural => 5,
            Self::TwentyTwo => 6,
            Self::Bust => 7,
        }
    }
}

/// A payoff is what the player gains on a hand or a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Payoff {
    /// He gains this many parts of a bet. They are halves, unless the rules have finer odds.
    Parts(i16),
    /// He gains whatever a natural pays. Counting these apart lets one simulation serve any payout.
    Natural,
    /// He gains that, and these parts by insurance.
    InsuredNatural(i16),
}

/// These prices turn a payoff into initial bets, of which Switch has two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    pub part: f64,
    pub natural: f64,
}

impl Payoff {
    /// Leaves out the payout of a natural.
    pub fn parts(self) -> i16 {
        match self {
            Self::Parts(parts) | Self::InsuredNatural(parts) => parts,
            Self::Natural => 0,
        }
    }

    /// Adds the payoff of other hands. A natural that is counted apart is never one of several.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (only, Self::Parts(0)) | (Self::Parts(0), only) => only,
            _ => Self::Parts(self.parts() + other.parts()),
        }
    }

    pub fn is_natural(self) -> bool {
        !matches!(self, Self::Parts(_))
    }

    /// Returns the whole payoff, in initial bets.
    pub fn bets(self, prices: Prices) -> f64 {
        Winnings::from(self).bets(prices)
    }
}

/// Winnings are the payoffs of any number of spots, added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Winnings {
    /// These leave out the payouts of the naturals.
    pub parts: i16,
    pub naturals: u8,
}

impl From<Payoff> for Winnings {
    #[inline(always)]
    fn from(payoff: Payoff) -> Self {
        Self { parts: payoff.parts(), naturals: payoff.is_natural().into() }
    }
}

impl Winnings {
    /// Returns them in the initial bets of one spot.
    #[inline(always)]
    pub fn bets(self, Prices { part, natural }: Prices) -> f64 {
        f64::from(self.parts) * part + f64::from(self.naturals) * natural
    }
}

impl Rules {
    #[inline(always)]
    pub fn parts_per_bet(&self) -> i16 {
        let are_halves = self.given_odds().all(|odds| odds.0 % (Odds::EVEN.0 / 2) == 0);
        if are_halves { 2 } else { Odds::EVEN.0 as i16 }
    }

    pub fn prices(&self, blackjack_pays: f64) -> Prices {
        let parts = f64::from(self.parts_per_bet()) * self.first_hands() as f64;
        Prices { part: 1.0 / parts, natural: blackjack_pays }
    }

    /// Returns the ending of a hand that leaves the player no choice, if it is one.
    #[inline(always)]
    pub fn forced_ending(&self, holding: Holding) -> Option<HandEnding> {
        let Holding { hand, stake, .. } = holding;
        if hand.is_bust() {
            Some(HandEnding::Bust)
        } else if holding.is_natural() {
            Some(HandEnding::Natural)
        } else if self.player_21_wins && hand.total() == 21 || self.prize(holding).is_some() {
            Some(HandEnding::PaidAtOnce)
        } else if self.charlie.is_some_and(|cards| hand.len() >= cards) {
            Some(HandEnding::Charlie)
        } else if stake.doubles > self.redoubles && !self.double_rescue {
            Some(self.standing(hand))
        } else {
            None
        }
    }

    pub fn standing(&self, hand: Hand) -> HandEnding {
        HandEnding::Stood(hand.total().max(16))
    }

    pub fn giving_up(&self, holding: Holding) -> HandEnding {
        let is_early = self.surrenders_early() && holding.is_first();
        if is_early { HandEnding::EarlySurrender } else { HandEnding::GivenUp }
    }

    #[inline(always)]
    pub fn bet(&self, holding: Holding, ending: HandEnding, original: bool) -> Bet {
        let odds = match ending {
            HandEnding::Natural => self.odds_of_natural(holding.suits),
            HandEnding::Stood(_) | HandEnding::Charlie | HandEnding::PaidAtOnce => {
                Some(self.odds(holding))
            }
            _ => None,
        };
        let (parts, stake) = (self.parts_per_bet(), holding.stake);
        let per_bet = odds.map_or(0, |odds| odds.0 as i16 * parts / Odds::EVEN.0 as i16);
        let (to_win, at_risk) = (per_bet * i16::from(stake.whole()), parts * i16::from(stake.real));
        let is_given_up = matches!(ending, HandEnding::GivenUp | HandEnding::EarlySurrender);
        let facts = Facts { occurred: 0, wager: stake.real }
            .with(Occurrence::Natural, ending == HandEnding::Natural)
            .with(Occurrence::Double, stake.doubles > 0)
            .with(Occurrence::Surrender, is_given_up)
            .with(Occurrence::Bust, ending == HandEnding::Bust);
        Bet { ending, to_win, at_risk, original, facts }
    }

    #[inline(always)]
    pub fn payoff(&self, bet: Bet, dealer: DealerResult) -> Payoff {
        use HandEnding::{
            AsDealt, Bust, Charlie, EarlySurrender, GivenUp, Natural, PaidAtOnce, Stood,
        };
        let (Bet { to_win, at_risk, .. }, takes_all) =
            (bet, self.hole_card == HoleCard::AllBetsLost);
        Payoff::Parts(match (bet.ending, dealer) {
            (EarlySurrender, _) => -at_risk / 2,
            (AsDealt, DealerResult::Natural) => to_win - at_risk,
            (AsDealt, _) => 0,
            (Natural, DealerResult::Natural) if !self.natural_beats_natural => 0,
            (Natural, _) if to_win == 0 => return Payoff::Natural,
            (Natural, _) => to_win,
            (PaidAtOnce, DealerResult::Natural) if takes_all => to_win,
            (_, DealerResult::Natural) if takes_all => -at_risk,
            (_, DealerResult::Natural) if bet.original => -self.parts_per_bet(),
            (_, DealerResult::Natural) => 0,
            (GivenUp, _) => -at_risk / 2,
            (Bust, _) => -at_risk,
            (Charlie | PaidAtOnce, _) => to_win,
            (Stood(_), DealerResult::TwentyTwo) if self.dealer_22_pushes => 0,
            (Stood(_), DealerResult::TwentyTwo | DealerResult::Bust) => to_win,
            (Stood(own), DealerResult::Stands(his)) if own > his => to_win,
            (Stood(own), DealerResult::Stands(his)) if own == his && !self.dealer_wins_ties => 0,
            (Stood(_), DealerResult::Stands(_)) => -at_risk,
        })
    }

    /// Adds up some bets. Insurance is half of the initial bets on a dealer natural, at 2 to 1.
    #[inline(always)]
    pub fn total_payoff(&self, bets: &[Bet], insured: bool, dealer: DealerResult) -> Payoff {
        let payoff = match *bets {
            [bet] => self.payoff(bet, dealer),
            // A natural that is counted apart is never one of several hands.
            _ => Payoff::Parts(bets.iter().map(|&bet| self.payoff(bet, dealer).parts()).sum()),
        };
        if !insured {
            return payoff;
        }
        let premium = self.parts_per_bet() * self.first_hands() as i16 / 2;
        let insurance = if dealer == DealerResult::Natural { 2 * premium } else { -premium };
        match payoff {
            Payoff::Parts(parts) => Payoff::Parts(parts + insurance),
            _ => Payoff::InsuredNatural(insurance),
        }
    }
}
