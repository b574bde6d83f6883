H W: 1..1000
grid H, W of ".#" {
  count "#": 1..H*W
}
