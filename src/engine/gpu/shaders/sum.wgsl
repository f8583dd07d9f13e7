// This shader sums products of measures over each block's units, exactly, into its set of totals.

// This factor stands for the number 1.
const ONE = 0xffffffffu;

// Each total has a term, which names its two factors.
@group(1) @binding(1) var<storage> terms: array<vec2<u32>>;

fn add_128(one: Int128, other: Int128) -> Int128 {
    let low = add_64(one.xy, other.xy);
    let carry = low.y < one.y || (low.y == one.y && low.x < one.x);
    return Int128(low, add_64(add_64(one.zw, other.zw), Int64(u32(carry), 0u)));
}

fn multiply_64(one: Int64, other: Int64) -> Int128 {
    var product = Int128(multiply_words(one.x, other.x), multiply_words(one.y, other.y));
    product = add_128(product, Int128(0u, multiply_words(one.x, other.y), 0u));
    product = add_128(product, Int128(0u, multiply_words(one.y, other.x), 0u));
    // Read as unsigned, a negative factor is 2^64 too large.
    let excess = add_64(one & to_128(other).zw, other & to_128(one).zw);
    return Int128(product.xy, add_64(product.zw, add_64(~excess, to_64(1))));
}

fn factor(unit: u32, measure: u32) -> Int64 {
    if measure == ONE {
        return to_64(1);
    }
    return measures[unit * launch.measures + measure];
}

@compute @workgroup_size(GROUP_SIZE)
fn sum(@builtin(global_invocation_id) id: vec3<u32>) {
    let total = id.x;
    let block = id.y;
    if total >= launch.terms || atomicLoad(&results.finished) != launch.units {
        return;
    }
    let term = terms[total];
    var products = Int128();
    for (var index = 0u; index < launch.units_per_block; index++) {
        let unit = block * launch.units_per_block + index;
        products = add_128(products, multiply_64(factor(unit, term.x), factor(unit, term.y)));
    }
    add_to_total(block, total, products);
}
