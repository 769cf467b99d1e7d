@tool
class_name MatgraphTexture
extends ImageTexture
## One output of a graph as a texture, baked on another thread.
##
## It bakes as it loads and after each change, and keeps its old picture meanwhile. None is saved.

## The new picture is in place.
signal baked

const Job := preload("job.gd")

## The graph and its settings.
@export var instance: MatgraphInstance:
	set(value):
		if instance:
			instance.changed.disconnect(_update)
		instance = value
		if instance:
			instance.changed.connect(_update)
		_update()

## Which output it shows. A colour is stored as sRGB, and a normal as a normal map.
@export var output := "albedo":
	set(value):
		output = value
		_update()

## The pixels across and down.
@export var size := Vector2i(512, 512):
	set(value):
		size = value
		_update()

## The part of the graph that is baked. A volume gives its slice at z = 0.
@export var bounds := Rect2(0, 0, 1, 1):
	set(value):
		bounds = value
		_update()

## Whether it has mipmaps.
@export var mipmaps := true:
	set(value):
		mipmaps = value
		_update()

var _job := Job.new()


func _init() -> void:
	_job.finished.connect(_apply)


## Whether the latest change has been baked.
func is_ready() -> bool:
	return not _job.is_busy()


## Blocks until [method is_ready].
func wait() -> void:
	_job.wait()


func _update() -> void:
	if instance and instance.has_graph():
		var options := instance.get_settings().merged({"bounds": bounds, "mipmaps": mipmaps})
		_job.request(_bake.bind(instance.graph, output, size, options))


## It is static, so that the work outlives a texture that is freed meanwhile.
static func _bake(graph: Matgraph, name: String, pixels: Vector2i, options: Dictionary) -> Image:
	# These are packed as a material needs them.
	if name in ["albedo", "normal", "emission"] and graph.get_outputs().has(name):
		return graph.bake_textures(pixels, options).get("maps", {}).get(name)
	return graph.bake_image(name, pixels, options)


func _apply(image: Image) -> void:
	if image:
		set_image(image)
		baked.emit()


func _validate_property(property: Dictionary) -> void:
	if property.name == "image":
		property.usage = PROPERTY_USAGE_NONE
	elif property.name == "output" and instance and instance.has_graph():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(instance.graph.get_outputs().keys())
