//! Finds patches: the parts of zones that lie in one chunk of nodes. Each chunk is swept by one thread.

use rayon::prelude::*;

use super::{
    movers::{Gate, OPEN},
    zones::Terms,
};
use crate::field::{Field, NodeId};

/// Few enough that two bytes name a node or a patch.
const CHUNK: usize = 1 << 14;
const NO_PATCH: u16 = u16::MAX;
/// Added to the class of a node that is [`Special`].
const SPECIAL: u8 = 0x80;

/// A node whose terms the field does not tell.
pub struct Special {
    pub node: NodeId,
    pub gate: Gate,
    pub within: Option<u32>,
}

/// Which patch each node is in. They are numbered in the order of their first nodes.
pub struct Patches(Vec<Chunk>);

struct Chunk {
    /// How many patches come before it.
    before: usize,
    /// Among its own.
    of_node: Vec<u16>,
}

impl Patches {
    pub fn new(field: &Field, special: &[Special]) -> (Self, Vec<Sweep>) {
        let sweep = |first: NodeId| {
            let mut of_node = vec![NO_PATCH; CHUNK.min((field.ids().end - first) as usize)];
            let sweep = Sweep::new(field, special, first, &mut of_node);
            (Chunk { before: 0, of_node }, sweep)
        };
        let (mut chunks, sweeps): (Vec<_>, Vec<_>) =
            field.ids().into_par_iter().step_by(CHUNK).map(sweep).unzip();
        for next in 1..chunks.len() {
            chunks[next].before = chunks[next - 1].before + sweeps[next - 1].patches.len();
        }
        (Self(chunks), sweeps)
    }

    /// None where the walker cannot stand.
    #[inline]
    pub fn of(&self, node: NodeId) -> Option<usize> {
        let chunk = &self.0[node as usize / CHUNK];
        let own = Some(chunk.of_node[node as usize % CHUNK]).filter(|&own| own != NO_PATCH)?;
        Some(chunk.before + usize::from(own))
    }
}

/// What is found in a chunk.
#[derive(Default)]
pub struct Sweep {
    /// Each with how many nodes it has.
    pub patches: Vec<(Terms, u32)>,
    pub shore: Vec<NodeId>,
    /// The steps between zones.
    pub borders: Vec<[NodeId; 2]>,
    /// Nodes that are in the same zone as one of an earlier chunk.
    pub seams: Vec<[NodeId; 2]>,
}

impl Sweep {
    /// Sides 2 and 3 lead to earlier nodes, so one sweep finds the patches and merges them as they meet.
    fn new(field: &Field, special: &[Special], first: NodeId, of_node: &mut [u16]) -> Self {
        let (mut sweep, ids) = (Self::default(), first..first + of_node.len() as NodeId);
        let terms = |id: NodeId| {
            let (node, own) =
                (field.node(id), special.binary_search_by_key(&id, |special| special.node).ok());
            let (gate, within) = own.map_or((OPEN, None), |own| (special[own].gate, special[own].within));
            Terms { pose: node.pose, gate, liquid: node.liquid, within: within.map(|thing| thing as usize) }
        };
        // Linked nodes of one class have the same terms, unless they are special.
        let mut classes = vec![0_u8; of_node.len()];
        let own = special[special.partition_point(|special| special.node < first)..].iter();
        for special in own.take_while(|special| special.node < ids.end) {
            classes[(special.node - first) as usize] = SPECIAL;
        }
        // How many of each node's sides are known to lead on.
        let mut ways = vec![0_u8; of_node.len()];
        // For each piece of a patch, an earlier piece of it, and its first node.
        let (mut parents, mut seeds) = (Vec::<u32>::new(), Vec::new());
        for (id, steps) in field.behind(ids.clone()) {
            let index = (id - first) as usize;
            let class = classes[index] | field.node(id).liquid as u8;
            classes[index] = class;
            let [left, above] =
                steps.map(|next| next.map_or(usize::MAX, |next| next.wrapping_sub(first) as usize));
            let is_plain = left < index
                && above < index
                && class < SPECIAL
                && [classes[left], classes[above]] == [class; 2];
            if is_plain && of_node[left] == of_node[above] {
                (ways[left], ways[above], ways[index]) = (ways[left] + 1, ways[above] + 1, 2);
                of_node[index] = of_node[left];
                continue;
            }
            for next in steps.into_iter().flatten() {
                let other = next.checked_sub(first).map(|other| other as usize);
                [Some(index), other].into_iter().flatten().for_each(|end| ways[end] += 1);
                let is_alike = class < SPECIAL && other.is_some_and(|other| classes[other] == class);
                match other {
                    _ if !is_alike && terms(next) != terms(id) => sweep.borders.push([id, next]),
                    None => sweep.seams.push([id, next]),
                    Some(other) => {
                        let piece = root(&mut parents, of_node[other].into());
                        let own = usize::from(of_node[index]);
                        if of_node[index] != NO_PATCH {
                            parents[own.max(piece)] = own.min(piece) as u32;
                        }
                        of_node[index] = own.min(piece) as u16;
                    }
                }
            }
            if of_node[index] == NO_PATCH {
                of_node[index] = parents.len() as u16;
                parents.push(parents.len() as u32);
                seeds.push(id);
            }
        }
        for piece in number(&mut parents) {
            sweep.patches.push((terms(seeds[piece]), 0));
        }
        for ((id, own), ways) in ids.zip(of_node).zip(ways).filter(|((_, own), _)| **own != NO_PATCH) {
            *own = parents[usize::from(*own)] as u16;
            sweep.patches[usize::from(*own)].1 += 1;
            if ways < 4 && (0..4).any(|side| field.walk(id, side).is_none()) {
                sweep.shore.push(id);
            }
        }
        sweep
    }
}

/// Puts the number of its set in the place of each member's parent, and returns the first member of each set.
pub fn number(parents: &mut [u32]) -> Vec<usize> {
    let mut firsts = Vec::new();
    for member in 0..parents.len() {
        let parent = parents[member] as usize;
        parents[member] = if parent == member { firsts.len() as u32 } else { parents[parent] };
        firsts.extend((parent == member).then_some(member));
    }
    firsts
}

/// The member of a set that is its own parent.
pub fn root(parents: &mut [u32], mut member: usize) -> usize {
    while parents[member] as usize != member {
        parents[member] = parents[parents[member] as usize];
        member = parents[member] as usize;
    }
    member
}
