//! Some hands are paid odds for the very cards in them. Suits matter only here, so they are drawn
//! only when one of these rules looks at them.

use super::{Cards, Hand, Holding, Rank, Rules, Suits};

/// Odds are kept in twentieths of a bet, which hold 6:5 and 5:4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Odds(pub u16);

impl Odds {
    pub const EVEN: Self = Self(20);
    /// Any more could overflow the sums of a round.
    pub const MAX: Self = Self(15 * Self::EVEN.0);

    const fn halves(halves: u16) -> Self {
        Self(halves * Self::EVEN.0 / 2)
    }

    /// Returns `None` unless the number is a whole number of twentieths, up to [`Self::MAX`].
    pub fn new(bets: f64) -> Option<Self> {
        let twentieths = bets * f64::from(Self::EVEN.0);
        let is_whole = (twentieths - twentieths.round()).abs() < 1e-9 && bets > 0.0;
        Some(Self(twentieths.round() as u16)).filter(|&odds| is_whole && odds <= Self::MAX)
    }

    pub fn bets(self) -> f64 {
        f64::from(self.0) / f64::from(Self::EVEN.0)
    }
}

/// These are the bonuses of Spanish 21. Whether sevens share a suit depends on the number of decks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bonus21 {
    /// The infinite deck has no number.
    pub decks: Option<u16>,
}

/// The cards so far are mixed, in one suit and in spades with these chances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SuitChances(pub [f64; Suits::ALL.len()]);

impl SuitChances {
    /// A draw of 32 bits is suited from the first of these up, and in spades from the second.
    pub fn thresholds(self) -> [u64; 2] {
        let [mixed, _, spades] = self.0;
        [mixed, 1.0 - spades].map(|share| (share * (1_u64 << 32) as f64).round() as u64)
    }

    pub fn pick(self, draw: u32) -> Suits {
        Suits::ALL[self.thresholds().iter().filter(|&&from| u64::from(draw) >= from).count()]
    }
}

const SEVEN: Rank = Rank::ALL[6];
/// The bonus for length is highest from this many cards.
const LONGEST_BONUS: u8 = 7;

impl Hand {
    fn is_all_sevens(self) -> bool {
        self.cards().count(SEVEN) == self.len()
    }

    /// Returns whether two or three cards are all or part of 6, 7, 8 or of 7, 7, 7.
    #[inline]
    pub fn is_towards_a_bonus(self) -> bool {
        const fn of(sixes: u8, sevens: u8, eights: u8) -> Cards {
            Cards::NONE.with(Rank::ALL[5], sixes).with(SEVEN, sevens).with(Rank::ALL[7], eights)
        }
        const ALL: [Cards; 6] =
            [of(1, 1, 0), of(1, 0, 1), of(0, 1, 1), of(0, 2, 0), of(1, 1, 1), of(0, 3, 0)];
        // This is asked at every choice, and a search would mispredict.
        ALL.iter().fold(false, |is_any, &cards| is_any | (cards == self.cards()))
            && matches!((self.len(), self.points()), (2, 13..=15) | (3, 21))
    }
}

impl Rules {
    /// Returns the odds of a hand that is paid for its cards at once, whatever the dealer draws.
    #[inline(always)]
    pub(super) fn prize(&self, Holding { hand, stake, .. }: Holding) -> Option<Odds> {
        self.three_sevens_pay
            .filter(|_| stake.doubles == 0 && hand.len() == 3 && hand.is_all_sevens())
    }

    /// Returns the odds at which a hand that is no natural is paid if it wins.
    #[inline(always)]
    pub(super) fn odds(&self, holding: Holding) -> Odds {
        let Holding { hand, stake, suits, .. } = holding;
        let bonus = match hand.len() {
            _ if self.bonus_21.is_none() || hand.total() != 21 || stake.doubles > 0 => None,
            3 if hand.is_towards_a_bonus() => Some([3, 4, 6][suits as usize]),
            ..=4 => None,
            5 => Some(3),
            6 => Some(4),
            LONGEST_BONUS.. => Some(6),
        };
        bonus.map(Odds::halves).max(self.prize(holding)).unwrap_or(Odds::EVEN)
    }

    /// Returns the odds of a natural, unless it is counted apart as [`super::Payoff::Natural`].
    pub(super) fn odds_of_natural(&self, suits: Suits) -> Option<Odds> {
        let suited = self.suited_blackjack_pays.filter(|_| suits != Suits::Mixed);
        suited.or(self.switch.map(|switch| switch.natural_pays))
    }

    /// Yields all the odds that a config may set.
    pub(super) fn given_odds(&self) -> impl Iterator<Item = Odds> {
        let natural = self.odds_of_natural(Suits::Mixed);
        [self.three_sevens_pay, self.suited_blackjack_pays, natural].into_iter().flatten()
    }

    /// Returns whether these very cards win a prize, or may with one more.
    #[inline]
    pub(super) fn pays_on_cards(&self, hand: Hand) -> bool {
        let of_sevens = self.three_sevens_pay.is_some() && hand.is_all_sevens();
        (of_sevens || self.bonus_21.is_some()) && hand.is_towards_a_bonus()
    }

    pub(super) fn longest_bonus(&self) -> u8 {
        self.bonus_21.map_or(0, |_| LONGEST_BONUS)
    }

    /// Returns whether these cards would fare better in one suit.
    pub fn looks_at_suits_of(&self, holding: Holding) -> bool {
        self.suit_chances(Holding { suits: Suits::Suited, ..holding }).is_some()
    }

    /// Returns the chances of the suits of a hand that has just got a card, if a rule looks at them.
    #[inline(always)]
    pub fn suit_chances(&self, holding: Holding) -> Option<SuitChances> {
        let Holding { hand, stake, suits: before, .. } = holding;
        let may_be_suited = stake.doubles == 0 && (hand.len() == 2 || before != Suits::Mixed);
        let matches = match self.bonus_21 {
            _ if self.suited_blackjack_pays.is_some() && holding.is_natural() => 0.25,
            Some(bonus) if may_be_suited && hand.is_towards_a_bonus() => {
                let (decks, gone) = (bonus.decks.map(f64::from), f64::from(hand.len() - 1));
                let of_a_seven = |decks: f64| (decks - gone).max(0.0) / (4.0 * decks - gone);
                decks.filter(|_| hand.is_all_sevens()).map_or(0.25, of_a_seven)
            }
            _ => return None,
        };
        let spades = [0.25, 0.0, 1.0][before as usize];
        Some(SuitChances([1.0 - matches, matches * (1.0 - spades), matches * spades]))
    }
}
