mod testset;

fn main() {}
