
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
    Int divisor = 0;
};
static std::map<const Variable*, Table> tables;

inline void forget(const Variable& list) { tables.erase(&list); }

inline const Table& table_of(const Variable& list) {
    Table& table = tables[&list];
    for (; table.length < list.items.size(); ++table.length) {
        const Int item = list.items[table.length];
        table.positions[item].push_back(table.length);
        table.divisor = common_divisor(table.divisor, item);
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
