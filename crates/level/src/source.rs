//! Where each thing and triangle of a level came from, so that a designer can find it in the editor.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use crate::{Bounds, Kind, Level, Thing};

/// A node's path shows this many names at most, since nodes may nest a million deep.
const LONGEST_PATH: usize = 12;

/// A thing or a mesh as its level file has it.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct Source {
    /// Its `classname` in a `.map`. In glTF it is the `class` extra or else the kind, and `mesh` for a plain mesh.
    pub class: String,
    /// Its `targetname`, or the name of its node or OBJ object. It may be empty.
    pub name: String,
    /// Its line in a `.map` or an OBJ file.
    pub line: Option<usize>,
    /// The path of its glTF node, such as `House/Hall/Door`.
    pub node: Option<String>,
    /// Its origin, or the centre of its brushes or its mesh, in the file's own units and axes.
    pub file_position: Vec3,
}

/// An entity or a node that can be fired, or that fires something, and that did not become a thing.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bystander {
    pub source: Source,
    /// The name that things target it by.
    pub listens: Option<String>,
    /// The names that it fires or removes.
    pub targets: Vec<String>,
}

/// An entity, a node or an OBJ object. Things and runs of triangles refer to one by its index.
#[derive(Debug, Clone)]
pub(crate) struct Element {
    pub class: Box<str>,
    pub name: Box<str>,
    pub is_node: bool,
    /// The index of a node's parent.
    pub parent: Option<usize>,
}

/// Where a thing is written in its file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    pub element: usize,
    pub line: Option<usize>,
    pub file_position: Vec3,
}

/// A thing's place, and enough of the thing to know it again after a program has edited the list of things.
#[derive(Debug, Clone)]
struct ThingRecord {
    kind: Kind,
    position: Vec3,
    place: Place,
}

/// Some of the level's triangles that follow one another, and come from one brush or mesh.
#[derive(Debug, Clone)]
struct TriangleRun {
    triangles: Range<u32>,
    element: u32,
    /// Zero in a file that has no lines.
    line: u32,
    is_see_through: bool,
}

/// What a reader notes about its file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sources {
    pub world_to_file: Affine3A,
    elements: Vec<Element>,
    things: Vec<ThingRecord>,
    runs: Vec<TriangleRun>,
}

impl Sources {
    /// Adds an element, and gives its index.
    pub fn add_element(&mut self, element: Element) -> usize {
        self.elements.push(element);
        self.elements.len() - 1
    }

    /// Adds an entity or an OBJ object, and gives its index.
    pub fn add_named(&mut self, class: &str, name: &str) -> usize {
        self.add_element(Element { class: class.into(), name: name.into(), is_node: false, parent: None })
    }

    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    /// Notes where a range of the level's triangles came from. Ranges are added in order.
    pub fn add_triangles(
        &mut self,
        triangles: Range<usize>,
        element: usize,
        line: Option<usize>,
        is_see_through: bool,
    ) {
        if !triangles.is_empty() {
            self.runs.push(TriangleRun {
                triangles: triangles.start as u32..triangles.end as u32,
                element: element as u32,
                line: line.unwrap_or(0) as u32,
                is_see_through,
            });
        }
    }

    /// Brings the records up to date after a reader has moved the things that it added.
    pub fn follow_moves(&mut self, things: &[Thing]) {
        for (record, thing) in self.things.iter_mut().zip(things) {
            record.position = thing.position;
        }
    }

    /// Gives back the room that was made for more.
    pub fn shrink_to_fit(&mut self) {
        self.elements.shrink_to_fit();
        self.things.shrink_to_fit();
        self.runs.shrink_to_fit();
    }

    pub fn describe(&self, place: Place) -> Source {
        let element = &self.elements[place.element];
        Source {
            class: element.class.to_string(),
            name: element.name.to_string(),
            line: place.line,
            node: element.is_node.then(|| self.path(place.element)),
            file_position: place.file_position,
        }
    }

    fn path(&self, node: usize) -> String {
        let mut names = Vec::new();
        let mut next = Some(node);
        while let Some(index) = next {
            if names.len() == LONGEST_PATH {
                names.push("…");
                break;
            }
            names.push(&self.elements[index].name);
            next = self.elements[index].parent;
        }
        names.reverse();
        names.join("/")
    }

    fn run_of(&self, triangle: usize) -> Option<&TriangleRun> {
        let index = self.runs.partition_point(|run| run.triangles.end as usize <= triangle);
        self.runs.get(index).filter(|run| run.triangles.start as usize <= triangle)
    }
}

impl Level {
    /// Where one of its things is written in the level's file. A thing that came from no file is described by its own
    /// class, name and position. An index that no thing has gives an empty description.
    pub fn source_of(&self, thing: usize) -> Source {
        let Some(found) = self.things.get(thing) else { return Source::default() };
        let is_its_record =
            |record: &&ThingRecord| record.kind == found.kind && record.position == found.position;
        let records = &self.sources.things;
        let record = records.get(thing).filter(is_its_record).or_else(|| records.iter().find(is_its_record));
        match record {
            Some(record) => self.sources.describe(record.place),
            None => Source {
                class: found.class.clone(),
                name: found.listens.clone().unwrap_or_else(|| found.name.clone()),
                line: None,
                node: None,
                file_position: self.to_file(found.position),
            },
        }
    }

    /// A point of the world in the units and axes of the level's file.
    pub fn to_file(&self, point: Vec3) -> Vec3 {
        // Adding zero turns a negative zero into one that prints with no sign.
        self.sources.world_to_file.transform_point3(point) + Vec3::ZERO
    }

    /// The brush, node or OBJ object that one of [`Level::triangles`] belongs to, if it came from a file.
    pub(crate) fn source_of_triangle(&self, triangle: usize) -> Option<Source> {
        let run = self.sources.run_of(triangle)?;
        let triangles = self.triangles.get(run.triangles.start as usize..run.triangles.end as usize)?;
        let bounds = Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners));
        Some(self.sources.describe(Place {
            element: run.element as usize,
            line: (run.line > 0).then_some(run.line as usize),
            file_position: self.to_file(bounds.centre()),
        }))
    }

    /// The indices of all the triangles of the brush or mesh that one of [`Level::triangles`] belongs to.
    pub(crate) fn triangles_beside(&self, triangle: usize) -> Range<usize> {
        match self.sources.run_of(triangle) {
            Some(run) => run.triangles.start as usize..self.triangles.len().min(run.triangles.end as usize),
            None => triangle..triangle + 1,
        }
    }

    /// Whether one of [`Level::triangles`] has a material with holes in it, as grass and fences have.
    pub(crate) fn is_see_through(&self, triangle: usize) -> bool {
        self.sources.run_of(triangle).is_some_and(|run| run.is_see_through)
    }

    /// Adds a thing, and notes where the file has it.
    pub(crate) fn push_thing(&mut self, thing: Thing, place: Place) {
        self.sources.things.push(ThingRecord { kind: thing.kind, position: thing.position, place });
        self.things.push(thing);
    }
}
