/* Read-only mappings of files. Python's would each hold a descriptor, and macOS allows 256. */

#ifndef CROWNHEAD_MAPPING_H
#define CROWNHEAD_MAPPING_H

#include <errno.h>

#include "platform.h"

/* Or NULL, with errno set. A file that is read here and there is spared all reading ahead. */
static inline void *ch_map_file(intptr_t file, size_t size, int is_scattered) {
#if defined(_WIN32)
    HANDLE mapping = CreateFileMappingW((HANDLE)file, NULL, PAGE_READONLY, 0, 0, NULL);
    void *memory = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (mapping) CloseHandle(mapping);
    if (!memory) errno = ENOMEM;
    return memory;
#else
    void *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, (int)file, 0);
    if (memory == MAP_FAILED) return NULL;
    if (is_scattered) madvise(memory, size, MADV_RANDOM);
    return memory;
#endif
}

static inline void ch_unmap_file(void *memory, size_t size) {
#if defined(_WIN32)
    UnmapViewOfFile(memory);
#else
    munmap(memory, size);
#endif
}

#endif
