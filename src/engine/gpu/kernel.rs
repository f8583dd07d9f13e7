//! A study supplies a kernel to be played on a GPU.

use crate::stats::Term;

/// A kernel is one variant, ready for a GPU.
pub(crate) struct Kernel<T> {
    pub program: Program,
    pub tally: TallyOfTotals<T>,
}

/// This makes a tally from the totals of some blocks, as [`Sums`] lists them.
type TallyOfTotals<T> = Box<dyn Fn(&[i128]) -> T + Send + Sync>;

/// `play.wgsl` says what the sources must define, and `common.wgsl` what they may call.
pub(crate) struct Program {
    /// The sources are WGSL, and may come in any order.
    pub sources: Vec<&'static str>,
    /// These are the values of its `override` declarations. Each set of them is compiled once.
    pub constants: Vec<(&'static str, u32)>,
    /// The settings are the uniform at binding 0 of group 1.
    pub settings: Vec<u32>,
    /// The tables are the read-only buffers at bindings 1 to 4 of group 1.
    pub tables: [Vec<u32>; 4],
    pub units_per_block: u32,
    pub sums: Sums,
}

/// This says how the GPU adds up what is played, into totals of 128 bits.
pub(crate) struct Sums {
    /// Each unit has this many measures of 64 bits, and each of the terms gets a total.
    pub measures: usize,
    pub terms: Vec<Term>,
    /// The shader itself adds to this many more totals, from workgroups that are one block each.
    pub direct: usize,
}

impl Sums {
    pub fn over_units(measures: usize, terms: Vec<Term>) -> Self {
        Self { measures, terms, direct: 0 }
    }

    pub(super) fn totals(&self) -> usize {
        self.terms.len() + self.direct
    }
}
