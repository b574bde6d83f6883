static bool is_paper(const std::string& cell) {
    return (cell[0] == 'M' || cell[0] == 'O') && cell.find_first_not_of("123", 1) == std::string::npos;
}

static void read_body(int n) {
    int starts = 0;
    for (int row = 0; row < n; ++row) {
        const std::string line = read_line();
        require(static_cast<int>(line.size()) == 3 * n, "a row is 3N characters long");
        for (int column = 0; column < n; ++column) {
            const std::string cell = line.substr(3 * column, 3);
            if (cell == "###") continue;
            require(0 < row && row < n - 1 && 0 < column && column < n - 1,
                    "every border cell is a wall");
            require(cell == "..." || cell == "BBB" || is_paper(cell),
                    "a cell is ###, ..., BBB, Mij or Oij");
            if (cell == "BBB") ++starts;
        }
    }
    require(starts == 1, "there is exactly one BBB");
}
