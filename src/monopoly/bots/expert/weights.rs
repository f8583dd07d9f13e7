//! These weights steer the decisions. The expert's are fixed here, and the master's are tuned.
//!
//! Amounts of money are in mean prices of a deed, so that any currency plays alike.

/// Declares each weight with its usual value, and lists them for tuning.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(super) struct Weights {
            $($(#[$doc])* pub $name: f64,)*
        }

        impl Weights {
            /// The expert plays by these, and the master's tuning starts from them.
            pub const USUAL: Self = Self { $($name: $value,)* };
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            /// Returns the weights that lie this `share` of the way to the `other` ones.
            pub fn towards(&self, other: &Self, share: f64) -> Self {
                Self { $($name: self.$name + share * (other.$name - self.$name),)* }
            }

            pub fn each(&mut self) -> impl Iterator<Item = &mut f64> {
                [$(&mut self.$name,)*].into_iter()
            }
        }
    };
}

weights! {
    /// Cash that is spent on a deed stays short for about this many turns.
    turns_at_risk = 2.2;
    /// A prisoner must soon come out, so a free turn's rents count this much on top of its next.
    after_jail = 0.4;
    /// A building is judged by its rent in the rivals' next turns, and in this many rounds after.
    later_rounds = 4.6;
    /// The risk of being short of cash has this weight against the rent that a plan adds.
    building_risk = 45.0;
    /// A mortgage costs this many times its interest, since the deed stops earning.
    borrowing = 1.6;
    /// This much cash must be left after lifting a mortgage outside the full groups.
    cash_after_lifting = 1.7;
    /// Talks lead to a deal with this chance, so cash is saved for it.
    chance_of_deal = 0.8;
    /// A trade that gains less than this is within the error of the evaluation.
    min_gain = 0.32;
    /// Each coin that the bot lacks counts this much against a swap, while deeds may replace it.
    shortfall = 5.4;

    // Only the master has the rest.
    /// A step of one in the log-odds of winning is worth this much.
    odds_worth = 5.0;
    /// The lead by the projection is added this many times, which steadies the network's.
    projection_share = 0.5;
    /// A first offer leaves this gain to a partner who judges positions.
    margin = 0.1;
    /// Each of its refusals adds this to the margin.
    concession = 0.2;
    /// An offer must gain this much, and this share of what a counter-offer would.
    accepted_gain = 0.5;
    counter_share = 0.7;
    /// A trade that needs mortgages first, and so a turn, counts this share of its gain.
    funded_share = 0.6;
    /// A coin more that a rival pays at auction is worth this much.
    drain = 0.4;
    /// The master buys, unless an auction promises this share of the price more.
    auction_saving = 0.05;
    /// A calculating rival's limit may be off by this share of the forecast.
    bid_doubt = 0.1;
}
