//! Cards are known by their rank alone, and suits are drawn only where a rule looks at them.

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) const RANKS: usize = 10;

/// A rank is an ace, 2 to 9, or any ten-valued card. It is stored as a number, with 0 for the ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Rank(u8);

impl Rank {
    pub const ACE: Self = Self(0);
    pub const SEVEN: Self = Self(6);
    pub const TEN: Self = Self(9);

    /// Shoe counts and pair rows have the ace first.
    pub const ALL: [Self; RANKS] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8), Self(9)];
    /// A chart's columns have the ace last.
    pub const COLUMNS: [Self; RANKS] =
        [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8), Self(9), Self(0)];

    /// Takes any index beyond the ranks for a ten.
    #[inline(always)]
    pub fn of_index(index: usize) -> Self {
        Self(index.min(RANKS - 1) as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Counts an ace as 1.
    pub const fn points(self) -> u8 {
        self.0 + 1
    }

    /// Returns the second card that makes a natural of this one, if any does.
    pub fn natural_partner(self) -> Option<Self> {
        match self {
            Self::ACE => Some(Self::TEN),
            Self::TEN => Some(Self::ACE),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        ["A", "2", "3", "4", "5", "6", "7", "8", "9", "T"][self.index()]
    }

    pub fn from_label(label: &str) -> Option<Self> {
        let label = if label == "10" { "T" } else { label };
        Self::ALL.into_iter().find(|rank| rank.label().eq_ignore_ascii_case(label))
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label().fmt(formatter)
    }
}

/// This holds the number of cards of each rank, in the order of [`Rank::ALL`].
pub(crate) type RankCounts = [u32; RANKS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deck {
    Standard,
    /// The deck has no pip tens.
    Spanish,
}

impl Deck {
    pub const fn counts(self) -> RankCounts {
        [4, 4, 4, 4, 4, 4, 4, 4, 4, if matches!(self, Self::Spanish) { 12 } else { 16 }]
    }

    pub fn size(self) -> u32 {
        self.counts().iter().sum()
    }

    /// Returns a shoe of so many decks, or else an infinite one.
    pub fn shoe(self, decks: Option<u32>) -> ShoeComposition {
        match (decks, self) {
            (Some(decks), _) => ShoeComposition::Finite(self.counts().map(|count| count * decks)),
            (None, Self::Standard) => ShoeComposition::Infinite,
            (None, Self::Spanish) => ShoeComposition::InfiniteSpanish,
        }
    }

    /// Returns how many of these decks make up the shoe, if whole ones do.
    pub fn number_in(self, shoe: ShoeComposition) -> Option<u32> {
        Some(shoe.size() / self.size()).filter(|&decks| shoe == self.shoe(Some(decks)))
    }
}

/// A composition says which cards a freshly shuffled shoe holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShoeComposition {
    Finite(RankCounts),
    /// These shoes have one deck's proportions, which dealing never changes.
    Infinite,
    InfiniteSpanish,
}

impl ShoeComposition {
    #[cfg(test)]
    pub fn decks(decks: u32) -> Self {
        Deck::Standard.shoe(Some(decks))
    }

    /// Returns the cards that draws are made from. The infinite deck puts each one back.
    pub fn counts(&self) -> RankCounts {
        match self {
            Self::Finite(counts) => *counts,
            Self::Infinite => Deck::Standard.counts(),
            Self::InfiniteSpanish => Deck::Spanish.counts(),
        }
    }

    pub fn size(&self) -> u32 {
        self.counts().iter().sum()
    }

    /// Returns the chance that the first card is of each rank.
    pub fn chances(&self) -> [f64; RANKS] {
        self.counts().map(|count| f64::from(count) / f64::from(self.size()))
    }

    pub fn is_finite(&self) -> bool {
        matches!(self, Self::Finite(_))
    }
}
