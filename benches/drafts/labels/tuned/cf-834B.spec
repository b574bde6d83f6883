n: 1..1e6, k: 1..26
s: string A-Z n
