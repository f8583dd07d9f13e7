//! This module says how a table deals its shoes, and has a plain shoe that deals card by card.

use super::card::{RANKS, Rank, RankCounts, ShoeComposition};
use super::round::Recipient;
use super::seats::Seats;
use super::suit_draws::{SevenColours, SuitDraws};
use crate::engine::{Generator, LANES};

/// A shoe holds up to 1,000 decks, since the kernel counts its cards in 16 bits.
pub(crate) const MAX_CARDS: u32 = 52_000;

/// Each lane plays about this many rounds in a block.
const ROUNDS_PER_LANE: u32 = 192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shuffle {
    /// The shuffle follows the round in which this many cards have gone, burnt ones included.
    AfterCards(u32),
    AfterRounds(u32),
}

impl Shuffle {
    /// An infinite deck needs no shuffle, but its rounds are grouped into shoes all the same.
    pub const INFINITE_DECK: Self = Self::AfterCards(256);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DealingRules {
    pub composition: ShoeComposition,
    pub shuffle: Shuffle,
    pub burn_cards: u32,
    pub seats: Seats,
    /// The other players' first cards are seen only when they are turned over.
    pub is_face_down: bool,
}

impl DealingRules {
    #[cfg(test)]
    pub fn alone(composition: ShoeComposition, shuffle: Shuffle, burn_cards: u32) -> Self {
        Self { composition, shuffle, burn_cards, seats: Seats::ALONE, is_face_down: false }
    }

    /// Shoe `n` of a block uses the block's generator `n`, and is in lane `n mod LANES`.
    ///
    /// The rules play no part, so that variants with the same shoe get the same cards.
    pub fn shoes_per_block(&self) -> u32 {
        let rounds = match self.shuffle {
            Shuffle::AfterRounds(rounds) => rounds,
            Shuffle::AfterCards(cards) => {
                // A hand takes about 2.7 cards, and the dealer has one too.
                let hands = self.seats.all() as u32 + 1;
                (10 * cards.saturating_sub(self.burn_cards)).div_ceil(27 * hands)
            }
        };
        (ROUNDS_PER_LANE / rounds.max(1)).max(1) * LANES as u32
    }

    /// Returns how many cards can be dealt before the shoe runs out.
    pub fn cards_in_shoe(&self) -> usize {
        if self.composition.is_finite() { self.composition.size() as usize } else { usize::MAX }
    }

    /// Returns how many cards any shoe deals that is played to its end.
    pub fn cards_surely_dealt(&self) -> usize {
        match self.shuffle {
            Shuffle::AfterCards(cards) => cards as usize,
            Shuffle::AfterRounds(_) => self.burn_cards as usize,
        }
    }

    /// Returns a shoe that is ready for a round, once so many cards have gone. The burnt ones
    /// always have.
    pub fn shoe_after(&self, dealt: u32, generator: Generator) -> Shoe {
        let mut shoe = Shoe::new(self.composition, generator);
        (0..self.burn_cards).for_each(|_| _ = shoe.draw());
        shoe.burnt = shoe.gone();
        (self.burn_cards..dealt).for_each(|_| _ = shoe.draw());
        shoe.clear_table();
        shoe
    }

    /// After so many rounds, the shuffle is due once this many cards have gone.
    #[inline(always)]
    pub fn shuffle_place(&self, rounds: u32) -> usize {
        match self.shuffle {
            Shuffle::AfterCards(cards) => self.cards_in_shoe().min(cards as usize),
            Shuffle::AfterRounds(limit) if rounds >= limit => 0,
            Shuffle::AfterRounds(_) => self.cards_in_shoe(),
        }
    }

    /// Plays a shoe from one shuffle to the next.
    pub fn play_shoe(&self, generator: Generator, mut play_round: impl FnMut(&mut Shoe)) {
        let mut shoe = self.shoe_after(0, generator);
        for rounds in 1.. {
            play_round(&mut shoe);
            if shoe.dealt as usize >= self.shuffle_place(rounds) {
                return;
            }
            shoe.clear_table();
        }
    }
}

/// Each row has one card of the rank with its index, and the last has none. Counts are changed by
/// whole rows, since reading them as a vector would stall on a write to just one.
static ONE_CARD: [RankCounts; RANKS + 1] = {
    let (mut rows, mut rank) = ([[0; RANKS]; RANKS + 1], 0);
    while rank < RANKS {
        rows[rank][rank] = 1;
        rank += 1;
    }
    rows
};

#[inline(always)]
fn plus(mut cards: RankCounts, more: &RankCounts) -> RankCounts {
    for rank in 0..RANKS {
        cards[rank] = cards[rank].wrapping_add(more[rank]);
    }
    cards
}

#[inline(always)]
fn minus(mut cards: RankCounts, gone: &RankCounts) -> RankCounts {
    for rank in 0..RANKS {
        cards[rank] = cards[rank].wrapping_sub(gone[rank]);
    }
    cards
}

/// A shoe is never shuffled. Instead, each card is drawn at random from the counts that are left.
#[derive(Clone)]
pub(crate) struct Shoe {
    composition: ShoeComposition,
    generator: Generator,
    pub suit_draws: SuitDraws,
    /// These are drawn only for a count that needs them.
    pub seven_colours: SevenColours,
    left: RankCounts,
    cards_left: u32,
    discards: RankCounts,
    /// The burnt cards are among the discards too.
    burnt: RankCounts,
    face_down: RankCounts,
    hole_card: Option<Rank>,
    dealt: u32,
    /// If there are any, the shoe goes on with these once it is empty, from the last to the first.
    taken_back: Vec<Rank>,
}

impl Shoe {
    pub fn new(composition: ShoeComposition, generator: Generator) -> Self {
        Self {
            composition,
            suit_draws: SuitDraws::of(generator.clone()),
            seven_colours: SevenColours::NONE,
            generator,
            left: composition.counts(),
            cards_left: composition.size(),
            discards: [0; RANKS],
            burnt: [0; RANKS],
            face_down: [0; RANKS],
            hole_card: None,
            dealt: 0,
            taken_back: Vec::new(),
        }
    }

    /// Makes a finite shoe that has these cards left, between two rounds.
    #[inline]
    pub fn part_dealt(
        composition: ShoeComposition,
        left: RankCounts,
        generator: Generator,
    ) -> Self {
        let fresh = Self::new(composition, generator);
        let discards = minus(fresh.left, &left);
        let cards_left = left.iter().sum();
        Self { left, cards_left, discards, dealt: fresh.cards_left - cards_left, ..fresh }
    }

    /// Makes a finite shoe that has run out in the middle of a round.
    #[inline]
    pub fn used_up(
        composition: ShoeComposition,
        on_table: RankCounts,
        generator: Generator,
    ) -> Self {
        let empty = Self::part_dealt(composition, [0; RANKS], generator);
        Self { discards: minus(empty.discards, &on_table), ..empty }
    }

    /// Makes the shoe go on with these cards once it is empty, from the last to the first.
    pub fn take_back(&mut self, cards: Vec<Rank>) {
        self.taken_back = cards;
    }

    /// Returns how many cards a finite shoe has dealt since it ran out.
    pub fn cards_over(&self) -> usize {
        self.dealt.saturating_sub(self.composition.size()) as usize
    }

    pub fn left(&self) -> &RankCounts {
        &self.left
    }

    /// Returns the cards from which `card`, the last one, was drawn.
    #[inline]
    pub fn left_before(&self, card: Rank) -> RankCounts {
        let index = if self.composition.is_finite() { card.index() } else { RANKS };
        plus(self.left, &ONE_CARD[index])
    }

    pub fn dealt(&self) -> u32 {
        self.dealt
    }

    pub fn suit_draw(&self, look: u8) -> u32 {
        self.suit_draws.draw(self.dealt, look)
    }

    pub fn hole_card(&self) -> Option<Rank> {
        self.hole_card
    }

    /// Returns the cards that a player has not seen when he bets or acts.
    #[inline]
    pub fn unseen(&self) -> RankCounts {
        let hole_card = &ONE_CARD[self.hole_card.map_or(RANKS, Rank::index)];
        plus(plus(plus(self.left, &self.burnt), &self.face_down), hole_card)
    }

    /// Hides a card that has been dealt, or turns it over again.
    pub fn set_face_down(&mut self, card: Rank, is_face_down: bool) {
        let change = if is_face_down { plus } else { minus };
        self.face_down = change(self.face_down, &ONE_CARD[card.index()]);
    }

    #[inline]
    pub fn deal_to(&mut self, recipient: Recipient) -> Rank {
        let card = self.draw();
        if recipient == Recipient::Hole {
            self.hole_card = Some(card);
        }
        card
    }

    #[inline]
    fn gone(&self) -> RankCounts {
        minus(self.composition.counts(), &self.left)
    }

    #[inline]
    pub fn clear_table(&mut self) {
        (self.hole_card, self.face_down, self.discards) = (None, [0; RANKS], self.gone());
    }

    #[inline(always)]
    pub fn draw(&mut self) -> Rank {
        self.dealt += 1;
        if !self.composition.is_finite() {
            // The deck has four cards of each rank, and then the tens.
            let place = self.generator.below(self.cards_left) as usize;
            return Rank::ALL[(place / 4).min(RANKS - 1)];
        }
        if self.cards_left == 0 {
            self.refill();
        }
        let place = self.generator.below(self.cards_left);
        // This takes one off for each rank that ends after that place. A search would mispredict.
        let (mut beyond, mut index) = (place, RANKS - 1);
        for &count in &self.left[..RANKS - 1] {
            beyond = beyond.wrapping_sub(count);
            index -= (beyond >> 31) as usize;
        }
        self.cards_left -= 1;
        self.left = minus(self.left, &ONE_CARD[index]);
        Rank::ALL[index]
    }

    /// A round that empties the shoe goes on with the discards, as in a casino, and with a new
    /// shoe if it empties those too.
    #[cold]
    fn refill(&mut self) {
        if let Some(card) = self.taken_back.pop() {
            (self.left[card.index()], self.cards_left) = (1, 1);
            return;
        }
        self.burnt = [0; RANKS];
        let discards = std::mem::take(&mut self.discards);
        self.left = if discards == [0; RANKS] { self.composition.counts() } else { discards };
        self.cards_left = self.left.iter().sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::rules::Seat;
    use crate::blackjack::testing::{ONE_DECK, benchmark_game, play_round};
    use crate::engine::{Backend, Block};

    fn generator() -> Generator {
        Block::new(1, 0, Backend::SCALAR).generator(0)
    }

    fn deal(shoe: &mut Shoe, cards: u32) -> RankCounts {
        let mut counts = [0; RANKS];
        (0..cards).for_each(|_| counts[shoe.draw().index()] += 1);
        counts
    }

    #[test]
    fn an_empty_shoe_is_refilled_with_the_discards_and_then_with_new_cards() {
        let mut shoe = Shoe::new(ShoeComposition::decks(1), generator());
        let discards = deal(&mut shoe, 45);
        shoe.clear_table();
        let last_cards = deal(&mut shoe, 7);
        assert_eq!(std::array::from_fn(|rank| discards[rank] + last_cards[rank]), ONE_DECK);
        assert_eq!(deal(&mut shoe, 45), discards);
        assert_eq!(deal(&mut shoe, 52), ONE_DECK);
    }

    #[test]
    fn all_cards_are_seen_but_the_burnt_ones_and_the_hole_card_until_it_is_turned() {
        let (composition, shuffle) = (ShoeComposition::decks(1), Shuffle::AfterRounds(3));
        let dealing = DealingRules::alone(composition, shuffle, 5);
        let [other, player] = [Seat::Other, Seat::Player(0)].map(Recipient::Seat);
        let mut unseen = ONE_DECK;
        dealing.play_shoe(generator(), |shoe| {
            assert_eq!(shoe.unseen(), unseen);
            let hole_card = shoe.deal_to(Recipient::Hole);
            for recipient in [other, player, Recipient::Dealer] {
                unseen[shoe.deal_to(recipient).index()] -= 1;
                assert_eq!(shoe.unseen(), unseen);
            }
            unseen[hole_card.index()] -= 1;
        });
        assert_eq!(unseen.iter().sum::<u32>(), 40);
    }

    fn rounds_in_shoe(shuffle: Shuffle, burn_cards: u32, other_players: u8) -> usize {
        // With nothing but tens, every hand takes two cards.
        let composition = ShoeComposition::Finite([0, 0, 0, 0, 0, 0, 0, 0, 0, 40]);
        let mut rounds = 0;
        let dealing = DealingRules::alone(composition, shuffle, burn_cards);
        let game = benchmark_game();
        dealing.play_shoe(generator(), |shoe| {
            play_round(&game, usize::from(other_players) + 1, 0, &mut || shoe.draw());
            rounds += 1;
        });
        rounds
    }

    #[test]
    fn the_shuffle_follows_the_round_that_reaches_the_cut_card() {
        assert_eq!(rounds_in_shoe(Shuffle::AfterCards(20), 0, 0), 5);
        assert_eq!(rounds_in_shoe(Shuffle::AfterCards(21), 0, 0), 6);
        assert_eq!(rounds_in_shoe(Shuffle::AfterCards(21), 1, 0), 5);
        assert_eq!(rounds_in_shoe(Shuffle::AfterCards(21), 0, 3), 3);
    }

    #[test]
    fn a_fixed_number_of_rounds_ends_early_only_with_the_cards() {
        assert_eq!(rounds_in_shoe(Shuffle::AfterRounds(7), 0, 0), 7);
        assert_eq!(rounds_in_shoe(Shuffle::AfterRounds(7), 0, 6), 3);
    }
}
