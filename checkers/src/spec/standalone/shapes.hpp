
// Reach in a graph, and polygons.

// The graph is connected, so it has few enough vertices to list.
inline void check_reach(Int vertices, const Edges& edges, Int source) {
    require(0 <= source && source < vertices, "the graph lacks the vertex to start from");
    std::vector<std::vector<Int>> outgoing(vertices);
    for (const auto& edge : edges) outgoing[edge.first].push_back(edge.second);
    std::vector<bool> is_reached(vertices);
    for (std::vector<Int> waiting{source}; !waiting.empty();) {
        const size_t vertex = waiting.back();
        waiting.pop_back();
        is_reached[vertex] = true;
        waiting.insert(waiting.end(), outgoing[vertex].begin(), outgoing[vertex].end());
        outgoing[vertex].clear();
    }
    require(std::count(is_reached.begin(), is_reached.end(), false) == 0, "a vertex cannot be reached");
}

typedef std::pair<Int, Int> Point;

// 1 if the way from a through b to c turns left, -1 if right, else 0.
inline int turn_at(const Point& a, const Point& b, const Point& c) {
    const Int left = (b.first - a.first) * (c.second - a.second), right = (b.second - a.second) * (c.first - a.first);
    return (left > right) - (left < right);
}

// A side from its lesser end to its greater. Sides that a sweep line crosses order from the bottom up.
struct Side {
    Point from, to;
    int side_of(const Side& other) const {
        const int turn = turn_at(from, to, other.from);
        return turn != 0 ? turn : turn_at(from, to, other.to);
    }
    bool operator<(const Side& other) const { return from <= other.from ? side_of(other) > 0 : other.side_of(*this) < 0; }
    // Corners differ, so sides with a common end are neighbours.
    bool meets(const Side& other) const {
        if (from == other.from || from == other.to || to == other.from || to == other.to) return false;
        return from <= other.to && other.from <= to && turn_at(from, to, other.from) * turn_at(from, to, other.to) <= 0 &&
               turn_at(other.from, other.to, from) * turn_at(other.from, other.to, to) <= 0;
    }
};

// `wanted_turn` is 1 for counterclockwise, -1 for clockwise, or 0.
inline void check_polygon(const std::vector<Point>& corners, bool is_convex, bool is_strict, int wanted_turn) {
    const size_t count = corners.size();
    require(count >= 3, "the polygon has fewer than 3 corners");
    std::vector<size_t> order;
    for (const Point& corner : corners) {
        require(larger(absolute(corner.first), absolute(corner.second)) <= Int(1) << 62, "the polygon is too large to check");
        order.push_back(order.size());
    }
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return corners[a] < corners[b]; });
    std::set<Side> crossed;
    int way = 0;
    for (size_t rank = 0; rank < count; ++rank) {
        const Point here = corners[order[rank]];
        const Point ends[] = {corners[(order[rank] + count - 1) % count], corners[(order[rank] + 1) % count]};
        const int turn = turn_at(ends[0], here, ends[1]);
        if (rank == 0) way = turn;
        require(rank + 1 == count || corners[order[rank + 1]] != here, "the polygon has a corner twice");
        require(turn != 0 || (!is_strict && (ends[0] < here) != (ends[1] < here)), "the polygon is straight at a corner");
        require(!is_convex || turn == way, "the polygon is not convex");
        require(wanted_turn == 0 || way == wanted_turn, "the polygon goes round the wrong way");
        const auto check = [&](std::set<Side>::iterator above) {
            if (above == crossed.begin() || above == crossed.end()) return;
            require(!std::prev(above)->meets(*above), "the polygon touches itself");
        };
        for (const Point& end : ends) {
            if (end < here) crossed.erase({end, here}), check(crossed.lower_bound({end, here}));
        }
        for (const Point& end : ends) {
            if (!(here < end)) continue;
            const auto placed = crossed.insert({here, end});
            require(placed.second, "the polygon touches itself");
            check(placed.first), check(std::next(placed.first));
        }
    }
}
