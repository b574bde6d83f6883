static void read_body(int n) {
    for (int row = 0; row < 2 * n; ++row) {
        const std::string line = read_line();
        require(static_cast<int>(line.size()) == 2 * n - 1, "a row holds N values");
        for (int i = 0; i < 2 * n - 1; ++i) {
            require(i % 2 == 1 ? line[i] == ' ' : line[i] == '0' || line[i] == '1',
                    "values are 0 or 1, with single spaces between");
        }
    }
}
