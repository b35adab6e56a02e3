//! Loads a file for running, finds the module to run, and says why one cannot run.

use spvasm_grammar::{Api, Capability, Environment, ExecutionModel, counted};
use spvasm_script::{Problem, RUNNABLE, why_it_cannot_run};
use spvasm_semantics::{Document, Module, Settings, Snapshot};
use spvasm_validate::{Finding, Scope, Severity};

/// Loads a text for running. Shaders are under Vulkan's rules, whatever other target the file or
/// the settings name. A file of kernels keeps its target.
pub fn load(text: &str, settings: Settings) -> Document {
    let mut document = Document::new(text, Settings { fallback: Api::Vulkan, ..settings.clone() });
    if document.modules().all(has_only_kernels) {
        document.set_settings(settings);
        return document;
    }
    let other = document
        .modules()
        .filter(|it| !it.target().is_vulkan())
        .map(|it| it.target().version)
        .max();
    if let Some(version) = other {
        let settings = Settings {
            forced: Some(Environment::oldest(Api::Vulkan, version)),
            ..document.settings().clone()
        };
        document.set_settings(settings);
    }
    document
}

fn has_only_kernels(module: Module) -> bool {
    module.features().capabilities.contains(&Capability::Kernel)
        && module.entry_points().all(|it| it.model == ExecutionModel::Kernel)
}

/// The module of a file that a run means: the first that can run an entry point of that name or,
/// without a name, any. A compute shader comes before the other stages.
pub fn module_for<'a>(file: &'a Snapshot, entry: Option<&str>) -> Module<'a> {
    let has = |module: &Module, stages: &[ExecutionModel]| {
        let mut entries = module.entry_points().filter(|it| stages.contains(&it.model));
        entries.any(|it| {
            entry.is_none_or(|name| name == it.name || name == format!("{}:{}", it.model, it.name))
        })
    };
    let rank =
        |module: &Module| (!has(module, &[ExecutionModel::GLCompute]), !has(module, RUNNABLE));
    file.modules().min_by_key(rank).expect("a file has a module")
}

/// Why no entry point of a module can run, as when it has only other stages. This says more than
/// its errors under Vulkan's rules would, so ask it first.
pub fn refusal(module: Module) -> Option<Problem> {
    if module.features().capabilities.contains(&Capability::DescriptorHeapEXT) {
        return Some(Problem::new(
            "the module uses descriptor heaps, which spvasm cannot supply; use `DescriptorSet` and \
             `Binding`",
        ));
    }
    if module.entry_points().any(|it| RUNNABLE.contains(&it.model)) {
        return None;
    }
    let first = module.entry_points().next()?;
    Some(Problem::at(
        &module.db().range(first.inst.arg(0)?).into(),
        why_it_cannot_run(first.name, first.model),
    ))
}

/// The errors of one module of a file.
pub(crate) fn errors_of(module: Module) -> Vec<Finding> {
    let file = module.db();
    let mut findings = spvasm_validate::check(file, Scope::all()).findings;
    findings.retain(|finding| finding.severity == Severity::Error);
    findings.retain(|finding| file.piece_of(finding.place.key).module().id() == module.id());
    findings
}

/// The first error of a module, with a count of all.
pub(crate) fn first_error(module: Module) -> Option<Problem> {
    let errors = errors_of(module);
    let first = errors.first()?;
    let message = format!(
        "the module cannot run with {} under {}, beginning with: {}",
        counted(errors.len(), "error"),
        module.target().env,
        first.message
    );
    Some(Problem::at(&module.db().range(first.place).into(), message))
}
