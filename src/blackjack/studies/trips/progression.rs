//! A progression sets each bet by how the last ones went.

use serde::Serialize;

/// The order of these is in the key of stored trips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Progression {
    Flat,
    /// The bet doubles after a loss, and is one unit after a win.
    Martingale,
    /// The bet doubles after a win, and is one unit after a loss or a third win in a row.
    Paroli,
    /// The bet rises by one unit after a loss, and falls by one after a win.
    DAlembert,
}

/// Paroli bets this after two wins.
const TOP_OF_PAROLI: f64 = 4.0;

impl Progression {
    pub const NAMES: [(&str, Self); 6] = [
        ("flat", Self::Flat),
        ("martingale", Self::Martingale),
        ("paroli", Self::Paroli),
        ("d'alembert", Self::DAlembert),
        ("dalembert", Self::DAlembert),
        ("d’alembert", Self::DAlembert),
    ];

    /// Returns the units that are wanted after a round with this `net` result. A round that was
    /// doubled or split is one win or one loss, and a push changes nothing.
    #[inline(always)]
    pub fn next(self, wanted: f64, net: f64, maximum: f64) -> f64 {
        match (self, net > 0.0) {
            (Self::Flat, _) => 1.0,
            _ if net == 0.0 => wanted,
            (Self::Martingale, false) => (2.0 * wanted).min(maximum),
            (Self::Paroli, true) if wanted < TOP_OF_PAROLI => 2.0 * wanted,
            (Self::Martingale | Self::Paroli, _) => 1.0,
            (Self::DAlembert, false) => (wanted + 1.0).min(maximum),
            (Self::DAlembert, true) => (wanted - 1.0).max(1.0),
        }
    }
}
