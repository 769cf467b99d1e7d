## What the suites share. Each method whose name starts with `test` is run, and any error in Godot's
## log that a test does not expect is a failure.
extends SceneTree

const PAINTED := "res://tests/graphs/painted.matgraph.json"

var _log := Log.new()
var _checks := 0
var _failures := 0


class Log:
	extends Logger
	var _errors := PackedStringArray()
	var _lock := Mutex.new()

	func take() -> String:
		_lock.lock()
		var text := "\n".join(_errors)
		_errors.clear()
		_lock.unlock()
		return text

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notifies: bool,
		type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if type != ERROR_TYPE_WARNING:
			_lock.lock()
			_errors.append(code + rationale)
			_lock.unlock()


func _initialize() -> void:
	await process_frame
	OS.add_logger(_log)
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test"):
			await call(method.name)
			var errors := _log.take()
			check(errors.is_empty(), "%s logged: %s" % [method.name, errors])
	OS.remove_logger(_log)
	print("%d failed" % _failures if _failures else "passed %d checks" % _checks)
	quit(1 if _failures else 0)


## Counts a failure unless it holds.
func check(holds: bool, what: String) -> void:
	_checks += 1
	if not holds:
		_failures += 1
		print("FAILED: ", what)


## The call before must have given an empty value or an [enum Error], and logged these words.
func check_refused(result: Variant, words: String) -> void:
	var errors := _log.take()
	check(words in errors and "panic" not in errors, "expected `%s`, not `%s`" % [words, errors])
	check(result != OK if result is int else not result, "`%s` gave %s" % [words, result])


## Each number must be within `tolerance`, or that fraction of a number over 1.
func check_near(found: Array, expected: Array, tolerance: float, what: String) -> void:
	var worst := 0.0 if found.size() == expected.size() and not found.is_empty() else INF
	for index in mini(found.size(), expected.size()):
		var error := absf(found[index] - expected[index]) / maxf(1.0, absf(expected[index]))
		worst = maxf(worst, INF if is_nan(error) else error)
	check(worst <= tolerance, "%s differs by %s" % [what, worst])


## Runs the `matgraph` program with this input, and gives its output.
func run_program(arguments: Array, input := "") -> String:
	write("res://input.txt", input)
	var folder := ProjectSettings.globalize_path("res://")
	var shell := ["-c", '"$@" <"$0/input.txt" >"$0/output.txt"', folder]
	# `OS.execute` would pass the arguments through a second shell.
	var process := OS.create_process("sh", shell + Array(OS.get_cmdline_user_args()) + arguments)
	while OS.is_process_running(process):
		OS.delay_msec(5)
	check(OS.get_process_exit_code(process) == 0, "matgraph %s" % [arguments])
	return FileAccess.get_file_as_string("res://output.txt")


## What `matgraph eval` gives for points of so many numbers.
func evaluate(path: String, flags: Array, points: PackedFloat64Array, dimensions: int) -> Array:
	var lines := ""
	for index in points.size():
		lines += "%.10f%s" % [points[index], " " if (index + 1) % dimensions else "\n"]
	var text := run_program(["eval", ProjectSettings.globalize_path(path)] + flags, lines)
	return Array(text.replace("\n", " ").split_floats(" ", false))


## Replaces a file.
func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## A graph whose one node is this expression, with the parameter `gain`, which may vary.
func formula(code: String, domain := "plane") -> String:
	var file := {
		"matgraph": 2,
		"domain": domain,
		"parameters": {"gain": {"default": 1, "varies": true}},
		"nodes": {"sum": {"type": "expression", "code": code, "gain": "$gain"}},
		"outputs": {"height": "@sum"},
	}
	return JSON.stringify(file)


## The graph of this text.
func parse(text: String) -> Matgraph:
	var graph := Matgraph.new()
	graph.load_text(text)
	return graph


## The graph at [constant PAINTED], with no setting at its default.
func painted() -> MatgraphInstance:
	var instance := MatgraphInstance.new()
	instance.graph = load(PAINTED)
	instance.variant = "blue"
	instance.seed = 4000000001
	instance.time = 1.25
	instance.set_parameter("halo", 0.75)
	instance.set_parameter("shift", Vector2(0.25, 0.5))
	return instance


## The flags that give the program the settings of [method painted].
func painted_flags() -> Array:
	var flags := "--variant blue --seed 4000000001 --time 1.25 --set halo=0.75 --set shift=0.25,0.5"
	return Array(flags.split(" "))
