//! Counts the floating-point operations of a kernel in naga's IR, for `docs/reference/performance.md`.
//!
//! Calls are followed, and what a `const` switches off is left out. Both arms of any other branch count, as they do
//! for lanes that run in step, and a loop counts once. No driver has optimised this code, so the count is high.

use std::collections::HashMap;

use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{BinaryOperator as Operator, Block, Expression, Function, Handle, Literal, MathFunction as Math};
use naga::{Module, ScalarKind, Statement, TypeInner, UnaryOperator};

use crate::gpu::shader::Source;
use crate::scene::Workload;
use crate::sim::definition::Solver;
use crate::sim::pack::{Features, shader_constants};

/// One call of a function.
#[derive(Clone, Copy, Default)]
struct Cost {
    operations: u32,
    /// Those of them that are in its own loops.
    looped: u32,
    /// The boolean that it returns, if the constants settle that.
    returns: Option<bool>,
}

/// Goes through one function.
struct Walk<'a> {
    module: &'a Module,
    function: &'a Function,
    info: &'a FunctionInfo,
    /// Of the functions before it, which are all that it can call.
    callees: &'a [Cost],
    /// What the constants settle of the variables that naga makes for `&&` and `||`, by their pointers.
    settled: HashMap<Handle<Expression>, Option<bool>>,
    returned: Vec<Option<bool>>,
    cost: Cost,
}

impl Walk<'_> {
    /// Returns whether the block is sure to leave early.
    fn block(&mut self, block: &Block) -> bool {
        block.iter().any(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Emit(range) => {
                self.cost.operations += range.clone().map(|each| self.operations(each)).sum::<u32>()
            }
            Statement::Call { function, .. } => {
                self.cost.operations += self.callees[function.index()].operations
            }
            Statement::Store { pointer, value } => drop(self.settled.insert(*pointer, self.truth(*value))),
            Statement::Block(block) => return self.block(block),
            Statement::If { condition, accept, reject } => return self.branch(*condition, [accept, reject]),
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| _ = self.block(&case.body)),
            Statement::Loop { body, continuing, .. } => {
                let before = self.cost;
                let _ = self.block(body) || self.block(continuing);
                self.cost.looped = before.looped + self.cost.operations - before.operations;
            }
            Statement::Return { value } => self.returned.push(value.and_then(|value| self.truth(value))),
            _ => {}
        }
        matches!(statement, Statement::Return { .. } | Statement::Break)
    }

    fn branch(&mut self, condition: Handle<Expression>, [accept, reject]: [&Block; 2]) -> bool {
        if let Some(is_taken) = self.truth(condition) {
            return self.block(if is_taken { accept } else { reject });
        }
        let (accept_leaves, after_accept) = (self.block(accept), self.settled.clone());
        let reject_leaves = self.block(reject);
        self.settled.retain(|pointer, truth| after_accept.get(pointer) == Some(truth));
        accept_leaves && reject_leaves
    }

    fn truth(&self, expression: Handle<Expression>) -> Option<bool> {
        let expressions = &self.function.expressions;
        match expressions[expression] {
            Expression::Literal(Literal::Bool(truth)) => Some(truth),
            Expression::Constant(constant) => {
                match self.module.global_expressions[self.module.constants[constant].init] {
                    Expression::Literal(Literal::Bool(truth)) => Some(truth),
                    _ => None,
                }
            }
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => self.truth(expr).map(|truth| !truth),
            Expression::CallResult(function) => self.callees[function.index()].returns,
            Expression::Load { pointer } => match expressions[pointer] {
                Expression::LocalVariable(variable)
                    if self.function.local_variables[variable].name.is_none() =>
                {
                    *self.settled.iter().find(|(other, _)| expressions[**other] == expressions[pointer])?.1
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The rows and columns of a float, a vector or a matrix, and 0 for all else.
    fn sides(&self, expression: Handle<Expression>) -> [u32; 2] {
        match *self.info[expression].ty.inner_with(&self.module.types) {
            TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Float => [1, 1],
            TypeInner::Vector { size, scalar } if scalar.kind == ScalarKind::Float => [size as u32, 1],
            TypeInner::Matrix { rows, columns, .. } => [rows as u32, columns as u32],
            _ => [0, 0],
        }
    }

    /// A multiply and an add are two. Comparing, selecting, negating and taking a size are free.
    fn operations(&self, expression: Handle<Expression>) -> u32 {
        let numbers: u32 = self.sides(expression).iter().product();
        match self.function.expressions[expression] {
            Expression::Binary { op: Operator::Multiply, left, right } => {
                match (self.sides(left), self.sides(right)) {
                    ([_, terms @ 2..=4], [2..=4, _]) | ([terms @ 2..=4, 1], [_, 2..=4]) => {
                        numbers * (2 * terms - 1)
                    }
                    _ => numbers,
                }
            }
            Expression::Binary { .. } => numbers,
            Expression::Math { fun, arg, .. } if numbers > 0 => match (fun, self.sides(arg)[0]) {
                (Math::Abs | Math::Transpose, _) => 0,
                (Math::Dot, parts) => 2 * parts - 1,
                (Math::Length, parts) => 2 * parts,
                (Math::Clamp | Math::Fma, _) => 2 * numbers,
                (Math::Cross | Math::Normalize | Math::Distance | Math::Mix, parts) => 3 * parts,
                _ => numbers,
            },
            _ => 0,
        }
    }
}

/// Of each function by name, and last of the entry point.
fn costs(text: &str) -> Vec<(String, Cost)> {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let info: ModuleInfo =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let (mut names, mut costs): (Vec<String>, Vec<Cost>) = Default::default();
    for (function, info) in functions.chain([(&module.entry_points[0].function, info.get_entry_point(0))]) {
        let (settled, returned, cost) = Default::default();
        let mut walk = Walk { module: &module, function, info, callees: &costs, settled, returned, cost };
        walk.block(&function.body);
        let returns = walk.returned.iter().copied().reduce(|a, b| a.filter(|_| a == b)).flatten();
        costs.push(Cost { returns, ..walk.cost });
        names.push(function.name.clone().unwrap_or_default());
    }
    names.into_iter().zip(costs).collect()
}

#[test]
fn a_kernel_is_counted_without_what_is_switched_off() {
    let text = "const OFF = false;
        var<private> m: mat3x3f;
        var<private> v: vec3f;
        fn is_plain() -> bool { return !OFF || v.x > 0.0; }
        fn turn() { v = m * v; if is_plain() { return; } v *= 2.0; }
        @compute @workgroup_size(1) fn main() {
            if v.x > 0.0 && OFF { v += 1.0; }
            if v.x > 0.0 && !OFF { v.x = dot(v, v); } else { v = cross(v, v.yzx); }
            while OFF && v.y > 0.0 { v -= 1.0; }
            for (var count = 0u; count < 9u; count++) { turn(); }
        }";
    let (_, main) = costs(text).pop().unwrap();
    assert_eq!((main.operations, main.looped), (5 + 9 + 15, 15));
}

/// `--show-output` lists the counts.
#[test]
fn a_workloads_substep_has_fewer_operations_than_a_world_with_everything() {
    let mut builder = Workload::Crowd.builder(1, Solver::default()).unwrap();
    let count = |builder: &crate::WorldBuilder| {
        costs(
            &Source::assemble(
                "sim/solve/substep",
                &shader_constants(Features::of(builder.definition()), None, 64),
            )
            .text,
        )
    };
    let plain = count(&builder);
    for (name, cost) in plain.iter().filter(|(_, cost)| cost.operations >= 100) {
        println!("{name:<24}{:>6}, of which {} in its loops", cost.operations, cost.looped);
    }
    builder.allow_commands();
    let [plain, full] = [plain, count(&builder)].map(|mut costs| costs.pop().unwrap().1.operations);
    assert!(0 < plain && plain < full, "{plain} and {full}");
}
