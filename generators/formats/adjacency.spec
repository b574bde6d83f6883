# An adjacency matrix of characters
n: 1..300
grid n, n of "NY" { symmetric; diagonal "N" }
