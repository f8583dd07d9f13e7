//! Monopoly's settings enter store keys here. `docs/store.md` has the rules for changing this.
//!
//! Every struct is taken apart in full, so that a new field does not compile until it is either
//! added with [`KeyBuilder::named`] or left out on purpose. The fields that are left out here
//! follow from the others.

use crate::engine::{KeyBuilder, frozen};
use crate::monopoly::board::{
    Board, Card, Deck, Deed, DeedKind, Dice, GameRules, Group, JailPolicy, Money, MovementRules,
    RentRule, Space, Square, Token,
};
use crate::monopoly::bots::expert::ExpertParts;
use crate::monopoly::play::{Player, State, Title};

frozen! { in_keys:
    enum Space { Nothing, FreeParking, GoToJail, Tax(Money), Deed(u8), Card(u8) }
    enum DeedKind { Street, Railroad, Utility }
    enum Card {
        Nothing, MoveTo(Square), MoveBy(i16), MoveToNext(DeedKind, RentRule), GoToJail,
        GetOutOfJail, Collect(Money), Pay(Money), CollectFromEachPlayer(Money),
        PayEachPlayer(Money), Repairs { house: Money, hotel: Money },
    }
    enum RentRule { Usual, Times(u8), FreshThrowTimes(u8) }
    enum JailPolicy { Leave, Stay }
}

pub(super) fn add_board(key: &mut KeyBuilder, board: &Board) {
    let Board {
        names,
        spaces,
        deeds,
        groups,
        decks,
        jail,
        jail_holds,
        jail_fine,
        top_level_is_hotel,
        full_group_rent_times,
        rules: _,
        by_rank: _,
        warnings: _,
        digest: _,
    } = board;
    key.released((names, spaces, deeds.len()));
    for Deed { square, kind, group, price, house_cost, rents, rank: _ } in deeds {
        key.released((square, kind, group, price, house_cost, rents));
    }
    key.released(groups.len());
    for Group { name, kind, deeds, ranks: _, by_price: _, top_level: _ } in groups {
        key.released((name, kind, deeds));
    }
    key.released(decks.len());
    for Deck { name, cards, shuffle_every_draw } in decks {
        key.released((name, cards, shuffle_every_draw));
    }
    key.released((jail, jail_holds, jail_fine, top_level_is_hotel, full_group_rent_times));
}

/// Adds the amounts of the board that is played, where they are not those that were `printed`.
pub(super) fn add_amounts(key: &mut KeyBuilder, played: &Board, printed: &Board) {
    let [played, printed] = [played, printed].map(|board| {
        let deeds = board.deeds.iter().map(|deed| (deed.price, deed.house_cost, &deed.rents));
        (&board.spaces, deeds.collect::<Vec<_>>())
    });
    key.named("adjusted", played, printed);
}

/// `jail_throws` is left to the caller, since the released keys have these rules twice.
pub(super) fn add_movement_rules(key: &mut KeyBuilder, rules: &MovementRules) {
    let MovementRules { dice, doubles_roll_again, doubles_to_jail, square_effects, jail_throws: _ } =
        rules;
    let Dice { count, sides } = dice;
    key.released((count, sides, doubles_roll_again, doubles_to_jail, square_effects));
}

/// `houses_before_hotel` enters with the amounts of the board, which also has the usual fine.
pub(super) fn add_rules(key: &mut KeyBuilder, rules: &GameRules, board: &Board) {
    let GameRules {
        movement,
        starting_cash,
        salary,
        auctions,
        trading,
        houses,
        hotels,
        free_parking_pot,
        double_salary_on_go,
        rent_in_jail,
        jail_fine,
        free_parking_seed,
        lap_before_buying,
        double_ones_bonus,
        even_building,
        income_tax_millionths,
        income_tax_capped,
        speed_die,
        building_auctions,
        lift_on_receipt,
        jail_card_sales,
        round_limit,
        short_game: _,
        dealt_deeds,
        houses_before_hotel: _,
        bankruptcy_limit,
    } = *rules;
    add_movement_rules(key, &movement);
    key.released((starting_cash, salary, auctions, trading, houses, hotels));
    key.released((free_parking_pot, double_salary_on_go, rent_in_jail));
    key.named("jail_fine", jail_fine, board.jail_fine);
    key.named("free_parking_seed", free_parking_seed, 0);
    key.named("lap_before_buying", lap_before_buying, false);
    key.named("double_ones_bonus", double_ones_bonus, 0);
    key.named("even_building", even_building, true);
    key.named("income_tax_millionths", income_tax_millionths, 0);
    key.named("income_tax_capped", income_tax_capped || income_tax_millionths == 0, true);
    key.named("speed_die", speed_die, false);
    key.named("building_auctions", building_auctions, false);
    key.named("lift_on_receipt", lift_on_receipt, false);
    key.named("jail_card_sales", jail_card_sales, false);
    key.named("round_limit", round_limit, None);
    key.named("dealt_deeds", dealt_deeds, 0);
    key.named("bankruptcy_limit", bankruptcy_limit, None);
}

pub(super) fn add_position(key: &mut KeyBuilder, position: &State) {
    let State {
        players,
        titles,
        houses,
        hotels,
        pot,
        turn,
        builds_evenly: _,
        round: _,
        transfers: _,
        rents_due: _,
        groups: _,
    } = position;
    key.released(players.len());
    for Player {
        cash,
        token,
        jail_cards,
        is_out,
        is_on_first_lap: _,
        estate: _,
        idle_below: _,
        waits_in_jail: _,
        idles_through_sales: _,
    } in players
    {
        let Token { square, misses, doubles } = token;
        key.released((cash, square, misses, doubles, jail_cards, is_out));
    }
    let on_first_lap = (0..players.len()).filter(|&seat| players[seat].is_on_first_lap);
    key.named("on_first_lap", on_first_lap.collect(), Vec::new());
    key.released(titles.len());
    for Title { owner, level, mortgaged } in titles {
        key.released((owner, level, mortgaged));
    }
    key.released((houses, hotels, pot, turn));
}

pub(super) fn add_expert(key: &mut KeyBuilder, parts: &ExpertParts) {
    let ExpertParts { buying, building, trading, jail, opponent_modelling } = parts;
    key.released((buying, building, trading, jail, opponent_modelling));
}
