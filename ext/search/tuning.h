/* The margins are constants, except in the build that `crownhead tune` uses. */

#ifndef CROWNHEAD_TUNING_H
#define CROWNHEAD_TUNING_H

#include <stddef.h>

typedef struct {
    const char *name;
    int *value;
    int step;
} ch_margin;

#if defined(CH_TUNABLE)
#define MARGIN(name, value, step) static int name = value;
#else
#define MARGIN(name, value, step) enum { name = value };
#endif
#include "margins.h"
#undef MARGIN

static const ch_margin ch_tunable_margins[] = {
#if defined(CH_TUNABLE)
#define MARGIN(name, value, step) {#name, &name, step},
#include "margins.h"
#undef MARGIN
#endif
    {NULL, NULL, 0},
};

#endif
