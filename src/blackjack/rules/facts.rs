//! Besides its payoff, a round has a final wager and some things that occurred in it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occurrence {
    Natural,
    Double,
    Split,
    /// A rescue of a doubled hand counts too.
    Surrender,
    Bust,
}

impl Occurrence {
    pub const ALL: [Self; 5] =
        [Self::Natural, Self::Double, Self::Split, Self::Surrender, Self::Bust];
}

/// These are the facts of one hand, or of several together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(2))]
pub(crate) struct Facts {
    /// Each [`Occurrence`] has a bit, which is set if it befell any of the hands.
    pub occurred: u8,
    /// The player put up this many initial bets of his own money.
    pub wager: u8,
}

impl Facts {
    /// `occurred` is below this.
    pub const COMBINATIONS: usize = 1 << Occurrence::ALL.len();

    #[inline(always)]
    pub fn with(self, occurrence: Occurrence, has_occurred: bool) -> Self {
        Self { occurred: self.occurred | u8::from(has_occurred) << occurrence as u8, ..self }
    }

    pub fn has(self, occurrence: Occurrence) -> bool {
        self.occurred >> occurrence as u8 & 1 != 0
    }

    /// Returns whether a hand that was dealt face down has been turned over by the end of its turn.
    pub fn is_turned_over(self, is_live: bool) -> bool {
        !is_live || self.has(Occurrence::Double) || self.has(Occurrence::Split)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let wager = self.wager.wrapping_add(other.wager);
        Self { occurred: self.occurred | other.occurred, wager }
    }
}
