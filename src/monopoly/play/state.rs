//! The state records who has what, and says which changes to that the rules allow.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::move_table::FastMove;
use super::player::Player;
use crate::monopoly::board::{Board, DeedKind, GameRules, MAX_PLAYERS, MAX_RENT, Money};

/// These counts sum up the titles of one group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GroupCounts {
    /// Each seat owns this many of the group's deeds.
    pub owned: [u8; MAX_PLAYERS],
    mortgages: u8,
    /// This is the sum of the streets' levels. If building is even, it gives the `lowest` too.
    levels: u16,
    lowest: u8,
}

/// A title records who owns one deed, and what has been done with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Title {
    pub owner: Option<u8>,
    pub level: u8,
    pub mortgaged: bool,
}

/// This says what it costs to land on a deed, and who gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RentDue {
    pub owner: u8,
    /// The rent is zero under a mortgage.
    pub rent: u32,
}

impl RentDue {
    /// An unsold deed has an owner who has no seat.
    pub const FOR_SALE: Self = Self { owner: u8::MAX, rent: 0 };
}

/// This is indexed by deed, and is so long that any byte can be looked up without a check.
pub(super) type RentsDue = [RentDue; 256];

/// The state is a position. Its last four fields follow from play, and are kept only for speed.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The players are indexed by seat, and the titles by deed.
    pub players: ArrayVec<Player, MAX_PLAYERS>,
    pub titles: Vec<Title>,
    /// This and `hotels` are the bank's stock.
    pub houses: u32,
    pub hotels: u32,
    pub pot: Money,
    /// This seat moves next.
    pub turn: usize,
    /// This is a copy of the rule, which every question about building needs.
    pub builds_evenly: bool,
    /// The fast path does not keep this up to date, but it has no events.
    pub round: u32,
    /// This counts the times that a deed has changed hands.
    pub transfers: u64,
    /// Behind a pointer, it would cost the fast path a register.
    pub rents_due: RentsDue,
    pub groups: Vec<GroupCounts>,
}

impl State {
    /// No board can hold this many buildings.
    const UNLIMITED: u32 = 1_000_000;

    pub fn new(board: &Board, rules: &GameRules, players: usize) -> Self {
        let is_on_first_lap = rules.lap_before_buying || rules.speed_die;
        let player = Player { cash: rules.starting_cash, is_on_first_lap, ..Player::default() };
        // A rent of nothing on the squares that are not deeds spares the fast path a branch.
        let mut rents_due = [RentDue::FOR_SALE; 256];
        rents_due[usize::from(FastMove::NO_DEED)] = RentDue { owner: 0, rent: 0 };
        Self {
            players: std::iter::repeat_n(player, players).collect(),
            titles: vec![Title::default(); board.deeds.len()],
            houses: rules.houses.map_or(Self::UNLIMITED, u32::from),
            hotels: rules.hotels.map_or(Self::UNLIMITED, u32::from),
            pot: 0,
            turn: 0,
            builds_evenly: rules.even_building,
            round: 0,
            transfers: 0,
            rents_due,
            groups: vec![GroupCounts::default(); board.groups.len()],
        }
    }

    pub fn owner(&self, deed: usize) -> Option<usize> {
        self.titles[deed].owner.map(usize::from)
    }

    pub fn survivors(&self) -> usize {
        self.players.iter().filter(|player| !player.is_out).count()
    }

    /// Counts the jail cards of this deck that players hold.
    pub fn jail_cards_held(&self, deck: u8) -> usize {
        self.players.iter().flat_map(|it| &it.jail_cards).filter(|&&from| from == deck).count()
    }

    /// Gives a deed to a player, with any mortgage, or back to the bank, without.
    pub fn set_owner(&mut self, board: &Board, deed: usize, owner: Option<usize>) {
        let Title { owner: old_owner, mortgaged, .. } = self.titles[deed];
        if let Some(seat) = old_owner {
            self.list_deed(board, seat.into(), deed, false);
        }
        self.titles[deed].owner = owner.map(|seat| seat as u8);
        self.titles[deed].mortgaged = mortgaged && owner.is_some();
        if let Some(seat) = owner {
            self.list_deed(board, seat, deed, true);
        }
        self.transfers += 1;
        let (group, counts) =
            (&board.groups[board.deeds[deed].group], &self.groups[board.deeds[deed].group]);
        let is_sold_out = usize::from(counts.owned.iter().sum::<u8>()) == group.deeds.len();
        let is_minor = old_owner.is_none() & !(is_sold_out & (group.kind == DeedKind::Street));
        for player in &mut self.players {
            player.idle_below *= Money::from(is_minor & player.idles_through_sales);
        }
        // A street's owner changes the rent of the others only by making or breaking a full group.
        let is_first_sale = old_owner.is_none()
            && owner.is_some_and(|it| usize::from(counts.owned[it]) < group.deeds.len());
        match is_first_sale && group.kind == DeedKind::Street {
            true => self.update_rent_due(board, deed),
            false => group.deeds.iter().for_each(|&each| self.update_rent_due(board, each)),
        }
    }

    /// Enters a deed in a player's estate, or strikes it out. Its group must be bare.
    #[inline(always)]
    fn list_deed(&mut self, board: &Board, seat: usize, number: usize, is_held: bool) {
        let (deed, mortgaged) = (&board.deeds[number], self.titles[number].mortgaged);
        let (group, counts) = (&board.groups[deed.group], &mut self.groups[deed.group]);
        let (estate, change) = (&mut self.players[seat].estate, if is_held { 1 } else { -1 });
        estate.deeds.put(deed.rank, is_held);
        estate.mortgages.put(deed.rank, is_held && mortgaged);
        counts.owned[seat] = counts.owned[seat].wrapping_add_signed(change);
        counts.mortgages = counts.mortgages.wrapping_add_signed(change * i8::from(mortgaged));

        let owned = usize::from(counts.owned[seat]);
        let lacks = |streets| {
            (group.kind == DeedKind::Street) & (owned > 0) & (owned + streets == group.deeds.len())
        };
        estate.full_groups.put(deed.group as u8, lacks(0));
        estate.in_full_groups.put_all(group.ranks, lacks(0));
        estate.in_near_groups.put_all(group.ranks, lacks(1));
    }

    /// Mortgages a deed or lifts its mortgage. It does nothing to a deed of the bank's.
    pub fn set_mortgaged(&mut self, board: &Board, number: usize, mortgaged: bool) {
        let changes = self.titles[number].mortgaged != mortgaged;
        let Some(seat) = self.owner(number).filter(|_| changes) else { return };
        let (deed, player) = (&board.deeds[number], &mut self.players[seat]);
        player.estate.mortgages.put(deed.rank, mortgaged);
        player.idle_below = 0;
        let counts = &mut self.groups[deed.group];
        counts.mortgages = counts.mortgages.wrapping_add_signed(if mortgaged { 1 } else { -1 });
        self.titles[number].mortgaged = mortgaged;
        self.update_rent_due(board, number);
    }

    #[inline(always)]
    fn update_rent_due(&mut self, board: &Board, number: usize) {
        let (deed, Title { owner, level, mortgaged }) = (&board.deeds[number], self.titles[number]);
        let Some(owner) = owner else { return self.rents_due[number] = RentDue::FOR_SALE };
        let owned = self.groups[deed.group].owned[usize::from(owner)];
        const { assert!(MAX_RENT <= u32::MAX as Money) };
        let rent = board.rent(deed, owned.into(), level) as u32;
        self.rents_due[number] = RentDue { owner, rent: rent * u32::from(!mortgaged) };
    }

    /// Returns whether the bank has the buildings to bring a street to this level.
    #[inline(always)]
    pub fn has_stock_for(&self, board: &Board, deed: usize, level: u8) -> bool {
        let (old, new) =
            (board.buildings(deed, self.titles[deed].level), board.buildings(deed, level));
        new.0 <= self.houses + old.0 && new.1 <= self.hotels + old.1
    }

    /// Brings a street to this level. The bank must have the stock.
    pub fn set_level(&mut self, board: &Board, number: usize, level: u8) {
        let (deed, old_level) = (&board.deeds[number], self.titles[number].level);
        let (old, new) = (board.buildings(number, old_level), board.buildings(number, level));
        if self.houses == 0 || self.hotels == 0 {
            self.players.iter_mut().for_each(|player| player.idle_below = 0);
        }
        (self.houses, self.hotels) = (self.houses + old.0 - new.0, self.hotels + old.1 - new.1);
        let counts = &mut self.groups[deed.group];
        counts.levels = counts.levels + u16::from(level) - u16::from(old_level);
        counts.lowest = (counts.levels / board.group_of(number).len() as u16) as u8;
        if let Some(seat) = self.owner(number) {
            self.players[seat].idle_below = 0;
        }
        self.titles[number].level = level;
        self.update_rent_due(board, number);
    }

    pub fn group_is_bare(&self, board: &Board, deed: usize) -> bool {
        self.groups[board.deeds[deed].group].levels == 0
    }

    /// Says whether a street of this group may be raised from this level. Building needs a whole,
    /// unmortgaged colour group, is even if the rules say so, and comes from the bank's stock.
    #[inline(always)]
    fn may_raise(&self, board: &Board, seat: usize, number: usize, level: u8) -> bool {
        let (group, counts) = (&board.groups[number], &self.groups[number]);
        let takes_hotel = board.top_level_is_hotel & (level + 1 == group.top_level);
        (usize::from(counts.owned[seat]) == group.deeds.len())
            & (counts.mortgages == 0)
            & (level < group.top_level)
            & ((level == counts.lowest) | !self.builds_evenly)
            & (select_unpredictable(takes_hotel, self.hotels, self.houses) > 0)
    }

    /// Lists the streets of a group that may be built on, cheapest first.
    #[inline(always)]
    pub fn streets_to_build_on(
        &self,
        board: &Board,
        seat: usize,
        group: usize,
    ) -> impl DoubleEndedIterator<Item = usize> {
        // If building is even, one level answers for the whole group.
        let lowest = self.groups[group].lowest;
        let is_open = !self.builds_evenly || self.may_raise(board, seat, group, lowest);
        let streets = if is_open { &board.groups[group].by_price[..] } else { &[] };
        streets.iter().copied().filter(move |&street| match self.titles[street].level {
            level if self.builds_evenly => level == lowest,
            level => self.may_raise(board, seat, group, level),
        })
    }

    #[inline(always)]
    pub fn may_build(&self, board: &Board, seat: usize, deed: usize) -> bool {
        self.may_raise(board, seat, board.deeds[deed].group, self.titles[deed].level)
    }

    #[inline(always)]
    pub fn may_sell(&self, board: &Board, seat: usize, deed: usize) -> bool {
        let (level, streets) = (self.titles[deed].level, board.group_of(deed).len());
        let levels = self.groups[board.deeds[deed].group].levels;
        self.owner(deed) == Some(seat)
            && level > 0
            && (usize::from(level) * streets >= levels.into() || !self.builds_evenly)
    }

    pub fn may_mortgage(&self, board: &Board, seat: usize, deed: usize) -> bool {
        self.owner(deed) == Some(seat)
            && !self.titles[deed].mortgaged
            && self.group_is_bare(board, deed)
    }

    /// Returns the cash that a player would have after selling and mortgaging all that it can.
    pub fn raisable(&self, board: &Board, seat: usize) -> Money {
        self.players[seat].cash + self.proceeds(board, seat).sum::<Money>()
    }

    /// Says whether that covers a debt. Most debts are covered long before the last deed.
    pub fn can_raise(&self, board: &Board, seat: usize, debt: Money) -> bool {
        let mut lacking = debt - self.players[seat].cash;
        lacking <= 0
            || self.proceeds(board, seat).any(|proceeds| {
                lacking -= proceeds;
                lacking <= 0
            })
    }

    /// Lists what each of a player's deeds would raise, with its buildings.
    fn proceeds(&self, board: &Board, seat: usize) -> impl Iterator<Item = Money> {
        let estate = &self.players[seat].estate;
        board.by_price(estate.deeds - estate.mortgages).map(|number| {
            let (deed, title) = (&board.deeds[number], self.titles[number]);
            Money::from(title.level) * deed.refund_per_building() + deed.mortgage()
        })
    }

    /// Returns what a player's deeds and buildings cost at list prices. A mortgaged deed counts half.
    pub fn property(&self, board: &Board, seat: usize) -> Money {
        let worth = |number: usize| {
            let (deed, title) = (&board.deeds[number], self.titles[number]);
            let price = select_unpredictable(title.mortgaged, deed.mortgage(), deed.price);
            price + Money::from(title.level) * deed.house_cost
        };
        board.by_price(self.players[seat].estate.deeds).map(worth).sum()
    }

    pub fn worth(&self, board: &Board, seat: usize) -> Money {
        self.players[seat].cash + self.property(board, seat)
    }

    /// Returns the interest that whoever receives this deed pays at once.
    pub fn transfer_fee(&self, board: &Board, deed: usize) -> Money {
        if self.titles[deed].mortgaged { board.deeds[deed].interest() } else { 0 }
    }
}
