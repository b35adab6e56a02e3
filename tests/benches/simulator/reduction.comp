#version 460
layout(local_size_x = 256) in;
layout(binding = 0) buffer Source { uint x[]; };
layout(binding = 1) buffer Target { uint y[]; };
shared uint partial[256];

void main() {
    uint own = gl_LocalInvocationID.x;
    partial[own] = x[gl_GlobalInvocationID.x];
    barrier();
    for (uint step = 128; step > 0; step /= 2) {
        if (own < step) {
            partial[own] += partial[own + step];
        }
        barrier();
    }
    if (own == 0) {
        y[gl_WorkGroupID.x] = partial[0];
    }
}
