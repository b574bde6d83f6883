N M: 9..100
grid N, M of ".#"
