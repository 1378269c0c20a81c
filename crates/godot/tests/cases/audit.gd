extends "../case.gd"
## The audit of a corridor, from x = -2 to x = 30, with a locked door at x = 10.


func _corridor(key_at: float) -> SetpieceThing:
	block(Vector3(-2, -1, -2), Vector3(30, 0, 2))
	thing("start", Vector3.ZERO)
	thing("exit", Vector3(28, 1, 0))
	thing("key", Vector3(key_at, 0, 0), {key = "red"})
	return thing("door", Vector3(10, 1.5, 0), {key = "red"}, Vector3(0.2, 3, 6))


func _audit() -> SetpieceAudit:
	var audit := SetpieceAudit.new()
	check(audit.start(self))
	while not audit.poll():
		await frames()
	same(audit.get_error(), "")
	return audit


func _run_headless(arguments: Array) -> Array:
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var command := ["--headless", "--path", project, "-s", "addons/setpiece/audit.gd", "--"]
	return [OS.execute(OS.get_executable_path(), command + arguments, output, true), output[0]]


func test_a_sound_level_is_played():
	_corridor(5)
	block(Vector3(20, 0, -2), Vector3(20.3, 1, 0))
	block(Vector3(0, -1, 20), Vector3(10, 0, 30))
	var audit := await _audit()
	var summary := audit.get_summary()
	check(summary.completable and summary.played)
	near(summary.route_length, 27.0, 1)
	same([summary.vaultable_walls, audit.get_findings()], [1, []])
	near(audit.get_overlay("dropped").get_aabb().end.z, 30.0, 0.5)
	near(audit.get_overlay("reachable").get_aabb().size.x, 32.0, 0.8)
	near(audit.get_overlay("vaults").get_aabb().get_center(), Vector3(20.15, 0.5, -1), 0.6)
	check(audit.get_overlay("route") != null)


func test_a_finding_names_the_thing_at_fault():
	var door := _corridor(15)
	var audit := await _audit()
	check(not audit.get_summary().completable)
	check(audit.get_findings().any(func(finding): return door in finding.nodes))


func test_a_finding_names_a_plain_body_that_is_in_the_way():
	_corridor(5)
	var holder: Node = self
	for _depth in 14:
		holder = add(Node3D.new(), {}, holder)
	var lintel = block(Vector3(20, 1.2, -3), Vector3(21, 9, 3), null, holder)
	var audit := await _audit()
	check(audit.get_findings().any(func(finding): return lintel in finding.nodes))


func test_an_empty_scene_and_missing_rules_say_why():
	var audit := SetpieceAudit.new()
	check(not audit.start(self) and "no static collider" in audit.get_error())
	_corridor(5)
	audit.rules_file = "res://none.toml"
	check(not audit.start(self) and "none.toml" in audit.get_error())


func test_the_command_fails_a_build():
	var door := _corridor(15)
	var level := Node3D.new()
	for child in get_children():
		child.reparent(level, false)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	door.name = "RedDoor"
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	ResourceSaver.save(scene, "user://locked.tscn")
	var denied := _run_headless(["user://locked.tscn", "--deny", "all", "--report=user://reports"])
	same(denied[0], 1)
	check("No route leads to the exit" in denied[1] and "RedDoor" in denied[1], denied[1])
	same(DirAccess.get_files_at("user://reports").size(), 2)
	same(_run_headless(["user://locked.tscn", "--deny", "trap"])[0], 0)
	same(_run_headless(["user://locked.tscn", "--deny", "typo"])[0], 2)
	same(_run_headless(["res://none.tscn"])[0], 2)
