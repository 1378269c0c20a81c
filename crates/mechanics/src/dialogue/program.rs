//! Changes to a compiled script, by which its runner gets control back when it needs to.

use yarnspinner::{
    core::{Instruction, Node},
    prelude::YarnLibrary,
};

/// A command at the start of every node, so that a ring of jumps can be stopped.
pub const ENTERED: &str = "setpiece_entered";
/// A command that stands for a call of the game's function. Its words are the name and the number of arguments.
pub const CALLS: &str = "setpiece_calls";
/// The variables that pass a call's arguments and its answer begin so.
pub const PRIVATE: &str = "$setpiece.";
pub const ANSWER: &str = "$setpiece.answer";

/// Yarn's opcodes, which it does not export.
const RUN_COMMAND: i32 = 3;
const POP: i32 = 11;
const CALL_FUNCTION: i32 = 12;
const PUSH_VARIABLE: i32 = 13;
const STORE_VARIABLE: i32 = 14;

/// The functions that a runner has, besides those of Yarn's standard library.
const RUNNERS_FUNCTIONS: [&str; 6] =
    ["visited", "visited_count", "random", "dice", "random_range", "random_range_float"];

pub fn argument(index: usize) -> String {
    format!("{PRIVATE}argument.{index}")
}

fn command(text: String) -> Instruction {
    let substitutions = 0_usize;
    Instruction { opcode: RUN_COMMAND, operands: vec![text.into(), substitutions.into()] }
}

fn pop() -> Instruction {
    Instruction { opcode: POP, operands: Vec::new() }
}

/// Marks a node's start, and turns each call of a function that Yarn lacks into a stop for the game's answer.
pub fn instrument(node: &mut Node, standard: &YarnLibrary) {
    let mut instructions = vec![command(ENTERED.into())];
    let mut new_indices = Vec::new();
    for (index, instruction) in node.instructions.iter().enumerate() {
        new_indices.push(instructions.len() as i32);
        if instruction.opcode == CALL_FUNCTION {
            let name: String = instruction.read_operand(0);
            if !standard.contains_function(&name) && !RUNNERS_FUNCTIONS.contains(&name.as_str()) {
                // The instruction before a call pushes the number of its arguments.
                let count: usize = node.instructions[index - 1].read_operand(0);
                instructions.extend(ask_the_game(&name, count));
                continue;
            }
        }
        instructions.push(instruction.clone());
    }
    let end = instructions.len() as i32;
    for label in node.labels.values_mut() {
        *label = new_indices.get(*label as usize).copied().unwrap_or(end);
    }
    node.instructions = instructions;
}

fn ask_the_game(function: &str, count: usize) -> Vec<Instruction> {
    let mut instructions = vec![pop()];
    for index in (0..count).rev() {
        instructions.push(Instruction { opcode: STORE_VARIABLE, operands: vec![argument(index).into()] });
        instructions.push(pop());
    }
    instructions.push(command(format!("{CALLS} {function} {count}")));
    instructions.push(Instruction { opcode: PUSH_VARIABLE, operands: vec![ANSWER.to_owned().into()] });
    instructions
}
