//! This module plays many trips, one in each lane.

use std::sync::Mutex;

use super::results::{Outcomes, TripResults};
use super::trip::{Terms, Trip};
use super::{TripBets, Trips};
use crate::blackjack::kernel::Simulator;
use crate::blackjack::rules::Prices;
use crate::engine::{Block, Cancelled, LANES, Task};
use crate::parallel;

/// No simulation gets this far, so trips never share cards with the tallies that shaped the ramp.
const FIRST_BLOCK: u64 = 1 << 62;
/// Figures are given at this many points along the way.
const MILESTONES: u32 = 10;
/// Progress is reported when each trip of a group has played this many more rounds.
const ROUNDS_PER_REPORT: u32 = 256;

impl Trips {
    pub fn play(
        self,
        (simulator, prices): (&Simulator, Prices),
        bets: &TripBets,
        seed: u64,
        task: &Task,
    ) -> Result<TripResults, Cancelled> {
        let length = |part: u32| (self.rounds * part).div_ceil(MILESTONES);
        let mut milestones: Vec<u32> = (1..=MILESTONES).map(length).collect();
        milestones.dedup();
        let terms = &Terms { trips: self, bets, prices };
        let outcomes = Mutex::new(Outcomes::new(&milestones));
        let (count, groups) = (self.count as usize, (self.count as usize).div_ceil(LANES));
        let report = |share: f64| task.advance("playing trips", share / groups as f64);
        let play_group = |group: usize| {
            let block = Block::new(seed, FIRST_BLOCK + group as u64, task.backend);
            let mut trips = play_trips(simulator, &block, &milestones, terms, &report)?;
            trips.truncate(count - group * LANES);
            outcomes.lock().expect("nothing panics under this lock").add(group, &trips, terms);
            Ok(())
        };
        parallel::map(0..groups, &play_group).into_iter().collect::<Result<(), _>>()?;
        Ok(outcomes.into_inner().expect("nothing panics under this lock").results())
    }
}

/// Plays a trip in each lane, from a fresh shoe, and returns each as it stood at each milestone.
/// `report` is given each further share of their rounds that has been played.
fn play_trips(
    simulator: &Simulator,
    block: &Block,
    milestones: &[u32],
    terms: &Terms,
    report: &dyn Fn(f64) -> Result<(), Cancelled>,
) -> Result<Vec<Vec<Trip>>, Cancelled> {
    let mut trips = [Trip::START; LANES];
    let mut records: Vec<Vec<Trip>> = vec![Vec::new(); LANES];
    let (mut first_shoe, length) = (0, milestones[milestones.len() - 1]);
    let (mut played, mut reported) = (0, 0);
    while played < length {
        if first_shoe == 0 || played - reported >= ROUNDS_PER_REPORT {
            report(f64::from(played - reported) / f64::from(length))?;
            reported = played;
        }
        simulator.record_shoes(block, [first_shoe], &mut |lane, round| {
            let (trip, record) = (&mut trips[lane], &mut records[lane]);
            terms.play(trip, round);
            // Time that is spent on the move can pass several milestones.
            while milestones.get(record.len()).is_some_and(|&it| trip.is_over || it <= trip.rounds)
            {
                record.push(*trip);
            }
        });
        first_shoe += LANES as u32;
        let going_on = trips.iter().filter(|trip| !trip.is_over);
        played = going_on.fold(length, |fewest, trip| fewest.min(trip.rounds));
    }
    report(f64::from(length - reported) / f64::from(length))?;
    Ok(records)
}
