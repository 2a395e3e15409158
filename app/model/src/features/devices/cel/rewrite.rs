//! Adds to a parsed expression what Kubernetes' CEL has and the library lacks: `cel.bind`, an empty map for an unknown
//! domain, optional fields that are absent, and a limit on cost.

use std::mem::take;

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, ListExpr, LiteralValue, MapExpr, operators};
use cel::parser::Expression;

use crate::base::text::Text;
use crate::text;

/// Hands its argument on, unless that is too large or the budget is spent. No source text can spell this name.
pub const GUARD: &str = "@guard";
const MAX_DEPTH: usize = 200;

/// Those that behave as in Kubernetes, and whose cost the size of their arguments bounds.
const FUNCTIONS: &str = "add asApproximateFloat asInteger charAt compareTo contains double endsWith equivalent find \
    findAll hasValue indexOf int intersects isGreaterThan isInteger isLessThan isQuantity isSemver isSorted join \
    lastIndexOf lowerAscii major matches max min minor or orValue patch quantity replace semver sign size split \
    startsWith string sub substring sum trim uint upperAscii value";
/// Those of them that Kubernetes takes without a receiver.
const GLOBAL: &str = "double int isQuantity isSemver matches quantity semver size string uint";

fn node(expr: Expr) -> Expression {
    Expression { id: 0, expr }
}

pub fn call(function: &str, args: Vec<Expression>) -> Expression {
    node(Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args }))
}

pub fn string(text: &str) -> Expression {
    node(Expr::Literal(LiteralValue::String(text.into())))
}

fn guard(expression: &mut Expression) {
    *expression = call(GUARD, vec![take(expression)]);
}

pub fn rewrite(expression: &mut Expression, depth: usize) -> Result<(), Text> {
    if depth > MAX_DEPTH {
        return Err(text!("It is nested too deeply.", "它的嵌套层级过深。"));
    }
    if let Some(bound) = binding(expression) {
        *expression = bound;
    }
    let of_domains = matches!(&expression.expr, Expr::Call(called) if called.args.first().is_some_and(is_domains));
    children(expression)?.into_iter().try_for_each(|child| rewrite(child, depth + 1))?;
    match &mut expression.expr {
        Expr::Comprehension(each) => guard(&mut each.loop_cond),
        Expr::List(_) | Expr::Map(_) => guard(expression),
        // The library takes a field of anything but a map for `false`, where an index is an error.
        Expr::Select(select) if !select.test => {
            *expression = call(operators::INDEX, vec![take(&mut *select.operand), string(&select.field)]);
        }
        Expr::Call(called) => match called.func_name.as_str() {
            operators::OPT_SELECT => operators::OPT_INDEX.clone_into(&mut called.func_name),
            operators::INDEX | operators::OPT_INDEX if of_domains => {
                let optional = called.func_name == operators::OPT_INDEX;
                let target = Some(Box::new(call(operators::OPT_INDEX, take(&mut called.args))));
                let args = vec![node(Expr::Map(MapExpr::default()))];
                let domain = node(Expr::Call(CallExpr { func_name: "orValue".to_owned(), target, args }));
                *expression = if optional { call("optional.of", vec![domain]) } else { domain };
            }
            operators::ADD => guard(expression),
            name if !name.starts_with(char::is_alphabetic) => {}
            name if is_known(name, called.target.is_some()) => guard(expression),
            name => return Err(text!("The console does not know the function {name}.", "控制台不支持函数 {name}。")),
        },
        _ => {}
    }
    Ok(())
}

fn is_known(function: &str, has_receiver: bool) -> bool {
    let names = if has_receiver { FUNCTIONS } else { GLOBAL };
    names.split(' ').any(|known| known == function)
}

fn children(expression: &mut Expression) -> Result<Vec<&mut Expression>, Text> {
    Ok(match &mut expression.expr {
        Expr::Ident(_) | Expr::Literal(_) => Vec::new(),
        Expr::Select(select) => vec![&mut *select.operand],
        Expr::Call(called) => called.target.as_deref_mut().into_iter().chain(&mut called.args).collect(),
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let entries = map.entries.iter_mut().filter_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => Some([&mut entry.key, &mut entry.value]),
                EntryExpr::StructField(_) => None,
            });
            entries.flatten().collect()
        }
        Expr::Comprehension(each) => {
            let ComprehensionExpr { iter_range, accu_init, loop_cond, loop_step, result, .. } = &mut **each;
            vec![iter_range, accu_init, loop_cond, loop_step, result]
        }
        Expr::Struct(_) | Expr::Unspecified => {
            return Err(text!("The console does not know this syntax.", "控制台不支持此语法。"));
        }
    })
}

fn is_name(expression: &Expression, name: &str) -> bool {
    matches!(&expression.expr, Expr::Ident(found) if found == name)
}

/// Whether it is `device.attributes` or `device.capacity`.
fn is_domains(expression: &Expression) -> bool {
    let Expr::Select(select) = &expression.expr else { return false };
    is_name(&select.operand, "device") && matches!(select.field.as_str(), "attributes" | "capacity")
}

/// `cel.bind(name, value, body)` as a loop over nothing, whose accumulator holds the value.
fn binding(expression: &mut Expression) -> Option<Expression> {
    let Expr::Call(CallExpr { func_name, target: Some(target), args }) = &mut expression.expr else { return None };
    let [Expression { expr: Expr::Ident(name), .. }, value, body] = &mut args[..] else { return None };
    (func_name == "bind" && is_name(target, "cel")).then(|| {
        node(Expr::Comprehension(Box::new(ComprehensionExpr {
            iter_range: node(Expr::List(ListExpr::default())),
            accu_var: take(name),
            accu_init: take(value),
            loop_cond: string(""),
            loop_step: string(""),
            result: take(body),
            ..ComprehensionExpr::default()
        })))
    })
}
