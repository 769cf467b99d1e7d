// A libvulkan.so.1 whose GPU gets lost. It forwards to the real loader, whose path is the macro
// LOADER, and calls every adapter a discrete GPU, so that `auto` takes even a software one.
//
// The loss comes in the call that the variable LOSE_IN names, the first time that it is made while
// the file `lose` exists. From then on, as with a real loss, all the calls below fail.
//
// It declares the little of Vulkan that it needs, so that no headers have to be installed.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEVICE_LOST = -4, DISCRETE_GPU = 2, DEVICE_TYPE_FIELD = 4 };

typedef void (*Function)(void);
typedef Function (*Lookup)(void *, const char *);

static int is_lost(const char *call) {
    static _Atomic int lost;
    const char *chosen = getenv("LOSE_IN");
    if (!lost && chosen && strcmp(chosen, call) == 0 && access("lose", F_OK) == 0) {
        lost = 1;
        fputs("mock: the device is lost\n", stderr);
    }
    return lost;
}

// Each of these takes at most four arguments, all of them integers or pointers.
typedef int32_t (*Call)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
#define FALLIBLE(X)                                                                                \
    X(vkQueueSubmit)                                                                               \
    X(vkQueueWaitIdle)                                                                             \
    X(vkDeviceWaitIdle)                                                                            \
    X(vkWaitSemaphores)                                                                            \
    X(vkGetSemaphoreCounterValue)

// A lost device takes no more work. Its waits are still made, so that the real driver is idle when
// its memory is freed.
#define DEFINE(name)                                                                               \
    static Function real_##name;                                                                   \
    static int32_t mock_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {               \
        if (strcmp(#name, "vkQueueSubmit") == 0 && is_lost(#name)) {                               \
            return DEVICE_LOST;                                                                    \
        }                                                                                          \
        int32_t result = ((Call)real_##name)(a, b, c, d);                                          \
        return is_lost(#name) ? DEVICE_LOST : result;                                              \
    }
FALLIBLE(DEFINE)

static Function real_vkGetPhysicalDeviceProperties;
static void mock_vkGetPhysicalDeviceProperties(void *adapter, uint32_t *properties) {
    ((void (*)(void *, uint32_t *))real_vkGetPhysicalDeviceProperties)(adapter, properties);
    properties[DEVICE_TYPE_FIELD] = DISCRETE_GPU;
}

static Function replaced(const char *wanted, Function real);

static Function real_vkGetDeviceProcAddr;
static Function mock_vkGetDeviceProcAddr(void *device, const char *name) {
    return replaced(name, ((Lookup)real_vkGetDeviceProcAddr)(device, name));
}

static Function replaced(const char *wanted, Function real) {
#define REPLACE(name)                                                                              \
    if (real && strcmp(wanted, #name) == 0) {                                                      \
        real_##name = real;                                                                        \
        return (Function)mock_##name;                                                              \
    }
    FALLIBLE(REPLACE)
    REPLACE(vkGetPhysicalDeviceProperties)
    REPLACE(vkGetDeviceProcAddr)
    return real;
}

Function vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup real = (Lookup)dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    return replaced(name, real(instance, name));
}
