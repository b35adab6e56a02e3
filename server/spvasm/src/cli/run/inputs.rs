//! The flags of `run` and `test` that stand for `;!` statements.

use anyhow::Result;
use spvasm_script::{Statement, parse_flag};

#[derive(clap::Args)]
#[group(id = "inputs")]
pub struct InputArgs {
    /// The number of workgroups
    #[arg(long, value_name = "X[,Y[,Z]]")]
    groups: Option<String>,
    /// The size of a kernel's workgroup
    #[arg(long, value_name = "X[,Y[,Z]]")]
    local: Option<String>,
    /// The frame of a fragment shader
    #[arg(long, value_name = "W,H")]
    size: Option<String>,
    /// The number of vertices of a vertex shader
    #[arg(long, value_name = "N")]
    vertices: Option<String>,
    /// An input. SLOT is %name, SET:BINDING[:ELEMENT], arg:INDEX or in:LOCATION
    #[arg(long, visible_alias = "buffer", value_name = "SLOT=VALUE")]
    input: Vec<String>,
    /// The push constants
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    push: Option<String>,
    /// A specialization constant
    #[arg(long, value_name = "ID|%name=VALUE")]
    spec: Vec<String>,
    /// The subgroup size to require
    #[arg(long, value_name = "SIZE")]
    subgroup: Option<String>,
    /// What a place must hold after the run, as in '%y[0..2] = [1, 3] within 1e-6'
    #[arg(long, value_name = "PLACE=VALUE")]
    expect: Vec<String>,
}

impl InputArgs {
    pub fn statements(&self) -> Result<Vec<Statement>> {
        let flags = [
            ("groups", self.groups.as_slice()),
            ("local", self.local.as_slice()),
            ("size", self.size.as_slice()),
            ("vertices", self.vertices.as_slice()),
            ("push", self.push.as_slice()),
            ("subgroup", self.subgroup.as_slice()),
            ("input", self.input.as_slice()),
            ("spec", self.spec.as_slice()),
            ("expect", self.expect.as_slice()),
        ];
        let folder = std::env::current_dir()?;
        let mut statements = Vec::new();
        for (flag, values) in flags {
            for value in values {
                statements.push(parse_flag(flag, value, &folder)?);
            }
        }
        Ok(statements)
    }

    pub fn has_expectations(&self) -> bool {
        !self.expect.is_empty()
    }
}
