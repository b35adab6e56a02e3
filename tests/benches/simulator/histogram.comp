#version 460
layout(local_size_x = 256) in;
layout(binding = 0) buffer Source { uint x[]; };
layout(binding = 1) buffer Target { uint y[]; };
shared uint bins[256];

void main() {
    uint own = gl_LocalInvocationID.x;
    bins[own] = 0;
    barrier();
    atomicAdd(bins[x[gl_GlobalInvocationID.x] * 2654435761u >> 24], 1);
    barrier();
    atomicAdd(y[own], bins[own]);
}
