"""Transforms kernels with loopy, and compares their results with NumPy's."""

import loopy as lp
import numpy as np
import pyopencl as cl

RANDOM = np.random.default_rng(1)
A, B = RANDOM.random((2, 150, 150), np.float32)
X = RANDOM.integers(0, 100, 1000).astype(np.int32)


def kernel_of(domain, code, *arguments):
    return lp.make_kernel(domain, code, [*arguments, ...], lang_version=(2018, 2))


def tiled(kernel):
    kernel = lp.split_iname(kernel, "i", 16, outer_tag="g.1", inner_tag="l.1")
    return lp.split_iname(kernel, "j", 16, outer_tag="g.0", inner_tag="l.0")


def prefetched_product():
    kernel = tiled(kernel_of("{[i,j,k]: 0<=i,j,k<n}", "out[i,j] = sum(k, a[i,k] * b[k,j])"))
    kernel = lp.split_iname(kernel, "k", 16)
    outer = "i_outer,j_outer,k_outer"
    for name, swept in ("a", "i_inner,k_inner"), ("b", "k_inner,j_inner"):
        kernel = lp.add_prefetch(kernel, name, swept, fetch_outer_inames=outer, default_tag="l.auto")
    return kernel, {"a": A, "b": B}, A @ B


def transposition():
    kernel = tiled(kernel_of("{[i,j]: 0<=i,j<n}", "out[i,j] = a[j,i]"))
    return lp.add_prefetch(kernel, "a", "i_inner,j_inner", default_tag="l.auto"), {"a": A}, A.T


def stencil():
    kernel = tiled(kernel_of("{[i,j]: 0<=i,j<n}", "out[i,j] = a[i,j+1] + a[i+2,j+1] + a[i+1,j] - a[i+1,j+2]"))
    kernel = lp.add_prefetch(kernel, "a", "i_inner,j_inner", fetch_bounding_box=True, default_tag="l.auto")
    return kernel, {"a": A}, A[:-2, 1:-1] + A[2:, 1:-1] + A[1:-1, :-2] - A[1:-1, 2:]


def local_reduction():
    kernel = kernel_of("{[i,k]: 0<=i<n and 0<=k<150}", "out[i] = sum(k, sin(a[i,k]))")
    return lp.tag_inames(kernel, "i:g.0,k:l.0"), {"a": A}, np.sin(A).sum(1)


def local_scan():
    kernel = kernel_of("{[i,k]: 0<=i<100 and 0<=k<=i}", "out[i] = sum(k, x[k])")
    return lp.realize_reduction(lp.tag_inames(kernel, "i:l.0"), force_scan=True), {"x": X[:100]}, X[:100].cumsum()


def unrolled_slabs():
    kernel = kernel_of("{[i]: 0<=i<n}", "out[i] = x[i] * x[i] - 7")
    kernel = lp.split_iname(kernel, "i", 96, outer_tag="g.0", slabs=(0, 1))
    return lp.split_iname(kernel, "i_inner", 32, outer_tag="ilp", inner_tag="l.0"), {"x": X}, X * X - 7


def atomic_histogram():
    bins = lp.GlobalArg("out", np.float32, shape=(100,), for_atomic=True)
    kernel = kernel_of("{[i]: 0<=i<n}", "out[x[i]] = out[x[i]] + 1 {atomic}", bins)
    kernel = lp.split_iname(kernel, "i", 64, outer_tag="g.0", inner_tag="l.0")
    return kernel, {"x": X, "out": np.zeros(100, np.float32)}, np.bincount(X, minlength=100)


def complex_numbers():
    z = (A + 1j * B).astype(np.complex128)
    kernel = tiled(kernel_of("{[i,j]: 0<=i,j<n}", "out[i,j] = exp(z[i,j]) / (1 + z[j,i])"))
    return kernel, {"z": z}, np.exp(z) / (1 + z.T)


CASES = [
    prefetched_product,
    transposition,
    stencil,
    local_reduction,
    local_scan,
    unrolled_slabs,
    atomic_histogram,
    complex_numbers,
]

if __name__ == "__main__":
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    for case in CASES:
        kernel, arguments, expected = case()
        _, (out,) = kernel.executor(queue.context)(queue, **arguments)
        print("passed" if np.allclose(out, expected, 1e-5, 1e-5) else "failed", case.__name__, flush=True)
