from collections import Counter

input()
print(max(Counter(input().split()).values()))
