## Saves files under the running editor, which must reload the graphs that use them.
@tool
extends "suite.gd"

const MAIN := "res://edited.matgraph.json"
const LIBRARY := "res://edited_library.matgraph.json"
const TEXT := """{ "matgraph": 2, "imports": { "other": "edited_library.matgraph.json" },
"parameters": { "gain": { "default": 1 } },
"nodes": { "used": { "type": "other", "gain": "$gain" } }, "outputs": { "%s": "@used" } }"""


func test_saves_are_reloaded() -> void:
	await _save({LIBRARY: formula("gain * 2.0"), MAIN: TEXT % "height"})
	var instance := MatgraphInstance.new()
	instance.graph = load(MAIN)
	instance.set_parameter("gain", 10)
	var shown := []
	var show := func() -> void: shown.append(instance.create_sampler([]).sample(0, 0))
	instance.changed.connect(show)
	show.call()
	check(shown.back() == 20, "the first import")

	await _save({LIBRARY: formula("gain * 3.0")})
	check(shown.back() == 30, "a change of the library")

	await _save({LIBRARY: formula("gain * ")})
	check_refused(null, "edited_library.matgraph.json: line 1")
	check(shown.back() == 30, "a broken save changes nothing")
	await _save({LIBRARY: formula("gain * 4.0")})
	check(shown.back() == 40, "mending the library")

	await _save({MAIN: TEXT % "depth"})
	check(instance.graph.get_outputs() == {"depth": 1}, "a change of the graph")
	instance.changed.disconnect(show)

	EditorInterface.edit_resource(instance)
	await process_frame
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var is_gain := func(row: EditorProperty) -> bool:
		return row.get_edited_property() == "parameters/gain"
	check(rows.any(is_gain), "the inspector shows the parameter")


func test_each_resource_opens_in_the_inspector() -> void:
	var instance := painted()
	for resource: Resource in [
		MatgraphMaterial.new(), MatgraphBakedMaterial.new(), MatgraphTexture.new()
	]:
		EditorInterface.edit_resource(resource)
		await process_frame
		if resource is not MatgraphMaterial:
			resource.size = Vector2i(8, 8)
		resource.instance = instance
		resource.wait()
		await process_frame
		check(EditorInterface.get_inspector().get_edited_object() == resource, "it is shown")
		resource.instance = null


## The editor looks for changes as its window regains focus, and tells files' times in seconds.
func _save(texts: Dictionary) -> void:
	await _settle()
	for path: String in texts:
		write(path, texts[path])
	EditorInterface.get_resource_filesystem().scan_sources()
	await _settle()


func _settle() -> void:
	await create_timer(1.1).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await create_timer(1.1).timeout
