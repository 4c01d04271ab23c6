"""The referee's results, compiled. `docs/kernel.md` says how and why.

The modules that import numba are imported only through `loading`, and only for a job that deserves it.
"""
