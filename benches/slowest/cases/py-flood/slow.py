h, w = map(int, input().split())
rows = [input() + "#" for _ in range(h)] + ["#" * w]
seen = [[False] * (w + 1) for _ in rows]
seen[0][0] = has_grown = True
while has_grown:
    has_grown = False
    for y in range(h):
        for x in range(w):
            if rows[y][x] == "#" or seen[y][x]:
                continue
            if seen[y - 1][x] or seen[y + 1][x] or seen[y][x - 1] or seen[y][x + 1]:
                seen[y][x] = has_grown = True
print(sum(map(sum, seen)))
