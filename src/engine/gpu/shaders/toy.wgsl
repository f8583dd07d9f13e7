// For tests. A unit makes some draws, and mixes them into two measures that use all their bits.

struct Settings {
    draws: u32,
    bound: u32,
    // What the unit adds to its report of work.
    boast: u32,
}

struct Unit {
    draws: u32,
    mixed: vec4<u32>,
}

@group(1) @binding(0) var<uniform> settings: Settings;

fn begin() {}

fn take_step() -> bool {
    let draw = below(settings.bound);
    if draw != REJECTED {
        unit.mixed = vec4(unit.mixed.yzw, (unit.mixed.x + draw) * 0x9e3779b9u);
        unit.draws++;
    }
    return unit.draws == settings.draws;
}

fn finish() -> u32 {
    add_to_measure(0u, Int64(unit.draws, 0u));
    add_to_measure(1u, Int64(unit.mixed.x, bitcast<u32>(bitcast<i32>(unit.mixed.y) >> 14u)));
    add_to_measure(2u, to_64(bitcast<i32>(unit.mixed.z)));
    return unit.draws + settings.boast;
}

fn leave_group(thread: u32) {}
