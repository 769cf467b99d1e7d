// Calls each of the probes in probes.h on NUMBER.in, and writes NUMBER.out.

// The libraries come before the system's headers, whose names Metal does not have.
#include <metal_stdlib>
using Probe = metal::float4 (*)(metal::float4, metal::float4);
metal::texture2d<float> bound;
#include "probes.h"

#include <cstring>
#include <vector>

#include "files.h"

int main() {
    int number = 0;
    for (const Probe probe : PROBES) {
        const std::string stem = std::to_string(number++), bytes = read_file(stem + ".in");
        std::vector<metal::float4> inputs(bytes.size() / sizeof(metal::float4)), results;
        std::memcpy(inputs.data(), bytes.data(), bytes.size());
        const Texture texture(stem);
        bound = {texture.texels.data(), texture.size[0]};
        for (std::size_t index = 0; index < inputs.size(); index += 2) {
            results.push_back(probe(inputs[index], inputs[index + 1]));
        }
        write_file(stem + ".out", results.data(), results.size() * sizeof(metal::float4));
    }
}
