# A balanced bracket sequence
n: 2..2e5 even
s: brackets n
