//! Which of a model's nodes are the loose parts of its puzzle.

/// One node of a model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ModelNode<'a> {
    /// It may be empty.
    pub name: &'a str,
    /// Its parent's index, which is less than its own.
    pub parent: Option<usize>,
    /// Whether it has the property `setpiece: part`.
    pub is_marked: bool,
    /// The area of its own meshes, if it has any.
    pub area: Option<f32>,
}

/// Why a model cannot be a puzzle.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// It lacks a node that was asked for. This has that name, and those that it does have.
    #[error("it has no node `{0}`, only {1}")]
    NoSuchNode(String, String),
    /// Nothing can be taken off it.
    #[error("it is all one piece: a puzzle needs separate nodes, each with a mesh")]
    OnePiece,
}

/// The indices of the loose nodes: those with the wanted names; or else those that are marked; or else every one with
/// a mesh but the largest.
pub fn loose_parts(nodes: &[ModelNode], wanted: &[String]) -> Result<Vec<usize>, ModelError> {
    if let Some(missing) = wanted.iter().find(|name| nodes.iter().all(|node| node.name != *name)) {
        let names: Vec<&str> = nodes.iter().map(|node| node.name).filter(|name| !name.is_empty()).collect();
        return Err(ModelError::NoSuchNode(missing.clone(), names.join(", ")));
    }
    let is_chosen = |node: &ModelNode| {
        if wanted.is_empty() { node.is_marked } else { wanted.iter().any(|name| name == node.name) }
    };
    let mut loose: Vec<usize> = (0..nodes.len()).filter(|&index| is_chosen(&nodes[index])).collect();
    if loose.is_empty() {
        loose.extend((0..nodes.len()).filter(|&index| nodes[index].area.is_some()));
        let area = |index: usize| nodes[index].area.unwrap_or(0.0);
        let body = loose.iter().copied().max_by(|&a, &b| area(a).total_cmp(&area(b)));
        // A node that the body hangs from stays with it.
        let parent = |&index: &usize| nodes[index].parent.filter(|&parent| parent < index);
        let staying: Vec<usize> = std::iter::successors(body, parent).collect();
        loose.retain(|index| !staying.contains(index));
    }
    if loose.is_empty() { Err(ModelError::OnePiece) } else { Ok(loose) }
}
