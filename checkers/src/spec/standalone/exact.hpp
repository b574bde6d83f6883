
// Exact arithmetic, for expressions whose steps may pass 128 bits.

// A power is cut off at this many bits. A number so large is known only to be vast.
const size_t VAST_BITS = 4096;

struct Big {
    bool is_negative = false;
    // In base 2^32, the lowest first, with no leading 0.
    std::vector<unsigned> digits;

    explicit Big(Int value = 0) : is_negative(value < 0) {
        for (Wide rest = value < 0 ? -Wide(value) : Wide(value); rest > 0; rest >>= 32) digits.push_back(unsigned(rest));
    }
    explicit operator bool() const { return !digits.empty(); }
    size_t bits() const { return digits.empty() ? 0 : 32 * digits.size() - __builtin_clz(digits.back()); }
    unsigned digit(size_t place) const { return place < digits.size() ? digits[place] : 0; }
    Big with_sign(bool negative) const {
        Big result = *this;
        while (!result.digits.empty() && result.digits.back() == 0) result.digits.pop_back();
        result.is_negative = negative && !result.digits.empty();
        return result;
    }
};

// The value, or the nearest that 128 bits hold.
inline Int narrow(const Big& a) {
    const Int most = Int(~Wide(0) >> 1);
    if (a.bits() > 127) return a.is_negative ? -most - 1 : most;
    Int value = 0;
    for (size_t place = a.digits.size(); place-- > 0;) value = value << 32 | a.digits[place];
    return a.is_negative ? -value : value;
}

inline Int fitted(const Big& a) { return defined(a.bits() > 127, narrow(a)); }

// A vast number can be compared with, added to and multiplied by one of half the length, and nothing else.
inline void check_known(const Big& a, const Big& b, bool needs_digits) {
    const size_t shorter = std::min(a.bits(), b.bits()), longer = std::max(a.bits(), b.bits());
    defined(longer >= VAST_BITS && (needs_digits || shorter > VAST_BITS / 2), 0);
}

inline bool is_shorter(const Big& a, const Big& b) {
    if (a.digits.size() != b.digits.size()) return a.digits.size() < b.digits.size();
    return std::lexicographical_compare(a.digits.rbegin(), a.digits.rend(), b.digits.rbegin(), b.digits.rend());
}

inline Big plus(const Big& a, const Big& b) {
    if (is_shorter(a, b)) return plus(b, a);
    Big result;
    long long carry = 0;
    for (size_t place = 0; place <= a.digits.size(); ++place, carry >>= 32) {
        carry += a.digit(place) + (a.is_negative == b.is_negative ? 1LL : -1LL) * b.digit(place);
        result.digits.push_back(unsigned(carry));
    }
    return result.with_sign(a.is_negative);
}
inline Big minus(const Big& a, const Big& b) { return plus(a, b.with_sign(!b.is_negative)); }

inline Big times(const Big& a, const Big& b) {
    Big result;
    result.digits.resize(a.digits.size() + b.digits.size());
    for (size_t i = 0; i < a.digits.size(); ++i) {
        unsigned long long carry = 0;
        for (size_t j = 0; j <= b.digits.size(); ++j, carry >>= 32) {
            carry += 1ULL * a.digits[i] * b.digit(j) + result.digits[i + j];
            result.digits[i + j] = unsigned(carry);
        }
    }
    return result.with_sign(a.is_negative != b.is_negative);
}

// The quotient, rounded down, and the remainder.
inline std::pair<Big, Big> long_division(const Big& a, const Big& b) {
    check_known(a, b, true);
    defined(!b, 0);
    const Big step = b.with_sign(true);
    Big quotient = a, rest;
    std::fill(quotient.digits.begin(), quotient.digits.end(), 0);
    for (size_t bit = a.bits(); bit-- > 0;) {
        rest = plus(plus(rest, rest), Big(a.digits[bit / 32] >> bit % 32 & 1));
        if (is_shorter(rest, b)) continue;
        rest = plus(rest, step);
        quotient.digits[bit / 32] |= 1u << bit % 32;
    }
    quotient = quotient.with_sign(a.is_negative != b.is_negative), rest = rest.with_sign(a.is_negative);
    if (rest && a.is_negative != b.is_negative) return {minus(quotient, Big(1)), plus(rest, b)};
    return {quotient, rest};
}

inline Big add(const Big& a, const Big& b) { return check_known(a, b, false), plus(a, b); }
inline Big subtract(const Big& a, const Big& b) { return check_known(a, b, false), minus(a, b); }
inline Big multiply(const Big& a, const Big& b) { return check_known(a, b, false), times(a, b); }
inline Big divide(const Big& a, const Big& b) { return long_division(a, b).first; }
inline Big modulo(const Big& a, const Big& b) { return long_division(a, b).second; }
inline Big absolute(const Big& a) { return a.with_sign(false); }
inline bool operator<(const Big& a, const Big& b) { return subtract(a, b).is_negative; }
inline bool operator<=(const Big& a, const Big& b) { return !(b < a); }
inline bool operator==(const Big& a, const Big& b) { return !subtract(a, b); }
inline bool operator!=(const Big& a, const Big& b) { return !(a == b); }
inline Big smaller(const Big& a, const Big& b) { return a < b ? a : b; }
inline Big larger(const Big& a, const Big& b) { return a < b ? b : a; }

inline Big common_divisor(Big a, Big b) {
    check_known(a, b, true);
    for (; b; std::swap(a, b)) a = modulo(a, b);
    return absolute(a);
}

inline Big power(Big base, const Big& exponent) {
    check_known(base, exponent, true);
    defined(exponent.is_negative, 0);
    const size_t parity = exponent.digit(0) % 2;
    size_t left = std::min(narrow(exponent), Int(VAST_BITS + parity));
    Big result(1);
    if (base && (base.bits() - 1) * left >= VAST_BITS) {
        result.digits.insert(result.digits.begin(), VAST_BITS / 32, 0);
        return result.with_sign(base.is_negative && parity == 1);
    }
    for (; left > 0; left /= 2) {
        if (left % 2 == 1) result = times(result, base);
        if (left > 1) base = times(base, base);
    }
    return result;
}

inline Big exact_sum(const Variable& list) {
    if (!list.has_overflowed) return Big(list.total);
    Big total;
    for (Int item : list.items) total = plus(total, Big(item));
    return total;
}
