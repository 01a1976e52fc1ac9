"""Lets a network meet its quantized weights while it can still adapt to them."""

from torch import Tensor

BLOCK = 32


def round_to_q4_0(weights: Tensor) -> Tensor:
    """The values that ggml's Q4_0 stores: in each block, 16 steps, with the largest magnitude at step -8."""
    blocks = weights.float().reshape(-1, BLOCK)
    step = blocks.gather(1, blocks.abs().argmax(1, keepdim=True)) / -8
    levels = (blocks / step + 0.5).nan_to_num().floor().clamp(-8, 7)
    return (levels * step).reshape(weights.shape)
