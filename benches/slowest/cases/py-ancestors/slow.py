import sys

n, q, *rest = map(int, sys.stdin.read().split())
parent = [0, 0, *rest[: n - 1]]
for u, v in zip(rest[n - 1 :: 2], rest[n::2], strict=True):
    while v > u:
        v = parent[v]
    print(int(u == v))
