@tool
extends VBoxContainer
## Bakes and audits the open scene, lays the results over the 3D view, and lists the findings.

const Verdict := preload("verdict.gd")
## The project setting that holds the path of the audit's rules.
const RULES_SETTING := "setpiece/audit/rules_file"
## How large the ball is that marks the chosen finding, in metres.
const MARK_RADIUS := 0.35

## The editor's history, which the plugin hands over.
var undo_redo: EditorUndoRedoManager

var _audit := SetpieceAudit.new()
var _findings: Array[Dictionary] = []
## Holds the overlays. It has no owner, so it is never saved with the scene.
var _overlays: Node3D
var _mark: MeshInstance3D

@onready var _run: Button = %Run
@onready var _save: Button = %Save
@onready var _progress: ProgressBar = %Progress
@onready var _status: Label = %Status
@onready var _layers: Container = %Layers
@onready var _list: Tree = %Findings


func _ready() -> void:
	set_process(false)
	if is_part_of_edited_scene():
		return
	if not ProjectSettings.has_setting(RULES_SETTING):
		ProjectSettings.set_setting(RULES_SETTING, "")
	ProjectSettings.set_initial_value(RULES_SETTING, "")
	ProjectSettings.set_as_basic(RULES_SETTING, true)
	ProjectSettings.add_property_info(
		{name = RULES_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_FILE, hint_string = "*.toml"}
	)
	_run.pressed.connect(_on_run_pressed)
	_save.pressed.connect(_save_map)
	_list.item_selected.connect(_on_finding_selected)
	for layer: CheckBox in _layers.get_children():
		layer.toggled.connect(_show_layers.unbind(1))
	clear()


func _exit_tree() -> void:
	_remove_overlays()


func _process(_delta: float) -> void:
	if not _audit.poll():
		_progress.value = _audit.get_progress()
		_status.text = _audit.get_stage() + "…"
		return
	_set_busy(false)
	if _audit.get_error():
		_status.text = "There is no audit: %s." % _audit.get_error()
	else:
		_show_results()


## Drops the results, and any work that is under way.
func clear() -> void:
	_audit.cancel()
	_set_busy(false)
	_remove_overlays()
	_list.clear()
	_save.disabled = true
	_status.text = "Find the floor that the player can reach, and have a bot play the level."


func _on_run_pressed() -> void:
	var was_busy := is_processing()
	clear()
	if was_busy:
		return
	_audit.rules_file = ProjectSettings.get_setting(RULES_SETTING, "")
	_audit.start(EditorInterface.get_edited_scene_root())
	_set_busy(true)


func _set_busy(is_busy: bool) -> void:
	set_process(is_busy)
	_progress.visible = is_busy
	_run.text = "Cancel" if is_busy else "Bake and Audit"


func _show_results() -> void:
	var summary := _audit.get_summary()
	_findings = _audit.get_findings()
	_save.disabled = false
	var lines := Verdict.lines(summary)
	if _findings.is_empty():
		lines.append("There are no findings.")
	_status.text = "\n".join(lines)

	_list.create_item()
	for index in _findings.size():
		var finding := _findings[index]
		var icon := &"StatusSuccess" if finding.is_accepted else &"StatusError"
		_add_row("%s: %s" % [finding.kind.capitalize(), finding.message], icon).set_metadata(0, index)
	for warning: String in summary.warnings:
		_add_row(warning, &"StatusWarning").set_selectable(0, false)
	_add_overlays()


func _add_row(text: String, icon: StringName) -> TreeItem:
	var row := _list.create_item()
	row.set_text(0, text)
	row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	row.set_icon(0, get_theme_icon(icon, &"EditorIcons"))
	return row


func _add_overlays() -> void:
	_overlays = Node3D.new()
	_overlays.top_level = true
	for layer: CheckBox in _layers.get_children():
		var overlay := MeshInstance3D.new()
		overlay.name = layer.name
		overlay.mesh = _audit.get_overlay(layer.name.to_lower())
		overlay.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		_overlays.add_child(overlay)
	_mark = _make_mark()
	_overlays.add_child(_mark)
	EditorInterface.get_edited_scene_root().add_child(_overlays, false, Node.INTERNAL_MODE_BACK)
	_show_layers()


func _make_mark() -> MeshInstance3D:
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.no_depth_test = true
	paint.albedo_color = Color.ORANGE_RED
	var ball := SphereMesh.new()
	ball.radius = MARK_RADIUS
	ball.height = 2.0 * MARK_RADIUS
	ball.material = paint
	var mark := MeshInstance3D.new()
	mark.mesh = ball
	mark.hide()
	return mark


func _show_layers() -> void:
	if not is_instance_valid(_overlays):
		return
	for layer: CheckBox in _layers.get_children():
		(_overlays.get_node(NodePath(layer.name)) as Node3D).visible = layer.button_pressed


func _remove_overlays() -> void:
	if is_instance_valid(_overlays):
		_overlays.queue_free()
	_overlays = null


func _on_finding_selected() -> void:
	var index: int = _list.get_selected().get_metadata(0)
	# The nodes are looked up again, since some may have been deleted since the audit.
	var finding: Dictionary = _audit.get_findings()[index]
	if is_instance_valid(_mark):
		_mark.position = finding.position
		_mark.show()
	for node: Node in finding.nodes:
		if node.is_inside_tree():
			EditorInterface.get_selection().clear()
			EditorInterface.get_selection().add_node(_selectable(node))
			return


## A node inside an instanced scene is not in the scene dock, so its instance stands for it.
func _selectable(node: Node) -> Node:
	var scene := EditorInterface.get_edited_scene_root()
	while node != scene and node.owner != scene:
		if node.owner != null and scene.is_editable_instance(node.owner):
			break
		node = node.get_parent()
	return node


func _save_map() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene.scene_file_path.is_empty():
		_status.text = "Save the scene first. Its map is kept beside it."
		return
	var path := scene.scene_file_path.get_basename() + ".map.res"
	var map := _audit.get_map()
	var error := ResourceSaver.save(map, path)
	if error != OK:
		_status.text = "%s cannot be written: %s." % [path, error_string(error)]
		return
	map.take_over_path(path)
	EditorInterface.get_resource_filesystem().update_file(path)
	_status.text = "The map is in %s. Give it to a SetpieceAutomap as its Baked Map." % path
	for automap in scene.find_children("*", "SetpieceAutomap"):
		if automap.owner == scene:
			undo_redo.create_action("Use Baked Map")
			undo_redo.add_do_property(automap, &"baked_map", map)
			undo_redo.add_undo_property(automap, &"baked_map", automap.get(&"baked_map"))
			undo_redo.commit_action()
			_status.text = "The map is in %s, and %s uses it." % [path, automap.name]
