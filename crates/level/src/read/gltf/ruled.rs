//! Which of a file's nodes a game's rules name.

use super::schema::Node;
use crate::setup::classes::{ClassRule, Classes, Role, without_copy_suffix, without_number};

/// Whether a node only gathers things of its own role, as `Doors` gathers `Door` and `Door (1)`. It has no mesh, and
/// holds several such things, or has a plural name. Any other node is a thing itself, and they are its parts.
pub fn is_folder(node: &Node, rule: &ClassRule, nodes: &[Node], classes: &Classes) -> bool {
    if node.mesh.is_some() || !matches!(rule.role, Role::Thing(_)) {
        return false;
    }
    let has_its_role = |child: &&Node| {
        classes.of_node(&child.name, &child.extras).is_some_and(|(_, other)| other.role == rule.role)
    };
    let children = node.children.iter().filter_map(|&child| nodes.get(child));
    match children.filter(has_its_role).count() {
        0 => false,
        1 => without_number(without_copy_suffix(&node.name)).ends_with('s'),
        _ => true,
    }
}
