//! Makes `table.json` from `vk.xml`, and tests that it is fresh. `UPDATE_EXPECT=1` rewrites it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use roxmltree::{Document, Node};
use spvasm_grammar::{Grammar, Kind};

use super::table::{ALWAYS, CORE_FEATURES, Capability, Struct, Table, Way};

const PREFIX: &str = "VkPhysicalDevice";

#[test]
fn the_table_is_fresh() {
    let prefix = std::env::var_os("SPVASM_VULKAN_PREFIX")
        .expect("SPVASM_VULKAN_PREFIX is not set; use tests/run");
    let xml =
        std::fs::read_to_string(Path::new(&prefix).join("share/vulkan/registry/vk.xml")).unwrap();
    let document = Document::parse(&xml).unwrap();
    expect_test::expect_file!["table.json"]
        .assert_eq(&entry_to_a_line(&Registry::new(&document).table()));
}

struct Registry<'a> {
    root: Node<'a, 'a>,
    types: HashMap<&'a str, Node<'a, 'a>>,
    /// The enumerants that have a value.
    values: HashMap<&'a str, i64>,
    /// The device extensions.
    extensions: BTreeMap<&'a str, Node<'a, 'a>>,
    /// The versions and extensions that bring each type.
    providers: HashMap<&'a str, Vec<Node<'a, 'a>>>,
}

fn tagged<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |it| it.has_tag_name(tag))
}

fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.attribute("name").or_else(|| tagged(node, "name").next()?.text()).unwrap_or_default()
}

fn lists(node: Node, attribute: &str, item: &str) -> bool {
    node.attribute(attribute).is_some_and(|list| list.split(',').any(|it| it == item))
}

/// The x of `VK_VERSION_1_x`.
fn minor(version: &str) -> Option<u32> {
    version.split_once("VERSION_1_")?.1.parse().ok()
}

fn value(node: Node) -> Option<i64> {
    let number = |node: Node, attribute| node.attribute(attribute)?.parse::<i64>().ok();
    let extended = || {
        let extension = number(node, "extnumber")
            .or_else(|| node.ancestors().find_map(|it| number(it, "number")))?;
        Some(1_000_000_000 + (extension - 1) * 1000 + number(node, "offset")?)
    };
    number(node, "value").or_else(|| Some(1 << number(node, "bitpos")?)).or_else(extended)
}

impl<'a> Registry<'a> {
    fn new(document: &'a Document<'a>) -> Self {
        let root = document.root_element();
        let structs = tagged(root, "type").filter(|it| it.attribute("category") == Some("struct"));
        let mut values: HashMap<_, _> =
            tagged(root, "enum").filter_map(|it| Some((name(it), value(it)?))).collect();
        for node in tagged(root, "enum") {
            if let Some(&value) = node.attribute("alias").and_then(|alias| values.get(alias)) {
                values.insert(name(node), value);
            }
        }
        let extensions = tagged(root, "extension")
            .filter(|it| lists(*it, "supported", "vulkan") && lists(*it, "type", "device"));
        let mut registry = Registry {
            root,
            types: structs.map(|it| (name(it), it)).collect(),
            values,
            extensions: extensions.map(|it| (name(it), it)).collect(),
            providers: HashMap::new(),
        };
        let versions =
            root.children().filter(|it| it.has_tag_name("feature") && lists(*it, "api", "vulkan"));
        for provider in versions.chain(registry.extensions.clone().into_values()) {
            for brought in tagged(provider, "type")
                .filter(|it| it.parent().is_some_and(|it| it.has_tag_name("require")))
            {
                let brought = registry.unaliased(name(brought));
                registry.providers.entry(brought).or_default().push(provider);
            }
        }
        registry
    }

    fn unaliased(&self, name: &'a str) -> &'a str {
        self.types.get(name).and_then(|it| it.attribute("alias")).unwrap_or(name)
    }

    fn members(&self, owner: &str) -> Vec<&'a str> {
        tagged(self.types[owner], "member")
            .map(name)
            .filter(|it| !["sType", "pNext"].contains(it))
            .collect()
    }

    fn table(&self) -> Table {
        let mut table = Table::default();
        let header = tagged(self.root, "type").find(|it| name(*it) == "VK_HEADER_VERSION").unwrap();
        table.notice = format!(
            "Generated from vk.xml, header version {}. Copyright The Khronos Group Inc. Apache-2.0 \
             OR MIT.",
            header.last_child().unwrap().text().unwrap().trim()
        );
        for node in tagged(self.root, "spirvcapability") {
            let Some((number, canonical, implies)) = capability(name(node)) else { continue };
            let ways = self.ways(node, &mut table);
            let entry = Capability { name: canonical, implies, ways: Vec::new() };
            let known = &mut table.capabilities.entry(number).or_insert(entry).ways;
            for way in ways {
                if !known.contains(&way) {
                    known.push(way);
                }
            }
        }
        for node in tagged(self.root, "spirvextension") {
            let ways = self.ways(node, &mut table);
            table.spirv_extensions.insert(name(node).into(), ways);
        }
        for extension in ALWAYS {
            self.add_extension(extension, &mut table);
        }
        replace_old_device_addresses(&mut table);
        table
    }

    fn ways(&self, node: Node<'a, 'a>, table: &mut Table) -> Vec<Way> {
        let mut ways = Vec::new();
        for enable in tagged(node, "enable") {
            let get = |attribute| enable.attribute(attribute);
            let way = if let Some(version) = get("version") {
                Way::Version(minor(version).unwrap())
            } else if let Some(extension) = get("extension") {
                self.add_extension(extension, table);
                Way::Extension(extension.into())
            } else {
                let owner = self.unaliased(get("struct").or(get("property")).unwrap());
                let bits = get("value").map_or(1, |value| self.values[value] as u32);
                match self.own_struct(owner, get("feature").or(get("member")).unwrap()) {
                    Some((owner, member)) => {
                        Way::Member(self.add_struct(owner, table), member.into(), bits)
                    }
                    None => {
                        Way::Version(get("requires").unwrap().split(',').find_map(minor).unwrap())
                    }
                }
            };
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        ways
    }

    /// The small struct that has a member of a `Vulkan1x` struct. Only small structs are used,
    /// because they serve both old and new devices, and a device may not be given both kinds.
    fn own_struct(&self, owner: &'a str, member: &'a str) -> Option<(&'a str, &'a str)> {
        let is_summary = |name: &str| name.starts_with("VkPhysicalDeviceVulkan1");
        if !is_summary(owner) {
            return Some((owner, member));
        }
        let member =
            if member == "subgroupSupportedOperations" { "supportedOperations" } else { member };
        let is_core = |name: &str| self.providers[name].iter().any(|it| it.has_tag_name("feature"));
        let candidates =
            self.providers.keys().copied().filter(|it| it.starts_with(PREFIX) && !is_summary(it));
        let found = candidates.filter(|it| {
            self.types.contains_key(it) && is_core(it) && self.members(it).contains(&member)
        });
        Some((found.min()?, member))
    }

    fn add_struct(&self, owner: &'a str, table: &mut Table) -> String {
        let node = self.types[owner];
        let short = owner.strip_prefix(PREFIX).unwrap().to_owned();
        let providers = &self.providers[owner];
        let mut extensions: Vec<_> = providers
            .iter()
            .filter(|it| it.has_tag_name("extension"))
            .map(|it| name(*it))
            .collect();
        extensions.dedup();
        for extension in &extensions {
            self.add_depends(extension, table);
        }
        let known = Struct {
            structure_type: tagged(node, "member")
                .find_map(|it| it.attribute("values"))
                .map_or(0, |it| self.values[it] as i32),
            features: short == CORE_FEATURES || lists(node, "structextends", "VkDeviceCreateInfo"),
            core: providers.iter().filter_map(|it| minor(name(*it))).min(),
            extensions: extensions.into_iter().map(Into::into).collect(),
            members: self.members(owner).into_iter().map(Into::into).collect(),
        };
        table.structs.insert(short.clone(), known);
        short
    }

    fn add_extension(&self, extension: &str, table: &mut Table) {
        self.add_depends(extension, table);
        for (&owner, providers) in &self.providers {
            let is_features = self
                .types
                .get(owner)
                .is_some_and(|it| lists(*it, "structextends", "VkPhysicalDeviceFeatures2"));
            if is_features && providers.iter().any(|it| name(*it) == extension) {
                self.add_struct(owner, table);
            }
        }
    }

    /// Keeps every extension that a `depends` expression names. Turning on all that the device has
    /// satisfies it.
    fn add_depends(&self, extension: &str, table: &mut Table) {
        let expression = self
            .extensions
            .get(extension)
            .and_then(|it| it.attribute("depends"))
            .unwrap_or_default();
        let named =
            expression.split(['(', ')', '+', ',']).filter(|it| self.extensions.contains_key(it));
        let named: Vec<_> = named.map(String::from).collect();
        if named.is_empty() || table.depends.contains_key(extension) {
            return;
        }
        table.depends.insert(extension.into(), named.clone());
        for other in &named {
            self.add_depends(other, table);
        }
    }
}

/// `VK_EXT_buffer_device_address` is the old name for what `VK_KHR_buffer_device_address` does, and
/// cannot be on beside it.
fn replace_old_device_addresses(table: &mut Table) {
    let is_old = |way: &Way| match way {
        Way::Extension(name) => name == "VK_EXT_buffer_device_address",
        Way::Member(owner, ..) => owner == "BufferDeviceAddressFeaturesEXT",
        Way::Version(_) => false,
    };
    for capability in table.capabilities.values_mut() {
        capability.ways.retain(|way| !is_old(way));
    }
    for way in table.spirv_extensions.values_mut().flatten() {
        if is_old(way) {
            *way = Way::Extension("VK_KHR_buffer_device_address".into());
        }
    }
}

/// A capability's number, its name in the grammar and what it implies.
fn capability(name: &str) -> Option<(u32, String, Vec<u32>)> {
    let row = Grammar::standard().kind(Kind::Capability).named(name)?;
    Some((row.value, row.name.into(), row.needs.capabilities.iter().map(|it| it.0).collect()))
}

/// JSON with one entry to a line, so that a new `vk.xml` gives a diff that can be read.
fn entry_to_a_line(table: &Table) -> String {
    let table = serde_json::to_value(table).unwrap();
    let mut parts = Vec::new();
    for (name, part) in table.as_object().unwrap() {
        let Some(entries) = part.as_object() else {
            parts.push(format!("{name:?}: {part}"));
            continue;
        };
        let lines: Vec<_> =
            entries.iter().map(|(key, entry)| format!("  {key:?}: {entry}")).collect();
        parts.push(format!("{name:?}: {{\n{}\n}}", lines.join(",\n")));
    }
    format!("{{\n{}\n}}\n", parts.join(",\n"))
}
