#version 460
// About 200 instructions and a texture, for a fragment shader and for a compute shader.
layout(binding = 0) uniform sampler2D photo;

#define STEP colour = fract(colour * colour.yzwx + at.xyxy) * 0.75 + colour.wxyz * 0.25;
#define FOUR_STEPS STEP STEP STEP STEP

vec4 shade(vec2 at, vec4 colour) {
    FOUR_STEPS FOUR_STEPS FOUR_STEPS
    return colour;
}

#ifdef FRAGMENT
layout(location = 0) out vec4 result;

void main() {
    vec2 at = gl_FragCoord.xy / 512.0;
    result = shade(at, texture(photo, at));
}
#else
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) buffer Target { vec4 result[]; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec2 at = (vec2(pixel) + 0.5) / 512.0;
    result[pixel.y * 512 + pixel.x] = shade(at, textureLod(photo, at, 0.0));
}
#endif
