//! What the unit tests of all modules share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases every time.
pub(crate) fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}
