use spvasm_semantics::*;
use std::io::Write;
fn js(s: &str) -> String { let mut o = String::from("\""); for c in s.chars() { match c { '"' | '\\' => { o.push('\\'); o.push(c) } c if (c as u32) < 32 => o.push(' '), c => o.push(c) } } o + "\"" }
fn main() {
    let (mut s, mut files, mut json, mut bad) = (Settings::default(), vec![], false, false);
    let mut a = std::env::args().skip(1);
    while let Some(x) = a.next() {
        let o = &mut s.options;
        let mut n = || a.next().unwrap();
        let dl = |t: String| { let (a, b) = t.split_once(':').unwrap(); Some(DescriptorLayout { size: a.parse().unwrap(), align: b.parse().unwrap() }) };
        match x.as_str() {
            "check" => {}
            "--format" => json = n() == "json",
            "--target-env" => s.forced = Some(n().parse().unwrap()),
            "--max-struct-members" => o.limits.struct_members = n().parse().unwrap(),
            "--max-struct-depth" => o.limits.struct_depth = n().parse().unwrap(),
            "--max-local-variables" => o.limits.local_variables = n().parse().unwrap(),
            "--max-global-variables" => o.limits.global_variables = n().parse().unwrap(),
            "--max-switch-branches" => o.limits.switch_branches = n().parse().unwrap(),
            "--max-function-args" => o.limits.function_args = n().parse().unwrap(),
            "--max-control-flow-nesting-depth" => o.limits.control_flow_nesting_depth = n().parse().unwrap(),
            "--max-access-chain-indexes" => o.limits.access_chain_indexes = n().parse().unwrap(),
            "--max-id-bound" => o.limits.id_bound = n().parse().unwrap(),
            "--relax-logical-pointer" => o.relax_logical_pointer = true,
            "--relax-block-layout" => o.relax_block_layout = true,
            "--uniform-buffer-standard-layout" => o.uniform_buffer_standard_layout = true,
            "--scalar-block-layout" => o.scalar_block_layout = true,
            "--workgroup-scalar-block-layout" => o.workgroup_scalar_block_layout = true,
            "--skip-block-layout" => o.skip_block_layout = true,
            "--relax-struct-store" => o.relax_struct_store = true,
            "--allow-localsizeid" => o.allow_localsizeid = true,
            "--allow-offset-texture-operand" => o.allow_offset_texture_operand = true,
            "--allow-vulkan-32-bit-bitwise" => o.allow_vulkan_32_bit_bitwise = true,
            "--before-hlsl-legalization" => o.before_hlsl_legalization = true,
            "--buffer-descriptor-layout" => o.buffer_descriptor_layout = dl(n()),
            "--image-descriptor-layout" => o.image_descriptor_layout = dl(n()),
            "--sampler-descriptor-layout" => o.sampler_descriptor_layout = dl(n()),
            "--tensor-descriptor-layout" => o.tensor_descriptor_layout = dl(n()),
            _ => files.push(x),
        }
    }
    let mut out = std::io::BufWriter::new(std::io::stdout());
    for f in files {
        let d = Document::new(&String::from_utf8_lossy(&std::fs::read(&f).unwrap()), s.clone());
        let line = |p: Place| d.position(d.range(p).start(), Encoding::Utf8).line + 1;
        for x in spvasm_validate::check(&d, spvasm_validate::Scope::all()).findings {
            let sev = format!("{:?}", x.severity).to_lowercase();
            bad |= sev == "error";
            let rel = x.related.iter().map(|r| format!("{{\"line\":{},\"message\":{}}}", line(r.0), js(&r.1))).collect::<Vec<_>>().join(",");
            if json { writeln!(out, "{{\"file\":{},\"line\":{},\"severity\":\"{sev}\",\"code\":\"{}\",\"message\":{},\"related\":[{rel}],\"vuid\":{}}}", js(&f), line(x.place), x.code, js(&x.message), x.vuid.as_deref().map_or("null".into(), js)) }
            else { writeln!(out, "{f}:{}: {sev}[{}] `{}`: {} {} {rel}", line(x.place), x.code, d.slice(d.range(x.place)), x.message, x.vuid.as_deref().unwrap_or("")) }.unwrap();
        }
    }
    out.flush().unwrap();
    std::process::exit(bad as i32);
}
