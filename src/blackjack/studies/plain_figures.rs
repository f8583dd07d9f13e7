//! `edge` and `counting` share these figures. Two show what an estimator has gained over the plain average.

use crate::stats::Estimate;
use crate::study::FigureInfo;
use crate::table::{Figure, Unit};

pub(super) const PLAIN_EV: &str = "plain_ev";
pub(super) const VARIANCE_RATIO: FigureInfo =
    FigureInfo::other("variance_ratio", "variance ratio", Unit::number(0));

pub(super) const ROUNDS_PER_SHOE: FigureInfo = FigureInfo {
    beside_setting: Some("mean_rounds_per_shoe"),
    ..FigureInfo::estimate("rounds_per_shoe", "rounds a shoe", Unit::number(2))
};

/// Says how many times less variance `ev` has than the plain average.
pub(super) fn variance_ratio(plain: Option<Estimate>, ev: Option<Estimate>) -> Figure {
    let errors = plain.zip(ev).map(|(plain, ev)| plain.standard_error / ev.standard_error);
    Figure::exact(VARIANCE_RATIO.name, errors.map(|it| it * it))
}
