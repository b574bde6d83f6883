#include <cstdio>
#include <queue>
#include <vector>
using namespace std;
vector<pair<int, int>> edges[100001];
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int u, v, w; m--;) scanf("%d %d %d", &u, &v, &w), edges[u].push_back({v, w});
    vector<long long> far(n + 1, 1e18);
    far[1] = 0;
    priority_queue<pair<long long, int>> heap;
    for (heap.push({0, 1}); !heap.empty();) {
        auto [d, u] = heap.top();
        heap.pop();
        if (-d > far[u]) continue;
        for (auto [v, w] : edges[u])
            if (far[u] + w < far[v]) far[v] = far[u] + w, heap.push({-far[v], v});
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", far[v]);
}
