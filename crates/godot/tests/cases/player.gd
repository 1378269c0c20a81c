extends "../case.gd"
## The ready-made player.


func test_the_keys_walk_run_crouch_and_jump():
	ground()
	var hero := player(Vector3.ZERO, {reads_input = true})
	var landed := listen(hero.landed)
	Input.action_press(&"setpiece_move_forward")
	await frames(60)
	near(hero.velocity, Vector3.FORWARD * 2.6, 0.02)
	Input.action_press(&"setpiece_run")
	await frames(60)
	near(hero.velocity, Vector3.FORWARD * 5.5, 0.02)
	Input.action_release(&"setpiece_move_forward")
	Input.action_press(&"setpiece_crouch")
	await frames(60)
	near(godot_ray(hero.position + Vector3.UP * 3, hero.position).position.y, 1.1, 0.03)
	Input.action_release(&"setpiece_crouch")
	await frames(30)
	landed.clear()
	Input.action_press(&"setpiece_jump")
	var highest := 0.0
	for _frame in 60:
		await frames()
		highest = maxf(highest, hero.position.y)
	near(highest, 1.0, 0.03)
	same(landed.size(), 1)


func test_stairs_and_an_area():
	ground()
	for step in 6:
		block(Vector3(1 + step * 0.35, 0, -2), Vector3(12, 0.3 * (step + 1), 2))
	var area = block(Vector3(5, 1.8, -1), Vector3(6, 3, 1), Area3D.new())
	var entered := listen(area.body_entered)
	var hero := player()
	hero.drive(Vector3.RIGHT)
	await until(func(): return hero.position.x > 7)
	near(hero.position.y, 1.8, 0.02)
	check([hero] in entered)


func test_it_rides_a_platform_that_a_tween_moves_and_turns():
	var deck = block(Vector3(-2, -1, -2), Vector3(2, 0, 2), AnimatableBody3D.new())
	var hero := player(Vector3.RIGHT)
	await frames(5)
	var goal := Transform3D(Basis(Vector3.UP, PI / 2), Vector3(6, 2.5, 0))
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	await tween.tween_property(deck, "transform", goal, 3).finished
	await frames(5)
	near(hero.position, Vector3(6, 3, -1), 0.03)
	near(hero.get_look().x, PI / 2, 0.02)
	same(hero.get_stance(), &"grounded")


func test_it_pushes_a_light_crate_and_not_a_heavy_one():
	ground()
	for row in [[10.0, 0.0], [50000.0, 6.0]]:
		var crate = block(Vector3(1, 0, row[1] - 0.4), Vector3(1.8, 0.8, row[1] + 0.4), RigidBody3D.new())
		crate.mass = row[0]
		var hero := player(Vector3(0, 0, row[1]))
		hero.drive(Vector3.RIGHT)
		await frames(120)
		check(crate.position.x > 3 if row[0] < 100 else crate.position.x < 1.45, str(crate.position))
		check(hero.position.x < crate.position.x)


func test_it_vaults_with_the_mannequin_s_hand_on_the_wall():
	ground()
	block(Vector3(-3, 0, -1.1), Vector3(3, 1, -0.8))
	var hero := player(Vector3.ZERO, {third_person = true})
	var finished := listen(hero.vault_finished)
	await frames(5)
	var skeleton: Skeleton3D = hero.find_children("*", "Skeleton3D", true, false)[0]
	var planted := []
	skeleton.skeleton_updated.connect(
		func():
			var drawn := skeleton.get_global_transform_interpolated()
			var wrist := drawn * skeleton.get_bone_global_pose(skeleton.find_bone("hand.L")).origin
			if absf(wrist.y - 1.035) < 0.005 and wrist.z < -0.8 and wrist.z > -1.1:
				planted.append(wrist)
	)
	hero.jump()
	await until(func(): return finished.size() > 0)
	check(hero.position.z < -1.4)
	check(planted.size() >= 10, str(planted.size()))


func test_the_camera_in_the_eyes_and_on_a_boom():
	ground()
	var model := Node3D.new()
	var hero := player(Vector3.ZERO, {model = model})
	hero.add_child(model)
	await frames(5)
	var camera := get_viewport().get_camera_3d()
	near(camera.global_position, Vector3.UP * 1.64, 0.02)
	check(not model.visible)
	hero.third_person = true
	await frames(120)
	near(camera.global_position.z, 3.2, 0.05)
	check(model.visible)
	block(Vector3(-5, 0, 1.5), Vector3(5, 5, 2))
	await frames(3)
	check(camera.global_position.z < 1.4)


func test_a_teleport_and_a_save_in_mid_air():
	ground()
	var hero := player()
	await frames(5)
	hero.position = Vector3(5, 0, 5)
	hero.get_visitor().give("coin", 3)
	hero.set_look(1.0, 0.2)
	hero.launch(Vector3(2, 8, 0))
	await frames(10)
	var state := stored(hero.save_state())
	await frames(120)
	var landing := hero.position
	check(landing.x > 6)
	hero.free()
	hero = player()
	check(hero.load_state(state))
	await frames(120)
	near(hero.position, landing)
	near(hero.get_look(), Vector2(1.0, 0.2))
	same(hero.get_visitor().count("coin"), 3)
