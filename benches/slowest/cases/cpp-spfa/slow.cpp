#include <cstdio>
#include <queue>
#include <vector>
using namespace std;
vector<pair<int, int>> edges[100001];
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int u, v, w; m--;) scanf("%d %d %d", &u, &v, &w), edges[u].push_back({v, w}), edges[v].push_back({u, w});
    vector<long long> far(n + 1, 1e18);
    far[1] = 0;
    vector<char> is_queued(n + 1);
    for (deque<int> queue{1}; !queue.empty();) {
        int u = queue.front();
        queue.pop_front(), is_queued[u] = false;
        for (auto [v, w] : edges[u]) {
            if (far[u] + w >= far[v]) continue;
            far[v] = far[u] + w;
            if (!is_queued[v]) is_queued[v] = true, queue.push_back(v);
        }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", far[v]);
}
