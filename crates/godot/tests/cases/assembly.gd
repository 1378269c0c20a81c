extends "../case.gd"
## A cart with two like wheels and a flag.


func _puzzle() -> SetpieceAssembly:
	add(Camera3D.new(), {position = Vector3(0, 1.2, 1.5)})
	var cart := Node3D.new()
	cube(Vector3(0.6, 0.2, 0.3), Vector3(0, 0.1, 0), cart).name = "Body"
	cube(Vector3(0.1, 0.1, 0.04), Vector3(-0.2, 0.05, 0.17), cart).name = "Left"
	cube(Vector3(0.1, 0.1, 0.04), Vector3(0.2, 0.05, 0.17), cart).name = "Right"
	cube(Vector3(0.05, 0.3, 0.05), Vector3(0, 0.35, 0), cart).name = "Flag"
	var puzzle := SetpieceAssembly.new()
	puzzle.add_child(cart)
	return add(puzzle, {position = Vector3.UP})


func _click(point: Vector3):
	var at := get_viewport().get_camera_3d().unproject_position(point)
	var motion := InputEventMouseMotion.new()
	motion.position = at
	get_viewport().push_input(motion, true)
	await frames(2)
	for is_pressed in [true, false]:
		var click := InputEventMouseButton.new()
		click.position = at
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = is_pressed
		get_viewport().push_input(click, true)
	await frames(4)


func test_it_is_used_and_played_with_the_mouse():
	var puzzle := _puzzle()
	var own_camera := get_viewport().get_camera_3d()
	var placed := listen(puzzle.part_placed)
	await frames(5)
	var flag: Node3D = puzzle.get_parts()[2]
	check(absf(flag.global_position.x) > 0.3)
	near(flag.global_position.y, 1.025)
	await tap(&"setpiece_interact")
	await frames(60)
	check(puzzle.is_entered() and get_viewport().get_camera_3d() != own_camera)
	await _click(flag.global_position)
	await _click(Vector3(0, 1.4, 0))
	await until(func(): return placed == [[flag]], 3)
	near(puzzle.get_child(0).to_local(flag.global_position), Vector3(0, 0.35, 0))
	near(flag.global_position.y, 1.35)
	await tap(&"setpiece_back")
	await until(func(): return get_viewport().get_camera_3d() == own_camera, 2)
	check(not SetpieceInteractor.is_engaged(self))


func test_like_parts_swap_others_are_refused_and_a_save_keeps_them():
	var puzzle := _puzzle()
	var parts := puzzle.get_parts()
	same(parts.map(func(part): return part.name), [&"Left", &"Right", &"Flag"])
	var refused := listen(puzzle.part_refused)
	puzzle.pick_part(parts[0])
	puzzle.pick_slot(parts[2])
	puzzle.pick_slot(parts[1])
	await frames(120)
	same(refused, [[parts[0]]])
	near(puzzle.get_child(0).to_local(parts[0].global_position), Vector3(0.2, 0.05, 0.17))
	var state := stored(puzzle.save_state())
	puzzle.free()
	puzzle = _puzzle()
	check(puzzle.load_state(state))
	var finished := listen(puzzle.finished)
	parts = puzzle.get_parts()
	for pair in [[1, 0], [2, 2]]:
		puzzle.pick_part(parts[pair[0]])
		puzzle.pick_slot(parts[pair[1]])
		await frames(120)
	same(finished.size(), 1)


func test_a_model_of_one_piece_says_so():
	var puzzle = add(SetpieceAssembly.new())
	var failed := listen(puzzle.failed)
	cube(Vector3.ONE, Vector3.ZERO, puzzle)
	await frames(5)
	same(failed.size(), 1)
	expect_error("cannot be a puzzle")
