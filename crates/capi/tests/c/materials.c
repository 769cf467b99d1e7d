// Loads a graph with an import from memory, and takes its variants, surfaces, shaders and bakes.
// Its outputs are simple formulas, which the results are held to.

#include "support.h"

static const char LIBRARY[] =
    "{ \"matgraph\": 2, \"parameters\": { \"gain\": { \"default\": 1 } },"
    "\"outputs\": { \"ramp\": \"@ramp\" }, \"nodes\": { \"ramp\": { \"type\": \"expression\","
    "\"code\": \"gain * (position.x + 2.0 * position.y + 4.0 * position.z)\","
    "\"gain\": \"$gain\" } } }";

static const char GRAPH[] =
    "{ \"matgraph\": 2, \"domain\": \"volume\", \"imports\": { \"slope\": \"../lib/slope.json\" },"
    "\"parameters\": { \"gain\": { \"default\": 1, \"whole\": true, \"varies\": true },"
    "\"paint\": { \"default\": \"#336699\" } }, \"variants\": { \"steep\": { \"gain\": 3 } },"
    "\"nodes\": { \"ramp\": { \"type\": \"slope\", \"gain\": \"$gain\" },"
    "\"place\": { \"type\": \"position\" } },"
    "\"outputs\": { \"level\": \"@ramp\", \"place\": \"@place\", \"albedo\": \"$paint\" } }";

static int is_near(float value, float expected) {
    return value > expected - 1e-4F && value < expected + 1e-4F;
}

static void describe(const MatgraphGraph *graph) {
    size_t count;
    const char *name;
    OK(matgraph_graph_variant_count(graph, &count));
    OK(matgraph_graph_variant_name(graph, 0, &name));
    REQUIRE(count == 1 && strcmp(name, "steep") == 0);
    FAILS(INVALID_ARGUMENT, "there are 1", matgraph_graph_variant_name(graph, 1, &name));

    uint32_t flags;
    OK(matgraph_graph_parameter_flags(graph, 0, &flags));
    REQUIRE(flags == (MATGRAPH_PARAMETER_WHOLE | MATGRAPH_PARAMETER_VARIES));
    OK(matgraph_graph_parameter_flags(graph, 1, &flags));
    REQUIRE(flags == MATGRAPH_PARAMETER_COLOR);
    FAILS(INVALID_ARGUMENT, "there are 2", matgraph_graph_parameter_flags(graph, 2, &flags));
}

static void sample(const MatgraphGraph *graph) {
    const char *names[] = {"level", "place"};
    const float point[4] = {1, 1, 1, 5};
    float found[12];
    MatgraphSampler *sampler;
    OK(matgraph_sampler_new(graph, names, 1, MATGRAPH_VARYING, &sampler));
    OK(matgraph_sample_point(sampler, point, 4, found, 1));
    REQUIRE(is_near(found[0], 35));
    matgraph_sampler_free(sampler);

    // The position, then the rows of an identity matrix.
    OK(matgraph_sampler_new(graph, &names[1], 1, MATGRAPH_VECTOR_GRADIENTS, &sampler));
    OK(matgraph_sample_point(sampler, point, 3, found, 12));
    for (int part = 0; part < 9; part++) {
        REQUIRE(is_near(found[3 + part], part % 4 == 0 ? 1.0F : 0.0F));
    }
    matgraph_sampler_free(sampler);

    MatgraphGraph *steep;
    OK(matgraph_graph_variant(graph, "steep", &steep));
    OK(matgraph_sampler_new(steep, names, 1, 0, &sampler));
    OK(matgraph_sample_point(sampler, point, 3, found, 1));
    REQUIRE(is_near(found[0], 21));
    matgraph_sampler_free(sampler);
    matgraph_graph_free(steep);
}

static void write_shaders(const MatgraphGraph *graph) {
    const char *output = "level";
    const MatgraphValue gain = {"gain", 1, {7.25F}};
    double origin[3] = {4096, 0, 0};
    MatgraphShaderOptions options = {.target = "glsl", .prefix = "my_", .origin = origin};
    options.outputs = &output;
    options.output_count = 1;
    options.settings = (MatgraphSettings){.parameters = &gain, .parameter_count = 1};
    MatgraphShader *shader;
    MatgraphShaderInfo info;
    OK(matgraph_shader_new(graph, &options, &shader));
    OK(matgraph_shader_info(shader, &info));
    REQUIRE(strstr(info.source, "my_material") && strstr(info.source, "7.25"));
    REQUIRE(strstr(info.source, "4096") && !strstr(info.source, "albedo"));
    REQUIRE(info.texture_width == 0 && !info.is_too_costly);
    OK(matgraph_shader_texture(shader, NULL, 0));
    matgraph_shader_free(shader);

    options.target = "godot";
    FAILS(INVALID_ARGUMENT, "only a library", matgraph_shader_new(graph, &options, &shader));
    REQUIRE(shader == NULL);
    origin[1] = 1e300;
    FAILS(INVALID_ARGUMENT, "not finite", matgraph_shader_new(graph, &options, &shader));
    options.flags = 2;
    FAILS(INVALID_ARGUMENT, "unknown bits", matgraph_shader_new(graph, &options, &shader));
}

static int32_t refuse(double done, void *context) {
    *(double *)context = done;
    return 0;
}

static void bake_images(const MatgraphGraph *graph) {
    MatgraphValue gain = {"gain", 1, {2}};
    MatgraphBakeOptions options = {.width = 4, .height = 2};
    float found[8];
    OK(matgraph_bake_image(graph, "level", &options, found, 8));
    REQUIRE(is_near(found[0], 0.125F + 2 * 0.25F) && is_near(found[7], 0.875F + 2 * 0.75F));

    options = (MatgraphBakeOptions){.width = 4, .height = 2, .bounds = {1, 2, 4, 3}};
    options.slice_axis = 'y';
    options.slice_position = 10;
    options.flags = MATGRAPH_BAKE_CORNERS;
    options.settings = (MatgraphSettings){.parameters = &gain, .parameter_count = 1};
    OK(matgraph_bake_image(graph, "level", &options, found, 8));
    REQUIRE(is_near(found[0], 2 * (1 + 20 + 8)) && is_near(found[7], 2 * (4 + 20 + 12)));

    FAILS(WRONG_SIZE, "needs 24", matgraph_bake_image(graph, "place", &options, found, 8));
    FAILS(UNKNOWN_NAME, "`level`", matgraph_bake_image(graph, "levle", &options, found, 8));
    double done = -1;
    options.go_on = refuse;
    options.context = &done;
    FAILS(CANCELLED, "cancelled", matgraph_bake_image(graph, "level", &options, found, 8));
    REQUIRE(done == 0 && is_near(found[0], 58));
    gain.count = 5;
    FAILS(WRONG_SIZE, "5 parts", matgraph_bake_image(graph, "level", &options, found, 8));
    options.slice_axis = 'w';
    FAILS(INVALID_ARGUMENT, "slice_axis", matgraph_bake_image(graph, "level", &options, found, 8));
}

static void bake_textures(const MatgraphGraph *graph) {
    MatgraphBakeOptions options = {.width = 8, .height = 4};
    options.flags = MATGRAPH_BAKE_MIPMAPS | MATGRAPH_BAKE_PADDED;
    MatgraphTextures *textures;
    MatgraphTexturesInfo info;
    MatgraphMap map;
    OK(matgraph_bake_textures(graph, "unreal", &options, &textures));
    OK(matgraph_textures_info(textures, &info));
    REQUIRE(info.map_count >= 2 && info.level_count == 4 && info.is_opaque && !info.is_cutout);
    OK(matgraph_textures_map(textures, 0, 2, &map));
    REQUIRE(strcmp(map.name, "albedo") == 0 && map.format == MATGRAPH_FORMAT_SRGB8);
    REQUIRE(map.width == 2 && map.height == 1 && map.parts == 4 && map.length == 8);
    REQUIRE(memcmp(map.bytes, "\x33\x66\x99\xff\x33\x66\x99\xff", 8) == 0);
    FAILS(INVALID_ARGUMENT, "`level` is 4", matgraph_textures_map(textures, 0, 4, &map));
    FAILS(INVALID_ARGUMENT, "`index`", matgraph_textures_map(textures, info.map_count, 0, &map));
    matgraph_textures_free(textures);

    FAILS(UNKNOWN_NAME, "`unity`", matgraph_bake_textures(graph, "source", &options, &textures));
    options.width = SIZE_MAX;
    FAILS(WRONG_SIZE, "the width", matgraph_bake_textures(graph, "gltf", &options, &textures));
    REQUIRE(textures == NULL);
}

int main(void) {
    MatgraphGraph *graph;
    FAILS(INVALID_GRAPH, "slope.json", matgraph_graph_load(GRAPH, strlen(GRAPH), &graph));
    const MatgraphFile library = {"../lib/slope.json", LIBRARY, strlen(LIBRARY)};
    OK(matgraph_graph_load_with_files(GRAPH, strlen(GRAPH), &library, 1, &graph));
    describe(graph);
    sample(graph);
    write_shaders(graph);
    bake_images(graph);
    bake_textures(graph);
    matgraph_graph_free(graph);
    puts("done");
    return 0;
}
