## The instance, the materials and the texture, as resources.
extends "suite.gd"


func test_parameters_are_properties() -> void:
	var instance := painted()
	var shown := {}
	for property in instance.get_property_list():
		shown[property.name] = property
	check(shown["parameters/top coat"].type == TYPE_COLOR, "a colour picker")
	check(shown["parameters/position"].hint == PROPERTY_HINT_RANGE, "a slider")
	check(shown["variant"].hint_string == "blue", "the variants")
	check(
		instance.get("parameters/top coat").is_equal_approx(Color("#5070e0")), "a variant's value"
	)
	instance.set("parameters/position", 0.9)
	check(instance.get_settings().parameters.position == 0.9, "a value from the inspector")
	check(is_equal_approx(instance.property_get_revert("parameters/position"), 0.6), "reverting")
	check_refused(instance.set_parameter("nothing", 1), "no parameter `nothing`")
	check_refused(instance.set_parameter("shift", Vector3.ONE), "`shift` takes")
	check_refused(instance.set_parameter("halo", NAN), "`halo` takes")

	var copy: MatgraphInstance = instance.duplicate()
	copy.set_parameter("position", 0.1)
	check(instance.get_parameter("position") == 0.9, "a copy has its own values")


func test_only_settings_are_saved() -> void:
	for resource: Resource in [
		MatgraphMaterial.new(), MatgraphBakedMaterial.new(), MatgraphTexture.new()
	]:
		if resource is not MatgraphMaterial:
			resource.size = Vector2i(64, 64)
		resource.instance = painted()
		resource.wait()
		ResourceSaver.save(resource, "res://saved.tres")
		var text := FileAccess.get_file_as_string("res://saved.tres")
		check(text.length() < 1500, "it saved %s" % text.left(2000))
		var loaded := ResourceLoader.load("res://saved.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
		check(loaded.instance.get_settings() == painted().get_settings(), "the settings come back")
		check(not loaded.is_ready(), "it bakes as it loads")
		loaded.wait()


func test_the_newest_change_is_baked() -> void:
	var texture := MatgraphTexture.new()
	texture.instance = MatgraphInstance.new()
	texture.instance.graph = parse(formula("gain"))
	texture.output = "height"
	texture.size = Vector2i(4, 2)
	for gain in 5:
		texture.instance.set_parameter("gain", gain)
		await process_frame
	while not texture.is_ready():
		await texture.baked
	check(
		texture.get_size() == Vector2(4, 2) and texture.get_image().get_pixel(1, 1).r == 4, "a bake"
	)

	texture.instance.graph.load_text(formula("gain * 2.0"))
	texture.wait()
	check(texture.get_image().get_pixel(1, 1).r == 8, "a reload keeps the parameter")
	texture.output = "depth"
	texture.wait()
	check_refused(null, "depth")
	check(texture.get_image().get_pixel(1, 1).r == 8, "a failure keeps the picture")


func test_a_material_can_be_dropped_while_it_bakes() -> void:
	var material := MatgraphBakedMaterial.new()
	material.size = Vector2i(256, 256)
	material.instance = painted()
	var references := [weakref(material), weakref(material.get("_job"))]
	await process_frame
	material = null
	var deadline := Time.get_ticks_msec() + 60000
	while references[1].get_ref() and Time.get_ticks_msec() < deadline:
		await process_frame
	check(not references[0].get_ref() and not references[1].get_ref(), "nothing is kept")


func test_emission_and_opacity() -> void:
	var outputs := '"outputs": {"emission": [4, 0, 0], "opacity": 0.5}'
	var material := MatgraphBakedMaterial.new()
	material.size = Vector2i(4, 4)
	material.instance = MatgraphInstance.new()
	material.instance.graph = parse('{"matgraph": 2, "nodes": {}, %s}' % outputs)
	material.wait()
	check(material.emission_texture.get_image().get_pixel(0, 0).r == 4, "light is not clipped")
	check(material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA, "it blends")


## This must come last. The script that runs the suite sees a crash.
func test_quitting_while_it_bakes() -> void:
	var material := MatgraphBakedMaterial.new()
	material.instance = painted()
	root.set_meta("material", material)
	await process_frame
	check(not material.is_ready(), "it is baking")
