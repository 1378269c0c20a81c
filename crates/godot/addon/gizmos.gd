@tool
extends EditorNode3DGizmoPlugin
## Outlines the nodes that have nothing of their own to be seen by in the editor.

const COLOUR := Color(1.0, 0.75, 0.3)
## The kinds of thing that stand on the floor, and those whose shape is that of their children.
const POINTS: PackedStringArray = ["start", "key", "destination", "pickup", "monster", "objective", "note"]
const SOLIDS: PackedStringArray = ["door", "lift", "train", "wall", "button"]
## What is drawn for a point, for a region with no size of its own, and for a crawler.
const POINT_BOX := AABB(Vector3(-0.3, 0, -0.3), Vector3(0.6, 1, 0.6))
const REGION_SIZE := Vector3(2, 2, 2)
const CRAWLER_SIZE := Vector3(0.8, 0.8, 0.8)


func _init() -> void:
	create_material("outline", COLOUR)
	EditorInterface.get_inspector().property_edited.connect(_redraw_selection.unbind(1))


func _get_gizmo_name() -> String:
	return "Setpiece"


func _has_gizmo(node: Node3D) -> bool:
	return (
		node is SetpieceThing
		or node is SetpieceCrawler
		or node is SetpieceGaze
		or node is SetpieceInteractable
	)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var lines: PackedVector3Array = []
	if node is SetpieceThing:
		lines = _outline_thing(node as SetpieceThing)
	elif node is SetpieceCrawler:
		var config := (node as SetpieceCrawler).config
		lines = _edges(_centred(CRAWLER_SIZE * (config.size if config else 1.0)))
	elif node.get(&"size") != Vector3.ZERO:
		lines = _edges(_centred(node.get(&"size")))
	if lines:
		gizmo.add_lines(lines, get_material("outline", gizmo))
		gizmo.add_collision_segments(lines)


func _outline_thing(thing: SetpieceThing) -> PackedVector3Array:
	if thing.kind in POINTS:
		return _edges(POINT_BOX) + PackedVector3Array([Vector3.ZERO, Vector3.FORWARD])
	if thing.kind in SOLIDS:
		return PackedVector3Array([Vector3.ZERO, thing.travel] if thing.travel else [])
	if thing.size:
		return _edges(_centred(thing.size))
	return PackedVector3Array() if thing.get_child_count() else _edges(_centred(REGION_SIZE))


func _centred(size: Vector3) -> AABB:
	return AABB(-size / 2, size)


## A corner's number has a bit for each axis, so an edge joins two that differ in one bit.
func _edges(box: AABB) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				lines.append_array([box.get_endpoint(corner), box.get_endpoint(corner | bit)])
	return lines


func _redraw_selection() -> void:
	for node in EditorInterface.get_selection().get_selected_nodes():
		if node is Node3D and _has_gizmo(node as Node3D):
			(node as Node3D).update_gizmos()
