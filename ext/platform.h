/* Everything that differs between compilers, processors and operating systems. */

#ifndef CROWNHEAD_PLATFORM_H
#define CROWNHEAD_PLATFORM_H

#include <stdint.h>
#include <stdlib.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <time.h>
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

/* Bits. The scans need a non-zero argument. */

#if defined(_MSC_VER)

static inline int ch_count_bits(uint64_t bits) {
#if defined(__AVX2__)
    return (int)__popcnt64(bits);
#else
    bits -= (bits >> 1) & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + ((bits >> 2) & 0x3333333333333333ULL);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56);
#endif
}

static inline int ch_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}

static inline int ch_highest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}

#define ch_swap_bytes _byteswap_uint64
#define ch_multiply_high __umulh
#if defined(_M_ARM64)
#define ch_prefetch(address) __prefetch(address)
#else
#define ch_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#endif

#else

#define ch_count_bits __builtin_popcountll
#define ch_lowest_bit __builtin_ctzll
#define ch_highest_bit(bits) (63 - __builtin_clzll(bits))
#define ch_swap_bytes __builtin_bswap64
#define ch_prefetch __builtin_prefetch

static inline uint64_t ch_multiply_high(uint64_t a, uint64_t b) {
    return (uint64_t)(((unsigned __int128)a * b) >> 64);
}

#endif

/* Values that threads share without a lock: each access is whole, in no promised order. */

#if defined(_MSC_VER)
#define ch_load_word(address) (*(const volatile uint64_t *)(address))
#define ch_store_word(address, value) (*(volatile uint64_t *)(address) = (value))
#define ch_load_flag(address) (*(const volatile char *)(address))
#define ch_store_flag(address, value) (*(volatile char *)(address) = (value))
#else
#define ch_load_word(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define ch_store_word(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define ch_load_flag(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define ch_store_flag ch_store_word
#endif

/* A lock that is only ever tried, on a uint32_t that is 0 while it is free. */

#if defined(_MSC_VER)
#define ch_try_lock(address) (!_InterlockedExchange((volatile long *)(address), 1))
#define ch_unlock(address) ((void)_InterlockedExchange((volatile long *)(address), 0))
#else
#define ch_try_lock(address) (!__atomic_exchange_n(address, 1, __ATOMIC_ACQUIRE))
#define ch_unlock(address) __atomic_store_n(address, 0, __ATOMIC_RELEASE)
#endif

/* As many floats as the processor adds at once. `+` and `*` work on them, with plain floats too.
   MSVC has no such type, and MinGW cannot keep one on its stack. */

#if defined(_WIN32)
#define CH_LANES 1
typedef float ch_floats;
#define ch_where(condition, values) ((condition) ? (values) : 0.0f)
#else
#if defined(__AVX2__)
#define CH_LANES 8
#else
#define CH_LANES 4
#endif
typedef float ch_floats __attribute__((vector_size(4 * CH_LANES), aligned(4)));
typedef int32_t ch_masks __attribute__((vector_size(4 * CH_LANES)));
#define ch_where(condition, values) ((ch_floats)((condition) & (ch_masks)(values)))
#endif

static inline ch_floats ch_spread(float value) {
    ch_floats zeros = {0};
    return value - zeros;
}

/* `values` where `test` is strictly between 0 and 1, and zero elsewhere. */
static inline ch_floats ch_if_unclipped(ch_floats test, ch_floats values) {
    return ch_where((test > 0.0f) & (test < 1.0f), values);
}

static inline ch_floats ch_clip(ch_floats values) {
    return ch_if_unclipped(values, values) + ch_where(values >= 1.0f, ch_spread(1));
}

/* Seconds on a clock that never steps back. */
static inline double ch_now(void) {
#if defined(_WIN32)
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
#endif
}

/* Zeroed, page-aligned memory for a large table, or NULL. Huge pages, where they can be had,
   spare a random probe its page walk. */
static inline void *ch_allocate_pages(size_t size) {
#if defined(_WIN32)
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
#else
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) return NULL;
#if defined(MADV_HUGEPAGE)
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
#endif
}

static inline void ch_free_pages(void *memory, size_t size) {
    if (!memory) return;
#if defined(_WIN32)
    VirtualFree(memory, 0, MEM_RELEASE);
#else
    munmap(memory, size);
#endif
}

/* Whether the processor and the system run the AVX2 build: AVX2, BMI1, BMI2, LZCNT, POPCNT. */
static inline int ch_has_avx2(void) {
#if defined(_MSC_VER) && defined(_M_X64)
    int basic[4], features[4], extended[4];
    __cpuid(basic, 0);
    if (basic[0] < 7) return 0;
    __cpuid(basic, 1);
    __cpuidex(features, 7, 0);
    __cpuid(extended, 0x80000001);
    if (!(basic[2] >> 27 & 1) || (_xgetbv(0) & 6) != 6) return 0; /* the system saves YMM */
    return (features[1] & 0x128) == 0x128 && (basic[2] >> 23 & 1) && (extended[2] >> 5 & 1);
#elif defined(__x86_64__)
    unsigned a, b, c, d;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
           __get_cpuid(0x80000001, &a, &b, &c, &d) && (c >> 5 & 1);
#else
    return 0;
#endif
}

#endif
