//! A baseline bot plays by its habits, which a `[bot.NAME]` section can change.

use serde::Serialize;

use crate::config::{Reader, Section};
use crate::monopoly::board::{Board, MAX_MONEY, Money};

const MAX_BID_TIMES: f64 = 100.0;
const MAX_BUILDINGS: i64 = 2000;

/// Habits that differ from a baseline's are in store keys as they stand here, so a field may only be
/// added by giving it a key of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Habits {
    /// With `None`, the reserve is the usual share of the starting cash.
    pub reserve: Option<Money>,
    /// The bot wants only the deeds that the purchase rule picks.
    pub goes_by_score: bool,
    pub trades: bool,
    pub jail: JailHabit,
    /// The bot leaves jail at once while its rivals have fewer buildings than this.
    pub leaves_jail_below: u32,
    /// This is indexed by group. It is empty if all are treated in the usual way.
    groups: Vec<GroupHabits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum JailHabit {
    /// The bot uses a card, or else pays.
    Pay,
    /// The bot uses a card, or else throws for a double.
    Throw,
    /// The bot keeps any card, and throws for a double.
    Stay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct GroupHabits {
    pub buys: bool,
    /// The bot bids up to this many times the price.
    pub bid_times: f64,
    /// The bot builds no street above this level.
    pub builds_to: u8,
}

impl GroupHabits {
    const USUAL: Self = Self { buys: true, bid_times: 1.0, builds_to: u8::MAX };

    fn read(reader: &mut Reader, section: Section, usual: Self) -> Self {
        let buys = reader.switch(section.key("buys"), usual.buys);
        // A bot that does not buy a group does not bid for it either, unless it is told to.
        let bid_times = if buys == usual.buys { usual.bid_times } else { f64::from(buys) };
        let bid_times = reader.number(section.key("bid_times"), bid_times, 0.0..=MAX_BID_TIMES);
        let level = Some(usual.builds_to.into()).filter(|_| usual.builds_to < u8::MAX);
        let level = reader.whole_or(section.key("builds_to"), level, 0..=10, "hotel");
        Self { buys, bid_times, builds_to: level.map_or(u8::MAX, |level| level as u8) }
    }
}

impl Habits {
    pub const CAUTIOUS: Self = Self::cautious(false, false);
    pub const TRADER: Self = Self::cautious(true, false);
    pub const PAYBACK: Self = Self::cautious(false, true);
    pub const GREEDY: Self = Self {
        reserve: Some(0),
        goes_by_score: false,
        trades: false,
        jail: JailHabit::Pay,
        leaves_jail_below: 0,
        groups: Vec::new(),
    };

    const fn cautious(trades: bool, goes_by_score: bool) -> Self {
        let jail = JailHabit::Throw;
        Self {
            reserve: None,
            goes_by_score,
            trades,
            jail,
            leaves_jail_below: 0,
            groups: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn of_group(&self, group: usize) -> &GroupHabits {
        self.groups.get(group).unwrap_or(&GroupHabits::USUAL)
    }

    /// Reads a bot's section, and takes what is not given from the baseline that it is `like`.
    pub(super) fn read(reader: &mut Reader, section: Section, like: &Self, board: &Board) -> Self {
        let reserve = like.reserve.map(Money::unsigned_abs);
        let reserve = reader.whole(section.key("reserve"), reserve, 0..=MAX_MONEY);
        let overall = GroupHabits::read(reader, section, GroupHabits::USUAL);
        let mut groups = vec![None; board.groups.len()];
        for own in reader.named_sections(section.key("group")) {
            let habits = GroupHabits::read(reader, own, overall);
            let Some(key) = reader.given_in(own) else { continue };
            match board.find_group(own.name).map(|group| groups[group].replace(habits)) {
                Ok(None) => {}
                Ok(Some(_)) => reader
                    .reject(&[key], format!("`{}` spells one group in two ways", section.path)),
                Err(diagnostic) => reader.reject_with(&[key], diagnostic),
            }
        }
        let mut groups: Vec<_> = groups.into_iter().map(|it| it.unwrap_or(overall)).collect();
        if groups.iter().all(|group| *group == GroupHabits::USUAL) {
            groups.clear();
        }
        let ways =
            [("pay", JailHabit::Pay), ("throw", JailHabit::Throw), ("stay", JailHabit::Stay)];
        let jail = reader.choice_or(section.key("jail"), &ways, like.jail);
        let threshold = section.key("leaves_jail_below");
        let leaves_jail_below =
            reader.whole(threshold, Some(0), 0..=MAX_BUILDINGS).unwrap_or(0) as u32;
        if leaves_jail_below > 0 && jail == JailHabit::Pay {
            reader.warn(format!(
                "`{threshold}` has no effect on a bot that always pays to leave jail"
            ));
        }
        Self {
            reserve: reserve.map(|reserve| reserve as Money),
            goes_by_score: like.goes_by_score,
            trades: reader.switch(section.key("trades"), like.trades),
            jail,
            leaves_jail_below,
            groups,
        }
    }
}
