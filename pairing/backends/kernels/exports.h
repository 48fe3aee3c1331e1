/* The entry points. `run_formula` and `groups` are generated. */

#include "multiples.h"

static void make_canonical(limb *out, size_t size) {
    for (size_t i = 0; i < size; i++) fp_canonical(out + i * N);
}

static void call(int number, limb *out, const limb *in) {
    make_canonical(out, run_formula(number, out, in));
}

static int combine(int group, limb *out, const limb *bases, const uint8_t *scalars, size_t given,
                   size_t count, size_t length, int width) {
    const struct group *G = &groups[group];
    int failed = width ? by_buckets(G, out, bases, scalars, count, length, width)
                       : interleaved(G, out, bases, scalars, given, count, length);
    if (!failed) make_canonical(out, G->size);
    return failed;
}

static void convert(int into, limb *out, const limb *in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        wide product;
        fp_mul(product, in + i * N, into ? R_squared : one);
        fp_reduce(out + i * N, product);
    }
    make_canonical(out, count);
}

/* Independent runs on operands in the cache, as in a formula. The order is `TIMED_KERNELS`. */
static void repeat(int kernel, size_t times) {
    wide a, out;
    fp_mul(a, R_squared, R_squared);
#define REPEAT(...)                                                    \
    for (size_t i = 0; i < times; i++) {                               \
        __VA_ARGS__;                                                   \
        __asm__ volatile("" : : "r"(a), "r"(out) : "memory");          \
    }                                                                  \
    return
    switch (kernel) {
    case 0: REPEAT(fp_mul(out, a, a + N));
    case 1: REPEAT(fp_sqr(out, a));
    case 2: REPEAT(fp t; fp_reduce(out, a); fp_load(t, out); fp_fold(t, 0); fp_store(out, t));
    case 3: REPEAT(fp t; fp_load(t, a); fp_add(t, a + N); fp_store(out, t));
    case 4: REPEAT(wide t; wide_load(t, a); wide_add(t, a); wide_store(out, t));
    case 5: REPEAT(fp_inv(out, a + N); a[N] = out[0] >> 1 & P[0]);
    }
}

__attribute__((visibility("hidden"))) const struct core PAIRING_CORE = {call, combine, convert, repeat};
