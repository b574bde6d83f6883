n, s = map(int, input().split())
a = sorted(map(int, input().split()), reverse=True)
halves = [[0], [0]]
for at, x in enumerate(a):
    halves[at % 2] += [x + it for it in halves[at % 2]]
wanted = {str(s - it) for it in halves[0]}
print(any(str(it) in wanted for it in halves[1]))
