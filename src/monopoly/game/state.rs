//! Who has what, and which changes to it the rules allow.

use crate::monopoly::board::{Board, Deed, DeedKind, Money, Square};
use crate::monopoly::movement::Token;
use crate::monopoly::rules::Rules;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Player {
    pub cash: Money,
    pub token: Token,
    /// The deck that each came from.
    pub jail_cards: Vec<u8>,
    pub is_out: bool,
    /// These three follow from the titles. They spare every turn a search of the board.
    pub owned_in_group: Vec<u8>,
    /// Colour groups only, in board order.
    pub full_groups: Vec<usize>,
    pub mortgages: u8,
}

/// The state of one deed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Title {
    pub owner: Option<u8>,
    pub level: u8,
    pub mortgaged: bool,
}

/// What it costs to land on an owned deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Toll {
    pub owner: u8,
    pub kind: DeedKind,
    pub mortgaged: bool,
    pub rent: Money,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct State {
    /// By seat.
    pub players: Vec<Player>,
    /// By deed.
    pub titles: Vec<Title>,
    /// The bank's stock.
    pub houses: u32,
    pub hotels: u32,
    pub pot: Money,
    /// The seat that moves next.
    pub turn: usize,
    /// Counts the times that a deed changed hands.
    pub transfers: u64,
    /// Counts all changes to the titles.
    pub changes: u64,
    /// By square. They follow from the titles, and are kept for speed.
    pub tolls: Vec<Option<Toll>>,
}

impl Deed {
    pub fn mortgage(&self) -> Money {
        self.price / 2
    }

    /// Paid on lifting the mortgage, and on receiving the deed with it.
    pub fn interest(&self) -> Money {
        (self.mortgage() + 9) / 10
    }

    pub fn refund_per_building(&self) -> Money {
        self.house_cost / 2
    }
}

impl Board {
    /// The houses and hotels that stand on a street at this level.
    pub fn buildings(&self, deed: usize, level: u8) -> (u32, u32) {
        let is_hotel =
            self.top_level_is_hotel && level > 0 && level == self.deeds[deed].top_level();
        if is_hotel { (0, 1) } else { (level.into(), 0) }
    }

    pub fn group_of(&self, deed: usize) -> &[usize] {
        &self.groups[self.deeds[deed].group].deeds
    }
}

impl State {
    /// More buildings than any board can hold.
    const UNLIMITED: u32 = 1_000_000;

    pub fn new(board: &Board, rules: &Rules, players: usize) -> Self {
        let player = Player {
            cash: rules.starting_cash,
            token: Token::on(Square::GO),
            owned_in_group: vec![0; board.groups.len()],
            ..Player::default()
        };
        let [houses, hotels] =
            [rules.houses, rules.hotels].map(|stock| stock.map_or(Self::UNLIMITED, u32::from));
        let titles = vec![Title::default(); board.deeds.len()];
        Self {
            players: vec![player; players],
            titles,
            houses,
            hotels,
            pot: 0,
            turn: 0,
            transfers: 0,
            changes: 0,
            tolls: vec![None; board.spaces.len()],
        }
    }

    pub fn owner(&self, deed: usize) -> Option<usize> {
        self.titles[deed].owner.map(usize::from)
    }

    pub fn deeds_of(&self, seat: usize) -> impl Iterator<Item = usize> {
        (0..self.titles.len()).filter(move |&deed| self.owner(deed) == Some(seat))
    }

    pub fn survivors(&self) -> usize {
        self.players.iter().filter(|player| !player.is_out).count()
    }

    /// Gives a deed, mortgaged or not, to a player or back to the bank.
    pub fn set_title(&mut self, board: &Board, deed: usize, owner: Option<usize>, mortgaged: bool) {
        let number = board.deeds[deed].group;
        let group = &board.groups[number];
        let old = self.titles[deed];
        if let Some(player) = self.owner(deed).map(|seat| &mut self.players[seat]) {
            player.owned_in_group[number] -= 1;
            player.mortgages -= u8::from(old.mortgaged);
            player.full_groups.retain(|&full| full != number);
        }
        if let Some(player) = owner.map(|seat| &mut self.players[seat]) {
            player.owned_in_group[number] += 1;
            player.mortgages += u8::from(mortgaged);
            if group.kind == DeedKind::Street
                && usize::from(player.owned_in_group[number]) == group.deeds.len()
            {
                player
                    .full_groups
                    .insert(player.full_groups.partition_point(|&full| full < number), number);
            }
        }
        self.titles[deed] = Title { owner: owner.map(|seat| seat as u8), mortgaged, ..old };
        self.transfers += u64::from(old.owner != self.titles[deed].owner);
        group.deeds.iter().for_each(|&each| self.note_change(board, each));
    }

    fn note_change(&mut self, board: &Board, number: usize) {
        let (deed, Title { owner, level, mortgaged }) = (&board.deeds[number], self.titles[number]);
        let rent = |owner: u8| {
            board.rent(
                deed,
                self.players[usize::from(owner)].owned_in_group[deed.group].into(),
                level,
            )
        };
        self.tolls[deed.square.index()] =
            owner.map(|owner| Toll { owner, kind: deed.kind, mortgaged, rent: rent(owner) });
        self.changes += 1;
    }

    /// Whether the bank has the buildings to bring a street to this level.
    pub fn has_stock_for(&self, board: &Board, deed: usize, level: u8) -> bool {
        let (old, new) =
            (board.buildings(deed, self.titles[deed].level), board.buildings(deed, level));
        new.0 <= self.houses + old.0 && new.1 <= self.hotels + old.1
    }

    /// The bank must have the stock.
    pub fn set_level(&mut self, board: &Board, deed: usize, level: u8) {
        let (old, new) =
            (board.buildings(deed, self.titles[deed].level), board.buildings(deed, level));
        (self.houses, self.hotels) = (self.houses + old.0 - new.0, self.hotels + old.1 - new.1);
        self.titles[deed].level = level;
        self.note_change(board, deed);
    }

    pub fn group_is_bare(&self, board: &Board, deed: usize) -> bool {
        board.group_of(deed).iter().all(|&each| self.titles[each].level == 0)
    }

    /// Cash aside: on a whole, unmortgaged colour group, evenly, and from the bank's stock.
    pub fn may_build(&self, board: &Board, seat: usize, deed: usize) -> bool {
        let level = self.titles[deed].level;
        let supports = |title: Title| {
            title.owner == Some(seat as u8) && !title.mortgaged && title.level >= level
        };
        level < board.deeds[deed].top_level()
            && self.has_stock_for(board, deed, level + 1)
            && board.group_of(deed).iter().all(|&each| supports(self.titles[each]))
    }

    pub fn may_sell(&self, board: &Board, seat: usize, deed: usize) -> bool {
        let level = self.titles[deed].level;
        self.owner(deed) == Some(seat)
            && level > 0
            && board.group_of(deed).iter().all(|&each| self.titles[each].level <= level)
    }

    pub fn may_mortgage(&self, board: &Board, seat: usize, deed: usize) -> bool {
        self.owner(deed) == Some(seat)
            && !self.titles[deed].mortgaged
            && self.group_is_bare(board, deed)
    }

    /// The cash that a player would have after selling every building and mortgaging every deed.
    pub fn raisable(&self, board: &Board, seat: usize) -> Money {
        let worth = |number: usize| {
            let (deed, title) = (&board.deeds[number], self.titles[number]);
            Money::from(title.level) * deed.refund_per_building()
                + if title.mortgaged { 0 } else { deed.mortgage() }
        };
        self.players[seat].cash + self.deeds_of(seat).map(worth).sum::<Money>()
    }

    /// The interest that whoever receives these deeds pays at once.
    pub fn transfer_fees(&self, board: &Board, deeds: impl Iterator<Item = usize>) -> Money {
        deeds
            .filter(|&deed| self.titles[deed].mortgaged)
            .map(|deed| board.deeds[deed].interest())
            .sum()
    }
}
