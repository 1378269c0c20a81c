//! Crumbs as bytes, so that they can be laid ahead of time.
//!
//! Every number is four bytes, little-endian. Version 1 holds, in order:
//!
//! - `SPCRUMBS`, and the version;
//! - the crawler's radius, height, reach and longest leap;
//! - the spacing, the most crumbs, the two corners of the bounds, and the hand range;
//! - the count of crumbs, and for each its position, its normal, its flags, the count of its links and their indices,
//!   and the count of its leaps with an index and a lift for each.

use glam::Vec3;

use super::{CrawlerConfig, Crumb, CrumbConfig, Crumbs, LeapConfig, crumbs::Leap};
use crate::ConfigError;

const SIGNATURE: &[u8] = b"SPCRUMBS";
const VERSION: u32 = 1;
/// Metres from the origin beyond which no level lies. It keeps sums and squares of what is read finite.
const FARTHEST: f32 = 1.0e7;

const ON_NOTHING: u32 = 1;
const BY_HAND: u32 = 2;
const AT_EDGE: u32 = 4;
const AWAITS_SPREAD: u32 = 8;
const AWAITS_LEAPS: u32 = 16;

/// Why some bytes are not crumbs.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrumbFileError {
    /// They do not begin as baked crumbs do.
    #[error("it is not a file of crumbs: bake one with `setpiece crawl --crumbs`")]
    NotCrumbs,
    /// They are of this version, which is from a later release.
    #[error("the crumbs have version {0}, and this release reads up to {VERSION}")]
    Newer(u32),
    /// They are cut short or damaged, in this way.
    #[error("the crumbs are damaged, and must be baked again: {0}")]
    Damaged(&'static str),
    /// A size that they were laid for is out of range.
    #[error("the crumbs are damaged, and must be baked again: {0}")]
    Config(#[from] ConfigError),
}

impl Crumbs {
    /// The crumbs as the bytes of a `.crumbs` file, which later releases can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer(SIGNATURE.to_vec());
        writer.integer(VERSION);
        let crawler = &self.crawler;
        writer.floats(&[crawler.radius, crawler.height, crawler.reach, crawler.leap.longest()]);
        writer.floats(&[self.config.spacing]);
        writer.integer(self.config.most);
        for corner in self.config.bounds {
            writer.floats(&corner.to_array());
        }
        writer.floats(&[self.config.hand_range]);
        writer.integer(self.all.len() as u32);
        for crumb in &self.all {
            writer.crumb(crumb);
        }
        writer.0
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CrumbFileError> {
        let mut reader = Reader(bytes.strip_prefix(SIGNATURE).ok_or(CrumbFileError::NotCrumbs)?);
        match reader.integer()? {
            0 => return Err(CrumbFileError::Damaged("it has no version")),
            VERSION => {}
            newer => return Err(CrumbFileError::Newer(newer)),
        }
        let crawler = CrawlerConfig {
            radius: reader.float()?,
            height: reader.float()?,
            reach: reader.float()?,
            leap: LeapConfig { range: reader.float()?, ..LeapConfig::default() },
            legs: Vec::new(),
            ..CrawlerConfig::default()
        };
        crawler.check()?;
        let config = CrumbConfig {
            spacing: reader.float()?,
            most: reader.integer()?,
            bounds: [reader.vector()?, reader.vector()?],
            hand_range: reader.float()?,
        };
        config.check()?;
        let mut crumbs = Self::new(&config, &crawler);
        let count = reader.integer()?;
        for index in 0..count {
            let crumb = reader.crumb(count)?;
            crumbs.has_visible |= !crumb.is_on_nothing;
            if crumb.awaits_spread {
                crumbs.spread_queue.push_back(index);
            }
            if crumb.awaits_leaps {
                crumbs.leap_queue.push_back(index);
            }
            crumbs.all.push(crumb);
        }
        if !reader.0.is_empty() {
            return Err(CrumbFileError::Damaged("there is more after the last crumb"));
        }
        crumbs.rebuild_lookups();
        Ok(crumbs)
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn integer(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    fn floats(&mut self, values: &[f32]) {
        for value in values {
            self.0.extend(value.to_le_bytes());
        }
    }

    fn crumb(&mut self, crumb: &Crumb) {
        self.floats(&crumb.position.to_array());
        self.floats(&crumb.normal.to_array());
        let mut flags = 0;
        for (flag, is_set) in [
            (ON_NOTHING, crumb.is_on_nothing),
            (BY_HAND, crumb.is_by_hand),
            (AT_EDGE, crumb.is_at_edge),
            (AWAITS_SPREAD, crumb.awaits_spread),
            (AWAITS_LEAPS, crumb.awaits_leaps),
        ] {
            if is_set {
                flags |= flag;
            }
        }
        self.integer(flags);
        self.integer(crumb.links.len() as u32);
        for &link in &crumb.links {
            self.integer(link);
        }
        self.integer(crumb.leaps.len() as u32);
        for leap in &crumb.leaps {
            self.integer(leap.to);
            self.floats(&[leap.lift]);
        }
    }
}

/// The bytes that are left. No count in them is trusted with an allocation.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn integer(&mut self) -> Result<u32, CrumbFileError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(CrumbFileError::Damaged("it is cut short"))?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*first))
    }

    fn float(&mut self) -> Result<f32, CrumbFileError> {
        let value = f32::from_bits(self.integer()?);
        if value.is_nan() { Err(CrumbFileError::Damaged("a value is not a number")) } else { Ok(value) }
    }

    fn vector(&mut self) -> Result<Vec3, CrumbFileError> {
        Ok(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    fn index(&mut self, count: u32) -> Result<u32, CrumbFileError> {
        let index = self.integer()?;
        if index < count { Ok(index) } else { Err(CrumbFileError::Damaged("a link leads to no crumb")) }
    }

    fn crumb(&mut self, count: u32) -> Result<Crumb, CrumbFileError> {
        let position = self.vector()?;
        let normal = self.vector()?;
        if position.abs().max_element() > FARTHEST || !(0.9..1.1).contains(&normal.length()) {
            return Err(CrumbFileError::Damaged("a crumb lies on no surface"));
        }
        let flags = self.integer()?;
        let mut links = Vec::new();
        for _ in 0..self.integer()? {
            links.push(self.index(count)?);
        }
        let mut leaps = Vec::new();
        for _ in 0..self.integer()? {
            let leap = Leap { to: self.index(count)?, lift: self.float()? };
            if !(0.0..=FARTHEST).contains(&leap.lift) {
                return Err(CrumbFileError::Damaged("a leap has no arc"));
            }
            leaps.push(leap);
        }
        Ok(Crumb {
            position,
            normal,
            is_on_nothing: flags & ON_NOTHING != 0,
            is_by_hand: flags & BY_HAND != 0,
            is_at_edge: flags & AT_EDGE != 0,
            awaits_spread: flags & AWAITS_SPREAD != 0,
            awaits_leaps: flags & AWAITS_LEAPS != 0,
            links,
            leaps,
        })
    }
}
