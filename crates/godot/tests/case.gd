extends Node3D
## What every test has: checks, waits, and things to build a scene from.

var checks := 0
var is_ignored := false
## The errors that have been printed. Any that is left at the end fails the test.
var errors: Array[String]


func check(is_true, what := ""):
	checks += 1
	if not is_true:
		push_error("check failed: " + what)


func same(actual, expected):
	check(actual == expected, "%s is not %s" % [actual, expected])


func near(actual, expected, tolerance := 0.01):
	var gap = absf(actual - expected) if actual is float else actual.distance_to(expected)
	check(gap <= tolerance, "%s is not within %s of %s" % [actual, tolerance, expected])


## Checks that exactly one error with some words has been printed, and lets it pass.
func expect_error(words: String):
	var matching := errors.filter(func(error): return words in error)
	for error in matching:
		errors.erase(error)
	check(matching.size() == 1, "%d errors said the words that were expected" % matching.size())


func frames(count := 1):
	for _frame in count:
		await get_tree().physics_frame


## Waits until something is true, and checks that it is within some seconds.
func until(is_true: Callable, seconds := 10.0):
	for _frame in seconds * Engine.physics_ticks_per_second:
		if is_true.call():
			break
		await frames()
	check(is_true.call(), "it did not happen within %s s" % seconds)


## A list that gains the arguments of each emission of a signal.
func listen(source: Signal) -> Array:
	var heard := []
	source.connect(func(...arguments): heard.append(arguments))
	return heard


## Presses an action and lets it go, as a key does.
func tap(action: StringName):
	for is_pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await frames(2)


## A state after it has been through a file of JSON.
func stored(state: Dictionary) -> Dictionary:
	return JSON.parse_string(JSON.stringify(state))


func add(node: Node, properties := {}, parent: Node = self):
	for property in properties:
		check(property in node, "there is no property %s" % property)
		checks -= 1
		node.set(property, properties[property])
	parent.add_child(node)
	return node


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func solid(shape: Shape3D, at := Vector3.ZERO, body: Node3D = null, parent: Node = self):
	body = body if body else StaticBody3D.new()
	add(CollisionShape3D.new(), {shape = shape}, body)
	return add(body, {position = at}, parent)


## A box from its least corner to its greatest.
func block(from: Vector3, to: Vector3, body: Node3D = null, parent: Node = self):
	return solid(box_shape(to - from), (from + to) / 2, body, parent)


func ground(half_width := 20.0):
	return block(Vector3(-half_width, -1, -half_width), Vector3(half_width, 0, half_width))


func cube(size: Vector3, at := Vector3.ZERO, parent: Node = self) -> MeshInstance3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	return add(MeshInstance3D.new(), {mesh = mesh, position = at}, parent)


## Godot's template character: a capsule of 2 m about its origin, which walks at its `wish`.
func template_body(feet := Vector3.ZERO):
	return solid(CapsuleShape3D.new(), feet + Vector3.UP, preload("template_body.gd").new())


func player(feet := Vector3.ZERO, properties := {}) -> SetpiecePlayer:
	return add(SetpiecePlayer.new(), properties.merged({position = feet, reads_input = false}))


func thing(kind: String, at: Vector3, properties := {}, mesh_size := Vector3.ZERO) -> SetpieceThing:
	var made := SetpieceThing.new()
	if mesh_size:
		cube(mesh_size, Vector3.ZERO, made)
	return add(made, {kind = kind, name = kind, position = at}.merged(properties, true))


## What Godot's own physics says of a ray.
func godot_ray(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return get_world_3d().direct_space_state.intersect_ray(query)
