/* Points with Z = 1 that share their inversions. `curves/batches.py` has this in Python. */

enum { BATCH = 256 };

/* Two points of one bucket that wait to be added. */
struct pair {
    const limb *first, *second;
    size_t bucket;
};

struct batch {
    const struct group *G;
    limb *values, *inverses; /* BATCH elements each, and two more to work in */
    const limb **buckets;    /* each holds a point, or NULL */
    limb *unused;            /* where the next sum goes */
    size_t waiting;
    struct pair pairs[BATCH];
};

static size_t batch_limbs(const struct group *G) { return (2 * BATCH + 2) * (G->size / 3 * N); }

static void start_batch(struct batch *batch, const struct group *G, limb *memory) {
    batch->G = G, batch->waiting = 0;
    batch->values = memory, batch->inverses = memory + BATCH * (G->size / 3 * N);
}

/* Montgomery's trick. inverses[i] first holds the product of values[0..i]. */
static void invert_all(struct batch *batch, size_t count) {
    const struct group *G = batch->G;
    const size_t size = G->size / 3 * N;
    limb *x = batch->values, *y = batch->inverses;
    limb *remaining = y + BATCH * size, *next = remaining + size;
    memcpy(y, x, size * sizeof(limb));
    for (size_t i = 1; i < count; i++) G->multiply(y + i * size, y + (i - 1) * size, x + i * size);
    G->invert(remaining, y + (count - 1) * size);
    for (size_t i = count; --i;) {
        G->multiply(next, remaining, x + i * size);
        G->multiply(y + i * size, remaining, y + (i - 1) * size);
        limb *old = remaining;
        remaining = next, next = old;
    }
    memcpy(y, remaining, size * sizeof(limb));
}

static void scale_all(struct batch *batch, limb *out, const limb *points, size_t count) {
    const struct group *G = batch->G;
    const size_t size = G->size * N, third = size / 3;
    for (size_t n; count; count -= n, points += n * size, out += n * size) {
        n = count < BATCH ? count : BATCH;
        for (size_t i = 0; i < n; i++) G->denominator(batch->values + i * third, points + i * size);
        invert_all(batch, n);
        for (size_t i = 0; i < n; i++)
            G->scaled(out + i * size, points + i * size, batch->inverses + i * third);
    }
}

static void pair_up(struct batch *batch, size_t k, const limb *point) {
    const limb *other = batch->buckets[k];
    if (other) batch->pairs[batch->waiting++] = (struct pair){point, other, k};
    batch->buckets[k] = other ? NULL : point;
}

/* Each sum goes back to its bucket, where it may have to wait again. A group without chords
   has its ordinary sum. */
static void add_pairs(struct batch *batch) {
    const struct group *G = batch->G;
    const size_t size = G->size * N, third = size / 3, count = batch->waiting;
    for (size_t i = 0; G->chord && i < count; i++)
        G->run(batch->values + i * third, batch->pairs[i].first, batch->pairs[i].second);
    if (G->chord) invert_all(batch, count);
    batch->waiting = 0;
    for (size_t i = 0; i < count; i++, batch->unused += size) {
        struct pair pair = batch->pairs[i];
        if (G->chord) G->chord(batch->unused, pair.first, pair.second, batch->inverses + i * third);
        else G->add(batch->unused, pair.first, pair.second);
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
