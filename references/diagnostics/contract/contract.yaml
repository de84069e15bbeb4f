version: 1
name: double
formula: y = 2 * x
device: a2
topology: vec-only
inputs:
  x: {dtype: float32, shape: [M, 64]}
outputs:
  y: {dtype: float32, shape: [M, 64]}
dims: {M: 100}
tails: {M: 1}
accumulation: replace
