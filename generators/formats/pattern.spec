# A text, and a pattern that is no longer
s: string a-z 1..1e6
p: string a-z 1..len(s)
