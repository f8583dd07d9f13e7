//! The engine on a toy game whose true value is known.

mod sequential;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde::Serialize;

use super::*;
use crate::stats::{Batches, Estimate, UnitSums};
use crate::table::Figures;
use crate::testing::seeded_cases;

/// A unit draws one number under 100, and wins every one of a few rounds if it is under `chance`.
/// Its rounds are thus far from independent, and units differ in length.
struct Streaks;

#[derive(Clone, Serialize)]
struct Odds {
    chance: u32,
    #[serde(skip)]
    blocks_played: Arc<AtomicU64>,
}

impl Study for Streaks {
    const GAME: &str = "streaks";
    const NAME: &str = "test";
    const VERSION: u32 = 1;
    const DEFAULT_WORK: u64 = 10_000;
    const HEADLINE: &str = "share";
    const SHOWN: &[Shown] = &[];
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> =
        Some(|_, sums| sums[1] as f64 / sums[0] as f64);

    type Settings = Odds;
    type Analysis = u32;
    type Player = Odds;
    type Tally = UnitSums;

    fn analyse(odds: &Odds) -> u32 {
        odds.chance
    }

    fn prepare(odds: &Odds, _: &u32) -> Odds {
        odds.clone()
    }

    fn play_block(odds: &Odds, block: &Block) -> UnitSums {
        odds.blocks_played.fetch_add(1, Ordering::Relaxed);
        let units: [[i64; 2]; 32] = std::array::from_fn(|unit| {
            let mut generator = block.generator(unit as u32);
            let rounds = 9 + i64::from(generator.below(3));
            [rounds, rounds * i64::from(generator.below(100) < odds.chance)]
        });
        let mut sums = UnitSums::default();
        sums.add_units(&units);
        sums
    }

    fn headline(_: &Odds, sums: &UnitSums, _: &Batches) -> Option<Estimate> {
        sums.per_work(&[0.0, 1.0])
    }

    fn exact_figures(_: &Findings<Self>, _: &Findings<Self>) -> Figures {
        Figures::new()
    }
}

fn amount(work: u64) -> Limits {
    Limits { work, ..Limits::default() }
}

fn target(error: f64) -> Limits {
    Limits { target_error: Some(error), ..amount(u64::MAX) }
}

fn plan(seed: u64, variants: &[(u32, Limits)]) -> Plan<Streaks> {
    let blocks_played = Arc::<AtomicU64>::default();
    let variant = |&(chance, limits)| Variant {
        seed,
        limits,
        settings: Odds { chance, blocks_played: blocks_played.clone() },
    };
    Plan::new(variants.iter().map(variant).collect(), 0)
}

/// Returns the number of blocks that were played.
fn run(plan: &Plan<Streaks>, ledger: &Ledger, shard: Shard) -> u64 {
    schedule(plan, ledger, shard, &AtomicBool::new(false));
    plan.variants[0].settings.blocks_played.swap(0, Ordering::Relaxed)
}

fn schedule<S: Study>(plan: &Plan<S>, ledger: &Ledger, shard: Shard, halt: &AtomicBool) {
    let progress = &Progress::default();
    Scheduler {
        plan,
        ledger,
        progress,
        backend: Backend::SCALAR,
        gpu: None,
        halt,
        shard,
        start: Some(Instant::now()),
    }
    .run();
}

fn fresh_ledger(plan: &Plan<Streaks>) -> Ledger {
    let ledger = Ledger::default();
    run(plan, &ledger, Shard::WHOLE);
    ledger
}

fn results(
    plan: &Plan<Streaks>,
    ledger: &Ledger,
) -> Vec<(Option<Stop>, UnitSums, Option<Estimate>)> {
    let baseline = plan.outcome(0, ledger);
    let result = |variant| {
        let outcome = plan.outcome(variant, ledger);
        (
            outcome.stop,
            outcome.tally.clone(),
            plan.compare(variant, &outcome, &baseline).of_headline(),
        )
    };
    (0..plan.variants.len()).map(result).collect()
}

/// Over 1,000 seeds, allowing three standard errors of the count.
fn assert_95_per_cent_coverage(truth: f64, estimate: impl Fn(u64) -> Estimate) {
    let covers = |&seed: &u64| {
        let (low, high) = estimate(seed).interval();
        (low..=high).contains(&truth)
    };
    let covered = (0..1000).filter(covers).count();
    assert!((930..=970).contains(&covered), "{covered} of 1000 intervals hold the true value");
}

#[test]
fn intervals_are_honest_in_the_shortest_run_and_on_a_target() {
    for limits in [amount(1), target(0.009)] {
        assert_95_per_cent_coverage(0.3, |seed| {
            let plan = plan(seed, &[(30, limits)]);
            plan.outcome(0, &fresh_ledger(&plan)).standing().headline.unwrap()
        });
    }
}

#[test]
fn differences_are_honest_between_runs_of_equal_and_unequal_size() {
    for sizes in [[1, 1], [12_000, 26_000], [26_000, 23_000]] {
        assert_95_per_cent_coverage(0.05, |seed| {
            let plan = plan(seed, &[(30, amount(sizes[0])), (35, amount(sizes[1]))]);
            results(&plan, &fresh_ledger(&plan))[1].2.unwrap()
        });
    }
}

#[test]
fn pairing_makes_a_difference_sharper_than_either_estimate() {
    let plan = plan(1, &[(30, amount(100_000)), (32, amount(100_000))]);
    let ledger = fresh_ledger(&plan);
    let own_error = plan.outcome(1, &ledger).standing().headline.unwrap().standard_error;
    assert!(results(&plan, &ledger)[1].2.unwrap().standard_error < own_error / 2.0);
}

#[test]
fn work_is_rounded_up_by_little() {
    for wanted in [1, 10_241, 55_555, 3_000_000] {
        let plan = plan(1, &[(30, amount(wanted))]);
        let standing = plan.outcome(0, &fresh_ledger(&plan)).standing();
        assert!(
            standing.work >= wanted
                && (standing.blocks == 32 || standing.work < wanted + wanted / 100 + 352)
        );
    }
}

#[test]
fn variants_of_one_game_share_their_blocks_and_nothing_is_played_twice() {
    let plan_of =
        |sizes: &[u64]| plan(1, &sizes.iter().map(|&size| (30, amount(size))).collect::<Vec<_>>());
    let (ledger, first, larger) =
        (Ledger::default(), plan_of(&[90_000, 50_000]), plan_of(&[50_000, 200_000]));
    let played = [&first, &first, &larger].map(|plan| run(plan, &ledger, Shard::WHOLE));
    assert_eq!(played[0], first.outcome(0, &ledger).standing().blocks);
    assert_eq!(played[1], 0);
    assert_eq!(played[0] + played[2], larger.outcome(1, &ledger).standing().blocks);
}

#[test]
fn a_time_that_is_up_still_leaves_an_estimate() {
    let plan =
        plan(1, &[(30, Limits { max_time: Some(Duration::from_nanos(1)), ..amount(u64::MAX) })]);
    let ledger = fresh_ledger(&plan);
    let outcome = plan.outcome(0, &ledger);
    assert_eq!((outcome.stop, outcome.standing().blocks), (None, 32));
    assert_eq!(plan.check_shards(&ledger), Ok(ShardState::OutOfTime));
}

/// Runs each shard on a ledger of its own, as on separate machines, and gathers their records.
fn run_shards(plan: &Plan<Streaks>, shards: impl Iterator<Item = Shard>) -> (Ledger, Vec<u64>) {
    let gathered = Ledger::default();
    let run_one = |shard| {
        let own = Ledger::default();
        let played = run(plan, &own, shard);
        own.take_unsaved().into_iter().for_each(|record| gathered.restore(record));
        played
    };
    let played = shards.map(run_one).collect();
    (gathered, played)
}

fn all_of(count: u32) -> impl Iterator<Item = Shard> + Clone {
    (0..count).map(move |index| Shard { count, index })
}

#[test]
fn shards_share_the_work_evenly_and_leave_the_merge_little() {
    let many: Vec<_> = (1..=90).map(|chance| (chance, amount(20_000))).collect();
    let mixed = [&many[..], &[(95, amount(5_000_000))]].concat();
    for variants in [&[(30, amount(9_000_000))][..], &[(30, target(0.0005))], &many, &mixed] {
        let plan = plan(1, variants);
        let alone = run(&plan, &Ledger::default(), Shard::WHOLE);
        let (ledger, played) = run_shards(&plan, all_of(5));
        assert!(
            played.iter().all(|&blocks| (alone / 6..alone / 4).contains(&blocks)),
            "{played:?} of {alone}"
        );
        assert!(run(&plan, &ledger, Shard::WHOLE) <= alone / 100);
    }
}

#[test]
fn a_merge_knows_which_shards_are_missing() {
    let plan = plan(1, &[(30, amount(50_000))]);
    assert_eq!(plan.check_shards(&Ledger::default()), Err(MissingShards::default()));
    let (ledger, _) = run_shards(&plan, all_of(4).step_by(2));
    assert_eq!(plan.check_shards(&ledger), Err(MissingShards { count: 4, missing: vec![1, 3] }));
}

fn any_variants() -> impl Strategy<Value = Vec<(u32, Limits)>> {
    let limits = prop_oneof![
        (0..400_000_u64).prop_map(amount),
        (0.002..0.02).prop_map(target),
        (0.01..0.1, 1..300_000_u64)
            .prop_map(|(share, cap)| Limits { target_relative_error: Some(share), ..amount(cap) }),
    ];
    proptest::collection::vec((30..34_u32, limits), 1..6)
}

proptest! {
    #![proptest_config(seeded_cases(60))]

    #[test]
    fn any_division_into_shards_gives_the_results_of_one_machine(variants in any_variants(), count in 1..50_u32, again in 1..8_u32) {
        let plan = plan(1, &variants);
        let (ledger, _) = run_shards(&plan, all_of(count).chain(all_of(again).take(2)).chain(all_of(count).take(1)));
        prop_assert_eq!(plan.check_shards(&ledger), Ok(ShardState::Finished));
        run(&plan, &ledger, Shard::WHOLE);
        prop_assert_eq!(results(&plan, &ledger), results(&plan, &fresh_ledger(&plan)));
    }

    #[test]
    fn earlier_work_never_changes_a_result(earlier in any_variants(), variants in any_variants()) {
        let ledger = fresh_ledger(&plan(1, &earlier));
        let plan = plan(1, &variants);
        run(&plan, &ledger, Shard::WHOLE);
        prop_assert_eq!(results(&plan, &ledger), results(&plan, &fresh_ledger(&plan)));
    }
}
