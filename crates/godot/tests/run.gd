extends SceneTree
## Runs each `test_` function of each script in `cases`, or those whose names hold a given word.
## A test fails at a wrong answer, at any error that it did not expect, and if it checks nothing.


class Errors:
	extends Logger

	var messages: Array[String] = []
	var _mutex := Mutex.new()

	func _log_error(_function, _file, _line, code, rationale, _notify, type, backtraces):
		if type != ERROR_TYPE_WARNING:
			_mutex.lock()
			messages.append(code + rationale + _place_in_test(backtraces))
			_mutex.unlock()

	func _place_in_test(backtraces) -> String:
		for trace in backtraces:
			for frame in trace.get_frame_count():
				if "cases/" in trace.get_frame_file(frame):
					return " (%s:%d)" % [trace.get_frame_file(frame), trace.get_frame_line(frame)]
		return ""


var _errors := Errors.new()


func _initialize():
	OS.add_logger(_errors)
	root.size = Vector2i(1280, 720)
	await process_frame
	var words := Array(OS.get_cmdline_user_args())
	var counts := {passed = 0, FAILED = 0, ignored = 0}
	for file in DirAccess.get_files_at("res://cases"):
		if file.get_extension() != "gd":
			continue
		var script: GDScript = load("res://cases/" + file)
		if not script.can_instantiate():
			counts.FAILED += 1
			continue
		for method in script.get_script_method_list():
			var title: String = "%s::%s" % [file.get_basename(), method.name]
			var is_chosen := words.is_empty() or words.any(func(word): return word in title)
			if method.name.begins_with("test_") and is_chosen:
				var verdict := await _run(script, method.name)
				print("%s ... %s" % [title, verdict])
				counts[verdict] += 1
	print("%d passed, %d failed, %d skipped" % counts.values())
	OS.remove_logger(_errors)
	quit(1 if counts.FAILED or not counts.passed else 0)


func _run(script: GDScript, method: String) -> String:
	_errors.messages.clear()
	var case = script.new()
	case.name = "Case"
	case.errors = _errors.messages
	root.add_child(case)
	await physics_frame
	await case.call(method)
	var checks: int = case.checks
	var is_ignored: bool = case.is_ignored
	for action in InputMap.get_actions():
		Input.action_release(action)
	await process_frame
	case.free()
	paused = false
	await process_frame
	if is_ignored:
		return "ignored"
	for message in _errors.messages:
		print("    ", message)
	return "passed" if checks > 0 and _errors.messages.is_empty() else "FAILED"
