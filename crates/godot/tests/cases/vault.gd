extends "../case.gd"
## A vault on a body that keeps its own controller.


func _wall(height: float, thickness := 0.3):
	return block(Vector3(-3, 0, -1.0 - thickness), Vector3(3, height, -1.0))


func _vaulter() -> SetpieceVault:
	ground()
	var vault = add(SetpieceVault.new(), {}, template_body())
	await frames(5)
	return vault


func test_the_template_body_goes_over_a_wall_and_walks_on():
	_wall(1.0)
	var vault := await _vaulter()
	var body = vault.get_parent()
	var began := listen(vault.began)
	var finished := listen(vault.finished)
	check(vault.can_vault(Vector3.FORWARD) and not vault.is_vaulting())
	check(vault.try_vault(Vector3.FORWARD))
	check(not vault.try_vault(Vector3.FORWARD))
	body.wish = Vector3.FORWARD * 5
	var longest_stride := 0.0
	while vault.is_vaulting():
		var before: Vector3 = body.position
		await frames()
		longest_stride = maxf(longest_stride, before.distance_to(body.position))
	check(longest_stride < 0.15, str(longest_stride))
	check(body.position.z < -1.8)
	near(body.position.y, 1.0, 0.02)
	same(began, [[&"vault"]])
	same(finished.size(), 1)
	await frames(30)
	check(body.position.z < -4 and body.is_on_floor())


func test_it_works_in_the_frame_that_it_is_added():
	ground()
	_wall(1.0)
	check(add(SetpieceVault.new(), {}, template_body()).try_vault(Vector3.ZERO))


func test_a_run_keeps_its_speed():
	_wall(1.0)
	var vault := await _vaulter()
	var finished := listen(vault.finished)
	vault.get_parent().velocity = Vector3.FORWARD * 5
	check(vault.try_vault(Vector3.FORWARD))
	await until(func(): return finished.size() > 0)
	near(finished[0][0], Vector3.FORWARD * 5, 0.1)


func test_refusals_say_why():
	var vault := await _vaulter()
	var refused := listen(vault.refused)
	for row in [[1.6, 0.3, &"too-high"], [0.3, 0.3, &"too-low"], [1.0, 2.0, &"too-thick"]]:
		var wall = _wall(row[0], row[1])
		check(not vault.try_vault(Vector3.FORWARD))
		same(vault.get_refusal(), row[2])
		wall.free()
	check(not vault.try_vault(Vector3.FORWARD))
	check(not vault.try_vault(Vector3(NAN, 0, 0)))
	await frames()
	same(refused[3], [&"no-obstacle"])


func test_masks_exceptions_and_characters():
	var vault := await _vaulter()
	var body = vault.get_parent()
	var wall = _wall(1.0)
	wall.collision_layer = 2
	check(not vault.can_vault(Vector3.FORWARD))
	body.collision_mask = 3
	check(vault.can_vault(Vector3.FORWARD))
	vault.vaultable_mask = 1
	check(not vault.can_vault(Vector3.FORWARD))
	vault.vaultable_mask = 3
	body.add_collision_exception_with(wall)
	check(not vault.can_vault(Vector3.FORWARD))
	body.remove_collision_exception_with(wall)
	wall.free()
	block(Vector3(-3, 0, -1.3), Vector3(3, 1, -1), CharacterBody3D.new())
	check(not vault.can_vault(Vector3.FORWARD))


func test_a_mantle_by_the_action():
	_wall(2.0, 4.0)
	var vault := await _vaulter()
	check(not vault.can_vault(Vector3.FORWARD))
	vault.config.mantle = 2.2
	vault.action = &"ui_accept"
	var finished := listen(vault.finished)
	await tap(&"ui_accept")
	await until(func(): return finished.size() > 0)
	await frames(10)
	near(vault.get_parent().position.y, 3.0, 0.02)


func test_a_camera_in_the_head_passes_under_a_lintel():
	_wall(1.0)
	block(Vector3(-3, 2.1, -1.3), Vector3(3, 4, -1))
	var vault := await _vaulter()
	var camera = add(Camera3D.new(), {position = Vector3.UP * 0.7}, vault.get_parent())
	check(vault.try_vault(Vector3.FORWARD))
	while vault.is_vaulting():
		var before: Vector3 = camera.global_position
		await frames()
		check(godot_ray(before, camera.global_position).is_empty())
	check(camera.global_position.z < -1.3)


func test_a_save_in_mid_vault_and_a_pause():
	_wall(1.0)
	var vault := await _vaulter()
	var body = vault.get_parent()
	vault.try_vault(Vector3.FORWARD)
	await frames(20)
	var state := stored(vault.save_state())
	get_tree().paused = true
	var progress := vault.get_progress()
	await frames(10)
	same(vault.get_progress(), progress)
	get_tree().paused = false
	await until(func(): return not vault.is_vaulting())
	var landing: Vector3 = body.position
	body.position = Vector3(9, 1, 9)
	check(vault.load_state(state))
	await until(func(): return not vault.is_vaulting())
	near(body.position, landing)


func test_the_hand_is_planted_on_the_wall():
	_wall(1.0)
	var vault := await _vaulter()
	var skeleton = add(Skeleton3D.new(), {position = Vector3.DOWN}, vault.get_parent())
	skeleton.add_bone("Hips")
	for side in ["Left", "Right"]:
		var sign := -1 if side == "Left" else 1
		var parent := 0
		var rests := [Vector3(0.2 * sign, 1.5, 0), Vector3(0, -0.3, 0.03), Vector3(0, -0.3, -0.03)]
		for index in 3:
			var bone: int = skeleton.add_bone(side + ["UpperArm", "LowerArm", "Hand"][index])
			skeleton.set_bone_parent(bone, parent)
			skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, rests[index]))
			parent = bone
	skeleton.reset_bone_poses()
	var on_wall := []
	add(SetpieceHandIK.new(), {}, skeleton).modification_processed.connect(
		func():
			var wrist = skeleton.get_global_transform_interpolated() * skeleton.get_bone_global_pose(3).origin
			if absf(wrist.y - 1.035) < 0.005 and wrist.z < -1.0 and wrist.z > -1.3:
				on_wall.append(wrist)
	)
	vault.try_vault(Vector3.FORWARD)
	await until(func(): return not vault.is_vaulting())
	check(on_wall.size() >= 10, str(on_wall.size()))
	near(on_wall[1], on_wall[-2], 0.002)


func test_a_thin_body_that_stands_on_a_separation_ray():
	ground()
	_wall(1.0)
	var body = template_body()
	body.get_child(0).shape.radius = 0.1
	body.get_child(0).shape.height = 1.0
	var ray := SeparationRayShape3D.new()
	add(CollisionShape3D.new(), {shape = ray, rotation = Vector3.RIGHT * PI / 2}, body)
	var vault = add(SetpieceVault.new(), {}, body)
	await frames(10)
	check(vault.try_vault(Vector3.FORWARD))
	await until(func(): return not vault.is_vaulting())
	near(body.position.y, 1.0, 0.03)
