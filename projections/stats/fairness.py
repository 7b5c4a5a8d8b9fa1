"""Pearson's chi-square test of whether a die shows all its faces equally often."""

import math
from collections import Counter
from typing import TypedDict

# The test is unreliable when fewer than this many rolls are expected in a class.
LEAST_EXPECTED = 5
# A report holds several tests, so at 5% an honest table would be accused too often.
SIGNIFICANCE = 0.01
TOO_FEW, FAIR, UNEVEN = "too few to tell", "looks fair", "uneven"


class Fairness(TypedDict):
    """`chi_square` and `p` are None until `count` reaches `needed`."""

    count: int
    needed: int
    mean: float
    expected_mean: float
    counts: list[int]
    chi_square: float | None
    p: float | None
    verdict: str


def fairness(faces: Counter[int], sides: int) -> Fairness:
    """A die of more than 20 sides is tested in tenths."""
    classes = sides if sides <= 20 else 10
    widths = Counter((face - 1) * classes // sides for face in range(1, sides + 1))
    seen = [0] * classes
    for face, times in faces.items():
        seen[(face - 1) * classes // sides] += times
    count = sum(seen)
    needed = math.ceil(LEAST_EXPECTED * sides / min(widths.values()))
    statistic = p = None
    if count >= needed:
        expected = [count * widths[index] / sides for index in range(classes)]
        statistic = sum((times - due) ** 2 / due for times, due in zip(seen, expected, strict=True))
        p = chi_square_tail(statistic, classes - 1)
    return {
        "count": count,
        "needed": needed,
        "mean": round(sum(face * times for face, times in faces.items()) / count, 2),
        "expected_mean": (sides + 1) / 2,
        "counts": seen,
        "chi_square": statistic and round(statistic, 3),
        "p": p and round(p, 6),
        "verdict": TOO_FEW if p is None else UNEVEN if p < SIGNIFICANCE else FAIR,
    }


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, by the recurrence of the incomplete gamma function."""
    half = statistic / 2
    if not half:
        return 1.0
    shape, tail = (0.5, math.erfc(math.sqrt(half))) if freedom % 2 else (1.0, math.exp(-half))
    while shape < freedom / 2:
        tail += math.exp(shape * math.log(half) - half - math.lgamma(shape + 1))
        shape += 1
    return min(1.0, tail)
