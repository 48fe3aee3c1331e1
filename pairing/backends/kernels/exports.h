/* The loops over run-time scalars, and the entry points. `run_formula` and `groups` are generated. */

#include <stdlib.h>

static void make_canonical(limb *out, size_t size) {
    for (size_t i = 0; i < size; i++) fp_canonical(out + i * N);
}

static void call(int number, limb *out, const limb *in) {
    make_canonical(out, run_formula(number, out, in));
}

static int bit(const uint8_t *scalar, size_t length, size_t i) {
    return i < 8 * length ? scalar[i / 8] >> i % 8 & 1 : 0;
}

/* The width-w non-adjacent form, in 8·length + 1 digits that start as 0. Gives the largest. */
static int signed_digits(int8_t *digits, const uint8_t *scalar, size_t length, int width) {
    int carry = 0, largest = 0;
    for (size_t i = 0; i <= 8 * length; i++) {
        if (bit(scalar, length, i) == carry) continue;
        int digit = carry;
        for (int j = 0; j < width; j++) digit += bit(scalar, length, i + j) << j;
        carry = digit >> (width - 1);
        digits[i] = (int8_t)(digit - (carry << width));
        if (abs(digits[i]) > largest) largest = abs(digits[i]);
        i += width - 1;
    }
    return largest;
}

/* Interleaved signed windows: all the bases share one run of doublings. */
static int combine(int group, limb *out, const limb *bases, const uint8_t *scalars, size_t count,
                   size_t length) {
    const struct group *G = &groups[group];
    const int width = length > 12 ? 5 : 4;
    const size_t size = G->size * N, places = 8 * length + 1, odd = (size_t)1 << (width - 2);
    const size_t bytes = size * sizeof(limb);
    limb *memory = malloc((count * odd + 3) * bytes);
    int8_t *digits = calloc(count, places);
    if (!memory || !digits) return free(memory), free(digits), -1;
    limb *sum = memory, *next = sum + size, *spare = next + size, *tables = spare + size, *old;

    for (size_t j = 0; j < count; j++) {
        int largest = signed_digits(digits + j * places, scalars + j * length, length, width);
        limb *table = tables + j * odd * size;
        memcpy(table, bases + j * size, bytes);
        if (largest > 1) G->twice(spare, table);
        for (int k = 0; k < largest / 2; k++) G->add(table + (k + 1) * size, table + k * size, spare);
    }

    int started = 0;
    for (size_t i = places; i--;) {
        if (started) G->twice(next, sum), old = sum, sum = next, next = old;
        for (size_t j = 0; j < count; j++) {
            int digit = digits[j * places + i];
            if (!digit) continue;
            const limb *term = tables + (j * odd + abs(digit) / 2) * size;
            if (digit < 0) G->negate(spare, term), term = spare;
            if (started) G->add(next, sum, term), old = sum, sum = next, next = old;
            else memcpy(sum, term, bytes), started = 1;
        }
    }
    memcpy(out, sum, bytes);
    make_canonical(out, G->size);
    return free(memory), free(digits), 0;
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

__attribute__((visibility("hidden"))) const struct core PAIRING_CORE = {call, combine, repeat};
