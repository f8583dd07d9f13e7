//! What is said of a study as a whole, in a form that does not depend on its types.

use crate::engine::StudyId;
use crate::study::{FigureInfo, Jargon, ReportLayout, Shown, Tabulate};

/// Each field is the item of that name in the study's traits.
#[derive(Clone, Copy)]
pub(crate) struct StudyInfo {
    pub id: StudyId,
    pub default_work: u64,
    pub work_key: &'static str,
    /// This is the study's own headline. A config may choose another.
    pub headline: &'static str,
    pub figures: &'static [FigureInfo],
    pub shown: &'static [Shown],
    pub files: &'static [&'static str],
    pub is_ranked: bool,
    pub jargon: Jargon,
    /// This is set if the summary has each variant's difference from the baseline.
    pub has_diff: bool,
}

impl StudyInfo {
    pub(super) fn of<S: Tabulate + ReportLayout>() -> Self {
        Self {
            id: S::ID,
            default_work: S::DEFAULT_WORK,
            work_key: S::WORK_KEY,
            headline: S::HEADLINE,
            shown: S::shown(),
            files: S::FILES,
            figures: S::figures(),
            is_ranked: S::IS_RANKED,
            jargon: S::JARGON,
            has_diff: S::HEADLINE_OF_SUMS.is_some(),
        }
    }

    /// Names the unit of work, in the plural.
    pub fn unit(&self) -> &'static str {
        self.work_key.rsplit('.').next().unwrap_or(self.work_key)
    }
}
