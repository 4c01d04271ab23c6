"""The referee's results, compiled. `docs/kernel.md` says how and why.

Only `loading` may import the modules that import numba, and it does so only for a job that deserves it.
"""
