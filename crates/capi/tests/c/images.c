// Loads a graph and its image from memory, samples them, and fetches its shader's texture.

#include "support.h"

static const char GRAPH[] =
    "{ \"matgraph\": 2, \"resolution\": 8, \"outputs\": { \"height\": \"@soft\" }, \"nodes\": {"
    "\"photo\": { \"type\": \"image\", \"file\": \"art/ends.tga\" },"
    "\"soft\": { \"type\": \"blur\", \"source\": \"@photo.value\", \"radius\": 2 } } }";

// A black pixel beside a white one.
static const unsigned char TGA[] = {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 0, 255};

static int is_half(float value) { return value > 0.499F && value < 0.501F; }

int main(void) {
    MatgraphGraph *graph;
    FAILS(INVALID_GRAPH, "art/ends.tga", matgraph_graph_load(GRAPH, strlen(GRAPH), &graph));
    const MatgraphFile file = {"art/ends.tga", TGA, sizeof TGA};
    OK(matgraph_graph_load_with_files(GRAPH, strlen(GRAPH), &file, 1, &graph));

    MatgraphSampler *sampler;
    const char *output = "height";
    const float position[2] = {0.2F, 0.7F};
    float value;
    OK(matgraph_sampler_new(graph, &output, 1, 0, &sampler));
    OK(matgraph_sample_point(sampler, position, 2, &value, 1));
    REQUIRE(is_half(value));
    matgraph_sampler_free(sampler);

    size_t width;
    size_t height;
    OK(matgraph_graph_shader_texture(graph, "glsl", &width, &height, NULL, 0));
    uint8_t *texels = malloc(4 * width * height);
    FAILS(WRONG_SIZE, "", matgraph_graph_shader_texture(graph, "glsl", &width, &height, texels, 4));
    OK(matgraph_graph_shader_texture(graph, "glsl", &width, &height, texels, 4 * width * height));
    memcpy(&value, texels, sizeof value);
    REQUIRE(is_half(value));

    const MatgraphShaderOptions options = {.target = "glsl"};
    MatgraphShader *shader;
    MatgraphShaderInfo info;
    OK(matgraph_shader_new(graph, &options, &shader));
    OK(matgraph_shader_info(shader, &info));
    REQUIRE(info.texture_width == width && info.texture_height == height);
    memset(texels, 0, sizeof value);
    OK(matgraph_shader_texture(shader, texels, 4 * width * height));
    memcpy(&value, texels, sizeof value);
    REQUIRE(is_half(value));
    matgraph_shader_free(shader);
    free(texels);
    matgraph_graph_free(graph);
    puts("done");
    return 0;
}
