/* Points with Z = 1 that share their inversions. `curves/batches.py` has this in Python. */

/* The points of a large sum lie beyond the cache, so they are fetched some pairs ahead. */
enum { BATCH = 512, AHEAD = 8 };

/* Two points of one bucket that wait to be added, or one point that waits to be scaled. */
struct pair {
    const limb *first, *second;
    size_t bucket;
};

struct batch {
    const struct group *G;
    limb *memory;         /* of `batch_limbs` */
    limb *unused;         /* where the next result goes */
    const limb **buckets; /* each holds a point, or NULL */
    size_t waiting;
    struct pair pairs[BATCH];
};

static size_t batch_limbs(const struct group *G) { return (2 * BATCH + 2) * (G->size / 3 * N); }

/* The results of all that wait, by Montgomery's trick. Each of its products waits for the last, so
   the other work goes in between. */
static void share_inversion(struct batch *batch) {
    const struct group *G = batch->G;
    const size_t size = G->size * N, third = size / 3, count = batch->waiting;
    limb *x = batch->memory, *products = x + BATCH * third;
    limb *remaining = products + BATCH * third, *next = remaining + third;

    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = &batch->pairs[i];
        for (size_t j = 0; i + AHEAD < count && pair->second && j < size + 7; j += 8) {
            const size_t at = j < size ? j : size - 1;
            __builtin_prefetch(pair[AHEAD].first + at), __builtin_prefetch(pair[AHEAD].second + at);
        }
        limb *own = i ? x + i * third : products;
        if (pair->second) G->slope_denominator(own, pair->first, pair->second);
        else G->denominator(own, pair->first);
        if (i) G->multiply(products + i * third, products + (i - 1) * third, own);
    }
    G->invert(remaining, products + (count - 1) * third);
    for (size_t i = count; i--;) {
        const struct pair *pair = &batch->pairs[i];
        limb *inverse = remaining, *out = batch->unused + i * size;
        if (i) {
            G->multiply(inverse = products + i * third, remaining, products + (i - 1) * third);
            G->multiply(next, remaining, x + i * third);
            limb *old = remaining;
            remaining = next, next = old;
        }
        if (pair->second) G->chord(out, pair->first, pair->second, inverse);
        else G->scaled(out, pair->first, inverse);
    }
}

static void scale_all(struct batch *batch, limb *out, const limb *points, size_t count) {
    const size_t size = batch->G->size * N;
    for (size_t done = 0; done < count; done += BATCH) {
        batch->unused = out + done * size;
        batch->waiting = count - done < BATCH ? count - done : BATCH;
        for (size_t i = 0; i < batch->waiting; i++)
            batch->pairs[i] = (struct pair){points + (done + i) * size, NULL, 0};
        share_inversion(batch);
    }
    batch->waiting = 0;
}

static void pair_up(struct batch *batch, size_t k, const limb *point) {
    const limb *other = batch->buckets[k];
    if (other) batch->pairs[batch->waiting++] = (struct pair){point, other, k};
    batch->buckets[k] = other ? NULL : point;
}

/* Each sum goes back to its bucket, where it may have to wait again. A group without chords has its
   ordinary sum. */
static void add_pairs(struct batch *batch) {
    const struct group *G = batch->G;
    const size_t count = batch->waiting;
    if (G->chord) share_inversion(batch);
    batch->waiting = 0;
    for (size_t i = 0; i < count; i++, batch->unused += G->size * N) {
        struct pair pair = batch->pairs[i];
        if (!G->chord) G->add(batch->unused, pair.first, pair.second);
        pair_up(batch, pair.bucket, batch->unused);
    }
}

static void deposit(struct batch *batch, size_t k, const limb *point) {
    pair_up(batch, k, point);
    while (batch->waiting == BATCH) add_pairs(batch);
}

static void settle(struct batch *batch) {
    while (batch->waiting) add_pairs(batch);
}
