#include <cstdio>
#include <set>
#include <vector>
using namespace std;
vector<int> next_to[200001];
int colour[200001], answer[200001];
set<int> colours(int u, int parent) {
    set<int> all{colour[u]};
    for (int v : next_to[u]) {
        if (v == parent) continue;
        set<int> below = colours(v, u);
        if (below.size() > all.size()) swap(below, all);
        all.insert(below.begin(), below.end());
    }
    answer[u] = all.size();
    return all;
}
int main() {
    int n;
    scanf("%d", &n);
    for (int v = 1; v <= n; v++) scanf("%d", colour + v);
    for (int i = 1, u, v; i < n; i++) scanf("%d %d", &u, &v), next_to[u].push_back(v), next_to[v].push_back(u);
    colours(1, 0);
    for (int v = 1; v <= n; v++) printf("%d\n", answer[v]);
}
