extends SceneTree
## Takes the manual's pictures of the demo. It is given the folder for them.

var _demo: Node3D
var _player: SetpiecePlayer


func _initialize():
	_demo = load("res://demo/demo.tscn").instantiate()
	root.add_child(_demo)
	_player = _demo.get_node("Player")
	_player.reads_input = false
	_demo.get_node("Hud/Help").hide()
	_demo.get_node("Hud/Caption").hide()
	# Only the frames that are kept are drawn, since a machine with no GPU takes a second for each.
	RenderingServer.render_loop_enabled = false
	await _demo.get_node("Automap").baked
	for picture in [_vault, _map, _crawler]:
		await picture.call()
	quit()


func _frames(count: int):
	for _frame in count:
		await physics_frame


func _save(title: String):
	RenderingServer.render_loop_enabled = true
	for _frame in 3:
		await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	root.get_texture().get_image().save_jpg(OS.get_cmdline_user_args()[0].path_join(title + ".jpg"), 0.88)


func _walk(corners: Array):
	for corner: Vector3 in corners:
		while (corner - _player.position).slide(Vector3.UP).length() > 0.3:
			_player.drive((corner - _player.position).slide(Vector3.UP).normalized(), true)
			await physics_frame
	_player.drive(Vector3.ZERO)


func _vault():
	_demo.get_node("Apprentice").queue_free()
	_player.position = Vector3(13, 0, 19)
	_player.set_look(0.75, -0.12)
	_player.drive(Vector3.FORWARD, true)
	while _player.position.z > 16.4:
		await physics_frame
	_player.jump()
	await _frames(15)
	await _save("godot-vault")
	await _frames(30)


func _map():
	await _walk([Vector3(9, 0, 13), Vector3(4, 0, 4), Vector3(4, 0, -3.3), Vector3(-5, 0, -1)])
	_player.set_look(0.0, 0.0)
	await _frames(2)
	_demo.get_node("Automap").is_open = true
	await _frames(30)
	await _save("godot-map")
	_demo.get_node("Automap").is_open = false


func _crawler():
	var crawler: SetpieceCrawler = _demo.get_node("Crawler")
	var eye := Vector3(5, 1.6, -9.5)
	var ray := PhysicsRayQueryParameters3D.create(eye, Vector3(1.6, 2.4, -16.6))
	var on_kiln: Vector3 = _demo.get_world_3d().direct_space_state.intersect_ray(ray).position
	crawler.prey = null
	crawler.config.roam_speed = 0.1
	crawler.position = on_kiln
	_player.third_person = false
	_player.position = on_kiln.move_toward(eye, 2.8) * Vector3(1, 0, 1)
	await _frames(90)
	var to_crawler := crawler.position - _player.position - Vector3.UP * 1.6
	_player.set_look(atan2(-to_crawler.x, -to_crawler.z) + 0.2, asin(to_crawler.normalized().y))
	await _save("godot-crawler")
