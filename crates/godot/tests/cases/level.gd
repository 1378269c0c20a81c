extends "../case.gd"
## Doors, keys, lifts and the rest.

const DOOR := Vector3(0.2, 2.5, 3)


func _is_blocked_at(x: float) -> bool:
	return not godot_ray(Vector3(x - 0.4, 1.9, 1), Vector3(x + 0.4, 1.9, 1)).is_empty()


func test_a_locked_door_and_its_key_with_a_body_of_the_game_s_own():
	ground()
	var door := thing("door", Vector3(3, 1.25, 0), {key = "red"}, DOOR)
	var key := thing("key", Vector3(-3, 0, 0), {key = "red"}, Vector3.ONE * 0.2)
	var locked := listen(door.locked)
	var body = template_body()
	var visitor = add(SetpieceVisitor.new(), {}, body)
	body.wish = Vector3.RIGHT * 4
	await frames(90)
	near(body.position.x, 2.4, 0.02)
	same(locked, [[body]])
	body.wish = Vector3.LEFT * 4
	await until(func(): return visitor.count("red") == 1)
	await frames()
	check(not key.visible)
	body.wish = Vector3.RIGHT * 4
	await until(func(): return body.position.x > 5)
	await frames(60)
	near(door.position.y, 3.75)


func test_a_turning_door_and_wiring_between_namesakes():
	ground()
	var doors := []
	for x in [3, 9]:
		var door := thing("door", Vector3(x, 1.25, -1.5), {turn = PI / 2, trip = "signal"})
		cube(DOOR, Vector3(0, 0, 1.5), door)
		door.reparent(add(Node3D.new(), {name = "Room%d" % x}))
		door.name = "Door"
		doors.append(door)
	var targets: Array[NodePath] = [^"../Room9/Door"]
	var button := thing("button", Vector3(-5, 1, 0), {targets = targets}, Vector3.ONE * 0.3)
	var fired := listen(doors[1].fired)
	await frames(3)
	check(_is_blocked_at(9))
	button.activate()
	await frames(90)
	same(fired, [[button]])
	near(doors[1].rotation.y, PI / 2)
	near(doors[1].position, Vector3(9, 1.25, -1.5))
	check(_is_blocked_at(3) and not _is_blocked_at(9))


func test_lifts_and_trains_carry_both_sorts_of_body():
	ground()
	var riders := [player(Vector3(0, 0.2, 0)), template_body(Vector3(0, 0.2, 6))]
	add(SetpieceVisitor.new(), {}, riders[1])
	var travel := {travel = Vector3(4, 3, 0), speed = 2.0}
	var lift := thing("lift", Vector3(0, 0.1, 0), travel, Vector3(3, 0.2, 3))
	var with_collider := thing("lift", Vector3(0, 0.1, 6), travel)
	solid(box_shape(Vector3(3, 0.2, 3)), Vector3.ZERO, null, with_collider)
	var arrived := listen(lift.arrived)
	await until(func(): return [1] in arrived)
	await frames(30)
	near(riders[0].position, Vector3(4, 3.2, 0), 0.05)
	near(riders[1].position, Vector3(4, 4.2, 6), 0.15)


func test_a_teleporter_a_jump_pad_and_lava():
	ground()
	add(Marker3D.new(), {name = "There", position = Vector3(-10, 0, 0), rotation = Vector3.UP})
	var targets: Array[NodePath] = [^"../There"]
	thing("teleporter", Vector3(3, 1, 0), {targets = targets})
	thing("jump-pad", Vector3(-6, 0, 0), {velocity = Vector3.UP * 9, size = Vector3.ONE})
	var killed := listen(thing("lava", Vector3(15, 1, 15)).killed)
	var body = template_body()
	var teleported := listen(add(SetpieceVisitor.new(), {}, body).teleported)
	body.wish = Vector3.RIGHT * 4
	await until(func(): return teleported.size() > 0)
	near(body.position, Vector3(-10, 1, 0), 0.2)
	near(body.rotation.y, 1.0)
	await until(func(): return body.position.y > 4.5, 3)
	body.position = Vector3(15, 1, 15)
	await until(func(): return [body] in killed, 1)


func test_the_player_swims_and_climbs():
	ground()
	thing("water", Vector3(-8, 2, 0), {size = Vector3(6, 4, 6)})
	block(Vector3(-3, 0, -6), Vector3(3, 4, -2))
	thing("ladder", Vector3(0, 2, -1.95), {size = Vector3(0.8, 4, 0.1)})
	var hero := player(Vector3(-8, 0.5, 0))
	await until(func(): return hero.get_stance() == &"swimming", 1)
	hero.position = Vector3.ZERO
	hero.drive(Vector3.FORWARD)
	await until(func(): return hero.get_stance() == &"climbing")
	await until(func(): return hero.position.z < -2.5 and hero.position.y > 3.99)


func test_imported_extras_with_a_name_that_godot_changed():
	ground()
	var door := cube(DOOR, Vector3(3, 1.25, 0))
	door.name = "Door.001"
	door.set_meta(&"extras", {setpiece = "door", move = [0, 0, 4], speed = 8})
	var plate := cube(Vector3.ONE, Vector3(-3, 0.5, 0))
	plate.create_trimesh_collision()
	plate.set_meta(&"extras", {setpiece = "trigger", target = "Door.001"})
	var hard := cube(Vector3.ONE, Vector3(0, 0.5, 9))
	hard.set_meta(&"setpiece", "pickup")
	hard.set_meta(&"skills", "hard")
	var level = add(SetpieceLevel.new())
	var activated := listen(level.activated)
	var hero := player()
	hero.drive(Vector3.LEFT)
	await until(func(): return hero.position.x < -4.5)
	near(door.position, Vector3(3, 1.25, 4))
	same(activated, [[plate, hero], [door, null]])
	check(plate.layers == 0 and not hard.visible)
	same(level.get_kind(door), "door")


func test_a_described_door_is_left_to_the_game():
	ground()
	var door = block(Vector3(3, 0, -2), Vector3(3.2, 3, 2))
	var described = add(SetpieceThing.new(), {describes = door}, door)
	player().drive(Vector3.RIGHT)
	await frames(120)
	check(described.is_done())
	near(door.position, Vector3(3.1, 1.5, 0))
	check(_is_blocked_at(3.1))


func test_a_save_fits_after_a_thing_is_added_and_undoes_what_came_later():
	ground()
	var level = add(SetpieceLevel.new())
	var door := thing("door", Vector3(3, 1.25, 0), {speed = 1.0, wait = -1.0}, DOOR)
	var wall := thing("wall", Vector3(9, 1.25, 0), {}, DOOR)
	await frames(2)
	door.activate()
	await frames(60)
	var state := stored(level.save_state())
	var height := door.position.y
	near(height, 2.25, 0.05)
	wall.activate()
	move_child(thing("key", Vector3(-9, 0, 0)), 0)
	await frames(120)
	near(door.position.y, 3.75)
	check(not _is_blocked_at(9))
	check(level.load_state(state))
	near(door.position.y, height)
	await frames(2)
	check(wall.visible and _is_blocked_at(9))


func test_a_wrong_thing_is_named_once():
	thing("lift", Vector3.ZERO, {name = "Hoist"}, Vector3.ONE)
	await frames(10)
	expect_error('node "Hoist": a lift needs')
