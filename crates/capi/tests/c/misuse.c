// Gives every function null and wrong arguments.

#include <math.h>

#include "support.h"

static const char TEXT[] =
    "{\"matgraph\": 1, \"domain\": \"volume\", \"parameters\": {\"shift\": {\"default\": [1, 2, "
    "3]}}, \"nodes\": {\"here\": {\"type\": \"position\"}, \"sum\": {\"type\": \"math\", \"op\": "
    "\"add\", \"a\": \"@here\", \"b\": \"$shift\"}}, \"outputs\": {\"moved\": \"@sum\"}}";

static void loading(MatgraphGraph *good) {
    MatgraphGraph *graph = good;
    FAILS(INVALID_ARGUMENT, "`bytes` is null", matgraph_graph_load(NULL, 5, &graph));
    REQUIRE(graph == NULL);
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_load(TEXT, strlen(TEXT), NULL));
    FAILS(INVALID_GRAPH, "empty", matgraph_graph_load(NULL, 0, &graph));
    FAILS(INVALID_GRAPH, "line 1", matgraph_graph_load(TEXT, 40, &graph));
    FAILS(INVALID_GRAPH, "UTF-8", matgraph_graph_load("\xff\x01", 2, &graph));
    FAILS(WRONG_SIZE, "overflows", matgraph_graph_load(TEXT, SIZE_MAX, &graph));
    FAILS(INVALID_ARGUMENT, "`path` is null", matgraph_graph_open(NULL, &graph));
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_open("a.json", NULL));
    FAILS(INVALID_ARGUMENT, "not UTF-8", matgraph_graph_open("\xff", &graph));
    FAILS(INVALID_GRAPH, "cannot read", matgraph_graph_open("no such file", &graph));
}

static void describing(const MatgraphGraph *graph) {
    MatgraphGraphInfo info;
    MatgraphOutput output;
    MatgraphParameter parameter;
    char *source = NULL;
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_info(NULL, &info));
    FAILS(INVALID_ARGUMENT, "`info` is null", matgraph_graph_info(graph, NULL));
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_output(NULL, 0, &output));
    FAILS(INVALID_ARGUMENT, "`output` is null", matgraph_graph_output(graph, 0, NULL));
    FAILS(INVALID_ARGUMENT, "there are 1", matgraph_graph_output(graph, 1, &output));
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_parameter(NULL, 0, &parameter));
    FAILS(INVALID_ARGUMENT, "`parameter` is null", matgraph_graph_parameter(graph, 0, NULL));
    FAILS(INVALID_ARGUMENT, "there are 1", matgraph_graph_parameter(graph, SIZE_MAX, &parameter));
    OK(matgraph_graph_parameter(graph, 0, &parameter));
    REQUIRE(parameter.width == 3 && parameter.default_value[2] == 3 && isnan(parameter.slider_min));
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_graph_shader(NULL, "wgsl", NULL, &source));
    FAILS(INVALID_ARGUMENT, "`target` is null", matgraph_graph_shader(graph, NULL, NULL, &source));
    FAILS(INVALID_ARGUMENT, "`source` is null", matgraph_graph_shader(graph, "wgsl", NULL, NULL));
    FAILS(UNKNOWN_NAME, "`hlsl`", matgraph_graph_shader(graph, "cg", NULL, &source));
    FAILS(INVALID_ARGUMENT, "`prefix`", matgraph_graph_shader(graph, "wgsl", "1 a", &source));
    REQUIRE(source == NULL);
}

static void compiling(const MatgraphGraph *graph, const MatgraphSampler *good) {
    MatgraphSampler *sampler = NULL;
    const char *const names[] = {"mvoed", NULL};
    size_t channels = 0;
    FAILS(INVALID_ARGUMENT, "`graph` is null", matgraph_sampler_new(NULL, NULL, 0, 0, &sampler));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_new(graph, NULL, 0, 0, NULL));
    FAILS(INVALID_ARGUMENT, "`outputs` is null", matgraph_sampler_new(graph, NULL, 1, 0, &sampler));
    FAILS(INVALID_ARGUMENT, "is null", matgraph_sampler_new(graph, &names[1], 1, 0, &sampler));
    FAILS(UNKNOWN_NAME, "`moved`", matgraph_sampler_new(graph, names, 1, 0, &sampler));
    FAILS(WRONG_SIZE, "overflows", matgraph_sampler_new(graph, names, SIZE_MAX, 0, &sampler));
    FAILS(INVALID_ARGUMENT, "unknown bits", matgraph_sampler_new(graph, NULL, 0, 64, &sampler));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_clone(NULL, &sampler));
    FAILS(INVALID_ARGUMENT, "`copy` is null", matgraph_sampler_clone(good, NULL));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_prepare(NULL));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_channels(NULL, &channels));
    FAILS(INVALID_ARGUMENT, "`channels` is null", matgraph_sampler_channels(good, NULL));
    REQUIRE(sampler == NULL && channels == 0);
}

static void setting(MatgraphSampler *sampler) {
    const float values[] = {9, 9, NAN};
    FAILS(INVALID_ARGUMENT, "`sampler` is null",
          matgraph_sampler_set_parameter(NULL, "shift", values, 1));
    FAILS(INVALID_ARGUMENT, "`name` is null",
          matgraph_sampler_set_parameter(sampler, NULL, values, 1));
    FAILS(INVALID_ARGUMENT, "`values` is null",
          matgraph_sampler_set_parameter(sampler, "shift", NULL, 1));
    FAILS(UNKNOWN_NAME, "`shift`", matgraph_sampler_set_parameter(sampler, "shfit", values, 1));
    FAILS(WRONG_SIZE, "not 2", matgraph_sampler_set_parameter(sampler, "shift", values, 2));
    FAILS(WRONG_SIZE, "not 0", matgraph_sampler_set_parameter(sampler, "shift", NULL, 0));
    FAILS(INVALID_ARGUMENT, "finite", matgraph_sampler_set_parameter(sampler, "shift", values, 3));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_set_seed(NULL, 1));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sampler_set_time(NULL, 1));
    FAILS(INVALID_ARGUMENT, "finite", matgraph_sampler_set_time(sampler, INFINITY));
}

static void points(const MatgraphSampler *sampler) {
    float inputs[6] = {10, 20, 30, 40, 50, 60};
    float results[6] = {0};
    const void *askew = (const char *)inputs + 1;
    FAILS(INVALID_ARGUMENT, "`sampler` is null",
          matgraph_sample_point(NULL, inputs, 3, results, 3));
    FAILS(INVALID_ARGUMENT, "`point` is null", matgraph_sample_point(sampler, NULL, 3, results, 3));
    FAILS(INVALID_ARGUMENT, "`results` is null",
          matgraph_sample_point(sampler, inputs, 3, NULL, 3));
    FAILS(INVALID_ARGUMENT, "aligned", matgraph_sample_point(sampler, askew, 3, results, 3));
    FAILS(WRONG_SIZE, "graph has 3", matgraph_sample_point(sampler, inputs, 2, results, 3));
    FAILS(WRONG_SIZE, "needs 3", matgraph_sample_point(sampler, inputs, 3, results, 2));
    FAILS(INVALID_ARGUMENT, "`sampler` is null",
          matgraph_sample_points(NULL, inputs, 3, 2, results, 6));
    FAILS(INVALID_ARGUMENT, "`points` is null",
          matgraph_sample_points(sampler, NULL, 3, 2, results, 6));
    FAILS(INVALID_ARGUMENT, "`results` is null",
          matgraph_sample_points(sampler, inputs, 3, 2, NULL, 6));
    FAILS(INVALID_ARGUMENT, "overlaps",
          matgraph_sample_points(sampler, inputs, 3, 1, &inputs[2], 4));
    FAILS(WRONG_SIZE, "graph has 3", matgraph_sample_points(sampler, inputs, 0, 2, results, 6));
    FAILS(WRONG_SIZE, "needs 6", matgraph_sample_points(sampler, inputs, 3, 2, results, 5));
    FAILS(WRONG_SIZE, "overflows",
          matgraph_sample_points(sampler, inputs, 3, SIZE_MAX / 3 + 1, results, 6));
    FAILS(WRONG_SIZE, "overflows",
          matgraph_sample_points(sampler, inputs, 3, SIZE_MAX / 4, results, SIZE_MAX));
    OK(matgraph_sample_points(sampler, NULL, 3, 0, NULL, 0));
    REQUIRE(results[0] == 0);

    // No failure has harmed the sampler.
    OK(matgraph_sample_points(sampler, inputs, 3, 2, results, 6));
    REQUIRE(results[0] == 11 && results[1] == 22 && results[5] == 63);
}

static void grids(const MatgraphSampler *sampler) {
    const int32_t index[] = {0, 0, 4};
    float results[24];
    MatgraphGrid grid;
    FAILS(INVALID_ARGUMENT, "`index` is null", matgraph_grid_chunk(NULL, 3, 1, 1, &grid));
    FAILS(INVALID_ARGUMENT, "`grid` is null", matgraph_grid_chunk(index, 3, 1, 1, NULL));
    FAILS(WRONG_SIZE, "not 2 or 3", matgraph_grid_chunk(index, 1, 1, 1, &grid));
    OK(matgraph_grid_chunk(index, 3, 1, 1, &grid));
    FAILS(INVALID_ARGUMENT, "`sampler` is null", matgraph_sample_grid(NULL, &grid, results, 24));
    FAILS(INVALID_ARGUMENT, "`grid` is null", matgraph_sample_grid(sampler, NULL, results, 24));
    FAILS(INVALID_ARGUMENT, "`results` is null", matgraph_sample_grid(sampler, &grid, NULL, 24));
    FAILS(WRONG_SIZE, "needs 24", matgraph_sample_grid(sampler, &grid, results, 23));
    OK(matgraph_sample_grid(sampler, &grid, results, 24));
    REQUIRE(results[0] == 1 && results[23] == 8);

    grid.y.count = SIZE_MAX / 2 + 1;
    FAILS(WRONG_SIZE, "overflows", matgraph_sample_grid(sampler, &grid, results, SIZE_MAX));
    grid.y.count = 0;
    OK(matgraph_sample_grid(sampler, &grid, NULL, 0));
    grid.x.step = NAN;
    FAILS(INVALID_ARGUMENT, "not finite", matgraph_sample_grid(sampler, &grid, results, 24));
}

static void bounds(const MatgraphSampler *sampler) {
    MatgraphInterval region[] = {{0, 1}, {0, 1}, {-INFINITY, 1}};
    MatgraphInterval results[3];
    FAILS(INVALID_ARGUMENT, "`sampler` is null",
          matgraph_sample_bounds(NULL, region, 3, results, 3));
    FAILS(INVALID_ARGUMENT, "`region` is null",
          matgraph_sample_bounds(sampler, NULL, 3, results, 3));
    FAILS(INVALID_ARGUMENT, "`results` is null",
          matgraph_sample_bounds(sampler, region, 3, NULL, 3));
    FAILS(INVALID_ARGUMENT, "overlaps", matgraph_sample_bounds(sampler, region, 3, region, 3));
    FAILS(WRONG_SIZE, "graph has 3", matgraph_sample_bounds(sampler, region, 2, results, 3));
    FAILS(WRONG_SIZE, "needs 3", matgraph_sample_bounds(sampler, region, 3, results, 2));
    OK(matgraph_sample_bounds(sampler, region, 3, results, 3));
    REQUIRE(results[1].low == 2 && results[1].high == 3 && isinf(results[2].low));
    region[0].low = 2;
    FAILS(INVALID_ARGUMENT, "swapped", matgraph_sample_bounds(sampler, region, 3, results, 3));
}

int main(void) {
    REQUIRE(strcmp(matgraph_last_error(), "") == 0);
    MatgraphGraph *graph = NULL;
    MatgraphSampler *sampler = NULL;
    OK(matgraph_graph_load(TEXT, strlen(TEXT), &graph));
    OK(matgraph_sampler_new(graph, NULL, 0, MATGRAPH_ANTIALIAS, &sampler));
    loading(graph);
    describing(graph);
    compiling(graph, sampler);
    setting(sampler);
    points(sampler);
    grids(sampler);
    bounds(sampler);
    matgraph_sampler_free(sampler);
    matgraph_graph_free(graph);
    matgraph_sampler_free(NULL);
    matgraph_graph_free(NULL);
    matgraph_text_free(NULL);
    puts("done");
    return 0;
}
