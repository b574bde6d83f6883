/* What the rewritten source calls. Each helper changes its value only when its mutant is the
 * chosen one, and tells `whittle_meets` in runtime.c whether the mutant would change it. */
#ifdef __cplusplus
extern "C" int whittle_meets(int mutant, int differs);

/* What the compiler works out, such as an array's size, cannot be switched, and is never met. */
constexpr bool whittle_is(int mutant, bool differs) {
    return !__builtin_is_constant_evaluated() && whittle_meets(mutant, differs);
}
constexpr bool whittle_flip(int mutant, bool value, bool differs) { return value != whittle_is(mutant, differs); }
constexpr bool whittle_force(int mutant, bool to, bool value) { return whittle_flip(mutant, value, value != to); }

/* Other types pass through the templates unchanged. */
#define WHITTLE_ANY(name) \
    template <class T> constexpr T whittle_##name(int, T &&value) { return static_cast<T &&>(value); }
#define WHITTLE_FOR(type, name, changed) \
    constexpr type whittle_##name(int mutant, type v) { return whittle_is(mutant, v != (changed)) ? (changed) : v; }
#define WHITTLE_WIDE(name, changed) \
    WHITTLE_ANY(name) WHITTLE_FOR(long, name, changed) WHITTLE_FOR(long long, name, changed)

WHITTLE_WIDE(narrow, (int)v)
WHITTLE_WIDE(negate, -v) WHITTLE_FOR(int, negate, -v) WHITTLE_FOR(double, negate, -v)
WHITTLE_WIDE(lower, v - 1) WHITTLE_FOR(int, lower, v - 1)
WHITTLE_WIDE(raise, v + 1) WHITTLE_FOR(int, raise, v + 1)

template <class T> constexpr int whittle_squeeze(int, T &&) { return 0; }
constexpr int whittle_squeeze(int mutant, long &v) { return (v = whittle_narrow(mutant, v)), 0; }
constexpr int whittle_squeeze(int mutant, long long &v) { return (v = whittle_narrow(mutant, v)), 0; }

#else
int whittle_is(int mutant, int differs) __asm__("whittle_meets");

static inline int whittle_flip(int mutant, int value, int differs) { return value != whittle_is(mutant, differs); }
static inline int whittle_force(int mutant, int to, int value) { return whittle_flip(mutant, value, value != to); }

/* 1 is the class of the integer types. */
#define WHITTLE_CHANGE(mutant, value, bytes, changed)                                            \
    ({ __auto_type whittle_v = (value);                                                          \
       long long whittle_w = (long long)whittle_v;                                               \
       __builtin_classify_type(whittle_v) == 1 && sizeof whittle_v >= bytes                      \
               && whittle_is(mutant, whittle_w != (changed)) ? (__typeof__(whittle_v))(changed)  \
                                                             : whittle_v; })
#define whittle_narrow(mutant, value) WHITTLE_CHANGE(mutant, value, 8, (long long)(int)whittle_w)
#define whittle_negate(mutant, value) WHITTLE_CHANGE(mutant, value, 4, -whittle_w)
#define whittle_lower(mutant, value) WHITTLE_CHANGE(mutant, value, 4, whittle_w - 1)
#define whittle_raise(mutant, value) WHITTLE_CHANGE(mutant, value, 4, whittle_w + 1)
#define whittle_squeeze(mutant, place) ((place) = whittle_narrow(mutant, place))
#endif
