// Input validator, written by Whittle from the problem's spec.
// Reads an input on stdin; exits 42 if it is valid, else 43. `--group NAME` adds a subtask's bounds.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <set>
#include <string>
#include <utility>
#include <vector>

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Wide;

struct Invalid {
    std::string rule;
};
// An expression has no value. Only a missing element is forgiven, and only in a condition.
struct Undefined {
    bool is_missing_element;
};

static std::string text;
static size_t at = 0;
static bool is_mid_line = false;

inline void require(bool holds, const char* rule) {
    if (!holds) throw Invalid{rule};
}

// Arithmetic, checked.

inline Int defined(bool overflows, const Int& value) {
    if (overflows) throw Undefined{false};
    return value;
}
inline Int add(Int a, Int b) { return defined(__builtin_add_overflow(a, b, &a), a); }
inline Int subtract(Int a, Int b) { return defined(__builtin_sub_overflow(a, b, &a), a); }
inline Int absolute(Int a) { return a < 0 ? subtract(0, a) : a; }
inline Int multiply(Int a, Int b) {
    const bool is_negative = (a < 0) != (b < 0);
    const Wide x = a < 0 ? -Wide(a) : Wide(a), y = b < 0 ? -Wide(b) : Wide(b);
    const Wide most = (Wide(1) << 127) - !is_negative;
    return defined((x | y) >> 63 != 0 && y != 0 && x > most / y, Int(is_negative ? -(x * y) : x * y));
}
inline Int divide(Int a, Int b) {
    if (b == -1) return subtract(0, a);
    defined(b == 0, 0);
    return a / b - (a % b != 0 && (a % b < 0) != (b < 0));
}
inline Int modulo(Int a, Int b) {
    divide(a, b);
    return a % b != 0 && (a % b < 0) != (b < 0) ? a % b + b : a % b;
}
inline Int power(Int base, Int exponent) {
    Int result = defined(exponent < 0, 1);
    for (Int left = std::min(exponent, 128 + exponent % 2); left > 0; --left) result = multiply(result, base);
    return result;
}
inline Int smaller(Int a, Int b) { return std::min(a, b); }
inline Int larger(Int a, Int b) { return std::max(a, b); }
inline Int common_divisor(Int a, Int b) { return b == 0 ? absolute(a) : common_divisor(b, absolute(a) % b); }
inline Int wide(long long high, unsigned long long low) { return Int(Wide(high) << 64 | low); }

// Miller-Rabin, with bases that make it exact for 64 bits.
inline Int prime(Int number) {
    defined(number >> 64 > 0, 0);
    if (number < 2) return 0;
    const Wide n = number;
    for (Wide base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Wide exponent = n - 1, x = 1;
        while (exponent % 2 == 0) exponent /= 2;
        for (Wide left = exponent; left > 0; left /= 2, base = base * base % n) {
            if (left % 2 == 1) x = x * base % n;
        }
        if (x == 1) continue;
        for (; x != n - 1 && exponent * 2 < n - 1; exponent *= 2) x = x * x % n;
        if (x != n - 1) return 0;
    }
    return 1;
}

template <class Test>
bool holds(Test test) {
    try {
        return test() != 0;
    } catch (const Undefined& cause) {
        return cause.is_missing_element;
    }
}

// Tokens and lines.

inline bool at_line_end() { return at == text.size() || text[at] == '\n'; }

inline void end_line() {
    require(at < text.size() && text[at] == '\n', "expected the end of the line");
    ++at;
    is_mid_line = false;
}

inline std::string token() {
    if (is_mid_line) {
        require(at < text.size() && text[at] == ' ', "expected a space and another token");
        ++at;
    }
    const size_t start = at;
    while (at < text.size() && static_cast<unsigned char>(text[at]) > ' ') ++at;
    require(at > start, "expected a token");
    is_mid_line = true;
    return text.substr(start, at - start);
}

inline bool line_starts_with(const char* keyword) {
    const size_t length = std::strlen(keyword);
    return text.compare(at, length, keyword) == 0 && static_cast<unsigned char>(text[at + length]) <= ' ';
}

// The value times 10^places.
inline Int number(size_t places) {
    std::string digits = token();
    const bool is_negative = digits[0] == '-';
    digits.erase(0, is_negative);
    const size_t tail = places > 0 ? places + 1 : 0;
    require(digits.size() > tail, "expected a number");
    require(digits[0] != '0' || digits.size() == tail + 1, "a number starts with 0");
    if (places > 0) {
        require(digits[digits.size() - tail] == '.', "a number has the wrong count of decimal places");
        digits.erase(digits.size() - tail, 1);
    }
    Int value = 0;
    for (char digit : digits) {
        require('0' <= digit && digit <= '9', "expected a number");
        value = add(multiply(value, 10), is_negative ? '0' - digit : digit - '0');
    }
    require(!is_negative || value != 0, "a number is -0");
    return value;
}

inline Int word(const std::string& found, std::initializer_list<const char*> words) {
    const auto match = std::find(words.begin(), words.end(), found);
    require(match != words.end(), "a token is none of its choices");
    return match - words.begin();
}

// The fewest and the most items of a list.
struct Extent {
    Int least, most;
    Extent(Int low, Int high) : least(larger(low, 0)), most(high) {
        require(least <= most, "a count is negative");
    }
    bool continues(Int length, bool is_over) const { return length < least || (length < most && !is_over); }
};

struct Variable {
    Int value = 0;
    // The elements, if an expression looks at them.
    std::vector<Int> items;
    Int first = 1, total = 0, lowest = 0, highest = 0;
    bool is_open = false, has_overflowed = false;
    // What its order needs.
    bool has_last = false;
    Int last = 0;
    std::set<Int> seen;
    std::set<std::string> seen_strings;

    void restart() {
        has_last = false;
        seen.clear();
        seen_strings.clear();
    }
    void open(Int first_index) {
        items.clear();
        first = first_index, total = 0, is_open = true, has_overflowed = false;
    }
    void keep(Int item) {
        lowest = items.empty() ? item : smaller(lowest, item);
        highest = items.empty() ? item : larger(highest, item);
        has_overflowed |= __builtin_add_overflow(total, item, &total);
        items.push_back(item);
    }
    void keep_characters(const std::string& characters) {
        open(1);
        for (char character : characters) keep(character);
        is_open = false;
    }
    Int length() const { return items.size(); }
    Int sum() const { return defined(has_overflowed, total); }
    Int min() const { return element(first), lowest; }
    Int max() const { return element(first), highest; }
    Int count(Int item) const { return std::count(items.begin(), items.end(), item); }
    Int element(Int index) const {
        if (index < first || index >= first + length() + is_open) throw Undefined{true};
        return index - first < length() ? items[index - first] : value;
    }
    // `direction` is 1 for rising, -1 for falling, or 0.
    bool is_in_order(int direction, bool is_distinct) {
        if (direction == 0) return seen.insert(value).second;
        const bool fits = !has_last || (value == last ? !is_distinct : (value > last) == (direction > 0));
        has_last = true, last = value;
        return fits;
    }
};

inline std::string string_of(const char* alphabet, Extent length) {
    const bool is_empty = length.most == 0 || (length.least == 0 && at_line_end());
    const std::string found = is_empty ? "" : token();
    require(found.find_first_not_of(alphabet) == std::string::npos, "a character is not in its alphabet");
    return found;
}

inline bool is_unique(const std::string& found) {
    return std::set<char>(found.begin(), found.end()).size() == found.size();
}

inline bool is_balanced(const std::string& found, const std::string& pairs) {
    std::string awaited;
    for (char bracket : found) {
        const size_t position = pairs.find(bracket);
        if (position % 2 == 0) {
            awaited += pairs[position + 1];
        } else if (!awaited.empty() && awaited.back() == bracket) {
            awaited.pop_back();
        } else {
            return false;
        }
    }
    return awaited.empty();
}

// Trees and graphs. Vertices count from 0.

struct GraphRules {
    bool tree, simple, loopless, connected, directed, acyclic;
};
typedef std::vector<std::pair<Int, Int>> Edges;

inline bool has_directed_cycle(size_t vertices, const Edges& edges) {
    std::vector<std::vector<size_t>> outgoing(vertices);
    std::vector<size_t> incoming(vertices), peeled;
    for (const auto& edge : edges) outgoing[edge.first].push_back(edge.second), ++incoming[edge.second];
    for (size_t vertex = 0; vertex < vertices; ++vertex) {
        if (incoming[vertex] == 0) peeled.push_back(vertex);
    }
    for (size_t done = 0; done < peeled.size(); ++done) {
        for (size_t next : outgoing[peeled[done]]) {
            if (--incoming[next] == 0) peeled.push_back(next);
        }
    }
    return peeled.size() < vertices;
}

inline void check_graph(Int vertices, Edges edges, GraphRules rules) {
    std::vector<Int> labels;
    for (auto& edge : edges) {
        require(!rules.loopless || edge.first != edge.second, "an edge is a loop");
        if (!rules.directed && edge.first > edge.second) std::swap(edge.first, edge.second);
        labels.insert(labels.end(), {edge.first, edge.second});
    }
    std::sort(edges.begin(), edges.end());
    require(!rules.simple || std::adjacent_find(edges.begin(), edges.end()) == edges.end(), "an edge comes twice");
    std::sort(labels.begin(), labels.end());
    std::vector<size_t> link(labels.size()), parents(labels.size());
    for (size_t vertex = 0; vertex < link.size(); ++vertex) link[vertex] = vertex;
    const auto root = [&](size_t vertex) {
        while (link[vertex] != vertex) vertex = link[vertex] = link[link[vertex]];
        return vertex;
    };
    Int joins = 0;
    for (auto& edge : edges) {
        const bool enters_root = edge.second == 0;
        for (Int* end : {&edge.first, &edge.second}) {
            *end = std::lower_bound(labels.begin(), labels.end(), *end) - labels.begin();
        }
        const size_t from = root(edge.first), to = root(edge.second);
        require(from != to || !(rules.tree || (rules.acyclic && !rules.directed)), "an edge closes a cycle");
        require(!(rules.tree && rules.directed) || (!enters_root && ++parents[edge.second] == 1),
                "an edge does not point away from the root");
        link[from] = to;
        joins += from != to;
    }
    require(!rules.connected || joins + 1 >= vertices, "the graph is not connected");
    require(!(rules.acyclic && rules.directed && has_directed_cycle(labels.size(), edges)), "the graph has a cycle");
}

// Reads one alternative of `one of`; if it does not fit, goes back to where it began.
template <class Read>
bool attempt(std::vector<Int>& totals, Read read) {
    const size_t start = at;
    const std::vector<Int> totals_before = totals;
    try {
        read();
        return true;
    } catch (const Invalid&) {
    } catch (const Undefined&) {
    }
    at = start, is_mid_line = false, totals = totals_before;
    return false;
}

static void read_input(const std::string& group);

int main(int argc, char** argv) {
    std::string group, rule;
    for (int i = 1; i + 1 < argc; ++i) {
        if (std::strcmp(argv[i], "--group") == 0) group = argv[i + 1];
    }
    static char buffer[1 << 16];
    while (const size_t length = std::fread(buffer, 1, sizeof buffer, stdin)) text.append(buffer, length);
    try {
        read_input(group);
        require(at == text.size(), "expected the end of the input");
        return 42;
    } catch (const Invalid& invalid) {
        rule = invalid.rule;
    } catch (const Undefined&) {
        rule = "a bound has no value";
    }
    const long long line = std::count(text.begin(), text.begin() + at, '\n') + 1;
    std::fprintf(stderr, "line %lld: %s\n", line, rule.c_str());
    return 43;
}
