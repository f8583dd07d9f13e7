//! These rules are off by default: deeds that are dealt, and the sale of each kind of [`Extra`].

use arrayvec::ArrayVec;

use super::{Event, Extra, GameInPlay, Luck, Observer, Party, Reason};
use crate::monopoly::board::{MAX_PLAYERS, Money};

/// A builder would put the next building on `street`, and could pay for and place `wanted` of them.
struct Builder {
    seat: usize,
    street: usize,
    wanted: Money,
}

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    /// Deals the bank's deeds, as far as they go round equally.
    pub(super) fn deal_deeds(&mut self) {
        let (each, seats) = (usize::from(self.setup.rules.dealt_deeds), self.state.players.len());
        if each == 0 {
            return;
        }
        let is_unsold = |&deed: &u8| self.state.owner(deed.into()).is_none();
        let mut deeds: Vec<u8> = (0..self.board.deeds.len() as u8).filter(is_unsold).collect();
        self.luck.shuffle(&mut deeds);
        for (place, &deed) in deeds[..seats * each.min(deeds.len() / seats)].iter().enumerate() {
            self.hand_over(deed.into(), Some(place % seats));
        }
    }

    /// Asks for the most that a player would pay, and keeps that within its cash.
    fn limit_for(&mut self, seat: usize, extra: Extra) -> Money {
        self.ask(seat, |bot, view| bot.limit_for(view, extra))
            .clamp(0, self.state.players[seat].cash)
    }

    /// Lets whoever has paid the interest on these deeds lift their mortgages with no more of it.
    pub(super) fn offer_lifting(&mut self, seat: usize, deeds: impl Iterator<Item = usize>) {
        for number in deeds.filter(|_| self.setup.rules.lift_on_receipt) {
            let deed = &self.board.deeds[number];
            if self.is_playing(seat)
                && self.state.titles[number].mortgaged
                && self.limit_for(seat, Extra::Lifting(deed.square)) >= deed.mortgage()
            {
                self.lift(seat, number, deed.mortgage());
            }
        }
    }

    /// Sells a prisoner the card of whoever asks least, at halfway between the two limits.
    pub(super) fn offer_jail_card(&mut self, prisoner: usize) {
        if !self.setup.rules.jail_card_sales || !self.state.players[prisoner].jail_cards.is_empty()
        {
            return;
        }
        let mut cheapest: Option<(Money, usize)> = None;
        for seat in self.seats_after(prisoner) {
            if !self.state.players[seat].jail_cards.is_empty() {
                let asks = self.ask(seat, |bot, view| bot.limit_for(view, Extra::JailCard)).max(0);
                cheapest = cheapest.filter(|&(least, _)| least <= asks).or(Some((asks, seat)));
            }
        }
        let Some((asks, seller)) = cheapest else { return };
        let offers = self.limit_for(prisoner, Extra::JailCard);
        if offers > asks {
            let card = self.state.players[seller].jail_cards.pop();
            self.state.players[prisoner].jail_cards.extend(card);
            let (from, to) = (Party::Player(prisoner), Party::Player(seller));
            self.transfer(from, to, asks.midpoint(offers + 1), Reason::JailCard);
        }
    }

    fn takes_hotel(&self, street: usize) -> bool {
        self.board.buildings(street, self.state.titles[street].level + 1).1 > 0
    }

    /// Says what a player could do with buildings of one kind, starting on `street` if that is given.
    fn builder(&self, seat: usize, is_hotel: bool, street: Option<usize>) -> Option<Builder> {
        let (board, state) = (self.board, &self.state);
        let streets = || board.by_price(state.players[seat].estate.in_full_groups);
        let fits =
            |&it: &usize| state.may_build(board, seat, it) && self.takes_hotel(it) == is_hotel;
        let street = street.or_else(|| streets().filter(fits).last())?;
        let room = |each: usize| match is_hotel {
            true => fits(&each).into(),
            false if !board.group_of(each).iter().any(fits) => 0,
            false => {
                let most = board.deeds[each].top_level() - u8::from(board.top_level_is_hotel);
                Money::from(most.saturating_sub(state.titles[each].level))
            }
        };
        let affords = state.players[seat].cash / board.deeds[street].house_cost;
        let wanted = affords.min(streets().map(room).sum());
        (wanted > 0).then_some(Builder { seat, street, wanted })
    }

    /// Auctions the building that `mover` asks for, if several players want more than the bank has.
    /// Returns who builds, where, and at what price.
    #[inline(never)]
    pub(super) fn auction_building(
        &mut self,
        mover: usize,
        street: usize,
    ) -> Option<(usize, usize, Money)> {
        let (board, is_hotel) = (self.board, self.takes_hotel(street));
        let stock = Money::from(if is_hotel { self.state.hotels } else { self.state.houses });
        let is_short = |builders: &[Builder]| {
            builders.len() > 1 && builders.iter().map(|it| it.wanted).sum::<Money>() > stock
        };
        let rivals = self.seats_after(mover).filter(|&seat| seat != mover);
        let own = self.builder(mover, is_hotel, Some(street));
        let mut builders: ArrayVec<_, MAX_PLAYERS> = own
            .into_iter()
            .chain(rivals.filter_map(|it| self.builder(it, is_hotel, None)))
            .collect();
        is_short(&builders).then_some(())?;

        let mut limits = [0; MAX_PLAYERS];
        builders.retain(|&mut Builder { seat, street, .. }| {
            let deed = &board.deeds[street];
            let limit = self.limit_for(seat, Extra::Building(deed.square));
            limits[seat] = if seat == mover { limit.max(deed.house_cost) } else { limit };
            limits[seat] >= deed.house_cost
        });
        is_short(&builders).then_some(())?;
        builders.sort_by_key(|builder| -limits[builder.seat]);
        for &Builder { seat, .. } in &builders[1..] {
            self.note(Event::LostAuction { seat, bid: limits[seat], deed: None });
        }
        let (Builder { seat, street, .. }, second) = (&builders[0], limits[builders[1].seat]);
        Some((*seat, *street, limits[*seat].min(second + 1).max(board.deeds[*street].house_cost)))
    }
}
