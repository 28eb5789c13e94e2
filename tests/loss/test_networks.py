import numpy as np
import pytest
import torch

from core.algorithms import lm_network, wavelet_network
from core.progress import Progress

RATES = (0.01, 0.0001)


def _problem(count=150):
    x = np.random.default_rng(0).normal(size=(count, 3))
    return x, 0.5 + 0.2 * np.sin(1.5 * x[:, 0]) + 0.05 * x[:, 1] * x[:, 2]


def _torch_output(network, x):
    z = (torch.tensor(x) @ network[:, :-4].T - network[:, -4]) / network[:, -3]
    return torch.sigmoid((torch.cos(1.75 * z) * torch.exp(-(z**2) / 2)) @ network[:, -2] + network[:, -1].mean())


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-6)])
def test_wavelet_gradients_agree_with_autograd(dtype, tolerance):
    (x, y), rng = _problem(), np.random.default_rng(1)
    networks = (wavelet_network.random_networks(3, 12, 3, rng) + rng.normal(0, 0.3, (3, 12, 7))).astype(dtype)
    outputs, slopes = wavelet_network.predict(networks, x), wavelet_network.gradient(networks, x, y)
    for network, output, slope in zip(networks, outputs, slopes, strict=True):
        weights = torch.tensor(network, dtype=torch.float64, requires_grad=True)
        expected = _torch_output(weights, x)
        (((expected - torch.tensor(y)) ** 2).mean() / 2).backward()
        np.testing.assert_allclose(output, expected.detach(), atol=tolerance)
        np.testing.assert_allclose(slope, weights.grad, atol=tolerance)


def test_wavelet_restarts_learn_a_curve_and_do_not_affect_each_other():
    x, y = _problem()
    start = wavelet_network.random_networks(3, 12, 3, np.random.default_rng(1))
    together = wavelet_network.train(start, x, y, 500, RATES, Progress())
    assert (np.std(wavelet_network.predict(together, x) - y, axis=1) < y.std() / 4).all()
    np.testing.assert_allclose(
        wavelet_network.train(start[1:2], x, y, 500, RATES, Progress()), together[1:2], atol=1e-3
    )
    assert np.abs(together - start)[..., [wavelet_network.SHIFT, wavelet_network.DILATION]].max() > 0.001


def test_lm_jacobian_agrees_with_finite_differences():
    x, _ = _problem(5)
    layers = lm_network.random_layers(3, (4, 2), np.random.default_rng(1))
    before, columns = lm_network.predict(layers, x), []
    for layer in layers:
        for place in np.ndindex(layer.shape):
            layer[place] += 1e-7
            columns.append((lm_network.predict(layers, x) - before) / 1e-7)
            layer[place] -= 1e-7
    np.testing.assert_allclose(lm_network.jacobian(layers, x), np.array(columns).T, atol=1e-6)


def test_lm_learns_a_curve():
    (x, y), rng = _problem(400), np.random.default_rng(1)
    layers = lm_network.train(lm_network.random_layers(3, (12, 4), rng), x[:300], y[:300], 40, 1e-5, rng, Progress())
    assert np.std(lm_network.predict(layers, x[300:]) - y[300:]) < y.std() / 5
