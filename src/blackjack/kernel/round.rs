//! The kernel reports the player's part in each round in this form.

use super::automaton::Ending;
use crate::blackjack::rules::{Facts, Payoff, PayoffCode, Winnings};
use crate::blackjack::side_bets::SideCards;
use crate::blackjack::strategy::Count;

/// An entry is what the player settles before the deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// His bet goes by this count, which is zero if he does not count.
    pub count: Count,
    /// He has no spots in a round that he only watches.
    pub spots: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    pub entry: Entry,
    /// This is the sum over his spots. If there are several, it leaves out the payouts of naturals.
    pub payoff: PayoffCode,
    /// So many naturals are left out of `payoff`.
    pub naturals: u8,
    pub facts: Facts,
    /// Luck is in the units of [`super::LuckScale`], and is zero if it is not measured.
    pub luck: i64,
    /// These are those of his first spot, if there are side bets. A lone seat's lanes leave them out.
    pub side_cards: Option<SideCards>,
    /// He gives up the shoe after this round, before its cut card.
    pub moves_on: bool,
}

impl Round {
    #[inline(always)]
    pub(super) fn of_one_spot(count: Count, Ending { payoff, facts }: Ending, luck: i32) -> Self {
        let (entry, luck) = (Entry { count, spots: 1 }, luck.into());
        Self { entry, payoff, naturals: 0, facts, luck, side_cards: None, moves_on: false }
    }

    /// `spot` gives the ending and the luck of each of the entry's spots.
    #[inline(always)]
    pub(super) fn of_spots(entry: Entry, spot: impl Fn(usize) -> (Ending, i32)) -> Self {
        if entry.spots == 1 {
            let (ending, luck) = spot(0);
            return Self::of_one_spot(entry.count, ending, luck);
        }
        let (mut parts, mut naturals, mut facts, mut luck) = (0_i16, 0, Facts::default(), 0);
        for (ending, its_luck) in (0..entry.spots.into()).map(spot) {
            let winnings = Winnings::from(ending.payoff.payoff());
            parts = parts.saturating_add(winnings.parts);
            (naturals, facts) = (naturals + winnings.naturals, facts.and(ending.facts));
            luck += i64::from(its_luck);
        }
        let payoff = PayoffCode::new(Payoff::Parts(parts));
        Self { entry, payoff, naturals, facts, luck, side_cards: None, moves_on: false }
    }

    #[inline(always)]
    pub fn winnings(self) -> Winnings {
        let Winnings { parts, naturals } = self.payoff.payoff().into();
        Winnings { parts, naturals: naturals + self.naturals }
    }

    #[cfg(test)]
    pub fn paying(count: Count, payoffs: &[Payoff], luck: i32) -> Self {
        let ending = |payoff| Ending { payoff: PayoffCode::new(payoff), facts: Facts::default() };
        Self::of_spots(Entry { count, spots: payoffs.len() as u8 }, |it| {
            (ending(payoffs[it]), luck)
        })
    }
}
