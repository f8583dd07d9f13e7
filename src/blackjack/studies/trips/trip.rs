//! This module follows one trip, round by round.

use serde::Serialize;

use super::Trips;
use crate::blackjack::kernel::Round;
use crate::blackjack::rules::Prices;
use crate::blackjack::strategy::Count;

/// Results of many rounds carry this much rounding, at most.
const ROUNDING: f64 = 1e-9;

/// This is how the player bets on a trip, in betting units.
#[derive(Serialize)]
pub(in crate::blackjack::studies) struct TripBets {
    /// Each count from the lowest up has its bet on each spot.
    pub by_count: Vec<f64>,
    pub bankroll: f64,
    /// A progression stays within this.
    pub maximum: f64,
    /// Moving to a new shoe takes this many rounds.
    pub move_rounds: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trip {
    /// These include the rounds that were watched, or spent on the move.
    pub rounds: u32,
    pub result: f64,
    pub lowest: f64,
    highest: f64,
    /// The drawdown is the largest fall from an earlier high.
    pub drawdown: f64,
    /// This sums the initial bets.
    pub staked: f64,
    /// The progression calls for this many units.
    wanted: f64,
    pub is_over: bool,
}

/// These are the terms on which every trip is played.
pub(super) struct Terms<'a> {
    pub trips: Trips,
    pub bets: &'a TripBets,
    pub prices: Prices,
}

impl Trip {
    pub const START: Self = Self {
        rounds: 0,
        result: 0.0,
        lowest: 0.0,
        highest: 0.0,
        drawdown: 0.0,
        staked: 0.0,
        wanted: 1.0,
        is_over: false,
    };
}

impl Terms<'_> {
    #[inline(always)]
    pub fn play(&self, trip: &mut Trip, round: Round) {
        if trip.is_over {
            return;
        }
        let (net, spots) = (round.winnings().bets(self.prices), f64::from(round.entry.spots));
        let mut bet = self.bets.by_count[usize::from(round.entry.count.abs_diff(Count::MIN))];
        if self.trips.has_progression() {
            // The smallest bet, doubles and splits are paid for even where the funds are short.
            let funds = ((self.most_to_lose() + trip.result) / spots).floor().max(1.0);
            bet = trip.wanted.min(self.bets.maximum).min(funds);
            let net = if net.abs() < ROUNDING { 0.0 } else { net };
            trip.wanted = self.trips.progression.next(trip.wanted, net, self.bets.maximum);
        }
        trip.rounds =
            trip.rounds.saturating_add(1 + u32::from(round.moves_on) * self.bets.move_rounds);
        trip.result += bet * net;
        trip.staked += bet * spots;
        trip.lowest = trip.lowest.min(trip.result);
        trip.highest = trip.highest.max(trip.result);
        trip.drawdown = trip.drawdown.max(trip.highest - trip.result);
        trip.is_over = self.trips.can_end_early
            && (self.is_at_goal(trip) || self.is_ruined(trip) || self.is_stopped_out(trip));
    }

    #[inline(always)]
    fn most_to_lose(&self) -> f64 {
        self.trips.stop_loss.map_or(self.bets.bankroll, |it| it.min(self.bets.bankroll))
    }

    #[inline(always)]
    pub fn is_at_goal(&self, trip: &Trip) -> bool {
        self.trips.goal.is_some_and(|goal| trip.result >= goal - ROUNDING)
    }

    #[inline(always)]
    pub fn is_ruined(&self, trip: &Trip) -> bool {
        trip.lowest <= -self.bets.bankroll
    }

    #[inline(always)]
    pub fn is_stopped_out(&self, trip: &Trip) -> bool {
        self.trips.stop_loss.is_some_and(|loss| trip.lowest <= ROUNDING - loss)
    }

    pub fn is_ahead(&self, trip: &Trip) -> bool {
        trip.result > ROUNDING && !self.is_ruined(trip)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Progression;
    use super::*;
    use crate::blackjack::rules::Payoff;
    use crate::blackjack::testing::USUAL_PRICES;

    const FLAT: Trips = Trips {
        rounds: 100,
        count: 100,
        goal: None,
        stop_loss: None,
        progression: Progression::Flat,
        can_end_early: true,
    };

    /// Plays rounds with these results in half bets. Returns the trip, and each round's bet.
    fn play(trips: Trips, [bankroll, maximum]: [f64; 2], halves: &[i16]) -> (Trip, Vec<f64>) {
        let bets = &TripBets { by_count: vec![1.0; 256], bankroll, maximum, move_rounds: 0 };
        let (terms, mut trip) = (Terms { trips, bets, prices: USUAL_PRICES }, Trip::START);
        let bet = |&parts: &i16| {
            let before = trip.staked;
            terms.play(&mut trip, Round::paying(0, &[Payoff::Parts(parts)], 0));
            trip.staked - before
        };
        let bets = halves.iter().map(bet).collect();
        (trip, bets)
    }

    #[test]
    fn a_trip_remembers_its_worst_moment_however_it_ends() {
        let (trip, _) =
            play(Trips { can_end_early: false, ..FLAT }, [4.0, 100.0], &[6, -16, 40, -12]);
        assert_eq!((trip.result, trip.lowest, trip.drawdown), (9.0, -5.0, 8.0));
    }

    #[test]
    fn a_goal_or_a_stop_loss_ends_the_trip() {
        let trips = Trips { goal: Some(2.0), stop_loss: Some(1.5), ..FLAT };
        let ends = [[2, 2, -8], [-2, -4, 40]].map(|it| play(trips, [100.0; 2], &it).0);
        assert_eq!(ends.map(|it| (it.result, it.rounds)), [(2.0, 2), (-3.0, 2)]);
    }

    #[test]
    fn a_push_changes_no_bet_and_a_double_or_a_surrender_counts_once() {
        let halves = [-2, 0, -4, -1, -2, 2, 4, 0, 2, 2, -2];
        let bets = |progression| play(Trips { progression, ..FLAT }, [1000.0, 10.0], &halves).1;
        let expected = [
            (Progression::Martingale, [1, 2, 2, 4, 8, 10, 1, 1, 1, 1, 1]),
            (Progression::Paroli, [1, 1, 1, 1, 1, 1, 2, 4, 4, 1, 2]),
            (Progression::DAlembert, [1, 2, 2, 3, 4, 5, 4, 3, 3, 2, 1]),
        ];
        for (progression, expected) in expected {
            assert_eq!(bets(progression), expected.map(f64::from), "{progression:?}");
        }
    }

    #[test]
    fn a_progression_bets_no_more_than_is_left() {
        let trips = Trips { progression: Progression::Martingale, ..FLAT };
        assert_eq!(play(trips, [10.0, 100.0], &[-2; 5]).1, [1.0, 2.0, 4.0, 3.0, 0.0]);
    }
}
