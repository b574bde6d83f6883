H W: 3..8
S[H][W]: 1..H*W distinct
