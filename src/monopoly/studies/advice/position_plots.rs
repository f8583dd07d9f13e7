//! This module shows the position: on the board, and as each player's holdings.

use super::{Advice, wording};
use crate::monopoly::board::Square;
use crate::table::{Drawing, Plot, SheetEntry, SheetPart, Spot, Tone, plural};

const TONES: [Tone; 8] = [
    Tone::Blue,
    Tone::Red,
    Tone::Green,
    Tone::Yellow,
    Tone::Violet,
    Tone::Heat(0.45),
    Tone::Heat(0.7),
    Tone::Heat(1.0),
];

impl Advice {
    /// Says what has been done with a deed, if anything has.
    fn condition(&self, deed: usize) -> Option<String> {
        let title = self.position().titles[deed];
        match self.board().buildings(deed, title.level) {
            _ if title.mortgaged => Some("mortgaged".to_owned()),
            (_, 1..) => Some("hotel".to_owned()),
            (houses, _) => (houses > 0).then(|| plural(houses as usize, "house")),
        }
    }

    fn whereabouts(&self, seat: usize) -> String {
        let token = self.position().players[seat].token;
        if token.is_in_jail() {
            "in jail".into()
        } else {
            format!("on {}", self.board().name(token.square))
        }
    }

    pub(super) fn board_plot(&self) -> Plot {
        let (board, state) = (self.board(), self.position());
        let seats = || 0..state.players.len();
        let spot = |square: Square| {
            let deed = board.deed_at(square);
            let owner = deed.and_then(|deed| state.owner(deed));
            let for_sale = deed.filter(|_| owner.is_none()).map(|_| "for sale".to_owned());
            Spot {
                name: board.name(square).to_owned(),
                owner: owner.map(|seat| (seat, TONES[seat])),
                remark: for_sale.or_else(|| self.condition(deed?)).unwrap_or_default(),
                tokens: seats()
                    .filter(|&it| state.players[it].token.square == square)
                    .map(|it| (it, TONES[it]))
                    .collect(),
            }
        };
        let key = |seat: usize| {
            let (label, cash) = (self.games.players()[seat].label(seat), state.players[seat].cash);
            (TONES[seat], format!("{seat}: {label}, with {cash}, {}", self.whereabouts(seat)))
        };
        let caption = format!(
            "It is {}'s turn. Deeds have their owner's colour and number, and rings are tokens. The bank has {}.",
            self.player(self.me()),
            wording::stock(state)
        );
        let drawing =
            Drawing::Position(board.squares().map(spot).collect(), seats().map(key).collect());
        Plot::new("The position", caption, drawing)
    }

    pub(super) fn holdings(&self) -> SheetPart {
        let (board, state) = (self.board(), self.position());
        let row = |seat: usize| {
            let deed = |deed: usize| match (board.deed_name(deed), self.condition(deed)) {
                (name, Some(condition)) => format!("{name} ({condition})"),
                (name, None) => name.to_owned(),
            };
            let deeds = (0..board.deeds.len()).filter(|&deed| state.owner(deed) == Some(seat));
            let (player, cash) =
                (&state.players[seat], format!("{} in cash", state.players[seat].cash));
            let cards = (!player.jail_cards.is_empty())
                .then(|| plural(player.jail_cards.len(), "jail card"));
            let all: Vec<String> = [self.whereabouts(seat), cash]
                .into_iter()
                .chain(cards)
                .chain(deeds.map(deed))
                .collect();
            (self.games.players()[seat].label(seat), vec![SheetEntry::Text(all.join(", "))])
        };
        SheetPart::new("The position", &[], (0..state.players.len()).map(row))
    }
}
