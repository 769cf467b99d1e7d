// The C side of src/bin/small.rs. Prints millions of samples a second.
//
// Usage: small GRAPH_TEXT plain|slopes grid|points SIZE

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "matgraph.h"

enum { LARGE = 1024, CALLS = 64 };

static void check(MatgraphStatus status) {
    if (status != MATGRAPH_STATUS_OK) {
        fprintf(stderr, "%s\n", matgraph_last_error());
        abort();
    }
}

static double now(void) {
    struct timeval time;
    gettimeofday(&time, NULL);
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static MatgraphAxis part(int64_t index, size_t side) {
    return (MatgraphAxis){0, 1.0 / LARGE, 64 * index, side};
}

int main(int argument_count, char **arguments) {
    if (argument_count != 5) {
        return 2;
    }
    const uint32_t flags = strcmp(arguments[2], "slopes") == 0 ? MATGRAPH_GRADIENT : 0;
    const int is_grid = strcmp(arguments[3], "grid") == 0;
    const size_t size = strtoul(arguments[4], NULL, 10);
    const size_t count = is_grid ? size * size : size;

    const char *const outputs[] = {"height"};
    MatgraphGraph *graph = NULL;
    MatgraphSampler *sampler = NULL;
    check(matgraph_graph_load(arguments[1], strlen(arguments[1]), &graph));
    check(matgraph_sampler_new(graph, outputs, 1, flags, &sampler));
    float *points = malloc(2 * count * sizeof(float));
    float *results = malloc(3 * count * sizeof(float));
    for (size_t index = 0; index < count; index++) {
        points[2 * index] = (float)fmod((double)index * 0.7548776662466927, 1);
        points[2 * index + 1] = (float)fmod((double)index * 0.5698402909980532, 1);
    }

    double best = INFINITY;
    for (const double start = now(); now() - start < 0.33;) {
        const double before = now();
        for (int call = 0; call < CALLS; call++) {
            const MatgraphGrid grid = {part(call % 8, size), part(call / 8, size), {0, 0, 0, 1}};
            check(is_grid ? matgraph_sample_grid(sampler, &grid, results, 3 * count)
                          : matgraph_sample_points(sampler, points, 2, count, results, 3 * count));
        }
        best = fmin(best, now() - before);
    }
    printf("%f\n", (double)count * CALLS / best / 1e6);
    free(points);
    free(results);
    matgraph_sampler_free(sampler);
    matgraph_graph_free(graph);
    return 0;
}
