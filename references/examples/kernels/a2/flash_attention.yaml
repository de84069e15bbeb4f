version: 1
name: flash_attention
formula: out = F.scaled_dot_product_attention(q, k, v).float()
device: a2
topology: cube-vec-cube-vec
inputs:
  q: {dtype: float16, shape: [H, Q, D]}
  k: {dtype: float16, shape: [H, KV, D]}
  v: {dtype: float16, shape: [H, KV, D]}
scalars: {}
outputs:
  out: {dtype: float32, shape: [H, Q, D]}
dims: {H: 2, Q: 512, KV: 1024, D: 128}
tails: {H: 1, Q: 1, KV: 1}
reduction_axes: [D, KV]
casts: {accumulate: float32, post: float32}
accumulation: replace
assumptions: []
