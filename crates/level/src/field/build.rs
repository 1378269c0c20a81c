//! Shares a level's faces out among tiles, builds those side by side, and puts them together.

use std::sync::{Mutex, PoisonError};

use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use setpiece::world::Hull;

use super::{
    Field, Grid, Liquid, Part, Polygon,
    face::{Face, Source},
    grid::floor,
    polygon::span,
    store::Store,
    tile::{self, Plan, TILE},
};
use crate::{BakeError, Bounds, Walker, metres};

/// Bounds the memory of a bake at about 1 GB for each storey that covers it all.
const MOST_TILES: usize = 10_000;
/// The triangles that one thread shares out at a time.
const BATCH: usize = 1024;

/// The faces that touch a tile or its margin, each with its batch.
type Bin = Vec<(u32, Source)>;
type Bins = FxHashMap<IVec2, Bin>;

impl Field {
    /// The grid moves with `anchor`, so a level gives the same field wherever it is put.
    pub fn new(
        parts: &[Part],
        pools: &[(&Hull, Liquid)],
        walker: Walker,
        anchor: Vec3,
        crop: Option<Bounds>,
    ) -> Result<Self, BakeError> {
        let grid = Grid { anchor: anchor.xz(), cell: walker.cell };
        let limit = IVec2::splat(1 << 29);
        let kept = crop.map_or([-limit, limit], |crop| {
            [crop.min, crop.max].map(|p| grid.cell_at(p).clamp(-limit, limit))
        });
        let plan = Plan { grid, walker, pools, kept };
        let batches = Vec::from_iter(parts.iter().flat_map(|part| part.batches(BATCH)));
        let bins = plan.bins(&batches).ok_or(BakeError::TooLarge { cell: walker.cell })?;
        let width = ((2.0 * walker.radius / walker.cell).round() as i32).max(3);
        let mut field = Self {
            grid,
            walker,
            width,
            girth: (width - 1) / 2,
            corners: bins.iter().map(|(at, _)| *at * TILE).collect(),
            tiles: bins.iter().enumerate().map(|(index, (at, _))| (*at, index)).collect(),
            solids: Vec::new(),
            store: Store::with_room(bins.len()),
        };
        let upright = walker.slope.cos();
        // Each tile is added as soon as those before it are, so that few are ever held twice.
        let shared = Mutex::new((&mut field, FxHashMap::default()));
        let built = bins.into_iter().enumerate().par_bridge().try_for_each(|(index, (at, sources))| {
            let face =
                |(batch, source): (u32, Source)| Face::new(source, &batches[batch as usize], &grid, upright);
            let mut faces = Vec::from_iter(sources.into_iter().map(face));
            // From the lowest up leaves little to sort in each column.
            faces.sort_by_cached_key(|face| (!face.is_fixed(), floor(face.span(1).0 * 64.0)));
            let tile = plan.build(at, &faces)?;
            let (field, waiting) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, tile);
            while let Some((store, solids)) = waiting.remove(&field.solids.len()) {
                field.store.append(&store);
                // A copy lies low in the heap, and so lets the draft's memory be given back.
                field.solids.push(solids.clone());
            }
            Ok(())
        });
        built.map_err(|cell: IVec2| BakeError::TooTall { near: metres(grid.world(cell.as_vec2(), 0.0)) })?;
        Ok(field)
    }
}

impl Plan<'_> {
    /// Row by row. None when there are too many tiles.
    fn bins(&self, batches: &[Part]) -> Option<Vec<(IVec2, Bin)>> {
        let add = |bins, (index, batch)| self.bin(bins, index as u32, batch);
        let bins =
            batches.par_iter().enumerate().try_fold(Bins::default, add).try_reduce(Bins::default, merged)?;
        let mut bins = Vec::from_iter(bins);
        bins.sort_unstable_by_key(|(tile, _)| (tile.y, tile.x));
        Some(bins)
    }

    fn bin(&self, mut bins: Bins, index: u32, batch: &Part) -> Option<Bins> {
        let margin = tile::margin(&self.walker);
        let tiles = |(low, high): (f32, f32), axis: usize| {
            let low = floor(low).saturating_sub(margin).max(self.kept[0][axis]);
            let high = floor(high).saturating_add(margin).min(self.kept[1][axis]);
            low.div_euclid(TILE)..=high.div_euclid(TILE)
        };
        for source in Source::all(*batch) {
            let corners = source.corners(batch, &self.grid);
            let rows = tiles(span(&corners, 2), 1);
            for z in rows.clone() {
                let [near, far] = [z * TILE - margin, (z + 1) * TILE + margin].map(|edge| edge as f32);
                let across = match rows.start() == rows.end() {
                    true => span(&corners, 0),
                    false => span(Polygon::slab(&corners, 2, near, far).points(), 0),
                };
                for x in tiles(across, 0) {
                    bins.entry(IVec2::new(x, z)).or_default().push((index, source));
                    if bins.len() > MOST_TILES {
                        return None;
                    }
                }
            }
        }
        Some(bins)
    }
}

fn merged(mut bins: Bins, later: Bins) -> Option<Bins> {
    for (tile, sources) in later {
        let own = bins.entry(tile).or_default();
        own.reserve_exact(sources.len());
        own.extend(sources);
    }
    (bins.len() <= MOST_TILES).then_some(bins)
}
