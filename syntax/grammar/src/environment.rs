//! SPIR-V versions and the environments that `--target-env` names.

use std::fmt;
use std::str::FromStr;

use crate::spelling::closest;

/// A major and a minor version, of SPIR-V or of a client API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    /// The newest SPIR-V.
    pub const LATEST: Version = Version(1, 6);

    /// The version word of a binary's header.
    pub fn word(self) -> u32 {
        u32::from_be_bytes([0, self.0, self.1, 0])
    }

    /// The version in a binary's header.
    pub fn from_word(word: u32) -> Version {
        let [_, major, minor, _] = word.to_be_bytes();
        Version(major, minor)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Version, String> {
        if let Some((major, minor)) = text.split_once('.')
            && let Ok(major) = major.parse()
            && let Ok(minor) = minor.parse()
        {
            return Ok(Version(major, minor));
        }
        Err(format!("`{text}` is not a version"))
    }
}

/// The client API whose rules apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Api {
    /// None: the core specification alone.
    Universal,
    /// Vulkan.
    Vulkan,
    /// OpenCL's full profile.
    OpenCl,
    /// OpenCL's embedded profile.
    OpenClEmbedded,
    /// OpenGL.
    OpenGl,
}

/// A target environment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Environment {
    /// As `--target-env` spells it.
    pub name: &'static str,
    /// Whose rules apply.
    pub api: Api,
    /// The version of that API.
    pub api_version: Version,
    /// The newest SPIR-V that it takes.
    pub spirv: Version,
}

/// An environment of the API's version `major.minor`, which takes SPIR-V `1.spirv`.
const fn row(name: &'static str, api: Api, major: u8, minor: u8, spirv: u8) -> Environment {
    Environment { name, api, api_version: Version(major, minor), spirv: Version(1, spirv) }
}

impl Environment {
    /// Every environment, each API's oldest first.
    pub const ALL: &'static [Environment] = &[
        row("spv1.0", Api::Universal, 1, 0, 0),
        row("spv1.1", Api::Universal, 1, 1, 1),
        row("spv1.2", Api::Universal, 1, 2, 2),
        row("spv1.3", Api::Universal, 1, 3, 3),
        row("spv1.4", Api::Universal, 1, 4, 4),
        row("spv1.5", Api::Universal, 1, 5, 5),
        row("spv1.6", Api::Universal, 1, 6, 6),
        row("vulkan1.0", Api::Vulkan, 1, 0, 0),
        row("vulkan1.1", Api::Vulkan, 1, 1, 3),
        row("vulkan1.1spv1.4", Api::Vulkan, 1, 1, 4),
        row("vulkan1.2", Api::Vulkan, 1, 2, 5),
        row("vulkan1.3", Api::Vulkan, 1, 3, 6),
        row("vulkan1.4", Api::Vulkan, 1, 4, 6),
        row("opencl1.2", Api::OpenCl, 1, 2, 0),
        row("opencl2.0", Api::OpenCl, 2, 0, 0),
        row("opencl2.1", Api::OpenCl, 2, 1, 0),
        row("opencl2.2", Api::OpenCl, 2, 2, 2),
        row("opencl1.2embedded", Api::OpenClEmbedded, 1, 2, 0),
        row("opencl2.0embedded", Api::OpenClEmbedded, 2, 0, 0),
        row("opencl2.1embedded", Api::OpenClEmbedded, 2, 1, 0),
        row("opencl2.2embedded", Api::OpenClEmbedded, 2, 2, 2),
        row("opengl4.0", Api::OpenGl, 4, 0, 0),
        row("opengl4.1", Api::OpenGl, 4, 1, 0),
        row("opengl4.2", Api::OpenGl, 4, 2, 0),
        row("opengl4.3", Api::OpenGl, 4, 3, 0),
        row("opengl4.5", Api::OpenGl, 4, 5, 0),
    ];

    /// The oldest environment of an API that takes this version of SPIR-V, or else its newest.
    pub fn oldest(api: Api, spirv: Version) -> Environment {
        let mut newest = None;
        for row in Self::ALL.iter().filter(|row| row.api == api) {
            if row.spirv >= spirv {
                return *row;
            }
            newest = Some(*row);
        }
        newest.expect("each API has a row")
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

impl FromStr for Environment {
    type Err = String;

    fn from_str(name: &str) -> Result<Environment, String> {
        if let Some(row) = Self::ALL.iter().find(|row| row.name == name) {
            return Ok(*row);
        }
        let names: Vec<&str> = Self::ALL.iter().map(|row| row.name).collect();
        let advice = match closest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("use one of {}", names.join(", ")),
        };
        Err(format!("`{name}` is not a target environment; {advice}"))
    }
}
