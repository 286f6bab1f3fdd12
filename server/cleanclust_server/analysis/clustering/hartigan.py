"""The kernels of k-means: seeding, and Hartigan's moves on a Gram matrix or on centres.

Moving a point from a group of a members to one of b lowers the within-group sum of squares when
b / (b + 1) times its squared distance to the new centre is under a / (a - 1) times that to the old one.
"""

import numpy as np

from cleanclust_server.analysis.kernel import Floats, Ints, kernel

# A move must gain this share of its cost, so that rounding cannot send a point back and forth.
GRAM_MARGIN = 1e-10
CENTRE_MARGIN = 1e-5
MOST_PASSES = 300
# A point whose best move loses under this share of its cost is worth trying again as the centres drift.
NEAR = 0.1


@kernel(fastmath=True)
def choose_seeds(gram: Floats, uniforms: Floats) -> Ints:
    """Greedy k-means++: k distinct points, each the best of a few trials. `uniforms` is (k, trials)."""
    count = len(gram)
    k, trials = uniforms.shape
    norms = np.empty(count)
    for i in range(count):
        norms[i] = gram[i, i]
    nearest = np.empty(count)
    running = np.empty(count)
    taken = np.zeros(count, np.bool_)
    seeds = np.empty(k, np.int64)
    best = int(uniforms[0, 0] * count)
    for group in range(k):
        while taken[best]:  # only where every point coincides with a seed
            best = (best + 1) % count
        seeds[group] = best
        taken[best] = True
        if group == k - 1:
            break
        total = 0.0
        for i in range(count):
            distance = max(norms[i] + norms[best] - 2 * gram[best, i], 0.0)
            nearest[i] = min(nearest[i], distance) if group else distance
            total += nearest[i]
            running[i] = total
        least = 2 * total + 1
        for trial in range(trials):
            target = uniforms[group + 1, trial] * total
            candidate = 0
            for i in range(count - 1):
                candidate += running[i] <= target
            potential = 0.0
            for i in range(count):
                potential += min(nearest[i], norms[i] + norms[candidate] - 2 * gram[candidate, i])
            if potential < least:
                least, best = potential, candidate
    return seeds


@kernel(fastmath=True)
def settle_on_gram(gram: Floats, seeds: Ints, labels: Ints) -> float:
    """Group the points around `seeds`, move them until no move gains, and return the sum of squares."""
    count, k = len(gram), len(seeds)
    for i in range(count):
        best, least = 0, gram[seeds[0], seeds[0]] - 2 * gram[seeds[0], i]
        for group in range(1, k):
            distance = gram[seeds[group], seeds[group]] - 2 * gram[seeds[group], i]
            if distance < least:
                best, least = group, distance
        labels[i] = best
    for group in range(k):
        labels[seeds[group]] = group

    products = np.zeros((k, count))  # each group's sum times each point
    squares = np.zeros(k)  # each group's sum times itself
    sizes = np.zeros(k)
    trace = 0.0
    for i in range(count):
        own = labels[i]
        sizes[own] += 1
        for j in range(count):
            products[own, j] += gram[i, j]
    for i in range(count):
        squares[labels[i]] += products[labels[i], i]
        trace += gram[i, i]
    inverse, inverse_joined = 1 / sizes, 1 / (sizes + 1)
    margin = GRAM_MARGIN * trace / count

    unmoved = 0
    for _ in range(MOST_PASSES):
        for i in range(count):
            unmoved += 1
            own, norm = labels[i], gram[i, i]
            if sizes[own] == 1:
                continue
            best = own
            least = (sizes[own] * norm - 2 * products[own, i] + squares[own] * inverse[own]) / (
                sizes[own] - 1
            ) - margin
            for group in range(k):
                cost = sizes[group] * norm - 2 * products[group, i] + squares[group] * inverse[group]
                cost *= inverse_joined[group]
                if cost < least and group != own:
                    best, least = group, cost
            if best != own:
                unmoved = 0
                labels[i] = best
                for group, sign in ((own, -1.0), (labels[i], 1.0)):
                    squares[group] += norm + 2 * sign * products[group, i]
                    sizes[group] += sign
                    inverse[group], inverse_joined[group] = 1 / sizes[group], 1 / (sizes[group] + 1)
                    for j in range(count):
                        products[group, j] += sign * gram[i, j]
        if unmoved >= count:
            break
    for group in range(k):
        trace -= squares[group] * inverse[group]
    return max(trace, 0.0)


@kernel()
def best_on_gram(gram: Floats, uniforms: Floats) -> tuple[Ints, float]:
    """The labels and sum of squares of the best start. `uniforms` is (starts, k, trials)."""
    labels, kept = np.empty(len(gram), np.int32), np.empty(len(gram), np.int32)
    least = np.inf
    for start in range(len(uniforms)):
        within = settle_on_gram(gram, choose_seeds(gram, uniforms[start]), labels)
        if start == 0 or within < least:
            least = within
            labels, kept = kept, labels
    return kept, least


@kernel(fastmath=True)
def find_rivals(costs: Floats, labels: Ints, rivals: Ints, lowest: Floats) -> None:
    """For each point, the cheapest group other than its own. `costs` is (groups, points)."""
    for i in range(len(labels)):
        lowest[i] = 3e38
    for group in range(len(costs)):
        name = np.int32(group)
        for i in range(len(labels)):
            cost, old_cost, old_rival = costs[group, i], lowest[i], rivals[i]
            better = (cost < old_cost) & (labels[i] != name)
            lowest[i] = cost if better else old_cost
            rivals[i] = name if better else old_rival


@kernel(fastmath=True)
def move_to_rivals(
    points: Floats, labels: Ints, rivals: Ints, sums: Floats, sizes: Floats, centres: Floats, passes: int
) -> int:
    """Try each point against its rival group, then the close calls again, and count the moves.

    `sums` (float64) and `sizes` stay exact, and `centres` (float32) follows them.
    """
    count, width = points.shape
    close = np.arange(count)
    moves = 0
    for _ in range(passes):
        before, kept = moves, 0
        for place in range(count):
            i = close[place]
            own, rival = labels[i], rivals[i]
            if sizes[own] == 1:
                continue
            to_own, to_rival = np.float32(0), np.float32(0)
            for j in range(width):
                here, there = points[i, j] - centres[own, j], points[i, j] - centres[rival, j]
                to_own += here * here
                to_rival += there * there
            leave = to_own * sizes[own] / (sizes[own] - 1)
            join = to_rival * sizes[rival] / (sizes[rival] + 1)
            if join < leave * (1 + NEAR):
                close[kept] = i
                kept += 1
            if join < leave * (1 - CENTRE_MARGIN):
                moves += 1
                labels[i], rivals[i] = rival, own
                for group, sign in ((own, -1.0), (rival, 1.0)):
                    sizes[group] += sign
                    inverse = 1 / sizes[group]
                    for j in range(width):
                        sums[group, j] += sign * points[i, j]
                        centres[group, j] = sums[group, j] * inverse
        count = kept
        if moves == before:
            break
    return moves


@kernel()
def group_sums(points: Floats, labels: Ints, k: int) -> Floats:
    """The sum of each group's points: (k, width), in double precision."""
    sums = np.zeros((k, points.shape[1]))
    for i in range(len(points)):
        group = labels[i]
        for j in range(points.shape[1]):
            sums[group, j] += points[i, j]
    return sums
