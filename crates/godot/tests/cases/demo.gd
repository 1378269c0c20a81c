extends "../case.gd"
## The demo project, played.


func _demo() -> Node3D:
	var demo = add(load("res://demo/demo.tscn").instantiate())
	await demo.get_node("Automap").baked
	return demo


func test_it_has_every_node():
	var demo := await _demo()
	var names := FileAccess.get_file_as_string("res://addons/setpiece/setpiece.gdextension")
	for found in ClassDB.get_inheriters_from_class(&"Node"):
		if "\n%s = " % found in names:
			check(not demo.find_children("*", found).is_empty(), found)


func test_a_bot_plays_it_and_finds_nothing_wrong():
	var audit := SetpieceAudit.new()
	check(audit.start(await _demo()) and audit.wait())
	check(audit.get_summary().played)
	same(audit.get_findings(), [])


func test_the_apprentice_vaults_three_things_in_a_lap():
	var apprentice = (await _demo()).get_node("Apprentice")
	var finished := listen(apprentice.get_node("Vault").finished)
	await until(func(): return apprentice.position.z < 5.2)
	same(finished.size(), 3)


func test_a_state_from_version_1_is_loaded():
	var demo := await _demo()
	var states = JSON.parse_string(FileAccess.get_file_as_string("res://fixtures/demo-1.json"))
	for path in states:
		check(demo.get_node(path).load_state(states[path]), path)
	await frames(2)
	var hero: SetpiecePlayer = demo.get_node("Player")
	near(hero.position, Vector3(-13.5, 4, -6), 0.05)
	same(hero.get_visitor().count("brass"), 1)
	check(not demo.get_node("Things/Key").visible and demo.get_node("Apprentice/Vault").is_vaulting())
	same(demo.get_node("Automap").seen_at(Vector3(-13.5, 4, -4)), SetpieceAutomap.EXPLORED)
	same(demo.get_node("Crawler").get_mood(), &"lured")
	same(demo.get_node("Crates/Crate2/Scalable").get_size(), 1.5)
	same(demo.get_node("Apprentice/Visitor").count("clay"), 2)
	check(not demo.get_node("Portrait/Gaze").enabled and not demo.get_node("Vase/Interactable").enabled)
	near(demo.get_node("Puzzle").get_parts()[0].global_position.x, -13.2, 0.2)
