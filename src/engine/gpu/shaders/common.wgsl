// Every shader starts with this: the launch, and wide integers made of 32-bit words.

const GROUP_SIZE = 64u;

// Both are in two's complement, with the low word first.
alias Int64 = vec2<u32>;
alias Int128 = vec4<u32>;

struct Block {
    key: array<u32, 4>,
    // The block adds to this set of totals.
    totals: u32,
}

struct Launch {
    units: u32,
    units_per_block: u32,
    // Each unit has this many measures.
    measures: u32,
    // Each set has this many totals, of which the first are those of the terms.
    totals: u32,
    terms: u32,
    steps: u32,
    is_resumed: u32,
    blocks: array<Block>,
}

struct Results {
    finished: atomic<u32>,
    pauses: atomic<u32>,
    work: atomic<u32>,
    @align(16) totals: array<array<atomic<u32>, 4>>,
}

@group(0) @binding(0) var<storage> launch: Launch;
// The measures are listed unit by unit, and start at zero.
@group(0) @binding(2) var<storage, read_write> measures: array<Int64>;
@group(0) @binding(3) var<storage, read_write> results: Results;

fn to_64(value: i32) -> Int64 {
    return bitcast<Int64>(vec2(value, value >> 31u));
}

fn to_128(value: Int64) -> Int128 {
    return Int128(value, Int64(to_64(bitcast<i32>(value.y)).y));
}

fn add_64(one: Int64, other: Int64) -> Int64 {
    let sum = one + other;
    return sum + Int64(0u, u32(sum.x < one.x));
}

fn multiply_words(one: u32, other: u32) -> Int64 {
    let low = vec2(one, other) & vec2(0xffffu);
    let high = vec2(one, other) >> vec2(16u);
    let first = high.x * low.y + ((low.x * low.y) >> 16u);
    let second = low.x * high.y + (first & 0xffffu);
    return Int64(one * other, high.x * high.y + (first >> 16u) + (second >> 16u));
}

// Adds to a total in the block's set. The carries come out right in any order.
fn add_to_total(block: u32, total: u32, value: Int128) {
    let index = launch.blocks[block].totals * launch.totals + total;
    var carry = 0u;
    for (var word = 0u; word < 4u; word++) {
        let more = value[word] + carry;
        carry = u32(more < carry);
        if more != 0u {
            carry = u32(atomicAdd(&results.totals[index][word], more) + more < more);
        }
    }
}
