extends "../case.gd"
## The scaling spell, on a crate of 1 m and 10 kg that stands 4 m ahead.


func _crate() -> SetpieceScalable:
	ground()
	var crate = block(Vector3(-0.5, 0, -4.5), Vector3(0.5, 1, -3.5), RigidBody3D.new())
	crate.mass = 10
	return add(SetpieceScalable.new(), {}, crate)


func _top() -> float:
	return godot_ray(Vector3(0, 1.95, -4), Vector3(0, -1, -4)).position.y


func _hold(tracker: XRControllerTracker, at: Vector3, trigger: float):
	var confidence := XRPose.XR_TRACKING_CONFIDENCE_HIGH
	tracker.set_pose(&"default", Transform3D(Basis.IDENTITY, at), Vector3.ZERO, Vector3.ZERO, confidence)
	tracker.set_input(&"trigger", trigger)


func test_two_controllers_part_by_a_fifth_of_a_metre():
	var scalable := _crate()
	var origin = add(XROrigin3D.new())
	var trackers := []
	var hands := []
	for side in [&"left_hand", &"right_hand"]:
		var tracker := XRControllerTracker.new()
		tracker.name = side
		XRServer.add_tracker(tracker)
		trackers.append(tracker)
		hands.append(add(XRController3D.new(), {tracker = side}, origin))
	var spell = add(SetpieceSpell.new(), {left_hand = hands[0], right_hand = hands[1], slack = 0.0})
	var ended := listen(spell.ended)
	_hold(trackers[0], Vector3(0, 0.5, 0), 1)
	_hold(trackers[1], Vector3(0.3, 0.5, 0), 0)
	await frames(5)
	_hold(trackers[1], Vector3(0.3, 0.5, 0), 1)
	await frames(5)
	same(spell.get_scaled(), scalable.get_parent())
	_hold(trackers[1], Vector3(0.5, 0.5, 0), 1)
	await frames(120)
	var size := pow(12, 0.2)
	near(scalable.get_size(), size, 0.02)
	near(_top(), size, 0.04)
	near(scalable.get_parent().mass, 10 * pow(size, 3), 1.5)
	trackers[1].invalidate_pose(&"default")
	await frames(3)
	same(ended.size(), 1)
	for tracker in trackers:
		XRServer.remove_tracker(tracker)


func test_the_keys_grow_it_until_it_is_wedged_and_the_wheel_shrinks_it():
	var scalable := _crate()
	block(Vector3(-3, 2, -7), Vector3(3, 3, -1))
	add(Camera3D.new(), {position = Vector3.UP * 0.4})
	var stopped := listen(add(SetpieceSpell.new()).stopped)
	Input.action_press(&"setpiece_grow")
	await until(func(): return stopped.size() > 0)
	await frames(60)
	same(stopped[0][1], &"wedged")
	near(scalable.get_size(), 2.0, 0.03)
	near(scalable.get_parent().position, Vector3(0, 1, -4), 0.05)
	Input.action_release(&"setpiece_grow")
	var state := stored(scalable.save_state())
	var size := scalable.get_size()
	await frames(60)
	for _notch in 5:
		var wheel := InputEventMouseButton.new()
		wheel.button_index = MOUSE_BUTTON_WHEEL_DOWN
		wheel.pressed = true
		get_viewport().push_input(wheel)
		await frames(6)
	await frames(60)
	# Five notches bring the hands 0.2 m together.
	near(scalable.get_size(), size / pow(12, 0.2), 0.04)
	check(scalable.load_state(state))
	same(scalable.get_size(), size)
