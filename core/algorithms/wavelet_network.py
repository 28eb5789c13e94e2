"""Wavelet neural networks: a hidden layer of Morlet wavelets and a sigmoid output. Restarts train side by side.

    output = sigmoid(bias + sum_j out_j * morlet((weights_j . x - shift_j) / dilation_j))
    morlet(z) = cos(1.75 z) exp(-z^2 / 2)

A batch of networks is one array, restart x node x column. The columns are the input weights, then shift,
dilation, output weight and the node's share of the bias.
"""

import numpy as np

from core.arrays import Floats
from core.progress import Tick

FREQUENCY = 1.75
SHIFT, DILATION, OUT, BIAS = -4, -3, -2, -1
# Activations of this many restarts x nodes x samples stay in the processor's cache.
_CACHED_CELLS = 50_000
# Further out the wavelet is nil, and exp would return denormal numbers, which are very slow.
_LEAST_EXPONENT = -30.0
_ADAM_DECAYS = (0.9, 0.999)


def random_networks(restarts: int, nodes: int, inputs: int, rng: np.random.Generator) -> Floats:
    networks = np.zeros((restarts, nodes, inputs + 4), np.float32)
    networks[..., :SHIFT] = rng.normal(0, 0.1 / np.sqrt(inputs), (restarts, nodes, inputs))
    networks[..., SHIFT] = rng.uniform(-2, 2, (restarts, nodes))
    networks[..., DILATION] = rng.uniform(1.5, 3, (restarts, nodes))
    networks[..., OUT] = rng.normal(0, 0.1, (restarts, nodes))
    return networks


def predict(networks: Floats, x: Floats) -> Floats:
    """Restart x sample, between 0 and 1."""
    return _Pass(x, networks).forward(networks)


def gradient(networks: Floats, x: Floats, y: Floats) -> Floats:
    """Of half the mean squared error, for each network."""
    return _Pass(x, networks).backward(networks, y)


def train(networks: Floats, x: Floats, y: Floats, iterations: int, rates: tuple[float, float], tick: Tick) -> Floats:
    """Full-batch Adam. `rates` are for the weights, and for shift and dilation."""
    trained, y = networks.copy(), y.astype(networks.dtype)
    rate = np.full(networks.shape[-1], rates[0], networks.dtype)
    rate[[SHIFT, DILATION]] = rates[1]
    slow, slower = _ADAM_DECAYS
    size = max(1, _CACHED_CELLS // (networks.shape[1] * len(x)))
    for start in range(0, len(trained), size):
        batch = trained[start : start + size]
        work, mean, square = _Pass(x, batch), np.zeros_like(batch), np.zeros_like(batch)
        for step in range(1, iterations + 1):
            if step % 20 == 1:
                tick((start + len(batch) * step / iterations) / len(trained))
            slope = work.backward(batch, y)
            mean += (1 - slow) * (slope - mean)
            square += (1 - slower) * (slope * slope - square)
            batch -= rate / (1 - slow**step) * mean / (np.sqrt(square / (1 - slower**step)) + 1e-8)
    return trained


class _Pass:
    """The buffers of one forward and backward pass, each restart x node x sample."""

    def __init__(self, x: Floats, networks: Floats) -> None:
        # A last input of -1 makes the shift one more weight.
        self.x = np.column_stack([x, -np.ones(len(x))]).astype(networks.dtype)
        self.by_input = np.ascontiguousarray(self.x.T)
        shape = (*networks.shape[:2], len(x))
        self.angle, self.bell, self.wave, self.sine = (np.empty(shape, networks.dtype) for _ in range(4))

    def forward(self, networks: Floats) -> Floats:
        angle, bell, wave = self.angle, self.bell, self.wave
        weights = networks[..., :DILATION] * (FREQUENCY / networks[..., DILATION, None])
        np.matmul(weights, self.by_input, out=angle)
        np.square(angle, out=bell)
        bell *= -0.5 / FREQUENCY**2
        np.exp(np.maximum(bell, _LEAST_EXPONENT, out=bell), out=bell)
        np.cos(angle, out=wave)
        wave *= bell
        total = (networks[:, None, :, OUT] @ wave)[:, 0] + networks[..., BIAS].mean(axis=1, keepdims=True)
        return 0.5 + 0.5 * np.tanh(0.5 * total)

    def backward(self, networks: Floats, y: Floats) -> Floats:
        output = self.forward(networks)
        error = (output - y) * output * (1 - output) / len(y)
        # `fall` is minus the wavelet's slope with respect to the angle.
        fall = np.sin(self.angle, out=self.sine)
        fall *= self.bell
        self.angle *= self.wave
        self.angle *= 1 / FREQUENCY**2
        fall += self.angle
        fall *= error[:, None, :]
        slope = np.empty_like(networks)
        dilation = networks[..., DILATION]
        slope[..., :DILATION] = (fall @ self.x) * (-FREQUENCY * networks[..., OUT] / dilation)[..., None]
        slope[..., DILATION] = -(slope[..., :DILATION] * networks[..., :DILATION]).sum(axis=2) / dilation
        slope[..., OUT] = (self.wave @ error[:, :, None])[..., 0]
        slope[..., BIAS] = error.sum(axis=1, keepdims=True) / networks.shape[1]
        return slope
