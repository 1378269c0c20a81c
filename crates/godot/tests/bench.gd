extends SceneTree
## What the nodes cost in a frame, each beside the same scene without them.

const FRAMES := 600
const CRAWLERS := 200
const COLLIDERS := 5000


## Notes the time when its turn comes, so that two of them time the nodes between.
class Stopwatch:
	extends Node

	var physics_at := 0
	var process_at := 0

	func _physics_process(_delta):
		physics_at = Time.get_ticks_usec()

	func _process(_delta):
		process_at = Time.get_ticks_usec()


var _watches: Array[Stopwatch] = []


func _initialize():
	for priority in [1, 1000]:
		var watch := Stopwatch.new()
		watch.process_priority = priority
		watch.process_physics_priority = priority
		root.add_child(watch)
		_watches.append(watch)
	await process_frame
	print("\nIn Godot: milliseconds in a frame, as the median and the 99th percentile of %d" % FRAMES)
	print("%-44s %15s %15s %15s" % ["", "physics", "drawing", "whole frame"])
	await _crowd("the demo's yard", load("res://demo/level.tscn").instantiate(), Vector3(3, 0, 14))
	var file := OS.get_environment("SETPIECE_LEVELS").path_join("godot/zdm2.glb")
	if FileAccess.file_exists(file):
		await _crowd("zdm2", _solid_level(file), Vector3(13.05, -3.62, -13.29))
	await _still_scene()
	quit()


func _solid_level(file: String) -> Node:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(file, state)
	var level := document.generate_scene(state)
	for mesh in level.find_children("*", "MeshInstance3D"):
		mesh.create_trimesh_collision()
	return level


func _measure(title: String):
	var times := [[], [], []]
	await physics_frame
	for _frame in FRAMES:
		var began := Time.get_ticks_usec()
		await physics_frame
		times[0].append(_watches[1].physics_at - _watches[0].physics_at)
		times[1].append(_watches[1].process_at - _watches[0].process_at)
		times[2].append(Time.get_ticks_usec() - began)
	var line := "%-44s" % title
	for samples in times:
		samples.sort()
		line += " %7.3f %7.3f" % [samples[FRAMES / 2] / 1000.0, samples[FRAMES * 99 / 100] / 1000.0]
	print(line)


## With no camera, the crawlers are posed as if all were in view, and far off.
func _crowd(title: String, level: Node, start: Vector3):
	root.add_child(level)
	await _measure(title)
	var explorer := Node3D.new()
	explorer.position = start
	level.add_child(explorer)
	var map := SetpieceAutomap.new()
	map.explorer = explorer
	level.add_child(map)
	await map.baked
	var crawlers := []
	for _index in CRAWLERS:
		var crawler := SetpieceCrawler.new()
		crawler.position = start
		crawler.collision_mask = 1
		crawler.territory = AABB(Vector3(-60, -30, -60), Vector3(120, 38, 120))
		crawlers.append(crawler)
	level.add_child(crawlers[0])
	while not crawlers[0].knows_level():
		await physics_frame
	for crawler in crawlers.slice(1):
		level.add_child(crawler)
	for _frame in FRAMES:
		await physics_frame
	var tween := explorer.create_tween().set_loops()
	tween.tween_property(explorer, "position", start + Vector3.FORWARD * 10, 2)
	tween.tween_property(explorer, "position", start, 2)
	await _measure("  with the map and %d crawlers" % CRAWLERS)
	level.free()


func _still_scene():
	var scene := Node3D.new()
	var shape := BoxShape3D.new()
	for index in COLLIDERS:
		var body := StaticBody3D.new()
		var holder := CollisionShape3D.new()
		holder.shape = shape
		body.add_child(holder)
		body.position = Vector3(index % 70, 0, index / 70) * 2
		scene.add_child(body)
	root.add_child(scene)
	await _measure("%d still colliders" % COLLIDERS)
	var body := CharacterBody3D.new()
	body.add_child(SetpieceVault.new())
	var began := Time.get_ticks_usec()
	scene.add_child(body)
	await physics_frame
	await physics_frame
	var first_copy := (Time.get_ticks_usec() - began) / 1000.0
	await _measure("  mirrored, after %.0f ms for the first copy" % first_copy)
	scene.free()
