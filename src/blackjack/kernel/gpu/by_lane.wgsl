// This tally sums each lane's rounds, as the measures of one unit. The first counts the rounds.
// A workgroup is one block, and counts the details in its own memory.

// Luck has this place among the measures.
override LUCK: u32;

// These match `DetailCounts::of_gpu`: the rounds by what occurred, the wager, and the rounds by payoff.
const WAGER = 32u;
const BY_PAYOFF = WAGER + 1u;
const DETAILS = BY_PAYOFF + 74u;

var<workgroup> details: array<atomic<u32>, DETAILS>;

struct Sums {
    measures: Measures,
    luck: Int64,
}

fn record(count: i32, payoff: Measures, luck: i32) {
    unit.sums.measures.low += payoff.low;
    unit.sums.measures.high += vec4(payoff.high.xyz, 0);
    let facts = u32(payoff.high.w);
    atomicAdd(&details[facts & 0xffu], 1u);
    atomicAdd(&details[WAGER], (facts >> 8u) & 0xffu);
    atomicAdd(&details[BY_PAYOFF + (facts >> 16u)], 1u);
    if MEASURES_LUCK {
        unit.sums.luck = add_64(unit.sums.luck, to_64(luck));
    }
}

fn finish() -> u32 {
    let sums = unit.sums.measures;
    // The sums over probes are the last three measures.
    let of_rounds = launch.measures - 3u * u32(HAS_PROBES);
    for (var measure = 0u; measure < of_rounds; measure++) {
        add_to_measure(measure, to_64(select(sums.low, sums.high, measure >= 4u)[measure % 4u]));
    }
    for (var measure = of_rounds; measure < launch.measures; measure++) {
        add_to_measure(measure, to_64(unit.probing.sums[measure - of_rounds]));
    }
    add_to_measure(LUCK, add_64(unit.sums.luck, unit.probing.luck));
    return u32(sums.low.x);
}

fn leave_group(thread: u32) {
    for (var detail = thread; detail < DETAILS; detail += GROUP_SIZE) {
        let sum = atomicLoad(&details[detail]);
        if sum != 0u {
            add_to_total(block(), launch.terms + detail, Int128(sum, 0u, 0u, 0u));
        }
    }
}
