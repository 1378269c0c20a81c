extends "../case.gd"
## The map, its fog, its markers and its screen.


func _baked(properties := {}) -> SetpieceAutomap:
	var map = add(SetpieceAutomap.new(), properties)
	await until(map.is_baked)
	await frames(3)
	return map


func _walker(at := Vector3.ZERO) -> Node3D:
	return add(Node3D.new(), {position = at})


## A corridor 4 m wide, from x = -2 to x = 78.
func _corridor(parent: Node = self):
	return block(Vector3(-2, -1, -2), Vector3(78, 0, 2), null, parent)


func _walk(explorer: Node3D, to: Vector3):
	while explorer.position != to:
		explorer.position = explorer.position.move_toward(to, 0.3)
		await frames()


func _ids(map: SetpieceAutomap) -> Array:
	return map.get_markers().map(func(marker): return marker.id)


func test_with_nothing_set_it_maps_the_floor_and_leaves_out_an_island():
	ground(10)
	block(Vector3(30, -1, 0), Vector3(40, 0, 10))
	add(Camera3D.new(), {position = Vector3.UP * 1.6})
	var map = add(SetpieceAutomap.new())
	same(map.get_area(), 0.0)
	await map.baked
	near(map.get_area(), 400.0, 20)


func test_the_fog_clears_around_the_explorer():
	_corridor()
	var explorer := _walker()
	var map := await _baked({explorer = explorer})
	same([4, 20, 30].map(func(x): return map.seen_at(Vector3(x, 0, 0))), [2, 1, 0])
	await _walk(explorer, Vector3(30, 0, 0))
	same([20, 50, 60].map(func(x): return map.seen_at(Vector3(x, 0, 0))), [2, 1, 0])
	same(map.seen_at(Vector3.INF), SetpieceAutomap.HIDDEN)


func test_it_is_baked_for_the_explorer_s_own_size_and_vault():
	_corridor()
	block(Vector3(10, 0, -2), Vector3(10.3, 1.25, 2))
	block(Vector3(20, 1.9, -2), Vector3(21, 6, 2))
	var body = template_body()
	var map := await _baked({explorer = body})
	near(map.get_area(), 12.0 * 4, 4)
	add(SetpieceVault.new(), {}, body)
	map.bake()
	await map.baked
	near(map.get_area(), 22.0 * 4, 8)


func test_it_waits_for_a_level_and_grows_with_it():
	var map = add(SetpieceAutomap.new(), {explorer = _walker()})
	var failed := listen(map.failed)
	await frames(30)
	same(failed.size(), 1)
	ground(5)
	await map.baked
	near(map.get_area(), 100.0, 8)
	await frames(3)
	block(Vector3(5, -1, -5), Vector3(15, 0, 5))
	await map.baked
	near(map.get_area(), 200.0, 12)
	same(map.seen_at(Vector3.ZERO), 2)


func test_it_follows_the_explorer_to_where_the_game_has_taken_them():
	ground(5)
	block(Vector3(100, -1, -5), Vector3(110, 0, 5))
	var explorer := _walker()
	var map := await _baked({explorer = explorer})
	explorer.position.x = 101
	await _walk(explorer, Vector3(106, 0, 0))
	await until(func(): return map.seen_at(explorer.position) == 2)
	var state := stored(map.save_state())
	map.free()
	explorer.position.x = 0
	map = await _baked({explorer = explorer})
	check(map.load_state(state))
	await until(func(): return map.seen_at(Vector3(106, 0, 0)) == 2)


func test_each_level_keeps_its_fog():
	var explorer := _walker()
	var map = add(SetpieceAutomap.new(), {explorer = explorer})
	var seen := []
	for file in ["res://first.tscn", "res://second.tscn", "res://first.tscn"]:
		explorer.position = Vector3.ZERO
		var scene = add(Node3D.new(), {scene_file_path = file})
		_corridor(scene)
		await map.baked
		seen.append(map.seen_at(Vector3(40, 0, 0)))
		if file.contains("first"):
			await _walk(explorer, Vector3(40, 0, 0))
		scene.free()
		await frames(2)
		check(not map.is_baked())
	same(seen, [0, 0, 2])


func test_markers_follow_the_things_and_a_described_door():
	_corridor()
	var door = block(Vector3(10, 0, -2), Vector3(10.2, 5, 2))
	var described = add(SetpieceThing.new(), {describes = door, key = "red", name = "Gate"}, door)
	var key := thing("key", Vector3(3, 0, 0), {key = "red"})
	var map := await _baked({explorer = _walker()})
	near(map.get_area(), 320.0, 25)
	same(_ids(map), ["start", "red"])
	key.activate()
	described.mark_tried()
	map.add_marker("radio", Vector3(70, 0, 0))
	await frames(2)
	same(_ids(map), ["start", "Gate", "radio"])
	described.activate()
	check(map.finish_marker("radio"))
	await frames(2)
	same(_ids(map), ["start"])
	check(not map.finish_marker("nothing"))
	expect_error("no marker with the id `nothing`")


func test_a_save_is_loaded_before_the_bake():
	_corridor()
	var explorer := _walker()
	var map := await _baked({explorer = explorer})
	await _walk(explorer, Vector3(40, 0, 0))
	var state := stored(map.save_state())
	map.free()
	explorer.position = Vector3.ZERO
	map = SetpieceAutomap.new()
	check(map.load_state(state))
	await add(map, {explorer = explorer}).baked
	same(map.seen_at(Vector3(40, 0, 0)), 2)
	map.forget()
	same(map.seen_at(Vector3(40, 0, 0)), 0)


func test_a_map_that_was_baked_ahead_of_time():
	var corridor = _corridor()
	var audit := SetpieceAudit.new()
	check(audit.start(self) and audit.wait())
	same(ResourceSaver.save(audit.get_map(), "user://ahead.res"), OK)
	corridor.free()
	var map := await _baked({explorer = _walker(), baked_map = load("user://ahead.res")})
	near(map.get_area(), 320.0, 25)
	same(map.seen_at(Vector3.ZERO), 2)
	map.baked_map = SetpieceBakedMap.new()
	await map.failed
	expect_error("there is no map")


func test_the_keys_open_steer_and_close_it():
	_corridor()
	var map := await _baked({explorer = _walker(), shows_screen = false})
	var screen = add(SetpieceMapScreen.new(), {size = Vector2(800, 600)})
	await tap(&"setpiece_map")
	check(map.is_open and get_tree().paused)
	await frames(30)
	near(screen.get_camera_transform().origin.length(), 42.0, 0.1)
	Input.action_press(&"setpiece_map_zoom_in")
	await frames(60)
	check(screen.get_camera_transform().origin.length() < 20)
	await tap(&"setpiece_map_first_person")
	near(screen.get_camera_transform().origin, Vector3.ZERO)
	await tap(&"setpiece_map_palette")
	await tap(&"setpiece_map_mode")
	same([map.palette, map.mode], ["amber", "map-only"])
	await tap(&"setpiece_map")
	check(not map.is_open and not get_tree().paused)


func test_it_stays_shut_in_the_game_s_pause_and_ends_its_own_when_freed():
	_corridor()
	var map := await _baked({explorer = _walker()})
	get_tree().paused = true
	await tap(&"setpiece_map")
	check(not map.is_open)
	get_tree().paused = false
	await tap(&"setpiece_map")
	check(get_tree().paused)
	map.free()
	check(not get_tree().paused)
