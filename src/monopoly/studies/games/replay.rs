//! A replay writes one game of a run as a log to read.

use serde::{Deserialize, Serialize};

use super::game_table::GameTable;
use crate::engine::{Cancel, Cancelled};
use crate::monopoly::board::{Board, Card, DeedKind, Money, Square};
use crate::monopoly::play::{Event, GameResult, Observer, Party, Reason, SpeedFace, State, Trade};

#[derive(Serialize, Deserialize)]
pub(crate) struct Replay {
    number: u64,
    seed: u64,
    seating: String,
    log: String,
}

impl Replay {
    /// Plays the run's game number `number` again.
    pub fn play(
        table: &GameTable,
        seed: u64,
        number: u64,
        cancel: Cancel,
    ) -> Result<Self, Cancelled> {
        let (block, game) = table.locate(seed, number);
        let players = (0..table.players.len()).map(|seat| table.player_in(seat, game));
        let name = |at: usize| table.players[at].name.clone().unwrap_or_else(|| format!("P{at}"));
        let seating = players.clone().map(|at| format!("{} ({})", name(at), table.players[at].bot));
        let seating = seating.collect::<Vec<_>>().join(", ");
        let (board, names) = (&table.setup.movement.board, players.map(name).collect());
        let holdings = vec![String::new(); table.players.len()];
        let log = Log { board, names, holdings, lines: Vec::new() };
        let (GameResult { winner, rounds, .. }, mut log) =
            table.play(table.start.clone(), &block, game, log, cancel)?;
        log.lines.push(match winner {
            Some(seat) => format!("\n{} wins in round {rounds}.", log.party(Party::Player(seat))),
            None => format!("\nUnfinished after round {rounds}."),
        });
        Ok(Self { number, seed, seating, log: log.lines.join("\n") })
    }

    pub fn text(&self, variant: &str, games_counted: u64) -> String {
        let Self { number, seed, seating, log } = self;
        let mut text = format!(
            "Game {number} of the variant {variant}, with seed {seed}. By seat: {seating}.\n"
        );
        if *number >= games_counted {
            text += &format!("It is not among the {games_counted} games that the results count.\n");
        }
        format!("{text}{log}\n\n")
    }
}

struct Log<'a> {
    board: &'a Board,
    /// This and `holdings`, which are as they were last written, are indexed by seat.
    names: Vec<String>,
    holdings: Vec<String>,
    lines: Vec<String>,
}

impl Log<'_> {
    fn party(&self, party: Party) -> String {
        match party {
            Party::Player(seat) => self.names[seat].clone(),
            Party::Bank => "the bank".to_owned(),
            Party::Pot => "the pot".to_owned(),
        }
    }

    /// Writes what each player holds, where that has changed since it was last written.
    fn write_holdings(&mut self, state: &State) {
        let board = self.board;
        let deed = |number: usize| {
            let (name, title) = (board.deed_name(number), state.titles[number]);
            match board.buildings(number, title.level) {
                _ if title.mortgaged => format!("{name} (mortgaged)"),
                (0, 0) => name.to_owned(),
                (1, 0) => format!("{name} (1 house)"),
                (houses, 0) => format!("{name} ({houses} houses)"),
                _ => format!("{name} (hotel)"),
            }
        };
        for (seat, player) in state.players.iter().enumerate().filter(|(_, it)| !it.is_out) {
            let deeds =
                (0..board.deeds.len()).filter(|&it| state.owner(it) == Some(seat)).map(deed);
            let cards = player.jail_cards.iter().map(|_| "a jail card".to_owned());
            let held = deeds.chain(cards).collect::<Vec<_>>().join(", ");
            if held != self.holdings[seat] {
                let (name, worth) = (&self.names[seat], state.worth(board, seat));
                let words = if held.is_empty() { "only cash" } else { &held };
                self.lines.push(format!("Holdings: {name} is worth {worth}, with {words}"));
                self.holdings[seat] = held;
            }
        }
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
        Reason::Bonus => "double ones",
        Reason::JailCard => "a jail card",
    }
}

impl Observer for Log<'_> {
    fn see_refusal(&mut self, Trade { partner, give, take, pay }: &Trade) {
        let side = |deeds: &[Square], cash: Money| {
            let deeds = deeds.iter().map(|&deed| self.board.name(deed).to_owned());
            let parts: Vec<_> =
                deeds.chain((cash > 0).then(|| format!("{cash} in cash"))).collect();
            if parts.is_empty() { "nothing".to_owned() } else { parts.join(" and ") }
        };
        let (given, taken, partner) = (side(give, *pay), side(take, -pay), &self.names[*partner]);
        self.lines.push(format!("  offers {given} for {taken}, which {partner} refuses"));
    }

    fn see(&mut self, state: &State, event: Event) {
        let (board, player) = (self.board, |seat| self.party(Party::Player(seat)));
        let line = match event {
            Event::Turn { round, seat } => {
                let (cash, token) = (state.players[seat].cash, state.players[seat].token);
                let square = format!("on {}", board.name(token.square));
                let place = if token.is_in_jail() { "in jail" } else { &square };
                let heading = format!("Round {round}: {} has {cash}, {place}", player(seat));
                return self.lines.push(heading);
            }
            Event::RoundsPlayed(_) => return self.write_holdings(state),
            Event::Ended => {
                self.holdings.fill("?".to_owned());
                return self.write_holdings(state);
            }
            Event::ThrewSpeedDie(face) => match face {
                SpeedFace::Pips(pips) => format!("the Speed Die adds {pips}"),
                SpeedFace::Triple => "the Speed Die makes it a triple".to_owned(),
                SpeedFace::Bus => "the Speed Die shows the bus".to_owned(),
                SpeedFace::MrMonopoly => "the Speed Die shows Mr. Monopoly".to_owned(),
            },
            Event::LostAuction { seat, bid, deed } => {
                let lot = deed.map_or("a building", |deed| board.deed_name(deed));
                match bid {
                    0 => format!("{} does not bid for {lot}", player(seat)),
                    _ => format!("{} bids up to {bid} for {lot}, and loses", player(seat)),
                }
            }
            Event::Threw(throw) if throw.double => format!("throws {}, a double", throw.total),
            Event::Threw(throw) => format!("throws {}", throw.total),
            Event::Moved(square) => format!("lands on {}", board.name(square)),
            Event::Drew(card) => format!("draws a card: {}", self.card(card)),
            Event::Jailed => "ends the turn in jail".to_owned(),
            Event::UsedJailCard => "leaves jail with a card".to_owned(),
            Event::Paid { from, to, amount, reason } => {
                let (from, to) = (self.party(from), self.party(to));
                format!("{from} pays {to} {amount} ({})", purpose(reason))
            }
            Event::Declined(deed) => format!("does not buy {}", board.deed_name(deed)),
            Event::Traded { partner } => format!("trades with {}", player(partner)),
            Event::Received { deed, owner } => {
                let owner = self.party(owner.map_or(Party::Bank, Party::Player));
                format!("{} goes to {owner}", board.deed_name(deed))
            }
            Event::Mortgaged(deed) => format!("{} is mortgaged", board.deed_name(deed)),
            Event::Lifted(deed) => format!("the mortgage on {} is lifted", board.deed_name(deed)),
            Event::BuildingsChanged(group) => {
                let level = |&deed: &usize| match board.buildings(deed, state.titles[deed].level) {
                    (houses, 0) => houses.to_string(),
                    _ => "hotel".to_owned(),
                };
                let levels: Vec<String> = board.groups[group].deeds.iter().map(level).collect();
                format!("the {} group now has {}", board.groups[group].name, levels.join(", "))
            }
            Event::Bankrupt { seat, debt } => {
                format!("{} cannot raise {debt}, and is bankrupt", player(seat))
            }
        };
        self.lines.push(format!("  {line}"));
    }
}
