//! Properties that hold another node, or a config.

use std::{cell::OnceCell, marker::PhantomData};

use godot::{
    meta::{ClassId, shape::GodotShape},
    obj::{Bounds, bounds, cap::GodotDefault},
    prelude::*,
};

use super::{nodes, settings::ConfigResource};

/// A node that may be freed at any moment, and is then simply absent.
pub struct NodeRef<T> {
    id: Option<InstanceId>,
    class: PhantomData<T>,
}

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self { id: None, class: PhantomData }
    }
}

impl<T: Inherits<Node>> NodeRef<T> {
    pub fn new(node: &Gd<T>) -> Self {
        Self { id: Some(node.instance_id()), class: PhantomData }
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.id?).ok()
    }

    /// The node, if it is in the scene tree, where alone it has a global transform.
    pub fn in_tree(&self) -> Option<Gd<T>> {
        self.get().filter(|node| node.clone().upcast::<Node>().is_inside_tree())
    }

    /// Frees the node at the end of the frame, and forgets it.
    pub fn free(&mut self) {
        if let Some(node) = self.get() {
            node.upcast::<Node>().queue_free();
        }
        self.id = None;
    }
}

impl<T: Inherits<Node>> From<Option<Gd<T>>> for NodeRef<T> {
    fn from(node: Option<Gd<T>>) -> Self {
        node.as_ref().map(Self::new).unwrap_or_default()
    }
}

impl<T: Inherits<Node>> GodotConvert for NodeRef<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<T>>::godot_shape()
    }
}

impl<T: Inherits<Node>> Var for NodeRef<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Self::Via {
        field.get()
    }

    fn var_set(field: &mut Self, node: Self::Via) {
        *field = node.into();
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        field.get()
    }

    fn var_pub_set(field: &mut Self, node: Self::PubType) {
        *field = node.into();
    }
}

impl<T: Inherits<Node>> Export for NodeRef<T> {
    fn as_node_class() -> Option<ClassId> {
        Some(T::class_id())
    }
}

/// A config resource that need not be set. In a running game it is made when a script first asks for it, so that
/// `node.config.speed = 2.0` always works.
pub struct ConfigRef<T: GodotClass>(OnceCell<Gd<T>>);

impl<T: GodotClass> Default for ConfigRef<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T: ConfigResource> ConfigRef<T> {
    /// The core's config, which is its default while there is no resource.
    pub fn read(&self) -> T::Config {
        self.0.get().map(|resource| resource.bind().to_config()).unwrap_or_default()
    }
}

impl<T: GodotClass> GodotConvert for ConfigRef<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<T>>::godot_shape()
    }
}

impl<T: GodotDefault + Bounds<Memory = bounds::MemRefCounted>> Var for ConfigRef<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Self::Via {
        if nodes::is_editor() { field.0.get().cloned() } else { Some(field.0.get_or_init(T::new_gd).clone()) }
    }

    fn var_set(field: &mut Self, resource: Self::Via) {
        field.0 = resource.map(OnceCell::from).unwrap_or_default();
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, resource: Self::PubType) {
        Self::var_set(field, resource);
    }
}

impl<T: GodotDefault + Bounds<Memory = bounds::MemRefCounted>> Export for ConfigRef<T> {}
