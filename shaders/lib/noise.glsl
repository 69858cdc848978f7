// Integer hashing gives the same pattern on every driver, which hashes built on sin() do not.

// From 0 to 1, for whole-numbered cells.
float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell) + 65536);
    uint mixed = bits.x * 0x9E3779B1u + bits.y * 0x85EBCA77u;
    mixed = (mixed ^ (mixed >> 15)) * 0x2C1B3C6Du;
    return float(int((mixed ^ (mixed >> 13)) & 0xFFFFu)) / 65535.0;
}

// Smooth, from 0 to 1, with about one bump for each unit.
float value_noise(vec2 place) {
    vec2 cell = floor(place);
    vec2 blend = smoothstep(0.0, 1.0, place - cell);
    return mix(
        mix(hash(cell), hash(cell + vec2(1, 0)), blend.x),
        mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), blend.x),
        blend.y);
}
