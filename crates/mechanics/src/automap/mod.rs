//! An automap with fog of war.
//!
//! An [`Automap`] is the baked floor of a level. A [`Fog`] follows the player over it, [`Markers`]
//! says what is pinned to it, and a [`View`] is the camera that looks at it. A [`Save`] keeps fog
//! and markers, and still applies after the level has been edited and baked again.

mod atlas;
mod captions;
mod exploration;
mod fog;
mod follow;
mod icons;
mod lattice;
mod legend;
mod look;
mod map;
mod markers;
mod mesh;
mod palette;
mod pins;
mod save;
mod view;

pub use atlas::Atlas;
pub use captions::Caption;
pub use exploration::Exploration;
pub use fog::{Fog, FogConfig, FogEvent, Seen};
pub use icons::icon;
pub use lattice::{Facet, Lattice};
pub use legend::{Legend, LegendRow};
pub use look::{FloorLook, STOREYS_IN_LOOK};
pub use map::{Automap, Floor, Storey, Surface};
pub use markers::{Marker, MarkerKind, Markers, Progress, UnknownMarker};
pub use mesh::{FloorMesh, MeshPart};
pub use palette::Palette;
pub use pins::{Framing, Pin};
pub use save::{NewerSave, Save};
pub use view::{Mode, View, ViewConfig, ViewControls, ViewInput};
