
// Rules that look along a list.
#include <map>

inline Int previous(const Variable& list) {
    if (list.items.empty()) throw Undefined{true};
    return list.items.back();
}

// What a rule may ask of a list once for each of its elements.
struct Table {
    size_t length = 0;
    std::map<Int, std::vector<size_t>> positions;
    Int divisor = 0, bits = 0;
};
static std::map<const Variable*, Table> tables;

inline void forget(const Variable& list) { tables.erase(&list); }

inline const Table& table_of(const Variable& list) {
    Table& table = tables[&list];
    for (; table.length < list.items.size(); ++table.length) {
        const Int item = list.items[table.length];
        table.positions[item].push_back(table.length);
        table.divisor = common_divisor(table.divisor, item);
        table.bits ^= item;
    }
    return table;
}

inline const std::vector<size_t>& positions_of(const Variable& list, Int value) {
    static const std::vector<size_t> none;
    const auto& positions = table_of(list).positions;
    const auto found = positions.find(value);
    return found == positions.end() ? none : found->second;
}

inline Int occurrences(const Variable& list, Int value) { return positions_of(list, value).size(); }

// Whether at some one position each list has its value. The rarest value leads the search.
inline Int share_a_row(const std::vector<std::pair<const Variable*, Int>>& cells) {
    const std::vector<size_t>* rarest = nullptr;
    for (const auto& cell : cells) {
        const std::vector<size_t>& positions = positions_of(*cell.first, cell.second);
        if (!rarest || positions.size() < rarest->size()) rarest = &positions;
    }
    return std::any_of(rarest->begin(), rarest->end(), [&](size_t row) {
        return std::all_of(cells.begin(), cells.end(), [&](const auto& cell) {
            return row < cell.first->items.size() && cell.first->items[row] == cell.second;
        });
    });
}

// `direction` is 1 for rising, -1 for falling.
inline bool is_next_string(Variable& list, const std::string& found, int direction, bool is_distinct) {
    std::set<std::string>& last = list.seen_strings;
    const bool fits = last.empty() || (found == *last.begin() ? !is_distinct : (found > *last.begin()) == (direction > 0));
    last = {found};
    return fits;
}
