//! The house rules say what the player may do, what the dealer must do, and what a bet pays.

mod action;
mod bet;
mod card;
mod facts;
mod hand;
mod hand_graph;
mod holding;
mod holding_graph;
mod payoff_code;
mod prizes;
mod round;
mod round_length;
mod seats;
mod shoe;
mod showing;
mod suit_draws;
mod turn;

pub(crate) use action::{Action, Preferences};
pub(crate) use bet::{Bet, DealerResult, HandEnding, Payoff, Prices, Winnings};
pub(crate) use card::{Deck, RANKS, Rank, RankCounts, ShoeComposition};
pub(crate) use facts::{Facts, Occurrence};
pub(crate) use hand::{Cards, Hand};
pub(crate) use hand_graph::HandGraph;
pub(crate) use holding::{Holding, Origin, Stake, Suits};
pub(crate) use holding_graph::{Edge, HoldingGraph, Node};
pub(crate) use payoff_code::{PayoffCode, unzigzag, zigzag};
pub(crate) use prizes::{Bonus21, Odds, SuitChances};
pub(crate) use round::{Recipient, RoundInputs};
pub(crate) use seats::{MAX_SEATS, Seat, Seats};
pub(crate) use shoe::{DealingRules, MAX_CARDS, Shoe, Shuffle};
pub(crate) use showing::Showing;
pub(crate) use suit_draws::{SevenColours, SuitDraws};
pub(crate) use turn::{Decision, FirstCards, Turn, TurnInputs, TurnSteps, swapped};

/// Splitting makes at most this many hands.
pub(crate) const MAX_HANDS: u8 = 8;
/// No rule tells apart hands of this many cards or more.
pub(crate) const MAX_CHARLIE_CARDS: u8 = 7;
pub(crate) const MAX_REDOUBLES: u8 = 2;

/// These are all the rules that bear on play. A natural's payout does not: see [`Payoff::Natural`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub hit_soft_17: bool,
    pub dealer_22_pushes: bool,
    pub hole_card: HoleCard,
    pub double_on: DoubleOn,
    pub double_after_split: bool,
    pub max_hands: u8,
    pub resplit_aces: bool,
    pub hit_split_aces: bool,
    pub surrender: Surrender,
    /// A hand of this many cards beats all but a dealer natural.
    pub charlie: Option<u8>,

    // The rest are the family's, and are off in classic blackjack.
    pub player_21_wins: bool,
    pub natural_beats_natural: bool,
    pub double_on_any_cards: bool,
    pub double_split_aces: bool,
    pub redoubles: u8,
    pub double_rescue: bool,
    pub bonus_21: Option<Bonus21>,
    /// The house lends the double on a hard 9 to 11 of two cards.
    pub free_double: bool,
    /// The house lends the bet of each new hand, except of tens.
    pub free_split: bool,
    pub dealer_exposed: bool,
    pub dealer_wins_ties: bool,
    pub switch: Option<Switch>,
    pub suited_blackjack_pays: Option<Odds>,
    pub three_sevens_pay: Option<Odds>,
}

/// Each seat has two hands, whose second cards may be swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switch {
    /// Here the payout does bear on play, since a swap may break a natural up.
    pub natural_pays: Odds,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            hit_soft_17: false,
            dealer_22_pushes: false,
            hole_card: HoleCard::Peek,
            double_on: DoubleOn::Any,
            double_after_split: true,
            max_hands: 4,
            resplit_aces: false,
            hit_split_aces: false,
            surrender: Surrender::None,
            charlie: None,
            player_21_wins: false,
            natural_beats_natural: false,
            double_on_any_cards: false,
            double_split_aces: false,
            redoubles: 0,
            double_rescue: false,
            bonus_21: None,
            free_double: false,
            free_split: false,
            dealer_exposed: false,
            dealer_wins_ties: false,
            switch: None,
            suited_blackjack_pays: None,
            three_sevens_pay: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HoleCard {
    Peek,
    /// There is no hole card, and a dealer natural takes doubles and splits too (ENHC).
    AllBetsLost,
    /// There is no hole card, and a dealer natural takes the first bet only (OBO).
    OriginalBetsOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DoubleOn {
    Any,
    NineToEleven,
    TenToEleven,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surrender {
    None,
    Late,
    Early,
    /// Surrender is early against every up card but an ace, and not allowed against an ace.
    EarlyVersusTen,
}

impl DoubleOn {
    fn allows(self, hand: Hand) -> bool {
        match self {
            Self::Any => true,
            Self::NineToEleven => (9..=11).contains(&hand.hard_total()),
            Self::TenToEleven => (10..=11).contains(&hand.hard_total()),
            Self::None => false,
        }
    }
}

impl Surrender {
    fn is_allowed_against(self, up: Rank) -> bool {
        match self {
            Self::None => false,
            Self::Late | Self::Early => true,
            Self::EarlyVersusTen => up != Rank::ACE,
        }
    }
}

/// The options say what the player may do besides standing. To surrender a doubled hand is to rescue it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Options {
    pub hit: bool,
    pub double: bool,
    pub split: bool,
    pub surrender: bool,
}

impl Rules {
    /// Returns whether none of the family's rules is on.
    pub fn is_classic(&self) -> bool {
        let Self {
            hit_soft_17, dealer_22_pushes, hole_card, double_on, double_after_split, ..
        } = *self;
        let Self { max_hands, resplit_aces, hit_split_aces, surrender, charlie, .. } = *self;
        let of_play =
            Self { max_hands, resplit_aces, hit_split_aces, surrender, charlie, ..Self::default() };
        *self
            == Self {
                hit_soft_17,
                dealer_22_pushes,
                hole_card,
                double_on,
                double_after_split,
                ..of_play
            }
    }

    /// Returns how many hands each seat is dealt.
    pub fn first_hands(&self) -> usize {
        1 + usize::from(self.switch.is_some())
    }

    pub fn offers_insurance(&self, up: Rank) -> bool {
        up == Rank::ACE && !self.dealer_exposed
    }

    /// Returns the most hands that splitting a pair of this rank may make.
    pub fn hand_limit(&self, rank: Rank) -> u8 {
        if rank == Rank::ACE && !self.resplit_aces { self.max_hands.min(2) } else { self.max_hands }
    }

    /// Returns whether a surrender saves half the bet from a dealer natural too.
    pub fn surrenders_early(&self) -> bool {
        matches!(self.surrender, Surrender::Early | Surrender::EarlyVersusTen)
    }

    /// Returns whether the dealer looks for a natural before the player acts.
    pub fn dealer_peeks(&self, up: Rank) -> bool {
        self.hole_card == HoleCard::Peek && !self.dealer_exposed && up.natural_partner().is_some()
    }

    /// Returns whether the dealer must hit this hand when he plays it out.
    pub fn dealer_hits(&self, dealer: Hand) -> bool {
        dealer.total() < 17 || dealer.total() == 17 && dealer.is_soft() && self.hit_soft_17
    }

    /// Returns whether the dealer draws once the players are done. A hole card is always shown.
    /// Without one, and with no live hand, he takes a card only if it could make a natural.
    pub fn dealer_draws(&self, dealer: Hand, any_hand_live: bool) -> bool {
        let shows_second_card =
            dealer.len() == 1 && (self.hole_card == HoleCard::Peek || dealer.total() >= 10);
        shows_second_card || any_hand_live && self.dealer_hits(dealer)
    }
}
