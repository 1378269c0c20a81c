extends "../case.gd"
## The manual's GDScript, which is copied into `manual`.


func _scripts_of(page: String) -> Array:
	var pieces := FileAccess.get_file_as_string("res://manual/" + page).split("```gdscript\n")
	return Array(pieces.slice(1)).map(func(piece): return piece.get_slice("```", 0))


func _compiled(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	same(script.reload(), OK)
	return script


func test_every_script_compiles():
	var count := 0
	for page in DirAccess.get_files_at("res://manual"):
		for source in _scripts_of(page):
			_compiled(source)
			count += 1
	check(count >= 10)


func test_the_words_to_translate_are_those_that_are_shown():
	add(Camera3D.new())
	add(SetpieceInteractable.new(), {inspects = true}, cube(Vector3.ONE * 0.3, Vector3.FORWARD))
	await frames(4)
	var prompt: String = find_children("*", "Label", true, false)[0].text
	var template := FileAccess.get_file_as_string("res://addons/setpiece/setpiece.pot")
	check('msgid "%s"' % prompt.trim_prefix("[E] ") in template)


func test_the_first_script_gives_a_real_level_a_map_a_vault_and_a_crawler():
	var file := OS.get_environment("SETPIECE_LEVELS").path_join("godot/zdm2.glb")
	is_ignored = not FileAccess.file_exists(file)
	if is_ignored:
		return
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(file, state)
	var world := Node3D.new()
	for mesh in add(document.generate_scene(state), {}, world).find_children("*", "MeshInstance3D"):
		mesh.create_trimesh_collision()
	var start := Vector3(13.05, -3.62, -13.29)
	var body = template_body(start)
	body.name = "Player"
	body.reparent(world, false)
	world.set_script(_compiled(_scripts_of("godot.md")[0]))
	add(world)
	var map: SetpieceAutomap = world.find_children("*", "SetpieceAutomap", true, false)[0]
	var crawler: SetpieceCrawler = world.find_children("*", "SetpieceCrawler", true, false)[0]
	var caught := listen(crawler.caught)
	await map.baked
	await frames(30)
	check(body.is_on_floor())
	same(map.seen_at(start), SetpieceAutomap.EXPLORED)
	# The roof is at 9.2 m, and no player gets there.
	same(map.seen_at(start * Vector3(1, 0, 1) + Vector3.UP * 9.3), SetpieceAutomap.HIDDEN)
	await until(func(): return caught.size() > 0, 120)

	crawler.free()
	var open := [Vector3.FORWARD, Vector3.BACK, Vector3.LEFT, Vector3.RIGHT].filter(
		func(way): return not body.test_move(body.transform.translated(Vector3.UP * 0.1), way * 3)
	)
	body.basis = Basis.looking_at(open[0])
	solid(box_shape(Vector3(3, 1, 0.3)), body.position + open[0] + Vector3.DOWN * 0.5).basis = body.basis
	var before: Vector3 = body.position
	await tap(&"ui_accept")
	await frames(60)
	check((body.position - before).dot(open[0]) > 1.6)
