@tool
extends EditorPlugin
## Uses the dock as a designer would, on a copy of the demo whose key is out of reach.
## It runs when the editor is given `-- dock`, and a further argument is a file for a picture.

const SCENE := "res://broken.tscn"

var _failures := 0


func _enter_tree():
	if "dock" in OS.get_cmdline_user_args():
		_run()


func _check(is_true: bool, what: String):
	print("dock: %s ... %s" % [what, "passed" if is_true else "FAILED"])
	_failures += int(not is_true)


func _frames(count: int):
	for _frame in count:
		await get_tree().process_frame


func _run():
	await _frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	var dock := EditorInterface.get_base_control().find_child("Setpiece", true, false)
	var scene := await _open_broken_demo()
	var player: Node3D = scene.get_node("Player")
	var start := player.transform
	await _audit(dock)
	_check("No route leads to the exit" in dock.get_node("%Status").text, "the verdict")
	var overlays := scene.get_children(true).filter(func(child): return child.has_node("Reachable"))
	_check(overlays.size() == 1 and overlays[0].get_node("Vaults").mesh != null, "the overlays")
	_check(not scene.get_node("Things/Exit").get_gizmos().is_empty(), "a region is outlined")
	dock.get_node("%Findings").get_root().get_first_child().select(0)
	var selected := EditorInterface.get_selection().get_selected_nodes()
	_check(selected.size() == 1 and selected[0].get_parent().name == "Things", "a finding selects its node")

	dock.get_node("%Save").pressed.emit()
	_check(scene.get_node("Automap").baked_map != null, "the map is saved and used")
	_check(player.transform == start, "nothing moves in the editor")
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, SCENE)
	var text := FileAccess.get_file_as_string(SCENE)
	_check(
		"broken.map.res" in text and "Reachable" not in text and "_setpiece" not in text, "the scene is clean"
	)
	await _misuse_every_node(scene)
	if OS.get_cmdline_user_args().size() > 1:
		await _photograph(dock, scene, OS.get_cmdline_user_args()[1])
	get_tree().quit(_failures)


func _open_broken_demo() -> Node:
	var text := FileAccess.get_file_as_string("res://demo/demo.tscn")
	var file := FileAccess.open(SCENE, FileAccess.WRITE)
	file.store_string(text.replace("Vector3(-13.5, 4, -6)", "Vector3(1, 0, -12)"))
	file.close()
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	await _frames(5)
	return EditorInterface.get_edited_scene_root()


func _audit(dock: Node):
	dock.get_node("%Run").pressed.emit()
	_check(dock.get_node("%Progress").visible, "progress is shown")
	while dock.is_processing():
		await _frames(1)


## Each node is added where it does not belong, inspected, and given numbers that are out of range.
func _misuse_every_node(scene: Node):
	var count := 0
	for found in ClassDB.get_inheriters_from_class(&"Node"):
		if not found.begins_with("Setpiece") or "Editor" in found:
			continue
		var node: Node = ClassDB.instantiate(found)
		scene.add_child(node)
		node.owner = scene
		for property in ClassDB.class_get_property_list(found, true):
			if property.type == TYPE_FLOAT:
				node.set(property.name, -1.0)
			elif property.name == "config":
				node.set("config", ClassDB.instantiate(property.hint_string))
		EditorInterface.inspect_object(node)
		node.update_configuration_warnings()
		await _frames(2)
		EditorInterface.inspect_object(null)
		node.free()
		count += 1
	_check(count >= 15, "wrong settings do not crash the editor")


func _photograph(dock: Node, scene: Node, path: String):
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var holder: Node = dock
	while holder.get_parent() is not TabContainer:
		holder = holder.get_parent()
	holder.get_parent().current_tab = holder.get_index(false)
	for hidden in ["Hud", "Things/Roofs"]:
		scene.get_node(hidden).hide()
	await _audit(dock)
	dock.get_node("%Findings").get_root().get_first_child().select(0)
	for _frame in 6:
		camera.look_at_from_position(Vector3(14, 19, 27), Vector3(1, 0, 3))
		await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_jpg(path, 0.88)
