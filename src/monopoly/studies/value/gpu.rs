//! This module plays the games of `value` on a GPU.

use super::{DeedValue, NetGains, games_per_block};
use crate::engine::{Kernel, Shader, Sums};
use crate::monopoly::board::{Board, Money, RentRule, Token};
use crate::monopoly::chain::walk::{WalkTables, Walker};
use crate::monopoly::studies::settings::MonopolySettings;
use crate::stats::WideSums;

/// This is laid out as `Payment` in `gains.wgsl` is, with its padding.
type Payment = [u32; 6];

impl Shader<Self> for DeedValue {
    fn kernel(&self, (walker, settings): &(Walker, MonopolySettings)) -> Kernel<NetGains> {
        let board = settings.board();
        let tables = WalkTables::new(walker, Token::on(settings.start));
        let prices =
            board.deeds.iter().enumerate().map(|(deed, it)| payment(deed, -it.price, 0, false));
        let rents = tables.throw_ends().iter().map(|end| {
            board.deed_at(end.token.square).map_or([0; 6], |deed| rent(board, deed, end.rent))
        });
        let (seats, deeds) = (settings.players.len(), board.deeds.len());
        let first_seat = settings.rules.rent_in_jail.into();
        let own_settings = [settings.max_rounds, seats as u32, first_seat, deeds as u32];
        let payments = prices.chain(rents).flatten().collect();
        let (shader, games) = (include_str!("gains.wgsl"), games_per_block(settings));
        let sums = Sums::over_units(1 + deeds, WideSums::terms(1 + deeds));
        let program = tables.program(shader, own_settings, payments, games, sums);
        Kernel { program, tally: Box::new(|totals| NetGains(WideSums::of_totals(totals))) }
    }
}

/// Any rent rises evenly with the pips, so two throws tell all of it.
fn rent(board: &Board, number: usize, rule: RentRule) -> Payment {
    let (deed, mut throws_afresh) = (&board.deeds[number], false);
    let [fixed, with_one_pip] = [0, 1].map(|pips| {
        Board::rent_due(deed.kind, board.rent(deed, 1, 0), rule, pips, || {
            throws_afresh = true;
            pips
        })
    });
    payment(number, fixed, with_one_pip - fixed, throws_afresh)
}

fn payment(deed: usize, fixed: Money, per_pip: Money, throws_afresh: bool) -> Payment {
    [fixed as u32, (fixed >> 32) as u32, per_pip as u32, throws_afresh.into(), 1 + deed as u32, 0]
}
