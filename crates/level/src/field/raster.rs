//! Faces to columns.

use std::ops::Range;

use glam::{IVec2, Vec3};

use super::{
    face::Face,
    grid::floor,
    polygon::{EMPTY, Polygon, Span, greater, sides, span, widened},
};

/// The heights that one face takes up in one column.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fragment {
    pub low: f32,
    pub high: f32,
    pub face: u32,
}

/// Every face that touches each column of a square, from the lowest up.
///
/// Most columns are the same as the one before. A stretch of such is kept, and worked on, once. Nothing here depends on
/// where the square begins, so two that overlap agree to the last bit.
pub struct Raster {
    /// For each column.
    stretches: Vec<u32>,
    /// For each stretch, its first fragment.
    first: Vec<u32>,
    /// For each stretch, whether a mover is in it.
    moves: Vec<bool>,
    fragments: Vec<Fragment>,
}

/// A fragment, and the first and last of the columns that it is in.
type Run = ([u32; 2], Fragment);
/// Runs are put aside in lists of about this many. One list would leave holes in the heap as it grew.
const BATCH: usize = 2048;

impl Raster {
    pub fn new(faces: &[Face], corner: IVec2, side: i32) -> Self {
        let (mut runs, mut batches) = (Vec::<Run>::new(), Vec::new());
        let [mut rows, mut columns] = [corner.y, corner.x].map(|first| Line::new(first, side));
        for (index, face) in (0..).zip(faces) {
            if runs.len() >= BATCH {
                batches.push(runs.clone());
                runs.clear();
            }
            let ((near, far), (low, high)) = (face.span(2), face.span(1));
            let (first_row, last_row) = rows.cells((near, far));
            let is_narrow = near >= first_row as f32 && far < first_row as f32 + 1.0;
            if face.is_even && !is_narrow {
                rows.cover(face.outline(), 2, 0);
            }
            for row in first_row..last_row + 1 {
                let mut add = |(first, last): (i32, i32), (low, high): Span, may_go_on: bool| {
                    let ends = [first, last].map(|x| ((row - corner.y) * side + x - corner.x) as u32);
                    match runs.last_mut().filter(|_| may_go_on) {
                        Some((columns, same)) if (same.low, same.high) == (low, high) => columns[1] += 1,
                        _ if first <= last => runs.push((ends, Fragment { low, high, face: index })),
                        _ => {}
                    }
                };
                if face.is_even {
                    let across = if is_narrow { face.span(0) } else { rows.take(row) };
                    add(columns.cells(across), (low, high), false);
                    continue;
                }
                let part =
                    (!is_narrow).then(|| Polygon::slab(face.outline(), 2, row as f32, row as f32 + 1.0));
                let strip = part.as_ref().map_or(face.outline(), Polygon::points);
                let (left, right) = span(strip, 0);
                let (first, last) = columns.cells((left, right));
                if left >= first as f32 && right < first as f32 + 1.0 {
                    add((first, last), span(strip, 1), false);
                } else if first <= last {
                    columns.cover(strip, 0, 1);
                    let may_repeat = !face.is_gentle || face.slope.x == 0.0;
                    (first..last + 1).for_each(|x| add((x, x), columns.take(x), may_repeat && x > first));
                }
            }
        }
        batches.push(runs);
        Self::sorted(batches, faces, side as usize)
    }

    fn sorted(mut runs: Vec<Vec<Run>>, faces: &[Face], side: usize) -> Self {
        let mut stretches = vec![0_u32; side * side + 1];
        let ends = runs.iter().flatten().flat_map(|&([first, last], _)| [first as usize, last as usize + 1]);
        ends.chain((0..side).map(|row| row * side)).for_each(|column| stretches[column] = 1);
        stretches[0] = 0;
        let count = add_up(&mut stretches) as usize + 1;
        // How many more begin than end at each stretch, then how many are in it, and then how many are up to it.
        let mut first = vec![0_u32; count + 1];
        runs.iter_mut().flatten().for_each(|(ends, _)| {
            *ends = [stretches[ends[0] as usize], stretches[ends[1] as usize] + 1];
            first[ends[0] as usize] = first[ends[0] as usize].wrapping_add(1);
            first[ends[1] as usize] = first[ends[1] as usize].wrapping_sub(1);
        });
        add_up(&mut first);
        let mut fragments = vec![Fragment::default(); add_up(&mut first) as usize];
        runs.iter().flatten().rev().for_each(|&([from, to], fragment)| {
            for place in &mut first[from as usize..to as usize] {
                *place -= 1;
                fragments[*place as usize] = fragment;
            }
        });
        for ends in first.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            let column = &mut fragments[ends[0] as usize..ends[1] as usize];
            if !column.is_sorted_by(|a, b| a.low <= b.low) {
                column.sort_by(|a, b| a.low.total_cmp(&b.low));
            }
        }
        let mut moves = vec![false; count];
        // Movers' faces come last.
        let moving =
            runs.iter().flatten().rev().take_while(|(_, part)| !faces[part.face as usize].is_fixed());
        moving.for_each(|&([from, to], _)| moves[from as usize..to as usize].fill(true));
        Self { stretches, first, moves, fragments }
    }

    pub fn column(&self, column: usize) -> &[Fragment] {
        let stretch = self.stretches[column] as usize;
        &self.fragments[self.first[stretch] as usize..self.first[stretch + 1] as usize]
    }

    /// Whether a mover is in a column.
    pub fn moves(&self, column: usize) -> bool {
        self.moves[self.stretches[column] as usize]
    }

    /// How many of some columns are the same as their first.
    pub fn stretch(&self, columns: Range<usize>) -> usize {
        let all = &self.stretches[columns];
        all.iter().position(|&stretch| stretch != all[0]).unwrap_or(all.len())
    }

    /// Whether a column is the same as the one before it in its row.
    pub fn repeats(&self, column: usize) -> bool {
        column > 0 && self.stretches[column] == self.stretches[column - 1]
    }
}

/// The cells along one side of a square, and what an outline spans in each.
struct Line {
    first: i32,
    spans: Vec<Span>,
}

impl Line {
    fn new(first: i32, length: i32) -> Self {
        Self { first, spans: vec![EMPTY; length as usize] }
    }

    /// The first and last of its cells between two coordinates.
    fn cells(&self, (from, to): Span) -> (i32, i32) {
        (floor(from).max(self.first), floor(to).min(self.first + self.spans.len() as i32 - 1))
    }

    /// Finds what an outline spans `across` each cell. It is convex, so that is bounded by its sides.
    #[inline(always)]
    fn cover(&mut self, outline: &[Vec3], along: usize, across: usize) {
        for (a, b) in sides(outline).filter(|(a, b)| a[along] != b[along]) {
            let (a, b) = if a[along] < b[along] { (a, b) } else { (b, a) };
            let (first, last) = self.cells((a[along], b[along]));
            let rise = (b[across] - a[across]) / greater(b[along] - a[along], 1e-9);
            let at = |x: f32| if x >= b[along] { b[across] } else { a[across] + rise * (x - a[along]) };
            let mut before = if first as f32 <= a[along] { a[across] } else { at(first as f32) };
            for cell in first..last + 1 {
                let (after, span) = (at(cell as f32 + 1.0), &mut self.spans[(cell - self.first) as usize]);
                (*span, before) = (widened(widened(*span, before), after), after);
            }
        }
    }

    fn take(&mut self, cell: i32) -> Span {
        std::mem::replace(&mut self.spans[(cell - self.first) as usize], EMPTY)
    }
}

/// Turns counts into running totals, and returns the last.
pub fn add_up(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |total, count| {
        *count = count.wrapping_add(total);
        *count
    })
}
