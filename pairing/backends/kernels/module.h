/* What Python calls. It is compiled for the baseline CPU, and picks a set of kernels by number. */

#include "core.h"

/* The generated code defines KERNEL_SETS. */
#define DECLARE(name) extern const struct core name##_core;
#define ADDRESS(name) &name##_core,
KERNEL_SETS(DECLARE)
static const struct core *const cores[] = {KERNEL_SETS(ADDRESS)};

#define RUNS_portable 1
#ifdef __x86_64__
#include <cpuid.h>

static inline int has_adx(void) {
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_BMI2 && b & bit_ADX;
}
#define RUNS_adx has_adx()
#define RUNS_clmul __builtin_cpu_supports("pclmul")
#define RUNS_sse2 1
#define RUNS_avx2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
enum { RUNS_adx, RUNS_clmul = 0, RUNS_sse2 = 0, RUNS_avx2 = 0 };
#endif

static int can_run(int kernels) {
#define RUNS(name) RUNS_##name,
    const int runs[] = {KERNEL_SETS(RUNS)};
    return runs[kernels];
}

/* The contents of `bytes` and `bytearray` objects are aligned for limbs. */
static void call(int kernels, int number, void *out, const char *in) {
    cores[kernels]->call(number, out, (const void *)in);
}

static int combine(int kernels, int group, void *out, const char *bases, const char *scalars,
                   size_t given, size_t count, size_t length, int width, int buckets) {
    return cores[kernels]->combine(group, out, (const void *)bases, (const uint8_t *)scalars, given,
                                   count, length, width, buckets);
}

static void repeat_call(int kernels, int number, void *out, const char *in, size_t times) {
    while (times--) call(kernels, number, out, in);
}

static void convert(int kernels, int into, void *out, const char *in, size_t count) {
    cores[kernels]->convert(into, out, (const void *)in, count);
}
