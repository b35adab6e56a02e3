//! Loads a file for running, finds the module to run, and says why one cannot run.

use spvasm_grammar::{Api, Capability, Environment, ExecutionModel, counted};
use spvasm_script::{Problem, why_it_cannot_run};
use spvasm_semantics::{Document, Module, Settings, Snapshot};
use spvasm_validate::{Scope, Severity};

/// Loads a text for running: under Vulkan's rules, whatever other target the file or the settings name.
pub fn load(text: &str, settings: Settings) -> Document {
    let mut document = Document::new(text, Settings { fallback: Api::Vulkan, ..settings });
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

/// The module of a file that a run means: the first with that compute entry point or, without a name, with any.
pub fn module_for<'a>(file: &'a Snapshot, entry: Option<&str>) -> Module<'a> {
    let has_it = |module: &Module| {
        module.entry_points().any(|it| {
            it.model == ExecutionModel::GLCompute && entry.is_none_or(|name| it.name == name)
        })
    };
    file.modules().min_by_key(|module| !has_it(module)).expect("a file has a module")
}

/// Why no entry point of a module can run, as when it has only other stages. This says more than its errors under
/// Vulkan's rules would, so ask it first.
pub fn refusal(module: Module) -> Option<Problem> {
    if module.features().capabilities.contains(&Capability::DescriptorHeapEXT) {
        return Some(Problem::new(
            "the module uses descriptor heaps, which spvasm cannot supply; use `DescriptorSet` and `Binding`",
        ));
    }
    let first = module
        .entry_points()
        .next()
        .filter(|_| module.entry_points().all(|it| it.model != ExecutionModel::GLCompute))?;
    Some(Problem::at(
        &module.db().range(first.inst.arg(0)?).into(),
        why_it_cannot_run(first.name, first.model),
    ))
}

/// The first error of a module, with a count of all.
pub(crate) fn first_error(module: Module) -> Option<Problem> {
    let findings = spvasm_validate::check(module.db(), Scope::all()).findings;
    let errors = findings.iter().filter(|it| it.severity == Severity::Error);
    let mut own =
        errors.filter(|it| module.db().piece_of(it.place.key).module().id() == module.id());
    let first = own.next()?;
    let errors = counted(1 + own.count(), "error");
    let target = module.target().env;
    let message = format!(
        "the module cannot run with {errors} under {target}, beginning with: {}",
        first.message
    );
    Some(Problem::at(&module.db().range(first.place).into(), message))
}
