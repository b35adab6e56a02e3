#version 460
layout(local_size_x = 256) in;
layout(binding = 0) buffer Source { float x[]; };
layout(binding = 1) buffer Target { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = 2.0 * x[i] + y[i];
}
