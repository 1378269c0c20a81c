extends "../case.gd"
## The copy of the scene's colliders, judged by Godot's own physics and by geometry.

const ALL := 0xFFFFFFFF

var _world: SetpieceWorld


func _ready():
	_world = SetpieceWorld.of(self)
	process_physics_priority = 100


func _physics_process(delta):
	_world.update(delta)


## Casts seeded rays at a point, and checks that each ends where Godot's does.
func _agrees_with_godot(target: Vector3, spread: float, tolerance := 0.003):
	await frames(3)
	var dice := RandomNumberGenerator.new()
	dice.seed = 7
	var hits := 0
	var differences := 0
	for _ray in 300:
		var from := target + Vector3(dice.randfn(0, 3), 12, dice.randfn(0, 3))
		var aim := target + Vector3(dice.randf() - 0.5, 0, dice.randf() - 0.5) * spread
		var to := from.lerp(aim, 1.6)
		var theirs := godot_ray(from, to)
		var ours := _world.cast(from, to, 0, ALL)
		if theirs and ours:
			hits += 1
			var gap: float = (ours.position - theirs.position).dot(theirs.normal)
			differences += int(absf(gap) > tolerance or ours.collider != theirs.collider)
		elif theirs or ours:
			differences += 1
	# A ray that grazes a rim may go either way, since Jolt rounds its corners.
	check(hits >= 40 and differences <= 3, "%d hits and %d differences" % [hits, differences])


func _height_at(x: float, mask := ALL) -> float:
	var hit := _world.cast(Vector3(x, 50, 0), Vector3(x, -50, 0), 0, mask)
	return hit.position.y if hit else -INF


## So many still colliders that reading them in turn cannot be what notices a change.
func _crowd():
	var shape := box_shape(Vector3.ONE)
	for index in 1000:
		solid(shape, Vector3(100 + index * 2, 0, 0))


func test_conformance():
	var floor_body = ground()
	var crate = block(Vector3(4, 0, -1.5), Vector3(6, 1, 0.5), AnimatableBody3D.new())
	crate.sync_to_physics = false
	await frames(2)
	for step in range(29, -1, -1):
		crate.position.z = -step / 60.0
		await frames()
	same(_world.check_conformance(floor_body, crate), "")
	await frames(2)
	check("velocity" in _world.check_conformance(floor_body, crate))


func test_every_shape():
	var hull := ConvexPolygonShape3D.new()
	hull.points = [Vector3(-1, 0, -1), Vector3(1.5, 0, -1), Vector3(0, 0, 1.2), Vector3(0.2, 1, 0)]
	var shapes = [box_shape(Vector3(2, 1, 1.5)), SphereShape3D.new(), CapsuleShape3D.new(), hull]
	shapes.append_array([CylinderShape3D.new(), TorusMesh.new().create_trimesh_shape()])
	shapes.append(WorldBoundaryShape3D.new())
	for shape in shapes:
		var body = solid(shape, Vector3(3, 1, -2))
		body.rotation = Vector3(0.3, 1.0, 0.2)
		body.get_child(0).position = Vector3(0.1, 0.2, 0)
		await _agrees_with_godot(body.position, 1.6)
		body.free()


func test_a_polygon_and_a_scaled_mirrored_mesh():
	var body = add(StaticBody3D.new())
	var outline := [Vector2(-1, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 0.3), Vector2(-1, 1)]
	add(CollisionPolygon3D.new(), {polygon = outline, depth = 2.0}, body)
	await _agrees_with_godot(Vector3.ZERO, 2)
	body.free()
	solid(PrismMesh.new().create_trimesh_shape()).scale = Vector3(-3, 2, 1.5)
	await _agrees_with_godot(Vector3.ZERO, 2)


func test_a_height_map():
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 8
	terrain.map_depth = 8
	terrain.map_data = range(64).map(func(index): return sin(index * index) * 0.5)
	solid(terrain, Vector3(5, 0, 5)).scale = Vector3.ONE * 1.5
	await _agrees_with_godot(Vector3(5, 0, 5), 8, 0.01)


func test_csg_as_it_is_edited():
	var slab = add(CSGBox3D.new(), {size = Vector3(4, 1, 4), use_collision = true})
	var hole = add(CSGCylinder3D.new(), {operation = CSGShape3D.OPERATION_SUBTRACTION}, slab)
	await _agrees_with_godot(Vector3.ZERO, 3)
	same(_height_at(0.1), -INF)
	hole.position.x = 1.2
	await frames(3)
	near(_height_at(0.1), 0.5)
	slab.use_collision = false
	await frames(2)
	same(_height_at(0.1), -INF)


func test_a_grid_map_as_it_is_edited():
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	var offset := Transform3D(Basis.IDENTITY, Vector3(0.4, -0.5, 0))
	library.set_item_shapes(0, [box_shape(Vector3(1.2, 0.5, 1.8)), offset])
	var grid = add(GridMap.new(), {mesh_library = library, position = Vector3(-1, 0, -1)})
	for index in 9:
		grid.set_cell_item(Vector3i(index % 3 - 1, 0, index / 3 - 1), 0, index * 2)
	await _agrees_with_godot(Vector3.ZERO, 6)
	grid.set_cell_item(Vector3i(0, 2, 0), 0)
	await frames(3)
	# The cell's middle is 5 m up, and its shape's top is 0.25 m under that.
	near(_height_at(0.4), 4.75)


func test_colliders_come_move_and_go_in_a_large_scene():
	_crowd()
	await frames(2)
	var holder = add(Node3D.new())
	var body = block(Vector3(-1, 0, -1), Vector3(1, 1, 1), null, holder)
	near(_height_at(0), 1.0)
	await frames(2)
	holder.position.x = 10
	await frames(2)
	near(_height_at(10), 1.0)
	await frames(30)
	body.get_child(0).position.x = 10
	await frames(2)
	near(_height_at(20), 1.0)
	await frames(2)
	body.get_child(0).shape.size.x = 12
	near(_height_at(25), 1.0)
	add(CollisionShape3D.new(), {shape = SphereShape3D.new(), position = Vector3(-20, 0, 0)}, body)
	near(_height_at(-10), 1.0)
	same(body.get_child_count(), 2)
	same(body.get_child(0).get_child_count(), 0)
	holder.free()
	same(_height_at(20), -INF)
	same(_world.get_collider_count(), 1000)


func test_layers_and_switches_in_a_large_scene():
	_crowd()
	var body = block(Vector3(-1, 0, -1), Vector3(1, 1, 1))
	body.collision_layer = 4
	await frames(2)
	same(_height_at(0, 3), -INF)
	near(_height_at(0, 4), 1.0)
	var switches := [
		[body.get_child(0), "disabled", true],
		[body, "collision_layer", 0],
		[body, "process_mode", PROCESS_MODE_DISABLED],
	]
	for switch in switches:
		var before = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		same(_height_at(0), -INF)
		await frames(2)
		switch[0].set(switch[1], before)
		await frames(2)
		near(_height_at(0), 1.0)


func test_a_rigid_body_is_followed_and_an_area_is_not_solid():
	ground()
	block(Vector3(-1, 6, -1), Vector3(1, 7, 1), Area3D.new())
	var crate = block(Vector3(-0.5, 3, -0.5), Vector3(0.5, 4, 0.5), RigidBody3D.new())
	await frames(20)
	near(_height_at(0), crate.position.y + 0.5)
	await frames(120)
	near(_height_at(0), 1.0, 0.03)


func test_instances_and_copies_and_other_worlds():
	var body = block(Vector3(-1, 0, -1), Vector3(1, 1, 1))
	await frames(2)
	body.get_child(0).owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	same(scene.get_state().get_node_count(), 2)
	add(scene.instantiate(), {position = Vector3(10, 2, 0)})
	var copy = add(body.duplicate(), {position = Vector3(20, 3, 0)})
	add(scene.instantiate(), {position = Vector3(30, 2, 0)}, add(SubViewport.new(), {own_world_3d = true}))
	await frames(2)
	near(_height_at(10), 2.5)
	near(_height_at(20), 3.5)
	same(_height_at(30), -INF)
	same(copy.get_child(0).get_child_count(true), 1)
