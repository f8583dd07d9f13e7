// A thread is one lane of a block. It deals a card at each step, and runs it through the automaton.
//
// A tally defines `struct Sums`, which is in `unit.sums`, and
//   fn record(count: i32, payoff: Measures, luck: i32)
//
// As in `dealer.rs`, cards are kept as counts of all the ranks up to each. So the tables hold a
// number for each rank as its excess over the next rank's, and a dot product undoes both.

override IS_FINITE: bool;
override IS_COUNTED: bool;
override MEASURES_LUCK: bool;

// These match the constants in `automaton.rs`.
const EVENT_BITS = 8u;
const FORK = 1u;
const DEALER_AFTER_SPLIT = 2u;
const ENDS_ROUND = 0x40u;
const SPLIT = 0x80u;
const INDEX = 0x3fu;

const ENDINGS = INDEX + 1u;
const RANKS = 10u;
const DEALER_RESULTS = 8u;

struct Ranks {
    low: vec4<i32>,
    middle: vec4<i32>,
    high: vec2<i32>,
}

// A round adds this to each of a tally's measures. The last word holds its facts instead, as two
// bytes, and above those its payoff code.
struct Measures {
    low: vec4<i32>,
    high: vec4<i32>,
}

struct Settings {
    composition: Ranks,
    tags: Ranks,
    shoes_per_block: u32,
    burn_cards: u32,
    // A shoe ends with the round that reaches either.
    max_cards: u32,
    max_rounds: u32,
    // One who has seen every card has this running count.
    final_running: i32,
    max_count: i32,
    // These are the lines of a draw from no cards, before and after a shoe has run out.
    draw_lines: vec2<u32>,
    // These are the fields of `Anchor`.
    probe_depth: u32,
    probes: u32,
    usual_weight: i32,
}

struct Settlement {
    // Each dealer result has a signed byte.
    halves: vec2<u32>,
    dealer_result: u32,
    facts: u32,
}

struct Game {
    // Payoffs are indexed by the ending in an event, and then by the byte of halves that a split won.
    payoffs: array<Measures, ENDINGS + 256u>,
    settlements: array<Settlement, 256>,
    transitions: array<u32>,
}

struct Fork {
    index: i32,
    hole_cards: u32,
    hole_tag: i32,
    branches: array<u32, 2>,
}

// This matches `Division` in `strategy/count.rs`.
struct Division {
    multiplier: i32,
    divisor: u32,
    offsets: vec2<i32>,
}

// A line holds the values of cards in a state, to a dealer result, or to the rounds after a draw.
struct StateLine {
    card_values: Ranks,
    // In a state where the dealer draws after a split, this is the first line of his results.
    dealer_lines: u32,
    // Only the line of a draw has a weight.
    weight: i32,
}

@group(1) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(1) var<storage> game: Game;
@group(1) @binding(2) var<storage> forks: array<Fork>;
// The divisions are indexed by the number of unseen cards.
@group(1) @binding(3) var<storage> divisions: array<Division>;
@group(1) @binding(4) var<storage> lines: array<StateLine>;

struct Unit {
    left: Ranks,
    left_before_round: Ranks,
    sums: Sums,
    probing: Probing,
    split_winnings: vec2<u32>,
    split_facts: u32,
    last: u32,
    shoe: u32,
    dealt: u32,
    rounds_in_shoe: u32,
    running: i32,
    // The player had this count at the start of the round.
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

// Returns the card at a place among those left.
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
    return IS_FINITE && unit.dealt + size(unit.left) != size(settings.composition);
}

// Returns the player's count, when so many cards with this sum of tags have been dealt face down.
fn count_without(hole_cards: u32, hole_tag: i32) -> i32 {
    let burnt = select(min(unit.dealt, settings.burn_cards), 0u, was_refilled());
    let division = divisions[size(unit.left) + burnt + hole_cards];
    let running = unit.running - hole_tag;
    let above = running * division.multiplier + select(division.offsets.x, division.offsets.y, running < 0);
    // This rounds down on both sides of zero.
    let sign = above >> 31u;
    let count = i32(u32(above ^ sign) / division.divisor) ^ sign;
    return clamp(count, -settings.max_count, settings.max_count);
}

fn restock(cards: Ranks) {
    unit.left = cards;
    unit.running = settings.final_running - weigh(settings.tags, cards);
}

fn begin() {
    unit.shoe = place_in_block();
    restock(settings.composition);
    if HAS_PROBES {
        forget_shoe();
    }
    begin_round();
}

fn begin_next_shoe() {
    unit.shoe += launch.units_per_block;
    start_generator(unit.shoe);
    restock(settings.composition);
    unit.dealt = 0u;
    unit.rounds_in_shoe = 0u;
    if HAS_PROBES {
        forget_shoe();
    }
}

fn begin_round() {
    unit.left_before_round = unit.left;
    if IS_COUNTED {
        unit.count = count_without(0u, 0);
    }
}

// Refills an empty shoe as `Shoe::refill` does.
fn refill() {
    let discards = without(settings.composition, unit.left_before_round);
    if size(discards) == 0u {
        restock(settings.composition);
    } else {
        restock(discards);
    }
    unit.left_before_round = settings.composition;
}

// Measures luck as `control_variate.rs` does. Sums wrap along the way, as they do there.
fn luck_of(card: Ranks) -> i32 {
    let cards_left = size(unit.left);
    let draw = lines[select(settings.draw_lines.x, settings.draw_lines.y, was_refilled()) + cards_left];
    let all_alike = i32(cards_left);
    let surprise = without(
        Ranks(card.low * all_alike, card.middle * all_alike, card.high * all_alike),
        unit.left,
    );

    let state = (unit.last >> EVENT_BITS) / RANKS;
    var luck = weigh(lines[state].card_values, surprise) + weigh(draw.card_values, surprise);
    if (unit.last & 0xffu) == DEALER_AFTER_SPLIT {
        for (var result = 0u; result < DEALER_RESULTS; result++) {
            let card_values = lines[lines[state].dealer_lines + result].card_values;
            luck += halves_against(result) * weigh(card_values, surprise);
        }
    }
    return luck * draw.weight;
}

fn halves_against(result: u32) -> i32 {
    let bytes = select(unit.split_winnings.x, unit.split_winnings.y, result >= 4u);
    return extractBits(bitcast<i32>(bytes), result % 4u * 8u, 8u);
}

fn add_bytes(one: vec2<u32>, other: vec2<u32>) -> vec2<u32> {
    let low_bits = vec2(0x7f7f7f7fu);
    return ((one & low_bits) + (other & low_bits)) ^ ((one ^ other) & ~low_bits);
}

// Nothing here returns early, which would cost copies of the unit's registers.
fn take_step() -> bool {
    if IS_FINITE && size(unit.left) == 0u {
        if is_probing() {
            take_back();
        } else {
            refill();
        }
    }
    let place = below(size(unit.left));
    if place != REJECTED {
        deal(card_at(i32(place)));
    }
    return unit.shoe >= settings.shoes_per_block;
}

fn deal(card: Ranks) {
    let is_burnt = unit.dealt < settings.burn_cards;
    if MEASURES_LUCK && !is_burnt && (!HAS_PROBES || is_probing()) {
        unit.luck += luck_of(card);
    }
    unit.dealt++;
    if IS_FINITE {
        unit.left = without(unit.left, card);
    }
    if !is_burnt {
        advance(card);
    }
    if HAS_PROBES && !is_probing() {
        let ends_round = !is_burnt && (unit.last & ENDS_ROUND) != 0u;
        remember(card, ends_round || unit.dealt == settings.burn_cards);
    }
    if !is_burnt {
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
        unit.split_winnings = add_bytes(unit.split_winnings, settlement.halves);
        // What occurred is a set of bits, and the wagers add up.
        unit.split_facts = (unit.split_facts | (settlement.facts & 0xffu)) + (settlement.facts & 0xff00u);
        payoff = ENDINGS + (bitcast<u32>(halves_against(settlement.dealer_result)) & 0xffu);
    }
    if (event & ENDS_ROUND) != 0u {
        var measures = game.payoffs[payoff];
        measures.high.w |= i32(unit.split_facts);
        end_round(measures);
    }
}

fn end_round(payoff: Measures) {
    if is_probing() {
        record_probe(payoff);
    } else {
        record(unit.count, payoff, unit.luck);
        unit.rounds_in_shoe++;
        if HAS_PROBES {
            record_run_out(payoff);
        }
    }
    unit.split_winnings = vec2(0u);
    unit.split_facts = 0u;
    unit.luck = 0;
    // A probe starts a card short of the cut, so it ends past it.
    if unit.dealt >= settings.max_cards || unit.rounds_in_shoe >= settings.max_rounds {
        if HAS_PROBES && unit.probing.probe < settings.probes {
            begin_next_probe();
        } else {
            begin_next_shoe();
        }
    }
}
