//! What is known of each figure of a summary before any variant has it.

use crate::table::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FigureKind {
    /// The figure is solved, and needs no play.
    Exact,
    /// The figure is simulated, and has a standard error.
    Estimate,
    /// The figure comes from play but has no error, or is measured from the baseline.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FigureInfo {
    pub name: &'static str,
    /// The words complete "the highest ...".
    pub words: &'static str,
    pub unit: Unit,
    pub kind: FigureKind,
    /// This exact figure is drawn beside it, and is ranked instead if more variants have that.
    pub exact: Option<&'static str>,
    /// Variants that lack the figure are ranked below the others, by this one.
    pub otherwise: Option<&'static str>,
    /// A setting had a column of the figure's name first. Where that varies, the figure's is this.
    pub beside_setting: Option<&'static str>,
    /// This text of the summary gives the figure's currency.
    pub currency: Option<&'static str>,
    /// This one says why a variant lacks the figure.
    pub cause_of_lack: Option<&'static str>,
    /// The figure misleads without this one, which is shown wherever variants are compared by it.
    pub companion: Option<&'static str>,
}

impl FigureInfo {
    pub const fn exact(name: &'static str, words: &'static str, unit: Unit) -> Self {
        Self {
            name,
            words,
            unit,
            kind: FigureKind::Exact,
            exact: None,
            otherwise: None,
            beside_setting: None,
            currency: None,
            cause_of_lack: None,
            companion: None,
        }
    }

    pub const fn estimate(name: &'static str, words: &'static str, unit: Unit) -> Self {
        Self { kind: FigureKind::Estimate, ..Self::exact(name, words, unit) }
    }

    pub const fn other(name: &'static str, words: &'static str, unit: Unit) -> Self {
        Self { kind: FigureKind::Other, ..Self::exact(name, words, unit) }
    }

    /// Describes a figure that no list has, in the unit that the terminal shows it in.
    pub fn as_shown(name: &'static str, shown: &[Shown]) -> Self {
        let unit = shown.iter().find(|it| it.column == name).map_or(Unit::number(4), |it| it.unit);
        Self::estimate(name, name, unit)
    }

    pub const fn against(self, exact: &'static str) -> Self {
        Self { exact: Some(exact), ..self }
    }

    pub const fn beside(self, companion: &'static str) -> Self {
        Self { companion: Some(companion), ..self }
    }

    pub const fn or_else(self, otherwise: &'static str) -> Self {
        Self { otherwise: Some(otherwise), ..self }
    }
}

/// A column of the summary as the terminal shows it, with its standard error if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    pub(crate) column: &'static str,
    pub(crate) heading: &'static str,
    pub(crate) unit: Unit,
    /// Such a column is left out where all variants have the same.
    pub(crate) only_if_it_varies: bool,
    /// The column is shown only if some variant has the first figure, and none has the second.
    pub(crate) beside_and_without: [Option<&'static str>; 2],
}

impl Shown {
    pub(crate) const fn of(figure: FigureInfo, heading: &'static str) -> Self {
        Self { unit: figure.unit, ..Self::number(figure.name, heading, 0) }
    }

    pub(crate) const fn only_beside(self, figure: FigureInfo) -> Self {
        Self { beside_and_without: [Some(figure.name), self.beside_and_without[1]], ..self }
    }

    pub(crate) const fn unless(self, figure: FigureInfo) -> Self {
        Self { beside_and_without: [self.beside_and_without[0], Some(figure.name)], ..self }
    }

    pub(crate) fn if_it_varies(figure: FigureInfo, heading: &'static str) -> Self {
        Self { only_if_it_varies: true, ..Self::of(figure, heading) }
    }

    /// Shows a number, with at least this many decimals.
    pub const fn number(column: &'static str, heading: &'static str, decimals: usize) -> Self {
        let unit = Unit::number(decimals);
        Self { column, heading, unit, only_if_it_varies: false, beside_and_without: [None; 2] }
    }

    /// Shows a fraction in per cent, with at least this many decimals.
    pub const fn percent(column: &'static str, heading: &'static str, decimals: usize) -> Self {
        Self { unit: Unit::percent(decimals), ..Self::number(column, heading, 0) }
    }
}
