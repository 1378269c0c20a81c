extends SceneTree
## Audits scenes with no window, for a build machine.

const Verdict := preload("verdict.gd")
const USAGE := """\
godot --headless -s addons/setpiece/audit.gd -- SCENE... [FLAGS]

  --deny KIND[,KIND]  Exit with 1 on findings of these kinds, or of `all`, that the rules do not accept
  --rules FILE.toml   The game's weapons, monsters, walker and accepted findings
  --skill SKILL       easy, normal or hard
  --report FOLDER     Write a web page and a JSON file for each scene"""
const EXIT_DENIED := 1
const EXIT_ERROR := 2
## CSG makes its collision shapes, and many scripts make their level, in the first frames.
const FRAMES_TO_SETTLE := 2

var _scenes: PackedStringArray = []
var _denied: PackedStringArray = []
var _flags: Dictionary[String, String] = {"--rules": "", "--skill": "normal", "--report": ""}


func _initialize() -> void:
	var fault := _read_arguments(OS.get_cmdline_user_args())
	if fault:
		printerr("error: %s\n\n%s" % [fault, USAGE])
		quit(EXIT_ERROR)
		return
	paused = true
	var status := 0
	for scene in _scenes:
		status = maxi(status, await _audit(scene))
	quit(status)


## Returns what is wrong with them, if anything is.
func _read_arguments(arguments: PackedStringArray) -> String:
	var words: Array[String] = []
	for argument in arguments:
		words.append_array(argument.split("=", true, 1) if argument.begins_with("--") else [argument])
	while words:
		var word: String = words.pop_front()
		if not word.begins_with("--"):
			_scenes.append(word)
		elif word != "--deny" and word not in _flags:
			return "there is no flag %s" % word
		elif words.is_empty():
			return "%s needs a value" % word
		elif word == "--deny":
			_denied.append_array(words.pop_front().split(","))
		else:
			_flags[word] = words.pop_front()
	var kinds := SetpieceAudit.get_finding_kinds()
	for kind in _denied:
		if kind != "all" and kind not in kinds:
			return "`%s` is not a kind of finding: use all, %s" % [kind, ", ".join(kinds)]
	return "" if _scenes else "name a scene"


## Returns the exit status for one scene.
func _audit(path: String) -> int:
	var packed := (load(path) as PackedScene) if ResourceLoader.exists(path) else null
	if packed == null:
		printerr("error: %s: there is no such scene, or it has not been imported" % path)
		return EXIT_ERROR
	var scene := packed.instantiate()
	root.add_child(scene)
	for _frame in FRAMES_TO_SETTLE:
		await process_frame
	var audit := SetpieceAudit.new()
	audit.rules_file = _flags["--rules"]
	audit.skill = _flags["--skill"]
	var status := EXIT_ERROR
	if audit.start(scene) and audit.wait():
		status = maxi(_print(path, scene, audit), _write_report(path, audit))
	else:
		printerr("error: %s: %s" % [path, audit.get_error()])
	scene.free()
	return status


func _print(path: String, scene: Node, audit: SetpieceAudit) -> int:
	var summary := audit.get_summary()
	for warning: String in summary.warnings:
		printerr("warning: %s: %s" % [path, _as_text(warning)])
	print(path)
	for line in Verdict.lines(summary):
		print("  ", line)
	var status := 0
	for finding in audit.get_findings():
		var accepted := " (accepted)" if finding.is_accepted else ""
		print("  %s: %s%s" % [finding.kind, _as_text(finding.message), accepted])
		for node: Node in finding.nodes:
			print("    ", _as_text(scene.get_path_to(node)))
		if _is_denied(finding):
			status = EXIT_DENIED
	return status


func _is_denied(finding: Dictionary) -> bool:
	if finding.is_accepted:
		return false
	for kind: String in finding.kinds:
		if kind in _denied:
			return true
	return "all" in _denied


func _write_report(path: String, audit: SetpieceAudit) -> int:
	var folder := _flags["--report"]
	if folder.is_empty():
		return 0
	DirAccess.make_dir_recursive_absolute(folder)
	var stem := folder.path_join(path.trim_prefix("res://").get_basename().validate_filename())
	var texts := {stem + ".html": audit.get_report(), stem + ".json": audit.get_json()}
	for file_path: String in texts:
		var file := FileAccess.open(file_path, FileAccess.WRITE)
		if file == null or not file.store_string(texts[file_path]):
			printerr("error: %s cannot be written" % file_path)
			return EXIT_ERROR
		print("  wrote ", file_path)
	return 0


## A name may hold characters that a terminal would obey.
func _as_text(text: String) -> String:
	return text.strip_escapes()
