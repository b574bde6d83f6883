// A right solution as contestants write one: the whole standard library, and iostreams.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    vector<int> differ(n);
    for (int i = 0; i < 2 * n * n; i++) {
        int value;
        cin >> value;
        differ[i / n % n] ^= value << (i % n);
    }
    int best = INT_MAX;
    for (int first = 0; first < 1 << n; first++) {
        int above = 0, press = first, count = 0;
        for (int row : differ) {
            count += __builtin_popcount(press);
            above = exchange(press, (row ^ above ^ press ^ (press << 1) ^ (press >> 1)) & ((1 << n) - 1));
        }
        if (press == 0) best = min(best, count);
    }
    cout << (best == INT_MAX ? -1 : best) << '\n';
}
