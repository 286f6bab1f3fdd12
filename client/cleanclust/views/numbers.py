"""Numbers as a paper would print them."""


def probability(p: float | None) -> str:
    if p is None:
        return "undefined"
    if p == 0:
        return "< 1e-300"
    return f"{p:#.2g}" if p >= 0.001 else f"{p:.1e}".replace("e-0", "e-")


def p_equals(p: float | None) -> str:
    text = probability(p)
    return f"p = {text}" if text[0].isdigit() else f"p {text}"


def ratio_and_limits(ratio: float, lower: float, upper: float) -> str:
    """A hazard ratio with its confidence limits in brackets."""
    if not ratio > 0:
        return "not estimable"
    texts = [
        f"{value:.2f}" if 0.1 <= value < 100 else f"{value:.{2 + (value > 1)}g}"
        for value in (ratio, lower, upper)
    ]
    return "{} ({}\N{EN DASH}{})".format(*texts)
