# A simple polygon
n: 3..1e5
polygon n { x y: -1e9..1e9 }
