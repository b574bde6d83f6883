// Input validator. Reads an input on stdin; exits 42 if it is valid and 43 if not.
// "--group NAME" adds the bound of that subtask.
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

static int line_number = 0;

static void require(bool holds, const std::string& rule) {
    if (holds) return;
    std::cerr << "line " << line_number << ": " << rule << '\n';
    std::exit(43);
}

static std::string read_line() {
    std::string line;
    ++line_number;
    std::getline(std::cin, line);
    require(std::cin.good(), "expected a line that ends in LF");
    return line;
}

static int read_size(long long max_size) {
    const std::string line = read_line();
    require(!line.empty() && line.size() <= 10 && line[0] != '0' &&
                line.find_first_not_of("0123456789") == std::string::npos,
            "@SIZE_NAME@ must be a plain positive integer");
    const long long size = std::stoll(line);
    require(@MIN_SIZE@ <= size && size <= max_size,
            "@SIZE_NAME@ must be from @MIN_SIZE@ to " + std::to_string(max_size));
    return static_cast<int>(size);
}

@BODY@

int main(int argc, char** argv) {
    const std::map<std::string, long long> groups = {@GROUPS@};
    long long max_size = @MAX_SIZE@;
    for (int i = 1; i + 1 < argc; ++i) {
        if (std::string(argv[i]) != "--group") continue;
        require(groups.count(argv[i + 1]) == 1, "there is no such group");
        max_size = groups.at(argv[i + 1]);
    }
    read_body(read_size(max_size));
    require(std::cin.peek() == std::char_traits<char>::eof(), "expected the end of the file");
    return 42;
}
