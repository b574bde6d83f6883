// Sets of squares are bit masks, in reading order.
static bool has_line(int squares) {
    for (int line : {0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248}) {
        if ((squares & line) == line) return true;
    }
    return false;
}

static void read_board() {
    int x = 0, o = 0, t = 0, lead = 0;
    for (int row = 0; row < 4; ++row) {
        const std::string line = read_line();
        require(line.size() == 4 && line.find_first_not_of("XOT.") == std::string::npos,
                "a row is four characters from X, O, T and .");
        for (int column = 0; column < 4; ++column) {
            const int square = 1 << (4 * row + column);
            if (line[column] == 'X') x |= square;
            if (line[column] == 'O') o |= square;
            lead += (line[column] == 'X') - (line[column] == 'O');
            if (line[column] == 'T') {
                require(t == 0, "a board has at most one T");
                t = square;
            }
        }
    }
    require(lead == 0 || lead == 1, "X moves first and the players alternate");
    const int moved_last = lead == 1 ? x : o, waiting = lead == 1 ? o : x;
    require(!has_line(waiting | t), "play stops at a win");
    // Some last move must have been made on a board that had no line yet.
    bool reachable = moved_last == 0;
    for (int square = 1; square < 1 << 16; square <<= 1) {
        if ((moved_last & square) && !has_line((moved_last ^ square) | t)) reachable = true;
    }
    require(reachable, "one move must complete all the winner's lines");
    require(read_line().empty(), "an empty line follows every board");
}

static void read_body(int boards) {
    while (boards-- > 0) read_board();
}
