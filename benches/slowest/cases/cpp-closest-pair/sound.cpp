#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;
int main() {
    int n;
    scanf("%d", &n);
    vector<pair<long long, long long>> p(n);
    for (auto &[x, y] : p) scanf("%lld %lld", &x, &y);
    sort(p.begin(), p.end());
    long long best = 9e18;
    auto square = [](long long it) { return it * it; };
    set<pair<long long, long long>> near;
    for (int i = 0, old = 0; i < n; i++) {
        auto [x, y] = p[i];
        for (; old < i && square(x - p[old].first) >= best; old++) near.erase({p[old].second, p[old].first});
        long long reach = sqrtl(best) + 1;
        for (auto it = near.lower_bound({y - reach, -2e9}); it != near.end() && it->first <= y + reach; ++it)
            best = min(best, square(x - it->second) + square(y - it->first));
        near.insert({y, x});
    }
    printf("%lld\n", best);
}
