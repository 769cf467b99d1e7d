@tool
class_name MatgraphInstance
extends Resource
## A graph with a variant, parameters, a seed and a time.
##
## Materials, textures and samplers that share one agree with each other. It emits
## [signal Resource.changed] for a change of any setting, and when the graph's file is saved.

## The graph was replaced or reloaded. It comes just before [signal Resource.changed].
signal graph_changed

const _PREFIX := "parameters/"

## The imported graph.
@export var graph: Matgraph:
	set(value):
		if graph:
			graph.changed.disconnect(_read_graph)
		graph = value
		if graph:
			graph.changed.connect(_read_graph)
		_read_graph()

## One of the graph's named sets of parameter values, or "" for none.
@export var variant := "":
	set(value):
		variant = value
		emit_changed()

## Replaces the graph's seed, unless it is -1.
@export_range(-1, 4294967295) var seed := -1:
	set(value):
		seed = value
		emit_changed()

## Seconds. A [MatgraphMaterial] adds Godot's clock to it.
@export var time := 0.0:
	set(value):
		time = value
		emit_changed()

## What has been set. One that a reloaded graph has no use for is kept, in case it comes back.
@export_storage var _values := {}:
	set(value):
		_values = value.duplicate()
		emit_changed()

var _parameters := {}
var _variants := {}


## Whether it has a graph that is not empty.
func has_graph() -> bool:
	return graph != null and not graph.is_empty()


## Sets a parameter to a number, a vector or an sRGB [Color], or with null to its default.
func set_parameter(name: String, value: Variant) -> Error:
	if not _parameters.has(name):
		push_error("the graph has no parameter `%s`; it has %s" % [name, _parameters.keys()])
		return ERR_INVALID_PARAMETER
	if value == null or is_same(value, _default(name)):
		_values.erase(name)
	elif _fits(name, value):
		_values[name] = value
	else:
		push_error("parameter `%s` takes a value like %s, not %s" % [name, _default(name), value])
		return ERR_INVALID_PARAMETER
	emit_changed()
	return OK


## A parameter's present value, or null if there is none of that name.
func get_parameter(name: String) -> Variant:
	if not _parameters.has(name):
		return null
	return _values[name] if _fits(name, _values.get(name)) else _default(name)


## A copy of the settings, as [method MatgraphSampler.set_settings] and the bakes take them.
func get_settings() -> Dictionary:
	var settings := {"time": time, "parameters": {}}
	for name: String in _values:
		if _parameters.has(name) and _fits(name, _values[name]):
			settings.parameters[name] = _values[name]
	if variant and _variants.has(variant):
		settings.variant = variant
	elif variant:
		push_error("the graph has no variant `%s`; it has %s" % [variant, _variants.keys()])
	if seed >= 0:
		settings.seed = seed
	return settings


## [method Matgraph.create_sampler], at the present settings.
func create_sampler(outputs: PackedStringArray, flags := 0) -> MatgraphSampler:
	if not graph:
		push_error("this MatgraphInstance has no graph")
		return null
	var sampler := graph.create_sampler(outputs, flags)
	return sampler if sampler and sampler.set_settings(get_settings()) == OK else null


func _read_graph() -> void:
	_parameters = graph.get_parameters() if has_graph() else {}
	_variants = graph.get_variants() if has_graph() else {}
	notify_property_list_changed()
	graph_changed.emit()
	emit_changed()


func _default(name: String) -> Variant:
	return _variants[variant][name] if _variants.has(variant) else _parameters[name].default


## One number fills any parameter.
func _fits(name: String, value: Variant) -> bool:
	var parts: int = _parameters[name].parts
	match typeof(value):
		TYPE_INT, TYPE_FLOAT:
			return is_finite(value)
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4:
			var type: int = [TYPE_NIL, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4][parts - 1]
			return typeof(value) == type and value.is_finite()
		TYPE_COLOR:
			return parts >= 3 and is_finite(value.r + value.g + value.b + value.a)
	return false


func _get_property_list() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for name: String in _parameters:
		var parameter: Dictionary = _parameters[name]
		var type := typeof(parameter.default)
		var property := {"name": _PREFIX + name, "type": type, "usage": PROPERTY_USAGE_EDITOR}
		if type == TYPE_COLOR and parameter.parts == 3:
			property.hint = PROPERTY_HINT_COLOR_NO_ALPHA
		elif type != TYPE_COLOR and parameter.has_all(["min", "max"]):
			var step := 1.0 if parameter.is_whole else 0.0001
			property.hint = PROPERTY_HINT_RANGE
			property.hint_string = (
				"%s,%s,%s,or_less,or_greater" % [parameter.min, parameter.max, step]
			)
		properties.append(property)
	return properties


func _validate_property(property: Dictionary) -> void:
	if property.name == "variant":
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(_variants.keys())


func _get(property: StringName) -> Variant:
	return get_parameter(property.trim_prefix(_PREFIX)) if _is_parameter(property) else null


func _set(property: StringName, value: Variant) -> bool:
	return _is_parameter(property) and set_parameter(property.trim_prefix(_PREFIX), value) == OK


func _property_can_revert(property: StringName) -> bool:
	return _is_parameter(property)


func _property_get_revert(property: StringName) -> Variant:
	return _default(property.trim_prefix(_PREFIX)) if _is_parameter(property) else null


func _is_parameter(property: String) -> bool:
	return property.begins_with(_PREFIX) and _parameters.has(property.trim_prefix(_PREFIX))
