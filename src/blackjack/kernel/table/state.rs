//! This is all that 64 tables keep between the stages of a round.

use super::TableShoes;
use super::dealt_cards::Cards;
use super::other_hands::OtherHands;
use crate::blackjack::kernel::automaton::{CardTransition, Ending, SplitWinnings};
use crate::blackjack::kernel::control_variate::{
    ControlVariate, ONE_RANK, RankRow, StateLine, WIDTH,
};
use crate::blackjack::kernel::dealer::{DealerLanes, Shoes};
use crate::blackjack::kernel::rank_lanes::{PairSums, RankLanes};
use crate::blackjack::kernel::recorder::RecorderLanes;
use crate::blackjack::kernel::{Entry, Round, Simulator};
use crate::blackjack::rules::{RANKS, Rank, SevenColours, SuitDraws, Turn};
use crate::blackjack::strategy::{Count, Unseen};
use crate::engine::{LANES, Row};

/// A table is played by an instruction set that both deals and records.
pub(super) trait TableLanes: DealerLanes + RecorderLanes {}

impl<L: DealerLanes + RecorderLanes> TableLanes for L {}

/// Each row puts back one card of its rank.
static CARD_PUT_BACK: [RankRow; WIDTH] = {
    let (mut rows, mut rank) = ([RankRow([0; WIDTH]); WIDTH], 0);
    while rank < RANKS {
        rows[rank].0[rank] = 1;
        rank += 1;
    }
    rows
};
static NO_CHANGE: [RankRow; WIDTH] = [RankRow([0; WIDTH]); WIDTH];

#[inline(always)]
pub(super) fn bit(lane: usize, is_set: bool) -> u64 {
    u64::from(is_set) << lane
}

/// This is one of the player's spots, in every lane.
#[derive(Clone)]
pub(super) struct Spot {
    /// A bit is set for each lane in which he plays the spot, and for each in which it waits for
    /// the dealer.
    pub played: u64,
    pub waiting: u64,
    pub last: Row<u32>,
    pub events: Row<u8>,
    pub luck: [PairSums; LANES],
    pub split_winnings: [SplitWinnings; LANES],
    /// This is the ending of a round whose last event is a settlement.
    pub settled: [Ending; LANES],
}

/// This holds what playing a card needs. Only with `TRACKS_CARDS` are the cards that are left
/// followed, as a count and luck need.
#[derive(Clone, Copy)]
pub(super) struct Stepper<'a, L, const TRACKS_CARDS: bool> {
    pub cpu: L,
    transitions: &'a [u32],
    /// These two are empty unless luck is measured. The weights go by the place in the shoe.
    lines: &'a [StateLine],
    pub weights: &'a [[i16; 2]],
    /// Each card does this to the cards that are left.
    removals: &'a [RankRow; WIDTH],
}

impl<L: RankLanes, const TRACKS_CARDS: bool> Stepper<'_, L, TRACKS_CARDS> {
    #[inline(always)]
    pub fn measures_luck(&self) -> bool {
        TRACKS_CARDS && !self.lines.is_empty()
    }

    #[inline(always)]
    pub fn without(&self, left: RankRow, card: usize) -> RankRow {
        self.cpu.plus(left, &self.removals[card % WIDTH])
    }

    #[inline(always)]
    pub fn surprise(&self, card: usize, position: u32, left: RankRow) -> RankRow {
        let place = (position as usize / LANES).min(self.weights.len().wrapping_sub(1));
        self.cpu.surprise(self.weights[place], &ONE_RANK[card % WIDTH], left)
    }

    /// Moves a spot on from its `last` transition by the card at a position, which is drawn from
    /// `left`, and adds that card's luck.
    #[inline(always)]
    pub fn step(
        &self,
        last: u32,
        (card, position, left): (usize, u32, RankRow),
        luck: &mut PairSums,
    ) -> u32 {
        let state = CardTransition(last).state();
        if !self.measures_luck() {
            return self.transitions[state + card];
        }
        let line = &self.lines[state / RANKS];
        let surprise = self.surprise(card, position, left);
        *luck = self.cpu.plus_products(*luck, self.cpu.card_values(line), surprise);
        line.transitions[card]
    }
}

/// This is where each lane stands in its shoe.
#[derive(Clone)]
pub(super) struct Cursors<const TRACKS_CARDS: bool> {
    /// These are [positions](Cards) of the next card.
    pub positions: Row<u32>,
    pub left: [RankRow; LANES],
}

impl<const TRACKS_CARDS: bool> Cursors<TRACKS_CARDS> {
    #[inline(always)]
    pub fn place(&self, lane: usize) -> u32 {
        self.positions.0[lane] / LANES as u32
    }

    #[inline(always)]
    pub fn furthest(&self) -> usize {
        // The compiler makes vector code of a loop only if it cannot unroll it in full.
        std::hint::black_box(&self.positions.0[..]).iter().copied().fold(0, u32::max) as usize
            / LANES
    }

    /// Returns a lane's next card, its position, and the cards that it is drawn from.
    #[inline(always)]
    pub fn peek(&self, cards: Cards, lane: usize) -> (usize, u32, RankRow) {
        let position = self.positions.0[lane];
        (cards.at(position, 0), position, self.left[lane])
    }

    /// Does the same, and moves past the card.
    #[inline(always)]
    pub fn take(
        &mut self,
        stepper: &Stepper<impl RankLanes, TRACKS_CARDS>,
        cards: Cards,
        lane: usize,
    ) -> (usize, u32, RankRow) {
        let (card, position, left) = self.peek(cards, lane);
        self.positions.0[lane] = position.wrapping_add(LANES as u32);
        if TRACKS_CARDS {
            self.left[lane] = stepper.without(left, card);
        }
        (card, position, left)
    }
}

/// These cards have left each lane's shoe unseen.
#[derive(Clone)]
pub(super) struct Hidden {
    ranks: [RankRow; LANES],
    cards: [i16; LANES],
}

impl Hidden {
    #[inline(always)]
    pub fn set_face_down(
        &mut self,
        cpu: impl RankLanes,
        lane: usize,
        card: usize,
        is_face_down: bool,
    ) {
        let rows = if is_face_down { &CARD_PUT_BACK } else { &ONE_RANK };
        self.ranks[lane] = cpu.plus(self.ranks[lane], &rows[card % WIDTH]);
        self.cards[lane] += if is_face_down { 1 } else { -1 };
    }
}

pub(super) struct Table<'a, L, const TRACKS_CARDS: bool> {
    pub simulator: &'a Simulator,
    pub other_hands: &'a OtherHands,
    pub variate: Option<&'a ControlVariate>,
    pub stepper: Stepper<'a, L, TRACKS_CARDS>,
    /// Each seat is dealt this many hands.
    pub hands: usize,
    /// The shoe can deal this many cards.
    pub size: usize,
    tags: RankRow,
    suit_draws: [SuitDraws; LANES],
    colours: [SevenColours; LANES],

    pub cursors: Cursors<TRACKS_CARDS>,
    /// The hidden cards are the burnt ones, and any that lie face down in this round.
    pub burnt: Hidden,
    pub hidden: Hidden,
    pub entries: [Entry; LANES],
    pub seats: Row<u8>,
    pub openings: Row<u8>,
    /// Each lane's round began at the first of these positions, and the dealer's turn at the second.
    pub starts: Row<u32>,
    pub dealers_turns: Row<u32>,
    /// A spot of one hand has these steps after the deal, by its cards and the up card between
    /// them. They serve only without `TRACKS_CARDS`.
    pub steps_after_deal: Vec<u32>,
    /// The player had these counts when only the first cards were out.
    pub early_counts: [Count; LANES],
    /// Each other player has his first steps here, in order. So has whoever takes the seat of a
    /// player who only watches.
    pub first_steps: Vec<Row<u32>>,
    /// These are the last steps of the other player, or the dealer, whose turn it is.
    pub others: Row<u32>,
    pub spots: Vec<Spot>,
    pub rounds: [Round; LANES],
}

fn positions_at(place: u32) -> Row<u32> {
    Row(std::array::from_fn(|lane| place * LANES as u32 + lane as u32))
}

impl<'a, L: TableLanes, const TRACKS_CARDS: bool> Table<'a, L, TRACKS_CARDS> {
    /// The table is not ready until it has been [restarted](Self::restart).
    pub fn new(
        cpu: L,
        TableShoes { simulator, other_hands, weights, .. }: TableShoes<'a>,
    ) -> Box<Self> {
        let (counter, usual) = (simulator.counter.as_ref(), simulator.dealing.seats.own);
        let variate = simulator.variate.as_ref().filter(|_| TRACKS_CARDS);
        let spot = Spot {
            played: 0,
            waiting: 0,
            last: Row::splat(0),
            events: Row::splat(0),
            luck: [PairSums::default(); LANES],
            split_winnings: [SplitWinnings::default(); LANES],
            settled: [Ending::default(); LANES],
        };
        let (no_cards, positions) = ([RankRow::default(); LANES], positions_at(0));
        let hidden = Hidden { ranks: no_cards, cards: [0; LANES] };
        Box::new(Self {
            simulator,
            other_hands,
            variate,
            stepper: Stepper {
                cpu,
                transitions: simulator.automaton.transitions(),
                lines: variate.map_or(&[], ControlVariate::lines),
                weights,
                removals: if simulator.dealing.composition.is_finite() {
                    &ONE_RANK
                } else {
                    &NO_CHANGE
                },
            },
            hands: simulator.game.rules.first_hands(),
            size: simulator.dealing.cards_in_shoe(),
            tags: RankRow::new(|rank| counter.map_or(0, |it| it.system.tags.steps[rank].into())),
            suit_draws: [SuitDraws::default(); LANES],
            colours: [SevenColours::NONE; LANES],
            cursors: Cursors { positions, left: no_cards },
            burnt: hidden.clone(),
            hidden,
            entries: [simulator.first_entry(); LANES],
            seats: Row::splat(0),
            openings: Row::splat(0),
            starts: positions,
            dealers_turns: positions,
            steps_after_deal: (0..if TRACKS_CARDS { 0 } else { 3 }).fold(vec![0], |steps, _| {
                let transitions = simulator.automaton.transitions();
                let next = |&last: &u32| &transitions[CardTransition(last).state()..][..RANKS];
                steps.iter().flat_map(next).copied().collect()
            }),
            early_counts: [0; LANES],
            first_steps: vec![Row::splat(0); usize::from(simulator.dealing.seats.others()) + 1],
            others: Row::splat(0),
            spots: vec![spot; counter.map_or(usual, |it| it.attendance.most_spots(usual)).into()],
            rounds: [Round::of_one_spot(0, Ending::default(), 0); LANES],
        })
    }

    /// Sits down at `shoes` whose generators have yet to deal, and of which these cards are `left`
    /// once so many were `dealt`.
    #[inline(always)]
    pub fn restart(&mut self, shoes: &Shoes<L>, dealt: u32, left: &[RankRow; LANES]) {
        let (entry, counter) = (self.simulator.first_entry(), self.simulator.counter.as_ref());
        let by_colour = counter.filter(|it| it.system.counts_red_sevens);
        let automata = [&self.simulator.automaton, &self.other_hands.automaton];
        if by_colour.is_some() || automata.iter().any(|it| it.looks_at_suits) {
            self.suit_draws = shoes.suit_draws();
        }
        if let Some(counter) = by_colour {
            self.colours = self.suit_draws.map(|draws| counter.seven_colours(draws));
        }
        (self.cursors.positions, self.entries) = (positions_at(dealt), [entry; LANES]);
        if TRACKS_CARDS {
            self.cursors.left = *left;
        }
        for (number, spot) in (0..).zip(&mut self.spots) {
            spot.played = if number < entry.spots { u64::MAX } else { 0 };
        }
    }

    #[inline(always)]
    pub fn burn(&mut self, cards: Cards) {
        let is_counted = TRACKS_CARDS && self.simulator.counter.is_some();
        if is_counted {
            self.burnt = Hidden { ranks: [RankRow::default(); LANES], cards: [0; LANES] };
        }
        for _ in 0..self.simulator.dealing.burn_cards {
            for lane in 0..LANES {
                let (card, ..) = self.cursors.take(&self.stepper, cards, lane);
                if is_counted {
                    self.burnt.set_face_down(self.stepper.cpu, lane, card, true);
                }
            }
        }
        if is_counted {
            self.hidden = self.burnt.clone();
        }
    }

    /// The lane must have cards left.
    #[inline(always)]
    pub fn unseen(&self, lane: usize) -> Unseen {
        let (cpu, left, hidden) =
            (self.stepper.cpu, &self.cursors.left[lane], &self.hidden.ranks[lane]);
        let tags =
            cpu.total(cpu.plus_products(PairSums::default(), cpu.plus(*left, hidden), self.tags));
        let of = |rank: Rank| left.0[rank.index()].wrapping_add(hidden.0[rank.index()]) as u32;
        let in_shoe = self.size - self.cursors.place(lane) as usize;
        let (cards, colours) = (in_shoe + self.hidden.cards[lane] as usize, self.colours[lane]);
        Unseen { cards, tags: tags as i16, aces: of(Rank::ACE), sevens: of(Rank::SEVEN), colours }
    }

    /// Any count serves in a lane that has run out, since its round is played again.
    #[inline(always)]
    pub fn count(&self, lane: usize) -> Count {
        let has_cards = TRACKS_CARDS && (self.cursors.place(lane) as usize) < self.size;
        match &self.simulator.counter {
            Some(counter) if has_cards => counter.count_for_play(self.unseen(lane)),
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn suit_draw(&self, lane: usize, seat: usize, look: u8) -> u32 {
        let look = Turn::look(usize::from(self.seats.0[lane]) - 1 - seat, look);
        self.suit_draws[lane].draw(self.cursors.place(lane), look)
    }

    /// The seat must have one hand.
    #[inline(always)]
    pub fn set_seat_face_down(
        &mut self,
        cards: Cards,
        lane: usize,
        seat: usize,
        is_face_down: bool,
    ) {
        let (start, seats) = (self.starts.0[lane], usize::from(self.seats.0[lane]));
        for place in [seat, seat + seats + 1] {
            self.hidden.set_face_down(self.stepper.cpu, lane, cards.at(start, place), is_face_down);
        }
    }
}
