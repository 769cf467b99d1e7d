// The files by which a runner and its test talk.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

inline std::string read_file(const std::string &path) {
    std::ifstream file;
    file.exceptions(std::ios::failbit);
    file.open(path, std::ios::binary);
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

// The contents of STEM.rgba, or one texel if there is no such file.
struct Texture {
    std::uint32_t size[2] = {1, 1};
    std::string texels = std::string(4, '\0');

    explicit Texture(const std::string &stem) {
        if (std::filesystem::exists(stem + ".rgba")) {
            const std::string bytes = read_file(stem + ".rgba");
            std::memcpy(size, bytes.data(), sizeof size);
            texels = bytes.substr(sizeof size);
        }
    }
};

inline void write_file(const std::string &path, const void *bytes, std::size_t size) {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(static_cast<const char *>(bytes), static_cast<std::streamsize>(size));
}
