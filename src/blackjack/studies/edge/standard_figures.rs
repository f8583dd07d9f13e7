//! These are the figures that the trade expects on the sheet of any game.

use crate::blackjack::rules::Occurrence;
use crate::study::FigureInfo;
use crate::table::Unit;

/// A standard figure is simulated, and is exact too where the game allows.
#[derive(Clone, Copy)]
pub(super) struct StandardFigure {
    pub simulated: FigureInfo,
    pub exact: FigureInfo,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    HouseEdge,
    ReturnToPlayer,
    FinalWager,
    ElementOfRisk,
    Sd,
    HitFrequency,
    Rate(Occurrence),
}

impl StandardFigure {
    pub fn needs_distribution(self) -> bool {
        !matches!(self.kind, Kind::HouseEdge | Kind::ReturnToPlayer)
    }
}

macro_rules! standard {
    ($name:expr, $words:expr, $unit:ident($decimals:literal), $kind:expr) => {
        StandardFigure {
            simulated: FigureInfo::estimate($name, $words, Unit::$unit($decimals - 1))
                .against(concat!("exact_", $name)),
            exact: FigureInfo::exact(
                concat!("exact_", $name),
                concat!("exact ", $words),
                Unit::$unit($decimals),
            ),
            kind: $kind,
        }
    };
}

macro_rules! rate {
    ($noun:literal, $occurrence:expr) => {
        standard!(
            concat!($noun, "_rate"),
            concat!("share of rounds with a ", $noun),
            percent(3),
            Kind::Rate($occurrence)
        )
    };
}

/// These are in the order of the sheet.
pub(super) const STANDARD_FIGURES: [StandardFigure; 11] = [
    standard!("house_edge", "house edge", percent(4), Kind::HouseEdge),
    standard!("return_to_player", "return to player", percent(4), Kind::ReturnToPlayer),
    standard!("final_wager", "average final wager", number(4), Kind::FinalWager),
    standard!("element_of_risk", "element of risk", percent(4), Kind::ElementOfRisk),
    standard!("sd", "SD of a round", number(4), Kind::Sd),
    standard!("hit_frequency", "hit frequency", percent(3), Kind::HitFrequency),
    rate!("natural", Occurrence::Natural),
    rate!("double", Occurrence::Double),
    rate!("split", Occurrence::Split),
    rate!("surrender", Occurrence::Surrender),
    rate!("bust", Occurrence::Bust),
];
