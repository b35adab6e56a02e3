//! The directives and functions of the language, for messages, completion and hovers.

/// Each directive, with an example of what follows it and what it means.
pub const DIRECTIVES: &[(&str, &str, &str)] = &[
    ("target", "vulkan1.2", "The environment to check and run in"),
    ("allow", "unused-id", "Findings to leave out, by their codes"),
    ("warn", "unused-id", "Warnings to turn on, by their codes"),
    ("deny", "warnings", "Warnings to show as errors, by their codes"),
    ("entry", "main", "The entry point to run"),
    ("groups", "4, 1, 1", "The number of workgroups"),
    ("local", "64, 1, 1", "The size of a kernel's workgroup"),
    ("size", "64, 64", "The width and height of a fragment shader's frame"),
    ("vertices", "3", "The number of vertices that a vertex shader runs on"),
    (
        "dispatch",
        "main groups 4 push { n: 1 } times 2",
        "One of several dispatches over the same buffers",
    ),
    ("subgroup", "32", "The subgroup size to require"),
    ("push", "= { scale: 2.0 }", "The push constants"),
    ("spec", "0 = 64", "A specialization constant, by its `SpecId`"),
    ("expect", "%y[0..2] = [1.0, 3.0] within 1e-6", "What a buffer holds after the run"),
];

/// Each function, with its parameters and what it means.
pub const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("range", "(START, END[, STEP])", "The numbers from START up to, but without, END"),
    ("fill", "(VALUE[, COUNT])", "COUNT elements that are all VALUE"),
    (
        "random",
        "(LOW, HIGH[, COUNT[, SEED]])",
        "COUNT elements of numbers from LOW up to, but without, HIGH",
    ),
    (
        "corners",
        "(TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT)",
        "A fragment shader's input that is interpolated between these corners of the frame",
    ),
    ("local", "(BYTES)", "Workgroup memory for a kernel's argument"),
];
