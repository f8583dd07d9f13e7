//! Who has what, and which changes to it the rules allow.

use arrayvec::ArrayVec;

use crate::monopoly::board::{Board, Deed, DeedKind, Money, Space, Square};
use crate::monopoly::movement::Token;
use crate::monopoly::rules::Rules;
use crate::monopoly::settings::MOST_PLAYERS;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Player {
    pub cash: Money,
    pub token: Token,
    /// The deck that each came from.
    pub jail_cards: Vec<u8>,
    pub is_out: bool,
    /// The rest follow from the titles. They spare every turn a search of the board.
    #[serde(skip)]
    pub deeds: Vec<u8>,
    #[serde(skip)]
    pub owned_in_group: Vec<u8>,
    /// Colour groups only, in board order.
    #[serde(skip)]
    pub full_groups: Vec<usize>,
    /// The colour groups of which the player has some streets, and lacks just one.
    #[serde(skip)]
    pub near_groups: Vec<usize>,
    /// Cheapest first, as `deeds` is.
    #[serde(skip)]
    pub mortgages: Vec<u8>,
    /// While the player has less cash than this, the bot has nothing to do before throwing.
    /// Any change that might give it something sets this to zero.
    #[serde(skip)]
    pub idle_below: Money,
}

/// The state of one deed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Title {
    pub owner: Option<u8>,
    pub level: u8,
    pub mortgaged: bool,
}

/// What it costs to land on an owned deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Toll {
    pub owner: u8,
    pub kind: DeedKind,
    /// False under a mortgage.
    pub earns: bool,
    pub rent: Money,
}

/// A position's stored work is keyed by its serialized state, so what is kept only for speed is
/// left out of that: a change to it must not orphan users' work.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct State {
    /// By seat.
    pub players: ArrayVec<Player, MOST_PLAYERS>,
    /// By deed.
    pub titles: Vec<Title>,
    /// The bank's stock.
    pub houses: u32,
    pub hotels: u32,
    pub pot: Money,
    /// The seat that moves next.
    pub turn: usize,
    /// Counts the times that a deed changed hands.
    #[serde(skip)]
    pub transfers: u64,
    /// By square. They follow from the titles, and are kept for speed.
    #[serde(skip)]
    pub tolls: [Option<Toll>; 256],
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

impl Player {
    /// Follows a change in how many of this group the player owns.
    fn regroup(&mut self, board: &Board, number: usize) {
        let (group, owned) = (&board.groups[number], usize::from(self.owned_in_group[number]));
        for (groups, lacking) in [(&mut self.full_groups, 0), (&mut self.near_groups, 1)] {
            groups.retain(|&other| other != number);
            if group.kind == DeedKind::Street && owned > 0 && owned + lacking == group.deeds.len() {
                groups.insert(groups.partition_point(|&other| other < number), number);
            }
        }
    }
}

fn insert_by_price(board: &Board, deeds: &mut Vec<u8>, deed: usize) {
    let order = |deed: usize| (board.deeds[deed].price, deed);
    deeds
        .insert(deeds.iter().filter(|&&held| order(held.into()) < order(deed)).count(), deed as u8);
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
        // A square where nothing happens is a toll of nothing, which spares a branch.
        let free_toll = |&space: &Space| {
            let is_inert =
                space == Space::Nothing || space == Space::FreeParking && !rules.free_parking_pot;
            is_inert.then_some(Toll { owner: 0, kind: DeedKind::Street, earns: false, rent: 0 })
        };
        let titles = vec![Title::default(); board.deeds.len()];
        Self {
            players: std::iter::repeat_n(player, players).collect(),
            titles,
            houses,
            hotels,
            pot: 0,
            turn: 0,
            transfers: 0,
            tolls: std::array::from_fn(|square| board.spaces.get(square).and_then(free_toll)),
        }
    }

    pub fn owner(&self, deed: usize) -> Option<usize> {
        self.titles[deed].owner.map(usize::from)
    }

    /// Cheapest first, and equal ones in board order.
    pub fn deeds_of(&self, seat: usize) -> impl Iterator<Item = usize> {
        self.players[seat].deeds.iter().map(|&deed| deed.into())
    }

    pub fn survivors(&self) -> usize {
        self.players.iter().filter(|player| !player.is_out).count()
    }

    /// Gives a deed to a player, with any mortgage, or back to the bank, without.
    pub fn set_owner(&mut self, board: &Board, deed: usize, owner: Option<usize>) {
        let number = board.deeds[deed].group;
        let group = &board.groups[number];
        let mortgaged = self.titles[deed].mortgaged;
        if let Some(seat) = self.owner(deed) {
            self.set_mortgaged(board, deed, false);
            let player = &mut self.players[seat];
            player.deeds.retain(|&held| usize::from(held) != deed);
            player.owned_in_group[number] -= 1;
            player.regroup(board, number);
        }
        self.titles[deed].owner = owner.map(|seat| seat as u8);
        if let Some(player) = owner.map(|seat| &mut self.players[seat]) {
            insert_by_price(board, &mut player.deeds, deed);
            player.owned_in_group[number] += 1;
            player.regroup(board, number);
            self.set_mortgaged(board, deed, mortgaged);
        }
        self.transfers += 1;
        self.wake_all();
        group.deeds.iter().for_each(|&each| self.update_toll(board, each));
    }

    /// The deed must have an owner.
    pub fn set_mortgaged(&mut self, board: &Board, deed: usize, mortgaged: bool) {
        let Some(seat) = self.owner(deed).filter(|_| self.titles[deed].mortgaged != mortgaged)
        else {
            return;
        };
        let player = &mut self.players[seat];
        if mortgaged {
            insert_by_price(board, &mut player.mortgages, deed);
        } else {
            player.mortgages.retain(|&held| usize::from(held) != deed);
        }
        player.idle_below = 0;
        self.titles[deed].mortgaged = mortgaged;
        if let Some(toll) = &mut self.tolls[board.deeds[deed].square.index()] {
            toll.earns = !mortgaged;
        }
    }

    fn wake_all(&mut self) {
        self.players.iter_mut().for_each(|player| player.idle_below = 0);
    }

    fn update_toll(&mut self, board: &Board, number: usize) {
        let (deed, Title { owner, level, mortgaged }) = (&board.deeds[number], self.titles[number]);
        let rent = |owner: u8| {
            board.rent(
                deed,
                self.players[usize::from(owner)].owned_in_group[deed.group].into(),
                level,
            )
        };
        self.tolls[deed.square.index()] = owner.map(|owner| Toll {
            owner,
            kind: deed.kind,
            earns: !mortgaged,
            rent: rent(owner),
        });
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
        if self.houses == 0 || self.hotels == 0 {
            self.wake_all();
        }
        (self.houses, self.hotels) = (self.houses + old.0 - new.0, self.hotels + old.1 - new.1);
        self.titles[deed].level = level;
        self.update_toll(board, deed);
        if let Some(seat) = self.owner(deed) {
            self.players[seat].idle_below = 0;
        }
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
