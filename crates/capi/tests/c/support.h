// What the test programs share.

#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matgraph.h"

static inline void require(int holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s (last error: %s)\n", line, what, matgraph_last_error());
        abort();
    }
}

#define REQUIRE(condition) require((condition), #condition, __LINE__)
#define OK(call) REQUIRE((call) == MATGRAPH_STATUS_OK)

// The call must fail with this status, and with a message that has these words.
#define FAILS(status, words, call)                                                                 \
    REQUIRE((call) == MATGRAPH_STATUS_##status && strstr(matgraph_last_error(), (words)) != NULL)

#endif
