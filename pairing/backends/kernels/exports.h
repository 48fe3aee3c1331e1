/* The `struct kernels` of one set. `run_formula`, `stack_needs` and `groups` are generated. */

#include "multiples.h"
#include "stack.h"

static void make_canonical(limb *out, size_t size) {
    for (size_t i = 0; i < size; i++) fp_canonical(out + i * N);
}

/* Calls and sums are packed as jobs for `with_stack`. */

struct calls {
    int number;
    char *out;
    const char *in;
    size_t count, out_step, in_step;
    const char *stop;
};

static void *run_calls(void *job) {
    /* A copy, or every write of a result would make the compiler read the job again. */
    struct calls c = *(const struct calls *)job;
    for (; c.count && !is_set(c.stop); c.count--, c.out += c.out_step, c.in += c.in_step) {
        limb *out = (void *)c.out;
        make_canonical(out, run_formula(c.number, out, (const void *)c.in));
    }
    return NULL;
}

static int call_many(int number, char *out, const char *in, size_t count, size_t out_step,
                     size_t in_step, const char *stop) {
    struct calls c = {number, out, in, count, out_step, in_step, stop};
    return with_stack(stack_needs[number], run_calls, &c);
}

static int call(int number, char *out, const char *in) {
    return call_many(number, out, in, 1, 0, 0, NULL);
}

struct sums {
    const struct group *G;
    limb *out;
    const limb *bases;
    const uint8_t *scalars;
    size_t sums, given, count, length;
    int width, buckets;
    const char *stop;
    int failed;
};

static void *run_sums(void *job) {
    struct sums *s = job;
    const size_t size = s->G->size * N;
    for (size_t i = 0; i < s->sums && !s->failed && !is_set(s->stop); i++) {
        limb *out = s->out + i * size;
        const limb *bases = s->bases + i * s->given * size;
        const uint8_t *k = s->scalars + i * s->count * s->length;
        if (s->buckets) s->failed = by_buckets(s->G, out, bases, k, s->count, s->length, s->width, s->stop);
        else s->failed = interleaved(s->G, out, bases, k, s->given, s->count, s->length, s->width, s->stop);
        if (!s->failed) make_canonical(out, s->G->size);
    }
    return NULL;
}

static int combine(int group, char *out, const char *bases, const char *scalars, size_t sums,
                   size_t given, size_t count, size_t length, int width, int buckets,
                   const char *stop) {
    struct sums s = {&groups[group], (void *)out, (const void *)bases, (const void *)scalars,
                     sums, given, count, length, width, buckets, stop, 0};
    return with_stack(s.G->stack + 2 * sizeof(struct batch), run_sums, &s) || s.failed ? -1 : 0;
}

static void convert(int into, char *out, const char *in, size_t count) {
    for (size_t i = 0; i < count; i++)
        fp_convert(into, (limb *)(void *)out + i * N, (const limb *)(const void *)in + i * N);
}

HIDDEN const struct kernels KERNEL_SET = {call, call_many, combine, convert};
