// Usage: compile_hlsl.exe FILE…
//
// Compiles each file's pixel shader `main` in Microsoft's FXC and DXC, whose DLLs lie beside this
// program. What a compiler says of a file that it refuses goes to FILE.fxc or FILE.dxc.

#include <d3dcompiler.h>
#include <windows.h>

#include <iterator>
#include <stdexcept>

#include "files.h"

// The parts of dxcapi.h that are needed, since MinGW does not have it.
constexpr GUID DXC_COMPILER = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID DXC_COMPILER_3 = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID DXC_RESULT = {
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

struct DxcBuffer {
    const void *bytes;
    SIZE_T size;
    UINT encoding;
};

struct DxcResult : IUnknown {
    virtual HRESULT WINAPI GetStatus(HRESULT *status) = 0;
    virtual HRESULT WINAPI GetResult(ID3DBlob **code) = 0;
    virtual HRESULT WINAPI GetErrorBuffer(ID3DBlob **messages) = 0;
};

struct DxcCompiler : IUnknown {
    virtual HRESULT WINAPI Compile(const DxcBuffer *source, LPCWSTR *arguments, UINT32 count,
                                   void *includes, REFIID kind, DxcResult **result) = 0;
};

using DxcCreate = HRESULT(WINAPI *)(REFCLSID, REFIID, DxcCompiler **);

template <typename Function> static Function load(const char *library, const char *name) {
    const FARPROC function = GetProcAddress(LoadLibraryA(library), name);
    if (function == nullptr) {
        throw std::runtime_error(std::string("cannot load ") + library);
    }
    return reinterpret_cast<Function>(reinterpret_cast<void *>(function));
}

static void report(const std::string &path, HRESULT status, ID3DBlob *messages) {
    if (FAILED(status)) {
        std::string text = "status " + std::to_string(status) + ": ";
        if (messages != nullptr) {
            text.append(static_cast<char *>(messages->GetBufferPointer()),
                        messages->GetBufferSize());
        }
        write_file(path, text.data(), text.size());
    }
}

int main(int count, char **arguments) {
    const auto fxc = load<pD3DCompile>("d3dcompiler_47.dll", "D3DCompile");
    DxcCompiler *dxc = nullptr;
    const auto create = load<DxcCreate>("dxcompiler.dll", "DxcCreateInstance");
    if (FAILED(create(DXC_COMPILER, DXC_COMPILER_3, &dxc))) {
        throw std::runtime_error("cannot start DXC");
    }
    for (int index = 1; index < count; index++) {
        const std::string path = arguments[index];
        const std::string text = read_file(path);

        ID3DBlob *code = nullptr;
        ID3DBlob *messages = nullptr;
        HRESULT status = fxc(text.data(), text.size(), path.c_str(), nullptr, nullptr, "main",
                             "ps_5_0", 0, 0, &code, &messages);
        report(path + ".fxc", status, messages);

        const DxcBuffer source = {text.data(), text.size(), CP_UTF8};
        LPCWSTR flags[] = {L"-T", L"ps_6_0", L"-E", L"main"};
        DxcResult *result = nullptr;
        messages = nullptr;
        status = dxc->Compile(&source, flags, std::size(flags), nullptr, DXC_RESULT, &result);
        if (SUCCEEDED(status)) {
            result->GetStatus(&status);
            result->GetErrorBuffer(&messages);
        }
        report(path + ".dxc", status, messages);
    }
}
