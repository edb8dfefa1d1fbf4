from collections.abc import Callable

import numpy as np

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]

_MEMORY = 8


def descend(objective: Objective, start: np.ndarray, curvature: np.ndarray, steps: int) -> np.ndarray:
    """Minimise by L-BFGS, given a guess at the Hessian's diagonal.

    SciPy's takes no such guess, works in double precision and is slow to import: a retrain can afford none of them.
    """
    point, (loss, gradient) = start, objective(start)
    past: list[tuple[np.ndarray, np.ndarray, float]] = []
    for _ in range(steps):
        direction = -_inverse_hessian_times(gradient, past, curvature)
        slope, size = float(np.vdot(gradient, direction)), 1.0
        while (trial := objective(moved := point + size * direction))[0] > loss + 1e-4 * size * slope:
            if (size := size / 4) < 1e-4:
                return point
        step, change = moved - point, trial[1] - gradient
        if (bend := float(np.vdot(step, change))) > 1e-10:
            past = [*past[1 - _MEMORY :], (step, change, bend)]
        settled = loss - trial[0] <= 1e-5 * abs(loss)
        point, (loss, gradient) = moved, trial
        if settled:
            break
    return point


def _inverse_hessian_times(
    gradient: np.ndarray, past: list[tuple[np.ndarray, np.ndarray, float]], curvature: np.ndarray
) -> np.ndarray:
    vector, shares = gradient.copy(), []
    for step, change, bend in reversed(past):
        shares.append(float(np.vdot(step, vector)) / bend)
        vector -= shares[-1] * change
    vector /= curvature
    if past:
        _, change, bend = past[-1]
        vector *= bend / float(np.vdot(change, change / curvature))
    for step, change, bend in past:
        vector += (shares.pop() - float(np.vdot(change, vector)) / bend) * step
    return vector
