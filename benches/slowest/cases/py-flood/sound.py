h, w = map(int, input().split())
rows = [input() + "#" for _ in range(h)] + ["#" * w]
seen, queue = {(0, 0)}, [(0, 0)]
for y, x in queue:
    for cell in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
        if rows[cell[0]][cell[1]] == "." and cell not in seen:
            seen.add(cell)
            queue.append(cell)
print(len(seen))
