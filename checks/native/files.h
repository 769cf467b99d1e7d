// The files by which a runner and its test talk.
#pragma once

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

inline void write_file(const std::string &path, const void *bytes, std::size_t size) {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(static_cast<const char *>(bytes), static_cast<std::streamsize>(size));
}
