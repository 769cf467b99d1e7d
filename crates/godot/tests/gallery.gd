## Holds the imported examples to the `matgraph` program.
extends "suite.gd"


func test_every_example_gives_what_eval_does() -> void:
	var count := 0
	for folder: String in ["res://examples", "res://examples/worlds"]:
		for name in DirAccess.get_files_at(folder):
			if name.ends_with(".matgraph.json"):
				_compare(folder.path_join(name))
				count += 1
	check(count >= 10, "only %d examples were found" % count)


func test_settings_imports_and_images() -> void:
	var points := _points(2, 0.0)
	var sampler := painted().create_sampler(["albedo"])
	var expected := evaluate(PAINTED, ["--output", "albedo"] + painted_flags(), points, 2)
	check_near(sampler.sample_points(points), expected, 1e-5, "every setting")

	sampler.set_settings({"parameters": {"top coat": Color("#20c080")}})
	expected = evaluate(PAINTED, ["--output", "albedo", "--set", "top coat=#20c080"], points, 2)
	check_near(sampler.sample_points(points), expected, 1e-5, "a colour")


func test_slopes_far_from_the_origin() -> void:
	var path := "res://examples/terrain.matgraph.json"
	var sampler: MatgraphSampler = load(path).create_sampler(["height"], Matgraph.GRADIENT)
	sampler.set_parameter("twist", 0.3)
	var points := _points(2, 1e8)
	var flags := ["--output", "height", "--gradient", "--set", "twist=0.3"]
	var expected := evaluate(path, flags, points, 2)
	check_near(sampler.sample_points(points), expected, 1e-5, "points")
	var one := sampler.sample_vector(points[2], points[3])
	check_near([one.x, one.y, one.z], expected.slice(3, 6), 1e-5, "one point")


func test_maps_are_those_of_bake() -> void:
	var folder := ProjectSettings.globalize_path("res://.maps")
	var flags := ["--out", folder, "--preset", "godot", "--size", "64"] + painted_flags()
	run_program(["bake", ProjectSettings.globalize_path(PAINTED)] + flags)
	var maps: Dictionary = (
		load(PAINTED).bake_textures(Vector2i(64, 64), painted().get_settings()).maps
	)
	for name: String in ["albedo", "orm", "normal"]:
		var expected := Image.load_from_file("%s/painted_%s.png" % [folder, name])
		expected.convert(Image.FORMAT_RGBA8)
		check(maps[name].get_mipmap_count() == 6, "the mipmaps of " + name)
		maps[name].clear_mipmaps()
		check(maps[name].get_data() == expected.get_data(), "the texels of " + name)


func _compare(path: String) -> void:
	var graph: Matgraph = load(path)
	var outputs := graph.get_outputs().keys()
	var points := _points(graph.get_dimensions(), 0.0)
	for output: String in [outputs.front(), outputs.back()]:
		var sampler := graph.create_sampler([output])
		sampler.set_seed(7)
		sampler.set_time(0.75)
		var flags := ["--output", output, "--seed", "7", "--time", "0.75"]
		var expected := evaluate(path, flags, points, graph.get_dimensions())
		check_near(sampler.sample_points(points), expected, 1e-5, "%s of %s" % [output, path])


## Their fractions are exact in ten decimals.
func _points(dimensions: int, start: float) -> PackedFloat64Array:
	var points := PackedFloat64Array()
	for index in 64 * dimensions:
		points.append(start + (index * 389 % 1021) / 1024.0)
	return points
