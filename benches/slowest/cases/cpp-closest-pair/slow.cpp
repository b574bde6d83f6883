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
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n && square(p[j].first - p[i].first) < best; j++)
            best = min(best, square(p[j].first - p[i].first) + square(p[j].second - p[i].second));
    printf("%lld\n", best);
}
