//! Damages a saved state, and leaves it JSON. The fuzzer uses this too.

use fastrand::Rng;
use serde_json::{Value, json};

const FLOATS: [f64; 10] = [0.0, 1.0e-40, 1.0e-20, 0.5, 2.0, 1.0e4, 1.0e9, 1.0e20, 3.4e38, 1.0e39];
const WHOLES: [u64; 7] = [0, 1, 2, 3, 999, u32::MAX as u64, u64::MAX];

/// The JSON pointer of every value in one.
fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{own}/{index}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, format!("{own}/{name}"), all))
        }
        _ => {}
    }
    all.push(own);
}

/// Changes one value in a state: to a wild one, or to what is in its place in another state of its kind.
pub fn damage(state: &mut Value, other: &Value, random: &mut Rng) {
    let mut all = Vec::new();
    pointers(state, String::new(), &mut all);
    let pointer = &all[random.usize(..all.len())];
    let Some(value) = state.pointer_mut(pointer) else { return };
    let float = json!(FLOATS[random.usize(..FLOATS.len())] * if random.bool() { 1.0 } else { -1.0 });
    match value {
        Value::Bool(is_so) => *is_so ^= true,
        Value::Number(number) if number.is_u64() => *value = json!(WHOLES[random.usize(..WHOLES.len())]),
        Value::Number(_) => *value = float,
        Value::Array(items) if items.first().is_some_and(Value::is_f64) => items.fill(float),
        Value::Array(items) if !items.is_empty() && random.bool() => {
            let item = items.remove(random.usize(..items.len()));
            items.extend(vec![item; random.usize(..3)]);
        }
        _ => *value = other.pointer(pointer).cloned().unwrap_or_default(),
    }
}
