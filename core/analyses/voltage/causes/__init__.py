"""Why a 台区 has low voltage: physical evidence, a network, and the verdict that they reach together."""
