/* Carry chains and one row of a product, for x86-64 with BMI2 and ADX.

   Limbs are register operands, so a chain of sums never touches memory in between. That needs
   optimisation and a free frame pointer, which the build asks for. */

#define LINK INLINE

/* LIMBS_n(F) is F(1) F(2) … F(n − 1): each limb but the first. */
#define LIMBS_1(F)
#define LIMBS_2(F) F(1)
#define LIMBS_3(F) LIMBS_2(F) F(2)
#define LIMBS_4(F) LIMBS_3(F) F(3)
#define LIMBS_5(F) LIMBS_4(F) F(4)
#define LIMBS_6(F) LIMBS_5(F) F(5)
#define LIMBS_7(F) LIMBS_6(F) F(6)
#define LIMBS_8(F) LIMBS_7(F) F(7)
#define LIMBS_9(F) LIMBS_8(F) F(8)
#define LIMBS_10(F) LIMBS_9(F) F(9)
#define LIMBS_12(F) LIMBS_10(F) F(10) F(11)
#define DOUBLED_1 LIMBS_2
#define DOUBLED_2 LIMBS_4
#define DOUBLED_3 LIMBS_6
#define DOUBLED_4 LIMBS_8
#define DOUBLED_5 LIMBS_10
#define DOUBLED_6 LIMBS_12

#define JOIN(a, b) a##b
#define EXPAND_JOIN(a, b) JOIN(a, b)
#define QUOTE(a) #a
#define EXPAND_QUOTE(a) QUOTE(a)
#define SINGLE EXPAND_JOIN(LIMBS_, N)
#define DOUBLE EXPAND_JOIN(DOUBLED_, N)

#define UPDATED(i) , [t##i] "+&r"(t[i])
#define WRITTEN(i) , [t##i] "=&r"(t[i])
#define SOURCE(b, n) [b] "r"(b), "m"(*(const limb(*)[n])b)

#define ADC(i) "adc 8*" #i "(%[b]), %[t" #i "]\n"
#define SBB(i) "sbb 8*" #i "(%[b]), %[t" #i "]\n"
#define ADC_SELF(i) "adc %[t" #i "], %[t" #i "]\n"
#define CHAIN(first, NEXT, LIMBS, ...) \
    __asm__(first ", %[t0]\n" LIMBS(NEXT) : [t0] "+&r"(t[0]) LIMBS(UPDATED) : __VA_ARGS__ : "cc")

LINK void fp_add(limb *t, const limb *b) { CHAIN("add (%[b])", ADC, SINGLE, SOURCE(b, N)); }
LINK void fp_sub(limb *t, const limb *b) { CHAIN("sub (%[b])", SBB, SINGLE, SOURCE(b, N)); }
LINK void fp_twice(limb *t) { CHAIN("add %[t0]", ADC_SELF, SINGLE, ); }

#if N <= 6
LINK void wide_add(limb *t, const limb *b) { CHAIN("add (%[b])", ADC, DOUBLE, SOURCE(b, 2 * N)); }
LINK void wide_sub(limb *t, const limb *b) { CHAIN("sub (%[b])", SBB, DOUBLE, SOURCE(b, 2 * N)); }
LINK void wide_twice(limb *t) { CHAIN("add %[t0]", ADC_SELF, DOUBLE, ); }
#else
/* A wide value no longer fits in the registers, so its limbs go through memory one by one. */
#define THROUGH_MEMORY(instruction)                                                  \
    limb x;                                                                          \
    __asm__("clc\n .set offset, 0\n .rept 2*" EXPAND_QUOTE(N) "\n"                   \
            "mov offset(%[t]), %[x]\n" instruction " offset(%[b]), %[x]\n"           \
            "mov %[x], offset(%[t])\n .set offset, offset + 8\n .endr"               \
            : [x] "=&r"(x), "+m"(*(limb(*)[2 * N])t) : [t] "r"(t), SOURCE(b, 2 * N) : "cc")
CALLED void wide_add(limb *t, const limb *b) { THROUGH_MEMORY("adc"); }
CALLED void wide_sub(limb *t, const limb *b) { THROUGH_MEMORY("sbb"); }
LINK void wide_twice(limb *t) { wide_add(t, t); }
#endif

/* t[0..N] = a·b. */
#define NEW_COLUMN(i) \
    "mov %[top], %[t" #i "]\n mulx 8*" #i "(%[b]), %[low], %[top]\n adc %[low], %[t" #i "]\n"

INLINE void set_product(limb *t, limb a, const limb *b) {
    limb low;
    __asm__("xor %k[low], %k[low]\n mulx (%[b]), %[t0], %[top]\n" SINGLE(NEW_COLUMN)
            "adc $0, %[top]"
            : [low] "=&r"(low), [top] "=&r"(t[N]), [t0] "=&r"(t[0]) SINGLE(WRITTEN)
            : "d"(a), SOURCE(b, N)
            : "cc");
}

/* t[0..n] = t[0..n-1] + a·b. Low halves carry through one flag, and high halves the other. */
#define COLUMN(i) \
    "adcx %[top], %[t" #i "]\n mulx 8*" #i "(%[b]), %[low], %[top]\n adox %[low], %[t" #i "]\n"
#define ROW(n)                                                                                 \
    if (n <= N && length == n)                                                                 \
    __asm__("xor %k[low], %k[low]\n mulx (%[b]), %[low], %[top]\n adox %[low], %[t0]\n"        \
            LIMBS_##n(COLUMN) "mov $0, %k[low]\n adox %[low], %[top]\n adcx %[low], %[top]"    \
            : [low] "=&r"(low), [top] "=&r"(t[n]), [t0] "+&r"(t[0]) LIMBS_##n(UPDATED)         \
            : "d"(a), SOURCE(b, n)                                                             \
            : "cc")

INLINE void add_product(limb *t, limb a, const limb *b, int length) {
    limb low;
    ROW(1); ROW(2); ROW(3); ROW(4); ROW(5); ROW(6); ROW(7); ROW(8); ROW(9);
}
