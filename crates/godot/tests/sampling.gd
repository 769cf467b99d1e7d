## Holds samplers and bakes to formulas, and gives them bad input.
extends "suite.gd"

const RAMP := "gain * (position.x + 10.0 * position.y)"
const SOLID := "position.x + 10.0 * position.y + 100.0 * position.z"


func test_every_kind_of_point() -> void:
	var flat := parse(formula(RAMP)).create_sampler([])
	var numbers := [1, 2, 3, 4]
	var vectors := PackedVector2Array([Vector2(1, 2), Vector2(3, 4)])
	for points: Variant in [PackedFloat32Array(numbers), PackedFloat64Array(numbers), vectors]:
		check_near(flat.sample_points(points), [21, 43], 0, type_string(typeof(points)))
	check(flat.sample_points(PackedVector2Array()).is_empty(), "no points")
	var solid := parse(formula(SOLID, "volume")).create_sampler([], Matgraph.GRADIENT)
	var found := solid.sample_points(PackedVector3Array([Vector3(1, 2, 3)]))
	check_near(found, [321, 1, 10, 100], 0, "a volume")
	check(solid.sample_vector(1, 2, 3) == Vector4(321, 1, 10, 100), "one point of a volume")
	var fine := parse(formula("fract(position.x)")).create_sampler([])
	check(fine.sample(1e8 + 0.25, 0) == 0.25, "64 bits")


func test_surfaces() -> void:
	var graph := parse(formula(RAMP))
	var varying := graph.create_sampler([], Matgraph.VARYING)
	check_near(varying.sample_points(PackedFloat32Array([1, 2, 3])), [63], 0, "a varying gain")
	check_refused(varying.sample(1, 2), "more than a position")
	check_refused(varying.sample_grid(MatgraphGrid.chunk([0, 0], 1, 1)), "more than a position")
	var nodes := '"nodes": {"at": {"type": "geometry"}}, "outputs": {"up": "@at.normal.y"}'
	var surface := parse('{"matgraph": 2, %s}' % nodes).create_sampler([], Matgraph.GEOMETRY)
	check_near(surface.sample_points(PackedFloat32Array([0, 0, 0, 1, 0])), [1], 0, "a normal")


func test_grids_and_bounds() -> void:
	var flat := parse(formula(RAMP)).create_sampler([])
	var chunk := MatgraphGrid.chunk(Vector2i(1, -1), 2, 1)
	check_near(flat.sample_grid(chunk), [-18, -16, 2, 4], 0, "a chunk")
	var ends := flat.get_bounds(chunk)[0]
	check(ends.x <= -18 and ends.x > -18.1 and ends.y >= 4 and ends.y < 4.1, "bounds %s" % ends)
	check_near(flat.sample_grid(MatgraphGrid.cells([0, 0], 4, 2)), [11, 13, 31, 33], 0, "cells")
	var box := MatgraphGrid.between(Vector3.ONE, [2, 1, 3], Vector3i(2, 1, 2))
	var solid := parse(formula(SOLID, "volume")).create_sampler([])
	check_near(solid.sample_grid(box), [111, 112, 311, 312], 0, "a box")


func test_images() -> void:
	var options := {"bounds": [1, 2, 2, 3], "slice": [Vector3.AXIS_Y, 5], "corners": true}
	var graph := parse(formula(SOLID, "volume"))
	var image: Image = graph.bake_image("height", Vector2i(2, 2), options)
	check(image.get_format() == Image.FORMAT_RF and image.has_mipmaps(), "the format")
	check_near(image.get_data().to_float32_array(), [251, 252, 351, 352, 301.5], 1e-6, "a slice")


func test_threads_share_a_sampler_while_it_changes() -> void:
	var sampler := parse(formula(RAMP)).create_sampler([])
	var copy := sampler.duplicate()
	var wrong := []
	wrong.resize(2000)
	var work := func(index: int) -> void:
		var found := sampler.sample_grid(MatgraphGrid.chunk(Vector2i(index, 0), 32, 32))
		var gain := found[1] - found[0]
		wrong[index] = gain not in [1.0, 2.0] or found[-1] != gain * (32 * index + 352)
	var group := WorkerThreadPool.add_group_task(work, wrong.size(), 4, true)
	for turn in 200:
		sampler.set_parameter("gain", 1 + turn % 2)
	WorkerThreadPool.wait_for_group_task_completion(group)
	check(wrong.count(false) == wrong.size(), "each chunk has one gain")
	check(copy.sample(1, 0) == 1 and sampler.sample(1, 0) == 2, "a copy has its own settings")


func test_bad_graphs() -> void:
	var graph := parse(formula(RAMP))
	var text := '{"matgraph": 2, "outputs": {},\n"nodes": {"a": {"type": "nois"}}}'
	check_refused(graph.load_text(text, "res://a.json"), "res://a.json: line 2, column 17")
	check("`nois`" in graph.get_error_message(), "the message is kept")
	check_refused(graph.load_file("res://missing.json"), "cannot read")
	graph.source = "{"
	check_refused(null, "line 1")
	check(graph.create_sampler([]).sample(1, 2) == 21, "a failure leaves the graph")
	check_refused(graph.create_sampler(["heigth"]), "heigth")
	check_refused(graph.create_sampler([], 64), "unknown bits")
	check_refused(Matgraph.new().create_sampler([]), "is empty")
	check_refused(Matgraph.new().create_shader(), "is empty")


func test_bad_settings() -> void:
	var sampler := parse(formula(RAMP)).create_sampler([])
	check_refused(sampler.set_parameter("gian", 2), "`gain`")
	for value: Variant in [NAN, "2", null, Color.RED, Vector2.ONE, [], [[]]]:
		check_refused(sampler.set_parameter("gain", value), "`gain`")
	check_refused(sampler.set_seed(-1), "`seed`")
	check_refused(sampler.set_seed(1 << 32), "`seed`")
	check_refused(sampler.set_time(INF), "time")
	check_refused(sampler.set_settings({"parameters": {"gain": 5}, "sead": 1}), "`sead`")
	check_refused(sampler.set_settings({"variant": "red"}), "`red`")
	check_refused(sampler.set_settings({"parameters": 1}), "a dictionary")
	check_refused(sampler.set_settings({1: 1}), "a string")
	check(sampler.sample(1, 2) == 21, "a failure changes nothing")


func test_bad_sizes() -> void:
	var graph := parse(formula(RAMP))
	var sampler := graph.create_sampler([])
	check_refused(sampler.sample(NAN, 0), "not finite")
	check_refused(sampler.sample_points(PackedFloat32Array([1, 2, 3])), "2 numbers")
	check_refused(
		sampler.sample_points(PackedVector3Array([Vector3.ONE, Vector3.ONE])), "2 numbers"
	)
	check_refused(sampler.sample_points("points"), "packed array")
	check_refused(sampler.sample_grid(null), "null")
	check_refused(sampler.sample_grid(MatgraphGrid.chunk([0, 0, 0], 1, 65535)), "MiB")
	check(
		sampler.sample_grid(MatgraphGrid.between([0, 0], [1, 1], [0, 9])).is_empty(), "no samples"
	)
	check_refused(MatgraphGrid.chunk([0, 0], 1, 0), "`cells`")
	check_refused(MatgraphGrid.chunk([0.5, 0], 1, 1), "`index`")
	check_refused(MatgraphGrid.chunk([0, 0], INF, 1), "finite")
	check_refused(MatgraphGrid.between([0, 0], [1, 1], [2, -2]), "`counts`")
	check_refused(MatgraphGrid.between([0, 0], [1, 1, 1], [2, 2]), "two parts")
	check_refused(graph.bake_image("height", Vector2i(1 << 20, 1), {}), "the width")
	check_refused(graph.bake_image("depth", Vector2i.ONE, {}), "depth")
	check_refused(graph.bake_textures(Vector2i(-1, 1), {}), "`size`")
	check_refused(graph.bake_textures(Vector2i.ONE, {"bounds": Rect2()}), "bounds")
	check_refused(graph.bake_textures(Vector2i.ONE, {"slice": [3, 0]}), "`slice`")
