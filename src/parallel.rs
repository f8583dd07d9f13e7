//! Runs loops on rayon's current pool. These take trait objects, because rayon's machinery is large and
//! would otherwise be compiled again for every caller in every study.

use std::ops::Range;

use rayon::prelude::*;

/// Each thread gets mostly neighbouring numbers.
pub(crate) fn for_each(numbers: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    numbers.into_par_iter().for_each(work);
}

/// Any thread may take any number, so that none waits long for the last.
pub(crate) fn for_each_singly(numbers: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    numbers.into_par_iter().with_max_len(1).for_each(work);
}

/// The results are in the order of the numbers.
pub(crate) fn map<T: Send>(numbers: Range<usize>, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    numbers.into_par_iter().map(work).collect()
}

/// This is like [`map`], for items whose costs differ widely.
pub(crate) fn map_singly<T: Send>(
    numbers: Range<usize>,
    work: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    numbers.into_par_iter().with_max_len(1).map(work).collect()
}
