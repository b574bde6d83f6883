H: 1..2e5, W: 1..18
grid H, W of "01"
