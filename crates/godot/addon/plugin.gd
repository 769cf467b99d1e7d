@tool
extends EditorPlugin
## Adds the importer, and imports a graph again when a library or an image of its changes.

const Importer := preload("importer.gd")

var _importer := Importer.new()


func _enter_tree() -> void:
	add_import_plugin(_importer)
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(_import_stale)
	files.resources_reimported.connect(_import_stale.unbind(1))


func _exit_tree() -> void:
	remove_import_plugin(_importer)
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.disconnect(_import_stale)
	files.resources_reimported.disconnect(_import_stale.unbind(1))


func _import_stale() -> void:
	var stale := Importer.take_stale()
	if not stale.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(stale)
