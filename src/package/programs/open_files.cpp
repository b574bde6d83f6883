// Points the standard streams at the problem's files, where the judge provides them.
#include <stdio.h>

static const bool whittle_uses_files = [] {
    const char *input = WHITTLE_INPUT_FILE, *output = WHITTLE_OUTPUT_FILE;
    if (*input && !(fopen(input, "r") && freopen(input, "r", stdin))) return false;
    return *output && freopen(output, "w", stdout);
}();

