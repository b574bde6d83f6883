N M: 1..2e5, P: M..2e5
