extends "../case.gd"
## What is true of every node: it can be freed, misused and loaded from an old save.

const BAD_NUMBERS := [NAN, INF, -1.0, 0.0, 1e30]


func _classes(base: StringName) -> Array:
	var ours := Array(ClassDB.get_inheriters_from_class(base))
	ours = ours.filter(func(found): return found.begins_with("Setpiece"))
	return ours.filter(func(found): return "Editor" not in found and ClassDB.can_instantiate(found))


## A scene in which every node is at work. It gives all of its nodes.
func _busy_scene() -> Array:
	var scene = add(Node3D.new(), {name = "Busy"})
	ground(8).reparent(scene)
	block(Vector3(2, 0, -1.3), Vector3(6, 1, -1), null, scene)
	var hero := player(Vector3.ZERO, {third_person = true})
	var body = template_body(Vector3(4, 0, 0))
	var door := thing("door", Vector3(-1, 1, 0), {}, Vector3(0.2, 2, 2))
	for node in [hero, body, door]:
		node.reparent(scene)
	add(SetpieceVault.new(), {}, body).try_vault(Vector3.FORWARD)
	add(SetpieceVisitor.new(), {}, body)
	add(SetpieceHandIK.new(), {}, add(Skeleton3D.new(), {}, scene))
	add(SetpieceLevel.new(), {}, scene)
	add(SetpieceAutomap.new(), {explorer = hero}, scene)
	add(SetpieceMapScreen.new(), {size = Vector2(400, 300)}, scene)
	add(SetpieceCrawler.new(), {prey = hero, position = Vector3(0, 0, 4)}, scene)
	add(SetpieceSpell.new(), {}, hero)
	var crate = block(Vector3(-0.5, 0, -3), Vector3(1, 2, -2), RigidBody3D.new(), scene)
	cube(Vector3.ONE, Vector3.ZERO, crate)
	add(SetpieceScalable.new(), {}, crate)
	add(SetpieceGaze.new(), {}, crate)
	var usable = add(SetpieceInteractable.new(), {inspects = true}, crate)
	var interactor = add(SetpieceInteractor.new(), {}, scene)
	var puzzle = add(SetpieceAssembly.new(), {}, scene)
	var model = add(Node3D.new(), {}, puzzle)
	cube(Vector3.ONE, Vector3.ZERO, model)
	puzzle.pick_part(cube(Vector3.ONE * 0.2, Vector3.UP, model))
	if randf() < 0.3:
		interactor.inspect(usable)
	elif randf() < 0.3:
		puzzle.enter()
	Input.action_press(&"setpiece_grow")
	return [scene] + scene.find_children("*", "", true, false)


func test_any_node_is_freed_or_moved_at_any_moment():
	seed(11)
	for _round in 40:
		var all := _busy_scene()
		var scene: Node = all[0]
		await frames(randi() % 20)
		all = all.slice(1)
		all.shuffle()
		for node in all.slice(0, 12):
			if not is_instance_valid(node) or not node.is_inside_tree():
				continue
			var parent: Node = node.get_parent()
			match randi() % 3:
				0:
					node.free()
				1:
					node.queue_free()
				2:
					parent.remove_child(node)
					parent.add_child(node)
			await frames(randi() % 3)
		scene.free()
	same(get_child_count(true), 0)
	check(not get_tree().paused)


func test_a_handler_calls_the_node_back_and_frees_it():
	ground()
	block(Vector3(-3, 0, -1.3), Vector3(3, 1, -1))
	var body = template_body()
	var vault = add(SetpieceVault.new(), {}, body)
	vault.finished.connect(
		func(_velocity):
			check(vault.try_vault(Vector3.BACK))
			body.queue_free()
	)
	vault.try_vault(Vector3.FORWARD)
	var reference = weakref(body)
	await until(func(): return reference.get_ref() == null)


func test_a_wrong_setting_is_one_error_and_the_default_is_used():
	ground()
	var hero := player()
	hero.config.walk_speed = -3
	hero.drive(Vector3.RIGHT)
	await frames(60)
	expect_error("`walk_speed` is -3, and must be from 0 to 100")
	near(hero.velocity.x, 2.6)
	add(SetpieceCrawler.new()).config.stalk_speed = NAN
	await frames(10)
	expect_error("`stalk_speed` is NaN")


func test_no_number_breaks_a_node():
	for number in BAD_NUMBERS:
		var all := _busy_scene()
		await frames(10)
		for node in all.filter(func(node): return node.get_class().begins_with("Setpiece")):
			for object in _with_configs(node):
				for property in ClassDB.class_get_property_list(object.get_class(), true):
					if property.type == TYPE_FLOAT:
						var before = object.get(property.name)
						object.set(property.name, number)
						await frames(2)
						object.set(property.name, before)
		all[0].free()
	var complaints := errors.filter(func(error): return error.begins_with("Setpiece"))
	check(complaints.size() > 50)
	for complaint in complaints:
		errors.erase(complaint)


func _with_configs(node: Node) -> Array:
	var objects := [node]
	for property in ClassDB.class_get_property_list(node.get_class(), true):
		if property.name.ends_with("config"):
			objects.append(node.get(property.name))
	return objects


func test_each_node_does_no_harm_alone_and_refuses_a_wrong_save():
	for found in _classes(&"Node"):
		var node: Node = add(ClassDB.instantiate(found))
		await frames(3)
		if node.has_method(&"save_state"):
			var state: Dictionary = stored(node.save_state())
			check(node.load_state(state), found)
			var faults := {"version 2": {version = 2}, "damaged": {state = "{"}, "Other": {"class": "Other"}}
			for words in faults:
				check(not node.load_state(state.merged(faults[words], true)))
				expect_error(words)
		node.free()


func test_a_scene_is_loaded_on_another_thread():
	var scene := PackedScene.new()
	var crawler := SetpieceCrawler.new()
	crawler.config.size = 2
	scene.pack(crawler)
	crawler.free()
	ResourceSaver.save(scene, "user://threaded.tscn")
	var thread := Thread.new()
	thread.start(func(): return load("user://threaded.tscn").instantiate())
	while thread.is_alive():
		await frames()
	same(add(thread.wait_to_finish()).config.size, 2.0)
