# What is asked and what is assumed when a request leaves it open. Questions come in this order.
# `why` is the reason recorded when --assume takes the first option. Texts may use {name} and {dims}.
ask:
  formula:
    text: What does the kernel compute, as a PyTorch formula?
    why: a kernel's signature does not say
  device:
    text: Which device is it for?
    why: a2 is the more widespread
  input-dtype:
    text: What is the dtype of `{name}`?
    why: the usual dtype for this kind of formula
  input-shape:
    text: What is the shape of `{name}`?
    why: the simplest shape that fits the formula
  broadcast:
    text: How does `{name}` broadcast, that is, what is its shape?
    why: a bias, mask or scale usually runs along the last axis
  staging:
    text: Does the kernel broadcast `{name}`, or does the caller expand it first?
    why: expanding on the host would cost memory traffic
  scalar:
    text: What is the value of the scalar `{name}`?
    why: a typical value for a scalar of this name
  output-dtype:
    text: What is the dtype of the output `{name}`?
    why: the dtype that PyTorch gives
  dims:
    text: What are the typical sizes of {dims}?
    why: middling sizes, used only to test at
  tails:
    text: Which sizes may be ragged, and at what multiple? One that is left out is fixed.
    why: a kernel that handles every tail is right for any answer
  post-cast:
    text: In which dtype does the work after the matmul go on?
    why: staying in float32 loses nothing
  topology:
    text: In which order do the cube and the vector lanes work?
    why: the usual order for this formula
  accumulation:
    text: Does a launch replace the output, or add to it atomically?
    why: PyTorch's operators replace their result
assume:
  casts.accumulate: the cube and the reductions accumulate in it
# Recorded for a formula with a matmul. They guide the kernel, and bind nothing.
defaults:
  - {field: tiling.family, value: "128 x 256 tiles, double buffered", why: the default}
  - {field: tiling.split, value: at least 32, why: smaller pieces starve the cube}
  - {field: tiling.l0c_row_offset, value: 0, why: the cube lays a result out from row 0}
# A free name of the formula that is listed here is a scalar, with this as its likely value.
scalars: {alpha: 0.5, beta: 0.5, eps: 1.0e-5, epsilon: 1.0e-5, scale: 0.125, slope: 0.01,
          negative_slope: 0.01, temperature: 2.0, threshold: 0.5, margin: 1.0}
typical_sizes: {B: 4, H: 4, D: 128, default: 512}
# The relative error allowed in an output of each dtype. Source: cann-bench's thresholds.
relative_error: {float32: 1.220703125e-4, float16: 9.765625e-4, bfloat16: 7.8125e-3,
                 float8_e4m3fn: 0.125, float8_e5m2: 0.25}
