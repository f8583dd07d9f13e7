// One lane of a block: deals its shoes a card at a step, and runs the cards through the automaton.
//
// A tally defines `struct Sums`, which is in `unit.sums`, and
//   fn record(count: i32, payoff: Measures, luck: i32)
//
// As in `dealer.rs`, cards are kept as counts of all the ranks up to each. So the tables hold a
// number for each rank as its excess over the next rank's, and a dot product undoes both.

override IS_FINITE: bool;
override IS_COUNTED: bool;
override MEASURES_LUCK: bool;

// As in `automaton.rs`.
const EVENT_BITS = 8u;
const FORK = 1u;
const DEALER_AFTER_SPLIT = 2u;
const ENDS_ROUND = 0x40u;
const SPLIT = 0x80u;
const INDEX = 0x3fu;

const PAYOFF_CODES = INDEX + 1u;
const RANKS = 10u;
const DEALER_RESULTS = 8u;

struct Ranks {
    low: vec4<i32>,
    middle: vec4<i32>,
    high: vec2<i32>,
}

// What a round adds to each of a tally's measures.
struct Measures {
    low: vec4<i32>,
    high: vec4<i32>,
}

struct Settings {
    pack: Ranks,
    tags: Ranks,
    shoes_per_block: u32,
    burn_cards: u32,
    // A shoe ends with the round that reaches either.
    most_cards: u32,
    most_rounds: u32,
    // The running count of one who has seen every card.
    final_running: i32,
    highest_count: i32,
    // The line of a draw from no cards, before and after a shoe has run out.
    draw_lines: vec2<u32>,
}

struct Settlement {
    // A signed byte for each dealer result.
    halves: vec2<u32>,
    dealer_result: u32,
}

struct Game {
    // By the code in an event, and then by the byte of the halves that a split has won.
    payoffs: array<Measures, PAYOFF_CODES + 256u>,
    settlements: array<Settlement, 256>,
    transitions: array<u32>,
}

struct Fork {
    index: i32,
    hole_cards: u32,
    hole_tag: i32,
    branches: array<u32, 2>,
}

// `Division` in `count.rs`.
struct Division {
    times: i32,
    over: u32,
    plus: vec2<i32>,
}

// The worths of cards: in a state, to a dealer result, or to the rounds after a draw.
struct Line {
    worths: Ranks,
    // Of a state in which the dealer draws after a split: the first line of his results.
    dealer_lines: u32,
    // Of a draw.
    weight: i32,
}

@group(1) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(1) var<storage> game: Game;
@group(1) @binding(2) var<storage> forks: array<Fork>;
// By the number of unseen cards.
@group(1) @binding(3) var<storage> divisions: array<Division>;
@group(1) @binding(4) var<storage> lines: array<Line>;

struct Unit {
    left: Ranks,
    left_before_round: Ranks,
    sums: Sums,
    split_hands: vec2<u32>,
    last: u32,
    shoe: u32,
    dealt: u32,
    rounds_in_shoe: u32,
    running: i32,
    // At the start of the round.
    count: i32,
    luck: i32,
}

fn weigh(one: Ranks, other: Ranks) -> i32 {
    return dot(one.low, other.low) + dot(one.middle, other.middle) + dot(one.high, other.high);
}

fn without(cards: Ranks, gone: Ranks) -> Ranks {
    return Ranks(cards.low - gone.low, cards.middle - gone.middle, cards.high - gone.high);
}

fn size(cards: Ranks) -> u32 {
    return u32(cards.high.y);
}

// The card at a place among those left.
fn card_at(place: i32) -> Ranks {
    return Ranks(
        vec4<i32>(unit.left.low > vec4(place)),
        vec4<i32>(unit.left.middle > vec4(place)),
        vec2(i32(unit.left.high.x > place), 1),
    );
}

fn rank_of(card: Ranks) -> u32 {
    return RANKS - u32(weigh(card, Ranks(vec4(1), vec4(1), vec2(1))));
}

fn was_refilled() -> bool {
    return IS_FINITE && unit.dealt + size(unit.left) != size(settings.pack);
}

// The player's count, when so many cards with this sum of tags have been dealt face down.
fn count_without(hole_cards: u32, hole_tag: i32) -> i32 {
    let burnt = select(min(unit.dealt, settings.burn_cards), 0u, was_refilled());
    let division = divisions[size(unit.left) + burnt + hole_cards];
    let running = unit.running - hole_tag;
    let above = running * division.times + select(division.plus.x, division.plus.y, running < 0);
    // Rounds down on both sides of zero.
    let sign = above >> 31u;
    let count = i32(u32(above ^ sign) / division.over) ^ sign;
    return clamp(count, -settings.highest_count, settings.highest_count);
}

fn restock(cards: Ranks) {
    unit.left = cards;
    unit.running = settings.final_running - weigh(settings.tags, cards);
}

fn begin() {
    unit.shoe = place_in_block();
    restock(settings.pack);
    begin_round();
}

fn begin_next_shoe() {
    unit.shoe += launch.units_per_block;
    start_generator(unit.shoe);
    restock(settings.pack);
    unit.dealt = 0u;
    unit.rounds_in_shoe = 0u;
}

fn begin_round() {
    unit.left_before_round = unit.left;
    if IS_COUNTED {
        unit.count = count_without(0u, 0);
    }
}

// `Shoe::refill`.
fn refill() {
    let discards = without(settings.pack, unit.left_before_round);
    if size(discards) == 0u {
        restock(settings.pack);
    } else {
        restock(discards);
    }
    unit.left_before_round = settings.pack;
}

// See `control.rs`. Sums wrap along the way, as they do there.
fn luck_of(card: Ranks) -> i32 {
    let cards_left = size(unit.left);
    let draw = lines[select(settings.draw_lines.x, settings.draw_lines.y, was_refilled()) + cards_left];
    let all_alike = i32(cards_left);
    let surprise = without(
        Ranks(card.low * all_alike, card.middle * all_alike, card.high * all_alike),
        unit.left,
    );

    let state = (unit.last >> EVENT_BITS) / RANKS;
    var luck = weigh(lines[state].worths, surprise) + weigh(draw.worths, surprise);
    if (unit.last & 0xffu) == DEALER_AFTER_SPLIT {
        for (var result = 0u; result < DEALER_RESULTS; result++) {
            let worths = lines[lines[state].dealer_lines + result].worths;
            luck += halves_against(result) * weigh(worths, surprise);
        }
    }
    return luck * draw.weight;
}

fn halves_against(result: u32) -> i32 {
    let bytes = select(unit.split_hands.x, unit.split_hands.y, result >= 4u);
    return extractBits(bitcast<i32>(bytes), result % 4u * 8u, 8u);
}

fn add_bytes(one: vec2<u32>, other: vec2<u32>) -> vec2<u32> {
    let low_bits = vec2(0x7f7f7f7fu);
    return ((one & low_bits) + (other & low_bits)) ^ ((one ^ other) & ~low_bits);
}

// Nothing here returns early, which would cost copies of the unit's registers.
fn take_step() -> bool {
    if IS_FINITE && size(unit.left) == 0u {
        refill();
    }
    let place = below(size(unit.left));
    if place != REJECTED {
        deal(card_at(i32(place)));
    }
    return unit.shoe >= settings.shoes_per_block;
}

fn deal(card: Ranks) {
    let is_burnt = unit.dealt < settings.burn_cards;
    if MEASURES_LUCK && !is_burnt {
        unit.luck += luck_of(card);
    }
    unit.dealt++;
    if IS_FINITE {
        unit.left = without(unit.left, card);
    }
    if !is_burnt {
        advance(card);
        settle(unit.last & 0xffu);
    }
    if is_burnt || (unit.last & ENDS_ROUND) != 0u {
        begin_round();
    }
}

fn advance(card: Ranks) {
    unit.last = game.transitions[(unit.last >> EVENT_BITS) + rank_of(card)];
    if IS_COUNTED {
        unit.running += weigh(settings.tags, card);
        while (unit.last & 0xffu) == FORK {
            let fork = &forks[unit.last >> EVENT_BITS];
            let is_reached = count_without(fork.hole_cards, fork.hole_tag) >= fork.index;
            unit.last = fork.branches[u32(is_reached)];
        }
    }
}

fn settle(event: u32) {
    var payoff = event & INDEX;
    if (event & SPLIT) != 0u {
        let settlement = game.settlements[event];
        unit.split_hands = add_bytes(unit.split_hands, settlement.halves);
        payoff = PAYOFF_CODES + (bitcast<u32>(halves_against(settlement.dealer_result)) & 0xffu);
    }
    if (event & ENDS_ROUND) != 0u {
        record(unit.count, game.payoffs[payoff], unit.luck);
        unit.split_hands = vec2(0u);
        unit.luck = 0;
        unit.rounds_in_shoe++;
        if unit.dealt >= settings.most_cards || unit.rounds_in_shoe >= settings.most_rounds {
            begin_next_shoe();
        }
    }
}
