// Writes, as raw floats, a chunk of the terrain, some points, one point and the chunk's bounds.

#include <pthread.h>

#include "support.h"

enum { CHANNELS = 3, SAMPLES = 65 * 65, POINTS = 1000, THREADS = 3 };

struct Job {
    const MatgraphSampler *sampler;
    MatgraphGrid grid;
    float *planes;
};

static void *bake(void *argument) {
    struct Job *job = argument;
    const size_t capacity = (size_t)CHANNELS * SAMPLES;
    job->planes = malloc(capacity * sizeof(float));
    OK(matgraph_sampler_prepare(job->sampler));
    OK(matgraph_sample_grid(job->sampler, &job->grid, job->planes, capacity));
    return NULL;
}

static void describe(const MatgraphGraph *graph) {
    MatgraphGraphInfo info;
    OK(matgraph_graph_info(graph, &info));
    REQUIRE(info.dimensions == 2 && info.output_count == 7 && info.parameter_count == 5);

    MatgraphOutput output;
    OK(matgraph_graph_output(graph, 0, &output));
    REQUIRE(strcmp(output.name, "albedo") == 0 && output.width == 3);

    int found = 0;
    for (size_t index = 0; index < info.parameter_count; index++) {
        MatgraphParameter each;
        OK(matgraph_graph_parameter(graph, index, &each));
        found += strcmp(each.name, "relief") == 0 && each.width == 1 &&
                 each.default_value[0] == 0.18F && each.slider_min == 0.05F &&
                 each.slider_max == 0.5F;
    }
    REQUIRE(found == 1);

    char *source = NULL;
    OK(matgraph_graph_shader(graph, "wgsl", "land_", &source));
    REQUIRE(strstr(source, "fn land_material(") != NULL);
    matgraph_text_free(source);
}

// Centimetre steps, 100,000 km out, as points and as a grid.
static void go_far(const MatgraphSampler *sampler) {
    const int32_t index[] = {1250000000, -7};
    MatgraphGrid grid;
    MatgraphInterval bounds[CHANNELS];
    double points[8][2];
    float planes[CHANNELS * 64];
    float results[8][CHANNELS];
    OK(matgraph_grid_cells(index, 2, 0.08, 8, &grid));
    OK(matgraph_sample_grid(sampler, &grid, planes, (size_t)CHANNELS * 64));
    OK(matgraph_sample_grid_bounds(sampler, &grid, bounds, CHANNELS));
    for (int step = 0; step < 8; step++) {
        points[step][0] = 1e8 + 0.005 + (0.01 * step);
        points[step][1] = -0.555;
    }
    OK(matgraph_sample_points_f64(sampler, &points[0][0], 2, 8, &results[0][0],
                                  (size_t)CHANNELS * 8));
    for (int step = 1; step < 8; step++) {
        const float height = results[step][0];
        REQUIRE(height - planes[step] < 1e-3F && planes[step] - height < 1e-3F);
        REQUIRE(height != results[step - 1][0]);
        REQUIRE(bounds[0].low <= height && height <= bounds[0].high);
    }
}

static void emit(const void *values, size_t bytes) {
    REQUIRE(fwrite(values, 1, bytes, stdout) == bytes);
}

int main(void) {
    MatgraphGraph *graph = NULL;
    OK(matgraph_graph_open("examples/terrain.matgraph.json", &graph));
    describe(graph);

    // A sampler outlives its graph, and a clone outlives its original.
    const char *const outputs[] = {"height"};
    MatgraphSampler *original = NULL;
    MatgraphSampler *sampler = NULL;
    OK(matgraph_sampler_new(graph, outputs, 1, MATGRAPH_GRADIENT, &original));
    matgraph_graph_free(graph);
    OK(matgraph_sampler_set_seed(original, 7));
    OK(matgraph_sampler_clone(original, &sampler));
    matgraph_sampler_free(original);

    const float twist = 0.3F;
    size_t channels = 0;
    OK(matgraph_sampler_set_parameter(sampler, "twist", &twist, 1));
    OK(matgraph_sampler_set_time(sampler, 2.5));
    OK(matgraph_sampler_channels(sampler, &channels));
    REQUIRE(channels == CHANNELS);
    size_t dimensions = 0;
    OK(matgraph_sampler_dimensions(sampler, &dimensions));
    REQUIRE(dimensions == 2);
    go_far(sampler);

    const int32_t chunk[] = {-3, 5};
    struct Job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
        jobs[index].sampler = sampler;
        OK(matgraph_grid_chunk(chunk, 2, 0.125, 64, &jobs[index].grid));
        REQUIRE(pthread_create(&threads[index], NULL, bake, &jobs[index]) == 0);
    }
    for (int index = 0; index < THREADS; index++) {
        REQUIRE(pthread_join(threads[index], NULL) == 0);
        emit(jobs[index].planes, sizeof(float) * CHANNELS * SAMPLES);
        free(jobs[index].planes);
    }

    float points[POINTS][2];
    float results[POINTS * CHANNELS];
    for (int index = 0; index < POINTS; index++) {
        points[index][0] = (float)index / 256;
        points[index][1] = (float)-index / 64;
    }
    OK(matgraph_sample_points(sampler, &points[0][0], 2, POINTS, results,
                              (size_t)POINTS * CHANNELS));
    emit(results, sizeof results);
    OK(matgraph_sample_point(sampler, points[9], 2, results, CHANNELS));
    emit(results, sizeof(float) * CHANNELS);

    const MatgraphInterval region[] = {{-0.375F, -0.25F}, {0.625F, 0.75F}};
    MatgraphInterval bounds[CHANNELS];
    OK(matgraph_sample_bounds(sampler, region, 2, bounds, CHANNELS));
    emit(bounds, sizeof bounds);
    matgraph_sampler_free(sampler);
    return 0;
}
