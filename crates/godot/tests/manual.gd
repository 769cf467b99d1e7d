## Runs each example in the manual, as the script of a node.
extends "suite.gd"


func test_the_examples_run() -> void:
	var blocks := FileAccess.get_file_as_string("res://godot.md").split("```gdscript\n").slice(1)
	check(blocks.size() >= 2, "the manual has examples")
	for block in blocks:
		var script := GDScript.new()
		script.source_code = block.get_slice("```", 0)
		check(script.reload() == OK, "an example compiles")
		var node: Node = script.new()
		root.add_child(node)
		await process_frame
		node.free()
