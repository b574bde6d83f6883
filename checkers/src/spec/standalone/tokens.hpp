
// Values that are only a part of a token, or more than one.

inline bool is_before(const std::string& next) { return text.compare(at, next.size(), next) == 0; }

inline bool is_before_token(const std::string& wanted) {
    const std::string next = is_mid_line ? " " + wanted : wanted;
    return is_before(next) && static_cast<unsigned char>(text[at + next.size()]) <= ' ';
}

inline void start_value() {
    if (is_mid_line) require(text[at] == ' ', "expected a space and another token"), ++at;
    is_mid_line = true;
}

inline std::string longest_of(std::initializer_list<const char*> words) {
    start_value();
    std::string found;
    for (const std::string word : words) {
        if (word.size() > found.size() && is_before(word)) found = word;
    }
    at += found.size();
    return found;
}

// The value times 10^places. `fixed` is its count of digits, or 0 if that varies.
inline Int leading_number(size_t places, size_t width, size_t fixed) {
    start_value();
    const bool is_negative = text[at] == '-';
    at += is_negative;
    Int value = 0;
    const auto digits = [&](size_t most) {
        const size_t start = at;
        for (; '0' <= text[at] && text[at] <= '9' && (most == 0 || at - start < most); ++at) {
            value = add(multiply(value, 10), is_negative ? '0' - text[at] : text[at] - '0');
        }
        return at - start;
    };
    const bool starts_with_zero = text[at] == '0';
    const size_t length = digits(fixed), least = std::max<size_t>(width, 1);
    require(length == least || (length > least && !starts_with_zero), "a number has the wrong count of digits");
    if (places > 0) {
        require(text[at] == '.', "expected a decimal point"), ++at;
        require(digits(places) == places, "a number has the wrong count of decimal places");
    }
    require(!is_negative || value != 0, "a number is -0");
    return value;
}

inline std::string leading_string(const std::string& alphabet, Extent length, bool is_exact) {
    if (length.most == 0 || (length.least == 0 && at_line_end())) return "";
    start_value();
    const size_t start = at;
    while (at < text.size() && alphabet.find(text[at]) != std::string::npos && (!is_exact || at - start < length.most)) ++at;
    require(at > start, "expected a string");
    return text.substr(start, at - start);
}

inline bool is_well_spaced(const std::string& found, bool is_words) {
    if (found.empty()) return true;
    return found.front() != ' ' && found.back() != ' ' && (!is_words || found.find("  ") == std::string::npos);
}

inline bool uses_first(const std::string& found, const std::string& alphabet, Int count) {
    return std::all_of(found.begin(), found.end(), [&](char letter) { return Int(alphabet.find(letter)) < count; });
}
