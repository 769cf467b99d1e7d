## Times a 256 × 256 heightmap of five octaves on one thread, at FastNoiseLite's default frequency.
##
## FastNoiseLite's `get_image` loops in C++ but gives 8 bits. Floats need a loop in GDScript.
extends SceneTree

const SIDE := 256
const ROUNDS := 10
const CALLS := 5
## For each of its types, ours. The first is its default.
const NOISES := {
	"TYPE_SIMPLEX_SMOOTH": "simplex_noise",
	"TYPE_SIMPLEX": "simplex_noise",
	"TYPE_PERLIN": "gradient_noise",
	"TYPE_VALUE": "value_noise",
	"TYPE_CELLULAR": "voronoi",
}


func _initialize() -> void:
	print("%s, least of %d rounds, in µs" % [OS.get_processor_name(), ROUNDS])
	print("| noise | `sample_grid` | `get_image` | `get_noise_2d` for each |\n|---|---|---|---|")
	for type: String in NOISES:
		var peer := FastNoiseLite.new()
		peer.noise_type = ClassDB.class_get_integer_constant("FastNoiseLite", type)
		var sampler := _sampler(NOISES[type], peer)
		var ours := func() -> void:
			sampler.sample_grid(MatgraphGrid.chunk(Vector2i.ZERO, SIDE - 1, SIDE - 1))
		var times := _least(
			[ours, peer.get_image.bind(SIDE, SIDE, false, false, false), _each.bind(peer)]
		)
		var cells := [type, times[0], times[1], times[1] / times[0], times[2], times[2] / times[0]]
		print("| `%s` | %d | %d (%.1f×) | %d (%.1f×) |" % cells)
	quit()


func _sampler(type: String, peer: FastNoiseLite) -> MatgraphSampler:
	var nodes := {
		"noise": {"type": type, "frequency": peer.frequency},
		"sum": {"type": "fractal", "source": "@noise", "octaves": peer.fractal_octaves},
	}
	var file := {"matgraph": 2, "domain": "plane", "nodes": nodes, "outputs": {"height": "@sum"}}
	var graph := Matgraph.new()
	graph.load_text(JSON.stringify(file))
	return graph.create_sampler(["height"])


func _each(peer: FastNoiseLite) -> void:
	var heights := PackedFloat32Array()
	heights.resize(SIDE * SIDE)
	for y in SIDE:
		for x in SIDE:
			heights[y * SIDE + x] = peer.get_noise_2d(x, y)


## The cases take turns, so that all meet the same load.
func _least(cases: Array[Callable]) -> Array[float]:
	var least: Array[float] = [INF, INF, INF]
	for _round in ROUNDS:
		for index in cases.size():
			var start := _microseconds()
			for _call in CALLS:
				cases[index].call()
			least[index] = minf(least[index], (_microseconds() - start) / CALLS)
	return least


## This thread's CPU time on Linux, which leaves out other programs' turns, and elsewhere the clock.
func _microseconds() -> float:
	if OS.get_name() != "Linux":
		return Time.get_ticks_usec()
	# The kernel brings the count up to date as a thread goes to sleep.
	OS.delay_usec(1)
	var counts := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return counts.get_slice(" ", 0).to_int() / 1000.0
