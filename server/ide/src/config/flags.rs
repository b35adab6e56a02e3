//! The validator's switches, under the names that `spirv-val`, `spvasm check` and `spvasm.toml` share.

use std::num::NonZeroU32;

use spvasm_semantics::{DescriptorLayout, Options};

/// Where a flag's value goes.
#[derive(Debug, Clone, Copy)]
pub enum Slot {
    /// On or off.
    Switch(fn(&mut Options) -> &mut bool),
    /// A number.
    Limit(fn(&mut Options) -> &mut u32),
    /// `SIZE:ALIGN`.
    Layout(fn(&mut Options) -> &mut Option<DescriptorLayout>),
}

/// One switch of the validator.
#[derive(Debug)]
pub struct Flag {
    /// Its name, without dashes in front.
    pub name: &'static str,
    /// Where its value goes.
    pub slot: Slot,
    /// What it does, in a line.
    pub help: &'static str,
}

impl Flag {
    /// Sets it to a value as text, or says what kind of value it takes.
    pub fn set(&self, options: &mut Options, value: &str) -> Result<(), &'static str> {
        match self.slot {
            Slot::Switch(slot) => *slot(options) = value.parse().or(Err("true or false"))?,
            Slot::Limit(slot) => {
                *slot(options) = value.parse().or(Err("a number from 0 to 4294967295"))?
            }
            Slot::Layout(slot) => {
                const TAKES: &str = "SIZE:ALIGN in bytes, both above 0, such as 32:16";
                *slot(options) = Some(parse_layout(value).ok_or(TAKES)?);
            }
        }
        Ok(())
    }
}

fn parse_layout(text: &str) -> Option<DescriptorLayout> {
    let (size, align) = text.split_once(':')?;
    let size: NonZeroU32 = size.parse().ok()?;
    let align: NonZeroU32 = align.parse().ok()?;
    Some(DescriptorLayout { size: size.get(), align: align.get() })
}

macro_rules! flags {
    ($($name:literal $slot:ident($($field:ident).+) $help:literal,)*) => {
        &[$(Flag { name: $name, slot: Slot::$slot(|options| &mut options.$($field).+), help: $help }),*]
    };
}

/// Every switch.
pub static FLAGS: &[Flag] = flags! {
    "allow-unknown" Switch(allow_unknown) "Only warn of instructions and enumerants that the grammar lacks",
    "relax-logical-pointer" Switch(relax_logical_pointer) "Let logical pointers be held in variables and returned",
    "relax-block-layout" Switch(relax_block_layout) "Use relaxed block layout, as Vulkan 1.1 and later do",
    "uniform-buffer-standard-layout" Switch(uniform_buffer_standard_layout) "Lay uniform buffers out like storage buffers",
    "scalar-block-layout" Switch(scalar_block_layout) "Use scalar layout for buffers and push constants",
    "workgroup-scalar-block-layout" Switch(workgroup_scalar_block_layout) "Use scalar layout for Workgroup blocks",
    "skip-block-layout" Switch(skip_block_layout) "Do not check the layout of blocks",
    "relax-struct-store" Switch(relax_struct_store) "Let a struct be stored as another with the same members and layout",
    "allow-localsizeid" Switch(allow_localsizeid) "Allow LocalSizeId in any environment",
    "allow-offset-texture-operand" Switch(allow_offset_texture_operand) "Allow the Offset image operand in any environment",
    "allow-vulkan-32-bit-bitwise" Switch(allow_vulkan_32_bit_bitwise) "Allow bit instructions on widths other than 32 in Vulkan",
    "before-hlsl-legalization" Switch(before_hlsl_legalization) "Allow what an HLSL compiler leaves for legalization to mend",
    "max-struct-members" Limit(limits.struct_members) "The most members of a struct",
    "max-struct-depth" Limit(limits.struct_depth) "The deepest nesting of structs",
    "max-local-variables" Limit(limits.local_variables) "The most variables in functions",
    "max-global-variables" Limit(limits.global_variables) "The most variables outside functions",
    "max-switch-branches" Limit(limits.switch_branches) "The most cases of a switch",
    "max-function-args" Limit(limits.function_args) "The most parameters of a function",
    "max-control-flow-nesting-depth" Limit(limits.control_flow_nesting_depth) "The deepest nesting of control flow",
    "max-access-chain-indexes" Limit(limits.access_chain_indexes) "The most indexes of an access chain",
    "max-id-bound" Limit(limits.id_bound) "The greatest id bound",
    "buffer-descriptor-layout" Layout(buffer_descriptor_layout) "The layout of buffer and acceleration structure descriptors in a heap",
    "image-descriptor-layout" Layout(image_descriptor_layout) "The layout of image descriptors in a heap",
    "sampler-descriptor-layout" Layout(sampler_descriptor_layout) "The layout of sampler descriptors in a heap",
    "tensor-descriptor-layout" Layout(tensor_descriptor_layout) "The layout of tensor descriptors in a heap",
};
