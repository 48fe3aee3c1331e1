/* The loops over run-time scalars, in any group. `curves/multiples.py` has them in Python. */

#include <stdlib.h>

/* Bits i to i + width − 1 of a signed scalar, for a width up to 16. */
static int bits(const uint8_t *scalar, size_t length, size_t i, int width) {
    uint32_t window = 0, beyond = scalar[length - 1] & 128 ? 255 : 0;
    for (size_t j = i / 8 + 3; j-- > i / 8;) window = window << 8 | (j < length ? scalar[j] : beyond);
    return window >> i % 8 & ((1u << width) - 1);
}

/* A sum that may still be empty. No formula may write over its input, so `spare` takes the result
   and the two change places. */
struct sum {
    limb *value;
    int started;
};

static void add_to(const struct group *G, struct sum *sum, const limb *term, limb **spare) {
    if (sum->started) G->add(*spare, sum->value, term);
    else memcpy(*spare, term, G->size * sizeof(fp));
    limb *old = sum->value;
    sum->value = *spare, sum->started = 1, *spare = old;
}

static void double_sum(const struct group *G, struct sum *sum, limb **spare) {
    if (!sum->started) return;
    G->twice(*spare, sum->value);
    limb *old = sum->value;
    sum->value = *spare, *spare = old;
}

/* The width-w non-adjacent form, in 8·length digits that start as 0; without signs, windows that
   are one bit narrower. Gives the largest digit. */
static int recode(int8_t *digits, const uint8_t *scalar, size_t length, int width, int signs) {
    width -= !signs;
    int carry = 0, largest = 0;
    for (size_t i = 0; i < 8 * length; i++) {
        if ((scalar[i / 8] >> i % 8 & 1) == carry) continue;
        int digit = carry + bits(scalar, length, i, width);
        carry = signs & digit >> (width - 1);
        digits[i] = (int8_t)(digit - (carry << width));
        if (abs(digits[i]) > largest) largest = abs(digits[i]);
        i += width - 1;
    }
    return largest;
}

static int interleaved(const struct group *G, limb *out, const limb *bases, const uint8_t *scalars,
                       size_t given, size_t count, size_t length) {
    const int width = length * (count / given) > 12 ? 5 : 4;
    const size_t size = G->size * N, places = 8 * length, odd = (size_t)1 << (width - 2);
    limb *memory = malloc((count * odd + 3) * size * sizeof(limb));
    int8_t *digits = calloc(count, places);
    if (!memory || !digits) return free(memory), free(digits), -1;
    limb *spare = memory + size, *term = spare + size, *tables = term + size;

    int largest = 1;
    for (size_t j = 0; j < count; j++) {
        const uint8_t *scalar = scalars + j * length;
        int found = recode(digits + j * places, scalar, length, width, G->negates_cheaply);
        if (found > largest) largest = found;
    }
    for (size_t j = 0; j < count; j++) {
        limb *table = tables + j * odd * size;
        if (j >= given) {
            for (int k = 0; k <= largest / 2; k++)
                G->endomorphism(table + k * size, table - odd * size + k * size);
            continue;
        }
        memcpy(table, bases + j * size, size * sizeof(limb));
        if (largest > 1) G->twice(term, table);
        for (int k = 0; k < largest / 2; k++) G->add(table + (k + 1) * size, table + k * size, term);
    }

    struct sum sum = {memory, 0};
    for (size_t i = places; i--;) {
        double_sum(G, &sum, &spare);
        for (size_t j = 0; j < count; j++) {
            int digit = digits[j * places + i];
            const limb *multiple = tables + (j * odd + abs(digit) / 2) * size;
            if (digit < 0) G->negate(term, multiple);
            if (digit) add_to(G, &sum, digit < 0 ? term : multiple, &spare);
        }
    }
    memcpy(out, sum.value, size * sizeof(limb));
    return free(memory), free(digits), 0;
}

static int by_buckets(const struct group *G, limb *out, const limb *bases, const uint8_t *scalars,
                      size_t count, size_t length, int width) {
    const size_t size = G->size * N, half = (size_t)1 << (width - 1);
    limb *memory = malloc((half + 4) * size * sizeof(limb));
    struct sum *buckets = malloc(half * sizeof(struct sum));
    if (!memory || !buckets) return free(memory), free(buckets), -1;
    limb *spare = memory + half * size, *term = spare + size;
    struct sum total = {term + size, 0}, running = {term + 2 * size, 0};
    for (size_t k = 0; k < half; k++) buckets[k].value = memory + k * size;

    for (size_t window = (8 * length + width - 1) / width; window--;) {
        for (int i = 0; i < width; i++) double_sum(G, &total, &spare);
        for (size_t k = 0; k < half; k++) buckets[k].started = 0;
        for (size_t j = 0; j < count; j++) {
            /* Booth's digits: the window's top bit counts as negative, and again in the next. */
            const uint8_t *scalar = scalars + j * length;
            int digit = bits(scalar, length, window * width, width);
            digit -= (digit & half) << 1;
            if (window) digit += bits(scalar, length, window * width - 1, 1);
            if (digit < 0) G->negate(term, bases + j * size);
            if (digit) add_to(G, &buckets[abs(digit) - 1], digit < 0 ? term : bases + j * size, &spare);
        }
        running.started = 0;
        for (size_t k = half; k--;) {
            if (buckets[k].started) add_to(G, &running, buckets[k].value, &spare);
            if (running.started) add_to(G, &total, running.value, &spare);
        }
    }
    memcpy(out, total.value, size * sizeof(limb));
    return free(memory), free(buckets), 0;
}
