//! One game of a run, as a log to read.

use super::table::GameTable;
use crate::engine::{Backend, Block};
use crate::monopoly::board::{Board, Card, DeedKind};
use crate::monopoly::game::{Event, Observer, Party, Reason, State};

/// Plays the run's game number `number` again.
pub(super) fn replay(
    table: &GameTable,
    variant: &str,
    seed: u64,
    number: u64,
    games_counted: u64,
) -> String {
    let per_block = table.games_per_block() as u64;
    let (block, game) =
        (Block::new(seed, number / per_block, Backend::SCALAR), (number % per_block) as usize);
    let players: Vec<usize> =
        (0..table.players.len()).map(|seat| table.player_in(seat, game)).collect();
    let seating: Vec<String> = players
        .iter()
        .map(|&player| format!("P{player} ({})", table.players[player].name))
        .collect();
    let mut lines = vec![format!(
        "Game {number} of the variant {variant}, with seed {seed}. By seat: {}.",
        seating.join(", ")
    )];

    if number >= games_counted {
        lines.push(format!("It is not among the {games_counted} games that the results count."));
    }

    let (ending, mut log) =
        table.play(&block, game, Log { board: &table.setting.movement.board, players, lines });
    log.lines.push(match ending.winner {
        Some(seat) => {
            format!("\n{} wins in round {}.\n\n", log.party(Party::Player(seat)), ending.rounds)
        }
        None => format!("\nUnfinished after round {}.\n\n", ending.rounds),
    });
    log.lines.join("\n")
}

struct Log<'a> {
    board: &'a Board,
    /// By seat.
    players: Vec<usize>,
    lines: Vec<String>,
}

impl Log<'_> {
    fn party(&self, party: Party) -> String {
        match party {
            Party::Player(seat) => format!("P{}", self.players[seat]),
            Party::Bank => "the bank".to_owned(),
            Party::Pot => "the pot".to_owned(),
        }
    }

    fn deed(&self, deed: usize) -> &str {
        self.board.name(self.board.deeds[deed].square)
    }

    fn card(&self, card: Card) -> String {
        match card {
            Card::Nothing => "nothing happens".to_owned(),
            Card::MoveTo(square) => format!("advance to {}", self.board.name(square)),
            Card::MoveBy(squares) => format!("move by {squares}"),
            Card::MoveToNext(DeedKind::Utility, _) => "advance to the next utility".to_owned(),
            Card::MoveToNext(..) => "advance to the next railroad".to_owned(),
            Card::GoToJail => "go to jail".to_owned(),
            Card::GetOutOfJail => "get out of jail free".to_owned(),
            Card::Collect(amount) => format!("collect {amount}"),
            Card::Pay(amount) => format!("pay {amount}"),
            Card::CollectFromEachPlayer(amount) => format!("collect {amount} from each player"),
            Card::PayEachPlayer(amount) => format!("pay each player {amount}"),
            Card::Repairs { house, hotel } => {
                format!("repairs at {house} a house and {hotel} a hotel")
            }
        }
    }
}

fn purpose(reason: Reason) -> &'static str {
    match reason {
        Reason::Salary => "salary",
        Reason::Price => "the price",
        Reason::Bid => "the winning bid",
        Reason::Rent => "rent",
        Reason::Tax => "tax",
        Reason::Fine => "the fine",
        Reason::Card => "a card",
        Reason::FreeParking => "free parking",
        Reason::Buildings => "buildings",
        Reason::Mortgage => "a mortgage",
        Reason::Interest => "interest",
        Reason::Trade => "the trade",
        Reason::Bankruptcy => "all that is left",
    }
}

impl Observer for Log<'_> {
    fn see(&mut self, state: &State, event: Event) {
        let player = |seat| self.party(Party::Player(seat));
        let line = match event {
            Event::Turn { round, seat } => {
                let (cash, token) = (state.players[seat].cash, state.players[seat].token);
                let place = if token.is_in_jail() {
                    "in jail".to_owned()
                } else {
                    format!("on {}", self.board.name(token.square))
                };
                return self
                    .lines
                    .push(format!("Round {round}: {} has {cash}, {place}", player(seat)));
            }
            Event::Threw(throw) => {
                format!("throws {}{}", throw.total, if throw.double { ", a double" } else { "" })
            }
            Event::Moved(square) => format!("lands on {}", self.board.name(square)),
            Event::Drew(card) => format!("draws a card: {}", self.card(card)),
            Event::Jailed => "ends the turn in jail".to_owned(),
            Event::UsedJailCard => "leaves jail with a card".to_owned(),
            Event::Paid { from, to, amount, reason } => {
                format!(
                    "{} pays {} {amount} ({})",
                    self.party(from),
                    self.party(to),
                    purpose(reason)
                )
            }
            Event::Declined(deed) => format!("does not buy {}", self.deed(deed)),
            Event::Traded { partner } => format!("trades with {}", player(partner)),
            Event::Received { deed, owner } => {
                format!(
                    "{} goes to {}",
                    self.deed(deed),
                    self.party(owner.map_or(Party::Bank, Party::Player))
                )
            }
            Event::Mortgaged(deed) => format!("{} is mortgaged", self.deed(deed)),
            Event::Lifted(deed) => format!("the mortgage on {} is lifted", self.deed(deed)),
            Event::Rebuilt(group) => {
                let group = &self.board.groups[group];
                let level =
                    |&deed: &usize| match self.board.buildings(deed, state.titles[deed].level) {
                        (houses, 0) => houses.to_string(),
                        _ => "hotel".to_owned(),
                    };
                format!(
                    "the {} group now has {}",
                    group.name,
                    group.deeds.iter().map(level).collect::<Vec<_>>().join(", ")
                )
            }
            Event::Bankrupt { seat, debt } => {
                format!("{} cannot raise {debt}, and is bankrupt", player(seat))
            }
        };
        self.lines.push(format!("  {line}"));
    }
}
