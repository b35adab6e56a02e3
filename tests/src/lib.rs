//! Tests of spvasm as a whole.
