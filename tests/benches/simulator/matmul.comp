#version 460
const uint SIDE = 256;
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer Source { float x[]; };
layout(binding = 1) buffer Target { float y[]; };
shared float left[16][16];
shared float right[16][16];

// The source holds the two factors, one after the other.
void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    uvec2 own = gl_LocalInvocationID.xy;
    float sum = 0.0;
    for (uint tile = 0; tile < SIDE; tile += 16) {
        left[own.y][own.x] = x[at.y * SIDE + tile + own.x];
        right[own.y][own.x] = x[SIDE * SIDE + (tile + own.y) * SIDE + at.x];
        barrier();
        for (uint k = 0; k < 16; k++) {
            sum += left[own.y][k] * right[k][own.x];
        }
        barrier();
    }
    y[at.y * SIDE + at.x] = sum;
}
