/* Carry chains and one row of a product, in C for any 64-bit target of gcc or clang. */

/* Inlined, these would take minutes to compile and gain little. */
#define LINK CALLED

INLINE void add_limbs(limb *t, const limb *b, int n) {
    limb carry = 0;
    UNROLLED for (int i = 0; i < n; i++) {
        limb sum, first = __builtin_add_overflow(t[i], b[i], &sum);
        carry = first | __builtin_add_overflow(sum, carry, &t[i]);
    }
}

INLINE void sub_limbs(limb *t, const limb *b, int n) {
    limb borrow = 0;
    UNROLLED for (int i = 0; i < n; i++) {
        limb difference, first = __builtin_sub_overflow(t[i], b[i], &difference);
        borrow = first | __builtin_sub_overflow(difference, borrow, &t[i]);
    }
}

LINK void fp_add(limb *t, const limb *b) { add_limbs(t, b, N); }
LINK void fp_sub(limb *t, const limb *b) { sub_limbs(t, b, N); }
LINK void fp_twice(limb *t) { add_limbs(t, t, N); }
LINK void wide_add(limb *t, const limb *b) { add_limbs(t, b, 2 * N); }
LINK void wide_sub(limb *t, const limb *b) { sub_limbs(t, b, 2 * N); }
LINK void wide_twice(limb *t) { add_limbs(t, t, 2 * N); }

/* t[0..n] = t[0..n-1] + a·b. */
INLINE void add_product(limb *t, limb a, const limb *b, int n) {
    limb carry = 0;
    UNROLLED for (int i = 0; i < n; i++) {
        double_limb sum = (double_limb)a * b[i] + t[i] + carry;
        t[i] = (limb)sum;
        carry = (limb)(sum >> 64);
    }
    t[n] = carry;
}

/* t[0..N] = a·b. */
INLINE void set_product(limb *t, limb a, const limb *b) {
    UNROLLED for (int i = 0; i < N; i++) t[i] = 0;
    add_product(t, a, b, N);
}
