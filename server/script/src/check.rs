//! Reads a module's script, and finds its problems without reading a file or allocating a buffer.

use spvasm_semantics::Module;

use crate::plan::state::{Plan, Settings};
use crate::problem::Problem;
use crate::syntax::script::Script;
use crate::syntax::statement::{Directive, Statement};

impl Script {
    /// The `;!` comments of a module.
    pub fn of(module: Module) -> Script {
        Script::parse(module.remarks().map(|(range, text)| (range.start().into(), text)))
    }

    /// What is wrong with it, as far as that is known without reading a file or allocating a
    /// buffer.
    pub fn check(&self, module: Module) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        if self.statements.iter().any(is_about_running) {
            let settings = Settings { statements: &self.statements, entry: None, files: None };
            let plan = Plan::new(module, settings);
            let of_expectations = plan.check_expectations(&self.statements);
            problems.extend(plan.problems);
            problems.extend(of_expectations);
        }
        problems.retain(|it| it.span.as_ref().is_some_and(|span| !span.is_empty()));
        problems.sort_by_key(|it| it.span.as_ref().map(|span| span.start));
        problems.dedup();
        problems
    }
}

fn is_about_running(statement: &Statement) -> bool {
    !matches!(statement.directive, Directive::Target(_) | Directive::Allow(_) | Directive::Level(_))
}
