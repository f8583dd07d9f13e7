//! The Speed Die is a third die, which a free player throws once past Go. It makes no doubles.

use super::SpeedFace::{self, Bus, MrMonopoly, Pips, Triple};
use super::{Event, GameInPlay, Luck, Observer};
use crate::monopoly::board::{Board, Money, RentRule, Space, Throw};

const FACES: [SpeedFace; 6] = [Pips(1), Pips(2), Pips(3), Bus, MrMonopoly, MrMonopoly];

impl<L: Luck, O: Observer> GameInPlay<'_, L, O> {
    #[inline(never)]
    pub(super) fn throw_speed_die(&mut self, seat: usize, throw: Throw) -> Option<SpeedFace> {
        let player = &self.state.players[seat];
        if player.is_on_first_lap || player.token.is_in_jail() {
            return None;
        }
        let face = match FACES[self.luck.pick(FACES.len())] {
            Pips(pips) if throw.double && throw.total == 2 * pips => Triple,
            face => face,
        };
        self.note(Event::ThrewSpeedDie(face));
        Some(face)
    }

    /// Plays a triple, which ends the turn however many doubles came before it.
    pub(super) fn move_anywhere(&mut self, seat: usize, throw: Throw) {
        let total = throw.total / 2 * 3;
        self.state.players[seat].token.doubles = 0;
        self.advance_by(
            seat,
            self.best_move(seat, 1..self.board.spaces.len() as u16, total),
            total,
        );
    }

    /// Plays any other face. Returns `false` if that ends in jail.
    #[inline(never)]
    pub(super) fn advance_with(&mut self, seat: usize, throw: Throw, face: SpeedFace) -> bool {
        let total = throw.total + if let Pips(pips) = face { pips } else { 0 };
        let squares = match face {
            Bus => {
                let one = self.one_die_of(throw);
                self.best_move(seat, [total, one, total - one].into_iter(), total)
            }
            _ => total,
        };
        let is_free = self.advance_by(seat, squares, total);
        let goes_on = face == MrMonopoly && is_free && self.is_playing(seat);
        match goes_on.then(|| self.next_deed(seat)).flatten() {
            Some(squares) => self.advance_by(seat, squares, total),
            None => is_free,
        }
    }

    /// This keeps the one copy of `advance` that the Speed Die needs out of the usual turn's way.
    #[inline(never)]
    fn advance_by(&mut self, seat: usize, squares: u16, total: u16) -> bool {
        self.advance(seat, squares, total)
    }

    /// A throw keeps only its total, so one of its two dice is drawn from the ways to make that.
    fn one_die_of(&mut self, throw: Throw) -> u16 {
        let sides = u16::from(self.setup.rules.movement.dice.sides);
        let faces = throw.total.saturating_sub(sides).max(1)..=sides.min(throw.total - 1);
        let faces: Vec<u16> =
            faces.filter(|face| (2 * face == throw.total) == throw.double).collect();
        faces[self.luck.pick(faces.len())]
    }

    /// Returns the distance to where Mr. Monopoly takes the player, if anywhere.
    fn next_deed(&self, seat: usize) -> Option<u16> {
        let from = self.state.players[seat].token.square;
        let next = |is_wanted: &dyn Fn(usize) -> bool| {
            let deed_at = |squares| self.board.deed_at(self.board.forward(from, squares).to);
            (1..self.board.spaces.len() as u16).find(|&it| deed_at(it).is_some_and(is_wanted))
        };
        let charges = |deed| self.state.owner(deed).is_some_and(|it| self.charges(it, seat, deed));
        next(&|deed| self.state.owner(deed).is_none()).or_else(|| next(&charges))
    }

    /// Picks the first of the distances that gain most at once. The game chooses for every bot.
    fn best_move(
        &self,
        seat: usize,
        distances: impl DoubleEndedIterator<Item = u16>,
        total: u16,
    ) -> u16 {
        let best = distances.rev().max_by_key(|&squares| self.gain_of_move(seat, squares, total));
        best.expect("a board has another square")
    }

    /// A deed that the player can pay for counts as half its price, and as much again for each of its
    /// group that the player has. Cards count as nothing.
    fn gain_of_move(&self, seat: usize, squares: u16, total: u16) -> Money {
        let (player, rules) = (&self.state.players[seat], &self.setup.rules);
        let step = self.board.forward(player.token.square, squares);
        let of_deed = |number: usize| {
            let (deed, rent) = (&self.board.deeds[number], self.state.rents_due[number].rent);
            let owned = Money::from(self.state.groups[deed.group].owned[seat]);
            match self.state.owner(number) {
                None if deed.price <= player.cash => deed.price / 2 * (1 + owned),
                Some(owner) if self.charges(owner, seat, number) => {
                    -Board::rent_due(deed.kind, rent.into(), RentRule::Usual, total, || 0)
                }
                _ => 0,
            }
        };
        rules.salary_for(step)
            + match self.setup.movement.space(step.to) {
                Space::Deed(deed) => of_deed(deed.into()),
                Space::Tax(printed) => -self.tax_on(seat, step, printed),
                Space::GoToJail => -rules.jail_fine,
                Space::FreeParking => self.state.pot + rules.free_parking_seed,
                Space::Nothing | Space::Card(_) => 0,
            }
    }
}
