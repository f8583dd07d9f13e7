//! These tests put the master in positions of the kinds in which the expert goes wrong.

use super::*;
use crate::monopoly::bots::expert::master::tuning::tune_master;

const YELLOW: [u8; 3] = [26, 27, 29];

#[test]
fn it_does_not_mortgage_itself_for_a_lone_deed_with_hotels_about() {
    let table = table().built(1, &ORANGE, 4).owning(0, &[5, 6, 11, 21]).on(&[0], 10);
    let table = table.owning(2, &[37]).with_cash(0, 150);
    assert!(table.bot("master").bid_limit(&table.view(), Square(39)) < 400);
}

#[test]
fn it_gets_the_street_that_completes_its_group() {
    for (owned, last) in [([16, 18], 19), ([21, 23], 24), ([6, 8], 9), ([31, 32], 34)] {
        let table = table().owning(0, &owned).on(&[0], last);
        assert!(table.bot("master").buys(&table.view(), Square(last)), "{last}");
    }
}

#[test]
fn it_does_not_let_a_rival_complete_a_group_cheaply() {
    let table = table().owning(1, &[31, 32]).owning(0, &[5, 16, 21]).with_cash(0, 300);
    assert!(table.bot("master").bid_limit(&table.view(), Square(34)) > 200);
}

#[test]
fn it_builds_with_cash_that_no_rent_threatens() {
    let table = table().built(0, &YELLOW, 1).with_cash(0, 800).on(&[1, 2, 3], 19);
    let mut master = table.bot("master");
    let steps = std::iter::from_fn(|| master.develop(&table.view()));
    assert!(steps.filter(|step| matches!(step, Development::Build(_))).count() >= 4);
}

/// If this changes, the tuning no longer gives `style.txt`, and must be run again.
#[test]
fn tuning_is_pinned_by_its_seed() {
    let style = tune_master(1000, 2, &|_| ());
    insta::assert_snapshot!(format!("{:x}", xxhash_rust::xxh3::xxh3_64(style.as_bytes())));
}
