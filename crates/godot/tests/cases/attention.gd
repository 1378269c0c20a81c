extends "../case.gd"
## Gaze, focus, prompts and inspecting. The camera is at the origin, and looks along -Z.


func _usable(at: Vector3, properties := {}) -> SetpieceInteractable:
	return add(SetpieceInteractable.new(), properties, cube(Vector3.ONE * 0.3, at))


func _words_on_screen() -> String:
	var labels := find_children("*", "Label", true, false)
	var shown := labels.filter(func(label): return label.is_visible_in_tree())
	return " ".join(shown.map(func(label): return label.text))


func test_a_gaze_dwells_for_half_a_second_and_is_hidden_by_a_wall():
	var camera = add(Camera3D.new())
	var picture := cube(Vector3.ONE, Vector3(0, 0, -5))
	picture.create_trimesh_collision()
	var gaze = add(SetpieceGaze.new(), {}, picture)
	var dwelt := listen(gaze.dwelt)
	var ended := listen(gaze.ended)
	await frames(16)
	near(gaze.get_progress(), 0.5, 0.04)
	await frames(60)
	same([dwelt.size(), ended.size()], [1, 0])
	camera.rotation.y = 1
	await frames(2)
	same(ended.size(), 1)
	camera.rotation.y = 0
	block(Vector3(-3, -3, -3), Vector3(3, 3, -2.8))
	await frames(60)
	same([dwelt.size(), gaze.get_progress()], [1, 0.0])


func test_the_thing_in_view_is_prompted_for_and_used():
	var camera = add(Camera3D.new())
	var lever := _usable(Vector3(0, 0, -1.5), {prompt = "Pull"})
	lever.get_parent().create_convex_collision()
	var beside := _usable(Vector3(1, 0, -1.5))
	var far := _usable(Vector3(0, 3, -4))
	var uses := [listen(lever.interacted), listen(beside.interacted), listen(far.interacted)]
	await frames(4)
	same(_words_on_screen(), "[E] Pull")
	check(lever.get_parent().material_overlay != null)
	await tap(&"setpiece_interact")
	camera.look_at(beside.global_position)
	await frames(4)
	same(_words_on_screen(), "[E] Use")
	same(lever.get_parent().material_overlay, null)
	camera.look_at(far.global_position)
	await frames(4)
	await tap(&"setpiece_interact")
	same(uses.map(func(heard): return heard.size()), [1, 0, 0])


func test_the_prompt_is_rebound_translated_and_hidden_in_a_pause():
	add(Camera3D.new())
	add(SetpieceInteractor.new())
	_usable(Vector3(0, 0, -1.5))
	var french := Translation.new()
	french.locale = "fr"
	french.add_message("Use", "Utiliser")
	TranslationServer.add_translation(french)
	TranslationServer.set_locale("fr")
	var key := InputEventKey.new()
	key.keycode = KEY_G
	InputMap.action_erase_events(&"setpiece_interact")
	InputMap.action_add_event(&"setpiece_interact", key)
	await frames(4)
	same(_words_on_screen(), "[G] Utiliser")
	get_tree().paused = true
	await frames(2)
	same(_words_on_screen(), "")
	TranslationServer.remove_translation(french)
	TranslationServer.set_locale("en")
	InputMap.erase_action(&"setpiece_interact")


func test_a_thing_is_held_up_while_the_player_rests_and_never_moves():
	ground()
	var hero := player(Vector3.ZERO, {reads_input = true})
	var interactor = add(SetpieceInteractor.new())
	var vase := _usable(Vector3(0, 1.6, -2), {inspects = true, title = "Vase", text = "It is blue."})
	var inspected := listen(vase.inspected)
	await frames(4)
	await tap(&"setpiece_interact")
	Input.action_press(&"setpiece_move_right")
	await frames(60)
	check(SetpieceInteractor.is_engaged(hero))
	near(hero.position, Vector3.ZERO, 0.02)
	near(vase.global_position, Vector3(0, 1.6, -2))
	var held: Transform3D = interactor.get_held_transform()
	check(held.origin.z > -0.7 and held.origin.z < -0.2 and held.basis.z.z < 0)
	check("Vase It is blue." in _words_on_screen())
	await tap(&"setpiece_interact")
	await until(func(): return inspected.size() == 1, 1)
	await frames(30)
	check(hero.position.x > 0.5)
