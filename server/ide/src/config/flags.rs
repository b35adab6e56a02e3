//! The validator's switches, under the names that `spirv-val`, `spvasm check` and `spvasm.toml`
//! share.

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

/// Every switch.
pub static FLAGS: &[Flag] = &[
    Flag {
        name: "allow-unknown",
        slot: Slot::Switch(|options| &mut options.allow_unknown),
        help: "Only warn of instructions and enumerants that the grammar lacks",
    },
    Flag {
        name: "relax-logical-pointer",
        slot: Slot::Switch(|options| &mut options.relax_logical_pointer),
        help: "Let logical pointers be held in variables and returned",
    },
    Flag {
        name: "relax-block-layout",
        slot: Slot::Switch(|options| &mut options.relax_block_layout),
        help: "Use relaxed block layout, as Vulkan 1.1 and later do",
    },
    Flag {
        name: "uniform-buffer-standard-layout",
        slot: Slot::Switch(|options| &mut options.uniform_buffer_standard_layout),
        help: "Lay uniform buffers out like storage buffers",
    },
    Flag {
        name: "scalar-block-layout",
        slot: Slot::Switch(|options| &mut options.scalar_block_layout),
        help: "Use scalar layout for buffers and push constants",
    },
    Flag {
        name: "workgroup-scalar-block-layout",
        slot: Slot::Switch(|options| &mut options.workgroup_scalar_block_layout),
        help: "Use scalar layout for Workgroup blocks",
    },
    Flag {
        name: "skip-block-layout",
        slot: Slot::Switch(|options| &mut options.skip_block_layout),
        help: "Do not check the layout of blocks",
    },
    Flag {
        name: "relax-struct-store",
        slot: Slot::Switch(|options| &mut options.relax_struct_store),
        help: "Let a struct be stored as another with the same members and layout",
    },
    Flag {
        name: "allow-localsizeid",
        slot: Slot::Switch(|options| &mut options.allow_localsizeid),
        help: "Allow LocalSizeId in any environment",
    },
    Flag {
        name: "allow-offset-texture-operand",
        slot: Slot::Switch(|options| &mut options.allow_offset_texture_operand),
        help: "Allow the Offset image operand in any environment",
    },
    Flag {
        name: "allow-vulkan-32-bit-bitwise",
        slot: Slot::Switch(|options| &mut options.allow_vulkan_32_bit_bitwise),
        help: "Allow bit instructions on widths other than 32 in Vulkan",
    },
    Flag {
        name: "before-hlsl-legalization",
        slot: Slot::Switch(|options| &mut options.before_hlsl_legalization),
        help: "Allow what an HLSL compiler leaves for legalization to mend",
    },
    Flag {
        name: "max-struct-members",
        slot: Slot::Limit(|options| &mut options.limits.struct_members),
        help: "The most members of a struct",
    },
    Flag {
        name: "max-struct-depth",
        slot: Slot::Limit(|options| &mut options.limits.struct_depth),
        help: "The deepest nesting of structs",
    },
    Flag {
        name: "max-local-variables",
        slot: Slot::Limit(|options| &mut options.limits.local_variables),
        help: "The most variables in functions",
    },
    Flag {
        name: "max-global-variables",
        slot: Slot::Limit(|options| &mut options.limits.global_variables),
        help: "The most variables outside functions",
    },
    Flag {
        name: "max-switch-branches",
        slot: Slot::Limit(|options| &mut options.limits.switch_branches),
        help: "The most cases of a switch",
    },
    Flag {
        name: "max-function-args",
        slot: Slot::Limit(|options| &mut options.limits.function_args),
        help: "The most parameters of a function",
    },
    Flag {
        name: "max-control-flow-nesting-depth",
        slot: Slot::Limit(|options| &mut options.limits.control_flow_nesting_depth),
        help: "The deepest nesting of control flow",
    },
    Flag {
        name: "max-access-chain-indexes",
        slot: Slot::Limit(|options| &mut options.limits.access_chain_indexes),
        help: "The most indexes of an access chain",
    },
    Flag {
        name: "max-id-bound",
        slot: Slot::Limit(|options| &mut options.limits.id_bound),
        help: "The greatest id bound",
    },
    Flag {
        name: "buffer-descriptor-layout",
        slot: Slot::Layout(|options| &mut options.buffer_descriptor_layout),
        help: "The layout of buffer and acceleration structure descriptors in a heap",
    },
    Flag {
        name: "image-descriptor-layout",
        slot: Slot::Layout(|options| &mut options.image_descriptor_layout),
        help: "The layout of image descriptors in a heap",
    },
    Flag {
        name: "sampler-descriptor-layout",
        slot: Slot::Layout(|options| &mut options.sampler_descriptor_layout),
        help: "The layout of sampler descriptors in a heap",
    },
    Flag {
        name: "tensor-descriptor-layout",
        slot: Slot::Layout(|options| &mut options.tensor_descriptor_layout),
        help: "The layout of tensor descriptors in a heap",
    },
];
