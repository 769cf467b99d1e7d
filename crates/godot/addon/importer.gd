@tool
extends EditorImportPlugin
## Imports a graph file as a [Matgraph] that holds its libraries and images.


## The graphs whose other files have changed since their import. Each is given only once.
static func take_stale() -> PackedStringArray:
	var stale := PackedStringArray()
	if not DirAccess.dir_exists_absolute(_records()):
		return stale
	for name in DirAccess.get_files_at(_records()):
		var path := _records().path_join(name)
		var record: Variant = str_to_var(FileAccess.get_file_as_string(path))
		if record is Dictionary and record.times == _times(record.times.keys()):
			continue
		DirAccess.remove_absolute(path)
		if record is Dictionary and FileAccess.file_exists(record.graph + ".import"):
			stale.append(record.graph)
	return stale


## The folder with a record for each graph that names other files. Godot keeps no such list.
static func _records() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join("matgraph")


static func _times(files: Array) -> Dictionary:
	var times := {}
	for file: String in files:
		times[file] = FileAccess.get_modified_time(file) if FileAccess.file_exists(file) else 0
	return times


func _get_importer_name() -> String:
	return "matgraph"


func _get_visible_name() -> String:
	return "Matgraph"


func _get_recognized_extensions() -> PackedStringArray:
	return ["matgraph.json"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Matgraph"


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(
	source: String,
	save_path: String,
	_options: Dictionary,
	_platforms: Array[String],
	_generated: Array[String]
) -> Error:
	var graph := Matgraph.new()
	var status := graph.load_file(source)
	# Even after a failure, since mending a library should mend the graphs that import it.
	_record(
		source, Array(graph.get_files()).filter(func(file: String) -> bool: return file != source)
	)
	if status != OK:
		return status
	return ResourceSaver.save(graph, save_path + ".res", ResourceSaver.FLAG_COMPRESS)


func _record(source: String, files: Array) -> void:
	var path := _records().path_join(source.md5_text())
	if files.is_empty():
		DirAccess.remove_absolute(path)
		return
	DirAccess.make_dir_recursive_absolute(_records())
	var record := FileAccess.open(path, FileAccess.WRITE)
	if record:
		record.store_string(var_to_str({"graph": source, "times": _times(files)}))
