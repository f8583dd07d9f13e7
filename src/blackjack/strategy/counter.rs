//! A counter keeps one system's count of one shoe.

use super::Attendance;
use super::count::{Conversion, Count, Division, SideCountConversion, System};
use crate::blackjack::rules::{
    MAX_SEATS, RANKS, Rank, RankCounts, SevenColours, ShoeComposition, SuitDraws,
};

/// This is all that a count takes from the cards that have not been seen.
#[derive(Clone, Copy)]
pub(crate) struct Unseen {
    pub cards: usize,
    /// This is the sum of their tags, in steps. It may have wrapped.
    pub tags: i16,
    pub aces: u32,
    pub sevens: u32,
    pub colours: SevenColours,
}

#[derive(Clone)]
pub(crate) struct Counter {
    pub system: System,
    pub attendance: Attendance,
    composition: ShoeComposition,
    sevens: u32,
    /// Each number of unseen cards has one. Cards that lie face down can outlast their shoe, and
    /// make a few more.
    conversions: Vec<Conversion>,
    /// There are none of these without an ace side count.
    with_aces: Vec<SideCountConversion>,
    mean_tag: f64,
    /// This is the standard deviation of the mean tag of half the shoe.
    half_shoe_deviation: f64,
}

impl Counter {
    pub fn new(&system: &System, &composition: &ShoeComposition) -> Self {
        let (cards, size) = (composition.counts(), composition.size());
        let unseen = 0..size + 2 * MAX_SEATS as u32;
        let with_aces = unseen.clone().filter(|_| system.ace_weight != 0);
        let (mean_tag, deviation) = system.tags.mean_and_deviation(&cards);
        Self {
            system,
            attendance: Attendance::default(),
            composition,
            sevens: cards[Rank::SEVEN.index()],
            conversions: unseen.map(|unseen| Conversion::new(&system, unseen)).collect(),
            with_aces: with_aces.map(|unseen| SideCountConversion::new(&system, unseen)).collect(),
            mean_tag,
            half_shoe_deviation: deviation / f64::from(size).sqrt(),
        }
    }

    pub fn attending(self, attendance: Attendance) -> Self {
        Self { attendance, ..self }
    }

    #[inline(always)]
    pub fn conversion(&self, unseen: usize) -> &Conversion {
        &self.conversions[unseen]
    }

    /// Yields a division for each number of unseen cards, from zero up.
    pub fn divisions(&self) -> impl Iterator<Item = Division> {
        self.conversions.iter().map(|conversion| conversion.division)
    }

    pub fn seven_colours(&self, draws: SuitDraws) -> SevenColours {
        SevenColours::shuffled(if self.system.counts_red_sevens { self.sevens } else { 0 }, draws)
    }

    #[inline(always)]
    pub fn unseen(&self, cards: &RankCounts, colours: SevenColours) -> Unseen {
        // In 16 bits this is a few vector instructions on any CPU.
        let each = self.system.tags.steps.iter().zip(cards);
        let tags = each.fold(0, |sum: i16, (&tag, &cards)| {
            sum.wrapping_add(i16::from(tag).wrapping_mul(cards as i16))
        });
        let [aces, sevens] = [cards[Rank::ACE.index()], cards[Rank::SEVEN.index()]];
        Unseen {
            cards: cards.iter().copied().fold(0, u32::wrapping_add) as usize,
            tags,
            aces,
            sevens,
            colours,
        }
    }

    #[inline(always)]
    fn running_count(&self, Unseen { tags, sevens, colours, .. }: Unseen) -> i16 {
        let running = (self.system.pivot as i16).wrapping_sub(tags);
        if !self.system.counts_red_sevens {
            return running;
        }
        let seen = self.sevens.saturating_sub(sevens);
        running + 2 * colours.reds_among(seen) as i16 - seen as i16
    }

    /// Returns the count that plays go by.
    #[inline(always)]
    pub fn count_for_play(&self, unseen: Unseen) -> Count {
        self.conversion(unseen.cards).count(self.running_count(unseen))
    }

    /// Does the same from the unseen cards themselves.
    #[inline(always)]
    pub fn count(&self, cards: &RankCounts, colours: SevenColours) -> Count {
        self.count_for_play(self.unseen(cards, colours))
    }

    #[inline(always)]
    pub fn count_for_bet(&self, unseen: Unseen) -> Count {
        match self.with_aces.get(unseen.cards) {
            Some(conversion) => conversion.count(self.running_count(unseen), unseen.aces),
            None => self.count_for_play(unseen),
        }
    }

    /// Returns what the rest of a shoe is like half-way through, when the tags that have gone are
    /// so many standard deviations above average.
    pub fn skewed_shoe(&self, deviations: f64) -> SkewedShoe {
        let (cards, size) = (self.composition.counts(), f64::from(self.composition.size()));
        let (mean, deviation) = self.system.tags.mean_and_deviation(&cards);
        let skew = deviations / size.sqrt();
        let share = |rank: Rank| {
            let above_mean = (f64::from(self.system.tags.steps[rank.index()]) - mean) / deviation;
            // `max` also turns the NaN of tags that do not differ within the shoe into a number.
            f64::from(cards[rank.index()]) * (1.0 - skew * above_mean).max(0.1)
        };
        let (shares, gone) = (Rank::ALL.map(share), size / 2.0 * (mean + skew * deviation));
        let running = f64::from(self.system.running_count(&cards)) + gone;
        SkewedShoe {
            chances: shares.map(|share| share / shares.iter().sum::<f64>()),
            count: self.conversion(size as usize / 2).count(running as i16),
        }
    }

    /// Returns the `deviations` of [`Self::skewed_shoe`] that come closest to these cards.
    pub fn deviations(&self, left: &RankCounts) -> f64 {
        let mean_left = f64::from(self.system.tags.sum(left)) / f64::from(left.iter().sum::<u32>());
        (self.mean_tag - mean_left) / self.half_shoe_deviation
    }
}

/// This is a typical state of a part-dealt shoe: the chance of each rank, and the count.
#[derive(Clone, Copy)]
pub(crate) struct SkewedShoe {
    pub chances: [f64; RANKS],
    pub count: Count,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::rules::Deck;
    use crate::blackjack::strategy::Tags;
    use crate::blackjack::testing::{HI_LO, KO, RED_7, system};
    use crate::engine::{Backend, Block};

    const NO_COLOURS: SevenColours = SevenColours::NONE;

    #[test]
    fn an_unbalanced_system_goes_by_its_running_count() {
        for (decks, start) in [(1, 0), (6, -20), (8, -28)] {
            let shoe = ShoeComposition::decks(decks);
            let counter = Counter::new(&system(KO), &shoe);
            assert_eq!(counter.count(&shoe.counts(), NO_COLOURS), start);
            assert_eq!(counter.count(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 2], NO_COLOURS), 7);
            let from_zero = Counter::new(&system(KO).starting_at(0, &shoe.counts()), &shoe);
            assert_eq!(from_zero.count(&[0; RANKS], NO_COLOURS), 4 * decks as Count);
        }
    }

    #[test]
    fn a_spanish_deck_starts_four_tens_down() {
        let system = System::of(Tags::new(HI_LO, Deck::Spanish).unwrap());
        let shoe = Deck::Spanish.shoe(Some(6));
        assert_eq!(Counter::new(&system, &shoe).count(&shoe.counts(), NO_COLOURS), -4);
    }

    #[test]
    fn a_red_seven_counts_one_and_a_black_one_nothing() {
        let shoe = ShoeComposition::decks(2);
        let counter = Counter::new(&RED_7, &shoe);
        let generator = Block::new(1, 0, Backend::SCALAR).generator(0);
        let (colours, mut unseen) =
            (counter.seven_colours(SuitDraws::of(generator)), shoe.counts());
        for seen in 0..=8 {
            unseen[Rank::SEVEN.index()] = 8 - seen;
            assert_eq!(counter.count(&unseen, colours), colours.reds_among(seen) as Count - 4);
        }
    }

    #[test]
    fn an_ace_side_count_bets_as_the_tags_that_it_stands_for_and_plays_as_before() {
        let shoe = ShoeComposition::decks(2);
        let plain = system([0.0, 1.0, 1.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0, -2.0]);
        let with_aces = System { ace_weight: 200, ..plain };
        let folded =
            system([-24, 15, 15, 28, 28, 15, 15, 2, 2, -24].map(|it| f64::from(it) / 13.0));
        let gaps = with_aces.betting_points().into_iter().zip(folded.tags.points());
        assert!(gaps.map(|(one, other)| (one - other).abs()).all(|gap| gap < 1e-12));

        let [plain, with_aces, folded] =
            [plain, with_aces, folded].map(|it| Counter::new(&it, &shoe));
        let mut generator = Block::new(1, 0, Backend::SCALAR).generator(0);
        for _ in 0..2000 {
            let unseen = shoe.counts().map(|cards| 1 + generator.below(cards));
            assert_eq!(
                with_aces.count_for_bet(with_aces.unseen(&unseen, NO_COLOURS)),
                folded.count(&unseen, NO_COLOURS)
            );
            assert_eq!(with_aces.count(&unseen, NO_COLOURS), plain.count(&unseen, NO_COLOURS));
        }
    }
}
