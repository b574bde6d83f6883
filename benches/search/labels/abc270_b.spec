X Y Z: -1000..1000 distinct nonzero
