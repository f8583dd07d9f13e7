//! Labels say how a variant differs from the others, in the words of the game's players.

use crate::run::Run;
use crate::table::Cell;

/// A longer list of one setting's values shows its first ones and its last.
const MAX_LISTED: usize = 12;

impl Run {
    /// Writes a key as words, such as `free parking pot`.
    pub(in crate::run) fn setting_words(&self, key: &'static str) -> String {
        // A key in an inner section needs that section's name, as `group orange rent times` does.
        let inner = key.split_once('.').map(|(_, rest)| rest).filter(|rest| rest.contains('.'));
        let words = inner.unwrap_or_else(|| self.labels.column(key, &[]));
        words.replace(". ", " ").replace(['_', '.'], " ")
    }

    /// Writes one setting at one value, such as `H17` or `salary 300`.
    pub(super) fn term(&self, key: &'static str, value: &Cell) -> String {
        (self.study.jargon.term)(key, value).unwrap_or_else(|| match value {
            Cell::Bool(true) => self.setting_words(key),
            Cell::Bool(false) => format!("no {}", self.setting_words(key)),
            _ => format!("{} {value}", self.setting_words(key)),
        })
    }

    /// Names a variant for people. Its name in the files stays as it is.
    pub fn label(&self, variant: usize) -> String {
        let labels = &self.labels;
        let axes: Vec<usize> =
            (0..labels.axes.len()).filter(|&axis| labels.axes[axis] > 1).collect();
        let value = |axis: usize| &labels.values[variant][axis];
        // Switches with no short name make long labels, so one that is as in the baseline is left out.
        let is_left_out = |axis: usize| {
            let is_wordy = (self.study.jargon.term)(labels.keys[axis], value(axis)).is_none();
            let is_usual = *value(axis) == labels.values[self.plan().baseline][axis];
            axes.len() > 1 && matches!(value(axis), Cell::Bool(_)) && is_wordy && is_usual
        };
        let terms = axes.iter().filter(|&&axis| !is_left_out(axis));
        let terms = join(terms.map(|&axis| self.term(labels.keys[axis], value(axis))));
        match (labels.group(variant), terms.is_empty()) {
            (Some(group), true) => group.to_owned(),
            (Some(group), false) => format!("{group}, {terms}"),
            (None, false) => terms,
            (None, true) if axes.is_empty() => labels.names[variant].clone(),
            (None, true) => "baseline".to_owned(),
        }
    }

    /// Spells out the baseline's swept settings, which labels may leave out.
    pub fn baseline_terms(&self) -> String {
        let (labels, baseline) = (&self.labels, self.plan().baseline);
        let terms = (0..labels.axes.len())
            .map(|axis| self.term(labels.keys[axis], &labels.values[baseline][axis]));
        let parts = labels.group(baseline).map(str::to_owned).into_iter().chain([join(terms)]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// Lists every setting of the game and of the question, with the defaults filled in.
    pub(super) fn settings(&self) -> Vec<(String, Cell)> {
        let (labels, id) = (&self.labels, self.study.id);
        let mut settings = vec![("game", id.game.into()), ("study", id.name.into())];
        settings
            .extend((labels.names.len() > 1).then(|| ("baseline", self.baseline_terms().into())));
        for (key, shared) in labels.shared.iter().filter(|(key, _)| !key.starts_with("output.")) {
            let value = match (labels.keys.iter().position(|varied| varied == key), shared) {
                (Some(column), _) => self.values_of(column),
                (None, Some(value)) => value.clone(),
                (None, None) => "differs with the other settings".into(),
            };
            settings.push((key, value));
        }
        settings.retain(|(_, value)| *value != Cell::Empty);
        settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn values_of(&self, column: usize) -> Cell {
        let cells = self.labels.values.iter().map(|values| &values[column]);
        let mut seen = rustc_hash::FxHashSet::default();
        let distinct = cells.filter(|cell| **cell != Cell::Empty).map(ToString::to_string);
        let mut distinct: Vec<String> = distinct.filter(|text| seen.insert(text.clone())).collect();
        if self.labels.names.len() == 1 {
            return self.labels.values[0][column].clone();
        }
        if distinct.len() > MAX_LISTED {
            distinct.splice(MAX_LISTED - 2..distinct.len() - 1, ["…".to_owned()]);
        }
        format!("by variant: {}", distinct.join("; ")).into()
    }
}

/// Short terms need only a space between them, as in `6D H17 DAS`.
fn join(terms: impl Iterator<Item = String>) -> String {
    let is_short = |term: &str| !term.contains(char::is_lowercase);
    let (mut text, mut was_short) = (String::new(), false);
    for term in terms {
        let gap = if was_short && is_short(&term) { " " } else { ", " };
        text.extend([if text.is_empty() { "" } else { gap }, &term]);
        was_short = is_short(&term);
    }
    text
}
