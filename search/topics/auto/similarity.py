"""How alike the recordings of an archive are."""

import numpy as np
from scipy import linalg, sparse

from saidwhen.indexer.arrays import Floats

NEIGHBOURS = 40
SPREAD = 0.9
# A sequence in more than this share of the recordings is quicker to multiply as a dense column.
DENSE_SHARE = 0.04
DENSE_CELLS = 8_000_000
ROWS_AT_ONCE = 500


def similarities(vectors: sparse.csr_array) -> Floats:
    """The products of the rows, measured from their mean."""
    rows = vectors.shape[0]
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    is_dense = holders > max(DENSE_SHARE * rows, 1)
    kernel = np.empty((rows, rows), np.float32)
    rare = vectors[:, ~is_dense & (holders > 1)]
    transposed = rare.T.tocsr()
    for first in range(0, rows, ROWS_AT_ONCE):
        kernel[first : first + ROWS_AT_ONCE] = (rare[first : first + ROWS_AT_ONCE] @ transposed).toarray()
    common, step = vectors[:, is_dense].tocsc(), DENSE_CELLS // rows
    for first in range(0, common.shape[1], step):
        part = common[:, first : first + step].toarray()
        kernel += part @ part.T
    np.fill_diagonal(kernel, 1)
    return _centred(kernel)


def diffused(kernel: Floats) -> Floats:
    """The similarities once each recording has been blended with its nearest neighbours, and they with theirs."""
    links = kernel.copy()
    np.fill_diagonal(links, -np.inf)
    too_far = -1 - min(NEIGHBOURS, len(kernel) // 4)
    links = np.maximum(links - np.partition(links, too_far, axis=1)[:, [too_far]], 0)
    links = links + links.T
    degrees = np.sqrt(links.sum(axis=1) + 1e-12)
    blend = linalg.inv(np.eye(len(links), dtype=np.float32) - SPREAD * links / degrees / degrees[:, None])
    blended = _centred(blend @ kernel @ blend)
    norms = np.sqrt(np.maximum(np.diag(blended), 1e-12))
    return blended / norms / norms[:, None]


def _centred(kernel: Floats) -> Floats:
    means = kernel.mean(axis=0, dtype=np.float64).astype(kernel.dtype)
    kernel -= means
    kernel -= (means - means.mean())[:, None]
    return kernel
