// The same algorithms as the compute shaders beside this file, for Oclgrind.

kernel void saxpy(global const float *x, global float *y) {
    uint i = get_global_id(0);
    y[i] = 2.0f * x[i] + y[i];
}

#define SIDE 256

kernel void matmul(global const float *x, global float *y) {
    local float left[16][16];
    local float right[16][16];
    uint2 at = (uint2)(get_global_id(0), get_global_id(1));
    uint2 own = (uint2)(get_local_id(0), get_local_id(1));
    float sum = 0.0f;
    for (uint tile = 0; tile < SIDE; tile += 16) {
        left[own.y][own.x] = x[at.y * SIDE + tile + own.x];
        right[own.y][own.x] = x[SIDE * SIDE + (tile + own.y) * SIDE + at.x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 16; k++) {
            sum += left[own.y][k] * right[k][own.x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[at.y * SIDE + at.x] = sum;
}

kernel void reduction(global const uint *x, global uint *y) {
    local uint partial[256];
    uint own = get_local_id(0);
    partial[own] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 128; step > 0; step /= 2) {
        if (own < step) {
            partial[own] += partial[own + step];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (own == 0) {
        y[get_group_id(0)] = partial[0];
    }
}

kernel void histogram(global const uint *x, global uint *y) {
    local uint bins[256];
    uint own = get_local_id(0);
    bins[own] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[x[get_global_id(0)] * 2654435761u >> 24], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&y[own], bins[own]);
}
