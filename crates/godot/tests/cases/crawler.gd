extends "../case.gd"
## The crawler, in a room 16 m square and 5 m high.


func _room():
	ground(8)
	block(Vector3(-8, 5, -8), Vector3(8, 6, 8))
	for side in [-9, 8]:
		block(Vector3(side, 0, -8), Vector3(side + 1, 5, 8))
		block(Vector3(-8, 0, side), Vector3(8, 5, side + 1))


func _crawler(at := Vector3(-5, 0, 0), properties := {}) -> SetpieceCrawler:
	return add(SetpieceCrawler.new(), properties.merged({position = at}))


## Lures it, and checks by Godot's own physics that it passes through nothing on its way.
func _goes_to(crawler: SetpieceCrawler, goal: Vector3):
	var arrived := listen(crawler.arrived)
	check(crawler.lure(goal))
	await frames(2)
	var crossings := 0
	for _frame in 1800:
		var before := crawler.global_position
		await frames()
		crossings += int(not godot_ray(before, crawler.global_position).is_empty())
		if arrived:
			break
	same([arrived.size(), crossings], [1, 0])
	near(crawler.global_position, goal, 1.05)


func test_with_nothing_set_it_goes_to_a_lure_on_the_ceiling():
	_room()
	var crawler := _crawler()
	await _goes_to(crawler, Vector3(3, 5, 3))
	await frames(10)
	check(crawler.global_basis.y.y < -0.9)


func test_it_waits_for_its_level_and_goes_round_a_wall_that_comes_later():
	var crawler := _crawler()
	await frames(30)
	_room()
	await until(crawler.knows_level, 60)
	block(Vector3(-0.2, 0, -8), Vector3(0.2, 5, 4))
	await _goes_to(crawler, Vector3(5, 0, -4))


func test_it_says_when_there_is_no_way_and_comes_once_there_is():
	_room()
	var wall = block(Vector3(-0.2, 0, -8), Vector3(0.2, 5, 8))
	var crawler := _crawler()
	var no_way := listen(crawler.no_way)
	crawler.lure(Vector3(5, 0, 0))
	await until(func(): return no_way.size() > 0, 60)
	wall.queue_free()
	await frames(2)
	await _goes_to(crawler, Vector3(5, 0, 0))


func test_it_hunts_a_body_and_its_visor_turns_red():
	_room()
	var body = template_body(Vector3(4, 0, 0))
	var crawler := _crawler(Vector3(-5, 0, 0), {prey = body})
	var spotted := listen(crawler.spotted)
	var caught := listen(crawler.caught)
	crawler.hear(body.position, 30, body)
	await until(func(): return caught.size() > 0, 60)
	same([spotted[0], caught[0]], [[body], [body]])
	same(crawler.get_mood(), &"chase")
	check(crawler.get_closeness() > 0.9)
	var lamp: SpotLight3D = crawler.find_children("*", "SpotLight3D", true, false)[0]
	same(lamp.light_color, crawler.visor_alert)
	near(lamp.spot_angle, 32.0)


func test_the_creature_s_bones_follow_its_feet_at_any_size():
	_room()
	for size in [1.0, 0.5]:
		var crawler := _crawler()
		crawler.config.size = size
		crawler.config.roam_speed = 0.01
		await frames(120)
		near(crawler.position.y, 0.62 * size, 0.03)
		var skeleton: Skeleton3D = crawler.find_children("*", "Skeleton3D", true, false)[0]
		var toe := skeleton.get_bone_global_pose(skeleton.find_bone("arm.L.3")).origin
		near(skeleton.to_global(toe), crawler.get_foot_positions()[0], 0.02)
		near(skeleton.to_global(toe).y, 0.0, 0.03)
		crawler.free()


func test_a_skeleton_of_the_game_s_own():
	_room()
	var crawler := SetpieceCrawler.new()
	var skeleton = add(Skeleton3D.new(), {}, crawler)
	for leg in 4:
		var out := Vector3.RIGHT.rotated(Vector3.UP, PI / 4 + leg * PI / 2)
		var rests := [out * 0.2, out * 0.5 + Vector3.UP * 0.4, out * 0.3 + Vector3.DOWN * 1.02]
		for joint in 3:
			var bone: int = skeleton.add_bone("%s%d" % [["hip", "knee", "foot"][joint], leg])
			skeleton.set_bone_parent(bone, bone - 1 if joint else -1)
			skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, rests[joint]))
	skeleton.reset_bone_poses()
	crawler.hips = ["hip0", "hip1", "hip2", "hip3"]
	crawler.feet = ["foot0", "foot1", "foot2", "foot3"]
	add(crawler, {skeleton = skeleton})
	await _goes_to(crawler, Vector3(8, 3, 0))
	var planted := 0
	for _frame in 20:
		var before := crawler.get_foot_positions()
		await frames()
		for leg in 4:
			if before[leg] == crawler.get_foot_positions()[leg]:
				var foot = skeleton.to_global(skeleton.get_bone_global_pose(leg * 3 + 2).origin)
				near(foot, before[leg], 0.02)
				planted += int(absf(foot.x - 8) < 0.02)
	check(planted > 20)


func test_a_wrong_bone_is_named():
	_room()
	var crawler := _crawler(Vector3.ZERO, {hips = ["thigh"], feet = ["toe"]})
	crawler.skeleton = add(Skeleton3D.new(), {}, crawler)
	crawler.skeleton.add_bone("spine")
	await frames(10)
	expect_error('no bone named "thigh". It has spine')


func test_it_is_moved_paused_saved_and_kept_to_its_territory():
	_room()
	var crawler := _crawler(Vector3(-5, 0, 0), {territory = AABB(Vector3(-9, -1, -9), Vector3(9, 7, 18))})
	var farthest := -INF
	for _frame in 1200:
		await frames()
		farthest = maxf(farthest, crawler.position.x)
	check(farthest < 0.5)
	crawler.territory = AABB()
	crawler.position = Vector3(5, 0, 5)
	await frames(2)
	near(crawler.position, Vector3(5, 0.62, 5), 0.2)
	crawler.lure(Vector3(-6, 0, -6))
	await frames(30)
	crawler.process_mode = PROCESS_MODE_DISABLED
	var place := crawler.position
	var state := stored(crawler.save_state())
	await frames(30)
	same(crawler.position, place)
	crawler.free()
	crawler = _crawler()
	check(crawler.load_state(state))
	near(crawler.position, place)
	var arrived := listen(crawler.arrived)
	await until(func(): return arrived.size() > 0, 30)
	near(crawler.position, Vector3(-6, 0, -6), 1.05)
