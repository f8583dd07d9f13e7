//! This module notes what happens in one game: who goes out, who completes each group, and who leads.

use arrayvec::ArrayVec;

use crate::monopoly::board::{Board, MAX_PLAYERS, Money};
use crate::monopoly::play::{Event, GameResult, Observer, State};

/// The players' worth is noted after these rounds.
pub(super) const WORTH_ROUNDS: [u32; 22] =
    [0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 125, 150, 200, 300, 500, 1000];

pub(super) type BySeat = [Money; MAX_PLAYERS];

/// Something happened to the player in this seat, in this round.
#[derive(Clone, Copy)]
pub(super) struct Milestone {
    pub seat: usize,
    pub round: u32,
    /// Nobody had gone out before.
    pub is_early: bool,
}

pub(super) struct Course<'a> {
    board: &'a Board,
    /// The players went out in this order.
    pub exits: ArrayVec<Milestone, MAX_PLAYERS>,
    /// This is indexed by group, and has whoever first held all of it.
    pub completions: Vec<Option<Milestone>>,
    /// These groups have come together in the present turn. They count if they still are at the next,
    /// which leaves out the middle of a trade and what the winner inherits at the end.
    unconfirmed: Vec<(usize, Milestone)>,
    /// Only a game that is followed round by round has this.
    race: Option<Race>,
}

/// The race is of the players' worth, at the end of each round.
#[derive(Default)]
struct Race {
    /// Every round up to this one is looked at, and then only the [`WORTH_ROUNDS`].
    watched_rounds: u32,
    /// This holds what each player's property is worth, or `None` if that may have changed.
    property: [Option<Money>; MAX_PLAYERS],
    /// This player has been the richest since that round. Whoever draws level does not take over.
    leader: Option<(usize, u32)>,
    lead_changes: u32,
    /// There is an entry for each of the [`WORTH_ROUNDS`] that has been played.
    worths: Vec<BySeat>,
}

/// This says how the lead went in a game that had a winner.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub changes: u32,
    /// The winner led from this round on.
    pub for_good_from: u32,
}

impl<'a> Course<'a> {
    /// With `watched_rounds`, the lead is followed for that long, and the worths to the end.
    pub fn new(board: &'a Board, start: &State, watched_rounds: Option<u32>) -> Self {
        let mut course = Self {
            board,
            exits: ArrayVec::new(),
            completions: vec![None; board.groups.len()],
            unconfirmed: Vec::new(),
            race: watched_rounds.map(|watched_rounds| Race { watched_rounds, ..Race::default() }),
        };
        if start.transfers > 0 {
            board.groups.iter().for_each(|group| course.note_owner(start, group.deeds[0]));
        }
        course
    }

    pub fn worths(&self) -> &[BySeat] {
        self.race.as_ref().map_or(&[], |race| &race.worths)
    }

    pub fn lead(&self, result: GameResult) -> Option<Lead> {
        let (race, winner) = (self.race.as_ref()?, result.winner?);
        Some(match race.leader {
            Some((seat, round)) if seat == winner => {
                Lead { changes: race.lead_changes, for_good_from: round }
            }
            other => {
                let changes = race.lead_changes + u32::from(other.is_some());
                Lead { changes, for_good_from: result.rounds }
            }
        })
    }

    fn milestone(&self, state: &State, seat: usize) -> Milestone {
        Milestone { seat, round: state.round, is_early: self.exits.is_empty() }
    }

    fn is_complete(&self, state: &State, group: usize, seat: usize) -> bool {
        usize::from(state.groups[group].owned[seat]) == self.board.groups[group].deeds.len()
    }

    #[inline(always)]
    fn note_owner(&mut self, state: &State, deed: usize) {
        let group = self.board.deeds[deed].group;
        if let Some(seat) = state.owner(deed).filter(|&seat| self.is_complete(state, group, seat)) {
            self.unconfirmed.push((group, self.milestone(state, seat)));
        }
    }

    #[cold]
    fn confirm(&mut self, state: &State) {
        while let Some((group, milestone)) = self.unconfirmed.pop() {
            if self.is_complete(state, group, milestone.seat) {
                self.completions[group].get_or_insert(milestone);
            }
        }
    }

    /// Forgets the property of a deed's owner.
    #[inline(always)]
    fn revalue(&mut self, state: &State, deed: usize) {
        if let Some((race, seat)) = self.race.as_mut().zip(state.owner(deed)) {
            race.property[seat] = None;
        }
    }
}

impl Race {
    fn end_round(&mut self, board: &Board, state: &State, round: u32) {
        let mut worths = BySeat::default();
        let (mut richest, mut is_tied) = (0, false);
        for (seat, player) in state.players.iter().enumerate() {
            let property = self.property[seat].get_or_insert_with(|| state.property(board, seat));
            worths[seat] = player.cash + *property;
            if seat > 0 && worths[seat] >= worths[richest] {
                (is_tied, richest) = (worths[seat] == worths[richest], seat);
            }
        }
        if !is_tied && self.leader.is_none_or(|(leader, _)| leader != richest) {
            self.lead_changes += u32::from(self.leader.is_some());
            self.leader = Some((richest, round));
        }
        if WORTH_ROUNDS.get(self.worths.len()) == Some(&round) {
            self.worths.push(worths);
        }
    }
}

impl Observer for Course<'_> {
    const WATCHES: bool = false;

    #[inline(always)]
    fn see(&mut self, state: &State, event: Event) {
        match event {
            Event::Turn { .. } if !self.unconfirmed.is_empty() => self.confirm(state),
            Event::Bankrupt { seat, .. } => self.exits.push(self.milestone(state, seat)),
            Event::Received { deed, .. } => {
                self.note_owner(state, deed);
                self.race.iter_mut().for_each(|race| race.property = Default::default());
            }
            Event::Mortgaged(deed) | Event::Lifted(deed) => self.revalue(state, deed),
            Event::BuildingsChanged(group) => {
                self.revalue(state, self.board.groups[group].deeds[0])
            }
            Event::RoundsPlayed(round) => {
                self.race.iter_mut().for_each(|race| race.end_round(self.board, state, round))
            }
            _ => {}
        }
    }

    fn next_stop(&self, round: u32) -> Option<u32> {
        let race = self.race.as_ref()?;
        let next_worth = || WORTH_ROUNDS.into_iter().find(|&it| it >= round).unwrap_or(u32::MAX);
        Some(if round <= race.watched_rounds { round } else { next_worth() })
    }
}
