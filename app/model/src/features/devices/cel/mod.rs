//! Evaluating device selectors as the scheduler does. Where the library may differ from it, the answer is "unknown".

mod patterns;
mod rewrite;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use cel::parser::{Expression, Parser};
use cel::{Context, ExecutionError, ResolveResult, Value};
use kube_cel::KubeCelExt;

use super::budget::Budget;
use crate::base::text::Text;
use crate::features::devices::slice::{Attribute, Device, Slice};
use crate::text;

const MAX_BYTES: usize = 4096;
/// The parser recurses for each operator of a chain. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 256 << 20;
/// The most letters and items in any value on the way, so that an expression cannot double one until memory ends.
const MAX_WEIGHT: usize = 8192;
/// What is charged to the [`Budget`], besides one step for each guard.
const STEPS_PER_SOURCE_BYTE: usize = 4;
const STEPS_PER_DEVICE: usize = 10;
const WEIGHT_PER_STEP: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SelectorMatch {
    Yes,
    No,
    /// It reads this attribute or capacity, which the device lacks. For the scheduler that is an error.
    Lacks(Arc<String>),
    /// Why the console cannot tell.
    Unknown(Arc<Text>),
}

/// The outcome for each device of each slice, or why the expression cannot be evaluated at all. Blocks.
pub fn evaluate(source: &str, slices: &[&Slice], budget: &Budget) -> Result<Vec<Vec<SelectorMatch>>, Text> {
    if source.len() > MAX_BYTES {
        return Err(text!("It is longer than {MAX_BYTES} bytes.", "它的长度超过了 {MAX_BYTES} 字节。"));
    }
    if !budget.spend(STEPS_PER_SOURCE_BYTE * source.len()) {
        return Err(too_costly());
    }
    let finished = std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || run(source, slices, budget));
        thread.ok()?.join().ok()
    });
    finished.unwrap_or_else(|| Err(text!("The CEL library gave up on it.", "CEL 库无法处理它。")))
}

fn run(source: &str, slices: &[&Slice], budget: &Budget) -> Result<Vec<Vec<SelectorMatch>>, Text> {
    let mut expression = Parser::new().enable_optional_syntax(true).parse(source).map_err(|errors| {
        let (line, column) = errors.errors.first().map(|error| error.pos).unwrap_or_default();
        text!("It has a syntax error at line {line}, column {column}.", "第 {line} 行第 {column} 列有语法错误。")
    })?;
    rewrite::rewrite(&mut expression, 0)?;

    let guarded = budget.clone();
    let mut context = Context::default().with_all();
    context.add_function(rewrite::GUARD, move |value: Value| -> ResolveResult {
        let weight = weight(&value);
        let within = guarded.spend(1 + weight.min(MAX_WEIGHT) / WEIGHT_PER_STEP) && weight <= MAX_WEIGHT;
        if within { Ok(value) } else { Err(ExecutionError::function_error(rewrite::GUARD, "")) }
    });
    patterns::add_functions(&mut context, budget);
    // Outcomes are kept, so those that fail share their words.
    let (mut unknown, mut keys) = (None, HashSet::new());
    let mut evaluate = |slice: &Slice, device: &Device| {
        let outcome = match outcome(&expression, &context, slice, device) {
            SelectorMatch::Unknown(why) => SelectorMatch::Unknown(unknown.get_or_insert(why).clone()),
            SelectorMatch::Lacks(key) => {
                let key = keys.get(&key).cloned().unwrap_or(key);
                keys.insert(Arc::clone(&key));
                SelectorMatch::Lacks(key)
            }
            known => known,
        };
        if budget.spend(STEPS_PER_DEVICE) { Ok(outcome) } else { Err(too_costly()) }
    };
    slices.iter().map(|slice| slice.devices.iter().map(|device| evaluate(slice, device)).collect()).collect()
}

pub fn too_costly() -> Text {
    text!(
        "Alone or with the other selectors, it takes too much work or memory.",
        "它本身或与其他选择器合计需要的计算量或内存过多。"
    )
}

fn outcome(expression: &Expression, context: &Context, slice: &Slice, device: &Device) -> SelectorMatch {
    let result = variable(context, slice, device).and_then(|device| {
        let mut scope = context.new_inner_scope();
        scope.add_variable_from_value("device", device);
        scope.resolve(expression)
    });
    SelectorMatch::Unknown(Arc::new(match result {
        Ok(Value::Bool(matches)) => return if matches { SelectorMatch::Yes } else { SelectorMatch::No },
        // A name with a dot is a domain, reached by a way that was not rewritten. The scheduler has a map for it.
        Err(ExecutionError::NoSuchKey(key)) if !key.contains('.') => return SelectorMatch::Lacks(key),
        Err(ExecutionError::FunctionError { function, .. }) if function == rewrite::GUARD => too_costly(),
        Ok(_) => text!("Its value is neither true nor false.", "它的值既不是 true 也不是 false。"),
        Err(error) => Text::verbatim(&format!("{:.200}", error.to_string())),
    }))
}

/// What a selector knows as `device`.
fn variable(context: &Context, slice: &Slice, device: &Device) -> ResolveResult {
    // The types of quantities and versions are private to kube-cel, so its own functions make them.
    let parse = |function, text: &str| context.resolve(&rewrite::call(function, vec![rewrite::string(text)]));
    let (mut attributes, mut capacity) = (Domains::new(), Domains::new());
    for (name, attribute) in &device.attributes {
        let value = match attribute {
            Attribute::Int(number) => Value::Int(*number),
            Attribute::Bool(flag) => Value::Bool(*flag),
            Attribute::String(text) => text.as_str().into(),
            Attribute::Version(version) => parse("semver", version)?,
            Attribute::Other(_) => return Err(ExecutionError::function_error(name, "attribute of an unknown type")),
        };
        let (domain, name) = slice.qualify(name);
        attributes.entry(domain).or_default().insert(name, value);
    }
    for one in &device.capacity {
        let (domain, name) = slice.qualify(&one.name);
        capacity.entry(domain).or_default().insert(name, parse("quantity", &one.text)?);
    }
    let fields: [(&str, Value); 4] = [
        ("driver", slice.driver.as_str().into()),
        ("attributes", attributes.into()),
        ("capacity", capacity.into()),
        ("allowMultipleAllocations", Value::Bool(device.shareable)),
    ];
    Ok(HashMap::from(fields).into())
}

type Domains<'a> = HashMap<&'a str, HashMap<&'a str, Value>>;

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(map) => map.map.iter().map(|(key, value)| weight(&key.into()) + weight(value)).sum(),
        Value::Opaque(inner) => {
            inner.downcast_ref::<cel::objects::OptionalValue>().and_then(|optional| optional.value()).map_or(0, weight)
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests;
