//! These are the rules of one turn: jail, throws, squares and cards.

use super::{Event, GameInPlay, JailChoice, Luck, Observer, Party, Reason, SpeedFace};
use crate::monopoly::board::{Board, Card, Money, RentRule, Space, Step, ThrowOutcome};

/// Decks in a fixed order can fall into step and loop where shuffled ones could not. After this
/// many cards in a row, the token rests.
const MAX_CARDS_IN_A_ROW: u32 = 10_000;

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    /// Returns who gets taxes, fines and what cards say to pay.
    fn tax_office(&self) -> Party {
        if self.setup.rules.free_parking_pot { Party::Pot } else { Party::Bank }
    }

    /// Plays all that comes before the first throw.
    #[inline(always)]
    pub(super) fn open_turn(&mut self, seat: usize) {
        if !self.state.players[seat].is_idle() {
            self.manage_property(seat);
        }
        if self.state.players[seat].may_seek_release() {
            self.offer_release(seat);
            self.look_ahead(seat);
        }
    }

    /// Plays a throw, and any more that it earns.
    #[inline(always)]
    pub(super) fn finish_turn(&mut self, seat: usize) {
        loop {
            let throw = self.luck.throw(seat);
            self.note(Event::Threw(throw));
            if self.setup.rules.double_ones_bonus > 0 {
                let bonus = self.setup.rules.bonus_for(throw);
                self.transfer(Party::Bank, Party::Player(seat), bonus, Reason::Bonus);
            }
            let face =
                self.setup.rules.speed_die.then(|| self.throw_speed_die(seat, throw)).flatten();
            if face == Some(SpeedFace::Triple) {
                return self.move_anywhere(seat, throw);
            }
            let token = &mut self.state.players[seat].token;
            let ThrowOutcome::Moves { again, pays_fine } =
                self.setup.movement.apply_throw(token, throw)
            else {
                return self.note(Event::Jailed);
            };
            if pays_fine {
                self.pay(seat, self.tax_office(), self.setup.rules.jail_fine, Reason::Fine);
                if !self.is_playing(seat) {
                    return;
                }
            }
            let is_free = match face {
                None => self.advance(seat, throw.total, throw.total),
                Some(face) => self.advance_with(seat, throw, face),
            };
            if !(again && is_free && self.is_playing(seat)) {
                return;
            }
        }
    }

    #[inline(never)]
    fn offer_release(&mut self, seat: usize) {
        self.offer_jail_card(seat);
        let choice = self.ask(seat, |bot, view| bot.in_jail(view));
        let player = &mut self.state.players[seat];
        if choice == JailChoice::UseCard
            && let Some(deck) = player.jail_cards.pop()
        {
            player.token.misses = None;
            self.decks[usize::from(deck)].take_back_jail_card();
            self.note(Event::UsedJailCard);
        } else if choice == JailChoice::Pay && player.cash >= self.setup.rules.jail_fine {
            player.token.misses = None;
            self.pay(seat, self.tax_office(), self.setup.rules.jail_fine, Reason::Fine);
        }
    }

    /// Moves so many `squares`, and settles each square on the way. A utility's rent goes by the
    /// `total` of the throw. Returns `false` if that ends in jail.
    #[inline(always)]
    pub(super) fn advance(&mut self, seat: usize, squares: u16, total: u16) -> bool {
        let mut step = self.board.forward(self.state.players[seat].token.square, squares);
        for drawn in 0.. {
            self.state.players[seat].token.square = step.to;
            self.state.players[seat].is_on_first_lap &= step.laps == 0;
            self.note(Event::Moved(step.to));
            let salary = self.setup.rules.salary_for(step);
            self.transfer(Party::Bank, Party::Player(seat), salary, Reason::Salary);
            let card = match self.setup.movement.space(step.to) {
                Space::Card(deck) if drawn < MAX_CARDS_IN_A_ROW => self.draw(seat, deck),
                Space::GoToJail => Card::GoToJail,
                space => {
                    self.settle_square(seat, space, step, total);
                    break;
                }
            };
            if matches!(card, Card::GoToJail) {
                self.state.players[seat].token = self.setup.movement.jailed();
                self.note(Event::Jailed);
                return false;
            }
            let Some(next) = self.board.step_of(card, step.to) else {
                self.settle_card(seat, card);
                break;
            };
            step = next;
        }
        true
    }

    /// Settles a square on which the token rests.
    #[inline(always)]
    fn settle_square(&mut self, seat: usize, space: Space, step: Step, total: u16) {
        match space {
            Space::Deed(deed) => self.land_on_deed(seat, deed.into(), step.rent, total),
            Space::Tax(printed) => {
                self.pay(seat, self.tax_office(), self.tax_on(seat, step, printed), Reason::Tax)
            }
            Space::FreeParking => {
                let seed = self.setup.rules.free_parking_seed;
                for (from, amount) in [(Party::Pot, self.state.pot), (Party::Bank, seed)] {
                    self.transfer(from, Party::Player(seat), amount, Reason::FreeParking);
                }
            }
            _ => {}
        }
    }

    /// Returns what the player owes on the square of a tax that the step leads to.
    pub(super) fn tax_on(&self, seat: usize, step: Step, printed: Money) -> Money {
        match self.setup.taxes_worth_on(step.to) {
            true => self.setup.rules.income_tax_on(self.state.worth(self.board, seat), printed),
            false => printed,
        }
    }

    #[inline(always)]
    fn land_on_deed(&mut self, seat: usize, deed: usize, rule: RentRule, total: u16) {
        let Some(owner) = self.state.owner(deed) else { return self.offer_deed(seat, deed) };
        if self.charges(owner, seat, deed) {
            let (kind, listed) =
                (self.board.deeds[deed].kind, self.state.rents_due[deed].rent.into());
            let rent = Board::rent_due(kind, listed, rule, total, || self.luck.fresh_throw());
            self.pay(seat, Party::Player(owner), rent, Reason::Rent);
        }
    }

    /// Says whether a deed's owner charges this visitor rent.
    #[inline(always)]
    pub(super) fn charges(&self, owner: usize, visitor: usize, deed: usize) -> bool {
        let collects = self.state.players[owner].collects_rent(self.setup.rules.rent_in_jail);
        owner != visitor && collects && !self.state.titles[deed].mortgaged
    }

    /// Draws a card, which goes underneath unless it is one to keep.
    #[inline(always)]
    pub(super) fn draw(&mut self, seat: usize, number: u8) -> Card {
        let (deck, pile) =
            (&self.board.decks[usize::from(number)], &mut self.decks[usize::from(number)]);
        if deck.shuffle_every_draw && pile.len() > 0 {
            pile.cut(self.luck.pick(pile.len()));
        }
        let card = pile.top().map(|place| deck.cards[place]);
        match card {
            Some(Card::GetOutOfJail) => {
                pile.lend_top();
                self.state.players[seat].jail_cards.push(number);
            }
            Some(_) => pile.put_top_underneath(),
            None => {}
        }
        let card = card.unwrap_or(Card::Nothing);
        self.note(Event::Drew(card));
        card
    }

    /// Settles the cards that are about money.
    fn settle_card(&mut self, seat: usize, card: Card) {
        match card {
            Card::Collect(amount) => {
                self.transfer(Party::Bank, Party::Player(seat), amount, Reason::Card)
            }
            Card::Pay(amount) => self.pay(seat, self.tax_office(), amount, Reason::Card),
            Card::Repairs { house, hotel } => {
                let streets = self.board.by_price(self.state.players[seat].estate.in_full_groups);
                let bill = |deed: usize| {
                    let (houses, hotels) =
                        self.board.buildings(deed, self.state.titles[deed].level);
                    house * Money::from(houses) + hotel * Money::from(hotels)
                };
                self.pay(seat, self.tax_office(), streets.map(bill).sum(), Reason::Card);
            }
            Card::CollectFromEachPlayer(amount) | Card::PayEachPlayer(amount) => {
                let pays = matches!(card, Card::PayEachPlayer(_));
                for other in self.seats_after(seat).filter(|&other| other != seat) {
                    let (payer, payee) = if pays { (seat, other) } else { (other, seat) };
                    if self.is_playing(seat) && self.is_playing(other) {
                        self.pay(payer, Party::Player(payee), amount, Reason::Card);
                    }
                }
            }
            _ => {}
        }
    }
}
