//! A count system gives each card a tag, and says how their sum becomes the count that bets and
//! plays go by.

use crate::blackjack::rules::{Deck, RANKS, Rank, RankCounts};

/// This is a true count or, in an unbalanced system, a running count.
pub(crate) type Count = i8;

/// Counts are clamped to this, on either side of zero.
pub(crate) const MAX_COUNT: Count = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Floor,
    Truncate,
    /// Halves go up.
    Nearest,
}

/// The unseen cards are counted exactly, or taken for the nearest half or whole deck, and at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeckEstimate {
    Exact,
    Half,
    Whole,
}

/// A tag is what a rank adds to the running count. It is in whole steps, so counting is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tags {
    pub steps: [i8; RANKS],
    pub steps_per_point: u8,
    /// The shoe is made of such decks.
    pub deck: Deck,
}

impl Tags {
    /// Returns `None` unless some step of 1/100 or more divides every tag at most 127 times.
    pub fn new(points: [f64; RANKS], deck: Deck) -> Option<Self> {
        (1..=100).find_map(|steps_per_point| {
            let steps = points.map(|tag| tag * f64::from(steps_per_point));
            let fits = |steps: &f64| (steps - steps.round()).abs() < 1e-6 && steps.abs() < 127.5;
            let whole = steps.map(|steps| steps.round() as i8);
            steps.iter().all(fits).then_some(Self { steps: whole, steps_per_point, deck })
        })
    }

    pub fn points(&self) -> [f64; RANKS] {
        self.steps.map(|steps| f64::from(steps) / f64::from(self.steps_per_point))
    }

    pub(super) fn sum(&self, cards: &RankCounts) -> i32 {
        self.steps.iter().zip(cards).map(|(&tag, &count)| i32::from(tag) * count as i32).sum()
    }

    pub(super) fn mean_and_deviation(&self, cards: &RankCounts) -> (f64, f64) {
        let size = f64::from(cards.iter().sum::<u32>());
        let square =
            |(&tag, &count): (&i8, &u32)| f64::from(tag) * f64::from(tag) * f64::from(count);
        let squares: f64 = self.steps.iter().zip(cards).map(square).sum();
        let mean = f64::from(self.sum(cards)) / size;
        (mean, (squares / size - mean * mean).sqrt())
    }

    /// A system that is balanced for the standard deck has a true count in the Spanish one too.
    pub fn are_balanced(&self) -> bool {
        [Deck::Standard, self.deck].iter().any(|deck| self.sum(&deck.counts()) == 0)
    }

    /// The running count usually starts so as to end on this: 0 or, if the system is unbalanced, the
    /// sum of one deck's tags. So KO starts at 4 - 4 x decks.
    pub fn usual_pivot(&self) -> i32 {
        if self.are_balanced() { 0 } else { self.sum(&self.deck.counts()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct System {
    pub tags: Tags,
    pub rounding: Rounding,
    pub deck_estimate: DeckEstimate,
    /// This is the running count, in steps, once every card has been seen.
    pub pivot: i32,
    /// A seven's tag is then a mean: a red one counts a step more, and a black one a step less.
    pub counts_red_sevens: bool,
    /// For the bet, each ace beyond the unseen cards' share adds this many hundredths of a point.
    pub ace_weight: i16,
}

impl System {
    #[cfg(test)]
    pub fn of(tags: Tags) -> Self {
        Self {
            tags,
            rounding: Rounding::Floor,
            deck_estimate: DeckEstimate::Exact,
            pivot: tags.usual_pivot(),
            counts_red_sevens: false,
            ace_weight: 0,
        }
    }

    /// Returns the same system, with a running count of `start` before any of these cards is seen.
    pub fn starting_at(self, start: Count, cards: &RankCounts) -> Self {
        let start = i32::from(start) * i32::from(self.tags.steps_per_point);
        Self { pivot: start + self.tags.sum(cards), ..self }
    }

    /// Returns the running count, in steps, of one who has seen all but `unseen`.
    pub fn running_count(&self, unseen: &RankCounts) -> i16 {
        (self.pivot - self.tags.sum(unseen)) as i16
    }

    pub fn in_points(&self, steps: i32) -> f64 {
        f64::from(steps) / f64::from(self.tags.steps_per_point)
    }

    /// Returns the tags that bets go by, with any side count folded in.
    pub fn betting_points(&self) -> [f64; RANKS] {
        let weight = f64::from(self.ace_weight) / 100.0;
        let mut points =
            self.tags.points().map(|tag| tag + weight / f64::from(self.cards_per_ace()));
        points[Rank::ACE.index()] -= weight;
        points
    }

    fn cards_per_ace(&self) -> u32 {
        self.tags.deck.size() / self.tags.deck.counts()[Rank::ACE.index()]
    }

    /// Returns whether every running count of these cards fits the 16 bits that it is kept in.
    pub fn can_count(&self, cards: &RankCounts) -> bool {
        [i8::max, i8::min].into_iter().all(|pick| {
            let one_sign = Tags { steps: self.tags.steps.map(|tag| pick(tag, 0)), ..self.tags };
            i16::try_from(self.pivot - one_sign.sum(cards)).is_ok()
        })
    }

    fn estimated(&self, unseen: u32) -> u32 {
        let deck = self.tags.deck.size();
        let grain = [1, deck / 2, deck][self.deck_estimate as usize];
        ((unseen + grain / 2) / grain).max(1) * grain
    }

    /// The running count is in steps that are so many times `finer` than the tags'.
    fn division(&self, unseen: u32, finer: i64) -> Division {
        let steps = finer * i64::from(self.tags.steps_per_point);
        let (multiplier, divisor) = match self.tags.are_balanced() {
            true => (self.tags.deck.size().into(), steps * i64::from(self.estimated(unseen))),
            false => (1, steps),
        };
        let offsets = match self.rounding {
            Rounding::Floor => [0, 0],
            Rounding::Truncate => [0, divisor - 1],
            Rounding::Nearest => [divisor / 2; 2],
        };
        Division { multiplier, divisor, offsets }
    }

    /// Returns the count that the first bet of a fresh shoe of these cards goes by.
    pub fn first_count(&self, cards: &RankCounts) -> Count {
        let conversion = SideCountConversion::new(self, cards.iter().sum());
        conversion.count(self.running_count(cards), cards[Rank::ACE.index()])
    }
}

/// A count is (the running count x `multiplier` + an offset) / `divisor`, rounded down.
#[derive(Clone, Copy)]
pub(crate) struct Division {
    pub multiplier: i64,
    pub divisor: i64,
    /// The first is for a running count from zero up, and the second for one below.
    pub offsets: [i64; 2],
}

impl Division {
    #[inline(never)]
    fn count(&self, running: i64) -> Count {
        let above = running * self.multiplier + self.offsets[usize::from(running < 0)];
        above.div_euclid(self.divisor).clamp((-MAX_COUNT).into(), MAX_COUNT.into()) as Count
    }
}

/// This turns a running count into a count, for one number of unseen cards.
#[derive(Clone)]
pub(crate) struct Conversion {
    pub division: Division,
    /// The usual running counts are looked up, which is far faster than dividing.
    from_minus_128: [Count; 256],
}

impl Conversion {
    pub(super) fn new(system: &System, unseen: u32) -> Self {
        let division = system.division(unseen, 1);
        let from_minus_128 = std::array::from_fn(|place| division.count(place as i64 - 128));
        Self { division, from_minus_128 }
    }

    #[inline(always)]
    pub fn count(&self, running: i16) -> Count {
        match self.from_minus_128.get((i64::from(running) + 128) as usize) {
            Some(&count) => count,
            None => self.divide(running),
        }
    }

    #[cold]
    fn divide(&self, running: i16) -> Count {
        self.division.count(running.into())
    }
}

/// This does the same with an ace side count, in steps so fine that nothing is rounded before the end.
#[derive(Clone)]
pub(super) struct SideCountConversion {
    division: Division,
    /// These weigh the running count, each unseen ace, and the aces that were to be expected.
    weights: [i64; 3],
}

impl SideCountConversion {
    pub fn new(system: &System, unseen: u32) -> Self {
        let cards_per_ace = i64::from(system.cards_per_ace());
        let per_card = i64::from(system.ace_weight) * i64::from(system.tags.steps_per_point);
        let (finer, expected) = (100 * cards_per_ace, i64::from(system.estimated(unseen)));
        let weights = [finer, per_card * cards_per_ace, per_card * expected];
        Self { division: system.division(unseen, finer), weights }
    }

    #[inline(always)]
    pub fn count(&self, running: i16, aces: u32) -> Count {
        let [per_step, per_ace, expected] = self.weights;
        self.division.count(per_step * i64::from(running) + per_ace * i64::from(aces) - expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::testing::{HALVES, HI_LO, system};

    fn count(system: System, running: i16, unseen: u32) -> Count {
        Conversion::new(&system, unseen).count(running)
    }

    #[test]
    fn each_rounding_treats_both_signs_as_it_says() {
        // With four decks unseen, these are true counts of -1.75, -1.5, -1, -0.25, 0.75 and 1.5.
        let counts = |rounding| {
            let system = System { rounding, ..system(HI_LO) };
            [-7, -6, -4, -1, 3, 6].map(|running| count(system, running, 208))
        };
        assert_eq!(counts(Rounding::Floor), [-2, -2, -1, -1, 0, 1]);
        assert_eq!(counts(Rounding::Truncate), [-1, -1, -1, 0, 0, 1]);
        assert_eq!(counts(Rounding::Nearest), [-2, -1, -1, 0, 1, 2]);
    }

    #[test]
    fn the_cards_left_are_not_off_by_one() {
        assert_eq!([103, 104, 105].map(|unseen| count(system(HI_LO), 6, unseen)), [3, 3, 2]);
        assert_eq!([103, 104, 105].map(|unseen| count(system(HI_LO), -6, unseen)), [-4, -3, -3]);
    }

    #[test]
    fn decks_are_estimated_to_the_nearest_and_never_as_none() {
        let counts = |deck_estimate| {
            [3, 38, 39, 77, 78]
                .map(|unseen| count(System { deck_estimate, ..system(HI_LO) }, 12, unseen))
        };
        assert_eq!(counts(DeckEstimate::Half), [24, 24, 12, 8, 8]);
        assert_eq!(counts(DeckEstimate::Whole), [12, 12, 12, 12, 6]);
    }

    #[test]
    fn a_spanish_deck_has_48_cards() {
        let system = System::of(Tags::new(HI_LO, Deck::Spanish).unwrap());
        assert_eq!([96, 97].map(|unseen| count(system, 6, unseen)), [3, 2]);
    }

    #[test]
    fn fractional_tags_are_counted_exactly_or_refused() {
        assert_eq!(system(HALVES).tags.steps, [-2, 1, 2, 2, 3, 2, 1, 0, -1, -2]);
        assert_eq!(system(HALVES).tags.points(), HALVES);
        assert_eq!(Tags::new([0.123; RANKS], Deck::Standard), None);
        assert_eq!(Tags::new([128.0; RANKS], Deck::Standard), None);
    }

    #[test]
    fn large_running_counts_are_divided_alike_and_held_to_the_range() {
        let counts = [-30_000, -130, -129, -128, 127, 128, 130, 30_000]
            .map(|running| count(system(HI_LO), running, 104));
        assert_eq!(counts, [-120, -65, -65, -64, 63, 64, 65, 120]);
    }
}
