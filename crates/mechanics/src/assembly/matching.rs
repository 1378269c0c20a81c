//! Finds a model's nodes in another copy of it.

/// A node and then its ancestors, each with its name and its index among its siblings.
pub type NodePath<'a> = Vec<(&'a str, usize)>;

/// For each wanted node, the index of the copy's that is the same one. None is given twice.
///
/// It must have the same name. Of those, the one with most ancestors' names in the same order wins, and then
/// the one whose sibling indices agree, nearest first. So repeated names and extra wrappers do no harm.
pub fn match_nodes(wanted: &[NodePath], copy: &[NodePath]) -> Vec<Option<usize>> {
    let pairs = wanted
        .iter()
        .enumerate()
        .flat_map(|(i, own)| copy.iter().enumerate().map(move |(j, other)| (i, j, own, other)));
    let named =
        pairs.filter(|(.., own, other)| own.first().map(|node| node.0) == other.first().map(|node| node.0));
    let mut ranked =
        Vec::from_iter(named.map(|(i, j, own, other)| (std::cmp::Reverse(agreement(own, other)), i, j)));
    ranked.sort_unstable();
    let mut found = vec![None; wanted.len()];
    for (_, i, j) in ranked {
        if found[i].is_none() && !found.contains(&Some(j)) {
            found[i] = Some(j);
        }
    }
    found
}

/// The longest run of names that both have in order; and a bit for each of those whose index agrees too.
fn agreement(own: &NodePath, other: &NodePath) -> (u32, u64) {
    let mut row = vec![(0, 0); other.len() + 1];
    for (depth, (name, index)) in own.iter().enumerate() {
        let mut diagonal = (0, 0);
        for (j, (other_name, other_index)) in other.iter().enumerate() {
            let bit = u64::from(index == other_index) << 63_usize.saturating_sub(depth);
            let matched = if name == other_name { (diagonal.0 + 1, diagonal.1 | bit) } else { diagonal };
            diagonal = row[j + 1];
            row[j + 1] = matched.max(row[j]).max(row[j + 1]);
        }
    }
    row[other.len()]
}
