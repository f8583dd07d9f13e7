//! A player implements the trait [`Bot`], and answers with the requests that are defined here.

use super::view::View;
use crate::monopoly::board::{Money, Square};

/// A bot is a player of Monopoly. A new one is made for each game.
///
/// A bot only makes requests. The game checks each against the rules and ignores one that they do
/// not allow, so no bot can cheat or keep a turn from ending. For results that repeat, its answers
/// must depend on nothing but what it is shown.
///
/// `examples/monopoly_bot.rs` is a whole bot.
pub trait Bot {
    /// Decides whether to buy, at its price, the deed that the bot has landed on and can pay for.
    fn buys(&mut self, view: &View, deed: Square) -> bool;

    /// Returns the most that the bot would bid. This is capped at what it can pay, and 0 is no bid.
    fn bid_limit(&mut self, view: &View, deed: Square) -> Money;

    /// Says whether the bot can pay for a purchase or a bid with all that it could raise, and not
    /// with its cash alone. What it then lacks is a debt for [`Self::raise`].
    fn borrows_to_buy(&self) -> bool {
        false
    }

    /// Shows the bot what the player in another seat has decided, before it takes effect. More
    /// kinds of [`Dealing`] may be shown in later releases.
    fn observe(&mut self, _view: &View, _seat: usize, _dealing: Dealing) {}

    /// Chooses before each throw in jail. A bot that lacks the card or the fine has to throw.
    fn in_jail(&mut self, _view: &View) -> JailChoice {
        JailChoice::UseCard
    }

    /// Proposes a trade, or none. The game asks once at the start of each turn.
    fn propose(&mut self, _view: &View) -> Option<Trade> {
        None
    }

    /// Decides whether to accept a trade, which is given as the bot itself would have proposed it.
    fn accepts(&mut self, _view: &View, _trade: &Trade) -> bool {
        false
    }

    /// Picks a development. The game asks after [`Self::propose`], until the bot answers `None` or
    /// something that is not allowed.
    fn develop(&mut self, _view: &View) -> Option<Development> {
        None
    }

    /// Makes a promise that saves time. The game asks for it after [`Self::develop`], and may then
    /// skip that and [`Self::propose`] while the bot has less cash than this, until a deed changes
    /// hands, one of its own deeds changes, or the bank gets buildings back after running out.
    fn idle_below(&self) -> Money {
        0
    }

    /// Picks a way to raise cash. The game asks until the bot has the cash for a debt that it can
    /// pay. After `None` or something that is not allowed, it chooses as the baseline bots do.
    fn raise(&mut self, _view: &View, _debt: Money) -> Option<Liquidation> {
        None
    }

    /// Returns the most that the bot would pay for an extra or, for a jail card that it holds, the
    /// least that it would take. By default it answers as `cautious` does.
    fn limit_for(&mut self, view: &View, extra: Extra) -> Money {
        usual_limit(view, extra, view.cash(view.me()) - usual_reserve(view))
    }

    /// Only the built-in bots implement this, since no other crate can name the answer's type.
    #[doc(hidden)]
    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::default()
    }
}

/// An extra is something that is for sale only under a rule that is off by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extra {
    /// One of the bank's last buildings is auctioned, and the bot would put it on this street.
    Building(Square),
    /// The bot has just received this deed, and may lift its mortgage for what that raised.
    Lifting(Square),
    /// A prisoner may buy a card to get out of jail with.
    JailCard,
}

pub(crate) fn usual_reserve(view: &View) -> Money {
    view.starting_cash() * 2 / 15
}

/// Answers [`Bot::limit_for`] for a bot that has this much cash to `spare`.
pub(crate) fn usual_limit(view: &View, extra: Extra, spare: Money) -> Money {
    let fine = view.setup.rules.jail_fine;
    match extra {
        Extra::Building(street) => spare.min(2 * view.house_cost(street)),
        Extra::Lifting(_) => spare,
        Extra::JailCard if view.jail_cards(view.me()) == 0 => spare.min(fine),
        Extra::JailCard if view.is_in_jail(view.me()) => fine,
        Extra::JailCard => fine / 2,
    }
}

/// These promises spare the game some calls to a bot. The game asks for them once.
#[derive(Clone, Copy, Default)]
pub struct Shortcuts {
    /// The bot always throws for a double if it has no card.
    pub(crate) waits_in_jail: bool,
    /// [`Bot::idle_below`] holds through a sale by the bank, unless that is a colour group's last.
    pub(crate) idles_through_sales: bool,
    /// [`Bot::observe`] does nothing.
    pub(crate) ignores_dealings: bool,
    /// The bot is to observe its own dealings too, which saves it from keeping track of them.
    pub(crate) sees_own_dealings: bool,
}

/// A prisoner makes this choice before throwing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JailChoice {
    /// The prisoner leaves with a card, and takes an ordinary turn.
    UseCard,
    /// The prisoner pays the fine, and takes an ordinary turn.
    Pay,
    /// The prisoner throws for a double.
    Throw,
}

/// A dealing is a player's decision, as all at the table see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dealing<'a> {
    /// The player gets a deed from the bank.
    #[non_exhaustive]
    Buys {
        /// The player gets this deed.
        deed: Square,
        /// The player pays this, which is the list price or the winning bid.
        price: Money,
    },
    /// The player does not buy, at its price, a deed that it has landed on.
    #[non_exhaustive]
    Declines {
        /// The player declines this deed.
        deed: Square,
    },
    /// The player leaves an auction.
    #[non_exhaustive]
    DropsOut {
        /// This deed is on offer.
        deed: Square,
        /// This is the player's last bid, or 0 if it made none.
        bid: Money,
    },
    /// The player proposes or accepts a trade.
    #[non_exhaustive]
    Agrees {
        /// The trade is given from that player's side.
        trade: &'a Trade,
    },
    /// The player refuses a trade.
    #[non_exhaustive]
    Refuses {
        /// The trade is given from that player's side.
        trade: &'a Trade,
    },
}

/// A development is a change that a player makes to its own property before throwing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Development {
    /// The player lifts a mortgage.
    Lift(Square),
    /// The player raises a street by one level.
    Build(Square),
    /// The player mortgages a deed whose group has no buildings, unless it was lifted in this turn.
    Mortgage(Square),
}

/// A liquidation is a way to raise cash for a debt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Liquidation {
    /// The player mortgages a deed whose group has no buildings.
    Mortgage(Square),
    /// The player lowers a street by one level.
    SellBuilding(Square),
}

/// A trade is an exchange of deeds and cash, as one side sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trade {
    /// The other side has this seat.
    pub partner: usize,
    /// These deeds go to the partner.
    pub give: Vec<Square>,
    /// These deeds come from the partner.
    pub take: Vec<Square>,
    /// This cash goes to the partner or, if negative, comes from the partner.
    pub pay: Money,
}

impl Trade {
    /// Makes a trade with these fields.
    pub fn new(partner: usize, give: Vec<Square>, take: Vec<Square>, pay: Money) -> Self {
        Self { partner, give, take, pay }
    }
}
