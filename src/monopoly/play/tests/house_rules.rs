//! Each house rule is played in a scripted turn, mostly beside the same turn without it.

use super::*;

const BUS: usize = 3;
const MR_MONOPOLY: usize = 4;

fn with(change: impl FnOnce(&mut GameRules)) -> TestGame {
    table_with(3, change)
}

fn buyer() -> Puppet {
    Puppet { buys: true, ..Puppet::default() }
}

fn building(squares: &[u8], extra_limit: Money) -> Puppet {
    let developments = squares.iter().map(|&it| Development::Build(Square(it))).collect();
    Puppet { developments, extra_limit, ..Puppet::default() }
}

fn paying(extra_limit: Money) -> Puppet {
    building(&[], extra_limit)
}

/// Gives the first player a Speed Die, which will show this face.
fn speeding(face: usize) -> TestGame {
    let mut table = with(|rules| rules.speed_die = true);
    table.state.players[0].is_on_first_lap = false;
    table.luck.1.push_back(face);
    table
}

#[test]
fn free_parking_pays_its_seed_with_or_without_a_pot() {
    let mut table = with(|rules| (rules.free_parking_seed, rules.free_parking_pot) = (500, true));
    table = table.turn(&[(1, 3)]).on(17).turn(&[(1, 2)]);
    assert_eq!((table.cash()[0], table.state.pot), (1500 - 200 + 700, 0));
    assert_eq!(table.on(17).turn(&[(1, 2)]).cash()[0], 2500);
    assert_eq!(with(|it| it.free_parking_seed = 100).on(17).turn(&[(1, 2)]).cash()[0], 1600);
}

#[test]
fn nobody_buys_or_bids_before_a_lap() {
    let table = || with(|rules| rules.lap_before_buying = true).bidding([0, 90, 20]);
    assert_eq!(table().playing(0, buyer()).turn(&[(1, 2)]).owner(3), None);
    assert_eq!(table().playing(0, buyer()).on(38).turn(&[(1, 4)]).owner(3), Some(0));
    let mut table = table().on(38);
    table.state.players[2].is_on_first_lap = false;
    assert_eq!(table.turn(&[(1, 4)]).owner(3), Some(2));
}

#[test]
fn only_double_ones_earn_the_bonus() {
    let cash = |throws| with(|rules| rules.double_ones_bonus = 500).on(10).turn(throws).cash()[0];
    assert_eq!([cash(&[(1, 1), (1, 2)]), cash(&[(2, 2), (2, 3)])], [2000, 1500]);
}

#[test]
fn uneven_building_may_go_up_and_come_down_one_street_at_a_time() {
    let table = |houses| with(|it| (it.even_building, it.houses) = (false, Some(houses)));
    let built = table(4).owning(0, &[1, 3]).playing(0, building(&[3; 6], 0)).managed();
    assert_eq!((built.levels([1, 3]), built.stock()), ([0, 5], (4, 11)));
    let mut short = table(4).built(0, &[(1, 2), (3, 5)]);
    short.liquidate(0, Liquidation::SellBuilding(Square(1))).unwrap();
    short.liquidate(0, Liquidation::SellBuilding(Square(3))).unwrap();
    assert_eq!((short.levels([1, 3]), short.cash()[0]), ([1, 3], 1500 + 3 * 25));
}

#[test]
fn the_income_tax_alone_is_a_share_of_worth() {
    let table =
        |capped| with(|it| (it.income_tax_millionths, it.income_tax_capped) = (100_000, capped));
    // The worth is 1,005 in cash, 120 in deeds, 100 in houses and half of 200.
    let poor = table(true).with_cash(0, 1005).built(0, &[(1, 1), (3, 1)]).mortgaged(0, &[5]);
    assert_eq!(poor.turn(&[(1, 3)]).cash()[0], 1005 - 133);
    let paid =
        |capped, from| 5000 - table(capped).with_cash(0, 5000).on(from).turn(&[(1, 3)]).cash()[0];
    assert_eq!([paid(true, 0), paid(false, 0), paid(false, 34)], [200, 500, 100]);
}

#[test]
fn the_fine_is_the_rules() {
    let table = with(|rules| rules.jail_fine = 120).jailing(0);
    assert_eq!(table.playing(0, leaving_jail(JailChoice::Pay)).turn(&[(4, 6)]).cash()[0], 1380);
}

#[test]
fn the_richest_wins_at_the_round_limit() {
    let result = |limit| {
        let mut table = with(|rules| rules.round_limit = limit).with_cash(1, 1600).owning(2, &[39]);
        table.luck.0.extend([(4, 6); 6]);
        table.play(Cancel::NEVER).unwrap()
    };
    assert_eq!(result(Some(1)), GameResult { winner: Some(2), rounds: 1, turns: 3 });
    assert_eq!([result(None).winner, result(Some(3)).winner], [None; 2]);
}

#[test]
fn the_short_game_deals_deeds_frees_prisoners_at_once_and_ends_at_a_bankruptcy() {
    let short = || with(|rules| *rules = rules.with_short_game(true));
    let mut dealt = short();
    dealt.deal_deeds();
    let held = dealt.state.players.iter().map(|it| it.estate.deeds.into_iter().count());
    assert_eq!((held.collect(), dealt.cash()), (vec![3; 3], vec![1500; 3]));

    let freed = short().jailing(0).turn(&[(4, 6)]);
    assert_eq!((freed.place(), freed.cash()[0]), ((20, false), 1450));

    let mut table = with(|rules| rules.bankruptcy_limit = Some(1)).on(36).with_cash(0, 10);
    table = table.built(1, &[(37, 5), (39, 5)]).with_cash(2, 5000);
    table.luck.0.push_back((1, 2));
    assert_eq!(
        table.play(Cancel::NEVER).unwrap(),
        GameResult { winner: Some(2), rounds: 1, turns: 1 }
    );

    let mut board = Board::clone(&classic());
    board.limit_houses(3);
    assert_eq!(
        (&board.deeds[0].rents[..], board.buildings(0, 4)),
        (&[2, 10, 30, 90, 250][..], (0, 1))
    );
}

#[test]
fn the_speed_die_adds_its_pips_but_not_on_the_first_lap_or_in_jail() {
    assert_eq!(speeding(1).on(10).turn(&[(1, 3)]).place(), (16, false));
    assert_eq!(with(|it| it.speed_die = true).on(10).turn(&[(1, 3)]).place(), (14, false));
    assert_eq!(speeding(1).jailing(0).turn(&[(2, 2)]).place(), (14, false));
    assert_eq!(speeding(2).on(5).owning(1, &[12]).turn(&[(1, 3)]).cash()[0], 1500 - 4 * 7);
}

#[test]
fn the_bus_avoids_a_rent_and_a_triple_goes_to_the_best_square() {
    assert_eq!(speeding(BUS).on(10).owning(1, &[11, 13]).turn(&[(1, 2)]).place(), (12, false));
    let after = speeding(1).on(20).owning(0, &[37]).playing(0, buyer()).turn(&[(2, 2)]);
    assert_eq!((after.place(), after.owner(39)), ((39, false), Some(0)));
}

#[test]
fn mr_monopoly_moves_on_to_a_deed_for_sale_or_else_to_a_rent() {
    let after =
        speeding(MR_MONOPOLY).on(10).owning(1, &[13, 14]).playing(0, buyer()).turn(&[(1, 2)]);
    assert_eq!((after.owner(15), after.cash()[0]), (Some(0), 1500 - 10 - 200));
    let all: Vec<u8> = classic().deeds.iter().map(|deed| deed.square.0).collect();
    let sold = || speeding(MR_MONOPOLY).owning(0, &all).mortgaged(1, &[21]).owning(1, &[24]);
    assert_eq!(sold().on(17).turn(&[(1, 2)]).place(), (24, false));
    assert_eq!(sold().on(27).turn(&[(1, 2)]).place(), (10, true));
}

#[test]
fn the_last_houses_are_auctioned_only_if_several_players_want_more_than_there_are() {
    let after = |houses, own_limit, rival_limit| {
        let table = with(|it| (it.building_auctions, it.houses) = (true, Some(houses)));
        let table =
            table.owning(0, &[1, 3]).owning(1, &[16, 18, 19]).playing(1, paying(rival_limit));
        let table = table.playing(0, building(&[1], own_limit)).managed();
        (table.levels([1, 19]), table.cash()[..2].to_vec())
    };
    assert_eq!(after(1, 130, 300), ([0, 1], vec![1500, 1369]));
    assert_eq!(after(1, 300, 130), ([1, 0], vec![1369, 1500]));
    assert_eq!(after(1, 0, 300), ([0, 1], vec![1500, 1400]));
    for (houses, rival_limit) in [(1, 99), (20, 300)] {
        assert_eq!(after(houses, 130, rival_limit), ([1, 0], vec![1450, 1500]));
    }
    assert_eq!(after(19, 130, 300).0, [0, 1]);
}

#[test]
fn a_mortgage_that_is_lifted_on_receipt_costs_one_fee() {
    let after = |rule, extra_limit| {
        let table = with(|rules| rules.lift_on_receipt = rule).mortgaged(1, &[5]);
        let table = table.playing(0, Puppet { extra_limit, ..trading(1, &[], &[5], 0) }).managed();
        (table.mortgages(), table.cash()[0])
    };
    assert_eq!(after(true, 100), (vec![], 1390));
    assert_eq!([after(true, 99), after(false, 100)], [(vec![5], 1490), (vec![5], 1490)]);

    let table =
        with(|rules| rules.lift_on_receipt = true).on(36).with_cash(0, 0).mortgaged(0, &[5]);
    let heir = table.owning(1, &[39]).playing(1, paying(100)).turn(&[(1, 2)]);
    assert_eq!((heir.owner(5), heir.mortgages(), heir.cash()[1]), (Some(1), vec![], 1390));
}

#[test]
fn a_prisoner_buys_a_jail_card_halfway_between_the_limits() {
    let after = |rule, extra_limit| {
        let table = with(|rules| rules.jail_card_sales = rule).jailing(0).with_jail_card(2);
        let prisoner = Puppet { extra_limit, ..leaving_jail(JailChoice::UseCard) };
        let table = table.playing(0, prisoner).playing(2, paying(20)).turn(&[(4, 6)]);
        (table.place(), table.cash())
    };
    assert_eq!(after(true, 50), ((20, false), vec![1465, 1500, 1535]));
    assert_eq!([after(true, 20).0, after(false, 50).0], [(10, true); 2]);
}
